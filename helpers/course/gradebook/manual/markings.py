"""Marks made by hand. Points and comments are nbgrader's own; a table beside them holds the items behind the points."""

from collections.abc import Callable
from dataclasses import astuple, dataclass, replace
from functools import cache
from typing import Any

from nbgrader.api import Assignment, BaseCell, Comment, Grade, Gradebook, Notebook
from sqlalchemy import delete, insert, update

from helpers.course.gradebook.history import Change, Reason, What, recorded_as
from helpers.course.gradebook.manual.rubrics import Rubric, read_rubrics
from helpers.course.gradebook.records import CellMark, read_record, read_records, select_cells, write_record
from helpers.course.store.tables import MARKINGS
from helpers.course.submitted import digest

GRADES, COMMENTS, CELLS = Grade.__table__, Comment.__table__, BaseCell.__table__


@dataclass(frozen=True)
class Marking:
    """The points, ticked items and comment that a marker gave one answer."""

    points: float | None = None
    # The ids of the items earned, sorted; None where the points were given outright.
    # The id of a deleted item stays and counts for nothing, so that the deletion can be undone.
    items: tuple[str, ...] | None = None
    adjustment: float = 0.0
    comment: str = ""

    def judges_as(self, other: "Marking") -> bool:
        """Tell whether two markings are equal, but for points that a change of the rubric has moved."""
        return self == (other if self.items is None else replace(other, points=self.points))


@dataclass(frozen=True)
class GradeRow:
    """One student's grade and comment for one cell."""

    key: str
    assignment: str
    student: str
    grade_id: str
    comment_key: str | None
    automatic: float | None
    marking: Marking
    # Why the mark waits for a second look, if it does. The submission is then `needs-review`.
    review_flag: str
    # A mark that was made in Formgrader has none, or one without a name.
    reason: Reason | None = None
    # The ids of the items that joined the rubric after this mark was given.
    unseen: frozenset[str] = frozenset()


@dataclass(frozen=True)
class GradedCell:
    id: str
    grade_id: str
    out_of: float
    rubric: Rubric

    @property
    def version(self) -> str:
        return digest([self.out_of, [astuple(item) for item in self.rubric]])[:12]

    def total(self, items: tuple[str, ...]) -> float:
        """Add up these items. A rubric of nothing but deductions starts from full marks."""
        start = self.out_of if self.rubric and all(item.points <= 0 for item in self.rubric) else 0.0
        return start + sum(item.points for item in self.rubric if item.id in items)

    def adjusted(self, items: tuple[str, ...] | None, points: float | None) -> Marking:
        """Return the marking after Formgrader has changed its points. The ticks stay, with an adjustment."""
        if items is None or points is None or not 0 <= points <= self.out_of:
            return Marking(points)
        return Marking(points, items, round(points - self.total(items), 4))

    def marking_of(self, mark: CellMark) -> Marking:
        """Return the points and ticked items of a mark, which may be an earlier attempt's."""
        if mark.ticks and mark.ticks.points == mark.manual:
            return Marking(mark.manual, tuple(mark.ticks.earned), mark.ticks.adjustment)
        return self.adjusted(tuple(mark.ticks.earned) if mark.ticks else None, mark.manual)

    def worked_out(self, marking: Marking) -> Marking:
        """Return the marking with the points that this rubric gives it."""
        if marking.items is None:
            return marking
        total = self.total(marking.items) + marking.adjustment
        return replace(marking, points=round(float(min(max(total, 0), self.out_of)), 4))


def read_graded_cells(book: Gradebook, assignment: str) -> dict[str, GradedCell]:
    """Return the assignment's cells that have points, by grade id."""
    rubrics = read_rubrics(book)
    notebooks = book.db.query(Notebook).join(Assignment).filter(Assignment.name == assignment)
    return {
        cell.name: GradedCell(cell.id, cell.name, cell.max_score, rubrics.get(cell.id, ()))
        for notebook in notebooks
        for cell in notebook.grade_cells + notebook.task_cells
    }


def read_rows(
    book: Gradebook, assignment: str, *, cell: str = "", student: str = "", key: str = ""
) -> dict[str, GradeRow]:
    """Return the grades of one cell, one student or one key, or else all manually marked ones, by key."""
    # A written answer is two cells to nbgrader, of one name: one has its points and the other its comment.
    commented = CELLS.alias()
    query = (
        select_cells(Grade, assignment, student)
        .add_columns(GRADES, MARKINGS, COMMENTS.c.id.label("comment_key"), COMMENTS.c.manual_comment)
        .outerjoin(MARKINGS, MARKINGS.c.grade == GRADES.c.id)
        .outerjoin(
            commented,
            (commented.c.name == CELLS.c.name)
            & (commented.c.notebook_id == CELLS.c.notebook_id)
            & (commented.c.type != "GradeCell"),
        )
        .outerjoin(COMMENTS, (COMMENTS.c.cell_id == commented.c.id) & (COMMENTS.c.notebook_id == GRADES.c.notebook_id))
    )
    if cell or key:
        query = query.where(GRADES.c.cell_id == cell if cell else GRADES.c.id == key)
    elif not student:
        query = query.where(commented.c.id.is_not(None))
    found = book.db.execute(query).all()
    if found and (student or key):
        records = {found[0].student_id: read_record(book, assignment, found[0].student_id)}
    else:
        records = read_records(book, assignment)
    review_flags = {who: record.recheck for who, record in records.items()}
    cells = cache(lambda: read_graded_cells(book, assignment))
    return {each.id: _row(assignment, each, review_flags.get(each.student_id, {}), cells) for each in found}


def _row(
    assignment: str, found: Any, review_flags: dict[str, str], cells: Callable[[], dict[str, GradedCell]]
) -> GradeRow:
    row = GradeRow(
        key=found.id,
        assignment=assignment,
        student=found.student_id,
        grade_id=found.name,
        comment_key=found.comment_key,
        automatic=found.auto_score,
        marking=Marking(found.manual_score, comment=found.manual_comment or ""),
        review_flag=review_flags.get(found.name, "") if found.needs_manual_grade else "",
    )
    if found.grade is None:
        return row
    items = None if found.earned is None else tuple(found.earned)
    adjustment, reason = found.adjustment, Reason(found.who, found.why, found.time)
    if found.manual_score != found.points:
        if (adjusted := cells()[found.name].adjusted(items, found.manual_score)).items is None:
            return row
        adjustment, reason = adjusted.adjustment, Reason("", "Adjusted in Formgrader", found.time)
    marking = replace(row.marking, items=items, adjustment=adjustment)
    return replace(row, marking=marking, reason=reason, unseen=frozenset(found.unseen))


def write_row(book: Gradebook, old: GradeRow, new: GradeRow, rubric: Rubric, reason: Reason) -> GradeRow:
    """Save a manual mark and its history. Every change that `course` makes to one goes through here."""
    marking = new.marking
    is_open = bool(new.review_flag) or (marking.points is None and new.automatic is None)
    with recorded_as(book, _changes(old, new, rubric, reason), new.key):
        grade = update(GRADES).where(GRADES.c.id == new.key)
        book.db.execute(grade.values(manual_score=marking.points, needs_manual_grade=is_open))
        comment = update(COMMENTS).where(COMMENTS.c.id == new.comment_key)
        book.db.execute(comment.values(manual_comment=marking.comment or None))
    book.db.execute(delete(MARKINGS).where(MARKINGS.c.grade == new.key))
    if new.reason:
        values = {"points": marking.points, "earned": marking.items, "adjustment": marking.adjustment}
        book.db.execute(
            insert(MARKINGS), {"grade": new.key, **values, **vars(new.reason), "unseen": sorted(new.unseen)}
        )
    record = read_record(book, new.assignment, new.student)
    if record.recheck.get(new.grade_id, "") != new.review_flag:
        recheck = {name: text for name, text in (record.recheck | {new.grade_id: new.review_flag}).items() if text}
        write_record(book, new.assignment, new.student, replace(record, recheck=recheck))
    return new


def _changes(old: GradeRow, new: GradeRow, rubric: Rubric, reason: Reason) -> list[Change]:
    def change(what: What, before: object, after: object, items: list[str] | None = None) -> Change:
        was, now = (None if value in (None, "") else str(value) for value in (before, after))
        return Change(reason.time, new.assignment, new.student, new.grade_id, what, was, now, items, reason.who, why)

    changes, before, after, why = [], old.marking, new.marking, reason.why
    if (before.points, before.items) != (after.points, after.items):
        earned = None if after.items is None else [item.text for item in rubric if item.id in after.items]
        changes.append(change("mark", before.points, after.points, earned))
    if before.comment != after.comment:
        changes.append(change("comment", before.comment, after.comment))
    if old.review_flag != new.review_flag:
        changes.append(change("note", None, new.review_flag or "The second look is done."))
    if not changes and old.reason != new.reason:
        changes.append(change("note", None, None))
    return changes


def set_aside(grade_id: str) -> str:
    """Return the review flag of a mark that was set aside. Students can read it, so it names no marker."""
    return f"The mark for {grade_id} was set aside for a second look."
