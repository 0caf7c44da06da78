"""Inputs that tests make on the spot, so that nothing is downloaded."""

import shutil
import string
from dataclasses import replace
from itertools import pairwise

import pytest
import torch

from bioevent.annotation.document import Attribute, Link, Relation
from bioevent.corpora.corpus import SAMPLE
from bioevent.formats.folder import read_folder, write_document

BERT_POSITIONS = 48


def write_related_corpus(root, events):
    """The sample, with each protein related to the one before it, and marked if it follows "of"."""
    for split in ("train", "devel"):
        for doc in read_folder(SAMPLE / split):
            entities = sorted(doc.entities, key=lambda entity: entity.start)
            added = [
                Relation(f"R{i}", "Follows", (Link("Later", b.id), Link("Sooner", a.id)))
                for i, (a, b) in enumerate(pairwise(entities))
            ] + [
                Attribute(f"A{i}", "Place", e.id, "Of" if doc.text[: e.start].endswith("of ") else "Other")
                for i, e in enumerate(entities)
            ]
            kept = doc.annotations if events else entities
            write_document(root / split, replace(doc, annotations=(*kept, *added)), "brat")
            shutil.copy(doc.source.with_suffix(".conllu"), root / split)
    folders = (f"corpus.{split}={root / split}" for split in ("train", "devel"))
    return "corpus=custom", *folders, "corpus.given=[Protein]", "tagger.epochs=0"


def write_bert(folder):
    transformers = pytest.importorskip("transformers")
    letters = string.ascii_lowercase + string.digits
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=8,
        num_hidden_layers=1,
        num_attention_heads=1,
        intermediate_size=8,
        max_position_embeddings=BERT_POSITIONS,
    )
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab={piece: i for i, piece in enumerate(pieces)}).save_pretrained(folder)
    return folder
