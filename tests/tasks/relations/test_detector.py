"""The detector's tensor code against plain loops."""

from itertools import combinations_with_replacement

import numpy as np
import pytest
import torch
from networks import labelled

from bioevent import load
from bioevent.corpora.corpus import SAMPLE
from bioevent.formats.folder import read_folder
from bioevent.layers.batch import Tokens
from bioevent.tasks.relations.detector import bag_loss
from bioevent.tasks.relations.pooling import WINDOW, ContextPooling


@pytest.mark.parametrize(("by_best", "pool"), [(False, torch.logsumexp), (True, torch.amax)])
def test_a_bags_logit_is_the_logsumexp_or_the_best_of_its_members(by_best, pool):
    chance = np.random.default_rng(0)
    logits = torch.tensor(chance.normal(0, 4, (30, 3)), dtype=torch.float32, requires_grad=True)
    bags, gold = chance.integers(0, 25, (30, 3)), chance.random((30, 3)) < 0.1
    ruled_out = torch.tensor((chance.random((30, 3)) < 0.3) & ~gold)
    masked = logits.masked_fill(ruled_out, -torch.inf)
    plain = sum(
        torch.nn.functional.softplus(pool(members, 0) * (-1 if gold[bags == bag].any() else 1))
        for bag in np.unique(bags)
        if len(members := logits[torch.tensor(bags == bag) & ~ruled_out])
    )
    fast = bag_loss(masked, bags, gold, np.full(30, 0.5, np.float32), np.full(30, by_best))
    assert fast.item() == pytest.approx(plain.item() / 2, rel=1e-4)
    torch.testing.assert_close(*(torch.autograd.grad(loss, logits) for loss in (fast, plain / 2)))


def test_each_place_pools_its_own_words_and_none_of_another_sentence(tiny_run):
    model = load(tiny_run, "cpu").ensembles[0].first
    sentences = [sentence for sentence, _ in labelled(read_folder(SAMPLE / "devel")).sentences[:4]]
    tokens = Tokens.of([model.input(sentence) for sentence in sentences])
    torch.manual_seed(0)
    pooling, words = ContextPooling(5, ["", "Binding"], 3), torch.randn(len(tokens.words), 5)
    is_binding = torch.arange(len(words)) % 2
    states = words - pooling.triggers(is_binding)
    pairs, plain = [], []
    for sentence, start in zip(sentences, tokens.grid.first_tokens, strict=True):
        features = pooling.words(words[start : start + len(sentence)]).chunk(4, dim=1)
        for a, b in combinations_with_replacement(range(len(sentence)), 2):
            climb, descent = sentence.tree.path(a, b)
            top = sentence.tree.heads[climb[-1]] if climb else a
            places = (
                range(max(a - WINDOW, 0), a),
                range(a + 1, b),
                range(b + 1, min(b + 1 + WINDOW, len(sentence))),
                [*climb, top, *descent],
            )
            pooled = [
                f[list(p)].amax(0) if p else torch.zeros(3) for f, p in zip(features, places, strict=True)
            ]
            pairs.append((start + a, start + b))
            plain.append(pooling.output(torch.cat(pooled).tanh()))
    torch.testing.assert_close(
        pooling(states, torch.eye(2)[is_binding], tokens, *np.array(pairs).T), torch.stack(plain)
    )
