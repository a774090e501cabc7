"""Proves a problem set's tests, by running its cells in this process. A proof yields a sentence for each fault."""

import io
import re
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any, Literal
from unittest.mock import Mock

from helpers.checks import CheckFailed, KnownMistake, NotAllowed, Unanswered
from helpers.checks.executed_code import student_code
from helpers.checks.figures.reading import describe, is_drawing
from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import Cell, Step, headings, tested_answers
from helpers.checks.notebook.plan import plan
from helpers.course.assignment.model import ID_CELL, MODEL_ID, ProblemSet, TemplateCell
from helpers.course.assignment.simulate import answer_cells, key_of, model_code
from helpers.course.assignment.source import read_notebook
from helpers.course.folder import LECTURES, Course
from helpers.questions.keys import as_module, beside
from helpers.questions.question import Question
from helpers.questions.values import Value

Region = Literal["all", "visible", "hidden"]
Proof = Callable[["LocalRun", Question], Iterator[str]]
NONSENSE = ("None", "'it depends'", "[]", "float('nan')", "{'a': 'b'}", "[[1, 2], [3]]")
LONGEST_HINT = 260


class LocalRun:
    """One student's notebook with the model answers in it, to which other answers can be put."""

    def __init__(self, course: Course, problem_set: ProblemSet, student_id: str = MODEL_ID) -> None:
        self.problem_set, self.folder = problem_set, Path(course.source, problem_set.assignment)
        self.key = key_of(course, problem_set.assignment).for_student(problem_set.variant_assignment, student_id)
        templates = [template for template in problem_set.templates if template.grade_id != ID_CELL]
        self.setup = [template.released for template in templates if template.role == "setup"]
        self.stubs = {template.grade_id: template.released for template in templates if template.role == "answer"}
        self.tests: dict[str, list[TemplateCell]] = {name: [] for name in self.stubs}
        with beside(self.folder):
            asked = self.key.questions
            self.solutions = model_code(course, problem_set.assignment, self.key)
        # The key may keep a question that the notebook has dropped.
        self.questions = {name: question for name, question in asked.items() if name in self.solutions}
        self.given = self.run(self.setup, {"student_id": student_id, "get_ipython": Mock})
        texts = (self.solutions.get(template.grade_id, template.released) for template in templates)
        steps = [
            Step(t, Cell(t.cell["cell_type"], text), t.is_answer) for t, text in zip(templates, texts, strict=True)
        ]
        in_order, answers = [], tested_answers(templates)
        for cell in plan(steps):
            if (template := cell.step.template) and template.role == "test":
                answer = answers[template.grade_id]
                self.tests.setdefault(answer.grade_id if answer else "", []).append(template)
            elif template and template.role in ("answer", "given"):
                in_order.append(cell.code)
                if template.is_locked and "given(" in cell.code:
                    self.given = self.run([cell.code], self.given)
        self.code = [*self.setup, *in_order]
        self.solved = self.run(in_order, self.given)

    def run(self, cells: list[str], namespace: dict[str, Any]) -> dict[str, Any]:
        namespace = dict(namespace)
        with self._quietly():
            for cell in cells:
                exec(_compiled(cell), namespace)
        return namespace

    def failures(
        self, answers: Mapping[str, str], *, region: Region = "all", alone: bool = False
    ) -> dict[str, CheckFailed]:
        """Run the tests of these answers, and return the failures by grade id.

        Unless `alone`, the other answers are right.
        """
        namespace = self.run([*self.setup[-1:], *answers.values()], self.given if alone else self.solved)
        found = {}
        with student_code([*self.code, *answers.values()]):
            for test in (test for name in answers for test in self.tests[name]):
                lines = enumerate(test.cell["source"].split("\n"), start=1)
                hidden = "\n".join(line for number, line in lines if number in test.hidden_lines)
                try:
                    self.run(
                        [{"all": test.cell["source"], "visible": test.released, "hidden": hidden}[region]], namespace
                    )
                except CheckFailed as failure:
                    found[test.grade_id] = failure
                except Exception as error:
                    found[test.grade_id] = CheckFailed(f"{type(error).__name__}: {error}")
        return found

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        with beside(self.folder), redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
            sys.modules["key"] = as_module(self.key)
            try:
                yield
            finally:
                del sys.modules["key"]
                if pyplot := sys.modules.get("matplotlib.pyplot"):
                    pyplot.close("all")


@lru_cache(maxsize=1024)
def _compiled(cell: str) -> CodeType:
    return compile(syntax.python_of(cell), "cell", "exec")


def _said(failures: dict[str, CheckFailed]) -> str:
    return "; ".join(f"{grade_id}: {failure}" for grade_id, failure in failures.items()) or "every test passes"


def right_answers_earn_everything(paper: LocalRun, question: Question) -> Iterator[str]:
    name = question.name
    if failures := paper.failures({name: paper.solutions[name]}, alone=not isinstance(question, Value)):
        yield f"the model answer fails ({_said(failures)})"
    for answer in [question.right, *question.alternatives]:
        if failures := paper.failures(answer_cells(paper.questions, {name: answer})):
            yield f"the right answer {getattr(answer, '__name__', answer)} fails ({_said(failures)})"


def a_blank_is_called_unanswered(paper: LocalRun, question: Question) -> Iterator[str]:
    for region in ("hidden", "visible"):
        failures = paper.failures({question.name: paper.stubs[question.name]}, region=region)
        if [type(failure) for failure in failures.values()] != [Unanswered] * len(paper.tests[question.name]):
            yield f"not every {region} test calls a blank unanswered ({_said(failures)})"


def mistakes_can_be_told_apart(paper: LocalRun | None, question: Question) -> Iterator[str]:
    yield from question.faults()
    mistakes = question.mistakes
    if not len({each.hint for each in mistakes}) == len({each.name for each in mistakes}) == len(mistakes):
        yield "two mistakes share a name or a hint"
    yield from (f"the hint of {each.name} is too long" for each in mistakes if len(each.hint) >= LONGEST_HINT)


def a_known_mistake_costs_once_and_is_named(paper: LocalRun, question: Question) -> Iterator[str]:
    own = {test.grade_id for test in paper.tests[question.name]}
    for mistake in question.mistakes:
        failures = paper.failures(answer_cells(paper.questions, {question.name: mistake.answer}))
        # A part on whose inputs the mistake only crashes has no evidence of the cause, and names none.
        named = {failure.sentence for failure in failures.values() if isinstance(failure, KnownMistake)}
        if named != {mistake.hint} or not own.issuperset(failures):
            yield f"the mistake {mistake.name} should cost only here, with its own hint ({_said(failures)})"


def a_copied_result_earns_nothing(paper: LocalRun, question: Question) -> Iterator[str]:
    if isinstance(question, Value):
        return
    name, seen = question.name, []

    def recording(*args: Any) -> Any:
        result = question.right(*args)
        seen.append(describe(result) if is_drawing(result) else result)
        return result

    paper.solved["_spy"] = recording
    paper.failures({name: f"{name} = _spy"}, region="visible")
    if not seen:
        yield "no visible check calls the function"
    for paper.solved["_constant"] in seen[:3]:
        failures = paper.failures({name: f"def {name}(*args):\n    return _constant"}, region="hidden")
        if len(failures) < len(paper.tests[name]):
            yield "returning a public example's result, whatever the input, earns points"


def a_broken_rule_earns_nothing(paper: LocalRun, question: Question) -> Iterator[str]:
    name = question.name
    for word in question.ban:
        cheat = (
            f"{paper.solutions[name]}\nif False:\n    import {word} as _banned\n{name} = {name} if True else _banned"
        )
        hidden, visible = (paper.failures({name: cheat}, region=region) for region in ("hidden", "visible"))
        if [type(failure) for failure in hidden.values()] != [NotAllowed] * len(paper.tests[name]):
            yield f"not every hidden test refuses `{word}` ({_said(hidden)})"
        if {type(failure) for failure in visible.values()} != {NotAllowed}:
            yield f"the visible tests do not tell of the rule on `{word}` ({_said(visible)})"


def nonsense_earns_nothing(paper: LocalRun, question: Question) -> Iterator[str]:
    name = question.name
    for nonsense in NONSENSE:
        failures = paper.failures(
            {name: f"{name} = {'' if isinstance(question, Value) else 'lambda *args: '}{nonsense}"}
        )
        if len(failures) < len(paper.tests[name]) or any("\n" in str(failure) for failure in failures.values()):
            yield f"the answer {nonsense} should get one line and no points ({_said(failures)})"


FOR_EVERY_VARIANT: tuple[Proof, ...] = (
    right_answers_earn_everything,
    mistakes_can_be_told_apart,
    a_known_mistake_costs_once_and_is_named,
)
PROOFS = (
    *FOR_EVERY_VARIANT,
    a_blank_is_called_unanswered,
    a_copied_result_earns_nothing,
    a_broken_rule_earns_nothing,
    nonsense_earns_nothing,
)


def faults(paper: LocalRun, proofs: tuple[Proof, ...] = PROOFS, only: set[str] | None = None) -> Iterator[str]:
    """Yield a sentence for each fault that the proofs find in the notebook's questions, or in `only` those."""
    for name, question in paper.questions.items():
        if name in paper.solutions and (only is None or name in only):
            if not paper.tests[name]:
                yield f"{name}: it has no test cell"
            yield from (f"{name}: {fault}" for proof in proofs for fault in proof(paper, question))


def missing_sections(course: Course, questions: Iterable[Question]) -> Iterator[str]:
    """Hints may cite lectures that this folder does not hold; in one that it holds, the section must exist."""
    sections: dict[int, set[str]] = {}
    for path in (course.source / LECTURES).glob("[0-9]*.ipynb"):
        text = "\n".join(cell.source for cell in read_notebook(path).cells if cell.cell_type == "markdown")
        sections.setdefault(int(re.split(r"\D", path.name)[0]), set()).update(each["title"] for each in headings(text))
    for question in questions:
        for lecture, title in sorted({question.see, *(mistake.see for mistake in question.mistakes)}):
            if title not in sections.get(lecture, {title}):
                yield f"{question.name}: lecture {lecture} has no section “{title}”"
