import numpy as np
import pandas as pd
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, dot, problem, tex
from helpers.reference.penalised import penalised_slopes

from .sections import CLOSED, PENALTY, UNITS

# Centred doses, each with a λ that brings their sum of squares to a number that is easy to divide by.
DESIGNS = [((-3, -1, 1, 3), 5), ((-4, -1, 1, 4), 6), ((-4, -2, 2, 4), 10), ((-5, -1, 2, 4), 4), ((-4, -2, 1, 5), 4)]


def ask_ridge_slope(dose: ndarray, height: ndarray, lam: int, both_penalised: ndarray) -> Numbers:
    mean_dose, mean_height = dose.sum() // 4, height.mean()
    x, y = dose - mean_dose, height - mean_height
    products, squares = x @ y, x @ x
    slope = products / (squares + lam)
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
        PENALTY,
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

    ridge_slope.worked(
        f"Centre on the means, {mean_dose} and {tex(mean_height)}: the doses become ${tex(x)}$ "
        f"and the heights ${tex(y)}$.",
        f"The sum of products is ${dot(x, y)} = {tex(products)}$, and the doses' sum of squares is {squares}.",
        rf"Ridge adds λ to the sum of squares: $\beta = {tex(products)} / ({squares} + {lam}) = {tex(slope)}$.",
    )
    return ridge_slope


def ask_ridge_intercept(
    draw: Draw, dose: ndarray, height: ndarray, lam: int, both_penalised: ndarray, ridge_slope: Numbers
) -> Numbers:
    mean_dose, mean_height = dose.sum() // 4, height.mean()
    x, y = dose - mean_dose, height - mean_height
    products, squares = x @ y, x @ x
    slope = products / (squares + lam)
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
        "penalised_intercept", both_penalised[0], "You penalised the intercept. Ridge leaves it free.", PENALTY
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
        PENALTY,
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
        PENALTY,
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
    ridge_intercept.worked(
        "The intercept is not penalised, so the line still passes through the means.",
        rf"$\alpha = \bar y - \beta \bar x = {tex(mean_height)} - {tex(slope)} \cdot {mean_dose} "
        f"= {tex(ridge_intercept.right)}$.",
    )
    return ridge_intercept


@problem
def seedlings(draw: Draw) -> list[Question]:
    height = np.array(draw.given("seedling_heights", [5, 11, 12, 20], lambda: draw.sample(range(4, 27), 4)))
    draw.require(height.sum() % 4 == 0)
    design, lam = draw.pick(DESIGNS)
    dose = np.array(design) + draw.given("mean_dose", 5, lambda: draw.whole(6, 9))
    draw.show(lam=lam, seedlings=pd.DataFrame([height], pd.Index(["**height $y$**"], name="dose $x$"), dose))
    both_penalised = penalised_slopes(np.column_stack([np.ones(4), dose]), height, lam)
    ridge_slope = ask_ridge_slope(dose, height, lam, both_penalised)
    ridge_intercept = ask_ridge_intercept(draw, dose, height, lam, both_penalised, ridge_slope)
    draw.require(ridge_slope.right > 1.1 and ridge_intercept.right > 1)
    return [ridge_slope, ridge_intercept]
