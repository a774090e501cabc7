"""What the two ways of grading a notebook share: running its cells, and noting failures that are not the student's."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

from helpers.checks.notebook.cells import Rebuilt, Step, TemplateCell, label, part, printable, question_numbers
from helpers.checks.notebook.environment_errors import ENVIRONMENT_ERRORS, VERSION_CHANGES, EnvironmentErrorInfo
from helpers.checks.notebook.plan import PlannedCell, plan
from helpers.checks.notebook.risks import flags_about, risk_at
from helpers.course.gradebook.graded_work import Finding
from helpers.course.grading.findings import rebuilt_error
from helpers.course.sandbox.limits import MB
from helpers.course.sandbox.session import SandboxSession
from helpers.course.sandbox.watch import Stopped
from helpers.course.submissions.sanitise import Output, OutputFilter, error_output

# What a library raises for a call that it does not know.
LIBRARY_ERRORS = ("AttributeError", "ImportError", "IndexError", "KeyError", "TypeError", "ValueError")


class NotebookRun(ABC):
    """Runs the code cells in order. Scores and findings are by grade id, and outputs by the cell's position."""

    def __init__(self, rebuilt: Rebuilt, student: SandboxSession) -> None:
        self.rebuilt, self.student = rebuilt, student
        self.numbers = question_numbers([step.template for step in rebuilt.steps if step.template])
        self.filter = OutputFilter(int(student.limits.output_mb * MB))
        self.scores: dict[str, float] = {}
        self.findings: dict[str, Finding] = {}
        self.outputs: dict[int, list[Output]] = {}
        self.is_visible_failure = False  # of the latest test
        # With own numbers: the id that the student typed, and the values that the tests saw.
        self.typed_id = ""
        self.answers: dict[str, Any] = {}

    def run(self) -> None:
        for cell in plan(self.rebuilt.steps, is_plain=self.student.is_plain):
            test = cell.step.template if cell.step.role == "test" else None
            self.outputs[cell.position] = self.run_test(cell, test) if test else self.run_cell(cell)
            self._note_risks(cell.step)
            self.student.error_replies.clear()
        self.rebuilt.review_flags += flags_about(self.rebuilt.risks, self.rebuilt.steps, self.findings)
        flagged = "\n".join(self.rebuilt.review_flags)
        self.rebuilt.notes[:] = [note for note in self.rebuilt.notes if note not in flagged]
        if self.filter.has_cut:
            self.rebuilt.notes.append("Very long output was cut short; that costs no points.")
        if self.student.seconds_left <= 0:
            seconds = self.student.limits.total_seconds
            self.rebuilt.review_flags.append(
                f"The notebook used up its {seconds:g} seconds, so later answers got no points."
            )

    @abstractmethod
    def run_test(self, cell: PlannedCell, template: TemplateCell) -> list[Output]:
        """Run a test, record its score and finding, and return its outputs."""

    @abstractmethod
    def run_cell(self, cell: PlannedCell) -> list[Output]:
        """Run any other code cell, and return its outputs."""

    def execute(self, cell: PlannedCell, *, draw: bool = True) -> tuple[list[Output], dict[str, Any] | Stopped]:
        """Run a cell in the student's process. Returns its outputs, and the reply or what stopped it."""
        seconds = cell.seconds(self.student.limits.cell_seconds)
        try:
            reply = self.student.run(cell.code, self.filter.room, seconds, draw=draw)
        except Stopped as stop:
            if self.student.seconds_left > 0:
                self.rebuilt.notes.append(
                    f"T{label(cell.step, self.numbers)[1:]} {stop}; the other cells were still run."
                )
            return [*self.filter.keep(stop.outputs), error_output("Stopped", f"This cell {stop}.")], stop
        outputs = self.filter.keep(reply.get("outputs"))
        if "error" in reply:
            error = rebuilt_error(reply["error"])
            name = type(error).__name__
            outputs.append(error_output(name, str(error), [f"{name}: {error}{in_line(reply['error'])}"]))
        return outputs, reply

    def _note_risks(self, step: Step) -> None:
        """Record signs that this cell failed for want of a package, a file or another version of a library.

        What the sandbox claims can send work to review, and no more.
        """
        found = [each for reply in self.student.error_replies for each in self._environment_errors(reply)]
        self.rebuilt.notes += [each.sentence for each in found if each.kind == "package"]
        self.rebuilt.risks += [risk_at(step, each.sentence) for each in found if not each.is_idle]
        families = (part(reply.get("error"), "family") for reply in self.student.error_replies)
        family, where = next((each for each in families if each in LIBRARY_ERRORS), None), label(step, self.numbers)
        if found:
            return
        if step.cell.was_warned:
            sentence = f"In the saved notebook, a library warns of outdated code in {where}."
            self.rebuilt.risks.append(risk_at(step, sentence))
        elif family and step.cell.ran_cleanly and (step.role != "test" or self.is_visible_failure):
            sentence = (
                f"The saved notebook shows no error in {where}, where grading met {family}. "
                "Another version of a library can do that, and so can an edit after the last run."
            )
            self.rebuilt.risks.append(risk_at(step, sentence))

    def _environment_errors(self, reply: dict[str, Any]) -> Iterator[EnvironmentErrorInfo]:
        for each in claimed[:20] if isinstance(claimed := reply.get("environment_errors"), list) else ():
            kind, subject = str(part(each, "kind")), str(part(each, "subject"))
            # A name that the code makes up as it runs could spell out a hidden input.
            code = (step.cell.text for step in self.rebuilt.steps if step.is_students)
            is_known = subject in VERSION_CHANGES or subject.strip("`") in "\n".join(code)
            if kind in ENVIRONMENT_ERRORS:
                yield EnvironmentErrorInfo(kind, printable(subject) if is_known else "…", bool(part(each, "is_idle")))


def in_line(error: Any) -> str:
    """Return " (line 3)" if the sandbox reported the line of an error, or else ""."""
    line = part(error, "line")
    return f" (line {line})" if type(line) is int and 0 < line < 10**6 else ""
