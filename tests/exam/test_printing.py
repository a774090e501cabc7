"""Versions, keys, and printing again."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from helpers.course.errors import CourseError
from helpers.course.exam import printing
from helpers.course.exam.paper import read_paper
from helpers.course.exam.pdf import call, pdf
from helpers.course.shipped import template
from tests.units.local_run import COURSE

NOTEBOOK, KEY = "source/exam/exam.ipynb", "source/exam/key/shrubs.py"


def printed(name="exam"):
    return {path.name: path.read_text(encoding="utf-8") for path in Path("exams", name).glob("*.*")}


def matrix(text):
    return re.search(r"bmatrix(.*?)end", text)[1]


def test_each_version_has_its_own_numbers_and_only_the_key_has_answers(course, run):
    run("exam exam --versions 3")
    files = printed()
    assert files.pop("marks.csv") == "student_id,version,1b,2a,2b\n"
    assert sorted(files) == ["A-key.pdf", "A.pdf", "B-key.pdf", "B.pdf", "C-key.pdf", "C.pdf"]
    assert len({matrix(files[f"{letter}.pdf"]) for letter in "ABC"}) == 3
    assert matrix(files["B.pdf"]) == matrix(files["B-key.pdf"])
    for secret in (
        "Lagrangian",
        "characteristic equation",
        "Known wrong answer",
        "A mistake costs once",
        "**1 point:**",
    ):
        assert secret in files["A-key.pdf"] and secret not in files["A.pdf"]
    assert not any("{{" in text or "hush-hush" in text for text in files.values())


def test_printing_again_gives_the_same_and_spares_a_filled_sheet(course, run, edit):
    run("exam exam")
    Path("exams/exam/marks.csv").write_text("student_id;version\nada;A\n")
    before = printed()
    edit("nbgrader_config.py", "hush-hush", "another secret")
    assert "left as it is" in run("exam exam --versions 3")
    assert before.items() < printed().items() and "C.pdf" in printed()


def test_another_class_and_a_resit_get_other_numbers(course, run, edit):
    shutil.copytree("source/exam", "source/resit")
    run("exam exam")
    run("exam resit")
    first = printed()
    assert printed("resit")["A.pdf"] != first["A.pdf"]
    Path("gradebook.db").unlink()
    edit("nbgrader_config.py", "hush-hush", "another secret")
    run("exam exam")
    assert printed()["A.pdf"] != first["A.pdf"]


def test_a_changed_key_is_noticed_and_changed_numbers_are_refused(course, run, edit):
    run("exam exam")
    before = printed()
    edit(KEY, "have changed places", "are swapped")
    assert "The keys have changed in 2b" in run("exam exam")
    assert printed()["A.pdf"] == before["A.pdf"] and "are swapped" in printed()["A-key.pdf"]
    assert printed("exam/replaced-1")["A-key.pdf"] == before["A-key.pdf"]
    edit(KEY, "draw.whole(50, 70)", "draw.whole(150, 170)")
    assert "has changed since its last printing, in 2a" in run("exam exam", 1)
    assert printed()["A.pdf"] == before["A.pdf"]
    run("exam exam --replace")
    assert printed("exam/replaced-2")["A.pdf"] == before["A.pdf"] != printed()["A.pdf"]


def test_an_update_leaves_a_printed_exam_alone(course, run):
    run("exam exam")
    assert "Kept, as it has been printed: exam" in run("update --check")


def test_printing_an_unreleased_set_makes_it_an_exam(course, run):
    notebook = nbformat.read(NOTEBOOK, 4)
    for cell in notebook.cells:
        cell.metadata.pop("tags")
    nbformat.write(notebook, NOTEBOOK)
    assert course.assignments() == ["exam"]
    assert "is an exam now" in run("exam exam") and course.assignments() == []
    assert "changed" not in run("exam exam")


@pytest.mark.slow
def test_questions_that_need_a_computer_are_named():
    with pytest.raises(CourseError) as refusal:
        read_paper(COURSE, "ps2-pca-by-hand")
    assert re.findall(r"\n  (\w+): ", str(refusal.value)) == ["3a", "3b", "3c", "4d", "4e"]
    assert "--from ps2:1a ps2:1b" in str(refusal.value) and "`measurements`" in str(refusal.value)
    with pytest.raises(CourseError, match="3c: it builds on a question that needs a computer"):
        read_paper(COURSE, "ps9-messy-data")
    with pytest.raises(CourseError, match="(?s)2a: .* must be run.*--from ps1:1a ps1:1b ps1:1c ps1:2b"):
        read_paper(COURSE, "ps1-collinearity")


def test_bad_requests_get_a_message(course, run, edit, monkeypatch):
    assert "from 1 to 26" in run("exam exam --versions 27", 1) + run("exam exam --versions 0", 1)
    assert "has not been printed" in run("exam exam --marks marks.csv", 1)
    with monkeypatch.context() as patch:
        patch.setattr(printing, "pdf", pdf)
        patch.setitem(sys.modules, "typst", None)
        assert "pip install typst pypandoc_binary" in run("exam exam", 1)
    edit("nbgrader_config.py", '"hush-hush"', '""')
    assert "needs the class's secret" in run("exam exam", 1)
    edit(NOTEBOOK, "1 point: finds both", "2 points: finds both")
    assert "2a adds up to 4, not to its 3" in run("exam exam", 1)
    assert not Path("exams").exists()


def test_what_cannot_be_set_is_refused_not_dropped(tmp_path):
    pytest.importorskip("typst")
    faults = {
        r"$\nosuchcommand{x}$": "nosuchcommand",
        "![A picture](missing.png)": "not found",
        call("question", "A line.\n\n" * 90, number="3c"): "3c is longer than a page",
    }
    for markdown, message in faults.items():
        with pytest.raises(CourseError, match=message):
            pdf(markdown, tmp_path)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("pdftotext"), reason="reads the PDFs with pdftotext")
def test_the_shipped_exam_prints_the_same_twice_with_its_letter_on_every_page(course, run, monkeypatch):
    monkeypatch.setattr(printing, "pdf", pdf)
    shutil.copytree(template() / "source/exam", "source/exam", dirs_exist_ok=True)
    shutil.copytree(template() / "source/lectures", "source/lectures")
    run("exam exam --versions 1")
    before = {path: path.read_bytes() for path in Path("exams/exam").iterdir()}
    run("exam exam")
    assert before == {path: path.read_bytes() for path in before} and Path("exams/exam/formulas.pdf") in before
    *pages, _ = subprocess.check_output(["pdftotext", "exams/exam/A.pdf", "-"], encoding="utf-8").split("\f")
    assert len(pages) <= 12 and all("Version A" in page and "Student id" in page for page in pages)
    assert len(re.findall(r"\(\d points?\)", "".join(pages))) == 21
