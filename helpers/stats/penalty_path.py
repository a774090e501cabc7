"""glmnet's conventions: how it standardises, which λs it tries, and how it answers between them."""

from dataclasses import dataclass

import numpy as np

from helpers.stats import solvers
from helpers.stats.algebra import centre
from helpers.stats.early_stopping import stopped_early
from helpers.stats.inputs import is_constant
from helpers.stats.penalty_settings import Settings

ENDLESS = 1e35  # a λ that leaves only the slopes without a penalty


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
        return solvers.exact(*arguments) if thresh is None else stopped_early(*arguments, thresh)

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
    """The weighted columns with mean square 1, what was subtracted from them, and what they were divided by."""
    z, mean = centre(x, weights) if centred else (x.copy(), np.zeros(x.shape[1]))
    z *= np.sqrt(weights / weights.mean())[:, None]
    size = np.sqrt(np.einsum("ij,ij->j", z, z) / len(z))
    size[size == 0] = 1
    z /= size
    return z, mean, size


def useful_steps(explained: np.ndarray) -> int:
    """From its fifth λ on, the default sequence ends once R² passes 0.999 or grows by less than 1 part in 100,000."""
    for step in range(4, len(explained)):
        if explained[step] > 0.999 or explained[step] - explained[step - 1] < 1e-5 * explained[step]:
            return step + 1
    return len(explained)
