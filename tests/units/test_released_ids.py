"""Gradebooks and students' notebooks are keyed by these names, so none that was released may go."""

import json
from pathlib import Path

import pytest

from helpers.course.assignment.source import read_source
from tests.units.local_run import COURSE, grading

RELEASED = json.loads(Path(__file__).with_name("released_ids.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("assignment", RELEASED)
def test_every_released_grade_id_is_still_there(assignment):
    present = {grading(cell).get("grade_id") for cell in read_source(COURSE, assignment).cells}
    assert set(RELEASED[assignment]) - present == set()
