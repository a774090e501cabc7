"""What several questions of this set use."""

from numpy import ndarray
from numpy.random import Generator


def response(rng: Generator, X: ndarray) -> ndarray:
    y = (X / X.std(axis=0)) @ rng.normal(size=X.shape[1]) + rng.normal(30, 1, len(X))
    return (10 * y).astype(int) if X.dtype.kind == "i" else y
