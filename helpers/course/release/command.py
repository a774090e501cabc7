"""Build release/ and the students' zip."""

import shutil
from argparse import ArgumentParser, Namespace
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from tqdm import tqdm

from helpers.course.assignment.student_version import read_notebook, student_version
from helpers.course.errors import CourseError
from helpers.course.folder import LECTURES, Course
from helpers.course.release.lectures import is_same_lecture, with_chosen_asides, with_outputs

Files = dict[Path, bytes]
"""Contents by path within release/."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("assignments", nargs="*", metavar="ASSIGNMENT", help="with its lecture; default: all")
    parser.add_argument("--check", action="store_true", help="change nothing; fail if release/ is out of date")


def run(course: Course, args: Namespace) -> int:
    assignments = course.assignments(args.assignments)
    scope = _scope(course, assignments) if args.assignments else None
    wanted = problem_set_files(course, assignments) | _lecture_files(course, scope)
    present = _files(course.release, scope)
    drifted = sorted(path for path in wanted.keys() | present.keys() if wanted.get(path) != present.get(path))
    if args.check:
        if drifted:
            listing = "".join(f"\n  {path.as_posix()}" for path in drifted)
            raise CourseError(f"release/ differs from what source/ gives. Run `course release`.{listing}")
        print("release/ is up to date.")
        return 0
    if drifted:
        _replace(course, {path: wanted.get(path) for path in drifted})
    print(f"release/ is up to date; files changed: {len(drifted)}.")
    print(f"For students: {publish(course, assignments)}")
    return 0


def publish(course: Course, assignments: list[str]) -> Path:
    """Enter released assignments in the gradebook, and zip them for students."""
    from helpers.course.gradebook.sync import sync_assignment
    from helpers.course.release.bundle import build_zip

    for assignment in assignments:
        sync_assignment(course, assignment)
    return build_zip(course, assignments)


def problem_set_files(course: Course, assignments: list[str]) -> Files:
    files = _files(course.source, {Path(assignment) for assignment in assignments})
    for assignment in assignments:
        path = course.source_notebook(assignment).relative_to(course.source)
        files[path] = _as_bytes(student_version(course, assignment))
    return files


def _lecture_files(course: Course, scope: set[Path] | None) -> Files:
    files = _files(
        course.source, {Path(LECTURES)} if scope is None else {p for p in scope if p.parent.name == LECTURES}
    )
    notebooks = [path for path in files if path.suffix == ".ipynb"]
    for path in tqdm(notebooks, desc="Running lectures", unit="lecture", leave=False, disable=None):
        fresh, released = with_chosen_asides(course, with_outputs(course.source / path)), course.release / path
        try:
            unchanged = is_same_lecture(fresh, read_notebook(released))
        except (CourseError, FileNotFoundError):
            unchanged = False
        files[path] = released.read_bytes() if unchanged else _as_bytes(fresh)
    return files


def _scope(course: Course, assignments: list[str]) -> set[Path]:
    """The assignments' folders and their lectures: `02-name` goes with `ps2-name`."""
    topics = {assignment.partition("-")[2] for assignment in assignments}
    lectures = [path for path in (course.source / LECTURES).glob("*.ipynb") if path.stem.partition("-")[2] in topics]
    return {Path(assignment) for assignment in assignments} | {path.relative_to(course.source) for path in lectures}


def _files(folder: Path, scope: set[Path] | None) -> Files:
    paths = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        path: (folder / path).read_bytes()
        for path in paths
        if (scope is None or scope.intersection([path, *path.parents]))
        and not any(part.startswith(".") or part == "__pycache__" for part in path.parts)
    }


def _as_bytes(notebook: nbformat.NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def _replace(course: Course, changes: dict[Path, bytes | None]) -> None:
    """Build the new release beside the old one and swap them, so that a failure leaves the old one whole."""
    course.release.mkdir(exist_ok=True)
    with TemporaryDirectory(dir=course.root, prefix=".release-") as scratch:
        new, old = Path(scratch, "new"), Path(scratch, "old")
        shutil.copytree(course.release, new)
        for path, content in changes.items():
            (new / path).unlink(missing_ok=True)
            if content is not None:
                (new / path).parent.mkdir(parents=True, exist_ok=True)
                (new / path).write_bytes(content)
        for folder in new.iterdir():
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
        try:
            course.release.rename(old)
            new.rename(course.release)
        finally:
            if not course.release.exists():
                old.rename(course.release)
