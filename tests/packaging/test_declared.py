"""The three lists of dependencies agree."""

import re
import tomllib

import yaml
from packaging.requirements import Requirement

from tests.units.sitting import COURSE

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
