"""Partial least squares regression, as `plsr` in R's pls package."""

from typing import Any

import numpy as np

from helpers.stats.algebra import rounding_error
from helpers.stats.components import Components, Method, fit_components
from helpers.stats.components_fit import ComponentFit
from helpers.stats.r_arguments import explains_r_arguments


@explains_r_arguments
def plsr(
    formula: str,
    data: Any,
    ncomp: int | None = None,
    scale: bool = False,
    validation: str | None = None,
    segments: Any = 10,
    seed: int | None = None,
) -> ComponentFit:
    """Regress the response on 1, 2, ..., ncomp components chosen to covary with it.

    The arguments are `pcr`'s, and so is the result: `.scores`, `.loadings`, `.explvar()`, `.coef(ncomp)`,
    `.predict(new, ncomp)`, `.rmsep()`, `.rmsep(new)`, `.ncomp`, `.segments` and `.summary()`.

    >>> from helpers import datasets, plsr
    >>> plsr("bodyfat ~ .", datasets.load_bodyfat()).coef(1).round(2).tolist()
    [-15.18, 0.42, 0.46, 0.05]
    """
    return ComponentFit(*fit_components(PLS, formula, data, ncomp, scale, validation, segments, seed))


def pls_components(x: np.ndarray, y: np.ndarray, ncomp: int) -> Components:
    """Each component is the direction that covaries most with what the earlier ones leave of the centred y.

    This is the kernel algorithm of Dayal and MacGregor (1997), which never has to change x.
    """
    (n, p), negligible = x.shape, rounding_error(x)
    projection, loadings, scores = np.zeros((p, ncomp)), np.zeros((p, ncomp)), np.zeros((n, ncomp))
    for k in range(ncomp):
        weights = x.T @ y
        direction = weights / (np.linalg.norm(weights) or 1)
        for _ in range(2):  # make the score uncorrelated with the earlier ones; twice, for accuracy
            direction = direction - projection @ (loadings.T @ direction)
        score = x @ direction
        if np.linalg.norm(score) <= negligible:
            return Components(projection[:, :k], loadings[:, :k], scores[:, :k])
        projection[:, k], loadings[:, k], scores[:, k] = direction, x.T @ score / (score @ score), score
        y = y - score * (score @ y) / (score @ score)
    return Components(projection, loadings, scores)


PLS = Method("plsr", "Partial least squares regression", "kernelpls", "kernel", pls_components)
