"""`course student`: the class list, and what each LMS's upload gets for those who are excused or withdrawn."""

import io

import pytest

from helpers.course.cli import student as command
from helpers.course.errors import CourseError
from helpers.course.lms.samples import Person, write_download, write_sheet
from tests.lms.instructor import PS2, notebook

SYSTEMS = ["canvas", "moodle", "brightspace", "blackboard"]
CLASS = [Person("Ann Lee", 4101, notebook("a")), Person("Zoë O'Ray", 4202, notebook("z")), Person("Cy Fox", 4303)]


def sheet_of(instructor, lms, people=CLASS):
    return write_sheet(lms, {PS2: 10}, people, instructor.folder / f"{lms}.csv")


def collect(instructor, lms, *flags):
    return instructor.collect(write_download(lms, PS2, CLASS, instructor.folder / "download.zip"), *flags)


def statuses(instructor):
    return {row["last_name"]: row["status"] for row in instructor.plain(PS2)}


@pytest.mark.parametrize("lms", SYSTEMS)
@pytest.mark.parametrize("collects_first", [False, True])
def test_an_imported_student_and_their_work_are_one_person(instructor, lms, collects_first):
    if collects_first:
        collect(instructor, lms)
    for _ in range(2):
        assert instructor.run(command, "import", sheet_of(instructor, lms)) == 0
    assert "3 students" in instructor.out and "0 new" in instructor.out
    assert collect(instructor, lms) == 0
    assert statuses(instructor) == {"Lee": "ungraded", "O'Ray": "ungraded", "Fox": "missing"}
    assert len(instructor.names()) == 3


@pytest.mark.parametrize("lms", ["canvas", "moodle", "brightspace"])
def test_a_list_of_your_own_is_matched_by_name(instructor, lms):
    listed = "Our class\n\nid;first_name;last_name\nal;Ann;Lee\nzo;Zoë;O'Ray\ncf;Cy;Fox\nal;Ann;Lee\n---\n"
    assert instructor.run(command, "import", instructor.file(listed)) == 0 and collect(instructor, lms) == 0
    assert instructor.students() == ["al", "zo"] and len(instructor.names()) == 3


def test_a_second_import_names_who_joined_and_who_left(instructor):
    instructor.run(command, "import", sheet_of(instructor, "canvas"))
    instructor.run(command, "import", sheet_of(instructor, "canvas", [*CLASS[1:], Person("Di Kim", 4404)]))
    joined, left = instructor.out.split("not in this file")
    assert "kimdi-4404" in joined and "leeann-4101" in left and len(instructor.names()) == 4


def test_two_rows_with_one_id_are_refused(instructor):
    with pytest.raises(CourseError, match="different rows with the id al"):
        instructor.run(command, "import", instructor.file("id,name\nal,Ann Lee\nal,Al Lim\n"))
    assert not instructor.names()


@pytest.mark.parametrize("lms", SYSTEMS)
def test_only_canvas_is_sent_an_excuse_and_nobody_a_withdrawn_student(instructor, monkeypatch, lms):
    collect(instructor, lms, "--sheet", sheet_of(instructor, lms))
    instructor.run(command, "excuse", "Cy Fox", "ps2")
    instructor.run(command, "withdraw", "lee, ann")
    assert statuses(instructor) == {"Lee": "withdrawn", "O'Ray": "ungraded", "Fox": "excused"}
    [zoe] = [id for id, (_, last) in instructor.names().items() if last == "O'Ray"]
    instructor.pretend(monkeypatch, {zoe: 7})
    upload = instructor.fill(sheet_of(instructor, lms, CLASS[1:]), PS2).decode(
        "utf-16" if lms == "blackboard" else "utf-8"
    )
    assert instructor.code == 0 and len(upload.splitlines()) == (3 if lms == "canvas" else 2)
    assert (",EX\n" in upload) == (lms == "canvas") != ("Do this in the LMS itself" in instructor.out)

    instructor.run(command, "restore", "Cy Fox", "ps2")
    instructor.run(command, "restore", "Ann Lee")
    assert statuses(instructor) == {"Lee": "ungraded", "O'Ray": "graded", "Fox": "missing"}


def test_our_own_excuse_in_canvas_gives_way_to_the_score_again(instructor, monkeypatch):
    def upload(cell):
        return instructor.grades(f'Student,ID,Section,PS2 (1)\n"Lee, Ann",4101,A,{cell}\n', PS2).get("4101")

    collect(instructor, "canvas")
    instructor.run(command, "withdraw", "4202")
    instructor.run(command, "excuse", "4101", "ps2")
    assert upload("9") is None and "not exported from here" in instructor.out
    assert upload("") == "EX" and upload("EX") is None
    instructor.run(command, "restore", "4101", "ps2")
    instructor.pretend(monkeypatch, {"leeann-4101": 7})
    assert upload("EX") == "7"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["withdraw", "leeann-410"], "Did you mean leeann-4101"),
        (["excuse", "4101"], "excuse ID ASSIGNMENT"),
        (["excuse", "4101", "ps7"], "no assignment"),
        (["restore", "4101"], "is not withdrawn"),
        (["remove", "4101"], "Nothing was removed"),
    ],
)
def test_a_slip_changes_nothing(instructor, arguments, message):
    collect(instructor, "canvas")
    with pytest.raises(CourseError, match=message):
        instructor.run(command, *arguments)
    assert set(statuses(instructor).values()) == {"ungraded"}


@pytest.mark.parametrize("lms", [*SYSTEMS, "folder"])
def test_a_removed_student_stays_out_until_restored(instructor, lms):
    sheet = [] if lms == "folder" else ["--sheet", sheet_of(instructor, lms)]
    collect(instructor, lms, *sheet)
    [ann] = [id for id in instructor.students() if "lee" in id]
    instructor.run(command, "remove", ann, "--yes")
    for flags in ([], sheet):
        assert collect(instructor, lms, *flags) == 0 and "was removed, and is left out" in instructor.out
    if sheet:
        instructor.run(command, "import", sheet[1])
    assert len(instructor.students()) == 1 and not [id for id in instructor.names() if "lee" in id]
    instructor.run(command, "restore", ann)
    collect(instructor, lms, *sheet)
    assert ann in instructor.students()


def test_removing_one_of_two_namesakes_leaves_the_other(instructor):
    twins = [Person("Ann Lee", 4101, notebook("a")), Person("Ann Lee", 4505, notebook("b"))]
    download = write_download("canvas", PS2, twins, instructor.folder / "download.zip")
    instructor.collect(download, "--sheet", sheet_of(instructor, "canvas", twins))
    with pytest.raises(CourseError, match="could be leeann-4101 or leeann-4505"):
        instructor.run(command, "remove", "Ann Lee", "--yes")
    instructor.run(command, "remove", "4101", "--yes")
    instructor.collect(download)
    assert instructor.names() == {"leeann-4505": ("Ann", "Lee")} and instructor.students() == ["leeann-4505"]


def test_a_list_of_one_column_is_imported(instructor):
    assert instructor.run(command, "import", instructor.file("Our class\nName\nAnn Lee\nCy Fox\n")) == 0
    assert instructor.names() == {"ann-lee": ("Ann", "Lee"), "cy-fox": ("Cy", "Fox")}


def test_collect_asks_nothing_of_those_who_are_excused_or_withdrawn(instructor):
    sheet = sheet_of(instructor, "canvas")
    instructor.run(command, "import", sheet)
    instructor.run(command, "withdraw", "4101")
    instructor.run(command, "excuse", "4303", "ps2")
    download = {"leeann_4101_11_a.pdf": b"%PDF"}
    assert instructor.collect(download, "--sheet", sheet) == 0
    assert "leeann-4101 is withdrawn" in instructor.out and "ungraded" not in instructor.out
    assert instructor.out.partition("no work in this download:")[2].split() == ["O'Ray,", "Zoë"]

    # The same file still counts for a partner.
    instructor.collect(download, "--groups", instructor.file("4101, 4202"))
    assert "will be ungraded:\n  leeann-4101" in instructor.out and statuses(instructor)["O'Ray"] == "ungraded"


def test_ending_the_input_at_the_question_removes_nobody(instructor, monkeypatch):
    collect(instructor, "canvas")
    monkeypatch.setattr("sys.stdin", terminal := io.StringIO())
    terminal.isatty = lambda: True
    with pytest.raises(CourseError, match="Nothing was removed"):
        instructor.run(command, "remove", "4101")
