"""A pair's work through the real grader, to the marks and the feedback that each of them gets."""

import csv
import zipfile

import nbformat
import pytest

from helpers.course.gradebook.status import outcomes
from tests.lms.desk import zipped
from tests.lms.test_groups import CANVAS_GROUPS
from tests.pages.small_course import NAME, RIGHT, SECRETS, command, filled_in, mark, small_course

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
