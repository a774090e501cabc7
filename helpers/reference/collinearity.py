"""Centring, the covariance matrix and variance inflation factors."""

import numpy as np
from numpy import ndarray


def centre(X: ndarray) -> ndarray:
    """Subtract from each column its mean."""
    return X - X.mean(axis=0)


def covariance_matrix(X: ndarray) -> ndarray:
    """Return the D × D covariance matrix of an N × D table. It divides by N − 1."""
    centred = X - X.mean(axis=0)
    return centred.T @ centred / (len(X) - 1)


def r_squared(predictors: ndarray, response: ndarray) -> float:
    """Return the R² of a least-squares regression with an intercept."""
    design = np.column_stack([np.ones(len(response)), predictors])
    residuals = response - design @ np.linalg.lstsq(design, response)[0]
    return 1 - residuals.var() / response.var()


def auxiliary_r_squared(X: ndarray) -> ndarray:
    """Return the R² of each column's regression on all the others."""
    return np.array([r_squared(np.delete(X, j, axis=1), X[:, j]) for j in range(X.shape[1])])


def inflation_factors(X: ndarray) -> ndarray:
    """Return each column's variance inflation factor, 1 / (1 − R²)."""
    return 1 / (1 - auxiliary_r_squared(X))
