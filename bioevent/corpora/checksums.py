"""Checksums of a corpus's unpacked documents: GitHub does not promise byte-stable archives."""

import hashlib
import re
from collections.abc import Mapping


def checksum(documents: Mapping[str, bytes]) -> str:
    """A SHA-256 of the files' names (such as "train/PMID-1.txt") and contents."""
    listing = "".join(
        f"{hashlib.sha256(content).hexdigest()}  {name}\n" for name, content in sorted(documents.items())
    )
    return hashlib.sha256(listing.encode(errors="replace")).hexdigest()


def text_checksum(documents: Mapping[str, bytes]) -> str:
    """The same over only the texts' ASCII letters and digits, which any conversion of a corpus agrees on."""
    texts = (name for name in documents if name.endswith(".txt"))
    return checksum({name: re.sub(rb"[^A-Za-z0-9]+", b"", documents[name]) for name in texts})
