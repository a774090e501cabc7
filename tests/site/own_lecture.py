"""A course whose lectures an instructor wrote, with none of our conventions."""

from unittest.mock import patch

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from helpers.course import cli
from helpers.course.site import publish


def lecture(root, name, *cells):
    """Release a lecture. A cell that is given as text is Markdown."""
    path = root / "release/lectures" / f"{name}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    (root / "nbgrader_config.py").touch()
    nbformat.write(new_notebook(cells=[new_markdown_cell(c) if isinstance(c, str) else c for c in cells]), path)
    return path


def build(root, *arguments):
    """Run `course site`, but for its check of the fit, which starts a browser."""
    with patch.object(publish, "fit_remarks", return_value=[]):
        assert cli.run(["site", *map(str, arguments)], root) == 0
    return root / "dist/site"


def unruly_lecture(root):
    """No slide types, and everything too long or too wide for one slide."""
    return lecture(
        root,
        "Week 10 – extras",
        "# Extras\n\n## Long things\n\n" + "\n".join(f"1. Point {n} is about $x_{{{n}}}$." for n in range(30)),
        "| n | square |\n|--|--|\n" + "\n".join(f"| {n} | {n * n} |" for n in range(40)),
        "$$" + " + ".join(f"a_{{{n}}}" for n in range(22)) + "$$",
        new_code_cell("\n".join(f"x{n} = {n}" for n in range(45))),
        new_code_cell("for n in range(50):\n    print(n)"),
        "## A slider",
        new_code_cell(
            "import matplotlib.pyplot as plt\nfrom helpers.plots import slider\n"
            "slider(lambda n: plt.plot([1, 2**n, 1]), 'power', [1, 2, 3], start=2, alt='A peak.')",
            id="peak",
        ),
        new_markdown_cell(
            "### Move it\n\nWhat changes?\n\n<details><summary>Show the answer</summary>\n\nThe scale.\n\n</details>",
            metadata={"show": "peak"},
        ),
    )
