import numpy as np
import pandas as pd
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, dot, factor, listed, problem, tex

from .sections import ADDING, BACK, RELEVANCE


def ask_component_slopes(covariances: ndarray, variances: ndarray, loadings: ndarray, variance: int) -> Numbers:
    gamma = covariances / variances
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

    component_slopes.worked(
        "The components are uncorrelated, so each slope is that of a regression on its component alone: "
        "the covariance with timber over the component's variance.",
        *(rf"$\gamma_{i + 1} = {covariances[i]} / {variances[i]} = {tex(gamma[i])}$." for i in range(2)),
    )
    return component_slopes


def ask_timber_shares(
    covariances: ndarray, variances: ndarray, variance: int, shares: ndarray, component_slopes: Numbers
) -> Numbers:
    gamma = component_slopes.right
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
    timber_shares.worked(
        r"A component with the slope $\gamma_m$ and the variance $\lambda_m$ explains $\gamma_m^2 \lambda_m$ of "
        f"timber's variance, {variance}.",
        *(
            rf"PC{i + 1}: ${factor(gamma[i])}^2 \cdot {variances[i]} / {variance} = {tex(shares[i])}$."
            for i in range(2)
        ),
        "PC2 has far less variance than PC1, and yet it explains more of the timber.",
    )
    return timber_shares


def ask_timber_slopes(
    covariances: ndarray,
    variances: ndarray,
    loadings: ndarray,
    means: ndarray,
    mean: int,
    shares: ndarray,
    component_slopes: Numbers,
) -> Numbers:
    gamma, (height, crown) = component_slopes.right, loadings[:, 0]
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
        "These are the loadings times PC1's share of the variance. Multiply them by its slope instead.",
    )
    timber_slopes.rare_mistake(
        "times_variance",
        variances[0] * loadings[:, 0],
        "These are the loadings times PC1's variance. Multiply them by its slope.",
    )
    timber_slopes.worked(
        rf"Her model is $\hat y = {mean} + {tex(gamma[0])} z_1$, with the score "
        rf"$z_1 = {height} (\text{{height}} - {means[0]}) + {crown} (\text{{crown}} - {means[1]})$.",
        rf"Multiply out. The slopes are ${tex(gamma[0])} \cdot {tex(loadings[:, 0])} = {tex(slopes)}$.",
    )
    return timber_slopes


def ask_timber_intercept(
    loadings: ndarray, means: ndarray, mean: int, gamma: ndarray, timber_slopes: Numbers
) -> Numbers:
    slopes = timber_slopes.right
    timber_intercept = Numbers(
        "timber_intercept",
        mean - means @ slopes,
        "intercept",
        see=BACK,
        within=0.02,  # Three decimals in 1c, times means that add up to about 40.
        follows=(timber_slopes, lambda own: mean - means @ own),
    )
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
        "You took off the loadings times the means. Take off the slopes on height and crown times the means.",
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
        "This gives both means the slope of PC1. Each goes with its own predictor's slope.",
    )
    timber_intercept.worked(
        f"The average stand must get the average timber: ${mean} = \\alpha + {dot(slopes, means)}$.",
        rf"So $\alpha = {mean} - {tex(means @ slopes)} = {tex(timber_intercept.right)}$.",
    )
    return timber_intercept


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

    component_slopes = ask_component_slopes(covariances, variances, loadings, variance)
    timber_shares = ask_timber_shares(covariances, variances, variance, shares, component_slopes)
    timber_slopes = ask_timber_slopes(covariances, variances, loadings, means, mean, shares, component_slopes)
    timber_intercept = ask_timber_intercept(loadings, means, mean, gamma, timber_slopes)
    draw.require(abs(timber_intercept.right) > 2)
    return [component_slopes, timber_shares, timber_slopes, timber_intercept]
