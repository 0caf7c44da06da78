# A small invented corpus in ge11's conventions. It comes with the package and needs no download.
defaults: [custom, _self_]

name: sample
rules: genia
task: 1
