"""From each LMS's download to its sheet and its feedback zip."""

import csv
import io
import random
import re
import zipfile

import pytest

from helpers.course.gradebook.submission_log import read_submission_log
from helpers.course.lms.samples import Person, write_download, write_sheet
from helpers.course.lms.uploads import feedback_zip
from tests.lms.instructor import PS1, PS2, notebook, snapshot

SYSTEMS = ["canvas", "moodle", "brightspace", "blackboard"]
NAMES = ["Jane Doe", "José Núñez", "王伟", "王威", "Ольга Иванова", "محمد علي", "Seán O'Brien", "अनु शर्मा", "Con"]


def a_class(assignment=PS2, names=NAMES):
    return [Person(name, 4800 + n, notebook(f"work = {n}", assignment)) for n, name in enumerate(names)]


def whose(instructor, assignment=PS2):
    """Each student's number in the class, read from the notebook that was filed for them."""
    return {
        id: int(re.search(rb"work = (\d+)", instructor.work(id, assignment))[1])
        for id in instructor.students(assignment)
    }


def column(sheet, lms, title):
    text = sheet.decode("utf-16" if lms == "blackboard" else "utf-8-sig")
    header, *rows = csv.reader(io.StringIO(text), delimiter="\t" if lms == "blackboard" else ",")
    place = header.index("Grade") if lms == "moodle" else next(n for n, each in enumerate(header) if title in each)
    return [row[place] for row in rows]


@pytest.mark.parametrize("lms", SYSTEMS)
def test_each_score_returns_to_its_own_row_in_both_assignments(instructor, monkeypatch, lms):
    for assignment in (PS1, PS2):
        people = a_class(assignment)
        random.Random(assignment).shuffle(people)
        download = write_download(lms, assignment, people, instructor.folder / f"{assignment}.zip")
        assert instructor.collect(download, assignment=assignment) == 0
        assert f"from {lms.title()}: 9 students (9 new)" in instructor.out
        assert "Not placed" not in instructor.out
    assert whose(instructor, PS1) == whose(instructor, PS2)
    assert len(instructor.names()) == len(NAMES)
    assert all(re.fullmatch(r"[a-z0-9]+([-._][a-z0-9]+)*", id) and id != "con" for id in instructor.students())

    instructor.pretend(monkeypatch, {id: n + 0.5 for id, n in whose(instructor).items()})
    titles = {PS2: 10} if lms == "moodle" else {"Problem set 1": 10, PS2: 10}
    sheet = write_sheet(lms, titles, [*a_class(), Person("Absent Friend", 99)], instructor.folder / "sheet.csv")
    filled = instructor.fill(sheet)
    expected = [f"{n}.5" for n in range(len(NAMES))]
    assert column(filled, lms, PS2) == column(filled, lms, "Problem set 1") == expected
    assert instructor.code == 0
    assert "Warning" not in instructor.out


@pytest.mark.parametrize("lms", [*SYSTEMS, "folder"])
def test_collecting_again_changes_nothing_even_unzipped_and_wrapped(instructor, lms):
    download = write_download(lms, PS2, a_class(), instructor.folder / "download.zip")
    instructor.collect(download)
    before, submission_log = snapshot(instructor.course.submitted), read_submission_log(instructor.course)
    with zipfile.ZipFile(download) as archive:
        archive.extractall(instructor.folder / "unzipped" / "Week 2")
    for again in (download, instructor.folder / "unzipped", {"submissions.zip": download.read_bytes()}):
        assert instructor.collect(again) == 0
        assert "9 already there" in instructor.out
        assert snapshot(instructor.course.submitted) == before
        assert read_submission_log(instructor.course) == submission_log


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("doejane_LATE_4821_99310_ps2-1.html", f"doejane_LATE_4821_99310_{PS2}-feedback.html"),
        ("LATE_anon_aB3dE_99310_ps2.html", f"LATE_anon_aB3dE_99310_{PS2}-feedback.html"),
        ("doejane_4821_text.html", "doejane-4821.html"),
        ("Jane Doe_731_assignsubmission_file/a.ipynb", f"Jane Doe_731_assignsubmission_file_/{PS2}-feedback.html"),
        ("Jane Doe_731_assignsubmission_file_/a.ipynb", f"Jane Doe_731_assignsubmission_file_/{PS2}-feedback.html"),
        ("Jane Doe_731_assignsubmission_file_a.ipynb", f"Jane Doe_731_assignsubmission_file_/{PS2}-feedback.html"),
        ("5-8 - Jane - Oct 9, 2026 930 AM - a.ipynb", f"5-8 - Jane - Oct 9, 2026 930 AM/{PS2}-feedback.html"),
        ("PS2_jdoe_attempt_2026-10-05-13-15-10_ps2.ipynb", "jdoe.html"),
    ],
)
def test_feedback_is_named_as_the_lms_wants_it(instructor, entry, expected):
    instructor.collect({entry: notebook()})
    pages = {
        instructor.students()[0]: instructor.file("<p>Yours</p>"),
        "from-exchange": instructor.file("<p>Theirs</p>"),
    }
    path = feedback_zip(instructor.course, PS2, pages)
    assert path == instructor.course.root / "uploads" / f"{PS2}-feedback.zip"
    with zipfile.ZipFile(path) as archive:
        contents = {name: archive.read(name) for name in archive.namelist()}
    assert contents == {expected: b"<p>Yours</p>", "from-exchange.html": b"<p>Theirs</p>"}
