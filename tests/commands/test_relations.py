"""Relations and attributes, learnt beside the events or alone."""

import shutil
from dataclasses import replace

import pytest
import torch
from made import write_related_corpus
from markup import links
from networks import equal_weights, labelled
from running import report, run, train_tiny

import bioevent
from bioevent.annotation.document import Link, Relation
from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError
from bioevent.formats.folder import read_answers, read_folder, write_document
from bioevent.model.checkpoint import Checkpoint
from bioevent.model.examples import Batch
from bioevent.model.pipeline import Pipeline
from bioevent.scoring.scorer import Scorer

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def mixed(tmp_path_factory, private_cache):
    root = tmp_path_factory.mktemp("mixed")
    train_tiny(root / "run", *write_related_corpus(root, events=True), "training.epochs=14")
    return root


def test_one_network_learns_events_relations_and_attributes(mixed):
    scores = report(mixed / "run")
    assert scores["types"]["Phosphorylation"]["f1"] > 50
    assert scores["relations_within_sentence"]["f1"] > 80
    assert scores["relations_across_sentences"]["f1"] > 70
    assert scores["attributes_macro_f1"] > 85


def test_predict_replaces_the_inputs_relations_and_evaluate_agrees(mixed, tmp_path):
    run("predict", f"checkpoint={mixed / 'run'}", f"input={mixed / 'devel'}", f"output={tmp_path / 'found'}")
    gold = read_folder(mixed / "devel", given_types=["Protein"])
    answers = bioevent.load(mixed / "run").answer(gold)
    for found in read_folder(tmp_path / "found"):
        assert links(found) == links(answers[found.id])
        assert len(found.select(Relation)) == len(answers[found.id].select(Relation))
    run(
        "evaluate", f"gold={mixed / 'devel'}", f"predictions={tmp_path / 'found'}", f"report={tmp_path / 'r'}"
    )
    for kind in ("relations", "attributes"):
        assert report(tmp_path / "r")[kind] == report(mixed / "run")[kind]


def test_what_a_model_only_copies_from_its_input_is_kept_but_earns_nothing(mixed, tiny_run, tmp_path):
    run("predict", f"checkpoint={tiny_run}", f"input={mixed / 'devel'}", f"output={tmp_path}")
    gold = read_folder(mixed / "devel", given_types=["Protein"])
    assert list(map(links, read_folder(tmp_path))) == list(map(links, gold))
    scores = Scorer("general", 1, "approximate").score(gold, read_answers(tmp_path, gold)).headlines
    assert (scores["relations"].f1, scores["attributes"].f1) == (0, 0)


def test_any_batch_gives_every_parameter_a_gradient_and_weights_scale_its_loss(mixed):
    """DDP waits for all of them."""
    model = bioevent.load(mixed / "run", "cpu").ensembles[0].first
    corpus = labelled(read_folder(mixed / "train", given_types=["Protein"]))
    type_weights = equal_weights(model.network)
    for place in (0, -1):  # A sentence and a passage.
        extra = (
            list(model.examples([replace(corpus, sentences=[], passages=[]), corpus], w)) for w in (1, 0.5)
        )
        examples = [replace(e[place], sentences=[replace(e[place].sentences[0], corpus=0)]) for e in extra]
        whole, half = (model.network.loss(Batch.of([example]), type_weights)["loss"] for example in examples)
        assert half.item() == pytest.approx(whole.item() / 2)
        gradients = torch.autograd.grad(whole, list(model.network.parameters()))
        assert all(gradient.isfinite().all() for gradient in gradients)


def test_models_of_each_type_together_still_predict_relations(mixed):
    extractor = bioevent.load(mixed / "run")
    (model,) = extractor.checkpoint.models
    models = [replace(model, event_types=[name]) for name in model.event_types]
    each, one = (Pipeline(Checkpoint(chosen), extractor.parser) for chosen in (models, models[:1]))
    assert (each.relation_types, one.relation_types) == ({"Follows", "Place"}, set())


def test_a_corpus_without_events_trains_and_is_fine_tuned(mixed, tmp_path):
    corpus = write_related_corpus(tmp_path, events=False)
    scores = train_tiny(tmp_path / "run", *corpus, f"init={mixed / 'run'}", "training.epochs=1", "ensemble=2")
    assert list(scores.headlines) == ["relations", "attributes"]
    assert scores.headlines["relations"].f1 > 70
    with pytest.raises(BioeventError, match="learns only events"):
        train_tiny(tmp_path / "paper", *corpus, "experiment=paper", "event_type=all")


def test_a_corpus_of_facts_takes_its_events_and_more_names_from_others(tmp_path):
    """As experiment=signalling does. The other corpus calls its proteins genes."""
    corpus = write_related_corpus(tmp_path, events=False)
    (other := tmp_path / "events").mkdir()
    for path in (SAMPLE / "train").iterdir():
        (other / path.name).write_bytes(path.read_bytes().replace(b"\tProtein ", b"\tGene "))
    others = f"events_from={other}", f"tagger.extra=[{other}]", "tagger.epochs=3"
    write_related_corpus(
        tmp_path / "mixed", events=True
    )  # Its attributes must not reach the events' network.
    others += (f"extra=[{tmp_path / 'mixed' / 'train'}]",)
    scores = train_tiny(
        tmp_path / "run", *corpus, *others, "corpus.bags=true", "training.epochs=10", "ensemble=2"
    )
    assert list(scores.headlines) == ["relations", "attributes", "entities"]
    assert min(counts.f1 for counts in scores.headlines.values()) > 50

    extractor, gold = bioevent.load(tmp_path / "run"), read_folder(SAMPLE / "devel")
    assert extractor.tagger.types == ["Protein"]
    assert Scorer().score(gold, extractor.answer(gold)).types["Phosphorylation"].f1 > 50
    with pytest.raises(BioeventError, match="for a corpus without events"):
        train_tiny(tmp_path / "twice", f"events_from={other}")


@pytest.mark.parametrize("with_events", [True, False])
def test_relations_to_events_and_to_entities_that_are_not_given_are_learnt(tmp_path, with_events):
    """Each protein is related to the next trigger, which is an event's or else a plain mention."""
    for split in ("train", "devel"):
        for doc in read_folder(SAMPLE / split):
            events = sorted(doc.events.values(), key=lambda event: event.trigger.start)
            kept, added = list(doc.annotations if with_events else doc.entities), {}
            for entity in doc.entities:
                if event := next((e for e in events if 0 < e.trigger.start - entity.end < 15), None):
                    end = event.id if with_events else event.trigger_id
                    added[entity.id] = Relation(
                        f"R{len(added)}", "Before", (Link("Arg1", entity.id), Link("Arg2", end))
                    )
                    if not with_events:
                        added[end] = replace(event.trigger, type="Verb")
            write_document(tmp_path / split, replace(doc, annotations=(*kept, *added.values())), "brat")
            shutil.copy(doc.source.with_suffix(".conllu"), tmp_path / split)
    folders = (f"corpus.{split}={tmp_path / split}" for split in ("train", "devel"))
    scores = train_tiny(
        tmp_path / "run",
        "corpus=custom",
        *folders,
        "corpus.given=[Protein]",
        "tagger.epochs=0",
        "training.epochs=20",
    )
    assert scores.headlines["relations"].f1 > 50
