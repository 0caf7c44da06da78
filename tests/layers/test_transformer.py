"""With a tiny BERT made on the spot, so that nothing is downloaded."""

import shutil

import pytest
import torch
from made import BERT_POSITIONS, write_bert
from running import report, train_tiny, weights

from bioevent import load
from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError
from bioevent.formats.folder import read_folder
from bioevent.layers.transformer import Pieces, Transformer
from bioevent.model.network import Network
from bioevent.scoring.scorer import Scorer

transformers = pytest.importorskip("transformers")


@pytest.fixture
def folder(tmp_path):
    return write_bert(tmp_path / "bert")


def states(transformer, *sentences):
    firsts = [sum(map(len, sentences[:i])) for i in range(len(sentences))]
    return transformer(
        Pieces.of([transformer.windows(words) for words in sentences], firsts), sum(map(len, sentences))
    )


def test_a_token_is_the_mean_of_its_pieces_whatever_else_is_in_the_batch(folder):
    transformer = Transformer.pretrained(str(folder)).eval()
    encoded = transformers.AutoTokenizer.from_pretrained(folder)("ab c", return_tensors="pt")
    _, a, b, c, _ = transformer.model(**encoded).last_hidden_state[0]
    expected = torch.nn.functional.layer_norm(torch.stack([(a + b) / 2, c]), [8]) / 4
    torch.testing.assert_close(
        states(transformer, ["a", "longer", "one"], ["ab", "c"])[3:], expected, atol=1e-4, rtol=0
    )


def test_a_sentence_past_the_transformers_limit_is_read_to_its_end(folder):
    transformer = Transformer.pretrained(str(folder)).eval()
    words = ["word"] * 5 * BERT_POSITIONS
    first, second = states(transformer, [*words, "a"]), states(transformer, [*words, "b"])
    assert first.any(dim=1).all()
    assert not torch.allclose(first[-1], second[-1])


@pytest.mark.parametrize("rate", [0, 0.001], ids=["frozen", "fine-tuned"])
def test_the_checkpoint_holds_the_transformer(folder, tmp_path, rate):
    pretrained = Transformer.pretrained(str(folder)).state_dict()
    train_tiny(
        tmp_path / "run",
        f"model.transformer={folder}",
        f"training.transformer_learning_rate={rate}",
        "training.epochs=12",
    )
    shutil.rmtree(folder)

    extractor = load(tmp_path / "run")
    saved = extractor.ensembles[0].first.network.embeddings.transformer.state_dict()
    assert all(torch.equal(saved[name], pretrained[name]) for name in pretrained) == (rate == 0)
    gold = read_folder(SAMPLE / "devel")
    f1 = Scorer("genia", 1, "approximate").score(gold, extractor.answer(gold)).events.f1
    assert f1 == report(tmp_path / "run")["events"]["f1"] > 0


def test_each_member_goes_on_from_its_own_fine_tuned_transformer(folder, tmp_path):
    both = "ensemble=2", "tagger.epochs=0", "training.epochs=1", "training.validations=0"
    tuned = f"model.transformer={folder}", "training.transformer_learning_rate=0.01"
    train_tiny(tmp_path / "first", *both, *tuned)
    barely = f"init={tmp_path / 'first'}", "training.transformer_learning_rate=1e-9"
    train_tiny(tmp_path / "second", *both, *barely)
    name = "embeddings.transformer.model.encoder.layer.0.output.dense.weight"
    first, second = ([member[name] for member in weights(tmp_path / run)] for run in ("first", "second"))
    assert not torch.allclose(*first, atol=1e-3)
    torch.testing.assert_close(second, first)


@pytest.mark.parametrize("rate", [0, 0.001], ids=["frozen", "fine-tuned"])
def test_a_batch_is_filled_by_word_pieces_while_the_transformer_must_read_them(
    folder, tmp_path, rate, monkeypatch
):
    batches = []
    loss = Network.loss
    monkeypatch.setattr(Network, "loss", lambda self, *given: batches.append(given[0]) or loss(self, *given))
    settings = f"model.transformer={folder}", f"training.transformer_learning_rate={rate}"
    train_tiny(tmp_path / "run", *settings, "tagger.epochs=0", "training.epochs=1")
    if rate:
        assert 250 < max(int(batch.tokens.pieces.mask.sum()) for batch in batches) <= 300
    else:
        assert 250 < max(len(batch.tokens.words) for batch in batches) <= 300


def test_bfloat16_only_rounds_the_states(folder):
    transformer = Transformer.pretrained(str(folder)).eval()
    exact = states(transformer, ["a", "longer", "one"], ["ab", "c"])
    transformer.in_bfloat16 = True
    rounded = states(transformer, ["a", "longer", "one"], ["ab", "c"])
    assert not torch.equal(rounded, exact)
    torch.testing.assert_close(rounded, exact, atol=0.01, rtol=0)


def test_a_folder_without_a_transformer_is_named(tmp_path):
    with pytest.raises(BioeventError, match="cannot load the transformer"):
        Transformer.pretrained(str(tmp_path))


def test_no_kernel_is_fetched_from_the_hub(folder, monkeypatch):
    monkeypatch.setenv("USE_HUB_KERNELS", "YES")
    assert not getattr(Transformer.pretrained(str(folder)).model, "use_kernels", False)
