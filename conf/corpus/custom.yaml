# Your own standoff or brat folders: corpus=custom corpus.train=DIR corpus.devel=DIR
# The named corpora start from these values too.
name: custom
train: null
devel: null
pattern: "*"    # a glob on document names
given: null     # types that are input, e.g. [Protein]; null: .a1 mentions, or brat's non-triggers
holdout: 0.2    # the share of train to score on when there is no devel folder; 0 trains on it all
rules: general  # genia or general
task: 2         # 1 leaves sites and locations out of the score
download: null
local: false    # true: look for it in $BIOEVENT_DATA/corpora/NAME
keep_empty: false  # true: an empty .ann is a text with nothing in it, and not one still to annotate
bags: false     # true: a relation says only that its document states it of those two names, somewhere
