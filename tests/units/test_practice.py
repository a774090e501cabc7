"""Every unit's practice notebook, as released, run as a student would run it."""

import io
from contextlib import redirect_stdout
from functools import cache

import nbformat
import numpy as np
import pytest

from helpers.checks import CheckFailed, practice
from helpers.checks.check_data import check_data
from helpers.course.assignment.simulate import key_of, model_code
from helpers.course.assignment.source import practice_name
from helpers.course.folder import Course
from helpers.course.release.practice import _recorded
from helpers.course.shipped import template
from helpers.questions.typeset import tex
from helpers.questions.variants import VariantAssignment
from tests.units.local_run import ASSIGNMENTS

COURSE = Course(template())
each_unit = pytest.mark.parametrize("assignment", ASSIGNMENTS)


@cache
def cells(assignment):
    notebook = nbformat.read(COURSE.release / practice_name(assignment), 4)
    return {cell.id: cell.source for cell in notebook.cells if cell.cell_type == "code"}


@pytest.fixture
def shown(monkeypatch):
    texts = []
    monkeypatch.setattr(practice, "_show", texts.append)
    monkeypatch.setattr(practice, "_drawn", {})
    monkeypatch.setattr(practice, "_unseen", {})
    return texts


def opened(assignment):
    notebook = {}
    for name in ("setup", "setup-checks"):
        exec(cells(assignment)[name], notebook)
    return notebook


@each_unit
def test_it_runs_from_the_top_with_nothing_answered(assignment, shown):
    notebook = {}
    with redirect_stdout(io.StringIO()):
        for code in cells(assignment).values():
            exec(code, notebook)
    verdicts = [text for text in shown if "<details>" in text]
    assert verdicts and all("not answered yet" in text for text in verdicts)
    assert not any("{{" in text for text in shown)


@each_unit
def test_each_kind_has_thirty_questions_whose_mistakes_are_named(assignment, shown):
    notebook = opened(assignment)
    for kind, variants in check_data().practice.items():
        assert len({repr(variant) for variant in variants}) >= 30
        for number in (1, len(variants)):
            practice.new_question(kind, number)
            for name, question in variants[number - 1]["questions"].items():
                for mistake in question["mistakes"]:
                    with pytest.raises(CheckFailed) as failure:
                        practice.check_practice(name, notebook | {name: mistake["answer"]})
                    assert failure.value.mistake == mistake["name"]
                notebook[name] = question["accepted"][0]
                practice.check_practice(name, notebook)


@each_unit
def test_the_model_code_is_right_on_what_the_notebook_gives(assignment, shown):
    notebook, solutions = opened(assignment), model_code(COURSE, assignment, key_of(COURSE, assignment))
    typed = [name for name, question in key_of(COURSE, assignment).questions.items() if question.kind == "value"]
    for kind in check_data().practice:
        with redirect_stdout(io.StringIO()):
            exec(cells(assignment)[f"draw-{kind}"], notebook)
        for name in check_data().practice[kind][0]["questions"]:
            assert name in typed
            if "given(" in cells(assignment)[f"draw-{kind}"] and "key.answer(" not in source_of(assignment, name):
                with redirect_stdout(io.StringIO()):
                    exec(solutions[name], notebook)
                practice.check_practice(name, notebook)


def source_of(assignment, name):
    source = nbformat.read(COURSE.source_notebook(assignment), 4)
    return next(cell.source for cell in source.cells if cell.metadata.get("nbgrader", {}).get("grade_id") == name)


@each_unit
def test_practice_and_graded_work_never_share_their_numbers(assignment):
    for problem in key_of(COURSE, assignment).problems:
        if problem.practised:
            graded = ["standard", *VariantAssignment("student", "any class", 12).seeds]
            subjects = [{tex(problem.variant(seed).subject) for seed in seeds} for seeds in (graded, PRACTISED)]
            assert not subjects[0] & subjects[1]


PRACTISED = [f"practice/{number}" for number in range(12)]


def test_no_question_comes_again_until_all_have_been_seen(shown):
    opened("ps2-pca-by-hand")
    count = len(check_data().practice["moss_and_grass"])
    for _ in range(count + 1):
        practice.new_question("moss_and_grass")
    assert len(set(shown[:count])) == count and shown[-1] in shown[:count]


def test_the_sign_of_a_score_follows_the_students_own_loading(shown):
    opened("ps2-pca-by-hand")
    practice.new_question("moss_and_grass", 1)
    loading, score = (np.array(practice._drawn[name]["accepted"][0]) for name in ("loading_a", "score_a"))
    practice.check_practice("score_a", {"loading_a": -loading, "score_a": -score})
    with pytest.raises(CheckFailed):
        practice.check_practice("score_a", {"loading_a": -loading, "score_a": score})


def test_marking_before_a_draw_says_what_to_do_and_typed_text_stays_text(shown):
    notebook = opened("ps2-pca-by-hand")
    with pytest.raises(CheckFailed, match="new_question"):
        practice.mark("score_a")
    exec("new_question('moss_and_grass'); score_a = '<b>x'; mark('score_a')", notebook)
    assert "✗" in shown[-1] and "<b>" not in shown[-1]


def test_the_solution_follows_the_sign_of_the_students_loading(shown, monkeypatch):
    question = key_of(COURSE, "ps2-pca-by-hand").questions
    monkeypatch.setattr(
        practice, "_drawn", {name: _recorded(question[name], "1d") for name in ("loading_a", "score_a")}
    )
    for sign in (1, -1):
        exec("mark('score_a')", {"mark": practice.mark, "loading_a": [0.6 * sign, -0.8 * sign], "score_a": -9 * sign})
        assert "✗" in shown[-1] and rf"\approx {9 * sign}.00$" in shown[-1]
