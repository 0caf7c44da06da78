"""Converts the NCBI's corpora of gene mentions to brat files."""

import io
import re
from collections import defaultdict
from itertools import count
from pathlib import Path

from bioevent.annotation.document import Annotation, Document, Mention, Normalization, Span
from bioevent.formats.common.sources import Source
from bioevent.formats.folder import format_files
from bioevent.formats.pubtator import read_pubtator

# A document for each sentence would make 40,000 files.
SENTENCES_PER_DOCUMENT = 50

_TITLE = re.compile(rb"^(?=\d+\|t\|)", re.MULTILINE)
# The files also mark domains and cells, which a tagger of genes must not learn.
_WANTED_LINE = re.compile(rb"\d+(?:\|[ta]\||\t\d+\t\d+\t[^\t]*\t(?:Gene|FamilyName)(?:\t|$))")
# As in "7037,7036", "650;652" and "60663(Tax:10116)".
_GENE_ID = re.compile(r"(?:^|[,;|])(\d+)")
_GENE = re.compile(r"^([^|\s]+)\|(\d{1,6}) (\d{1,6})\|", re.MULTILINE)


def from_pubtator(content: bytes) -> dict[str, bytes]:
    """The `Gene` and `FamilyName` mentions of each abstract."""
    files: dict[str, bytes] = {}
    for record in _TITLE.split(content):
        if document := _read_record([line for line in record.splitlines() if _WANTED_LINE.match(line)]):
            files |= _brat_files(Document(document.id, document.text + "\n", _with_gene_ids(document)))
    return files


def from_biocreative(name: str, sentences: bytes, genes: bytes) -> dict[str, bytes]:
    """`sentences` has lines "ID text", and `genes` "ID|first last|name". Documents are `name`-000 and on."""
    offsets = defaultdict(list)
    for id, first, last in _GENE.findall(genes.decode()):
        offsets[id].append((int(first), int(last)))
    lines = [line.decode().partition(" ") for line in sentences.splitlines() if line.strip()]
    files: dict[str, bytes] = {}
    for number, start in enumerate(range(0, len(lines), SENTENCES_PER_DOCUMENT)):
        text, spans = "", []
        for id, _, sentence in lines[start : start + SENTENCES_PER_DOCUMENT]:
            # The task's offsets skip spaces, and include the end.
            places = [place for place, character in enumerate(sentence, len(text)) if not character.isspace()]
            spans += [Span(places[a], places[b] + 1) for a, b in sorted(offsets[id]) if a <= b < len(places)]
            text += sentence + "\n"
        mentions = tuple(Mention(f"T{index}", "Gene", (span,)) for index, span in enumerate(spans, 1))
        files |= _brat_files(Document(f"{name}-{number:03}", text, mentions))
    return files


def _read_record(lines: list[bytes]) -> Document | None:
    """Drops the lines that the reader objects to, so that one misplaced mention does not cost an abstract."""
    path = Path("record")
    while lines and _TITLE.match(lines[0]):
        _, outcome = next(read_pubtator(Source(path, path, io.BufferedReader(io.BytesIO(b"\n".join(lines))))))
        if isinstance(outcome, Document):
            return outcome
        del lines[(outcome.problems[0].line or 1) - 1]
    return None


def _with_gene_ids(document: Document) -> tuple[Annotation, ...]:
    """A line for each identifier of a gene. A family's are left out, as they only name some members."""
    references = {link.target: link.reference for link in document.select(Normalization)}
    annotations: list[Annotation] = []
    numbers = count(1)
    for mention in document.mentions.values():
        annotations.append(mention)
        for gene in _GENE_ID.findall(references.get(mention.id, "")) if mention.type == "Gene" else ():
            id, reference = f"N{next(numbers)}", f"NCBIGene:{gene}"
            annotations.append(Normalization(id, "Reference", mention.id, reference, mention.text))
    return tuple(annotations)


def _brat_files(document: Document) -> dict[str, bytes]:
    return {name: text.encode() for name, text in format_files(document, "brat").items()}
