"""Problem set 7: ridge regression."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.checks import READY_MADE, Check
from helpers.datasets import load_longley
from helpers.reference.functions import Function
from helpers.reference.inputs import table, tables
from helpers.reference.keys import Key
from helpers.reference.plot_questions import ridge_paths
from helpers.reference.values import Choice, Numbers
from helpers.stats import cv_glmnet, glmnet

key = Key(globals())

PRICE = (7, "A price on large slopes")
CLOSED = (7, "The closed form")
UNITS = (7, "Back to the original units")
LIMITS = (7, "From no penalty to an infinite one")
SHRINKS = (7, "Ridge shrinks where PCR cuts")
FREEDOM = (7, "Effective degrees of freedom")
LIBRARIES = (7, "One λ, three libraries")
CHOOSING = (7, "Choosing λ")


def standardised(X: ndarray) -> ndarray:
    return (X - X.mean(axis=0)) / X.std(axis=0)


def penalised_slopes(Z: ndarray, y: ndarray, lam: float) -> ndarray:
    return np.linalg.solve(Z.T @ Z + lam * np.eye(Z.shape[1]), Z.T @ y)


# 1. On paper

DOSE, HEIGHT, PENALTY = np.array([2, 4, 6, 8]), np.array([5, 11, 12, 20]), 5
doses = (DOSE - DOSE.mean())[:, None]
least_squares_slope = penalised_slopes(doses, HEIGHT, 0)[0]
both_penalised = penalised_slopes(np.column_stack([np.ones(len(DOSE)), DOSE]), HEIGHT, PENALTY)

ridge_slope = Numbers("ridge_slope", penalised_slopes(doses, HEIGHT, PENALTY)[0], "slope", see=CLOSED)
ridge_slope.mistake("no_penalty", least_squares_slope, "This is the least-squares slope. Add λ to its denominator.")
ridge_slope.mistake(
    "not_centred",
    penalised_slopes(DOSE[:, None], HEIGHT, PENALTY)[0],
    "You did not centre the doses, which forces the line through the origin. Subtract their mean first.",
)
ridge_slope.mistake(
    "penalised_intercept",
    both_penalised[1],
    "You penalised the intercept too. Only the slope is in the penalty.",
    PRICE,
)
ridge_slope.mistake(
    "mean_squares",
    penalised_slopes(doses, HEIGHT, len(DOSE) * PENALTY)[0],
    "You added λ to the mean of the squares. In this objective it is added to their sum.",
)

ridge_intercept = Numbers(
    "ridge_intercept",
    HEIGHT.mean() - DOSE.mean() * ridge_slope.right,
    "intercept",
    see=UNITS,
    within=0.01,
    follows=(ridge_slope, lambda own: HEIGHT.mean() - DOSE.mean() * own),
)
ridge_intercept.mistake(
    "mean_response", HEIGHT.mean(), "This is the height at the mean dose. The intercept is the height at a dose of 0."
)
ridge_intercept.mistake(
    "least_squares",
    HEIGHT.mean() - DOSE.mean() * least_squares_slope,
    "This is the least-squares intercept. It must change with the slope, for the line to pass through the means.",
)
ridge_intercept.mistake(
    "penalised_intercept", both_penalised[0], "You penalised the intercept. Ridge leaves it free.", PRICE
)

SINGULAR, LAMBDA = np.array([6, 3, 1]), 9
shrinkage_factors = Numbers("shrinkage_factors", SINGULAR**2 / (SINGULAR**2 + LAMBDA), "factors", see=SHRINKS)
shrinkage_factors.mistake(
    "not_squared",
    SINGULAR / (SINGULAR + LAMBDA),
    "You set λ against the singular values. It is their squares that count.",
)
shrinkage_factors.mistake(
    "share_lost",
    LAMBDA / (SINGULAR**2 + LAMBDA),
    "These are the shares that ridge removes. It keeps most of the component with the most variance.",
)
shrinkage_factors.mistake(
    "least_squares_included",
    SINGULAR / (SINGULAR**2 + LAMBDA),
    "One d is missing from the numerator. With λ = 0 every factor should be 1.",
)
shrinkage_factors.mistake(
    "penalty_squared",
    SINGULAR**2 / (SINGULAR**2 + LAMBDA**2),
    "You squared λ too. Only the singular values are squared.",
)

# 2. In code


def regressions(rng: Generator) -> dict[str, tuple[Any, ...]]:
    matrices = tables(rng) | {"a table in which one column repeats another": table(rng, 15, 3)[:, [0, 1, 2, 0]]}
    cases = {}
    for kind, X in matrices.items():
        y = 30 + standardised(X) @ rng.normal(0, 3, X.shape[1]) + rng.normal(size=len(X))
        cases[kind] = (X, np.round(y).astype(int), 3) if X.dtype.kind == "i" else (X, y, rng.uniform(2, 9))
    return cases | {"a table with λ = 0": (table(rng, 25, 2), rng.normal(30, 5, 25), 0.0)}


@Function(("intercept", "slopes"), cases=regressions, see=CLOSED, ban=READY_MADE)
def ridge(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = penalised_slopes(standardised(X), y, lam) / X.std(axis=0)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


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
    PRICE,
)
def penalised_intercept(X: ndarray, y: ndarray, lam: float) -> Any:
    b = penalised_slopes(np.column_stack([np.ones(len(X)), standardised(X)]), y, lam)
    slopes = b[1:] / X.std(axis=0)
    return b[0] - X.mean(axis=0) @ slopes, slopes


@ridge.mistake(
    "You penalised the intercept of the raw data, which distorts the slopes too. Standardise, and centre `y`.", PRICE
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


@ridge.mistake("The mean of `y` is the intercept only for centred columns. Subtract the slopes times the means.", UNITS)
def mean_as_intercept(X: ndarray, y: ndarray, lam: float) -> Any:
    return y.mean(), penalised_slopes(standardised(X), y, lam) / X.std(axis=0)


@ridge.mistake("You centred the columns but did not scale them, so the penalty depends on their units.", PRICE)
def not_scaled(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = penalised_slopes(X - X.mean(axis=0), y, lam)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake("Your standard deviations divide by N − 1. This question, like glmnet, divides by N: `ddof=0`.", PRICE)
def sample_sd(X: ndarray, y: ndarray, lam: float) -> Any:
    sd = X.std(axis=0, ddof=1)
    slopes = penalised_slopes((X - X.mean(axis=0)) / sd, y, lam) / sd
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake(
    "On an array, `X.mean()` and `X.std()` give one number for the whole table. Pass `axis=0` for each column's.", PRICE
)
def whole_table(X: ndarray, y: ndarray, lam: float) -> Any:
    slopes = penalised_slopes((X - X.mean()) / X.std(), y - y.mean(), lam) / X.std()
    return y.mean() - X.mean(axis=0) @ slopes, slopes


@ridge.mistake("You added λ to every element of ZᵀZ. It goes on the diagonal only: `lam * np.eye(D)`.")
def added_everywhere(X: ndarray, y: ndarray, lam: float) -> Any:
    Z = standardised(X)
    slopes = np.linalg.solve(Z.T @ Z + lam, Z.T @ y) / X.std(axis=0)
    return y.mean() - X.mean(axis=0) @ slopes, slopes


def standardised_tables(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {kind: (standardised(X), rng.uniform(2, 9)) for kind, X in tables(rng).items()}


@Function("degrees of freedom", cases=standardised_tables, see=FREEDOM)
def effective_df(Z: ndarray, lam: float) -> Any:
    squares = np.linalg.svd(Z, compute_uv=False) ** 2
    return np.sum(squares / (squares + lam))


@effective_df.alternative
def trace_of_the_hat_matrix(Z: ndarray, lam: float) -> Any:
    return np.trace(Z @ np.linalg.inv(Z.T @ Z + lam * np.eye(Z.shape[1])) @ Z.T)


@effective_df.mistake("You set λ against the singular values. Square them first.")
def singular_values_not_squared(Z: ndarray, lam: float) -> Any:
    d = np.linalg.svd(Z, compute_uv=False)
    return np.sum(d / (d + lam))


@effective_df.mistake("You set λ against the components' variances. It competes with their sums of squares, d².")
def variances_for_squares(Z: ndarray, lam: float) -> Any:
    variances = np.linalg.eigvalsh(np.cov(Z.T))
    return np.sum(variances / (variances + lam))


@effective_df.mistake("You squared the eigenvalues of ZᵀZ. They are the squared singular values already.")
def squared_twice(Z: ndarray, lam: float) -> Any:
    squares = np.linalg.eigvalsh(Z.T @ Z) ** 2
    return np.sum(squares / (squares + lam))


@effective_df.mistake("Your count is 1 too high. Leave out the intercept.")
def intercept_counted(Z: ndarray, lam: float) -> Any:
    squares = np.linalg.svd(Z, compute_uv=False) ** 2
    return 1 + np.sum(squares / (squares + lam))


def penalties_with_responses(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {
        "a response of 12 values": (rng.uniform(2, 9), rng.normal(50, 7, 12)),
        "a response with a small spread": (rng.uniform(20, 90), rng.normal(3, 0.02, 200)),
        "whole numbers": (7, rng.integers(0, 100, 9)),
    }


@Function(("glmnet_lambda", "statsmodels_alpha"), cases=penalties_with_responses, see=LIBRARIES)
def convert_penalty(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * y.std() / len(y), sklearn_alpha / len(y)


@convert_penalty.alternative
def through_statsmodels(sklearn_alpha: float, y: ndarray) -> Any:
    per_row = sklearn_alpha / y.size
    return [per_row * pd.Series(y).std(ddof=0), per_row]


@convert_penalty.mistake("You used one library's penalty in another. The same number means a different model in each.")
def same_number(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha, sklearn_alpha


@convert_penalty.mistake("You converted towards scikit-learn. Here its penalty is given, so solve for the other one.")
def wrong_way(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * len(y) / y.std(), sklearn_alpha * len(y)


@convert_penalty.mistake("glmnet also standardises the response, so the standard deviation of `y` enters its λ.")
def response_ignored(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha / len(y), sklearn_alpha / len(y)


@convert_penalty.mistake("Your standard deviation of `y` divides by N − 1. glmnet's divides by N.")
def response_sample_sd(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * y.std(ddof=1) / len(y), sklearn_alpha / len(y)


@convert_penalty.mistake("You rounded the penalties. They can be tiny, so return them with all their digits.")
def rounded(sklearn_alpha: float, y: ndarray) -> Any:
    return round(sklearn_alpha * y.std() / len(y), 3), round(sklearn_alpha / len(y), 3)


def error_curves(rng: Generator) -> dict[str, tuple[Any, ...]]:
    lambdas = rng.uniform(1, 3) * 10 ** np.linspace(2, -2, 9)
    cvm = np.array([15, 9, 6.6, 5.7, 5.2, 5, 5.1, 5.4, 6.5])
    cvsd = np.array([4, 3, 2, 1.4, 1.1, 1, 0.9, 0.9, 1])
    shuffled = [4, 8, 2, 6, 0, 3, 7, 5, 1]
    return {
        "λs in decreasing order": (lambdas, cvm, cvsd),
        "λs in no order": (lambdas[shuffled], cvm[shuffled], cvsd[shuffled]),
        "λs in increasing order": (lambdas[::-1], cvm[::-1], cvsd[::-1] / 3),
        "a curve with two dips": (lambdas, np.array([12, 5.8, 7, 8, 6.5, 5.5, 5, 5.6, 7]), np.full(9, 0.9)),
        "a curve that is lowest at the largest λ": (lambdas, np.linspace(3, 7, 9), np.full(9, 0.7)),
        "an error exactly on the limit": (np.array([27, 9, 3, 1]), np.array([9, 6, 4, 5]), np.full(4, 2)),
    }


@Function(("lambda_min", "lambda_1se"), cases=error_curves, see=CHOOSING, ban=READY_MADE)
def choose_lambdas(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[cvm <= cvm[best] + cvsd[best]].max()


@choose_lambdas.alternative
def from_a_sorted_table(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    curve = pd.DataFrame({"cvm": cvm, "cvsd": cvsd}, index=lambdas).sort_index(ascending=False)
    best = curve["cvm"].idxmin()
    return [best, next(lam for lam, error in curve["cvm"].items() if error <= curve.loc[best].sum())]


@choose_lambdas.mistake(
    "You ran the one-sigma rule backwards. A smaller λ is a more flexible model: take the largest λ within the limit."
)
def backwards(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[cvm <= cvm[best] + cvsd[best]].min()


@choose_lambdas.mistake("You took the first λ within the limit, but the λs may come in any order. Take the largest.")
def first_within(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[cvm <= cvm[best] + cvsd[best]][0]


@choose_lambdas.mistake("You gave each λ its own standard error, as in lecture 6. Use the one at the lowest error.")
def own_standard_error(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    return lambdas[cvm.argmin()], lambdas[cvm - cvsd <= cvm.min()].max()


@choose_lambdas.mistake("An error exactly on the limit still counts. Compare with `<=`.")
def strictly_below(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[cvm < cvm[best] + cvsd[best]].max()


@choose_lambdas.mistake("You return positions in the grid. Return the λs at those positions.")
def positions(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return best, np.argmax(cvm <= cvm[best] + cvsd[best])


plot_paths = ridge_paths.plot_paths


# 3. Longley's data

longley = load_longley()
economy, employed = longley.drop(columns="Employed"), longley["Employed"]
longley_cv, lasso_cv = (
    cv_glmnet(economy, employed, alpha, 10 ** np.linspace(1, -4, 21), foldid=np.arange(16) // 4) for alpha in (0, 1)
)
lowest, simplest = longley_cv.lambda_min, longley_cv.lambda_1se
within_limit = longley_cv.cvm <= longley_cv.cvm[lowest] + longley_cv.cvsd[lowest]

longley_lambdas = Numbers("longley_lambdas", [lowest, simplest], "λs", see=CHOOSING, within=0.0001)
longley_lambdas.mistake("swapped", [simplest, lowest], "These are the right λs, but `lambda_min` comes first.")
longley_lambdas.mistake(
    "backwards",
    [lowest, longley_cv.lambdas[within_limit].min()],
    "You ran the one-sigma rule backwards. It takes the largest λ within the limit, not the smallest.",
)
longley_lambdas.mistake(
    "lasso",
    [lasso_cv.lambda_min, lasso_cv.lambda_1se],
    "These are the λs of the lasso, which `cv_glmnet` fits by default. For ridge, pass `alpha=0`.",
    LIBRARIES,
)


def slope_of_year(lam: float) -> Any:
    return glmnet(economy, employed, alpha=0, lambdas=lam).coef()["Year"]


year_slope = Numbers(
    "year_slope",
    slope_of_year(simplest),
    "slope",
    see=CHOOSING,
    follows=(longley_lambdas, lambda own: slope_of_year(own[1])),
)
year_slope.mistake("at_lambda_min", slope_of_year(lowest), "This is the slope at `lambda_min`, not at `lambda_1se`.")
year_slope.mistake(
    "lasso", lasso_cv.coef()["Year"], "Only the lasso makes a slope exactly 0. For ridge, pass `alpha=0`.", LIBRARIES
)
year_slope.mistake(
    "scaling_not_undone",
    year_slope.right * economy["Year"].std(ddof=0),
    "This slope is per standard deviation of `Year`. Divide by that to get it per year.",
    UNITS,
)
year_slope.mistake(
    "in_scikit_learn",
    penalised_slopes((economy - economy.mean()).to_numpy(), employed.to_numpy(), simplest)[-1],
    "You gave glmnet's λ to scikit-learn, on the raw columns. There it means another model.",
    LIBRARIES,
)
year_slope.mistake(
    "penalty_not_converted",
    ridge.right(economy.to_numpy(), employed.to_numpy(), simplest)[1][-1],
    "You used glmnet's λ in RSS + λΣb², as scikit-learn and question 2a define it. Convert it first.",
    LIBRARIES,
)

# 4. Judgement

faulty_line = Choice(
    "faulty_line",
    "c",
    see=LIBRARIES,
    wrong={
        "a": "Line a is right: ridge needs standardised predictors, and statsmodels does not standardise them for you.",
        "b": "Line b is right: statsmodels divides the RSS by N, so its penalty is ours divided by N.",
        "d": "Line d is right: it gives the fitted values of whatever model was fitted. Ask what that model penalises.",
    },
)

larger_penalty = Choice(
    "larger_penalty",
    "a",
    see=LIMITS,
    wrong={
        "b": "Only the length of the whole vector of slopes must fall. One slope can grow, as thigh's does.",
        "c": "The cross-validated error may fall or rise. That is why we have to search for λ.",
        "d": "The intercept is not penalised. It tends to the mean of the response, not to zero.",
        "e": "Ridge shrinks slopes but does not hold them at zero, so every predictor stays in the model.",
    },
)
