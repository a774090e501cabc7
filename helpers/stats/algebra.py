"""The linear algebra that the methods share."""

import numpy as np

from helpers.stats.inputs import EPSILON


def centre(x: np.ndarray, weights: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
    """The columns less their means, and those means."""
    mean = column_means(x, weights)
    centred = x - mean
    # A large mean is rounded by an amount that matters beside a tiny variance; a second pass removes it.
    remainder = column_means(centred, weights)
    centred -= remainder
    return centred, mean + remainder


def column_means(x: np.ndarray, weights: np.ndarray | None) -> np.ndarray:
    return x.mean(axis=0) if weights is None else weights @ x / weights.sum()


def triangle(x: np.ndarray) -> np.ndarray:
    """Return the R of x = QR. It has no more rows than columns, and its columns have x's lengths and angles."""
    return np.asarray(np.linalg.qr(x, mode="r"))


def principal_axes(x: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The singular values d and right singular vectors V of x = U diag(d) V', largest first."""
    n, p = x.shape
    if p > n:
        v, d, _ = np.linalg.svd(x.T, full_matrices=False)  # LAPACK is quicker on a tall matrix
        return d, v
    if n > 2 * p:
        x = triangle(x)  # a small triangle with the same d and V, which saves computing U
    _, d, vt = np.linalg.svd(x, full_matrices=False)
    return d, vt.T


def leading_axes(x: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The first `count` of `principal_axes`, less any that are only rounding error.

    The eigenvectors of x'x or xx', whichever is smaller, are quicker to find than the SVD. But squaring x loses the
    small singular values, so they serve only if no small one is wanted.
    """
    wide = x.shape[1] > len(x)
    squares, vectors = np.linalg.eigh(x @ x.T if wide else x.T @ x)
    squares, vectors = squares[::-1][:count], vectors[:, ::-1][:, :count]
    if squares[-1] > 1e-6 * squares[0]:
        d = np.sqrt(squares)
        return d, x.T @ (vectors / d) if wide else vectors.copy()
    d, v = principal_axes(x)
    count = min(count, int((d > rounding_error(x)).sum()))
    return d[:count], v[:, :count]


def largest_positive(v: np.ndarray) -> np.ndarray:
    """Choose each column's sign so that its largest element is positive (the first of them, if they tie)."""
    size = np.abs(v)
    largest = np.argmax(size >= size.max(axis=0) * (1 - 1e-9), axis=0)
    return v * np.sign(v[largest, np.arange(v.shape[1])])


def rounding_error(x: np.ndarray) -> float:
    """Return the length below which x @ v, for a unit vector v, could be only rounding error."""
    return float(max(x.shape) * EPSILON * np.linalg.norm(x))


def redundant_columns(x: np.ndarray) -> np.ndarray:
    """Which columns are linear combinations of the columns before them. `x` has no more columns than rows."""
    new_part = np.abs(np.diag(triangle(x)))
    return new_part <= 1e-10 * np.linalg.norm(x, axis=0)
