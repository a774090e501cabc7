"""Every student's numbers make a fair question, differ from a classmate's, and stay what they were.

variants.json pins what each problem draws. A new mistake or condition can change that too, as unfair numbers are drawn
again. After a change that is meant, pin a set anew: `python -m tests.units.test_variants ps2`.
"""

import hashlib
import json
import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from helpers.checks import KnownMistake
from helpers.course.assignment.simulate import key_of
from helpers.course.assignment.source import read_source
from helpers.questions.typeset import tex
from helpers.questions.values import Choice, Value
from tests.units.local_run import ASSIGNMENTS, COURSE, grading

PINNED = Path(__file__).with_name("variants.json")
FEW, MANY = 12, 300
each_set = pytest.mark.parametrize("assignment", ASSIGNMENTS)


@cache
def variants(problem, count):
    return [problem.variant(f"student/any class/{number}") for number in range(count)]


def problems(assignment):
    return key_of(COURSE, assignment).problems


def as_seen(variant):
    return json.dumps({name: tex(value) for name, value in variant.values.items()}, sort_keys=True)


def digests(assignment):
    return {
        problem.name: hashlib.sha256("".join(map(as_seen, variants(problem, FEW))).encode()).hexdigest()[:12]
        for problem in problems(assignment)
    }


def chance_of_sharing(items):
    return sum(count * (count - 1) for count in Counter(items).values()) / (len(items) * (len(items) - 1))


def assert_fair(question, *, diagnosed):
    assert question.faults() == []
    assert question.working and not re.search(r"\bnan\b|\binf\b|np\.\w+64|\{\{", " ".join(question.working))
    for answer in (question.right, *question.alternatives):
        question.check(np.asarray(answer).tolist())
    for mistake in question.mistakes if diagnosed else ():
        with pytest.raises(KnownMistake) as told:
            question.check(mistake.answer)
        assert told.value.mistake == mistake.name


@each_set
@pytest.mark.parametrize("count", [2, pytest.param(MANY, marks=pytest.mark.slow)])
def test_every_variant_is_fair_and_has_a_worked_solution(assignment, count):
    """`failures` holds the mistakes apart in every variant. Diagnosing each is slower, so a tenth of them are."""
    for problem in problems(assignment):
        for number, variant in enumerate(variants(problem, count)):
            assert variant.questions.keys() == problem.standard.questions.keys()
            assert variant.values.keys() <= problem.standard.values.keys()
            for name, question in variant.questions.items():
                assert np.shape(question.right) == np.shape(problem.standard.questions[name].right)
                assert_fair(question, diagnosed=number % 10 == 0)


@each_set
def test_every_fixed_answer_has_a_worked_solution(assignment):
    questions = key_of(COURSE, assignment).questions
    assert [name for name, question in questions.items() if isinstance(question, Value) and not question.working] == []


@each_set
@pytest.mark.slow
def test_two_students_rarely_share_numbers_and_no_letter_is_a_good_guess(assignment):
    for problem in problems(assignment):
        drawn = variants(problem, MANY)
        choices = [question for question in problem.standard.questions.values() if isinstance(question, Choice)]
        if len(choices) < len(problem.standard.questions):
            assert chance_of_sharing(list(map(as_seen, drawn))) < (0.01 if problem.is_numeric else 0.02), problem.name
        for choice in choices:
            letters = [variant.questions[choice.name].right for variant in drawn]
            assert chance_of_sharing(letters) < 1.2 / len(choice.options), choice.name


@each_set
def test_the_numbers_are_the_pinned_ones_whatever_the_libraries(assignment):
    assert digests(assignment) == json.loads(PINNED.read_text(encoding="utf-8")).get(assignment)


def fixed_answer_points(assignment):
    """The points of each question whose answer is a number, a label or a letter."""
    questions, points, answer = key_of(COURSE, assignment).questions, Counter(), None
    for mark in map(grading, read_source(COURSE, assignment).cells):
        if mark.get("solution"):
            answer = mark["grade_id"]
        elif mark.get("grade") and isinstance(questions.get(answer), Value):
            points[answer] += mark["points"]
    return points


def with_varying_answers(assignment):
    """New numbers that lead to the same answer do not count."""
    return {
        name
        for problem in problems(assignment)
        for name in problem.standard.questions
        if chance_of_sharing([tex(each.questions[name].right, 3) for each in variants(problem, FEW)]) < 0.7
    }


def test_at_least_84_of_the_104_fixed_answer_points_of_the_first_eight_sets_vary():
    total = varying = 0
    for assignment in COURSE.assignments([f"ps{number}" for number in range(1, 9)]):
        points = fixed_answer_points(assignment)
        total += points.total()
        varying += sum(points[name] for name in with_varying_answers(assignment))
    assert total == 104
    assert varying >= 84


if __name__ == "__main__":
    pinned = json.loads(PINNED.read_text(encoding="utf-8"))
    pinned |= {assignment: digests(assignment) for assignment in COURSE.assignments(sys.argv[1:])}
    PINNED.write_text(json.dumps(pinned, indent=1, sort_keys=True) + "\n", encoding="utf-8")
