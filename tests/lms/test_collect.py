"""Layouts, attempts and times."""

import os
import unicodedata
from datetime import datetime
from pathlib import Path

import pytest

from helpers.course.errors import CourseError
from helpers.course.gradebook.status import outcomes
from helpers.course.gradebook.submission_log import read_submission_log
from helpers.course.lms.downloads import collect
from helpers.course.lms.samples import Person, write_download, write_sheet
from tests.lms.instructor import PS1, PS2, notebook, snapshot, zipped

FIRST, SECOND, THIRD = notebook("first"), notebook("second"), notebook("third")
MOODLE = "Jane Doe_731_assignsubmission_file"


@pytest.mark.parametrize(
    ("entry", "student", "time"),
    [
        ("doejane_4821_99310_ps2-1.ipynb", "doejane-4821", None),
        ("doe--jane_late_4821_99310_ps2_12_34_final.ipynb", "doe-jane-4821", None),
        ("77_LATE_4821_99310_ps2.ipynb", "77-4821", None),
        ("77_4821_99310_ps2.ipynb", "77-4821", None),
        ("_4821_99310_ps2.ipynb.json", "student-4821", None),
        (f"{MOODLE}_ps2 (1).ipynb", "jane-doe", None),
        (unicodedata.normalize("NFD", "Zoë Müller_7_assignsubmission_file_/x.ipynb"), "zoe-muller", None),
        (f"Week 2\\{MOODLE}\\ps2.ipynb", "jane-doe", None),
        ("52011-8840 - Jane Doe - Oct 9, 2026 930 AM/ps2.ipynb", "jane-doe-52011", "2026-10-09 07:30:00"),
        ("52011-8840 - Jane Doe - Dec 9, 2026 1205 AM - a - 2026.ipynb", "jane-doe-52011", "2026-12-08 23:05:00"),
        ("52011-8840 - jd2026 - Jane Doe - Oct 9, 2026 1230 PM/a.ipynb", "jane-doe-52011", "2026-10-09 10:30:00"),
        ("52011-8840 - Jane - Oct 9, 2026 930 AM - a - 2026.ipynb", "jane-52011", "2026-10-09 07:30:00"),
        ("PS2_jdoe_attempt_2026-10-05-13-15-10_ps2.ipynb", "jdoe", "2026-10-05 11:15:10"),
        ("PS2_JDoe_poging_2026-10-05-23-59-30_a_1_2_b.ipynb", "jdoe", "2026-10-05 21:59:30"),
        ("alice.ipynb", "alice", None),
        ("Alice Smith/ps2.ipynb", "alice-smith", None),
        ("alice/homework.ipynb", "alice", None),
        ("submissions/alice_ps2 (1).ipynb", "alice", None),
        (f"week 2/alice/{PS2}/{PS2}.ipynb", "alice", None),
        (f"{PS2}-a.b+c@example.org.ipynb", "a.b-c-example.org", None),
    ],
)
def test_an_entry_becomes_the_students_notebook(instructor, entry, student, time):
    assert instructor.collect({entry: FIRST, "__MACOSX/._x.ipynb": b"", ".DS_Store": b""}) == 0
    assert instructor.students() == [student]
    assert instructor.work(student) == FIRST
    assert instructor.files(student) == [f"{PS2}.ipynb", *["timestamp.txt"] * bool(time)]
    assert time is None or instructor.time(student) == time


def test_names_in_utf8_without_the_flag_are_read(instructor):
    name = "Zoë_7_assignsubmission_file/x.ipynb".encode()
    instructor.collect(instructor.file(zipped({"x" * len(name): FIRST}).replace(b"x" * len(name), name), ".zip"))
    assert instructor.names() == {"zoe": (None, "Zoë")}


def test_canvas_lateness_and_a_renaming_reach_the_grader(instructor):
    instructor.collect({"doejane_LATE_1_11_mine.ipynb": FIRST, f"roejo_2_12_{PS2}.ipynb": FIRST})
    assert (instructor.facts("doejane-1")["late"], instructor.facts("roejo-2")["late"]) == (True, False)
    assert "The notebook was handed in as “mine.ipynb”." in outcomes(instructor.course, PS2)[0].notes
    assert instructor.facts("roejo-2")["notes"] == []


@pytest.mark.parametrize("name", ["{}_2026_10_hw", "2026_10_{}", "hw_2026_10_{}", "{}/hw_1_2_x"])
def test_numbers_in_a_plain_folder_are_not_taken_for_canvas(instructor, name):
    instructor.collect({f"{name}.ipynb".format("alice"): FIRST, f"{name}.ipynb".format("bob"): SECOND})
    assert "from a plain folder" in instructor.out
    assert [instructor.work(id) for id in instructor.students()] == [FIRST, SECOND]


def test_names_inside_a_students_zip_stay_that_students(instructor):
    inner = {f"{name}_{n}_assignsubmission_file/roejo_2_99_a.ipynb": SECOND for n, name in enumerate("abc")}
    instructor.collect({"doejane_1_11_a.zip": zipped(inner), "roejo_2_12_a.ipynb": FIRST})
    assert (instructor.students(), instructor.work("roejo-2")) == (["doejane-1", "roejo-2"], FIRST)


def test_a_plain_folder_lists_what_belongs_to_nobody(instructor):
    files = {"alice.ipynb": FIRST, "bob/ps2.ipynb": SECOND, "carol.zip": zipped({"x/y.ipynb": THIRD})}
    files |= {"ps2.ipynb": FIRST, "notes.txt": b"", "bob/.ipynb_checkpoints/ps2-checkpoint.ipynb": FIRST}
    instructor.collect({f"Week two/{name}": content for name, content in files.items()})
    assert [instructor.work(id) for id in instructor.students()] == [FIRST, SECOND, THIRD]
    unplaced = instructor.out.partition("Not placed:")[2]
    assert "Week two/ps2.ipynb" in unplaced and "notes.txt" in unplaced and "checkpoint" not in unplaced


def test_a_single_file_and_an_exchange_folder_can_be_collected(instructor):
    (instructor.folder / "alice.ipynb").write_bytes(FIRST)
    instructor.collect(instructor.folder / "alice.ipynb")
    instructor.collect(
        {f"bob/{PS2}/{PS2}.ipynb": SECOND, f"bob/{PS2}/timestamp.txt": b"2026-10-09 12:00:00.000000 UTC"}
    )
    assert (instructor.work("alice"), instructor.work("bob"), instructor.time("bob")) == (
        FIRST,
        SECOND,
        "2026-10-09 12:00:00",
    )


@pytest.mark.parametrize(
    ("text", "time"),
    [("2026-10-09 12:00:00 +0100", "2026-10-09 11:00:00"), ("\ufeff2026-10-09 12:00", "2026-10-09 12:00:00")],
)
def test_a_timestamp_in_a_plain_folder_is_read_as_the_grader_reads_it(instructor, text, time):
    instructor.collect(
        {"bob/a.ipynb": FIRST, "bob/timestamp.txt": text, "cy/a.ipynb": FIRST, "cy/timestamp.txt": "3/4/26"}
    )
    assert instructor.time("bob") == time
    assert "timestamp.txt" not in instructor.files("cy") and instructor.facts("cy")["review"]


@pytest.mark.parametrize(
    ("content", "suffix"), [(b"x = 1", ".py"), (zipped({"word/a.xml": b""}), ".docx")], ids=["py", "docx"]
)
def test_one_students_file_is_taken_whatever_its_suffix(instructor, content, suffix):
    instructor.collect({"alice.ipynb": FIRST})
    assert instructor.collect(instructor.file(content, suffix), "--student", "alice") == 0
    assert (instructor.files("alice"), instructor.earlier("alice")) == ([f"file-1{suffix}"], [FIRST])


def test_a_zipped_work_folder_yields_this_assignments_notebook(instructor):
    folder = {
        "work/ps1/ps1.ipynb": notebook(assignment=PS1),
        "work/ps2/a.ipynb": FIRST,
        "work/ps2/data/x.csv": b"1",
    }
    folder |= {"work/ps2/Timestamp.txt": b"2001-01-01", "work/ps2/collected.json": b"{}", "work/ps2/DATA": b""}
    instructor.collect({"doejane_LATE_1_11_all.zip": zipped({"inner.zip": zipped(folder)})})
    assert instructor.work("doejane-1") == FIRST
    assert instructor.files("doejane-1") == [
        *("DATA", "Timestamp-2.txt", "collected-2.json", "data-2/x.csv"),
        *("other/all.zip/inner.zip/work/ps1/ps1.ipynb", f"{PS2}.ipynb"),
    ]
    assert instructor.facts("doejane-1")["late"]


def test_two_different_notebooks_are_both_left_to_the_grader(instructor):
    instructor.collect({f"{MOODLE}/a.ipynb": FIRST, f"{MOODLE}/A.ipynb": SECOND})
    assert instructor.files("jane-doe") == ["A.ipynb", "a-2.ipynb"]


def test_of_two_canvas_uploads_the_later_counts(instructor):
    instructor.collect({"doejane_1_100_ps2-1.ipynb": SECOND, "doejane_1_99_ps2.ipynb": FIRST})
    assert (instructor.work("doejane-1"), instructor.earlier("doejane-1")) == (SECOND, [FIRST])
    assert instructor.facts("doejane-1")["review"]


@pytest.mark.parametrize(
    "entry",
    [
        "doejane_1_11_ps2.pdf",
        "doejane_1_text.html",
        "Jane Doe_731_assignsubmission_onlinetext/onlinetext.html",
        "PS2_jdoe_attempt_2026-10-05-13-15-10.txt",
        "carol.pdf",
    ],
)
def test_what_is_no_notebook_is_ungraded_and_not_missing(instructor, entry):
    instructor.collect({entry: b"%PDF"})
    assert [outcome.status for outcome in outcomes(instructor.course, PS2)] == ["ungraded"]
    assert "No notebook" in instructor.out


def test_blackboards_receipt_settles_underscores_and_gives_the_name(instructor):
    head = "Problem_set_2_j_doe_attempt_2026-10-05-13-15-10"
    instructor.collect({f"{head}.txt": b"Name: Jane Doe (j_doe)\r\n", f"{head}_x.ipynb": FIRST})
    assert instructor.names() == {"j_doe": ("Jane", "Doe")}
    assert instructor.files("j_doe") == [f"{PS2}.ipynb", "timestamp.txt"]
    instructor.collect({"Set_1_j_doe_attempt_2026-10-01-13-15-10_x.ipynb": FIRST}, assignment=PS1)
    assert instructor.students(PS1) == ["j_doe"]


def test_attempts_are_ordered_by_time_and_not_by_name(instructor):
    folder = "5-8 - Jane Doe - {}/ps2.ipynb".format
    times = {"Oct 10, 2026 100 PM": THIRD, "Oct 10, 2026 1100 AM": SECOND, "Oct 9, 2026 930 PM": FIRST}
    instructor.collect({folder(time): work for time, work in times.items()})
    assert (instructor.work("jane-doe-5"), instructor.earlier("jane-doe-5")) == (THIRD, [FIRST, SECOND])


@pytest.mark.parametrize("lms", ["canvas", "moodle", "brightspace", "blackboard", "folder"])
def test_an_older_download_never_replaces_a_newer_attempt(instructor, lms):
    downloads = [
        write_download(
            lms, PS2, [Person("Jane Doe", 7, work, datetime(2026, 10, day))], instructor.folder / f"{day}.zip"
        )
        for day, work in enumerate((FIRST, SECOND, THIRD), 1)
    ]
    instructor.collect(downloads[1])
    instructor.collect(downloads[2])
    (student,) = instructor.students()
    before = snapshot(instructor.course.submitted / student)
    for older in (0, 1, 0):
        instructor.collect(downloads[older])
        assert "--force" in instructor.out
        assert snapshot(instructor.course.submitted / student) == before
    assert (instructor.work(student), sorted(instructor.earlier(student))) == (THIRD, [FIRST, SECOND])
    instructor.collect(downloads[0], "--force")
    assert instructor.work(student) == FIRST and THIRD in instructor.earlier(student)


def test_an_old_download_with_fresh_file_dates_is_still_known_to_be_old(instructor):
    old = instructor.folder / "old" / MOODLE / "ps2.ipynb"
    old.parent.mkdir(parents=True)
    old.write_bytes(FIRST)
    instructor.collect({f"{MOODLE}/ps2.ipynb": FIRST})
    instructor.collect({f"{MOODLE}/ps2.ipynb": SECOND})
    os.utime(old, (2e9, 2e9))
    instructor.collect(instructor.folder / "old")
    assert instructor.work("jane-doe") == SECOND


def test_a_pdf_after_a_notebook_counts_but_is_flagged(instructor):
    instructor.collect({"doejane_1_11_ps2.ipynb": FIRST})
    instructor.collect({"doejane_1_12_ps2.pdf": b"%PDF"})
    assert (instructor.files("doejane-1"), instructor.earlier("doejane-1")) == (["ps2.pdf"], [FIRST])
    assert instructor.facts("doejane-1")["review"]


def test_the_instructors_repairs_and_later_work_from_the_exchange_stay(instructor):
    download = {f"PS2_{id}_attempt_2026-10-05-13-15-10_a.ipynb": FIRST for id in ("jdoe", "roe")}
    exchange = instructor.course.submitted / "roe" / PS2
    exchange.mkdir(parents=True)
    (exchange / f"{PS2}.ipynb").write_bytes(THIRD)
    (exchange / "timestamp.txt").write_text("2026-10-06 08:00:00.000000 UTC")
    instructor.collect(download)
    (instructor.course.submitted / "jdoe" / PS2 / f"{PS2}.ipynb").write_bytes(SECOND)
    instructor.collect(download)
    assert (instructor.work("jdoe"), instructor.work("roe"), instructor.earlier("roe")) == (SECOND, THIRD, [FIRST])


def test_moodles_worksheet_adds_time_and_lateness_which_then_stay(instructor):
    people = [Person("Jane Doe", 7, FIRST, datetime(2026, 10, 9, 23, 59), late=True)]
    download = write_download("moodle", PS2, people, instructor.folder / "d.zip")
    instructor.collect(download)
    instructor.collect(download, "--sheet", write_sheet("moodle", {PS2: 10}, people, instructor.folder / "s.csv"))
    instructor.collect(download)
    assert (instructor.time("jane-doe"), instructor.facts("jane-doe")["late"]) == ("2026-10-09 21:59:00", True)
    assert instructor.earlier("jane-doe") == []


@pytest.mark.parametrize("lms", ["canvas", "moodle", "brightspace", "blackboard"])
def test_with_a_sheet_those_who_handed_nothing_in_are_listed(instructor, lms):
    people = [Person("Jane Doe", 7, FIRST), Person("Jo Roe", 8)]
    sheet = write_sheet(lms, {PS2: 10}, people, instructor.folder / "s.csv")
    assert instructor.collect(write_download(lms, PS2, people, instructor.folder / "d.zip"), "--sheet", sheet) == 0
    absent = instructor.out.partition("with no work in this download:")[2]
    assert "Roe" in absent and "Doe" not in absent


@pytest.mark.parametrize(("local", "utc"), [("2026-10-25-02-30-00", "00:30:00"), ("2026-03-29-02-30-00", "00:30:00")])
def test_when_the_clocks_change_the_earlier_reading_counts(instructor, local, utc):
    instructor.collect({f"PS2_jdoe_attempt_{local}_{PS2}.ipynb": FIRST})
    assert instructor.time("jdoe") == f"{local[:10]} {utc}"
    assert "clocks" in instructor.facts("jdoe")["notes"][0]


def test_a_date_with_two_readings_is_not_guessed(instructor):
    instructor.collect({f"5-8 - Jane Doe - 03-04-2026 930 AM/{PS2}.ipynb": FIRST})
    assert instructor.files("jane-doe-5") == [f"{PS2}.ipynb"]
    assert instructor.facts("jane-doe-5")["review"]


def test_another_assignments_download_is_refused(instructor):
    download = {f"s{n}_{n}_1{n}_a.ipynb": notebook(n, PS1) for n in range(3)}
    with pytest.raises(CourseError, match=f"holds notebooks of {PS1}"):
        instructor.collect(download)
    assert instructor.students() == []


@pytest.mark.parametrize(
    ("assignment", "text"), [("project", f'# Now project the points.\ncheck_notebook("{PS2}")'), ("ps2-pca-by-h", "")]
)
def test_a_name_that_occurs_by_chance_does_not_make_a_notebook_that_assignments(instructor, assignment, text):
    (instructor.course.source / assignment).mkdir()
    (instructor.course.source / assignment / f"{assignment}.ipynb").write_bytes(notebook(assignment=assignment))
    with pytest.raises(CourseError, match=f"holds notebooks of {PS2}"):
        instructor.collect({f"s{n}_{n}_1{n}_a.ipynb": notebook(text) for n in range(3)}, assignment=assignment)


@pytest.mark.parametrize("failing_move", [0, 1, 2, None])
def test_a_failed_collect_leaves_everything_as_it_was(instructor, monkeypatch, failing_move):
    instructor.collect({"a_1_11_x.ipynb": FIRST})
    before, submission_log = snapshot(instructor.course.submitted), read_submission_log(instructor.course)
    moves, rename = iter(range(100)), Path.rename

    def interrupt(*_):
        raise KeyboardInterrupt

    download = {"a_1_12_x.ipynb": SECOND, "b_2_13_x.ipynb": THIRD}
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "rename", lambda *paths: interrupt() if next(moves) == failing_move else rename(*paths))
        patch.setattr(collect.Enrolment, "save_students", interrupt)
        instructor.collect(download)
    assert snapshot(instructor.course.submitted) == before
    assert read_submission_log(instructor.course) == submission_log
    assert list(instructor.names()) == ["a-1"]
    instructor.collect(download)
    assert (instructor.work("a-1"), instructor.work("b-2"), instructor.earlier("a-1")) == (SECOND, THIRD, [FIRST])
