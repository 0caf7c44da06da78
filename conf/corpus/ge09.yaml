# BioNLP Shared Task 2009: the abstracts of ge11, without its full papers.
defaults: [ge11, _self_]

name: ge09
pattern: PMID-*
