"""A week by the guide, in a new class whose settings nobody has touched."""

import csv
import io
from datetime import datetime

import nbformat
import pytest

from helpers.course import cli
from helpers.course.assignment import simulate
from helpers.course.cli import init
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes
from helpers.course.lms.samples import Person, write_download, write_sheet
from tests.lms.instructor import PS2


def table(path, lms):
    text = path.read_text(encoding="utf-16" if lms == "blackboard" else "utf-8-sig")
    return list(csv.DictReader(io.StringIO(text), delimiter="\t" if lms == "blackboard" else ","))


def mark_written_answers(course, name):
    """Give full points, as Formgrader does."""
    [outcome] = [each for each in outcomes(course, PS2) if name in each.name]
    with course.gradebook() as book:
        for grade_id in outcome.unmarked:
            grade = book.find_grade(grade_id, PS2, PS2, outcome.student)
            grade.manual_score, grade.needs_manual_grade = grade.max_score, False
        book.db.commit()


@pytest.mark.slow
@pytest.mark.parametrize("lms", ["canvas", "moodle", "brightspace", "blackboard"])
def test_only_final_and_right_grades_reach_the_sheet(tmp_path, monkeypatch, lms):
    def run(*arguments):
        return cli.run([*map(str, arguments)], tmp_path / "class")

    def upload():
        code = run("export", "ps2", "--into", sheet, "-o", tmp_path / "filled.csv")
        rows = table(tmp_path / "filled.csv", lms)
        assert not any("Quiz" in header for row in rows for header in row)
        [column] = [header for header in rows[0] if header == "Grade" or header.startswith("Problem set 2")]
        names = [next(name for name in work if name.lower() in str(row).lower()) for row in rows]
        return code, {name: row[column] for name, row in zip(names, rows, strict=True)}

    monkeypatch.setattr(init, "get_localzone_name", lambda: "America/New_York")
    assert run("init", tmp_path / "class") == run("due", "ps2", "2026-10-09 17:00") == 0
    course = Course(tmp_path / "class")
    right = nbformat.writes(simulate.answered(course, PS2)).encode()
    work = {"Marked": right, "Waiting": right, "Truncated": right[:2000], "Absent": None}
    people = [Person(f"Sim {name}", n, work[name], datetime(2026, 10, 9, 16, 30)) for n, name in enumerate(work, 41)]
    columns = {PS2: 30} if lms == "moodle" else {"Quiz": 5, "Problem set 2": 30}
    sheet = write_sheet(lms, columns, people, tmp_path / "gradebook.csv")
    assert run("collect", "ps2", write_download(lms, PS2, people, tmp_path / "work.zip"), "--sheet", sheet) == 0
    assert run("grade", "ps2", "--jobs", 1) == 0
    assert not any(" late" in note for each in outcomes(course, PS2) for note in each.notes)

    mark_written_answers(course, "Marked")
    assert upload() == (1, {"Marked": "30"})
    mark_written_answers(course, "Waiting")
    assert upload() == (1, {"Marked": "30", "Waiting": "30"})
