import gzip
import json
import re
import tracemalloc
from xml.sax.saxutils import escape

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bioevent.annotation.document import Document, Normalization
from bioevent.errors import InputError
from bioevent.formats.inputs import iter_documents, iter_outcomes, iter_texts
from bioevent.formats.jsonl import format_record
from bioevent.limits import MAX_DOCUMENT_CHARACTERS

reading = settings(
    max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow]
)
words = st.lists(
    st.sampled_from(["TRAF2", "κB", "🧬", "a<b&c", '"x"', "1|t|", "thin\u2009space", "line\u2028break"]),
    min_size=1,
    max_size=4,
)
# A paper is its title's words, its abstract's, and for each word None, or an entity's identifier.
papers = st.lists(
    st.tuples(words, words, st.lists(st.sampled_from([None, "", "7186", "p|SUB|V|1|M"]), min_size=8)),
    min_size=1,
    max_size=3,
)
savings = st.sampled_from(
    [
        ("", lambda text: text.encode()),
        ("", lambda text: ("\ufeff" + text.replace("\n", "\r\n")).encode()),
        (".gz", lambda text: gzip.compress(text.encode())),
    ]
)


def described(id, title, abstract, identifiers):
    text = f"{' '.join(title)}\n{' '.join(abstract)}"
    matches = zip(re.finditer(r"[^ \n]+", text), identifiers, strict=False)
    return id, text, [(match.start(), match[0], to) for match, to in matches if to is not None]


def summary(document):
    references = {link.target: link.reference for link in document.select(Normalization)}
    entities = [(e.start, document.quote(e), references.get(e.id, "")) for e in document.entities]
    assert document.raw == (not entities)
    return document.id, document.text, entities


def pubtator(records):
    return "\n".join(
        "{0}|t|{1}\n{0}|a|{2}\n".format(id, *text.split("\n"))
        + "".join(f"{id}\t{at}\t{at + len(name)}\t{name}\tGene\t{to}\n" for at, name, to in entities)
        + f"{id}\tCID\tD1\tD2\n"
        for id, text, entities in records
    )


def bioc_documents(records):
    for id, text, entities in records:
        title, abstract = text.split("\n")
        annotations = [
            {
                "infons": {"type": "Gene", "identifier": to},
                "text": name,
                "locations": [{"offset": at, "length": len(name)}],
            }
            for at, name, to in entities
        ]
        second = {"offset": len(title) + 1, "text": abstract, "annotations": annotations}
        yield {"id": id, "passages": [{"offset": 0, "text": title}, {"offset": 0, "sentences": [second]}]}


def bioc_json(records):
    return json.dumps({"documents": list(bioc_documents(records))}, indent=1, ensure_ascii=False)


def bioc_xml(records):
    def element(tag, part):
        inner = "".join(f"<{k}>{escape(str(part[k]))}</{k}>" for k in ("id", "offset", "text") if k in part)
        inner += "".join(f"<infon key='{k}'>{value}</infon>" for k, value in part.get("infons", {}).items())
        inner += "".join(
            "<location offset='{offset}' length='{length}'/>".format(**at) for at in part.get("locations", ())
        )
        for name in ("document", "passage", "sentence", "annotation"):
            inner += "".join(element(name, child) for child in part.get(f"{name}s", ()))
        return f"<{tag}>{inner}</{tag}>\n"

    return element("collection", {"documents": list(bioc_documents(records))})


def article(id, title, abstract=""):
    return (
        f"<PubmedArticle><MedlineCitation><PMID>{id}</PMID><Article><ArticleTitle>{title}</ArticleTitle>"
        f"{abstract and f'<Abstract>{abstract}</Abstract>'}</Article></MedlineCitation></PubmedArticle>\n"
    )


def article_set(*articles):
    return f"<PubmedArticleSet>\n{''.join(articles)}</PubmedArticleSet>\n"


def pubmed(records):
    passages = [(id, *escape(text).split("\n")) for id, text, _ in records]
    return article_set(*(article(id, t, f"<AbstractText>{a}</AbstractText>") for id, t, a in passages))


def plain_jsonl(records):
    return "".join(json.dumps({"id": id, "text": text}, ensure_ascii=False) + "\n" for id, text, _ in records)


WRITERS = {"a.txt": pubtator, "b.json": bioc_json, "c.xml": bioc_xml, "d.xml": pubmed, "e.jsonl": plain_jsonl}
RECORDS = [(str(id), "TRAF2 binds\nIt does.", [(0, "TRAF2", "7186")]) for id in (1, 2, 3)]


@pytest.fixture
def read(save):
    """Each document's id or text, and each error's message."""

    def read(name, content, field="id"):
        outcomes = iter_outcomes(save({name: content}) / name)
        return [getattr(o, field) if isinstance(o, Document) else str(o).split("/")[-1] for o in outcomes]

    return read


@pytest.mark.parametrize("name", WRITERS)
@reading
@given(papers, savings)
def test_texts_entities_and_identifiers_are_read_however_saved(save, name, papers, saving):
    records = [described(str(id), *paper) for id, paper in enumerate(papers)]
    if WRITERS[name] in (pubmed, plain_jsonl):
        records = [(id, text, []) for id, text, _ in records]
    path = save({name + saving[0]: saving[1](WRITERS[name](records))}) / (name + saving[0])
    assert list(map(summary, iter_documents(path))) == records
    assert list(iter_texts(path)) == [line for _, text, _ in records for line in text.split("\n")]


@reading
@given(st.lists(words.map(" ".join) | st.just(" ")), savings)
def test_a_paragraph_is_named_by_its_line(save, lines, saving):
    lines, name = ["  First.", *lines], f"text.txt{saving[0]}"
    assert list(iter_documents(save({name: saving[1]("\n".join(lines))}) / name)) == [
        Document(f"text-{number}", line, raw=True) for number, line in enumerate(lines, 1) if line != " "
    ]


@pytest.mark.parametrize("name", WRITERS)
@reading
@given(st.integers(0, 2000), st.integers(0, 30), st.binary(max_size=3))
def test_damage_gives_documents_or_input_errors(save, name, place, length, noise):
    data = WRITERS[name](RECORDS).encode()
    place %= len(data)
    folder = save({name: data[:place] + noise + data[place + length :], "z.jsonl": '{"id": "z", "text": ""}'})
    *others, last = iter_outcomes(folder)
    assert last == Document("z", "", raw=True)
    assert all(0 <= e.start < e.end <= len(d.text) for d in others for e in getattr(d, "entities", ()))


@pytest.mark.parametrize("name", WRITERS)
def test_memory_does_not_grow_with_the_file(save, name):
    path = save({name: WRITERS[name]([(str(id), "A\n" + "word " * 4000, []) for id in range(200)])}) / name
    next(iter_documents(path))  # The reader's imports do not count.
    tracemalloc.start()
    count = sum(1 for _ in iter_documents(path))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert count == 200
    assert peak < path.stat().st_size / 4


def test_pubmed_sections_markup_versions_books_and_missing_abstracts(read):
    formula = (
        "<m:math xmlns:m='http://www.w3.org/1998/Math/MathML'>\n <m:mi>V</m:mi>\n <m:mn>2</m:mn></m:math>"
    )
    sections = (
        "<AbstractText Label='AIM'>Ca<sup>2+</sup>\n   binds.</AbstractText><AbstractText Label='NONE'/>"
        f"<AbstractText Label='UNLABELLED'>{formula} rose.</AbstractText>"
    )
    content = article_set(
        article(1, "<i>TERT</i> &amp; NF-&#x3ba;B", sections),
        article(1, "A title alone").replace("<PMID>", "<PMID Version='2'>"),
        "<PubmedBookArticle><BookDocument><PMID>3</PMID><Book><BookTitle>A book</BookTitle></Book>"
        "</BookDocument></PubmedBookArticle><DeleteCitation><PMID>4</PMID></DeleteCitation>",
    )
    assert read("p.xml", content) == ["1", "1.2", "3"]
    assert read("p.xml", content, "text") == [
        "TERT & NF-κB\nAIM: Ca2+ binds.\nV2 rose.",
        "A title alone",
        "A book",
    ]


def test_xml_entities_are_not_resolved(save, read):
    other = save({"other.txt": "elsewhere"}) / "other.txt"
    doctype = f"<!DOCTYPE PubmedArticleSet [<!ENTITY other SYSTEM '{other.as_uri()}'>]>"
    assert read("p.xml", doctype + article_set(article(1, "A &other; B")), "text") == ["A &other; B"]


@pytest.mark.parametrize("wrapping", ["%s", "[%s]", '{"PubTator3": [%s]}', '[{"documents": [%s]}]'])
def test_bioc_json_however_wrapped(read, wrapping):
    assert read("b.json", wrapping % json.dumps(next(bioc_documents(RECORDS)))) == ["1"]


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("a.txt", "2\t0\t5", "2\t1\t6", "a.txt:8: in document 2, T1 quotes 'TRAF2' but the text there is"),
        ("a.txt", "2\t0\t5", "2 0 5", "a.txt:8: malformed or misplaced line"),
        ("a.txt", "2|t|TRAF2 binds\n", "", "a.txt:6: malformed or misplaced line"),
        ("a.txt", "2|t|TRAF2", "2|t|\udcb5", "a.txt:6: not UTF-8 (byte 0xB5)"),
        ("b.json", '"id": "2"', '"pmid": "2"', "b.json: document ? is not BioC ('id' is missing)"),
        ("c.xml", "<id>2", "<id>.2", "c.xml:6: the document id '.2' cannot name a file"),
        ("d.xml", "<PMID>2</PMID>", "", "d.xml:3: the record has no PMID"),
        ("c.xml", "<id>2", "<id>1", "c.xml:6: the id '1' is already used on line"),
        ("e.jsonl", '"2"', "2 2", "e.jsonl:2: not JSON"),
    ],
)
def test_a_bad_record_spoils_no_other(read, name, old, new, message):
    first, error, last = read(name, WRITERS[name](RECORDS).replace(old, new).encode(errors="surrogateescape"))
    assert (first, error[: len(message)], last) == ("1", message, "3")


def test_misplaced_entities_do_not_matter_where_they_are_discarded(save):
    path = save({"a.txt": pubtator(RECORDS).replace("2\t0\t5", "2\t1\t6")}) / "a.txt"
    assert list(iter_outcomes(path, raw=True)) == [Document(id, text, raw=True) for id, text, _ in RECORDS]
    with pytest.raises(InputError, match="T1 quotes"):
        list(iter_documents(path))


@pytest.mark.parametrize(("start", "title"), [(7, "Title "), (6, "Title")])
def test_the_quotes_decide_whether_a_titles_trailing_space_counts(read, start, title):
    assert read("a.txt", f"1|t|Title \n1|a|p53\n1\t{start}\t{start + 3}\tp53\tGene", "text") == [
        f"{title}\np53"
    ]


def test_an_overlong_line_is_one_bad_record(read):
    first, error, last = read("t.txt", f"A.\n{'x' * (MAX_DOCUMENT_CHARACTERS + 5)}\nB.")
    assert (first, error[:18], last) == ("t-1", "t.txt:2: too large", "t-3")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("t.csv", "id,gene\n", "not of a format that is read"),
        ("t.xml", "<article/>", "not of a format that is read"),
        ("t.json", '{"id": 1}', "convert it to JSON Lines"),
        ("t.xml", "Not found", "not well-formed XML"),
        ("t.txt", "Text".encode("utf-16"), "not UTF-8"),
        ("t.txt.gz", "Text", "not a whole gzip file"),
    ],
)
def test_a_file_of_another_format_is_refused(read, name, content, message):
    with pytest.raises(InputError, match=message):
        read(name, content)


def test_a_baseline_folder_is_read_past_its_readme_and_a_cut_file(save, caplog):
    whole = [gzip.compress(article_set(article(id, "A")).encode()) for id in (1, 2, 3)]
    files = {"n1.xml.gz": whole[0], "n2.xml.gz": whole[1][:-20], "n3.xml.gz": whole[2]}
    errors = []
    documents = iter_documents(save(files | {"README.txt": "Hello", "n1.xml.gz.md5": "0"}), errors.append)
    assert [document.id for document in documents] == ["1", "3"]
    assert [error.problems[0].path.name for error in errors] == ["n2.xml.gz"]
    assert "README.txt" in caplog.text


def test_only_texts_whose_entities_nobody_marked_are_raw(save):
    texts = {"a.txt": "\ufeffOne.\r\nTwo.", "sub/b.txt": "Three.", "meta.json": "{}"}
    assert list(iter_documents(save(texts))) == [
        Document("a", texts["a.txt"], raw=True),
        Document("sub/b", "Three.", raw=True),
    ]
    annotated = save(texts | {"sub/b.a1": ""})
    assert list(iter_documents(annotated)) == [
        Document("a", texts["a.txt"], raw=True),
        Document("sub/b", "Three."),
    ]
    assert list(iter_texts(annotated)) == ["One.", "Two.", "Three."]
    documents = [Document("a", "One.", raw=True), Document("b", "Two.")]
    assert list(iter_documents(save({"d.jsonl": "".join(map(format_record, documents))}))) == documents


@pytest.mark.parametrize(
    ("name", "documents", "entities", "bad"),
    [
        ("pubmed-xml", 6, 0, 0),
        ("pubtator/NCBIdisease_Test.PubTator", 100, 960, 0),
        ("pubtator/BioRED_Test.first20.PubTator", 20, 672, 0),
        ("bioc-json/10.1038_s41556-021-00642-9.json", 1, 23, 0),
        ("bioc-json/collection.json", 10, 0, 0),
        # Five documents' offsets are off, most by counting "&apos;" or "&quot;" as six characters.
        ("bioc-xml/CDR_sample.test.DNER.BioC.xml", 45, 369, 5),
    ],
)
def test_real_files(data, name, documents, entities, bad):
    errors = []
    found = list(iter_documents(data / "formats" / name, errors.append))
    assert (len(found), sum(len(d.entities) for d in found), len(errors)) == (documents, entities, bad)
