"""The rules of the 2013 Cancer Genetics and Pathway Curation evaluators, for any vocabulary."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bioevent.annotation.document import Document, Mention
from bioevent.scoring.items import (
    Filler,
    Item,
    Node,
    align_mentions,
    equivalence_groups,
    identity,
    is_secondary,
    read_items,
)
from bioevent.scoring.matching import Matcher
from bioevent.scoring.spans import Windows
from bioevent.scoring.verdicts import Verdicts


def judge(gold: Document, answer: Document, task: int, approximate: bool) -> Verdicts:
    rewrite = partial(_normalise, task=task)
    # Without their sites and locations, distinct events can become the same one.
    merge_key = _merge_key if task == 1 else None
    gold_items = read_items(gold, gold.mentions, rewrite, merge_key)
    answer_items = read_items(answer, align_mentions(gold, answer), rewrite, merge_key)

    matcher = strict = GeneralMatcher(gold, None)
    if approximate:
        matcher = GeneralMatcher(gold, Windows(gold, is_space=str.isspace, enter_mentions=False))
    originals = _originals(answer_items, strict)
    matches = matcher.find_matches([item for item in answer_items if originals[item] is item], gold_items)
    uncounted = _surplus(matches) | {item for item in answer_items if item not in matches}
    matches = {item: matches[originals[item]] for item in answer_items}
    return Verdicts.from_matches(matcher, gold_items, matches, uncounted)


class RoleFiller(NamedTuple):
    """One filler of a role. A Theme brings the Sites that share its number."""

    filler: Filler
    sites: tuple["RoleFiller", ...] = ()


class GeneralMatcher(Matcher):
    """Mentions match by type and span, through gold's Equivs, and each role is an unordered collection."""

    def __init__(self, gold: Document, windows: Windows | None) -> None:
        super().__init__(windows)
        self._trigger_types = {event.type for event in gold.events.values()}
        groups = equivalence_groups(gold, lambda mention: mention)
        identities = {group: frozenset(map(identity, group)) for group in set(groups.values())}
        self._equivalents = {mention: identities[group] for mention, group in groups.items()}
        # Signatures need groups by type and span, since an answer's mention is on none of gold's Equiv lines.
        self._groups = equivalence_groups(gold, identity)

    def mentions_match(self, answer: Mention, gold: Mention) -> bool:
        if self._is_trigger(gold):
            return answer.type == gold.type and self.spans_match(answer, gold)
        return not self._identities(answer).isdisjoint(self._identities(gold))

    def mention_signature(self, mention: Mention) -> Hashable:
        if self._is_trigger(mention):
            return mention.type
        return self._groups.get(identity(mention), identity(mention))

    def arguments_match(self, answer: Node, gold: Node, in_full: bool) -> bool:
        if not in_full:
            return self._pair_off(
                [*map(RoleFiller, self.themes(answer))], [*map(RoleFiller, self.themes(gold))]
            )
        answer_roles, gold_roles = _by_role(answer), _by_role(gold)
        return answer_roles.keys() == gold_roles.keys() and all(
            self._pair_off(answer_roles[role], gold_roles[role]) for role in gold_roles
        )

    def themes(self, event: Node) -> list[Filler]:
        return [slot.filler for slot in event.slots if slot.role == "Theme"]

    def _is_trigger(self, mention: Mention) -> bool:
        """Entities never get approximate spans; a bare trigger used as a filler does."""
        return mention.type in self._trigger_types

    def _identities(self, mention: Mention) -> frozenset[Hashable]:
        return self._equivalents.get(mention) or frozenset([identity(mention)])

    def _pair_off(self, answers: Sequence[RoleFiller], gold: Sequence[RoleFiller]) -> bool:
        """Greedy, as in the official tools: each answer takes the first free match and keeps it."""
        if len(answers) != len(gold):
            return False
        free: defaultdict[Hashable, deque[RoleFiller]] = defaultdict(deque)
        for candidate in gold:
            free[self.filler_signature(candidate.filler)].append(candidate)
        for answer in answers:
            candidates = free[self.filler_signature(answer.filler)]
            if (taken := next((c for c in candidates if self._match_with_sites(answer, c)), None)) is None:
                return False
            candidates.remove(taken)
        return True

    def _match_with_sites(self, answer: RoleFiller, gold: RoleFiller) -> bool:
        return self.fillers_match(answer.filler, gold.filler) and self._pair_off(answer.sites, gold.sites)


def _normalise(event: Node, task: int) -> Node:
    slots = [slot for slot in event.slots if task != 1 or not is_secondary(slot.role)]
    if event.type == "Pathway":  # The official tools read its Themes so, and the corpora rely on it.
        slots = [slot._replace(role="Participant") if slot.role == "Theme" else slot for slot in slots]
    return replace(event, slots=tuple(dict.fromkeys(slots)))


def _merge_key(event: Node) -> Hashable:
    arguments = Counter((slot.role, slot.filler) for slot in event.slots)
    return event.type, event.trigger.id, frozenset(arguments.items())


def _by_role(event: Node) -> dict[str, list[RoleFiller]]:
    """A Site goes with the Themes of its number, and stands under its own role if there are none."""
    sites: dict[int, list[RoleFiller]] = {slot.number: [] for slot in event.slots if slot.role == "Theme"}
    roles: defaultdict[str, list[RoleFiller]] = defaultdict(list)
    for role, number, filler in event.slots:
        if role == "Site" and number in sites:
            sites[number].append(RoleFiller(filler))
        elif role != "Theme":
            roles[role].append(RoleFiller(filler))
    for role, number, filler in event.slots:
        if role == "Theme":
            roles[role].append(RoleFiller(filler, tuple(sites[number])))
    return roles


def _originals(answers: Sequence[Item], strict: Matcher) -> dict[Item, Item]:
    """Maps each answer to the earlier answer that it duplicates, or else to itself."""
    earlier: defaultdict[Hashable, list[Item]] = defaultdict(list)
    originals: dict[Item, Item] = {}
    for answer in answers:
        candidates = earlier[strict.item_signature(answer)]
        originals[answer] = next((originals[c] for c in candidates if strict.items_match(answer, c)), answer)
        candidates.append(answer)
    return originals


def _surplus(matches: Mapping[Item, Sequence[Item]]) -> set[Item]:
    """Of the answers that match the same k gold items, only the first k count."""
    groups: defaultdict[tuple[Item, ...], list[Item]] = defaultdict(list)
    for answer, items in matches.items():
        if items:
            groups[tuple(items)].append(answer)
    return {answer for items, answers in groups.items() for answer in answers[len(items) :]}
