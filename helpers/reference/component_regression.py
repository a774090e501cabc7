"""Principal component regression and partial least squares. The predictors are centred, but not standardised."""

import numpy as np
from numpy import ndarray


def leading_loadings(X: ndarray, k: int) -> ndarray:
    """Return the first k loading vectors, as columns."""
    return np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2][:k].T


def first_scores(X: ndarray, k: int) -> ndarray:
    """Return the scores on the first k components."""
    return (X - X.mean(axis=0)) @ leading_loadings(X, k)


def slopes_along(X: ndarray, y: ndarray, directions: ndarray) -> ndarray:
    """Regress y on the scores along these directions, and return the slopes that this gives the columns of X."""
    scores = (X - X.mean(axis=0)) @ directions
    return directions @ np.linalg.lstsq(scores, y - y.mean(), rcond=None)[0]


def pcr_predictions(X: ndarray, y: ndarray, X_new: ndarray, k: int) -> ndarray:
    """Predict new rows from the regression on the first k components."""
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes_along(X, y, leading_loadings(X, k))


def pcr_coefficients(X: ndarray, y: ndarray, k: int) -> tuple[float, ndarray]:
    """Return the intercept and the D slopes of the regression on the first k components."""
    slopes = slopes_along(X, y, leading_loadings(X, k))
    return y.mean() - X.mean(axis=0) @ slopes, slopes


def slopes_in_units(X: ndarray, loadings: ndarray, gamma: ndarray) -> ndarray:
    """Turn the slopes `gamma` on components of the standardised X into slopes per original unit."""
    return loadings @ gamma / X.std(axis=0, ddof=1)


def predict_new_rows(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> ndarray:
    """Predict new rows from the regression on the components that have these loadings."""
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes_along(X, y, loadings)


def regression_along(w: ndarray, centred: ndarray, y: ndarray, new_centred: ndarray) -> ndarray:
    """Predict new rows from the regression on the scores along one direction `w`."""
    scores = centred @ w
    return y.mean() + new_centred @ w * (scores @ (y - y.mean())) / (scores @ scores)


def pls_predict(X: ndarray, y: ndarray, new: ndarray) -> ndarray:
    """Predict new rows by PLS with one component, whose weights are the covariances with y."""
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y, centred, y, new - X.mean(axis=0))
