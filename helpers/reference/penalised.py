"""Ridge regression, which minimises RSS + λ‖β‖² on standardised predictors."""

import numpy as np
from numpy import ndarray


def standardised(X: ndarray) -> ndarray:
    """Standardise the columns as glmnet does, with standard deviations that divide by N."""
    return (X - X.mean(axis=0)) / X.std(axis=0)


def penalised_slopes(X_s: ndarray, y: ndarray, lam: float) -> ndarray:
    """Return (XᵀX + λI)⁻¹Xᵀy."""
    return np.linalg.solve(X_s.T @ X_s + lam * np.eye(X_s.shape[1]), X_s.T @ y)


def ridge(X: ndarray, y: ndarray, lam: float) -> tuple[float, ndarray]:
    """Return the intercept and the slopes in the original units. The intercept is not penalised."""
    slopes = penalised_slopes(standardised(X), y, lam) / X.std(axis=0)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


def effective_df(X_s: ndarray, lam: float) -> float:
    """Return the effective degrees of freedom, Σ d² / (d² + λ), where d are the singular values."""
    squares = np.linalg.svd(X_s, compute_uv=False) ** 2
    return np.sum(squares / (squares + lam))


def convert_penalty(sklearn_alpha: float, y: ndarray) -> tuple[float, float]:
    """Return the penalties with which glmnet and statsmodels give scikit-learn's ridge fit."""
    return sklearn_alpha * y.std() / len(y), sklearn_alpha / len(y)
