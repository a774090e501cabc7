"""What several questions of this set use."""

import numpy as np
from numpy import ndarray

from helpers import prcomp
from helpers.datasets import load_davis
from helpers.questions.eigen import eigenpairs


def fitted(X: ndarray, k: int, ddof: int = 1) -> tuple[ndarray, ndarray]:
    variances, loadings = eigenpairs(np.cov(X.T, ddof=ddof))
    return variances[:k], loadings[:, :k]


people = load_davis().drop(columns="sex").dropna()
as_entered = prcomp(people, scale=True)
