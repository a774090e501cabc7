"""Which of the files beside a source notebook go to students, and which stay with the instructor."""

import re
from pathlib import Path, PurePosixPath

from helpers.course.assignment.model import Slot
from helpers.course.folder import Course
from helpers.course.submissions.handed_in import files_in
from helpers.reference.shipped import KEY_FILE

IMPORT = re.compile(r"^[ \t]*(?:from|import|%run|%load|%aimport)[ \t]+(.+)$", re.MULTILINE)


def files_beside(course: Course, assignment: str) -> dict[str, Path]:
    found = files_in(course.source / assignment, most=None)
    return {name: path for name, path in found.items() if not name.endswith((".ipynb", ".pyc", "~"))}


def for_students(course: Course, files: dict[str, bytes], slots: tuple[Slot, ...]) -> set[str]:
    """Code goes out only if something that students see names it; data, unless only what they do not see names it."""
    ignored = [KEY_FILE, *course.config.CourseDirectory.get("ignore", ["feedback"])]
    names = {name for name in files if not any(Path(part).match(each) for part in name.split("/") for each in ignored)}
    modules = {name: content.decode(errors="replace") for name, content in files.items() if name.endswith(".py")}
    seen, shared = "\n".join(slot.released for slot in slots), set[str]()
    while reached := {name for name in names & modules.keys() - shared if _is_imported(name, seen)}:
        shared |= reached
        seen += "".join(f"\n{modules[name]}" for name in reached)
    unseen = "\n".join([*(slot.cell["source"] for slot in slots), *(modules[name] for name in modules.keys() - shared)])
    # A model answer may read a file that the prompt only describes.
    seen += "".join(f"\n{slot.model}" for slot in slots if slot.role == "answer")
    return shared | {name for name in names - modules.keys() if _is_named(name, seen) or not _is_named(name, unseen)}


def _is_imported(name: str, text: str) -> bool:
    module = PurePosixPath(name).parts[0].removesuffix(".py")
    return _is_named(name, text) or any(
        module in re.findall(r"\w+", line.split(" import ")[0]) for line in IMPORT.findall(text)
    )


def _is_named(name: str, text: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(PurePosixPath(name).name)}\b", text))
