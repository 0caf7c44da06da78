"""Decides which annotations are the task's input, and which are answers."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from bioevent.annotation.document import Annotation, Attribute, Document, Event, Mention, Relation


def mark_given(
    annotations: Sequence[Annotation],
    given_types: Collection[str] | None,
    answer_types: Collection[str],
    *,
    answers: bool,
) -> tuple[Annotation, ...]:
    """For brat, which keeps input and answers in one file.

    `answer_types` are never given, unless `given_types` names them: such are the corpus's event types.
    Nor are relations and attributes in a file that holds `answers`. In the input to a prediction, those on
    given mentions are given, so that they reach the output.
    """
    events = [annotation for annotation in annotations if isinstance(annotation, Event)]
    triggers = {event.trigger_id for event in events}
    # A trigger that no event uses would give an answer away if it passed for an entity.
    withheld_types = {*answer_types, *(event.type for event in events)}
    named_types = given_types or ()
    entities = {
        mention.id
        for mention in annotations
        if isinstance(mention, Mention)
        and mention.id not in triggers
        and (mention.type not in withheld_types if given_types is None else mention.type in given_types)
    }

    def is_given(annotation: Annotation) -> bool:
        if isinstance(annotation, Mention | Event):
            return annotation.id in entities
        if answers and isinstance(annotation, Relation | Attribute) and annotation.type not in named_types:
            return False
        return entities.issuperset(annotation.referenced_ids)

    return tuple(replace(annotation, given=is_given(annotation)) for annotation in annotations)


def narrow_given(
    annotations: Sequence[Annotation], given_types: Collection[str] | None
) -> tuple[Annotation, ...]:
    """For formats that say what is given: withhold mentions of other types, and whatever needs an answer."""
    dependants = defaultdict(list)
    for index, annotation in enumerate(annotations):
        if annotation.given and not isinstance(annotation, Mention):
            for id in annotation.referenced_ids:
                dependants[id].append(index)

    narrowed = list(annotations)
    withheld = [annotation.id for annotation in annotations if not annotation.given]

    def withhold(indices: Iterable[int]) -> None:
        for index in indices:
            narrowed[index] = replace(annotations[index], given=False)
            withheld.append(annotations[index].id)

    if given_types is not None:
        withhold(i for i, a in enumerate(annotations) if isinstance(a, Mention) and a.type not in given_types)
    while withheld:
        withhold(dependants.pop(withheld.pop(), ()))
    return tuple(narrowed)


def answer_kinds(documents: Sequence[Document]) -> list[str]:
    """Which of events, relations, attributes and entities there are to learn, in that order."""
    # A tagger learns the given mentions. Anything else is learnt only if it is not given.
    kinds = {type(a) for d in documents for a in d.annotations if a.given == isinstance(a, Mention)}
    names = {Event: "events", Relation: "relations", Attribute: "attributes", Mention: "entities"}
    return [name for kind, name in names.items() if kind in kinds]


def has_entities_alone(documents: Sequence[Document]) -> bool:
    """Whether entities are all that there is to find."""
    return answer_kinds(documents) == ["entities"]
