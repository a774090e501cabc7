"""Least squares on statsmodels, as R's `lm`."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.stats.algebra import centre, redundant_columns
from helpers.stats.formula import Design, read_formula
from helpers.stats.inputs import explains_r_arguments, is_constant, listed

if TYPE_CHECKING:
    from helpers.stats.least_squares_fit import LinearFit


@explains_r_arguments
def lm(formula: str, data: Any, weights: Any = None) -> "LinearFit":
    """Fit a linear model by least squares.

    Args:
        formula: A string such as "y ~ a + b", "y ~ poly(a, 2)", or "y ~ ." for all other columns.
        data: A data frame with the formula's columns. Rows with missing values are left out.
        weights: A column's name, or a number for each row. A row of weight w has the error variance σ² / w.

    Returns:
        statsmodels' fit, with R's methods added:

        .coef(), .params        the coefficients, intercept first
        .bse, .pvalues          their standard errors and p-values
        .resid, .rsquared       the residuals and R²
        .predict(new)           predictions, with intervals if asked for
        .summary()              R's table
        .AIC(), .BIC()          as R's, which are higher than statsmodels' .aic and .bic

    >>> from helpers import datasets, lm
    >>> fit = lm("Employed ~ GNP + Unemployed", datasets.load_longley())
    >>> fit.coef().round(3).to_dict()
    {'(Intercept)': 52.382, 'GNP': 0.038, 'Unemployed': -0.005}
    """
    from statsmodels.regression.linear_model import OLS, WLS, OLSResults, RegressionResults

    from helpers.stats.least_squares_fit import LinearFit, model_matrix

    design = read_formula(formula, data, weights)
    w = np.ones(len(design.y)) if design.weights is None else design.weights.to_numpy()
    x, y, w = design.x[w > 0], design.y[w > 0], w[w > 0]
    x = independent_columns(design, x)
    if weights is None:
        model, results = OLS(y, model_matrix(design, x), hasconst=design.intercept), OLSResults
    else:
        model, results = WLS(y, model_matrix(design, x), w, hasconst=design.intercept), RegressionResults
    # statsmodels' own inverse would take a column with a large mean and a small variance for the intercept's copy.
    model.pinv_wexog = inverse = left_inverse(x.to_numpy(), w, design.intercept)
    model.normalized_cov_params, model.rank = inverse @ inverse.T, len(inverse)
    return LinearFit(results(model, inverse @ model.wendog, model.normalized_cov_params), design)


def left_inverse(x: np.ndarray, w: np.ndarray, intercept: bool) -> np.ndarray:
    """The matrix (X'WX)⁻¹X'√W that turns √W y into the coefficients, found from the centred columns."""
    if not intercept:
        q, r = np.linalg.qr(x * np.sqrt(w)[:, None])
        return np.linalg.solve(r, q.T)
    centred, means = centre(x, w)
    slopes = left_inverse(centred, w, intercept=False)
    return np.vstack([np.sqrt(w) / w.sum() - means @ slopes, slopes])


def independent_columns(design: Design, x: pd.DataFrame) -> pd.DataFrame:
    """Refuse a column that is a linear combination of those before it, or drop it if the formula cannot.

    A formula cannot leave out one column of an interaction with a factor. R gives such a column NA.
    """
    crossed = design.terms.crossed_factors if design.terms else set()
    spare = x.columns[[label in crossed for label in design.term_labels()]]
    while (redundant := x.columns[repeats(x.to_numpy(), design.intercept)]).size and redundant[0] in spare:
        x = x.drop(columns=redundant[0])
    n, p = x.shape
    if not 0 < p + design.intercept <= n:
        raise ValueError(
            f"Least squares cannot find {p + design.intercept} coefficients from {n} rows. Use from 1 to {n - 1} "
            "predictors, or pcr, plsr or glmnet, which work with more columns than rows."
        )
    if redundant.size:
        raise ValueError(
            f"Column {listed(redundant)} is constant or an exact linear combination of the "
            "columns before it, so least squares has no single solution. Leave it out of the formula."
        )
    if (dropped := spare.difference(x.columns, sort=False)).size:
        warnings.warn(f"{listed(dropped)} adds nothing to the columns before it, and is left out.", stacklevel=4)
    return x


def repeats(x: np.ndarray, intercept: bool) -> np.ndarray:
    """Find the positions of the columns that are linear combinations of the intercept and the earlier columns."""
    x = x[:, : len(x)]
    return np.flatnonzero(redundant_columns(centre(x)[0]) | is_constant(x) if intercept else redundant_columns(x))
