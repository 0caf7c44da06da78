import pytest
import torch
from networks import equal_weights, labelled
from running import TINY

from bioevent import load
from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError
from bioevent.formats.folder import read_folder
from bioevent.layers.lstm import Grid
from bioevent.model.examples import Batch
from bioevent.train import configure
from bioevent.training.data import TrainingData
from bioevent.training.fitting import Stage, fit
from bioevent.training.module import JointModule
from bioevent.training.noise import AdversarialNoise


def test_a_sentence_gets_its_own_noise_back_in_any_batch_and_it_raises_the_loss(sample_run):
    model = load(sample_run, device="cpu").ensembles[0].first
    examples = list(model.examples([labelled(read_folder(SAMPLE / "train"))]))
    network, weights = model.network, equal_weights(model.network)
    noise = AdversarialNoise(examples[-1].rows[-1] + 1, network.embeddings.size, norm=1.0)

    first = Batch.of(examples[:40])
    network.loss(first, weights, noise(first.rows, first.tokens.grid))["loss"].backward()

    later = Batch.of(examples[40:10:-1])
    found = noise(later.rows, later.tokens.grid)
    norms = torch.stack([part.norm() for part in found.split([len(e) for e in examples[40:10:-1]])])
    torch.testing.assert_close(norms, torch.tensor([0.0] + [1.0] * 29), atol=0.01, rtol=0)
    helped, clean, misled = (network.loss(later, weights, sign * found)["loss"] for sign in (-1, 0, 1))
    assert helped < 0.9 * clean
    assert misled > 1.1 * clean


def renew(noise, rows, gradient):
    noise(torch.tensor(rows), Grid.of([1] * len(rows))).backward(torch.tensor(gradient)[:, None])


def test_a_gradient_that_overflowed_gives_no_noise():
    noise = AdversarialNoise(2, 1, norm=3.0)
    renew(noise, [0, 1], [float("inf"), -65536.0])
    assert noise(torch.tensor([0, 1]), Grid.of([1, 1])).flatten().tolist() == [0, -3]


def test_processes_share_what_they_renewed_and_keep_the_rest():
    ours, theirs = (AdversarialNoise(4, 1, norm=1.0) for _ in range(2))
    ours.directions += 0.5
    renew(ours, [0, 2], [2.0, 7.0])
    renew(theirs, [1, 2], [-2.0, 7.0])
    sent = iter([theirs.directions, theirs.renewed])
    ours.share(lambda tensor: tensor + next(sent))
    assert ours.directions.flatten().tolist() == [1, -1, 1, 0.5]
    assert not ours.renewed.any()


def test_a_fit_is_not_resumed_on_a_changed_corpus_even_with_the_same_vocabulary(sample_run, tmp_path):
    model = load(sample_run, device="cpu").ensembles[0].first
    examples = list(model.examples([labelled(read_folder(SAMPLE / "train"))]))
    settings = configure(*TINY, "training.epochs=2", "training.validations=0")

    def stage(count):
        data = TrainingData(examples[:count], Batch.of, [], batch_tokens=300, seed=1)
        return Stage("all", "all", JointModule(model, settings.training, seed=1), data)

    fit(stage(10), tmp_path, settings.trainer, resume=False)
    with pytest.raises(BioeventError, match="has changed since the run was stopped"):
        fit(stage(9), tmp_path, settings.trainer, resume=True)
