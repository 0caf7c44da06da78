"""From probabilities to attributes, for events and for entities alike."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

# Chosen on a held-out quarter of GE11 train.
ATTRIBUTE_THRESHOLD = 0.35


def likely_attributes(
    probabilities: Iterable[float], labels: Sequence[str], allowed: Sequence[str]
) -> set[str]:
    """The `attribute_label`s to predict.

    An attribute with several values takes the likeliest, if they are likely enough together.
    """
    values: dict[str, dict[str, float]] = defaultdict(dict)
    for label, probability in zip(labels, probabilities, strict=True):
        if label in allowed:
            values[label.partition(" ")[0]][label] = probability
    likely = (each for each in values.values() if sum(each.values()) > ATTRIBUTE_THRESHOLD)
    return {max(each, key=each.__getitem__) for each in likely}
