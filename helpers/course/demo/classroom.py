"""The simulated class: who is in it, and what each of them hands in."""

import copy
import random
import shutil
from collections.abc import Iterator
from dataclasses import replace

import nbformat
from nbformat import NotebookNode

from helpers.checks.notebook.cells import grade_id, nbgrader_metadata, role
from helpers.course.assignment.model import ID_CELL
from helpers.course.assignment.simulate import answered, key_of
from helpers.course.assignment.student_version import student_version
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.lms.samples import Person
from helpers.course.release.publish import release
from helpers.questions.question import Mistake, Question
from helpers.questions.values import Numbers

FIRST_NAME = "Simulated"
MISTAKEN_STUDENTS, REPEATED_MISTAKES, MISTAKES_A_QUESTION = 14, 4, 5
ORIGINAL, RESIT = "ps2-pca-by-hand", "resit-2"
SHARED_PROSE = (
    "The cloud is as flat as a pancake in this direction, so anybody who knows two of the measurements can guess the "
    "third, and the regression cannot tell which of them deserves the credit."
)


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


def add_resit(course: Course) -> Course:
    """Copy problem set 2 as a resit, as the author's guide says to. Returns the course with its new setting."""
    folder = shutil.copytree(course.source / ORIGINAL, course.source / RESIT)
    notebook = (folder / f"{ORIGINAL}.ipynb").rename(folder / f"{RESIT}.ipynb")
    notebook.write_bytes(
        notebook.read_bytes().replace(ORIGINAL.encode(), RESIT.encode()).replace(b"Problem set 2", b"Resit 2")
    )
    with (course.root / CONFIG_FILE).open("a", encoding="utf-8") as settings:
        settings.write(f'c.Course.numbers = {{"{RESIT}": "student"}}\n')
    course = Course(course.root)
    release(course, [RESIT], [])
    return course


def with_own_numbers(course: Course, assignment: str, students: list[Person]) -> list[Person]:
    """Give four students work: one is right, two wrote the same words, and the last took the first's answers."""
    right, *pair, copier = students
    work = {right.name: answered(course, assignment, student_id=str(right.id))}
    work[copier.name] = answered(course, assignment, student_id=str(right.id))
    _cell(work[copier.name], ID_CELL).source = f'student_id = "{copier.id}"'
    for place, person in enumerate(pair):
        mistake = key_of(course, assignment, str(person.id)).variances_a.mistakes[place]
        work[person.name] = answered(course, assignment, {"variances_a": mistake.answer}, str(person.id))
        next(cell for cell in work[person.name].cells if role(cell) == "written").source = SHARED_PROSE
    return [replace(person, notebook=nbformat.writes(work[person.name]).encode()) for person in students]


def _cell(notebook: NotebookNode, name: str) -> NotebookNode:
    return next(cell for cell in notebook.cells if grade_id(cell) == name)
