"""The proofs of `course check` hold for every shipped question."""

import pytest

from helpers.course.assignment import proofs
from helpers.course.grading.faults import faults_with_other_numbers, unbalanced_schemes
from helpers.questions import Choice, Draw
from tests.units.local_run import ASSIGNMENTS, COURSE, local_run, questions

each_question = pytest.mark.parametrize(
    ("assignment", "name"), [(assignment, name) for assignment in ASSIGNMENTS for name in questions(assignment)]
)
each_set = pytest.mark.parametrize("assignment", ASSIGNMENTS)


@each_question
@pytest.mark.parametrize("proof", proofs.PROOFS, ids=lambda proof: proof.__name__)
def test_the_proof_holds(assignment, name, proof):
    assert list(proofs.faults(local_run(assignment), (proof,), {name})) == []


@each_question
def test_a_question_has_several_mistakes_and_another_right_answer(assignment, name):
    question = local_run(assignment).questions[name]
    assert question.alternatives and len(question.mistakes) >= 2
    assert all(mistake.hint[-1] in ".?" for mistake in question.mistakes)


@each_set
def test_mark_schemes_add_up_and_hints_cite_sections_that_exist(assignment):
    paper = local_run(assignment)
    assert [
        *unbalanced_schemes(COURSE, paper.problem_set),
        *proofs.missing_sections(COURSE, paper.questions.values()),
    ] == []


@each_set
def test_the_proofs_hold_with_other_numbers(assignment):
    assert list(faults_with_other_numbers(COURSE, local_run(assignment), seeds=2)) == []


REBUILD = """def reconstruct(X, k, standardise):
    sd = X.std(axis=0) if {scales} else 1
    Y = (X - X.mean(axis=0)) / sd
    V = np.linalg.svd(Y)[2][{kept}].T
    return Y @ V @ V.T * sd + {mean}"""


@pytest.mark.parametrize(
    ("scales", "kept", "mean", "lost"),
    [
        ("standardise", ":k", "X.mean(axis=0)", set()),
        ("standardise", ":k + 1", "X.mean(axis=0)", {"plain", "standardised"}),
        ("standardise", "-k:", "X.mean(axis=0)", {"plain", "standardised"}),
        ("standardise", "1 : k + 1", "X.mean(axis=0)", {"plain", "standardised"}),
        ("standardise", ":k", "X.mean()", {"mean"}),
        ("True", ":k", "X.mean(axis=0)", {"plain"}),
        ("False", ":k", "X.mean(axis=0)", {"standardised"}),
        ("standardise", ":", "X.mean(axis=0)", {"plain", "standardised", "mean"}),
    ],
)
def test_each_part_of_a_reconstruction_is_marked_alone(scales, kept, mean, lost):
    answer = REBUILD.format(scales=scales, kept=kept, mean=mean)
    failures = local_run("ps4-reading-a-pca").failures({"reconstruct": answer})
    assert set(failures) == {f"reconstruct-{part}" for part in lost}


@pytest.mark.parametrize(
    ("typed", "mistake"),
    [("0.9696", None), ("0.9702", "first_ranking"), ("0.970217", "first_ranking")],
)
def test_the_pruned_model_is_told_from_the_wrong_route(typed, mistake):
    failures = local_run("ps1-collinearity").failures({"pruned_r_squared": f"pruned_r_squared = {typed}"})
    assert [failure.mistake for failure in failures.values()] == ([mistake] if mistake else [])


@pytest.mark.parametrize("typed", ["0.970", "0.96915", "0.9695"])
def test_the_pruned_model_needs_the_four_decimals_that_are_asked_for(typed):
    failures = local_run("ps1-collinearity").failures({"pruned_r_squared": f"pruned_r_squared = {typed}"})
    assert [failure.mistake in ("", "rounded") for failure in failures.values()] == [True]


def test_an_option_that_the_question_does_not_know_is_refused():
    """Shuffled to another letter, it would have passed as right."""
    sign = Choice("sign", "b", see=(2, "Signs"), wrong={"a": "Try −v."})
    with pytest.raises(ValueError, match="shows the options ..., but knows ab"):
        Draw("a student").options(sign, a="It is fixed.", b="It is arbitrary.", c="It is positive.")
