import shutil
from dataclasses import replace

import pytest
import torch
from markup import document
from running import report, run, train_tiny

import bioevent
from bioevent.annotation.document import Document
from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError
from bioevent.formats.folder import read_folder
from bioevent.tasks.entities.spans import Run, named_sentences
from bioevent.tasks.entities.targets import SpanBatch

TEXT = "The phosphorylation of TRAF2 inhibits CD40."


def quotes(found):
    return [found.quote(entity) for entity in found.entities]


def test_only_entities_of_whole_tokens_in_one_sentence_are_learnt():
    marked = "[T1 Protein IL-2] binds p[T2 Protein STAT3]. Then [T3 Protein A. The B] and [T4 Protein C]."
    assert [named.types for named in named_sentences(document(marked))] == [
        {Run(0, 2): "Protein"},
        {},
        {Run(3, 3): "Protein"},
    ]


def test_a_sentence_scores_the_same_alone_and_in_a_batch(sample_run):
    tagger = bioevent.load(sample_run, "cpu").tagger
    examples = [tagger.example(named) for named in named_sentences(read_folder(SAMPLE / "devel")[0])]
    alone = torch.cat(
        [tagger.network(SpanBatch.of([example], tagger.coupling.values)) for example in examples]
    )
    torch.testing.assert_close(
        tagger.network(SpanBatch.of(examples, tagger.coupling.values)), alone, atol=1e-3, rtol=1e-3
    )


def test_the_sample_is_scored_from_text_alone(sample_run, tmp_path):
    assert report(sample_run)["entities"]["f1"] > 85
    assert ">Protein</a>" not in (sample_run / "report.html").read_text(), "the viewer draws gold's entities"
    run(
        "evaluate",
        f"checkpoint={sample_run}",
        "corpus=sample",
        "find_entities=true",
        f"report={tmp_path / 'r'}",
    )
    assert report(tmp_path / "r")["entities"] == report(sample_run)["entities"]
    assert report(tmp_path / "r")["events"]["f1"] > report(sample_run)["events"]["f1"] - 15


def test_given_entities_are_used_as_they_are_even_if_there_are_none(sample_run):
    bare = replace(read_folder(SAMPLE / "devel")[0], annotations=())
    given, found = bioevent.load(sample_run).extract([bare, replace(bare, raw=True)])
    assert not given.annotations
    assert found.events
    assert all(0 < entity.confidence <= 1 for entity in found.entities)


@pytest.fixture(scope="module")
def entities_alone(tmp_path_factory):
    folder = tmp_path_factory.mktemp("entities")
    for path in (SAMPLE / "train").glob("*.txt"):
        shutil.copy(path, folder)
        shutil.copy(path.with_suffix(".a1"), folder / f"{path.stem}.ann")
    return "corpus=custom", f"corpus.train={folder}"


@pytest.fixture(scope="module")
def tagger_run(entities_alone, tmp_path_factory, private_cache):
    folder = tmp_path_factory.mktemp("tagger")
    (folder / "names.txt").write_text("TRAF2\nCD40\n")
    more = f"tagger.unlabelled={SAMPLE / 'devel'}", f"tagger.dictionary={folder / 'names.txt'}"
    train_tiny(folder / "run", *entities_alone, *more, "tagger.size=32", "tagger.epochs=12")
    return folder / "run"


def test_entities_alone_train_a_tagger_alone_which_takes_strings(tagger_run):
    assert report(tagger_run)["entities"]["f1"] > 75
    extractor = bioevent.load(tagger_run)
    assert not extractor.ensembles
    assert len(extractor.tagger.coupling.keys) > 20
    assert quotes(extractor(TEXT)) == ["TRAF2", "CD40"]
    found = extractor(iter(["", TEXT, " \n"]))
    assert [(own.id, len(own.entities)) for own in found] == [("1", 0), ("2", 2), ("3", 0)]
    (marked,) = extractor.extract([document("The [T1 Protein phosphorylation] of TRAF2 inhibits CD40.")])
    assert quotes(marked) == ["TRAF2", "CD40"], "its input's entities are answers, and are never copied"
    with pytest.raises(TypeError, match="text 1 is a float"):
        extractor([float("nan")])


def test_todays_spelling_is_read_as_the_corpora_spell_it_and_keeps_its_offsets(tagger_run):
    old, new = bioevent.load(tagger_run)(
        [f"The phosphorylation of {name} inhibits CD40." for name in ("TNF-alpha", "TNF\u2010α")]
    )
    assert [entity.confidence for entity in new.entities] == [entity.confidence for entity in old.entities]
    assert quotes(new)[-1] == "CD40"


def test_a_tagger_is_fine_tuned(tagger_run, entities_alone, tmp_path):
    briefly = (*entities_alone, "tagger.epochs=1", "training.learning_rate=0.001")
    assert train_tiny(tmp_path / "scratch", *briefly).headlines["entities"].f1 < 30
    assert train_tiny(tmp_path / "tuned", *briefly, f"init={tagger_run}").headlines["entities"].f1 > 70


def test_raw_text_needs_a_tagger(entities_alone, tmp_path):
    with pytest.raises(BioeventError, match="only a tagger can be trained"):
        train_tiny(tmp_path / "none", *entities_alone, "tagger.epochs=0")
    train_tiny(tmp_path / "run", "tagger.epochs=0", "training.epochs=1")
    with pytest.raises(BioeventError, match="no tagger"):
        list(bioevent.load(tmp_path / "run").extract([Document("a", TEXT, raw=True)]))
