"""Missing values, filled in by iterated reconstruction."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.algebra import principal_axes
from helpers.stats.inputs import (
    as_floats,
    as_table,
    explains_r_arguments,
    listed,
    numeric_table,
    require_rows,
    require_variation,
    true_or_false,
    whole_number,
)

SETTLED = 1e-7  # of a column's standard deviation


@explains_r_arguments
def fill_gaps(x: Any, k: int, scale: bool = False, shrink: bool = False, max_rounds: int = 2000) -> pd.DataFrame:
    """Fill each missing value with what k principal components predict from the rest of its row.

    The gaps start at their columns' means. Each round makes a PCA of the filled table and puts its reconstruction
    into the gaps, until they stop moving. A row with no values at all keeps the means.

    Args:
        x: A data frame or array of numbers, with NaN in the gaps.
        k: The number of components. With 0, the gaps keep the means.
        scale: Standardise the columns for each PCA.
        shrink: Trust each component only as far as its variance exceeds the noise (Josse and Husson 2012). Use it
            with many gaps or a large k, where the imputed values can otherwise grow far too large.
        max_rounds: Stop with a warning after this many rounds.

    Returns:
        A filled copy of `x`, as a data frame. The observed values are unchanged.

    >>> table = pd.DataFrame({"a": [1, 2, 3, 4], "b": [10, 20, None, 40]})
    >>> fill_gaps(table, k=1)["b"].round(2).tolist()
    [10.0, 20.0, 30.0, 40.0]
    """
    table = as_table(x, "x")
    values = as_floats(table, "x")
    gaps = np.isnan(values)
    if (empty := gaps.all(axis=0)).any():
        raise ValueError(f"x has no values at all in column {listed(table.columns[empty])}. Leave it out.")
    numeric_table(pd.DataFrame(np.where(gaps, 0, values), columns=table.columns))  # refuses infinite values
    filled = np.where(gaps, np.nanmean(values, axis=0), values)
    n, p = filled.shape
    require_rows(n, 2)
    k = whole_number(k, "k", 0, min(n - 1, p) - 1, " (with more, any value would fit a gap)")
    shrink, max_rounds = true_or_false(shrink, "shrink"), whole_number(max_rounds, "max_rounds", 1, 10**6)
    if true_or_false(scale, "scale"):
        require_variation(filled, table.columns)

    tolerance = SETTLED * filled.std(axis=0) + 1e-13 * np.abs(filled).max(axis=0)
    for _ in range(max_rounds):
        previous, filled = filled, np.where(gaps, reconstruction(filled, k, scale, shrink), filled)
        if (np.abs(filled - previous) <= tolerance).all():
            break
    else:
        remedy = "a smaller k" if shrink else "shrink=True, a smaller k"
        message = f"The imputed values still move after {max_rounds} rounds. Try {remedy} or a larger max_rounds."
        warnings.warn(message, stacklevel=3)
    return pd.DataFrame(filled, table.index, table.columns)


def reconstruction(data: np.ndarray, k: int, scale: bool, shrink: bool) -> np.ndarray:
    """The data as their first k components describe them."""
    means, spreads = data.mean(axis=0), data.std(axis=0) if scale else 1.0
    prepared = (data - means) / spreads
    singular_values, axes = principal_axes(prepared)
    scores = prepared @ axes[:, :k]
    if shrink and (noise := noise_in_a_component(singular_values**2, k, *data.shape)):
        scores *= 1 - noise / singular_values[:k] ** 2
    return scores @ axes[:, :k].T * spreads + means


def noise_in_a_component(squares: np.ndarray, k: int, n: int, p: int) -> float:
    """The part of a kept component's sum of squares that is noise, judged by the dropped components."""
    in_one_value = squares[k:].sum() / ((n - 1 - k) * (p - k))
    return float(min(in_one_value * n * p / min(n - 1, p), squares[k]))
