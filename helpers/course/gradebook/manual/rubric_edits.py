"""The mark scheme in source/ is the rubric. An edit to it, there or on the page, reaches every mark given by it."""

from collections.abc import Iterator
from dataclasses import replace

from helpers.checks.notebook.cells import grade_id
from helpers.course.assignment.model import ProblemSet
from helpers.course.assignment.source import read_source, source_fingerprint, write_cell
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.history import login_name
from helpers.course.gradebook.manual.mark_sheet import Conflict, stored_cells
from helpers.course.gradebook.manual.questions import WrittenQuestion, written_questions
from helpers.course.gradebook.manual.rubric_changes import RubricEffect, apply_rubric, keep_results_current
from helpers.course.gradebook.manual.rubrics import Item, Rubric
from helpers.course.gradebook.manual.scheme import Scheme, new_item_id
from helpers.course.store.transactions import course_lock

MOST_ITEMS = 50
CHANGED_MEANWHILE = "The mark scheme has changed since this page showed it. Look at it again."


def follow_source(course: Course, problem_set: ProblemSet, who: str = "") -> Iterator[str]:
    """Take up the mark schemes as they stand in source/, and say what that did to marks."""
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
            in_doubt = frozenset(old - new if new - old or not new else ())
            # Answers that were marked earlier must have their chance to earn a new item.
            revisit = not in_doubt and any(item.points > 0 and item.id not in old for item in rubric)
            effect = apply_rubric(
                course, problem_set.assignment, cell, rubric, who or login_name(), revisit=revisit, in_doubt=in_doubt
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
    """The source is written first: if the run is killed then, `follow_source` does the rest."""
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
    """A sentence about the first item that is worth more than its whole question, if there is one."""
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
    """An item that keeps its words keeps its {{placeholders}}."""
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
