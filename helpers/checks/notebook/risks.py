"""Which tests something other than a wrong answer may have failed."""

from collections.abc import Collection, Iterable, Sequence

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import Risk, Step, listed, question_numbers, tested_answers
from helpers.checks.notebook.names import IMPORTS, binds


def risk_at(step: Step, sentence: str) -> Risk:
    """Return a risk to all that this cell defines or, if it is a test, to that test."""
    if step.role == "test":
        return Risk(sentence, "", test=step.grade_id)
    return Risk(sentence, "", _made_by(step))


def _made_by(step: Step) -> frozenset[str]:
    imports = (each for each in syntax.statements(step.cell.text) if isinstance(each, IMPORTS))
    names = syntax.defines(step.cell.text).difference(*map(binds, imports))
    return names | step.template.names if step.template else names


def tests_at_risk(risk: Risk, steps: Sequence[Step]) -> list[str]:
    """Return the grade ids of the tests that this risk can reach, directly or through the student's other cells."""
    own = [step for step in steps if step.is_students and step.cell.kind == "code"]
    touched, count = set(risk.names), 0
    while count < (count := len(touched)):
        touched.update(*(_made_by(step) for step in own if syntax.reads(step.cell.text) & touched))
    answers = tested_answers(step.template for step in steps)
    return [test for test, answer in answers.items() if test == risk.test or (answer and answer.names & touched)]


def flags_about(risks: Iterable[Risk], steps: Sequence[Step], failed: Collection[str]) -> list[str]:
    """Return a sentence for each risk to a test that did fail."""
    numbers = question_numbers([step.template for step in steps if step.template])
    costs: dict[str, list[str]] = {}
    for risk in dict.fromkeys(risks) if failed else ():
        costs.setdefault(risk.sentence, []).extend(numbers[t] for t in tests_at_risk(risk, steps) if t in failed)
    return [f"{sentence} That may have cost points in {listed(lost)}." for sentence, lost in costs.items() if lost]
