import re
from dataclasses import replace

import pytest
import yaml
from markup import document

from bioevent.errors import BioeventError
from bioevent.interactions import statement_rows
from bioevent.interactions.mapping import RELATIONS
from bioevent.settings import CONF
from bioevent.training.textbook import textbook_sentences

TYPES = [each["type"] for each in yaml.safe_load((CONF / "textbook.yaml").read_bytes())["relations"].values()]
CORPUS = document(
    "[T1 Protein AKT1], [T2 Protein TSC2], [T3 Protein p53], [T4 Protein IL-6], [T5 Protein Wnt pathway].",
    *(f"R{number} {name} Arg1:T1 Arg2:T2" for number, name in enumerate(TYPES)),
)


@pytest.fixture(scope="module")
def sentences():
    return textbook_sentences(6000, [CORPUS])


def test_every_pattern_gives_a_whole_sentence_with_the_corpuss_symbols(sentences):
    assert not [s.text for s in sentences if re.search(r"[][{}<>|]|  | [,.]", s.text)]
    assert {entity.text for s in sentences for entity in s.entities} == {"AKT1", "TSC2", "p53", "IL-6"}
    assert all(len(s.entities) == len(re.findall("AKT1|TSC2|p53|IL-6", s.text)) for s in sentences)
    assert {row.relation for row in statement_rows(sentences, identify=False)} == set(RELATIONS)
    assert sentences[:50] == textbook_sentences(50, [CORPUS])


@pytest.mark.parametrize(
    ("pattern", "types"),
    [
        (r"\bto (?:dampen|inhibit|turn off) [A-Z]", ["Negative_regulation"]),
        (r"(?:express|produce|have|show|contain|secrete) (?:less|reduced|little)", ["Positive_regulation"]),
        (r"(?:express|produce|have|show|contain|secrete) (?:more|elevated|excess)", ["Negative_regulation"]),
        (r"\b(?:protects|shields) \S+ from", ["Positive_regulation"]),
        (r"\bby dephosphorylating [A-Z]", ["Catalysis_of_dephosphorylation"]),
        (r"\b(?:failed to|neither)\b", []),
    ],
)
def test_the_labels_follow_the_words(sentences, pattern, types):
    matching = [sentence for sentence in sentences if re.search(pattern, sentence.text)]
    assert {tuple(r.type for r in sentence.relations.values()) for sentence in matching} == {tuple(types)}


def test_another_schema_is_refused():
    with pytest.raises(BioeventError, match="RegulaTome's relations"):
        textbook_sentences(1, [replace(CORPUS, annotations=CORPUS.annotations[:-1])])
