"""The lectures' R code: how it becomes scripts, and that R prints what they claim."""

import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from helpers.course.folder import Course
from helpers.course.release.bundle import build_zip
from helpers.course.release.publish import release
from helpers.course.release.r_scripts import r_script
from tests.site.r_claims import CLAIM, false_claims
from tests.site.shipped import UNITS, released


def with_r(code, printed=""):
    python = new_code_cell("", outputs=[new_output("stream", text=printed)])
    return new_notebook(cells=[new_markdown_cell(f"```r\n{code}\n```"), python])


def test_the_blocks_come_in_order_under_their_headings():
    texts = ["## A\n\n```r\nx <- 1\n```\n\n```python\n# No heading\n```", "1. So:\n   ```R\n   x\n   ```", "## B"]
    script = r_script(new_notebook(cells=list(map(new_markdown_cell, texts))), "01-a.ipynb")
    assert script.splitlines()[1:] == ["", "# A ----", "x <- 1", "", "x"]


@pytest.mark.slow
def test_a_release_and_its_zip_hold_the_script_and_only_the_data_that_it_reads(tmp_path):
    (tmp_path / "nbgrader_config.py").touch()
    (tmp_path / "source/lectures").mkdir(parents=True)
    nbformat.write(with_r('read.csv("data/bodyfat.csv")'), tmp_path / "source/lectures/01-a.ipynb")
    release(course := Course(tmp_path), [], ["01-a.ipynb"])
    expected = {"lectures/01-a.ipynb", "lectures/r/01-a.R", "lectures/r/data/bodyfat.csv"}
    assert {path.relative_to(course.release).as_posix() for path in course.release.rglob("*.*")} == expected
    with zipfile.ZipFile(build_zip(course, [])) as archive:
        assert {f"pca-course/originals/{name}.original" for name in expected} <= set(archive.namelist())


@pytest.mark.r
@pytest.mark.parametrize(
    "code, faults",
    [
        ("pi\n# prints: 3.14", []),
        ("-pi  # prints: 3.14", ["R does not print 3.14"]),
        ("exp(1)\n# prints: 2.72", ["Python does not print 2.72"]),
        ("pi\n# prints: 3.14\n1\n# prints: 3.14", ["R does not print 3.14"]),
        ("stop('no')", ["R stops: Error: no\nExecution halted"]),
    ],
)
def test_a_false_claim_is_found(tmp_path, code, faults):
    assert false_claims(with_r(code, printed="3.1416"), "a.ipynb", tmp_path) == faults


@pytest.mark.r
@pytest.mark.parametrize("name", UNITS)
def test_a_lectures_script_runs_and_prints_what_it_claims(tmp_path, name):
    assert CLAIM.search(r_script(released(name), name))
    assert false_claims(released(name), name, tmp_path) == []
