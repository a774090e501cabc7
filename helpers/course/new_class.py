"""Makes a class folder from the installed course."""

import re
import secrets
from pathlib import Path

from helpers.course.assignment.delivered import note_delivered, parts_of
from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import CONFIG_FILE, LECTURES, Course
from helpers.course.shipped import template
from helpers.course.submitted import files_in
from helpers.questions.variants import Mode

PRIVATE = 0o700


def copy_template(folder: Path, numbers: Mode = "standard", timezone: str = "UTC") -> Course:
    """Copy the installed course into a new, private folder, and give it a secret and these settings."""
    if folder.exists() and not (folder.is_dir() and {path.name for path in folder.iterdir()} <= {".git", ".venv"}):
        raise CourseError(f"{folder} already exists and is not an empty folder. Name a new one.")
    folder.mkdir(PRIVATE, parents=True, exist_ok=True)
    folder.chmod(PRIVATE)
    # The installed sets are released with the standard numbers, which no other class may hand out.
    released = "release" if numbers == "standard" else f"release/{LECTURES}"
    for name in ("source", released, "LICENSE", ".gitignore"):
        copy_plainly(template() / name, folder / name)
    settings = (template() / CONFIG_FILE).read_text(encoding="utf-8")
    for name, value in {"numbers": numbers, "timezone": timezone}.items():
        settings = re.sub(rf"(?m)^(c\.Course\.{name} = ).*", rf'\1"{value}"', settings)
    (folder / CONFIG_FILE).write_text(settings + seed_setting(), encoding="utf-8")
    (folder / "exchange").mkdir()
    course = Course(folder)
    note_delivered(course, parts_of(course.source))
    return course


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
    return (
        "\n# Own numbers follow from this secret. Keep it from students, and do not change it during a term.\n"
        f'c.Course.seed = "{secrets.token_hex(16)}"\n'
    )
