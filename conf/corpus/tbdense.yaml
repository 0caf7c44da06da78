# TimeBank-Dense: the attribute DocTimeRel, and six temporal relations among EVENT and TIMEX3 mentions.
# No download: put it in $BIOEVENT_DATA/corpora/tbdense/{train,devel}, as brat files.
defaults: [custom, _self_]

name: tbdense
local: true
keep_empty: true
