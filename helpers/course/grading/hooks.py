"""Gives `nbgrader autograde` and Formgrader's button the grader of `course grade`. nbgrader_config.py names both."""

import weakref
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from helpers.course.folder import Course
from helpers.course.grading.bench import Bench
from helpers.course.grading.decisions import open_for_marking, stays_by_hand
from helpers.course.grading.drafting import draft
from helpers.course.grading.ledger import Ledger
from helpers.course.grading.limits import Limits
from helpers.course.grading.records import open_gradebook, sole_grader
from helpers.course.grading.run import grade
from helpers.course.grading.sync import sync_assignment


def prepare(notebooks: list[str], **_: Any) -> None:
    """Before each submission: update the assignment, and have nbgrader ask for the notebook under its right name."""
    course, folder = Course(Path.cwd()), Path(notebooks[0]).parent  # nbgrader has changed to the course's folder.
    sync_assignment(course, folder.name)
    notebooks[:] = [str(folder / course.source_notebook(folder.name).name)]


class ConfinedAutograder(NotebookExporter):
    """Stands where nbgrader reads, runs and marks a notebook. It is asked twice: to sanitise, then to grade."""

    parent: Any  # nbgrader's Autograde
    bench: Bench | None = None

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        course = Course(self.parent.coursedir.root)
        assignment, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        graded = course.autograded / student / assignment / Path(filename).name
        if Path(filename).resolve() != graded.resolve():
            try:
                self._grade(course, assignment, student)
            finally:
                # Formgrader's server lives on; its judge need not.
                if self.bench and Path(filename).parent == Path(max(self.parent.assignments)):
                    self.bench.close()
        resources["output_extension"] = self.file_extension
        return graded.read_text(encoding="utf-8"), resources

    def _grade(self, course: Course, assignment: str, student: str) -> None:
        limits = Limits.from_settings(course.config.Grading)
        if self.bench is None:
            self.bench = Bench(course, limits, jobs=1)
            weakref.finalize(self, self.bench.close)
        with sole_grader(course), open_gradebook(course) as book:
            ledger = Ledger(course, book, draft(course, assignment, limits))
            if stays_by_hand(ledger, student):
                open_for_marking(ledger, student)
            else:
                list(grade(ledger, self.bench, [student]))
            [standing] = ledger.settle_lateness([student])
        for line in (*self.bench.warnings(), *(f"{student}: {note}" for note in standing.notes)):
            self.parent.log.warning(line)
        if standing.score is None:
            raise NbGraderException(f"{student}'s {assignment} is ungraded. {' '.join(standing.notes)}")
