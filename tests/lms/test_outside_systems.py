"""Habits of the LMSs, and of the instructor's machine, that are easy to miss."""

import io
import json
import shutil
import sys
from pathlib import Path

import pytest

from helpers.course import cli
from helpers.course.cli import due as due_command
from helpers.course.errors import CourseError
from helpers.course.gradebook.status import outcomes
from helpers.course.gradebook.submission_log import write_submission_log
from helpers.course.migrations.run import migrate
from helpers.course.store.state import read_state
from helpers.course.store.transactions import in_transaction
from tests.lms.instructor import PS1, PS2, notebook
from tests.lms.test_groups import CANVAS_SHEET, SINGLES, A, B, uploads, worksheet


def single_worksheet(status):
    return worksheet([""] * 4, status).replace("Group", "Marker")


@pytest.mark.parametrize(
    "draft", ["Draft (not submitted)", "Entwurf (nicht abgegeben)", "Brouillon (non remis)", "草稿（尚未繳交）"]
)
def test_a_moodle_draft_needs_review_until_it_is_submitted(instructor, draft):
    download = {"Ann Lee_1_assignsubmission_file/a.ipynb": A}
    instructor.collect(download, "--sheet", instructor.file(single_worksheet(draft)))
    assert "ann-lee: Moodle lists this as a draft" in instructor.out
    instructor.collect(download)
    assert instructor.facts("ann-lee")["review"]
    instructor.collect(download, "--sheet", instructor.file(single_worksheet("Submitted for grading")))
    assert not instructor.facts("ann-lee")["review"]


@pytest.mark.parametrize("tail", [".ipynb", "-ps2.ipynb", " - my-ps2.ipynb", "/ps2.ipynb"])
def test_brightspace_names_that_are_joined_by_hyphens(instructor, tail):
    instructor.collect(
        {f"7001-3300 - Roe-Jo-Oct 11, 2026 550 PM{tail}": B, f"7001-3300 - Roe-Jo-Oct 9, 2026 1130 AM{tail}": A}
    )
    assert "from Brightspace: 1 student" in instructor.out
    ((student, name),) = instructor.names().items()
    assert name == ("Jo", "Roe") and instructor.time(student) == "2026-10-11 15:50:00"
    assert instructor.work(student) == B and instructor.earlier(student) == [A]


def test_a_collect_that_is_killed_at_any_move_is_finished_by_the_next(instructor, monkeypatch):
    """A copy of the class, made before each move, is what a kill at that moment leaves."""
    names = ["Jo Roé", "王伟", "Jane Doe", "Jane Doe"]
    download = {f"{name}_{n}_assignsubmission_file/a.ipynb": notebook(str(n)) for n, name in enumerate(names, 1)}
    root, copies = instructor.course.root, []

    def copying_first(move):
        def moved(source, target):
            copies.append(shutil.copytree(root, instructor.folder / f"killed-{len(copies)}"))
            return move(source, target)

        return moved

    with monkeypatch.context() as patch:
        for name in ("rename", "replace"):
            patch.setattr(Path, name, copying_first(getattr(Path, name)))
        instructor.collect(download)
    whole, entries = {id: instructor.work(id) for id in instructor.students()}, uploads(instructor)
    assert len(copies) >= len(whole) == 4
    for copy in copies:
        shutil.rmtree(root)
        copy.rename(root)
        assert instructor.collect(download) == 0
        assert {path.name: instructor.work(path.name) for path in instructor.course.submitted.glob("[!.]*")} == whole
        assert instructor.names().keys() == whole.keys() and uploads(instructor) == entries
        assert not any(map(instructor.earlier, whole))


def test_everyone_in_the_sheet_belongs_to_the_class(instructor):
    instructor.collect(SINGLES, "--sheet", instructor.file(CANVAS_SHEET + '"Student, Test",99,\nTotal,,51.5\n'))
    missing = [each.name for each in outcomes(instructor.course, PS2) if each.status == "missing"]
    assert missing == ["Di Orr", "Ed Poe", "Bob Ray"]
    instructor.collect({"raybob_42_950_a.ipynb": notebook(assignment=PS1)}, assignment=PS1)
    assert instructor.students(PS1) == ["raybob-42"] and len(instructor.names()) == 5


def test_a_row_that_may_be_a_submitters_is_not_made_a_second_student(instructor):
    instructor.collect({"Ann Lee.ipynb": A, "bobby.ipynb": B}, "--sheet", instructor.file(CANVAS_SHEET))
    assert sorted(instructor.names()) == ["ann-lee", "bobby"]


def test_a_name_that_the_terminal_lacks_is_printed_all_the_same(instructor, monkeypatch):
    sheet = instructor.file(CANVAS_SHEET.replace("Poe", "Yılmaz"))
    monkeypatch.chdir(instructor.course.root)
    monkeypatch.setattr(sys, "stdout", screen := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    download = instructor.folder / "leeann_41_901_a.ipynb"
    download.write_bytes(A)
    assert cli.main(["collect", PS2, str(download), "--sheet", str(sheet)]) == 0
    assert rb"Y\u0131lmaz, Ed" in screen.buffer.getvalue()


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("leeann_41_901_a.ipynb", "leeann_41_901_feedback.ipynb"),
        ("Ann Lee_1_assignsubmission_file/a.ipynb", "Ann Lee_1_assignsubmission_file_/feedback.html"),
    ],
)
def test_feedback_opens_for_work_that_release_one_collected(instructor, entry, expected):
    instructor.collect({entry: A})
    stored = json.dumps(read_state(instructor.course, "submissions")).replace("_file_/", "_file/")
    submission_log = {"format": 1, "assignments": json.loads(stored)}
    for record in submission_log["assignments"][PS2].values():
        for since_then in ("sent_as", "group", "uploaded_as", "only_listed"):
            del record[since_then]
    (instructor.course.root / ".course/ledger.json").write_text(json.dumps(submission_log))
    in_transaction(instructor.course, lambda book: write_submission_log(book, {}))
    migrate(instructor.course)
    assert uploads(instructor) == [expected]


def test_a_path_that_is_too_long_for_windows_is_shortened(instructor):
    deep = "/".join(["d" * 100] * 3)
    instructor.collect({"ann/a.ipynb": A, f"ann/{deep}/data.csv": b"1,2", "bob/a.ipynb": B})
    assert instructor.students() == ["ann", "bob"] and instructor.files("ann") == ["data.csv", f"{PS2}.ipynb"]
    assert "too long" in " ".join(instructor.facts("ann")["notes"])


@pytest.mark.parametrize(
    ("due", "utc"), [("2026-10-09 17:00", "2026-10-09 15:00"), ("2026-12-09 17:00", "2026-12-09 16:00")]
)
def test_a_due_date_is_read_in_the_zone_of_the_downloads(instructor, due, utc):
    assert instructor.run(due_command, "ps2", due) == 0
    instructor.collect({f"PS2_al_attempt_{due[:10]}-17-00-00_a.ipynb": A})
    [row] = instructor.plain(PS2)
    assert row["duedate"] == row["timestamp"] == f"{utc}:00"
    with pytest.raises(CourseError, match="Write it like"):
        instructor.run(due_command, "ps2", "9/10/2026")
