"""Every example in a docstring of `helpers` runs, and gives what it shows."""

import doctest
import inspect
import re
import shutil
from importlib import import_module
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import nbformat
import pytest

import helpers
from helpers import datasets, plots, stats
from helpers.checks import check_data, kernel

ROOT = Path(helpers.__file__).parents[1]
WITH_EXAMPLES = sorted(
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "helpers").rglob("*.py")
    if b">>> " in path.read_bytes()
)


@pytest.fixture
def in_problem_set_2(tmp_path, monkeypatch):
    """A student's folder with the released notebook, whose set-up has run."""
    notebook = shutil.copy(ROOT / "release/ps2-pca-by-hand/ps2-pca-by-hand.ipynb", tmp_path)
    code = "".join(cell.source for cell in nbformat.read(notebook, 4).cells)
    monkeypatch.setattr(check_data, "_packed", check_data.PACKED.search(code)[1])
    monkeypatch.setattr(kernel, "running_shell", lambda: None)
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path / "ipython"))


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_run(module, tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    assert "+SKIP" not in inspect.getsource(import_module(module))
    if module.startswith("helpers.checks"):
        request.getfixturevalue("in_problem_set_2")
    with mpl.rc_context():
        result = doctest.testmod(import_module(module), optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
    plt.close("all")
    assert not result.failed


@pytest.mark.parametrize("package", [stats, plots, datasets])
def test_what_students_call_explains_its_arguments_and_result_and_has_an_example(package):
    for function in filter(inspect.isfunction, (getattr(package, name) for name in package.__all__)):
        text, signature = inspect.getdoc(function), inspect.signature(function)
        explained = ", ".join(re.findall(r"(?m)^    ([\w, ]+): ", text)).split(", ")
        assert set(signature.parameters) <= set(explained), function
        assert ("Returns:" in text) == (signature.return_annotation is not None), function
        assert ">>> " in text, function
