"""Makes a class folder from the installed course, or from an earlier class."""

import ast
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from helpers.course.assignment.delivered import note_delivered, parts_of
from helpers.course.assignment.source import with_links_followed
from helpers.course.errors import CourseError
from helpers.course.files import delete, write_whole
from helpers.course.folder import CONFIG_FILE, LECTURES, Course
from helpers.course.shipped import template
from helpers.course.store.state import read_state
from helpers.course.submitted import files_in
from helpers.questions.variants import Mode

PRIVATE = 0o700
MAY_EXIST = {".git", ".venv"}
SEED_COMMENT = "# Own numbers follow from this secret. Keep it from students, and do not change it during a term."


@contextmanager
def new_folder(folder: Path) -> Iterator[None]:
    """Make a private folder, and empty it again if the body fails."""
    if folder.exists() and not (folder.is_dir() and {path.name for path in folder.iterdir()} <= MAY_EXIST):
        raise CourseError(f"{folder} already exists and is not an empty folder. Name a new one.")
    folder.mkdir(PRIVATE, parents=True, exist_ok=True)
    folder.chmod(PRIVATE)
    try:
        (folder / "exchange").mkdir()
        yield
    except BaseException:
        for path in (each for each in folder.iterdir() if each.name not in MAY_EXIST):
            delete(path)
        raise


def copy_template(folder: Path, numbers: Mode = "standard", timezone: str = "UTC") -> Course:
    """Copy the installed course into a new, private folder, and give it a secret and these settings."""
    with new_folder(folder):
        # The installed sets are released with the standard numbers, which no other class may hand out.
        released = "release" if numbers == "standard" else f"release/{LECTURES}"
        for name in ("source", released, "LICENSE", ".gitignore"):
            copy_plainly(template() / name, folder / name)
        settings = (template() / CONFIG_FILE).read_text(encoding="utf-8")
        for name, value in {"numbers": numbers, "timezone": timezone}.items():
            settings = re.sub(rf"(?m)^(c\.Course\.{name} = ).*", rf'\1"{value}"', settings)
        (folder / CONFIG_FILE).write_text(settings + seed_setting(), encoding="utf-8")
        course = Course(folder)
        note_delivered(course, parts_of(course.source))
    return course


def copy_class(old: Course, folder: Path) -> list[str]:
    """Copy a class's source/ and settings into an empty folder, with a new secret. Returns the settings that changed.

    Students, dates and marks are in the gradebook and in other folders, and so stay behind.
    """
    for path in (*old.root.glob("*.py"), *old.root.glob("LICENSE"), *old.root.glob(".gitignore")):
        copy_plainly(path, folder / path.name)
    changes = _settings_to_change(Course(folder))
    text = (folder / CONFIG_FILE).read_text(encoding="utf-8").replace(f"\n{SEED_COMMENT}\n", "")
    lines = text.split("\n")
    for node in reversed(ast.parse(text).body):
        if isinstance(node, ast.Assign) and (name := ast.unparse(node.targets[0])) in {*changes, "c.Course.seed"}:
            lines[node.lineno - 1 : node.end_lineno] = [f"{name} = {value}"] if (value := changes.get(name)) else []
    lines += [line for name, value in changes.items() if value and (line := f"{name} = {value}") not in lines]
    write_whole(folder / CONFIG_FILE, "\n".join(lines).rstrip() + "\n" + seed_setting())
    if stuck := _settings_to_change(course := Course(folder)):
        raise CourseError(f"A new class cannot keep {', '.join(stuck)}. Set it on a line of its own in {CONFIG_FILE}.")
    # Linked files become copies, and those of a read-only archive become writable.
    for name, path in with_links_followed(old.source):
        copy_plainly(path, course.source / name)
    note_delivered(course, read_state(old, "delivered"))
    return [f"{name} = {value}" if value else f"{name} is left out" for name, value in changes.items()]


def _settings_to_change(course: Course) -> dict[str, str]:
    """Return the settings that would tie a copy to the old class, each with its new value, or "" to drop it."""
    changes, directories = {}, course.config.CourseDirectory
    places = {f"c.CourseDirectory.{name}": directories[name] for name in directories if name.endswith("_directory")}
    places["c.CourseDirectory.db_url"] = "/" if "://" in (url := course.db_url.removeprefix("sqlite:///")) else url
    places["c.CourseDirectory.root"] = course.configured_root
    for name, place in places.items():
        if not Path(course.root, place).resolve().is_relative_to(course.root):
            changes[name] = ""
    changes |= {f"c.CourseDirectory.{name}": "" for name in ("db_students", "db_assignments") if name in directories}
    # Last year's submissions lie in a shared exchange under the course's id.
    if not Path(course.root, course.config.Exchange.get("root", "")).resolve().is_relative_to(course.root):
        changes["c.Exchange.root"] = repr(str(course.root / "exchange"))
    if course.config.Course.get("numbers", "standard") == "standard":
        changes["c.Course.numbers"] = '"class"'
    return changes


def copy_plainly(original: Path, copy: Path) -> None:
    """Make `copy` hold what this file or folder holds, without the permissions of a read-only installation."""
    if original.is_file():
        write_whole(copy, original.read_bytes())
        return
    files = files_in(original, most=None)
    # Old files go first, so that a killed run never leaves a key.py beside a key/.
    for name, path in files_in(copy, most=None).items():
        if name not in files:
            path.unlink()
    for name, path in files.items():
        write_whole(copy / name, path.read_bytes())


def seed_setting() -> str:
    """Return the lines that give a class a new secret."""
    return f'\n{SEED_COMMENT}\nc.Course.seed = "{secrets.token_hex(16)}"\n'
