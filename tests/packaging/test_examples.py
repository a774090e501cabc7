"""Every example in a docstring of `helpers` runs, and gives what it shows."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt
import pytest

import helpers
from helpers import datasets, plots, stats

ROOT = Path(helpers.__file__).parents[1]
WITH_EXAMPLES = sorted(
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
    for path in (ROOT / "helpers").rglob("*.py")
    if b">>> " in path.read_bytes()
)


@pytest.mark.parametrize("module", WITH_EXAMPLES)
def test_the_examples_run(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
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
