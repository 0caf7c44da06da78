# Exhaustive PTM: protein modifications of many types.
# No download: put it in $BIOEVENT_DATA/corpora/exhaustive-ptm/train, as brat files.
defaults: [custom, _self_]

name: exhaustive-ptm
local: true
