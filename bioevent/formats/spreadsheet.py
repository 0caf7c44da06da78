"""Writes CSV that a spreadsheet shows as it was written: nothing is computed or turned into a date."""

import csv
import io
import re
from collections.abc import Iterable
from functools import lru_cache

from bioevent.formats.common.files import BYTE_ORDER_MARK

# Excel holds 32,767, and events that share inner events can double in length with each level.
MAX_CELL_CHARACTERS = 32_000

_MONTH = "jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?"
_NOT_TEXT = re.compile(
    rf"""(?!0$|[1-9][0-9]{{0,10}}$)                    # A PMID comes back as it was written.
    (?: \s*[-=+@'＝＋－＠].*                           # a formula, or our own mark
      | [\s.($€£]*\d [-+\d\s.,:/%€)e]* ([ap]m?)?      # a number, date or time: 2310009E13, 1-2
      | (?=.*\d) [-\d\s.,/]* ({_MONTH}|nov(ember)?|dec(ember)?) [-\d\s.,/]*
      | true | false | \#.* | na | n/a | nan | null | none | <na> | inf(inity)?
    )""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTROL = re.compile("[\x00-\x1f\x85\u2028\u2029]")


def csv_header(columns: Iterable[str]) -> str:
    """Without the byte-order mark, Excel reads UTF-8 as a local code page, which garbles Greek letters."""
    return f"{BYTE_ORDER_MARK}{','.join(columns)}\r\n"


def format_rows(rows: Iterable[Iterable[object]]) -> str:
    """CSV lines, to follow a header."""
    lines = io.StringIO()
    csv.writer(lines).writerows([_cell(v) if isinstance(v, str) else v for v in row] for row in rows)
    return lines.getvalue()


@lru_cache(maxsize=1024)  # Ids, types and names recur from row to row.
def _cell(text: str) -> str:
    """An apostrophe keeps a spreadsheet from computing a cell, or from making a date of SEPT2."""
    text = _CONTROL.sub(" ", shortened(text))
    return f"'{text}" if _NOT_TEXT.fullmatch(text) else text


def shortened(text: str) -> str:
    return text if len(text) <= MAX_CELL_CHARACTERS else f"{text[: MAX_CELL_CHARACTERS - 1]}…"
