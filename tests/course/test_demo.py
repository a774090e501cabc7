"""The whole course through the real grader, and through nbgrader as it comes."""

import html
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

from helpers.course import cli
from helpers.course.assignment.read import read_problem_set
from helpers.course.demo.classroom import spread_mistakes
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes
from helpers.course.grading.pool import SIMULATED_WORK
from helpers.course.reports.report import Summary
from tests.grading.test_whole_runs import NO_FORKSERVER, change_the_worker
from tests.units.local_run import ASSIGNMENTS

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("run") / "demo"
    (folder / ".course").mkdir(parents=True)
    (folder / ".course" / "demo").touch()  # An earlier demo, which is replaced.
    assert cli.main(["demo", str(folder), "--all"]) == 0
    return Course(folder)


def results(course, assignment):
    return {row.name.removeprefix("Simulated "): row for row in outcomes(course, assignment)}


def letters(text):
    return re.sub(r"[\W_]", "", text)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_right_work_earns_every_automatic_point_and_a_blank_none(demo, assignment):
    rows = results(demo, assignment)
    automatic = sum(
        template.points for template in read_problem_set(demo, assignment).templates if template.role == "test"
    )
    assert [rows[name].score for name in ("Right", "Late", "Damaged", "Blank")] == [automatic] * 3 + [0]
    assert (rows["Truncated"].status, rows["Truncated"].score) == ("ungraded", None)


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_each_feedback_page_names_the_mistakes_that_were_made(demo, assignment):
    rows = results(demo, assignment)
    for number, mistakes in enumerate(spread_mistakes(demo, assignment), start=1):
        row = rows[f"Mistaken-{number:02}"]
        page = (demo.feedback / row.student / assignment / f"{assignment}.html").read_text(encoding="utf-8")
        text = letters(html.unescape(re.sub(r"<[^>]*>", "", page)))
        assert row.score < rows["Right"].score
        assert [mistake.name for mistake in mistakes.values() if letters(mistake.hint) not in text] == []
        assert "helpersreference" not in text and "MARKSCHEME" not in text


def test_the_resit_shows_own_numbers_and_both_copies(demo):
    rows = results(demo, "resit-2")
    assert (rows["Right"].status, rows["Right"].score, rows["Mistaken-03"].status) == ("graded", 25, "needs-review")
    assert [(pair.one.name, pair.other.name) for pair in Summary(demo, "resit-2").alike] == [
        ("Simulated Mistaken-01", "Simulated Mistaken-02")
    ]


def test_the_quick_demo_shows_own_numbers_and_a_caught_copy_on_one_screen(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv(SIMULATED_WORK)
    change_the_worker(monkeypatch, NO_FORKSERVER)  # As on macOS and Windows, which cannot confine code.
    assert cli.main(["demo"]) == 0
    printed = capsys.readouterr()
    assert sum(len(line) // 81 + 1 for line in (printed.out + printed.err).splitlines()) <= 24
    rows = results(Course("demo"), "ps2-pca-by-hand")
    assert [rows[name].status for name in ("Right", "Mistaken-01", "Copier")] == ["graded", "graded", "needs-review"]
    assert rows["Right"].score == 25 > rows["Mistaken-01"].score
    assert "right for the numbers of rightsimulated" in " ".join(printed.out.split())
    assert [Path(page).is_file() for page in re.findall(r"\S+\.html", printed.out)] == [True, True]


def test_the_upload_holds_the_scores(demo):
    sheet = pd.read_csv(demo.root / "uploads/canvas-grades.csv", index_col="Student")
    for number, assignment in enumerate(ASSIGNMENTS, start=1001):
        column, rows = sheet[f"{assignment} ({number})"], results(demo, assignment)
        assert column["Mistaken-03, Simulated"] == rows["Mistaken-03"].score
        assert column.notna().all() and not {"Truncated, Simulated", "Absent, Simulated"} & {*column.index}


def test_stock_nbgrader_gives_honest_work_the_same_scores(demo, tmp_path):
    shutil.copytree(demo.source, tmp_path / "source", ignore=shutil.ignore_patterns("lectures", "resit-2"))
    (tmp_path / "nbgrader_config.py").touch()
    chosen = [results(demo, a)[name] for a in ASSIGNMENTS for name in ("Right", "Mistaken-01")]
    chosen += [results(demo, ASSIGNMENTS[1])[name] for name in ("Blank", "Late")]
    for row in chosen:
        shutil.copytree(
            demo.submitted / row.student / row.assignment, tmp_path / "submitted" / row.student / row.assignment
        )
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for step in ("generate_assignment", "autograde"):
        command = [sys.executable, "-m", "nbgrader", step, "--assignment", "ps*"]
        subprocess.run(command, cwd=tmp_path, env=environment, check=True, capture_output=True)
    with Course(tmp_path).gradebook() as book:
        assert [book.find_submission(row.assignment, row.student).score for row in chosen] == [r.score for r in chosen]
