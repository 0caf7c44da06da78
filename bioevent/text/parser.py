"""Sentences, tags and trees for documents, all from one parser."""

from collections.abc import Sequence

from bioevent.annotation.document import Document
from bioevent.annotation.schema import Schema
from bioevent.errors import BioeventError
from bioevent.text.conllu import read_conllu
from bioevent.text.sentence import Sentence
from bioevent.text.stanza_parser import StanzaParser
from bioevent.text.tokens import split_sentences

DEFAULT_PACKAGE = "craft"


class Parser:
    """Takes parses from the CoNLL-U files that come with documents, and from Stanza otherwise.

    Parsers differ in their labels, so a model only understands the one that trained it. `name` is that
    parser; if it is not given, the first parser used sets it. Any other is then refused, unless
    `allow_other` is set. Stanza's `package` defaults to the one in `name`. `cache` keeps Stanza's parses
    on disk, which suits a corpus but not literature.
    """

    def __init__(
        self,
        name: str | None = None,
        package: str | None = None,
        conllu: bool = True,
        allow_other: bool = False,
        device: str = "cpu",
        cache: bool = False,
    ) -> None:
        self.name, self.conllu, self.allow_other = name, conllu, allow_other
        trained_with = name.split("/")[1] if name and name.startswith("stanza/") else DEFAULT_PACKAGE
        self._stanza = StanzaParser(package or trained_with, device, cache)

    def split(self, document: Document) -> list[Sentence]:
        """The document's sentences. Those from a CoNLL-U file already have their tags and trees."""
        source = document.source
        if (
            self.conllu
            and source
            and source.suffix == ".txt"
            and (path := source.with_suffix(".conllu")).is_file()
        ):
            name, sentences = read_conllu(path, document)
            self._accept(name, f"{path} comes from")
            return sentences
        return split_sentences(document)

    def parse(self, sentences: Sequence[Sentence], progress: bool = False) -> list[Sentence]:
        """The sentences, each with its tags and its tree."""
        if not (unparsed := [sentence for sentence in sentences if not sentence.tree]):
            return list(sentences)
        self._accept(self._stanza.name, "text without a CoNLL-U file would be parsed by")
        parsed = iter(self._stanza.parse(unparsed, progress))
        return [sentence if sentence.tree else next(parsed) for sentence in sentences]

    def parse_documents(
        self, documents: Sequence[Document], schema: Schema, progress: bool = False
    ) -> list[list[Sentence]]:
        """Every sentence of every document. Only those that may hold an event or a relation are parsed."""
        split = [self.split(document) for document in documents]
        wanted = [s for sentences in split for s in sentences if schema.may_hold_events(s.entities)]
        parsed = iter(self.parse(wanted, progress))
        return [[next(parsed) if schema.may_hold_events(s.entities) else s for s in each] for each in split]

    def _accept(self, name: str, context: str) -> None:
        self.name = self.name or name
        if name != self.name and not self.allow_other:
            raise BioeventError(
                f"the model's parser is {self.name}, but {context} {name}, whose labels may differ; use one "
                "parser throughout (parser.package=NAME picks Stanza's, parser.conllu=false ignores CoNLL-U "
                "files), or set parser.allow_other=true to go on regardless"
            )
