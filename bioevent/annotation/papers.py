"""Recognises two documents as the same paper or the same text."""

import hashlib
import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath

from bioevent.annotation.document import Document

# The number in "pmc_2024" is a year.
PAPER = re.compile(r"(?<![a-z])(PMID|PMC)[-_ ]?(?!(?:19|20)\d\d(?!\d))(\d+)", re.IGNORECASE)
# As PubMed, PubTator and BioC name their records. A shorter or zero-padded number is more likely a row's.
BARE_PMID = re.compile(r"[1-9]\d{5,7}")
# Two papers may well share a heading or a sentence that is shorter than this.
DISTINCTIVE_LETTERS = 60
# Stands among a model's fingerprints for training documents that an older checkpoint did not record.
NOT_RECORDED = "(not recorded)"


def paper_of(document_id: str) -> str | None:
    """ "PMC-123" for both "PMC-123-04-Results" and "PMC123-01-Introduction"; None if the name gives no id."""
    name = PurePosixPath(document_id).name
    match = PAPER.search(f"PMID-{name}" if BARE_PMID.fullmatch(re.split("[.~]", name)[0]) else name)
    return f"{match[1].upper()}-{int(match[2])}" if match else None


def letters(text: str) -> str:
    """The same for two copies of a text that differ in spacing, punctuation or case."""
    return re.sub(r"\W+", "", text).lower()


def papers_of(document_ids: Iterable[str]) -> set[str]:
    return {paper for document_id in document_ids if (paper := paper_of(document_id))}


def fingerprints(documents: Iterable[Document]) -> set[str]:
    """Each one's paper, and a digest of its text. Checkpoints hold these, so they must not change."""
    found = set()
    for document in documents:
        text = letters(document.text)
        found |= {paper_of(document.id), text and hashlib.sha256(text.encode()).hexdigest()[:16]}
    return {fingerprint for fingerprint in found if fingerprint}


def is_among(document: Document, known: Collection[str]) -> bool:
    """Whether its paper or its text has a `known` fingerprint. A bare heading gives nothing away."""
    if not document.annotations and len(letters(document.text)) < DISTINCTIVE_LETTERS:
        return paper_of(document.id) in known
    return any(fingerprint in known for fingerprint in fingerprints([document]))
