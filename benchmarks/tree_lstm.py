"""The bottom-up Tree-LSTM, forward and backward, on GE11's trees: 128 wide, 32 trees a batch.

python benchmarks/tree_lstm.py

It is timed beside the pytorch-tree-lstm package, with the same weights and outputs, and beside nn.LSTM
on as many tokens with no padding. Each side's schedule is made beforehand.
"""

import random
import time
from collections.abc import Callable

import numpy as np
import torch
import treelstm

from bioevent.commands.config import named_corpus
from bioevent.corpora.splits import read_split
from bioevent.layers.paths import Trees
from bioevent.layers.tree_lstm import Schedule, TreeLSTM
from bioevent.text.parser import Parser
from bioevent.text.sentence import Tree
from bioevent.text.stanza_parser import StanzaParser

WIDTH, TREES, BATCHES, ROUNDS = 128, 32, 20, 7


def rival_with_weights_of(ours: TreeLSTM) -> treelstm.TreeLSTM:
    def reordered(weights: torch.Tensor) -> torch.Tensor:
        i, u, o = weights.chunk(3)
        return torch.cat([i, o, u])

    rival = treelstm.TreeLSTM(WIDTH, WIDTH)
    layers = {
        "W_iou": ours.input_gates,
        "U_iou": ours.hidden_gates,
        "W_f": ours.input_forget,
        "U_f": ours.hidden_forget,
    }
    rival.load_state_dict(
        {
            f"{name}.{part}": reordered(weights) if name.endswith("iou") else weights
            for name, layer in layers.items()
            for part, weights in layer.state_dict().items()
        }
    )
    return rival


def contestants(
    trees: list[Tree], ours: TreeLSTM, rival: treelstm.TreeLSTM, lstm: torch.nn.LSTM
) -> dict[str, Callable]:
    lengths = np.array([len(tree.heads) for tree in trees])
    firsts = (lengths.cumsum() - lengths).repeat(lengths)
    rows = np.concatenate([np.array([t.heads, t.heads, t.depths, t.heights]).T for t in trees])
    forest = Trees.of(rows, firsts).forest
    children = np.flatnonzero(forest.parents >= 0)
    schedule = Schedule.of(forest.heights, children, forest.parents[children], torch.empty(0))
    edges = torch.tensor(sorted((head + firsts[i], i) for i, head in enumerate(rows[:, 0]) if head >= 0))
    levels = torch.from_numpy(rows[:, 3])
    edge_levels = levels[edges[:, 0]]
    inputs = torch.randn(len(rows), WIDTH, requires_grad=True)
    sequences = torch.randn(round(len(rows) / TREES), TREES, WIDTH, requires_grad=True)
    return {
        "bioevent": lambda: ours(inputs, schedule),
        "pytorch-tree-lstm": lambda: rival(inputs, levels, edges, edge_levels)[0],
        "nn.LSTM": lambda: lstm(sequences)[0].flatten(0, 1),
    }


def main() -> None:
    parser = Parser(sentence_parser=StanzaParser(cache=True))
    documents = read_split(named_corpus("ge11"), "train")
    sentences = [
        sentence for document in documents for sentence in parser.split(document) if sentence.entities
    ]
    trees = [sentence.tree for sentence in parser.parse(random.Random(0).sample(sentences, TREES * BATCHES))]
    ours = TreeLSTM(WIDTH, WIDTH)
    others = rival_with_weights_of(ours), torch.nn.LSTM(WIDTH, WIDTH)
    batches = [contestants(trees[i : i + TREES], ours, *others) for i in range(0, len(trees), TREES)]
    for batch in batches:
        torch.testing.assert_close(batch["bioevent"](), batch["pytorch-tree-lstm"](), atol=1e-5, rtol=1e-4)

    for threads in sorted({1, torch.get_num_threads()}):
        torch.set_num_threads(threads)
        rates = dict.fromkeys(batches[0], 0.0)
        for _ in range(ROUNDS):
            for name in rates:
                tokens, start = 0, time.perf_counter()
                for batch in batches:
                    states = batch[name]()
                    states.backward(torch.ones_like(states))
                    tokens += len(states)
                rates[name] = max(rates[name], tokens / (time.perf_counter() - start))
        for name, rate in rates.items():
            print(
                f"{threads} threads  {name:18} {rate:7.0f} tokens/s   "
                f"bioevent is {rates['bioevent'] / rate:.2f}x"
            )


if __name__ == "__main__":
    main()
