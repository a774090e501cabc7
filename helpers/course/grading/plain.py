"""Runs a plain nbgrader assignment as nbgrader does: its cells and tests in order, in the student's process."""

import ast
import math
import re
from contextlib import suppress
from typing import Any

from helpers.checks import CheckFailed
from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import Rebuilt, Step, TemplateCell, label, part, printable
from helpers.checks.notebook.plan import PlannedCell
from helpers.checks.notebook.risks import risk_at
from helpers.course.gradebook.graded_work import Finding
from helpers.course.grading.findings import PART_OF_THE_POINTS, UNANSWERED, finding_of, in_words, rebuilt_error
from helpers.course.grading.notebook_run import NotebookRun
from helpers.course.sandbox.session import SandboxSession
from helpers.course.sandbox.watch import Stopped
from helpers.course.submissions.sanitise import Output, safe_text

# How numpy and Python show a value that was meant as a score or a verdict, and that nbgrader cannot read as one.
MISREAD = re.compile(r"(?:np\.\w+|array|tensor)\((?P<number>-?\d+\.?\d*(?:e[-+]?\d+)?)\)|(?:np\.)?False_?")
WROTE_TO_STDERR = "The test caused a warning or other text on stderr, which nbgrader counts as a failure."


class PlainRun(NotebookRun):
    """Scores each test by nbgrader's rules. Text on stderr that matches `ignored_stderr` fails no test."""

    def __init__(self, rebuilt: Rebuilt, student: SandboxSession, ignored_stderr: str) -> None:
        super().__init__(rebuilt, student)
        self.ignored_stderr = ignored_stderr

    def run_cell(self, cell: PlannedCell) -> list[Output]:
        outputs, reply = self.execute(cell)
        self._note_refusal(cell.step, reply)
        return outputs

    def run_test(self, cell: PlannedCell, template: TemplateCell) -> list[Output]:
        step = cell.step
        outputs, reply = self.execute(cell, draw=not template.hidden_lines)
        self._note_refusal(step, reply)
        self.is_visible_failure = False
        points = template.points or 0.0
        finding = self._failure(cell, template, reply)
        score = 0.0 if finding or isinstance(reply, Stopped) else self._credit(step, points, reply.get("result"))
        self.scores[template.grade_id] = score
        if finding or score < points:
            self.findings[template.grade_id] = UNANSWERED if cell.is_answer_blank else finding or PART_OF_THE_POINTS
        # Feedback shows a test's pictures, and these may be of hidden inputs.
        return [each for each in outputs if not (template.hidden_lines and "image/" in "".join(each.get("data", ())))]

    def _failure(self, cell: PlannedCell, template: TemplateCell, reply: dict[str, Any] | Stopped) -> Finding | None:
        if isinstance(reply, Stopped):
            return Finding("wrong", f"The test {reply}.")
        if "error" in reply:
            return self._finding(template, reply["error"], cell.is_answer_blank)
        stderr = safe_text(reply.get("stderr"))
        if not stderr or (self.ignored_stderr and re.search(self.ignored_stderr, stderr)):
            return None
        if not cell.is_answer_blank:
            self._flag(cell.step, "raised no error, but wrote to stderr, as a warning does. nbgrader gives 0 for that.")
        return Finding("wrong", WROTE_TO_STDERR)

    def _finding(self, template: TemplateCell, claimed: Any, is_blank: bool) -> Finding:
        visible_line = _visible_statement(template, part(claimed, "line"))
        self.is_visible_failure = bool(visible_line)
        if sentence := safe_text(part(claimed, "sentence")):
            return finding_of(CheckFailed(sentence), visible_line, is_blank)
        error, function = rebuilt_error(claimed), part(claimed, "function")
        if isinstance(error, AssertionError):
            return finding_of(error, visible_line, is_blank)
        if any(
            step.template and step.template.is_answer and function in tuple(step.template.names)
            for step in self.rebuilt.steps
        ):
            vars(error)["raised_by"] = function
        elif visible_line:
            return Finding("wrong", f"The visible test stopped with {in_words(error)}.")
        return finding_of(error, visible_line, is_blank)

    def _credit(self, step: Step, points: float, result: Any) -> float:
        """Return a passed test's points. As in nbgrader, a last line that shows a number gives that many."""
        shown = safe_text(result)
        with suppress(ValueError):
            if (number := float(shown)) > points and not math.isclose(number, points):
                self._flag(step, f"ends in {number:g}, which is more than its points. It was given {points:g}.")
            return min(number, points) if number >= 0 else points
        if (found := MISREAD.fullmatch(shown)) and float(found["number"] or 0) < points:
            self._flag(
                step,
                f"ends in `{printable(shown)}`, which nbgrader does not read as a score, so it gave full points. "
                "A test should `assert`, or end in `float(score)`.",
            )
        return points

    def _note_refusal(self, step: Step, reply: dict[str, Any] | Stopped) -> None:
        """Record a risk if confinement refused something that would have worked under nbgrader."""
        if self.student.launcher.guards and part(part(reply, "error"), "family") == "PermissionError":
            sentence = f"In {label(step, self.numbers)}, the code was refused a file, a program or the network."
            self.rebuilt.risks.append(risk_at(step, sentence))

    def _flag(self, step: Step, predicate: str) -> None:
        self.rebuilt.review_flags.append(f"T{label(step, self.numbers)[1:]} {predicate}")


def _visible_statement(template: TemplateCell, line: Any) -> str:
    """Return the statement of a test that holds this line, unless any of it may be hidden."""
    source = template.cell["source"]
    with suppress(SyntaxError, TypeError):
        # IPython drops leading blank lines, and a magic can move the others.
        tree = ast.parse(source if template.hidden_lines else syntax.python_of(source))
        line += len(re.findall("\n", source[: len(source) - len(source.lstrip())]))
        for node in tree.body:
            lines = range(node.lineno, (node.end_lineno or node.lineno) + 1)
            if line in lines and template.hidden_lines.isdisjoint(lines):
                return ast.unparse(node)
    return ""
