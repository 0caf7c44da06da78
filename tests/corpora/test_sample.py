import logging
import re
from collections import Counter

import pytest

from bioevent.annotation.document import Attribute, Equivalence
from bioevent.corpora.corpus import SAMPLE
from bioevent.formats.folder import read_folder

SPLITS = ["train", "devel"]
EVENT_TYPES = {
    "Gene_expression",
    "Transcription",
    "Protein_catabolism",
    "Phosphorylation",
    "Localization",
    "Binding",
    "Regulation",
    "Positive_regulation",
    "Negative_regulation",
}


def depth(document, id):
    if id not in document.events:
        return 0
    return 1 + max(depth(document, argument.filler_id) for argument in document.events[id].links)


def sentences(text):
    return re.split(r"(?<=\.) ", text.strip())


def masked_sentences(split):
    for document in read_folder(SAMPLE / split):
        text = document.text
        for protein in sorted(document.entities, key=lambda mention: -mention.start):
            text = f"{text[: protein.start]}PROTEIN{text[protein.end :]}"
        yield from sentences(text.lower())


@pytest.mark.parametrize(("split", "size"), [("train", 24), ("devel", 8)])
def test_it_reads_without_a_warning(split, size, caplog):
    with caplog.at_level(logging.WARNING):
        documents = read_folder(SAMPLE / split)
    assert len(documents) == size
    assert {entity.type for document in documents for entity in document.entities} == {"Protein"}
    assert not caplog.records


@pytest.mark.parametrize(("split", "least"), [("train", 12), ("devel", 3)])
def test_it_covers_the_nine_event_types(split, least):
    documents = read_folder(SAMPLE / split)
    counts = Counter(event.type for document in documents for event in document.events.values())
    assert set(counts) == EVENT_TYPES
    assert min(counts.values()) >= least


@pytest.mark.parametrize("split", SPLITS)
def test_it_covers_nesting_roles_modifications_and_equivalence(split):
    documents = read_folder(SAMPLE / split)
    events = [event for document in documents for event in document.events.values()]
    labels = {argument.label for event in events for argument in event.links}
    modifications = {attribute.type for document in documents for attribute in document.select(Attribute)}
    assert {depth(document, id) for document in documents for id in document.events} == {1, 2, 3}
    assert labels == {"Theme", "Theme2", "Cause", "Site", "Site2", "ToLoc"}
    assert modifications == {"Negation", "Speculation"}
    assert any(document.select(Equivalence) for document in documents)


def test_no_devel_sentence_is_a_training_one_with_other_proteins():
    assert not set(masked_sentences("devel")) & set(masked_sentences("train"))


@pytest.mark.parametrize("split", SPLITS)
def test_the_parses_are_of_these_texts(split):
    for text in (SAMPLE / split).glob("*.txt"):
        parse = text.with_suffix(".conllu").read_text(encoding="utf-8")
        assert parse.startswith("# parser = stanza/craft/")
        assert re.findall(r"^# text = (.*)", parse, re.MULTILINE) == sentences(text.read_text("utf-8"))
