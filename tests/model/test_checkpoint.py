import os
from pathlib import Path

import pytest
import torch
from markup import links, readable

from bioevent import load
from bioevent.corpora.corpus import SAMPLE
from bioevent.errors import InputError
from bioevent.formats.inputs import iter_documents
from bioevent.formats.jsonl import iter_jsonl
from bioevent.model.checkpoint import FORMAT_VERSION, load_checkpoint
from bioevent.settings import ParserSettings


class Trap:
    def __init__(self, path):
        self.path = str(path)

    def __reduce__(self):
        return os.mkdir, (self.path,)


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes(byte ^ 1 for byte in data[middle : middle + 200]) + data[middle + 200 :]


@pytest.mark.parametrize(
    "damage", [lambda data: data[: len(data) // 2], lambda data: b"", lambda data: b"hello", flipped]
)
def test_a_damaged_file_is_refused(tiny_run, tmp_path, damage):
    (tmp_path / "model.ckpt").write_bytes(damage((tiny_run / "model.ckpt").read_bytes()))
    with pytest.raises(InputError, match=r"model\.ckpt: damaged"):
        load_checkpoint(tmp_path)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ({"state_dict": {"weight": torch.ones(1)}}, "not a bioevent model"),
        (torch.ones(2), "not a bioevent model"),
        ({"format": "bioevent", "format_version": 99}, "format version 99.*upgrade"),
        ({"format": "bioevent", "format_version": 1}, "incomplete"),
    ],
)
def test_a_foreign_file_is_refused(tmp_path, contents, message):
    torch.save(contents, tmp_path / "other.ckpt")
    with pytest.raises(InputError, match=message):
        load_checkpoint(tmp_path / "other.ckpt")


def test_loading_runs_no_code(tmp_path):
    torch.save({"format": "bioevent", "models": Trap(tmp_path / "ran")}, tmp_path / "model.ckpt")
    with pytest.raises(InputError):
        load_checkpoint(tmp_path / "model.ckpt")
    assert not (tmp_path / "ran").exists()


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(InputError, match="holds no checkpoint"):
        load_checkpoint(tmp_path)


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_released_format_opens_and_predicts_as_it_did(version):
    """Each folder holds a tiny model of the sample, and what that release's `predict` wrote with it."""
    folder = Path(__file__).parents[1] / "released" / str(version)
    then = list(iter_jsonl(folder / "predictions.jsonl"))
    # From version 3 the trees are those of the model's own parser.
    extractor = load(folder, "cpu", parser=ParserSettings(None, conllu=version < 3, allow_other=False))
    now = list(extractor.extract(iter_documents(SAMPLE / "devel", raw=bool(extractor.tagger))))
    assert sum(len(document.events) for document in then) > 40
    assert list(map(readable, now)) == list(map(readable, then))
    assert list(map(links, now)) == list(map(links, then))


def test_a_transformer_of_version_2_predicts_as_it_did():
    pytest.importorskip("transformers")
    folder = Path(__file__).parents[1] / "released" / "2-transformer"
    then = list(iter_jsonl(folder / "predictions.jsonl"))
    now = list(load(folder, "cpu").extract(iter_documents(SAMPLE / "devel")))
    assert list(map(readable, now)) == list(map(readable, then))
    old, new = (sorted(e.confidence for d in side for e in d.events.values()) for side in (then, now))
    assert len(old) > 30
    assert new == pytest.approx(old, abs=0.002)


def test_a_relation_detector_of_version_2_predicts_as_it_did():
    folder = Path(__file__).parents[1] / "released" / "2-relations"
    then = list(iter_jsonl(folder / "predictions.jsonl"))
    now = list(load(folder, "cpu").extract(iter_documents(SAMPLE / "devel")))
    assert {relation.type for document in then for relation in document.relations.values()} == {
        "Follows",
        "Near",
    }
    assert list(map(links, now)) == list(map(links, then))
    old, new = (sorted(r.confidence for d in side for r in d.relations.values()) for side in (then, now))
    assert new == pytest.approx(old, abs=0.002)
