"""Principal component regression, as `pcr` in R's pls package."""

from typing import Any

import numpy as np

from helpers.stats.algebra import largest_positive, leading_axes
from helpers.stats.components import Components, Method, fit_components
from helpers.stats.components_fit import ComponentFit


def pcr(
    formula: str,
    data: Any,
    ncomp: int | None = None,
    scale: bool = False,
    validation: str | None = None,
    segments: Any = 10,
    seed: int | None = None,
) -> ComponentFit:
    """Regress the response on the first 1, 2, ..., ncomp principal components of the predictors.

    `formula` is a string such as "y ~ .". `scale` standardises the predictors, afresh in each training fold.
    `validation` is None, "LOO" (leave one out) or "CV". For "CV", `segments` is the number of random folds, or a
    list of lists of row positions counted from 0. `seed=n` gives the folds of R's `set.seed(n)`.
    """
    return ComponentFit(*fit_components(PCR, formula, data, ncomp, scale, validation, segments, seed))


def principal_components(x: np.ndarray, y: np.ndarray, ncomp: int) -> Components:
    """The directions in which the centred x varies most. The response plays no part in choosing them."""
    _, axes = leading_axes(x, ncomp)
    loadings = largest_positive(axes)
    return Components(projection=loadings, loadings=loadings, scores=x @ loadings)


PCR = Method("pcr", "Principal component regression", "svdpc", "singular value decomposition", principal_components)
