"""What `pcr` and `plsr` share: regress on a few components of the predictors, and cross-validate."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.stats.algebra import centre, triangle
from helpers.stats.folds import cvsegments, given_segments
from helpers.stats.formula import Design, read_formula
from helpers.stats.inputs import is_constant, require_variation, true_or_false, whole_number


class Components(NamedTuple):
    """A column for each component. For centred x, scores = x @ projection, and x is about scores @ loadings.T."""

    projection: np.ndarray
    loadings: np.ndarray
    scores: np.ndarray


class Method(NamedTuple):
    """A way to choose components, and the names that R prints for it."""

    function: str
    title: str
    code: str
    algorithm: str
    components: Callable[[np.ndarray, np.ndarray, int], Components]


@dataclass
class Models:
    """The regressions on 0, 1, ..., ncomp components."""

    components: Components
    x_mean: np.ndarray
    y_mean: float
    slopes: np.ndarray  # in the original units: a row for each predictor, a column for each model
    x_squares: float  # the total sum of squares of the centred, and perhaps scaled, predictors

    def predict(self, x: np.ndarray) -> np.ndarray:
        return self.y_mean + (x - self.x_mean) @ self.slopes


@dataclass
class Validation:
    """The outcome of cross-validation. The arrays have a column for each model, with 0, ..., ncomp components."""

    segments: list[np.ndarray]
    kind: str
    residuals: np.ndarray  # of each row, when it was held out
    fold_mse: np.ndarray  # of the folds' models on all the rows, averaged with the folds' sizes as weights


def regress(method: Method, x: np.ndarray, y: np.ndarray, ncomp: int, scale: bool) -> Models:
    centred, x_mean = centre(x)
    spread = centred.std(axis=0, ddof=1) if scale else np.ones(x.shape[1])
    centred /= spread
    components = method.components(centred, y - y.mean(), ncomp)
    # The scores are uncorrelated, so each has its own simple regression, and a further one just adds its effect.
    scores = components.scores
    effects = np.zeros((x.shape[1], ncomp + 1))
    effects[:, 1 : scores.shape[1] + 1] = components.projection * ((y - y.mean()) @ scores / (scores**2).sum(axis=0))
    return Models(components, x_mean, y.mean(), effects.cumsum(axis=1) / spread[:, None], (centred**2).sum())


def cross_validate(
    method: Method, design: Design, ncomp: int, scale: bool, segments: list[np.ndarray], kind: str
) -> Validation:
    x, y, n = design.x.to_numpy(), design.y.to_numpy(), len(design.y)
    if x.shape[1] > n and not scale:
        # n rows span at most n dimensions. Rotating into them changes no prediction, and makes every fold small.
        x = triangle(centre(x)[0].T).T
    residuals, fold_mse = np.empty((n, ncomp + 1)), np.zeros(ncomp + 1)
    for held_out in segments:
        x_train, y_train = np.delete(x, held_out, axis=0), np.delete(y, held_out)
        if scale:
            require_variation(x_train, design.x.columns, " in one of the training folds")
        errors = y[:, None] - regress(method, x_train, y_train, ncomp, scale).predict(x)
        residuals[held_out] = errors[held_out]
        fold_mse += len(held_out) / n * (errors**2).mean(axis=0)
    residuals[:, 0] = (y - y.mean()) * n / (n - 1)  # as in R, the mean alone is always judged by leave-one-out
    return Validation(segments, kind, residuals, fold_mse)


def choose_segments(n: int, validation: str | None, segments: Any, seed: int | None) -> tuple[list[np.ndarray], str]:
    """The rows to hold out in turn, and the word for how they were chosen."""
    match str(validation).upper():
        case "NONE":
            if np.iterable(segments):
                raise ValueError('segments are used only in cross-validation. Add validation="CV".')
            return [], ""
        case "LOO":
            return list(np.arange(n)[:, None]), "leave-one-out"
        case "CV" if np.iterable(segments):
            return given_segments(segments, n), "user supplied"
        case "CV":
            chosen = cvsegments(n, segments, seed)
            return chosen, "leave-one-out" if len(chosen) == n else "random"
    raise ValueError(f'validation must be None, "CV" or "LOO", not {validation!r}.')


def choose_ncomp(asked: int | None, x: pd.DataFrame, segments: list[np.ndarray]) -> int:
    """As many components as were asked for, or else as the data allow; fewer if a training fold is too small."""
    n, p = x.shape
    ncomp = min(n - 1, p)
    if asked is not None:
        ncomp = whole_number(asked, "ncomp", 1, ncomp, f" (the most that {n} rows and {p} predictors allow)")
    fewest_rows = n - max(map(len, segments), default=0)
    if fewest_rows < 2:
        raise ValueError("A training fold has only one row. Use more rows or more segments.")
    if asked is not None and ncomp >= fewest_rows:
        warnings.warn(f"ncomp is reduced to {fewest_rows - 1}: a training fold has {fewest_rows} rows.", stacklevel=5)
    return min(ncomp, fewest_rows - 1)


def require_usable(design: Design, scale: bool) -> None:
    if not design.intercept:
        raise ValueError("Components are always found from centred data. Take the - 1 or + 0 out of the formula.")
    if design.x.empty or is_constant(design.x.to_numpy()).all():
        raise ValueError(f"The formula {design.formula!r} has no predictor that varies. Add one.")
    if is_constant(design.y.to_numpy()):
        raise ValueError(f"The response {design.y.name!r} is constant, so there is nothing to predict.")
    if true_or_false(scale, "scale"):
        require_variation(design.x.to_numpy(), design.x.columns)


def fit_components(
    method: Method,
    formula: str,
    data: Any,
    ncomp: int | None,
    scale: bool,
    validation: str | None,
    segments: Any,
    seed: int | None,
) -> tuple[Method, Design, Models, Validation | None]:
    design = read_formula(formula, data)
    require_usable(design, scale)
    segments, kind = choose_segments(len(design.y), validation, segments, seed)
    wanted = choose_ncomp(ncomp, design.x, segments)
    models = regress(method, design.x.to_numpy(), design.y.to_numpy(), wanted, scale)
    found = models.components.scores.shape[1]
    if found < wanted and ncomp is not None:
        warnings.warn(f"ncomp is reduced to {found}: a further component would be rounding error.", stacklevel=4)
    models.slopes = models.slopes[:, : found + 1]
    return method, design, models, cross_validate(method, design, found, scale, segments, kind) if segments else None
