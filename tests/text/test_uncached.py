from types import SimpleNamespace

from bioevent.annotation.document import Document
from bioevent.text import stanza_parser
from bioevent.text.parser import Parser
from bioevent.text.stanza_parser import StanzaParser


def test_without_the_cache_a_sentence_is_parsed_once_and_nothing_is_stored(monkeypatch, tmp_path):
    parsed = []

    def run(package, device, sentences):
        parsed.extend(sentences)
        return [(["NN"] * len(s), range(-1, len(s) - 1), ["dep"] * len(s)) for s in sentences]

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(StanzaParser, "name", "stanza/craft/0")
    monkeypatch.setattr(stanza_parser, "_run", run)
    parser = Parser()
    sentences = parser.parse(parser.split(Document("d", "It binds DNA. It acts. It acts.")))
    assert [sentence.tree.heads for sentence in sentences] == [(-1, 0, 1, 2), (-1, 0, 1), (-1, 0, 1)]
    assert len(parsed) == 2
    assert not list(tmp_path.iterdir())


def test_batches_of_long_sentences_are_small(monkeypatch):
    shapes = []

    def pipeline(document, processors):
        shapes.append((len(document.sentences), len(document.sentences[-1].words)))
        return SimpleNamespace(sentences=[])

    monkeypatch.setattr(stanza_parser, "_pipeline", lambda *_: pipeline)
    stanza_parser._run("craft", "cpu", [("a",) * length for length in [5] * 900 + [100] * 20 + [300] * 2])
    assert (sum(count for count, _ in shapes), len(shapes) < 10) == (922, True)
    assert all(
        count == 1 or (count * words <= 2000 and count * words**2 <= 60_000) for count, words in shapes
    )
