"""Files as editors save them give the clean file's document."""

import pytest
from formats.example import A1, A2, BRAT, STANDOFF, TEXT

from bioevent.formats.folder import read_folder

SAVINGS = {
    "byte-order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "both": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
}
ANNOTATION_SAVINGS = SAVINGS | {
    "blank lines": lambda text: "\n" + text.replace("\n", "\n \t\n\n"),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "trailing tabs": lambda text: text.replace("\n", "\t\n"),
    "no final newline": lambda text: text.rstrip("\n"),
    "joined files": lambda text: text.replace("\n", "\n\ufeff"),
}


@pytest.mark.parametrize("clean", [STANDOFF, BRAT])
@pytest.mark.parametrize("saving", ANNOTATION_SAVINGS)
def test_annotation_files(save, clean, saving):
    files = {name: ANNOTATION_SAVINGS[saving](content) for name, content in clean.items()} | {"d.txt": TEXT}
    assert read_folder(save(files)) == read_folder(save(clean))


@pytest.mark.parametrize("saving", SAVINGS)
def test_a_text_saved_again_after_annotation(save, saving):
    assert read_folder(save(STANDOFF | {"d.txt": SAVINGS[saving](TEXT)})) == read_folder(save(STANDOFF))


@pytest.mark.parametrize("counted", SAVINGS)
def test_offsets_may_count_the_mark_or_the_carriage_returns(save, counted):
    text = SAVINGS[counted](TEXT)
    lines = f"T1\tProtein {text.index('CD40')} {text.index('CD40') + 4}\tCD40\n"
    lines += f"T2\tProtein {text.index('TNF')} {text.index('TNF') + 3}\tTNF\n"
    [document] = read_folder(save({"d.txt": SAVINGS["both"](TEXT), "d.ann": lines}))
    assert document.text == text


def test_a_text_stays_as_saved_when_the_quotes_fit_either_way(save):
    text = SAVINGS["CRLF"](TEXT)
    assert read_folder(save({"d.txt": text, "d.ann": A1.splitlines()[0]}))[0].text == text


def test_only_a_newline_ends_a_line(save):
    [document] = read_folder(save({"d.txt": "a\u2028b\fc\x85d", "d.ann": "T1\tX 0 7\ta\u2028b\fc\x85d"}))
    assert document.quote(document.entities[0]) == document.text


def test_a_trimmed_quote_still_fits(save):
    [document] = read_folder(save(BRAT | {"d.ann": A1 + A2 + "T6\tProtein 33 39\tTRAF2\n"}))
    assert document.quote(document.mentions["T6"]) == "TRAF2 "
