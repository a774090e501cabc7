"""Ridge, lasso and elastic net regression, as R's `glmnet`."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.inputs import is_constant, numeric_table, require_rows, row_weights
from helpers.stats.penalised_fit import Glmnet
from helpers.stats.penalty_path import fit_path
from helpers.stats.penalty_settings import Settings, as_lambdas, penalty_factors
from helpers.stats.r_arguments import explains_r_arguments


@explains_r_arguments
def glmnet(
    x: Any,
    y: Any,
    alpha: float = 1,
    lambdas: Any = None,
    thresh: float | None = None,
    *,
    weights: Any = None,
    standardize: bool = True,
    intercept: bool = True,
    penalty_factor: Any = None,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
) -> Glmnet:
    """Penalised regression of `y` on the columns of `x`, for each λ. `alpha` is 0 for ridge and 1 for the lasso.

        lambdas             a number, a list, or None for R's sequence
        nlambda             the most λs in that sequence
        lambda_min_ratio    its last λ over its first: by default 0.0001, or 0.01 with more columns than rows
        weights             a number for each row
        standardize         penalise the slopes of the standardised predictors; results are in the original units
        intercept           fit one; it is never penalised
        penalty_factor      multiplies each column's penalty: a list, or a dict by name in which others count as 1.
                            0 always keeps a column, and np.inf leaves it out
        thresh              None for the exact solution; 1e-7 stops early where R does by default. On collinear data
                            the two can differ widely, and cv_glmnet can then choose another λ

    The result has:

        .lambdas            the λs, largest first
        .path               the slopes: a row for each λ, a column for each predictor
        .coef(lam)          the intercept and slopes at one λ
        .predict(new, lam)  predictions

    >>> from helpers import datasets, glmnet
    >>> data = datasets.load_bodyfat()
    >>> fit = glmnet(data.drop(columns="bodyfat"), data["bodyfat"], alpha=0, lambdas=1)
    >>> fit.coef().round(2).tolist()
    [-9.19, 0.4, 0.42, -0.09]
    """
    table, response = regression_data(x, y)
    factors = penalty_factors(penalty_factor, table.columns)
    settings = Settings(alpha, thresh, standardize, intercept, factors, nlambda, lambda_min_ratio)
    if weights is None:
        weights = np.ones(len(table))
    else:
        weights = row_weights(weights if isinstance(x, pd.DataFrame) else np.asarray(weights), table.index).to_numpy()
    lambdas = None if lambdas is None else as_lambdas(lambdas)
    fits = fit_path(table.to_numpy(), response.to_numpy(), weights, lambdas, settings)
    return Glmnet(table, response, weights, settings, fits)


def regression_data(x: Any, y: Any) -> tuple[pd.DataFrame, pd.Series]:
    """The predictors and the response, paired row by row."""
    table, responses = numeric_table(x), numeric_table(y, "y")
    if responses.shape != (len(table), 1):
        raise ValueError(f"y must be one column with a value for each of x's {len(table)} rows, not {responses.shape}.")
    require_rows(len(table), 2)
    labelled = all(isinstance(given, pd.Series | pd.DataFrame) for given in (x, y))
    if labelled and not table.index.equals(responses.index) and set(table.index) == set(responses.index):
        raise ValueError("x and y have the same row labels in different orders. Line them up with y.loc[x.index].")
    if is_constant(responses.to_numpy()).all():
        raise ValueError("y is constant, so there is nothing to predict.")
    if is_constant(table.to_numpy()).all():
        raise ValueError("Every column of x is constant. Add a predictor that varies.")
    return table.copy(), pd.Series(np.ravel(responses), table.index, name=getattr(y, "name", None))
