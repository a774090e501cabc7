"""glmnet's conventions: how it standardises, which λs it tries, and how it answers between them."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.stats import solvers
from helpers.stats.algebra import centre
from helpers.stats.inputs import is_constant

STEPS = 100


@dataclass
class PenaltyPath:
    """The fits for a falling sequence of λs."""

    lambdas: np.ndarray
    slopes: np.ndarray  # in the original units: a row for each λ, a column for each predictor
    explained: np.ndarray  # the R² of each fit
    x_mean: np.ndarray
    y_mean: float

    def slopes_at(self, lambdas: np.ndarray) -> np.ndarray:
        """Slopes by straight lines between the fitted λs; beyond them, those of the nearest end."""
        rows = np.arange(len(self.lambdas))
        position = np.interp(lambdas, self.lambdas[::-1], rows[::-1])
        above, below, share = np.floor(position).astype(int), np.ceil(position).astype(int), position[:, None] % 1
        return (1 - share) * self.slopes[above] + share * self.slopes[below]

    def predict(self, x: np.ndarray, lambdas: np.ndarray) -> np.ndarray:
        return self.y_mean + (x - self.x_mean) @ self.slopes_at(lambdas).T


def as_lambdas(given: Any) -> np.ndarray:
    """The user's λs, largest first."""
    lambdas = np.atleast_1d(given)
    if lambdas.ndim > 1 or not lambdas.size or lambdas.dtype.kind not in "iuf":
        raise ValueError(f"λ must be a number or a list of numbers, not {given!r}.")
    if not (np.isfinite(lambdas) & (lambdas >= 0)).all():
        raise ValueError("Every λ must be finite and at least 0. For powers of ten, write 10.0 ** exponents.")
    return np.sort(lambdas.astype(float))[::-1]


def fit_path(
    x: np.ndarray, y: np.ndarray, alpha: float, lambdas: np.ndarray | None, thresh: float | None
) -> PenaltyPath:
    """Standardise x and y with divisor n, solve at λ / sd(y), and return to the original units."""
    varies = ~is_constant(x)  # a constant column keeps a slope of 0
    z, x_mean = centre(x)
    z = z if varies.all() else z[:, varies]
    x_sd, y_sd = z.std(axis=0), y.std() or 1.0
    z /= x_sd
    t = (y - y.mean()) / y_sd

    if lambdas is None:
        lambdas = y_sd * default_lambdas(z, t, alpha, wide=len(x) < x.shape[1])
        # The first λ stands for infinity, where even ridge has no slopes.
        b = np.vstack([np.zeros(z.shape[1]), solve(z, t, lambdas[1:] / y_sd, alpha, thresh)])
        explained = r_squared(z, t, b)
        count = useful_steps(explained)
        lambdas, b, explained = lambdas[:count], b[:count], explained[:count]
    else:
        b = solve(z, t, lambdas / y_sd, alpha, thresh)
        explained = r_squared(z, t, b)
    slopes = np.zeros((len(lambdas), x.shape[1]))
    slopes[:, varies] = b * y_sd / x_sd
    return PenaltyPath(lambdas, slopes, explained, x_mean, y.mean())


def solve(z: np.ndarray, t: np.ndarray, lambdas: np.ndarray, alpha: float, thresh: float | None) -> np.ndarray:
    if not z.size or not (t @ z).any():
        return np.zeros((len(lambdas), z.shape[1]))
    if thresh is not None:
        return solvers.stopped_early(z, t, lambdas, alpha, thresh)
    return solvers.ridge(z, t, lambdas) if alpha == 0 else solvers.elastic_net(z, t, lambdas, alpha)


def r_squared(z: np.ndarray, t: np.ndarray, b: np.ndarray) -> np.ndarray:
    return 1 - ((t - b @ z.T) ** 2).mean(axis=1)


def default_lambdas(z: np.ndarray, t: np.ndarray, alpha: float, wide: bool) -> np.ndarray:
    """Equal steps in log λ, down from the λ at which the first slope leaves 0. Ridge has none: it takes α = 0.001."""
    largest = np.abs(t @ z).max(initial=0) / len(t) / max(alpha, 0.001)
    return largest * np.geomspace(1, 0.01 if wide else 0.0001, STEPS)


def useful_steps(explained: np.ndarray) -> int:
    """From its fifth λ on, the default sequence ends once R² passes 0.999 or grows by less than 1 part in 100,000."""
    for step in range(4, len(explained)):
        if explained[step] > 0.999 or explained[step] - explained[step - 1] < 1e-5 * explained[step]:
            return step + 1
    return len(explained)
