"""A class with own numbers and a data file of its own, and what a hosted notebook does to a download."""

import shutil

import nbformat

from helpers.course.assignment import simulate
from helpers.course.assignment.numbers import remember_variant_assignment
from helpers.course.assignment.read import read_problem_set
from helpers.course.folder import Course
from helpers.course.release.contents import problem_set_files
from helpers.course.release.standalone import write_standalone
from tests.student.unit_two import CHECKOUT, NOTEBOOK, PS2

STUDENT = "ann"


def class_with_own_numbers(folder):
    """The whole course, with problem set 2 changed and released again."""
    for name in ("source", "release"):
        shutil.copytree(CHECKOUT / name, folder / name)
    numbers = dict.fromkeys(Course(CHECKOUT).assignments(), "standard") | {PS2: "student"}
    settings = f"c.Course.numbers = {numbers}\nc.Course.seed = 'the secret of this class'\n"
    (folder / "nbgrader_config.py").write_text((CHECKOUT / "nbgrader_config.py").read_text() + settings)
    course = Course(folder)
    notebook = nbformat.read(course.source / NOTEBOOK, as_version=4)
    next(cell for cell in notebook.cells if cell.id == "setup").source += '\nown = pd.read_csv("own.csv")'
    nbformat.write(notebook, course.source / NOTEBOOK)
    (course.source / PS2 / "own.csv").write_text("a,b\n1,2\n")
    for path, content in problem_set_files(course, [PS2]).items():
        (course.release / path).write_bytes(content)
    remember_variant_assignment(course, PS2, read_problem_set(course, PS2).variant_assignment)
    return course


def standalone_copies(course, assignments):
    folder = write_standalone(course, assignments)
    return {path.name: nbformat.read(path, as_version=4) for path in sorted(folder.iterdir())}


def answered(course, assignment, notebook):
    model = simulate.answered(course, assignment, student_id=STUDENT)
    answers = {cell.id: cell.source for cell in model.cells if cell.metadata.get("nbgrader", {}).get("solution")}
    notebook = nbformat.from_dict(notebook)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    return notebook


def stripped(notebook):
    """With nothing left but each cell's type and text."""
    new = {"code": nbformat.v4.new_code_cell, "markdown": nbformat.v4.new_markdown_cell}
    return nbformat.v4.new_notebook(cells=[new[cell.cell_type](cell.source) for cell in notebook.cells])
