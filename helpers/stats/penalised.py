"""Ridge, lasso and elastic net regression, as R's `glmnet`."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.inputs import is_constant, numeric_table, require_rows
from helpers.stats.penalised_fit import Glmnet
from helpers.stats.penalty_path import as_lambdas, fit_path


def glmnet(x: Any, y: Any, alpha: float = 1, lambdas: Any = None, thresh: float | None = None) -> Glmnet:
    """Penalised regression of `y` on the columns of `x`, for each λ. `alpha` is 0 for ridge and 1 for the lasso.

    `lambdas` is a number, a list, or None for R's sequence. The predictors are standardised for the fit, the
    intercept is not penalised, and coefficients come back in the original units. The solution is exact unless
    `thresh` is given: `thresh=1e-7` stops early where R does by default.
    """
    table, response = regression_data(x, y)
    if not isinstance(alpha, Real) or not 0 <= float(alpha) <= 1:
        raise ValueError(f"alpha must lie from 0 (ridge) to 1 (lasso), not {alpha!r}. The penalty's size is lambdas.")
    if thresh is not None and not (isinstance(thresh, Real) and float(thresh) > 0):
        raise ValueError(f"thresh must be a positive number such as 1e-7, or None to converge fully, not {thresh!r}.")
    lambdas = None if lambdas is None else as_lambdas(lambdas)
    return Glmnet(table, response, alpha, fit_path(table.to_numpy(), response.to_numpy(), alpha, lambdas, thresh))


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
