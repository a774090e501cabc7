"""Carries a change of a rubric through to every mark that was given by it."""

from dataclasses import dataclass, replace

from nbgrader.api import Gradebook

from helpers.course.assignment.model import ProblemSet
from helpers.course.folder import Course
from helpers.course.gradebook.history import Reason
from helpers.course.gradebook.manual.markings import GradedCell, GradeRow, read_rows, set_aside, write_row
from helpers.course.gradebook.manual.rubrics import Rubric, write_rubric
from helpers.course.gradebook.records import read_records, write_record
from helpers.course.store.transactions import in_transaction

WHY = "The rubric was changed"


@dataclass
class RubricEffect:
    marked: int = 0
    raised: int = 0
    lowered: int = 0
    set_aside: int = 0

    def __str__(self) -> str:
        moved = self.raised + self.lowered
        ways = f" ({self.raised} up, {self.lowered} down)" if moved else ""
        aside = f", and {self.set_aside} set aside for a second look" if self.set_aside else ""
        return f"{moved} of {self.marked} mark{'s' * (self.marked != 1)} moved{ways}{aside}."


def apply_rubric(
    course: Course,
    assignment: str,
    cell: GradedCell,
    rubric: Rubric,
    who: str,
    *,
    revisit: bool = False,
    in_doubt: frozenset[str] = frozenset(),
) -> RubricEffect:
    """`revisit` sets every marked answer aside. So does having an item `in_doubt`, and then the points stay."""
    changed, reason = replace(cell, rubric=rubric), Reason(who, WHY)
    added = {item.id for item in rubric} - {item.id for item in cell.rubric}

    def updated(row: GradeRow, items: tuple[str, ...]) -> GradeRow:
        row = replace(row, unseen=row.unseen.union(added).difference(items))
        marking, doubt = changed.worked_out(row.marking), row.doubt or set_aside(cell.grade_id)
        if in_doubt.intersection(items):
            # Without the doubtful items, or their return to the scheme would count them twice.
            items = tuple(item for item in items if item not in in_doubt)
            marking = replace(row.marking, items=items, adjustment=(row.marking.points or 0.0) - changed.total(items))
            return replace(row, marking=marking, doubt=doubt)
        return replace(row, marking=marking, doubt=doubt if revisit else row.doubt)

    def apply(book: Gradebook) -> RubricEffect:
        effect = RubricEffect()
        for row in read_rows(book, assignment, cell=cell.id).values():
            if row.marking.items is not None:
                new = updated(row, row.marking.items)
                move = (new.marking.points or 0.0) - (row.marking.points or 0.0)
                effect.marked += 1
                effect.raised += move > 0
                effect.lowered += move < 0
                effect.set_aside += new.doubt != row.doubt
                if new != row:
                    write_row(book, row, new, rubric, reason)
        write_rubric(book, cell.id, rubric)
        return effect

    return in_transaction(course, apply)


def keep_results_current(course: Course, old: ProblemSet, new_source: str) -> None:
    """Keep scores valid after a change of mark scheme. The next run copies it into the autograded notebooks."""

    def restamp(book: Gradebook) -> None:
        for student, record in list(read_records(book, old.assignment)):
            if record.source == old.source:
                grader_hash = "" if record.grader_hash == old.grader_hash else record.grader_hash
                write_record(book, old.assignment, student, replace(record, source=new_source, grader_hash=grader_hash))

    in_transaction(course, restamp)
