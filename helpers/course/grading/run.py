"""One grading run over an assignment: what needs grading, and getting it graded."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from itertools import islice
from pathlib import Path

from helpers.course import submitted
from helpers.course.gradebook.graded_work import GradedWork
from helpers.course.gradebook.records import GradingRecord
from helpers.course.gradebook.scores import Scores
from helpers.course.grading.by_hand import open_for_marking, stays_by_hand
from helpers.course.grading.pool import Pool


def students_to_grade(scores: Scores, force: bool) -> list[str]:
    results, problem_set, students = scores.results(), scores.problem_set, []
    for student in submitted.submitters(scores.course, scores.assignment):
        record = results.records.get(student, GradingRecord())
        is_current = record.source == problem_set.source and results.why_ungraded(student) == record.cause
        if record.by_hand and stays_by_hand(scores, student):
            if not is_current:
                open_for_marking(scores, student)
        elif force or not is_current or record.grader_hash != problem_set.grader_hash:
            students.append(student)
    return students


def grade(scores: Scores, pool: Pool, students: list[str]) -> Iterator[GradedWork]:
    """Grade these students' submissions, and enter each result as it comes."""
    folders = [(student, scores.course.submitted / student / scores.assignment) for student in students]
    for student, _, work, result in _run(scores, pool, folders):
        scores.enter(student, work, result)
        yield result


def grade_earlier_attempts(scores: Scores, pool: Pool, students: Iterable[str]) -> None:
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
