import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hydra import compose, initialize_config_dir
from hydra.core.config_store import ConfigStore
from omegaconf import OmegaConf

from bioevent.commands.config import named_corpus
from bioevent.corpora.checksums import checksum
from bioevent.corpora.corpus import SAMPLE, Corpus, Download
from bioevent.errors import BioeventError

CONF = Path(__file__).parents[2] / "conf"


@dataclass
class Schema:
    corpus: Corpus


ConfigStore.instance().store("corpus_only", Schema)


def configured(name, *overrides):
    with initialize_config_dir(str(CONF), version_base="1.3"):
        return OmegaConf.to_object(compose("corpus_only", [f"+corpus={name}", *overrides])).corpus


@pytest.fixture(autouse=True)
def no_download(monkeypatch):
    """The shipped configs name real servers, so `fetch` only says where it would have put the corpus."""
    monkeypatch.setattr(Download, "fetch", lambda self, parent: parent / self.folder)


@pytest.mark.parametrize(
    ("name", "rules", "task"),
    [
        ("ge09", "genia", 1),
        ("ge11", "genia", 1),
        ("sample", "genia", 1),
        ("ge13", "general", 1),
        ("cg13", "general", 2),
        ("pc13", "general", 2),
        ("epi11", "general", 2),
        ("id11", "general", 2),
        ("custom", "general", 2),
    ],
)
def test_each_config_fills_the_schema(name, rules, task):
    corpus = configured(name)
    assert (corpus.name, corpus.rules, corpus.task, corpus.holdout) == (name, rules, task, 0.2)


def test_ge09_is_the_abstracts_of_ge11():
    ge09, ge11 = configured("ge09"), configured("ge11")
    assert ge09.download == ge11.download
    assert (ge09.pattern, ge11.pattern) == ("PMID-*", "*")


def test_a_custom_corpus_has_only_the_folders_it_is_given():
    corpus = configured("custom", "corpus.train='~/mine'", "corpus.given=[Gene]")
    assert corpus.folder("train") == Path.home() / "mine"
    assert corpus.folder("devel") is None
    assert corpus.folder("test") is None
    assert corpus.given == ["Gene"]


def test_a_custom_corpus_needs_train_only_when_asked_for_it():
    corpus = configured("custom", "corpus.devel=mine")
    assert corpus.folder("devel") == Path("mine")
    with pytest.raises(BioeventError, match=r"corpus\.train=DIR"):
        corpus.folder("train")


def test_the_sample_is_bundled_and_has_no_test_split():
    corpus = configured("sample")
    assert corpus.folder("devel") == SAMPLE / "devel"
    assert corpus.folder("test") is None


def test_a_named_corpus_is_looked_for_in_the_data_folder_and_then_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("BIOEVENT_DATA", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    (tmp_path / "data/corpora/ge11/test").mkdir(parents=True)
    assert configured("ge09").folder("test") == tmp_path / "data/corpora/ge11/test"
    assert configured("cg13").folder("train") == tmp_path / "cache/bioevent/corpora/cg13/train"


@pytest.mark.parametrize("name", ["ade", "e3c", "tbdense"])
def test_a_corpus_without_a_download_must_be_in_the_data_folder(name, tmp_path, monkeypatch):
    monkeypatch.setenv("BIOEVENT_DATA", str(tmp_path))
    corpus = configured(name)
    with pytest.raises(BioeventError, match=f"not in .BIOEVENT_DATA/corpora/{name}"):
        corpus.folder("devel")
    (devel := tmp_path / "corpora" / name / "devel").mkdir(parents=True)
    assert (corpus.folder("devel"), corpus.folder("test")) == (devel, None)


def test_a_download_has_only_the_splits_that_it_lists():
    assert configured("exhaustive-ptm").folder("devel") is None
    assert configured("regulatome").folder("devel").name == "devel"
    assert configured("regulatome").folder("test") is None


def test_the_users_folder_replaces_a_named_corpus_split():
    assert configured("ge11", "corpus.devel=mine").folder("devel") == Path("mine")


def test_importing_loads_no_network_library():
    code = "import sys, bioevent.corpora.corpus; sys.exit(bool({'pooch', 'requests'} & set(sys.modules)))"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("name", ["ge11", "ge13", "cg13", "pc13", "epi11", "id11"])
def test_pinned_checksums_match_the_real_corpora(data, name):
    root = data / "corpora" / name
    paths = (a1.with_suffix(suffix) for a1 in root.glob("*/*.a1") for suffix in (".txt", ".a1", ".a2"))
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in paths if path.exists()}
    assert checksum(files) == configured(name).download.sha256


def test_a_users_copy_has_the_splits_that_it_holds_and_not_the_downloads(tmp_path, monkeypatch):
    monkeypatch.setenv("BIOEVENT_DATA", str(tmp_path))
    for folder in ("ge11/train", "exhaustive-ptm/train", "exhaustive-ptm/devel"):
        (tmp_path / "corpora" / folder).mkdir(parents=True)
    assert named_corpus("ge11").folder("devel") is None
    assert named_corpus("exhaustive-ptm").folder("devel") == tmp_path / "corpora/exhaustive-ptm/devel"
