"""One assignment's marks made by hand: read together, and changed only from the state that the marker saw."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from nbgrader.api import Gradebook

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.history import Change, Reason, read_history
from helpers.course.gradebook.manual.markings import (
    GradedCell,
    GradeRow,
    Marking,
    read_graded_cells,
    read_rows,
    set_aside,
    write_row,
)
from helpers.course.gradebook.manual.shares import Share, read_shares, write_share
from helpers.course.gradebook.records import GradingRecord, read_records
from helpers.course.store.transactions import in_transaction

BY_RUBRIC, BY_POINTS, AS_BLANK = "Marked by rubric", "Marked by hand", "Settled with the other blank answers"


class Conflict(CourseError):
    """What the marker saw is no longer so, and nothing was changed."""


@dataclass(frozen=True)
class MarkSheet:
    cells: dict[str, GradedCell]  # by grade id
    rows: dict[str, GradeRow]  # by key
    shares: defaultdict[str, list[Share]]  # by key
    records: dict[str, GradingRecord]  # by student


@dataclass(frozen=True)
class MarkingStep:
    """One answer taken from one state to another, by somebody who saw this version of the rubric."""

    key: str
    rubric: str
    before: Marking
    after: Marking
    # None leaves it as it is, and so keeps a doubt that has arisen since the marker looked.
    is_set_aside: bool | None = None
    why: str = ""


def read_mark_sheet(course: Course, assignment: str, student: str = "") -> MarkSheet:
    """The cells that a person marks, for the class; or every cell, for one student."""

    def read(book: Gradebook) -> MarkSheet:
        shares = defaultdict(list)
        for share in read_shares(book, assignment):
            shares[share.key].append(share)
        rows, records = read_rows(book, assignment, student=student), read_records(book, assignment, student or None)
        return MarkSheet(read_graded_cells(book, assignment), rows, shares, dict(records))

    return in_transaction(course, read, writes=False)


def history_of(course: Course, assignment: str, student: str) -> list[Change]:
    return in_transaction(course, lambda book: read_history(book, assignment, student), writes=False)


def take_steps(
    course: Course, assignment: str, steps: list[MarkingStep], who: str, check: Callable[[GradeRow], None] | None = None
) -> list[GradeRow]:
    """All of them or none. `check` may refuse a row while no other program can write. A repeat changes nothing."""

    def take(book: Gradebook, cells: dict[str, GradedCell], step: MarkingStep) -> GradeRow:
        if not (step.key and (row := read_rows(book, assignment, key=step.key).get(step.key))):
            raise Conflict("This answer is no longer in the gradebook.")
        cell = cells[row.grade_id]
        if step.rubric != cell.version:
            raise Conflict("The rubric has changed since this page showed it.")
        after = cell.worked_out(step.after)
        if after.points != row.marking.points and not 0 <= (after.points or 0) <= cell.out_of:
            raise CourseError(f"The points for {cell.grade_id} must be from 0 to {cell.out_of:g}.")
        if not (row.marking.judges_as(step.before) or row.marking == after):
            raise Conflict("The mark was changed in another tab or program since this page showed it.")
        if check:
            check(row)
        reason = Reason(who, step.why or (BY_POINTS if after.items is None else BY_RUBRIC))
        is_judged = replace(after, comment="") != replace(row.marking, comment="")
        is_explained = step.why and not (row.reason and row.reason.why == step.why)
        doubt = {None: row.doubt, True: row.doubt or set_aside(row.grade_id), False: ""}[step.is_set_aside]
        new = replace(row, marking=after, doubt=doubt, reason=reason if is_judged or is_explained else row.reason)
        if is_judged or step.is_set_aside is False:  # The marker has looked at it with today's rubric.
            new = replace(new, unseen=frozenset())
        return write_row(book, row, new, cell.rubric, reason)

    def take_all(book: Gradebook) -> list[GradeRow]:
        cells = read_graded_cells(book, assignment)
        return [take(book, cells, step) for step in steps]

    return in_transaction(course, take_all)


def stored_cells(course: Course, assignment: str) -> dict[str, GradedCell]:
    return in_transaction(course, lambda book: read_graded_cells(book, assignment), writes=False)


def save_shares(course: Course, shares: list[Share]) -> None:
    def save(book: Gradebook) -> None:
        for share in shares:
            write_share(book, share)

    in_transaction(course, save)
