"""A student's feedback page, and the folder that nbgrader's exchange delivers it from."""

import secrets
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING

from helpers.course.assignment.read import read_problem_set
from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.lateness import last_due_date
from helpers.course.gradebook.manual.mark_sheet import breakdowns, read_mark_sheet
from helpers.course.gradebook.manual.questions import written_questions
from helpers.course.gradebook.marks import marked_exercises, read_marks
from helpers.course.gradebook.status import StudentOutcome, per_student, read_results
from helpers.course.pages.render import render
from helpers.course.pages.site_links import site_url
from helpers.course.submitted import SECRET, TIMESTAMP

if TYPE_CHECKING:
    from helpers.course.assignment.solutions import Solution


class Feedback:
    """The pages of one assignment. The gradebook is read, and the prompts are rendered, once for the class.

    With `is_self_study`, a page names no instructor, and has every solution and rubric, folded.
    """

    def __init__(
        self, course: Course, assignment: str, with_solutions: bool = False, is_self_study: bool = False
    ) -> None:
        # Until nobody can hand in any more, a page must not give a classmate the answers.
        due = last_due_date(course, assignment)
        self.withheld_until = due if due and due > datetime.now(UTC) else None
        self.with_solutions = (with_solutions or is_self_study) and not self.withheld_until
        self.is_self_study = is_self_study
        self.course, self.assignment = course, assignment
        self.problem_set = read_problem_set(course, assignment)
        self.results = read_results(course, assignment)
        self.outcomes = {outcome.student: outcome for outcome in per_student(self.results.outcomes())}
        self.marks = read_marks(course, assignment)
        if not isinstance(shows_rubric := course.config.Course.get("rubric_in_feedback", True), bool):
            raise CourseError(f"c.Course.rubric_in_feedback must be True or False, not {shows_rubric!r}.")
        self.breakdowns = breakdowns(read_mark_sheet(course, assignment)) if shows_rubric else {}
        self.withholds = bool(self.withheld_until and (with_solutions or any(self.breakdowns.values())))
        self.file_name = f"{Path(self.problem_set.file_name).stem}.html"

    def page(self, outcome: StudentOutcome) -> str:
        marks = self.marks[outcome.filed_under]
        results = marked_exercises(self.problem_set, outcome, marks)
        counted = results
        if outcome.earlier_points:
            counted = marked_exercises(self.problem_set, outcome, marks.as_counted(outcome))
        readings: dict[object, list[int]] = {}
        for number, result in enumerate(results, start=1):
            for reading in dict.fromkeys(finding.reading for finding in result.findings if finding.reading):
                readings.setdefault(reading, []).append(number)
        waiting = sum(part.mark.out_of for result in results for part in result.parts if not part.mark.is_given)
        to_mark = written_questions(self.problem_set, self.course.config) if self.is_self_study else {}
        return render(
            "feedback.html",
            title=self.problem_set.title,
            outcome=outcome,
            results=results,
            counted=counted,
            readings=readings,
            breakdowns={} if self.withholds else self.breakdowns.get(outcome.filed_under, {}),
            withholds=self.withholds,
            gives_first_steps=self.is_self_study or not (self.withheld_until or self.with_solutions),
            site=site_url(self.course),
            waiting=waiting,
            solutions=self._solutions(outcome),
            is_self_study=self.is_self_study,
            schemes={name: question.scheme for name, question in to_mark.items()},
        )

    def _solutions(self, outcome: StudentOutcome) -> "dict[str, Solution]":
        saw_no_numbers = self.problem_set.check_data.is_personal and not outcome.typed_id
        if not self.with_solutions or saw_no_numbers:
            return {}
        from helpers.course.assignment.solutions import solutions_for  # It runs the key, which takes seconds.

        return solutions_for(self.course, self.problem_set, outcome.typed_id)

    def write(self, outcome: StudentOutcome) -> Path:
        """Make the student's folder hold today's page and what `nbgrader release_feedback` needs, and nothing else."""
        folder = self.course.feedback / outcome.student / self.assignment
        names = [self.file_name, *self._other_names(outcome)]
        files = dict.fromkeys(names, self.page(outcome).encode()) | self._address(outcome)
        for name, content in files.items():
            write_whole(folder / name, content)
        for path in folder.iterdir():
            if path.name not in files and path.is_file():
                path.unlink()
        return folder / self.file_name

    def _other_names(self, outcome: StudentOutcome) -> list[str]:
        """Return the page's other file name, if the exchange will look it up under that of a renamed notebook."""
        submitted = self.course.submitted / outcome.student / self.assignment
        names = [f"{path.stem}.html" for path in sorted(submitted.glob("*.ipynb"))]
        return names[:1] if (submitted / SECRET).is_file() and self.file_name not in names else []

    def _address(self, outcome: StudentOutcome) -> dict[str, bytes]:
        """Return the two files without which `nbgrader release_feedback` stops for the whole class."""
        submitted = self.course.submitted / outcome.student / self.assignment
        timestamp = _token(submitted / TIMESTAMP)
        # The secret names the page in a folder that everyone can read, so one that we make up must be random.
        secret = _token(submitted / SECRET) or secrets.token_hex(64).encode()
        return {TIMESTAMP: timestamp, SECRET: secret}


def _token(path: Path) -> bytes:
    """Read one of the exchange's two short files, unless the student has put something else in its place."""
    if path.is_symlink() or not path.is_file() or path.stat().st_size > 1024:
        return b""
    content = path.read_bytes()
    return content if content.isascii() else b""
