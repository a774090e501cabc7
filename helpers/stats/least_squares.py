"""Least squares on statsmodels, as R's `lm`."""

from typing import TYPE_CHECKING, Any

import numpy as np

from helpers.stats.algebra import centre, redundant_columns
from helpers.stats.formula import Design, read_formula
from helpers.stats.inputs import is_constant, listed

if TYPE_CHECKING:
    from helpers.stats.least_squares_fit import LinearFit


def lm(formula: str, data: Any) -> "LinearFit":
    """Fit a formula such as "y ~ a + b" or "y ~ ." by least squares, leaving out rows with missing values.

    The result is statsmodels' (`.params`, `.bse`, `.pvalues`, `.rsquared`, `.resid`, ...) with R's `.summary()`.
    """
    from statsmodels.regression.linear_model import OLS, OLSResults

    from helpers.stats.least_squares_fit import LinearFit, model_matrix

    design = read_formula(formula, data)
    require_unique_solution(design)
    model = OLS(design.y, model_matrix(design, design.x), hasconst=design.intercept)
    # statsmodels' own inverse would take a column with a large mean and a small variance for the intercept's copy.
    model.pinv_wexog = inverse = left_inverse(design.x.to_numpy(), design.intercept)
    model.normalized_cov_params, model.rank = inverse @ inverse.T, len(inverse)
    return LinearFit(OLSResults(model, inverse @ model.endog, model.normalized_cov_params), design)


def left_inverse(x: np.ndarray, intercept: bool) -> np.ndarray:
    """The matrix (X'X)⁻¹X' that turns y into the coefficients, found from the centred columns."""
    if not intercept:
        q, r = np.linalg.qr(x)
        return np.linalg.solve(r, q.T)
    centred, means = centre(x)
    slopes = left_inverse(centred, intercept=False)
    return np.vstack([1 / len(x) - means @ slopes, slopes])


def require_unique_solution(design: Design) -> None:
    x, (n, p) = design.x.to_numpy(), design.x.shape
    if not 0 < p + design.intercept <= n:
        raise ValueError(
            f"Least squares cannot find {p + design.intercept} coefficients from {n} rows. Use from 1 to {n - 1} "
            "predictors, or pcr, plsr or glmnet, which work with more columns than rows."
        )
    redundant = redundant_columns(centre(x)[0]) | is_constant(x) if design.intercept else redundant_columns(x)
    if redundant.any():
        raise ValueError(
            f"Column {listed(design.x.columns[redundant])} is constant or an exact linear combination of the "
            "columns before it, so least squares has no single solution. Leave it out of the formula."
        )
