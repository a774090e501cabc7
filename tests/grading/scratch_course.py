"""A tiny course, and ways to hand work in to it."""

import copy
import json
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers.course import cli
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes

NAME = "ps1"
FULL = 7
CONFIG = """c = get_config()
c.ClearSolutions.code_stub = {"python": "# YOUR CODE HERE"}
c.Autograde.exporter_class = "helpers.course.nbgrader_plugins.ConfinedAutograder"
c.Grading.cell_seconds = 2
"""
RIGHT = {
    "total": "total = 21",
    "centre": "def centre(table):\n    return table - np.mean(table, axis=0)",
    "spread": "def spread(values):\n    return np.var(values, ddof=1)",
    "explain": "Because $a<b$ and $c>d$.",
}
SETUP = "import numpy as np\nfrom helpers.checks import Check\nX = np.array([[1.0, 2], [3, 4], [5, 6]])"
SOLUTION = "### BEGIN SOLUTION\n{}\n### END SOLUTION"
HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS\n{}"


def marked(make, grade_id, text, **mark):
    mark = {"grade": False, "solution": False, "locked": False, "schema_version": 3, "grade_id": grade_id, **mark}
    return make(text, id=grade_id, metadata={"nbgrader": mark})


def source_notebook():
    def test(grade_id, points, hidden, visible):
        return marked(new_code_cell, grade_id, HIDDEN.format(hidden, visible), grade=True, locked=True, points=points)

    def function(name):
        head, body = RIGHT[name].split("\n")
        text = f"{head}\n    ### BEGIN SOLUTION\n{body}\n    ### END SOLUTION"
        return marked(new_code_cell, name, text, solution=True)

    scheme = "Model answer.\n\n=== BEGIN MARK SCHEME ===\nA point for honesty.\n=== END MARK SCHEME ==="
    cells = [
        new_markdown_cell("# A small problem set", id="title"),
        marked(new_code_cell, "setup", SETUP, locked=True),
        new_markdown_cell("### 1. Add up every entry of X", id="ask-total"),
        marked(new_code_cell, "total", "total = ...\n" + SOLUTION.format(RIGHT["total"]), solution=True),
        # That import keeps the tests outside the student's process, as a key does.
        test("total-test", 1, "import helpers.reference\nassert total == X.sum()", "assert total > 0"),
        new_markdown_cell("### 2. Subtract each column's mean", id="ask-centre"),
        function("centre"),
        test(
            "centre-test",
            2,
            "secret = X * 7919\nassert np.allclose(centre(secret), secret - secret.mean(0))",
            "toy = np.array([[0.0], [2.0]])\nnp.testing.assert_allclose(centre(toy), [[-1], [1]])",
        ),
        new_markdown_cell("### 3. The sample variance, by hand", id="ask-spread"),
        function("spread"),
        test(
            "spread-test",
            4,
            "assert np.isclose(spread(X[:, 0]), 4)",
            'with Check(1, "Spread") as check:\n    check.without("spread", "cov")\n'
            '    check.close(check.call(spread, [0, 2]), 2, "variance")',
        ),
        new_markdown_cell("### 4. Explain why, in your own words", id="ask-explain"),
        marked(new_markdown_cell, "explain", scheme, grade=True, solution=True, points=3),
    ]
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return new_notebook(cells=cells, metadata={"kernelspec": kernel})


def make_course(root: Path, settings="") -> Course:
    (root / "source" / NAME).mkdir(parents=True)
    nbformat.write(source_notebook(), root / "source" / NAME / f"{NAME}.ipynb")
    (root / "nbgrader_config.py").write_text(CONFIG + settings)
    return Course(root)


def edit_source(course, *replacements):
    path = course.source_notebook(NAME)
    text = path.read_text()
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    path.write_text(text)


class Work:
    """A student's notebook: the right answers, but for those given. Each method damages it and returns it."""

    def __init__(self, **answers):
        self.notebook = json.loads(json.dumps(source_notebook()))
        self.cells = self.notebook["cells"]
        for cell in self.cells:
            cell["source"] = (RIGHT | answers).get(cell["id"], cell["source"].split("### END HIDDEN TESTS\n")[-1])

    def at(self, cell_id):
        return [cell.get("id") for cell in self.cells].index(cell_id)

    def add(self, text, after="setup", kind="code"):
        make = new_code_cell if kind == "code" else new_markdown_cell
        self.cells.insert(self.at(after) + 1, {**make(text), "cell_type": kind})
        return self

    def paste(self, cell_id, text=None, after=None):
        twin = copy.deepcopy(self.cells[self.at(cell_id)]) | {"id": f"{cell_id}-copy"}
        self.cells.insert(self.at(after or cell_id) + 1, twin | ({} if text is None else {"source": text}))
        return self

    def append(self, cell_id, text):
        self.cells[self.at(cell_id)]["source"] += f"\n\n{text}"
        return self

    def merge(self, first, *others):
        for other in others:
            self.append(first, self.cells[self.at(other)]["source"]).delete(other)
        return self

    def delete(self, *cell_ids):
        for cell_id in cell_ids:
            del self.cells[self.at(cell_id)]
        return self

    def move(self, cell_id, before):
        cell = self.cells.pop(self.at(cell_id))
        self.cells.insert(self.at(before), cell)
        return self

    def set(self, cell_id, **fields):
        self.cells[self.at(cell_id)].update(fields)
        return self

    def mark(self, cell_id, **fields):
        self.cells[self.at(cell_id)]["metadata"]["nbgrader"].update(fields)
        return self

    def strip(self, ids=False):
        for cell in self.cells:
            cell["metadata"] = {}
            if ids:
                del cell["id"]
        return self

    def kernel(self, name):
        self.notebook["metadata"]["kernelspec"]["name"] = name
        return self

    def __bytes__(self):
        return json.dumps(self.notebook, indent=1).encode()


def hand_in(course, student, work):
    """`work` is a notebook, its bytes, or files by name."""
    folder = course.submitted / student / NAME
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in (work if isinstance(work, dict) else {f"{NAME}.ipynb": work}).items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else bytes(content))
    return folder


def grade(course, *flags):
    assert cli.run(["grade", NAME, "--jobs", "1", *flags], course.root) == 0
    return results(course)


def results(course):
    return {outcome.student: outcome for outcome in outcomes(Course(course.root), NAME)}


def read_marks(course, assignment):
    return {outcome.student: outcome.marks for outcome in outcomes(Course(course.root), assignment)}


def cells_of(outcome):
    return {cell.id: cell for cell in nbformat.read(outcome.notebook, as_version=4).cells}


def printed(outcome):
    outputs = (output for cell in cells_of(outcome).values() for output in cell.get("outputs", ()))
    return "".join(output.get("text", "") + output.get("evalue", "") for output in outputs)


def mark_by_hand(course, student, grade_id, score, comment=None, extra=None):
    """As Formgrader does."""
    with course.gradebook() as book:
        row = book.find_grade(grade_id, NAME, NAME, student)
        row.manual_score, row.extra_credit, row.needs_manual_grade = score, extra, False
        if comment:
            book.find_comment(grade_id, NAME, NAME, student).manual_comment = comment
        book.db.commit()
