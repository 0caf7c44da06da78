# For millions of words.
size: 100
window: 3
min_count: 5
epochs: 5
workers: 4  # 1 gives the same vectors each time
