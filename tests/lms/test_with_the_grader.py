"""Collect, grade for real, and export."""

import shutil
from pathlib import Path

import nbformat
import pytest

from helpers.course.assignment import simulate
from helpers.course.assignment.student_version import student_version
from helpers.course.cli import grade as grade_command
from tests.lms.instructor import PS2, zipped

ROOT = Path(__file__).parents[2]
SHEET = "Student,ID,Problem set 2 (1002)\nSolved,1,{}\nBlank,2,{}\nPrinted,3,{}\nAbsent,4,\n"


@pytest.mark.slow
def test_a_week_from_download_to_sheet_and_then_an_unreadable_resubmission(instructor):
    shutil.copytree(ROOT / "source" / PS2, instructor.course.source / PS2, dirs_exist_ok=True)
    solved, blank = (
        nbformat.writes(make(instructor.course, PS2)).encode() for make in (simulate.answered, student_version)
    )
    folder = zipped({"work/mine (1).ipynb": solved, "work/lectures/02.ipynb": b'{"cells": []}'})
    instructor.collect(
        {"solved_LATE_1_11_work.zip": folder, "blank_2_12_a.ipynb": blank, "printed_3_13_a.pdf": b"%PDF-1.7"}
    )
    instructor.run(grade_command, PS2, "--jobs", 1)

    rows = {row["student_id"]: row for row in instructor.plain(PS2)}
    assert [row["status"] for row in rows.values()] == ["graded", "ungraded", "graded"]
    assert "PDF" in rows["printed-3"]["notes"] and "late" in rows["solved-1"]["notes"]
    score = float(rows["solved-1"]["score"])
    assert score >= 0.8 * float(rows["solved-1"]["max_score"])
    assert instructor.grades(SHEET.format("", "", ""), "--unfinished") == {"1": f"{score:g}", "2": "0"}

    instructor.collect({"solved_1_14_a.pdf": b"%PDF-1.7"})
    assert instructor.grades(SHEET.format(score, 0, ""), "--unfinished") == {}
    assert f"the sheet's {score} stays" in instructor.out
