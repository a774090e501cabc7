"""Least squares on statsmodels, as R's `lm`, and its variance inflation factors, as `vif` in R's car package."""

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.stats.algebra import centre, redundant_columns
from helpers.stats.formula import Design, read_formula
from helpers.stats.inputs import explains_r_arguments, is_constant, listed, numeric_table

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


@explains_r_arguments
def vif(x: Any) -> Any:
    """Compute each predictor's variance inflation factor: 1 / (1 - R²), from regressing it on all the others.

    Args:
        x: The table of predictors, without the response, or the result of `lm`.

    Returns:
        A Series with a VIF for each predictor. If a term has several columns, as a factor or `poly` has, it is a
        table of generalised VIFs (Fox and Monette 1992):

        GVIF               how much the other terms inflate the squared volume of the term's confidence region
        Df                 the term's number of columns
        GVIF^(1/(2*Df))    comparable between terms, and with the square root of a VIF

    >>> from helpers import datasets, vif
    >>> vif(datasets.load_bodyfat().drop(columns="bodyfat")).round(1).tolist()
    [708.8, 564.3, 104.6]
    """
    design = x.design if hasattr(type(x), "design") else None
    table = numeric_table(x if design is None else design.x)
    unit = unit_columns(table, design)
    # The VIFs are the diagonal of the inverse of the correlation matrix, which is V diag(1 / d²) V'.
    _, d, vt = np.linalg.svd(unit, full_matrices=False)
    root = vt.T / d
    labels = table.columns if design is None else pd.Index(design.term_labels())
    if labels.is_unique:
        return pd.Series((root**2).sum(axis=1), table.columns, name="VIF")
    terms = {label: labels == label for label in labels}
    inflation = pd.Series({label: volume(unit[:, own]) * volume(root[own].T) for label, own in terms.items()})
    df = pd.Series({label: own.sum() for label, own in terms.items()})
    return pd.DataFrame({"GVIF": inflation, "Df": df, "GVIF^(1/(2*Df))": inflation ** (1 / (2 * df))})


def volume(columns: np.ndarray) -> float:
    """The squared volume that the columns span."""
    return float(np.linalg.det(columns.T @ columns))


def unit_columns(table: pd.DataFrame, design: Design | None) -> np.ndarray:
    """Centre and weight the predictors, and scale each to length 1. Refuse those whose VIF is not finite."""
    values, (n, p) = table.to_numpy(), table.shape
    weights = np.ones(n) if design is None or design.weights is None else design.weights.to_numpy()
    if design is not None and not design.intercept:
        warnings.warn("Without an intercept, VIFs also grow with the predictors' distance from 0.", stacklevel=4)
    elif n <= p:
        raise ValueError(f"With {n} rows and {p} columns every VIF is infinite. Use at most {n - 1} columns.")
    elif (constant := is_constant(values)).any():
        raise ValueError(f"Column {listed(table.columns[constant])} is constant, so it has no VIF. Leave it out.")
    else:
        values, _ = centre(values, weights)
    values = values * np.sqrt(weights)[:, None]
    if (redundant := np.flatnonzero(redundant_columns(values[:, :n]))).size:
        raise ValueError(
            f"Column {listed(table.columns[redundant])} is an exact linear combination of the columns "
            "before it, so its VIF is infinite. Leave it out."
        )
    return values / np.linalg.norm(values, axis=0)
