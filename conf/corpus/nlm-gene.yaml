# NLM-Gene: Gene and FamilyName mentions.
# No download: put it in $BIOEVENT_DATA/corpora/nlm-gene/{train,devel}, as brat files.
defaults: [custom, _self_]

name: nlm-gene
local: true
