"""Sentences, tags and trees for documents, all from one parser."""

from collections.abc import Callable, Sequence

from bioevent.annotation.document import Document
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
    `allow_other` is set. Stanza's `package` defaults to the one in `name`.
    """

    def __init__(
        self,
        name: str | None = None,
        package: str | None = None,
        conllu: bool = True,
        allow_other: bool = False,
        device: str = "cpu",
    ) -> None:
        self.name, self.conllu, self.allow_other = name, conllu, allow_other
        trained_with = name.split("/")[1] if name and name.startswith("stanza/") else DEFAULT_PACKAGE
        self._stanza = StanzaParser(package or trained_with, device)

    def stop_caching(self) -> None:
        """For text that is read once. The cache would grow without bound, and make workers wait for it."""
        self._stanza.cached = False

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

    def tag(self, sentences: Sequence[Sentence], progress: bool = False) -> list[Sentence]:
        return self._complete(sentences, [s.tags is None for s in sentences], self._stanza.tag, progress)

    def parse(self, sentences: Sequence[Sentence], progress: bool = False) -> list[Sentence]:
        tagged = self.tag(sentences, progress)
        return self._complete(tagged, [s.tree is None for s in tagged], self._stanza.parse, progress)

    def parse_some(
        self,
        documents: Sequence[Sequence[Sentence]],
        is_wanted: Callable[[Sentence], bool],
        progress: bool = False,
    ) -> list[list[Sentence]]:
        """Every sentence of every document, with a tree for each that is wanted."""
        parsed = iter(self.parse([s for own in documents for s in own if is_wanted(s)], progress))
        return [[next(parsed) if is_wanted(s) else s for s in own] for own in documents]

    def _complete(
        self,
        sentences: Sequence[Sentence],
        lacking: list[bool],
        step: Callable[[Sequence[Sentence], bool], list[Sentence]],
        progress: bool,
    ) -> list[Sentence]:
        if not any(lacking):
            return list(sentences)
        self._accept(self._stanza.name, "text without a CoNLL-U file would be parsed by")
        done = iter(step([s for s, lacks in zip(sentences, lacking, strict=True) if lacks], progress))
        return [next(done) if lacks else s for s, lacks in zip(sentences, lacking, strict=True)]

    def _accept(self, name: str, context: str) -> None:
        self.name = self.name or name
        if name != self.name and not self.allow_other:
            raise BioeventError(
                f"the model's parser is {self.name}, but {context} {name}, whose labels may differ; use one "
                "parser throughout (parser.package=NAME picks Stanza's, parser.conllu=false ignores CoNLL-U "
                "files), or set parser.allow_other=true to go on regardless"
            )
