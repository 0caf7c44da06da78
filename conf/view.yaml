defaults:
  - view_schema
  - command
  - corpus: custom
  - _self_

input: null
gold: null
split: null
predictions: null
annotators: null
output: ???
rules: ${corpus.rules}
task: ${corpus.task}
match: approximate

hydra:
  help:
    template: |
      Draw documents in one HTML file that needs no server or network.

        bioevent view input=DIR output=events.html
        bioevent view gold=DIR predictions=DIR output=errors.html
        bioevent view corpus=ge11 predictions=runs/all output=errors.html
        bioevent view 'annotators=[anna,ben]' output=disagreements.html

      input=PATH           a folder of standoff or brat files, or a file such as predict's .jsonl
      gold=PATH            the same, to compare with predictions=
      corpus=NAME          its devel split instead, and its own rules; split=NAME chooses train or test
      corpus.pattern=GLOB  only the documents of a folder with such names, e.g. 'PMID-9*'
      predictions=PATH     a folder of .a2 or .ann files, a .jsonl file, or a run's folder:
                           each annotation is then marked as right, missed or spurious
      annotators=[A,B]     instead: where two folders disagree, in the documents that both have
      output=FILE          a new .html file
      rules=NAME           genia, or general (the CG/PC algorithm with any vocabulary)
      task=N               1: core arguments; 2: sites and locations too; 3: negation and speculation
      match=NAME           approximate (the default) or strict
