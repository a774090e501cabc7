"""The demo's resit: problem set 2 again, with numbers for each student, and two copies for the report to show."""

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
LOCAL_RUN = ("Right", "Mistaken-01", "Mistaken-02", "Mistaken-03")
SHARED_PROSE = (
    "The cloud is as flat as a pancake in this direction, so anybody who knows two of the measurements can guess the "
    "third, and the regression cannot tell which of them deserves the credit."
)


def add_resit(course: Course) -> Course:
    """As the author's guide says to. The course that comes back has read the new setting."""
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


def resitters(course: Course, everybody: list[Person]) -> list[Person]:
    """One who is right, two who wrote the same words, and one who typed in the first one's answers."""
    right, *pair, copier = local_run = [person for person in everybody if person.name.endswith(LOCAL_RUN)]
    work = {right.name: answered(course, RESIT, student_id=str(right.id))}
    work[copier.name] = answered(course, RESIT, student_id=str(right.id))
    _cell(work[copier.name], ID_CELL).source = f'student_id = "{copier.id}"'
    for place, person in enumerate(pair):
        mistake = key_of(course, RESIT, str(person.id)).variances_a.mistakes[place]
        work[person.name] = answered(course, RESIT, {"variances_a": mistake.answer}, str(person.id))
        next(cell for cell in work[person.name].cells if role(cell) == "written").source = SHARED_PROSE
    return [replace(person, notebook=nbformat.writes(work[person.name]).encode()) for person in local_run]


def _cell(notebook: NotebookNode, name: str) -> NotebookNode:
    return next(cell for cell in notebook.cells if grade_id(cell) == name)
