# RLIMS-P v2, sections of full texts: phosphorylations with their kinase and site.
# No download: put it in $BIOEVENT_DATA/corpora/rlims-p-fulltext/train, as brat files.
defaults: [custom, _self_]

name: rlims-p-fulltext
local: true
keep_empty: true
