"""Proves the tests of every question."""

import matplotlib.pyplot as plt
import pytest

from helpers.checks import KnownMistake, NotAllowed, Unanswered
from helpers.checks.figures import describe, is_drawing
from helpers.course.assignment.simulate import answer_cells
from helpers.reference import questions
from helpers.reference.functions import Function
from tests.units.sitting import ASSIGNMENTS, sitting

QUESTIONS = [(assignment, question) for assignment in ASSIGNMENTS for question in questions(assignment).values()]


def each_question(keep=lambda question: True):
    chosen = [pytest.param(a, q, id=f"{a}-{q.name}") for a, q in QUESTIONS if keep(q)]
    return pytest.mark.parametrize(("assignment", "question"), chosen)


@each_question()
def test_the_solution_earns_everything(assignment, question):
    paper = sitting(assignment)
    assert paper.failures({question.name: paper.solutions[question.name]}) == {}


@each_question()
@pytest.mark.parametrize("region", ["hidden", "visible"])
def test_a_blank_earns_nothing_and_is_called_unanswered(assignment, question, region):
    paper = sitting(assignment)
    failures = paper.failures({question.name: paper.stubs[question.name]}, region=region)
    assert [type(failure) for failure in failures.values()] == [Unanswered] * len(paper.tests[question.name])


@each_question()
def test_differently_written_right_answers_earn_everything(assignment, question):
    assert question.alternatives
    for answer in [question.right, *question.alternatives]:
        cells = answer_cells(assignment, {question.name: answer})
        assert sitting(assignment).failures(cells) == {}, cells


@each_question(lambda question: isinstance(question, Function))
def test_a_function_needs_no_other_answer(assignment, question):
    paper = sitting(assignment)
    assert paper.failures({question.name: paper.solutions[question.name]}, alone=True) == {}


@each_question()
def test_mistakes_are_several_and_distinct(assignment, question):
    assert len(question.mistakes) >= 2
    assert (
        len({m.hint for m in question.mistakes}) == len({m.name for m in question.mistakes}) == len(question.mistakes)
    )
    assert all(m.hint[-1] in ".?" and len(m.hint) < 260 for m in question.mistakes)


@pytest.mark.parametrize(
    ("assignment", "question", "mistake"),
    [pytest.param(a, q, m, id=f"{a}-{q.name}-{m.name}") for a, q in QUESTIONS for m in q.mistakes],
)
def test_a_known_mistake_costs_once_and_gets_its_own_hint(assignment, question, mistake):
    failures = sitting(assignment).failures(answer_cells(assignment, {question.name: mistake.answer}))
    assert {grade_id.partition("-")[0] for grade_id in failures} == {question.name}
    assert {(type(failure), str(failure)) for failure in failures.values()} == {(KnownMistake, str(mistake.failure()))}


@each_question(lambda question: isinstance(question, Function))
def test_returning_a_visible_answer_as_a_constant_earns_nothing(assignment, question):
    paper, name, seen = sitting(assignment), question.name, []

    def recording(*args):
        result = question.right(*args)
        seen.append(describe(result) if is_drawing(result) else result)
        return result

    paper.solved["_spy"] = recording
    assert paper.failures({name: f"{name} = _spy"}, region="visible") == {}
    plt.close("all")
    assert seen, "the visible test should call the function"
    for paper.solved["_constant"] in seen:
        failures = paper.failures({name: f"def {name}(*args):\n    return _constant"}, region="hidden")
        assert len(failures) == len(paper.tests[name])


@each_question(lambda question: question.ban)
def test_breaking_a_rule_earns_nothing_and_says_why(assignment, question):
    paper, name = sitting(assignment), question.name
    assert "**Rule:**" in paper.prompt(name)
    for word in question.ban:
        assert f"`{word}`" in paper.prompt(name) + paper.notebook.cells[0].source
        cheat = {name: f"{paper.solutions[name]}\n{name} = {name} if True else np.{word}"}
        failures = paper.failures(cheat)
        assert [type(failure) for failure in failures.values()] == [NotAllowed] * len(paper.tests[name])
        assert all(f"`{word}`" in str(failure) for failure in failures.values())
        assert NotAllowed in map(type, paper.failures(cheat, region="visible").values())


@each_question()
@pytest.mark.parametrize("nonsense", ["None", "'it depends'", "[]", "float('nan')", "{'a': 1}", "[[1, 2], [3]]"])
def test_nonsense_gets_a_sentence_and_no_points(assignment, question, nonsense):
    paper, name = sitting(assignment), question.name
    code = f"{name} = lambda *args: {nonsense}" if isinstance(question, Function) else f"{name} = {nonsense}"
    failures = paper.failures({name: code})
    assert len(failures) == len(paper.tests[name])
    assert all("\n" not in str(failure) for failure in failures.values())
