"""The rules of the package's layout."""

import ast
import re
from pathlib import Path

import pytest

import etcic

ROOT = Path(etcic.__file__).parent
# Each folder imports only from those after it, and from the modules beside them.
ORDER = [
    {"cli"},
    {"workflow"},
    {"report"},
    {"plus"},
    {"filling"},
    {"features"},
    {"io", "video"},
    {"paper"},
]
RANKS = {folder: rank for rank, folders in enumerate(ORDER) for folder in folders}
MODULES = [
    path for path in sorted(ROOT.rglob("*.py")) if "research" not in path.parts[len(ROOT.parts) :]
]


def folder_of(path):
    return path.relative_to(ROOT).parts[0]


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_every_folder_has_a_place_in_the_order():
    assert {folder_of(path) for path in MODULES if path.parent != ROOT} == set(RANKS)


@pytest.mark.parametrize("folder", [*sorted(RANKS), None])
def test_imports_point_downwards(folder):
    own = [path for path in MODULES if (folder_of(path) if path.parent != ROOT else None) == folder]
    for path in set(own) - {ROOT / "__init__.py"}:
        for top, *rest in imports(path):
            assert top not in ("baselines", "data_prep", "experiments", "scripts", "hydra"), path
            if top == "etcic" and rest:
                home = etcic._HOMES.get(rest[0], f"etcic.{rest[0]}").split(".")[1]
                assert RANKS.get(home, len(ORDER)) >= RANKS.get(folder, len(ORDER)), (path, home)


def test_only_the_command_names_flags():
    for path in MODULES:
        if folder_of(path) != "cli":
            assert not re.findall(r"(?<![\w-])--[a-z]{2,}", path.read_text()), path
