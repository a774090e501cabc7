"""The simulated class: who is in it, and what each of them hands in."""

import copy
import random
from collections.abc import Iterator

import nbformat

from helpers.checks.notebook.cells import nbgrader_metadata
from helpers.course.assignment.simulate import answered, key_of
from helpers.course.assignment.student_version import student_version
from helpers.course.folder import Course
from helpers.course.lms.samples import Person
from helpers.questions.question import Mistake, Question
from helpers.questions.values import Numbers

FIRST_NAME = "Simulated"
MISTAKEN_STUDENTS, REPEATED_MISTAKES, MISTAKES_A_QUESTION = 14, 4, 5


def spread_mistakes(course: Course, assignment: str) -> list[dict[str, Mistake]]:
    """Return each simulated student's mistakes, by question. A few go to several students, as in a real class."""
    asked, chance = key_of(course, assignment).questions, random.Random(assignment)
    common = chance.sample(list(asked.values()), min(REPEATED_MISTAKES, len(asked)))
    queue = [(question, question.mistakes[0]) for times, question in enumerate(common, start=1) for _ in range(times)]
    queue += [
        (question, mistake)
        for place in range(MISTAKES_A_QUESTION)
        for question in asked.values()
        for mistake in question.mistakes[place : place + 1]
    ]
    students: list[dict[str, Mistake]] = [{} for _ in range(MISTAKEN_STUDENTS)]
    for question, mistake in queue:
        # Two mistakes in one chain of steps could cancel out.
        free = [own for own in students if _first_step(question) not in {_first_step(asked[name]) for name in own}]
        if free:
            chance.choice([own for own in free if not own] or free)[question.name] = mistake
    return students


def _first_step(question: Question) -> Question:
    return _first_step(question.follows[0]) if isinstance(question, Numbers) and question.follows else question


def people(course: Course, assignment: str) -> list[Person]:
    """The class, with what each hands in for this assignment."""
    return [
        Person(f"{FIRST_NAME} {name}", 4801 + number, work, late=name == "Late", file=file)
        for number, (name, work, file) in enumerate(_hand_ins(course, assignment))
    ]


def _hand_ins(course: Course, assignment: str) -> Iterator[tuple[str, bytes | None, str]]:
    right = answered(course, assignment)
    yield "Right", _saved(right), ""
    yield "Blank", _saved(student_version(course, assignment)), ""
    for number, mistakes in enumerate(spread_mistakes(course, assignment), start=1):
        wrong = answered(course, assignment, {name: mistake.answer for name, mistake in mistakes.items()})
        yield f"Mistaken-{number:02}", _saved(wrong), ""
    other_ways = {
        name: q.alternatives[-1] for name, q in key_of(course, assignment).questions.items() if _first_step(q) is q
    }
    yield "Late", _saved(answered(course, assignment, other_ways)), ""
    yield "Damaged", _saved(_damaged(right)), f"{assignment} (1).ipynb"
    yield "Truncated", _saved(right)[:2000], ""
    yield "Absent", None, ""


def _damaged(notebook: nbformat.NotebookNode) -> nbformat.NotebookNode:
    """Right work with its set-up cell deleted and a test cell pasted twice."""
    notebook = copy.deepcopy(notebook)
    notebook.cells = [cell for cell in notebook.cells if cell.id != "setup"]
    tests = [cell for cell in notebook.cells if cell.cell_type == "code" and nbgrader_metadata(cell).get("grade")]
    notebook.cells.append(nbformat.from_dict({**tests[0], "id": "pasted"}))
    return notebook


def _saved(notebook: nbformat.NotebookNode) -> bytes:
    return str(nbformat.writes(notebook)).encode()
