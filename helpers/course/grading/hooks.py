"""Gives `nbgrader autograde` and Formgrader's button the grader of `course grade`. nbgrader_config.py names both."""

import weakref
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from helpers.course.assignment.read import read_problem_set
from helpers.course.folder import Course
from helpers.course.gradebook.records import sole_grader
from helpers.course.gradebook.scores import open_scores
from helpers.course.gradebook.sync import sync_assignment
from helpers.course.grading.by_hand import open_for_marking, stays_by_hand
from helpers.course.grading.pool import Pool
from helpers.course.grading.run import grade
from helpers.course.grading.summary import moved
from helpers.course.sandbox.limits import Limits


def prepare(notebooks: list[str], **_: Any) -> None:
    """Before each submission: update the assignment, and have nbgrader ask for the notebook under its right name."""
    course, folder = Course(Path.cwd()), Path(notebooks[0]).parent  # nbgrader has changed to the course's folder.
    sync_assignment(course, folder.name)
    notebooks[:] = [str(folder / course.source_notebook(folder.name).name)]


class ConfinedAutograder(NotebookExporter):
    """Stands where nbgrader reads, runs and marks a notebook. It is asked twice: to sanitise, then to grade."""

    parent: Any  # nbgrader's Autograde
    pool: Pool | None = None

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        course = Course(self.parent.coursedir.root)
        assignment, student = resources["nbgrader"]["assignment"], resources["nbgrader"]["student"]
        graded = course.autograded / student / assignment / Path(filename).name
        if Path(filename).resolve() != graded.resolve():
            try:
                self._grade(course, assignment, student)
            finally:
                # Formgrader's server lives on; its worker need not.
                if self.pool and Path(filename).parent == Path(max(self.parent.assignments)):
                    self.pool.close()
        resources["output_extension"] = self.file_extension
        return graded.read_text(encoding="utf-8"), resources

    def _grade(self, course: Course, assignment: str, student: str) -> None:
        limits = Limits.from_settings(course.config.Grading)
        if self.pool is None:
            self.pool = Pool(course, limits, jobs=1)
            weakref.finalize(self, self.pool.close)
        with sole_grader(course), open_scores(course, read_problem_set(course, assignment)) as scores:
            if stays_by_hand(scores, student):
                open_for_marking(scores, student)
            else:
                list(grade(scores, self.pool, [student]))
            [outcome] = scores.settle_lateness([student])
        for line in (*self.pool.warnings(), *moved(scores.moves), *(f"{student}: {note}" for note in outcome.notes)):
            self.parent.log.warning(line)
        if outcome.score is None:
            raise NbGraderException(f"{student}'s {assignment} is ungraded. {' '.join(outcome.notes)}")
