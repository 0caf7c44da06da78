from dataclasses import replace

import pytest
from markup import document, readable
from running import call

import bioevent
from bioevent.annotation.document import Event
from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import BioeventError
from bioevent.labelling.ranking import rank


def answer(id, trigger, confidence, padding=""):
    made = document(f"[T1 Protein A] [T2 Up {trigger}].{padding}", "E1 Up:T2 Theme:T1", id=id)
    found = (replace(a, confidence=confidence) if isinstance(a, Event) else a for a in made.annotations)
    return replace(made, annotations=tuple(found))


def test_doubt_comes_first_but_a_repeated_doubt_or_a_long_text_counts_for_less():
    answers = [
        answer("sure", "rises", 0.999),
        answer("again", "grows", 0.45),
        answer("long", "swells", 0.3, " It is so." * 600),
        answer("other", "climbs", 0.7),
        answer("doubtful", "grows", 0.4),
    ]
    ranked = rank(answers, {"rises", "grows", "swells", "climbs"}, 5)
    assert [each.id for each in ranked] == ["doubtful", "other", "again", "long", "sure"]


def test_an_unknown_word_near_an_entity_is_a_doubt():
    answers = [document(f"[T1 Protein A] {word}.", id=word) for word in ("rests", "soars")]
    assert rank(answers, {"rests"}, 1)[0].id == "soars"


@pytest.fixture
def devel():
    return bioevent.read(SAMPLE / "devel")


def suggest(run, project, source, output, *more):
    call("suggest", f"checkpoint={run}", f"project={project}", f"input={source}", f"output={output}", *more)
    return {each.id: each for each in bioevent.read(output)}


def test_only_new_documents_are_written_with_the_models_answers_and_the_projects_settings(
    sample_run, devel, tmp_path
):
    project, source = tmp_path / "project", tmp_path / "texts"
    finished, without_events, namesake, annotated, *new = devel
    bioevent.write(
        [finished, without_events.without_answers(), document("Other.", id=namesake.id)], project, "brat"
    )
    (project / "visual.conf").write_text("[labels]\n")
    copies = [replace(each, id=f"the-{each.id}") for each in (finished, without_events, new[0])]
    texts = [*copies, namesake, *bioevent.read(SAMPLE / "train"), *new]
    bioevent.write([annotated, *(each.without_answers() for each in texts)], source, "brat")

    written = suggest(sample_run, project, source, tmp_path / "next", "documents=100")
    answers = bioevent.load(sample_run).answer([d for d in bioevent.read(source) if d.id in written])
    assert written.keys() == {each.id for each in new}
    assert all(readable(written[id]) == readable(answer) for id, answer in answers.items())
    assert {path.name for path in (tmp_path / "next").glob("*.conf")} == {"annotation.conf", "visual.conf"}

    for output, message in ((tmp_path / "next", "already exists"), (project / "next", "is inside")):
        with pytest.raises(BioeventError, match=message):
            suggest(sample_run, project, source, output)
    with pytest.raises(BioeventError, match="give new text"):
        suggest(sample_run, project, SAMPLE / "train", tmp_path / "none")


def test_a_project_that_is_its_own_input_offers_only_its_empty_documents(sample_run, devel, tmp_path):
    empty = replace(devel[2], annotations=())
    bioevent.write([devel[0], devel[1].without_answers(), empty], tmp_path / "project", "brat")
    (tmp_path / "next").mkdir()
    written = suggest(sample_run, tmp_path / "project", tmp_path / "project", tmp_path / "next")
    assert list(written) == [empty.id]
    assert written[empty.id].events


def test_entities_of_other_types_are_replaced_by_the_models_own(sample_run, devel, tmp_path):
    genes = tuple(replace(entity, type="Gene") for entity in devel[0].without_answers().entities)
    bioevent.write(replace(devel[0], annotations=genes), tmp_path / "texts.jsonl")
    (written,) = suggest(sample_run, SAMPLE / "train", tmp_path / "texts.jsonl", tmp_path / "next").values()
    assert "Protein" in {entity.type for entity in written.entities} <= {"Protein", "Entity"}
