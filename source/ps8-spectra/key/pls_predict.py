from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, Function, tables
from helpers.reference import component_regression
from helpers.reference.component_regression import regression_along
from helpers.reference.components import unit

from .sections import PLS


def calibrations(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for kind, X in tables(rng).items():
        y = 40 + (X - X.mean(axis=0)) / X.std(axis=0) @ rng.normal(0, 3, X.shape[1]) + rng.normal(size=len(X))
        cases[kind] = (X, y.astype(X.dtype), 2 * X[:2] - X[-2:])
    X, y, new = next(iter(cases.values()))
    return cases | {"a single new row": (X, y, new[:1])}


pls_predict = Function(
    "predictions",
    cases=calibrations,
    see=PLS,
    ban=READY_MADE,
    keeps_inputs=True,
    right=component_regression.pls_predict,
)


@pls_predict.alternative
def with_a_fitted_line(X: ndarray, y: ndarray, new: ndarray) -> Any:
    w = -unit(pd.DataFrame(X).apply(pd.Series(y).cov).to_numpy())
    return list(np.polyval(np.polyfit(X @ w, y, 1), new @ w))


@pls_predict.mistake(
    "You centred the new rows on their own mean. Use the mean of the training rows.", (3, "Projecting new rows")
)
def own_mean(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y, centred, y, new - new.mean(axis=0))


@pls_predict.mistake("You did not centre the new rows. Subtract the mean of the training rows from them too.")
def new_not_centred(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y, centred, y, new)


@pls_predict.mistake("On an array, `X.mean()` is one number for the whole table. Pass `axis=0` for each column's mean.")
def whole_table(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean()
    return regression_along(centred.T @ (y - y.mean()), centred, y, new - X.mean())


@pls_predict.mistake("These are the fitted values of `X`. Give the rows of `new` their scores, with the same weights.")
def fitted_values(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y, centred, y, centred)


@pls_predict.mistake("You predict the centred response. Add the mean of `y` back, and take it before `y` is centred.")
def mean_not_added(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y, centred, y, new - X.mean(axis=0)) - y.mean()


@pls_predict.mistake("You used the scores as predictions. They are in the units of `X`: regress `y` on them first.")
def scores_as_predictions(X: ndarray, y: ndarray, new: ndarray) -> Any:
    return y.mean() + (new - X.mean(axis=0)) @ unit((X - X.mean(axis=0)).T @ y)


@pls_predict.mistake("This is PCR with one component. PLS takes its direction from the covariances with `y`.")
def along_pc1(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(np.linalg.svd(centred, full_matrices=False)[2][0], centred, y, new - X.mean(axis=0))


@pls_predict.mistake("You standardised the columns. This question asks you only to centre them.")
def standardises(X: ndarray, y: ndarray, new: ndarray) -> Any:
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    return regression_along(Z.T @ y, Z, y, (new - X.mean(axis=0)) / X.std(axis=0))


@pls_predict.mistake("You weighted the columns by their correlations with `y`. PLS weights them by their covariances.")
def weights_from_correlations(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y / X.std(axis=0), centred, y, new - X.mean(axis=0))


@pls_predict.mistake(
    "You did not centre `X`, so your line is forced through the origin. Centre both tables on its means."
)
def only_y_centred(X: ndarray, y: ndarray, new: ndarray) -> Any:
    return regression_along(X.T @ (y - y.mean()), X, y, new)


@pls_predict.mistake("You centred nothing, so your weights mostly follow the means. Centre `X` and `y` first.")
def nothing_centred(X: ndarray, y: ndarray, new: ndarray) -> Any:
    w = X.T @ y
    return new @ w * (X @ w @ y) / np.sum((X @ w) ** 2)


@pls_predict.mistake("These are the predictions of least squares on all the columns. Regress on the one PLS score.")
def least_squares(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(np.linalg.lstsq(centred, y - y.mean(), rcond=None)[0], centred, y, new - X.mean(axis=0))


@pls_predict.mistake(
    "Your slope is N/(N − 1) times too large. `np.cov` divides by N − 1, but `np.var` by N unless you pass `ddof=1`."
)
def mixed_divisors(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y, centred, y, (new - X.mean(axis=0)) * len(X) / (len(X) - 1))


@pls_predict.mistake(
    "In effect your slopes are the sums of products with `y`, which only give the direction. Regress `y` on the "
    "scores: divide their sum of products with `y` by their sum of squares."
)
def weights_as_slopes(X: ndarray, y: ndarray, new: ndarray) -> Any:
    return y.mean() + (new - X.mean(axis=0)) @ ((X - X.mean(axis=0)).T @ y)
