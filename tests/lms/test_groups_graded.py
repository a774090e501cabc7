"""A pair's work through the real grader, to the marks and the feedback that each of them gets."""

import csv
import zipfile

import nbformat
import pytest

from helpers.course.assignment import simulate
from helpers.course.gradebook.status import outcomes, per_student
from tests.lms.instructor import zipped
from tests.lms.test_groups import CANVAS_GROUPS
from tests.pages.small_course import NAME, RIGHT, SECRETS, command, filled_in, mark, small_course
from tests.standalone.hosted import class_with_own_numbers
from tests.student.unit_two import PS2

pytestmark = pytest.mark.slow


def collect(course, download, groups):
    (course.root / "download.zip").write_bytes(zipped(download))
    (course.root / "groups.csv").write_text(groups)
    command(course, "collect", NAME, str(course.root / "download.zip"), "--groups", str(course.root / "groups.csv"))
    command(course, "grade", NAME, "--jobs", "1")


def scores(course):
    command(course, "export", NAME, "-o", str(course.root / "grades.csv"))
    rows = csv.DictReader((course.root / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    return {row["student_id"]: float(row["score"]) for row in rows if row["score"]}


def test_a_pair_is_marked_once_and_gets_a_notebook_that_cannot_be_handed_in(tmp_path):
    course = small_course(tmp_path / "class")
    download = {"team_1_42_901_ours.ipynb": nbformat.writes(filled_in(course, RIGHT))}
    collect(course, download, CANVAS_GROUPS)
    automatic = scores(course)["leeann-41"]
    mark(course, "leeann-41", "explain-why", manual_score=1)
    assert scores(course) == dict.fromkeys(["leeann-41", "raybob-42"], automatic + 1)

    command(course, "feedback")
    assert "Ann Lee" in (course.feedback / "raybob-42" / NAME / f"{NAME}.html").read_text(encoding="utf-8")
    with zipfile.ZipFile(course.root / "uploads" / f"{NAME}-feedback.zip") as archive:
        [name] = archive.namelist()
        sent = archive.read(name).decode()
    notebook = nbformat.reads(sent, as_version=4)
    nbformat.validate(notebook)
    assert name.endswith(".ipynb") and {cell.cell_type for cell in notebook.cells} == {"markdown"}
    assert "Ann Lee" in sent and "Bob Ray" in sent and not [secret for secret in SECRETS if secret in sent]

    # Ann was in the wrong group: the mark stays with the work.
    collect(course, download, CANVAS_GROUPS.replace("alee,Stats,Team_1", "alee,Stats,Other"))
    assert scores(course) == {"raybob-42": automatic + 1}

    collect(course, {"theeigenvalues_43_950_ours.ipynb": sent}, CANVAS_GROUPS)
    [returned] = [outcome for outcome in outcomes(course, NAME) if outcome.student == "foxcy-43"]
    assert returned.status == "ungraded" and "is the feedback" in returned.notes[0]


def test_with_own_numbers_a_pair_works_on_either_members(tmp_path):
    course = class_with_own_numbers(tmp_path / "class")
    work = {id: nbformat.writes(simulate.answered(course, PS2, student_id=id)) for id in ("alee", "cfox")}
    (tmp_path / "work.zip").write_bytes(
        zipped({"team_1_42_901_a.ipynb": work["alee"], "theeigenvalues_43_902_a.ipynb": work["cfox"]})
    )
    (tmp_path / "groups.csv").write_text(CANVAS_GROUPS)
    command(course, "collect", PS2, str(tmp_path / "work.zip"), "--groups", str(tmp_path / "groups.csv"))
    command(course, "grade", PS2, "--jobs", "1")
    results = [each for each in per_student(outcomes(course, PS2)) if each.status != "missing"]
    assert [(each.student, each.typed_id, each.status, each.score) for each in results] == [
        ("foxcy-43", "cfox", "graded", 25),
        ("leeann-41", "alee", "graded", 25),
        ("orrdi-44", "cfox", "graded", 25),
        ("raybob-42", "alee", "graded", 25),
    ]
