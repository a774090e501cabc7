"""`course student remove` leaves no byte of a student in the class folder, and a partner loses nothing."""

import io
import re
import shutil
import zipfile
from datetime import datetime
from itertools import count

import nbformat
import pytest

from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.history import history_of
from helpers.course.gradebook.lateness import read_due_dates
from helpers.course.gradebook.status import outcomes, per_student
from helpers.course.lms.samples import Person, write_download, write_sheet
from helpers.course.lms.students import removal
from tests.marking.marked_class import ITEMS, QUESTION, Tab, edit_source, send_back, stored
from tests.pages.small_course import NAME, RIGHT, command, filled_in, small_course

pytestmark = pytest.mark.slow
# Quilla's pair is filed under her id. Xavier works alone, and hands in twice.
QUILLA, BOB, XAVIER, CY = "zwanenburgquilla-7654321", "raybob-4202", "oyelaranxavier-8765432", "foxcy-4303"
TRACES = {
    QUILLA: ["quilla", "zwanenburg", r"(?<!\d)7654321"],
    XAVIER: ["xavier", "yelaran", r"(?<!\d)8765432", "only mine"],
}


def collect(course):
    downloads = course.root.parent
    flags = ["--sheet", downloads / "sheet.csv", "--groups", downloads / "groups.txt"]
    command(course, *map(str, ["collect", NAME, downloads / "download.zip", *flags]))


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    def work(text):
        return nbformat.writes(filled_in(course, RIGHT | {QUESTION: text})).encode()

    folder = tmp_path_factory.mktemp("removal")
    course = small_course(folder / "class")
    edit_source(course, "A secret scheme.", ITEMS)
    people = [
        Person(
            "Quilla Zwanenburg", 7654321, work("Our first try."), datetime(2026, 10, 8), file="zwanenburg_quilla.ipynb"
        ),
        Person("Bob Ray", 4202),
        Person("Xavier O'yelaran", 8765432, work("These words are only mine."), datetime(2026, 10, 8)),
        Person("Cy Fox", 4303, work("The mean moves.")),
    ]
    write_sheet("canvas", {NAME: 10}, people, folder / "sheet.csv")
    (folder / "groups.txt").write_text("Quilla Zwanenburg, Bob Ray\n")
    later = [
        Person(each.name, each.id, work(f"{text} Again."))
        for each, text in zip(people[::2], ("Ours.", "Only mine."), strict=True)
    ]
    for download in (people, [*later, people[3]]):
        write_download("canvas", NAME, download, folder / "download.zip")
        collect(course)
    command(course, "grade", NAME, "--jobs", "1")
    command(course, "mark", NAME, "--share", "tutor")
    sent = send_back(course, "tutor", 1)
    command(course, "mark", NAME, "--merge", str(sent))
    tab = Tab(course)
    tab.mark(QUILLA, 1, 2, comment="Well done, Quilla Zwanenburg and Bob.")
    tab.mark(XAVIER, 2, comment="Xavier, see me.")
    tab.mark(CY, 3, comment="Much like the answer of Xavier O'yelaran.")
    command(course, "student", "excuse", XAVIER, NAME)
    command(course, "export", "-o", str(course.root / "upload.csv"), "--into", str(folder / "sheet.csv"))
    command(course, "student", "restore", XAVIER, NAME)
    for arguments in (["feedback"], ["report"], ["export", "-o", str(course.root / "grades.csv")]):
        command(course, *arguments)
    exchange = course.root / "exchange" / course.course_id
    for student in (QUILLA, XAVIER):
        shutil.copytree(course.submitted / student / NAME, exchange / "inbound" / f"{student}+{NAME}+2026-10-09")
        write_whole(
            exchange / "feedback" / f"{len(student)}.html",
            (course.feedback / student / NAME / f"{NAME}.html").read_bytes(),
        )
    (course.root / "backups").mkdir()
    with zipfile.ZipFile(course.root / "backups" / "before-format-3.zip", "w", zipfile.ZIP_DEFLATED) as backup:
        for name in ("gradebook.db", "nbgrader_config.py"):
            backup.write(course.root / name, name)
    return folder


@pytest.fixture
def course(term, tmp_path):
    return Course(shutil.copytree(term, tmp_path / "term") / "class")


def traces(course, student):
    def holds(content):
        if zipfile.is_zipfile(io.BytesIO(content)):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                return any(holds(name.encode()) or holds(archive.read(name)) for name in archive.namelist())
        return re.search("|".join(TRACES[student]).encode(), content.lower())

    paths = {path.relative_to(course.root).as_posix(): path for path in course.root.rglob("*")}
    return sorted(
        name for name, path in paths.items() if holds(name.encode()) or path.is_file() and holds(path.read_bytes())
    )


def results(course):
    return {each.student: (each.status, each.score) for each in per_student(outcomes(course, NAME))}


@pytest.mark.parametrize("student", [QUILLA, XAVIER])
def test_no_byte_is_left_and_nobody_else_loses_anything(course, student, capsys):
    expected = {id: result for id, result in results(course).items() if id != student}
    places = {name.partition("/")[0] for name in traces(course, student)}
    assert places >= {"gradebook.db", "submitted", "autograded", "feedback", "uploads", "backups", "grades.csv"}
    command(course, "student", "remove", student, "--yes")
    assert traces(course, student) == [] and results(course) == expected
    assert "still name" not in capsys.readouterr().out
    holder = BOB if student == QUILLA else QUILLA
    assert (
        stored(course, holder)[0] == 4
        and history_of(course, NAME, holder)
        and Tab(course).answers[holder]["marking"]["items"]
    )
    assert list((course.attempts / NAME / holder).iterdir())

    collect(course)
    for arguments in (["grade", "--jobs", "1"], ["feedback"], ["report"]):
        command(course, *arguments)
    assert traces(course, student) == [] and results(course) == expected


def test_what_is_not_ours_to_change_is_listed(course, capsys):
    shutil.copy(course.root.parent / "download.zip", course.root)
    (course.submitted / CY / NAME / "thanks.txt").write_bytes("I asked Xavier O'yelaran.".encode("utf-16"))
    command(course, "student", "remove", XAVIER, "--yes")
    listed = capsys.readouterr().out.partition("people's work:")[2]
    assert listed.split()[:2] == ["download.zip", f"submitted/{CY}/{NAME}/thanks.txt"]


def test_a_run_that_is_killed_at_any_step_is_finished_by_the_next(course, tmp_path, monkeypatch):
    expected = {id: result for id, result in results(course).items() if id != QUILLA}

    def killed_at(last, original, steps):
        def step(*arguments, **keywords):
            if next(steps) == last:
                raise KeyboardInterrupt
            return original(*arguments, **keywords)

        return step

    for last in count():
        copy, steps = Course(shutil.copytree(course.root, tmp_path / str(last))), count()
        with monkeypatch.context() as patch:
            for name in ("delete", "write_whole", "in_transaction", "compact"):
                patch.setattr(removal, name, killed_at(last, getattr(removal, name), steps))
            try:
                command(copy, "student", "remove", QUILLA, "--yes")
                break
            except KeyboardInterrupt:
                pass
        command(copy, "student", "remove", QUILLA, "--yes")
        assert traces(copy, QUILLA) == [] and results(copy) == expected, last
    assert last > 12


@pytest.mark.parametrize(("extended", "removed", "staying"), [(BOB, BOB, QUILLA), (BOB, QUILLA, BOB)])
def test_a_partner_keeps_the_groups_extension(course, extended, removed, staying):
    command(course, "due", NAME, "2026-10-01 17:00")
    command(course, "due", NAME, "2026-10-20 17:00", "--student", extended)
    command(course, "student", "remove", removed, "--yes")
    assert {id: end.day for id, end in read_due_dates(course, NAME).extensions.items()} == {staying: 20}
