"""A student stays one person, and two people stay two."""

import pytest

from helpers.course.errors import CourseError
from helpers.course.lms.samples import Person, write_download, write_sheet
from tests.lms.instructor import PS1, PS2, notebook

A, B = notebook("a"), notebook("b")
JANES = [Person("Jane Doe", 1, A), Person("Jane Doe", 2, B)]


def moodle(**people):
    return {f"Jane Doe_{number[1:]}_assignsubmission_file/x.ipynb": work for number, work in people.items()}


def collect_with_worksheet(instructor, assignment, people):
    download = write_download("moodle", assignment, people, instructor.folder / "d.zip")
    sheet = write_sheet("moodle", {assignment: 10}, people, instructor.folder / "s.csv")
    return instructor.collect(download, "--sheet", sheet, "--force", assignment=assignment)


@pytest.mark.parametrize("lms", ["canvas", "brightspace", "blackboard"])
def test_ids_keep_namesakes_apart_and_survive_a_change_of_name(instructor, lms):
    instructor.collect(write_download(lms, PS1, JANES, instructor.folder / "1.zip"), "--force", assignment=PS1)
    instructor.collect(write_download(lms, PS2, [JANES[1], Person("Janet Doe", 1, A)], instructor.folder / "2.zip"))
    assert instructor.students(PS1) == instructor.students(PS2)
    assert [instructor.work(id) for id in instructor.students()] == [A, B]


def test_moodle_namesakes_are_held_back_until_a_flag_settles_them(instructor):
    instructor.collect(moodle(p11=A, p12=B), "--force", assignment=PS1)
    assert instructor.students(PS1) == ["jane-doe", "jane-doe-2"]
    download = {**moodle(p21=B, p22=A), "Jo Roe_23_assignsubmission_file/x.ipynb": A}
    assert instructor.collect(download) == 1
    assert instructor.students() == ["jo-roe"]
    assert "--match 21=jane-doe or --match 21=jane-doe-2" in instructor.out and "--sheet" in instructor.out
    assert instructor.collect(download, "--match", "21=jane-doe-2", "--match", "22=jane-doe") == 0
    assert instructor.collect(download) == 0
    assert (instructor.work("jane-doe"), instructor.work("jane-doe-2")) == (A, B)


@pytest.mark.parametrize(("first", "second"), [(moodle(p1=A), moodle(p2=A, p3=B)), (moodle(p1=A, p2=B), moodle(p3=A))])
def test_a_namesake_in_either_assignment_stops_a_match_by_name(instructor, first, second):
    instructor.collect(first, "--force", assignment=PS1)
    assert instructor.collect(second) == 1
    assert instructor.students() == []


def test_worksheets_settle_namesakes_even_afterwards(instructor):
    instructor.collect(write_download("moodle", PS1, JANES, instructor.folder / "1.zip"), "--force", assignment=PS1)
    assert collect_with_worksheet(instructor, PS2, JANES[::-1]) == 1
    collect_with_worksheet(instructor, PS1, JANES)
    assert collect_with_worksheet(instructor, PS2, JANES[::-1]) == 0
    assert [(instructor.work(id, PS1), instructor.work(id)) for id in instructor.students()] == [(A, A), (B, B)]


def test_namesakes_who_hand_in_by_turns_are_told_apart_by_the_worksheet(instructor):
    collect_with_worksheet(instructor, PS1, [JANES[0], Person("Jane Doe", 2)])
    later = [Person("Jane Doe", 1), JANES[1]]
    assert instructor.collect(write_download("moodle", PS2, later, instructor.folder / "2.zip")) == 1
    assert collect_with_worksheet(instructor, PS2, later) == 0
    assert (instructor.students(PS1), instructor.students()) == (["jane-doe"], ["jane-doe-2"])


def test_a_namesake_in_a_later_download_of_one_assignment_is_someone_else(instructor):
    instructor.collect(moodle(p12=B))
    instructor.collect(moodle(p11=A, p12=B))
    assert (instructor.work("jane-doe"), instructor.work("jane-doe-2")) == (B, A)


def test_a_wrong_match_can_be_put_right(instructor):
    instructor.collect(moodle(p11=A, p12=B))
    instructor.collect(moodle(p11=A, p12=B), "--match", "11=jane-doe-2", "--match", "12=jane-doe")
    assert "jane-doe moves to jane-doe-2" in instructor.out and "partners" not in instructor.out
    instructor.collect(moodle(p11=A, p12=B))
    assert (instructor.work("jane-doe"), instructor.work("jane-doe-2")) == (B, A)


def test_a_match_cannot_put_two_people_in_one_place(instructor):
    instructor.collect(moodle(p11=A))
    with pytest.raises(CourseError, match="jane-doe is someone else"):
        instructor.collect(moodle(p12=B), "--match", "12=jane-doe")
    assert instructor.work("jane-doe") == A


@pytest.mark.parametrize("flag", ["11", "99=jane", "11=../up", "11=Jane Doe"])
def test_a_bad_match_is_an_error(instructor, flag):
    with pytest.raises(CourseError, match="--match"):
        instructor.collect(moodle(p11=A), "--match", flag)


def test_another_assignments_worksheet_is_refused(instructor):
    sheet = write_sheet("moodle", {PS1: 10}, JANES[:1], instructor.folder / "s.csv")
    with pytest.raises(CourseError, match="worksheet for each assignment"):
        instructor.collect(write_download("moodle", PS2, JANES[:1], instructor.folder / "d.zip"), "--sheet", sheet)


def test_names_that_only_look_alike_are_different_people(instructor):
    for assignment, names in ((PS1, ["Wei Li", "Ann Alee", "José"]), (PS2, ["Li Wei", "Anna Lee", "Jose"])):
        download = {f"{name}_{n}_assignsubmission_file/x.ipynb": b"{}" for n, name in enumerate(names)}
        instructor.collect(download, assignment=assignment)
    assert len(instructor.names()) == 6


def test_ids_differ_in_more_than_letter_case(instructor):
    instructor.collect({"Alice/x.ipynb": A, "alice/x.ipynb": B})
    assert instructor.students() == ["alice", "alice-2"]


def test_students_already_in_the_gradebook_keep_their_ids_and_names(instructor):
    with instructor.course.gradebook() as book:
        book.add_student("JDoe", first_name="Jane Q.", last_name="Doe")
        book.add_student("s77", first_name="Jo", last_name="Roe")
        book.add_student("s78", lms_user_id="4821")
    instructor.collect({"PS2_jdoe_attempt_2026-10-05-13-15-10_x.ipynb": A})
    instructor.collect({"Jo Roe_5_assignsubmission_file/x.ipynb": A})
    instructor.collect({"poeal_4821_9_x.ipynb": A})
    assert instructor.students() == ["JDoe", "s77", "s78"]
    assert instructor.names()["JDoe"] == ("Jane Q.", "Doe")


def test_canvas_gets_full_names_from_its_sheet_and_keeps_them(instructor):
    download = write_download("canvas", PS2, JANES[:1], instructor.folder / "d.zip")
    instructor.collect(download)
    instructor.collect(download, "--sheet", write_sheet("canvas", {PS2: 10}, JANES[:1], instructor.folder / "s.csv"))
    instructor.collect(download)
    instructor.collect(download, assignment=PS1)
    assert instructor.names() == {"doejane-1": ("Jane", "Doe")}


def test_a_file_named_after_a_students_id_is_that_students(instructor):
    instructor.collect({"doejane_4821_9_x.ipynb": A})
    instructor.collect({"doejane-4821.ipynb": B})
    assert (instructor.students(), instructor.work("doejane-4821")) == (["doejane-4821"], B)


def test_anonymous_work_finds_its_row_once_names_are_shown(instructor, monkeypatch):
    instructor.collect({"doejane_1_5_x.ipynb": A}, assignment=PS1)
    instructor.collect({"anon_aB3dE_11_x.ipynb": A, "anon_Ab3dE_12_x.ipynb": B})
    instructor.collect({"doejane_1_11_x.ipynb": A, "roejo_2_12_x.ipynb": B})
    assert {instructor.work(id): id for id in instructor.students()} == {B: "anon-ps2-ab3de", A: "anon-ps2-ab3de-2"}
    instructor.pretend(monkeypatch, {"doejane-1": 3, "anon-ps2-ab3de-2": 4, "anon-ps2-ab3de": 5})
    filled = instructor.fill("Student,ID,PS1 (1),PS2 (2)\nJane Doe,1,,\nJo Roe,2,,\n")
    assert filled.endswith(b"\nJane Doe,1,3\n")
    assert (instructor.folder / f"out-{PS2}.csv").read_bytes().endswith(b"\nJane Doe,1,4\nJo Roe,2,5\n")


def test_moodles_hidden_participants_are_no_namesakes(instructor):
    for assignment, numbers in ((PS1, (1, 2)), (PS2, (3, 4))):
        download = {f"Participant_{n}_assignsubmission_file/x.ipynb": b"{}" for n in numbers}
        assert instructor.collect(download, assignment=assignment) == 0
    assert instructor.students() == ["anon-ps2-3", "anon-ps2-4"]
