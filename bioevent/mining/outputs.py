"""Writes documents to a new file or folder, in the format that its name implies."""

from collections.abc import Iterable, Sequence
from os import PathLike, fspath
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from bioevent.annotation.document import Document
from bioevent.errors import BioeventError, InputError, Problem
from bioevent.formats.brat import AnnotationConf
from bioevent.formats.common.arguments import as_documents, as_path
from bioevent.formats.common.files import writing
from bioevent.formats.common.records import without_errors
from bioevent.formats.common.validation import require_safe_id
from bioevent.formats.folder import Format, format_files, write_document
from bioevent.formats.jsonl import format_record
from bioevent.formats.spreadsheet import format_rows
from bioevent.mining.collisions import reject_collisions
from bioevent.mining.table import CSV_HEADER, table_rows
from bioevent.storage import PARTIAL, file_suffix

OutputFormat = Format | Literal["jsonl", "csv"]
# The name, below the output's path, of an output that is one file.
SINGLE_FILE = ""
_FILE_FORMATS: dict[str, OutputFormat] = {".csv": "csv", ".jsonl": "jsonl"}


def write(
    documents: Document | Iterable[Document], path: str | PathLike[str], format: Format | None = None
) -> None:
    """Writes a new `.jsonl` or `.csv` file, or a folder whose `format` is "standoff" (the default) or "brat".

    Documents are taken one at a time. The output appears when it is complete, and never replaces anything.
    """
    as_typed, path = path, as_path(path)
    chosen = output_format(fspath(as_typed), format or "standoff")
    if format and (format != chosen or format not in ("standoff", "brat")):
        raise BioeventError(
            f"format={format!r} does not fit {path}; only a folder takes one: standoff or brat"
        )
    _require_new(path)
    checked = (require_safe_id(document, path) for document in as_documents(documents, "documents"))
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=PARTIAL, dir=path.parent) as hidden:
            draft = Path(hidden, path.name)
            if chosen in ("jsonl", "csv"):
                with draft.open("x", encoding="utf-8", newline="") as file:
                    file.write(CSV_HEADER if chosen == "csv" else "")
                    file.writelines(format_output([document], chosen)[SINGLE_FILE] for document in checked)
            else:
                _write_folder(without_errors(reject_collisions(checked, path)), draft, chosen)
            _require_new(path)  # Writing may have taken hours.
            draft.rename(path)


def output_format(output: Path | str, folder_format: Format) -> OutputFormat:
    """Give `output` as it was typed, since a `Path` loses the final slash that marks a folder."""
    suffix = file_suffix(output)
    if suffix and suffix not in _FILE_FORMATS:
        remedy = (
            f"end the name in {' or '.join(_FILE_FORMATS)}, or in / for a folder of standoff or brat files"
        )
        raise InputError(Problem(Path(output), None, f"cannot write {suffix} files", remedy))
    return _FILE_FORMATS[suffix] if suffix else folder_format


def format_output(
    documents: Sequence[Document], format: OutputFormat, entity_rows: bool = False
) -> dict[str, str]:
    """The text to add to each file of an output."""
    if format == "jsonl":
        return {SINGLE_FILE: "".join(map(format_record, documents))}
    if format == "csv":
        return {SINGLE_FILE: format_rows(table_rows(documents, entity_rows))}
    return {name: text for document in documents for name, text in format_files(document, format).items()}


def _write_folder(documents: Iterable[Document], folder: Path, format: Format) -> None:
    folder.mkdir()
    conf = AnnotationConf()
    for document in documents:
        write_document(folder, document, format)
        conf.add(document)
    if format == "brat":
        conf.write(folder)


def _require_new(path: Path) -> None:
    if path.exists() or path.is_symlink():
        raise BioeventError(f"{path} already exists, and nothing is ever overwritten; choose another path")
