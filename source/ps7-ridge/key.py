"""Problem set 7: ridge regression."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.datasets import load_longley
from helpers.questions import (
    READY_MADE,
    THREE_DECIMALS,
    Check,
    Choice,
    Draw,
    Function,
    Key,
    Numbers,
    Question,
    dot,
    listed,
    problem,
    table,
    tables,
    tex,
)
from helpers.questions.plot_library import ridge_paths
from helpers.stats import cv_glmnet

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


def penalised_slopes(X_s: ndarray, y: ndarray, lam: float) -> ndarray:
    return np.linalg.solve(X_s.T @ X_s + lam * np.eye(X_s.shape[1]), X_s.T @ y)


# 1. On paper

# Centred doses, each with a λ that brings their sum of squares to a number that is easy to divide by.
DESIGNS = [((-3, -1, 1, 3), 5), ((-4, -1, 1, 4), 6), ((-4, -2, 2, 4), 10), ((-5, -1, 2, 4), 4), ((-4, -2, 1, 5), 4)]


@problem
def seedlings(draw: Draw) -> list[Question]:
    height = np.array(draw.given("heights", [5, 11, 12, 20], lambda: draw.sample(range(4, 27), 4)))
    draw.require(height.sum() % 4 == 0)
    design, lam = draw.pick(DESIGNS)
    x = np.array(design)
    mean_dose, mean_height = draw.given("mean_dose", 5, lambda: draw.whole(6, 9)), height.mean()
    dose, y = mean_dose + x, height - mean_height
    products, squares = x @ y, x @ x
    slope = products / (squares + lam)
    draw.require(slope > 1.1 and mean_height - mean_dose * slope > 1)
    draw.show(lam=lam, seedlings=pd.DataFrame([height], pd.Index(["**height $y$**"], name="dose $x$"), dose))
    both_penalised = penalised_slopes(np.column_stack([np.ones(4), dose]), height, lam)

    ridge_slope = Numbers("ridge_slope", slope, "slope", see=CLOSED)
    ridge_slope.mistake("no_penalty", products / squares, "This is the least-squares slope. Add λ to its denominator.")
    ridge_slope.mistake(
        "not_centred",
        dose @ height / (dose @ dose + lam),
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
        products / (squares + 4 * lam),
        "You added λ to the mean of the squares. In this objective it is added to their sum.",
    )
    ridge_slope.mistake(
        "variance",
        products / (squares + 3 * lam),
        "You added λ to the variance of the doses. In this objective it is added to their sum of squares.",
    )
    ridge_slope.mistake(
        "penalty_squared",
        products / (squares + lam**2),
        "Your denominator has λ² where λ belongs. Add λ as it is, to the sum of squares of the unscaled doses.",
    )
    if squares / 4 != lam:
        ridge_slope.mistake(
            "rescaled",
            products / (squares + lam * squares / 4),
            "You standardised the doses, which changes the penalty. Here, only centre them.",
        )
    ridge_slope.mistake(
        "penalty_doubled",
        products / (squares + 2 * lam),
        "You added 2λ. The 2 from the derivative stands before every term, so it cancels.",
    )
    ridge_slope.mistake(
        "penalty_subtracted", products / (squares - lam), "You subtracted λ, which makes the slope steeper. Add it."
    )
    ridge_slope.mistake(
        "penalty_on_top_too", (products + lam) / (squares + lam), "You added λ above and below. It goes below only."
    )
    ridge_slope.mistake(
        "over_one_plus_lambda",
        products / squares / (1 + lam),
        "You divided the least-squares slope by 1 + λ. That holds only if the doses' sum of squares is 1.",
    )
    ridge_slope.mistake(
        "squares_not_centred",
        products / (dose @ dose + lam),
        "You centred for the sum of products, but not for the sum of squares. Use the centred doses in both.",
    )
    ridge_slope.step("factor", squares / (squares + lam), "the factor by which ridge shrinks the least-squares slope")
    ridge_slope.rare_mistake(
        "covariance_on_top",
        products / 3 / (squares + lam),
        "This has the covariance on top and a sum of squares below. Use sums in both: do not divide by N − 1.",
    )
    ridge_slope.rare_mistake(
        "mean_product_on_top",
        products / 4 / (squares + lam),
        "This has the mean product on top and a sum of squares below. Use sums in both: do not divide by N.",
    )
    ridge_slope.rare_mistake(
        "squares_of_heights",
        products / (y @ y + lam),
        "This has the heights' sum of squares in the denominator. Use that of the doses.",
    )
    ridge_slope.rare_mistake(
        "products_not_centred",
        dose @ height / (squares + lam),
        "This has the sum of products of the raw values on top. Use the centred doses there too.",
    )
    ridge_slope.rare_mistake(
        "penalty_off_the_top",
        (products - lam) / squares,
        "This takes λ off the sum of products, much as the lasso would. Ridge adds it to the sum of squares.",
    )
    ridge_slope.rare_mistake(
        "over_penalty",
        products / squares / lam,
        "This is the least-squares slope over λ. Add λ to the sum of squares instead.",
    )

    ridge_intercept = Numbers(
        "ridge_intercept",
        mean_height - mean_dose * slope,
        "intercept",
        see=UNITS,
        within=0.01,  # A slope that is 0.001 off, times a mean dose of up to 9.
        follows=(ridge_slope, lambda own: mean_height - mean_dose * own),
    )
    ridge_intercept.mistake(
        "mean_response", mean_height, "This is the height at the mean dose. The intercept is the height at a dose of 0."
    )
    ridge_intercept.mistake(
        "least_squares",
        mean_height - mean_dose * products / squares,
        "This is the least-squares intercept. It must change with the slope, for the line to pass through the means.",
    )
    ridge_intercept.mistake(
        "penalised_intercept", both_penalised[0], "You penalised the intercept. Ridge leaves it free.", PRICE
    )
    ridge_intercept.mistake(
        "means_swapped",
        lambda own: mean_dose - mean_height * own,
        "The two means have changed places. Take the slope times the mean dose from the mean height.",
    )
    ridge_intercept.mistake(
        "added",
        lambda own: mean_height + mean_dose * own,
        "You added the slope times the mean dose. Subtract it, so that the line passes through the means.",
    )
    ridge_intercept.mistake(
        "mean_dose_left_out",
        lambda own: mean_height - own,
        "You took off the slope itself. Multiply it by the mean dose first.",
    )
    ridge_intercept.mistake(
        "first_seedling",
        lambda own: height[0] - dose[0] * own,
        "Your line passes through the first seedling. It must pass through the means.",
    )
    ridge_intercept.step("product", lambda own: mean_dose * own, "the slope times the mean dose")
    shrunk = (
        "shrunk_like_the_slope",
        (mean_height - mean_dose * products / squares) * squares / (squares + lam),
        "This is the least-squares intercept, shrunk by the same factor as the slope. "
        "The intercept is not penalised: it keeps the line through the means.",
        PRICE,
    )
    if draw.is_standard:  # These numbers put it beside a penalised intercept, where a rare mistake is left out.
        ridge_intercept.mistake(*shrunk)
        ridge_intercept.near("shrunk_like_the_slope", "penalised_intercept")
    else:
        ridge_intercept.rare_mistake(*shrunk)
    ridge_intercept.rare_mistake(
        "mean_height_shrunk",
        lambda own: height.sum() / (4 + lam) - mean_dose * own,
        "This divides the sum of the heights by N + λ. The intercept is not penalised, so use their plain mean.",
        PRICE,
    )
    ridge_intercept.rare_mistake(
        "no_mean_height",
        lambda own: -mean_dose * own,
        "This is the intercept for centred heights. Add the mean height back.",
    )
    ridge_intercept.rare_mistake(
        "slope_left_out",
        mean_height - mean_dose,
        "This is the mean height minus the mean dose. Multiply the mean dose by the slope first.",
    )

    ridge_slope.worked(
        f"Centre on the means, {mean_dose} and {tex(mean_height)}: the doses become ${tex(x)}$ "
        f"and the heights ${tex(y)}$.",
        f"The sum of products is ${dot(x, y)} = {tex(products)}$, and the doses' sum of squares is {squares}.",
        rf"Ridge adds λ to the sum of squares: $\beta = {tex(products)} / ({squares} + {lam}) = {tex(slope)}$.",
    )
    ridge_intercept.worked(
        "The intercept is not penalised, so the line still passes through the means.",
        rf"$\alpha = \bar y - \beta \bar x = {tex(mean_height)} - {tex(slope)} \cdot {mean_dose} "
        f"= {tex(ridge_intercept.right)}$.",
    )
    return [ridge_slope, ridge_intercept]


@problem
def three_singular_values(draw: Draw) -> list[Question]:
    d = np.array(draw.given("singular_values", [6, 3, 1], lambda: draw.sample(range(12, 0, -1), 3)))
    lam = draw.given("table_lam", 9, lambda: draw.whole(4, 40))
    factors = d**2 / (d**2 + lam)
    draw.require(factors[0] > 0.6 and factors[2] < 0.5)
    draw.show(singular_values=listed(d))

    shrinkage_factors = Numbers("shrinkage_factors", factors, "factors", see=SHRINKS)
    shrinkage_factors.mistake(
        "not_squared", d / (d + lam), "You set λ against the singular values. It is their squares that count."
    )
    shrinkage_factors.mistake(
        "share_lost",
        1 - factors,
        "These are the shares that ridge removes. It keeps most of the component with the most variance.",
    )
    shrinkage_factors.mistake(
        "least_squares_included",
        d / (d**2 + lam),
        "One d is missing from the numerator. With λ = 0 every factor should be 1.",
    )
    shrinkage_factors.mistake(
        "penalty_squared", d**2 / (d**2 + lam**2), "You squared λ too. Only the singular values are squared."
    )
    shrinkage_factors.mistake(
        "root_of_penalty",
        d**2 / (d**2 + lam**0.5),
        "You took the root of λ. It is the number before the sum, as it is.",
    )
    shrinkage_factors.mistake(
        "no_numerator", 1 / (d**2 + lam), "Your numerators are 1. With λ = 0 every factor should be 1, so they are d²."
    )
    shrinkage_factors.mistake(
        "only_numerator_squared", d**2 / (d + lam), "You squared d above the line but not below it. Square both."
    )
    shrinkage_factors.mistake(
        "over_penalty", d**2 / lam, "You divided d² by λ alone. The denominator is d² + λ, so no factor is above 1."
    )
    shrinkage_factors.mistake(
        "shares_of_variance", d**2 / (d @ d), "These are the components' shares of the variance. They do not involve λ."
    )
    shrinkage_factors.mistake(
        "sum_squared", d**2 / (d + lam) ** 2, "You squared d + λ as a whole. Square d, and then add λ."
    )
    shrinkage_factors.rare_mistake(
        "roots",
        d**0.5 / (d**0.5 + lam),
        "These set λ against the roots of the singular values. It is their squares that count.",
    )
    shrinkage_factors.rare_mistake(
        "squared_twice",
        d**4 / (d**4 + lam),
        "These set λ against the fourth powers of the singular values. Square them only once.",
    )
    shrinkage_factors.rare_mistake(
        "share_lost_not_squared",
        lam / (d + lam),
        "These are λ / (d + λ). A component keeps d² / (d² + λ): square d, and put it on top.",
    )
    shrinkage_factors.rare_mistake(
        "over_the_total",
        d**2 / (d @ d + lam),
        "These have the sum of all three d² in the denominator. Each component has only its own d² there.",
    )
    shrinkage_factors.rare_mistake(
        "penalty_doubled",
        d**2 / (d**2 + 2 * lam),
        "These have 2λ in the denominator. Add λ as it is: the 2 from the derivative cancels.",
    )
    shrinkage_factors.rare_mistake(
        "added_up",
        factors.sum(),
        "This is the sum of the factors, the effective degrees of freedom. Give each of the three.",
    )
    shrinkage_factors.worked(
        r"Ridge multiplies a component's slope by $d^2 / (d^2 + \lambda)$, where $d$ is its singular value.",
        *(rf"PC{i + 1}: ${d[i]}^2 / ({d[i]}^2 + {lam}) \approx {tex(factors[i], 3)}$." for i in range(3)),
        "The less a component varies, the more it is shrunk.",
    )
    return [shrinkage_factors]


# 2. In code


def regressions(rng: Generator) -> dict[str, tuple[Any, ...]]:
    matrices = tables(rng) | {"a table in which one column repeats another": table(rng, 15, 3)[:, [0, 1, 2, 0]]}
    cases = {}
    for kind, X in matrices.items():
        y = 30 + standardised(X) @ rng.normal(0, 3, X.shape[1]) + rng.normal(size=len(X))
        cases[kind] = (X, np.round(y).astype(int), 3) if X.dtype.kind == "i" else (X, y, rng.uniform(2, 9))
    return cases | {"a table with λ = 0": (table(rng, 25, 2), rng.normal(30, 5, 25), 0.0)}


@Function(("intercept", "slopes"), cases=regressions, see=CLOSED, ban=READY_MADE, keeps_inputs=True)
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


@ridge.mistake(
    "The mean of `y` is the intercept only for centred columns. Subtract the slopes times the means of "
    "`X` as it was given: once it is centred, they are 0.",
    UNITS,
)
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


@ridge.mistake("You scaled the columns but did not centre them, which forces the fit through the origin.", PRICE)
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


def standardised_tables(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {kind: (standardised(X), rng.uniform(2, 9)) for kind, X in tables(rng).items()}


@Function("degrees of freedom", cases=standardised_tables, see=FREEDOM, keeps_inputs=True)
def effective_df(X_s: ndarray, lam: float) -> Any:
    squares = np.linalg.svd(X_s, compute_uv=False) ** 2
    return np.sum(squares / (squares + lam))


@effective_df.alternative
def trace_of_the_hat_matrix(X_s: ndarray, lam: float) -> Any:
    return np.trace(X_s @ np.linalg.inv(X_s.T @ X_s + lam * np.eye(X_s.shape[1])) @ X_s.T)


@effective_df.mistake("You set λ against the singular values. Square them first.")
def singular_values_not_squared(X_s: ndarray, lam: float) -> Any:
    d = np.linalg.svd(X_s, compute_uv=False)
    return np.sum(d / (d + lam))


@effective_df.mistake("You set λ against the components' variances. It competes with their sums of squares, d².")
def variances_for_squares(X_s: ndarray, lam: float) -> Any:
    variances = np.linalg.eigvalsh(np.cov(X_s.T))
    return np.sum(variances / (variances + lam))


@effective_df.mistake("You squared the eigenvalues of XₛᵀXₛ. They are the squared singular values already.")
def squared_twice(X_s: ndarray, lam: float) -> Any:
    squares = np.linalg.eigvalsh(X_s.T @ X_s) ** 2
    return np.sum(squares / (squares + lam))


@effective_df.mistake("Your count is 1 too high. Leave out the intercept.")
def intercept_counted(X_s: ndarray, lam: float) -> Any:
    squares = np.linalg.svd(X_s, compute_uv=False) ** 2
    return 1 + np.sum(squares / (squares + lam))


@effective_df.mistake("You added up the shares that ridge removes. Add up those that it keeps, d² / (d² + λ).", SHRINKS)
def shares_lost(X_s: ndarray, lam: float) -> Any:
    return np.sum(lam / (np.linalg.svd(X_s, compute_uv=False) ** 2 + lam))


@effective_df.mistake("One d is missing from the numerator. With λ = 0 each component should count 1.", SHRINKS)
def numerator_not_squared(X_s: ndarray, lam: float) -> Any:
    d = np.linalg.svd(X_s, compute_uv=False)
    return np.sum(d / (d**2 + lam))


@effective_df.mistake("Your λ is N times too strong. It competes with the sums of squares, d², not with d² / N.")
def mean_squares(X_s: ndarray, lam: float) -> Any:
    squares = np.linalg.svd(X_s, compute_uv=False) ** 2
    return np.sum(squares / (squares + lam * len(X_s)))


@effective_df.mistake("You used the sums of squares of the columns. Ridge shrinks components: use the singular values.")
def columns_for_components(X_s: ndarray, lam: float) -> Any:
    squares = (X_s**2).sum(axis=0)
    return np.sum(squares / (squares + lam))


@effective_df.mistake("You added up the d² before dividing. Find each component's factor first, then add.")
def added_first(X_s: ndarray, lam: float) -> Any:
    squares = np.linalg.svd(X_s, compute_uv=False) ** 2
    return np.sum(squares) / np.sum(squares + lam)


def penalties_with_responses(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {
        "a response of 12 values": (rng.uniform(2, 9), rng.normal(50, 7, 12)),
        "a response with a small spread": (rng.uniform(20, 90), rng.normal(3, 0.02, 200)),
        "whole numbers": (7, rng.integers(0, 100, 9)),
    }


@Function(("glmnet_lambda", "statsmodels_alpha"), cases=penalties_with_responses, see=LIBRARIES, keeps_inputs=True)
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


@convert_penalty.mistake(
    "You divided by the standard deviation of `y`. glmnet does that to its λ, so multiply to undo it."
)
def over_response_sd(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha / y.std() / len(y), sklearn_alpha / len(y)


@convert_penalty.mistake("You multiplied by the variance of `y`. glmnet's λ takes its standard deviation.")
def response_variance(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * y.var() / len(y), sklearn_alpha / len(y)


@convert_penalty.mistake("Your penalty is half the right one. These libraries halve the RSS and the penalty alike.")
def halved(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * y.std() / len(y) / 2, sklearn_alpha / len(y) / 2


@convert_penalty.mistake("glmnet divides the RSS by N, so its λ must be divided by N too.")
def rows_ignored(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * y.std(), sklearn_alpha / len(y)


@convert_penalty.mistake(
    "statsmodels does not standardise the response, so the spread of `y` stays out of its penalty."
)
def response_in_both(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * y.std() / len(y), sklearn_alpha * y.std() / len(y)


def error_curves(rng: Generator) -> dict[str, tuple[Any, ...]]:
    lambdas = rng.uniform(1, 3) * 10 ** np.linspace(2, -2, 9)
    cvm = np.array([15, 9, 6.6, 5.7, 5.2, 5, 5.1, 5.4, 6.5])
    cvsd = np.array([4, 3, 2, 1.4, 1.1, 1, 0.6, 0.6, 1])
    shuffled = [4, 8, 2, 6, 0, 3, 7, 5, 1]
    whole_lambdas = rng.integers(5, 500) * np.array([27, 9, 3, 1])
    # A wrong rule often makes the right choice by luck, so it gets many more chances to fail.
    ragged = {
        f"a ragged curve of {count} λs": (
            np.geomspace(rng.uniform(50, 90), 0.01, count),
            np.linspace(-2, 1, count) ** 2 + rng.uniform(4, 5, count),
            rng.uniform(0.2, 2.5, count),
        )
        for count in range(10, 18)
    }
    return {
        "λs in decreasing order": (lambdas, cvm, cvsd),
        "λs in no order": (lambdas[shuffled], cvm[shuffled], cvsd[shuffled]),
        "λs in increasing order": (lambdas[::-1], cvm[::-1], cvsd[::-1] / 3),
        "a curve with two dips": (lambdas, np.array([12, 5.6, 7, 8, 6.5, 5.8, 5, 5.5, 7]), np.full(9, 0.9)),
        "a curve that is lowest at the largest λ": (lambdas, np.linspace(3, 7, 9), np.full(9, 0.7)),
        "an error exactly on the limit": (whole_lambdas, np.array([9, 6, 4, 5]), np.full(4, 2)),
    } | ragged


@Function(("lambda_min", "lambda_1se"), cases=error_curves, see=CHOOSING, ban=READY_MADE, keeps_inputs=True)
def choose_lambdas(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[cvm <= cvm[best] + cvsd[best]].max()


@choose_lambdas.alternative
def from_a_sorted_table(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    curve = pd.DataFrame({"cvm": cvm, "cvsd": cvsd}, index=lambdas).sort_index(ascending=False)
    best = curve["cvm"].idxmin()
    return [best, next(lam for lam, error in curve["cvm"].items() if error <= curve.loc[best].sum())]


@choose_lambdas.mistake(
    "You ran the rule backwards. A smaller λ is a more flexible model: take the largest λ within the limit."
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


@choose_lambdas.mistake("You took the last λ within the limit, but the λs may come in any order. Take the largest.")
def last_within(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[cvm <= cvm[best] + cvsd[best]][-1]


@choose_lambdas.mistake("You return errors. Return the λs at which they occur.")
def errors(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return cvm[best], cvm[np.argmax(lambdas * (cvm <= cvm[best] + cvsd[best]))]


@choose_lambdas.mistake("You added the standard error to λ. Add it to the lowest error, to get the limit.")
def added_to_lambda(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[best] + cvsd[best]


@choose_lambdas.mistake(
    "You went up from `lambda_min` and stopped at a bump. A larger λ may be within the limit again."
)
def stops_at_a_bump(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    beyond = lambdas[(lambdas > lambdas[best]) & (cvm > cvm[best] + cvsd[best])]
    return lambdas[best], lambdas[lambdas < beyond.min(initial=lambdas.max() + 1)].max()


@choose_lambdas.mistake("You took the λ whose error is nearest to the limit. Take the largest λ that is within it.")
def nearest_to_the_limit(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[np.abs(cvm - cvm[best] - cvsd[best]).argmin()]


@choose_lambdas.mistake("You used the smallest standard error. Use the one at the lowest error.")
def smallest_standard_error(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    return lambdas[cvm.argmin()], lambdas[cvm <= cvm.min() + cvsd.min()].max()


@choose_lambdas.mistake("`lambda_min` is the λ with the lowest error, not the smallest λ.")
def smallest_lambda(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas.min(), lambdas[cvm <= cvm[best] + cvsd[best]].max()


@choose_lambdas.mistake("You used the average standard error. Use the one at the lowest error.")
def average_standard_error(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    return lambdas[cvm.argmin()], lambdas[cvm <= cvm.min() + cvsd.mean()].max()


plot_paths = ridge_paths.plot_paths


# 3. Longley's data

longley = load_longley()
economy, employed = longley.drop(columns="Employed"), longley["Employed"]
grid, blocks = 10 ** np.linspace(1, -4, 21), np.arange(16) // 4


def both_lambdas(x: pd.DataFrame, alpha: int = 0, **settings: Any) -> list[float]:
    cv = cv_glmnet(x, employed, alpha, **{"lambdas": grid, "foldid": blocks} | settings)
    return [cv.lambda_min, cv.lambda_1se]


longley_cv = cv_glmnet(economy, employed, 0, grid, foldid=blocks)
lowest, simplest = longley_cv.lambda_min, longley_cv.lambda_1se
limit = longley_cv.cvm[lowest] + longley_cv.cvsd[lowest]

longley_lambdas = Numbers(
    "longley_lambdas", [lowest, simplest], "λs", see=CHOOSING, within=0.0001, entries=("min", "1se")
)
longley_lambdas.mistake("swapped", [simplest, lowest], "These are the right λs, but `lambda_min` comes first.")
longley_lambdas.mistake(
    "backwards",
    [lowest, longley_cv.lambdas[longley_cv.cvm <= limit].min()],
    "Your second λ is the smallest within the limit. The one-standard-error rule takes the largest.",
)
longley_lambdas.mistake(
    "lasso",
    both_lambdas(economy, alpha=1),
    "These are the λs of the lasso, which `cv_glmnet` fits by default. For ridge, pass `alpha=0`.",
    LIBRARIES,
)
longley_lambdas.mistake(
    "random_folds",
    both_lambdas(economy, foldid=None, seed=1),
    "These are λs that folds of scattered years give, such as random ones. Pass `foldid=longley_folds`, "
    "to hold out neighbouring years together.",
)
longley_lambdas.mistake(
    "own_grid",
    both_lambdas(economy, lambdas=None),
    "These λs come from the grid that `cv_glmnet` makes by itself. Pass `lambdas=longley_grid`.",
)
longley_lambdas.mistake(
    "response_among_predictors",
    both_lambdas(longley),
    "Both are the smallest λ of the grid. That wins if `Employed` is among its own predictors, or if "
    "the error is taken on the fitted rows. Use `cv_glmnet` on the six other columns.",
)
longley_lambdas.mistake(
    "year_left_out",
    both_lambdas(economy.drop(columns="Year")),
    "These are the λs that the other five predictors give without `Year`. Use all six.",
)
longley_lambdas.mistake(
    "errors", longley_cv.cvm[[lowest, simplest]], "These are the errors at the two λs. Give the λs themselves."
)
longley_lambdas.rare_mistake(
    "four_random_folds",
    both_lambdas(economy, foldid=None, nfolds=4, seed=1),
    "These are λs that four random folds give. Pass `foldid=longley_folds`, to hold out neighbouring years together.",
)
longley_lambdas.rare_mistake(
    "lasso_own_grid",
    both_lambdas(economy, alpha=1, lambdas=None),
    "These are the λs of the lasso on its own grid, the defaults. Pass `alpha=0` and `lambdas=longley_grid`.",
    LIBRARIES,
)
longley_lambdas.rare_mistake(
    "lasso_random_folds",
    both_lambdas(economy, alpha=1, foldid=None, seed=1),
    "These are λs of the lasso on random folds, the defaults. Pass `alpha=0` and `foldid=longley_folds`.",
    LIBRARIES,
)
longley_lambdas.rare_mistake(
    "wider_limit",
    [lowest, longley_cv.lambdas[longley_cv.cvm <= limit + longley_cv.cvsd[lowest]].max()],
    "Your second λ is beyond the limit. It passes if the bar is twice as long, as the standard "
    "deviation of four folds is. `cvsd` is the standard error already.",
)
longley_lambdas.rare_mistake(
    "positions",
    [np.abs(grid - lam).argmin() for lam in (lowest, simplest)],
    "These are the positions of the two λs in the grid. Give the λs themselves.",
)
longley_lambdas.worked(
    "Cross-validate with `alpha=0`, for ridge, and with `Employed` left out of the predictors.",
    f"The lowest mean squared error, {tex(longley_cv.cvm[lowest], 2)}, is at λ = {tex(lowest, 4)}: `lambda_min`.",
    f"Its standard error is {tex(longley_cv.cvsd[lowest], 2)}, so the limit is {tex(limit, 2)}.",
    f"The largest λ within it is {tex(simplest)}, with {tex(longley_cv.cvm[simplest], 2)}: `lambda_1se`.",
)


@problem
def the_trend(draw: Draw) -> list[Question]:
    # Not `given`, which would put it into practice, where its solution would give 3a away.
    left_out = [] if draw.is_standard else draw.sample(economy["Year"].tolist(), 4)
    years = f"the 12 years of `longley` other than {listed(left_out)}" if left_out else "all 16 years of `longley`"
    draw.show(left_out=left_out, trend_years=years, trend_decimals=" Give **four** decimals." if left_out else "")
    kept = ~np.isin(economy["Year"], left_out)
    X, y = economy.to_numpy()[kept], employed.to_numpy()[kept]

    def as_glmnet(lam: float, X: ndarray = X, y: ndarray = y) -> Any:
        """The intercept and the slopes, of which that of Year is the last."""
        return ridge.right(X, y, lam * len(y) / y.std())

    intercept, slopes = as_glmnet(simplest)
    year_slope = Numbers(
        "year_slope",
        slopes[-1],
        "slope",
        see=CHOOSING,
        within=0.00015 if left_out else THREE_DECIMALS,
        follows=(longley_lambdas, lambda own: as_glmnet(own[1])[1][-1]),
    )
    year_slope.mistake(
        "at_lambda_min",
        lambda own: as_glmnet(own[0])[1][-1],
        "This is the slope at `lambda_min`, not at `lambda_1se`.",
    )
    year_slope.mistake("lasso", 0, "Only the lasso makes a slope exactly 0. For ridge, pass `alpha=0`.", LIBRARIES)
    year_slope.mistake(
        "scaling_not_undone",
        lambda own: as_glmnet(own[1])[1][-1] * X[:, -1].std(),
        "This slope is per standard deviation of `Year`. Divide by that to get it per year.",
        UNITS,
    )
    year_slope.mistake(
        "scaling_undone_twice",
        lambda own: as_glmnet(own[1])[1][-1] / X[:, -1].std(),
        "You divided by the standard deviation of `Year`, but glmnet's slopes are in the original units already.",
        UNITS,
    )
    year_slope.mistake(
        "in_scikit_learn",
        lambda own: penalised_slopes(X - X.mean(axis=0), y, own[1])[-1],
        "You gave glmnet's λ to scikit-learn, on the raw columns. There it means another model.",
        LIBRARIES,
    )
    year_slope.mistake(
        "penalty_not_converted",
        lambda own: ridge.right(X, y, own[1])[1][-1],
        "You used glmnet's λ in RSS + λΣb², as scikit-learn and question 2a define it. Convert it first.",
        LIBRARIES,
    )
    year_slope.mistake(
        "population",
        lambda own: as_glmnet(own[1])[1][-2],
        "This is the slope of `Population`. The coefficients start with the intercept, so pick `Year` by its name.",
    )
    year_slope.mistake("least_squares", as_glmnet(0)[1][-1], "This is the least-squares slope, with no penalty.")
    year_slope.mistake("intercept", intercept, "This is the intercept. Pick the coefficient of `Year` by its name.")
    year_slope.mistake("in_people", 1e6 * slopes[-1], "This is in people a year. `Employed` is in millions already.")
    if left_out:
        year_slope.mistake(
            "all_years",
            lambda own: as_glmnet(own[1], economy.to_numpy(), employed.to_numpy())[1][-1],
            "This is the slope on all 16 years. Fit `glmnet` afresh to the years that the question names.",
        )
    year_slope.rare_mistake(
        "year_alone",
        lambda own: as_glmnet(own[1], X[:, -1:])[1][-1],
        "This is the slope with `Year` as the only predictor. Fit all six, and pick its coefficient.",
    )
    year_slope.rare_mistake(
        "response_ignored",
        lambda own: as_glmnet(own[1] * y.std())[1][-1],
        "This is the slope with a penalty of N times λ. glmnet's λ is also divided by the standard deviation of `y`.",
        LIBRARIES,
    )
    year_slope.rare_mistake(
        "converted_backwards",
        lambda own: ridge.right(X, y, own[1] * y.std() / len(y))[1][-1],
        "This is the slope with λ converted the wrong way. From glmnet's λ to that of 2a, multiply by N and "
        "divide by the standard deviation of `y`.",
        LIBRARIES,
    )
    year_slope.worked(
        f"Fit glmnet with `alpha=0` to {years}, at `lambda_1se`, which is {tex(simplest)}.",
        f"Its slopes come back in the original units. That of `Year` is {tex(slopes[-1], 4)} million people a year.",
    )
    return [year_slope]


# 4. Judgement


@problem
def with_statsmodels(draw: Draw) -> list[Question]:
    faulty_line = Choice(
        "faulty_line",
        "c",
        see=LIBRARIES,
        wrong={
            "a": "That line is right: ridge needs standardised predictors, and `ddof=0` is this set's divisor. With "
            "either divisor the columns have mean 0, so it cannot move the mean of the fitted values.",
            "b": "That line is right: statsmodels divides the RSS by N, so its penalty is ours divided by N. And a "
            "penalty on the slopes, however large, would leave the fitted values around 65.",
            "d": "That line is right: with no argument, `predict` gives the fitted values of the model's own rows. "
            "`y` was never centred, so there is no mean to add back. Ask what that model penalises.",
        },
    )
    draw.code(
        faulty_line,
        a="X_s = (X - X.mean()) / X.std(ddof=0)",
        b="penalty = 10 / len(X_s)",
        c="fit = sm.OLS(y, sm.add_constant(X_s)).fit_regularized(alpha=penalty, L1_wt=0)",
        d="fitted = fit.predict()",
    )
    faulty_line.worked(
        "With centred predictors, the fitted values have the intercept as their mean. So the intercept is too small.",
        f"Line {faulty_line.right} adds a column of ones, and `fit_regularized` penalises it like any other column.",
        "Fit the centred response without that column, and add the mean back.",
    )
    return [faulty_line]


@problem
def turning_the_dial(draw: Draw) -> list[Question]:
    larger_penalty = Choice(
        "larger_penalty",
        "a",
        see=LIMITS,
        wrong={
            "b": "Only the length of the whole vector of slopes must fall. One slope can grow, as thigh's does.",
            "c": "The cross-validated error may fall or rise: a larger λ adds bias, but takes away variance. That is "
            "why we have to search for λ.",
            "d": "The intercept is not penalised. As the slopes shrink it tends to the mean of the response, which "
            "may be further from zero.",
            "e": "Dropping predictors is what the lasso does. Ridge shrinks slopes but does not hold them at zero, "
            "so every predictor stays in the model.",
        },
    )
    draw.options(
        larger_penalty,
        a="The RSS on these data does not fall.",
        b="No slope moves further from zero.",
        c="The cross-validated error does not fall.",
        d="The intercept does not move further from zero.",
        e="If λ has grown enough, some predictors drop out while others stay.",
    )
    larger_penalty.worked(
        "Least squares has the smallest RSS. Ridge gives up some of that fit to get a shorter vector of slopes.",
        "A larger λ puts a higher price on length, so ridge gives up more: the RSS cannot fall. "
        f"That is option {larger_penalty.right}.",
        "A single slope, the intercept and the cross-validated error can each move either way.",
    )
    return [larger_penalty]
