from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from helpers.questions import READY_MADE, Check, Function
from helpers.reference import component_regression
from helpers.reference.component_regression import first_scores, leading_loadings, slopes_along

from .sections import ADDING, BACK, FIRST, IN_NUMPY, SCALED
from .shared import regressions

pcr_coefficients = Function(
    ("intercept", "slopes"),
    cases=regressions,
    see=BACK,
    ban=READY_MADE,
    keeps_inputs=True,
    right=component_regression.pcr_coefficients,
)


@pcr_coefficients.rule("intercept")
def follows_own_slopes(check: Check, got: Any, expected: Any, X: ndarray, y: ndarray, k: int) -> None:
    slopes = check.numbers(got[1], "slopes", (X.shape[1],))
    check.that(slopes.any(), "The intercept must go with your slopes, and those are all zero.")
    check.close(got[0], y.mean() - X.mean(axis=0) @ slopes, "intercept")


@pcr_coefficients.alternative
def by_eigh_and_normal_equations(X: ndarray, y: ndarray, k: int) -> Any:
    frame = pd.DataFrame(X)
    loadings = -np.linalg.eigh(frame.cov())[1][:, ::-1][:, :k]
    design = np.column_stack([np.ones(len(X)), X @ loadings])
    fit = np.linalg.inv(design.T @ design) @ design.T @ y
    return [fit[0], pd.Series(loadings @ fit[1:])]


@pcr_coefficients.alternative
def by_sorted_eig_and_covariances(X: ndarray, y: ndarray, k: int) -> Any:
    values, vectors = np.linalg.eig(np.cov(X.T))
    slopes = np.zeros(X.shape[1])
    for i in np.argsort(-values.real)[:k]:
        loading = vectors[:, i].real
        slopes += loading * np.cov(X @ loading, y)[0, 1] / values[i].real
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake(
    "Your intercept is the mean of y, which goes with centred predictors. Subtract the slopes times the "
    "means of X as it was given: once X is centred, its means are 0."
)
def intercept_is_the_mean(X: ndarray, y: ndarray, k: int) -> Any:
    return y.mean(), slopes_along(X, y, leading_loadings(X, k))


@pcr_coefficients.mistake(
    "Your fitted values have mean 0. Add the mean of y to the intercept, and take it before y is centred."
)
def mean_not_added_back(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, leading_loadings(X, k))
    return -X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake("You found the loadings without centring X, so your PC1 mostly points at the mean.", IN_NUMPY)
def not_centred(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, np.linalg.svd(X, full_matrices=False)[2][:k].T)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake("You kept the k smallest components. `eigh` sorts in ascending order: reverse it.", IN_NUMPY)
def ascending(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, np.linalg.eigh(np.cov(X.T))[1][:, :k])
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake(
    "`eig` does not sort its eigenvalues, so you kept the wrong components. Use `eigh`.", IN_NUMPY
)
def not_sorted(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, np.linalg.eig(np.cov(X.T))[1][:, :k].real)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake("Your two results have changed places. Return the intercept first, then the slopes.")
def slopes_first(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, leading_loadings(X, k))
    return slopes, y.mean() - X.mean(axis=0) @ slopes


@pcr_coefficients.mistake("You took columns of the SVD's Vᵀ. The loading vectors are its rows: use `Vt[:k].T`.")
def not_transposed(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, np.linalg.svd(X - X.mean(axis=0))[2][:, :k])
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake("These are the slopes of least squares. Keep only the first k components.")
def all_components(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, np.eye(X.shape[1]))
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake("You standardised the columns, which gives another model. Here, only centre them.", SCALED)
def standardised(X: ndarray, y: ndarray, k: int) -> Any:
    sd = X.std(axis=0, ddof=1)
    slopes = slopes_along(X / sd, y, leading_loadings(X / sd, k)) / sd
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake(
    "Your slopes are N/(N − 1) times too large. `np.cov` divides by N − 1, but `np.var` by N unless you pass `ddof=1`.",
    FIRST,
)
def mixed_divisors(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, leading_loadings(X, k)) * len(X) / (len(X) - 1)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake("You return the k slopes of the components. Multiply by the loadings to get the D of X.")
def slopes_of_components(X: ndarray, y: ndarray, k: int) -> Any:
    loadings = np.linalg.eigh(np.cov(X.T))[1][:, ::-1][:, :k]
    return y.mean(), loadings.T @ slopes_along(X, y, loadings)


@pcr_coefficients.mistake("You regressed on component k alone. Keep all of the first k.", ADDING)
def component_k_alone(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, leading_loadings(X, k)[:, -1:])
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake(
    "Your scores come from X as it is, and your regression has no intercept. Centre X before you multiply.", FIRST
)
def scores_not_centred(X: ndarray, y: ndarray, k: int) -> Any:
    loadings = leading_loadings(X, k)
    slopes = loadings @ np.linalg.lstsq(X @ loadings, y - y.mean(), rcond=None)[0]
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake(
    "Your slopes are N − 1 times too large: you divided a sum of products by a variance. Make it a covariance first.",
    FIRST,
)
def sum_over_variance(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, leading_loadings(X, k)) * (len(X) - 1)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake("You divided each covariance by the component's standard deviation. Use its variance.", FIRST)
def over_sdev(X: ndarray, y: ndarray, k: int) -> Any:
    scores = first_scores(X, k)
    slopes = leading_loadings(X, k) @ (scores.T @ y / (len(X) - 1) / scores.std(axis=0, ddof=1))
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake("Your components' slopes are their correlations with y. Use covariance over variance.", FIRST)
def correlations_as_gamma(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = leading_loadings(X, k) @ np.corrcoef(y, first_scores(X, k).T)[0, 1:]
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake(
    "You reordered the rows of the eigenvector matrix. The eigenvectors are its columns: index with `[:, order]`.",
    IN_NUMPY,
)
def sorts_rows(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, np.linalg.eigh(np.cov(X.T))[1][::-1][:, :k])
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@pcr_coefficients.mistake(
    "Your loadings come from the correlation matrix. Unscaled columns need the covariances.", SCALED
)
def from_correlations(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, leading_loadings(X / X.std(axis=0), k))
    return y.mean() - X.mean(axis=0) @ slopes, slopes
