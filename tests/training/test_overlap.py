"""No score passes for held out if the model has trained on its documents."""

import json
import shutil
from dataclasses import replace

import pytest
from markup import document
from running import report, run, train_tiny

import bioevent
from bioevent.annotation.papers import fingerprints, paper_of
from bioevent.commands.config import named_corpus
from bioevent.corpora.corpus import SAMPLE
from bioevent.corpora.splits import make_splits
from bioevent.formats.folder import write_document
from bioevent.model.checkpoint import load_checkpoint

QUICK = ("training.epochs=1", "tagger.epochs=0")
WARNING = "SCORED ON TRAINING DATA"


def corpus(folder, texts, rare=()):
    for name, text in texts.items():
        kind = "Rare" if name in rare else "Making"
        marked = f"[T1 Protein A] is [T2 {kind} made] in {text}"
        write_document(folder, document(marked, f"E1 {kind}:T2 Theme:T1", id=name), "standoff")
    return named_corpus(str(folder))


@pytest.mark.parametrize("folds", [None, 4])
def test_two_copies_of_a_text_or_a_paper_stay_on_one_side(tmp_path, folds):
    texts = {
        f"{annotator}/{i}": f"cell {i}.{end}"
        for annotator, end in (("ann", ""), ("bob", "\n"))
        for i in range(9)
    }
    texts |= {
        f"{annotator}/PMID-{i}": f"{annotator}'s {i}." for annotator in ("ann", "bob") for i in range(9)
    }
    for split in make_splits(corpus(tmp_path, texts), folds):
        train, devel = ({d.id[4:] for d in side} for side in (split.train, split.devel))
        assert devel
        assert (train & devel, len(split.devel), split.overlap) == (set(), 2 * len(devel), (0, 0, True))


def test_a_holdout_leaves_training_an_example_of_every_type(tmp_path):
    texts = {f"d{i}": f"cell {i}." for i in range(10)}
    (plain,) = make_splits(corpus(tmp_path / "plain", texts), None)
    rare = [d.id for d in plain.devel]
    (split,) = make_splits(corpus(tmp_path / "rare", texts, rare), None)
    assert len(split.devel) == len(rare) == 2
    assert {event.type for d in split.train for event in d.events.values()} == {"Making", "Rare"}


def test_fine_tuning_holds_out_only_what_is_new_to_the_model(tmp_path):
    own = corpus(tmp_path, {f"d{i}": f"cell {i}." for i in range(20)})
    old = bioevent.read(tmp_path)[:10]
    (split,) = make_splits(own, None, fingerprints(old))
    assert (len(split.devel), split.overlap.left_out) == (2, 10)
    assert not {d.id for d in old} & {d.id for d in split.devel}


def test_devel_documents_that_are_in_train_are_left_out(tmp_path):
    corpus(tmp_path / "devel", {"same": "cell  1!", "new": "cell 9."})
    own = replace(corpus(tmp_path / "train", {"a": "cell 1.", "b": "cell 2."}), devel=str(tmp_path / "devel"))
    (split,) = make_splits(own, None)
    assert ([d.id for d in split.devel], split.overlap.left_out) == (["new"], 1)


@pytest.mark.parametrize("how", ["corpus.holdout=0", "init="])
def test_a_run_that_is_scored_on_training_data_says_so_everywhere(tiny_run, tmp_path, how):
    custom = "corpus=custom", f"corpus.train={SAMPLE / 'train'}", how + str(tiny_run) * (how == "init=")
    assert WARNING in train_tiny(tmp_path, *custom, *QUICK).table()
    assert (report(tmp_path)["split"], report(tmp_path)["training_overlap"]["scored"]) == (
        "training data",
        24,
    )
    assert all(WARNING in (tmp_path / name).read_text("utf-8") for name in ("report.html", "train.log"))
    gold = f"gold={SAMPLE / 'train'}"
    run("view", gold, f"predictions={tmp_path}", f"output={tmp_path / 'view.html'}")
    assert WARNING in (tmp_path / "view.html").read_text("utf-8")
    said = run("evaluate", gold, f"predictions={SAMPLE / 'train'}", f"baseline={tmp_path}").stdout
    assert f"The baseline is {WARNING}" in said


def test_evaluate_leaves_training_documents_out_unless_told_to_keep_them(tiny_run, tmp_path):
    for split in ("train", "devel"):
        shutil.copytree(SAMPLE / split, tmp_path / "both" / f"copy of {split}")
    common = f"checkpoint={tiny_run}", "gold=both", "rules=genia", "task=1"
    said = run("evaluate", *common, "report=new.json", cwd=tmp_path).stdout
    assert "has trained on them: 24" in said
    assert report(tmp_path / "new.json")["events"] == report(tiny_run)["events"]
    assert (
        f"{WARNING}: the model has trained on 24"
        in run("evaluate", *common, "keep_trained=true", cwd=tmp_path).stdout
    )


def test_the_record_passes_through_init_extra_combine_and_automatic_labels(tiny_run, tmp_path):
    for name, paths in (("new", "sample-2[5-8].*"), ("extra", "sample-3*")):
        (tmp_path / name).mkdir()
        for path in (SAMPLE / "devel").glob(paths):
            shutil.copy(path, tmp_path / name)
    (tmp_path / "extra" / "automatic.json").write_text(json.dumps({"sources": {"PMID-5": "a seed"}}))
    custom = "corpus=custom", f"corpus.train={tmp_path / 'new'}", "corpus.holdout=0"
    train_tiny(tmp_path / "run", *custom, *QUICK, f"init={tiny_run}", f"extra=['{tmp_path / 'extra'}']")
    folders = SAMPLE / "train", tmp_path / "new", tmp_path / "extra"
    expected = fingerprints(d for folder in folders for d in bioevent.read(folder)) | {"PMID-5"}
    assert (
        load_checkpoint(tmp_path / "run").trained_on
        == expected
        == load_checkpoint([tiny_run, tmp_path / "run"]).trained_on
    )

    said = run(
        "label", "corpus=sample", "checkpoint=run", "input=extra", "output=labels", cwd=tmp_path, status=1
    )
    assert "has trained on 7 of the corpus's documents to score on" in said.stderr


@pytest.mark.parametrize(
    ("name", "paper"),
    [("1234567", "PMID-1234567"), ("pmc_20245", "PMC-20245"), ("000017", None), ("pmc_2024-3", None)],
)
def test_a_row_number_or_a_year_is_no_paper(name, paper):
    assert paper_of(name) == paper


def test_an_extra_corpus_of_entities_is_left_out_with_a_warning(tmp_path, caplog):
    bioevent.write(document("[T1 Protein CD4] rests."), tmp_path / "names", "brat")
    train_tiny(tmp_path / "run", *QUICK, f"extra=[{tmp_path / 'names'}]")
    assert "has only entities" in caplog.text
    assert len(load_checkpoint(tmp_path / "run").models[0].schemas) == 1
