"""A small compressed file with one record of two gigabytes is refused in little time and memory."""

import gzip
import subprocess
import sys

import pytest

PUBMED = "<PubmedArticleSet><PubmedArticle><MedlineCitation><PMID>1</PMID><Article><Abstract>"
BIOC = "<collection><document><id>1</id><passage><offset>0</offset>"
JATS = "<article><front/><body><p>"
# The start of the record, and what repeats.
RECORDS = {
    "pubmed text": (f"{PUBMED}<AbstractText>", "word "),
    "pubmed elements": (PUBMED, "<AbstractText>A</AbstractText>"),
    "pubmed long elements": (PUBMED, f"<AbstractText>{'word ' * 1000}</AbstractText>"),
    "bioc text": (f"{BIOC}<text>", "word "),
    "bioc elements": (BIOC, "<a/>x"),
    "bioc json text": ('{"id": "1", "passages": [{"offset": 0, "text": "', "word "),
    "bioc json values": ('{"id": "1", "passages": [', '{"a":[]},'),
    "jats text": (JATS, "word "),
    "jats elements": (JATS, "<i>a</i>b"),
    "json lines": ('{"id": "1", "text": "', "word "),
    "medline text": ("PMID- 1\nAB  - ", "word "),
    "medline lines": ("PMID- 1\n", "AU  - A\n"),
    "pubtator text": ("1|t|", "word "),
    "pubtator lines": ("1|t|A\n", "1\t0\t1\tA\tGene\n"),
    "table text": ("id,text\n1,", "word "),
    "table lines": ('id,text\n1,"', "a\n"),
    "plain text": ("", "word "),
}
MEASURE = """
import re, sys, time
from bioevent.formats.inputs import iter_outcomes
[error] = iter_outcomes(sys.argv[1])
print(time.process_time(), re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1], error)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
@pytest.mark.parametrize("name", RECORDS)
def test_a_huge_record_is_refused_early(tmp_path, name):
    start, part = RECORDS[name]
    megabyte = gzip.compress((part * (1_000_000 // len(part))).encode())
    (path := tmp_path / "huge.gz").write_bytes(gzip.compress(start.encode()) + megabyte * 2000)
    output = subprocess.run([sys.executable, "-c", MEASURE, path], check=True, capture_output=True, text=True)
    seconds, kilobytes, message = output.stdout.split(maxsplit=2)
    assert "too large" in message
    assert float(seconds) < 5
    assert int(kilobytes) < 500_000
