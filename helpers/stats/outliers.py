"""Two ways for a row to be unusual: far along the components (Hotelling's T²), or far from them (Q)."""

from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from helpers.stats.inputs import true_or_false, whole_number
from helpers.stats.interpretation import negligible, require_centred

if TYPE_CHECKING:
    from helpers.stats.principal_components import Prcomp


def distances(pca: "Prcomp", k: int, new: Any) -> pd.DataFrame:
    k = checked_count(pca, k)
    if new is None:
        scores = pca.x.iloc[:, :k]
        q = (pca.x.iloc[:, k:] ** 2).sum(axis="columns") + pca.beyond_rank.rows
    else:
        rows, loadings = pca.prepare(new), pca.rotation.iloc[:, :k]
        scores = rows @ loadings
        q = ((rows - scores @ loadings.T) ** 2).sum(axis="columns")
    t2 = ((scores / pca.sdev.iloc[:k]) ** 2).sum(axis="columns")
    return pd.DataFrame({"T2": t2, "Q": q})


def limits(pca: "Prcomp", k: int, level: float, new: bool) -> pd.Series:
    require_centred(pca, "Limits")
    k, level = checked_count(pca, k), checked_level(level)
    dropped = real_variances(pca)[k:]
    if not len(dropped):
        raise ValueError(f"With k={k} the components fit every row exactly, so Q has no limit. Choose a smaller k.")
    return pd.Series({"T2": t2_limit(len(pca.x), k, level, true_or_false(new, "new")), "Q": q_limit(dropped, level)})


def t2_limit(n: int, k: int, level: float, new: bool) -> float:
    """Tracy, Young and Mason (1992). A fitted row has pulled the model towards itself, and so has a lower limit."""
    from scipy import stats

    if new:
        return float(k * (n**2 - 1) / (n * (n - k)) * stats.f.ppf(level, k, n - k))
    return float((n - 1) ** 2 / n * stats.beta.ppf(level, k / 2, (n - k - 1) / 2))


def q_limit(dropped: np.ndarray, level: float) -> float:
    """Box (1954): the multiple of a χ² that has the mean and variance of Q, given the dropped components' variances."""
    from scipy import stats

    total, squares = dropped.sum(), (dropped**2).sum()
    return float(squares / total * stats.chi2.ppf(level, total**2 / squares))


def real_variances(pca: "Prcomp") -> np.ndarray:
    """The components' variances, without those that are rounding error."""
    n = len(pca.x)
    variances = pca.sdev.to_numpy()[: n if pca.center is False else n - 1] ** 2
    return variances[(n - 1) * variances > negligible(pca)]


def checked_count(pca: "Prcomp", k: int) -> int:
    most = min(pca.x.shape[1], len(real_variances(pca)))
    return whole_number(k, "k", 1, most, " (the number of components that vary)")


def checked_level(level: Any, argument: str = "level") -> float:
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise ValueError(f"{argument} must be a share between 0 and 1, such as 0.95, not {level!r}.")
    return float(level)
