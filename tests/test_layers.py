import ast
import re
from pathlib import Path

import foveal

PACKAGE = Path(foveal.__file__).parent
# From the top down. A module may import from any later entry, and from its own.
ORDER = [
    "__main__",
    "cli",
    "web",
    "gate",
    "batch",
    "studies",
    "training",
    "quality",
    "readability",
    "parsing",
    "gaze",
    "text",
    "metrics",
    "manifest",
    "compiling",
    "drafts",
    "errors",
]


def imported(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_downwards():
    upward = [
        f"{path.relative_to(PACKAGE)} imports {name}"
        for path in PACKAGE.rglob("*.py")
        if (layer := path.relative_to(PACKAGE).parts[0].removesuffix(".py")) != "__init__"
        for name in imported(path)
        if name.startswith("foveal.") and name != "foveal.__version__"
        if ORDER.index(name.split(".")[1]) < ORDER.index(layer)
    ]
    assert not upward


def test_no_pattern_repeats_a_group_possessively():
    """Before Python 3.11.5, as in Debian 12, `(...)*+` matches wrongly. `(?>(...)*)` is safe."""
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[\d,]+\})\+")
    files = PACKAGE.rglob("*.py")
    assert [file.name for file in files if possessive.search(file.read_text("utf-8"))] == []
