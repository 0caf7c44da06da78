import json
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"
LAST_OUTPUTS = {"1-train-and-score": "<iframe", "2-inspect-errors": "→", "3-mine-raw-text": "image/png"}


@pytest.mark.parametrize("path", sorted(NOTEBOOKS.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_runs(path, sample_run, tmp_path):
    if not path.name.startswith("1-"):  # That one trains the model itself.
        (tmp_path / "runs").mkdir()
        (tmp_path / "runs" / "sample").symlink_to(sample_run)
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": tmp_path}}).execute()
    assert LAST_OUTPUTS[path.stem] in json.dumps(notebook.cells[-1].outputs, ensure_ascii=False)
