"""A later step on paper may follow from the student's own earlier one."""

import pytest

from helpers.checks import CheckFailed
from tests.shipped_keys import shipped_key

ps1, ps2 = map(shipped_key, ("ps1", "ps2"))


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


def test_a_wrong_method_that_lands_near_what_follows_from_an_earlier_mistake_is_refused():
    vif, own = ps1.seedlings_vif, [[5, -1], [-1, 10]]
    vif.check(1.02, lambda: own)
    with pytest.raises(CheckFailed) as failure:
        vif.check(1 / (1 - (1 / 50) ** 2), lambda: own)
    assert failure.value.mistake == "r_over_variances"
