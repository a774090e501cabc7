"""Runs a problem set's cells in this process, which is quick enough to try every known mistake."""

import io
import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any, Literal
from unittest.mock import Mock

from helpers.checks import CheckFailed
from helpers.checks.executed_code import student_code
from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import Cell, Step, tested_answers
from helpers.checks.notebook.plan import plan
from helpers.course.assignment.model import ID_CELL, MODEL_ID, ProblemSet, TemplateCell
from helpers.course.assignment.simulate import key_of, model_code
from helpers.course.folder import Course
from helpers.questions.keys import as_module, beside

Region = Literal["all", "visible", "hidden"]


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
