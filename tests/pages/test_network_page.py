"""The page of interactions in headless Chromium."""

import time
from itertools import combinations

import pytest
from sentences import statement

from bioevent import limits
from bioevent.interactions.folder import write_folder

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright: install the dev extra").expect

P53 = "HGNC:11998"
STATEMENTS = [
    statement("11111111", "MDM2 decreases TP53", 0.9, ids=("", P53)),
    statement("PMC22", "MDM2 decreases TP53", 0.5, ids=("", P53)),
    statement("notes", "MDM2 decreases TP53", negated=True, ids=("", P53)),
    statement("33333333", "MDM2 increases p53", 0.3, ids=("", P53)),
    statement("44444444", "ATM phosphorylates TP53", 0.8, "S15", ids=("", P53)),
    statement("44444444", "ATM binds IκBα", 0.7),
]


@pytest.fixture
def show(page, tmp_path):
    def show(statements):
        write_folder(tmp_path, "papers", [statements], None)
        page.goto((tmp_path / "index.html").as_uri())

    return show


def search(page, text):
    page.get_by_role("combobox").fill(text)
    page.keyboard.press("Enter")


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_gene_is_found_by_any_name_and_drawn_with_its_signs(page, show):
    show(STATEMENTS)
    search(page, "ikappab-alpha")
    expect(page.locator("#name")).to_have_text("IκBα")
    search(page, "P53")
    expect(page.locator("#name")).to_have_text("TP53")
    search(page, "IkBa")
    expect(page.locator("#name")).to_have_text("IκBα")
    search(page, "P53")
    expect(page.locator("#about")).to_have_text("HGNC:11998 · written p53")
    assert sorted(texts(page, ".node text")) == ["ATM", "MDM2"]
    assert sorted(texts(page, ".edge text")) == ["+", "+P", "−"]
    assert (page.locator(".edge.down .bar").count(), page.locator(".edge.disputed").count()) == (1, 2)
    page.go_back()
    expect(page.locator("#name")).to_have_text("IκBα")
    search(page, "BRCA1")
    expect(page.get_by_role("status").last).to_contain_text("No interaction of “BRCA1”")


def test_an_edge_opens_its_sentences_and_links(page, show):
    show(STATEMENTS)
    page.get_by_role("button", name="ATM phosphorylates TP53, 1 paper").locator("circle").click()
    expect(page.locator("#evidence .heading")).to_contain_text("at S15")
    page.locator("tr", has_text="MDM2 decreases TP53").click()
    assert texts(page, "#evidence .stance") == ["Says the opposite", "Denies it"]
    assert texts(page, "#evidence li:first-child mark") == ["MDM2", "TP53"]
    assert [link.get_attribute("href") for link in page.locator("#evidence a").all()] == [
        "https://pubmed.ncbi.nlm.nih.gov/11111111/",
        "https://pmc.ncbi.nlm.nih.gov/articles/PMC22/",
        "https://pubmed.ncbi.nlm.nih.gov/33333333/",
    ]


def test_the_keyboard_alone_reaches_the_sentences_and_the_next_gene(page, show):
    show(STATEMENTS)
    page.keyboard.press("Tab")
    page.keyboard.type("at")
    for key in ("ArrowDown", "Enter", *["Tab"] * 6, "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#evidence:focus h2")).to_contain_text("ATM phosphorylates TP53")
    for key in ("Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#name:focus")).to_have_text("TP53")


def test_filters_hide_edges(page, show):
    show(STATEMENTS)
    page.get_by_role("slider").fill("0.5")
    page.get_by_role("checkbox", name="phosphorylates").uncheck()
    assert texts(page, "tbody button") == ["−MDM2 decreases TP53"]
    expect(page.locator("#notice")).to_contain_text("The filters hide 2 more")
    page.get_by_role("slider").fill("1")
    expect(page.locator("#evidence")).to_be_hidden()


def test_text_stays_text(page, show):
    name = "🧬</script><!--<img/src=x/onerror=console.error(1)>&amp;\"'%"
    show([statement(name, f"{name} binds B")])
    search(page, "onerror")
    page.reload()
    assert texts(page, "#name, mark") == [name, name, "B"]


def test_a_page_without_edges_says_so(page, show):
    show([statement("1", "A binds B", negated=True)])
    expect(page.locator("#notice")).to_contain_text("No interaction is asserted")


@pytest.mark.parametrize("partners", [1, 2, 5, 9, 14])
@pytest.mark.parametrize("relations", [["binds"], ["binds", "increases", "phosphorylates"]])
def test_no_name_or_sign_covers_another_or_leaves_a_phone(page, show, partners, relations):
    show(
        [statement("1", f"HUB {r} PARTNER{n}") for n in range(partners) for r in relations[: 1 + 2 * (n % 2)]]
    )
    boxes = [shape.bounding_box() for shape in page.locator(".node rect, .edge circle").all()]
    for a, b in combinations(boxes, 2):
        assert any(
            max(a[at], b[at]) > min(a[at] + a[size], b[at] + b[size]) - 8
            for at, size in (("x", "width"), ("y", "height"))
        )
    page.set_viewport_size({"width": 360, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_page_past_its_limits_says_what_it_leaves_out(page, show, monkeypatch):
    monkeypatch.setattr(limits, "MAX_NETWORK_STATEMENTS", limits.MAX_EDGE_SENTENCES)
    show([statement("x", "A binds C"), *(statement(f"p{n}", "A binds B") for n in range(130))])
    expect(page.locator("header")).to_contain_text("The 1 best supported of 2 interactions")
    expect(page.locator("#evidence")).to_contain_text("30 more are in statements.csv")


@pytest.mark.slow
def test_a_hundred_thousand_statements_stay_quick(page, show):
    filler = ", as we show in resting cells from healthy donors and by several methods" * 2
    rows = (statement(f"{10**7 + n // 4}", f"G{n % 97} increases H{n % 9973}") for n in range(100_000))
    show([row._replace(sentence=row.sentence + filler) for row in rows])
    expect(page.locator("header")).to_contain_text("100,000 interactions among")
    start = time.monotonic()
    search(page, "G96")
    expect(page.locator("#notice")).to_contain_text("G96 has 1,030 interactions")
    page.get_by_role("button", name="Show more").click()
    page.locator("tbody tr").nth(99).click()
    expect(page.locator("blockquote")).to_contain_text("G96 increases")
    assert time.monotonic() - start < 10
