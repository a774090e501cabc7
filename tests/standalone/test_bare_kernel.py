"""Standalone notebooks, each in an empty folder and a kernel that has only the usual scientific packages."""

import os
import subprocess
import sys

import nbformat
import pytest
from filelock import FileLock
from jupyter_client.kernelspec import KernelSpec
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from helpers.course.release.bundle import lowest_versions
from tests.standalone.hosted import STUDENT, answered, class_with_own_numbers, standalone_copies
from tests.student.unit_two import CHECKOUT, PS2

pytestmark = pytest.mark.lowest

USUAL = ("matplotlib", "numpy", "pandas", "scikit-learn", "scipy", "statsmodels")
# As old as Colab's.
KERNEL = ("ipykernel==6.17.1", "ipython==7.34.0", "ipywidgets==7.7.1")
RELEASED = CHECKOUT / "release"


@pytest.fixture(scope="module")
def bare_python(tmp_path_factory, worker_id):
    shared = tmp_path_factory.getbasetemp() if worker_id == "master" else tmp_path_factory.getbasetemp().parent
    python, uv = shared / "bare" / "bin" / "python", [sys.executable, "-m", "uv", "--quiet"]
    with FileLock(shared / "bare.lock"):
        if not python.exists():
            packages = [f"{name}>={lowest_versions()[name]}" for name in USUAL]
            subprocess.run([*uv, "venv", "--python", sys.executable, shared / "bare"], check=True)
            install = [*uv, "pip", "install", "--python", python, "--resolution", "lowest-direct", *packages, *KERNEL]
            subprocess.run(install, check=True)
            # Version 7 of ipywidgets brings all of Jupyter, which a kernel need not have.
            subprocess.run(
                [*uv, "pip", "uninstall", "--python", python, "nbformat", "nbclient", "nbconvert"], check=True
            )
    return python


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return class_with_own_numbers(tmp_path_factory.mktemp("class"))


@pytest.fixture(scope="module")
def copies(course):
    return standalone_copies(course, course.assignments())


@pytest.fixture
def run(bare_python, tmp_path):
    """Run a notebook, which is no file, and give all that it shows."""

    class BareKernel(AsyncKernelManager):
        kernel_spec = KernelSpec(argv=[str(bare_python), "-m", "ipykernel_launcher", "-f", "{connection_file}"])

    def run(notebook):
        (tmp_path / "content").mkdir()
        environment = {"PATH": os.defpath, "HOME": str(tmp_path), "TMPDIR": str(tmp_path), "OMP_NUM_THREADS": "1"}
        environment |= {"MPLCONFIGDIR": str(bare_python.parents[1] / "matplotlib"), "PYTHONUTF8": "1"}
        notebook = nbformat.from_dict(notebook)
        client = NotebookClient(notebook, BareKernel(), timeout=300, force_raise_errors=True)
        client.execute(cwd=str(tmp_path / "content"), env=environment, cleanup_kc=True)
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        assert [output.text for output in outputs if output.get("name") == "stderr"] == []
        bundles = [output.get("data") or {"text/plain": output.text} for output in outputs]
        return "\n".join(bundle.get("text/markdown") or bundle.get("text/plain", "") for bundle in bundles)

    return run


@pytest.mark.parametrize("name", sorted(path.name for path in RELEASED.glob("lectures/*.ipynb")))
def test_a_lecture_runs(copies, run, name):
    shown = run(copies[name])
    has_slider = any("slider(" in cell.source for cell in copies[name].cells)
    assert "The course's code is ready" in shown and ("Run this cell to move the slider." in shown) == has_slider
    if name.startswith("03"):
        assert "pca is not installed here" in shown and "variance_ratio:" in shown


@pytest.mark.parametrize("assignment", sorted(path.name for path in RELEASED.glob("ps*")))
def test_right_answers_pass_every_check(course, copies, run, assignment):
    shown = run(answered(course, assignment, copies[f"{assignment}.ipynb"]))
    assert "right on the public examples" in shown and shown.count("your work will be graded with") == 1
    assert "Your code is ready to hand in: download" in shown, shown[-2000:]
    if assignment == PS2:
        assert "bmatrix" in shown and "Type your id" not in shown and f"numbers of the id “{STUDENT}”" in shown


@pytest.mark.parametrize("name", sorted(path.name for path in RELEASED.glob("practice/*.ipynb")))
def test_practice_draws_questions_and_marks_them(copies, run, name):
    shown = run(copies[f"practice-{name}"])
    drawn = "Kinds to put right" if name == "review.ipynb" else "To come back to these numbers"
    assert drawn in shown and "is not answered yet" in shown
