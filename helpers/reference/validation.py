"""Cross-validation, the choice of a model, and the comparison of two."""

from typing import Any

import numpy as np
from numpy import ndarray

from helpers.reference.component_regression import pcr_predictions


def root_mean_square(errors: ndarray) -> float:
    """Return the root of the mean of the squares."""
    return np.sqrt(np.mean(errors**2))


def held_out_residuals(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> ndarray:
    """Return each row's residual from the PCR that was fitted without its fold. A fold lists row numbers."""
    residuals = np.zeros(len(y))
    for fold in folds:
        residuals[fold] = y[fold] - pcr_predictions(np.delete(X, fold, axis=0), np.delete(y, fold), X[fold], k)
    return residuals


def cross_validate_pcr(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> tuple[ndarray, float]:
    """Return the held-out residuals of PCR on k components, and their pooled RMSEP."""
    residuals = held_out_residuals(X, y, folds, k)
    return residuals, root_mean_square(residuals)


def bars_below_the_lowest(rmsep: ndarray, se: ndarray) -> ndarray:
    """Return the positions whose error bar reaches below the lowest RMSEP."""
    return np.flatnonzero(rmsep - se < rmsep.min())


def one_sigma_choice(rmsep: ndarray, se: ndarray) -> int:
    """Return the fewest components that the one-sigma rule of R's `pls` allows. Position 0 has none."""
    return bars_below_the_lowest(rmsep, se)[0]


def strongest(X: ndarray, y: ndarray, keep: int) -> ndarray:
    """Return the numbers of the `keep` columns that are most strongly correlated with y."""
    return np.argsort(-np.abs(np.corrcoef(y, X.T)[0, 1:]))[:keep]


def standardised_like(X: ndarray, model_rows: ndarray) -> ndarray:
    """Standardise X with the means and standard deviations of `model_rows`."""
    return (X - model_rows.mean(axis=0)) / model_rows.std(axis=0, ddof=1)


def predicted_part(X: ndarray, y: ndarray, test: ndarray, k: int) -> ndarray:
    """Predict the rows where `test` is true by a PCR on the others."""
    return pcr_predictions(X[~test], y[~test], X[test], k)


def honest_predictions(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> ndarray:
    """Predict the test rows without leakage: select, standardise and fit on the other rows alone."""
    X = X[:, strongest(X[~test], y[~test], keep)]
    return predicted_part(standardised_like(X, X[~test]), y, test, k)


def choose_lambdas(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> tuple[float, float]:
    """Return glmnet's `lambda.min` and `lambda.1se`, from each λ's mean error and its standard error."""
    best = cvm.argmin()
    return lambdas[best], lambdas[cvm <= cvm[best] + cvsd[best]].max()


def column_rmsep(predictions: Any, y: Any) -> ndarray:
    """Return the RMSEP of each column of predictions."""
    return np.sqrt(np.mean((np.asarray(predictions).T - np.asarray(y)) ** 2, axis=-1))


def choose_and_test(
    cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray
) -> tuple[int, float]:
    """Choose the column with the lowest cross-validated error. Return its number and its test RMSEP."""
    chosen = int(column_rmsep(cv_predictions, y_train).argmin())
    return chosen, column_rmsep(test_predictions, y_test)[chosen]


def compare_errors(first: ndarray, second: ndarray) -> tuple[float, float]:
    """Return the mean difference between two models' squared errors on the same rows, and its standard error."""
    gaps = first**2 - second**2
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps))
