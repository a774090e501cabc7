"""A class folder that release 1.0 wrote opens whole.

class-1.0.zip holds a simulated class on two problem sets, with 1.0's nbgrader_config.py, notebooks, gradebook and
submission log: manual marks and comments, extra credit, a late penalty, an extension, and work on paper. Its folder
exported/ has what 1.0 exported. The zip is never made again.
"""

import csv
import shutil
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from helpers.course import cli
from helpers.course.folder import Course
from tests.grading.scratch_course import read_marks

PS1, PS2 = "ps1-collinearity", "ps2-pca-by-hand"
SHEET = "downloads/brightspace.csv"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("class-1.0.zip"), tmp_path)
    monkeypatch.chdir(tmp_path)
    course("update")
    return tmp_path


def course(*arguments):
    assert cli.run(arguments, Path.cwd()) == 0


def rows(path):
    """All but the notes, whose wording may improve."""
    with Path(path).open(encoding="utf-8", newline="") as file:
        return [row | {"notes": bool(row["notes"])} for row in csv.DictReader(file)]


def scores(path):
    return [(row["student_id"], row["raw_score"], row["score"]) for row in rows(path)]


def grades(path, assignment):
    with Path(path).open(encoding="utf-8", newline="") as file:
        cells = [(row["Username"], *cell) for row in csv.DictReader(file) for cell in row.items()]
    return {student: grade for student, header, grade in cells if header.startswith(assignment) and grade}


def page(student, assignment=PS2):
    [path] = Path("feedback").glob(f"*{student}*/{assignment}/*.html")
    return " ".join(BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser").body.get_text().split())


def assert_the_same_statuses(newly_missing):
    course("export", PS1, PS2, "-o", "grades.csv")
    # The sheet names a student who never handed in, whom release 1.0 did not enrol.
    known = [
        row for row in rows("grades.csv") if not (row["status"] == "missing" and row["student_id"] == newly_missing)
    ]
    assert known == rows("exported/grades.csv")


def assert_the_same_marks():
    for name in (PS1, PS2):
        cli.run(["export", name, "--into", SHEET, "-o", "filled.csv", "--unfinished"], Path.cwd())
        assert grades("filled.csv", name) == grades("exported/brightspace.csv", name) != {}
    course("feedback")
    course("report")
    for row in rows("exported/grades.csv"):
        if row["score"]:
            assert f"{float(row['score']):g} of {float(row['max_score']):g}" in page(
                row["student_id"], row["assignment"]
            )
    assert "A neat way to the eigenvector." in page("right")
    assert "extra credit of 1.5" in page("right")
    assert "late penalty of 2.7" in page("-late")
    assert "within the extension" in page("extended")
    assert "truncated" in page("truncated")
    assert "Say which variable dominates, and why." in page("mistaken", PS1)
    assert "changed this mark from 0 to 0.5" in page("mistaken")
    assert "Read lecture 2" in page("mistaken")


def test_it_exports_and_gives_feedback_before_any_regrade(folder):
    course("export", PS1, PS2, "-o", "grades.csv")
    assert scores("grades.csv") == scores("exported/grades.csv")
    assert_the_same_marks()


def test_its_findings_are_read_from_its_notebooks(folder):
    marks = read_marks(Course(folder), PS2)["simulated-mistaken-4802"].points
    found = {grade_id: mark.finding for grade_id, mark in marks.items() if mark.finding}
    assert {grade_id: (each.kind, each.reading.lecture) for grade_id, each in found.items()} == {
        "diagonal_variance-test": ("mistake", 2),
        "variance_along-test": ("mistake", 1),
        "faulty_line-test": ("mistake", 2),
        "gene_components-test": ("wrong", 2),
    }
    assert not any("See lecture" in each.sentence for each in found.values())


@pytest.mark.slow
def test_it_collects_and_regrades_with_the_same_marks(folder):
    students = sorted(folder.glob("submitted/*/*"))
    for name in ("ps1", "ps2"):
        course("collect", name, f"downloads/{name}.zip", "--sheet", SHEET)
    assert sorted(folder.glob("submitted/*/*")) == students
    course("grade", "--force", "--jobs", "1")
    assert_the_same_statuses(newly_missing="absent4807")
    assert_the_same_marks()
