from hypothesis import strategies as st

from bioevent.text.sentence import ROOT, Tree


@st.composite
def trees(draw, max_size=9):
    order = draw(st.permutations(range(draw(st.integers(1, max_size)))))
    heads = [ROOT] * len(order)
    for place, token in enumerate(order[1:], 1):
        heads[token] = order[draw(st.integers(0, place - 1))]
    return Tree(tuple(heads), ("dep",) * len(heads))
