"""No released text depends on the last bits of a float, in which processors differ."""

import numpy as np

from helpers.questions.typeset import tex


def test_a_half_rounds_away_from_zero_whatever_its_last_bits():
    rng = np.random.default_rng(0)
    for whole, decimals in zip(rng.integers(1, 10**5, 500), rng.integers(0, 6, 500).tolist(), strict=True):
        half = (whole + 0.5) / 10**decimals
        printed = {tex(half * (1 + bits * np.finfo(float).eps), decimals) for bits in range(-50, 51, 10)}
        assert printed == {f"{(whole + 1) / 10**decimals:.{decimals}f}"}


def test_zero_has_no_sign():
    assert [tex(-1e-17), tex(-1e-17, 2)] == ["0", "0.00"]
