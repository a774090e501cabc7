"""Copying is shown to the instructor, and costs no points."""

import random
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell

from helpers.course import cli
from helpers.course.assignment.simulate import answered
from helpers.course.folder import Course
from helpers.course.gradebook.borrowing import flags_about_answers, flags_about_ids
from helpers.course.gradebook.graded_work import AssignedVariants, Fit
from helpers.course.gradebook.status import outcomes
from helpers.course.reports.copying import Piece, similarities, token_runs, word_runs
from helpers.course.reports.report import Summary
from helpers.course.shipped import template
from tests.course.test_release import NOTEBOOK, PS2, add_seed, edit

SCRATCH = """table = measurements.to_numpy()
middle = table - table.mean(axis=0)
spread, axes = np.linalg.eigh(middle.T @ middle / 19)
for size, axis in zip(spread[::-1], axes.T[::-1]):
    print(round(size ** 0.5, 2), "along", axis.round(2), (middle @ axis).std(ddof=1))"""
PROSE = """The third one is basically flat like a pancake, so once you know the thigh and the arm you know
the triceps too, and the regression is left guessing which deserves the credit. <script>alert(1)</script>"""


def prose(text):
    return Piece("prose", "", text, word_runs(text))


def listed(work):
    return {pair for pair, found in similarities(work).items() if sum(each.weight for each in found) >= 1}


def test_renaming_and_comments_change_nothing():
    renamed = SCRATCH.replace("middle", "Xc").replace("spread", "w").replace("size", "s") + "  # mine"
    assert token_runs(renamed) == token_runs(SCRATCH) != token_runs(SCRATCH.replace("19", "20"))


def test_what_many_have_is_no_evidence_and_unrelated_texts_are_never_paired():
    chance, words = random.Random(0), PROSE.split()
    work = [[prose(" ".join(chance.choices(words, k=60)))] for _ in range(100)]
    assert not listed(work)
    assert listed([[prose(PROSE)], [prose(f"Well. {PROSE.upper()}")], *work]) == {(0, 1)}
    assert not listed([[prose(PROSE)]] * 7 + work)


def test_a_group_may_use_a_members_id_and_an_unknown_id_is_fine():
    ids = {"ann": {"ann", "1"}, "bob": {"bob", "2"}, "cy": {"cy", "3"}}
    assert not list(flags_about_ids({"ann": "2", "cy": "s-99"}, ids, {"ann": ["bob"]}))
    assert list(flags_about_ids({"cy": "2"}, ids, {})) == [("cy", "The id typed into this notebook belongs to bob.")]


def test_one_or_two_answers_that_fit_by_chance_are_no_reason():
    others = {f"s{number}": AssignedVariants({"a": number % 256, "b": number % 256}, []) for number in range(300)}

    def review_flags(*fits):
        return list(flags_about_answers(others | {"me": AssignedVariants({"a": 0, "b": 1}, list(fits))}))

    assert not review_flags(Fit("1a", "a", [70], 1 / 256))
    assert not review_flags(Fit("1a", "a", [70], 1 / 256), Fit("2a", "b", [71], 1 / 256))
    assert not review_flags(Fit("1a", "a", [70, 1, 2, 3], 4 / 256), Fit("2a", "b", [70, 4, 5], 3 / 256))
    assert "s70" in review_flags(Fit("1a", "a", [70], 1 / 256), Fit("2a", "b", [70], 1 / 256))[0][1]


@pytest.mark.slow
def test_a_class_with_own_numbers_and_three_kinds_of_copy(tmp_path):
    shutil.copytree(template() / "source" / PS2, tmp_path / "source" / PS2)
    shutil.copy(template() / "nbgrader_config.py", tmp_path)
    edit(tmp_path / "nbgrader_config.py", 'numbers = "standard"', 'numbers = "student"')
    add_seed(tmp_path)
    assert cli.run(["release"], tmp_path) == 0
    course = Course(tmp_path)
    ids = {"ann": "ann", "bob": "ann", "cy": " C Y", "dee": "dee", "eve": "dee", "flo": "flo"}
    work = {student: answered(course, PS2, student_id=typed) for student, typed in ids.items()}
    next(cell for cell in work["bob"].cells if cell.id == "student-id").source = 'student_id = "bob"'
    for student, code in (("cy", SCRATCH), ("flo", SCRATCH.replace("middle", "centred"))):
        next(cell for cell in work[student].cells if cell.id == "explain-last-component").source = PROSE
        work[student].cells.insert(-2, new_code_cell(code))
    for student, notebook in work.items():
        (course.submitted / student / PS2).mkdir(parents=True)
        nbformat.write(notebook, course.submitted / student / NOTEBOOK)
    for command in (["grade", "--jobs", "1"], ["feedback"], ["report"]):
        cli.run(command, tmp_path)

    found = {outcome.student: outcome for outcome in outcomes(course, PS2)}
    assert {student for student in found if found[student].status == "needs-review"} == {"bob", "dee", "eve"}
    assert "right for the numbers of ann" in found["bob"].notes[0] and "belongs to dee" in " ".join(found["eve"].notes)
    assert {found[student].score for student in ids if student != "bob"} == {25}
    assert "numbers of ann" not in next((course.feedback / "bob" / PS2).glob("*.html")).read_text(encoding="utf-8")
    [pair] = Summary(course, PS2).alike
    assert (pair.one.student, pair.other.student) == ("cy", "flo")
    assert {similarity.one.kind for similarity in pair.similarities} == {"prose", "added"}
    report = (tmp_path / "reports" / "report.html").read_text(encoding="utf-8")
    assert report.count("flat like a pancake") == 2 and "<script>alert" not in report
    cli.run(["grade", PS2, "--accept", "bob"], tmp_path)
    assert next(each for each in outcomes(course, PS2) if each.student == "bob").status == "graded"
