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
from helpers.checks.check_data import plain_id
from helpers.checks.executed_code import student_code
from helpers.checks.notebook import syntax
from helpers.checks.own_numbers import risks_of_other_numbers
from helpers.course.assignment.model import ID_CELL, TemplateCell
from helpers.course.errors import CourseError
from helpers.course.grading.findings import PART_OF_THE_POINTS, UNANSWERED, finding_of
from helpers.course.grading.key_folder import KeyFolder
from helpers.course.grading.notebook_run import NotebookRun, in_line
from helpers.course.grading.proxies import Namespace, in_words, similarity
from helpers.course.sandbox.seeds import fix_seeds
from helpers.course.sandbox.session import SandboxSession
from helpers.course.sandbox.watch import Stopped
from helpers.course.submissions.rebuild import Rebuilt, Step
from helpers.course.submissions.sanitise import Output, error_output, safe_text


@dataclass(frozen=True)
class Statement:
    code: CodeType
    is_hidden: bool
    text: str


class Examination(NotebookRun):
    def __init__(self, rebuilt: Rebuilt, student: SandboxSession, folder: KeyFolder) -> None:
        super().__init__(rebuilt, student)
        self.folder = folder
        answers = frozenset().union(*(step.template.names for step in rebuilt.steps if step.template))
        self.namespace = Namespace(student, self.filter, answers, folder.check_data.questions)
        self.code_so_far: list[str] = []
        self.defined: set[str] = set()
        fix_seeds()

    def run_cell(self, step: Step) -> list[Output]:
        if step.template and step.template.grade_id in self.folder.check_data.prompts:
            return []  # It only shows a text, which the write-up puts in its place.
        self._prepare_worker(step)
        outputs = self._cell(step)
        if step.template and step.template.grade_id == ID_CELL:
            self._deal_numbers()
        return outputs

    def run_test(self, step: Step, template: TemplateCell) -> list[Output]:
        outputs = self._test(template)
        troubles = list(self.student.troubles)
        self._lend_names(template, self.rebuilt.steps.index(step))
        self.student.troubles[:] = troubles
        return outputs

    def _deal_numbers(self) -> None:
        """The tests use the numbers of the id that showed the student their questions."""
        with suppress(CheckFailed):
            self.typed_id = plain_id(self.namespace.fetch("student_id"))
        self.folder.deal(self.typed_id)
        self.rebuilt.risks += risks_of_other_numbers(self.rebuilt.steps, self.folder.check_data, self.typed_id)
        self.namespace.answers -= {"student_id"}
        self.namespace["student_id"] = self.typed_id
        answered = [
            step
            for step in self.rebuilt.steps
            if step.template and step.template.role == "answer" and not step.is_blank
        ]
        if answered and not self.typed_id:
            self.rebuilt.review_flags.append(
                "No id was typed into `student_id`, so the questions with own numbers could not be marked."
            )

    def _prepare_worker(self, step: Step) -> None:
        """The worker has its own data and imports, which the student cannot replace."""
        if not step.template or step.template.is_answer:
            return
        try:
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                exec(_workers_part(step.template.released, step.template.role == "setup"), self.namespace)
        except Exception as error:
            if step.template.role == "setup":
                raise CourseError(f"Its cell {step.template.grade_id} fails with {in_words(error)}.") from error
        for name in self.namespace.answers:
            self.namespace.pop(name, None)

    def _cell(self, step: Step) -> list[Output]:
        code, names = step.cell.text, step.template.names if step.template else frozenset()
        self.namespace.begin_cell()
        if step.template and step.template.is_answer:
            self.is_answer_blank = step.is_blank and not names & self.defined
        if step.is_blank:
            if names & self.defined:  # The answer is in another cell, and the placeholder would wipe it out.
                return []
            self.namespace.blank |= names
        elif step.is_students:
            self.defined |= syntax.defines(code)
        self.code_so_far.append(syntax.python_of(code))
        outputs, reply = self.execute(step)
        if isinstance(reply, Stopped):
            self.namespace.mishaps.update(dict.fromkeys(names, str(reply)))
        elif "error" in reply and isinstance(similarity(reply["error"]), NotImplementedError):
            self.namespace.blank |= names
        elif "error" in reply and not step.is_blank:
            mishap = f"stopped with {in_words(similarity(reply['error']))}{in_line(reply['error'])}"
            self.namespace.mishaps.update(dict.fromkeys(names, mishap))
        return outputs

    def _test(self, template: TemplateCell) -> list[Output]:
        namespace = self.namespace
        namespace.begin_test()
        self.scores[template.grade_id] = 0.0
        failure: BaseException | None = None
        value, visible_line, self.is_visible_failure = None, "", False
        with student_code(self.code_so_far), warnings.catch_warnings(action="ignore"):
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
        namespace.end_figures()
        if self.typed_id:
            self.answers |= namespace.fetched
        if namespace.stop and self.student.seconds_left > 0:
            self.rebuilt.notes.append(f"In the check of {self.numbers[template.grade_id]}, {namespace.stop.sentence}")
        if failure := failure or namespace.stop:
            self.findings[template.grade_id] = finding_of(failure, visible_line, self.is_answer_blank)
            lines = failure._render_traceback_() if isinstance(failure, CheckFailed) else None
            return [*namespace.outputs, error_output(type(failure).__name__, str(failure), lines)]
        self.scores[template.grade_id] = _credit(value, template.points or 0.0)
        if self.scores[template.grade_id] < (template.points or 0.0):
            self.findings[template.grade_id] = UNANSWERED if self.is_answer_blank else PART_OF_THE_POINTS
        return namespace.outputs

    def _execute(self, statement: Statement, is_silent: bool) -> Any:
        namespace, printed = self.namespace, io.StringIO()
        if namespace.is_visible == statement.is_hidden:
            namespace.end_figures()
            namespace.is_visible = not statement.is_hidden
        try:
            with redirect_stdout(printed), redirect_stderr(io.StringIO()):
                return eval(statement.code, namespace)
        finally:
            if printed.getvalue() and namespace.is_visible and not is_silent:
                namespace.outputs.append(
                    {"output_type": "stream", "name": "stdout", "text": safe_text(printed.getvalue())}
                )

    def _lend_names(self, template: TemplateCell, position: int) -> None:
        """In their own kernel, students can use what a visible test defines, such as its example."""
        code = {place: step.cell.text for place, step in enumerate(self.rebuilt.steps) if _is_run(step)}
        lent = syntax.defines(template.released)
        wanted = set().union(*(lent & syntax.reads(text) for place, text in code.items() if place > position))
        if wanted and wanted.difference(*(syntax.defines(text) for place, text in code.items() if place < position)):
            with suppress(Stopped):
                self.student.run(template.released, room=0)


def _is_run(step: Step) -> bool:
    return step.cell.kind == "code" and (step.template is None or step.template.role != "test")


@lru_cache(maxsize=256)
def _workers_part(code: str, is_setup: bool) -> CodeType:
    if is_setup:
        return compile(syntax.python_of(code), "setup", "exec")
    imports: list[ast.stmt] = [each for each in syntax.statements(code) if isinstance(each, syntax.IMPORTS)]
    return compile(ast.Module(imports, []), "imports", "exec")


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
    """As in nbgrader, a test whose last line is a number gives that many points."""
    if type(value) not in (int, float) or value < 0 or (isinstance(value, float) and math.isnan(value)):
        return points
    return float(min(value, points))
