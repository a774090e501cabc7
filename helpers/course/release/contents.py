"""What release/ should hold, and how that differs from what it does hold."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from tqdm import tqdm

from helpers.checks import CheckFailed
from helpers.checks.check_data import PACKED, CheckData, is_close
from helpers.checks.notebook.cells import cells_in
from helpers.checks.notebook.manifest import manifest_in
from helpers.course.assignment.read import read_problem_set
from helpers.course.assignment.source import lectures_of, practice_name, read_notebook
from helpers.course.assignment.student_version import released_notebook
from helpers.course.errors import CourseError
from helpers.course.folder import EXAM_TAG, LECTURES, PRACTICE, Course, holds_exam
from helpers.course.release.lectures import is_same_lecture, with_chosen_asides, with_outputs
from helpers.course.release.practice import REVIEW, practice_notebook, review_notebook
from helpers.course.release.r_scripts import r_files
from helpers.course.submitted import files_in

Files = dict[Path, bytes]
"""Contents by path within release/."""
FINGERPRINTS = re.compile(r'("(checksum|outline)": "|# outline |image/png;base64,|load_worksheet\(\\")[\w+/=]+')


def lecture_names(course: Course, assignments: list[str]) -> list[str]:
    """Return the files in lectures/ that go out with these sets: all but the lectures of other `ps` sets."""

    def units(names: list[str], pattern: str) -> set[int]:
        return {int(found[1]) for name in names if (found := re.match(pattern, name))}

    withheld = units(course.assignments(), r"ps(\d+)").difference(*(lectures_of(course, each) for each in assignments))
    return [name for name in files_under(course.source / LECTURES) if not units([name], r"(\d+)") & withheld]


def files_under(folder: Path) -> dict[str, Path]:
    return {name: path for name, path in files_in(folder, most=None).items() if not name.endswith("~")}


def changes(course: Course, assignments: list[str], lectures: list[str], is_whole: bool) -> dict[Path, bytes | None]:
    """Return the new content of each file of release/ that must change, and None for each that must go.

    With `is_whole`, every file that is not wanted goes. Otherwise other sets' files stay.
    """
    wanted = problem_set_files(course, assignments) | _lecture_files(course, lectures)
    for path, content in wanted.items():
        _refuse_exam(path, content)
    present = {Path(name): path for name, path in files_under(course.release).items()}
    # A set that was deleted from source/, or that has become an exam, is taken back. So is a deleted lecture.
    gone = {path.parts[0] for path in present if len(path.parts) > 1} - {LECTURES, PRACTICE, *course.assignments()}
    assignments = [*assignments, *gone]
    deleted = {path for path in present if path.match(f"{LECTURES}/*.ipynb") and not (course.source / path).exists()}
    practice = set(map(practice_name, assignments))
    if {path for path in present if path.match(f"{PRACTICE}/*.ipynb")} <= {*practice, REVIEW}:
        practice.add(REVIEW)  # It goes with the last practice notebook.
    stray: dict[Path, bytes | None] = {
        path: None
        for path in present.keys() - wanted.keys()
        if is_whole or path.parts[0] in assignments or path in practice | deleted
    }
    return stray | {
        path: new for path, new in wanted.items() if path not in present or present[path].read_bytes() != new
    }


def _refuse_exam(path: Path, content: bytes) -> None:
    if holds_exam(content):
        raise CourseError(f"Nothing was released, as {path} has a cell tagged `{EXAM_TAG}`. Move it out of there.")


def problem_set_files(course: Course, assignments: list[str]) -> Files:
    """Return the released notebooks, practice notebooks and data files of these sets."""
    files: Files = {}
    for assignment in assignments and course.assignments(assignments):  # It refuses an exam.
        problem_set = read_problem_set(course, assignment)
        files |= {Path(assignment, name): content for name, content in problem_set.files.items()}
        for notebook in problem_set.each_notebook:
            path = Path(assignment, notebook.file_name)
            files[path] = _kept_if_same(released_notebook(notebook), course.release / path, _is_same_set)
        if practice := practice_notebook(course, problem_set):
            path = practice_name(assignment)
            files |= {path.parent / name: content for name, content in problem_set.files.items()}
            files[path] = _kept_if_same(practice, course.release / path, _is_same_set)
            files[REVIEW] = f"{nbformat.writes(review_notebook())}\n".encode()
    return files


def _lecture_files(course: Course, names: list[str]) -> Files:
    files: Files = {}
    for name in tqdm(names, desc="Running lectures", unit="lecture", leave=False, disable=None):
        path = Path(LECTURES, name)
        _refuse_exam(path, (course.source / path).read_bytes())
        if path.suffix == ".ipynb":
            fresh = with_chosen_asides(course, with_outputs(course.source / path))
            files[path] = _kept_if_same(fresh, course.release / path, is_same_lecture)
            files = {Path(LECTURES, file): content for file, content in r_files(fresh, name).items()} | files
        else:
            files[path] = (course.source / path).read_bytes()
    return files


def _kept_if_same(fresh: NotebookNode, released: Path, is_same: Callable[[NotebookNode, NotebookNode], bool]) -> bytes:
    """Return the released file if it says the same as the fresh notebook, so that a rebuild changes nothing."""
    with suppress(CourseError, CheckFailed, FileNotFoundError):
        if is_same(fresh, read_notebook(released)):
            return released.read_bytes()
    return f"{nbformat.writes(fresh)}\n".encode()


def _is_same_set(one: NotebookNode, other: NotebookNode) -> bool:
    """Compare two builds of a notebook, ignoring what differs between machines: compression, last digits, pixels."""
    texts = [str(nbformat.writes(notebook)) for notebook in (one, other)]
    sources = ["\n".join(cell.source for cell in notebook.cells) for notebook in (one, other)]
    recorded = [[vars(CheckData.unpack(packed)) for packed in PACKED.findall(source)] for source in sources]
    manifests = [manifest_in(each.metadata, cells_in(each)) for each in (one, other)]
    if len({manifest and manifest.pack() for manifest in manifests}) > 1:
        return False
    return len({FINGERPRINTS.sub("", text) for text in texts}) == 1 and is_close(*recorded)
