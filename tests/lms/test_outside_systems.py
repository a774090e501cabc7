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
from helpers.course.gradebook.submission_log import write_ledger
from helpers.course.migrations.run import migrate
from helpers.course.store.state import read_state
from helpers.course.store.transactions import in_one_go
from tests.lms.desk import PS1, PS2, notebook
from tests.lms.test_groups import CANVAS_SHEET, SINGLES, A, B, uploads, worksheet


def single_worksheet(status):
    return worksheet([""] * 4, status).replace("Group", "Marker")


@pytest.mark.parametrize(
    "draft", ["Draft (not submitted)", "Entwurf (nicht abgegeben)", "Brouillon (non remis)", "草稿（尚未繳交）"]
)
def test_a_moodle_draft_needs_review_until_it_is_submitted(desk, draft):
    download = {"Ann Lee_1_assignsubmission_file/a.ipynb": A}
    desk.collect(download, "--sheet", desk.file(single_worksheet(draft)))
    assert "ann-lee: Moodle lists this as a draft" in desk.out
    desk.collect(download)
    assert desk.facts("ann-lee")["review"]
    desk.collect(download, "--sheet", desk.file(single_worksheet("Submitted for grading")))
    assert not desk.facts("ann-lee")["review"]


@pytest.mark.parametrize("tail", [".ipynb", "-ps2.ipynb", " - my-ps2.ipynb", "/ps2.ipynb"])
def test_brightspace_names_that_are_joined_by_hyphens(desk, tail):
    desk.collect(
        {f"7001-3300 - Roe-Jo-Oct 11, 2026 550 PM{tail}": B, f"7001-3300 - Roe-Jo-Oct 9, 2026 1130 AM{tail}": A}
    )
    assert "from Brightspace: 1 student" in desk.out
    ((student, name),) = desk.names().items()
    assert name == ("Jo", "Roe") and desk.time(student) == "2026-10-11 15:50:00"
    assert desk.work(student) == B and desk.earlier(student) == [A]


def test_a_collect_that_is_killed_at_any_move_is_finished_by_the_next(desk, monkeypatch):
    """A copy of the class, made before each move, is what a kill at that moment leaves."""
    names = ["Jo Roé", "王伟", "Jane Doe", "Jane Doe"]
    download = {f"{name}_{n}_assignsubmission_file/a.ipynb": notebook(str(n)) for n, name in enumerate(names, 1)}
    root, copies = desk.course.root, []

    def copying_first(move):
        def moved(source, target):
            copies.append(shutil.copytree(root, desk.folder / f"killed-{len(copies)}"))
            return move(source, target)

        return moved

    with monkeypatch.context() as patch:
        for name in ("rename", "replace"):
            patch.setattr(Path, name, copying_first(getattr(Path, name)))
        desk.collect(download)
    whole, entries = {id: desk.work(id) for id in desk.students()}, uploads(desk)
    assert len(copies) > len(whole) == 4
    for copy in copies:
        shutil.rmtree(root)
        copy.rename(root)
        assert desk.collect(download) == 0
        assert {path.name: desk.work(path.name) for path in desk.course.submitted.iterdir()} == whole
        assert desk.names().keys() == whole.keys() and uploads(desk) == entries
        assert not any(map(desk.earlier, whole))


def test_everyone_in_the_sheet_belongs_to_the_class(desk):
    desk.collect(SINGLES, "--sheet", desk.file(CANVAS_SHEET + '"Student, Test",99,\nTotal,,51.5\n'))
    missing = [each.name for each in outcomes(desk.course, PS2) if each.status == "missing"]
    assert missing == ["Di Orr", "Ed Poe", "Bob Ray"]
    desk.collect({"raybob_42_950_a.ipynb": notebook(assignment=PS1)}, assignment=PS1)
    assert desk.students(PS1) == ["raybob-42"] and len(desk.names()) == 5


def test_a_row_that_may_be_a_senders_is_not_made_a_second_student(desk):
    desk.collect({"Ann Lee.ipynb": A, "bobby.ipynb": B}, "--sheet", desk.file(CANVAS_SHEET))
    assert sorted(desk.names()) == ["ann-lee", "bobby"]


def test_a_name_that_the_terminal_lacks_is_printed_all_the_same(desk, monkeypatch):
    sheet = desk.file(CANVAS_SHEET.replace("Poe", "Yılmaz"))
    monkeypatch.chdir(desk.course.root)
    monkeypatch.setattr(sys, "stdout", screen := io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    download = desk.folder / "leeann_41_901_a.ipynb"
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
def test_feedback_opens_for_work_that_release_one_collected(desk, entry, expected):
    desk.collect({entry: A})
    stored = json.dumps(read_state(desk.course, "submissions")).replace("_file_/", "_file/")
    ledger = {"format": 1, "assignments": json.loads(stored)}
    for record in ledger["assignments"][PS2].values():
        for since_then in ("sent_as", "group", "uploaded_as", "only_listed"):
            del record[since_then]
    (desk.course.root / ".course/ledger.json").write_text(json.dumps(ledger))
    in_one_go(desk.course, lambda book: write_ledger(book, {}))
    migrate(desk.course)
    assert uploads(desk) == [expected]


def test_a_path_that_is_too_long_for_windows_is_shortened(desk):
    deep = "/".join(["d" * 100] * 3)
    desk.collect({"ann/a.ipynb": A, f"ann/{deep}/data.csv": b"1,2", "bob/a.ipynb": B})
    assert desk.students() == ["ann", "bob"] and desk.files("ann") == ["data.csv", f"{PS2}.ipynb"]
    assert "too long" in " ".join(desk.facts("ann")["notes"])


@pytest.mark.parametrize(
    ("due", "utc"), [("2026-10-09 17:00", "2026-10-09 15:00"), ("2026-12-09 17:00", "2026-12-09 16:00")]
)
def test_a_due_date_is_read_in_the_zone_of_the_downloads(desk, due, utc):
    assert desk.run(due_command, "ps2", due) == 0
    desk.collect({f"PS2_al_attempt_{due[:10]}-17-00-00_a.ipynb": A})
    [row] = desk.plain(PS2)
    assert row["duedate"] == row["timestamp"] == f"{utc}:00"
    with pytest.raises(CourseError, match="Write it like"):
        desk.run(due_command, "ps2", "9/10/2026")
