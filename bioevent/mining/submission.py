"""A shared task's submission: a gzipped tar archive with an `.a2` file for every document."""

import tarfile
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from bioevent.errors import BioeventError
from bioevent.formats.common.problems import first_few
from bioevent.formats.standoff.listing import is_readme, list_folder
from bioevent.mining.run import Summary, mine
from bioevent.settings import PredictSettings
from bioevent.storage import replacing, require_outside, require_unused


def is_submission(output: str) -> bool:
    return output.lower().endswith((".tar.gz", ".tgz"))


def write_submission(settings: PredictSettings) -> Summary:
    assert settings.input
    source, output = Path(settings.input), Path(settings.output)
    require_unused(output)
    require_outside(output, source)
    _require_given_entities(source, settings)
    with TemporaryDirectory() as temporary:
        summary = mine(replace(settings, output=f"{temporary}/", folder_format="standoff"))
        with replacing(output) as partial:
            with tarfile.open(partial, "w:gz", format=tarfile.GNU_FORMAT) as archive:
                for path in sorted(Path(temporary).rglob("*.a2")):
                    archive.add(path, path.relative_to(temporary).as_posix(), filter=_anonymous)
            require_unused(output)  # Predicting has taken a while.
    return summary


def _require_given_entities(source: Path, settings: PredictSettings) -> None:
    """The task's scorer reads each `.a2` with its own `.a1`, so the events must refer to those entities."""
    listing = list_folder(source, settings.corpus.pattern) if source.is_dir() else {}
    lacking = [id for id, files in listing.items() if ".a1" not in files and not is_readme(files)]
    if settings.find_entities or settings.folder_format == "brat":
        cause = "leave find_entities= and folder_format= out"
    elif source.is_file() or lacking:
        cause = f"{first_few(lacking) if lacking else source} has none"
    else:
        return
    raise BioeventError(
        f"a submission's .a2 files refer to the entities in the task's .a1 files: {cause}; "
        "for other answers, give output= a folder, a .jsonl or a .csv file"
    )


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    """Submissions may be anonymous, and tar records the user's name."""
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    return member
