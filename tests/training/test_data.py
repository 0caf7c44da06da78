from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markup import document

from bioevent.commands.config import named_corpus
from bioevent.corpora.splits import make_splits
from bioevent.errors import BioeventError
from bioevent.formats.folder import write_document
from bioevent.train import configure
from bioevent.training.data import LengthBatches
from bioevent.training.extra import read_extra


@given(st.lists(st.integers(1, 30), min_size=1, max_size=60), st.integers(1, 4), st.integers(0, 3))
def test_processes_take_equally_many_steps_and_cover_every_sentence(lengths, processes, epoch):
    shares = [LengthBatches(lengths, 40, 1, rank, processes) for rank in range(processes)]
    for share in shares:
        share.set_epoch(epoch)
    assert {len(list(share)) for share in shares} == {len(shares[0])}
    batches = [batch for share in shares for batch in share]
    assert {index for batch in batches for index in batch} == set(range(len(lengths)))
    assert len(batches) - len(set(map(tuple, batches))) < processes
    assert all(len(batch) * max(lengths[i] for i in batch) <= 40 for batch in batches)


@given(st.lists(st.integers(1, 30), min_size=2, max_size=60), st.data())
def test_alternating_sentences_come_in_one_of_two_epochs_and_the_others_in_both(lengths, data):
    alternating = data.draw(st.sets(st.integers(0, len(lengths) - 1)))
    batches, epochs = LengthBatches(lengths, 40, 1, alternating=alternating), []
    for epoch in range(2):
        batches.set_epoch(epoch)
        assert len(list(batches)) == len(batches)
        epochs.append({index for batch in batches for index in batch})
    assert epochs[0] ^ epochs[1] == alternating
    assert epochs[0] | epochs[1] == set(range(len(lengths)))


def corpus(folder, *names):
    for name in names:
        marked = f"[T1 Protein A] is [T2 Making made] in {folder.name} {name}."
        write_document(folder, document(marked, "E1 Making:T2 Theme:T1", id=name), "standoff")
    return named_corpus(str(folder))


@pytest.mark.parametrize("form", ["PMC-{}-0{}", "ann_pmid{}_{}"])
def test_the_sections_of_a_paper_are_held_out_together(tmp_path, form):
    names = [form.format(paper, section) for paper in range(5) for section in range(3)]
    for split in make_splits(corpus(tmp_path, *names), folds=5):
        assert len({d.id[:-1] for d in split.devel}) == 1
        assert (len(split.train), len(split.devel)) == (12, 3)


def extra_documents(target, other):
    settings = replace(
        configure("corpus=sample"), corpus=target, other_corpora={"other": replace(other, name="other")}
    )
    return read_extra(settings, make_splits(target, None)[0])["other"]


def test_extra_corpora_lose_the_papers_that_the_target_is_scored_on(tmp_path):
    corpus(tmp_path / "devel", "PMC-2-01-Results", "PMID-3")
    target = replace(corpus(tmp_path / "train", "PMID-1"), devel=str(tmp_path / "devel"))
    other = corpus(tmp_path / "other", "PMC2-07-Methods", "PMID-3", "PMID-2", "notes")
    kept = extra_documents(target, other)
    assert [d.id for d in kept] == ["PMID-2", "notes"]


def test_ge13_brings_ge11_only_the_papers_that_it_lacks(data):
    kept = extra_documents(named_corpus("ge11"), named_corpus("ge13"))
    assert not any(d.relations for d in kept), "a model of events has no use for them"
    assert sum(len(d.events) for d in kept) == 1120


def test_a_folder_that_holds_the_devel_split_is_not_trained_on(tmp_path):
    corpus(tmp_path / "train", "a", "b")
    with pytest.raises(BioeventError, match="devel, which would be trained on"):
        make_splits(replace(corpus(tmp_path / "devel", "c"), train=str(tmp_path)), None)


def test_a_score_needs_events_to_score(tmp_path):
    write_document(tmp_path / "empty", document("Nothing here."), "standoff")
    with pytest.raises(BioeventError, match=r"to score on \(devel\) have no events"):
        make_splits(replace(corpus(tmp_path / "train", "a"), devel=str(tmp_path / "empty")), None)
