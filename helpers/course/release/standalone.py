"""Writes notebooks that need no installation, as for Colab: a folded cell holds the student package and data."""

import base64
import json
import mimetypes
import posixpath
import re
import shutil
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode

from helpers.checks.notebook.cells import PACKAGE_CELL, PACKAGE_GUARD
from helpers.course.errors import CourseError
from helpers.course.files import zipped
from helpers.course.folder import LECTURES, Course
from helpers.course.release.bundle import name_for, released_files, student_package_files
from helpers.course.release.handout import pca_course_set_up as set_up
from helpers.course.release.practice import REVIEW
from helpers.course.release.r_scripts import R_FOLDER

MOST_BESIDE = 10_000_000
# The one package of the course that a hosted notebook is unlikely to have.
UNUSUAL_IMPORT = re.compile(r"^(?:from|import) (pca)\b", re.MULTILINE)
LOCAL_LINK = re.compile(r"(?P<picture>!?)\[(?P<text>[^\]\n]*)\]\((?![a-z]+:|#)(?P<path>[^)\s]+)\)")
# Colab folds a cell by its first line and `cellView`, Jupyter by `source_hidden`. Grading drops it by that line.
UNPACKING_CODE = """\
# @title Run this cell first, and after every restart. It unpacks the course's code. {{ display-mode: "form" }}
def _unpack(packed):
    import base64, io, sys, tempfile, zipfile

    if "pca_course_set_up" not in sys.modules:
        sys.path.insert(0, tempfile.mkdtemp(prefix="pca-course-"))
        zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))).extractall(sys.path[0])
    import pca_course_set_up

    pca_course_set_up.set_up()


_unpack("{packed}")"""
FOLDED = {"cellView": "form", "jupyter": {"source_hidden": True}, "deletable": False, "editable": False}


def write_standalone(course: Course, assignments: list[str]) -> Path:
    """Write these sets, with their lectures and practice, into a folder of their own in dist/."""
    files, student_package = (
        released_files(course, assignments),
        {f"helpers/{name}": data for name, data in student_package_files().items()},
    )
    student_package[Path(set_up.__file__).name] = Path(set_up.__file__).read_bytes()
    names = {path: _flat_name(path, assignments) for path in files if path.endswith(".ipynb")}
    if len(set(names.values())) < len(names):
        raise CourseError("Two of these notebooks have the same name. Release them one at a time.")
    texts = {name: nbformat.writes(_standalone(path, files, student_package, names)) for path, name in names.items()}
    folder = course.root / "dist" / f"{name_for(course, assignments)}-standalone"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    for name, text in texts.items():
        (folder / name).write_bytes(f"{text}\n".encode())
    return folder


def _flat_name(path: str, assignments: list[str]) -> str:
    """Return a file name for use without folders. A practice notebook gets a prefix, to differ from its lecture."""
    folder, *rest = PurePosixPath(path).parts
    return "-".join(rest if folder in (LECTURES, *assignments) else [folder, *rest])


def _standalone(
    path: str, files: dict[str, bytes], student_package: dict[str, bytes], names: dict[str, str]
) -> NotebookNode:
    """Return a released notebook with the cell that unpacks the student package and the files beside it."""
    notebook, folder = nbformat.reads(files[path].decode(), as_version=4), posixpath.dirname(path)
    beside = {
        f"{set_up.BESIDE}{name.removeprefix(folder)}": content
        for name, content in files.items()
        if name.startswith(f"{folder}/") and name not in names and not name.startswith(f"{LECTURES}/{R_FOLDER}/")
    }
    if path == REVIEW.as_posix():  # It takes its questions from the units' notebooks.
        units = [name for name in names if name.startswith(f"{folder}/") and name != path]
        beside |= {f"{set_up.BESIDE}/.{name}": files[name] for name in units}
    if sum(map(len, beside.values())) > MOST_BESIDE:
        raise CourseError(f"The files beside {path} exceed {MOST_BESIDE // 10**6} MB, the limit for a standalone copy.")
    recorded = {}
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = LOCAL_LINK.sub(lambda link: _without_file(link, folder, files, names), cell.source)
        elif "check_notebook(" in cell.source:
            cell.source = PACKAGE_GUARD + cell.source
        elif "nbgrader" not in cell.metadata and (unusual := UNUSUAL_IMPORT.search(cell.source)):
            outputs = cell.get("outputs", [])
            recorded[cell.source.strip()] = [output.get("data") or {"text/plain": output.text} for output in outputs]
            cell.source = f"%%if_installed {unusual[1]}\n{cell.source}"
    packed = base64.b64encode(
        zipped(student_package | beside | {set_up.RECORDED: json.dumps(recorded).encode()})
    ).decode()
    first = next((at for at, cell in enumerate(notebook.cells) if cell.cell_type == "code"), 0)
    metadata = FOLDED | {"slideshow": {"slide_type": "skip"}}
    cell = nbformat.v4.new_code_cell(UNPACKING_CODE.format(packed=packed), id=PACKAGE_CELL, metadata=metadata)
    if notebook.nbformat_minor < 5:
        del cell["id"]
    notebook.cells.insert(first, cell)
    return notebook


def _without_file(link: re.Match[str], folder: str, files: dict[str, bytes], names: dict[str, str]) -> str:
    """Rewrite a link to a local file: embed a picture, and replace a link to a notebook by its name."""
    target = posixpath.normpath(posixpath.join(folder, unquote(link["path"].partition("#")[0])))
    if target in names:
        return f"{link['text']} (`{names[target]}`)"
    if link["picture"] and target in files:
        kind = mimetypes.guess_type(target)[0] or "image/png"
        return f"![{link['text']}](data:{kind};base64,{base64.b64encode(files[target]).decode()})"
    return link["text"] if target.endswith(".ipynb") else link[0]
