"""The pages in headless Chromium."""

import re
from dataclasses import replace
from pathlib import Path

import pytest
from drawn import ANSWER, GOLD, SCORER
from markup import document

from bioevent.annotation.document import Attribute, Document, Event, Link, Mention, Note, Relation, Span
from bioevent.formats.folder import read_answers, read_folder
from bioevent.pages.comparison import Side
from bioevent.pages.report import write_run_pages
from bioevent.pages.viewer import viewer_page
from bioevent.scoring.scorer import Scorer

playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright: install the dev extra")
expect = playwright.expect

OVERLAPS = Path(__file__).with_name("overlaps.js").read_text(encoding="utf-8")
HOSTILE = "</script><!--<img/src=x/onerror=console.error(1)>&amp;\"'</iframe></title>"
PHONE, DESKTOP = 360, 1200


@pytest.fixture
def show(page, tmp_path):
    """Opens the viewer of documents alone."""

    def show(*documents, width=DESKTOP):
        path = tmp_path / "view.html"
        path.write_text(viewer_page(documents[0].id, "", [[Side(d, {})] for d in documents]), "utf-8")
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(path.as_uri())

    return show


@pytest.fixture
def show_run(page, tmp_path):
    """Opens one of the pages of a run."""

    def show_run(name, gold=(GOLD,), answers=(ANSWER,), scorer=SCORER):
        by_id = {answer.id: answer for answer in answers}
        report = scorer.score(gold, by_id)
        write_run_pages(tmp_path, gold[0].id, gold, by_id, scorer, report)
        page.goto((tmp_path / name).as_uri())
        return report

    return show_run


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_each_kind_of_annotation_is_drawn(page, show):
    show(GOLD)
    assert texts(page, ".box.event") == ["Phosphorylation 0.87", "Regulation", "Binding"]
    assert texts(page, "g.attribute") == ["Species=human", "Negation"]
    assert sorted(texts(page, ".label.event")) == ["Cause", "Theme", "Theme", "Theme"]
    assert texts(page, ".label.relation") == ["Partner → STAT6", "Partner ← TRAF2"]
    assert texts(page, ".sentence p") == ["Nothing is marked here. "]

    page.locator(".box", has_text="Regulation").focus()
    nested = "E2 Regulation “inhibits” (Theme: CD40, Cause: Phosphorylation “phosphorylation” (Theme: TRAF2))"
    assert texts(page, "#details p") == [nested, "Negation"]
    assert texts(page, ".box.lit") == ["Protein", "Phosphorylation 0.87", "Regulation"]


def test_a_mention_after_astral_characters_is_marked_on_its_own_word(page, show):
    show(GOLD)
    word = page.locator(".words tspan").get_by_text("TRAF2", exact=True).bounding_box()
    span = page.locator(".span.entity").nth(1).bounding_box()
    assert (span["x"], span["width"]) == pytest.approx((word["x"], word["width"]), abs=3)


def test_verdicts_are_written_as_well_as_coloured(page, show_run):
    show_run("predictions.html")
    gold, answer = (f".sentence:first-of-type .panel:nth-child({side})" for side in (1, 2))
    assert texts(page, f"{gold} .box.event") == ["✓ Phosphorylation 0.87", "○ Regulation"]
    assert texts(page, f"{answer} .box.event") == ["✓ Phosphorylation 0.87", "✗ Regulation"]
    assert texts(page, f"{answer} g.attribute") == ["✗ Species=mouse"]
    assert texts(page, f"{answer} .label.relation") == ["✗ Partner", "✓ Partner → STAT6"]
    assert texts(page, "[data-kind=event] .badge") == ["✓ 1 right", "○ 2 missed", "✗ 2 spurious"]


def test_filters_combine_survive_a_reload_and_clear(page, show_run):
    show_run("predictions.html")
    page.select_option("[name=error]", "wrong type")
    missed = "○ missed Binding “binds” (Theme: STAT6) wrong type"
    assert texts(page, ".errors li") == [missed, "✗ spurious Localization “binds” (Theme: STAT6) wrong type"]
    page.select_option("[name=verdict]", "missed")
    page.reload()
    assert texts(page, ".errors li") == [missed]
    page.select_option("[name=type]", "Regulation")
    assert texts(page, "#summary") == ["Nothing matches these filters."]

    page.click("[type=reset]")
    expect(page.locator(".sentence")).to_have_count(3)
    page.fill("[name=text]", "NOTHING is")
    assert texts(page, ".sentence") == ["Nothing is marked here. "]


def test_the_report_links_to_the_viewer_with_a_filter_set(page, show_run):
    page.set_viewport_size({"width": PHONE, "height": 800})
    show_run("report.html")
    assert page.evaluate(OVERLAPS) == []
    page.get_by_role("link", name="Binding").click()
    expect(page.locator(".errors li")).to_have_text(["○ missed Binding “binds” (Theme: STAT6) wrong type"])


def test_the_report_s_plots_have_titles_in_a_fixed_order_and_the_viewer_links_back(page, show_run, tmp_path):
    model = "epoch,train/l1,train/l2,train/loss\n1,4,2,6\n"
    logs = {
        "syntax.parser": "epoch,train/loss\n1,60\n",
        "Binding-seed1": model,
        "entity.tagger": "epoch,train/loss\n1,2\n",
        "all-seed2": "devel/documents,devel/event_f1,epoch,train/l1\n,,1,4\n9,41.5,2,3\n9,58.5,3,2\n",
        "all-seed1": model,
    }
    for stage, table in logs.items():
        (folder := tmp_path / "logs" / stage / "version_0").mkdir(parents=True)
        (folder / "metrics.csv").write_text(table)
    show_run("predictions.html")
    page.get_by_role("link", name="Back to the report").click()
    expect(page.locator("figcaption b")).to_have_text(
        [
            "F1 on doc: the model of all types, seed 2",
            "Training loss: the model of all types, seed 1",
            "Training loss: the model of all types, seed 2",
            "Training loss: the Binding model, seed 1",
            "Training loss: the entity tagger",
            "Training loss: the parser",
        ]
    )
    assert texts(page, "figure:first-child .key") == ["events: 58.5"]
    assert page.locator("figure:first-child circle").count() == 2


def test_the_missed_filter_keeps_the_rival_prediction_and_fades_the_rest(page, show_run):
    text = "[T1 Protein A] shows {} to [T2 Protein B], which is [T4 Gene_expression made]."
    events = "E1 Binding:T3 Theme:T1 Theme2:T2", "E2 Gene_expression:T4 Theme:T2"
    gold = document(text.format("very direct [T3 Binding binding]"), *events)
    answer = document(text.format("[T3 Binding very direct binding]"), *events)
    show_run("predictions.html", [gold], [answer])
    page.select_option("[name=verdict]", "missed")
    assert texts(page, ".errors li") == ["○ missed Binding “binding” (Theme: A, Theme2: B) trigger span"]
    assert texts(page, ".box.dimmed") == ["✓ Gene_expression"] * 2
    assert texts(page, "#summary .badge") == ["○ 1 missed"]


def test_a_filter_keeps_both_ends_of_a_relation_across_sentences(page, show):
    show(GOLD)
    page.select_option("[name=type]", "Partner")
    assert texts(page, ".label:not(.dimmed)") == ["Partner → STAT6", "Partner ← TRAF2"]
    assert texts(page, ".box:not(.dimmed)") == ["Protein", "Protein"]
    assert texts(page, "#summary > span") == ["2 sentences in 1 document", "1 relation"]


def test_an_arc_that_leaves_the_edge_names_its_other_end(page, show):
    # Some of these triggers fall at the very end of a line.
    sentences = (f"It {'is ' * n}[T2 Binding bound] {'to it ' * 9}[T1 Protein TRAF2]." for n in range(8, 18))
    show(*(document(s, "E1 Binding:T2 Theme:T1", id=str(n)) for n, s in enumerate(sentences)), width=PHONE)
    assert texts(page, ".label") == ["Theme → TRAF2", "Theme ← bound"] * 10
    assert page.evaluate(OVERLAPS) == []


def test_a_description_marks_the_nesting_that_it_leaves_out(page, show):
    text = "[T1 Regulation Loss] [T2 Regulation blocks] [T3 Binding binding] of [T4 Protein A]."
    show(document(text, "E1 Regulation:T1 Theme:E2", "E2 Regulation:T2 Theme:E3", "E3 Binding:T3 Theme:T4"))
    page.locator(".box").nth(1).focus()
    nested = "E1 Regulation “Loss” (Theme: Regulation “blocks” (Theme: Binding “binding” (…)))"
    assert texts(page, "#details p") == [nested]


def test_search_marks_its_hits_ignores_outer_spaces_and_finds_ids(page, show):
    show(GOLD, Document("PMID-7", "Is (a+b)\nhere?"))
    page.fill("[name=text]", "  traf2 ")
    word = page.locator(".words tspan").get_by_text("TRAF2", exact=True).bounding_box()
    hit = page.locator(".hit").bounding_box()
    assert (hit["x"], hit["width"]) == pytest.approx((word["x"], word["width"]), abs=3)
    page.fill("[name=text]", "(A+B) here")
    assert texts(page, "mark") == ["(a+b)\nhere"]
    page.fill("[name=text]", "pmid-7")
    assert texts(page, "h2 mark, .sentence") == ["PMID-7", "Is (a+b)\nhere?"]


def test_a_link_with_an_unknown_filter_says_so(page, show):
    show(GOLD)
    notice = page.get_by_role("alert")
    expect(notice).to_be_hidden()
    page.goto(f"{page.url}#type=Bindng&colour=red&text=STAT6")
    expect(notice).to_contain_text("“type=Bindng” is unknown")
    assert re.findall("“(.*?)”", notice.text_content()) == ["type=Bindng", "colour=red"]
    assert page.locator(".sentence").count() == 1
    page.select_option("[name=type]", "Binding")
    expect(notice).to_be_hidden()


def test_the_keyboard_reaches_relations_and_attributes(page, show):
    show(GOLD)
    page.focus("[type=reset]")
    reached = set()
    for _ in range(8):
        page.keyboard.press("Tab")
        reached.add(page.text_content("#details b"))
    assert {"R1", "A1", "M1"} < reached


@pytest.mark.parametrize(("key", "start", "y"), [("Shift+Tab", 21, 5), ("Tab", 19, 770)])
def test_the_focused_box_is_behind_neither_the_filters_nor_the_details(page, show, key, start, y):
    show(*(replace(GOLD, id=f"doc{number}") for number in range(20)))
    page.locator(".sentence").last.scroll_into_view_if_needed()
    shapes = page.locator("svg [tabindex]")
    shapes.nth(start).focus()
    shapes.nth(20).evaluate("(shape, y) => scrollBy(0, shape.getBoundingClientRect().y - y)", y)
    page.keyboard.press(key)
    form, focused, details = (page.locator(name).bounding_box() for name in ("form", ":focus", "#details"))
    assert form["y"] + form["height"] < focused["y"] < details["y"] - focused["height"]


def test_printing_draws_every_sentence_that_the_filters_keep(page, show):
    show(*(replace(GOLD, id=f"doc{number}") for number in range(60)))
    page.select_option("[name=type]", "Binding")
    assert page.locator(".sentence").count() < 60
    width = page.locator("svg").first.get_attribute("width")
    page.pdf(page_ranges="1")
    assert page.locator(".sentence svg").count() == 60
    expect(page.locator("svg").first).to_have_attribute("width", width)


def test_sentences_are_drawn_only_as_far_as_the_page_is_scrolled(page, show):
    show(*(replace(GOLD, id=f"doc{number}") for number in range(200)))
    assert texts(page, "#summary > :first-child") == ["600 sentences in 200 documents"]
    drawn = page.locator(".sentence").count()
    assert drawn < 60
    page.locator(".sentence").last.scroll_into_view_if_needed()
    expect(page.locator(".sentence").nth(drawn)).to_be_attached()
    page.select_option("[name=document]", "doc199")
    assert texts(page, "h2") == ["doc199"]


def hostile_document():
    link = Link(HOSTILE, "T1")
    annotations = (
        Mention("T1", HOSTILE, (Span(0, len(HOSTILE)),), given=True),
        Mention("T2", HOSTILE, (Span(0, 9),)),
        Event(HOSTILE, HOSTILE, "T2", (link,)),
        Relation("R1", HOSTILE, (link, link)),
        Attribute("A1", HOSTILE, "T1", HOSTILE),
        Note("#1", "Note", HOSTILE, HOSTILE),
    )
    return Document(HOSTILE, HOSTILE, annotations)


def test_markup_stays_text(page, show_run, tmp_path):
    hostile = hostile_document()
    show_run("predictions.html", [hostile], [hostile.without_answers()])
    page.locator(".box.event").focus()
    assert page.title() == HOSTILE
    assert texts(page, "h1, h2, .words") == [HOSTILE] * 4
    assert HOSTILE in texts(page, "#details p")
    assert page.locator("img").count() == 0

    page.goto((tmp_path / "report.html").as_uri())
    assert HOSTILE in texts(page, "td a")
    assert page.locator("img, script").count() == 0


def test_documents_in_one_notebook_keep_to_their_own_frames(page, tmp_path):
    cells = "".join(doc._repr_html_() for doc in (GOLD, hostile_document(), GOLD))
    (tmp_path / "notebook.html").write_text(f'<!doctype html><meta charset="utf-8">{cells}', "utf-8")
    page.goto((tmp_path / "notebook.html").as_uri())
    frames = page.frames[1:]
    assert [texts(frame, "h2") for frame in frames] == [["doc"], [HOSTILE], ["doc"]]
    assert [frame.locator(".box.event").count() for frame in frames] == [3, 1, 3]
    assert page.locator("img, script, style").count() == 0
    height = frames[0].evaluate("Math.ceil(document.body.getBoundingClientRect().height)")
    expect(page.locator("iframe").first).to_have_css("height", f"{height}px")


def crowded_document():
    """Shared triggers, nesting, a name and a word wider than a phone, and a discontinuous entity."""
    names = ", ".join(f"[T{number} Protein IL-{number}]" for number in range(1, 7))
    crowded = document(
        f"[T7 Protein {'very long name ' * 9}]-[T8 Positive_regulation induced] [T9 Gene_expression release] "
        f"of {names} and {'ACGT' * 40} is [T10 {'Long_type' * 9} seen].",
        *(f"E{n} Gene_expression:T9 Theme:T{n}" for n in range(1, 7)),
        *(f"E1{n} Positive_regulation:T8 Theme:E{n} Cause:T7" for n in range(1, 7)),
        *("E20 Regulation:T9 Theme:E1", f"E21 {'Long_type' * 9}:T10 {'Role' * 20}:E11", "M1 Negation E3"),
    )
    pieces = Mention("T11", "Protein", (Span(0, 4), Span(10, 14)), given=True)
    return replace(crowded, annotations=(*crowded.annotations, pieces))


def test_nothing_overlaps_when_a_crowded_sentence_is_wrapped_again(page, show):
    show(crowded_document())
    assert page.locator(".box").count() == 22
    assert page.evaluate(OVERLAPS) == []
    wide = page.locator("svg").get_attribute("width")
    page.set_viewport_size({"width": PHONE, "height": 800})
    expect(page.locator("svg")).not_to_have_attribute("width", wide)
    assert page.evaluate(OVERLAPS) == []


def test_a_sentence_with_too_much_to_draw_says_so(page, show):
    events = (f"E{number} Binding:T2 Theme:T1" for number in range(400))
    show(document("[T1 Protein A] [T2 Binding binds].", *events), Document("empty", ""))
    assert "more than 600 boxes and arcs" in page.locator(".sentence").first.text_content()


@pytest.mark.parametrize(
    ("corpus", "name", "width"),
    [("ge11", "PMID-9794375", PHONE), ("cg13", "PMID-18021292", DESKTOP), ("e3c", "EN100046", PHONE)],
)
def test_nothing_overlaps_in_dense_real_documents(page, show, data, corpus, name, width):
    show(*read_folder(data / "corpora" / corpus / "devel", pattern=name), width=width)
    assert page.locator(".label").count() > 10
    assert page.evaluate(OVERLAPS) == []


def test_the_page_counts_as_the_scorer_does(page, show_run, data):
    gold = read_folder(data / "corpora/ge11/devel", pattern="PMID-9[67]*")
    answers = read_answers(data / "scoring/ge11", gold).values()
    events = show_run("predictions.html", gold, answers, Scorer("genia", 1, "approximate")).events
    assert texts(page, "[data-kind=event] .badge") == [
        f"✓ {events.answer_matched} right",
        f"○ {events.gold - events.gold_matched} missed",
        f"✗ {events.answer - events.answer_matched} spurious",
    ]
