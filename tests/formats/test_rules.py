"""Annotations against a brat project's annotation.conf."""

from contextlib import suppress

import pytest
from formats.example import A1, A2, BRAT
from hypothesis import given
from hypothesis import strategies as st
from running import run

import bioevent
from bioevent.errors import InputError
from bioevent.formats.folder import read_folder
from bioevent.formats.standoff.rules import Rules, conf_problems

CONF = """# A comment
[entities]
!Molecule
\tProtein|PR:1
\tDrug
[relations]
<THING>=Protein|Drug
Equiv\tArg1:Protein, Arg2:Protein, <REL-TYPE>:symmetric-transitive
Targets Arg1:Drug, Arg2:Protein
Targets Arg1:Protein, Arg2:<EVENT>
<OVERLAP>\tArg1:Drug, Arg2:<ENTITY>, <OVL-TYPE>:contain
[events]
<THING>=Protein|Drug
Phosphorylation\tTheme:Protein, Site?:Drug
--------
Negative_regulation\tTheme:<THING>, Cause?:<EVENT>
Binding\tTheme{2-3}:<ANY>
[attributes]
Speculation\tArg:<EVENT>
Certainty\tArg:<EVENT>, Value:High|Low, <GLYPH-POS>:left
"""
MORE = "T6\tDrug 8 13\tstudy\nT7\tBinding 39 47\tinhibits\n"


def problems(folder):
    return conf_problems(folder, read_folder(folder))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("R1\tTargets Arg1:T6 Arg2:T1", None),
        ("R1\tTargets Arg1:T1 Arg2:E1", None),
        ("E3\tBinding:T7 Theme:T1 Theme2:E1", None),
        ("E3\tBinding Theme:T1 Theme2:T2", None),
        ("A1\tCertainty E1 High", None),
        ("*\tEquiv T1 T2", None),
        ("T8\tDrug 0 3\tTNF", None),
        ("T8\tProtein 0 3\tTNF", "T8 (Protein) may not overlap T1"),
        ("T8\tDrug 0 5\tTNF-α", "may not overlap"),
        ("T8\tMolecule 30 32\tof", "is not among the entities"),
        ("R1\tNear Arg1:T6 Arg2:T1", "is not among the relations"),
        ("R1\tTargets Arg1:T1 Arg2:T6", "takes Drug as its Arg1, and not Protein"),
        ("*\tEquiv T1 T6", "takes Protein as its Arg1, and not Drug"),
        ("E3\tPhosphorylation:T4", "takes at least 1 Theme, and has 0"),
        ("E3\tPhosphorylation:T4 Theme:T1 Theme2:T2", "takes at most 1 Theme, and has 2"),
        ("E3\tPhosphorylation:T4 Theme:T1 Cause:T2", "takes no Cause"),
        ("E3\tBinding:T7 Theme:T1", "takes at least 2 Theme"),
        ("A1\tCertainty E1 Vague", "takes High or Low as its Value, and not Vague"),
        ("A1\tSpeculation T1", "takes <EVENT> as its Arg, and not Protein"),
        ("M2\tNegation E1", "is not among the attributes"),
    ],
)
def test_a_line_is_allowed_or_named(save, line, cause):
    found = problems(save(BRAT | {"annotation.conf": CONF, "d.ann": A1 + A2 + MORE + line}))
    assert [(p.path.name, p.line, cause in p.cause) for p in found] == [("d.ann", 11, True)] * bool(cause)


def test_the_nearest_file_applies_however_it_is_saved(save):
    files = {f"{folder}/{name}": text for folder in ("all/a", "all/b") for name, text in BRAT.items()}
    conf = {"annotation.conf": "\ufeff" + CONF.replace("\n", "\r\n"), "all/b/annotation.conf": "[events]"}
    assert {problem.path.parent.name for problem in problems(save(files | conf) / "all")} == {"b"}


def test_a_malformed_file_is_named(save):
    [problem] = problems(save(BRAT | {"annotation.conf": "[events]\nBinding Theme Protein"}))
    assert (problem.path.name, problem.line) == ("annotation.conf", 2)


@given(st.lists(st.sampled_from([*CONF.split(), *"\n\t ,|:{}=", "<A>=<A>"])))
def test_any_file_is_read_or_refused(tmp_path_factory, pieces):
    path = tmp_path_factory.mktemp("conf") / "annotation.conf"
    path.write_text("".join(pieces))
    with suppress(InputError):
        assert not Rules(path).knows("Absent")


@pytest.mark.parametrize("name", ["corpora/cg13/devel", "corpora/e3c/devel"])
def test_a_generated_file_allows_its_documents(data, tmp_path, name):
    bioevent.write(bioevent.read(data / name), tmp_path / "out", "brat")
    assert problems(tmp_path / "out") == []


def test_real_projects_keep_their_rules(data):
    assert problems(data / "brat") == []


@pytest.mark.slow
def test_check_lists_them_and_still_counts_the_document(save):
    folder = save(BRAT | {"annotation.conf": CONF.replace("Speculation", "Doubt")})
    result = run("check", f"input={folder}", status=1)
    assert "d.ann:8: M1 (Speculation) is not among the attributes" in result.stdout
    assert "Ceiling" in result.stdout
    assert "do not stop training" in result.stderr
