"""Writes an assignment's feedback pages, laid out for nbgrader's exchange, and their zip for the LMS."""

import secrets
import shutil
from pathlib import Path
from typing import TYPE_CHECKING

from tqdm import tqdm

from helpers.course.assignment.read import read_problem_set
from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import Course
from helpers.course.gradebook.exports import note_feedback
from helpers.course.gradebook.lateness import in_words
from helpers.course.gradebook.manual.mark_sheet import breakdowns, stored_cells
from helpers.course.gradebook.manual.questions import written_questions
from helpers.course.gradebook.status import StudentOutcome, per_student, read_results
from helpers.course.lms.uploads import delivery_notes, feedback_zip
from helpers.course.pages.render import counted, render
from helpers.course.pages.site_links import site_url
from helpers.course.reports.exercises import marked_exercises
from helpers.course.store.transactions import course_lock
from helpers.course.submitted import SECRET, TIMESTAMP, submitters

if TYPE_CHECKING:
    from helpers.course.assignment.solutions import Solution


def write_feedback(
    course: Course, assignment: str, students: list[str] | None = None, solutions: bool = False
) -> list[str]:
    """Write these students' pages, or everybody's and their zip. Returns what to tell the instructor."""
    with course_lock(course):
        _withdraw(course, assignment, students)
        if not (chosen := students or submitters(course, assignment)):
            return []
        feedback = Feedback(course, assignment, solutions)
        outcomes = [each for each in feedback.outcomes.values() if each.filed_under in chosen and not each.is_exempt]
        progress = tqdm(outcomes, desc=assignment, unit="page", leave=False, disable=None)
        pages = {outcome.student: feedback.write(outcome) for outcome in progress}
        note_feedback(feedback.results, outcomes)
        line = f"{assignment}: {counted(len(pages), 'page')} in {course.feedback.name}/"
        notes = _warnings([outcome for outcome in outcomes if not outcome.partner_of])
        if feedback.withholds and feedback.withheld_until:
            notes.append(
                f"The mark scheme and solutions are left out until the last due date, "
                f"{in_words(course, feedback.withheld_until)}. Run `course feedback` again after it."
            )
        if not students:
            line += f", zipped as {feedback_zip(course, assignment, pages).relative_to(course.root).as_posix()}"
            notes += delivery_notes(course, assignment, pages)
    return [line, *(f"  {note}" for note in notes)]


def _withdraw(course: Course, assignment: str, students: list[str] | None) -> None:
    """Remove the last run's pages and zip first, so that not even a failed run leaves an old score to be sent."""
    course.feedback_zip(assignment).unlink(missing_ok=True)
    for folder in course.feedback.glob("*"):
        if (folder / assignment).is_dir() and (not students or folder.name in students):
            shutil.rmtree(folder / assignment)
            if not any(folder.iterdir()):
                folder.rmdir()


def _warnings(outcomes: list[StudentOutcome]) -> list[str]:
    counts = {
        "Without a score, saying why": sum(outcome.score is None for outcome in outcomes),
        "With written answers still to mark": sum(bool(outcome.unmarked) for outcome in outcomes),
        "With a score that needs your review": sum(outcome.status == "needs-review" for outcome in outcomes),
    }
    lines = [f"{what}: {count}." for what, count in counts.items() if count]
    return [*lines, "`course report` lists them. Run `course feedback` again after any change."] if lines else []


class Feedback:
    """The pages of one assignment. The gradebook is read, and the prompts are rendered, once for the class.

    With `is_self_study`, a page names no instructor, and has every solution and rubric, folded.
    """

    def __init__(
        self, course: Course, assignment: str, with_solutions: bool = False, is_self_study: bool = False
    ) -> None:
        self.results = read_results(course, assignment)
        # Until nobody can hand in any more, a page must not give a classmate the answers.
        self.withheld_until = self.results.policy.dates.open_until
        self.with_solutions = (with_solutions or is_self_study) and not self.withheld_until
        self.is_self_study = is_self_study
        self.course, self.assignment = course, assignment
        self.problem_set = read_problem_set(course, assignment)
        self.outcomes = {outcome.student: outcome for outcome in per_student(self.results.outcomes())}
        if not isinstance(shows_rubric := course.config.Course.get("rubric_in_feedback", True), bool):
            raise CourseError(f"c.Course.rubric_in_feedback must be True or False, not {shows_rubric!r}.")
        self.cells = stored_cells(course, assignment) if shows_rubric else {}
        has_ticks = any(breakdowns(self.cells, outcome.marks) for outcome in self.outcomes.values())
        self.withholds = bool(self.withheld_until and (with_solutions or has_ticks))
        self.file_name = f"{Path(self.problem_set.file_name).stem}.html"

    def page(self, outcome: StudentOutcome) -> str:
        """Return the page, with the answers and marks of the attempt that counts."""
        results = marked_exercises(self.problem_set, outcome)
        readings: dict[object, list[int]] = {}
        for number, result in enumerate(results, start=1):
            for reading in dict.fromkeys(finding.reading for finding in result.findings if finding.reading):
                readings.setdefault(reading, []).append(number)
        to_mark = written_questions(self.problem_set, self.course.config) if self.is_self_study else {}
        return render(
            "feedback.html",
            title=self.problem_set.title,
            outcome=outcome,
            results=results,
            readings=readings,
            breakdowns={} if self.withholds else breakdowns(self.cells, outcome.marks),
            withholds=self.withholds,
            gives_first_steps=self.is_self_study or not (self.withheld_until or self.with_solutions),
            site=site_url(self.course),
            waiting=0.0 if outcome.is_final else outcome.marks.waiting,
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
        """Write the page, and the two files without which `nbgrader release_feedback` stops for the whole class."""
        submitted = self.course.submitted / outcome.student / self.assignment
        # The exchange looks the page up under the name of the notebook, which the student may have changed.
        names = [f"{path.stem}.html" for path in sorted(submitted.glob("*.ipynb"))]
        other_name = names[:1] if (submitted / SECRET).is_file() and self.file_name not in names else []
        files = dict.fromkeys([self.file_name, *other_name], self.page(outcome).encode())
        files[TIMESTAMP] = _token(submitted / TIMESTAMP)
        # The secret names the page in a folder that everyone can read, so one that we make up must be random.
        files[SECRET] = _token(submitted / SECRET) or secrets.token_hex(64).encode()
        folder = self.course.feedback / outcome.student / self.assignment
        for name, content in files.items():
            write_whole(folder / name, content)
        return folder / self.file_name


def _token(path: Path) -> bytes:
    """Read one of the exchange's two short files, unless the student has put something else in its place."""
    if path.is_symlink() or not path.is_file() or path.stat().st_size > 1024:
        return b""
    content = path.read_bytes()
    return content if content.isascii() else b""
