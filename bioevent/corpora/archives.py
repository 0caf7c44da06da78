"""Picks a corpus's files out of a `.tar.gz`, in memory. No path that an archive makes up is passed on."""

import io
import re
import tarfile
from collections import defaultdict
from collections.abc import Mapping, Sequence

# The repositories also hold conversions to other formats, which are of no use here.
_SHARED_TASK = re.compile(r"[^/]+/(?:original-data/|(?=LICENSE$))(?P<name>.+)")
_STANDOFF = re.compile(r"(?P<document>(?:train|devel|test)/[^./][^/]*)\.(?:txt|a1|a2)")
_NOTICE = re.compile(r"(?:(?:train|devel|test)/)?(?:LICENSE|README)")
# GitHub puts everything in one folder. Other archives may not.
_TOP = r"(?:\./)?(?:[^/]+/)?"
_DOCUMENT_FILE = r"[A-Za-z0-9][A-Za-z0-9_.-]{0,100}\.(?:txt|a1|a2|ann)"


def unpack_shared_task(archive: bytes) -> tuple[dict[str, bytes], dict[str, bytes]]:
    """The documents' files and the notices, by their paths below `original-data/`."""
    files = {match["name"]: content for match, content in _members(archive, _SHARED_TASK)}
    # Every document has an `.a1`, which tells it from a stray such as `README.txt`.
    documents = {
        name: content
        for name, content in files.items()
        if (match := _STANDOFF.fullmatch(name)) and f"{match['document']}.a1" in files
    }
    return documents, {name: content for name, content in files.items() if _NOTICE.fullmatch(name)}


def unpack_folders(
    archive: bytes, folders: Mapping[str, Sequence[str]], notice: str | None
) -> tuple[dict[str, dict[str, bytes]], dict[str, bytes]]:
    """For each split, the standoff and brat files in its folders by their bare names; and the notice."""
    split_of = {folder: split for split in folders for folder in folders[split]}
    wanted = "|".join(map(re.escape, split_of))
    document = rf"(?P<folder>{wanted})/(?:[^/]+/)*(?P<name>{_DOCUMENT_FILE})"
    pattern = re.compile(rf"{_TOP}(?:{document}|{re.escape(notice)})" if notice else _TOP + document)
    splits: dict[str, dict[str, bytes]] = defaultdict(dict)
    notices = {}
    for match, content in _members(archive, pattern):
        if match["folder"]:
            splits[split_of[match["folder"]]][match["name"]] = content
        else:
            notices["LICENSE"] = content
    return splits, notices


def _members(archive: bytes, pattern: re.Pattern[str]) -> list[tuple[re.Match[str], bytes]]:
    """The regular files whose paths match."""
    members = []
    with tarfile.open(fileobj=io.BytesIO(archive), mode="r:gz") as tar:
        for member in tar:
            if member.isfile() and (match := pattern.fullmatch(member.name)):
                content = tar.extractfile(member)
                assert content is not None  # Only special files have none.
                members.append((match, content.read()))
    return members
