"""Regrading, the instructor's slips, lateness and decisions: nothing is lost."""

import json
from datetime import datetime

import nbformat
import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from helpers.course import cli
from helpers.course.assignment import grader_hash, read
from helpers.course.errors import CourseError
from helpers.course.gradebook.sync import sync_assignment
from tests.grading.scratch_course import FULL, NAME, Work, edit_source, grade, hand_in, mark_by_hand, results

TENTH_A_DAY = """
import math
from nbgrader.plugins import BasePlugin

class TenthADay(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return score * 0.1 * math.ceil(total_seconds_late / 86400)

c.AssignLatePenalties.plugin_class = TenthADay
"""


@pytest.fixture
def marked(course):
    hand_in(course, "ada", Work())
    grade(course)
    mark_by_hand(course, "ada", "explain", 2, comment="Nearly.", extra=0.5)
    return course


def configure(course, text):
    with (course.root / "nbgrader_config.py").open("a") as file:
        file.write(text + "\n")


def comment(course, grade_id):
    with course.gradebook() as book:
        return book.find_comment(grade_id, NAME, NAME, "ada").comment


def test_a_rerun_grades_only_what_changed(course, capsys):
    def newly_graded(*flags):
        grade(course, *flags)
        return int(capsys.readouterr().out.split("(")[1].split()[0])

    hand_in(course, "ada", Work())
    hand_in(course, "bob", b"")
    assert [newly_graded(), newly_graded(), newly_graded("--force")] == [2, 0, 2]
    hand_in(course, "bob", Work())
    hand_in(course, "ada", {"timestamp.txt": "2030-01-01 10:00:00 UTC"})
    assert newly_graded() == 1
    results(course)["ada"].notebook.unlink()
    assert newly_graded() == 1
    configure(course, "c.Grading.memory_mb = 999")
    assert newly_graded() == 2


def test_a_new_grader_version_calls_for_a_regrade(course, monkeypatch):
    before = read.read_problem_set(course, NAME).grader_hash
    monkeypatch.setattr(grader_hash, "GRADER_VERSION", grader_hash.GRADER_VERSION + 1)
    assert read.read_problem_set(course, NAME).grader_hash != before


def test_a_corrected_test_regrades_and_keeps_marks(marked):
    edit_source(marked, ("total == X.sum()", "total == 21"))
    assert results(marked)["ada"].status == "needs-review"
    ada = grade(marked)["ada"]
    assert (ada.status, ada.score, comment(marked, "explain")) == ("graded", FULL + 2.5, "Nearly.")


def test_renamed_cells_keep_their_marks(marked):
    mark_by_hand(marked, "ada", "centre-test", 1)
    edit_source(marked, ('"centre-test"', '"centring"'), ('"explain"', '"explain-why"'))
    ada = grade(marked)["ada"]
    assert (ada.status, ada.score, comment(marked, "explain-why")) == ("graded", FULL - 1 + 2.5, "Nearly.")


def test_a_reweighted_mark_is_kept_and_flagged(marked):
    edit_source(marked, ('"points": 3', '"points": 6'), ('"points": 1', '"points": 2'))
    ada = grade(marked)["ada"]
    assert (ada.status, ada.score, ada.max_score) == ("needs-review", FULL + 1 + 2.5, 14)
    assert grade(marked, "--accept", "ada")["ada"].status == "graded"


def test_the_marks_of_a_deleted_cell_come_back_with_it(marked):
    path = marked.source_notebook(NAME)
    original, notebook = path.read_text(), nbformat.read(path, as_version=4)
    del notebook.cells[-1], notebook.cells[4]
    nbformat.write(notebook, path)
    ada = grade(marked)["ada"]
    assert (ada.status, ada.score) == ("needs-review", FULL - 1) and "set aside" in ada.notes[0]
    path.write_text(original)
    ada = grade(marked)["ada"]
    assert (ada.status, ada.score, comment(marked, "explain")) == ("graded", FULL + 2.5, "Nearly.")


def test_a_mark_is_flagged_only_when_its_answer_changes(marked):
    hand_in(marked, "ada", Work(total="total = 0"))
    assert (results(marked)["ada"].status, results(marked)["ada"].score) == ("ungraded", None)
    assert grade(marked)["ada"].is_total_held and len(results(marked)["ada"].notes) == 1
    assert grade(marked, "--accept-lowered")["ada"].status == "graded"
    hand_in(marked, "ada", Work(explain="Second thoughts."))
    grade(marked)
    ada = grade(marked, "--force")["ada"]
    assert (ada.status, ada.score) == ("needs-review", FULL + 2.5) and "explain has changed" in ada.notes[0]
    mark_by_hand(marked, "ada", "explain", 3)
    assert results(marked)["ada"].status == "graded"


def test_an_old_score_never_passes_for_a_broken_file(marked):
    hand_in(marked, "ada", b"")
    assert grade(marked)["ada"].score is None
    with marked.gradebook() as book:
        assert book.find_submission(NAME, "ada").code_score == 0
    hand_in(marked, "ada", Work())
    ada = grade(marked)["ada"]
    assert (ada.status, ada.score, comment(marked, "explain")) == ("graded", FULL + 2.5, "Nearly.")


def test_an_acceptance_lasts_until_the_work_changes(course, capsys):
    hand_in(course, "ada", Work().paste("total", "total = 20 + 1"))
    assert grade(course)["ada"].status == "needs-review"
    assert "needs-review: ada, 7 of 10\n      There are differing copies" in capsys.readouterr().out
    assert grade(course, "--accept", "ada", "--force")["ada"].status == "graded"
    hand_in(course, "ada", Work().paste("total", "total = 5"))
    assert grade(course)["ada"].status == "needs-review"


def test_ungraded_work_can_be_marked_by_hand(course):
    hand_in(course, "ada", {"scan.pdf": b"%PDF"})
    ada = grade(course, "--by-hand", "ada")["ada"]
    assert ada.status == "needs-review" and len(ada.unmarked) == 4
    mark_by_hand(course, "ada", "spread-test", 3.5)
    edit_source(course, ("A small", "A little"))
    ada = grade(course, "--accept", "ada", "--force")["ada"]
    assert (ada.status, ada.score) == ("graded", 3.5)


def test_due_dates_extensions_and_penalties(course):
    configure(course, TENTH_A_DAY)
    for student, time in {"ada": "2030-01-02 13:00:00 +0000", "bob": "2030-01-01 12:30:00 +0100", "cy": "?"}.items():
        hand_in(course, student, {"ps1.ipynb": Work(), "timestamp.txt": time})
    hand_in(course, "di", {"ps1.ipynb": Work(), "collected.json": json.dumps({"format": 1, "late": True})})
    sync_assignment(course, NAME)
    with course.gradebook() as book:
        book.update_or_create_assignment(NAME, duedate="2030-01-01 12:00:00 UTC")
    graded = grade(course)
    assert [each.score for each in graded.values()] == [5.6, FULL, FULL, FULL]
    assert "1 day 1 hour late" in graded["ada"].notes[0] and "gives no time" in graded["di"].notes[0]
    assert graded["cy"].status == "needs-review"
    mark_by_hand(course, "ada", "explain", 3)
    assert results(course)["ada"].score == 8
    assert grade(course, "--extend", "ada", "24")["ada"].score == 9
    with course.gradebook() as book:
        submission = book.find_submission(NAME, "ada")
        assert (submission.late_submission_penalty, submission.timestamp) == (1, datetime(2030, 1, 2, 13))
    assert grade(course, "--extend", "ada", "25")["ada"].score == 10


def test_formgrader_lists_the_work(marked):
    hand_in(marked, "bob", {"ps1.ipynb": Work(total="total = 1"), "timestamp.txt": "2030-01-01 10:00:00.5 UTC"})
    grade(marked)
    api = NbGraderAPI(CourseDirectory(root=str(marked.root)))
    assert api.get_autograded_students(NAME) == {"ada", "bob"}
    listed = {
        each["student"]: (each["score"], each["needs_manual_grade"])
        for each in api.get_notebook_submissions(NAME, NAME)
    }
    assert listed == {"ada": (FULL + 2.5, False), "bob": (FULL - 1, True)}


def test_a_student_without_work_is_missing(marked):
    with marked.gradebook() as book:
        book.add_student("bob", first_name="Bob", last_name="Li")
    bob = results(marked)["bob"]
    assert (bob.name, bob.status, bob.score) == ("Bob Li", "missing", None)


def test_random_answers_come_out_the_same(course):
    code = "import random\nprint(random.random(), np.random.rand(), np.random.default_rng().random(), hash('a'))"
    for student in ("ada", "bob"):
        hand_in(course, student, Work().add(code))
    first = {outcome.notebook.read_text() for outcome in grade(course).values()}
    assert len(first | {grade(course, "--force")["bob"].notebook.read_text()}) == 1


@pytest.mark.parametrize(
    ("setting", "flags", "words"),
    [
        ("c.Grading.cell_seconds = '30'", [], "positive number"),
        ("c.Grading.timeout = 3", [], "not a setting"),
        ("", ["--accept", "nobody"], "no student"),
        ("", ["--accept", "ada"], "no score"),
        ("", ["--extend", "ada", "24"], "no due date"),
        ("", ["--extend", "ada", "soon"], "number of hours"),
    ],
)
def test_bad_input_gets_a_sentence(course, setting, flags, words):
    hand_in(course, "ada", b"")
    configure(course, setting)
    with pytest.raises(CourseError, match=words):
        cli.run(["grade", NAME, *flags], course.root)


def test_a_broken_source_changes_no_score(marked):
    original = marked.source_notebook(NAME).read_text()
    edit_source(marked, ('"grade_id": "spread-test"', '"grade_id": "total-test"'))
    with pytest.raises(CourseError, match="Duplicate grade id"):
        grade(marked)
    marked.source_notebook(NAME).write_text(original)
    assert results(marked)["ada"].score == FULL + 2.5
