# E3C, English layer 1: the attribute DocTimeRel, and CONTAINS relations among EVENT and TIMEX3 mentions.
# No download: put it in $BIOEVENT_DATA/corpora/e3c/{train,devel}, as brat files.
defaults: [custom, _self_]

name: e3c
local: true
keep_empty: true
