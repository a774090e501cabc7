"""The instructor's copy of an assignment: its notebooks, their points, and the files beside them."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat
from nbformat import NotebookNode

from helpers.checks.notebook.cells import CHECKS_CELL, TemplateCell, headings, nbgrader_metadata
from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import EXAM_TAG, PRACTICE, Course
from helpers.course.submitted import digest, files_in, printable
from helpers.questions.key_files import KEY_NAMES, has_key

# In a notebook's metadata: the numbers of the lectures that go out with it.
LECTURES_KEY = "pca_course_lectures"
TOTALS = re.compile(r"[\d.]+ points, of which [\d.]+ (?=are marked automatically)")
IMPORT = re.compile(r"^[ \t]*(?:from|import|%run|%load|%aimport)[ \t]+(.+)$", re.MULTILINE)


def read_source(course: Course, assignment: str) -> NotebookNode:
    """Return the assignment's notebook or, if it has several, one that joins them. Those are marked as one."""
    notebooks = read_sources(course, assignment)
    first, *others = notebooks.values()
    if others:
        cells = [
            cell
            for number, (name, notebook) in enumerate(notebooks.items())
            for cell in (heading(number, name), *(joined_cell(number, name, each) for each in notebook.cells))
        ]
        first.cells = nbformat.from_dict(cells)
    return first


def read_sources(course: Course, assignment: str) -> dict[str, NotebookNode]:
    """Read each notebook, by its file's name, with the header and the footer that nbgrader's settings name."""
    notebooks = {path.name: read_notebook(path) for path in course.source_notebooks(assignment)}
    for notebook in notebooks.values():
        notebook.cells = [*_included(course, "header"), *notebook.cells, *_included(course, "footer")]
    return notebooks


def _included(course: Course, end: str) -> list[NotebookNode]:
    name = course.config.IncludeHeaderFooter.get(end)
    if name and not (course.root / name).is_file():
        raise CourseError(f"c.IncludeHeaderFooter.{end} names {name}, but there is no such file in {course.root}.")
    return list(read_notebook(course.root / name).cells) if name else []


def write_cell(course: Course, assignment: str, grade_id: str, text: str) -> None:
    """Replace the text of one cell in source/."""
    paths = course.source_notebooks(assignment)
    for path in paths:
        for cell in (notebook := read_notebook(path)).cells:
            name = nbgrader_metadata(cell).get("grade_id", "")
            if grade_id == (joined_id(path.name, name) if len(paths) > 1 else name):
                cell.source = text
                return write_whole(path, f"{nbformat.writes(notebook)}\n")
    raise CourseError(f"The cell {grade_id} is in a header or a footer. Edit it there.")


def tag_as_exam(course: Course, assignment: str) -> None:
    """Keep the set from students. Every text cell gets the tag, so that it stays with a question that is copied."""
    notebook = read_notebook(path := course.source_notebooks(assignment)[0])
    for cell in (cell for cell in notebook.cells if cell.cell_type == "markdown"):
        cell.metadata.tags = sorted({*cell.metadata.get("tags", ()), EXAM_TAG})
    write_whole(path, f"{nbformat.writes(notebook)}\n")


def read_notebook(path: Path) -> NotebookNode:
    try:
        return nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    except (ValueError, AttributeError, KeyError, TypeError, nbformat.ValidationError) as error:
        raise CourseError(f"{path} is not a readable notebook: {printable(error, 200)}") from error


def source_fingerprint(source: NotebookNode) -> str:
    """Return a digest of the cells. Running the notebook and saving it does not change it."""
    return digest([(cell.cell_type, cell.source, cell.metadata.get("nbgrader")) for cell in source.cells])


def grade_id_order(source: NotebookNode) -> dict[str, int]:
    return {nbgrader_metadata(cell).get("grade_id"): n for n, cell in enumerate(source.cells)}


def total_points(source: NotebookNode) -> float:
    return sum(map(points_of, source.cells), 0.0)


def points_of(cell: NotebookNode) -> float:
    mark = nbgrader_metadata(cell)
    try:
        return float(mark.get("points", 0)) if mark.get("grade") or mark.get("task") else 0.0
    except (TypeError, ValueError):
        raise CourseError(f"The points of the cell {mark.get('grade_id')} are not a number.") from None


def shows_numbers_of_key(course: Course, assignment: str) -> bool:
    """Whether the set has a key, and the cell through which its notebook gets that key's numbers."""
    return has_key(course.source / assignment) and CHECKS_CELL in grade_id_order(read_source(course, assignment))


def lectures_of(course: Course, assignment: str) -> set[int]:
    """Return the numbers of the lectures that go with a set: 2 for `ps2-…`, and those that its notebook lists."""
    notebooks = (read_notebook(path) for path in course.source_notebooks(assignment))
    listed = {number for notebook in notebooks for number in notebook.metadata.get(LECTURES_KEY, ())}
    return listed | {int(number) for number in re.findall(r"^ps(\d+)", assignment)}


def practice_folders(course: Course, assignment: str) -> list[Path]:
    """Return the set's folder in source/practice/ or, if it has a key but no such folder, those of its lectures."""
    if (own := course.source / practice_name(assignment).with_suffix("")).is_dir():
        return [own]
    lectures = lectures_of(course, assignment) if has_key(course.source / assignment) else ()
    return [folder for number in sorted(lectures) for folder in sorted(own.parent.glob(f"{number:02}-*/"))]


def practice_name(assignment: str) -> Path:
    """Return the practice notebook's path in release/: `ps2-pca-by-hand` has `practice/02-pca-by-hand.ipynb`."""
    return Path(PRACTICE, re.sub(r"^ps(\d+)", lambda found: f"{int(found[1]):02}", assignment) + ".ipynb")


def joined_id(file_name: str, grade_id: str) -> str:
    """A cell's grade id in the joined notebook: `squares` of `problem1.ipynb` is `problem1_squares`."""
    stem = re.sub(r"[^\x00-\x7f]", lambda letter: f"u{ord(letter[0]):x}", file_name.removesuffix(".ipynb"))
    return grade_id and re.sub(r"\W", "_", stem) + f"_{grade_id}"


def heading(number: int, file_name: str) -> dict[str, Any]:
    """The cell that opens a notebook's part of the joined one."""
    text = f"## {file_name.removesuffix('.ipynb')}"
    return {"id": f"notebook-{number}", "cell_type": "markdown", "metadata": {}, "source": text}


def joined_cell(number: int, file_name: str, cell: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of the cell, with ids that no other notebook of the assignment has."""
    metadata = dict(cell["metadata"])
    if grade_id := metadata.get("nbgrader", {}).get("grade_id"):
        metadata["nbgrader"] = {**metadata["nbgrader"], "grade_id": joined_id(file_name, grade_id)}
    return {**cell, "metadata": metadata} | ({"id": f"{cell['id'][:60]}-{number}"} if "id" in cell else {})


def fill_points(cells: list[NotebookNode]) -> None:
    """Write the cells' points into the headings and the totals, so that an author states them once."""
    tests = [cell for cell in cells if cell.cell_type == "code" and not nbgrader_metadata(cell).get("solution")]
    totals = {"total": sum(map(points_of, cells)), "automatic": sum(map(points_of, tests))}
    below = 0.0
    for cell in reversed(cells):
        below += points_of(cell)
        if cell.cell_type != "markdown" or nbgrader_metadata(cell).get("solution"):
            continue
        cell.source = TOTALS.sub("{{total}} points, of which {{automatic}} ", cell.source)
        cell.source = re.sub(r"\{\{ ?(total|automatic) ?\}\}", lambda found: f"{totals[found[1]]:g}", cell.source)
        if found := headings(cell.source):
            if below and found[-1]["level"] == "###" and found[-1]["points"]:
                start, end = found[-1].span("points")
                cell.source = cell.source[:start] + in_points(below) + cell.source[end:]
            below = 0.0


def in_points(number: float) -> str:
    """Return “1 point” or “2.5 points”."""
    return f"{number:g} point{'s' * (number != 1)}"


def files_beside(course: Course, assignment: str) -> dict[str, Path]:
    """Return the files in a set's folder by relative name, but for notebooks and editors' backups."""
    found = dict(with_links_followed(course.source / assignment))
    return {name: path for name, path in found.items() if not name.endswith((".ipynb", ".pyc", "~"))}


def with_links_followed(folder: Path, above: tuple[Path, ...] = ()) -> Iterator[tuple[str, Path]]:
    """Yield the folder's files and those that its links lead to. The instructor's links are trusted."""
    yield from files_in(folder, most=None).items()
    for link in sorted(path for path in folder.rglob("*") if path.is_symlink()):
        name = link.relative_to(folder).as_posix()
        if any(part.startswith(".") for part in name.split("/")):
            continue
        if not link.exists():
            raise CourseError(f"{link} is a link to {link.readlink()}, which does not exist.")
        if link.is_file():
            yield name, link
        elif not any(each.is_relative_to(link.resolve()) for each in (*above, link.parent.resolve())):
            inner = with_links_followed(link.resolve(), (*above, link.parent.resolve()))
            yield from ((f"{name}/{each}", path) for each, path in inner)


def students_files(course: Course, assignment: str) -> frozenset[str]:
    """Return the files of which the student's own copy is graded, not the one in source/."""
    return frozenset(
        Path(name).as_posix() for name in course.config.Autograde.get("exclude_overwriting", {}).get(assignment, ())
    )


def for_students(course: Course, files: dict[str, bytes], templates: tuple[TemplateCell, ...]) -> set[str]:
    """Return the names of the files that students get. The key is never among them.

    A module goes out only if something that students see imports it. A data file goes out unless only the hidden
    tests or the key name it.
    """
    ignored = [*KEY_NAMES, *course.config.CourseDirectory.get("ignore", ["feedback"])]
    names = {name for name in files if not any(Path(part).match(each) for part in name.split("/") for each in ignored)}
    modules = {name: content.decode(errors="replace") for name, content in files.items() if name.endswith(".py")}
    seen, shared = "\n".join(template.released for template in templates), set[str]()
    while reached := {name for name in names & modules.keys() - shared if _is_imported(name, seen)}:
        shared |= reached
        seen += "".join(f"\n{modules[name]}" for name in reached)
    unseen = "\n".join(
        [*(template.cell["source"] for template in templates), *(modules[name] for name in modules.keys() - shared)]
    )
    # A model answer may read a file that the prompt only describes.
    seen += "".join(f"\n{template.model}" for template in templates if template.role == "answer")
    return shared | {name for name in names - modules.keys() if _is_named(name, seen) or not _is_named(name, unseen)}


def is_used(name: str, text: str) -> bool:
    """Return whether the text names this file, or imports it if it is a module."""
    return _is_imported(name, text) if name.endswith(".py") else _is_named(name, text)


def _is_imported(name: str, text: str) -> bool:
    module = PurePosixPath(name).parts[0].removesuffix(".py")
    return _is_named(name, text) or any(
        module in re.findall(r"\w+", line.split(" import ")[0]) for line in IMPORT.findall(text)
    )


def _is_named(name: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(PurePosixPath(name).name)}\b", text))
