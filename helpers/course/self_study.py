"""Marks a learner's own notebook with the usual grader, in a class of one that lasts for the run."""

from pathlib import Path
from tempfile import TemporaryDirectory

from helpers.checks.check_data import PACKED, CheckData
from helpers.checks.failures import CheckFailed
from helpers.checks.notebook.cells import Cell, printable
from helpers.course.assignment.model import ProblemSet, signs
from helpers.course.assignment.read import read_problem_set, signs_of_course
from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import Course, holds_exam
from helpers.course.gradebook.scores import open_scores
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.grading.pool import Pool
from helpers.course.grading.run import grade
from helpers.course.new_class import copy_template
from helpers.course.reports.feedback import Feedback
from helpers.course.sandbox.limits import Limits
from helpers.course.submissions.notebooks import read_notebook
from helpers.course.submissions.rebuild import OTHER_NUMBERS, rebuild_submission
from helpers.course.submitted import Ungradable, read_files

LEARNER = "learner"
IS_EXAM = "is an exam. Only an instructor can mark it"


def mark_notebook(path: Path) -> tuple[StudentOutcome, str]:
    """Grade a notebook of a shipped set, on the standard numbers. Returns the outcome and the feedback page."""
    if not path.is_file():
        raise CourseError(
            f"{path} is a folder. Name the notebook in it." if path.is_dir() else f"There is no file {path}."
        )
    # No class folder is opened, so no class's secret or questions can reach the page.
    with TemporaryDirectory(prefix="course-try-", ignore_cleanup_errors=True) as folder:
        course = copy_template(Path(folder))
        limits = Limits.from_settings(course.config.Grading)
        try:
            content = read_files({path.name: path}, limits.submission_mb)[path.name]
        except Ungradable as cause:
            raise CourseError(str(cause)) from None
        try:
            problem_set = _problem_set_of(course, content)
        except Ungradable as cause:
            raise CourseError(f"“{printable(path.name)}” {cause}.") from None
        write_whole(course.submitted / LEARNER / problem_set.assignment / problem_set.file_name, content)
        with Pool(course, limits, jobs=1, is_own_code=True) as pool, open_scores(course, problem_set) as scores:
            list(grade(scores, pool, [LEARNER]))
        feedback = Feedback(course, problem_set.assignment, is_self_study=True)
        if (outcome := feedback.outcomes[LEARNER]).score is None:
            raise CourseError(" ".join(outcome.notes))
        return outcome, feedback.page(outcome)


def _problem_set_of(course: Course, content: bytes) -> ProblemSet:
    """Find the shipped set that this notebook is a copy of, or raise Ungradable with what it is instead."""
    cells = read_notebook(content).cells
    if holds_exam(content):
        raise Ungradable(IS_EXAM)
    check_data = _check_data(cells)
    if check_data.practice:
        raise Ungradable("is a practice notebook. It marks each answer as you run it, so it needs no `course try`")
    name, sets = check_data.assignment or _most_alike(course, cells), course.assignments()
    if name.startswith("the lecture "):
        raise Ungradable(f"is {name}, which has nothing to mark. Name the notebook of a problem set")
    if name not in sets:
        if name in course.assignments(exams=True):
            raise Ungradable(IS_EXAM)
        what = f"is of the set “{printable(name)}”, which is not" if name else "is not"
        raise Ungradable(f"{what} one of this course's problem sets: {', '.join(map(course.short_name, sets))}")
    problem_set = read_problem_set(course, name)
    if problem_set.check_data.questions and not check_data.assignment:
        raise Ungradable(
            f"is a copy of {name} whose folded set-up cell is missing or damaged, and only that cell shows which "
            "numbers it has. Put it back from a fresh copy of the notebook that you started with"
        )
    try:
        flags = rebuild_submission({problem_set.file_name: content}, problem_set).review_flags
    except Ungradable as cause:
        raise CourseError(str(cause)) from None
    if OTHER_NUMBERS in flags:
        raise Ungradable(
            f"is a copy of {name} with other numbers: a class's own, or another version's. Only its instructor can "
            f"mark it. To study alone, work in a copy of release/{name}/{problem_set.file_name}"
        )
    return problem_set


def _check_data(cells: list[Cell]) -> CheckData:
    """Read the notebook's folded set-up cell. The result is empty if that cell is missing or damaged."""
    try:
        return next((CheckData.unpack(packed) for cell in cells for packed in PACKED.findall(cell.text)), CheckData())
    except (CheckFailed, TypeError, AttributeError):
        return CheckData()


def _most_alike(course: Course, cells: list[Cell]) -> str:
    """Name the course's notebook that these cells hold most of, or "" if they hold less than a third of each."""
    theirs = set().union(*(signs(cell.id, cell.grade_id, cell.text) for cell in cells))
    share, name = max((len(theirs & ours) / len(ours), name) for name, ours in signs_of_course(course).items() if ours)
    return name if share >= 1 / 3 else ""
