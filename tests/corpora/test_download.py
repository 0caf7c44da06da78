"""Every request here goes to a server on the loopback interface that the test itself starts."""

import io
import logging
import socket
import tarfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest

from bioevent.corpora.checksums import checksum
from bioevent.corpora.download import Download
from bioevent.errors import BioeventError

DOCUMENTS = {
    "train/PMID-1.txt": b"TRAF2 is phosphorylated.",
    "train/PMID-1.a1": b"T1\tProtein 0 5\tTRAF2\n",
    "train/PMID-1.a2": b"T2\tPhosphorylation 9 23\tphosphorylated\nE1\tPhosphorylation:T2 Theme:T1\n",
    "devel/PMID-2.txt": b"Nothing happens.",
    "devel/PMID-2.a1": b"",
    "devel/PMID-2.a2": b"",
    "test/PMID-3.txt": b"CD40 is a receptor.",
    "test/PMID-3.a1": b"T1\tProtein 0 4\tCD40\n",
}
INSTALLED = DOCUMENTS | {"LICENSE": b"Terms"}


def archive(files, links=()):
    """Laid out as GitHub's are, with `files` in `original-data/`."""
    members = {f"original-data/{name}": content for name, content in files.items()}
    members |= {"LICENSE": b"Terms", "standoff/train/PMID-1.txt": b"A conversion"}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, destination in links:
            link = tarfile.TarInfo(f"toy-0123abc/original-data/{name}")
            link.type, link.linkname = tarfile.SYMTYPE, str(destination)
            tar.addfile(link)
        for name, content in members.items():
            member = tarfile.TarInfo(f"toy-0123abc/{name}")
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        if self.server.length:
            self.send_header("Content-Length", str(self.server.length))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.length, server.body = 0, 200, None, archive(DOCUMENTS)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def download(server):
    return Download("toy", f"http://127.0.0.1:{server.server_port}/toy.tar.gz", checksum(DOCUMENTS), "CC0")


def assert_fails_cleanly(download, parent, cause):
    with pytest.raises(BioeventError, match=cause) as failure:
        download.fetch(parent)
    assert "$BIOEVENT_DATA/corpora/toy" in str(failure.value)
    assert "corpus=sample" in str(failure.value)
    assert not any(path.is_dir() for path in parent.iterdir())


def test_a_good_archive_is_unpacked_with_its_licence(download, tmp_path, caplog):
    with caplog.at_level(logging.INFO):
        assert download.fetch(tmp_path) == tmp_path / "toy"
    assert contents(tmp_path / "toy") == INSTALLED
    assert "CC0" in caplog.text


def test_a_cached_corpus_is_not_requested_again(download, server, tmp_path):
    assert download.fetch(tmp_path) == download.fetch(tmp_path)
    assert server.requests == 1


def test_simultaneous_runs_share_one_download(download, server, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda _: contents(download.fetch(tmp_path)), range(4)))
    assert seen == [INSTALLED] * 4
    assert server.requests == 1


def test_stray_files_are_neither_checked_nor_kept(download, server, tmp_path):
    strays = ["train/PMID-1.json", "train/README.txt", "train/._PMID-1.txt", "train/._PMID-1.a1", "x/y.a1"]
    server.body = archive(DOCUMENTS | dict.fromkeys(strays, b"stray"))
    assert contents(download.fetch(tmp_path)) == INSTALLED


@pytest.mark.parametrize(
    "files",
    [
        DOCUMENTS | {"train/PMID-1.a2": b""},
        DOCUMENTS | {"train/PMID-4.txt": b"", "train/PMID-4.a1": b""},
        {name.replace("PMID-1", "PMID-9"): content for name, content in DOCUMENTS.items()},
        {},
    ],
    ids=["changed", "added", "renamed", "empty"],
)
def test_altered_documents_are_refused(download, server, tmp_path, files):
    server.body = archive(files)
    assert_fails_cleanly(download, tmp_path, "checksum")


@pytest.mark.parametrize(
    "body", [archive(DOCUMENTS)[:250], b"<html>Sign in</html>", b""], ids=["cut", "html", "empty"]
)
def test_a_damaged_archive_is_refused(download, server, tmp_path, body):
    server.body = body
    assert_fails_cleanly(download, tmp_path, "damaged")


def test_a_dropped_connection_can_be_tried_again(download, server, tmp_path):
    whole = server.body
    server.length, server.body = len(whole), whole[:250]
    assert_fails_cleanly(download, tmp_path, "connection failed|damaged")
    server.body = whole
    assert contents(download.fetch(tmp_path)) == INSTALLED


def test_a_missing_archive_is_reported_without_a_retry(download, server, tmp_path):
    server.status = 404
    assert_fails_cleanly(download, tmp_path, "404 Not Found")
    assert server.requests == 1


def test_an_unreachable_server_is_reported_at_once(download, tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        download = replace(download, url=f"http://127.0.0.1:{closed.getsockname()[1]}/toy.tar.gz")
        started = time.monotonic()
        assert_fails_cleanly(download, tmp_path, "connection failed")
    assert time.monotonic() - started < 10


def test_no_member_is_written_outside_the_corpus(download, server, tmp_path):
    parent = tmp_path / "a/b/c"
    parent.mkdir(parents=True)
    escapes = ["../LICENSE", "../../x.a1", "train/../../../x.a1", "link/x.a1", f"{tmp_path}/x.a1"]
    server.body = archive(DOCUMENTS | dict.fromkeys(escapes, b"escaped"), links=[("link", tmp_path)])
    download.fetch(parent)
    assert contents(tmp_path) == {f"a/b/c/toy/{name}": content for name, content in INSTALLED.items()}


def test_what_a_killed_run_left_is_cleared(download, tmp_path):
    (tmp_path / ".toy.partial/train").mkdir(parents=True)
    (tmp_path / ".toy.partial/train/PMID-0.txt").write_text("Half a")
    download.fetch(tmp_path)
    assert contents(tmp_path) == {f"toy/{name}": content for name, content in INSTALLED.items()}


def test_a_full_disk_leaves_nothing(download, tmp_path, monkeypatch):
    def full(path, content):
        raise OSError("No space left on device")

    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(OSError, match="No space"):
        download.fetch(tmp_path)
    assert not any(path.is_dir() for path in tmp_path.iterdir())
