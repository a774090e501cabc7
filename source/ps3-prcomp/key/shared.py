"""What several questions of this set use."""

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import table


def prepared(X: ndarray, scale: bool) -> ndarray:
    return (X - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if scale else 1)


def leading_components(Y: ndarray, k: int) -> tuple[ndarray, ndarray, ndarray]:
    U, d, Vt = np.linalg.svd(Y, full_matrices=False)
    return d[:k] / np.sqrt(len(Y) - 1), Vt[:k].T, U[:, :k] * d[:k]


def tables_to_translate(rng: Generator) -> dict[str, tuple[ndarray, int]]:
    return {
        "all 4 components of 20 rows": (table(rng, 20, 4), 4),
        "2 components of 5 variables": (table(rng, 12, 5), 2),
        "3 components of a table with more columns than rows": (table(rng, 6, 9), 3),
    }
