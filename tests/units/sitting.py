"""Runs a problem set's cells in this process, which is quick enough to prove every question."""

import ast
import io
import re
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat

from helpers.checks import CheckFailed
from helpers.checks.history import student_code
from helpers.course.assignment.simulate import blank
from helpers.course.folder import Course

COURSE = Course(Path(__file__).parents[2])
ASSIGNMENTS = COURSE.assignments()
HIDDEN = re.compile(r"### BEGIN HIDDEN TESTS\n(.*)### END HIDDEN TESTS\n", re.DOTALL)


def grading(cell):
    return cell.metadata.get("nbgrader", {})


class Sitting:
    def __init__(self, assignment):
        self.notebook = nbformat.read(COURSE.source_notebook(assignment), as_version=4)
        for cell in self.notebook.cells:  # JupyterLab gives a new cell an id of its own.
            cell.id = grading(cell).get("grade_id", cell.id)
        code = [cell for cell in self.notebook.cells if cell.cell_type == "code"]
        self.setup = [cell.source for cell in code if cell.id.startswith("setup")]
        self.solutions = {cell.id: cell.source for cell in code if grading(cell).get("solution")}
        self.stubs = {grading(cell).get("grade_id"): cell.source for cell in blank(COURSE, assignment).cells}
        self.tests = {
            name: [cell for cell in code if grading(cell).get("grade") and cell.id.partition("-")[0] == name]
            for name in self.solutions
        }
        self.given = {}
        for source in self.setup:
            exec(source, self.given)
        self.solved = self.run(self.solutions, self.given)

    @staticmethod
    def run(answers, namespace):
        namespace = dict(namespace)
        with redirect_stdout(io.StringIO()):
            for source in answers.values():
                exec(source, namespace)
        return namespace

    def failures(self, answers, *, region="all", alone=False):
        """What the test cells of these answers raise, by grade id. Unless `alone`, the other answers are right."""
        namespace = self.run(answers, self.given if alone else self.solved)
        found = {}
        with student_code([*self.setup, *(self.solutions | answers).values()]), redirect_stdout(io.StringIO()):
            for cell in (cell for name in answers for cell in self.tests[name]):
                source = {"all": cell.source, "visible": HIDDEN.sub("", cell.source), "hidden": hidden(cell)}[region]
                try:
                    exec(source, dict(namespace))
                except CheckFailed as failure:
                    found[cell.id] = failure
                finally:
                    plt.close("all")
        return found

    def prompt(self, name):
        return self.notebook.cells[[cell.id for cell in self.notebook.cells].index(name) - 1].source


def hidden(cell):
    return HIDDEN.match(cell.source).group(1)


def places(source):
    """The lecture sections that the visible checks in this code point to."""
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    return {tuple(map(ast.literal_eval, call.args)) for call in calls if getattr(call.func, "id", "") == "Check"}


sitting = cache(Sitting)
