# RegulaTome: typed, directed relations between proteins.
# No download: put it in $BIOEVENT_DATA/corpora/regulatome/{train,devel}, as brat files.
defaults: [custom, _self_]

name: regulatome
local: true
keep_empty: true
