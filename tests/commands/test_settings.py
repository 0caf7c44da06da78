"""What is typed on the command line arrives as it was meant, or is refused."""

from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from running import call

from bioevent.commands.config import compose_config
from bioevent.errors import BioeventError
from bioevent.train import configure

names = st.lists(st.sampled_from(["a", "é", "2024_01", " (x)", "\\", ".", "/"]), min_size=1, max_size=4).map(
    lambda pieces: "".join(pieces).strip()
)


@given(names, names)
def test_paths_are_kept_as_typed_alone_and_in_a_list(first, second):
    config = compose_config("evaluate", [f"gold={first}", f"annotators=[{first}, {second}]"])
    assert (config.gold, config.annotators) == (first, [first, second])


def test_a_list_may_hold_the_home_folder_or_quoted_commas():
    assert compose_config("compare", ["runs=[~/a,b]"]).runs == [str(Path("~/a").expanduser()), "b"]
    assert compose_config("compare", ["runs=['a,b',c]"]).runs == ["a,b", "c"]


@pytest.mark.parametrize(
    ("overrides", "remedy"),
    [
        (["training.max_epochs=3"], "training.epochs="),
        (["corpus.train=mine", "corpus.devel=other", "extra=[ge11]"], "add corpus=custom"),
    ],
)
def test_a_setting_that_would_have_no_effect_is_refused(overrides, remedy):
    with pytest.raises(BioeventError, match=remedy):
        configure(*overrides)


@pytest.mark.parametrize("command", ["compare runs", "check input", "embed output=v.bin input"])
def test_a_missing_input_is_called_missing(command, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(BioeventError) as error:
        call(*f"{command}=nope".split())
    assert "nope: no such file or folder" in f"{error.value}{capsys.readouterr().out}"
