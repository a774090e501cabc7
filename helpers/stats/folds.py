"""Folds for cross-validation, drawn with R's random numbers. Rows are counted from 0, as `.iloc` counts them."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.inputs import explains_r_arguments, listed, whole_number

ONE_A_ROW = " (the number of rows)"


@explains_r_arguments
def cvsegments(n: int, k: int, seed: int | None = None) -> list[np.ndarray]:
    """Split n rows at random into k folds for cross-validation.

    Args:
        n: The number of rows.
        k: The number of folds. Their sizes differ by at most 1.
        seed: With a seed, these are the folds of R's `set.seed(seed); pls::cvsegments(n, k)`, less 1.

    Returns:
        A list of k arrays of row positions, counted from 0.

    >>> from helpers import cvsegments
    >>> [rows.tolist() for rows in cvsegments(6, 3, seed=1)]
    [[0, 5], [3, 1], [2, 4]]
    """
    n = whole_number(n, "n", 2, 10**8)
    k = whole_number(k, "The number of segments", 2, n, ONE_A_ROW)
    shuffled = RRandom(seed).permutation(n)
    return [shuffled[first::k] for first in range(k)]


def given_segments(segments: Any, n: int) -> list[np.ndarray]:
    """Check that the user's segments hold every row position exactly once."""
    segments = list(segments)
    if any(isinstance(segment, tuple) and any(map(np.iterable, segment)) for segment in segments):
        raise ValueError("segments holds pairs, as from scikit-learn's split. Give [test for train, test in pairs].")
    parts = [np.asarray(segment) for segment in segments]
    if len(parts) < 2 or any(part.ndim != 1 or not part.size or part.dtype.kind not in "iuf" for part in parts):
        raise ValueError(
            "segments must be a number, or two or more lists of row positions such as [[0, 2], [1, 3]]. "
            "From one fold label a row, make them with [np.flatnonzero(labels == k) for k in np.unique(labels)]."
        )
    rows = np.sort(np.concatenate(parts))
    if np.array_equal(rows, np.arange(1, n + 1)):
        raise ValueError(
            f"segments number the rows from 1 to {n}, as R does, but Python counts from 0. "
            "Subtract 1: segments=[np.array(segment) - 1 for segment in segments]."
        )
    faults = {
        "do not exist": np.setdiff1d(rows, np.arange(n)),
        "are in no segment": np.setdiff1d(np.arange(n), rows),
        "are repeated": np.unique(rows[1:][np.diff(rows) == 0]),
    }
    for fault, positions in faults.items():
        if positions.size:
            raise ValueError(
                f"segments must hold each position from 0 to {n - 1} once (rows with missing values are "
                f"not counted), but these {fault}: {listed(positions)}."
            )
    return [part.astype(int) for part in parts]


def random_foldid(n: int, nfolds: int, seed: int | None) -> np.ndarray:
    """A fold label for each row: 1, ..., nfolds, 1, ... shuffled, as in R's cv.glmnet."""
    nfolds = whole_number(nfolds, "nfolds", 3, n, ONE_A_ROW)
    return RRandom(seed).permutation(n) % nfolds + 1


def given_foldid(foldid: Any, n: int) -> np.ndarray:
    """Check the user's fold labels. Rows with the same label are held out together, whatever the label is."""
    labels = np.array(foldid, dtype=object)
    if labels.shape != (n,) or any(np.ndim(label) or pd.isna(label) for label in labels):
        raise ValueError(f"foldid must hold one fold label for each of the {n} rows, such as [1, 2, 3, 1, 2, ...].")
    if len(set(labels)) < 3:
        raise ValueError("foldid must name at least 3 different folds; 10 is usual.")
    return np.array(foldid)


class RRandom:
    """R's default generator since version 3.6: the Mersenne Twister, sampling by rejection."""

    def __init__(self, seed: int | None = None) -> None:
        self.twister = np.random.MT19937()
        if seed is not None:
            word, words = whole_number(seed, "seed", 1 - 2**31, 2**31 - 1), []
            for _ in range(675):
                word = (69069 * word + 1) % 2**32
                words.append(word)
            key = np.array(words[-624:], dtype=np.uint32)
            self.twister.state = {"bit_generator": "MT19937", "state": {"key": key, "pos": 624}}

    def uniform(self, size: int) -> np.ndarray:
        """R's `runif(size)`."""
        return self.twister.random_raw(size) / 2**32

    def below(self, limit: int) -> int:
        """Draw one of 0, ..., limit - 1, as R does: take enough random bits, and try again if they are too large."""
        bits = (limit - 1).bit_length()
        while True:
            number = 0
            for _ in range(bits // 16 + 1):
                number = number << 16 | self.twister.random_raw() >> 16
            number %= 2**bits
            if number < limit:
                return number

    def permutation(self, n: int) -> np.ndarray:
        """R's `sample(n) - 1`."""
        urn, drawn = list(range(n)), []
        while urn:
            place = self.below(len(urn))
            drawn.append(urn[place])
            urn[place] = urn[-1]
            urn.pop()
        return np.array(drawn)
