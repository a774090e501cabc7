"""A student hears where the libraries at home are not those that grade."""

import subprocess
import sys
from importlib.metadata import version

import yaml

from helpers.checks import Check, libraries
from helpers.course.release.bundle import conda_environment, student_package_files
from tests.student.unit_two import CHECKOUT, NOTEBOOK

LOCAL_RUN = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config
shell = InteractiveShell.instance(config=Config({"HistoryManager": {"hist_file": ":memory:"}}))
cells = {cell["id"]: "".join(cell["source"]) for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]}
for cell in (cells["setup-checks"], *sys.argv[2:]):
    shell.run_cell(cells.get(cell, cell), store_history=True)
"""


def test_the_zip_asks_for_the_installed_versions():
    assert f"pandas=={version('pandas')}" in student_package_files()["checks/graded-with.txt"].decode().split()
    assert f"matplotlib-base>=3.9,<={version('matplotlib')}" in yaml.safe_load(conda_environment())["dependencies"]


def test_other_versions_are_mentioned_once(tmp_path, monkeypatch, capsys):
    (tmp_path / "pins").write_text(f"numpy=={version('numpy')}\npandas==99.0\nnot-installed==1\n")
    monkeypatch.setattr(libraries, "GRADED_WITH", tmp_path / "pins")
    libraries.mention_other_versions.cache_clear()
    for _ in range(2):
        with Check(2, "Variance explained"):
            pass
    said = capsys.readouterr().out
    assert said.count("Note:") == 1 and f"graded with pandas 99.0 (here {version('pandas')})." in said


def test_a_value_that_came_with_a_deprecation_is_told_of_until_it_is_mended():
    outdated = "import warnings; warnings.warn('Use iloc.', FutureWarning); diagonal_variance = 4.5"
    cells = [outdated, "1 + 1", "diagonal_variance-test", "diagonal_variance = 4.5", "diagonal_variance-test"]
    command = [sys.executable, "-X", "utf8", "-c", LOCAL_RUN, CHECKOUT / "release" / NOTEBOOK, *cells]
    said = subprocess.run(command, capture_output=True, encoding="utf-8", cwd=CHECKOUT).stdout
    first, second, _ = said.split("has the right form")
    assert "Mend it before you hand in: Use iloc." in first and "Use iloc" not in second
