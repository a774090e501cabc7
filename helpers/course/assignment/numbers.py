"""Which numbers a class works on, and the guard that keeps them still once work has come in."""

import json
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import CONFIG_FILE, STATE, Course
from helpers.course.submissions.handed_in import digest, submitters
from helpers.reference.dealing import Dealing, Mode
from helpers.reference.shipped import KEY_FILE


def dealing_of(course: Course, assignment: str) -> Dealing:
    """As the settings ask. Refused if the work that has come in was done on other numbers."""
    released = _released(course).get(assignment)
    dealing = _as_set(course, assignment, unless_named=released["mode"] if released else "class")
    if released is None:
        return dealing
    pins = released.pop("pins", {})
    if released == _summary(dealing):
        return replace(dealing, pins=pins)
    if submitters(course, assignment):
        remedy = (
            f"Put c.Course.seed back to what it was in {CONFIG_FILE}"
            if released["mode"] == dealing.mode
            else f'Set c.Course.numbers to "{released["mode"]}" for it in {CONFIG_FILE}'
        )
        raise CourseError(
            f"{assignment} has submissions, so its numbers cannot change. {remedy}. "
            'A mode can be chosen set by set, as in c.Course.numbers = {"ps3": "student"}.'
        )
    return dealing


def remember_dealing(course: Course, assignment: str, dealing: Dealing) -> None:
    released = _released(course) | {assignment: _summary(dealing) | {"pins": dealing.pins}}
    write_whole(_path(course), json.dumps({"format": 1, "assignments": released}))


def _as_set(course: Course, assignment: str, unless_named: Mode) -> Dealing:
    setting = course.config.Course.get("numbers", "standard")
    modes: dict[str, Mode] = setting if isinstance(setting, dict) else {assignment: setting}
    for chosen in modes.values():
        if chosen not in get_args(Mode):
            raise CourseError(
                f'c.Course.numbers in {CONFIG_FILE} must be "standard", "class" or "student", or a dictionary that '
                f"gives one of those for each set; it has {chosen!r}."
            )
    mode = next((mode for name, mode in modes.items() if course.assignments([name]) == [assignment]), unless_named)
    if mode == "standard" or not (course.source / assignment / KEY_FILE).is_file():
        return Dealing()
    seed = course.config.Course.get("seed", "")
    if not isinstance(seed, str | int) or not str(seed):
        raise CourseError(
            f'Own numbers need the class\'s secret: c.Course.seed = "…" in {CONFIG_FILE}. `course update` adds one.'
        )
    return Dealing(mode, f"{seed}/{assignment}")


def _summary(dealing: Dealing) -> dict[str, Any]:
    return {"mode": dealing.mode, "seed": digest(dealing.secret)}


def _path(course: Course) -> Path:
    return course.root / STATE / "numbers.json"


def _released(course: Course) -> dict[str, dict[str, Any]]:
    try:
        return dict(json.loads(_path(course).read_bytes())["assignments"])
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{_path(course)} is damaged. Restore it from your backup.") from error
