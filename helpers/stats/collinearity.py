"""Variance inflation factors, as `vif` in R's car package."""

from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.algebra import centre, redundant_columns
from helpers.stats.inputs import is_constant, listed, numeric_table


def vif(x: Any) -> pd.Series:
    """1 / (1 - R²) for each predictor, where R² comes from regressing it on all the others.

    `x` is the table of predictors, without the response, or the result of `lm`.
    """
    table = numeric_table(x.design.x if hasattr(type(x), "design") else x)
    n, p = table.shape
    if n <= p:
        raise ValueError(f"With {n} rows and {p} columns every VIF is infinite. Use at most {n - 1} columns.")
    if (constant := is_constant(table.to_numpy())).any():
        raise ValueError(f"Column {listed(table.columns[constant])} is constant, so it has no VIF. Leave it out.")
    centred, _ = centre(table.to_numpy())
    unit = centred / np.linalg.norm(centred, axis=0)
    if (redundant := redundant_columns(unit)).any():
        raise ValueError(
            f"Column {listed(table.columns[redundant])} is an exact linear combination of the columns "
            "before it, so its VIF is infinite. Leave it out."
        )
    # The VIFs are the diagonal of the inverse of the correlation matrix, which is V diag(1 / d²) V'.
    _, d, vt = np.linalg.svd(unit, full_matrices=False)
    return pd.Series(((vt.T / d) ** 2).sum(axis=1), table.columns, name="VIF")
