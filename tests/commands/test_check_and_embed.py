import shutil

from running import call, run, train_tiny

from bioevent.corpora.corpus import SAMPLE
from bioevent.model.checkpoint import load_checkpoint


def test_check_counts_a_sound_corpus_and_shows_its_ceiling():
    shown = run("check", f"input={SAMPLE}").stdout
    phosphorylations = sum(path.read_text().count("\tPhosphorylation:") for path in SAMPLE.glob("train/*.a2"))
    assert ["event", "Phosphorylation", str(phosphorylations)] in [
        line.split()[:3] for line in shown.splitlines()
    ]
    assert "Ceiling of devel" in shown
    assert "shared between" not in shown


def test_check_takes_literature_and_counts_the_relations_of_pubtator(tmp_path):
    lines = ["1|t|A binds B.", "1\t0\t1\tA\tGene\t7", "1\t8\t9\tB\tGene\t9", "1\tBind\t7\t9"]
    (tmp_path / "export").write_text("\n".join(lines))
    shown = [line.split() for line in run("check", "input=export", cwd=tmp_path).stdout.splitlines()]
    assert ["given", "entity", "Gene", "2"] in shown
    assert ["relation", "Bind", "1"] in shown


def test_check_lists_every_problem_and_warns_of_scarce_types_and_shared_papers(tmp_path):
    files = {
        "train/PMC-7-01": (
            "A is made.",
            "T1\tProtein 0 1\tA\nT2\tMaking 5 9\tmade\nE1\tMaking:T2 Theme:T1\n",
        ),
        "devel/PMC7-02": ("B is here.", "T1\tProtein 0 1\tB\n"),
        "devel/bad": ("C is lost.", "T1\tProtein 0 1\tX\nE1\tLoss:T9 Theme:T1\n"),
        "devel/worse": ("D", "what is this\n"),
    }
    for name, (text, annotations) in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.txt").write_text(text)
        (tmp_path / f"{name}.ann").write_text(annotations)
    shown = run("check", "input=.", cwd=tmp_path, status=1).stdout
    for expected in (
        "bad.ann:1: ",
        "bad.ann:2: ",
        "worse.ann:1: ",
        "Making (1)",
        "between train and devel: 1 (PMC-7)",
    ):
        assert expected in shown


def test_check_quotes_any_text_in_any_encoding(tmp_path):
    (tmp_path / "a.txt").write_text("TNF-α", encoding="utf-8")
    (tmp_path / "a.ann").write_text("T1\tProtein 0 5\tTNF-a\n")
    shown = run("check", f"input={tmp_path}", env={"PYTHONIOENCODING": "cp1252"}, status=1).stdout
    assert "TNF-\\u03b1" in shown


def test_a_word_that_only_the_vectors_know_keeps_its_vector_in_the_checkpoint(tmp_path):
    shutil.copytree(SAMPLE / "train", tmp_path / "text")
    (tmp_path / "text" / "more.txt").write_text("The zebrafish swims.\n" * 10)
    run("embed", "input=text", "output=vectors.bin", "word2vec.size=8", cwd=tmp_path)
    train_tiny(tmp_path / "run", f"vectors={tmp_path / 'vectors.bin'}", "training.epochs=1")
    (tmp_path / "vectors.bin").unlink()
    (model,) = load_checkpoint(tmp_path / "run").models
    assert "zebrafish" not in model.network.vocabulary.words
    assert model.vectors.lookup(["Zebrafish", "unicorn"]).any(axis=1).tolist() == [True, False]


def test_embed_reads_a_split_of_a_named_corpus(tmp_path):
    sources = {"named": ["corpus=sample"], "path": [f"input={SAMPLE / 'train'}"]}
    for name, source in sources.items():
        call("embed", *source, f"output={tmp_path / name}", "word2vec.size=8", "word2vec.workers=1")
    assert (tmp_path / "named").read_bytes() == (tmp_path / "path").read_bytes()
    assert "give input=PATH, or a named corpus" in run("embed", "output=new", cwd=tmp_path, status=1).stderr
