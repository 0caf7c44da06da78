from dataclasses import replace

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markup import document
from sentences import sentence

from bioevent.annotation.document import Document, Event, Link, Mention, Normalization, Span
from bioevent.errors import InputError
from bioevent.interactions import edge_rows, statement_rows
from bioevent.interactions.mapping import load_mapping
from bioevent.interactions.sites import read_sites


def facts(*arguments, mapping=None, **options):
    rows = statement_rows(sentence(*arguments, **options), mapping, identify=False)
    words = (
        (r.source, "not" * r.negated, "maybe" * r.speculated, r.relation, r.target, r.site) for r in rows
    )
    return "; ".join(" ".join(filter(None, each)) for each in words)


@pytest.mark.parametrize(
    ("outer", "inner", "relation"),
    [
        ("Pos", "Expr", "increases"),
        ("Neg", "Transcription", "decreases"),
        ("Reg", "Expr", "regulates"),
        ("Neg", "Activation", "decreases"),
        ("Neg", "Neg", "increases"),
        ("Pos", "Reg", "regulates"),
        ("Pos", "Protein_catabolism", "decreases"),
        ("Neg", "Degradation", "increases"),
        ("Pos", "Localization", "regulates"),
        ("Neg", "Binding", "decreases"),
        ("Pos", "Phos", "phosphorylates"),
        ("Neg", "Phos", "regulates"),
        ("Catalysis", "Dephosphorylation", "dephosphorylates"),
        ("Catalysis", "Ubiquitination", "ubiquitinates"),
        ("Catalysis", "Acetylation", "acetylates"),
        ("Catalysis", "DNA_methylation", "methylates"),
        ("Catalysis", "Deacetylation", "modifies"),
        ("Catalysis", "ADP-ribosylation", "modifies"),
    ],
)
def test_signs_multiply_down_the_nesting(outer, inner, relation):
    marked = f"[A] [{outer}:affects] the [{inner}:fate] of [B]."
    assert facts(marked, "E1 T3 Theme:T4", "E2 T2 Cause:T1 Theme:E1") == f"A {relation} B"


CHAIN = "E1 T2 Cause:T1 Theme:T3"


@pytest.mark.parametrize(
    ("marked", "events", "expected"),
    [
        (
            "[A] [Binding:joins] [B] and [C].",
            ["E1 T2 Theme:T1 Theme2:T3 Theme3:T4"],
            "A binds B; A binds C; B binds C",
        ),
        ("[A] [Phos:phosphorylates] [B].", [CHAIN], "A phosphorylates B"),
        ("[A] [Phos:autophosphorylates].", ["E1 T2 Cause:T1 Theme:T1"], "A phosphorylates A"),
        ("[Chemical:Aspirin] [Neg:lowers] [B].", [CHAIN], ""),
        ("[A] [Pos:raises] [Cell_death:death].", ["E1 T3", "E2 T2 Cause:T1 Theme:E1"], ""),
        (
            "[A] [Pos:raises] [B] [Localization:secretion].",
            ["E1 T4 Theme:T3", "E2 T2 Cause:T1 Theme:E1"],
            "A increases B",
        ),
        (
            "[A] [Neg:blocks] [B]-[Pos:induced] [C].",
            ["E1 T4 Cause:T3 Theme:T5", "E2 T2 Cause:T1 Theme:E1"],
            "A decreases C; B increases C",
        ),
        (
            "[A] [Pos:enhances] [B] [Phos:phosphorylation] by [K].",
            ["E1 T4 Cause:T5 Theme:T3", "E2 T2 Cause:T1 Theme:E1"],
            "A regulates B; K phosphorylates B",
        ),
        (
            "[A] [Neg:blocks] [B]-[C] [Binding:binding].",
            ["E1 T5 Theme:T3 Theme2:T4", "E2 T2 Cause:T1 Theme:E1"],
            "B binds C",
        ),
        (
            "[A] [Pos:activates] [C] by [Neg:inhibiting] [B].",
            ["E1 T4 Cause:T1 Theme:T5", "E2 T2 Cause:E1 Theme:T3"],
            "A increases C; A decreases B; B decreases C",
        ),
        (
            "[Neg:Loss] of [A] [Pos:raises] [B].",
            ["E1 T1 Theme:T2", "E2 T3 Cause:E1 Theme:T4"],
            "A decreases B",
        ),
        (
            "[Mutation:Deletion] of [A] [Pos:raises] [B].",
            ["E1 T1 Theme:T2", "E2 T3 Cause:E1 Theme:T4"],
            "A decreases B",
        ),
        (
            "[Mutation:Mutation] of [A] [Pos:raises] [B].",
            ["E1 T1 Theme:T2", "E2 T3 Cause:E1 Theme:T4"],
            "A regulates B",
        ),
        (
            "[Phos:Phosphorylation] of [A] [Pos:activates] it.",
            ["E1 T1 Theme:T2", "E2 T3 Cause:E1 Theme:T2"],
            "",
        ),
        (
            "[A] knockdown [Pos:raised] [Phos:phosphorylation] of [B].",
            ["E1 T3 Cause:T1 Theme:T4", "E2 T2 Theme:E1"],
            "A regulates B",
        ),
        (
            "[A] knockdown [Neg:lowered] [Phos:phosphorylation] of [B].",
            ["E1 T3 Cause:T1 Theme:T4", "E2 T2 Theme:E1"],
            "A phosphorylates B",
        ),
        ("Kinase-dead [A] did not [Phos:phosphorylate] [B].", [CHAIN, "M1 Negation E1"], ""),
        ("[A] may [Pos:raise] [B].", [CHAIN, "M1 Speculation E1"], "A maybe increases B"),
    ],
)
def test_events_are_flattened(marked, events, expected):
    assert facts(marked, *events) == expected


LOST = [
    "[PTEN] knockdown",
    "[PTEN]-KD",
    "[PTEN-KD]",
    "si[PTEN]",
    "[siPTEN]",
    "[sh-PTEN]",
    "[PTEN siRNA]",
    "siRNA against [PTEN]",
    "[PTEN]-specific shRNAs",
    "Loss of endogenous [PTEN]",
    "[PTEN] deficiency",
    "[PTEN]-deficient cells",
    "[PTEN]−/− mice",
    "<i>[PTEN]</i><sup>-/-</sup> mice",
    "[PTEN]⁻/⁻ mice",
    "A [PTEN] inhibitor",
    "An inhibitor of [PTEN]",
    "Silencing [PTEN]",
    "Dominant-negative [PTEN]",
    "Knock-down of\n[PTEN]",
    "Cells lacking [PTEN]",
    "A neutralizing anti-[PTEN] antibody",
]


@pytest.mark.parametrize("cause", LOST)
@pytest.mark.parametrize("confidence", [None, 0.8])
def test_the_loss_of_a_protein_reverses_the_sign(cause, confidence):
    assert facts(f"{cause} [Pos:raised] [MYC].", CHAIN, confidence=confidence) == "PTEN decreases MYC"


@pytest.mark.parametrize(
    "marked",
    [
        "The inhibitor [A] [Pos:raised] [B].",
        "Overexpressed [A] [Pos:raised] [B].",
        "Inhibition of [A]-[Pos:induced] [B].",
        "Loss of [A], which [Pos:raises] [B].",
        "Loss of [A], an [Pos:activator] of [B].",
        "Cells died after knockdown. [A] [Pos:raised] [B].",
        "In psi [A] [Pos:raised] [B].",
    ],
)
def test_other_losses_reverse_nothing(marked):
    assert facts(marked, CHAIN) == "A increases B"


def test_a_loss_covers_a_list_of_names_but_not_the_next_subject():
    both = "E1 T3 Cause:T1 Theme:T4", "E2 T3 Cause:T2 Theme:T4"
    assert facts("Loss of [A] or [B] [Pos:raised] [C].", *both) == "A decreases C; B decreases C"
    assert facts("[A] and [B] siRNAs [Pos:raised] [C].", *both) == "A decreases C; B decreases C"
    assert facts("After loss of [A], [B] [Pos:raised] [C].", both[1]) == "B increases C"


def test_real_names_are_kept_whole_and_an_antibody_has_no_sign():
    for name in ("shp2", "14-3-3", "sirtuin 1", "siRNA", "plasminogen activator inhibitor"):
        assert facts(f"[{name}] [Pos:raised] [B].", CHAIN) == f"{name} increases B"
    assert facts("Anti-[CD3] [Pos:raised] [B].", CHAIN) == "CD3 regulates B"


@pytest.mark.parametrize(
    ("marked", "event", "expected"),
    [
        ("Knockdown of [A] markedly [Neg:lowered] [B].", "E1 T2 Theme:T3", "A increases B"),
        ("[A] siRNA led to an [Pos:increase] in [B].", "E1 T2 Theme:T3", "A decreases B"),
        ("Overexpression of [A] [Neg:lowered] [B].", "E1 T2 Theme:T3", "A decreases B"),
        ("[B] was [Pos:increased] by [A]-KD.", "E1 T2 Theme:T1", "A decreases B"),
        ("[B] was [Neg:lowered] in cells lacking [A].", "E1 T2 Theme:T1", "A increases B"),
        ("[A] rose, and drugs [Neg:lowered] [B].", "E1 T2 Theme:T3", ""),
        ("[B] [Pos:results] in loss of [A].", "E1 T2 Theme:T1", ""),
    ],
)
def test_an_experiment_stands_in_for_a_cause_that_a_model_missed(marked, event, expected):
    assert facts(marked, event, confidence=0.8) == expected
    assert facts(marked, event) == ""


@pytest.mark.parametrize(
    "marked",
    [
        "An [A]-independent [Pos:activation] of [B].",
        "An [IL4‐independent] [Pos:activation] of [B].",
        "An [A]- and [C]-independent [Pos:activation] of [B].",
        "Independently of [A], cells [Pos:activate] [B].",
    ],
)
def test_independence_asserts_nothing(marked):
    trigger, target = (3, 4) if "[C]" in marked else (2, 3)
    assert (
        facts(marked, f"E1 T{trigger} Cause:T1 Theme:T{target}", f"R1 Regulation Arg1:T1 Arg2:T{target}")
        == ""
    )


@pytest.mark.parametrize(
    ("marked", "is_marked", "expected"),
    [
        ("[A] not only [Pos:induces] [B] but also kills.", True, "A increases B"),
        ("[A] does not merely [Pos:induce] [B].", False, "A increases B"),
        ("[A], however, strongly [Pos:induced] [B].", True, "A increases B"),
        ("[A] [Pos:induced] [B] but not death.", True, "A increases B"),
        ("[A] [Pos:induced] death but not nuclear [B].", True, "A not increases B"),
        ("[A] had no [Reg:effect] on [B].", True, "A not regulates B"),
        ("[A] doesn’t [Pos:induce] [B].", False, "A not increases B"),
        ("[A] failed to [Pos:induce] [B].", False, "A not increases B"),
        ("[A] [Pos:induced] death but not [B].", False, "A not increases B"),
    ],
)
def test_a_models_negation_is_checked_against_the_words(marked, is_marked, expected):
    assert facts(marked, CHAIN, *["M1 Negation E1"] * is_marked, confidence=0.8) == expected


def test_a_persons_negation_stands_unless_it_is_not_only():
    assert facts("[A] spares [Pos:inducing] [B].", CHAIN, "M1 Negation E1") == "A not increases B"
    assert facts("[A] not only [Pos:induces] [B].", CHAIN, "M1 Negation E1") == "A increases B"


@pytest.mark.parametrize(
    ("text", "sites"),
    [
        *(
            (written, "S473")
            for written in ("Ser473", "Ser-473", "serine 473", "Ser(473)", "pS473", "SER 473")
        ),
        ("tyrosine residue 641", "Y641"),
        ("serines 32 and 36", "S32 S36"),
        ("Thr202/Tyr204", "T202 Y204"),
        ("Lys-5, -8, and -12", "K5 K8 K12"),
        ("H3K27me3", "K27"),
        ("Ser15 and 20 min later", "S15"),
        *((other, "") for other in ("tyrosine", "exon 2", "K63-linked", "S6K1", "V600E", "D10S541x", "E2")),
    ],
)
def test_sites_are_read_however_they_are_written(text, sites):
    assert " ".join(read_sites(text)) == sites


@pytest.mark.parametrize(
    ("rest", "site", "expected"),
    [
        ("at serines [Entity:32] and [Entity:36]", "Site:T5", ["S36"]),
        ("at [Entity:Ser<sup>473</sup>]", "Site:T4", ["S473"]),
        ("at Ser⁴⁷³ and Thr308", "", ["S473", "T308"]),
        ("on its hydrophobic motif (Ser473)", "", ["S473"]),
        ("on [Entity:tyrosine]", "Site:T4", [""]),
        ("and [C] at Ser9", "", [""]),
    ],
)
def test_each_site_has_a_row(rest, site, expected):
    rows = statement_rows(
        sentence(f"[A] [Phos:phosphorylates] [B] {rest}.", f"{CHAIN} {site}"), identify=False
    )
    assert [row.site for row in rows] == expected


def test_a_residue_that_a_tagger_took_for_a_protein_is_a_site():
    made = sentence(
        "[A] [Phos:phosphorylates] [B] at [Thr1462].", CHAIN, "E2 T2 Cause:T1 Theme:T4", confidence=0.9
    )
    found = replace(made, annotations=tuple(replace(a, confidence=0.9) for a in made.annotations))
    assert [(row.target, row.site) for row in statement_rows(found)] == [("B", "T1462")]


@pytest.mark.parametrize(
    ("type", "expected"),
    [
        ("Complex_formation", "binds"),
        ("Regulation_of_degradation", "regulates"),
        ("Catalysis_of_Phosphorylation", "phosphorylates"),
        ("Catalysis_of_deubiquitination", "modifies"),
        ("Other_catalysis_of_small_protein_removal", "modifies"),
        ("Negative_Correlation", "decreases"),
        ("stimulate", "increases"),
        ("Association", None),
    ],
)
def test_a_relation_has_its_types_meaning_and_its_roles_direction(type, expected):
    found = facts("Knockdown of [A] changed [B].", f"R1 {type} Arg2:T2 Arg1:T1")
    assert found == ("B binds A" if expected == "binds" else f"A {expected} B" if expected else "")


def test_an_event_and_a_relation_of_one_sentence_are_one_row():
    marked = "[A] [Phos:phosphorylates] [B] at [Entity:Ser9]. So [A] modifies [B]."
    relations = (
        f"R{n} Catalysis_of_phosphorylation Arg1:T{a} Arg2:T{b}" for n, a, b in [(1, 1, 3), (2, 5, 6)]
    )
    first, second = statement_rows(sentence(marked, f"{CHAIN} Site:T4", *relations, confidence=0.6))
    assert [(row.site, row.confidence) for row in (first, second)] == [("S9", 0.84), ("", 0.6)]
    assert second.sentence == "So A modifies B."


def test_an_event_counts_for_less_where_a_relation_detector_has_read_the_text():
    marked = "[A] [Pos:raises] [B]. [C] [Phos:phosphorylates] [D]. [E] binds [F]."
    events = "E1 T2 Cause:T1 Theme:T3", "E2 T5 Cause:T4 Theme:T6"

    def confidences(*relations, **options):
        rows = statement_rows(
            sentence(marked, *events, *relations, confidence=0.8), identify=False, **options
        )
        return {row.relation: row.confidence for row in rows}

    binding = "R1 Complex_formation Arg1:T7 Arg2:T8"
    assert confidences() == {"increases": 0.8, "phosphorylates": 0.8}
    assert confidences("R1 Coreference Arg1:T7 Arg2:T8") == confidences()
    assert confidences(binding) == {"phosphorylates": 0.8, "binds": 0.8}
    assert confidences(threshold=0.81) == {}
    assert confidences("R1 Positive_regulation Arg1:T1 Arg2:T3")["increases"] == 0.864
    alone, detected = (sentence(marked, *lines, confidence=0.8) for lines in (events, [binding]))
    assert "increases" not in {row.relation for row in statement_rows([alone, detected], identify=False)}


def test_a_sentences_phosphosites_go_to_its_only_predicted_substrate():
    marked = "Ser9, and not Lys4, is where [A] [Phos:phosphorylates] [B], like [C] ([B] S21A)."
    assert facts(marked, CHAIN, confidence=0.9) == "A phosphorylates B S9"
    assert facts(marked, CHAIN) == "A phosphorylates B", "an annotator would have marked it"
    for rest in ("in T47 cells (Fig. S3, Table S1)", "while [C] Ser47 and Thr8 stay", "unlike Ser47 of [C]"):
        assert facts(f"[A] [Phos:phosphorylates] [B] {rest}.", CHAIN, confidence=0.9).endswith(" B")
    two = facts(marked, CHAIN, "E2 T2 Cause:T1 Theme:T4", confidence=0.9)
    assert two == "A phosphorylates B; A phosphorylates C"


@pytest.mark.parametrize("name", ["si[A]", "[shA]", "[A]-KD"])
@pytest.mark.parametrize(
    ("type", "relation"),
    [("Positive_regulation", "decreases"), ("Catalysis_of_phosphorylation", "regulates")],
)
def test_a_mark_of_loss_that_the_detector_cannot_read_reverses_its_sign(name, type, relation):
    marked, line = f"{name.replace('A', 'AKT')} raised [B].", f"R1 {type} Arg1:T1 Arg2:T2"
    assert facts(marked, line, confidence=0.9) == f"AKT {relation} B"
    assert facts(marked, line) != f"AKT {relation} B", "a curator has read the mark"


def test_of_opposite_signs_for_two_mentions_the_more_confident_stays():
    marked, relation = "[A] [Pos:raises] [B].", "R1 Negative_regulation Arg1:T1 Arg2:T3"
    rows = statement_rows(sentence(marked, CHAIN, relation, confidence=0.95), identify=False)
    assert [row.relation for row in rows] == ["decreases"]


@pytest.mark.parametrize("cause", ["Knockdown of [A]", "[A] deficiency"])
def test_an_event_corrects_a_relation_that_overlooks_a_loss(cause):
    marked, relation = f"{cause} [Pos:raised] [B].", "R1 Positive_regulation Arg1:T1 Arg2:T3"
    assert facts(marked, CHAIN, relation, confidence=0.9) == "A decreases B"


def test_a_relation_does_not_assert_what_the_sentence_denies():
    marked, relation = "[A] did not [Binding:bind] [B].", "R1 Complex_formation Arg1:T3 Arg2:T1"
    assert (
        facts(marked, "E1 T2 Theme:T1 Theme2:T3", "M1 Negation E1", relation, confidence=0.6)
        == "A not binds B"
    )
    assert facts(marked, relation, confidence=0.6) == "B not binds A"


def test_a_model_that_pairs_a_protein_with_itself_is_believed_only_of_one_mention():
    alias = "[p53] [Binding:binds] [TP53].", "E1 T2 Theme:T1 Theme2:T3"
    assert [len(statement_rows(sentence(*alias, confidence=c))) for c in (None, 0.9)] == [1, 0]
    assert facts("[A] [Phos:autophosphorylates].", "E1 T2 Cause:T1 Theme:T1", confidence=0.9)


@pytest.mark.parametrize(
    ("trigger", "relation"),
    [
        ("Pos:phosphorylates", "phosphorylates"),
        ("Degradation:polyubiquitinates", "ubiquitinates"),
        ("Phos:deacetylates", "modifies"),
    ],
)
def test_a_modifications_word_overrules_a_models_type(trigger, relation):
    assert facts(f"[A] [{trigger}] [B].", CHAIN, confidence=0.8) == f"A {relation} B"


@pytest.mark.parametrize("names", ["MDM4/[2]", "CBL-MDM4/[2]", "MDMs 4 and [2]", "Mdm-1, -4 and [-2]"])
def test_the_end_of_a_name_in_a_list_is_identified_by_the_whole(names):
    document = sentence(f"[A] [Pos:raises] {names}.", CHAIN)
    assert [edge.target for edge in edge_rows(statement_rows(document))] == ["MDM2"]
    assert edge_rows(statement_rows(document, identify=False)) == []


def test_rows_have_identifiers_and_offsets_and_suit_pandas():
    document = sentence(
        "A 🧬 title.\n[siHDM2] [Pos:raised] [p53] and [Foo].", CHAIN, "E2 T2 Cause:T1 Theme:T4"
    )
    table = pd.DataFrame(statement_rows([document]))
    assert table[["source_id", "target_id"]].values.tolist() == [
        ["HGNC:6973", "HGNC:11998"],
        ["HGNC:6973", ""],
    ]
    row = table.iloc[0]
    for column in ("source", "target", "sentence"):
        assert document.text[row[f"{column}_start"] : row[f"{column}_end"]] == row[column]
    assert (row.source, row.confidence) == ("HDM2", 1.0)


def test_events_that_double_at_each_level_are_one_statement():
    made = sentence("[A] [Pos:raises] [B].")
    links = [(Link("Cause", "T1"), *[Link("Theme", f"E{n - 1}" if n else "T3")] * 2) for n in range(32)]
    events = (Event(f"E{n}", "Positive_regulation", "T2", each) for n, each in enumerate(links))
    assert len(statement_rows(replace(made, annotations=(*made.annotations, *events)))) == 1


WORDS = [
    "si",
    "-",
    " ",
    "\n",
    ". ",
    "not ",
    "<i>",
    "</sup>",
    "Ser9",
    "A",
    "§",
    "\0",
    "-/-",
    " at ",
    "&amp;",
    "²",
    "İ",
    "ſer1",
]


@given(st.lists(st.lists(st.sampled_from(WORDS), min_size=1).map("".join), min_size=7, max_size=7))
def test_any_words_give_rows_that_quote_the_text(pieces):
    spans = [Span(len("".join(pieces[:n])), len("".join(pieces[: n + 1]))) for n in (1, 3, 5)]
    mentions = [Mention(f"T{n}", "Protein", (span,), given=True) for n, span in enumerate(spans)]
    event = Event(
        "E1", "Phosphorylation", "T1", (Link("Cause", "T0"), Link("Theme", "T2"), Link("Site", "T1")), 0.5
    )
    text = "".join(pieces)
    for row in statement_rows(Document("1", text, (*mentions, event)), identify=False):
        assert row.sentence == text[row.sentence_start : row.sentence_end]
        assert row.sentence_start <= row.source_start < row.target_end <= row.sentence_end


def test_a_users_mapping_adds_to_the_default_and_wins(tmp_path):
    path = tmp_path / "mapping.yaml"
    path.write_text(
        "entities: {others: [Drug]}\nroles: {cause: Actor}\n"
        "events:\n  decreases: [Block*]\n  nothing: [Binding]\n",
        encoding="utf-8-sig",
    )
    assert facts("[Drug:X] [Blocking:stops] [B].", "E1 T2 Actor:T1 Theme:T3", mapping=path) == "X decreases B"
    assert facts("[A] [Pos:raises] [B].", CHAIN, mapping=path) == "A increases B"
    assert facts("[A] [Binding:binds] [B].", "E1 T2 Theme:T1 Theme2:T3", mapping=path) == ""


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("events:\n  raises: [Up]", ":2: there is no 'raises'; choose from: binds, increases"),
        ("events:\n  binds: [Up]\n  increases: [up]", ":3: up is already under binds"),
        ("entities: [Drug]", ":1: expected some of genes, others"),
        ("events: {binds: [[A]]}", ":1: expected the name of a type"),
        ("events: {binds: [A}", ":1: not valid YAML"),
    ],
)
def test_a_bad_mapping_is_refused_with_its_line(text, message, tmp_path):
    (path := tmp_path / "mapping.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_mapping(path)


def test_an_entity_that_is_no_gene_keeps_the_inputs_identifier(tmp_path):
    (tmp_path / "mapping.yaml").write_text("entities: {others: [Drug]}")
    made = document(
        "[T1 Drug Aspirin] lowers [T2 Protein p53].",
        "R1 Negative_regulation Arg1:T1 Arg2:T2",
        given=("Drug", "Protein"),
    )
    link = Normalization("N1", "Reference", "T1", "MESH:D001241", "", given=True)
    linked = replace(made, annotations=(*made.annotations, link))
    (row,) = statement_rows(linked, mapping=tmp_path / "mapping.yaml")
    assert (row.source_id, row.target_id) == ("MESH:D001241", "HGNC:11998")
