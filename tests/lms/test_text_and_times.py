import random
import re
from datetime import datetime
from urllib.parse import quote

import pytest

from helpers.course.lms.text import file_name, student_id
from helpers.course.lms.times import read_time


@pytest.mark.parametrize(
    "text",
    [
        "Oct 9, 2026 905 PM",
        "October 9, 2026 9_05\u202fp.m.",
        "9 October 2026 2105",
        "Friday, 9 October 2026, 9:05 PM",
        "Freitag, 9. Oktober 2026, 21:05",
        "vendredi 9 octobre 2026, 21 h 05",
        "viernes, 9 de octubre de 2026, 21:05",
        "пятница, 9 октября 2026, 21:05",
        "2026年 10月 9日(金曜日) 21:05",
        "2026年10月9日 星期五 下午9:05",
        "petak, 9. listopada 2026., 21:05",
        "09.10.2026 21:05",
        "2026-10-09T21:05:00",
        "2026-10-09-21-05-00",
    ],
)
def test_a_time_is_read_as_an_lms_or_a_spreadsheet_writes_it(text):
    assert read_time(text) == datetime(2026, 10, 9, 21, 5)


def test_a_french_tuesday_is_not_march():
    assert read_time("mar. 8 déc. 2026 21:05") == datetime(2026, 12, 8, 21, 5)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "-",
        "09/10/2026 21:05",
        "9/10/26 21:05",
        "9. listopada 2026. 21:05",
        "Feb 30, 2026 905 PM",
        "9 October 2026",
        "Oct 9 905 PM",
    ],
)
def test_what_is_not_one_time_is_none(text):
    assert read_time(text) is None


def test_every_minute_of_brightspaces_unpadded_clock():
    for hour in range(24):
        for minute in range(60):
            clock = f"{hour % 12 or 12}{minute:02} {'AM' if hour < 12 else 'PM'}"
            assert read_time(f"Sep 30, 2026 {clock}") == datetime(2026, 9, 30, hour, minute)


def test_any_text_makes_a_safe_and_distinct_id_and_a_safe_file_name():
    rng, taken = random.Random(1), set()
    pieces = [*"aZ9 ._-+*?[]/\\:%#\0\n'é王ßİ🙂\u202e", "..", "con", "NUL"]
    for _ in range(1000):
        text = "".join(rng.choices(pieces, k=rng.choice([0, 1, 2, 5, 200])))
        id = student_id(text, taken)
        assert id not in taken and id == quote(id) == id.lower() and id not in ("con", "nul")
        assert re.fullmatch(r"[a-z0-9]+([-._][a-z0-9]+)*", id)
        taken.add(id)
        name = file_name(text)
        assert re.fullmatch(r'[^<>:"/\\|?*\0\n.][^<>:"/\\|?*\0\n]*', name) and len(name.encode()) < 200
