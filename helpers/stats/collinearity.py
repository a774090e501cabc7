"""Variance inflation factors, as `vif` in R's car package."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.algebra import centre, redundant_columns
from helpers.stats.formula import Design
from helpers.stats.inputs import explains_r_arguments, is_constant, listed, numeric_table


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
