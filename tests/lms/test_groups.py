"""A group's work is filed once, and counts for every member."""

import csv
import io
import zipfile

import pytest

from helpers.course.errors import CourseError
from helpers.course.gradebook.status import outcomes
from helpers.course.gradebook.submission_log import partners, read_submission_log
from helpers.course.lms.uploads import delivery_notes, feedback_zip
from tests.lms.instructor import PS1, PS2, notebook, snapshot

A, B = notebook("a"), notebook("b")
CANVAS_GROUPS = """name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Lee, Ann",41,s41,alee,Stats,Team_1,7,
"Ray, Bob",42,s42,bray,Stats,Team_1,7,
"Fox, Cy",43,s43,cfox,Stats,The Eigen-values!,8,
"Orr, Di",44,s44,dorr,Stats,The Eigen-values!,8,
"Poe, Ed",45,s45,epoe,Stats,,,
"""
CANVAS = {"team_1_42_901_ps2.ipynb": A, "theeigenvalues_LATE_43_902_ps2.ipynb": B}
CANVAS_SHEET = (
    'Student,ID,PS2 (1)\n"Lee, Ann",41,{}\n"Ray, Bob",42,{}\n"Fox, Cy",43,{}\n"Orr, Di",44,{}\n"Poe, Ed",45,\n'
)
SINGLES = {"leeann_41_901_ps2.ipynb": A, "foxcy_43_902_ps2.ipynb": B}
NAMES = ("Ann Lee", "Bob Ray", "Cy Fox", "Di Orr")
MOODLE = {"Owls_3_assignsubmission_file/ps2.ipynb": A, "Larks_1_assignsubmission_file/ps2.ipynb": B}


def worksheet(groups=("Owls", "Owls", "Larks", "Larks"), status="Submitted for grading"):
    """Each group's number is also a participant's, who is in the other group."""
    header = "Identifier,Full name,Email address,Status,Group,Grade,Last modified (submission),Last modified (grade)\n"
    return header + "".join(
        f'Participant {n},{name},{name[:2]}@example.org,{status},{group},,"9 October 2026, 9:30 AM",-\n'
        for n, (name, group) in enumerate(zip(NAMES, groups, strict=True), 1)
    )


def teams(instructor, assignment=PS2):
    found = partners(instructor.course, read_submission_log(instructor.course), assignment)
    return {instructor.work(holder, assignment): sorted([holder, *others]) for holder, others in found.items()}


def score(instructor, monkeypatch, assignment=PS2):
    instructor.pretend(monkeypatch, {id: {A: 7, B: 9}[instructor.work(id)] for id in instructor.students(assignment)})


def uploads(instructor):
    pages = {
        member: instructor.file("<body><p>Ours</p></body>")
        for holder, others in partners(instructor.course, read_submission_log(instructor.course), PS2).items()
        for member in (holder, *others)
    }
    with zipfile.ZipFile(feedback_zip(instructor.course, PS2, pages)) as archive:
        return sorted(name.replace(f"{PS2}-", "") for name in archive.namelist())


def test_canvas_groups_from_download_to_sheet_and_feedback(instructor, monkeypatch):
    assert instructor.collect(CANVAS, "--groups", instructor.file(CANVAS_GROUPS)) == 0
    assert "2 submissions for 4 students" in instructor.out
    assert teams(instructor) == {A: ["leeann-41", "raybob-42"], B: ["foxcy-43", "orrdi-44"]}
    bob = read_submission_log(instructor.course)[PS2]["raybob-42"]
    assert bob.name == "Ray, Bob" and {"canvas=42", "login=bray"} <= {*bob.keys}
    assert [each.status for each in outcomes(instructor.course, PS2)] == ["ungraded", "ungraded"]

    score(instructor, monkeypatch)
    assert instructor.grades(CANVAS_SHEET.format(*[""] * 4)) == {"41": "7", "42": "7", "43": "9", "44": "9"}
    rows = {row["student_id"]: row for row in instructor.plain(PS2)}
    assert [float(row["score"]) for row in rows.values()] == [9, 7, 9, 7]
    assert (rows["raybob-42"]["first_name"], rows["raybob-42"]["notes"]) == ("Bob", "Worked with leeann-41.")
    assert uploads(instructor) == ["team_1_42_901_feedback.ipynb", "theeigenvalues_LATE_43_902_feedback.ipynb"]

    before = snapshot(instructor.course.submitted)
    assert instructor.collect(CANVAS) == 0
    assert "2 already there" in instructor.out and snapshot(instructor.course.submitted) == before


def test_moodle_groups_from_download_to_sheet_and_feedback(instructor, monkeypatch):
    assert instructor.collect(MOODLE, "--groups", instructor.file(worksheet())) == 0
    assert teams(instructor) == {A: ["ann-lee", "bob-ray"], B: ["cy-fox", "di-orr"]}
    assert instructor.time("ann-lee") == "2026-10-09 07:30:00" and "no work" not in instructor.out
    score(instructor, monkeypatch)
    assert [row["Grade"] for row in csv.DictReader(io.StringIO(instructor.fill(worksheet()).decode()))] == list("7799")
    assert uploads(instructor) == [f"{name}_assignsubmission_file_/feedback.html" for name in ("Larks_1", "Owls_3")]


def test_an_older_moodle_gives_each_member_a_copy_and_takes_feedback_for_each(instructor):
    folders = [f"{group}_assignsubmission_file_/" for group in ("Owls-Ann Lee_1", "Owls-Bob Ray_2")]
    instructor.collect({f"{folder}ps2.ipynb": A for folder in folders}, "--groups", instructor.file(worksheet()))
    assert teams(instructor) == {A: ["ann-lee", "bob-ray"]}
    assert not instructor.facts(instructor.students()[0])["review"]
    assert uploads(instructor) == [f"{folder}feedback.html" for folder in folders]


def test_canvas_copies_of_one_upload_get_one_feedback_file(instructor):
    instructor.collect(
        {"leeann_41_901_a.ipynb": A, "raybob_42_901_a.ipynb": A}, "--groups", instructor.file(CANVAS_GROUPS)
    )
    assert len(instructor.students()) == len(uploads(instructor)) == 1


@pytest.mark.parametrize(
    ("download", "sheet"),
    [
        (CANVAS, None),
        ({"lab_1_42_901_a.ipynb": A, "lab_2_43_902_a.ipynb": B}, None),
        ({"owls_42_901_a.ipynb": A, "larks_43_902_a.ipynb": B}, CANVAS_SHEET),
        ({"projectgroup7_42_901_a.ipynb": A, **SINGLES}, None),
        ({"Gruppe B_3_assignsubmission_file/a.ipynb": A}, None),
        ({"Default group_assignsubmission_file/a.ipynb": A}, None),
        ({"Team A-Ann Lee_1_assignsubmission_file_/a.ipynb": A}, None),
        (MOODLE, worksheet()),
        (MOODLE, worksheet().replace("Group", "Hópur")),
        ({"7-33 - Group 2 - Oct 9, 2026 930 AM/a.ipynb": A}, None),
    ],
)
def test_a_download_of_groups_is_refused_without_the_file(instructor, download, sheet):
    with pytest.raises(CourseError, match="--groups"):
        instructor.collect(download, *(["--sheet", instructor.file(sheet)] if sheet else []))
    assert instructor.students() == [] and instructor.names() == {}


def test_people_whose_names_are_a_little_like_groups_are_collected(instructor):
    names = ["Ann Team", "Jo Pairault", "Al Grupp", "Cy Fox", "Di Steam"]
    assert instructor.collect({f"{name}_{n}_assignsubmission_file/a.ipynb": A for n, name in enumerate(names)}) == 0
    assert instructor.collect({"team1.ipynb": notebook(assignment=PS1)}, "--force", assignment=PS1) == 0


def test_groups_that_nothing_gave_away_are_stopped_at_the_export_and_can_be_mended(instructor, monkeypatch):
    instructor.collect(MOODLE)
    score(instructor, monkeypatch)
    with pytest.raises(CourseError, match="is a group in .* --groups"):
        instructor.fill(worksheet())
    instructor.collect(MOODLE, "--groups", instructor.file(worksheet()))
    assert teams(instructor) == {A: ["ann-lee", "bob-ray"], B: ["cy-fox", "di-orr"]}
    assert sorted(instructor.names()) == ["ann-lee", "bob-ray", "cy-fox", "di-orr"]


@pytest.mark.parametrize(
    "groups",
    [
        "41, 42\n43, 44\n",
        "# pairs\r\n\r\nleeann-41;raybob-42\r\nFOXCY-43 ; orrdi-44;\r\n",
        "Owls: Ann Lee, bob ray\nLarks: Cy Fox & Di Orr\n",
        "Lee, Ann\tRay, Bob\nFox, Cy\tOrr, Di\n".encode("utf-16"),
        "Pairs for week 2\nGroup,Member 1,Member 2\n1,41,42\n2,43,44\n",
        "sep=;\nGroup;Member 1;Member 2;Remarks\n1;41;42;asked late\n2;43;44;\n",
        "Ann Lee and Bob Ray\nCy Fox + Di Orr\n",
        "Pairs for week 2\n\nAnn Lee, Bob Ray\nCy Fox, Di Orr\n",
        "Group,Member 1,Member 2,Remarks\n1,41,42,ill; asked late\n2,43,44,\n",
        "student,partner\n41,42\n43,44\n",
        "Team;Student;Partner\nx;Ann Lee;Bob Ray\ny;Cy Fox;Di Orr\n",
        "ID,Group\n41,a\n42,A\n43,b\n44,b\n45,\n",
        "ID,Group\n41,Owls\n42,Owls.\n43,B\n44,Ｂ\n",
        'Group,Member 1,Member 2\n1,"Ann\nLee",Bob Ray\n2,43,44\n',
        CANVAS_GROUPS,
    ],
)
def test_a_list_as_people_type_it(instructor, groups):
    assert (
        instructor.collect(SINGLES, "--groups", instructor.file(groups), "--sheet", instructor.file(CANVAS_SHEET)) == 0
    )
    assert teams(instructor) == {A: ["leeann-41", "raybob-42"], B: ["foxcy-43", "orrdi-44"]}
    assert len(instructor.names()) == 5 and "with no work in this download:\n  Poe, Ed\n" in instructor.out


@pytest.mark.parametrize(
    ("download", "groups", "message"),
    [
        (SINGLES, "41, 42\n41, 43\n", "into two groups"),
        (SINGLES, "41, Bob Rya\n", "“Bob Rya”, who is neither"),
        (SINGLES, CANVAS_SHEET, "no column of groups"),
        (SINGLES, "# nobody\n", "nobody into a group"),
        (SINGLES, ",".join(map(str, range(30))), "limit for a group"),
        pytest.param(SINGLES, "".join(f"a{n}, b{n}\n" for n in range(2001)), "limit of 2,000 groups", id="pairs"),
        pytest.param(SINGLES, "41, " + "x" * 4000, "2,000 characters a line", id="line"),
        (CANVAS, "41, 42\n43, 44\n", "none of the groups has that name"),
        (MOODLE, "Owls: Ann Lee, Bob Ray\n", "“Larks” .* none of the groups has that name"),
    ],
)
def test_a_faulty_list_is_refused_and_changes_nothing(instructor, download, groups, message):
    with pytest.raises(CourseError, match=message):
        instructor.collect(download, "--groups", instructor.file(groups), "--sheet", instructor.file(CANVAS_SHEET))
    assert instructor.students() == [] and instructor.names() == {}


def test_partners_who_hand_in_different_work_go_to_a_person(instructor):
    instructor.collect({"leeann_41_902_a.ipynb": B, "raybob_42_901_a.ipynb": A}, "--groups", instructor.file("41,42"))
    assert teams(instructor) == {B: ["leeann-41", "raybob-42"]} and instructor.earlier("leeann-41") == [A]
    assert instructor.facts("leeann-41")["review"] and "different work" in instructor.out
    assert uploads(instructor) == ["leeann_41_902_feedback.ipynb", "raybob_42_901_feedback.ipynb"]


def test_a_partner_whom_the_lms_cannot_reach_is_named(instructor):
    instructor.collect(SINGLES, "--groups", instructor.file("Ann Lee, Bob Rya"))
    assert "“Bob Rya” in" in instructor.out
    instructor.collect(SINGLES, "--groups", instructor.file("Ann Lee, Bob Ray"))
    assert sorted(instructor.names()) == ["bob-ray", "foxcy-43", "leeann-41"]
    assert "bob-ray.html" in uploads(instructor)
    assert "yourself from the zip: bob-ray.html" in " ".join(delivery_notes(instructor.course, PS2, instructor.names()))
    instructor.collect({"raybob_42_950_a.ipynb": notebook(assignment=PS1)}, assignment=PS1)
    assert instructor.students(PS1) == ["bob-ray"]


def test_moodle_reaches_a_partner_who_uploaded_nothing(instructor):
    sheet = worksheet(groups=[""] * 4).replace("Group", "Marker")
    flags = ["--sheet", instructor.file(sheet), "--groups", instructor.file("an@example.org, bo@example.org")]
    instructor.collect({"Ann Lee_1_assignsubmission_file/a.ipynb": A}, *flags)
    assert uploads(instructor) == [f"{who}_assignsubmission_file_/feedback.html" for who in ("Ann Lee_1", "bob-ray_2")]


def test_groups_hold_for_one_assignment_and_can_be_parted(instructor):
    instructor.collect({"ann.ipynb": A, "bob.ipynb": B}, "--groups", instructor.file("ann, bob"))
    instructor.collect(
        {"ann.ipynb": (first := notebook(assignment=PS1))}, "--groups", instructor.file("ann, cy"), assignment=PS1
    )
    assert teams(instructor, PS1) == {first: ["ann", "cy"]} and list(teams(instructor).values()) == [["ann", "bob"]]
    instructor.collect({"ann.ipynb": A, "bob.ipynb": B}, "--groups", instructor.file("ann\nbob"))
    assert teams(instructor) == {A: ["ann"], B: ["bob"]}


def test_work_is_not_left_with_someone_who_leaves_its_group(instructor):
    instructor.collect(MOODLE, "--groups", instructor.file(worksheet()))
    moved = instructor.file(worksheet(("Larks", "Owls", "Larks", "Larks")))
    with pytest.raises(CourseError, match="ann-lee leaves “Owls”"):
        instructor.collect({"Larks_1_assignsubmission_file/ps2.ipynb": B}, "--groups", moved)
    instructor.collect(MOODLE, "--groups", moved)
    assert teams(instructor) == {A: ["bob-ray"], B: ["ann-lee", "cy-fox", "di-orr"]}


def test_last_weeks_worksheet_is_not_taken_for_this_weeks(instructor):
    instructor.collect(
        dict.fromkeys(MOODLE, notebook(assignment=PS1)), "--groups", instructor.file(worksheet()), assignment=PS1
    )
    with pytest.raises(CourseError, match=f"worksheet of {PS1}"):
        instructor.collect(MOODLE, "--groups", instructor.file(worksheet()))


def test_a_match_that_takes_a_score_from_its_own_row_warns(instructor, monkeypatch):
    instructor.collect(SINGLES)
    score(instructor, monkeypatch)
    instructor.fill(CANVAS_SHEET.format(*[""] * 4), "--match", "42=leeann-41")
    assert "so line 2 (Lee, Ann) gets none" in instructor.out and "--groups" in instructor.out
    instructor.collect({"raybob_42_950_a.ipynb": notebook(assignment=PS1)}, "--match", "42=leeann-41", assignment=PS1)
    assert "had another id in the LMS" in instructor.out


def test_last_weeks_worksheet_gives_no_times_to_a_list_of_groups(instructor):
    sheet = instructor.file(worksheet())
    instructor.collect(dict.fromkeys(MOODLE, notebook(assignment=PS1)), "--groups", sheet, assignment=PS1)
    groups = instructor.file("Owls: Ann Lee, Bob Ray\nLarks: Cy Fox, Di Orr\n")
    with pytest.raises(CourseError, match=f"worksheet of {PS1}"):
        instructor.collect(MOODLE, "--groups", groups, "--sheet", sheet)
