"""The plain export, and the upload for an LMS."""

import codecs
import csv
import io
import random
import shlex
from pathlib import Path

import pytest
from nbgrader.apps import ExportApp

from helpers.course.cli import export as export_command
from helpers.course.errors import CourseError
from helpers.course.gradebook.exports import export_state
from helpers.course.gradebook.status import per_student, read_results
from tests.lms.instructor import PS1, PS2, notebook, zipped

CANVAS = 'Student,ID,Problem set 2 (1002)\n    Points Possible,,10.00\n"Doe, Jane",1,{}\n"Núñez, José",2,{}\n'
MOODLE = (
    "Identifier,Full name,Grade,Maximum Grade,Grade can be changed,Last modified (submission),Last modified (grade),"
    'Feedback comments\nParticipant 731,Jane Doe,{},10.00,{},-,"{}",Well done\n'
    "Participant 732,José Núñez,,10.00,Yes,-,-,\n"
)


def export_is_out_of_date(course, assignment):
    students = per_student(export_command.outcomes(course, assignment))  # which `pretend` has replaced
    return export_state(read_results(course, assignment), students) in ("to do", "out of date")


@pytest.fixture
def canvas(instructor, monkeypatch):
    instructor.collect({"doejane_1_11_a.ipynb": notebook(), "núñezjosé_2_12_a.ipynb": notebook()})
    instructor.pretend(monkeypatch, {"doejane-1": 7.5, "nunezjose-2": 0})
    return instructor


@pytest.fixture
def moodle(instructor, monkeypatch):
    instructor.collect(
        {f"{who}_assignsubmission_file/a.ipynb": notebook() for who in ("Jane Doe_731", "José Núñez_732")}
    )
    instructor.pretend(monkeypatch, {"jane-doe": 7.5, "jose-nunez": 0})
    return instructor


def test_the_plain_export_leaves_ungraded_and_missing_work_empty(instructor, monkeypatch):
    instructor.collect({f"PS2_{id}_attempt_2026-10-05-13-15-10_{PS2}.ipynb": notebook() for id in ("al", "bo")})
    instructor.pretend(monkeypatch, {"al": 0.1 + 0.2}, unmarked=("explain-signs",))
    rows = instructor.plain()
    assert ",".join(rows[0]) == (
        "assignment,duedate,timestamp,student_id,last_name,first_name,email,"
        "raw_score,late_submission_penalty,score,max_score,status,notes"
    )
    assert [(row["assignment"], row["status"], row["score"]) for row in rows] == [
        (PS2, "graded", "0.3"),
        (PS2, "ungraded", ""),
    ]
    assert rows[0]["timestamp"] == "2026-10-05 11:15:10" and "explain-signs" in rows[0]["notes"]
    assert f"{PS2}, al: explain-signs" in instructor.out
    assert [(row["status"], row["score"]) for row in instructor.plain(PS1)] == [("missing", "")] * 2


def test_no_students_text_becomes_a_formula(instructor, monkeypatch):
    instructor.collect({"=1+1 @SUM(A1);-2_7_assignsubmission_file/a.ipynb": notebook()})
    instructor.pretend(monkeypatch, {instructor.students()[0]: 1}, notes=("\t+cmd|x;=3\n=4",))
    text = instructor.export(PS2).decode()
    for separator in ",;\t":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    assert "'=1+1" in text


@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "utf-8"),
        (b"", "cp1252"),
        (codecs.BOM_UTF8, "utf-8"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
    ],
)
def test_a_resaved_sheet_gives_the_same_grades_in_its_own_encoding(moodle, mark, encoding):
    rng = random.Random(encoding + str(mark))
    for _ in range(4):
        separator, end, case = rng.choice(",;\t"), rng.choice(["\n", "\r\n", "\r"]), rng.choice([str, str.upper])
        rows = [[case("Full name"), "Remark", case("PS2")], ['"Doe, Jane"', '"a ""b"";\n,c"', "{}"]]
        rows += [rng.choice([[""], ["", "", ""]]), [case(" José Núñez"), "1.25", "{}"]]
        title = rng.choice([[], [["Students, autumn"], [""]], [[f"sep={separator}"]]])
        sheet = end.join(separator.join(row) for row in title + rows) + rng.choice(["", end])
        sheet = sheet.replace('"Doe, Jane"', rng.choice(['"Doe, Jane"', '"JANE  DOE"'])).replace("{}", '"{}"', 1)
        filled = moodle.fill(mark + sheet.format("", "").encode(encoding))
        assert filled.startswith(mark)
        header, jane, jose = csv.reader(io.StringIO(filled[len(mark) :].decode(encoding)), delimiter=separator)
        assert (header, jane[1:], jose) == ([case("Full name"), case("PS2")], ["7.5"], [case("José Núñez"), "0"])


@pytest.mark.parametrize(
    ("sheet", "upload"),
    [
        ("Student;ID;PS2 (9)\nPoints Possible;;10,00\nJane;1;\n", "Student,ID,PS2 (9)\nJane,1,7.5\n"),
        ('Student,ID,PS2 (9)\nPoints Possible,,"10,00"\nJane,1.0,\n', "Student,ID,PS2 (9)\nJane,1.0,7.5\n"),
        (
            "Student,ID,PS 20 (1),PS2.1 (2),PS2 Current Score,Pset 02: PCA (3)\nJane,1,5,6,7,\n",
            "Student,ID,Pset 02: PCA (3)\nJane,1,7.5\n",
        ),
        (
            "Student,ID,SIS User ID,SIS Login ID,Integration ID,Section,Email,PS2 (9),Quiz (3)\nJane,1,s,j,i,A,x,,4\n",
            "Student,ID,SIS User ID,SIS Login ID,Integration ID,Section,PS2 (9)\nJane,1,s,j,i,A,7.5\n",
        ),
        ("Quiz (3),Student,ID,PS2 (9)\n4,Jane,1,\n", "Student,ID,PS2 (9)\nJane,1,7.5\n"),
        ("Étudiant,ID,SIS Login ID,PS2 (9)\nJane,1,j,\n", "Étudiant,ID,SIS Login ID,PS2 (9)\nJane,1,j,7.5\n"),
        ("Student,ID,PS2\n=1+1,1,\n", "Student,ID,PS2\n'=1+1,1,7.5\n"),
        ("Name;Quiz;PS2\ndoejane;1,25;\n", "Name;PS2\ndoejane;7,5\n"),
        ("Name;Quiz;PS2\ndoejane;1.25;\n", "Name;PS2\ndoejane;7.5\n"),
    ],
)
def test_an_upload_holds_the_identity_columns_and_ours(canvas, sheet, upload):
    assert canvas.fill(sheet).decode() == upload


@pytest.mark.parametrize(
    ("header", "prefix"),
    [
        (
            "ID,Vollständiger Name,Bewertung,Bestwertung,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)",
            "Teilnehmer/in",
        ),
        (
            "Identifiant,Nom complet,Note,Note maximale,Dernière modification (travail remis),"
            "Dernière modification (note)",
            "Participant",
        ),
        ("识别码,全名,成绩,最高成绩,最后修改（作业）,最后修改（成绩）", "参与者 "),
    ],
)
def test_a_moodle_worksheet_is_read_in_any_language(moodle, header, prefix):
    sheet = f'{header}\n{prefix}731,Jane Roe,,"20,00",-,-\n{prefix}9,Jane Doe,,"20,00",-,-\n'
    assert moodle.fill(sheet, "--no-scale").decode().splitlines()[1:] == [f"{prefix}731,Jane Roe,7.5,-"]
    assert moodle.code == 1 and "jose-nunez (José Núñez), 0 points" in moodle.out


@pytest.mark.parametrize(
    ("modified", "written"),
    [
        ("-", "-"),
        ("Friday, 9 October 2026, 9:05 PM", '"Friday, 9 October 2026, 9:05 PM"'),
        ("Freitag, 9. Oktober 2026, 21:05", "2026-10-09 21:05"),
    ],
)
def test_moodle_keeps_its_guard_against_newer_grades_and_its_comments(moodle, modified, written):
    header, jane, _ = moodle.fill(MOODLE.format("", "Yes", modified)).decode().splitlines()
    assert header == "Identifier,Full name,Grade,Last modified (grade)"
    assert jane == f"Participant 731,Jane Doe,7.5,{written}"


@pytest.mark.parametrize(("score", "changeable", "reason"), [(10.5, "Yes", "above the maximum"), (7, "No", "locked")])
def test_a_score_that_moodle_would_skip_is_listed(moodle, monkeypatch, score, changeable, reason):
    moodle.pretend(monkeypatch, {"jane-doe": score, "jose-nunez": 0})
    assert list(moodle.grades(MOODLE.format("", changeable, "-"))) == ["José Núñez"]
    assert "Check that of jose-nunez" in moodle.out
    assert moodle.code == 1 and reason in moodle.out and "1 grade to upload" in moodle.out
    assert export_is_out_of_date(moodle.course, PS2)


def test_another_assignments_worksheet_is_refused(moodle):
    moodle.collect({"Jane Doe_5_assignsubmission_file/a.ipynb": b"{}"}, assignment=PS1)
    sheet = "Identifier,Full name,Grade,Last modified (grade)\nParticipant {},Jane Doe,,-\n"
    with pytest.raises(CourseError, match=f"course export {PS1}"):
        moodle.fill(sheet.format(5), PS2)
    with pytest.raises(CourseError, match="No row"):
        moodle.fill(sheet.format(6), PS2)


def test_a_different_maximum_is_refused_until_a_flag_says_what_to_do(canvas):
    sheet = CANVAS.replace("10.00", "100.00").format("", "")
    with pytest.raises(CourseError, match="out of 10 points.* 100.*--scale.*--no-scale"):
        canvas.fill(sheet)
    assert canvas.grades(sheet, "--no-scale") == {"1": "7.5", "2": "0"}
    assert canvas.grades(sheet, "--scale") == {"1": "75", "2": "0"}


@pytest.mark.parametrize(
    ("preamble", "flags", "grade"),
    [
        (",,Manual Posting\nMögliche Punkte,,2E+01\n", ["--scale"], "15"),
        ("Points Possible,,２０\n", ["--scale"], "15"),
        ("", [], "7.5"),
    ],
)
def test_canvas_rows_above_the_students_are_optional_and_in_any_language(canvas, preamble, flags, grade):
    assert canvas.grades(f"Student,ID,PS2 (1)\n{preamble}Jane,1,", *flags) == {"1": grade}
    assert ("gives no maximum" in canvas.out) == (not preamble)


@pytest.mark.parametrize("state", [{"unmarked": ("explain-signs",)}, {"status": "needs-review"}])
def test_a_score_that_is_not_final_waits_for_its_flag(canvas, monkeypatch, state):
    canvas.pretend(monkeypatch, {"doejane-1": 7.5, "nunezjose-2": 0}, **state)
    assert canvas.grades(CANVAS.format("", "")) == {}
    assert canvas.code == 1 and "doejane-1" in canvas.out.partition("--unfinished")[2]
    assert not export_is_out_of_date(canvas.course, PS2)
    assert canvas.grades(CANVAS.format("", ""), "--unfinished") == {"1": "7.5", "2": "0"} and canvas.code == 0


def test_ungraded_work_leaves_its_grade_alone(canvas, monkeypatch):
    canvas.pretend(monkeypatch, {"doejane-1": 7.5})
    assert canvas.grades(CANVAS.format("", "9.00"), "--unfinished", "--overwrite") == {"1": "7.5"}
    assert canvas.code == 1 and "nunezjose-2 (the sheet's 9.00 stays)" in canvas.out


def test_a_regrade_updates_our_own_grade_and_leaves_a_colleagues(canvas, monkeypatch):
    canvas.pretend(monkeypatch, {"doejane-1": 20 / 3, "nunezjose-2": 0})
    assert export_is_out_of_date(canvas.course, PS2)
    canvas.fill(CANVAS.format("", ""))
    assert not export_is_out_of_date(canvas.course, PS2)
    canvas.pretend(monkeypatch, {"doejane-1": 8, "nunezjose-2": 1})
    canvas.plain()
    assert export_is_out_of_date(canvas.course, PS2)
    assert canvas.grades(CANVAS.format("6.67", "4.00")) == {"1": "8"}
    assert canvas.code == 1 and "the sheet has 4.00; ours is 1" in canvas.out.partition("--overwrite")[2]
    assert canvas.grades(CANVAS.format("8.00", "4.00"), "--overwrite") == {"2": "1"} and canvas.code == 0
    # A colleague has put Jane's first grade back.
    assert canvas.grades(CANVAS.format("6.67", "1.00")) == {} and canvas.code == 1


def test_the_lms_ends_with_our_scores_and_a_colleagues_grades_whichever_files_are_uploaded(canvas, monkeypatch):
    rng, lms, typed = random.Random(5), {"1": "", "2": ""}, set()
    for step in range(20):
        scores = {"1": rng.randrange(4), "2": rng.randrange(4)}
        canvas.pretend(monkeypatch, {"doejane-1": scores["1"], "nunezjose-2": scores["2"]})
        if step == 10:
            lms["2"], typed = "9", {"2"}
        upload = canvas.grades(CANVAS.format(*lms.values()), PS2)
        assert lms | upload == {id: "9" if id in typed else str(score) for id, score in scores.items()}
        assert canvas.code == len(typed)
        if rng.random() < 0.5:
            lms |= upload


def test_an_old_download_does_not_hide_a_score_that_went_back(canvas, monkeypatch):
    for score, shown in ((5, ""), (6, "5"), (5, "5")):
        canvas.pretend(monkeypatch, {"doejane-1": score})
        assert canvas.grades(CANVAS.format(shown, "")) == {"1": str(score)}


def test_nbgraders_export_is_ours(canvas, monkeypatch):
    canvas.pretend(monkeypatch, {"doejane-1": 7.5})
    settings = canvas.course.root / "nbgrader_config.py"
    settings.write_bytes((Path(__file__).parents[2] / settings.name).read_bytes())
    monkeypatch.chdir(canvas.course.root)
    app = ExportApp()
    app.initialize([f"--assignment={PS2}"])
    app.start()
    assert Path("grades.csv").read_bytes() == canvas.export(PS2)
    assert [row["score"] for row in canvas.plain(PS2)] == ["7.5", ""]


def test_an_equal_grade_and_an_excusal_are_not_uploaded(canvas):
    assert canvas.grades(CANVAS.format("7.50", "EX"), "--overwrite") == {}
    assert canvas.code == 0 and "nunezjose-2" in canvas.out.partition("Excused")[2]
    assert not export_is_out_of_date(canvas.course, PS2)


def test_assignments_share_a_file_only_if_the_same_rows_change(canvas):
    canvas.collect({"doejane_1_5_a.ipynb": b"{}", "núñezjosé_2_6_a.ipynb": b"{}"}, assignment=PS1)
    sheet = "Student,ID,PS1 (1),PS2 (2)\nJane,1,,\nJosé,2,{},\n"
    assert canvas.fill(sheet.format("")).decode() == "Student,ID,PS1 (1),PS2 (2)\nJane,1,7.5,7.5\nJosé,2,0,0\n"
    assert canvas.fill(sheet.format("3")).decode() == "Student,ID,PS1 (1)\nJane,1,7.5\n"
    second = canvas.folder / f"out-{PS2}.csv"
    assert second.read_text(encoding="utf-8") == "Student,ID,PS2 (2)\nJane,1,7.5\nJosé,2,0\n"
    assert second.name in canvas.out


def test_a_namesake_with_another_id_does_not_get_the_grade(canvas):
    assert canvas.grades(CANVAS.format("", "").replace(",1,", ",5,")) == {"2": "0"}
    assert canvas.code == 1 and "doejane-1" in canvas.out.partition("no row")[2]


def test_an_ambiguous_row_is_left_out_until_the_suggested_flag_is_given(instructor, monkeypatch):
    names = ("1-8 - Jane Doe", "2-8 - Jane Doe", "3-8 - jroe Jo Roe")
    instructor.collect({f"{name} - Oct 9, 2026 930 AM/a.ipynb": notebook() for name in names})
    instructor.pretend(monkeypatch, {"jane-doe-1": 1, "jane-doe-2": 2, "jroe-jo-roe-3": 3})
    sheet = (
        "Username,Last Name,First Name,PS2 Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n"
        "#jd1,Doe,Jane,,#\n#jd2,Doe,Jane,,#\n#jroe,Roe,Jo,,#\n"
    )
    assert instructor.fill(sheet).decode().splitlines()[1:] == ["#jroe,3,#"]
    assert instructor.code == 1 and "--match jd2=jane-doe-1 for line 3" in instructor.out
    flags = ("--match", "jd2=jane-doe-1", "--match", "line2=jane-doe-2")
    assert instructor.fill(sheet, *flags).decode().splitlines()[1:] == ["#jd1,2,#", "#jd2,1,#", "#jroe,3,#"]
    assert instructor.code == 0


def test_a_row_that_occurs_twice_is_ambiguous(canvas):
    sheet = CANVAS + '"Doe, Jane",1,\n'
    assert canvas.grades(sheet.format("", "")) == {"2": "0"}
    assert "--match line5=doejane-1" in canvas.out


def test_a_name_without_its_accents_is_suggested_but_not_assumed(moodle):
    assert moodle.fill("Name,Grade\nJane Doe,\nJose Nunez,\n") == b"Name,Grade\nJane Doe,7.5\n"
    assert "perhaps --match line3=jose-nunez" in moodle.out


@pytest.mark.parametrize("titles", ["PS2 (1),PS2 resit (2)", "Week 1 (1),Week 2 (2)", "PS2,PS2"])
def test_a_doubtful_column_is_an_error_with_the_flag_that_settles_it(canvas, titles):
    sheet = f"Student,ID,SIS User ID,{titles}\nJane,1,,,"
    with pytest.raises(CourseError) as error:
        canvas.fill(sheet)
    assert not (canvas.folder / "out.csv").exists()
    assert canvas.grades(sheet, *shlex.split(str(error.value).splitlines()[-1])) == {"1": "7.5"}


def test_an_assignment_without_a_column_is_left_out_aloud_unless_it_was_named(canvas):
    canvas.collect({"doejane_1_5_a.ipynb": b"{}"}, assignment=PS1)
    assert canvas.grades(CANVAS.format("", "")) == {"1": "7.5", "2": "0"}
    assert PS1 in canvas.out.partition("left out")[2]
    with pytest.raises(CourseError, match=f"names {PS1}"):
        canvas.fill(CANVAS.format("", ""), "ps1", "ps2")


def test_an_unknown_id_column_can_be_named(instructor, monkeypatch):
    instructor.collect({"r0123.ipynb": notebook()})
    instructor.pretend(monkeypatch, {"r0123": 4})
    assert instructor.fill("Nr,Punten\nR0123\n", "--id-column", "nr", "--column", "Punten") == b"Nr,Punten\nR0123,4\n"


@pytest.mark.parametrize(
    ("sheet", "message"),
    [
        (zipped({"xl/workbook.xml": b""}), "workbook.*CSV"),
        (b"", "empty"),
        (b"a,b\n1,2\n", "--id-column"),
        ("Student,ID,PS2 (1)\n".encode("utf-16-le"), "encoding"),
        (b"Student,ID,PS2 (1)\nDoe, Jane,1,5\n", "Line 2 .* more cells"),
        (b"Student,ID,PS2 (1)\nDoe, Jane,1,\nJo,2,\n", "Line 2 .* more cells"),
        (b'Student,ID,PS2 (1)\n"Doe, Ja', "never closes"),
        (b"Student,ID,PS2 (1)\n", "No row"),
        (b"Student,ID,PS2 Final Grade (1)\nJane,1,\n", "Canvas imports no column"),
        (b"Student,ID,PS2 (1)\n" + b"Jane,1,\n" * 30_000, "limit of 20,000 rows"),
        (b"Identifier,Full name,Grade\nParticipant 1,Jane,\n", "Last modified"),
        (b"Identifier,Full name,Grade,Scale,Last modified (grade)\nParticipant 1,Jane,,Good,-\n", "on a scale"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_sheet_is_an_error_that_spares_the_last_export(canvas, sheet, message):
    (canvas.folder / "out.csv").write_text("last week's")
    with pytest.raises(CourseError, match=message):
        canvas.fill(sheet)
    assert (canvas.folder / "out.csv").read_text() == "last week's"


def test_neither_the_sheet_nor_the_gradebook_is_overwritten(canvas):
    sheet = canvas.file(CANVAS.format("", ""))
    (canvas.folder / "link.csv").symlink_to(sheet)
    for output in (sheet, canvas.folder / "link.csv", canvas.course.root / "gradebook.db", canvas.folder):
        with pytest.raises(CourseError, match="never overwritten|cannot take"):
            canvas.run(export_command, "-o", output, "--into", sheet)
    assert sheet.read_text() == CANVAS.format("", "")
