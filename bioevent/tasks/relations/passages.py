"""Relations and attributes in the form that the network learns and predicts.

A passage is a sentence together with those before it that a relation can reach, joined into one sequence
with one tree. It decides the attributes of its last sentence's mentions, and the pairs that end there.
Its mentions are the given entities, and any found entities and triggers that a relation could join.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise

import numpy as np

from bioevent.annotation.document import Annotation, Attribute, Document, Link, Mention, Relation, free_ids
from bioevent.annotation.schema import Schema, attribute_label, learnable_relations
from bioevent.limits import MAX_RELATION_REACH
from bioevent.tasks.relations.bags import name_keys, pool_evidence
from bioevent.text.sentence import ROOT, Sentence, Tree

# The dependency of an earlier sentence's root on the last one's.
EARLIER_SENTENCE = "(earlier sentence)"
# Passages are as long as this share of the training relations needs.
REACH_QUANTILE = 0.95
FORWARD, BACKWARD = ">", "<"
LIST_GAP_CHARACTERS = 60

Pair = tuple[int, int]


@dataclass
class Passage:
    """Mentions are numbered as in `sentence.entities`, and a pair has its earlier mention first."""

    sentence: Sentence
    sentences_back: list[int]  # for each mention, how many sentences it stands before the last
    lists: list[int]  # for each mention, the number of the list that it is in, even as the only item
    positions: list[float]  # for each mention, the share of the document that stands before it
    names: list[str]  # with bags, for each mention, a key that the other mentions of the same thing share
    pairs: list[Pair]  # those that end in the last sentence, and whose types a relation could join
    # For each pair, its relations as "Type>" or "Type<", with their confidences.
    relations: dict[Pair, dict[str, float]] = field(default_factory=dict)
    attributes: dict[int, set[str]] = field(default_factory=dict)
    # In gold, the mentions that are the source of a relation, here or in a later passage.
    sources: set[int] = field(default_factory=set)

    @property
    def mentions(self) -> list[Mention]:
        return [mention for _, mention in self.sentence.entities]

    @property
    def last_sentence_mentions(self) -> range:
        """Their indices."""
        return range(self.sentences_back.index(0), len(self.sentences_back))

    @property
    def likeliest_relation(self) -> float:
        return max((p for labels in self.relations.values() for p in labels.values()), default=0.0)

    def average_with(self, other: "Passage", weight: float) -> None:
        """Mixes in another prediction of the same passage, which counts for `weight` of the mean."""
        for pair in dict.fromkeys([*self.relations, *other.relations]):
            ours, theirs = self.relations.get(pair, {}), other.relations.get(pair, {})
            self.relations[pair] = {
                label: (1 - weight) * ours.get(label, 0.0) + weight * theirs.get(label, 0.0)
                for label in ours | theirs
            }


def allowed_labels(schema: Schema, first_type: str, second_type: str) -> set[str]:
    return {name + FORWARD for name in schema.relations_between(first_type, second_type)} | {
        name + BACKWARD for name in schema.relations_between(second_type, first_type)
    }


def read_label(label: str, first: str, second: str) -> tuple[str, str, str]:
    """The type, source and target that a label gives to a pair's earlier and later mention."""
    return (label[:-1], first, second) if label[-1] == FORWARD else (label[:-1], second, first)


def learn_reach(documents: Sequence[Document], sentences: Sequence[Sequence[Sentence]]) -> int:
    """How many sentences back to look for a relation."""
    distances = []
    for document, in_document in zip(documents, sentences, strict=True):
        starts = [sentence.span.start for sentence in in_document]
        distances += [
            abs(bisect_left(starts, a.end) - bisect_left(starts, b.end))
            for _, a, b in learnable_relations(document)
        ]
    return min(int(np.quantile(distances or [0], REACH_QUANTILE, method="higher")), MAX_RELATION_REACH)


def split_passages(document: Document, sentences: Sequence[Sentence], schema: Schema) -> list[Passage]:
    """`sentences` are all of the document's. Those with mentions must be parsed, and the rest are skipped."""
    passages, names = [], name_keys(document) if schema.bags else {}
    sentences = _with_found_mentions(document, sentences, schema)
    for last, sentence in enumerate(sentences):
        if sentence.entities:
            window = [i for i in range(max(last - schema.reach, 0), last + 1) if sentences[i].entities]
            if sum(len(sentences[i].entities) for i in window) == 1 and not schema.mention_attributes:
                continue
            joined = _joined([sentences[i] for i in window])
            back = [last - i for i in window for _ in sentences[i].entities]
            types, lists = [mention.type for _, mention in joined.entities], _list_numbers(document, joined)
            pairs = [
                (a, b)
                for b in range(back.index(0), len(types))
                for a in range(b)
                if allowed_labels(schema, types[a], types[b])
            ]
            if pairs or any(mention.type in schema.mention_attributes for _, mention in sentence.entities):
                keys = [names[mention.id] for _, mention in joined.entities] if schema.bags else []
                positions = [mention.start / len(document.text) for _, mention in joined.entities]
                passages.append(Passage(joined, back, lists, positions, keys, pairs))
    return passages


def encode_passages(document: Document, passages: Sequence[Passage]) -> None:
    """Label the passages with gold. A relation that reaches further than they do is left out."""
    relations: dict[str, list[tuple[str, str]]] = {}
    for relation, source, target in learnable_relations(document):
        relations.setdefault(target.id, []).append((source.id, relation.type + FORWARD))
        relations.setdefault(source.id, []).append((target.id, relation.type + BACKWARD))
    attributes: dict[str, set[str]] = {}
    for attribute in document.select(Attribute):
        if not attribute.given:
            attributes.setdefault(attribute.target, set()).add(attribute_label(attribute))

    for passage in passages:
        place = {mention.id: i for i, mention in enumerate(passage.mentions)}
        for mention, b in list(place.items())[passage.last_sentence_mentions.start :]:
            passage.attributes[b] = attributes.get(mention, set())
            for other, label in relations.get(mention, ()):
                if label[-1] == BACKWARD:
                    passage.sources.add(b)
                if place.get(other, b) < b:
                    passage.relations.setdefault((place[other], b), {})[label] = 1.0


def decode_passages(
    document: Document, passages: Sequence[Passage], schema: Schema, threshold: float = 0.0
) -> Document:
    """Adds the attributes, and the relations above the threshold. Found entities that nothing takes go."""
    taken = {annotation.id for annotation in document.annotations}
    relation_ids, attribute_ids = free_ids("R", taken), free_ids("A", taken)
    # A relation to a trigger is one to its most confident event.
    events = {e.trigger_id: e.id for e in sorted(document.events.values(), key=lambda e: e.confidence or 0)}
    candidates: list[Relation] = []
    attributes: list[Attribute] = []
    for passage in passages:
        ids = [events.get(mention.id, mention.id) for mention in passage.mentions]
        for (a, b), labels in passage.relations.items():
            for label, confidence in labels.items():
                name, *ends = read_label(label, ids[a], ids[b])
                links = tuple(map(Link, schema.relation_types[name].roles, ends))
                candidates.append(Relation("", name, links, confidence))
        for mention, mention_attributes in passage.attributes.items():
            for name, _, value in sorted(label.partition(" ") for label in mention_attributes):
                attributes.append(Attribute(next(attribute_ids), name, ids[mention], value or None))
    if schema.bags:
        names = {
            events.get(m.id, m.id): name
            for p in passages
            for m, name in zip(p.mentions, p.names, strict=True)
        }
        candidates = pool_evidence(candidates, names, schema)
    relations = [
        replace(relation, id=next(relation_ids), confidence=round(relation.confidence, 3))
        for relation in candidates
        if relation.confidence and relation.confidence > threshold
    ]
    answers: list[Annotation] = [*relations, *attributes]
    used = {id for annotation in (*document.annotations, *answers) for id in annotation.referenced_ids}
    kept = (a for a in document.annotations if a.given or a.id in used or not isinstance(a, Mention))
    return replace(document, annotations=(*kept, *answers))


def _with_found_mentions(document: Document, sentences: Sequence[Sentence], schema: Schema) -> list[Sentence]:
    """Adds each found entity or trigger that a relation could join to the entities, at its last token."""
    starts, found = [sentence.span.start for sentence in sentences], list(sentences)
    for mention in document.mentions.values():
        if not mention.given and mention.type in schema.related_types:
            index = max(bisect_left(starts, mention.end) - 1, 0)
            if (sentence := found[index]).tree:
                token = max(bisect_left([span.start for span in sentence.spans], mention.end) - 1, 0)
                entities = sorted([*sentence.entities, (token, mention)], key=lambda placed: placed[0])
                found[index] = replace(sentence, entities=tuple(entities))
    return found


def _joined(sentences: Sequence[Sentence]) -> Sentence:
    offsets = list(accumulate((len(sentence) for sentence in sentences[:-1]), initial=0))
    heads: list[int] = []
    labels: list[str] = []
    for sentence, offset in zip(sentences, offsets, strict=True):
        assert sentence.tree
        heads += (ROOT if head == ROOT else head + offset for head in sentence.tree.heads)
        labels += sentence.tree.labels
    *earlier_roots, root = (token for token, head in enumerate(heads) if head == ROOT)
    for token in earlier_roots:
        heads[token], labels[token] = root, EARLIER_SENTENCE
    return Sentence(
        spans=tuple(span for sentence in sentences for span in sentence.spans),
        words=tuple(word for sentence in sentences for word in sentence.words),
        entities=tuple(
            (token + offset, mention)
            for sentence, offset in zip(sentences, offsets, strict=True)
            for token, mention in sentence.entities
        ),
        tags=tuple(tag for sentence in sentences for tag in sentence.tags or ()),
        tree=Tree(tuple(heads), tuple(labels)),
    )


def _list_numbers(document: Document, sentence: Sentence) -> list[int]:
    """A list goes on while mentions of one type follow closely, after a comma, a semicolon or a new line."""
    numbers = [0]
    for (_, before), (_, mention) in pairwise(sentence.entities):
        gap = document.text[before.end : mention.start]
        is_separated = any(mark in gap for mark in (",", ";", "\n", " and "))
        goes_on = before.type == mention.type and is_separated and len(gap) <= LIST_GAP_CHARACTERS
        numbers.append(numbers[-1] + (not goes_on))
    return numbers
