"""Applies a change of a rubric, made in source/ or on the marking page, to every mark that was given by it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from nbgrader.api import Gradebook

from helpers.checks.notebook.cells import grade_id
from helpers.course.assignment.model import ProblemSet
from helpers.course.assignment.source import read_source, source_fingerprint, write_cell
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.history import Reason, add_note, login_name
from helpers.course.gradebook.manual.mark_sheet import Conflict, stored_cells
from helpers.course.gradebook.manual.markings import GradedCell, GradeRow, read_rows, set_aside, write_row
from helpers.course.gradebook.manual.questions import WrittenQuestion, written_questions
from helpers.course.gradebook.manual.rubrics import Item, Rubric, Scheme, new_item_id, write_rubric
from helpers.course.gradebook.records import Ticks, read_records, write_record
from helpers.course.store.transactions import course_lock, in_transaction

WHY = "The rubric was changed"
MOST_ITEMS = 50
CHANGED_MEANWHILE = "The mark scheme has changed since this page showed it. Look at it again."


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
    ambiguous: frozenset[str] = frozenset(),
) -> RubricEffect:
    """Store a new rubric, and work out again every mark that was given by the old one.

    `revisit` sets every marked answer aside. An answer with an `ambiguous` item is set aside and keeps its points.
    """
    changed, reason = replace(cell, rubric=rubric), Reason(who, WHY)
    added = {item.id for item in rubric} - {item.id for item in cell.rubric}

    def updated(row: GradeRow) -> GradeRow:
        items = row.marking.items or ()
        row = replace(row, unseen=row.unseen.union(added).difference(items))
        marking, review_flag = changed.worked_out(row.marking), row.review_flag or set_aside(cell.grade_id)
        if ambiguous.intersection(items):
            # Without the ambiguous items, or their return to the scheme would count them twice.
            items = tuple(item for item in items if item not in ambiguous)
            marking = replace(row.marking, items=items, adjustment=(row.marking.points or 0.0) - changed.total(items))
            return replace(row, marking=marking, review_flag=review_flag)
        return replace(row, marking=marking, review_flag=review_flag if revisit else row.review_flag)

    def apply(book: Gradebook) -> RubricEffect:
        effect = RubricEffect()
        for row in read_rows(book, assignment, cell=cell.id).values():
            if row.marking.items is not None:
                new = updated(row)
                move = (new.marking.points or 0.0) - (row.marking.points or 0.0)
                effect.marked += 1
                effect.raised += move > 0
                effect.lowered += move < 0
                effect.set_aside += new.review_flag != row.review_flag
                if new != row:
                    write_row(book, row, new, rubric, reason)
        _apply_to_earlier_attempts(book, assignment, cell, updated, who)
        write_rubric(book, cell.id, rubric)
        return effect

    return in_transaction(course, apply)


def _apply_to_earlier_attempts(
    book: Gradebook, assignment: str, cell: GradedCell, updated: Callable[[GradeRow], GradeRow], who: str
) -> None:
    """Work out again the marks that are kept with attempts which have been replaced."""
    name = cell.grade_id
    for student, record in read_records(book, assignment).items():
        for marks in (attempt.marks for attempt in record.earlier):
            if not (mark := marks.points.get(name)) or not mark.ticks or (old := cell.marking_of(mark)).items is None:
                continue
            row = GradeRow("", assignment, student, name, None, mark.automatic, old, mark.recheck)
            row = updated(replace(row, unseen=frozenset(mark.ticks.unseen)))
            points, earned = row.marking.points, list(row.marking.items or ())
            ticks = Ticks(points, earned, row.marking.adjustment, sorted(row.unseen), mark.ticks.who)
            marks.points[name] = replace(mark, manual=points, ticks=ticks, recheck=row.review_flag)
            write_record(book, assignment, student, record)
            if points != mark.manual and marks.answers.get(name) != record.answers.get(name):
                note = f"An earlier attempt's mark for {name} moved from {mark.manual:g} to {points:g}."
                add_note(book, assignment, student, note, WHY, who)


def keep_results_current(course: Course, old: ProblemSet, new_source: str) -> None:
    """Keep scores valid after a change of mark scheme. The next run copies it into the autograded notebooks."""

    def restamp(book: Gradebook) -> None:
        for student, record in read_records(book, old.assignment).items():
            if record.source == old.source:
                grader_hash = "" if record.grader_hash == old.grader_hash else record.grader_hash
                new = replace(record, source=new_source, grader_hash=grader_hash)
                new.earlier = [
                    replace(each, version=new.version) if each.version == record.version else each
                    for each in record.earlier
                ]
                write_record(book, old.assignment, student, new)

    in_transaction(course, restamp)


def follow_source(course: Course, problem_set: ProblemSet, who: str = "") -> Iterator[str]:
    """Apply the mark schemes that have changed in source/, and yield a line on what each did to marks."""
    if source_fingerprint(read_source(course, problem_set.assignment)) != problem_set.source:
        return  # It was edited during a long run, and the page may have taken up the newer scheme.
    cells = stored_cells(course, problem_set.assignment)
    for name, question in written_questions(problem_set, course.config).items():
        if (cell := cells.get(name)) and (rubric := question.scheme.rubric(cell.rubric)) != cell.rubric:
            if too_large := _too_large(rubric, cell.out_of):
                yield f"The mark scheme of {name} in source/ is not used until you mend it. {too_large}"
                continue
            old, new = ({item.id for item in each} for each in (cell.rubric, rubric))
            # An item that went as another came may be the same one in new words. A scheme with none may be mistyped.
            ambiguous = frozenset(old - new if new - old or not new else ())
            # Answers that were marked earlier must have their chance to earn a new item.
            revisit = not ambiguous and any(item.points > 0 and item.id not in old for item in rubric)
            effect = apply_rubric(
                course, problem_set.assignment, cell, rubric, who or login_name(), revisit=revisit, ambiguous=ambiguous
            )
            if effect.marked:
                yield f"The mark scheme of {name} has changed in source/: {effect}"


def edit_rubric(
    course: Course,
    problem_set: ProblemSet,
    question: WrittenQuestion,
    version: str,
    items: list[Item],
    who: str,
    revisit: bool,
) -> RubricEffect:
    """Write a rubric to source/ and then apply it. After a kill in between, `follow_source` applies it."""
    with course_lock(course, waits=False):
        cell = stored_cells(course, problem_set.assignment)[question.template.grade_id]
        notebook = read_source(course, problem_set.assignment)
        if version != cell.version or source_fingerprint(notebook) != problem_set.source:
            raise Conflict(CHANGED_MEANWHILE)
        rubric = _checked(items, cell.rubric, question.scheme)
        if too_large := _too_large(rubric, cell.out_of):
            raise CourseError(too_large)
        source = next(each for each in notebook.cells if grade_id(each) == cell.grade_id)
        source.source = _rewritten(source.source, question, rubric, course)
        write_cell(course, problem_set.assignment, cell.grade_id, source.source)
        effect = apply_rubric(course, problem_set.assignment, cell, rubric, who, revisit=revisit)
        keep_results_current(course, problem_set, source_fingerprint(notebook))
        return effect


def _too_large(rubric: Rubric, out_of: float) -> str:
    """Return an error message if an item is worth more than its whole question."""
    item = next((item for item in rubric if abs(item.points) > out_of), None)
    return f"The item “{item.text}” has {item.points:g} points, but the question has {out_of:g}." if item else ""


def _checked(items: list[Item], known: Rubric, scheme: Scheme) -> Rubric:
    rubric = tuple(
        Item(item.id or new_item_id(item.text, place, known), float(f"{item.points:.4g}"), " ".join(item.text.split()))
        for place, item in enumerate(items)
    )
    if len(rubric) > MOST_ITEMS or len({item.id for item in rubric}) < len(rubric):
        raise CourseError(f"A rubric has at most {MOST_ITEMS} items, each of them once.")
    for item in rubric:
        if not item.text:
            raise CourseError("Every item needs some words.")
        if sign := next((sign for sign in (*scheme.delimiters, "{{") if sign in item.text), None):
            raise CourseError(f"An item cannot hold “{sign}”, which has a meaning in the source notebook.")
    return rubric


def _rewritten(source: str, question: WrittenQuestion, rubric: Rubric, course: Course) -> str:
    """Return the cell's source with this rubric. An item whose words are unchanged keeps its {{placeholders}}."""
    is_code = question.template.cell["cell_type"] == "code"
    scheme = Scheme(source, is_code, course.config)
    typed = {shown.text: each.text for shown, each in zip(question.scheme.items, scheme.items, strict=False)}
    items = [replace(item, text=typed.get(item.text, item.text)) for item in rubric]
    text = scheme.rewritten(items)
    if [(each.points, each.text) for each in Scheme(text, is_code, course.config).items] != [
        (item.points, item.text) for item in items
    ]:
        raise CourseError("These items cannot be written as a mark scheme. Edit it in the source notebook.")
    return text
