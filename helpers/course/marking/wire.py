"""Validates the JSON that the marking page sends, to the server or in an assistant's file."""

from typing import Any, TypeVar

from helpers.course.errors import CourseError
from helpers.course.gradebook.manual.markings import Marking

LONGEST_TEXT = 20_000
MOST_POINTS = 10_000
Expected = TypeVar("Expected")


def field(data: Any, name: str, kind: type[Expected]) -> Expected:
    if not isinstance(data, dict) or not isinstance(value := data.get(name), kind):
        raise CourseError(f"“{name}” is missing or of the wrong kind.")
    return value


def text(data: Any, name: str) -> str:
    if len(value := field(data, name, str)) > LONGEST_TEXT:
        raise CourseError(f"“{name}” is longer than {LONGEST_TEXT:,} characters.")
    return value.encode(errors="replace").decode()


def number(data: Any, name: str) -> float:
    value = data.get(name) if isinstance(data, dict) else None
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= MOST_POINTS:
        raise CourseError(f"“{name}” must be a number between −{MOST_POINTS:,} and {MOST_POINTS:,}.")
    return float(value)


def marking(data: Any, name: str) -> Marking:
    given = field(data, name, dict)
    points = None if given.get("points") is None else number(given, "points")
    items = None if given.get("items") is None else tuple(sorted(set(map(str, field(given, "items", list)))))
    return Marking(points, items, 0.0 if items is None else number(given, "adjustment"), text(given, "comment"))
