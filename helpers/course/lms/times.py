"""Reads the times that an LMS writes or an instructor types, in their language and the course's time zone."""

import calendar
import re
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Any
from zoneinfo import ZoneInfo

from helpers.course.errors import CourseError
from helpers.course.lms.text import printable

# These spare most classes the seconds that it takes to load every language.
FORMATS = (
    "%A, %d %B %Y, %I:%M %p",
    *("%b %d, %Y %I:%M %p", "%B %d, %Y %I:%M %p", "%d %B %Y %H:%M", "%d %B %Y, %I:%M %p"),
    *("%Y-%m-%d-%H-%M-%S", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S"),
    *("%Y-%m-%dT%H:%M", "%Y-%m-%d %I:%M %p", "%Y/%m/%d %H:%M", "%A %d %B %Y at %H:%M"),
)
LANGUAGES = "en ar bg ca cs da de el es et fi fr gl he hr hu id it ja ko nb nl pl pt ro ru sk sl sv tr uk vi zh"
# A file's name cannot hold a colon, so Brightspace writes 905 PM or 9_05 p.m.
CLOCK = re.compile(r"(?<= )(\d\d?)(?: ?h ?|[:._]?)(\d\d(?::\d\d)?) ?(?:([ap])\.? ?m\.?|uhr|h)?$", re.IGNORECASE)
NUMERIC = re.compile(r"(\d\d?)([-./]) ?(\d\d?)\2 ?(\d{4})\.?,? (.+)")
MAX_LENGTH = 100


@cache
def read_time(text: str) -> datetime | None:
    """Read a wall-clock time.

    Args:
        text: A date and a time of day, in any of `LANGUAGES`.

    Returns:
        None for what is no time or could be two, such as `03/04/2026 21:05`.

    Example:
        `read_time("Oct 9, 2026 905 PM")` is `datetime(2026, 10, 9, 21, 5)`.
    """
    text = CLOCK.sub(lambda clock: f"{clock[1]}:{clock[2]}" + (f" {clock[3]}m" if clock[3] else ""), printable(text))
    if numeric := NUMERIC.fullmatch(text):
        day, month = int(numeric[1]), int(numeric[3])
        if numeric[2] != ".":  # With dots, the day always comes first.
            month, day = sorted((day, month))
            if month != day <= 12:
                return None
        text = f"{numeric[4]}-{month:02}-{day:02} {numeric[5]}"
    for format in FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text, format)
    has_year_and_clock = re.search(r"(?<!\d)20\d\d(?!\d)", text) and re.search(r"\d:\d\d", text)
    return _in_any_language(text) if has_year_and_clock and len(text) <= MAX_LENGTH else None


def typed_time(text: str, zone: ZoneInfo, latest: bool = False) -> datetime:
    """Read a time that the instructor typed, and return it in UTC without a zone.

    Args:
        text: A date with its year, and a time of day. Anything ambiguous is refused.
        zone: The class's time zone.
        latest: Where a change of the clocks leaves two readings, take the later.

    Example:
        `typed_time("1 March 2030 5pm", ZoneInfo("Europe/Brussels"))` is `datetime(2030, 3, 1, 16, 0)`.
    """
    shown, advice = f"“{printable(text)}”", 'Write it like "2030-03-01 17:00".'
    spelt = re.sub(r"(?i)(?<= )(\d\d?) ?([ap]\.?m\.?)$", r"\1:00 \2", printable(text))
    if (numeric := NUMERIC.fullmatch(spelt)) and 12 >= int(numeric[1]) != int(numeric[3]) <= 12:
        raise CourseError(f"{shown} is ambiguous, as the day and the month could be either way round. {advice}")
    if re.search(r"(?i)\b12:00 ?[ap]\.?m|\b24:00", spelt):
        raise CourseError(f"{shown} is easily misread. Write 12:00 for noon, or 23:59 for the end of that day.")
    if not (local := read_time(spelt)) or not 2000 <= local.year < 2100:
        raise CourseError(f"{shown} is not one date, with its year, and a time of day in {zone}. {advice}")
    weekdays = {day for day in calendar.day_name if re.search(rf"(?i)\b({day}|{day[:3]})\b", spelt)}
    if weekdays - {f"{local:%A}"}:
        raise CourseError(f"{shown} names the wrong day of the week: {local:%Y-%m-%d} is a {local:%A}.")
    return to_utc(local, zone, latest).replace(tzinfo=None)


def _in_any_language(text: str) -> datetime | None:
    """Read a time, or return None if two languages disagree: `listopada` is October or November."""
    readings = {parser.get_date_data(text).date_obj for parser in _parsers()} - {None}
    return time if len(readings) == 1 and not (time := readings.pop()).tzinfo else None


@cache
def _parsers() -> list[Any]:
    from dateparser import DateDataParser

    settings: Any = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return [DateDataParser(languages=[language], settings=settings) for language in LANGUAGES.split()]


def to_utc(time: datetime, zone: ZoneInfo, latest: bool = False) -> datetime:
    """Convert a local time to UTC. If a change of the clocks leaves two readings, take the earlier or the `latest`."""
    readings = [time.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1)]
    return max(readings) if latest else min(readings)


def clocks_change(time: datetime, zone: ZoneInfo) -> bool:
    """Whether this local time is skipped or repeated by a change of the clocks."""
    return time.replace(tzinfo=zone, fold=0).utcoffset() != time.replace(tzinfo=zone, fold=1).utcoffset()
