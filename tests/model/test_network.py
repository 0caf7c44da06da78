import copy
from dataclasses import replace

import pytest
import torch
from networks import equal_weights, graphs, labelled

from bioevent import load
from bioevent.annotation.document import Mention, Span
from bioevent.corpora.corpus import SAMPLE
from bioevent.formats.folder import read_folder
from bioevent.layers.batch import Tokens
from bioevent.layers.dropout import Dropout
from bioevent.model.examples import Batch


@pytest.fixture(scope="module")
def extractor(sample_run):
    return load(sample_run, device="cpu")


@pytest.fixture(scope="module")
def corpus():
    return labelled(read_folder(SAMPLE / "train"))


def losses(extractor, corpus, chosen=slice(None)):
    model = extractor.ensembles[0].first
    network = copy.deepcopy(model.network).train()
    batch = Batch.of(list(model.examples([corpus]))[chosen])
    return network, network.loss(batch, equal_weights(network))


def moved_by(loss, network):
    names, parameters = zip(*network.named_parameters(), strict=True)
    gradients = torch.autograd.grad(loss, parameters, retain_graph=True, materialize_grads=True)
    return {name for name, gradient in zip(names, gradients, strict=True) if gradient.any()}


def test_both_losses_reach_the_bilstm_and_together_every_parameter(extractor, corpus):
    network, parts = losses(extractor, corpus)
    l1, l2 = parts["l1"], parts["l2"]
    everything = {name for name, _ in network.named_parameters()}
    assert moved_by(l1, network) == {
        name for name in everything if not name.startswith(("tree.", "arguments."))
    }
    assert moved_by(l2, network) == {name for name in everything if not name.startswith("triggers.")}
    assert any(name.startswith("lstm.") for name in moved_by(l2, network))


def test_a_sentence_without_candidates_still_gives_every_parameter_a_gradient(extractor, corpus):
    """DDP waits for all of them."""
    index = next(i for i, (_, graph) in enumerate(corpus.sentences) if not graph.nodes)
    network, parts = losses(extractor, corpus, slice(index, index + 1))
    parts["loss"].backward()
    assert all(parameter.grad.isfinite().all() for parameter in network.parameters())


def test_skipping_the_trees_without_triggers_changes_no_pair(extractor, corpus):
    model = extractor.ensembles[0].first
    network, examples = model.network, list(model.examples([corpus]))
    batch = Batch.of(examples[::-1])
    assert 0 < sum(not example.events.triggers.any() for example in examples) < len(examples)
    inputs = network(batch.tokens), batch.nodes, batch.tokens.trees
    candidates = network.arguments.candidates(batch.nodes, batch.tokens)
    skipping, whole = (
        network.arguments(network.tree(*inputs, sources), candidates)
        for sources in (network.arguments.is_trigger(batch.nodes), None)
    )
    torch.testing.assert_close(skipping, whole, atol=1e-4, rtol=1e-4)


def test_a_sentence_is_predicted_the_same_alone_and_in_a_batch(extractor):
    sentences = [s for document in read_folder(SAMPLE / "devel") for s in extractor.parser.split(document)]

    together = graphs(extractor, sentences)
    assert any(graph.same_event for graph in together)
    for sentence, batched in zip(sentences, together, strict=True):
        (alone,) = graphs(extractor, [sentence])
        assert alone.edges == pytest.approx(batched.edges, abs=1e-5)
        assert alone.same_event == batched.same_event
        assert [(n, f.span, f.attributes) for n, f in alone.nodes.items()] == [
            (n, f.span, f.attributes) for n, f in batched.nodes.items()
        ]


def test_the_bilstm_equals_torchs_own_on_each_sentence_alone(extractor, corpus):
    model = extractor.ensembles[0].first
    examples = [model.input(sentence) for sentence, _ in corpus.sentences[:5]]
    tokens = Tokens.of(examples)
    inputs = model.network.embeddings(tokens)
    fast = model.network.lstm(inputs, tokens.grid)

    plain = []
    for states in inputs.split([len(example) for example in examples]):
        for layer, (ahead, back) in enumerate(
            zip(model.network.lstm.forwards, model.network.lstm.backwards, strict=True)
        ):
            lstm = torch.nn.LSTM(ahead.input_size, ahead.hidden_size, bidirectional=True)
            lstm.load_state_dict(
                ahead.state_dict() | {f"{k}_reverse": v for k, v in back.state_dict().items()}
            )
            states = lstm(states)[0] + (states if layer else 0)
        plain.append(states)
    torch.testing.assert_close(fast, torch.cat(plain), atol=1e-5, rtol=1e-4)


def test_an_entity_of_a_type_that_training_was_not_given_is_plain_words(extractor, caplog):
    plain = read_folder(SAMPLE / "devel", answers=False)[0]
    disease = Mention("T900", "Disease", (Span(0, 30),), given=True)
    expected, found = extractor.extract([plain, replace(plain, annotations=(*plain.annotations, disease))])
    assert found.events == expected.events != {}
    assert found.mentions["T900"] == disease
    assert "1 Disease" in caplog.text


def test_dropout_zeroes_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout = Dropout(0.3)
    dropped = dropout(torch.ones(100_001, 8))
    assert (dropped == 0).float().mean(dim=0).tolist() == pytest.approx([0.3] * 8, abs=0.01)
    assert dropped.mean().item() == pytest.approx(1, abs=0.01)
    assert dropout.eval()(torch.ones(3)).tolist() == [1, 1, 1]
