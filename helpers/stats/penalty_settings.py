"""The arguments of `glmnet` that shape the penalty, checked."""

from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.inputs import listed, true_or_false, whole_number

MOST_LAMBDAS = 10_000


@dataclass
class Settings:
    alpha: float
    thresh: float | None
    standardize: bool
    intercept: bool
    penalty_factor: np.ndarray  # as `penalty_factors` returns them
    nlambda: int
    lambda_min_ratio: float | None

    def __post_init__(self) -> None:
        alpha, thresh, ratio = self.alpha, self.thresh, self.lambda_min_ratio
        if not isinstance(alpha, Real) or not 0 <= float(alpha) <= 1:
            raise ValueError(
                f"alpha must lie from 0 (ridge) to 1 (lasso), not {alpha!r}. The penalty's size is lambdas."
            )
        if thresh is not None and not (isinstance(thresh, Real) and float(thresh) > 0):
            raise ValueError(
                f"thresh must be a positive number such as 1e-7, or None to converge fully, not {thresh!r}."
            )
        if ratio is not None and not (isinstance(ratio, Real) and 0 <= float(ratio) < 1):
            raise ValueError(f"lambda_min_ratio must lie between 0 and 1, such as 0.001, not {ratio!r}.")
        self.standardize = true_or_false(self.standardize, "standardize")
        self.intercept = true_or_false(self.intercept, "intercept")
        self.nlambda = whole_number(self.nlambda, "nlambda", 3, MOST_LAMBDAS)


def penalty_factors(given: Any, columns: pd.Index) -> np.ndarray:
    """A factor for each column. As in R they are rescaled to average 1, where an infinite one counts as 1."""
    if given is None:
        return np.ones(len(columns))
    if isinstance(given, dict) or (isinstance(given, pd.Series) and not pd.api.types.is_integer_dtype(given.index)):
        named = dict(given)
        if unknown := [name for name in named if name not in columns]:
            raise ValueError(f"penalty_factor names {listed(unknown)}, but x has the columns {listed(columns)}.")
        given = [named.get(name, 1) for name in columns]
    factors = np.asarray(given)
    if factors.shape != (len(columns),) or factors.dtype.kind not in "biuf" or not (factors >= 0).all():
        raise ValueError(f"penalty_factor must hold a number of at least 0 for each of x's {len(columns)} columns.")
    finite = np.isfinite(factors)
    if not factors[finite].any():
        raise ValueError("penalty_factor must be finite and above 0 for some column. For no penalty at all use lm.")
    return factors / np.where(finite, factors, 1).mean()


def as_lambdas(given: Any) -> np.ndarray:
    """The user's λs, largest first."""
    lambdas = np.atleast_1d(given)
    if lambdas.ndim > 1 or not lambdas.size or lambdas.dtype.kind not in "iuf":
        raise ValueError(f"λ must be a number or a list of numbers, not {given!r}.")
    if not (np.isfinite(lambdas) & (lambdas >= 0)).all():
        raise ValueError("Every λ must be finite and at least 0. For powers of ten, write 10.0 ** exponents.")
    return np.sort(lambdas.astype(float))[::-1]
