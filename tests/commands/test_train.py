import csv
import re
import shutil
import socket
import sys
from pathlib import Path

import pytest
import torch
from networks import graphs
from running import TINY, report, run, train_tiny, weights

from bioevent import load
from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError
from bioevent.experiments.runs import SavedRun
from bioevent.formats.folder import read_folder, write_document
from bioevent.model.checkpoint import load_checkpoint
from bioevent.scoring.counts import Counts
from bioevent.train import configure

pytestmark = pytest.mark.slow


def logged(output, stage="all"):
    with (output / "logs" / stage / "version_0" / "metrics.csv").open() as file:
        return list(csv.DictReader(file))


def test_the_sample_learns_phosphorylation_and_nesting(sample_run):
    types = report(sample_run)["types"]
    assert types["Phosphorylation"]["f1"] >= 70
    assert types["Positive_regulation"]["gold_matched"] > 0
    assert {path.name for path in sample_run.iterdir()} == {
        "config.yaml",
        "document-counts.csv",
        "logs",
        "model.ckpt",
        "predictions.html",
        "predictions.jsonl",
        "report.html",
        "report.json",
        "train.log",
    }


def test_both_losses_fall_and_a_lone_networks_validation_ends_at_the_reported_score(sample_run, tiny_run):
    first, *_, last = logged(sample_run)
    for loss in ("train/l1", "train/l2"):
        assert float(last[loss]) < float(first[loss]) / 2
    assert float(last["train/loss"]) == pytest.approx(float(last["train/l1"]) + float(last["train/l2"]))
    assert float(logged(tiny_run)[-1]["devel/event_f1"]) == pytest.approx(report(tiny_run)["events"]["f1"])
    assert float(last["devel/trigger_f1"]) > 50
    assert float(last["devel/argument_f1"]) > 40


def test_training_leaves_the_callers_arithmetic_alone(tiny_run):
    assert sys.float_info.min / 2 > 0


def test_a_second_run_never_overwrites_the_first(tiny_run):
    before = (tiny_run / "model.ckpt").read_bytes()
    with pytest.raises(BioeventError, match="already exists"):
        train_tiny(tiny_run)
    assert (tiny_run / "model.ckpt").read_bytes() == before


def test_the_seed_decides_the_model_and_devel_has_no_say(tiny_run, tmp_path):
    train_tiny(tmp_path / "same", f"corpus.devel={SAMPLE / 'train'}", "training.validations=1")
    torch.testing.assert_close(weights(tmp_path / "same"), weights(tiny_run), rtol=0, atol=0)
    train_tiny(tmp_path / "other", "seed=2")
    name = "triggers.labels.weight"
    assert not torch.equal(weights(tmp_path / "other")[0][name], weights(tiny_run)[0][name])


def test_multirun_trains_a_model_for_each_value(tmp_path):
    swept = run("train", "-m", *TINY, "event_type=Phosphorylation,Binding", "output=sweep", cwd=tmp_path)
    table = swept.stdout.partition("The runs in sweep:")[2]
    assert re.search(r"#2 +Binding +1 .*#2 is not tested against #1", table, re.DOTALL)
    for job, name in enumerate(["Phosphorylation", "Binding"]):
        result = report(tmp_path / "sweep" / f"{job}-{name}")
        assert list(result["types"]) == [name]
        assert result["events"] == result["types"][name]
    assert load(tmp_path / "sweep").event_types == ["Binding", "Phosphorylation"]


@pytest.mark.parametrize("recipe", [(), ("experiment=paper",)], ids=["default", "paper"])
def test_per_type_models_merge_into_nested_events(tmp_path, recipe):
    train_tiny(tmp_path / "each", "event_type=each", "training.epochs=25", *recipe)
    folders = sorted(path.parent for path in (tmp_path / "each").glob("*/model.ckpt"))
    assert len(folders) == 9
    documents = read_folder(SAMPLE / "train")
    answers = list(load(folders).extract(documents))
    assert answers == list(load(tmp_path / "each").extract(documents))
    nested = {
        (event.type, answer.events[argument.filler_id].type)
        for answer in answers
        for event in answer.events.values()
        for argument in event.links
        if argument.filler_id in answer.events
    }
    assert ("Positive_regulation", "Phosphorylation") in nested

    for answer in load(tmp_path / "each" / "Positive_regulation").extract(documents):
        write_document(tmp_path / "alone", answer, "standoff")
    assert any(document.events for document in read_folder(tmp_path / "alone"))

    (binding,) = load_checkpoint(tmp_path / "each" / "Binding").models
    assert (binding.learnt_types == ["Binding"]) == bool(recipe)


def test_an_ensemble_averages_the_models_of_seeds_1000_apart(tiny_run, tmp_path):
    train_tiny(tmp_path / "pair", "ensemble=2")
    train_tiny(tmp_path / "second", "seed=1001")
    run("combine", f"checkpoint=[{tiny_run},{tmp_path / 'second'}]", f"output={tmp_path / 'both.ckpt'}")
    torch.testing.assert_close(weights(tmp_path / "both.ckpt"), weights(tmp_path / "pair"), rtol=0, atol=0)

    def confidences(checkpoint):
        extractor = load(checkpoint)
        sentences = extractor.parser.split(read_folder(SAMPLE / "devel")[0])
        return {
            (i, node): found.confidence
            for i, graph in enumerate(graphs(extractor, sentences))
            for node, found in graph.nodes.items()
        }

    first, second, both = map(confidences, (tiny_run, tmp_path / "second", tmp_path / "both.ckpt"))
    assert first.keys() & second.keys()
    for key in first.keys() & second.keys():
        assert both[key] == pytest.approx((first[key] + second[key]) / 2)


@pytest.fixture
def own_corpus(tmp_path):
    """The sample as a brat project, with type and role names that the code has never seen."""
    folder = tmp_path / "my corpus (v1.2) é"
    folder.mkdir()
    for path in (SAMPLE / "train").glob("*.txt"):
        lines = path.with_suffix(".a1").read_text() + path.with_suffix(".a2").read_text()
        for old, new in {"\tProtein ": "\tGene ", "\tBinding": "\tDocking", " Theme": " Patient"}.items():
            lines = lines.replace(old, new)
        (folder / path.name).with_suffix(".ann").write_text(lines)
        shutil.copy(path, folder)
        shutil.copy(path.with_suffix(".conllu"), folder)
    return folder


def test_a_brat_project_trains_holds_out_and_predicts_for_brat(own_corpus, tmp_path):
    before = {path: path.read_bytes() for path in own_corpus.iterdir()}
    custom = ("corpus=custom", f"corpus.train={own_corpus}", "corpus.given=[Gene]", "training.epochs=20")
    result = run("train", *TINY, *custom, "output=run", cwd=tmp_path)
    assert "held out" in result.stderr
    assert report(tmp_path / "run")["split"] == "held-out part of train"
    assert report(tmp_path / "run")["events"]["gold_matched"] > 0

    run("predict", "checkpoint=run", f"input={own_corpus}", "output=found", cwd=tmp_path)
    assert "Phosphorylation\tPatient?:Gene" in (tmp_path / "found" / "annotation.conf").read_text()
    assert any(document.events for document in read_folder(tmp_path / "found"))
    run(
        "evaluate",
        f"gold={own_corpus}",
        "predictions=found",
        "corpus.given=[Gene]",
        "report=a.json",
        cwd=tmp_path,
    )
    run(
        "evaluate", f"gold={own_corpus}", "checkpoint=run", "keep_trained=true", "report=b.json", cwd=tmp_path
    )
    assert report(tmp_path / "a.json")["events"] == report(tmp_path / "b.json")["events"]
    assert before == {path: path.read_bytes() for path in own_corpus.iterdir()}


def test_fine_tuning_starts_from_the_labels_that_both_corpora_have(sample_run, own_corpus, tmp_path):
    custom = (
        "corpus=custom",
        f"corpus.train={own_corpus}",
        "training.epochs=2",
        "training.learning_rate=0.003",
    )
    scratch = train_tiny(tmp_path / "scratch", *custom)
    tuned = train_tiny(tmp_path / "tuned", *custom, f"init={sample_run}", "same_types=[[Protein,Gene]]")
    assert tuned.types["Phosphorylation"].f1 > scratch.types["Phosphorylation"].f1 + 30
    assert "Docking" in load_checkpoint(tmp_path / "tuned").models[0].learnt_types


def test_each_member_of_an_ensemble_is_fine_tuned_from_its_own(tmp_path):
    train_tiny(tmp_path / "pair", "ensemble=2", "training.epochs=1")
    still = "training.epochs=1", "training.learning_rate=0"
    train_tiny(tmp_path / "tuned", "ensemble=2", f"init={tmp_path / 'pair'}", *still)
    torch.testing.assert_close(weights(tmp_path / "tuned"), weights(tmp_path / "pair"))


def test_cross_validation_scores_each_document_once(tmp_path):
    pooled = train_tiny(tmp_path, "folds=3", "training.epochs=1")
    held_out = [name for path in tmp_path.glob("fold-*/held-out.list") for name in path.read_text().split()]
    assert sorted(held_out) == [document.id for document in read_folder(SAMPLE / "train")]
    assert pooled.events.gold == sum(report(fold)["events"]["gold"] for fold in tmp_path.glob("fold-*"))
    documents = SavedRun.read(tmp_path).documents
    assert (sorted(documents), sum(documents.values(), Counts())) == (sorted(held_out), pooled.events)


def test_an_extra_corpus_trains_the_model_but_adds_no_types_to_its_answers(own_corpus, tmp_path):
    target = ("corpus=custom", f"corpus.train={SAMPLE / 'devel'}", f"corpus.devel={SAMPLE / 'devel'}")
    train_tiny(tmp_path / "run", *target, f"extra=['{own_corpus}']", "same_types=[[Protein,Gene]]")
    (model,) = load_checkpoint(tmp_path / "run").models
    assert "Docking" in model.network.labels.events.triggers
    assert "Gene" not in model.network.vocabulary.node_types
    # It ends on the target alone, whose epochs are shorter.
    mixed, alone = (logged(tmp_path / "run", stage)[0]["step"] for stage in ("all", "all.target"))
    assert int(alone) < int(mixed)
    assert "all types, on its own corpus alone" in (tmp_path / "run/report.html").read_text(encoding="utf-8")
    answers = load(tmp_path / "run").extract(read_folder(SAMPLE / "train"))
    assert {
        event.type for answer in answers for event in answer.events.values()
    } <= model.schema.event_types.keys()


@pytest.mark.parametrize("recipe", ["model.architecture=default", "experiment=paper"])
def test_mixed_precision_trains(tmp_path, recipe):
    train_tiny(tmp_path, recipe, "event_type=all", "trainer.precision=bf16-mixed", "training.epochs=2")
    first, second = logged(tmp_path)
    assert float(second["train/loss"]) < float(first["train/loss"])


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


def test_without_network_or_data_it_says_where_to_put_the_corpus(closed_port, tmp_path):
    nothing = {"BIOEVENT_DATA": tmp_path, "no_proxy": "*"}
    result = run(
        "train", f"corpus.download.url={closed_port}/ge11.tar.gz", cwd=tmp_path, env=nothing, status=1
    )
    assert "$BIOEVENT_DATA/corpora/ge11" in result.stderr
    assert "corpus=sample" in result.stderr
    assert not (tmp_path / "runs").exists()


def test_without_network_or_parser_it_says_how_to_get_one(closed_port, tmp_path):
    nothing = {"STANZA_RESOURCES_DIR": tmp_path, "STANZA_RESOURCES_URL": closed_port, "no_proxy": "*"}
    result = run("train", *TINY, "parser.conllu=false", cwd=tmp_path, env=nothing, status=1)
    assert "cannot load or download Stanza's 'craft' models" in result.stderr


def test_tensorboard_is_one_override(tmp_path):
    train_tiny(tmp_path, "trainer.logger=tensorboard", "training.epochs=1")
    assert list(tmp_path.glob("logs/all/version_0/events.out.tfevents.*"))


@pytest.mark.parametrize(
    ("override", "message"),
    [
        ("event_type=Phosphorilation", "no event type 'Phosphorilation'.*Binding, Gene_expression"),
        ("model.lstm_sise=3", "no setting 'model.lstm_sise'.*model.lstm_size"),
        ("+model.typo=3", "no setting 'model.typo'"),
        ("epochs=3", "no setting 'epochs'; did you mean word2vec.epochs or .* or training.epochs"),
        ("extra=epi11", "lists 'key="),
        (f"corpus.train={SAMPLE / 'train'}", "add corpus=custom"),
        ("corpus=ge12", "no corpus 'ge12'.*ge11"),
        ("extra=[ge12]", "no corpus 'ge12'"),
        ("seed=many", "many"),
        ("model.dropout=2", "model.dropout is 2.0; it must be from 0 to 0.95"),
        ("corpus.given=[Protien]", "names Protien, but the types are"),
        ("corpus.devel=nowhere", "nowhere"),
        ("vectors=nowhere.bin", "nowhere.bin: no such file"),
        ("resume=nowhere", "holds no config.yaml"),
        ("trainer.limit_train_batches=1.5", "a number of batches, or a share up to 1.0"),
        ("+trainer.fast_dev_run=true", r"write it without the \+"),
        ("trainer.limit_train_batches=0", "a number of batches"),
        ("training.learning_rate=1e30", "diverged"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_model(tmp_path, override, message):
    with pytest.raises(BioeventError, match=message):
        train_tiny(tmp_path / "run", override)
    assert not (tmp_path / "run" / "model.ckpt").exists()


@pytest.mark.parametrize("name", ["2024_01", "1.10", "a, b", "it's (é)", "true"])
def test_a_path_stays_as_typed(name):
    assert Path(configure(f"output={name}").output).name == name


def test_runs_that_start_together_get_different_folders():
    assert configure("corpus=sample").output != configure("corpus=sample").output
