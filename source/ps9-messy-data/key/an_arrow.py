import numpy as np
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, factor, problem, tex

from .sections import CIRCLE, COS2


def ask_arrow_tip(first: int, v: ndarray, variances: ndarray, r: ndarray) -> Numbers:
    tip = Numbers("arrow_tip", r, "correlations", see=CIRCLE)
    tip.mistake("loadings", v, "These are the loadings. Multiply each by its component's standard deviation.")
    tip.mistake(
        "times_variance", v * variances, "You multiplied by the variances, which gives covariances. Use their roots."
    )
    tip.mistake("over_sdev", v / variances**0.5, "You divided by the standard deviations. Multiply by them.")
    tip.mistake("one_sdev", v * first**0.5, "You used the standard deviation of PC1 for both. PC2 has its own.")
    tip.mistake("squared", r**2, "These are the squared correlations. The arrow's tip is at the correlations.")
    tip.rare_mistake(
        "sdev_swapped",
        v * variances[::-1] ** 0.5,
        "These have each loading times the other component's standard deviation. Use its own.",
    )
    tip.rare_mistake(
        "over_variance",
        v / variances,
        "These are the loadings over the variances. Multiply them by the standard deviations.",
    )
    tip.rare_mistake(
        "times_share",
        v * variances / 10,
        "These are the loadings times the shares of variance. Multiply them by the standard deviations.",
    )
    tip.rare_mistake(
        "times_root_of_share",
        r / 10**0.5,
        "These are the loadings times the roots of the shares of variance. Do not divide the variances by 10.",
    )
    tip.rare_mistake(
        "contributions",
        v**2,
        "These are the squared loadings. Multiply the loadings themselves by the standard deviations.",
    )
    tip.worked(
        f"The components' standard deviations are the roots of their variances: ${tex(variances**0.5)}$.",
        f"After standardising, a correlation is a loading times that: ${tex(r)}$.",
    )
    return tip


def ask_arrow_cos2(v: ndarray, variances: ndarray, r: ndarray, tip: Numbers) -> Numbers:
    shown = Numbers("arrow_cos2", r @ r, "cos²", see=COS2, follows=(tip, lambda own: own @ own))
    shown.mistake(
        "length", lambda own: (own @ own) ** 0.5, "This is the length of the arrow. Its cos² is the squared length."
    )
    shown.mistake("first_only", lambda own: own[0] ** 2, "This is what PC1 shows. Add what PC2 does.")
    shown.mistake(
        "contributions", v @ v, "You added the squared loadings, which are contributions. Square the correlations."
    )
    shown.mistake(
        "square_of_sum", lambda own: own.sum() ** 2, "You added the correlations and then squared. Square each first."
    )
    shown.mistake(
        "whole_table", variances.sum() / 10, "This is the plane's share of all ten variables. This one has its own."
    )
    shown.rare_mistake(
        "angle_with_pc1",
        lambda own: own[0] ** 2 / (own @ own),
        "This is the cos² of the angle between the arrow and PC1. The angle asked for is between the "
        "variable and the plane, and its cos² is the arrow's squared length.",
    )
    shown.rare_mistake("second_only", lambda own: own[1] ** 2, "This is what PC2 shows. Add what PC1 does.")
    shown.rare_mistake(
        "sizes_added",
        lambda own: np.abs(own).sum(),
        "This is the sum of the correlations' sizes. Square each before you add.",
    )
    shown.rare_mistake(
        "not_squared", lambda own: own.sum(), "This is the sum of the correlations. Square each before you add."
    )
    shown.rare_mistake(
        "of_the_plane",
        lambda own: own @ own / variances.sum(),
        "This is the variable's contribution to the plane. Its cos² is a share of its own variance, which is 1.",
    )
    shown.rare_mistake(
        "of_ten_variables",
        lambda own: own @ own / 10,
        "This is a share of the variance of all ten variables. Take it of this one's own, which is 1.",
    )
    shown.rare_mistake(
        "weighted_again",
        lambda own: own**2 @ variances,
        "This has the squared correlations times the variances. The correlations hold those already.",
    )
    shown.worked(
        "A squared correlation is the share of the variable that a component shows. Such shares add up.",
        f"So the plane shows ${factor(r[0])}^2 + {factor(r[1])}^2 = {tex(r @ r, 3)}$ of it.",
    )
    return shown


@problem
def an_arrow(draw: Draw) -> list[Question]:
    def vary() -> list[float]:
        return [
            draw.sign() * draw.whole(4, 9) / 20,
            draw.sign() * draw.whole(3, 10) / 20,
            draw.pick([4, 3.24, 2.89, 3.61]),
        ]

    *loadings, first = draw.given("arrow", [0.35, -0.4, 4], vary)
    second = draw.given("arrow_second", 1.44, lambda: draw.pick([1.44, 1.69, 1.96, 2.25]))
    v, variances = np.array(loadings), np.array([first, second])
    r = v * variances**0.5
    draw.require(r @ r < 0.95)
    draw.show(arrow_loadings=tex(v), arrow_variances=tex(variances))
    tip = ask_arrow_tip(first, v, variances, r)
    shown = ask_arrow_cos2(v, variances, r, tip)
    return [tip, shown]
