"""Helpers for tests that look inside a model."""

import numpy as np
import torch

from bioevent.annotation.schema import Schema
from bioevent.model.examples import LabelledCorpus
from bioevent.tasks.events.prediction import find_events
from bioevent.text.parser import Parser


def labelled(documents):
    """They must come with their CoNLL-U files."""
    schema = Schema.learn(documents)
    return LabelledCorpus.of(documents, Parser().parse_documents(documents, schema), schema)


def equal_weights(network):
    return np.ones(len(network.vocabulary.node_types), np.float32)


@torch.inference_mode()
def graphs(extractor, sentences):
    (ensemble,), found = extractor.ensembles, {}
    for indices, members in ensemble.encode(sentences):
        batch = [sentences[i] for i in indices]
        found |= zip(indices, find_events(members, batch, extractor.schema), strict=True)
    return [found[i] for i in range(len(sentences))]
