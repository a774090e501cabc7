"""Outliers and missing values."""

from typing import Any

import numpy as np
from numpy import ndarray

from helpers.reference.components import eigenpairs, projected


def fitted(X: ndarray, k: int, ddof: int = 1) -> tuple[ndarray, ndarray]:
    """Return the variances and the loadings of the first k components."""
    variances, loadings = eigenpairs(np.cov(X.T, ddof=ddof))
    return variances[:k], loadings[:, :k]


def measured(centred: ndarray, variances: ndarray, loadings: ndarray) -> tuple[ndarray, ndarray]:
    """Return T² and Q for centred rows: the squared distances within the components' plane, and from it."""
    scores = centred @ loadings
    return (scores**2 / variances).sum(axis=1), ((centred - scores @ loadings.T) ** 2).sum(axis=1)


def two_distances(old: ndarray, new: ndarray, k: int) -> tuple[ndarray, ndarray]:
    """Return T² and Q of each new row, in a PCA of the old rows with k components."""
    return measured(new - old.mean(axis=0), *fitted(old, k))


def rebuilt(X: ndarray, k: int) -> ndarray:
    """Rebuild a table from its mean and its first k components."""
    return projected(X - X.mean(axis=0), k) + X.mean(axis=0)


def filling(X: ndarray, rounds: int, step: Any, start: Any = None) -> ndarray:
    """Fill the gaps with the column means, or with `start`, and then `rounds` times with what `step` makes of the
    table.
    """
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0) if start is None else start, X)
    for _ in range(rounds):
        filled = np.where(np.isnan(X), step(filled), X)
    return filled


def complete(X: ndarray, k: int, rounds: int) -> ndarray:
    """Impute the missing values by iterative PCA with k components. The observed values stay."""
    return filling(X, rounds, lambda filled: rebuilt(filled, k))
