import subprocess
import sys
import zipfile
from pathlib import Path

from running import run

ROOT = Path(__file__).parents[1]


def test_a_wheel_built_from_the_sdist_works_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = tmp_path.glob("*.whl")
    zipfile.ZipFile(wheel).extractall(tmp_path / "site")

    installed = {"cwd": tmp_path, "env": {"PYTHONPATH": tmp_path / "site"}}
    assert (
        str(tmp_path / "site" / "bioevent" / "conf")
        in run("train", "--info", "searchpath", **installed).stdout
    )
    assert "Ceiling of devel" in run("check", "corpus=sample", **installed).stdout
