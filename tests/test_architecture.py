"""Imports point one way, and the heavy libraries stay where they belong."""

import ast
from pathlib import Path

import pytest

import bioevent

PACKAGE = Path(bioevent.__file__).parent
COMMANDS = {
    "check",
    "combine",
    "compare",
    "embed",
    "evaluate",
    "label",
    "predict",
    "suggest",
    "train",
    "view",
}
# Each uses only those before it.
ORDER = """errors limits storage progress fetching workers annotation formats corpora settings text
    identifiers scoring layers tasks analysis pages model mining interactions labelling experiments training
    commands"""
FOLDERS = [*ORDER.split(), *sorted(COMMANDS)]
HOMES = {
    "torch": {"layers", "tasks", "model", "training"},
    "pytorch_lightning": {"training"},
    "hydra": {"commands", *COMMANDS},
    "omegaconf": {"commands", *COMMANDS},
    "stanza": {"text"},
    "gensim": {"text"},
}
MODULES = sorted(
    str(path.relative_to(PACKAGE)) for path in PACKAGE.rglob("*.py") if not path.name.startswith("__")
)


@pytest.mark.parametrize("module", MODULES)
def test_imports(module):
    folder, *below = Path(module).with_suffix("").parts
    for node in ast.walk(ast.parse((PACKAGE / module).read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            for top, *rest in ((prefix + alias.name).split(".") for alias in node.names):
                assert folder in HOMES.get(top, {folder}), f"imports {top}"
                if top == "bioevent":
                    assert FOLDERS.index(rest[0]) <= FOLDERS.index(folder), f"imports {rest[0]}"
                    is_own = rest[1:2] in (below[:1], ["attributes"])
                    assert not folder == rest[0] == "tasks" or is_own, "imports another task"
