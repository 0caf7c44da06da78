"""Every request here goes to a server on the loopback interface that the test itself starts."""

import hashlib
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from bioevent.errors import BioeventError
from bioevent.identifiers import sources
from bioevent.identifiers.lexicon import load_lexicon

SOURCES = ["HGNC", "FAMPLEX_FAMILIES", "FAMPLEX_NAMES", "FAMPLEX_MEMBERS"]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path[1:])
        content = self.server.files.get(self.path[1:])
        self.send_response(200 if content else 404)
        self.end_headers()
        self.wfile.write(content or b"")

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(lexicon_files, tmp_path, monkeypatch):
    """It stands in for all four sources."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("BIOEVENT_DATA", raising=False)
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.requests = dict(lexicon_files), []
        for name in SOURCES:
            file = (source := getattr(sources, name)).copies[0]
            url = f"http://127.0.0.1:{server.server_port}/{file}"
            sha256 = hashlib.sha256(lexicon_files[file]).hexdigest()
            monkeypatch.setattr(sources, name, replace(source, url=url, sha256=sha256))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_each_file_is_downloaded_once(server, lexicon_files):
    with ThreadPoolExecutor(4) as pool:
        symbols = list(pool.map(lambda _: load_lexicon().symbol("HGNC:11998"), range(4)))
    assert symbols == ["TP53"] * 4
    assert sorted(server.requests) == sorted(lexicon_files)


def test_only_what_the_user_lacks_is_downloaded(server, copies):
    (copies / "famplex/relations.csv").unlink()
    assert load_lexicon().families("HGNC:6871") == {"FPLX:ERK"}
    assert server.requests == ["famplex/relations.csv"]


@pytest.mark.parametrize(("content", "cause"), [(None, "404 Not Found"), (b"hgnc_id\tsym", "checksum")])
def test_a_failure_says_where_to_put_the_file_and_keeps_nothing(server, lexicon_files, content, cause):
    server.files["hgnc_complete_set.txt"] = content
    with pytest.raises(BioeventError, match=cause) as failure:
        load_lexicon()
    assert sources.HGNC.url in str(failure.value)
    assert "$BIOEVENT_DATA/lexicon/hgnc_complete_set.txt" in str(failure.value)
    server.files = lexicon_files
    assert load_lexicon().symbol("HGNC:11998") == "TP53"


def test_another_pinned_release_is_not_taken_from_the_cache(server):
    sources.HGNC.path()
    server.files["hgnc_complete_set.txt"] = b"newer"
    assert replace(sources.HGNC, sha256=hashlib.sha256(b"newer").hexdigest()).path().read_bytes() == b"newer"
