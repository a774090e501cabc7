"""One grading run over an assignment: what needs grading, getting it graded, and opening the rest for marking."""

from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path

from helpers.course import submitted
from helpers.course.errors import CourseError
from helpers.course.gradebook.graded_work import GradedWork
from helpers.course.gradebook.manual.rubric_edits import follow_source
from helpers.course.gradebook.records import GradingRecord
from helpers.course.gradebook.scores import Scores
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.grading.pool import Pool

BY_HAND = "This work is marked by hand from the files that were handed in."


@dataclass(frozen=True)
class GradingRun:
    outcomes: list[StudentOutcome]
    newly_graded: list[str]
    # A sentence for each rubric that followed a change in source/.
    rubric_changes: list[str]


def grade_assignment(
    scores: Scores,
    pool: Pool,
    *,
    force: bool = False,
    only: Collection[str] | None = None,
    by_hand: Collection[str] = (),
    progress: Callable[[Iterator[GradedWork], int], Iterable[GradedWork]] = lambda results, total: results,
) -> GradingRun:
    """Grade what is new or changed, and bring rubrics and late penalties up to date.

    Args:
        force: Grade again even what has not changed.
        only: The students to grade, if not all.
        by_hand: Students whose ungraded work is to be opened for marking.
        progress: Wraps the results as they come, given how many there will be.
    """
    asked = submitted.submitters(scores.course, scores.assignment) if only is None else sorted(only)
    if students := _out_of_date(scores, force, set(asked)):
        for _ in progress(grade(scores, pool, students), len(students)):
            pass
    _grade_earlier_attempts(scores, pool, asked)
    rubric_changes = list(follow_source(scores.course, scores.problem_set))
    for student in by_hand:
        _open_for_marking(scores, student)
    return GradingRun(scores.settle_lateness(None if only is None else asked), students, rubric_changes)


def _out_of_date(scores: Scores, force: bool, asked: set[str]) -> list[str]:
    """Return those of these students whose work must be run. Work marked by hand is not, until its files change."""
    results, problem_set, students = scores.results(), scores.problem_set, []
    for student in submitted.submitters(scores.course, scores.assignment):
        record = results.records.get(student, GradingRecord())
        is_current = record.source == problem_set.source and results.why_ungraded(student) == record.cause
        if record.by_hand and record.work == _fingerprint(scores, student):
            if not is_current:
                _open_for_marking(scores, student)
        elif force or not is_current or record.grader_hash != problem_set.grader_hash:
            students.append(student)
    return [student for student in students if student in asked]


def grade(scores: Scores, pool: Pool, students: list[str]) -> Iterator[GradedWork]:
    """Grade these students' submissions, and enter each result as it comes."""
    folders = [(student, scores.course.submitted / student / scores.assignment) for student in students]
    for student, _, work, result in _run(scores, pool, folders):
        scores.enter(student, work, result)
        yield result


def _grade_earlier_attempts(scores: Scores, pool: Pool, students: Iterable[str]) -> None:
    """Grade those of these students' earlier attempts that could decide their totals."""
    if (scores.course.attempts / scores.assignment).is_dir():
        results = scores.results()
        folders = [(each, folder) for each in students for folder in results.attempts(each).to_grade]
        for entry in _run(scores, pool, folders):
            scores.enter_earlier(*entry)


def _run(scores: Scores, pool: Pool, folders: list[tuple[str, Path]]) -> Iterator[tuple[str, Path, str, GradedWork]]:
    """Yield each student and folder with its fingerprint and result. Only a few are in memory at once."""
    waiting = iter(folders)
    running: dict[Future[GradedWork], tuple[str, Path, str]] = {}
    while True:
        for student, folder in islice(waiting, 2 * pool.jobs - len(running)):
            files = submitted.files_in(folder)
            work = submitted.fingerprint(files)
            read_files = partial(submitted.read_files, files, pool.limits.submission_mb)
            running[pool.submit(scores.problem_set, read_files)] = (student, folder, work)
        if not running:
            return
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            yield *running.pop(future), future.result()


def _open_for_marking(scores: Scores, student: str) -> None:
    """Put a blank notebook in Formgrader, where each question's points can be typed in."""
    from helpers.course.grading.write_up import unanswered

    status = scores.results().outcome(student).status
    if status == "missing" or not (status == "ungraded" or scores.record(student).by_hand):
        raise CourseError(f"--by-hand is for ungraded work, and {student}'s {scores.assignment} is {status}.")
    result = unanswered(scores.problem_set, [BY_HAND])
    work = _fingerprint(scores, student)
    unmarked = replace(result, scores=dict.fromkeys(result.scores), blank=frozenset())
    scores.enter(student, work, replace(unmarked, answers=dict.fromkeys(result.answers, work)), by_hand=True)


def _fingerprint(scores: Scores, student: str) -> str:
    return submitted.fingerprint(submitted.files_in(scores.course.submitted / student / scores.assignment))
