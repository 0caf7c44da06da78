"""Which paper a document comes from. Full papers are cut into many documents, which must stay together."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

PAPER = re.compile(r"(PMID|PMC)[-_]?(\d+)", re.IGNORECASE)
# As PubMed, PubTator and BioC name their records. A shorter number is more likely a row's.
BARE_PMID = re.compile(r"\d{6,8}")


def paper_of(document_id: str) -> str | None:
    """ "PMC-123" for both "PMC-123-04-Results" and "PMC123-01-Introduction"; None if the name gives no id."""
    name = PurePosixPath(document_id).name
    match = PAPER.match(f"PMID-{name}" if BARE_PMID.fullmatch(re.split("[.~]", name)[0]) else name)
    return f"{match[1].upper()}-{int(match[2])}" if match else None


def letters(text: str) -> str:
    """The same for two copies of a text that differ in spacing, punctuation or case."""
    return re.sub(r"\W+", "", text).lower()


def papers_of(document_ids: Iterable[str]) -> set[str]:
    return {paper for document_id in document_ids if (paper := paper_of(document_id))}
