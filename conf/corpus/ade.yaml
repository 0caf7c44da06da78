# ADE v2: Adverse_effect relations from a Drug to an Effect.
# No download: put it in $BIOEVENT_DATA/corpora/ade/{train,devel}, as brat files.
defaults: [custom, _self_]

name: ade
local: true
keep_empty: true
