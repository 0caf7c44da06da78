"""`python -m bioevent.compare`: one table of the scores of several runs."""

from pathlib import Path

from bioevent.commands.launch import launch
from bioevent.errors import BioeventError
from bioevent.experiments.runs import find_runs
from bioevent.experiments.tables import FORMATS, as_text
from bioevent.experiments.variants import group_runs
from bioevent.formats.common.files import create_files
from bioevent.settings import CompareSettings
from bioevent.storage import as_paths, require_unused


def main(settings: CompareSettings) -> None:
    output = Path(settings.output) if settings.output else None
    if output:
        if output.suffix.lower() not in FORMATS:
            raise BioeventError(f"cannot write {output}; end the name in one of: {', '.join(FORMATS)}")
        require_unused(output)
    if not (runs := find_runs(as_paths(settings.runs))):
        raise BioeventError("runs= names no run; give the output= folders of runs or sweeps")
    variants = group_runs(runs)
    print(as_text(variants), end="")
    if output:
        create_files({output: FORMATS[output.suffix.lower()](variants)})


if __name__ == "__main__":
    launch("compare", main)
