"""`course status` and `course due`."""

import re
import shutil
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from helpers.course.errors import CourseError
from helpers.course.folder import STATE
from helpers.course.gradebook.lateness import read_due_dates
from helpers.course.lms.samples import Person, write_download, write_sheet
from helpers.course.lms.times import typed_time
from helpers.course.release.publish import _enter
from tests.grading.scratch_course import NAME, Work, edit_source, grade, hand_in, mark_by_hand, results
from tests.grading.test_reruns import configure
from tests.grading.test_resubmissions import TENTH, at, collect, run

BRUSSELS = ZoneInfo("Europe/Brussels")


def status_of(course, capsys):
    """The table's rows by set and column, and the next command."""
    capsys.readouterr()
    assert run(course, "status") == 0
    *lines, last = capsys.readouterr().out.splitlines()
    header, *rows = [re.split(r"  +", line) for line in lines if "  " in line] or [[]]
    return {row[0]: dict(zip(header[1:], row[1:], strict=True)) for row in rows}, last.removeprefix("Next: ")


def test_status_leads_through_a_week(course, capsys):
    def now(*columns):
        rows, command = status_of(course, capsys)
        assert list(rows) == [NAME]
        return *(rows[NAME][column] for column in columns), " ".join(command.split()[:3])

    shutil.copytree(course.source / NAME, course.source / "ps2")
    assert status_of(course, capsys) == ({}, "course release NAME")  # The instructor's own set may be for paper.
    _enter(course, [NAME])
    run(course, "due", NAME, at(0))
    assert now("due", "handed in", "feedback") == ("1 Mar 17:00", "-", "-", "course collect ps1")
    hand_in(course, "ada", Work())
    hand_in(course, "bob", b"{")
    assert now("handed in", "to grade", "to review") == ("2 of 2", "2", "-", "course grade ps1")
    grade(course)
    assert now("to grade", "to review", "to mark") == ("-", "-", "1", "course mark ps1")
    for points, state in ((1, "to do"), (2, "out of date")):
        mark_by_hand(course, "ada", "explain", points)
        assert now("feedback", "export") == (state, state, "course feedback ps1")
        run(course, "feedback")
        assert now("feedback", "export") == ("partly", state, "course export ps1")
        run(course, "export", "-o", course.root / "grades.csv")
        grade(course)
        assert now("feedback", "export") == ("partly", "partly", "course release ps1")
    assert status_of(course, capsys)[1] == "course release ps1 NAME"
    mark_by_hand(course, "ada", "explain", 2, comment="See the lecture.")
    assert now("feedback", "export") == ("out of date", "partly", "course feedback ps1")
    edit_source(course, ("Add up every", "Sum every"))
    assert now("released", "to grade") == ("out of date", "1", "course release ps1")
    _enter(course, [NAME])
    assert now("to grade") == ("1", "course grade ps1")


@pytest.mark.parametrize("lms", ["canvas", "blackboard"])
def test_the_export_is_done_only_when_the_lms_has_been_given_everything(course, capsys, lms):
    def state():
        return status_of(course, capsys)[0][NAME]["export"]

    sheet = write_sheet(lms, {NAME: 10}, [Person("Ada Lee", 7), Person("Bo Ng", 8)], course.root / "class.csv")
    run(course, "student", "import", sheet)
    collect(course, (Work(), -1), lms=lms)
    mark_by_hand(course, next(id for id, each in grade(course).items() if each.score), "explain", 2)
    run(course, "export", "-o", course.root / "grades.csv")
    assert state() == "to do"
    run(course, "export", "--into", sheet, "-o", course.root / "filled.csv")
    assert re.search(r"Nothing handed in.*\n  ng", capsys.readouterr().out) and state() == "done"
    run(course, "student", "excuse", "Bo Ng", NAME)
    assert state() == "out of date"
    run(course, "export", "--into", sheet, "-o", course.root / "filled.csv")
    assert state() == "done"


def test_feedback_is_out_of_date_once_a_removal_has_deleted_its_zip(course, capsys):
    people = [Person(name, id, bytes(Work())) for id, name in enumerate(("Ada Lee", "Bo Ng"), 48211)]
    run(course, "collect", NAME, write_download("canvas", NAME, people, course.root / "dist" / "download.zip"))
    grade(course)
    run(course, "feedback")
    assert status_of(course, capsys)[0][NAME]["feedback"] == "partly"
    run(course, "student", "remove", "ngbo-48212", "--yes")
    assert status_of(course, capsys)[0][NAME]["feedback"] == "out of date"


def test_status_names_ungraded_work_once_and_runs_no_key(course, capsys):
    shutil.copytree(course.source / NAME, course.source / "ps2")
    (course.source / "ps2" / "ps1.ipynb").rename(course.source / "ps2" / "ps2.ipynb")
    hand_in(course, "ada", b"{")
    shutil.copytree(course.submitted / "ada" / NAME, course.submitted / "ada" / "ps2")
    run(course, "grade")
    shutil.rmtree(cache := course.root / STATE / "cache")
    capsys.readouterr()
    run(course, "status")
    assert "without a score: 1 in ps1, 1 in ps2." in capsys.readouterr().out and not cache.exists()


@pytest.mark.parametrize(
    "text",
    [
        *("2030-03-01 17:00", "2030-3-1 17:00", "2030-03-01T17:00", "2030/03/01 17:00", "2030-03-01 5pm"),
        *("1 March 2030 17:00", "March 1, 2030 5:00 PM", "Friday 1 March 2030 at 17:00", " 2030-03-01  17.00 "),
    ],
)
def test_a_date_is_read_as_people_write_it(text):
    assert typed_time(text, BRUSSELS) == datetime(2030, 3, 1, 16)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        *((text, "either way round") for text in ("01/03/2030 17:00", "3-1-2030 5pm", "1.3.2030 17:00")),
        *((text, "not one date") for text in ("2030-03-01", "1 March 17:00", "next Friday", "30-03-01 17:00", "")),
        *((text, "easily misread") for text in ("2030-03-01 12am", "2030-03-01 24:00")),
        ("Monday 1 March 2030 at 17:00", "is a Friday"),
    ],
)
def test_an_ambiguous_date_is_refused(text, words):
    with pytest.raises(CourseError, match=words):
        typed_time(text, BRUSSELS)


def test_an_extension_keeps_its_end_and_every_change_of_a_total_is_listed(course, capsys):
    configure(course, f'{TENTH}\nc.Course.timezone = "Europe/Brussels"')
    hand_in(course, "ada", {"ps1.ipynb": Work(), "timestamp.txt": "2026-03-02 10:00 UTC"})
    grade(course)
    capsys.readouterr()
    run(course, "due", NAME, "2026-03-01", "17:00")
    said = capsys.readouterr().out
    assert "Sunday 1 March 2026 at 17:00 (Europe/Brussels)" in said and "10%" in said and "ada: from 7 to 6.3" in said
    with pytest.raises(CourseError, match="after the due date, which is Sunday 1 March"):
        run(course, "due", NAME, at(-1), "--student", "ada")
    run(course, "due", NAME, at(24), "--student", "ada")
    assert "ada: from 6.3 to 7" in capsys.readouterr().out
    for hours in (24 * 365, -48):  # A wrong year, and its correction.
        run(course, "due", NAME, at(hours))
        assert read_due_dates(course, NAME).extensions == {"ada": datetime(2026, 3, 2, 16)}
    with course.gradebook() as book:
        assert book.find_submission(NAME, "ada").extension == timedelta(days=3)
    run(course, "due", NAME, "none", "--student", "ada")
    assert results(course)["ada"].score == 4.9
    run(course, "due", NAME, "none")
    assert results(course)["ada"].score == 7


def test_an_extension_can_come_before_the_work(course):
    configure(course, TENTH)
    with course.gradebook() as book:
        book.add_student("ada")
    run(course, "due", NAME, at(0))
    run(course, "due", NAME, at(48), "--student", "ada")
    assert results(course)["ada"].status == "missing"
    hand_in(course, "ada", {"ps1.ipynb": Work(), "timestamp.txt": at(47)})
    assert grade(course)["ada"].score == 7
