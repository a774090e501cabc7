"""The times that an LMS writes, in the instructor's language and the course's time zone."""

import re
from collections import defaultdict
from datetime import UTC, datetime
from functools import cache
from zoneinfo import ZoneInfo

from babel.dates import get_month_names

from helpers.course.lms.text import printable, words

LANGUAGES = "en ca cs da de el es fi fr he hu id it nb nl pl pt ro ru sv tr uk"
CLOCK = re.compile(
    r"(?<![\d:./-])(?P<hour>\d\d?)(?: ?h ?|[:._]?)(?P<minute>\d\d)(?:[:.](?P<second>\d\d))?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?|uhr|h)?$"
)


def read_time(text: str) -> datetime | None:
    """A wall-clock time, or None for what is no time or could be two, such as 03/04/2026."""
    text = re.sub(r"(?<=\d)t(?=\d)", " ", printable(text).casefold())
    if numeric := re.fullmatch(r"(\d{4})-(\d\d)-(\d\d)-(\d\d)-(\d\d)-(\d\d)", text):
        text = "{}-{}-{} {}:{}:{}".format(*numeric.groups())
    clock = CLOCK.search(text)
    if not clock or not (day := _day(text[: clock.start()])):
        return None
    hour = int(clock["hour"])
    if clock["half"] and hour <= 12:
        hour = hour % 12 + (12 if clock["half"] == "p" else 0)
    try:
        return datetime(*day, hour, int(clock["minute"]), int(clock["second"] or 0))
    except ValueError:
        return None


def is_moodles_english(text: str) -> bool:
    """Tell whether this is a time like `Friday, 9 October 2026, 9:05 PM`."""
    try:
        datetime.strptime(text, "%A, %d %B %Y, %I:%M %p")
    except ValueError:
        return False
    return True


def _day(text: str) -> tuple[int, int, int] | None:
    numbers = [int(digits) for digits in re.findall(r"\d{1,9}", text)]
    if len(numbers) == 3 and numbers[0] > 1900:
        return numbers[0], numbers[1], numbers[2]
    if len(numbers) == 3 and numbers[2] > 1900:
        low, high = sorted(numbers[:2])
        if re.search(r"\d\. ?\d+\. ?\d{4}", text):  # With dots, the day always comes first.
            return numbers[2], numbers[1], numbers[0]
        return (numbers[2], low, high) if high > 12 or high == low else None
    if len(numbers) == 2 and max(numbers) > 1900:
        for languages in ("en", LANGUAGES):
            months = {month for word in words(text).split() for month in _months(languages).get(word, ())}
            if len(months) == 1:
                return max(numbers), months.pop(), min(numbers)
    return None


@cache
def _months(languages: str) -> dict[str, set[int]]:
    months = defaultdict(set, sept={9})
    for language in languages.split():
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("wide", "stand-alone", locale=language),
            get_month_names("abbreviated", locale=language),
        ):
            for month, name in names.items():
                months[words(name.replace("’", " ")).split()[-1]].add(month)
    return months


def to_utc(time: datetime, zone: ZoneInfo) -> datetime:
    """Where a change of the clocks leaves two readings, the earlier: the doubt never makes work late."""
    return min(time.replace(tzinfo=zone, fold=fold).astimezone(UTC) for fold in (0, 1))


def clocks_change(time: datetime, zone: ZoneInfo) -> bool:
    return time.replace(tzinfo=zone, fold=0).utcoffset() != time.replace(tzinfo=zone, fold=1).utcoffset()
