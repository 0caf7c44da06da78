from bioevent.annotation.document import Document
from bioevent.text.parser import Parser
from bioevent.text.stanza_parser import BATCH_PAIRS, BATCH_WORDS, StanzaParser, _batches


def test_without_the_cache_a_sentence_is_parsed_once_and_nothing_is_stored(monkeypatch, tmp_path):
    parsed = []

    def run(self, sentences):
        parsed.extend(sentences)
        return [(["NN"] * len(s), range(-1, len(s) - 1), ["dep"] * len(s)) for s in sentences]

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(StanzaParser, "name", "stanza/craft/0")
    monkeypatch.setattr(StanzaParser, "_run", run)
    parser = Parser()
    sentences = parser.parse(parser.split(Document("d", "It binds DNA. It acts. It acts.")))
    assert [sentence.tree.heads for sentence in sentences] == [(-1, 0, 1, 2), (-1, 0, 1), (-1, 0, 1)]
    assert len(parsed) == 2
    assert not list(tmp_path.iterdir())


def test_batches_of_long_sentences_are_small():
    sentences = [[None] * length for length in [5] * 900 + [100] * 20 + [300] * 2]
    batches = list(_batches(sentences))
    assert [sentence for batch in batches for sentence in batch] == sentences
    assert len(batches) < 10
    for batch in batches:
        padded = len(batch) * len(batch[-1])
        assert len(batch) == 1 or (padded <= BATCH_WORDS and padded * len(batch[-1]) <= BATCH_PAIRS)
