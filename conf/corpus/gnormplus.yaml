# GNormPlus: Gene and FamilyName mentions.
# No download: put it in $BIOEVENT_DATA/corpora/gnormplus/{train,devel}, as brat files.
defaults: [custom, _self_]

name: gnormplus
local: true
keep_empty: true
