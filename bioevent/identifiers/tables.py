"""Reads the tables of HGNC and FamPlex."""

import csv
import io
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from bioevent.errors import InputError, Problem
from bioevent.formats.common.sources import open_source

_REMEDY = "download it again, or remove it"
# Each column's heading in HGNC's complete set, and in its custom downloads.
_HEADINGS = {
    "status": ("status", "Status"),
    "id": ("hgnc_id", "HGNC ID"),
    "symbol": ("symbol", "Approved symbol"),
    "name": ("name", "Approved name"),
    "locus_type": ("locus_type", "Locus type"),
    "aliases": ("alias_symbol", "Alias symbols"),
    "previous_symbols": ("prev_symbol", "Previous symbols"),
    "ncbi_id": ("entrez_id", "NCBI Gene ID(supplied by NCBI)", "NCBI Gene ID"),
    "uniprot_ids": ("uniprot_ids", "UniProt ID(supplied by UniProt)"),
}
# Only the complete set has these.
_OTHER_NAMES = ("alias_name", "prev_name")


class Gene(NamedTuple):
    id: str
    symbol: str
    name: str
    locus_type: str
    aliases: list[str]
    previous_symbols: list[str]
    other_names: list[str]
    ncbi_id: str
    uniprot_ids: list[str]


def read_genes(path: Path) -> Iterator[Gene]:
    """The approved genes of HGNC's complete set, or of a custom download."""
    rows = read_rows(path, "\t")
    header = next(rows)
    columns = []
    for headings in _HEADINGS.values():
        if not (found := [header.index(heading) for heading in headings if heading in header]):
            cause = f"no column is headed {' or '.join(map(repr, headings))}"
            raise InputError(Problem(path, 1, cause, "use HGNC's hgnc_complete_set.txt"))
        columns.append(found[0])
    pick = itemgetter(*columns)
    name_columns = [header.index(heading) for heading in _OTHER_NAMES if heading in header]
    separator = "|" if "hgnc_id" in header else ", "

    def split(cell: str) -> list[str]:
        return cell.split(separator) if cell else []

    is_empty = True
    for row in rows:
        # Editors drop the tabs at the end of a line.
        row += [""] * (len(header) - len(row))
        status, id, symbol, name, locus_type, aliases, previous, ncbi_id, uniprot = pick(row)
        if status == "Approved":
            is_empty = False
            names = [name for column in name_columns for name in split(row[column])]
            yield Gene(
                id, symbol, name, locus_type, split(aliases), split(previous), names, ncbi_id, split(uniprot)
            )
    if is_empty:
        raise InputError(Problem(path, None, "it holds no approved gene", _REMEDY))


def read_rows(path: Path, delimiter: str = ",", columns: int = 1) -> Iterator[list[str]]:
    """The rows that are not blank. There is at least one, and each has at least `columns` cells."""
    is_empty = True
    with open_source(path) as source, io.TextIOWrapper(source.stream, "utf-8-sig", newline="") as file:
        reader = csv.reader(file, delimiter=delimiter, strict=True)
        try:
            for row in filter(None, reader):
                if len(row) < columns:
                    cause = f"expected {columns} columns, and found {len(row)}"
                    raise InputError(Problem(path, reader.line_num, cause, _REMEDY))
                is_empty = False
                yield row
        except UnicodeDecodeError as error:
            raise InputError(Problem(path, None, "not UTF-8", _REMEDY)) from error
        except csv.Error as error:
            raise InputError(Problem(path, reader.line_num, f"not a table ({error})", _REMEDY)) from error
    if is_empty:
        raise InputError(Problem(path, None, "it is empty", _REMEDY))
