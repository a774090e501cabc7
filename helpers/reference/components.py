"""Principal component analysis. A table has N rows and D columns, and the sign of each component is arbitrary."""

from typing import Any

import numpy as np
from numpy import ndarray


def unit(vector: Any) -> ndarray:
    """Scale a vector to length 1."""
    return np.asarray(vector) / np.linalg.norm(vector)


def eigenpairs(S: ndarray) -> tuple[ndarray, ndarray]:
    """Return a symmetric matrix's eigenvalues, largest first, and its unit eigenvectors as columns."""
    values, vectors = np.linalg.eigh(S)
    return values[::-1], vectors[:, ::-1]


def variance_along(X: ndarray, direction: ndarray) -> float:
    """Return the variance of the rows' projections on a direction, which may have any length."""
    return np.var(X @ direction / np.linalg.norm(direction), ddof=1)


def principal_components(X: ndarray, k: int) -> tuple[ndarray, ndarray, ndarray]:
    """Return the variances (k), loadings (D × k) and scores (N × k), from the covariance matrix."""
    centred = X - X.mean(axis=0)
    values, vectors = eigenpairs(centred.T @ centred / (len(X) - 1))
    return values[:k], vectors[:, :k], centred @ vectors[:, :k]


def prepared(X: ndarray, scale: bool) -> ndarray:
    """Centre the columns and, with `scale`, divide them by their standard deviations."""
    return (X - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if scale else 1)


def leading_components(Y: ndarray, k: int) -> tuple[ndarray, ndarray, ndarray]:
    """Return the standard deviations, loadings and scores of a centred table, from its SVD."""
    U, d, Vt = np.linalg.svd(Y, full_matrices=False)
    return d[:k] / np.sqrt(len(Y) - 1), Vt[:k].T, U[:, :k] * d[:k]


def pca_by_svd(X: ndarray, k: int, scale: bool) -> tuple[ndarray, ndarray, ndarray]:
    """Return the first k of what R's `prcomp` calls `sdev`, `rotation` and `x`."""
    return leading_components(prepared(X, scale), k)


def project_rows(X: ndarray, loadings: ndarray, new: ndarray) -> ndarray:
    """Return the scores of new rows in a PCA of the standardised X. They take the mean and the spread of X."""
    return (new - X.mean(axis=0)) / X.std(axis=0, ddof=1) @ loadings


def from_sklearn(components: ndarray, explained_variance: ndarray, n: int) -> tuple[ndarray, ndarray]:
    """Return `sdev` and `rotation` from scikit-learn's PCA after `StandardScaler`, which divides by N."""
    return np.sqrt(explained_variance * (n - 1) / n), components.T


def from_statsmodels(eigenvals: ndarray, factors: ndarray) -> tuple[ndarray, ndarray]:
    """Return `sdev` and `x` from statsmodels' PCA, whose eigenvalues are sums of squares and whose factors have
    length 1.
    """
    return np.sqrt(eigenvals / (len(factors) - 1)), factors * np.sqrt(eigenvals)


def reaching(parts: Any, threshold: float) -> int:
    """Count how many of the first parts it takes to reach this share of their total."""
    return int(np.sum(np.cumsum(parts) < threshold * np.sum(parts))) + 1


def components_needed(sdev: ndarray, threshold: float) -> int:
    """Count the components that together explain at least this proportion of the variance."""
    return reaching(sdev**2, threshold)


def projected(Y: ndarray, k: int) -> ndarray:
    """Project the rows of a centred table on its first k components, in the table's own coordinates."""
    loadings = np.linalg.svd(Y, full_matrices=False)[2][:k].T
    return Y @ loadings @ loadings.T


def reconstruct(X: ndarray, k: int, standardise: bool) -> ndarray:
    """Rebuild X from its first k components, in the original units."""
    sd = X.std(axis=0, ddof=1) if standardise else 1
    return projected((X - X.mean(axis=0)) / sd, k) * sd + X.mean(axis=0)
