"""What several questions of this set use."""

import numpy as np
from numpy import ndarray

from helpers.datasets import load_longley
from helpers.stats import cv_glmnet


def standardised(X: ndarray) -> ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0)


def penalised_slopes(X_s: ndarray, y: ndarray, lam: float) -> ndarray:
    return np.linalg.solve(X_s.T @ X_s + lam * np.eye(X_s.shape[1]), X_s.T @ y)


longley = load_longley()
economy, employed = longley.drop(columns="Employed"), longley["Employed"]
grid, blocks = 10 ** np.linspace(1, -4, 21), np.arange(16) // 4


longley_cv = cv_glmnet(economy, employed, 0, grid, foldid=blocks)
lowest, simplest = longley_cv.lambda_min, longley_cv.lambda_1se
