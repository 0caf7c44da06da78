"""Tables of known facts, as seeds."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from bioevent.annotation.document import Document
from bioevent.annotation.schema import Schema, learnable_relations
from bioevent.errors import InputError, Problem
from bioevent.formats.common.files import decode
from bioevent.formats.common.sources import open_source
from bioevent.identifiers.lexicon import load_lexicon
from bioevent.identifiers.matching import match_name
from bioevent.interactions.mapping import load_mapping
from bioevent.labelling.seeds import Seed, Seeds, name_in
from bioevent.limits import MAX_FACTS_BYTES

log = logging.getLogger(__name__)

COLUMNS = ("relation", "source", "target")
TYPE_COLUMNS = ("source_type", "target_type")
HOLDS = {"": True, "true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
# The type of a gene, where no labelled document shows another.
GENE_TYPE = "Protein"
_HEADER = re.compile(
    r"(?<![^\r\n])(?=[^\r\n]*source)(?=[^\r\n]*target)[^\r\n]*relation[^\r\n]*", re.IGNORECASE
)

Row = dict[str, str]


def read_facts(paths: Sequence[Path], documents: Sequence[Document]) -> Seeds:
    """In the types of the labelled `documents`. A table without `TYPE_COLUMNS` is one of human genes."""
    facts = _Facts(documents)
    for path in paths:
        with _table(path) as rows:
            for row in rows:
                facts.add(row)
    known, seeds = facts.schema.relation_types, list(dict.fromkeys(facts.found.seeds))
    if known and (others := Counter(seed.type for seed in seeds if seed.type and seed.type not in known)):
        counts = ", ".join(f"{name} ({count})" for name, count in others.most_common(10))
        log.warning("The corpus has no type for these facts, so a model will not predict them: %s", counts)
    return replace(facts.found, seeds=seeds)


class _Facts:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.schema = Schema.learn(documents)
        self.found = Seeds()
        self._symbols: dict[str, str] = {}
        # For a word such as "increases", the corpus's commonest relation that means it, with its ends' types.
        mapping = load_mapping()
        uses = Counter((r.type, a.type, b.type) for d in documents for r, a, b in learnable_relations(d))
        forms = [form for form, _ in uses.most_common()]
        of_genes = [
            form for form in forms if all(mapping.entities[end] == "genes" for end in form[1:])
        ] or forms
        self._forms = {
            word: f for f in reversed(of_genes) for word in (mapping.relations[f[0]], f[0].lower())
        }
        self._gene_type = of_genes[0][1] if of_genes else GENE_TYPE

    def add(self, row: Row) -> None:
        is_typed = TYPE_COLUMNS[0] in row
        if empty := [name for name in COLUMNS + TYPE_COLUMNS * is_typed if not name_in(row[name])]:
            raise ValueError(f"{empty[0]} is empty")
        if spaced := [
            row[name] for name in ("relation", *TYPE_COLUMNS) if len(row.get(name, "").split()) > 1
        ]:
            raise ValueError(f"the type '{spaced[0]}' holds a space, which brat does not allow")
        if (holds := HOLDS.get(row.get("holds", "").lower())) is None:
            raise ValueError(f"holds is '{row['holds']}', and must be true or false")
        relation, ends = row["relation"], (row["source"], row["target"])
        if is_typed:
            types, names = [row[name] for name in TYPE_COLUMNS], list(map(name_in, ends))
            self._require_known(relation, *types)
        else:
            relation, *types = self._forms.get(relation.lower(), (relation, self._gene_type, self._gene_type))
            names = list(map(self._add_gene, ends, types))
            if names[0] == names[1]:  # Two mentions of one gene seldom say that it acts on itself.
                return
        known = self.schema.relation_types.get(relation)
        arguments = zip(known.roles if known else ("Arg1", "Arg2"), names, strict=True)
        self.found.seeds.append(Seed(relation if holds else None, None, tuple(arguments)))
        self.found.types |= zip(names, types, strict=True)

    def _require_known(self, relation: str, source_type: str, target_type: str) -> None:
        known = self.schema.relation_types
        if known and relation not in self.schema.relations_between(source_type, target_type):
            forms = (f"{name} from {a} to {b}" for name in known for a, b in known[name].pairs)
            raise ValueError(
                f"the corpus has no {relation} from {source_type} to {target_type}, only {', '.join(forms)}"
            )

    def _add_gene(self, gene: str, entity_type: str) -> str:
        """Notes the names that can mean only this gene, and returns the one that seeds use."""
        if gene not in self._symbols:
            lexicon = load_lexicon()
            id = match_name(gene, lexicon).identifier or ""
            symbol = lexicon.symbol(id) or gene
            self._symbols[gene] = name_in(symbol)
            # A mouse's gene is written "Src", where a human's is "SRC".
            names = [name for name in (symbol.capitalize(), *lexicon.names_of(id)) if len(name) > 2]
            for name in (gene, *(name for name in names if match_name(name, lexicon).identifier == id)):
                self.found.synonyms[name_in(name)] = self._symbols[gene]
                self.found.types[name_in(name)] = entity_type
            in_small_letters = {name for name in names if name.islower()}
            self.found.capitalised |= {name.lower() for name in names if name.isalpha()} - in_small_letters
        return self._symbols[gene]


@contextmanager
def _table(path: Path) -> Iterator[Iterator[Row]]:
    """The rows by column name. A ValueError while one is handled becomes an error that names its line."""
    with open_source(path) as source:
        data = source.stream.read(MAX_FACTS_BYTES + 1)
    if len(data) > MAX_FACTS_BYTES:
        cause = f"too large: a table of facts may have {MAX_FACTS_BYTES // 10**6} MB"
        raise InputError(Problem(path, None, cause, "keep only the facts on your subject"))
    text = decode(data, path)
    # The column names say what separates the cells. A title, or Excel's "sep=;", may stand above them.
    header = _HEADER.search(text)
    if not header:
        cause = f"no line names the columns {', '.join(COLUMNS)}"
        raise InputError(Problem(path, None, cause, "put them in the first line"))
    delimiter = max(",;\t|", key=header[0].count)
    above = text[: header.start()].splitlines()
    full_row = max(header[0].count(delimiter), len(COLUMNS))
    if any(sum(map(bool, line.split(delimiter))) >= full_row for line in above):
        raise InputError(
            Problem(path, len(above) + 1, "rows stand above the column names", "put the names first")
        )
    table = io.StringIO(text[header.start() :], newline="")
    lines = csv.reader(table, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        yield _rows(lines, delimiter)
    except (ValueError, csv.Error) as error:
        raise InputError(
            Problem(path, len(above) + lines.line_num, str(error), "correct the table")
        ) from error


def _rows(lines: Iterator[list[str]], delimiter: str) -> Iterator[Row]:
    columns = ["_".join(name.lower().split()) for name in next(lines)]
    wanted = COLUMNS + TYPE_COLUMNS * any(name in columns for name in TYPE_COLUMNS)
    if any(columns.count(name) != 1 for name in wanted) or columns.count("holds") > 1:
        raise ValueError(
            f"the columns must be {', '.join(COLUMNS)}, and perhaps {' with '.join(TYPE_COLUMNS)}, "
            "and holds, once each"
        )
    # If a misspelt "holds" were ignored, negative facts would pass for positive ones.
    unread = [] if "holds" in columns else [name for name in columns if name not in ("", *wanted)]
    # A database of genes comes with more columns, so there the cells decide.
    if unread and wanted != COLUMNS:
        raise ValueError(
            f"the column '{unread[0]}' is ignored only beside one named holds, which may be empty"
        )
    row = None
    for cells in (cells for cells in lines if any(cell.strip() for cell in cells)):
        named = list(zip_longest(columns, map(str.strip, cells), fillvalue=""))
        if any(cell for name, cell in named if not name):
            raise ValueError(f"more cells than columns; quote a name that holds {delimiter!r}")
        row = dict(named)
        if denying := [name for name in unread if HOLDS.get(row[name].lower()) is False]:
            raise ValueError(
                f"the column '{denying[0]}' says '{row[denying[0]]}', and would be ignored; name it holds, "
                "or add an empty column of that name"
            )
        yield row
    if not row:
        raise ValueError("it has no rows below the column names")
