"""Narrows RegulaTome to its relations between proteins, in the one entity type that a tagger can find."""

import re

_PROTEIN = re.compile(r"^(T\w+\t)(?:Family|Complex) ", re.MULTILINE)
# What refers to a dropped chemical is dropped in mending.
_UNWANTED = re.compile(r"^(?:T\w+\tChemical |R\w+\tOut-of-scope |[AM]\w+\t).*\n?", re.MULTILINE)
_MENTION = re.compile(r"^(T\w+)\t\S+ (\d+)", re.MULTILINE)
_BINDING = re.compile(r"(?<=\tComplex_formation )Arg1:(\w+) Arg2:(\w+)")


def proteins_only(annotations: bytes) -> bytes:
    """An `.ann` file in which families and complexes are proteins, and a binding runs from left to right."""
    lines = _UNWANTED.sub("", _PROTEIN.sub(r"\1Protein ", annotations.decode("utf-8-sig")))
    starts = {id: int(start) for id, start in _MENTION.findall(lines)}

    def left_to_right(binding: re.Match[str]) -> str:
        first, second = sorted(binding.groups(), key=lambda id: starts.get(id, 0))
        return f"Arg1:{first} Arg2:{second}"

    return _BINDING.sub(left_to_right, lines).encode()
