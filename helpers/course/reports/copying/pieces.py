"""The parts of a submission that could show copying."""

from collections.abc import Iterator

from helpers.checks.notebook.cells import grade_id
from helpers.course.assignment.model import ProblemSet
from helpers.course.assignment.source import read_notebook
from helpers.course.folder import LECTURES, Course
from helpers.course.gradebook.graded_work import ADDED, read_cells
from helpers.course.gradebook.marks import Marks
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.reports.copying.traces import LONGEST, Piece, comments_in, token_runs, tokens, word_runs


def handed_out(course: Course, problem_set: ProblemSet) -> frozenset[str]:
    """The runs that anybody could have taken from the prompts or the lectures."""
    lectures = (read_notebook(path) for path in (course.source / LECTURES).glob("*.ipynb"))
    cells = [(cell.cell_type, cell.source) for lecture in lectures for cell in lecture.cells]
    cells += [(template.cell["cell_type"], template.released) for template in problem_set.templates]
    code = (token_runs(text) for kind, text in cells if kind == "code")
    return frozenset[str]().union(*(word_runs(text[:LONGEST]) for _, text in cells), *code)


def pieces_of(problem_set: ProblemSet, outcome: StudentOutcome, marks: Marks) -> Iterator[Piece]:
    assert outcome.notebook
    exercise_of = {name: exercise for exercise in problem_set.exercises for name in exercise.stubs}
    place = "At the top"
    for cell in read_cells(outcome.notebook):
        name, text, is_code = grade_id(cell) or "", cell["source"][:LONGEST], cell["cell_type"] == "code"
        if exercise := exercise_of.get(name):
            place = exercise.title
        elif not cell["id"].startswith(ADDED):
            continue
        if not is_code:
            yield Piece("prose", place, text, word_runs(text))
            continue
        yield Piece("prose", place, text, word_runs(comments_in(text)))
        if not exercise:
            yield Piece("added", place, text, token_runs(text))
            continue
        yield Piece("long", place, text, token_runs(text) if "def " in text else frozenset())
        findings = [mark.finding for part in exercise.parts if (mark := marks.points.get(part)) and mark.finding]
        if any(finding.kind != "unanswered" for finding in findings):
            whole = frozenset([" ".join([name, *tokens(text)])])
            yield Piece("mistake", place, text, whole, is_named=any(finding.mistake for finding in findings))
