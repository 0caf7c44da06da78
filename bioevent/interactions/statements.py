"""A row for each piece of evidence. docs/interactions.md describes the columns."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from bioevent.annotation.document import Document, Event, Normalization, Span
from bioevent.identifiers.grounding import identify
from bioevent.identifiers.lexicon import Lexicon
from bioevent.interactions.claims import Claim, find_claims
from bioevent.interactions.mapping import MODIFICATIONS, OPPOSITES, RELATIONS, Mapping
from bioevent.interactions.wording import completed_name, trim_names
from bioevent.text.prose import plain_name

# For a model with a relation detector. Both were chosen on a held-out fifth of RegulaTome train.
EVENT_WEIGHT = 0.4  # Events of modification are right often enough to keep a weight of 1.
LEAST_CONFIDENCE = 0.35
FIRST_DOCUMENTS = 100


class Statement(NamedTuple):
    document_id: str
    source: str
    relation: str
    target: str
    site: str
    negated: bool
    speculated: bool
    confidence: float
    source_id: str
    target_id: str
    sentence: str
    source_start: int
    source_end: int
    target_start: int
    target_end: int
    sentence_start: int
    sentence_end: int


def weigh(event: float, relation: float, event_weight: float) -> float:
    """A statement's confidence, from those of its best event and its best relation; 0 where it has none."""
    return 1 - (1 - event_weight * event) * (1 - relation)


def node_key(name: str, identifier: str) -> str:
    """Names with no identifier are one if they differ only in case, spaces and hyphens."""
    return identifier or re.sub(r"[\s_‐-―−-]", "", name.casefold()) or name


def iter_statements(
    documents: Iterable[Document], mapping: Mapping, lexicon: Lexicon | None, threshold: float
) -> Iterator[list[Statement]]:
    """Each document's, in the order of its text. Without a lexicon, they have no identifiers.

    Predictions do not name their model, so the first documents must show whether it has a relation detector.
    """
    documents = iter(documents)
    first = list(islice(documents, FIRST_DOCUMENTS))
    relations = (relation for document in first for relation in document.relations.values())
    has_detector = any(r.confidence and mapping.relations[r.type] in RELATIONS for r in relations)
    if has_detector:
        threshold = max(threshold, LEAST_CONFIDENCE)
    for document in chain(first, documents):
        rows = _statements(document, mapping, lexicon, has_detector)
        yield [row for row in rows if row.confidence >= threshold]


def _statements(
    document: Document, mapping: Mapping, lexicon: Lexicon | None, has_detector: bool
) -> list[Statement]:
    if not document.events and not document.relations:
        return []
    document = trim_names(document, mapping)
    claims = find_claims(document, mapping)
    identifiers = _identify(document, mapping, lexicon) if claims and lexicon else {}
    groups: dict[tuple[object, ...], list[Claim]] = defaultdict(list)
    for claim in claims:
        ends = [node_key(plain_name(m), identifiers.get(m.id, "")) for m in (claim.source, claim.target)]
        # When a model pairs two mentions of one protein, it nearly always has the wrong partner.
        if ends[0] == ends[1] and claim.origin.confidence is not None and claim.source != claim.target:
            continue
        if claim.relation == "binds":
            ends.sort()
        groups[claim.sentence, claim.relation, *ends].append(claim)
    rows = [row for group in groups.values() for row in _rows(group, document, identifiers, has_detector)]
    rows = _without_contradictions(rows) if has_detector else rows
    return sorted(rows, key=lambda row: (row.sentence_start, row.source_start, row.target_start))


def _without_contradictions(rows: list[Statement]) -> list[Statement]:
    """Where events and relations give two mentions opposite signs, the more confident wins."""
    asserted = {(r.source_start, r.relation, r.target_start): r.confidence for r in rows if not r.negated}
    return [
        row
        for row in rows
        if row.negated
        or row.confidence
        >= asserted.get((row.source_start, OPPOSITES.get(row.relation, ""), row.target_start), 0)
    ]


def _identify(document: Document, mapping: Mapping, lexicon: Lexicon) -> dict[str, str]:
    genes = [mention for mention in document.mentions.values() if mapping.entities[mention.type] == "genes"]
    types = {gene.type for gene in genes}
    identifiers = identify(document, lexicon, types)
    for gene in genes:
        if gene.id not in identifiers and (name := completed_name(gene)):
            alone = Document(document.id, name, (replace(gene, spans=(Span(0, len(name)),)),))
            identifiers |= identify(alone, lexicon, types)
    for link in document.select(Normalization):
        if (mention := document.mentions.get(link.target)) and mapping.entities[mention.type] == "others":
            identifiers.setdefault(mention.id, link.reference)
    return identifiers


def _rows(
    claims: list[Claim], document: Document, identifiers: dict[str, str], has_detector: bool
) -> Iterator[Statement]:
    """One sentence's claims of one interaction: a row for each site, and apart for what is denied."""
    events = [claim for claim in claims if isinstance(claim.origin, Event)]
    relations = [claim for claim in claims if not isinstance(claim.origin, Event)]
    is_predicted = all(claim.origin.confidence for claim in events)
    is_discounted = has_detector and is_predicted and claims[0].relation not in MODIFICATIONS
    # A relation detector knows nothing of negation or speculation, so the events decide those.
    for negated in sorted({claim.negated for claim in events or relations}):
        agreeing = [[claim for claim in kind if claim.negated == negated] for kind in (events, relations)]
        leading = agreeing[0] or agreeing[1]
        sites = dict.fromkeys(site for kind in agreeing for claim in kind for site in claim.sites)
        for site in sites or [""]:
            at_site = [[claim for claim in kind if site in claim.sites] or kind for kind in agreeing]
            event, relation = (max(map(_confidence, kind), default=0.0) for kind in at_site)
            best = max(at_site[0] or at_site[1], key=_confidence)
            source, target, sentence = best.source, best.target, best.sentence
            yield Statement(
                document.id,
                plain_name(source),
                best.relation,
                plain_name(target),
                site,
                negated,
                all(claim.speculated for claim in leading),
                # The detector does not look for denials, so its silence says nothing against one.
                round(weigh(event, relation, EVENT_WEIGHT if is_discounted and not negated else 1.0), 3),
                identifiers.get(source.id, ""),
                identifiers.get(target.id, ""),
                document.text[sentence.start : sentence.end],
                *(source.start, source.end, target.start, target.end, *sentence),
            )


def _confidence(claim: Claim) -> float:
    """That of its weakest part. What a person has annotated has none, and is certain."""
    parts = (claim.origin, claim.source, claim.target)
    return min((part.confidence for part in parts if part.confidence is not None), default=1.0)
