"""Gives `nbgrader autograde` and Formgrader's button the grader of `course grade`. nbgrader_config.py names it."""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbgrader.converters import NbGraderException

from helpers.course.assignment.read import read_problem_set
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.records import sole_grader
from helpers.course.gradebook.scores import open_scores
from helpers.course.grading.pool import Pool, usable_cores
from helpers.course.grading.run import grade, students_to_grade
from helpers.course.grading.summary import moved
from helpers.course.marking.rubric_edits import follow_source
from helpers.course.sandbox.limits import Limits


def prepare(**_: Any) -> None:
    """The settings of release 1.0 name this hook. The exporter needs no preparation."""


class ConfinedAutograder(NotebookExporter):
    """Takes over the whole conversion: nbgrader's own deletes a graded notebook before it knows that it can grade."""

    parent: Any  # nbgrader's Autograde

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.parent.convert_notebooks = self._grade_all

    def _grade_all(self) -> None:
        asked: dict[str, set[str]] = {}
        for folder in map(Path, sorted(self.parent.assignments)):
            if folder.parent.name not in self.parent.coursedir.student_id_exclude.split(","):
                asked.setdefault(folder.name, set()).add(folder.parent.name)
        try:
            course = Course(self.parent.coursedir.root)
            with sole_grader(course), Pool(course, Limits.from_settings(course.config.Grading), usable_cores()) as pool:
                troubles = [line for name in asked for line in self._grade(course, pool, name, asked[name])]
            for warning in pool.warnings():
                self.parent.log.warning(warning)
        except (CourseError, OSError) as error:
            troubles = [str(error)]
        if troubles:
            self.parent.log.error("\n".join(troubles))
            raise NbGraderException("\n".join(troubles))

    def _grade(self, course: Course, pool: Pool, assignment: str, asked: set[str]) -> list[str]:
        """Returns a line for each submission that stays ungraded."""
        with open_scores(course, read_problem_set(course, assignment)) as scores:
            students = [each for each in students_to_grade(scores, self.parent.force) if each in asked]
            for _ in grade(scores, pool, students):
                pass
            rubric_news = list(follow_source(course, scores.problem_set))
            outcomes = scores.settle_lateness(sorted(asked))
        for student in students:
            self.parent.set_permissions(assignment, student)
        self.parent.run_post_convert_hook()
        notes = (f"{each.student}: {note}" for each in outcomes if each.score is not None for note in each.notes)
        for line in (*moved(scores.moves), *rubric_news, *notes):
            self.parent.log.warning(line)
        return [
            f"{each.student}'s {assignment} is ungraded. {each.notes[0]}" for each in outcomes if each.score is None
        ]
