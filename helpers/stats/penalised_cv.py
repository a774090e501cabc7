"""Choose λ by cross-validation, as R's `cv.glmnet`."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.folds import given_foldid, random_foldid
from helpers.stats.inputs import require_rows
from helpers.stats.penalised import glmnet
from helpers.stats.penalised_fit import Glmnet
from helpers.stats.penalty_path import fit_path
from helpers.stats.printing import Matrix, PrintedBlock, format_numbers, rounded_alike
from helpers.stats.r_arguments import explains_r_arguments


@explains_r_arguments
def cv_glmnet(
    x: Any,
    y: Any,
    alpha: float = 1,
    lambdas: Any = None,
    nfolds: int = 10,
    foldid: Any = None,
    seed: int | None = None,
    thresh: float | None = None,
    *,
    weights: Any = None,
    standardize: bool = True,
    intercept: bool = True,
    penalty_factor: Any = None,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
) -> "CvGlmnet":
    """`glmnet`, with the cross-validated mean squared error at each λ.

    The folds are `nfolds` random ones, or given by `foldid`, a label for each row. `seed=n` gives the folds of
    R's `set.seed(n)`. The other arguments are `glmnet`'s, and `weights` also weight the errors.

    The result is a `glmnet` fit to all the rows, which also has:

        .cvm, .cvsd         the cross-validated error and its standard error, by λ
        .lambda_min         the λ with the lowest error
        .lambda_1se         the largest λ within one standard error of it: the default of .coef and .predict
        .foldid             each row's fold

    >>> from helpers import cv_glmnet, datasets
    >>> data = datasets.load_bodyfat()
    >>> cv = cv_glmnet(data.drop(columns="bodyfat"), data["bodyfat"], seed=1)
    >>> cv.coef("lambda.1se").round(2).tolist()  # the lasso drops the third predictor
    [-7.87, 0.07, 0.51, 0.0]
    """
    fit = glmnet(
        x,
        y,
        alpha,
        lambdas,
        thresh,
        weights=weights,
        standardize=standardize,
        intercept=intercept,
        penalty_factor=penalty_factor,
        nlambda=nlambda,
        lambda_min_ratio=lambda_min_ratio,
    )
    x, y, w = fit._x.to_numpy(), fit._y.to_numpy(), fit._weights
    require_rows(len(y), 3)
    foldid = random_foldid(len(y), nfolds, seed) if foldid is None else given_foldid(foldid, len(y))
    folds = [foldid == label for label in np.unique(foldid)]
    if not all(w[fold].any() for fold in folds):
        raise ValueError("Every row of one fold has weight 0. Leave out the rows of weight 0.")

    squared_errors = np.empty((len(y), len(fit.lambdas)))
    # As in R, without given λs each fold finds its own sequence, and is read off at the full fit's λs.
    given = None if lambdas is None else fit.lambdas
    for held_out in folds:
        trained = fit_path(x[~held_out], y[~held_out], w[~held_out], given, fit._settings)
        squared_errors[held_out] = (y[held_out, None] - trained.predict(x[held_out], fit.lambdas)) ** 2
    return CvGlmnet(fit, np.average(squared_errors, 0, w), standard_error(squared_errors, w, folds), foldid)


def standard_error(errors: np.ndarray, weights: np.ndarray, folds: list[np.ndarray]) -> np.ndarray:
    """Of the mean error: from the spread between folds, or between rows if folds average under three rows."""
    if len(errors) >= 3 * len(folds):
        errors = np.array([np.average(errors[fold], 0, weights[fold]) for fold in folds])
        weights = np.array([weights[fold].sum() for fold in folds])
    variance = np.average((errors - np.average(errors, 0, weights)) ** 2, 0, weights)
    return np.sqrt(variance / (len(errors) - 1))


class CvGlmnet(Glmnet):
    """A `glmnet` fit to all the rows, with the cross-validated error `.cvm` and its standard error `.cvsd` by λ.

    `.lambda_min` has the lowest error, and `.lambda_1se` is the largest λ within one standard error of it.
    `.coef` and `.predict` take "lambda.min" and "lambda.1se" for `lam`; the default is "lambda.1se", as in R.
    """

    def __init__(self, fit: Glmnet, cvm: np.ndarray, cvsd: np.ndarray, foldid: np.ndarray) -> None:
        super().__init__(fit._x, fit._y, fit._weights, fit._settings, fit._fits)
        self.cvm = pd.Series(cvm, self.path.index, name="cvm")
        self.cvsd = pd.Series(cvsd, self.path.index, name="cvsd")
        self.foldid = foldid
        best = int(cvm.argmin())
        self._rows = [best, int(np.argmax(cvm <= cvm[best] + cvsd[best]))]
        self.lambda_min, self.lambda_1se = (float(self.lambdas[row]) for row in self._rows)

    def _chosen(self, lam: Any) -> Any:
        if lam is None:
            return self.lambda_1se
        if not isinstance(lam, str):
            return lam
        if lam.replace("_", ".") not in ("lambda.min", "lambda.1se"):
            raise ValueError(f'lam must be a number, "lambda.min" or "lambda.1se", not {lam!r}.')
        return getattr(self, lam.replace(".", "_"))

    def _blocks(self) -> list[PrintedBlock]:
        columns = {
            "Lambda": self.lambdas,
            "Index": np.arange(len(self.lambdas)) + 1,
            "Measure": self.cvm.to_numpy(),
            "SE": self.cvsd.to_numpy(),
            "Nonzero": self._nonzero(),
        }
        cells = {name: format_numbers(rounded_alike(values[self._rows], 4), 4) for name, values in columns.items()}
        heading = f"\nCall:  cv_glmnet(alpha = {self.alpha:g})\n\nMeasure: Mean-Squared Error\n"
        return [heading, Matrix(pd.DataFrame(cells, ["min", "1se"]))]
