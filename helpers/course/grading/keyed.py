"""Runs a set with a key: the student's cells in their process, and the tests here, out of their reach."""

import ast
import io
import math
import warnings
from contextlib import redirect_stderr, redirect_stdout, suppress
from dataclasses import dataclass
from functools import lru_cache
from types import CodeType
from typing import Any

from helpers.checks import CheckFailed, Unanswered
from helpers.checks.check_data import PACKED, CheckData, plain_id
from helpers.checks.executed_code import student_code
from helpers.checks.notebook import syntax
from helpers.checks.notebook.plan import PlannedCell
from helpers.checks.own_numbers import risks_of_other_numbers
from helpers.course.assignment.model import ID_CELL, MODEL_ID, ProblemSet, TemplateCell
from helpers.course.errors import CourseError
from helpers.course.grading.assigned_variants import assigned_variants_of
from helpers.course.grading.findings import PART_OF_THE_POINTS, UNANSWERED, finding_of, in_words, rebuilt_error
from helpers.course.grading.key_folder import KeyFolder
from helpers.course.grading.notebook_run import NotebookRun, in_line
from helpers.course.grading.proxies import Namespace
from helpers.course.sandbox.launch import fix_seeds
from helpers.course.sandbox.session import SandboxSession
from helpers.course.sandbox.watch import Stopped
from helpers.course.submissions.rebuild import Rebuilt
from helpers.course.submissions.sanitise import Output, error_output, safe_text


@dataclass(frozen=True)
class Statement:
    code: CodeType
    is_hidden: bool
    text: str


class KeyedRun(NotebookRun):
    """Runs the student's cells in the sandbox, and each test here, a statement at a time."""

    def __init__(self, rebuilt: Rebuilt, student: SandboxSession, folder: KeyFolder) -> None:
        super().__init__(rebuilt, student)
        self.folder = folder
        answers = frozenset().union(*(step.template.names for step in rebuilt.steps if step.template))
        self.namespace = Namespace(student, self.filter, answers, folder.check_data.questions)
        fix_seeds()

    def run_cell(self, cell: PlannedCell) -> list[Output]:
        self._run_instructors_code(cell)
        outputs = self._cell(cell) if cell.code else []
        if cell.step.grade_id == ID_CELL:
            self._assign_numbers()
        return outputs

    def run_test(self, cell: PlannedCell, template: TemplateCell) -> list[Output]:
        outputs = self._test(cell, template)
        if cell.lent_names:
            error_replies = list(self.student.error_replies)
            with suppress(Stopped):
                self.student.run(template.released, 0, self.student.limits.cell_seconds)
            self.student.error_replies[:] = error_replies
        return outputs

    def _assign_numbers(self) -> None:
        """Give the tests the numbers of the id that the student typed."""
        with suppress(CheckFailed):
            self.typed_id = plain_id(self.namespace.fetch("student_id"))
        self.folder.use_numbers_of(self.typed_id)
        self.rebuilt.risks += risks_of_other_numbers(self.rebuilt.steps, self.folder.check_data, self.typed_id)
        self.namespace.answers -= {"student_id"}
        self.namespace["student_id"] = self.typed_id
        if not self.typed_id and any(step.role == "answer" and not step.is_blank for step in self.rebuilt.steps):
            self.rebuilt.review_flags.append(
                "No id was typed into `student_id`, so the questions with own numbers could not be marked."
            )

    def _run_instructors_code(self, cell: PlannedCell) -> None:
        if not cell.instructors_code:
            return
        try:
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                exec(cell.instructors_code, self.namespace)
        except Exception as error:
            if cell.step.role == "setup":
                raise CourseError(f"Its cell {cell.step.grade_id} fails with {in_words(error)}.") from error
        for name in self.namespace.answers:
            self.namespace.pop(name, None)

    def _cell(self, cell: PlannedCell) -> list[Output]:
        step = cell.step
        names = step.template.names if step.template else frozenset()
        self.namespace.begin_cell()
        if step.is_blank:
            self.namespace.blank |= names
        outputs, reply = self.execute(cell)
        if isinstance(reply, Stopped):
            self.namespace.cell_errors.update(dict.fromkeys(names, str(reply)))
        elif "error" in reply and isinstance(rebuilt_error(reply["error"]), NotImplementedError):
            self.namespace.blank |= names
        elif "error" in reply and not step.is_blank:
            cause = f"stopped with {in_words(rebuilt_error(reply['error']))}{in_line(reply['error'])}"
            self.namespace.cell_errors.update(dict.fromkeys(names, cause))
        return outputs

    def _test(self, cell: PlannedCell, template: TemplateCell) -> list[Output]:
        namespace = self.namespace
        namespace.begin_test()
        self.scores[template.grade_id] = 0.0
        failure: BaseException | None = None
        value, visible_line, self.is_visible_failure = None, "", False
        with student_code(cell.earlier_code), warnings.catch_warnings(action="ignore"):
            for statement in _test_statements(template.cell["source"], template.hidden_lines, template.grade_id):
                # After a hidden failure the visible part still runs, for the student's figure is worth seeing.
                if failure and (statement.is_hidden or not namespace.has_called and not namespace.is_visible):
                    continue
                try:
                    value = self._execute(statement, is_silent=failure is not None)
                except BaseException as error:
                    self.is_visible_failure = not statement.is_hidden
                    if not failure:
                        failure, visible_line = error, "" if statement.is_hidden else statement.text
                    if isinstance(error, Unanswered) or not statement.is_hidden:
                        break
        namespace.end_test(has_failed=bool(failure or namespace.stop))
        if self.typed_id:
            self.answers |= namespace.fetched
        if namespace.stop and self.student.seconds_left > 0:
            self.rebuilt.notes.append(f"In the check of {self.numbers[template.grade_id]}, {namespace.stop.sentence}")
        if failure := failure or namespace.stop:
            self.findings[template.grade_id] = finding_of(failure, visible_line, cell.is_answer_blank)
            lines = failure._render_traceback_() if isinstance(failure, CheckFailed) else None
            return [*namespace.outputs, error_output(type(failure).__name__, str(failure), lines)]
        self.scores[template.grade_id] = _credit(value, template.points or 0.0)
        if self.scores[template.grade_id] < (template.points or 0.0):
            self.findings[template.grade_id] = UNANSWERED if cell.is_answer_blank else PART_OF_THE_POINTS
        return namespace.outputs

    def _execute(self, statement: Statement, is_silent: bool) -> Any:
        namespace, printed = self.namespace, io.StringIO()
        if namespace.is_visible == statement.is_hidden:
            namespace.begin_region(is_visible=not statement.is_hidden)
        try:
            with redirect_stdout(printed), redirect_stderr(io.StringIO()):
                return eval(statement.code, namespace)
        finally:
            if printed.getvalue() and namespace.is_visible and not is_silent:
                namespace.outputs.append(
                    {"output_type": "stream", "name": "stdout", "text": safe_text(printed.getvalue())}
                )


def warm_up(problem_set: ProblemSet, folder: KeyFolder) -> None:
    """Work out once what the grading of every submission needs."""
    folder.warm_up()
    assigned_variants_of(problem_set, MODEL_ID, {})
    for template in problem_set.templates:
        if template.role == "test":
            _test_statements(template.cell["source"], template.hidden_lines, template.grade_id)
        elif packed := PACKED.search(template.released):
            CheckData.unpack(packed[1])


@lru_cache(maxsize=256)
def _test_statements(code: str, hidden_lines: frozenset[int], grade_id: str) -> list[Statement]:
    try:
        body = ast.parse(syntax.python_of(code)).body
    except SyntaxError as error:
        raise CourseError(f"Its test {grade_id} has a syntax error in line {error.lineno}.") from error
    statements = []
    for node in body:
        is_hidden = not hidden_lines.isdisjoint(range(node.lineno, (node.end_lineno or node.lineno) + 1))
        if isinstance(node, ast.Expr):
            compiled = compile(ast.Expression(node.value), grade_id, "eval")
        else:
            compiled = compile(ast.Module([node], []), grade_id, "exec")
        statements.append(Statement(compiled, is_hidden, ast.unparse(node)))
    return statements


def _credit(value: Any, points: float) -> float:
    """Return a passed test's points. As in nbgrader, a last line that is a number gives that many."""
    if type(value) not in (int, float) or value < 0 or (isinstance(value, float) and math.isnan(value)):
        return points
    return float(min(value, points))
