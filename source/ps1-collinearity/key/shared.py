"""What several questions of this set use."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.datasets import load_longley
from helpers.questions import READY_MADE, table, tables

FROM_SCRATCH = ("cov", "corr", "corrcoef", *READY_MADE)


def inflation(X: ndarray) -> ndarray:
    return np.diag(np.linalg.inv(np.atleast_2d(np.corrcoef(X.T))))


def vif_of(r_squared: float) -> float:
    return 1 / (1 - r_squared)


def any_tables(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {kind: (X,) for kind, X in (tables(rng) | {"a square table": table(rng, 5, 5)}).items()}


longley = load_longley()
economy = longley.drop(columns="Employed")
PREDICTORS = list(economy.columns)
factors = pd.Series(inflation(economy.to_numpy()), PREDICTORS)
