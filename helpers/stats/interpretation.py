"""What a component means: correlations, contributions and cos², with the numbers of R's FactoMineR."""

from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from helpers.stats.inputs import EPSILON

if TYPE_CHECKING:
    from helpers.stats.principal_components import Prcomp


def correlations(pca: "Prcomp") -> pd.DataFrame:
    """A correlation is the square root of the variable's cos², with the sign of its loading."""
    require_centred(pca, "Correlations")
    return np.sign(pca.rotation) * cos2(pca, "variables") ** 0.5


def contributions(pca: "Prcomp", of: str) -> pd.DataFrame:
    """Each sum of squares as a percentage of its component's."""
    squares, _ = sums_of_squares(pca, of)
    totals = squares.sum()
    return 100 * squares / totals.where(totals > negligible(pca))


def cos2(pca: "Prcomp", of: str) -> pd.DataFrame:
    """Each sum of squares as a share of its variable's or its row's."""
    squares, beyond_rank = sums_of_squares(pca, of)
    totals = squares.sum(axis="columns") + beyond_rank
    return squares.div(totals.where(totals > negligible(pca)), axis="index")


def sums_of_squares(pca: "Prcomp", of: str) -> tuple[pd.DataFrame, np.ndarray | float]:
    """The data's sum of squares, split by component and by variable or row; and what lies in no kept component."""
    if of == "variables":
        return pca.rotation**2 * (pca.x**2).sum(), pca.beyond_rank.variables
    if of == "rows":
        return pca.x**2, pca.beyond_rank.rows
    raise ValueError(f"of must be 'variables' or 'rows', not {of!r}.")


def negligible(pca: "Prcomp") -> float:
    """The sum of squares that rounding error can leave where there should be none. A share of that means nothing."""
    size = max(len(pca.x), len(pca.rotation))
    return float((size * EPSILON) ** 2 * (len(pca.x) - 1) * (pca.sdev**2).sum())


def require_centred(pca: "Prcomp", what: str) -> None:
    if pca.center is False:
        raise ValueError(f"{what} need a centred PCA. Fit it again with center=True.")
