"""Finds the configuration files of a brat project."""

from pathlib import Path

from bioevent.formats.common.files import list_files

ANNOTATION_CONF = "annotation.conf"
CONF_FILES = (ANNOTATION_CONF, "visual.conf", "tools.conf", "kb_shortcuts.conf")


def nearest(folder: Path, name: str) -> Path | None:
    """The file that applies to a folder's documents. As in brat, it may lie in any folder above."""
    folders = (folder, *folder.resolve().parents)
    return next((each / name for each in folders if (each / name).is_file()), None)


def conf_files(source: Path) -> dict[str, Path]:
    """The files that apply to an input, by the path that each must have below a copy of it."""
    if not source.is_dir():
        return {}
    above = {name: path for name in CONF_FILES if (path := nearest(source, name))}
    below = (path for path in list_files(source) if path.name in CONF_FILES)
    return above | {path.relative_to(source).as_posix(): path for path in below}
