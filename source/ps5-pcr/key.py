"""Problem set 5: principal component regression."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.checks import READY_MADE, Check
from helpers.reference.functions import Function
from helpers.reference.inputs import table, tables
from helpers.reference.keys import Key
from helpers.reference.plot_questions import explained_curves
from helpers.reference.values import Choice, Numbers

key = Key(globals())

IN_NUMPY = (2, "PCA in numpy, step by step")
FIRST = (5, "Regression on the first component")
ADDING = (5, "Adding components")
BACK = (5, "Back to the original predictors")
BUYS = (5, "What dropping a component buys")
SCALED = (5, "Standardised predictors")
NEW_ROWS = (5, "Predicting for new rows")
RELEVANCE = (5, "High variance is not high relevance")

# 1. On paper

LOADINGS = np.array([[0.8, -0.6], [0.6, 0.8]])
VARIANCES, COVARIANCES, MEANS = np.array([25, 4]), np.array([50, -30]), np.array([20, 10])
TIMBER_MEAN, TIMBER_VARIANCE = 50, 400
GAMMA = COVARIANCES / VARIANCES

component_slopes = Numbers("component_slopes", GAMMA, "slopes", see=ADDING)
component_slopes.mistake(
    "over_sdev",
    COVARIANCES / np.sqrt(VARIANCES),
    "You divided by the standard deviations. A slope is a covariance over the predictor's variance.",
)
component_slopes.mistake(
    "over_response",
    COVARIANCES / TIMBER_VARIANCE,
    "You divided by the variance of timber. Divide by that of the predictor, which here is the component.",
)
component_slopes.mistake(
    "correlations",
    COVARIANCES / np.sqrt(VARIANCES * TIMBER_VARIANCE),
    "These are the correlations with timber. A slope is the covariance over the component's variance.",
)
component_slopes.mistake(
    "upside_down", 1 / GAMMA, "Your fractions are upside down. A slope is the covariance over the variance."
)

timber_shares = Numbers(
    "timber_shares",
    GAMMA**2 * VARIANCES / TIMBER_VARIANCE,
    "shares",
    see=ADDING,
    follows=(component_slopes, lambda own: own**2 * VARIANCES / TIMBER_VARIANCE),
)
timber_shares.alternative([0.25, 0.563])
timber_shares.mistake(
    "of_the_predictors",
    VARIANCES / VARIANCES.sum(),
    "These are shares of the predictors' variance. They say nothing about how well a component predicts timber.",
    RELEVANCE,
)
timber_shares.mistake(
    "cumulative", timber_shares.right.cumsum(), "Your second number is the R² of both together. Give PC2's own share."
)
timber_shares.mistake(
    "not_squared", np.sqrt(timber_shares.right), "These are the sizes of the correlations. A share is their square."
)
timber_shares.mistake(
    "slope_not_squared",
    abs(GAMMA) * VARIANCES / TIMBER_VARIANCE,
    "You did not square the slopes. Multiplying a component by γ multiplies its variance by γ².",
)

timber_slopes = Numbers(
    "timber_slopes",
    GAMMA[0] * LOADINGS[:, 0],
    "slopes",
    see=BACK,
    follows=(component_slopes, lambda own: own[0] * LOADINGS[:, 0]),
)
timber_slopes.mistake("loadings", LOADINGS[:, 0], "These are the loadings of PC1. Multiply them by its slope.")
timber_slopes.mistake(
    "both_components", LOADINGS @ GAMMA, "You kept both components, which is least squares. She keeps PC1 only."
)
timber_slopes.mistake(
    "divided", GAMMA[0] / LOADINGS[:, 0], "You divided by the loadings. Put the score's formula in, and multiply out."
)

timber_intercept = Numbers(
    "timber_intercept",
    TIMBER_MEAN - MEANS @ timber_slopes.right,
    "intercept",
    see=BACK,
    within=0.02,
    follows=(timber_slopes, lambda own: TIMBER_MEAN - MEANS @ own),
)
timber_intercept.mistake(
    "mean_of_y",
    TIMBER_MEAN,
    "The mean of timber is the intercept for centred predictors. For raw ones, take off the slopes times the means.",
)
timber_intercept.mistake(
    "added",
    TIMBER_MEAN + MEANS @ timber_slopes.right,
    "You added the slopes times the means. Subtract them, so that the average stand gets the average timber.",
)
timber_intercept.mistake(
    "no_mean_of_y", -MEANS @ timber_slopes.right, "Your formula gives the average stand no timber. Add timber's mean."
)

# 2. In code


def leading_loadings(X: ndarray, k: int) -> Any:
    return np.linalg.svd(X - X.mean(axis=0), full_matrices=False)[2][:k].T


def slopes_along(X: ndarray, y: ndarray, directions: ndarray) -> Any:
    """The slopes on the columns of X of the regression on its scores along these directions."""
    scores = (X - X.mean(axis=0)) @ directions
    return directions @ np.linalg.lstsq(scores, y - y.mean(), rcond=None)[0]


def regressions(rng: Generator) -> dict[str, tuple[Any, ...]]:
    """Each kind of table, with a response and a k. None has tied components: `eig` would leave those correlated."""
    cases = {}
    kinds = [(kind, X) for kind, X in tables(rng).items() if "same variance" not in kind]
    # `eig` returns the components of this one out of order.
    kinds.insert(1, ("a table of nearly uncorrelated columns", rng.normal(10, [4, 3, 6, 5, 8, 7], (200, 6))))
    for (kind, X), k in zip(kinds, [2, 3, 1, 4, 2, 2], strict=True):
        y = (X / X.std(axis=0)) @ rng.normal(size=X.shape[1]) + rng.normal(30, 1, len(X))
        cases[f"{kind}, with k = {k}"] = (X, (10 * y).astype(int) if X.dtype.kind == "i" else y, k)
    return cases | {"a table of 3 columns, with k = 3": (table(rng, 15, 3), rng.normal(5, 2, 15), 3)}


@Function(("intercept", "slopes"), cases=regressions, see=BACK, ban=READY_MADE)
def pcr_coefficients(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, leading_loadings(X, k))
    return y.mean() - X.mean(axis=0) @ slopes, slopes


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
    "Your intercept is the mean of y, which goes with centred predictors. For X as given, subtract slopes times means."
)
def intercept_is_the_mean(X: ndarray, y: ndarray, k: int) -> Any:
    return y.mean(), slopes_along(X, y, leading_loadings(X, k))


@pcr_coefficients.mistake("Your fitted values have mean 0. Add the mean of y to the intercept.")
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
    "Your slopes are n/(n − 1) times too large. `np.cov` divides by n − 1, but `np.var` by n unless you pass `ddof=1`.",
    FIRST,
)
def mixed_divisors(X: ndarray, y: ndarray, k: int) -> Any:
    slopes = slopes_along(X, y, leading_loadings(X, k)) * len(X) / (len(X) - 1)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


def standardised_fits(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {
        kind: (X, leading_loadings(X / X.std(axis=0), k), rng.normal(0, 3, k))
        for kind, (X, _, k) in regressions(rng).items()
    }


@Function("slopes", cases=standardised_fits, see=SCALED, ban=READY_MADE)
def slopes_in_units(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma / X.std(axis=0, ddof=1)


@slopes_in_units.alternative
def with_pandas(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return (pd.DataFrame(loadings) * gamma).sum(axis=1) / pd.DataFrame(X).std()


@slopes_in_units.mistake("Your slopes are still per standard deviation. Undo the scaling: divide each by its column's.")
def scaling_not_undone(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma


@slopes_in_units.mistake(
    "You multiplied by the standard deviations. That restores data; a slope is per unit, so it must be divided."
)
def multiplied(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma * X.std(axis=0, ddof=1)


@slopes_in_units.mistake("Your standard deviations divide by n. `np.std` does, unless you pass `ddof=1`.")
def sd_over_n(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma / X.std(axis=0)


@slopes_in_units.mistake("You divided by the variances. The columns were scaled by their standard deviations.")
def over_variances(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma / X.var(axis=0, ddof=1)


@slopes_in_units.mistake(
    "You took one standard deviation of the whole table. Pass `axis=0` to get one for each column."
)
def one_sd_for_all(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma / X.std(ddof=1)


@slopes_in_units.mistake("You used PC1 only. Each of the k components adds its loading vector times its slope.", BACK)
def first_component_only(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings[:, 0] * gamma[0] / X.std(axis=0, ddof=1)


def fits_with_new_rows(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for kind, (X, y, k) in regressions(rng).items():
        new = X[:5] + X.std(axis=0) * rng.normal(1, 1, X[:5].shape)
        cases[kind] = (X, y, leading_loadings(X, k), new.astype(X.dtype))
    X, y, loadings, new = next(iter(cases.values()))
    return cases | {"a single new row": (X, y, loadings, new[:1])}


@Function("predictions", cases=fits_with_new_rows, see=NEW_ROWS, ban=READY_MADE)
def predict_new_rows(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes_along(X, y, loadings)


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


@predict_new_rows.mistake("Your predictions are deviations from the average response. Add the mean of y back.")
def deviations(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return (X_new - X.mean(axis=0)) @ slopes_along(X, y, loadings)


@predict_new_rows.mistake("Your regression has no intercept, and its scores are not centred. Centre X and y first.")
def through_the_origin(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return X_new @ loadings @ np.linalg.lstsq(X @ loadings, y, rcond=None)[0]


@predict_new_rows.mistake("You subtracted one mean of the whole table. Pass `axis=0` to get one for each column.")
def one_mean_for_all(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + (X_new - X.mean()) @ slopes_along(X, y, loadings)


@predict_new_rows.mistake(
    "Your slopes are n/(n − 1) times too large. `np.cov` divides by n − 1, but `np.var` by n unless you pass `ddof=1`.",
    FIRST,
)
def variance_over_n(X: ndarray, y: ndarray, loadings: ndarray, X_new: ndarray) -> Any:
    return y.mean() + (X_new - X.mean(axis=0)) @ slopes_along(X, y, loadings) * len(X) / (len(X) - 1)


plot_explained = explained_curves.plot_explained


# 3. Judgement

faulty_step = Choice(
    "faulty_step",
    "c",
    see=SCALED,
    wrong={
        "a": "Line a is right: he may standardise, as long as a later step allows for it. Follow the units.",
        "b": "Line b is right: each slope is a covariance over a variance, and pandas divides both by n − 1.",
        "d": "Line d is right: it makes the mean come out right for any slopes, even ones in the wrong units.",
    },
)

dominant_component = Choice(
    "dominant_component",
    "a",
    see=RELEVANCE,
    wrong={
        "b": "The 95% is a share of the predictors' variance, not the response's. No component beats all ten together.",
        "c": "R² is not shared out in proportion to variance. PCA ranks the components without seeing the response.",
        "d": "High variance is not high relevance: for the gasoline spectra, PC4 predicts better than PC1.",
    },
)

what_pcr_gives = Choice(
    "what_pcr_gives",
    "d",
    see=BUYS,
    wrong={
        "a": "Each component is a blend of all twelve tests. PCR drops directions, not variables.",
        "b": "Least squares has the closest fit to the study's own patients. Dropping components cannot beat it.",
        "c": "The VIFs of 1 belong to the components. Setting ten of their slopes to zero can bias every test's slope.",
    },
)
