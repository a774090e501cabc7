"""What several questions of this set use."""

import numpy as np
from numpy import ndarray

from helpers.questions import READY_MADE, SOLVERS
from helpers.reference.components import eigenpairs

ON_PAPER = (*SOLVERS, *READY_MADE)
FROM_SCRATCH = ("cov", *READY_MADE)
PLUS_MINUS = np.array([1, -1])


def with_unsquared_covariance(S: ndarray) -> ndarray:
    """What a 2 × 2 matrix's eigenvalues seem to be if its determinant is taken as ad − |b|."""
    root = np.sqrt(abs(S[0, 1]))
    return eigenpairs(np.array([[S[0, 0], root], [root, S[1, 1]]]))[0]


def with_covariance_added(S: ndarray) -> ndarray:
    """What they seem to be if it is taken as ad + b². That may leave no real roots, and then they are not numbers."""
    with np.errstate(invalid="ignore"):
        return np.trace(S) / 2 + np.sqrt((S[0, 0] - S[1, 1]) ** 2 / 4 - S[0, 1] ** 2) * PLUS_MINUS
