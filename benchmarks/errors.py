"""Why events are missed or wrong, by the first thing that went amiss. Sites and locations are left out.

python benchmarks/errors.py RUN GOLD_FOLDER

A run that held documents out is analysed on those alone.
"""

import sys
from collections import Counter
from pathlib import Path

from bioevent.annotation.document import Document, Event
from bioevent.extraction.extractor import Extractor
from bioevent.formats.folder import read_folder
from bioevent.graph.encoding import Anchors
from bioevent.scoring.scorer import Scorer
from bioevent.syntax.tokens import split_sentences


def offsets(document: Document, name: str) -> set[int]:
    """Those of a mention, or of an event's trigger."""
    mention = document.mentions[document.events[name].trigger if name in document.events else name]
    return set(range(mention.start, mention.end))


def core(document: Document, events: list[Event]) -> list[tuple[str, set[int], str]]:
    arguments = (a for event in events for a in event.arguments if a.role in ("Theme", "Cause"))
    return [(a.role, offsets(document, a.filler), a.filler) for a in arguments]


def covered(wanted: list, offered: list) -> bool:
    return all(
        any(role == other and place & there for other, there, _ in offered) for role, place, _ in wanted
    )


def classify(event: Event, own: Document, other: Document, anchors: Anchors, wrong: set[str]) -> str:
    arguments = core(own, [event])
    if any(anchors.find(filler)[0] != anchors.find(event.id)[0] for *_, filler in arguments):
        return "argument in another sentence"
    rivals = [rival for rival in other.events.values() if offsets(other, rival.id) & offsets(own, event.id)]
    if not rivals:
        return "no trigger there"
    if not (theirs := core(other, [rival for rival in rivals if rival.type == event.type])):
        return "wrong type"
    ours = core(own, [mate for mate in own.events.values() if mate.trigger == event.trigger])
    if not covered(arguments, theirs):
        return "wrong argument"
    if any(filler in wrong for *_, filler in arguments):
        return "wrong inner event"
    return "wrong grouping" if covered(theirs, ours) else "wrong argument"


def main(run: Path, folder: Path) -> None:
    gold = read_folder(folder)
    if (held_out := run / "held-out.list").exists():
        gold = [document for document in gold if document.id in held_out.read_text().splitlines()]
    missed, spurious = Counter(), Counter()
    for document, answer in zip(gold, Extractor.load(run).extract(gold), strict=True):
        verdicts = Scorer("genia", 1, "approximate").judge(document, answer)
        sides = (missed, document, answer, verdicts.gold), (spurious, answer, document, verdicts.answer)
        for counts, own, other, judged in sides:
            anchors = Anchors(own, split_sentences(own))
            wrong = {name for name, verdict in judged.items() if not verdict.matched}
            counts.update(
                classify(own.events[n], own, other, anchors, wrong) for n in wrong if judged[n].counted
            )
    print(f"{'':30} missed  spurious")
    for name, _ in (missed + spurious).most_common():
        print(f"{name:30} {missed[name]:6}  {spurious[name]:8}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
