"""Gives the mentions of a document their identifiers."""

from bioevent.annotation.document import Document
from bioevent.identifiers.lexicon import Lexicon


def identify(document: Document, lexicon: Lexicon) -> dict[str, str]:
    """From a mention's id to "HGNC:11998" or "FPLX:ERK". An ambiguous or unknown name is left out."""
    return {mention.id: id for mention in document.entities if (id := lexicon.look_up(mention.text))}
