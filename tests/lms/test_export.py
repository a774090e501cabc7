"""The plain export, and filling in a sheet."""

import codecs
import csv
import io
import random
import re
import shlex

import pytest

from helpers.course.errors import CourseError
from helpers.course.lms import export_command
from tests.lms.desk import PS1, PS2, notebook, zipped

CANVAS = 'Student,ID,Problem set 2 (1002)\n    Points Possible,,10.00\n"Doe, Jane",1,{}\n"Núñez, José",2,{}\n'
NOW = r"\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC"


@pytest.fixture
def canvas(desk, monkeypatch):
    desk.collect({"doejane_1_11_a.ipynb": notebook(), "núñezjosé_2_12_a.ipynb": notebook()})
    desk.pretend(monkeypatch, {"doejane-1": 7.5, "nunezjose-2": 0})
    return desk


@pytest.fixture
def moodle(desk, monkeypatch):
    desk.collect({f"{who}_assignsubmission_file/a.ipynb": notebook() for who in ("Jane Doe_731", "José Núñez_732")})
    desk.pretend(monkeypatch, {"jane-doe": 7.5, "jose-nunez": 0})
    return desk


def test_the_plain_export_leaves_ungraded_and_missing_work_empty(desk, monkeypatch):
    desk.collect({f"PS2_{id}_attempt_2026-10-05-13-15-10_{PS2}.ipynb": notebook() for id in ("al", "bo")})
    desk.pretend(monkeypatch, {"al": 0.1 + 0.2}, unmarked=("explain-signs",))
    rows = desk.plain()
    assert ",".join(rows[0]) == (
        "assignment,duedate,timestamp,student_id,last_name,first_name,email,"
        "raw_score,late_submission_penalty,score,max_score,status,notes"
    )
    assert [(row["assignment"], row["status"], row["score"]) for row in rows] == [
        *[(PS1, "missing", "")] * 2,
        *[(PS2, "graded", "0.3"), (PS2, "ungraded", "")],
    ]
    assert rows[2]["timestamp"] == "2026-10-05 11:15:10" and "explain-signs" in rows[2]["notes"]
    assert f"{PS2}, al: explain-signs" in desk.out


def test_no_students_text_becomes_a_formula(desk, monkeypatch):
    desk.collect({"=1+1 @SUM(A1);-2_7_assignsubmission_file/a.ipynb": notebook()})
    desk.pretend(monkeypatch, {desk.students()[0]: 1}, notes=("\t+cmd|x;=3\n=4",))
    text = desk.export(PS2).decode()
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
def test_a_resaved_sheet_changes_in_its_grades_alone(moodle, mark, encoding):
    rng = random.Random(encoding + str(mark))
    for _ in range(4):
        separator, end, case = rng.choice(",;\t"), rng.choice(["\n", "\r\n", "\r"]), rng.choice([str, str.upper])
        rows = [[case("Full name"), "Remark", case("PS2")], ['"Doe, Jane"', '"a ""b"";\n,c"', "{}"]]
        rows += [rng.choice([[""], ["", "", ""]]), [case(" José Núñez"), "1.25", "{}"]]
        title = rng.choice([[], [["Students, autumn"], [""]], [[f"sep={separator}"]]])
        sheet = end.join(separator.join(row) for row in title + rows) + rng.choice(["", end])
        sheet = sheet.replace('"Doe, Jane"', rng.choice(['"Doe, Jane"', '"JANE  DOE"'])).replace("{}", '"{}"', 1)
        filled = moodle.fill(mark + sheet.format("", "").encode(encoding))
        assert filled == mark + sheet.format("7.5", "0").encode(encoding)


@pytest.mark.parametrize(
    ("sheet", "score"),
    [
        ("Student;ID;PS2 (9)\nPoints Possible;;10,00\nJane;1;{}\n", "7,5"),
        ("Student;ID;PS2 (9)\nPoints Possible;;10.00\nJane;1;{}\n", "7.5"),
        ("Student;ID;PS2 (9)\nPoints Possible;;10\nJane;001;{}\n", "7,5"),
        ('Student,ID,PS2 (9)\nPoints Possible,,"10,00"\nJane,1.0,{}\n', '"7,5"'),
        ("Student,ID,PS 20 (1),PS2.1 (2),PS2 Current Score,Pset 02: PCA (3)\nJane,1,,,,{}\n", "7.5"),
        ("Student,ID,PS2\nJane,1,{}\n", "7.5"),
    ],
)
def test_the_column_is_found_and_numbers_are_written_as_the_sheet_writes_them(canvas, sheet, score):
    assert canvas.fill(sheet.format("")).decode() == sheet.format(score)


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
def test_a_moodle_worksheet_in_any_language_gets_grades_and_their_time(moodle, header, prefix):
    sheet = f'{header}\n{prefix}731,Jane Roe,{{}},"20,00",-,{{}}\n{prefix}9,Jane Doe,,"20,00",-,-\n'
    filled = moodle.fill(sheet.format("", "-")).decode()
    assert re.sub(NOW, "now", filled) == sheet.format('"7,5"', "now")
    assert "maximum is 20 but the assignment's is 10" in moodle.out
    assert "jose-nunez (José Núñez), 0 points" in moodle.out


def test_another_assignments_worksheet_is_refused(moodle):
    moodle.collect({"Jane Doe_5_assignsubmission_file/a.ipynb": b"{}"}, assignment=PS1)
    sheet = "Identifier,Full name,Grade,Last modified (grade)\nParticipant {},Jane Doe,,-\n"
    with pytest.raises(CourseError, match=f"course export {PS1}"):
        moodle.fill(sheet.format(5), PS2)
    with pytest.raises(CourseError, match="No row"):
        moodle.fill(sheet.format(6), PS2)


def test_a_different_maximum_is_reported_and_scaled_only_on_request(canvas):
    sheet = CANVAS.replace("10.00", "100.00")
    assert canvas.fill(sheet.format("", "")).decode() == sheet.format("7.5", "0")
    assert "maximum is 100 but the assignment's is 10" in canvas.out and "--scale" in canvas.out
    assert canvas.fill(sheet.format("", ""), "--scale").decode() == sheet.format("75", "0")


@pytest.mark.parametrize(
    ("preamble", "warning"),
    [(",,Manual Posting\nMögliche Punkte,,2E+01\n", "maximum is 20"), ("", "gives no maximum")],
)
def test_canvas_rows_above_the_students_are_optional_and_in_any_language(canvas, preamble, warning):
    sheet = f"Student,ID,PS2 (1)\n{preamble}Jane,1,"
    assert canvas.fill(sheet).decode() == f"{sheet}7.5"
    assert warning in canvas.out and "Left as" not in canvas.out


def test_a_formula_that_came_with_the_sheet_is_pointed_out(canvas):
    canvas.fill(CANVAS.format("", "").replace("Doe, Jane", "=1+1"))
    assert "as a formula (line 3)" in canvas.out


def test_an_old_grade_never_passes_for_ungraded_work(canvas, monkeypatch):
    canvas.pretend(monkeypatch, {"doejane-1": 7.5})
    sheet = CANVAS + "Jo Roe,3,4.00\n"
    assert canvas.fill(sheet.format("6.00", "9.00")).decode() == sheet.format("7.5", "")
    for line in ("(Doe, Jane): 6.00 becomes 7.5", "(Núñez, José): was 9.00", "(Jo Roe): 4.00, although"):
        assert line in canvas.out


def test_an_equal_grade_and_an_excusal_stay_as_written(canvas):
    assert canvas.fill(CANVAS.format("7.50", "EX")).decode() == CANVAS.format("7.50", "EX")
    assert "EX, although" in canvas.out


def test_a_namesake_with_another_id_does_not_get_the_grade(canvas):
    assert canvas.fill(CANVAS.format("", "").replace(",1,", ",5,")).decode().count('"Doe, Jane",5,\n') == 1
    assert "no row" in canvas.out and "doejane-1" in canvas.out


def test_an_ambiguous_row_stays_empty_until_the_suggested_flag_is_given(desk, monkeypatch):
    names = ("1-8 - Jane Doe", "2-8 - Jane Doe", "3-8 - jroe Jo Roe")
    desk.collect({f"{name} - Oct 9, 2026 930 AM/a.ipynb": notebook() for name in names})
    desk.pretend(monkeypatch, {"jane-doe-1": 1, "jane-doe-2": 2, "jroe-jo-roe-3": 3})
    sheet = (
        "Username,Last Name,First Name,PS2 Points Grade <Numeric MaxPoints:10 Weight:5>,End-of-Line Indicator\n"
        "#jd1,Doe,Jane,{},#\n#jd2,Doe,Jane,{},#\n#jroe,Roe,Jo,{},#\n"
    )
    assert desk.fill(sheet.format("", "", "")).decode() == sheet.format("", "", 3)
    assert desk.code == 1 and "--match jd2=jane-doe-1 for line 3" in desk.out
    flags = ("--match", "jd2=jane-doe-1", "--match", "line2=jane-doe-2")
    assert desk.fill(sheet.format("", "", ""), *flags).decode() == sheet.format(2, 1, 3)
    assert desk.code == 0


def test_a_row_that_occurs_twice_is_ambiguous(canvas):
    sheet = CANVAS + '"Doe, Jane",1,\n'
    assert canvas.fill(sheet.format("", "")).decode() == sheet.format("", "0")
    assert "--match line5=doejane-1" in canvas.out


def test_a_name_without_its_accents_is_suggested_but_not_assumed(moodle):
    assert moodle.fill("Name,Grade\nJane Doe,\nJose Nunez,\n") == b"Name,Grade\nJane Doe,7.5\nJose Nunez,\n"
    assert "perhaps --match line3=jose-nunez" in moodle.out


@pytest.mark.parametrize("titles", ["PS2 (1),PS2 resit (2)", "Week 1 (1),Week 2 (2)", "PS2,PS2"])
def test_a_doubtful_column_is_an_error_with_the_flag_that_settles_it(canvas, titles):
    sheet = f"Student,ID,SIS User ID,{titles}\nJane,1,,,"
    with pytest.raises(CourseError) as error:
        canvas.fill(sheet)
    assert not (canvas.folder / "out.csv").exists()
    assert canvas.fill(sheet, *shlex.split(str(error.value).splitlines()[-1])).decode() == f"{sheet}7.5"


def test_an_assignment_without_a_column_is_left_out_aloud_unless_it_was_named(canvas):
    canvas.collect({"doejane_1_5_a.ipynb": b"{}"}, assignment=PS1)
    assert canvas.fill(CANVAS.format("", "")).decode() == CANVAS.format("7.5", "0")
    assert PS1 in canvas.out.partition("left out")[2]
    with pytest.raises(CourseError, match=f"names {PS1}"):
        canvas.fill(CANVAS.format("", ""), "ps1", "ps2")


def test_an_unknown_id_column_can_be_named(desk, monkeypatch):
    desk.collect({"r0123.ipynb": notebook()})
    desk.pretend(monkeypatch, {"r0123": 4})
    assert desk.fill("Nr,Punten\nR0123\n", "--id-column", "nr", "--column", "Punten") == b"Nr,Punten\nR0123,4\n"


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
