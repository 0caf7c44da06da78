"""What each reader of literature takes from a record, and what archives and update files do."""

import gzip
import json
import logging
import random
import subprocess
import sys

import pytest
from formats.literature import PAPERS, WRITERS, medline, pubmed, tar, texts
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import bioevent
from bioevent.annotation.document import Document
from bioevent.errors import InputError
from bioevent.formats.inputs import iter_documents, iter_outcomes, iter_texts, iter_with_answers

reading = settings(
    max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
)
WORDS = ["TRAF2", "κB", "🧬", "a<b&c", '"x', "a,b;c", "AB", "-", "1|t|", "thin\u2009space", "[1]", "{"]
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join)
papers = st.lists(st.tuples(sentences, sentences).map("\n".join), min_size=1, max_size=3).map(
    lambda found: [(str(id), text) for id, text in enumerate(found, 1)]
)
savings = st.sampled_from(
    [
        str.encode,
        lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode(),
        lambda text: gzip.compress(tar({"x/a": text})),
        lambda text: tar({"a.gz": gzip.compress(text.encode())}),
    ]
)


@pytest.fixture
def read(save):
    """Each document's id and text, and each error's message."""

    def read(content, name="a.txt"):
        outcomes = iter_outcomes(save({name: content}) / name)
        return [(o.id, o.text) if isinstance(o, Document) else str(o).split("/")[-1] for o in outcomes]

    return read


@pytest.mark.parametrize("format", WRITERS)
@reading
@given(papers, savings)
def test_papers_read_back_however_saved(read, format, papers, saving):
    assert read(saving(WRITERS[format](papers))) == papers


@pytest.mark.parametrize("format", [*WRITERS, "tar"])
@reading
@given(st.integers(0, 2000), st.integers(0, 30), st.binary(max_size=3))
def test_damage_spoils_no_other_file(save, format, place, length, noise):
    data = tar({"a": medline(PAPERS)}) if format == "tar" else WRITERS[format](PAPERS).encode()
    place %= len(data)
    files = {"a.txt": data[:place] + noise + data[place + length :], "z.jsonl": '{"id": "z", "text": ""}'}
    assert list(iter_outcomes(save(files)))[-1] == Document("z", "", raw=True)


def test_importing_the_readers_loads_no_heavy_library():
    code = "import sys, bioevent.formats.inputs; assert not {'numpy', 'torch'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def deletion(*ids):
    pmids = "".join(f'<PMID Version="1">{id}</PMID>' for id in ids)
    return f"<DeleteCitation>{pmids}</DeleteCitation>"


@reading
@given(st.lists(st.tuples(*[st.sets(st.sampled_from("12345"))] * 2), min_size=1, max_size=4), st.integers())
def test_updates_give_what_applying_them_in_turn_would(save, changes, seed):
    files, current = {}, {}
    for number, (revised, deleted) in enumerate(changes, 8):
        records = [(id, f"Version\n{number}") for id in sorted(revised)]
        files[f"update{number}.xml"] = pubmed(records, deletion(*deleted))
        current = {id: text for id, text in (current | dict(records)).items() if id not in deleted}
    shuffled = dict(random.Random(seed).sample(sorted(files.items()), len(files)))
    for path in (save(files), save({"a.tar": tar(shuffled)}) / "a.tar"):
        assert sorted(texts(path)) == sorted(current.items())
        assert texts(path) == texts(path)


def test_updates_are_counted_and_go_by_nlms_numbers(save, caplog):
    caplog.set_level(logging.INFO)
    new = [("1", "New\ntext")]
    files = {"daily/pubmed25n1275.xml": pubmed(new, deletion(2)), "full/pubmed25n0001.xml": pubmed(PAPERS)}
    assert texts(save(files)) == new
    assert "1 PubMed record(s) that have a newer version, and 1 that were deleted" in caplog.text


def test_the_date_of_revision_counts_before_the_files_name(save):
    new = [("1", "New\ntext")]
    files = {"new.xml": pubmed(new, revised=2025), "old.xml": pubmed(PAPERS[:1], revised=2021)}
    assert texts(save(files)) == new


def test_of_several_records_in_one_file_the_last_counts(read):
    new = ("1", "New\ntext")
    assert read(pubmed([*PAPERS, PAPERS[0], new])) == [PAPERS[1], new]
    assert read(pubmed([*PAPERS, new], deletion(1))) == [PAPERS[1]]


def test_updates_are_found_all_through_a_long_file(save):
    old, new = ([(str(id), f"{word}\n{'x' * 300}") for id in range(1000)] for word in ("Old", "New"))
    assert texts(save({"1.xml": pubmed(old), "2.xml": pubmed(new)})) == new


def test_another_abstract_counts_only_in_english_and_if_there_is_no_other(read):
    others = "".join(
        f"<OtherAbstract Language='{code}'><AbstractText>In {code}.</AbstractText></OtherAbstract>"
        for code in ("fre", "eng")
    )
    content = pubmed([("1", "A\n"), ("2", "B\nOwn.")]).replace("</Article>", f"</Article>{others}")
    expected = [("1", "A\nIn eng."), ("2", "B\nOwn.")]
    assert read(content) == expected
    others = "OAB - In fre.\nOABL- fre\nOAB - In eng.\nOABL- eng\n"
    assert read(f"PMID- 1\nTI  - A\n{others}\nPMID- 2\nTI  - B\nAB  - Own.\n{others}") == expected


@pytest.mark.parametrize("format", ["pubmed", "jats"])
@pytest.mark.parametrize("fault", ["", "</x>", "& "])
@reading
@given(st.integers(60, 400))
def test_a_fault_in_xml_never_gives_half_a_record(read, format, fault, place):
    content = WRITERS[format](PAPERS)
    *documents, error = read(content[:place] + (fault and fault + content[place:]))
    assert documents == PAPERS[: len(documents)]
    assert "not well-formed" in error


def test_downloads_joined_in_one_file_are_named_as_such(read):
    first, *_, error = read(pubmed(PAPERS) + pubmed([]))
    assert first == PAPERS[0]
    assert error.endswith("start each download in a file of its own")


def test_books(read):
    book = (
        "<PubmedBookArticleSet><PubmedBookArticle><BookDocument><PMID>1</PMID><Book><BookTitle>Book</BookTitle>"
        "</Book><ArticleTitle>Chapter</ArticleTitle><Abstract><AbstractText>Text.</AbstractText></Abstract>"
        "</BookDocument></PubmedBookArticle></PubmedBookArticleSet>"
    )
    assert read(book) == read("PMID- 1\nBTI - Book\nTI  - Chapter\nAB  - Text.") == [("1", "Chapter\nText.")]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("PMID- 2\n", "", "a.txt:8: the record has no PMID"),
        ("TI  - B", "B", "a.txt:9: malformed line 'B'"),
        ("TI  - B", "TI  - \udcb5", "a.txt:9: not UTF-8"),
    ],
)
def test_a_bad_medline_record_spoils_no_other(read, old, new, message):
    content = medline([("1", "A\nx"), ("2", "B\ny"), ("3", "C\nz")]).replace(old, new)
    first, error, last = read(content.encode(errors="surrogateescape"))
    assert (first, error[: len(message)], last) == (("1", "A\nx"), message, ("3", "C\nz"))


def article(body, ids='<article-id pub-id-type="pmid">1</article-id>', rest=""):
    return (
        '<!DOCTYPE article PUBLIC "-//NLM//DTD JATS" "JATS.dtd">'
        f"<article><front><article-meta>{ids}</article-meta></front><body>{body}</body>{rest}</article>"
    )


@pytest.mark.parametrize(
    ("paragraph", "text"),
    [
        ("CD40@ binds.", "CD40 binds."),
        ("CD40<sup>@,@-5</sup> binds Ca<sup>2+</sup>.@", "CD40 binds Ca2+."),
        ("CD40 [@, @–@], TRAF2 (@; @).", "CD40, TRAF2."),
        ("CD40 [@], [@] binds (<xref ref-type='fig'>Fig. 1</xref>; @).", "CD40 binds (Fig. 1)."),
        ("It binds.@CD40@does.", "It binds. CD40 does."),
        ("CD40<xref rid='R1'>Lee</xref> binds<xref ref-type='fn'>a</xref>.", "CD40 binds."),
        ("TNF-&alpha;\n  <italic>binds</italic>.", "TNF-α binds."),
        ("It <fig><label>1</label><caption><p>A gel.</p></caption></fig>binds.", "It binds.\nA gel."),
        ("Two:<list><list-item><p>A</p></list-item><list-item><p>B</p></list-item></list>", "Two:\nA\nB"),
        ("x<inline-formula><tex-math>\\begin{document}</tex-math></inline-formula> rose.", "x rose."),
    ],
)
def test_a_jats_paragraph(read, paragraph, text):
    paragraph = paragraph.replace("@", '<xref ref-type="bibr">12</xref>')
    references = "<back><ref-list><ref id='R1'><mixed-citation>FOXP3</mixed-citation></ref></ref-list></back>"
    assert read(article(f"<p>{paragraph}</p>", rest=references)) == [("1", text)]


def test_jats_has_headings_and_captions_but_no_cells_thanks_or_reviews(read):
    table = (
        "<table-wrap><caption><title>Doses</title></caption><table><tr><td>5</td></tr></table></table-wrap>"
    )
    rest = (
        f"<back><ack><p>Thanks.</p></ack></back><floats-group>{table}</floats-group>"
        "<sub-article><body><p>A review.</p></body></sub-article>"
    )
    body = "<sec><label>2.</label><title>Results</title><p>It binds.</p></sec>"
    assert read(article(body, rest=rest)) == [("1", "Results\nIt binds.\nDoses")]


@pytest.mark.parametrize(
    ("type", "value", "id"), [("pmc", "7", "PMC7"), ("pmcid", "PMC7", "PMC7"), ("other", "7", "a")]
)
def test_a_jats_article_without_a_pmid(read, type, value, id):
    assert read(article("", f'<article-id pub-id-type="{type}">{value}</article-id>')) == [(id, "")]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('ID,Text\n7,"One,\n\n""two"""\n', [("7", 'One,\n\n"two"')]),
        ("My search;;\n;;\nPubMed ID ; TITLE ;abstract\n7;A;B\n;;\n", [("7", "A\nB")]),
        ("sep=;\n;pmid;title;abstract\n0;7.0;A;NA\n", [("7", "A")]),
        ("text\nOne; two.\n\nThree.\n", [("a-2", "One; two."), ("a-4", "Three.")]),
        (
            'id\ttext\n7\t"Cold" tumours\n8\t"Open\n9\tC\n',
            [("7", '"Cold" tumours'), ("8", '"Open'), ("9", "C")],
        ),
        ("id,text,year\n7,A\n\ufeffid,text,year\n8,B,1,,\n", [("7", "A"), ("8", "B")]),
        ('id\ttext\n7\t"Open\n8\tand 5"\n9\t"A\nB"\n', [("7", '"Open'), ("8", 'and 5"'), ("9", "A\nB")]),
        ("pmid,text\n1.23E+02,A\n\uff17,B\n", [("123", "A"), ("7", "B")]),
        ("pmid,pmcid,text\n,7,A\n", [("PMC7", "A")]),
    ],
)
def test_tables_as_spreadsheets_save_them(read, content, expected):
    assert read(content, "a.csv") == expected


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("2,A, B", "the row has 3 cell(s)"),
        ("2", "the row has 1 cell(s)"),
        ('2,"A" B', "a quote is not closed, or is inside a cell"),
        ("9.0E+07,A", "\"pmid\" is '9.0E+07'"),
        ("9e+07,A", "\"pmid\" is '9e+07'"),
        ('"90,000,001",A', "\"pmid\" is '90,000,001'"),
        ("2,\udcb5", "not UTF-8"),
    ],
)
def test_a_bad_row_spoils_no_other(read, row, message):
    first, error, last = read(f'pmid,text\n1,"A\nB"\n{row}\n3,C\n'.encode(errors="surrogateescape"))
    assert (first, last) == (("1", "A\nB"), ("3", "C"))
    assert error.startswith(f"a.txt:4: {message}")


@pytest.mark.parametrize("content", ["PMID,Title,Authors\n1,A,Lee\n", '{"PMID": 1, "Title": "A"}'])
def test_titles_alone_come_with_a_warning(read, caplog, content):
    assert read(content) == [("1", "A")]
    assert "1 record(s) have no abstract" in caplog.text


def test_a_tsv_of_one_column_may_have_commas(read):
    assert read("text\nOne, two.\n", "a.tsv") == [("a-2", "One, two.")]


def test_rows_without_text_are_counted(read, caplog):
    assert read("id,text\n1,A\n2,NA\n") == [("1", "A"), ("2", "")]
    assert "1 record(s) have no text" in caplog.text


def test_json_lines_from_other_programs(read):
    records = [
        {"id": "own", "text": "A", "title": "Not read", "passages": [], "denotations": []},
        {"pmid": 7.0, "title": "B", "abstract": float("nan")},
        {"text": "C"},
        {"pmid": 8, "abstract": ["D"]},
    ]
    *documents, error = read("\n".join(map(json.dumps, records)))
    assert documents == [("own", "A"), ("7", "B"), ("a-3", "C")]
    assert error == "a.txt:4: \"abstract\" of the record is ['D']; make it a string"


def bioc(title, abstract, offset, *entities):
    annotations = [{"text": text, "locations": [{"offset": at, "length": n}]} for text, at, n in entities]
    passages = [
        {"offset": 0, "text": title},
        {"offset": offset, "text": abstract, "annotations": annotations},
    ]
    return json.dumps({"id": "1", "passages": passages})


@pytest.mark.parametrize("quote", ["TNF-α", "TNF-a", "TNF-alpha", "TNF-?"])
@pytest.mark.parametrize("extra", [0, 1], ids=["characters", "bytes"])
def test_offsets_may_count_bytes_and_quotes_may_be_ascii(save, quote, extra):
    entities = [(quote, 0, 5 + extra), ("IL-8", 13 + extra, 4)]
    lines = "".join(f"1\t{at}\t{at + length}\t{text}\tGene\n" for text, at, length in entities)
    for content in (
        bioc("TNF-α binds.", "IL-8 too.", 13 + extra, *entities),
        f"1|t|TNF-α binds.\n1|a|IL-8 too.\n{lines}",
    ):
        [document] = bioevent.read(save({"a": content}))
        assert document.text == "TNF-α binds.\nIL-8 too."
        assert [(entity.start, entity.text) for entity in document.entities] == [(0, "TNF-α"), (13, "IL-8")]


@pytest.mark.parametrize("quote", ["TNF-b", "TNF-β", "IFN-a"])
def test_a_quote_of_another_name_is_still_an_error(read, quote):
    assert f"T1 quotes {quote!r}" in read(bioc("TNF-α binds.", "", 13, (quote, 0, 5)))[0]


def test_a_wrong_quote_of_many_dashes_is_refused_at_once(read):
    dashes = "\u2013" * 60
    assert "T1 quotes" in read(bioc(f"{dashes}a", "", 62, (f"{dashes}b", 0, 61)))[0]


@pytest.mark.parametrize(
    ("fields", "infons", "id"),
    [
        ({"pmid": 5, "pmcid": "PMC7"}, {}, "5"),
        ({"_id": "5|PMC7"}, {}, "5"),
        ({}, {"article-id_pmc": "7", "article-id_pmid": "5"}, "5"),
        ({}, {"article-id_pmc": "7"}, "PMC7"),
        ({"pmcid": "PMC9"}, {}, "7"),
    ],
)
def test_a_pmc_number_never_passes_for_a_pmid(read, fields, infons, id):
    document = {"id": "7", "passages": [{"offset": 0, "text": "A", "infons": infons}]}
    assert read(json.dumps(document | fields)) == [(id, "A")]


def test_a_pubtator_relation_joins_the_nearest_mentions_and_is_an_answer(save, caplog):
    content = (
        "1|t|A and so on.\n1|a|B binds A.\n1\t0\t1\tA\tGene\t10\n1\t13\t14\tB\tGene\t20,30\n"
        "1\t21\t22\tA\tGene\t10\n1\tBind\t10\t30\tNovel\n1\tBind\t10\t99\n"
    )
    path = save({"a.pubtator": content}) / "a.pubtator"
    [relation] = bioevent.read(path)[0].relations.values()
    assert (relation.type, relation.referenced_ids) == ("Bind", ("T3", "T2"))
    assert "1 relation(s) were not read" in caplog.text
    assert not next(iter_documents(path)).relations


def test_an_archive_is_read_like_a_folder(save):
    records = {"README.txt": "Hello", "./x/a.nbib": medline(PAPERS), "x/._a.nbib": "?", "b.pdf": "%PDF-1.7"}
    folder = save({"records.tgz": gzip.compress(tar(records)), "texts": tar({"./x/a.txt": "One.\nTwo."})})
    assert texts(folder / "records.tgz") == PAPERS
    assert texts(folder / "texts") == [("x/a", "One.\nTwo.")]
    assert list(iter_texts(folder / "texts")) == ["One.", "Two."]


def test_an_archive_of_a_corpus_is_not_taken_for_raw_text(save):
    with pytest.raises(InputError, match="unpack it"):
        texts(save({"a.tar": tar({"a.txt": "One.", "a.a1": ""})}) / "a.tar")


@pytest.mark.parametrize("length", [1024, 1100, 1600, 90_000])
def test_a_cut_archive_gives_one_error(read, length):
    data = tar({"a": medline(PAPERS), "b": "PMID- 3\nTI  - A\n" + "AU  - Lee A\n" * 9000})
    assert read(data[:length], "a.tar") == [*PAPERS, "a.tar: not a whole tar file; fetch it again"]


def test_json_lines_are_gold_whatever_their_suffix(save):
    folder = save({"a.json": '{"id": 1, "text": "A"}', "b.nbib": medline(PAPERS)})
    assert len(list(iter_with_answers(folder / "a.json", gold=True))) == 1
    with pytest.raises(InputError, match="not a folder"):
        iter_with_answers(folder / "b.nbib", gold=True)
    with pytest.raises(InputError, match="BigBIO"):
        iter_with_answers(save({"c": '{"document_id": "1", "passages": []}'}) / "c", gold=True)


def test_a_hard_wrapped_file_has_a_document_in_each_paragraph(tmp_path):
    first = "In the B cells of healthy donors, IL-4 induces the\nphosphorylation of STAT6.\nIt is fast."
    second = "In each of the cell lines that we tried, TRAF2 binds\nto CD40."
    (tmp_path / "a.txt").write_bytes(f"{first}\n\n\n{second}\n".replace("\n", "\r\n").encode())
    assert [(d.id, d.text) for d in bioevent.read(tmp_path / "a.txt")] == [("a-1", first), ("a-6", second)]


@pytest.mark.parametrize(
    "lines",
    [
        ["The role of IL-4 in B cells", "p53 in cancer", "c-Jun and JNK: a review.", "miR-21 in the heart"],
        ["il 4 induces stat6", "traf2 binds cd40", "nothing else does"],
    ],
)
def test_titles_and_bare_sentences_stay_a_document_each(tmp_path, lines):
    (tmp_path / "a.txt").write_text("\n".join(lines))
    assert [document.text for document in bioevent.read(tmp_path / "a.txt")] == lines


def test_a_raised_number_in_pubmed_stays_apart_from_the_number_before_it(tmp_path):
    title = "CD40<sup>12</sup> in 10<sup>6</sup> cells with Ca<sup>2+</sup> and <sup>32</sup>P"
    article = f"<Article><ArticleTitle>{title}</ArticleTitle></Article>"
    record = f"<MedlineCitation><PMID>1</PMID>{article}</MedlineCitation>"
    (tmp_path / "a.xml").write_text(
        f"<PubmedArticleSet><PubmedArticle>{record}</PubmedArticle></PubmedArticleSet>"
    )
    assert bioevent.read(tmp_path / "a.xml")[0].text == "CD40¹² in 10⁶ cells with Ca2+ and 32P"


def test_a_full_texts_superscript_does_not_join_the_digits_before_it(tmp_path):
    body = "<p>10<sup>6</sup> cells, Ca<sup>2+</sup> and CD40<sup>12</sup></p>"
    (tmp_path / "a.nxml").write_text(f"<article><front/><body>{body}</body></article>")
    assert [d.text for d in bioevent.read(tmp_path / "a.nxml")] == ["10⁶ cells, Ca2+ and CD40¹²"]


@pytest.mark.parametrize(
    ("record", "id", "text"),
    [
        ({"id": "1", "text": "", "title": "T", "abstract": "A."}, "1", "T\nA."),
        ({"id": 123.0, "text": None, "title": "T"}, "123", "T"),
        ({"id": "https://openalex.org/W1", "text": "A."}, "W1", "A."),
        ({"doi": "https://doi.org/10.1/x", "abstract": "A."}, "10.1/x", "A."),
    ],
)
def test_a_record_reads_alike_as_a_row_and_as_json(tmp_path, record, id, text):
    (tmp_path / "a.jsonl").write_text(json.dumps(record))
    (tmp_path / "a.csv").write_text(f"{','.join(record)}\n{','.join(str(v or '') for v in record.values())}")
    for name in ("a.jsonl", "a.csv"):
        assert [(d.id, d.text) for d in bioevent.read(tmp_path / name)] == [(id, text)]


def test_a_line_in_another_encoding_costs_word_vectors_only_that_line(tmp_path):
    (tmp_path / "a.txt").write_bytes(b"First line.\nSecond caf\xe9.\nThird line.\n")
    errors = []
    assert [line.strip() for line in iter_texts(tmp_path, errors.append)] == ["First line.", "Third line."]
    assert [error.problems[0].line for error in errors] == [2]
