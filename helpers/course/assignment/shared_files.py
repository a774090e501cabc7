"""Which of the files beside a source notebook go to students, and which stay with the instructor."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from helpers.course.assignment.model import TemplateCell
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.submitted import files_in
from helpers.questions.key_files import KEY_NAMES

IMPORT = re.compile(r"^[ \t]*(?:from|import|%run|%load|%aimport)[ \t]+(.+)$", re.MULTILINE)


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
