"""A later step on paper may follow from the student's own earlier one."""

import pytest

from helpers.checks import CheckFailed
from helpers.reference import ps2


def passes(score, loading):
    try:
        ps2.score_a.check(score, loading)
    except CheckFailed:
        return False
    return True


@pytest.mark.parametrize(
    ("loading", "score", "expected"),
    [
        ([0.6, -0.8], 9, True),
        ([-0.6, 0.8], -9, True),
        ([-0.6, 0.8], 9, False),
        ([3, -4], 45, True),
        ([3, -4], 9, True),
        ([3, -4], 44, False),
        ([0, 0], 0, False),
        (..., -9, True),
    ],
)
def test_a_score_goes_with_the_students_own_loadings(loading, score, expected):
    assert passes(score, lambda: loading) == expected


def test_a_missing_earlier_answer_costs_nothing():
    assert passes(9, lambda: eval("never_defined"))
