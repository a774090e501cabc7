"""Ridge, lasso and elastic net regression, as R's `glmnet` and `cv.glmnet`. The minimum is found in `solvers`."""

import warnings
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats import solvers
from helpers.stats.algebra import centre
from helpers.stats.folds import given_foldid, random_foldid
from helpers.stats.inputs import (
    explains_r_arguments,
    is_constant,
    listed,
    new_rows,
    numeric_table,
    require_rows,
    row_weights,
    true_or_false,
    whole_number,
)
from helpers.stats.printing import Matrix, Printed, PrintedBlock, format_numbers, rounded_alike

MOST_LAMBDAS = 10_000
ENDLESS = 1e35  # a λ that leaves only the slopes without a penalty


@dataclass
class Settings:
    """The arguments of `glmnet` that shape the penalty, checked."""

    alpha: float
    thresh: float | None
    standardize: bool
    intercept: bool
    penalty_factor: np.ndarray  # as `penalty_factors` returns them
    nlambda: int
    lambda_min_ratio: float | None

    def __post_init__(self) -> None:
        alpha, thresh, ratio = self.alpha, self.thresh, self.lambda_min_ratio
        if not isinstance(alpha, Real) or not 0 <= float(alpha) <= 1:
            raise ValueError(
                f"alpha must lie from 0 (ridge) to 1 (lasso), not {alpha!r}. The penalty's size is lambdas."
            )
        if thresh is not None and not (isinstance(thresh, Real) and float(thresh) > 0):
            raise ValueError(
                f"thresh must be a positive number such as 1e-7, or None to converge fully, not {thresh!r}."
            )
        if ratio is not None and not (isinstance(ratio, Real) and 0 <= float(ratio) < 1):
            raise ValueError(f"lambda_min_ratio must lie between 0 and 1, such as 0.001, not {ratio!r}.")
        self.standardize = true_or_false(self.standardize, "standardize")
        self.intercept = true_or_false(self.intercept, "intercept")
        self.nlambda = whole_number(self.nlambda, "nlambda", 3, MOST_LAMBDAS)


def penalty_factors(given: Any, columns: pd.Index) -> np.ndarray:
    """A factor for each column. As in R they are rescaled to average 1, where an infinite one counts as 1."""
    if given is None:
        return np.ones(len(columns))
    if isinstance(given, dict) or (isinstance(given, pd.Series) and not pd.api.types.is_integer_dtype(given.index)):
        named = dict(given)
        if unknown := [name for name in named if name not in columns]:
            raise ValueError(f"penalty_factor names {listed(unknown)}, but x has the columns {listed(columns)}.")
        given = [named.get(name, 1) for name in columns]
    factors = np.asarray(given)
    if factors.shape != (len(columns),) or factors.dtype.kind not in "biuf" or not (factors >= 0).all():
        raise ValueError(f"penalty_factor must hold a number of at least 0 for each of x's {len(columns)} columns.")
    finite = np.isfinite(factors)
    if not factors[finite].any():
        raise ValueError("penalty_factor must be finite and above 0 for some column. For no penalty at all use lm.")
    return factors / np.where(finite, factors, 1).mean()


def as_lambdas(given: Any) -> np.ndarray:
    """The user's λs, largest first."""
    lambdas = np.atleast_1d(given)
    if lambdas.ndim > 1 or not lambdas.size or lambdas.dtype.kind not in "iuf":
        raise ValueError(f"λ must be a number or a list of numbers, not {given!r}.")
    if not (np.isfinite(lambdas) & (lambdas >= 0)).all():
        raise ValueError("Every λ must be finite and at least 0. For powers of ten, write 10.0 ** exponents.")
    return np.sort(lambdas.astype(float))[::-1]


@dataclass
class PenaltyPath:
    """The fits for a falling sequence of λs."""

    lambdas: np.ndarray
    slopes: np.ndarray  # in the original units: a row for each λ, a column for each predictor
    explained: np.ndarray  # the R² of each fit
    x_mean: np.ndarray  # this and y_mean are 0 without an intercept
    y_mean: float

    def slopes_at(self, lambdas: np.ndarray) -> np.ndarray:
        return solvers.read_off(self.lambdas, self.slopes, lambdas)

    def predict(self, x: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
        return self.y_mean + solvers.read_off(self.lambdas, self.slopes @ (x - self.x_mean).T, lambdas).T


@dataclass
class PenalisedProblem:
    """What `solvers` minimise: z and t are the weighted x and y, with mean square 1."""

    z: np.ndarray
    t: np.ndarray
    l1: np.ndarray  # of the lasso
    l2: np.ndarray  # of ridge
    settings: Settings

    def solve(self, lambdas: np.ndarray) -> np.ndarray:
        alpha, thresh = self.settings.alpha, self.settings.thresh
        if not self.z.size or not (self.t @ self.z).any():
            return np.zeros((len(lambdas), self.z.shape[1]))
        arguments = self.z, self.t, lambdas, alpha * self.l1, (1 - alpha) * self.l2
        return solvers.exact(*arguments) if thresh is None else solvers.stopped_early(*arguments, thresh)

    def default_path(self, wide: bool) -> tuple[np.ndarray, np.ndarray]:
        """Equal steps in log λ, down from the λ at which the first slope leaves 0, and the slopes at each.

        Ridge has no such λ, and takes that of α = 0.001. The first λ stands for infinity, where even it has no slopes.
        """
        settings, free = self.settings, self.l1 == 0
        first = self.solve(np.array([ENDLESS]))[0] * free if free.any() else np.zeros(len(free))
        pull = np.abs((self.t - self.z @ first) @ self.z)[~free] / len(self.t)
        largest = (pull / self.l1[~free]).max(initial=0) / max(settings.alpha, 0.001)
        ratio = (0.01 if wide else 0.0001) if settings.lambda_min_ratio is None else settings.lambda_min_ratio
        lambdas = largest * np.geomspace(1, max(ratio, 1e-6), settings.nlambda)  # R goes no lower
        b = self.solve(np.array([ENDLESS, *lambdas[1:]]))
        b[0] = first
        return lambdas, b

    def r_squared(self, b: np.ndarray) -> np.ndarray:
        return 1 - ((self.t - b @ self.z.T) ** 2).mean(axis=1)


def fit_path(
    x: np.ndarray, y: np.ndarray, weights: np.ndarray, lambdas: np.ndarray | None, settings: Settings
) -> PenaltyPath:
    """Standardise x and y with divisor n, solve at λ / sd(y), and return to the original units."""
    wide = len(x) < x.shape[1]
    if not weights.all():
        x, y, weights = x[weights > 0], y[weights > 0], weights[weights > 0]
    used = ~is_constant(x) & np.isfinite(settings.penalty_factor)  # the others keep a slope of 0
    z, x_mean, x_size = standardised(x, weights, settings.intercept)
    t, y_mean, y_size = (part[..., 0] for part in standardised(y[:, None], weights, settings.intercept))
    z, x_size, factors = z if used.all() else z[:, used], x_size[used], settings.penalty_factor[used]
    # The penalty falls on each slope times `unit`. Even without an intercept, R takes the standard deviation.
    if not settings.standardize:
        unit = np.ones(len(x_size))
    else:
        unit = x_size if settings.intercept else standardised(x[:, used], weights, centred=True)[2]
    problem = PenalisedProblem(z, t, factors * (unit / x_size), factors * (unit / x_size) ** 2, settings)

    if lambdas is None:
        lambdas, b = problem.default_path(wide)
        explained = problem.r_squared(b)
        count = useful_steps(explained)
        lambdas, b, explained = y_size * lambdas[:count], b[:count], explained[:count]
    else:
        b = problem.solve(lambdas / y_size)
        explained = problem.r_squared(b)
    slopes = np.zeros((len(b), x.shape[1]))
    slopes[:, used] = b * (y_size / x_size)
    return PenaltyPath(lambdas, slopes, explained, x_mean, float(y_mean))


def standardised(x: np.ndarray, weights: np.ndarray, centred: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Scale the weighted columns to mean square 1. Return them, with their means and their divisors."""
    z, mean = centre(x, weights) if centred else (x.copy(), np.zeros(x.shape[1]))
    z *= np.sqrt(weights / weights.mean())[:, None]
    size = np.sqrt(np.einsum("ij,ij->j", z, z) / len(z))
    size[size == 0] = 1
    z /= size
    return z, mean, size


def useful_steps(explained: np.ndarray) -> int:
    """Count the default λs to keep: at least 5, and then until R² passes 0.999 or grows by under 1 part in 100,000."""
    for step in range(4, len(explained)):
        if explained[step] > 0.999 or explained[step] - explained[step - 1] < 1e-5 * explained[step]:
            return step + 1
    return len(explained)


class Glmnet(Printed):
    """Penalised regressions for the sequence `.lambdas`, largest first.

    `.path` holds the slopes in the original units: a row for each λ and a column for each predictor.
    """

    def __init__(
        self, x: pd.DataFrame, y: pd.Series, weights: np.ndarray, settings: Settings, fits: PenaltyPath
    ) -> None:
        self._x, self._y, self._weights, self._settings, self._fits = x, y, weights, settings, fits
        self.alpha = settings.alpha
        self.lambdas = fits.lambdas.copy()
        self.path = pd.DataFrame(fits.slopes, pd.Index(fits.lambdas, name="lambda"), x.columns)

    @explains_r_arguments
    def coef(self, lam: Any = None, exact: bool = False) -> Any:
        """The intercept and slopes at `lam`: a Series, or for several λs a table with a column for each.

        Between the fitted λs they are interpolated, as in R; `exact=True` fits again at `lam` instead.
        """
        lam = self._chosen(lam)
        fits, lambdas = self._fits_for(lam, exact)
        slopes = fits.slopes_at(lambdas)
        values = np.vstack([fits.y_mean - slopes @ fits.x_mean, slopes.T])
        return self._labelled(values, pd.Index(["(Intercept)", *self._x.columns]), lam)

    @explains_r_arguments
    def predict(self, new: Any = None, lam: Any = None, exact: bool = False) -> Any:
        """Predictions for new rows, or the fitted values, with the coefficients of `.coef(lam, exact)`."""
        lam = self._chosen(lam)
        fits, lambdas = self._fits_for(lam, exact)
        x = self._x if new is None else numeric_table(new_rows(new, self._x.columns), "new")
        return self._labelled(fits.predict(x.to_numpy(), lambdas), x.index, lam)

    def summary(self) -> "Glmnet":
        """The fit itself, whose printed form is its summary."""
        return self

    def _chosen(self, lam: Any) -> Any:
        if isinstance(lam, str):
            raise ValueError(f"lam must be a number here. Only a fit from cv_glmnet can take a name such as {lam!r}.")
        if lam is None:
            return self.lambdas[0] if len(self.lambdas) == 1 else self.lambdas
        return lam

    def _fits_for(self, lam: Any, exact: bool) -> tuple[PenaltyPath, np.ndarray]:
        falling, lambdas = as_lambdas(lam), np.atleast_1d(lam).astype(float)
        if exact:
            settings = replace(self._settings, thresh=None)
            return fit_path(self._x.to_numpy(), self._y.to_numpy(), self._weights, falling, settings), lambdas
        lowest, highest = self.lambdas[-1], self.lambdas[0]
        too_high = falling[0] > highest * 1.001 and self._fits.slopes[0, self._settings.penalty_factor > 0].any()
        if too_high or falling[-1] < lowest * 0.999:
            warnings.warn(
                f"lam lies outside the fitted λs ({lowest:.4g} to {highest:.4g}), so the nearest of them is used, "
                "as in R. Add exact=True to fit at lam itself.",
                stacklevel=4,
            )
        return self._fits, lambdas

    def _labelled(self, values: np.ndarray, index: pd.Index, lam: Any) -> Any:
        if np.ndim(lam) == 0:
            return pd.Series(values[:, 0], index, name=self._y.name)
        return pd.DataFrame(values, index, pd.Index(lam, name="lambda"))

    def _nonzero(self) -> np.ndarray:
        counts = np.count_nonzero(self._fits.slopes, axis=1)
        return np.full_like(counts, counts.max()) if self.alpha == 0 else counts  # ridge never drops a predictor

    def _blocks(self) -> list[PrintedBlock]:
        cells = {
            "Df": [str(count) for count in self._nonzero()],
            "%Dev": format_numbers((100 * self._fits.explained).round(2), 5),
            "Lambda": format_numbers(rounded_alike([float(f"{lam:.4g}") for lam in self.lambdas], 5), 5),
        }
        table = pd.DataFrame(cells, range(1, len(self.lambdas) + 1))
        return [f"\nCall:  glmnet(alpha = {self.alpha:g})\n", Matrix(table)]


@explains_r_arguments
def glmnet(
    x: Any,
    y: Any,
    alpha: float = 1,
    lambdas: Any = None,
    thresh: float | None = None,
    *,
    weights: Any = None,
    standardize: bool = True,
    intercept: bool = True,
    penalty_factor: Any = None,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
) -> Glmnet:
    """Fit ridge, lasso or elastic net regression, for each of a sequence of penalties λ.

    Args:
        x: The predictors: a data frame or array of numbers, with a row for each observation.
        y: The response, with a value for each row.
        alpha: 0 for ridge, 1 for the lasso, and in between for the elastic net.
        lambdas: A number, a list, or None for R's sequence.
        thresh: None for the exact solution. 1e-7 stops early, where R does by default. On collinear data the two can
            differ widely, and `cv_glmnet` can then choose another λ.
        weights: A number for each row.
        standardize: Penalise the slopes of the standardised predictors. Results are always in the original units.
        intercept: Fit an intercept. It is never penalised.
        penalty_factor: Multiplies each column's penalty: a list, or a dict by name in which the others count as 1.
            0 always keeps a column, and np.inf leaves it out.
        nlambda: The most λs in R's sequence.
        lambda_min_ratio: Its last λ over its first. By default 0.0001, or 0.01 with more columns than rows.

    Returns:
        A fit with these fields and methods:

        .lambdas            the λs, largest first
        .path               the slopes: a row for each λ, a column for each predictor
        .coef(lam)          the intercept and slopes at one λ
        .predict(new, lam)  predictions

    >>> from helpers import datasets, glmnet
    >>> data = datasets.load_bodyfat()
    >>> fit = glmnet(data.drop(columns="bodyfat"), data["bodyfat"], alpha=0, lambdas=1)
    >>> fit.coef().round(2).tolist()
    [-9.19, 0.4, 0.42, -0.09]
    """
    table, response = regression_data(x, y)
    factors = penalty_factors(penalty_factor, table.columns)
    settings = Settings(alpha, thresh, standardize, intercept, factors, nlambda, lambda_min_ratio)
    if weights is None:
        weights = np.ones(len(table))
    else:
        weights = row_weights(weights if isinstance(x, pd.DataFrame) else np.asarray(weights), table.index).to_numpy()
    lambdas = None if lambdas is None else as_lambdas(lambdas)
    fits = fit_path(table.to_numpy(), response.to_numpy(), weights, lambdas, settings)
    return Glmnet(table, response, weights, settings, fits)


def regression_data(x: Any, y: Any) -> tuple[pd.DataFrame, pd.Series]:
    """The predictors and the response, paired row by row."""
    table, responses = numeric_table(x), numeric_table(y, "y")
    if responses.shape != (len(table), 1):
        raise ValueError(f"y must be one column with a value for each of x's {len(table)} rows, not {responses.shape}.")
    require_rows(len(table), 2)
    labelled = all(isinstance(given, pd.Series | pd.DataFrame) for given in (x, y))
    if labelled and not table.index.equals(responses.index) and set(table.index) == set(responses.index):
        raise ValueError("x and y have the same row labels in different orders. Line them up with y.loc[x.index].")
    if is_constant(responses.to_numpy()).all():
        raise ValueError("y is constant, so there is nothing to predict.")
    if is_constant(table.to_numpy()).all():
        raise ValueError("Every column of x is constant. Add a predictor that varies.")
    return table.copy(), pd.Series(np.ravel(responses), table.index, name=getattr(y, "name", None))


@explains_r_arguments
def cv_glmnet(
    x: Any,
    y: Any,
    alpha: float = 1,
    lambdas: Any = None,
    nfolds: int = 10,
    foldid: Any = None,
    seed: int | None = None,
    thresh: float | None = None,
    *,
    weights: Any = None,
    standardize: bool = True,
    intercept: bool = True,
    penalty_factor: Any = None,
    nlambda: int = 100,
    lambda_min_ratio: float | None = None,
) -> "CvGlmnet":
    """Fit `glmnet`, and choose λ by the cross-validated mean squared error.

    Args:
        x, y, alpha, lambdas, thresh: As in `glmnet`. The default, alpha=1, is the lasso; ridge is alpha=0.
        nfolds: The number of random folds.
        foldid: Your own folds instead, as a label for each row.
        seed: `seed=n` gives the folds of R's `set.seed(n)`.
        weights: A number for each row. They weight both the fit and the errors.
        standardize, intercept, penalty_factor, nlambda, lambda_min_ratio: As in `glmnet`.

    Returns:
        A `glmnet` fit to all the rows, which also has:

        .cvm, .cvsd         the cross-validated error and its standard error, by λ
        .lambda_min         the λ with the lowest error
        .lambda_1se         the largest λ within one standard error of it: the default of .coef and .predict
        .foldid             each row's fold

    >>> from helpers import cv_glmnet, datasets
    >>> data = datasets.load_bodyfat()
    >>> cv = cv_glmnet(data.drop(columns="bodyfat"), data["bodyfat"], seed=1)
    >>> cv.coef("lambda.1se").round(2).tolist()  # the lasso drops the third predictor
    [-7.87, 0.07, 0.51, 0.0]
    """
    fit = glmnet(
        x,
        y,
        alpha,
        lambdas,
        thresh,
        weights=weights,
        standardize=standardize,
        intercept=intercept,
        penalty_factor=penalty_factor,
        nlambda=nlambda,
        lambda_min_ratio=lambda_min_ratio,
    )
    x, y, w = fit._x.to_numpy(), fit._y.to_numpy(), fit._weights
    require_rows(len(y), 3)
    foldid = random_foldid(len(y), nfolds, seed) if foldid is None else given_foldid(foldid, len(y))
    folds = [foldid == label for label in np.unique(foldid)]
    if not all(w[fold].any() for fold in folds):
        raise ValueError("Every row of one fold has weight 0. Leave out the rows of weight 0.")

    squared_errors = np.empty((len(y), len(fit.lambdas)))
    # As in R, without given λs each fold finds its own sequence, and is read off at the full fit's λs.
    given = None if lambdas is None else fit.lambdas
    for held_out in folds:
        trained = fit_path(x[~held_out], y[~held_out], w[~held_out], given, fit._settings)
        squared_errors[held_out] = (y[held_out, None] - trained.predict(x[held_out], fit.lambdas)) ** 2
    return CvGlmnet(fit, np.average(squared_errors, 0, w), standard_error(squared_errors, w, folds), foldid)


def standard_error(errors: np.ndarray, weights: np.ndarray, folds: list[np.ndarray]) -> np.ndarray:
    """Compute the standard error of the mean error: between folds, or between rows if folds average under three."""
    if len(errors) >= 3 * len(folds):
        errors = np.array([np.average(errors[fold], 0, weights[fold]) for fold in folds])
        weights = np.array([weights[fold].sum() for fold in folds])
    variance = np.average((errors - np.average(errors, 0, weights)) ** 2, 0, weights)
    return np.sqrt(variance / (len(errors) - 1))


class CvGlmnet(Glmnet):
    """A `glmnet` fit to all the rows, with the cross-validated error `.cvm` and its standard error `.cvsd` by λ.

    `.lambda_min` has the lowest error, and `.lambda_1se` is the largest λ within one standard error of it.
    `.coef` and `.predict` take "lambda.min" and "lambda.1se" for `lam`; the default is "lambda.1se", as in R.
    """

    def __init__(self, fit: Glmnet, cvm: np.ndarray, cvsd: np.ndarray, foldid: np.ndarray) -> None:
        super().__init__(fit._x, fit._y, fit._weights, fit._settings, fit._fits)
        self.cvm = pd.Series(cvm, self.path.index, name="cvm")
        self.cvsd = pd.Series(cvsd, self.path.index, name="cvsd")
        self.foldid = foldid
        best = int(cvm.argmin())
        self._rows = [best, int(np.argmax(cvm <= cvm[best] + cvsd[best]))]
        self.lambda_min, self.lambda_1se = (float(self.lambdas[row]) for row in self._rows)

    def _chosen(self, lam: Any) -> Any:
        if lam is None:
            return self.lambda_1se
        if not isinstance(lam, str):
            return lam
        if lam.replace("_", ".") not in ("lambda.min", "lambda.1se"):
            raise ValueError(f'lam must be a number, "lambda.min" or "lambda.1se", not {lam!r}.')
        return getattr(self, lam.replace(".", "_"))

    def _blocks(self) -> list[PrintedBlock]:
        columns = {
            "Lambda": self.lambdas,
            "Index": np.arange(len(self.lambdas)) + 1,
            "Measure": self.cvm.to_numpy(),
            "SE": self.cvsd.to_numpy(),
            "Nonzero": self._nonzero(),
        }
        cells = {name: format_numbers(rounded_alike(values[self._rows], 4), 4) for name, values in columns.items()}
        heading = f"\nCall:  cv_glmnet(alpha = {self.alpha:g})\n\nMeasure: Mean-Squared Error\n"
        return [heading, Matrix(pd.DataFrame(cells, ["min", "1se"]))]
