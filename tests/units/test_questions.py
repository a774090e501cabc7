"""The proofs of `course check` hold for every shipped question."""

import pytest

from helpers.course.assignment import proofs
from helpers.course.check import faults_with_other_numbers, missing_sections
from helpers.reference import questions
from tests.units.sitting import ASSIGNMENTS, COURSE, sitting

each_question = pytest.mark.parametrize(
    ("assignment", "name"), [(assignment, name) for assignment in ASSIGNMENTS for name in questions(assignment)]
)
each_set = pytest.mark.parametrize("assignment", ASSIGNMENTS)


@each_question
@pytest.mark.parametrize("proof", proofs.PROOFS, ids=lambda proof: proof.__name__)
def test_the_proof_holds(assignment, name, proof):
    assert list(proofs.faults(sitting(assignment), (proof,), {name})) == []


@each_question
def test_a_question_has_several_mistakes_and_another_right_answer(assignment, name):
    question = sitting(assignment).questions[name]
    assert question.alternatives and len(question.mistakes) >= 2
    assert all(mistake.hint[-1] in ".?" for mistake in question.mistakes)


@each_set
def test_mark_schemes_add_up_and_hints_cite_sections_that_exist(assignment):
    assert [*proofs.mark_schemes_add_up(sitting(assignment)), *missing_sections(COURSE, sitting(assignment))] == []


@each_set
def test_the_proofs_hold_with_other_numbers(assignment):
    assert list(faults_with_other_numbers(COURSE, sitting(assignment), seeds=2)) == []
