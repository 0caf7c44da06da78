"""The rules that flatten nested events, and typed relations, to source, relation and target."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations, product
from math import prod
from typing import NamedTuple

from bioevent.annotation.document import Document, Event, Mention, Relation, Span
from bioevent.interactions.mapping import MODIFICATIONS, NOTHING, OPPOSITES, Mapping
from bioevent.interactions.wording import Wording, is_name, trigger_part

# What an event does to its theme. Signs multiply down the nesting, and 0 is a change of unknown sign.
_SIGNS = {"increases": 1, "activity": 1, "decreases": -1, "regulates": 0}
_BY_SIGN = {1: "increases", -1: "decreases", 0: "regulates"}


class Claim(NamedTuple):
    """What one event or relation says of two mentions."""

    source: Mention
    relation: str
    target: Mention
    sites: list[str]
    negated: bool
    speculated: bool
    sentence: Span
    origin: Event | Relation
    is_by_loss: bool = False  # The cause is the loss of the source, so the sign has been reversed.


class _End(NamedTuple):
    """An entity, and the nested events that lead to it through their themes, outermost first."""

    entity: Mention
    path: tuple[Event, ...] = ()


def find_claims(document: Document, mapping: Mapping) -> list[Claim]:
    rules = _Rules(document, mapping)
    claims = [claim for event in document.events.values() for claim in rules.of_event(event)]
    claims += [claim for relation in document.relations.values() for claim in rules.of_relation(relation)]
    claims = _with_signs_of_losses(list(filter(rules.is_stated, claims)))
    return _with_distant_sites(claims, rules.wording)


def _with_signs_of_losses(claims: list[Claim]) -> list[Claim]:
    """A relation detector may overlook the loss in "knockdown of A raised B". An event then corrects it."""
    by_loss = {(c.source.id, c.relation, c.target.id) for c in claims if c.is_by_loss and not c.negated}

    def corrected(claim: Claim) -> Claim:
        source, target, opposite = claim.source.id, claim.target.id, OPPOSITES.get(claim.relation, "")
        is_predicted_relation = isinstance(claim.origin, Relation) and claim.origin.confidence is not None
        is_overruled = (source, opposite, target) in by_loss and (
            source,
            claim.relation,
            target,
        ) not in by_loss
        return claim._replace(relation=opposite) if is_predicted_relation and is_overruled else claim

    return list(map(corrected, claims))


def _with_distant_sites(claims: list[Claim], wording: Wording) -> list[Claim]:
    """If a model finds one substrate in a sentence and no site, gives it the sentence's phosphosites."""
    by_sentence = defaultdict(list)
    for index, claim in enumerate(claims):
        if claim.relation.endswith("phosphorylates") and claim.origin.confidence is not None:
            by_sentence[claim.sentence].append(index)
    for sentence, indices in by_sentence.items():
        if len({claims[i].target.text for i in indices}) == 1 and not any(claims[i].sites for i in indices):
            sites = wording.phosphosites_in(sentence)
            for index in indices:
                claims[index] = claims[index]._replace(sites=sites)
    return claims


class _Rules:
    def __init__(self, document: Document, mapping: Mapping) -> None:
        self.document, self.mapping = document, mapping
        names = filter(mapping.is_entity, document.mentions.values())
        self.wording = Wording(document, list(filter(is_name, names)))
        self.parts = {id: self._find_part(event) for id, event in document.events.items()}
        self.ends: dict[str, list[_End]] = {}

    def is_stated(self, claim: Claim) -> bool:
        return all(
            is_name(end) and not self.wording.is_independent(end) for end in (claim.source, claim.target)
        )

    def of_event(self, event: Event) -> Iterator[Claim]:
        part = self._part(event)
        if part == "binds":
            partners = [*self._fillers(event, "cause"), *self._fillers(event, "theme")]
            for one, other in combinations(filter(self.mapping.is_entity, partners), 2):
                if one.spans != other.spans:
                    yield self._claim(event, _End(one), part, _End(other, (event,)))
        elif part in _SIGNS or part in MODIFICATIONS:
            sources = list(self._sources(event))
            for source, target in product(sources, self._ends(event) if sources else ()):
                if not self._is_circular(source, target) and (relation := self._relation(source, target)):
                    yield self._claim(event, source, relation, target)

    def of_relation(self, relation: Relation) -> Iterator[Claim]:
        """Its type has the sign already: curators mark a knock-down's result as the protein's own effect."""
        part = self.mapping.relations[relation.type]
        if part is None or part == NOTHING:
            return
        pairs = list(product(self._fillers(relation, "cause"), self._fillers(relation, "theme")))
        if part == "binds" or not pairs:
            pairs = list(combinations((argument.filler for argument in relation.arguments), 2))
        for source, target in pairs:
            if self.mapping.is_entity(source) and self.mapping.is_entity(target):
                is_predicted = relation.confidence is not None
                stated = part
                if is_predicted and part != "binds" and self.wording.has_loss_mark(source):
                    stated = _BY_SIGN[-_SIGNS.get(part, 0)]
                yield Claim(
                    source,
                    stated,
                    target,
                    self.wording.sites_beside(target) if stated in MODIFICATIONS else [],
                    self._has(relation, "negated") or (is_predicted and self.wording.denies(source, target)),
                    self._has(relation, "speculated"),
                    self.wording.sentence(source, target),
                    relation,
                )

    def _sources(self, event: Event) -> Iterator[_End]:
        causes, is_regulation = self._fillers(event, "cause"), self._part(event) in _BY_SIGN.values()
        for cause in causes:
            yield from self._ends(cause)
            # In "A activates C by inhibiting B", B lowers C, and A raises it.
            if isinstance(cause, Event) and is_regulation:
                yield from (end for agent in self._fillers(cause, "cause") for end in self._ends(agent))
        # Models often find no cause in "knockdown of A lowered B".
        if not causes and is_regulation and event.confidence is not None:
            yield from map(_End, self.wording.manipulated(event.trigger))

    def _relation(self, source: _End, target: _End) -> str | None:
        event, innermost = target.path[0], target.path[-1]
        part = self._part(innermost)
        if part == "binds" and len(self._fillers(innermost, "theme")) > 1:
            return None  # To break up a complex is to lower neither partner.
        sign = self._source_sign(source, event) * prod(_SIGNS.get(self._part(e), 1) for e in target.path)
        if part not in MODIFICATIONS:
            return _BY_SIGN[sign]
        if event is not innermost:
            # Whoever promotes a modification is taken for the enzyme, unless an inner event names another.
            enzymes = {cause.text for inner in target.path[1:] for cause in self._fillers(inner, "cause")}
            return part if sign > 0 and enzymes <= {source.entity.text} else "regulates"
        if sign < 0 and self._has(event, "negated"):
            return None  # "Kinase-dead A did not phosphorylate B" denies nothing of A.
        return "regulates" if sign < 0 and self._is_raised_by(source.entity, event) else part

    def _is_raised_by(self, name: Mention, event: Event) -> bool:
        """Whether an outer event raises this one, and has no other cause."""
        return any(
            self._part(outer) == "increases"
            and {name.text} >= {c.text for c in self._fillers(outer, "cause")}
            for outer in self._outer_events[event.id]
        )

    @cached_property
    def _outer_events(self) -> dict[str, list[Event]]:
        outer_events = defaultdict(list)
        for event in self.document.events.values():
            for theme in self._fillers(event, "theme"):
                outer_events[theme.id].append(event)
        return outer_events

    def _source_sign(self, source: _End, event: Event) -> int:
        """1 if the cause is the protein or its gain, -1 if it is its loss, and 0 if that is unknown."""
        signs = [1 if (part := self._part(e)) == "binds" else _SIGNS.get(part, 0) for e in source.path]
        if -1 not in signs and self.wording.is_lost(source.entity, event.trigger):
            return -1
        return 0 if -1 not in signs and self.wording.is_antigen(source.entity) else prod(signs)

    def _is_circular(self, source: _End, target: _End) -> bool:
        """A's phosphorylation activating A is no interaction, whereas its autophosphorylation is one."""
        event, one, other = target.path[0], source.entity, target.entity
        if one.text.lower() != other.text.lower():
            return False
        if source.path or self.wording.is_lost(one, event.trigger):
            return True
        return one.spans == other.spans and self._part(event) not in MODIFICATIONS

    def _claim(self, event: Event, source: _End, relation: str, target: _End) -> Claim:
        mentions = (source.entity, target.entity, event.trigger)
        sentence, is_predicted = self.wording.sentence(*mentions), event.confidence is not None
        negated = any(self._has(inner, "negated") for inner in target.path)
        # A model's negation needs a word of denial, and a plain denial needs no model.
        if negated and (is_predicted or self.wording.has_not_only(sentence)):
            negated = self.wording.can_deny(*mentions)
        negated = negated or (is_predicted and self.wording.denies(*mentions))
        speculated = any(self._has(inner, "speculated") for inner in target.path)
        sites, is_by_loss = self._sites(target), self._source_sign(source, event) < 0
        return Claim(
            source.entity, relation, target.entity, sites, negated, speculated, sentence, event, is_by_loss
        )

    def _sites(self, target: _End) -> list[str]:
        event = target.path[-1]
        if self._part(event) not in MODIFICATIONS:
            return []
        marked = [site for site in self._fillers(event, "site") if isinstance(site, Mention)]
        sites = [residue for site in marked for residue in self.wording.sites(site)]
        beside = self.wording.sites_beside(target.entity)
        if self._part(event) != "ubiquitinates":  # "K63 ubiquitination" names the chain, not the site.
            beside += self.wording.sites_beside(event.trigger)
        # A model often marks only the first site of a list.
        is_incomplete = not sites or (event.confidence is not None and set(sites) <= set(beside))
        return beside if is_incomplete else sites

    def _ends(self, item: Mention | Event) -> list[_End]:
        """The entities that it is about. An event of a type that plays no part is about none."""
        if isinstance(item, Mention):
            return [_End(item)] if self.mapping.is_entity(item) else []
        if item.id not in self.ends:
            themes = self._fillers(item, "theme") if self._part(item) != NOTHING else []
            # One path for each entity, or events that share inner events would double them at each level.
            ends = {end.entity.id: end for theme in themes for end in self._ends(theme)}
            self.ends[item.id] = [_End(entity, (item, *path)) for entity, path in ends.values()]
        return self.ends[item.id]

    def _part(self, event: Event) -> str:
        return self.parts[event.id]

    def _find_part(self, event: Event) -> str:
        """By its type, or by its trigger where that says more of what happens to a protein."""
        part = self.mapping.events[event.type] or NOTHING
        if part in (NOTHING, "binds") or not (implied := trigger_part(event.trigger)):
            return part
        is_vague = part == "regulates" or (implied in MODIFICATIONS and event.confidence is not None)
        has_entity = any(map(self.mapping.is_entity, self._fillers(event, "theme")))
        return implied if is_vague and has_entity else part

    def _fillers(self, item: Event | Relation, part: str) -> list[Mention | Event]:
        events, mentions = self.document.events, self.document.mentions
        return [
            events.get(link.filler_id) or mentions[link.filler_id]
            for link in item.links
            if self.mapping.role(link) == part
        ]

    def _has(self, item: Event | Relation, part: str) -> bool:
        return any(
            self.mapping.attributes[attribute.type] == part
            and (attribute.value or "").lower() not in ("false", "no")
            for attribute in item.attributes
        )
