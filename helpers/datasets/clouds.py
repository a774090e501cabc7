"""Simulated points whose sample covariance is exactly a given matrix."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

ROUNDING = 1e-12


def cloud(covariance: ArrayLike, n: int = 200, mean: ArrayLike | None = None, seed: int = 0) -> pd.DataFrame:
    """Simulate normal-looking points whose sample covariance and mean are exactly the given ones.

    Args:
        covariance: A symmetric matrix, which may be singular. The sample covariance divides by n − 1.
        n: The number of points. It must exceed the number of variables.
        mean: A number for each variable. By default, 0.
        seed: A seed gives the same points on every platform, up to rounding.

    Returns:
        A data frame with n rows. The columns are X and Y for two variables, and X1, X2, … otherwise.

    >>> cloud([[4, 1], [1, 2]], n=10).cov().round(6)
         X    Y
    X  4.0  1.0
    Y  1.0  2.0
    """
    covariance = _checked_covariance(covariance)
    p = len(covariance)
    if not isinstance(n, int | np.integer) or n <= p:
        raise ValueError(f"n must be a whole number above the number of variables, {p}; got {n!r}.")
    centre = np.zeros(p) if mean is None else np.atleast_1d(np.asarray(mean, dtype=float))
    if centre.shape != (p,) or not np.isfinite(centre).all():
        raise ValueError(f"mean must hold one finite number for each of the {p} variables; got {mean!r}.")
    points = _white_noise(n, p, seed) @ _square_root(covariance) + centre
    return pd.DataFrame(points, columns=["X", "Y"] if p == 2 else [f"X{j + 1}" for j in range(p)])


def _white_noise(n: int, p: int, seed: int) -> np.ndarray:
    """Points with sample mean 0 and sample covariance I."""
    # numpy promises never to change RandomState's stream; it makes no such promise for default_rng.
    noise = np.random.RandomState(seed).standard_normal((n, p))
    u, _, vt = np.linalg.svd(noise - noise.mean(axis=0), full_matrices=False)
    # The signs of u and of vt depend on the platform, but their product does not.
    return np.sqrt(n - 1) * u @ vt


def _square_root(covariance: np.ndarray) -> np.ndarray:
    """A matrix A with AᵀA = covariance, found from the correlations so that unlike units cost no accuracy."""
    sd = np.sqrt(np.diag(covariance))
    unit = np.where(sd > 0, sd, 1)
    variances, directions = np.linalg.eigh(covariance / np.outer(unit, unit))
    if variances.min() < -ROUNDING or covariance[sd == 0].any():
        raise ValueError(
            "No data have this covariance matrix: some direction would have a negative variance. "
            "Make the entries off the diagonal smaller."
        )
    spread = np.sqrt(np.where(variances > ROUNDING, variances, 0))
    return (directions * spread) @ directions.T * sd


def _checked_covariance(covariance: ArrayLike) -> np.ndarray:
    shape_advice = "covariance must be a square matrix of finite numbers, such as [[5, 2], [2, 2]]."
    try:
        matrix = np.asarray(covariance, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(shape_advice) from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.size or not np.isfinite(matrix).all():
        raise ValueError(shape_advice)
    if (np.diag(matrix) < 0).any():
        raise ValueError("The diagonal of a covariance matrix holds variances, which cannot be negative.")
    sd = np.sqrt(np.diag(matrix))
    if (np.abs(matrix - matrix.T) > ROUNDING * np.outer(sd, sd)).any():
        raise ValueError("A covariance matrix is symmetric: entry (i, j) must equal entry (j, i).")
    return matrix
