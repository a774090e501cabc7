from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, Check, Function, table, tables
from helpers.reference import penalised
from helpers.reference.penalised import penalised_slopes, standardised

from .sections import CLOSED, LIBRARIES, PENALTY, UNITS


def regressions(rng: Generator) -> dict[str, tuple[Any, ...]]:
    matrices = tables(rng) | {"a table in which one column repeats another": table(rng, 15, 3)[:, [0, 1, 2, 0]]}
    cases = {}
    for kind, X in matrices.items():
        y = 30 + standardised(X) @ rng.normal(0, 3, X.shape[1]) + rng.normal(size=len(X))
        cases[kind] = (X, np.round(y).astype(int), 3) if X.dtype.kind == "i" else (X, y, rng.uniform(2, 9))
    return cases | {"a table with λ = 0": (table(rng, 25, 2), rng.normal(30, 5, 25), 0.0)}


ridge = Function(
    ("intercept", "slopes"), cases=regressions, see=CLOSED, ban=READY_MADE, keeps_inputs=True, right=penalised.ridge
)


@ridge.rule("intercept")
def through_the_means(check: Check, got: Any, expected: Any, X: ndarray, y: ndarray, lam: float) -> None:
    intercept = check.numbers(got[0], "intercept", ())
    if np.isclose(intercept, expected[0], rtol=1e-6):
        return
    slopes = check.numbers(got[1], "slopes", (X.shape[1],))
    check.that(
        slopes.any() and np.isclose(intercept + X.mean(axis=0) @ slopes, y.mean(), rtol=1e-6),
        "With your intercept and slopes, the prediction at the mean of `X` should be the mean of `y`.",
    )


@ridge.alternative
def by_svd(X: ndarray, y: ndarray, lam: float) -> Any:
    frame = pd.DataFrame(X)
    U, d, Vt = np.linalg.svd((frame - frame.mean()) / frame.std(ddof=0), full_matrices=False)
    slopes = Vt.T @ (d / (d**2 + lam) * (U.T @ (y - y.mean()))) / frame.std(ddof=0)
    return [y.mean() - (frame.mean() * slopes).sum(), slopes]


@ridge.alternative
def by_extra_rows(X: ndarray, y: ndarray, lam: float) -> Any:
    rows = np.block([[np.ones((len(X), 1)), X], [np.zeros((X.shape[1], 1)), np.diag(lam**0.5 * X.std(axis=0))]])
    coefficients = np.linalg.lstsq(rows, np.append(y, np.zeros(X.shape[1])))[0]
    return coefficients[0], list(coefficients[1:])


@ridge.mistake(
    "You penalised the intercept, which pulls your predictions towards 0. Leave it out of the penalty.",
    PENALTY,
)
def penalised_intercept(X: ndarray, y: ndarray, lam: float) -> Any:
    b = penalised_slopes(np.column_stack([np.ones(len(X)), standardised(X)]), y, lam)
    slopes = b[1:] / X.std(axis=0)
    return b[0] - X.mean(axis=0) @ slopes, slopes


@ridge.mistake(
    "You penalised the intercept of the raw data, which distorts the slopes too. Standardise, and centre `y`.", PENALTY
)
def penalised_raw_intercept(X: ndarray, y: ndarray, lam: float) -> Any:
    b = penalised_slopes(np.column_stack([np.ones(len(X)), X]), y, lam)
    return b[0], b[1:]


@ridge.mistake("Your slopes are still per standard deviation. Divide each by that of its column.", UNITS)
def scaling_not_undone(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = penalised_slopes(standardised(X), y, lam)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake("This is the model for the standardised columns. Take it back to the original units.", UNITS)
def left_standardised(X: ndarray, y: ndarray, lam: float) -> Any:
    return y.mean(), penalised_slopes(standardised(X), y, lam)


@ridge.mistake("You multiplied the slopes by the standard deviations. To undo the scaling, divide.", UNITS)
def scaling_done_twice(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = penalised_slopes(standardised(X), y, lam) * X.std(axis=0)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake(
    "The mean of `y` is the intercept only for centred columns. Subtract the slopes times the means of "
    "`X` as it was given: once it is centred, they are 0.",
    UNITS,
)
def mean_as_intercept(X: ndarray, y: ndarray, lam: float) -> Any:
    return y.mean(), penalised_slopes(standardised(X), y, lam) / X.std(axis=0)


@ridge.mistake("You centred the columns but did not scale them, so the penalty depends on their units.", PENALTY)
def not_scaled(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = penalised_slopes(X - X.mean(axis=0), y, lam)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake("Your standard deviations divide by N − 1. This question, like glmnet, divides by N: `ddof=0`.", PENALTY)
def sample_sd(X: ndarray, y: ndarray, lam: float) -> Any:
    sd = X.std(axis=0, ddof=1)
    slopes = penalised_slopes((X - X.mean(axis=0)) / sd, y, lam) / sd
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake(
    "On an array, `X.mean()` and `X.std()` give one number for the whole table. Pass `axis=0` for each column's.",
    PENALTY,
)
def whole_table(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = penalised_slopes((X - X.mean()) / X.std(), y - y.mean(), lam) / X.std()
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake("You added λ to every element of XₛᵀXₛ. It goes on the diagonal only: `lam * np.eye(D)`.")
def added_everywhere(X: ndarray, y: ndarray, lam: float) -> Any:
    X_s = standardised(X)
    slopes = np.linalg.solve(X_s.T @ X_s + lam, X_s.T @ y) / X.std(axis=0)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake(
    "Your intercept uses the slopes per standard deviation. Take off the means times the final slopes.", UNITS
)
def intercept_from_standardised_slopes(X: ndarray, y: ndarray, lam: float) -> Any:
    b = penalised_slopes(standardised(X), y, lam)
    return y.mean() - X.mean(axis=0) @ b, b / X.std(axis=0)


@ridge.mistake(
    "Your fitted values have mean 0. Add the mean of `y` to the intercept, and take it before `y` is centred.", UNITS
)
def mean_not_added_back(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = penalised_slopes(standardised(X), y, lam) / X.std(axis=0)
    return -X.mean(axis=0) @ slopes, slopes


@ridge.mistake("Your penalty is N times too strong. λ is added to XₛᵀXₛ itself, not to XₛᵀXₛ / N.")
def penalty_times_n(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = penalised_slopes(standardised(X), y, lam * len(X)) / X.std(axis=0)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake("You converted λ as if it were glmnet's. Here it stands beside the RSS, so use it as it is.", LIBRARIES)
def penalty_of_glmnet(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = penalised_slopes(standardised(X), y, lam * len(X) / y.std()) / X.std(axis=0)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake("You scaled the columns but did not centre them, which forces the fit through the origin.", PENALTY)
def not_centred(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = penalised_slopes(X / X.std(axis=0), y - y.mean(), lam) / X.std(axis=0)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake("You standardised `y` too, so your slopes are in its standard deviations. Only centre it.", UNITS)
def response_scaled(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = penalised_slopes(standardised(X), y / y.std(), lam) / X.std(axis=0)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake("You used the correlation matrix for XₛᵀXₛ, which is N times that.")
def correlations_for_squares(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = len(X) * penalised_slopes(standardised(X), y, lam * len(X)) / X.std(axis=0)
    return y.mean() - X.mean(axis=0) @ slopes, slopes
