"""Reads an assignment's manual marks, and changes one only if it is still as the marker saw it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from nbgrader.api import Gradebook

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.history import Reason
from helpers.course.gradebook.manual.markings import (
    GradedCell,
    GradeRow,
    Marking,
    read_graded_cells,
    read_rows,
    set_aside,
    write_row,
)
from helpers.course.gradebook.manual.rubrics import Item
from helpers.course.gradebook.manual.shares import Shares, read_shares
from helpers.course.gradebook.records import GradingRecord, Marks, read_record, read_records
from helpers.course.store.transactions import in_transaction

BY_RUBRIC, BY_POINTS, AS_BLANK = "Marked by rubric", "Marked by hand", "Settled with the other blank answers"


class Conflict(CourseError):
    """A change was refused, because the page showed something that is out of date."""


@dataclass(frozen=True)
class MarkSheet:
    cells: dict[str, GradedCell]  # by grade id
    rows: dict[str, GradeRow]  # by key
    shares: Shares
    records: dict[str, GradingRecord]  # by student


@dataclass(frozen=True)
class MarkingStep:
    """A change of one mark, with the mark and the version of the rubric that the marker saw."""

    key: str
    rubric: str
    before: Marking
    after: Marking
    # None leaves it as it is, and so keeps a review flag that has arisen since the marker looked.
    is_set_aside: bool | None = None
    why: str = ""


def read_mark_sheet(course: Course, assignment: str, student: str = "") -> MarkSheet:
    """Read the class's manually marked cells, or all cells of one student."""

    def read(book: Gradebook) -> MarkSheet:
        records = {student: read_record(book, assignment, student)} if student else read_records(book, assignment)
        rows = read_rows(book, assignment, student=student)
        return MarkSheet(read_graded_cells(book, assignment), rows, read_shares(book, assignment), records)

    return in_transaction(course, read, writes=False)


def take_steps(
    course: Course, assignment: str, steps: list[MarkingStep], who: str, check: Callable[[GradeRow], None] | None = None
) -> list[GradeRow]:
    """Save all of these changes or none. `check` may refuse a row. Repeating a change does nothing."""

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
        review_flag = row.review_flag
        if step.is_set_aside is not None:
            review_flag = (row.review_flag or set_aside(row.grade_id)) if step.is_set_aside else ""
        new = replace(
            row, marking=after, review_flag=review_flag, reason=reason if is_judged or is_explained else row.reason
        )
        if is_judged or step.is_set_aside is False:  # The marker has looked at it with today's rubric.
            new = replace(new, unseen=frozenset())
        return write_row(book, row, new, cell.rubric, reason)

    def take_all(book: Gradebook) -> list[GradeRow]:
        cells = read_graded_cells(book, assignment)
        return [take(book, cells, step) for step in steps]

    return in_transaction(course, take_all)


def stored_cells(course: Course, assignment: str) -> dict[str, GradedCell]:
    return in_transaction(course, lambda book: read_graded_cells(book, assignment), writes=False)


@dataclass(frozen=True)
class Breakdown:
    """How a mark that was given by rubric came about. Items that were added later are left out."""

    ticks: dict[Item, bool]
    adjustment: float

    def costs(self, item: Item) -> bool:
        """Tell whether this item lost points: it was missed, or it is a deduction that was made."""
        return self.ticks[item] if item.points < 0 else item.points > 0 and not self.ticks[item]


def breakdowns(cells: Mapping[str, GradedCell], marks: Marks) -> dict[str, Breakdown]:
    """Return the ticks behind one attempt's marks, by grade id."""
    found = {}
    for name, mark in marks.points.items():
        if mark.ticks and (cell := cells.get(name)) and cell.rubric:
            marking = cell.marking_of(mark)
            if marking.items is not None:
                ticks = {item: item.id in marking.items for item in cell.rubric if item.id not in mark.ticks.unseen}
                found[name] = Breakdown(ticks, marking.adjustment)
    return found


def points_by_marker(sheet: MarkSheet, key: str) -> dict[str, float]:
    """Return each marker's points for one answer by today's rubric, also those that were replaced."""
    row, given = sheet.rows[key], {}
    if row.reason and row.reason.who and row.reason.why != AS_BLANK:
        given[row.reason.who] = row.marking.points
    for share in sheet.shares[key].values():
        if share.sent:
            given[share.marker] = sheet.cells[row.grade_id].worked_out(share.sent).points
    return {marker: points for marker, points in given.items() if points is not None}
