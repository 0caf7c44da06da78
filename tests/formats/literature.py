"""Writes papers, each an id and a title with its abstract, in every format that has no entities."""

import csv
import io
import json
import tarfile
import textwrap
from xml.sax.saxutils import escape

from bioevent.formats.inputs import iter_documents

PAPERS = [("1", "TNF-α binds.\nIt does, as “we” show."), ("2", "TRAF2 binds.\nCD40 does not.")]


def texts(path):
    return [(document.id, document.text) for document in iter_documents(path)]


def rows(papers):
    return [(id, *text.split("\n")) for id, text in papers]


def pubmed(papers, more="", revised=None):
    date = (
        f"<DateRevised><Year>{revised}</Year><Month>01</Month><Day>02</Day></DateRevised>" if revised else ""
    )
    records = (
        f'<PubmedArticle><MedlineCitation Owner="NLM">\n<PMID Version="1">{id}</PMID>{date}<Article>'
        f"<ArticleTitle>{escape(title)}</ArticleTitle><Abstract><AbstractText>{escape(abstract)}"
        "</AbstractText></Abstract></Article></MedlineCitation></PubmedArticle>\n"
        for id, title, abstract in rows(papers)
    )
    return f"<PubmedArticleSet>\n{''.join(records)}{more}</PubmedArticleSet>\n"


def medline(papers):
    def field(tag, value):
        lines = textwrap.wrap(value, 20, break_long_words=False, break_on_hyphens=False)
        return f"{tag:4}- " + " \n      ".join(lines) + "\n"

    return "\n".join(
        f"PMID- {id}\nOWN - NLM\n{field('TI', title)}{field('AB', abstract)}AU  - Lee A\n"
        for id, title, abstract in rows(papers)
    )


def jats(papers):
    articles = (
        f'<article><front><article-meta><article-id pub-id-type="pmid">{id}</article-id><title-group>'
        f"<article-title>{escape(title)}</article-title></title-group>"
        f"<abstract><p>{escape(abstract)}</p></abstract></article-meta></front></article>\n"
        for id, title, abstract in rows(papers)
    )
    return f"<pmc-articleset>{''.join(articles)}</pmc-articleset>"


def table(papers, **dialect):
    file = io.StringIO()
    csv.writer(file, lineterminator="\n", **dialect).writerows([("PMID", "Title", "Abstract"), *rows(papers)])
    return file.getvalue()


def json_lines(papers):
    records = (dict(zip(("pmid", "title", "abstract"), row, strict=True)) for row in rows(papers))
    return "".join(f"{json.dumps(record, ensure_ascii=False)}\n" for record in records)


def bioc_json(papers):
    documents = [{"id": id, "passages": [{"offset": 0, "text": text}]} for id, text in papers]
    return json.dumps({"documents": documents})


def tar(files):
    data = io.BytesIO()
    with tarfile.open(fileobj=data, mode="w") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content := content if isinstance(content, bytes) else content.encode())
            archive.addfile(member, io.BytesIO(content))
    return data.getvalue()


WRITERS = {
    "pubmed": pubmed,
    "medline": medline,
    "jats": jats,
    "csv": table,
    "semicolons": lambda papers: table(papers, delimiter=";", quoting=csv.QUOTE_ALL),
    "tsv": lambda papers: table(papers, delimiter="\t"),
    "jsonl": json_lines,
    "bioc": bioc_json,
}
