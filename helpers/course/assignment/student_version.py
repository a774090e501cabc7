"""A problem set as students receive it."""

import nbformat
from nbformat import NotebookNode

from helpers.checks.check_data import PLACEHOLDER
from helpers.checks.notebook.cells import nbgrader_metadata
from helpers.checks.notebook.manifest import Manifest
from helpers.checks.own_numbers import NOT_RUN
from helpers.checks.prompt_figures import with_pictures
from helpers.course.assignment.model import ProblemSet
from helpers.course.assignment.read import read_problem_set
from helpers.course.errors import CourseError
from helpers.course.folder import Course

SECRET_SIGNS = (
    *("helpers.reference", "from key import", "key.answer("),
    *("begin solution", "end solution", "begin hidden", "end hidden", "mark scheme ="),
)


def student_version(course: Course, assignment: str) -> NotebookNode:
    """The source notebook without its solutions, hidden tests and mark schemes."""
    return released_notebook(read_problem_set(course, assignment))


def released_notebook(problem_set: ProblemSet) -> NotebookNode:
    """Build the notebook that students get. Refuses one that would show a solution or a hidden test."""
    from nbgrader.utils import compute_checksum

    _refuse_leaks(problem_set)
    manifest = Manifest(problem_set.assignment, problem_set.templates, tuple(problem_set.files), *problem_set.seconds)
    cells = [template.cell | {"source": template.released} for template in problem_set.templates]
    notebook = nbformat.from_dict(
        {"cells": cells, "metadata": problem_set.metadata, "nbformat": 4, "nbformat_minor": 5}
    )
    manifest.store_in(notebook)
    for cell in notebook.cells:
        if "checksum" in (mark := nbgrader_metadata(cell)):
            mark.checksum = compute_checksum(cell)
        if prompt := problem_set.check_data.prompts.get(mark.get("grade_id")):
            shown = NOT_RUN if PLACEHOLDER.search(prompt) else with_pictures(prompt)
            cell.outputs = [nbformat.v4.new_output("display_data", {"text/markdown": shown})]
    return notebook


def _refuse_leaks(problem_set: ProblemSet) -> None:
    """Raise CourseError if a secret is left in a cell, as nbgrader leaves one behind a misspelt marker."""
    for template in problem_set.templates:
        refusal = f"{problem_set.file_name} cannot be released: in its cell {template.grade_id or template.cell['id']}"
        for region in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME"):
            if template.model.count(f"BEGIN {region}") != template.model.count(f"END {region}"):
                raise CourseError(f"{refusal}, BEGIN and END {region} do not pair up.")
        if leaks := [sign for sign in SECRET_SIGNS if sign in template.released.casefold()]:
            raise CourseError(
                f"{refusal}, students would see “{leaks[0]}”. Check the spelling of its BEGIN and END lines."
            )
