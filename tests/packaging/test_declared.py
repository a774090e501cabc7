"""The three lists of dependencies agree with each other and with what the code imports."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.units.local_run import COURSE

PROJECT = tomllib.loads((COURSE.root / "pyproject.toml").read_text(encoding="utf-8"))["project"]


def test_the_conda_environment_lists_what_pyproject_does():
    environment = yaml.safe_load((COURSE.root / "environment.yml").read_text(encoding="utf-8"))
    *packages, through_pip = environment["dependencies"]
    expected = [f"python{PROJECT['requires-python']}", *PROJECT["dependencies"], "pip"]
    assert [name.replace("matplotlib-base", "matplotlib") for name in packages] == expected
    assert through_pip == {"pip": ["--editable ."]}
    assert environment["channels"] == ["conda-forge", "nodefaults"]


def test_every_dependency_has_a_pinned_version_that_it_allows():
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)$", (COURSE.root / "constraints.txt").read_text().lower(), re.MULTILINE))
    for requirement in map(Requirement, PROJECT["dependencies"] + PROJECT["optional-dependencies"]["dev"]):
        assert pins[requirement.name] in requirement.specifier


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_every_library_that_the_course_imports_is_declared():
    for_exams = PROJECT["optional-dependencies"]["exam"]
    declared = {canonicalize_name(Requirement(each).name) for each in PROJECT["dependencies"] + for_exams}
    at_hand = {"helpers", *sys.stdlib_module_names}
    at_hand |= {
        name for name, owners in packages_distributions().items() if declared & {*map(canonicalize_name, owners)}
    }
    paths = [*COURSE.root.glob("helpers/**/*.py"), *COURSE.source.rglob("*.py"), COURSE.root / "nbgrader_config.py"]
    assert len(paths) > 100
    assert {name: path.name for path in paths for name in imported_by(path) if name not in at_hand} == {}
