"""Sentences, tags and trees for documents, all with the labels of one parser."""

from collections.abc import Sequence
from typing import Protocol

from bioevent.annotation.document import Document
from bioevent.annotation.schema import Schema
from bioevent.errors import BioeventError
from bioevent.text.conllu import read_conllu
from bioevent.text.sentence import Sentence
from bioevent.text.stanza_parser import StanzaParser, package_of
from bioevent.text.tokens import split_sentences


class SentenceParser(Protocol):
    """Stanza, or a checkpoint's own parser."""

    @property
    def name(self) -> str: ...

    def parse(self, sentences: Sequence[Sentence]) -> list[Sentence]: ...


class Parser:
    """Takes parses from the CoNLL-U files that come with documents, and otherwise from `sentence_parser`.

    Parsers differ in their labels, so a model only understands the one that trained it. `name` is that
    parser; if it is not given, the first parser used sets it. Any other is then refused, unless
    `allow_other` is set.
    """

    def __init__(
        self,
        name: str | None = None,
        sentence_parser: SentenceParser | None = None,
        conllu: bool = True,
        allow_other: bool = False,
    ) -> None:
        self.name, self.conllu, self.allow_other = name, conllu, allow_other
        self.sentence_parser = sentence_parser or StanzaParser()

    def split(self, document: Document) -> list[Sentence]:
        """The document's sentences. Those from a CoNLL-U file already have their tags and trees."""
        source = document.source
        path = source.with_suffix(".conllu") if self.conllu and source and source.suffix == ".txt" else None
        if path and path.is_file():
            name, sentences = read_conllu(path, document)
            self._accept(name, f"{path} comes from")
            return sentences
        return split_sentences(document)

    def parse(self, sentences: Sequence[Sentence]) -> list[Sentence]:
        """The sentences, each with its tags and its tree."""
        if not (unparsed := [sentence for sentence in sentences if not sentence.tree]):
            return list(sentences)
        self._accept(self.sentence_parser.name, "text without a CoNLL-U file would be parsed by")
        parsed = iter(self.sentence_parser.parse(unparsed))
        return [sentence if sentence.tree else next(parsed) for sentence in sentences]

    def parse_documents(self, documents: Sequence[Document], schema: Schema) -> list[list[Sentence]]:
        """Every sentence of every document. Only those that may hold an event or a relation are parsed."""
        split = [self.split(document) for document in documents]
        wanted = [s for sentences in split for s in sentences if schema.may_hold_events(s.entities)]
        parsed = iter(self.parse(wanted))
        return [[next(parsed) if schema.may_hold_events(s.entities) else s for s in each] for each in split]

    def _accept(self, name: str, context: str) -> None:
        self.name = self.name or name
        if name != self.name and not self.allow_other:
            raise BioeventError(
                f"the model's parser is {self.name}, but {context} {name}, whose labels may differ; "
                f"{_remedy(self.name, name)}, or set parser.allow_other=true to go on regardless"
            )


def _remedy(wanted: str, found: str) -> str:
    if not found.startswith("stanza/"):
        return "set parser.conllu=false to ignore the CoNLL-U files"
    if not wanted.startswith("stanza/"):
        return "give every text a CoNLL-U file from that parser, or train with parser.conllu=false"
    if package_of(wanted) != package_of(found):
        return f"set parser.package={package_of(wanted)}"
    return (
        "Stanza's files have changed since, so point STANZA_RESOURCES_DIR at the old ones, or train again, "
        "which gives a model that needs no Stanza"
    )
