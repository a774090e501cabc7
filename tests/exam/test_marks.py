"""The sheet of marks, as people and spreadsheets save it."""

import csv
import re
from pathlib import Path

import pytest

from helpers.course.errors import CourseError
from helpers.course.exam.marks_sheet import _read, take_marks
from helpers.course.exam.printing import Exam
from helpers.course.gradebook.status import StudentOutcome, outcomes
from helpers.course.gradebook.students import Student, save_students, set_exempt
from helpers.course.reports.versions import compare_versions

HEADER = "student_id,version,1b,2a,2b\n"
CLEAN = f"{HEADER}ada,A,4,2.5,0\n007,B,1,3,3\n"
SAME = [
    "\ufeffstudent_id;version;1b;2a;2b\r\nada;A;4;2,5;0\r\n7;B;1;3;3\r\n;;;;\r\n".encode(),
    "student_id\tversion\t1b\t2a\t2b\nADA \ta\t4.00\t2.50\t0\n7.0\tb\t1\t3\t3\n".encode("utf-16"),
    "Exam, café\n\nName,Student ID,2B (3),Q1b,2a / 3,Version,Total\n,Out of,3,4,3,,10\n"
    'Åda,ada@example.org,0,4,"2,5",A,6.5\nJ,\'007,3,1,3,Version B,7\n,,,,,,0\n,Mean,1.5,2.5,2.75,,\n'.encode("cp1252"),
    f"sep=,\n{CLEAN}cy,,,,\n".encode(),
]
FAULTS = {
    "zed,A,1,1,1": "line 4: 'zed' is not in the class list",
    ",A,1,1,1": "line 4: it has no student id",
    "7,A,1,1,1": "line 4: 007 is also on line 3",
    "42,C,1,1,1": "line 4: the version is C, not one of A, B",
    "cy,,1,1,1": "the version is blank",
    "cy,A,4.5,-1,": "1b is 4.5, not from 0 to 4; 2a is -1, not from 0 to 3; 2b is blank",
    "cy,A,,,": "1b, 2a, 2b are blank (write 0 for no answer)",
    "cy,A,nan,01-May,=1+1": "1b is 'nan', not a number; 2a is '01-May', not a number; 2b is '=1+1'",
    "cy,A,1,5,2,3": "more cells than the header",
    "cy,absent,1,1,1": "the version is ABSENT",
}


@pytest.fixture
def exam(course, run):
    run("exam exam")
    return Exam(course, "exam")


def sheet(content):
    Path("sheet.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Path("sheet.csv")


def scores(course):
    return {each.student: each.status if each.score is None else each.score for each in outcomes(course, "exam")}


def test_a_sheet_means_the_same_however_it_is_saved(exam):
    expected = [
        ("ada", "A", {"explain-eigenvector": 4, "index_variances-test": 2.5, "index_weights-test": 0}),
        ("007", "B", {"explain-eigenvector": 1, "index_variances-test": 3, "index_weights-test": 3}),
    ]
    for content in (CLEAN, *SAME):
        assert [(each.student, each.version, each.points) for each in _read(exam, sheet(content)).papers] == expected


def test_a_fault_is_named_by_its_line_and_nothing_is_taken(exam):
    for row, message in FAULTS.items():
        with pytest.raises(CourseError) as refusal:
            take_marks(exam, sheet(f"{CLEAN}{row}\n"))
        assert message in str(refusal.value)
    assert set(scores(exam.course).values()) == {"missing"}


def test_a_total_that_is_not_the_sum_of_the_marks_is_named(exam):
    content = "student_id;version;1b;2a;2b;Total / 10\nada;A;4;2,5;0;9,5\n007;B;1;3;3;\ncy;absent;;;;0\n"
    with pytest.raises(CourseError, match=r"line 2: the marks add up to 6.5, not 9,5 [^\n]*$"):
        take_marks(exam, sheet(content))
    for mended in (content.replace("9,5", "6,5"), content.replace("Total", "With bonus")):
        assert len(_read(exam, sheet(mended)).papers) == 3


def test_a_file_that_is_no_sheet_of_this_exam_is_refused(exam):
    files = {
        HEADER: "holds no marks yet",
        CLEAN.replace("2b", "2a"): "no column 2b; two columns 2a",
        CLEAN.replace("2b", "2b,3a"): "a column 3a, but the exam has no such question",
        CLEAN.removeprefix(HEADER): "has no header",
        f'{CLEAN}"cy,A': "never closes it",
        b"PK\x03\x04 a workbook": "CSV UTF-8",
    }
    for content, message in files.items():
        with pytest.raises(CourseError, match=message):
            take_marks(exam, sheet(content))


def test_an_id_that_fits_two_students_is_not_guessed(exam):
    save_students(exam.course, [Student("07")])
    assert _read(exam, sheet(CLEAN)).papers[1].student == "007"
    with pytest.raises(CourseError, match="'7' could be 007 or 07"):
        take_marks(exam, sheet(CLEAN.replace("007", "7")))


def test_marks_reach_the_export_and_the_report(exam, run):
    assert "counted as missing:\n  cy" in run(f"exam exam --marks {sheet(CLEAN)}")
    run("export -o grades.csv")
    with Path("grades.csv").open(encoding="utf-8") as file:
        rows = [(row["student_id"], row["score"], row["max_score"], row["status"]) for row in csv.DictReader(file)]
    assert rows == [("007", "7.0", "10.0", "graded"), ("ada", "6.5", "10.0", "graded"), ("cy", "", "10.0", "missing")]
    run("export exam --by-question -o questions.csv")
    assert "exam,ada,index_variances-test,2.5,3.0,,,2a" in Path("questions.csv").read_text(encoding="utf-8")
    Path("lms.csv").write_text(
        'Student,ID,SIS Login ID,exam (12)\nPoints Possible,,,10\n"Ames, Ada",1,ada,\nB,2,007,\n'
    )
    run("export exam --into lms.csv -o upload.csv")
    assert "ada,6.5" in Path("upload.csv").read_text(encoding="utf-8")
    assert "exam: 2 handed in" in run("report")
    page = Path("reports/report.html").read_text(encoding="utf-8")
    assert '<th scope="row">A</th><td class="number">1</td><td class="number">6.5</td>' in page
    assert "The steadiest index" in page and "fails a test" not in page


def test_a_corrected_sheet_is_on_record(exam, run):
    run(f"exam exam --marks {sheet(CLEAN)}")
    assert "Corrected" not in run("exam exam --marks sheet.csv")
    said = run(f"exam exam --marks {sheet(HEADER + 'cy,B,1,1,1' + chr(10) + 'ada,B,4,3,0')}")
    assert "ada: version from A to B, 2a from 2.5 to 3\n" in said
    assert scores(exam.course) == {"007": 7, "ada": 7, "cy": 3}
    history = run("mark exam --history ada")
    assert "sheet.csv, line 3\n    Mark from 2.5 to 3." in history and "Sat version B." in history
    assert re.findall(r" · (\d\w)\. ", history) == ["1b", "2a", "2b", "2a"] and "index_variances" not in history
    assert "007: now absent" in run(f"exam exam --marks {sheet(HEADER + '007,Absent')}")
    assert scores(exam.course)["007"] == "missing" and "Mark from 3 to none." in run("mark exam --history 007")


def test_marks_of_an_excused_student_are_not_dropped_in_silence(exam, run):
    set_exempt(exam.course, "ada", "exam", True)
    assert "ada is excused. The work has 6.5 points" in run(f"exam exam --marks {sheet(CLEAN)}")


def test_marks_wait_for_review_when_the_exam_changes_under_them(exam, run, edit):
    run(f"exam exam --marks {sheet(CLEAN)}")
    edit("source/exam/exam.ipynb", "finds both roots", "finds the two roots")
    assert outcomes(exam.course, "exam")[0].status == "needs-review"
    assert "changed since its keys were printed, in 2a" in run("exam exam --marks sheet.csv", 1)
    run("exam exam")
    run("exam exam --marks sheet.csv")
    assert outcomes(exam.course, "exam")[0].status == "graded"


def test_versions_are_compared_by_an_analysis_of_variance():
    def compared(**versions):
        return compare_versions(
            [
                StudentOutcome("s", "s", "exam", "graded", 50, score, paper_version=letter)
                for letter, each in versions.items()
                for score in each
            ]
        )

    # F = 1.5 on 1 and 4 degrees of freedom.
    alike = compared(A=[1, 2, 3], B=[2, 3, 4])
    assert "no more than chance explains (one-way ANOVA, p = 0.29)" in alike.verdict
    assert (alike.means[1].mean, alike.means[1].error) == (3, pytest.approx(3**-0.5))
    assert "by more than chance" in compared(A=[1, 2, 3], B=[12, 13, 14]).verdict
    assert "too few" in compared(A=[1, 2]).verdict and "too few" in compared(A=[1], B=[2]).verdict
    assert compared() is None
