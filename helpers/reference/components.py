"""When a set of loadings is right: signs are free, and so is the basis where variances tie."""

from typing import Any

import numpy as np

from helpers.checks import Check

SLACK = 1e-6


def check_loadings(check: Check, loadings: Any, covariance: np.ndarray, at_least: int) -> np.ndarray:
    """Fail unless the columns are the leading unit eigenvectors of `covariance`, `at_least` of them."""
    loadings = check.numbers(loadings, "loadings")
    check.that(
        loadings.ndim == 2 and len(loadings) == len(covariance) and at_least <= loadings.shape[1] <= len(covariance),
        "Your loadings should have one row for each variable and one column for each component, "
        f"but their shape is {loadings.shape} for {len(covariance)} variables.",
    )
    leading = loadings[:, :at_least]
    products = leading.T @ leading
    check.that(np.allclose(np.diag(products), 1, atol=SLACK), "The columns of your loadings do not have length 1.")
    check.that(np.allclose(products, np.eye(at_least), atol=SLACK), "Your loading vectors are not orthogonal.")
    variances = np.linalg.eigvalsh(covariance)[::-1]
    moved = covariance @ leading
    own = (leading * moved).sum(axis=0)
    slack = SLACK * variances[0]
    check.that(
        np.allclose(moved, leading * own, rtol=0, atol=slack),
        "The columns of your loadings are not eigenvectors of the covariance matrix.",
    )
    check.that(
        np.allclose(own, variances[:at_least], rtol=0, atol=slack),
        "Your loading vectors are eigenvectors, but not in order of decreasing variance.",
    )
    return loadings
