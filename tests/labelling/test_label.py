import csv
import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markup import document, readable
from running import run, train_tiny

import bioevent
from bioevent.annotation.document import Document, Mention, Note, Relation, Span
from bioevent.commands.config import compose_config, to_settings
from bioevent.corpora.corpus import SAMPLE
from bioevent.corpora.provenance import require_other_sources
from bioevent.errors import BioeventError
from bioevent.formats.folder import read_folder, write_document
from bioevent.labelling.distant import DistantLabeller
from bioevent.labelling.excerpts import joined
from bioevent.labelling.facts import read_facts
from bioevent.labelling.run import label
from bioevent.labelling.seeds import learn_seeds
from bioevent.limits import MAX_FACTS_BYTES
from bioevent.settings import LabelSettings
from bioevent.tasks.relations.bags import name_keys

GOLD = document(
    "[T1 Drug Aspirin] caused [T2 Effect skin rash]. [T3 Drug Codeine] eased the [T4 Effect cough].",
    "R1 Causes Arg1:T1 Arg2:T2",
    given=("Drug", "Effect"),
)
DEVEL = "Aspirin was followed by a skin rash in this patient, who had never had one before that day."
HEADER = "relation,source_type,source,target_type,target,holds"


def labelled(folder, *overrides):
    label(to_settings(compose_config("label", [*overrides, f"output={folder / 'out'}"]), LabelSettings))
    return read_folder(folder / "out")


def relations(documents):
    return [
        (r.type, *(d.quote(d.mentions[a.filler_id]) for a in r.links))
        for d in documents
        for r in d.select(Relation)
    ]


@pytest.fixture
def project(tmp_path):
    """Labels the given lines with the seeds of GOLD."""
    write_document(tmp_path / "train", GOLD, "brat")
    devel = f"{DEVEL} [T1 Drug Heparin] caused [T2 Effect bleeding]."
    write_document(
        tmp_path / "devel", document(devel, "R1 Causes Arg1:T1 Arg2:T2", given=("Drug", "Effect")), "brat"
    )

    def go(lines, *overrides):
        (tmp_path / "text.txt").write_text("\n".join(lines))
        corpus = (f"corpus.{split}={tmp_path / split}" for split in ("train", "devel"))
        return labelled(tmp_path, *corpus, f"input={tmp_path / 'text.txt'}", *overrides)

    return go


def test_sentences_with_both_members_are_labelled_and_marked_as_automatic(project):
    positive, negative = project(
        ["No drug here. A Skin-rash followed aspirin and cough. Aspirin alone.", "Codeine stops a cough."]
    )
    assert positive.text.strip() == "A Skin-rash followed aspirin and cough."
    assert relations([positive, negative]) == [("Causes", "aspirin", "Skin-rash")]
    assert len(positive.entities) == 2, "nothing is known of aspirin and cough"
    assert [negative.quote(entity) for entity in negative.entities] == ["Codeine", "cough"]
    assert [note.text for note in positive.select(Note)] == ["Automatic: distant supervision"]


def test_devel_gives_neither_seeds_nor_text(project):
    lines = ["Heparin causes bleeding.", f"Aspirin gives a skin rash. {DEVEL.upper()}", "Aspirin: skin rash."]
    assert [found.text.strip() for found in project(lines)] == ["Aspirin: skin rash."]


@pytest.mark.parametrize(("limit", "count"), [("cap=3", 3), ("sentences=2", 2), ("cap=99", 8)])
def test_limits_hold_and_a_sentence_is_taken_once(project, limit, count):
    assert len(project([f"Aspirin gave {i % 8} a skin rash." for i in range(20)], limit)) == count


@pytest.mark.parametrize("start, newline", [("", "\n"), ("\ufeff", "\r\n")])
def test_facts_add_seeds_and_overrule_the_documents(project, tmp_path, start, newline):
    rows = [HEADER, 'Causes,Drug,"2,4-D",Effect, nausea ,', "", "Causes,Drug,aspirin,Effect,skin rash,FALSE"]
    (tmp_path / "facts.csv").write_bytes((start + newline.join(rows)).encode())
    found = project(["Nausea after 2,4-D.", "Aspirin and skin rash."], f"facts={tmp_path / 'facts.csv'}")
    assert (len(found), relations(found)) == (2, [("Causes", "2,4-D", "Nausea")])


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("Causes,Drug,a,Effect,b", "no line names the columns"),
        (f"Causes,Drug,a,Effect,b\n{HEADER}\nCauses,Drug,c,Effect,d", "csv:2: rows stand above"),
        (f"Facts\n\n{HEADER},\nCauses,Drug,a,Effect,b,,false", "csv:4: more cells than columns"),
        (f"{HEADER},source", "csv:1: the columns must be"),
        (f"{HEADER}\nCauses,Drug,a,Effect", "csv:2: target is empty"),
        (f"{HEADER}\nCauses,Drug,a,Effect,b,perhaps", "csv:2: holds is 'perhaps'"),
        (HEADER.replace("holds", "hold"), "csv:1: the column 'hold' is ignored only"),
        ("source,relation,target,hold\na,Causes,b,No", "csv:2: the column 'hold' says 'No'"),
        ("relation,source_type,source,target", "csv:1: the columns must be"),
        (HEADER, "csv:1: it has no rows"),
        (
            f"{HEADER}\nCauses,Effect,a,Drug,b",
            "csv:2: .*no Causes from Effect to Drug, only Causes from Drug",
        ),
        (f"{HEADER}\nSide effect,Drug,a,Effect,b", "csv:2: the type 'Side effect' holds a space"),
    ],
)
def test_a_bad_table_is_named_and_nothing_is_written(project, tmp_path, table, message):
    (tmp_path / "facts.csv").write_text(table)
    with pytest.raises(BioeventError, match=message):
        project(["Aspirin and skin rash."], f"facts={tmp_path / 'facts.csv'}")
    assert not (tmp_path / "out").exists()


@given(
    delimiter=st.sampled_from(",;\t"),
    above=st.sampled_from(["", "\ufeff", "sep=;\r\n", "Known facts, 2024\n\n"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    heading=st.sampled_from([HEADER, HEADER.title().replace("_", " ")]),
)
def test_a_table_reads_alike_however_it_is_saved(tmp_path_factory, delimiter, above, quoting, heading):
    path = tmp_path_factory.mktemp("facts") / "facts.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(above)
        rows = [[*heading.split(","), "PMID"], ["Causes", "Drug", "1,2", "Effect", "a;b", "no", "7"]]
        csv.writer(file, delimiter=delimiter, quoting=quoting).writerows(rows)
    [seed] = read_facts([path], []).seeds
    assert (seed.type, seed.arguments) == (None, (("Arg1", "1,2"), ("Arg2", "a;b")))


def test_tables_of_genes_give_a_bag_for_each_pair_under_any_of_its_names(tmp_path, small_lexicon):
    gold = document(
        "[T1 Gene Abl] represses [T2 Gene Bcr].", "R1 Negative_regulation From:T1 To:T2", given=("Gene",)
    )
    write_document(tmp_path / "train", gold, "brat")
    write_document(tmp_path / "devel", GOLD, "brat")
    (tmp_path / "a.tsv.gz").write_bytes(
        gzip.compress(b"source\trelation\ttarget\tpmids\nMDM2\tdecreases\tTP53\t7|8")
    )
    (tmp_path / "b.csv").write_text(
        "source,relation,target\nHDM2,ubiquitinates,p53\nMDM2,binds,MDM2\nMDM2,binds,CLOCK"
    )
    lines = [
        "HDM2 lowers p53.",
        "TP53 is lost when Mdm2 rises.",
        "We list MDM2, Abl and p53.",
        "MDM2 works round the clock.",
        f"MDM2 is {'very ' * 15}far from TP53.",
    ]
    (tmp_path / "text.txt").write_text("\n".join(lines))
    (bag,) = labelled(
        tmp_path,
        *(f"corpus.{split}={tmp_path / split}" for split in ("train", "devel")),
        "corpus.bags=true",
        f"facts=['{tmp_path / 'a.tsv.gz'}','{tmp_path / 'b.csv'}']",
        f"input={tmp_path / 'text.txt'}",
    )
    assert (bag.id, bag.text.split("\n\n")[:-1]) == ("MDM2_TP53", lines[:2])
    assert sorted(relations([bag])) == [
        ("Negative_regulation", "HDM2", "p53"),
        ("Negative_regulation", "Mdm2", "TP53"),
        ("ubiquitinates", "HDM2", "p53"),
        ("ubiquitinates", "Mdm2", "TP53"),
    ]
    assert {entity.type for entity in bag.entities} == {"Gene"}
    assert len(set(name_keys(bag).values())) == 2


def test_a_table_past_the_limit_is_refused_as_a_table(tmp_path):
    with (tmp_path / "facts.csv").open("wb") as file:
        file.truncate(MAX_FACTS_BYTES + 1)
    with pytest.raises(BioeventError, match="a table of facts may have 100 MB"):
        read_facts([tmp_path / "facts.csv"], [])


@pytest.mark.slow
def test_the_exit_status_tells_of_a_skipped_record(tmp_path):
    (tmp_path / "facts.csv").write_text(f"{HEADER}\nCauses,Drug,lithium,Effect,tremor")
    (tmp_path / "in.jsonl").write_text('{"id": "a", "text": "Tremor after lithium."}\n{\n')
    settings = ("label", "facts=facts.csv", "input=in.jsonl")
    assert "not a .jsonl file" in run(*settings, "output=out.jsonl", cwd=tmp_path, status=1).stderr
    assert "bad records skipped: 1" in run(*settings, "output=out", cwd=tmp_path, status=3).stderr
    assert len(read_folder(tmp_path / "out")) == 1


def test_an_event_seed_is_its_trigger_near_its_arguments():
    gold = document(
        "[T1 Protein Tax] [T2 Up induces] [T3 Protein IL-2] [T4 Making expression].",
        "E1 Making:T4 Theme:T3",
        "E2 Up:T2 Theme:E1 Cause:T1",
    )
    text = (
        "Expression of IL2, which Tax induces. A tax induces IL-2 expression. "
        "IL-2 is so very far away in this long sentence from any expression."
    )
    found = joined(list(DistantLabeller(learn_seeds([gold])).excerpts(Document("a", text, raw=True))), "")
    assert readable(found) == [
        "Making(Expression, Theme=IL2)",
        "Making(expression, Theme=IL-2)",
        "Up(induces, Cause=Tax, Theme=Making(Expression, Theme=IL2))",
    ]


def test_self_training_writes_the_models_events_and_never_the_inputs(sample_run, tmp_path):
    corpus = f"corpus.train={SAMPLE / 'devel'}", f"input={SAMPLE / 'train'}", f"checkpoint={sample_run}"
    run("label", *corpus, f"output={tmp_path / 'out'}")
    found = {d.id: set(readable(d)) for d in read_folder(tmp_path / "out")}
    answers = bioevent.load(sample_run).answer(read_folder(SAMPLE / "train"))
    assert sum(map(len, found.values())) > 100
    assert all(events <= set(readable(answers[name])) for name, events in found.items())

    with pytest.raises(BioeventError, match=r"derived from .* of the documents to score on"):
        train_tiny(tmp_path / "run", f"extra=['{tmp_path / 'out'}']")


def test_marked_names_take_the_seeds_types_and_one_mention_fills_one_role():
    gold = document(
        "[T1 Protein Tax] [T2 Binding binds] [T3 Protein Tax].", "E1 Binding:T2 Theme:T1 Theme2:T3"
    )
    labeller = DistantLabeller(learn_seeds([gold, GOLD]))
    assert not list(labeller.excerpts(document("[T1 Protein Tax] binds CD40.")))
    foreign = document("[T1 Chemical Aspirin] and [T2 Disease skin rash].", given=("Chemical", "Disease"))
    assert [entity.type for entity in joined(list(labeller.excerpts(foreign)), "").entities] == [
        "Drug",
        "Effect",
    ]


@pytest.mark.parametrize(
    ("name", "text"), [("1234567", "Other words."), ("a", "Lithium causes tremor. More.")]
)
def test_text_labelled_without_a_corpus_is_never_scored_on(tmp_path, name, text):
    (tmp_path / "facts.csv").write_text(f"{HEADER}\nCauses,Drug,lithium,Effect,tremor")
    (tmp_path / "in.jsonl").write_text(json.dumps({"id": name, "text": "Lithium causes tremor. More."}))
    labelled(tmp_path, f"facts={tmp_path / 'facts.csv'}", f"input={tmp_path / 'in.jsonl'}")
    require_other_sources(tmp_path / "out", [Document("PMID-7654321", "Other words."), Document("b", "")])
    annotated = Document("PMID-1234567", text, (Mention("T1", "Drug", (Span(0, 5),)),))
    with pytest.raises(BioeventError, match="derived from 1 of the documents to score on"):
        require_other_sources(tmp_path / "out", [annotated])


@pytest.mark.parametrize("split", ["train", "devel"])
def test_automatic_labels_are_never_written_among_the_gold(project, tmp_path, split):
    corpus = (f"corpus.{name}={tmp_path / name}" for name in ("train", "devel"))
    with pytest.raises(BioeventError, match="is inside"):
        labelled(tmp_path / split, *corpus, f"input={SAMPLE / 'train'}")
