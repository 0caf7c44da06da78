"""Download a shared-task corpus, verify it, and move it into place whole."""

import hashlib
import io
import logging
import re
import shutil
import tarfile
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from tqdm import tqdm

from bioevent.errors import BioeventError

log = logging.getLogger(__name__)

# Short, so that a machine with no network hears of it at once; long, since GitHub packs archives on demand.
CONNECT_SECONDS = 3
READ_SECONDS = 60

# The repositories also hold conversions to other formats, which are of no use here.
MEMBER = re.compile(r"[^/]+/(?:original-data/|(?=LICENSE$))(?P<name>.+)")
STANDOFF = re.compile(r"(?P<document>(?:train|devel|test)/[^./][^/]*)\.(?:txt|a1|a2)")
NOTICE = re.compile(r"(?:(?:train|devel|test)/)?(?:LICENSE|README)")


@dataclass
class Download:
    """A `.tar.gz` of a repository whose `original-data/` holds `train`, `devel` and `test`."""

    # The corpus's name under `corpora/`.
    folder: str
    url: str
    # The `checksum` of the unpacked documents: GitHub does not promise byte-stable archives.
    sha256: str
    licence: str

    def fetch(self, parent: Path) -> Path:
        """The corpus's folder in `parent`. If it exists it is complete, so it is downloaded only once."""
        target = parent / self.folder
        if not target.is_dir():
            from filelock import FileLock  # It brings in asyncio, and every command imports this module.

            with FileLock(parent / f".{self.folder}.lock"):
                # Another run may have done the work while this one waited for the lock.
                if not target.is_dir():
                    _install(self._verified_files(), target)
                    log.info("Saved %s, with its LICENSE, in %s", self.folder, target)
        return target

    def _verified_files(self) -> dict[str, bytes]:
        """A corpus is a few megabytes, so it is checked in memory, file names included.

        No path that an archive makes up can therefore reach the disk.
        """
        log.info("Downloading %s from %s (annotations' licence: %s)", self.folder, self.url, self.licence)
        archive = request(self.url, self.folder, self._failure)
        try:
            files = _unpack(archive)
        except (tarfile.TarError, EOFError, zlib.error, OSError) as error:
            raise self._failure("the archive is damaged or incomplete") from error
        if (found := checksum(files)) != self.sha256:
            raise self._failure(f"its documents have the checksum {found}, not {self.sha256}")
        return _documents(files) | {name: files[name] for name in files if NOTICE.fullmatch(name)}

    def _failure(self, cause: str) -> BioeventError:
        return BioeventError(
            f"cannot download {self.folder} from {self.url}: {cause}. "
            "Try again, or set BIOEVENT_DATA and put the train, devel and test folders of that archive's "
            f"original-data in $BIOEVENT_DATA/corpora/{self.folder}. "
            "To try bioevent without a download, use corpus=sample."
        )


def request(url: str, label: str, failure: Callable[[str], BioeventError]) -> bytes:
    """What `url` holds. `label` names the progress bar, and `failure` makes the error from its cause."""
    import pooch
    import requests

    downloader = pooch.HTTPDownloader(timeout=(CONNECT_SECONDS, READ_SECONDS), chunk_size=1 << 16)
    content = io.BytesIO()
    try:
        # Pooch's own bar ends at zero when the server states no length, as GitHub often does not.
        with tqdm.wrapattr(content, "write", desc=label, leave=False, disable=None) as counted:
            downloader(url, counted, None)
    except requests.HTTPError as error:
        raise failure(f"the server answered {error.response.status_code} {error.response.reason}") from error
    except requests.RequestException as error:
        raise failure(f"the connection failed ({type(error).__name__})") from error
    return content.getvalue()


def checksum(files: Mapping[str, bytes]) -> str:
    """A SHA-256 of the documents' names (such as "train/PMID-1.txt") and contents, and of no other file."""
    listing = "".join(
        f"{hashlib.sha256(content).hexdigest()}  {name}\n"
        for name, content in sorted(_documents(files).items())
    )
    return hashlib.sha256(listing.encode(errors="replace")).hexdigest()


def _documents(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Every document has an `.a1`, which tells it from a stray such as `README.txt`."""
    return {
        name: content
        for name, content in files.items()
        if (match := STANDOFF.fullmatch(name)) and f"{match['document']}.a1" in files
    }


def _unpack(archive: bytes) -> dict[str, bytes]:
    """The regular files in `original-data/` by their paths below it, and the repository's LICENSE."""
    files = {}
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r:gz") as tar:
        for member in tar:
            if member.isfile() and (match := MEMBER.fullmatch(member.name)):
                content = tar.extractfile(member)
                assert content is not None  # Only special files have none.
                files[match["name"]] = content.read()
    return files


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
