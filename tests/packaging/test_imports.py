"""Imports point one way, as docs/architecture.md draws it."""

import ast
from pathlib import Path

import pytest

import helpers
from helpers.course.sandbox.readable import STUDENT_PACKAGE

PACKAGE = Path(helpers.__file__).parent
# A layer may import those before it. The student package comes before all of them, and the other commands after.
LAYERS = [
    "reference",
    "course.errors",
    "course.files",
    "course.folder",
    "course.sandbox",
    "course.submissions.handed_in",
    "course.assignment",
    "course.submissions",
    "course.gradebook",
    "course.copying",
    "course.lms",
    "course.pages",
    "course.marking",
    "course.grading",
    "course.release",
]


def layer(module):
    if module.partition(".")[0] in {*(Path(name).stem for name in STUDENT_PACKAGE), *helpers.__all__}:
        return -1
    return next((number for number, name in enumerate(LAYERS) if f"{module}.".startswith(f"{name}.")), len(LAYERS))


@pytest.fixture(scope="module")
def imports():
    """Each module, with each name that it imports, inside a function or not."""
    found = set()
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert not getattr(node, "level", 0), f"{module} has a relative import"
                start = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                found |= {(module, start + alias.name) for alias in node.names}
    return found


def test_no_layer_imports_a_later_one(imports):
    ours = [(module, name.removeprefix("helpers.")) for module, name in imports if name.startswith("helpers.")]
    assert {layer(module) for module, _ in ours} >= {-1, 0, len(LAYERS)}
    assert sorted((module, name) for module, name in ours if layer(name) > layer(module)) == []


def test_only_the_gradebook_package_opens_the_database(imports):
    openers = {module for module, name in imports if name.startswith(("sqlalchemy", "sqlite3", "nbgrader.api"))}
    openers |= {module for module, name in imports if name.endswith(".open_gradebook")}
    assert {module for module in openers if not module.startswith("course.gradebook.")} == {"course.folder"}
