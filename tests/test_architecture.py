"""Imports point one way, and the heavy libraries stay where they belong."""

import ast
from pathlib import Path

import pytest

import bioevent

PACKAGE = Path(bioevent.__file__).parent
COMMANDS = {"check", "combine", "embed", "evaluate", "label", "predict", "train", "view"}
LAYERS = [
    *(
        "errors",
        "limits",
        "storage",
        "progress",
        "annotation",
        "formats",
        "corpora",
        "settings",
        "syntax",
        "scoring",
    ),
    *(
        "graph",
        "analysis",
        "pages",
        "vectors",
        "model",
        "entities",
        "extraction",
        "labelling",
        "mining",
        "training",
        "commands",
        *sorted(COMMANDS),
    ),
]
HOMES = {
    "torch": {"model", "entities", "extraction", "training"},
    "pytorch_lightning": {"training"},
    "hydra": {"commands", *COMMANDS},
    "omegaconf": {"commands", *COMMANDS},
    "stanza": {"syntax"},
    "gensim": {"vectors"},
}
# A notebook asks the document itself for its picture.
EXCEPTIONS = {("annotation/document.py", "bioevent.pages.viewer")}
MODULES = sorted(
    str(path.relative_to(PACKAGE)) for path in PACKAGE.rglob("*.py") if not path.name.startswith("__")
)


@pytest.mark.parametrize("module", MODULES)
def test_imports(module):
    layer = Path(module).parts[0].removesuffix(".py")
    for node in ast.walk(ast.parse((PACKAGE / module).read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and (Path(module).as_posix(), node.module) in EXCEPTIONS:
            continue
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for top, *rest in ((prefix + alias.name).split(".") for alias in node.names):
                assert layer in HOMES.get(top, {layer}), f"imports {top}"
                assert top != "bioevent" or LAYERS.index(rest[0]) <= LAYERS.index(layer), f"imports {rest[0]}"
