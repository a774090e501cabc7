"""A course with one short problem set, which grades in moments and has a secret in every place that can hold one."""

import shutil
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers.course.assignment.student_version import student_version
from helpers.course.cli import run
from helpers.course.folder import Course

NAME = "ps1-means"
SECRETS = ("secret", "HIDDEN TESTS", "MARK SCHEME")
MEDIAN = "That is the median."
RIGHT = {
    "mean": "mean = 3",
    "centre": "def centre(x):\n    return [v - sum(x) / len(x) for v in x]",
    "explain-why": "Because $\\bar x$ moves.",
}


def nbgrader_cell(new, grade_id, source, *, solution=False, points=None):
    marks = {"grade_id": grade_id, "grade": points is not None, "solution": solution, "locked": not solution}
    marks |= {"schema_version": 3, "task": False} | ({} if points is None else {"points": points})
    return new(source, id=grade_id, metadata={"nbgrader": marks})


def answer(name, stub, solution, indent=""):
    lines = ["### BEGIN SOLUTION", solution, "### END SOLUTION"]
    return nbgrader_cell(new_code_cell, name, "\n".join([stub, *(indent + line for line in lines)]), solution=True)


def check(name, points, hidden, visible):
    source = f"### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS\nwith Check(1, 'Means') as check:\n    {visible}"
    return nbgrader_cell(new_code_cell, name, source, points=points)


def problem_set(name):
    known = (
        f"if mean == 2:\n    raise KnownMistake({MEDIAN!r}, (1, 'Averages'))\nassert mean in (..., 3), 'secret value'"
    )
    uncentred = "if centre([1, 3]) == [1, 3]:\n    raise KnownMistake('Subtract the mean.', (1, 'Centring'))"
    model = "A secret model answer.\n\n=== BEGIN MARK SCHEME ===\nA secret scheme.\n=== END MARK SCHEME ==="
    cells = [
        new_markdown_cell(f"# Problem set {name[2]}: Means\n\nWelcome."),
        nbgrader_cell(new_code_cell, "setup", "from helpers.checks import Check, KnownMistake, check_notebook"),
        new_markdown_cell("## 1. On paper\n\nThe data are $x = (1, 2, 6)$."),
        new_markdown_cell(
            "### 1a. The mean $\\bar x$ (2 points)\n\nFind it.\n\n<details><summary>Hint</summary>\n\nAdd.\n</details>"
        ),
        answer("mean", "mean = ...", "mean = 3  # secret solution"),
        check(
            "mean-test",
            2,
            f"import helpers.reference\n{known}",
            "check.that(check.numbers(mean, 'mean', ()) > 0, 'The mean is positive.')",
        ),
        new_markdown_cell("### 1b. Centring (3 points)\n\nCentre a list."),
        answer(
            "centre", 'def centre(x):\n    """Centred."""', "return [secret - sum(x) / len(x) for secret in x]", "    "
        ),
        check("centre-length", 1, "pass", "check.that(len(check.call(centre, [1, 3])) == 2, 'Keep the length.')"),
        check("centre-values", 2, uncentred, "check.close(check.call(centre, [1, 3]), [-1, 1], 'values')"),
        new_markdown_cell("### 1c. Why? (5 points)\n\nExplain."),
        nbgrader_cell(new_markdown_cell, "explain-why", model, solution=True, points=5),
        nbgrader_cell(new_code_cell, "hand-in", f'check_notebook("{name}")'),
    ]
    return new_notebook(
        cells=cells, metadata={"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    )


def write(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(nbformat.v4.writes(notebook), encoding="utf-8")
    return path


def small_course(folder, names=(NAME,)):
    for name in names:
        write(problem_set(name), folder / "source" / name / f"{name}.ipynb")
    shutil.copyfile(Path(__file__).parents[2] / "nbgrader_config.py", folder / "nbgrader_config.py")
    (folder / "exchange").mkdir()
    return Course(folder)


def filled_in(course, answers, name=NAME):
    notebook = student_version(course, name)
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    return notebook


def hand_in(course, student, answers, name=NAME):
    return write(filled_in(course, answers, name), course.submitted / student / name / f"{name}.ipynb")


def command(course, *arguments):
    assert run(arguments, course.root) == 0


def mark(course, student, grade_id, **values):
    """As Formgrader does."""
    with course.gradebook() as book:
        grade = book.find_grade(grade_id, NAME, NAME, student)
        for name, value in (values | {"needs_manual_grade": False}).items():
            setattr(grade, name, value)
        book.db.commit()


def parse(path):
    return BeautifulSoup(path.read_text(encoding="utf-8"), "html.parser")


def words(element):
    return " ".join(element.get_text().split())


def active_parts(soup):
    """Whatever could run or load something."""
    tags = soup.select(
        "script, iframe, object, embed, link, base, form, input, svg, video, audio, body style, body meta"
    )
    for tag in soup.find_all(True):
        is_outside = not tag.get("href", "#").startswith("#") or not tag.get("src", "data:image/").startswith(
            "data:image/"
        )
        if is_outside or any(name.startswith("on") for name in tag.attrs) or "url(" in tag.get("style", ""):
            tags.append(tag)
    return tags


def add_manual_code_question(course, grade_id):
    """Add a code cell of 2 points, which is marked by hand, before the source notebook's last cell."""
    source = nbformat.read(course.source_notebook(NAME), 4)
    model = "### BEGIN SOLUTION\npass\n### END SOLUTION"
    source.cells.insert(-1, nbgrader_cell(new_code_cell, grade_id, model, solution=True, points=2))
    write(source, course.source_notebook(NAME))
