"""A lecture's R code as a script that students can run, with the data that it reads."""

import re
from importlib.resources import files
from pathlib import PurePosixPath
from textwrap import dedent

from nbformat import NotebookNode

R_FOLDER = "r"
# Other fenced blocks are matched too, so that a comment in one is not taken for a heading.
HEADING_OR_BLOCK = re.compile(
    r"^#{1,3} +(?P<heading>[^\n]+)|^[ \t]*```(?P<language>\w*)[^\n]*\n(?P<code>.*?)^[ \t]*```", re.MULTILINE | re.DOTALL
)
DATA_FILE = re.compile(r"""["']data/([\w.-]+\.csv)["']""")


def r_script(lecture: NotebookNode, name: str) -> str:
    """The lecture's R blocks in order, under the headings of their sections, or "" if it has none."""
    parts, heading = [], ""
    for cell in lecture.cells:
        for found in HEADING_OR_BLOCK.finditer(cell.source if cell.cell_type == "markdown" else ""):
            if found["heading"]:
                heading = f"# {found['heading']} ----\n"
            elif found["language"].lower() == "r":
                parts.append(heading + dedent(found["code"]))
                heading = ""
    opening = f"# The R code of {name}. Run it from top to bottom, with this folder as the working directory.\n"
    return "\n".join([opening, *parts]) if parts else ""


def r_files(lecture: NotebookNode, name: str) -> dict[str, bytes]:
    """The script of the lecture called `name` and the course's data sets that it reads, by path within lectures/."""
    if not (script := r_script(lecture, name)):
        return {}
    data = {file: files("helpers.datasets") / "data" / file for file in DATA_FILE.findall(script)}
    return {f"{R_FOLDER}/{PurePosixPath(name).stem}.R": script.encode()} | {
        f"{R_FOLDER}/data/{file}": path.read_bytes() for file, path in data.items() if path.is_file()
    }
