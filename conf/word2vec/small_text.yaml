# For a corpus's own text: a few hundred thousand words need many passes.
size: 100
window: 3
min_count: 2
epochs: 20
workers: 1  # more are faster, but give different vectors each time
