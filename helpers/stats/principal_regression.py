"""Principal component regression, as `pcr` in R's pls package."""

from typing import Any

import numpy as np

from helpers.stats.algebra import largest_positive, leading_axes
from helpers.stats.components import Components, Method, fit_components
from helpers.stats.components_fit import ComponentFit
from helpers.stats.r_arguments import explains_r_arguments


@explains_r_arguments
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

    The result has:

        .scores, .loadings      a row for each observation, or each predictor, and a column for each component
        .explvar()              the percentage of the predictors' variance in each component
        .coef(ncomp)            the intercept and slopes, in the original units
        .predict(new, ncomp)    predictions
        .rmsep(), .rmsep(new)   the error by number of components: cross-validated, or on a test set
        .ncomp, .segments       the number of components fitted, and the folds
        .summary()              R's tables

    >>> from helpers import datasets, pcr
    >>> fit = pcr("bodyfat ~ .", datasets.load_bodyfat(), validation="LOO")
    >>> fit.rmsep().round(2)
    ncomp     0    1     2     3
    CV     5.24  2.7  2.76  2.83
    adjCV  5.24  2.7  2.75  2.82
    """
    return ComponentFit(*fit_components(PCR, formula, data, ncomp, scale, validation, segments, seed))


def principal_components(x: np.ndarray, y: np.ndarray, ncomp: int) -> Components:
    """The directions in which the centred x varies most. The response plays no part in choosing them."""
    _, axes = leading_axes(x, ncomp)
    loadings = largest_positive(axes)
    return Components(projection=loadings, loadings=loadings, scores=x @ loadings)


PCR = Method("pcr", "Principal component regression", "svdpc", "singular value decomposition", principal_components)
