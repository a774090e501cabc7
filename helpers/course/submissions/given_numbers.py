"""Whether a notebook gave its student the numbers that it is now marked on."""

import re
from contextlib import suppress

from helpers.checks import CheckFailed
from helpers.checks.rebuilding.cells import Cell
from helpers.checks.worksheet import Worksheet, is_close
from helpers.course.assignment.model import CHECKS_CELL, ProblemSet

PACKED = re.compile(r'load_worksheet\("([\w+/=]+)"\)')


def doubts_about_numbers(cells: list[Cell], problem_set: ProblemSet) -> list[str]:
    ours = problem_set.worksheet
    released = "".join(slot.released for slot in problem_set.slots if slot.grade_id == CHECKS_CELL)
    for packed in {packed for cell in cells for packed in PACKED.findall(cell.text) if packed not in released}:
        with suppress(CheckFailed, TypeError, AttributeError):  # A damaged cell shows nothing about the numbers.
            theirs = Worksheet.unpack(packed)
            tables = ((theirs.texts, ours.texts), (theirs.values, ours.values))
            if theirs.salt != ours.salt or any(
                not is_close(old[name], new[name]) for old, new in tables for name in old.keys() & new.keys()
            ):
                return ["This notebook is of another release, whose questions had other numbers than it was marked on."]
    return []
