"""MEDLINE, which PubMed saves as its "PubMed" format and as `.nbib`: a tag, a dash and a value a line.

Biopython's reader is not used: it gives no line numbers, and holds a record of any size.
"""

import re
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import MAX_TEXT_BYTES, too_large
from bioevent.formats.common.problems import excerpt
from bioevent.formats.common.records import Outcome, Record, build_document, join_lines
from bioevent.formats.common.sources import Source, iter_lines
from bioevent.limits import MAX_DOCUMENT_ANNOTATIONS, MAX_DOCUMENT_CHARACTERS

_FIELD = re.compile(r"([A-Z][A-Z0-9]{1,3}) {0,2}-(?: |$)")
_FIRST_FIELD = re.compile(r"PMID- *\d+\s*|PMC - PMC\d+\s*")
# A paper with thousands of authors has several lines for each.
_MAX_LINES = 2 * MAX_DOCUMENT_ANNOTATIONS

# Each tag, with the lines of its value.
Fields = list[tuple[str, list[str]]]


def is_medline(source: Source) -> bool:
    return any(_FIRST_FIELD.fullmatch(one) and _FIELD.match(two) for one, two in pairwise(source.first_lines))


def read_medline(source: Source) -> Iterator[Record]:
    path, first, size, error = source.path, 0, 0, None
    fields: Fields = []
    tags: set[str] = set()
    for number, line in iter_lines(source, MAX_DOCUMENT_CHARACTERS):
        field = _FIELD.match(line) if isinstance(line, str) else None
        tag = field[1] if field else ""
        # PubMed starts a record with PMID, and PMC with PMC. A second title starts one that has lost both.
        is_next = bool(tags - {"PMC"}) if tag == "PMID" else tag in ("PMC", "TI") and tag in tags
        if first and (is_next or (tag and not fields)):
            yield first, error or _document(fields, path, first)
            first, size, error, fields, tags = 0, 0, None, [], set()
        first, size = first or number, size + len(str(line))
        if size > MAX_TEXT_BYTES or number - first > _MAX_LINES:
            raise too_large(path, first, ends_file=True)
        if isinstance(line, InputError):
            error = error or line
        elif field:
            fields.append((tag, [line[field.end() :]]))
            tags.add(tag)
        elif fields and line[0].isspace():
            fields[-1][1].append(line)
        elif not error:
            remedy = "start it with a tag such as 'AB  - ', or with six spaces to go on with the line before"
            error = InputError(Problem(path, number, f"malformed line {excerpt(line)}", remedy))
    if first:
        yield first, error or _document(fields, path, first)


def _document(fields: Fields, path: Path, line: int) -> Outcome:
    values: dict[str, str] = {}
    for (tag, lines), following in pairwise([*fields, ("", [])]):
        # OAB is an abstract from another source, and an OABL after it names its language.
        is_foreign = tag == "OAB" and following[0] == "OABL" and following[1][0].strip() != "eng"
        if tag not in values and not is_foreign:
            values[tag] = " ".join(map(str.strip, lines)).strip()
    if not (id := values.get("PMID") or values.get("PMC")):
        return InputError(Problem(path, line, "the record has no PMID", "export it again"))
    title = values.get("TI") or values.get("TT") or values.get("BTI", "")
    return build_document(id, join_lines(title, values.get("AB") or values.get("OAB", "")), (), path, line)
