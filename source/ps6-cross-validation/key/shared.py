"""What several questions of this set use."""

from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator


def root_mean_square(errors: ndarray) -> Any:
    return np.sqrt(np.mean(errors**2))


def bars_below_the_lowest(rmsep: ndarray, se: ndarray) -> Any:
    return np.flatnonzero(rmsep - se < rmsep.min())


def response(rng: Generator, X: ndarray) -> ndarray:
    y = (X / X.std(axis=0)) @ rng.normal(size=X.shape[1]) + rng.normal(30, 1, len(X))
    return (10 * y).astype(int) if X.dtype.kind == "i" else y
