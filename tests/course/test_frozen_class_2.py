"""A class folder of format 2 opens whole.

class-format-2.zip was made by commit 41980ff, and is never made again. Its simulated class has own numbers, a pair, a
late penalty, rubric marks with history, shares, an edited key and a set from `course new`. Its folder later/ has an
assistant's marks and work done on its handouts, and exported/ has what that commit exported before and after them.
"""

import csv
import shutil
from pathlib import Path

import pytest

from helpers.course import cli
from tests.course.test_frozen_class import SHEET, course, page

PS2, PS6, PS10 = "ps2-pca-by-hand", "ps6-cross-validation", "ps10-mine"
KEPT = ("assignment", "student_id", "duedate", "timestamp", "raw_score", "late_submission_penalty", "score")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    shutil.unpack_archive(Path(__file__).with_name("class-format-2.zip"), tmp_path)
    monkeypatch.chdir(tmp_path)
    course("update")


def grades(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return sorted([row[column] for column in KEPT] for row in csv.DictReader(file))


def test_marks_ticks_comments_and_history_are_there(capsys):
    course("export", PS2, PS10, "-o", "grades.csv")
    assert grades("grades.csv") == grades("exported/grades.csv")
    capsys.readouterr()
    course("mark", PS2, "--history", "simulated-mistaken-4802")
    history = capsys.readouterr().out.replace("4e. What the last component knows", "explain-last-component")
    assert all(line in history for line in Path("exported/history.txt").read_text(encoding="utf-8").splitlines())
    course("feedback", PS2, PS10)
    assert "On a second look, the first point is there." in page("mistaken")
    assert "notes that its spread is tiny" in page("mistaken")
    assert "As we saw on Tuesday" in page("mistaken")
    assert "27 of 30" in page("partner")


@pytest.mark.slow
def test_later_work_and_marks_count_as_they_did():
    for name in ("ps2", "ps6", "ps10"):
        course("collect", name, f"later/{name}.zip", "--sheet", SHEET)
    assert cli.run(["mark", PS2, "--merge", "later/bob.json"], Path.cwd()) == 0
    course("grade", PS2, PS6, PS10, "--force", "--jobs", "1")
    course("export", PS2, PS6, PS10, "-o", "grades.csv")
    assert grades("grades.csv") == grades("exported/later.csv")
    # The update brought a newer ps6, so a point that is lost on a question with new words goes to review.
    flagged = [line for line in Path("grades.csv").read_text(encoding="utf-8").splitlines() if "needs-review" in line]
    assert all(line.startswith(PS6) and "The text of" in line for line in flagged)
    course("feedback", PS2)
    assert "As we saw on Tuesday" in page("laterwrong")
