"""Joins the chosen questions into one set, and writes it into source/."""

import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_notebook

from helpers.checks.check_data import PLACEHOLDER
from helpers.checks.notebook.cells import grade_id, nbgrader_metadata
from helpers.course.assignment.fill import GIVEN, using_key
from helpers.course.assignment.source import LECTURES_KEY, lectures_of, read_notebook, tag_as_exam
from helpers.course.compose.files import key_files_for, other_files_for
from helpers.course.compose.selection import add_needed, choose
from helpers.course.compose.setup import checks_cell, setup_cell, setup_statements
from helpers.course.compose.text import closing_cells, part_cells, title_cell
from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import EXAM_TAG, LECTURES, PRACTICE, Course
from helpers.questions.key_files import KEY, has_key
from helpers.questions.problems import KeyFault
from helpers.questions.typeset import listed

KEY_INIT = '"""The key of {name}. It gathers every module in this folder."""\n\n'
KEY_INIT += "from helpers.questions import Key\n\nkey = Key(globals())\n"
LONGEST_NAME = 60
NAME_OF_EXAM = re.compile(r"(?<![a-z])exam(?![a-z])", re.IGNORECASE)  # exam2 and final-exam, but not example


@dataclass
class Composed:
    """The files of a new set by their paths in its folder, and what to tell the instructor."""

    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def compose(course: Course, name: str, selection: Iterable[str]) -> Composed:
    """Make the set `name` from items such as `ps2` (a set), `ps2:1` (a part) and `ps2:1b,3a` (questions).

    The sets keep the order in which they are first named, and a set's questions keep their own order.
    """
    made, sources = Composed(), choose(course, selection)
    for source in sources:
        made.notes += add_needed(source)
    body: list[NotebookNode] = []
    setups: dict[str, list[str]] = {}
    lectures: set[int] = set()
    cited: set[int] = set()
    for source in sources:
        cells = part_cells(source, sum(cell.source.startswith("## ") for cell in body), len(sources) > 1, made.notes)
        setups[source.name] = setup_statements(source, cells)
        asked = [source.key.questions[each] for cell in cells if (each := grade_id(cell)) in source.key.questions]
        cited |= {each.see[0] for each in asked} | {mistake.see[0] for each in asked for mistake in each.mistakes}
        lectures |= lectures_of(course, source.assignment)
        files = key_files_for(source, cells)
        files |= other_files_for(source, [*setups[source.name], *(cell.source for cell in cells)], files)
        for path, content in _with_free_names(cells, files, body).items():
            if made.files.setdefault(path, content) != content:
                raise CourseError(f"{source.name} and an earlier set in the list have different files called {path}.")
        if course.is_exam(source.assignment):
            made.notes.append(f"{source.name} is a paper exam, so {name} is one too, and it is never released.")
            for cell in cells:
                cell.metadata.tags = sorted({*cell.metadata.get("tags", ()), EXAM_TAG})
        body += cells
    if any(path.startswith(f"{KEY}/") for path in made.files):
        made.files[f"{KEY}/__init__.py"] = KEY_INIT.format(name=name).encode()
    cells = [title_cell(name, sources, lectures, cited)]
    cells += [setup_cell(setups)] if any(setups.values()) else []
    cells += checks_cell(sources) if f"{KEY}/__init__.py" in made.files else []
    cells += [*body, *closing_cells(name, sources)]
    metadata = sources[0].notebook.metadata | {LECTURES_KEY: sorted(lectures | cited)}
    made.files[f"{name}.ipynb"] = f"{nbformat.writes(new_notebook(cells=cells, metadata=metadata))}\n".encode()
    return made


def write_set(course: Course, name: str, files: dict[str, bytes]) -> Path:
    """Write a new set into source/, and return its folder. One that cannot be read back is removed again."""
    if len(name) > LONGEST_NAME or not re.fullmatch(r"[A-Za-z0-9]+([-_][A-Za-z0-9]+)*", name):
        raise CourseError(f"{name!r} will not do. Use up to {LONGEST_NAME} letters, digits and hyphens, as in hw1.")
    if name.casefold() in {LECTURES, PRACTICE, *(path.name.casefold() for path in course.source.glob("*"))}:
        raise CourseError(f"The name {name} is taken in this course. Choose another.")
    (folder := course.source / name).mkdir(parents=True)
    try:
        for path, content in files.items():
            write_whole(folder / path, content)
        if NAME_OF_EXAM.search(name):
            tag_as_exam(course, name)
        if has_key(folder):
            text = "\n".join(cell.source for cell in read_notebook(folder / f"{name}.ipynb").cells)
            with using_key(folder) as key:
                for value in PLACEHOLDER.findall(text) + GIVEN.findall(text):
                    if len(owners := [each.name for each in key.problems if value in each.standard.values]) > 1:
                        raise KeyFault(f"{listed(owners)} each name a value {value!r}")
    except BaseException:
        shutil.rmtree(folder)
        raise
    return folder


def _with_free_names(
    cells: list[NotebookNode], files: dict[str, bytes], before: list[NotebookNode]
) -> dict[str, bytes]:
    """Number an answer whose name an earlier set has too, in its cells and in its key. Returns the files."""
    taken = {name for cell in before for name in (cell.get("id"), grade_id(cell))}
    # Only a name with an underscore can be replaced everywhere, as it is no word of a prompt or a hint.
    answers = [
        name for cell in cells if nbgrader_metadata(cell).get("solution") and "_" in (name := grade_id(cell) or "")
    ]
    for name in (name for name in answers if name in taken):
        new, pattern = _free(name, "_", taken), re.compile(rf"\b{name}(?=(_code|_options)?\b)")
        for cell in cells:
            cell.source = pattern.sub(new, cell.source)
            if grade_id(cell):
                cell.id = nbgrader_metadata(cell)["grade_id"] = pattern.sub(new, grade_id(cell) or "")
        files = {
            pattern.sub(new, path): pattern.sub(new, code.decode()).encode() if path.endswith(".py") else code
            for path, code in files.items()
        }
    for cell in cells:
        if grade_id(cell) and grade_id(cell) in taken:
            raise CourseError(f"Two sets in the list have a cell with the id {grade_id(cell)}. Take only one of them.")
        cell.id = _free(cell.get("id", "cell")[:60], "-", taken)
        taken.add(cell.id)
    return files


def _free(name: str, separator: str, taken: set[str | None]) -> str:
    numbered = (f"{name}{separator}{number}" for number in range(2, len(taken) + 3))
    return next(each for each in (name, *numbered) if each not in taken)
