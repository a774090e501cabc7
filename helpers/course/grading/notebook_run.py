"""The rules for running a rebuilt notebook's cells, which hold wherever its tests run."""

from abc import ABC, abstractmethod
from typing import Any

from helpers.checks.notebook.cells import Rebuilt, Step, TemplateCell, label, part, question_numbers
from helpers.course.gradebook.graded_work import Finding
from helpers.course.grading.environment import Environment
from helpers.course.grading.proxies import similarity
from helpers.course.sandbox.limits import MB
from helpers.course.sandbox.session import SandboxSession
from helpers.course.sandbox.watch import Stopped
from helpers.course.submissions.sanitise import Output, OutputFilter, error_output


class NotebookRun(ABC):
    """Runs the code cells in order. Scores and findings are by grade id, and outputs by the cell's position."""

    def __init__(self, rebuilt: Rebuilt, student: SandboxSession) -> None:
        self.rebuilt, self.student = rebuilt, student
        self.numbers = question_numbers([step.template for step in rebuilt.steps if step.template])
        self.filter = OutputFilter(int(student.limits.output_mb * MB))
        self.scores: dict[str, float] = {}
        self.findings: dict[str, Finding] = {}
        self.outputs: dict[int, list[Output]] = {}
        self.is_answer_blank = False  # the latest one, which the next test is about
        self.is_visible_failure = False  # of the latest test
        # With own numbers: the id that the student typed, and the values that the tests saw.
        self.typed_id = ""
        self.answers: dict[str, Any] = {}

    def run(self) -> None:
        environment = Environment(self.rebuilt, self.numbers)
        for position, step in enumerate(self.rebuilt.steps):
            if step.template and step.template.role == "test":
                self.outputs[position] = self.run_test(step, step.template)
                environment.observe(step, self.student.troubles, self.is_visible_failure)
            elif step.cell.kind == "code":
                self.outputs[position] = self.run_cell(step)
                environment.observe(step, self.student.troubles, is_visible_failure=True)
            self.student.troubles.clear()
        environment.conclude(self.findings)
        if self.filter.has_cut:
            self.rebuilt.notes.append("Very long output was cut short; that costs no points.")
        if self.student.seconds_left <= 0:
            seconds = self.student.limits.total_seconds
            self.rebuilt.review_flags.append(
                f"The notebook used up its {seconds:g} seconds, so later answers got no points."
            )

    @abstractmethod
    def run_test(self, step: Step, template: TemplateCell) -> list[Output]:
        """Run a test, record its score and finding, and return its outputs."""

    @abstractmethod
    def run_cell(self, step: Step) -> list[Output]:
        """Run any other code cell, and return its outputs."""

    def execute(self, step: Step, *, draw: bool = True) -> tuple[list[Output], dict[str, Any] | Stopped]:
        """Run a cell in the student's process. Returns its outputs, and the reply or what stopped it."""
        is_setup = bool(step.template and step.template.role == "setup")
        try:
            reply = self.student.run(step.cell.text, self.filter.room, is_setup=is_setup, draw=draw)
        except Stopped as stop:
            if self.student.seconds_left > 0:
                self.rebuilt.notes.append(f"T{label(step, self.numbers)[1:]} {stop}; the other cells were still run.")
            return [*self.filter.keep(stop.outputs), error_output("Stopped", f"This cell {stop}.")], stop
        outputs = self.filter.keep(reply.get("outputs"))
        if "error" in reply:
            error = similarity(reply["error"])
            name = type(error).__name__
            outputs.append(error_output(name, str(error), [f"{name}: {error}{in_line(reply['error'])}"]))
        return outputs, reply


def in_line(error: Any) -> str:
    """The words that say where in its cell an error arose, if the student's process told that."""
    line = part(error, "line")
    return f" (line {line})" if type(line) is int and 0 < line < 10**6 else ""
