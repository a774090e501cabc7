"""Problem set 5: principal component regression."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import (
    READY_MADE,
    Check,
    Choice,
    Draw,
    Function,
    Key,
    Numbers,
    Question,
    dot,
    factor,
    listed,
    problem,
    table,
    tables,
    tex,
)
from helpers.questions.plot_library import explained_curves
from helpers.reference.component_regression import first_scores, leading_loadings, slopes_along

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


@problem
def timber(draw: Draw) -> list[Question]:
    def components() -> ndarray:
        """Whole variances and covariances, whose slopes have at most one decimal."""
        variances = np.array([10 * draw.whole(2, 5), draw.whole(2, 8)])
        tenfold = variances * [draw.whole(12, 39), draw.sign() * 5 * draw.whole(9, 24)]
        draw.require(tenfold[1] % 10 == 0)
        return np.array([variances, tenfold // 10])

    variances, covariances = draw.given("components", np.array([[25, 4], [50, -30]]), components)
    height, crown = draw.shuffled([0.8, 0.6])
    loadings = np.column_stack([[height, crown], draw.sign() * np.array([-crown, height])])
    means = np.array(
        [
            draw.given("height_mean", 20, lambda: draw.whole(16, 30)),
            draw.given("crown_mean", 10, lambda: draw.whole(6, 12)),
        ]
    )
    mean = draw.given("timber_mean", 50, lambda: 10 * draw.whole(6, 12))
    variance = draw.given("timber_variance", 400, lambda: draw.pick([400, 500, 800, 1000]))
    gamma = covariances / variances
    shares = gamma**2 * variances / variance
    draw.require(0.1 < shares[0] < shares[1] and shares.sum() < 0.95)  # The small component matters more.
    columns = ["Loading of height", "Loading of crown", "Variance", "Covariance with timber"]
    draw.show(
        components=pd.DataFrame(np.column_stack([*loadings, variances, covariances]), ["PC1", "PC2"], columns),
        pc_variances=listed(variances),
        pc_covariances=listed(covariances).replace("-", "−"),
        covariances=covariances,
        pc1=loadings[:, 0],
        pc2=loadings[:, 1],
    )

    component_slopes = Numbers("component_slopes", gamma, "slopes", see=ADDING)
    component_slopes.mistake(
        "over_sdev",
        covariances / np.sqrt(variances),
        "You divided by the standard deviations. A slope is a covariance over the predictor's variance.",
    )
    component_slopes.mistake(
        "over_response",
        covariances / variance,
        "You divided by the variance of timber. Divide by that of the predictor, which here is the component.",
    )
    component_slopes.mistake(
        "correlations",
        covariances / np.sqrt(variances * variance),
        "These are the correlations with timber. A slope is the covariance over the component's variance.",
    )
    component_slopes.mistake(
        "upside_down", 1 / gamma, "Your fractions are upside down. A slope is the covariance over the variance."
    )
    component_slopes.mistake(
        "over_total",
        covariances / variances.sum(),
        "You divided by the total variance. The components are uncorrelated, so each is divided by its own.",
    )
    component_slopes.mistake(
        "over_squares", covariances / variances**2, "You squared the variances. They are squares already."
    )
    component_slopes.mistake(
        "over_the_other",
        covariances / variances[::-1],
        "You divided each covariance by the variance of the other component.",
    )
    component_slopes.mistake(
        "on_the_predictors",
        loadings @ gamma,
        "These are the slopes on height and crown. The question asks for those on PC1 and PC2.",
    )
    component_slopes.rare_mistake(
        "covariances", covariances, "These are the covariances with timber. Divide each by its component's variance."
    )
    component_slopes.rare_mistake(
        "times_variances",
        covariances * variances,
        "These are the covariances times the variances. Divide by the variances.",
    )
    component_slopes.rare_mistake(
        "over_sdev_of_response",
        covariances / np.sqrt(variance),
        "These are the covariances over the standard deviation of timber. Divide each by its component's variance.",
    )

    timber_shares = Numbers(
        "timber_shares",
        shares,
        "shares",
        see=ADDING,
        follows=(component_slopes, lambda own: own**2 * variances / variance),
    )
    timber_shares.mistake(
        "of_the_predictors",
        variances / variances.sum(),
        "These are shares of the predictors' variance. They say nothing about how well a component predicts timber.",
        RELEVANCE,
    )
    timber_shares.mistake(
        "cumulative",
        lambda own: np.cumsum(own**2 * variances / variance),
        "Your second number is the R² of both together. Give PC2's own share.",
    )
    timber_shares.mistake(
        "not_squared",
        lambda own: abs(own) * np.sqrt(variances / variance),
        "These are the sizes of the correlations. A share is their square.",
    )
    timber_shares.mistake(
        "slope_not_squared",
        lambda own: abs(own) * variances / variance,
        "You did not square the slopes. Multiplying a component by γ multiplies its variance by γ².",
    )
    if gamma[1] < 0:
        timber_shares.mistake(
            "signed_slope",
            gamma * variances / variance,
            "You did not square the slopes, so one share is negative. A component times γ has γ² times its variance.",
        )
    timber_shares.mistake(
        "no_slopes",
        variances / variance,
        "You set the components' own variances against timber's. First multiply each by the square of its slope.",
    )
    timber_shares.mistake(
        "no_variances",
        lambda own: own**2 / variance,
        "You left out the components' variances. A component explains γ² times its own variance.",
    )
    timber_shares.mistake(
        "with_sdev",
        lambda own: own**2 * np.sqrt(variances) / variance,
        "You multiplied the squared slopes by the components' standard deviations. Use their variances.",
    )
    timber_shares.mistake(
        "of_the_explained",
        lambda own: own**2 * variances / (own**2 @ variances),
        "These are shares of what the two explain together, so they add up to 1. Divide by the variance of timber.",
    )
    timber_shares.step("explained", lambda own: own**2 * variances, "the variance that each component explains")
    timber_shares.rare_mistake(
        "variances_squared",
        lambda own: (own * variances) ** 2 / variance,
        "These have the components' variances squared along with the slopes. A component explains γ² times "
        "its variance.",
    )
    timber_shares.rare_mistake(
        "over_sdev",
        lambda own: own**2 * variances / np.sqrt(variance),
        "These are the explained variances over timber's standard deviation. Divide by its variance.",
    )
    timber_shares.rare_mistake(
        "over_the_predictors",
        lambda own: own**2 * variances / variances.sum(),
        "These are the explained variances over the total variance of the predictors. Divide by that of timber.",
    )
    timber_shares.rare_mistake(
        "of_the_covariances",
        abs(covariances) / abs(covariances).sum(),
        "These are shares of the covariances' sizes. A component explains γ² times its variance, out of timber's.",
    )
    timber_shares.rare_mistake(
        "of_the_slopes",
        lambda own: abs(own) / abs(own).sum(),
        "These are shares of the slopes' sizes. A component explains γ² times its variance, out of timber's.",
    )

    slopes = gamma[0] * loadings[:, 0]
    timber_slopes = Numbers(
        "timber_slopes", slopes, "slopes", see=BACK, follows=(component_slopes, lambda own: own[0] * loadings[:, 0])
    )
    timber_slopes.mistake("loadings", loadings[:, 0], "These are the loadings of PC1. Multiply them by its slope.")
    timber_slopes.mistake(
        "both_components",
        lambda own: loadings @ own,
        "You kept both components, which is least squares. She keeps PC1 only.",
    )
    timber_slopes.mistake(
        "divided",
        lambda own: own[0] / loadings[:, 0],
        "You divided by the loadings. Put the score's formula in, and multiply out.",
    )
    timber_slopes.mistake(
        "over_the_slope",
        lambda own: loadings[:, 0] / own[0],
        "You divided the loadings by the slope of PC1. Multiply them by it.",
    )
    if loadings[0, 1] != crown:
        timber_slopes.mistake(
            "loadings_of_height",
            lambda own: own[0] * loadings[0],
            "You used the loadings of height on PC1 and PC2. You need those of height and crown on PC1.",
        )
    timber_slopes.mistake(
        "a_slope_each",
        lambda own: own * loadings[:, 0],
        "You multiplied crown's loading by the slope of PC2. Both loadings belong to PC1, and take its slope.",
    )
    timber_slopes.mistake("pc2", lambda own: own[1] * loadings[:, 1], "You kept PC2 only. She keeps PC1.")
    timber_slopes.mistake(
        "still_components",
        lambda own: [own[0], 0],
        "These are her slopes on PC1 and PC2. Use the loadings to turn them into slopes on height and crown.",
    )
    timber_slopes.mistake(
        "times_covariance",
        covariances[0] * loadings[:, 0],
        "You multiplied the loadings by PC1's covariance with timber. Multiply them by its slope.",
    )
    timber_slopes.rare_mistake(
        "loadings_squared",
        lambda own: own[0] * loadings[:, 0] ** 2,
        "This shares out PC1's slope by the squared loadings. Multiply it by the loadings as they are.",
    )
    timber_slopes.rare_mistake(
        "loadings_of_pc2",
        lambda own: own[0] * loadings[:, 1],
        "This is the slope of PC1 times the loadings of PC2. Use those of PC1.",
    )
    timber_slopes.rare_mistake(
        "slope_of_pc2",
        lambda own: own[1] * loadings[:, 0],
        "This is the slope of PC2 times the loadings of PC1. Use the slope of PC1.",
    )
    timber_slopes.rare_mistake(
        "times_share",
        shares[0] * loadings[:, 0],
        "These are the loadings times PC1's share from 1b. Multiply them by its slope from 1a.",
    )
    timber_slopes.rare_mistake(
        "times_variance",
        variances[0] * loadings[:, 0],
        "These are the loadings times PC1's variance. Multiply them by its slope.",
    )

    timber_intercept = Numbers(
        "timber_intercept",
        mean - means @ slopes,
        "intercept",
        see=BACK,
        within=0.02,  # Three decimals in 1c, times means that add up to about 40.
        follows=(timber_slopes, lambda own: mean - means @ own),
    )
    draw.require(abs(timber_intercept.right) > 2)
    timber_intercept.mistake(
        "mean_of_y",
        mean,
        "The mean of timber is the intercept for centred predictors. For raw ones, take off slopes times means.",
    )
    timber_intercept.mistake(
        "added",
        lambda own: mean + means @ own,
        "You added the slopes times the means. Subtract them, so that the average stand gets the average timber.",
    )
    timber_intercept.mistake(
        "no_mean_of_y", lambda own: -means @ own, "Your formula gives the average stand no timber. Add timber's mean."
    )
    timber_intercept.mistake(
        "with_loadings",
        mean - means @ loadings[:, 0],
        "You took off the loadings times the means. Take off the slopes from 1c times the means.",
    )
    timber_intercept.mistake(
        "with_component_slopes",
        mean - means @ gamma,
        "You multiplied the means by the slopes of PC1 and PC2. They go with the slopes of height and crown.",
    )
    timber_intercept.mistake(
        "least_squares",
        mean - means @ loadings @ gamma,
        "This is the intercept with both components. Use the slopes of her model, which keeps PC1 only.",
    )
    timber_intercept.mistake(
        "means_swapped", lambda own: mean - means[::-1] @ own, "You multiplied each slope by the other one's mean."
    )
    timber_intercept.mistake(
        "crown_added",
        lambda own: mean - means @ (own * [1, -1]),
        "You subtracted height's term but added crown's. Subtract both: mind the brackets.",
    )
    timber_intercept.mistake(
        "height_only", lambda own: mean - means[0] * own[0], "You took off height's term only. Take off crown's too."
    )
    timber_intercept.step("sum", lambda own: means @ own, "the sum of the slopes times the means")
    timber_intercept.rare_mistake(
        "crown_only", lambda own: mean - means[1] * own[1], "This takes off crown's term only. Take off height's too."
    )
    timber_intercept.rare_mistake(
        "means_left_out",
        lambda own: mean - own.sum(),
        "This is timber's mean minus the slopes themselves. Multiply each by its predictor's mean first.",
    )
    timber_intercept.rare_mistake(
        "slopes_left_out",
        mean - means.sum(),
        "This is timber's mean minus the other two means. Multiply each of those by its slope first.",
    )
    timber_intercept.rare_mistake(
        "slope_of_pc1",
        mean - gamma[0] * means.sum(),
        "This gives both means the slope of PC1. Each goes with its own slope from 1c.",
    )

    component_slopes.worked(
        "The components are uncorrelated, so each slope is that of a regression on its component alone: "
        "the covariance with timber over the component's variance.",
        *(rf"$\gamma_{i + 1} = {covariances[i]} / {variances[i]} = {tex(gamma[i])}$." for i in range(2)),
    )
    timber_shares.worked(
        r"A component with the slope $\gamma_m$ and the variance $\lambda_m$ explains $\gamma_m^2 \lambda_m$ of "
        f"timber's variance, {variance}.",
        *(
            rf"PC{i + 1}: ${factor(gamma[i])}^2 \cdot {variances[i]} / {variance} = {tex(shares[i])}$."
            for i in range(2)
        ),
        "PC2 has far less variance than PC1, and yet it explains more of the timber.",
    )
    timber_slopes.worked(
        rf"Her model is $\hat y = {mean} + {tex(gamma[0])} z_1$, with the score "
        rf"$z_1 = {height} (\text{{height}} - {means[0]}) + {crown} (\text{{crown}} - {means[1]})$.",
        rf"Multiply out. The slopes are ${tex(gamma[0])} \cdot {tex(loadings[:, 0])} = {tex(slopes)}$.",
    )
    timber_intercept.worked(
        f"The average stand must get the average timber: ${mean} = \\alpha + {dot(slopes, means)}$.",
        rf"So $\alpha = {mean} - {tex(means @ slopes)} = {tex(timber_intercept.right)}$.",
    )
    return [component_slopes, timber_shares, timber_slopes, timber_intercept]


# 2. In code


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


@Function(("intercept", "slopes"), cases=regressions, see=BACK, ban=READY_MADE, keeps_inputs=True)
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


def standardised_fits(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {
        kind: (X, leading_loadings(X / X.std(axis=0), k), rng.normal(0, 3, k))
        for kind, (X, _, k) in regressions(rng).items()
    }


@Function("slopes", cases=standardised_fits, see=SCALED, ban=READY_MADE, keeps_inputs=True)
def slopes_in_units(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma / X.std(axis=0, ddof=1)


@slopes_in_units.alternative
def with_pandas(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return (pd.DataFrame(loadings) * gamma).sum(axis=1) / pd.DataFrame(X).std()


@slopes_in_units.mistake(
    "Your slopes are still per standard deviation. Divide each by that of its column in X as it was "
    "given: a standardised column's is 1."
)
def scaling_not_undone(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma


@slopes_in_units.mistake(
    "You multiplied by the standard deviations. That restores data; a slope is per unit, so it must be divided."
)
def multiplied(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma * X.std(axis=0, ddof=1)


@slopes_in_units.mistake("Your standard deviations divide by N. `np.std` does, unless you pass `ddof=1`.")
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


@slopes_in_units.mistake("You divided by the standard deviations of the scores. It is the columns that were scaled.")
def over_sdev_of_scores(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ (gamma / (X / X.std(axis=0, ddof=1) @ loadings).std(axis=0, ddof=1))


@slopes_in_units.mistake("You left out `gamma`. Each loading vector counts as much as its component's slope.", BACK)
def loadings_added_up(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings.sum(axis=1) / X.std(axis=0, ddof=1)


@slopes_in_units.mistake(
    "You divided by the means. Centring moves only the intercept; it is the scaling that you undo."
)
def over_means(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma / X.mean(axis=0)


def fits_with_new_rows(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for kind, (X, y, k) in regressions(rng).items():
        new = X[:5] + X.std(axis=0) * rng.normal(1, 1, X[:5].shape)
        cases[kind] = (X, y, leading_loadings(X, k), new.astype(X.dtype))
    X, y, loadings, new = next(iter(cases.values()))
    return cases | {"a single new row": (X, y, loadings, new[:1])}


@Function("predictions", cases=fits_with_new_rows, see=NEW_ROWS, ban=READY_MADE, keeps_inputs=True)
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


plot_explained = explained_curves.plot_explained


# 3. Judgement


@problem
def standardised_pcr(draw: Draw) -> list[Question]:
    faulty_step = Choice(
        "faulty_step",
        "c",
        see=SCALED,
        wrong={
            "a": "That line is right. Keeping two components lowers his R², but his R² allows for that already. He "
            "may standardise too, as long as a later step allows for it: follow the units.",
            "b": "That line is right: each slope is a covariance over a variance, and pandas divides both by N − 1. "
            "The components are uncorrelated, so their slopes may be found one at a time, and `y` need not be "
            "centred.",
            "d": "That line is right: `X` need not be centred, as the intercept takes off its means. It makes the "
            "mean come out right for any slopes, even in the wrong units.",
        },
    )
    draw.code(
        faulty_step,
        a="pca = prcomp(X, scale=True, rank=2)",
        b="gamma = pca.x.apply(y.cov) / pca.x.var()",
        c="slopes = pca.rotation @ gamma",
        d="intercept = y.mean() - X.mean() @ slopes\nfitted = intercept + X @ slopes",
    )
    faulty_step.worked(
        "The PCA saw standardised predictors, so the loadings times `gamma` are slopes per standard deviation.",
        f"Line {faulty_step.right} takes them for slopes on `X` as measured. "
        "It must also divide each by its predictor's standard deviation.",
        "The intercept makes the mean come out right whatever the slopes are, which hides the fault.",
    )
    return [faulty_step]


@problem
def ten_predictors(draw: Draw) -> list[Question]:
    dominant_component = Choice(
        "dominant_component",
        "a",
        see=RELEVANCE,
        wrong={
            "b": "The 95% is a share of the predictors' variance, not the response's. "
            "No component beats all ten together.",
            "c": "R² is not shared out in proportion to variance. PCA ranks components without seeing the response.",
            "d": "High variance is not high relevance: for the gasoline spectra, PC4 predicts better than PC1.",
        },
    )
    draw.options(
        dominant_component,
        a="It could be anything from 0 to 0.80.",
        b="It is 0.95.",
        c="It is about 95% of 0.80, which is 0.76.",
        d="It is unknown, but at least as high as that of any other single component.",
    )
    dominant_component.worked(
        "The components are uncorrelated, so their ten R² add up to that of least squares, 0.80.",
        "PCA never sees the response, so the 95% says nothing about how the 0.80 is shared out.",
        f"PC1 may have all of it or none: option {dominant_component.right}.",
    )
    return [dominant_component]


@problem
def blood_tests(draw: Draw) -> list[Question]:
    what_pcr_gives = Choice(
        "what_pcr_gives",
        "d",
        see=BUYS,
        wrong={
            "a": "Two components are not two tests. Each is a blend of all twelve, so all must still be run. PCR "
            "drops directions, not variables.",
            "b": "Least squares has the closest fit to the study's own patients, noise and all. Dropping components "
            "cannot beat it there. Any gain is on new patients.",
            "c": "Steady slopes need not be right. Setting the slopes of ten components to zero can bias every "
            "test's slope, and in the same way in every study.",
        },
    )
    draw.options(
        what_pcr_gives,
        a="Two of the twelve tests are enough to predict recovery.",
        b="PCR fits each hospital's own patients more closely than least squares does.",
        c="The PCR slopes are close to the true ones, because two independent studies found them.",
        d="A third such hospital would probably find similar PCR slopes, but all could be wrong.",
    )
    what_pcr_gives.worked(
        "PCR sets to zero the slopes of the ten smallest components, which are those that the data fix worst.",
        "That takes their random error out of all twelve slopes. If their true values are not zero, it brings in bias.",
        f"Every study gets that same bias, so agreement shows only a low variance: option {what_pcr_gives.right}.",
    )
    return [what_pcr_gives]
