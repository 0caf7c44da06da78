"""Download a corpus, verify it, and move it into place whole."""

import logging
import os
import shutil
import tarfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from bioevent.annotation.papers import paper_of
from bioevent.corpora.archives import unpack_folders, unpack_shared_task
from bioevent.corpora.checksums import checksum, text_checksum
from bioevent.corpora.genes import from_biocreative, from_pubtator
from bioevent.corpora.mending import mend_folder
from bioevent.corpora.regulatome import proteins_only
from bioevent.errors import BioeventError
from bioevent.fetching import fetch_url

log = logging.getLogger(__name__)

LISTS = Path(__file__).with_name("lists")
ARCHIVE = "archive.tar.gz"

# Contents by path.
Files = dict[str, bytes]


@dataclass
class Download:
    """Where a corpus is published, and how to tell that it has arrived whole.

    `layout` says what `url` is, and what `paths` lists for each split:

    - shared-task: a `.tar.gz` whose `original-data/` holds `train`, `devel` and `test`. It needs no `paths`.
    - folders: a `.tar.gz`; its folders of standoff or brat files.
    - regulatome: the same, of which only the relations between proteins are kept.
    - pubtator: a folder; a PubTator file of gene mentions in it.
    - biocreative: a folder; a file of sentences and a file of their genes in it.
    """

    # The corpus's name under `corpora/`.
    folder: str
    url: str
    # A shared task's `checksum`. Other layouts are converted or mended, so theirs is the `text_checksum`.
    sha256: str | None
    licence: str
    layout: str = "shared-task"
    paths: dict[str, list[str]] = field(default_factory=dict)
    # The path of the file to keep as LICENSE. A shared task's is found without it.
    notice: str | None = None
    # Put before each document's name, so that a bare number is recognised as a paper's.
    prefix: str = ""
    # Files in `lists/`: the only documents to keep, and papers to leave out.
    only: str | None = None
    without: str | None = None
    # Checks what `text_checksum` does not: that the annotations came too, and few were dropped as faulty.
    min_annotations: int = 0

    @property
    def splits(self) -> list[str]:
        return list(self.paths) or ["train", "devel", "test"]

    def fetch(self, parent: Path) -> Path:
        """The corpus's folder in `parent`. If it exists it is complete, so it is downloaded only once."""
        target = parent / self.folder
        if not target.is_dir():
            from filelock import FileLock  # It brings in asyncio, and every command imports this module.

            with FileLock(parent / f".{self.folder}.lock"):
                # Another run may have done the work while this one waited for the lock.
                if not target.is_dir():
                    _install(self._verified_files(), target)
                    log.info("Saved %s in %s", self.folder, target)
        return target

    def _verified_files(self) -> Files:
        """A corpus is a few megabytes, so it is checked in memory, file names included."""
        log.info("Downloading %s from %s (annotations' licence: %s)", self.folder, self.url, self.licence)
        sources = {name: self._source(name, url) for name, url in self._urls().items()}
        try:
            documents, notices = self._unpack(sources)
        except (tarfile.TarError, EOFError, zlib.error, OSError) as error:
            raise self._failure("the archive is damaged or incomplete") from error
        except UnicodeDecodeError as error:
            raise self._failure("one of its files is damaged, or not UTF-8") from error
        documents = self._select(documents)
        self._verify(documents)
        return documents | notices

    def _urls(self) -> dict[str, str]:
        """By the name under which the user can save each."""
        if self.layout in ("shared-task", "folders", "regulatome"):
            return {ARCHIVE: self.url}
        paths = [path for paths in self.paths.values() for path in paths]
        return {path: f"{self.url}/{path}" for path in [*paths, self.notice] if path}

    def _source(self, name: str, url: str) -> bytes:
        saved = self._saved_folder()
        if saved and (saved / name).is_file():
            return (saved / name).read_bytes()
        return fetch_url(url, self.folder, self._failure)

    def _saved_folder(self) -> Path | None:
        """Where a user with no network puts the published files, since most need converting."""
        data = os.environ.get("BIOEVENT_DATA")
        return Path(data, "downloads", self.folder).expanduser() if data else None

    def _unpack(self, sources: Files) -> tuple[Files, Files]:
        """The documents' files and the notices, by their paths in the corpus's folder."""
        notices = {"LICENSE": sources[self.notice]} if self.notice in sources else {}
        match self.layout:
            case "shared-task":
                return unpack_shared_task(sources[ARCHIVE])
            case "folders" | "regulatome":
                folders, notices = unpack_folders(sources[ARCHIVE], self.paths, self.notice)
                for files in folders.values() if self.layout == "regulatome" else ():
                    files |= {name: proteins_only(files[name]) for name in files if name.endswith(".ann")}
                splits = {split: mend_folder(files) for split, files in folders.items()}
            case "pubtator":
                splits = {split: from_pubtator(sources[path]) for split, (path,) in self.paths.items()}
            case "biocreative":
                splits = {
                    split: from_biocreative(Path(sentences).stem, sources[sentences], sources[genes])
                    for split, (sentences, genes) in self.paths.items()
                }
            case _:
                raise BioeventError(
                    f"corpus.download.layout is '{self.layout}'; "
                    "choose shared-task, folders, regulatome, pubtator or biocreative"
                )
        documents = {
            f"{split}/{self.prefix}{name.removeprefix(self.prefix)}": content
            for split, files in splits.items()
            for name, content in files.items()
        }
        return documents, notices

    def _select(self, documents: Files) -> Files:
        only, without = read_list(self.only), read_list(self.without)
        return {
            name: content
            for name, content in documents.items()
            if (not only or name.rpartition(".")[0] in only) and paper_of(name) not in without
        }

    def _verify(self, documents: Files) -> None:
        found = checksum(documents) if self.layout == "shared-task" else text_checksum(documents)
        if self.sha256 not in (None, found):
            raise self._failure(f"its documents have the checksum {found}, not {self.sha256}")
        for split in self.splits:
            if not any(name.startswith(f"{split}/") for name in documents):
                raise self._failure(f"it has no {split} documents")
        if (annotations := count_annotations(documents)) < self.min_annotations:
            raise self._failure(f"it has {annotations} valid annotations, not {self.min_annotations} or more")

    def _failure(self, cause: str) -> BioeventError:
        if (saved := self._saved_folder()) and saved.is_dir():
            cause += f" (the files in {saved} are used first)"
        places = ", ".join(
            f"{url} as $BIOEVENT_DATA/downloads/{self.folder}/{name}" for name, url in self._urls().items()
        )
        return BioeventError(
            f"cannot download {self.folder}: {cause}. Try again, or set BIOEVENT_DATA and save {places}. "
            f"A copy in standoff or brat files can go in $BIOEVENT_DATA/corpora/{self.folder} instead, as "
            f"{', '.join(f'{split}/' for split in self.splits)}. "
            "To try bioevent without a download, use corpus=sample."
        )


def read_list(name: str | None) -> set[str]:
    lines = (LISTS / name).read_text(encoding="utf-8").splitlines() if name else []
    return {word for line in lines if not line.startswith("#") for word in line.split()}


def count_annotations(documents: Mapping[str, bytes]) -> int:
    return sum(len(content.splitlines()) for name, content in documents.items() if not name.endswith(".txt"))


def _install(files: Mapping[str, bytes], target: Path) -> None:
    """Write beside `target` and rename. The caller holds the lock."""
    partial = target.with_name(f".{target.name}.partial")
    # A run that was killed may have left one.
    shutil.rmtree(partial, ignore_errors=True)
    try:
        for name, content in files.items():
            path = partial / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        partial.rename(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
