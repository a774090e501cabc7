"""Imports point one way, as docs/developer/architecture.md draws it."""

import ast
import graphlib
from pathlib import Path

import pytest

import helpers
from helpers.course.sandbox.readable import STUDENT_PACKAGE

PACKAGE = Path(helpers.__file__).parent
# A layer may import those before it, and the parts of one layer do not import each other.
LAYERS = [
    ["reference"],
    ["questions"],
    ["course.errors"],
    ["course.files"],
    ["course.folder", "course.shipped"],
    ["course.sandbox", "course.store"],
    ["course.submitted"],
    ["course.assignment"],
    ["course.compose", "course.submissions", "course.gradebook", "course.new_class"],
    ["course.lms", "course.overview", "course.pages", "course.grading"],
    ["course.exam", "course.marking", "course.reports", "course.release", "course.migrations", "course.starter"],
    ["course.demo", "course.self_study", "course.site", "course.worked_solutions", "course.nbgrader_plugins"],
    ["course.cli"],
    ["course.__main__", "course.__init__"],
]


def part(module):
    """The module's layer and its part of that layer. The student package comes before all."""
    if module.partition(".")[0] in {*(Path(name).stem for name in STUDENT_PACKAGE), *helpers.__all__}:
        return -1, "student package"
    [found] = [(n, name) for n, names in enumerate(LAYERS) for name in names if f"{module}.".startswith(f"{name}.")]
    return found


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
    parts = {(part(module), part(name), module) for module, name in ours}
    assert {importer[0] for importer, _, _ in parts} >= {-1, 0, len(LAYERS) - 1}
    assert sorted((module, used) for own, used, module in parts if used != own and used[0] >= own[0]) == []


def test_the_statistics_do_not_import_the_plots(imports):
    assert not [pair for pair in imports if pair[0].startswith("stats.") and pair[1].startswith("helpers.plots")]


def test_no_modules_import_each_other_in_a_circle(imports):
    modules = {module.removesuffix(".__init__") for module, _ in imports}
    needs = {module: set() for module in modules}
    for module, name in imports:
        name = name.removeprefix("helpers.") if name.startswith("helpers.") else ""
        used = {name if name in modules else name.rpartition(".")[0]} & modules
        needs[module.removesuffix(".__init__")] |= used - {module.removesuffix(".__init__")}
    assert sum(map(len, needs.values())) > len(modules)
    graphlib.TopologicalSorter(needs).prepare()  # Its error names the circle.


def test_only_the_store_and_the_gradebook_open_the_database(imports):
    used = {(module, name) for module, name in imports if name != "nbgrader.api.Gradebook"}  # a type, in annotations
    openers = {module for module, name in used if name.startswith(("sqlalchemy", "sqlite3", "nbgrader.api"))}
    allowed = ("course.gradebook.", "course.store.", "course.migrations.")
    assert {module for module in openers if not module.startswith(allowed)} == {"course.folder"}
