"""One grading run over an assignment: what needs grading, and getting it graded."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from itertools import islice

from helpers.course import submitted
from helpers.course.gradebook.graded_work import GradedWork
from helpers.course.gradebook.records import GradingRecord
from helpers.course.gradebook.scores import Scores
from helpers.course.grading.by_hand import open_for_marking, stays_by_hand
from helpers.course.grading.pool import Pool


def students_to_grade(scores: Scores, force: bool) -> list[str]:
    register, problem_set, students = scores.register(), scores.problem_set, []
    for student in submitted.submitters(scores.course, scores.assignment):
        record = register.records.get(student, GradingRecord())
        is_current = record.source == problem_set.source and register.why_ungraded(student) == record.cause
        if record.by_hand and stays_by_hand(scores, student):
            if not is_current:
                open_for_marking(scores, student)
        elif force or not is_current or record.grader_hash != problem_set.grader_hash:
            students.append(student)
    return students


def grade(scores: Scores, pool: Pool, students: list[str]) -> Iterator[GradedWork]:
    """Enter each result as it comes. Only a few submissions are in hand at once, whatever the size of the class."""
    waiting = iter(students)
    running: dict[Future[GradedWork], tuple[str, str]] = {}
    while True:
        for student in islice(waiting, 2 * pool.jobs - len(running)):
            files = submitted.files_in(scores.course.submitted / student / scores.assignment)
            work = submitted.fingerprint(files)
            read_files = partial(submitted.read_files, files, pool.limits.submission_mb)
            running[pool.submit(scores.problem_set, read_files)] = (student, work)
        if not running:
            return
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            scores.enter(*running.pop(future), result := future.result())
            yield result
