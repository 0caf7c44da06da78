"""Plants slips in 50 abstracts of GE11, and counts how many of them `bioevent check` lists first.

python benchmarks/slips.py FOLDER DRAW [overrides of bioevent.train]

DRAW is 0, 1, 2 and so on. Each draw has its own abstracts and slips. The changed abstracts and their
cross-validated run are written to FOLDER, and a second call uses them again.
"""

import random
import sys
from bisect import bisect_right
from collections import Counter
from dataclasses import replace
from pathlib import Path

from bioevent import train_model
from bioevent.analysis.slips import Slip, find_slips
from bioevent.annotation.document import Annotation, Document, Event, Link
from bioevent.annotation.threshold import without
from bioevent.commands.config import named_corpus
from bioevent.corpora.splits import read_split
from bioevent.experiments.held_out import held_out_answers, read_cross_validation
from bioevent.formats.folder import read_folder, write_document
from bioevent.scoring.genia import EVENT_TYPES
from bioevent.scoring.scorer import Scorer
from bioevent.storage import REPORT_FILE
from bioevent.text.tokens import sentence_starts

ABSTRACTS = 50
SHARE = 0.05
SWAPPED = {"Theme": "Cause", "Cause": "Theme"}


def drop(event: Event, rng: random.Random) -> Document | None:
    """Only an event that no other takes, so that one slip loses one event."""
    is_nested = any(event.id in other.referenced_ids for other in event.document.events.values())
    return None if is_nested else without(event.document, [event])


def retype(event: Event, rng: random.Random) -> Document | None:
    """To a type that takes the same arguments, since `annotation.conf` would catch any other."""
    if sum(other.trigger_id == event.trigger_id for other in event.document.events.values()) > 1:
        return None
    is_regulation = event.type.endswith("egulation")
    if not is_regulation and len(event.links) > 1:
        return None
    type = rng.choice(
        sorted(t for t in EVENT_TYPES if t != event.type and t.endswith("egulation") == is_regulation)
    )
    return changed(event.document, replace(event, type=type), replace(event.trigger, type=type))


def swap(event: Event, rng: random.Random) -> Document | None:
    if {link.label for link in event.links} != SWAPPED.keys():
        return None
    links = tuple(Link(SWAPPED[label], id) for label, id in event.links)
    return changed(event.document, replace(event, links=links))


def move(event: Event, rng: random.Random) -> Document | None:
    """The first argument goes to a protein of another name in the trigger's sentence."""
    document, starts = event.document, sentence_starts(event.document)
    names = {argument.text for argument in event.arguments}
    proteins = [
        protein
        for protein in document.entities
        if protein.text not in names
        and bisect_right(starts, protein.start) == bisect_right(starts, event.trigger.start)
    ]
    first, *others = event.links
    if not proteins or first.filler_id not in {entity.id for entity in document.entities}:
        return None
    return changed(document, replace(event, links=(Link(first.label, rng.choice(proteins).id), *others)))


def changed(document: Document, *annotations: Annotation) -> Document:
    by_id = {annotation.id: annotation for annotation in annotations}
    return replace(document, annotations=tuple(by_id.get(a.id, a) for a in document.annotations))


def plant(originals: list[Document], rng: random.Random) -> tuple[list[Document], list[tuple[str, Event]]]:
    """The changed documents, and each slip's kind with the event as it was. The kinds take turns."""
    documents = {document.id: document for document in originals}
    events = [event for document in originals for event in document.events.values()]
    planted: list[tuple[str, Event]] = []
    for number in range(round(SHARE * len(events))):
        change = (drop, retype, swap, move)[number % 4]
        for event in rng.sample(events, len(events)):
            id = event.document.id
            if any(other.trigger is event.trigger for _, other in planted):
                continue
            if document := change(documents[id].events[event.id], rng):
                documents[id] = document
                planted.append((change.__name__, event))
                break
    return list(documents.values()), planted


def planted_at(slip: Slip, planted: list[tuple[str, Event]]) -> tuple[str, Event] | None:
    """The planted slip whose changed event is listed, or whose dropped event the model has given back."""
    for kind, event in planted:
        if event.document.id != slip.document.id:
            continue
        if kind == "drop":
            matcher, gold, answers = Scorer().judge(event.document, slip.answer.document).matching
            if matcher.fillers_match(answers[slip.answer.id], gold[event.id]):
                return kind, event
        elif slip.gold and slip.gold.id == event.id:
            return kind, event
    return None


def main(folder: Path, draw: int, overrides: list[str]) -> None:
    abstracts = [d for d in read_split(named_corpus("ge11"), "train") if d.id.startswith("PMID")]
    random.Random(0).shuffle(abstracts)
    originals = abstracts[draw * ABSTRACTS :][:ABSTRACTS]
    documents, planted = plant(originals, random.Random(draw))
    if not (folder / "abstracts").exists():
        for document in documents:
            write_document(folder / "abstracts", document, "brat")
    if not (folder / "run" / REPORT_FILE).exists():
        paths = f"corpus.train={folder / 'abstracts'}", f"output={folder / 'run'}"
        train_model("corpus=custom", "corpus.given=[Protein]", "folds=3", *paths, *overrides)

    run = read_cross_validation(folder / "run")
    slips = find_slips(held_out_answers(run, {"train": read_folder(folder / "abstracts")}), Scorer())
    found = [planted_at(slip, planted) for slip in slips]
    events = sum(len(document.events) for document in originals)
    print(f"Held-out F1 {run.total.f1:.1f}. Planted {len(planted)} slips in {events} events.")
    for name, listed in (("planted", planted), ("top 20", found[:20]), (f"all {len(found)}", found)):
        kinds = Counter(kind for kind, _ in set(filter(None, listed)))
        print(f"{name:8} {kinds.total():3}:", ", ".join(f"{n} {kind}" for kind, n in sorted(kinds.items())))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
