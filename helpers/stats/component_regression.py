"""Principal component regression and partial least squares, as `pcr`, `plsr` and `selectNcomp` in R's pls package."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.stats.algebra import centre, largest_positive, leading_axes, rounding_error, triangle
from helpers.stats.folds import RRandom, cvsegments, given_segments
from helpers.stats.formula import Design, read_formula
from helpers.stats.inputs import explains_r_arguments, is_constant, require_variation, true_or_false, whole_number
from helpers.stats.printing import Matrix, Printed, PrintedBlock, format_columns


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


def cross_validate(method: Method, design: Design, ncomp: int, scale: bool, segments: list[np.ndarray]) -> Validation:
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
    return Validation(residuals, fold_mse)


def choose_segments(n: int, validation: str | None, segments: Any, seed: int | None) -> tuple[list[np.ndarray], str]:
    """Return the rows to hold out in turn, and how `summary` describes them, such as "leave-one-out"."""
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
    """Decide how many components to fit: as asked or as the data allow, and fewer if a training fold is small."""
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


class ComponentFit(Printed):
    """The regressions on 0, 1, ..., ncomp components. Where `ncomp` is left out, all the components are used."""

    def __init__(
        self,
        method: Method,
        design: Design,
        ncomp: int | None,
        scale: bool,
        validation: str | None,
        segments: Any,
        seed: int | None,
    ) -> None:
        require_usable(design, scale)
        folds, self._fold_kind = choose_segments(len(design.y), validation, segments, seed)
        wanted = choose_ncomp(ncomp, design.x, folds)
        models = regress(method, design.x.to_numpy(), design.y.to_numpy(), wanted, scale)
        self.ncomp: int = models.components.scores.shape[1]
        if self.ncomp < wanted and ncomp is not None:
            message = f"ncomp is reduced to {self.ncomp}: a further component would be rounding error."
            warnings.warn(message, stacklevel=4)
        models.slopes = models.slopes[:, : self.ncomp + 1]
        self._method, self._design, self._models = method, design, models
        self._validation = cross_validate(method, design, self.ncomp, scale, folds) if folds else None
        self.response = design.y.name
        names = [f"Comp {k + 1}" for k in range(self.ncomp)]
        self.scores = pd.DataFrame(models.components.scores, design.x.index, names)
        self.loadings = pd.DataFrame(models.components.loadings, design.x.columns, names)
        self.segments = folds or None  # row positions, counted from 0

    @explains_r_arguments
    def coef(self, ncomp: int | None = None) -> pd.Series:
        """The intercept and slopes of the model with `ncomp` components, in the original units."""
        slopes = self._models.slopes[:, self._model(ncomp)]
        intercept = self._models.y_mean - self._models.x_mean @ slopes
        return pd.Series([intercept, *slopes], ["(Intercept)", *self.loadings.index], name=self.response)

    @explains_r_arguments
    def predict(self, new: Any = None, ncomp: int | None = None) -> pd.Series:
        """Predictions for new rows, or the fitted values, from the model with `ncomp` components."""
        x = self._design.x if new is None else self._design.rows(new)
        return pd.Series(self._models.predict(x.to_numpy())[:, self._model(ncomp)], x.index, name=self.response)

    def explvar(self) -> pd.Series:
        """The percentage of the predictors' variance that each component explains."""
        return 100 * (self.scores**2).sum() * (self.loadings**2).sum() / self._models.x_squares

    def cv_residuals(self) -> pd.DataFrame:
        """Each row's response less its prediction when it was held out, for 0, ..., ncomp components."""
        return pd.DataFrame(self._validated().residuals, self.scores.index).rename_axis(columns="ncomp")

    @explains_r_arguments
    def rmsep(self, new: Any = None) -> pd.DataFrame:
        """Compute the root mean squared error of prediction, for each of 0, ..., ncomp components.

        Args:
            new: A test set, which has the response too. Without it, the error is cross-validated.

        Returns:
            A table with a column for each number of components. For a test set, its one row is "test". Otherwise
            the rows are CV, which pools the held-out residuals of all folds, and adjCV, which corrects for each
            fold's model having fewer rows than the final one (Mevik and Cederkvist 2004).

        >>> from helpers import datasets, pcr
        >>> data = datasets.load_bodyfat()
        >>> pcr("bodyfat ~ .", data[:15]).rmsep(data[15:]).round(2)
        ncomp     0    1     2     3
        test   4.09  1.5  1.65  2.25
        """
        if new is not None:
            test = self._mse(*self._design.test_set(new))
            return pd.DataFrame([test], ["test"]).rename_axis(columns="ncomp") ** 0.5
        cv = (self.cv_residuals() ** 2).mean()
        adjusted = cv + self._training_mse() - self._validated().fold_mse
        adjusted[0] = cv[0]
        return pd.DataFrame({"CV": cv, "adjCV": adjusted}).T ** 0.5

    def rmsep_se(self) -> pd.Series:
        """The bars of the one-standard-error rule: the standard deviation of the held-out residuals over √n."""
        return self.cv_residuals().std() / np.sqrt(len(self.scores))

    def summary(self) -> "ComponentSummary":
        """R's summary; its numbers are in `.rmsep` and `.explained`."""
        mse = self._training_mse()
        shares = [self.explvar().cumsum().to_numpy(), 100 * (1 - mse[1:] / mse[0])]
        explained = pd.DataFrame(shares, ["X", self.response], range(1, self.ncomp + 1))
        return ComponentSummary(self.rmsep() if self._validation else None, explained, self)

    def _model(self, ncomp: int | None) -> int:
        return self.ncomp if ncomp is None else whole_number(ncomp, "ncomp", 0, self.ncomp, " (the number fitted)")

    def _training_mse(self) -> np.ndarray:
        return self._mse(self._design.x, self._design.y)

    def _mse(self, x: pd.DataFrame, y: pd.Series) -> np.ndarray:
        residuals = y.to_numpy()[:, None] - self._models.predict(x.to_numpy())
        return (residuals**2).mean(axis=0)

    def _validated(self) -> Validation:
        if self._validation is None:
            raise ValueError('The fit was not cross-validated. Fit it again with validation="CV" or validation="LOO".')
        return self._validation

    def _segments_line(self) -> str:
        return f"Cross-validated using {len(self.segments or [])} {self._fold_kind} segments."

    def _blocks(self) -> list[PrintedBlock]:
        method = self._method
        lines = [f"{method.title}, fitted with the {method.algorithm} algorithm."]
        if self._validation:
            lines.append(self._segments_line())
        return ["\n".join([*lines, "Call:", f"{method.function}(formula = {self._design.formula})"])]


@dataclass(repr=False, eq=False)
class ComponentSummary(Printed):
    """The result of `pcr(...).summary()` and `plsr(...).summary()`."""

    rmsep: pd.DataFrame | None
    explained: pd.DataFrame  # the cumulative percentage of variance, of the predictors and of the response
    fit: ComponentFit

    def _blocks(self) -> list[PrintedBlock]:
        fit, n = self.fit, len(self.fit.scores)
        blocks: list[PrintedBlock] = [
            f"Data: \tX dimension: {n} {len(fit.loadings)}\n\tY dimension: {n} 1\n"
            f"Fit method: {fit._method.code}\nNumber of components considered: {fit.ncomp}"
        ]
        if self.rmsep is not None:
            blocks += [f"\nVALIDATION: RMSEP\n{fit._segments_line()}", by_components(self.rmsep), ""]
        return [*blocks, "TRAINING: % variance explained", by_components(self.explained)]


def by_components(table: pd.DataFrame) -> Matrix:
    names = [f"{k} comps" if k else "(Intercept)" for k in table.columns]
    return Matrix(format_columns(table, digits=4).set_axis(names, axis="columns"), gap=2)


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

    Args:
        formula: A string such as "y ~ a + b", or "y ~ ." for all other columns.
        data: A data frame with the formula's columns. Rows with missing values are left out.
        ncomp: The most components to fit. By default, as many as the data allow.
        scale: Standardise the predictors, afresh in each training fold.
        validation: None, "LOO" (leave one out) or "CV" (cross-validation in folds).
        segments: For "CV", the number of random folds, or a list of lists of row positions counted from 0.
        seed: `seed=n` gives the folds of R's `set.seed(n)`.

    Returns:
        A fit with these fields and methods:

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
    return ComponentFit(PCR, read_formula(formula, data), ncomp, scale, validation, segments, seed)


def principal_components(x: np.ndarray, y: np.ndarray, ncomp: int) -> Components:
    """The directions in which the centred x varies most. The response plays no part in choosing them."""
    _, axes = leading_axes(x, ncomp)
    loadings = largest_positive(axes)
    return Components(projection=loadings, loadings=loadings, scores=x @ loadings)


PCR = Method("pcr", "Principal component regression", "svdpc", "singular value decomposition", principal_components)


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
    """Fit partial least squares: regress the response on 1, 2, ..., ncomp components chosen to covary with it.

    Args:
        formula, data, ncomp, scale, validation, segments, seed: As in `pcr`.

    Returns:
        A fit like `pcr`'s, with `.scores`, `.loadings`, `.explvar()`, `.coef(ncomp)`, `.predict(new, ncomp)`,
        `.rmsep()`, `.rmsep(new)`, `.ncomp`, `.segments` and `.summary()`.

    >>> from helpers import datasets, plsr
    >>> plsr("bodyfat ~ .", datasets.load_bodyfat()).coef(1).round(2).tolist()
    [-15.18, 0.42, 0.46, 0.05]
    """
    return ComponentFit(PLS, read_formula(formula, data), ncomp, scale, validation, segments, seed)


def pls_components(x: np.ndarray, y: np.ndarray, ncomp: int) -> Components:
    """Find each PLS component: the direction that covaries most with the residuals of y from the earlier ones.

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


def select_ncomp(
    fit: ComponentFit, method: str = "onesigma", *, nperm: int = 999, alpha: float = 0.01, seed: int | None = None
) -> int:
    """Choose the number of components of a cross-validated fit.

    Args:
        fit, method, nperm, alpha, seed: As in `helpers.select_ncomp`, which can also plot the choice.

    Returns:
        The number of components.

    >>> from helpers import datasets
    >>> select_ncomp(pcr("bodyfat ~ .", datasets.load_bodyfat(), validation="CV", seed=1))
    1
    """
    if not isinstance(fit, ComponentFit):
        raise ValueError(f"fit must be the result of pcr or plsr, not a {type(fit).__name__}.")
    if method == "onesigma":
        rmsep = fit.rmsep().loc["CV"]
        return int(np.argmax(rmsep - fit.rmsep_se() <= rmsep.min()))
    if method != "randomization":
        raise ValueError(f'method must be "onesigma" or "randomization", not {method!r}.')
    if not (isinstance(alpha, Real) and 0 < float(alpha) < 1):
        raise ValueError(f"alpha is the level of the test, so it must lie between 0 and 1, not {alpha!r}.")
    nperm = whole_number(nperm, "nperm", 1, 10**6)
    return randomization(fit.cv_residuals().to_numpy() ** 2, nperm, alpha, RRandom(seed))


def randomization(squared_errors: np.ndarray, nperm: int, alpha: float, random: RRandom) -> int:
    """Find the fewest components that van der Voet's (1994) test does not find worse than the best model.

    If two models are equally good, each row's difference in squared error could have either sign.
    """
    best = int(squared_errors.mean(axis=0).argmin())
    for ncomp in range(best):
        excess = squared_errors[:, ncomp] - squared_errors[:, best]
        # Changing the signs of some rows leaves the total at least as large if those rows add up to 0 or less.
        as_large = sum(excess[random.uniform(len(excess)) <= 0.5].sum() <= 0 for _ in range(nperm))
        if (as_large + 0.5) / (nperm + 1) > alpha:
            return ncomp
    return best
