"""One grading run over an assignment: what needs grading, and getting it graded."""

from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from itertools import islice

from helpers.course.grading import handed_in
from helpers.course.grading.bench import Bench
from helpers.course.grading.decisions import open_for_marking, stays_by_hand
from helpers.course.grading.ledger import Ledger
from helpers.course.grading.records import Record
from helpers.course.grading.result import Result


def students_to_grade(ledger: Ledger, force: bool) -> list[str]:
    register, blueprint, students = ledger.register(), ledger.blueprint, []
    for student in handed_in.submitters(ledger.course, ledger.assignment):
        record = register.records.get(student, Record())
        is_current = record.source == blueprint.source and register.why_ungraded(student) == record.cause
        if record.by_hand and stays_by_hand(ledger, student):
            if not is_current:
                open_for_marking(ledger, student)
        elif force or not is_current or record.recipe != blueprint.recipe:
            students.append(student)
    return students


def grade(ledger: Ledger, bench: Bench, students: list[str]) -> Iterator[Result]:
    """Enter each result as it comes. Only a few submissions are in hand at once, whatever the size of the class."""
    waiting = iter(students)
    running: dict[Future[Result], tuple[str, str]] = {}
    while True:
        for student in islice(waiting, 2 * bench.jobs - len(running)):
            files = handed_in.files_in(ledger.course.submitted / student / ledger.assignment)
            work = handed_in.fingerprint(files)
            read_files = partial(handed_in.read_files, files, bench.limits.submission_mb)
            running[bench.submit(ledger.blueprint, read_files)] = (student, work)
        if not running:
            return
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            ledger.enter(*running.pop(future), result := future.result())
            yield result
