"""Principal component regression: the right implementations."""

from typing import Any

import numpy as np
from numpy import ndarray


def leading_loadings(X: ndarray, k: int) -> Any:
    return np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2][:k].T


def first_scores(X: ndarray, k: int) -> Any:
    return (X - X.mean(axis=0)) @ leading_loadings(X, k)


def slopes_along(X: ndarray, y: ndarray, directions: ndarray) -> Any:
    """The slopes on the columns of X of the regression on its scores along these directions."""
    scores = (X - X.mean(axis=0)) @ directions
    return directions @ np.linalg.lstsq(scores, y - y.mean(), rcond=None)[0]


def pcr_predictions(X: ndarray, y: ndarray, X_new: ndarray, k: int) -> Any:
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes_along(X, y, leading_loadings(X, k))
