"""The rules of the 2013 Cancer Genetics and Pathway Curation evaluators, for any vocabulary."""

from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from bioevent.annotation.document import Document, Mention
from bioevent.scoring.equivalents import connect, equivalence_lines, families
from bioevent.scoring.items import Filler, Item, Node, align_mentions, identity, read_items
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
    partners = matcher.partners([item for item in answer_items if originals[item] is item], gold_items)
    uncounted = _surplus(partners) | {item for item in answer_items if item not in partners}
    partners = {item: partners[originals[item]] for item in answer_items}
    return Verdicts.from_partners(gold_items, partners, uncounted)


class Element(NamedTuple):
    """One filler of a role. A Theme brings the Sites that share its number."""

    filler: Filler
    sites: tuple["Element", ...] = ()


class GeneralMatcher(Matcher):
    """Mentions match by type and span, through gold's Equivs, and each role is an unordered collection."""

    def __init__(self, gold: Document, windows: Windows | None) -> None:
        super().__init__(windows)
        self._trigger_types = {event.type for event in gold.events.values()}
        self._equivalents: dict[Mention, frozenset[Hashable]] = {}
        for group in connect(equivalence_lines(gold)):
            self._equivalents |= dict.fromkeys(group, frozenset(map(identity, group)))
        # Coarser than the above: an answer's own mention has no equivalents, yet can match one that has.
        self._families = families(gold)

    def mentions_match(self, answer: Mention, gold: Mention) -> bool:
        if self._is_trigger(gold):
            return answer.type == gold.type and self.spans_match(answer, gold)
        return not self._identities(answer).isdisjoint(self._identities(gold))

    def mention_signature(self, mention: Mention) -> Hashable:
        if self._is_trigger(mention):
            return mention.type
        return self._families.get(identity(mention), identity(mention))

    def arguments_match(self, answer: Node, gold: Node, in_full: bool) -> bool:
        if not in_full:
            return self._pair_off([*map(Element, self.themes(answer))], [*map(Element, self.themes(gold))])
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

    def _pair_off(self, answers: Sequence[Element], gold: Sequence[Element]) -> bool:
        """Greedy, as in the official tools: each answer takes the first free match and keeps it."""
        if len(answers) != len(gold):
            return False
        free: defaultdict[Hashable, deque[Element]] = defaultdict(deque)
        for element in gold:
            free[self.filler_signature(element.filler)].append(element)
        for answer in answers:
            alike = free[self.filler_signature(answer.filler)]
            taken = next((element for element in alike if self._elements_match(answer, element)), None)
            if taken is None:
                return False
            alike.remove(taken)
        return True

    def _elements_match(self, answer: Element, gold: Element) -> bool:
        return self.fillers_match(answer.filler, gold.filler) and self._pair_off(answer.sites, gold.sites)


def _normalise(event: Node, task: int) -> Node:
    slots = [slot for slot in event.slots if task != 1 or not slot.is_secondary]
    if event.type == "Pathway":  # The official tools read its Themes so, and the corpora rely on it.
        slots = [slot._replace(role="Participant") if slot.role == "Theme" else slot for slot in slots]
    return replace(event, slots=tuple(dict.fromkeys(slots)))


def _merge_key(event: Node) -> Hashable:
    arguments = Counter((slot.role, slot.filler) for slot in event.slots)
    return event.type, event.trigger.id, frozenset(arguments.items())


def _by_role(event: Node) -> dict[str, list[Element]]:
    """A Site goes with the Themes of its number, and stands under its own role if there are none."""
    sites: dict[int, list[Element]] = {slot.number: [] for slot in event.slots if slot.role == "Theme"}
    roles: defaultdict[str, list[Element]] = defaultdict(list)
    for role, number, filler in event.slots:
        if role == "Site" and number in sites:
            sites[number].append(Element(filler))
        elif role != "Theme":
            roles[role].append(Element(filler))
    for role, number, filler in event.slots:
        if role == "Theme":
            roles[role].append(Element(filler, tuple(sites[number])))
    return roles


def _originals(answers: Sequence[Item], strict: Matcher) -> dict[Item, Item]:
    """Each answer to the earlier one that it repeats, or else to itself."""
    earlier: defaultdict[Hashable, list[Item]] = defaultdict(list)
    originals: dict[Item, Item] = {}
    for answer in answers:
        alike = earlier[strict.item_signature(answer)]
        originals[answer] = next(
            (originals[item] for item in alike if strict.items_match(answer, item)), answer
        )
        alike.append(answer)
    return originals


def _surplus(partners: Mapping[Item, Sequence[Item]]) -> set[Item]:
    """Of the answers that match the same k gold items, only the first k count."""
    groups: defaultdict[tuple[Item, ...], list[Item]] = defaultdict(list)
    for answer, items in partners.items():
        if items:
            groups[tuple(items)].append(answer)
    return {answer for items, answers in groups.items() for answer in answers[len(items) :]}
