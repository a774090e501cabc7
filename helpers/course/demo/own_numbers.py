"""Problem set 2 with numbers for each student, and two copies for the grader and the report to find."""

import shutil
from dataclasses import replace

import nbformat
from nbformat import NotebookNode

from helpers.checks.notebook.cells import grade_id, role
from helpers.course.assignment.model import ID_CELL
from helpers.course.assignment.simulate import answered, key_of
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.lms.samples import Person
from helpers.course.release.publish import release

ORIGINAL, RESIT = "ps2-pca-by-hand", "resit-2"
SHARED_PROSE = (
    "The cloud is as flat as a pancake in this direction, so anybody who knows two of the measurements can guess the "
    "third, and the regression cannot tell which of them deserves the credit."
)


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
