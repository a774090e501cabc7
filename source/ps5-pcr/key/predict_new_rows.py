from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, Function
from helpers.reference import component_regression
from helpers.reference.component_regression import leading_loadings, slopes_along

from .sections import ADDING, FIRST, NEW_ROWS
from .shared import regressions


def fits_with_new_rows(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for kind, (X, y, k) in regressions(rng).items():
        new = X[:5] + X.std(axis=0) * rng.normal(1, 1, X[:5].shape)
        cases[kind] = (X, y, leading_loadings(X, k), new.astype(X.dtype))
    X, y, loadings, new = next(iter(cases.values()))
    return cases | {"a single new row": (X, y, loadings, new[:1])}


predict_new_rows = Function(
    "predictions",
    cases=fits_with_new_rows,
    see=NEW_ROWS,
    ban=READY_MADE,
    keeps_inputs=True,
    right=component_regression.predict_new_rows,
)


@predict_new_rows.alternative
def with_a_column_of_ones(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    design = np.column_stack([np.ones(len(X)), X @ loadings])
    fit = np.linalg.solve(design.T @ design, design.T @ y)
    return [fit[0] + row @ loadings @ fit[1:] for row in X_new]


@predict_new_rows.mistake(
    "You centred the new rows on their own mean, so any group comes out average. Subtract the means of the training X."
)
def own_mean(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + (X_new - X_new.mean(axis=0)) @ slopes_along(X, y, loadings)


@predict_new_rows.mistake("You centred the training rows but not the new ones. Subtract the same means from both.")
def new_rows_not_centred(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + X_new @ slopes_along(X, y, loadings)


@predict_new_rows.mistake(
    "Your predictions are deviations from the average response. Add the mean of y back, and take it "
    "before y is centred."
)
def deviations(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return (X_new - X.mean(axis=0)) @ slopes_along(X, y, loadings)


@predict_new_rows.mistake("Your regression has no intercept, and its scores are not centred. Centre X and y first.")
def through_the_origin(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return X_new @ loadings @ np.linalg.lstsq(X @ loadings, y, rcond=None)[0]


@predict_new_rows.mistake("You subtracted one mean of the whole table. Pass `axis=0` to get one for each column.")
def one_mean_for_all(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + (X_new - X.mean()) @ slopes_along(X, y, loadings)


@predict_new_rows.mistake("You centred both tables on one number, `X.mean()`. Pass `axis=0` for each column's mean.")
def one_mean_throughout(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    gamma = np.linalg.lstsq((X - X.mean()) @ loadings, y - y.mean(), rcond=None)[0]
    return y.mean() + (X_new - X.mean()) @ loadings @ gamma


@predict_new_rows.mistake("You centred y but neither table. Subtract the means of the training X from both.")
def only_y_centred(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + X_new @ loadings @ np.linalg.lstsq(X @ loadings, y - y.mean(), rcond=None)[0]


@predict_new_rows.mistake("You standardised the columns, but these loadings belong to a table that was only centred.")
def scaled_too(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes_along(X, y, loadings / X.std(axis=0)[:, None])


@predict_new_rows.mistake("These are the fitted values of the training rows. Give the rows of `X_new` their scores.")
def training_rows(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + (X - X.mean(axis=0)) @ slopes_along(X, y, loadings)


@predict_new_rows.mistake("You regressed on PC1 only. Use every column of `loadings`.", ADDING)
def pc1_only(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes_along(X, y, loadings[:, :1])


@predict_new_rows.mistake("You allowed for the means twice: your intercept is for raw rows, but you centred them too.")
def centred_twice(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + (X_new - 2 * X.mean(axis=0)) @ slopes_along(X, y, loadings)


@predict_new_rows.mistake(
    "Your slopes are N/(N − 1) times too large. `np.cov` divides by N − 1, but `np.var` by N unless you pass `ddof=1`.",
    FIRST,
)
def variance_over_n(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes_along(X, y, loadings) * len(X) / (len(X) - 1)


@predict_new_rows.mistake("Your slopes are sums of products. Divide each by its component's sum of squares.", FIRST)
def sums_of_products(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + (X_new - X.mean(axis=0)) @ loadings @ (((X - X.mean(axis=0)) @ loadings).T @ y)


@predict_new_rows.mistake("Your components' slopes are their correlations with y. Use covariance over variance.", FIRST)
def correlations_as_slopes(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + (X_new - X.mean(axis=0)) @ loadings @ np.corrcoef(y, (X @ loadings).T)[0, 1:]


@predict_new_rows.mistake("You divided each covariance by the component's standard deviation. Use its variance.", FIRST)
def covariance_over_sdev(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    scores = X @ loadings
    return y.mean() + (X_new - X.mean(axis=0)) @ loadings @ (np.cov(y, scores.T)[0, 1:] / scores.std(axis=0, ddof=1))
