# BioCreative II Gene Mention: Gene mentions alone. Its devel is the official test set.
# No download: put it in $BIOEVENT_DATA/corpora/bc2gm/{train,devel}, as brat files.
defaults: [custom, _self_]

name: bc2gm
local: true
keep_empty: true
