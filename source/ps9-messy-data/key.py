"""Problem set 9: messy data."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers import prcomp
from helpers.datasets import load_davis
from helpers.questions import (
    READY_MADE,
    AllOf,
    AnyOf,
    AxisLabels,
    Choice,
    Draw,
    Function,
    Key,
    Line,
    LinearAxes,
    Numbers,
    Plot,
    PlotFeature,
    Points,
    Question,
    Requirement,
    dot,
    factor,
    problem,
    table,
    tex,
)
from helpers.questions.eigen import eigenpairs

key = Key(globals())

ONE_OUTLIER = (9, "What one outlier does")
DISTANCES = (9, "Two distances")
MAP = (9, "The outlier map")
MASKING = (9, "Masking")
WHAT_TO_DO = (9, "What to do with an outlier")
IMPUTATION = (9, "Imputation by reconstruction")
TESTING = (9, "Testing the imputation")
CIRCLE = (9, "The correlation circle")
COS2 = (9, "Contributions and cos²")
PARALLEL = (9, "Parallel analysis")
COVARIANCE = (1, "The covariance matrix")
IN_NUMPY = (2, "PCA in numpy, step by step")
STANDARDISE = (3, "When to standardise")


# 1. On paper

THIRDS = np.array([[2, 1, 2], [1, 2, -2], [2, -2, -1]])  # Its rows are orthogonal, and have length 3.


@problem
def a_new_batch(draw: Draw) -> list[Question]:
    def off_centre() -> list[int]:
        return [draw.sign() * draw.whole(1, 4), draw.sign() * draw.whole(1, 3), draw.sign() * draw.whole(1, 2)]

    means = np.array([42, 25, 28])  # Off the plane of PC1 and PC2, or Q would need no centring.
    batch = np.array(draw.given("batch", [52, 30, 29], lambda: means + off_centre() @ THIRDS))
    variances = np.array(
        draw.given("batch_variances", [20, 8], lambda: [draw.pick([20, 25, 40]), draw.pick([4, 5, 8, 10])])
    )
    centred = batch - means
    z = THIRDS @ centred / 3
    kept, length = z[:2], centred @ centred
    draw.show(means_row=" | ".join(map(tex, means)), batch_row=" | ".join(map(tex, batch)))
    draw.show(first_variance=variances[0], second_variance=variances[1])

    t2 = Numbers("batch_t2", (kept**2 / variances).sum(), "T²", see=DISTANCES, within=0.01)
    t2.step("not_divided", kept @ kept, "the sum of the squared scores")
    t2.mistake(
        "over_sdev",
        (kept**2 / variances**0.5).sum(),
        "You divided each squared score by a standard deviation. Divide by the variance.",
    )
    t2.mistake(
        "over_squared_variance",
        (kept**2 / variances**2).sum(),
        "You squared the variances too. They are squares already.",
    )
    t2.mistake("not_squared", (kept / variances).sum(), "You did not square the scores.")
    t2.mistake("first_only", kept[0] ** 2 / variances[0], "This is the part of PC1 alone. Add that of PC2.")
    t2.mistake(
        "pooled", kept @ kept / variances.sum(), "You divided by the sum of the variances. Each score has its own."
    )
    t2.mistake(
        "variances_swapped",
        (kept**2 / variances[::-1]).sum(),
        "Each score is divided by the other component's variance.",
    )
    t2.mistake(
        "not_centred",
        ((THIRDS @ batch / 3)[:2] ** 2 / variances).sum(),
        "You did not centre the batch. Subtract the means first.",
    )
    t2.mistake(
        "no_loadings",
        (centred[:2] ** 2 / variances).sum(),
        "You used the centred readings as scores. Multiply them by the loadings first.",
    )
    t2.mistake("thirds_dropped", 9 * t2.right, "Your scores are three times too large: the loadings are thirds.")
    without_minus = np.abs(THIRDS[:2]) @ centred / 3
    t2.rare_mistake(
        "minus_missed",
        (without_minus**2 / variances).sum(),
        "This is T² with the third loading of PC2 taken as 2/3. It is −2/3.",
    )
    t2.rare_mistake(
        "sdev_not_squared",
        (kept / variances**0.5).sum(),
        "This is the sum of the standardised scores. Square each before you add.",
    )
    t2.rare_mistake(
        "sum_squared",
        (kept / variances**0.5).sum() ** 2,
        "This is the square of the sum of the standardised scores. Square each before you add.",
    )
    t2.rare_mistake("second_only", kept[1] ** 2 / variances[1], "This is the part of PC2 alone. Add that of PC1.")
    t2.rare_mistake(
        "times_variances", kept**2 @ variances, "This has the squared scores times the variances. Divide by them."
    )
    t2.worked(
        f"Centre the batch with the old means: ${tex(batch)} - {tex(means)} = {tex(centred)}$.",
        *(f"Its score on PC{j + 1} is $({dot(centred, THIRDS[j])}) / 3 = {tex(z[j])}$." for j in range(2)),
        f"$T^2 = {factor(z[0])}^2 / {variances[0]} + {factor(z[1])}^2 / {variances[1]} = {tex(t2.right)}$.",
    )

    q = Numbers("batch_q", z[2] ** 2, "Q", see=DISTANCES, within=0.01)
    q.mistake("not_squared", abs(z[2]), "This is the distance from the plane. Q is its square.")
    q.step("from_the_mean", length, "the squared distance from the mean")
    q.mistake("one_component", z[1:] @ z[1:], "You took away only the part along PC1. The model has two components.")
    q.mistake("less_t2", length - t2.right, "You subtracted T². Subtract the squared scores, not divided by anything.")
    q.mistake(
        "not_centred", batch @ batch - kept @ kept, "You took the length of the batch as measured. Centre it first."
    )
    q.rare_mistake(
        "nothing_centred",
        (THIRDS[2] @ batch / 3) ** 2,
        "This is Q for the batch as measured. Subtract the means first.",
    )
    q.rare_mistake(
        "minus_missed",
        length - without_minus @ without_minus,
        "This is Q with the third loading of PC2 taken as 2/3. It is −2/3.",
    )
    q.rare_mistake(
        "scores_not_squared",
        length - kept.sum(),
        "This is the squared length minus the scores themselves. Subtract their squares.",
    )
    q.rare_mistake(
        "lengths_subtracted",
        length**0.5 - np.linalg.norm(kept),
        "This is the difference of two lengths. Pythagoras subtracts their squares.",
    )
    q.rare_mistake(
        "lengths_subtracted_first",
        (length**0.5 - np.linalg.norm(kept)) ** 2,
        "This is the square of the difference of two lengths. Square each, and then subtract.",
    )
    q.rare_mistake(
        "mean_not_added",
        np.sum((batch - kept @ THIRDS[:2] / 3) ** 2),
        "This compares the batch as measured with a centred reconstruction. Add the means back to that.",
    )
    q.rare_mistake(
        "in_the_plane",
        kept @ kept,
        "This is the sum of the squared scores, the part that lies in the plane. Q is the rest of the squared length.",
    )
    slips = {
        "over_sdev": "divided by standard deviations",
        "over_squared_variance": "divided by squared variances",
        "not_squared": "with scores that are not squared",
        "minus_missed": "with a minus missed in PC2",
    }
    for slip in (each for each in t2.mistakes if each.name in slips):
        q.rare_mistake(
            f"less_t2_{slip.name}",
            length - slip.answer,
            f"This is the squared length minus a T² ({slips[slip.name]}). "
            "Subtract the squared scores, not divided by anything.",
        )
    q.worked(
        f"The centred batch is ${tex(centred)}$. Its squared length is {length}.",
        f"Its scores are ${tex(kept)}$, so {tex(kept @ kept)} of that lies in the plane of PC1 and PC2.",
        f"By Pythagoras the rest lies off the plane: $Q = {length} - {tex(kept @ kept)} = {tex(q.right)}$.",
    )
    return [t2, q]


@problem
def safety_in_numbers(draw: Draw) -> list[Question]:
    rows = draw.given("all_rows", 140, lambda: draw.whole(60, 400))
    limit = draw.given("t2_limit", 6.5, lambda: draw.pick([6.5, 6.6, 6.4]))
    enough = rows / (limit + 1)
    draw.require(0.1 < enough % 1 < 0.9)
    group = Numbers("masked_group", np.ceil(enough), "number of rows", see=MASKING)
    group.mistake(
        "rounded_down",
        np.floor(enough),
        "A group of this size is still just beyond the limit. It takes the next whole number above the "
        "solution of (N − g) / g = limit.",
    )
    group.mistake(
        "n_over_m",
        np.ceil(rows / limit),
        "This is the count that N / g ≤ limit gives. Each of the group gets (N − g) / g, so fewer will do.",
    )
    group.mistake(
        "the_others", rows - np.ceil(enough), "This is the number of ordinary rows. Give that of the outliers."
    )
    group.step("not_rounded", enough, "where (N − g) / g equals the limit")
    group.rare_mistake(
        "limit_less_1",
        np.ceil(rows / (limit - 1)),
        "This is the count that N / (limit − 1) gives. From N − g ≤ limit · g, the g moves across with a plus.",
    )
    group.rare_mistake(
        "n_over_m_rounded_down",
        np.floor(rows / limit),
        "This is N / limit, rounded down. Each of the group gets (N − g) / g, so fewer will do.",
    )
    group.rare_mistake(
        "n_over_m_not_rounded",
        rows / limit,
        "This is N / limit. Each of the group gets (N − g) / g, and g is a whole number.",
    )
    group.rare_mistake(
        "limit_squared",
        np.ceil(rows / (limit**2 + 1)),
        "This is the count that the square of the limit gives. The limit is one for T² already.",
    )
    group.rare_mistake(
        "root_of_limit",
        np.ceil(rows / (limit**0.5 + 1)),
        "This is the count that the root of the limit gives. (N − g) / g is T² itself, so take no root.",
    )
    group.worked(
        rf"Each of $g$ such rows has $T^2 \approx ({rows} - g) / g$, however far away they are.",
        f"That is below {tex(limit)} when ${rows} < {tex(limit + 1)} g$, or $g > {tex(enough, 2)}$.",
        f"The smallest whole number that does is {tex(group.right)}.",
    )
    return [group]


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
    tip.worked(
        f"The components' standard deviations are the roots of their variances: ${tex(variances**0.5)}$.",
        f"After standardising, a correlation is a loading times that: ${tex(r)}$.",
    )
    shown.worked(
        "A squared correlation is the share of the variable that a component shows. Such shares add up.",
        f"So the plane shows ${factor(r[0])}^2 + {factor(r[1])}^2 = {tex(r @ r, 3)}$ of it.",
    )
    return [tip, shown]


@problem
def against_chance(draw: Draw) -> list[Question]:
    limits = np.array([1.9, 1.6, 1.4, 1.25, 1.15, 1.0, 0.9])

    def vary() -> list[float]:
        """Some pass, one fails, and one more passes after it."""
        count = draw.whole(1, 3)
        margins = [draw.whole(8, 25) * (count - place) ** 2 for place in range(count)] + [
            -draw.whole(3, 6),
            draw.whole(2, 4),
        ]
        margins[0] += draw.whole(40, 90)
        margins += [-draw.whole(4, 9) - 12 * place for place in range(len(limits) - len(margins))]
        return list(np.round(limits + np.array(margins) / 100, 2))

    seen = np.array(draw.given("observed", [3.12, 1.83, 1.35, 1.28, 1.07, 0.82, 0.61], vary))
    count = int(np.argmin(seen > limits))
    draw.require((np.diff(seen) < 0).all())
    columns = [f"PC{number}" for number in range(1, len(seen) + 1)]
    draw.show(chance_table=tex(pd.DataFrame([seen, limits], ["variance", "limit"], columns), 2))
    kept = Numbers("beyond_chance", count, "number of components", see=PARALLEL)
    kept.mistake(
        "past_the_first_failure",
        count + 1,
        "One too many. This count takes in the first component that fails, or a later one that passes. Stop "
        "before the first that is below its limit, whatever comes after it.",
    )
    kept.mistake(
        "up_to_the_last_pass",
        count + 2,
        "This count reaches to the last component that passes. Stop before the first that fails.",
    )
    kept.mistake(
        "kaiser",
        np.sum(seen > 1),
        "This is the count that Kaiser's rule gives: so many variances are above 1. Here each has its own "
        "limit, which stands under it.",
    )
    kept.worked(
        f"Go from PC1 on. PC{count + 1} is the first below its limit: "
        f"{tex(seen[count], 2)} against {tex(limits[count], 2)}.",
        f"Stop there, and keep {count}. PC{count + 2} passes, but it is smaller than a component that chance explains.",
    )
    return [kept]


# 2. In code


def old_and_new_rows(rng: Generator) -> dict[str, tuple[Any, ...]]:
    def case(rows: int, new: int, columns: int, k: int) -> tuple[Any, ...]:
        X = table(rng, rows + new, columns)
        return X[:rows], X[rows:] + rng.normal(size=(new, columns)), k

    old, new, _ = case(15, 4, 4, 2)
    return {
        "20 old rows, 5 new ones and k = 2": case(20, 5, 4, 2),
        "a single new row": case(30, 1, 5, 3),
        "k = 1": case(12, 6, 3, 1),
        "more columns than old rows": case(7, 3, 10, 2),
        "whole numbers": (np.round(3 * old).astype(int), np.round(3 * new).astype(int), 2),
    }


def fitted(X: ndarray, k: int, ddof: int = 1) -> tuple[ndarray, ndarray]:
    variances, loadings = eigenpairs(np.cov(X.T, ddof=ddof))
    return variances[:k], loadings[:, :k]


def measured(centred: ndarray, variances: ndarray, loadings: ndarray) -> tuple[ndarray, ndarray]:
    scores = centred @ loadings
    return (scores**2 / variances).sum(axis=1), ((centred - scores @ loadings.T) ** 2).sum(axis=1)


@Function(("T2", "Q"), cases=old_and_new_rows, see=DISTANCES, ban=READY_MADE, keeps_inputs=True)
def two_distances(old: ndarray, new: ndarray, k: int) -> Any:
    return measured(new - old.mean(axis=0), *fitted(old, k))


@two_distances.alternative
def by_svd_and_pythagoras(old: ndarray, new: ndarray, k: int) -> Any:
    _, d, Vt = np.linalg.svd(old - old.mean(axis=0), full_matrices=False)
    centred = pd.DataFrame(new - old.mean(axis=0))
    squares = (centred @ Vt[:k].T) ** 2
    return (squares / d[:k] ** 2).sum(axis=1) * (len(old) - 1), (centred**2).sum(axis=1) - squares.sum(axis=1)


@two_distances.mistake("You centred the new rows on their own mean. Use the mean of the old rows.")
def own_mean(old: ndarray, new: ndarray, k: int) -> Any:
    return measured(new - new.mean(axis=0), *fitted(old, k))


@two_distances.mistake("You did not centre the new rows. Subtract the mean of the old ones.")
def new_not_centred(old: ndarray, new: ndarray, k: int) -> Any:
    return measured(new, *fitted(old, k))


@two_distances.mistake(
    "The new rows are in your PCA, so they change the model that should measure them. Fit the old rows alone.", MASKING
)
def fitted_on_both(old: ndarray, new: ndarray, k: int) -> Any:
    both = np.vstack([old, new])
    return measured(new - both.mean(axis=0), *fitted(both, k))


@two_distances.mistake("You divided the squared scores by standard deviations. Divide by the variances.")
def over_sdev(old: ndarray, new: ndarray, k: int) -> Any:
    variances, loadings = fitted(old, k)
    return measured(new - old.mean(axis=0), variances**0.5, loadings)


@two_distances.mistake("You squared the variances along with the scores. They are squares already.")
def over_squared_variances(old: ndarray, new: ndarray, k: int) -> Any:
    variances, loadings = fitted(old, k)
    return measured(new - old.mean(axis=0), variances**2, loadings)


@two_distances.mistake("Your T² is the plain sum of the squared scores. Divide each by its component's variance.")
def not_divided(old: ndarray, new: ndarray, k: int) -> Any:
    return measured(new - old.mean(axis=0), np.ones(k), fitted(old, k)[1])


@two_distances.mistake("Your variances divide by N, so T² is a little too large. Divide by N − 1.", COVARIANCE)
def variances_over_n(old: ndarray, new: ndarray, k: int) -> Any:
    return measured(new - old.mean(axis=0), *fitted(old, k, ddof=0))


@two_distances.mistake("Your T² is N − 1 times too small. A squared singular value over N − 1 is the variance.")
def sums_of_squares(old: ndarray, new: ndarray, k: int) -> Any:
    variances, loadings = fitted(old, k)
    return measured(new - old.mean(axis=0), variances * (len(old) - 1), loadings)


@two_distances.mistake("Your Q is the distance from the reconstruction. Q is its square.")
def q_not_squared(old: ndarray, new: ndarray, k: int) -> Any:
    t2, q = measured(new - old.mean(axis=0), *fitted(old, k))
    return t2, q**0.5


@two_distances.mistake("Your Q is the mean of the squared differences. Add them up.")
def q_averaged(old: ndarray, new: ndarray, k: int) -> Any:
    t2, q = measured(new - old.mean(axis=0), *fitted(old, k))
    return t2, q / old.shape[1]


@two_distances.mistake("For Q you compare the rows as measured with a centred reconstruction. Add the mean back.")
def mean_not_added(old: ndarray, new: ndarray, k: int) -> Any:
    centred, (variances, loadings) = new - old.mean(axis=0), fitted(old, k)
    return measured(centred, variances, loadings)[0], ((new - centred @ loadings @ loadings.T) ** 2).sum(axis=1)


@two_distances.mistake("You kept the k smallest components. `eigh` sorts in ascending order: reverse it.", IN_NUMPY)
def smallest_components(old: ndarray, new: ndarray, k: int) -> Any:
    variances, loadings = np.linalg.eigh(np.cov(old.T))
    return measured(new - old.mean(axis=0), variances[:k], loadings[:, :k])


@two_distances.mistake("You standardised the columns. This question leaves them in their own units.", STANDARDISE)
def standardised(old: ndarray, new: ndarray, k: int) -> Any:
    spread = old.std(axis=0, ddof=1)
    return measured((new - old.mean(axis=0)) / spread, *fitted(old / spread, k))


def rows_on_a_map(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {
        f"{rows} rows": (
            np.append(rng.uniform(0, 5, rows - 1), 14),
            np.append(scale * 6, rng.uniform(0, scale, rows - 1)),
            8.5,
            2.4 * scale,
        )
        for rows, scale in ((25, 1.3), (9, 7.0))
    }


def outlier_map(across: ndarray, up: ndarray, upright: float, level: float) -> Any:
    _, ax = plt.subplots()
    ax.scatter(across, up)
    ax.axvline(upright)
    ax.axhline(level)
    ax.set(xlabel="T²", ylabel="Q")
    return ax


SIX_ROWS = (np.array([0.5, 1.8, 3.1, 11.0, 2.4, 4.2]), np.array([0.9, 0.3, 1.4, 1.1, 5.0, 0.6]), 7.0, 2.5)


@Plot(cases=rows_on_a_map, examples=[SIX_ROWS], see=MAP, ban=READY_MADE)
def plot_outlier_map(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(t2, q, t2_limit, q_limit)


@plot_outlier_map.must_show("rows")
def every_row(t2: ndarray, q: ndarray, *_: float) -> list[Requirement]:
    rows = np.column_stack([t2, q])
    wrong: dict[str, PlotFeature] = {
        "axes_swapped": Points(rows[:, ::-1]),
        "roots": Points(rows**0.5),
        "squared_again": AnyOf([Points(rows ** [2, 1]), Points(rows**2)]),
        "logarithms": AnyOf([Points(np.log(rows)), Points(np.log10(rows))]),
    }
    return [
        Requirement(Points(rows), "Each row should be a point, with `t2` across and `q` up.", wrong),
        Requirement(LinearAxes()),
        Requirement(AxisLabels("T", "Q")),
    ]


@plot_outlier_map.must_show("limits")
def both_limits(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> list[Requirement]:
    def upright(at: float, up: ndarray = q) -> Line:
        return Line((at, 0), (at, up.max()))

    def level(at: float, across: ndarray = t2) -> Line:
        return Line((0, at), (across.max(), at))

    swapped = Points(np.column_stack([q, t2]))  # A slip costs once: the limits may follow the points.
    return [
        Requirement(
            AnyOf([upright(t2_limit), AllOf([swapped, level(t2_limit, q)])]),
            "The limit of T² should be a vertical line, at `t2_limit`.",
            {
                "limits_swapped": upright(q_limit),
                "both_level": AllOf([level(q_limit), level(t2_limit)]),
                "squared_again": upright(t2_limit**2),
                "logarithms": AnyOf([upright(log(t2_limit), log(q)) for log in (np.log, np.log10)]),
            },
        ),
        Requirement(
            AnyOf([level(q_limit), AllOf([swapped, upright(q_limit, t2)])]),
            "The limit of Q should be a horizontal line, at `q_limit`.",
            {"both_upright": AllOf([upright(t2_limit), upright(q_limit)])},
        ),
    ]


@plot_outlier_map.alternative
def with_short_lines(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    plt.plot(t2, q, "o")
    plt.vlines(t2_limit, 0, q.max())
    plt.plot([0, t2.max()], [q_limit, q_limit], "--")
    plt.xlabel("Hotelling's $T^2$")
    plt.ylabel("Q (squared residual)")
    return plt.gca()


@plot_outlier_map.mistake("You drew Q across and T² up. Swap them.")
def axes_swapped(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(q, t2, q_limit, t2_limit)


@plot_outlier_map.mistake("Your limits have changed places. T² runs across, so its limit is the vertical line.")
def limits_swapped(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(t2, q, q_limit, t2_limit)


@plot_outlier_map.mistake("You drew the square roots, as R's rrcov does. Draw T² and Q themselves, like their limits.")
def roots(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(t2**0.5, q**0.5, t2_limit, q_limit)


@plot_outlier_map.mistake("You squared `t2` or its limit. Both are T² already: draw them as they are.")
def squared_again(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(t2**2, q, t2_limit**2, q_limit)


@plot_outlier_map.mistake("You drew the logarithms. Draw T² and Q themselves, on ordinary scales.")
def logarithms(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(np.log(t2), np.log(q), np.log(t2_limit), np.log(q_limit))


@plot_outlier_map.mistake("An axis of yours is not linear. This question asks for ordinary scales, not log scales.")
def log_scales(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    ax = outlier_map(t2, q, t2_limit, q_limit)
    ax.set(xscale="log", yscale="log")
    return ax


@plot_outlier_map.mistake("Both your limits are horizontal lines. T² runs across, so its limit is vertical: `axvline`.")
def both_level(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    _, ax = plt.subplots()
    ax.scatter(t2, q)
    ax.axhline(t2_limit)
    ax.axhline(q_limit)
    ax.set(xlabel="T²", ylabel="Q")
    return ax


@plot_outlier_map.mistake("Both your limits are vertical lines. Q runs up, so its limit is horizontal: `axhline`.")
def both_upright(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    _, ax = plt.subplots()
    ax.scatter(t2, q)
    ax.axvline(t2_limit)
    ax.axvline(q_limit)
    ax.set(xlabel="T²", ylabel="Q")
    return ax


def tables_with_gaps(rng: Generator) -> dict[str, tuple[Any, ...]]:
    def case(rows: int, columns: int, gaps: int, k: int, rounds: int) -> tuple[Any, ...]:
        X = table(rng, rows, columns)
        X[rng.permutation(rows)[:gaps], np.arange(gaps) % columns] = np.nan
        return X, k, rounds

    return {
        "a table with 4 gaps, k = 1 and 3 rounds": case(12, 3, 4, 1, 3),
        "k = 2 and 6 rounds": case(25, 5, 9, 2, 6),
        "one round": case(10, 4, 3, 2, 1),
        "no rounds": case(8, 3, 3, 1, 0),
        "a table without gaps": case(9, 3, 0, 1, 2),
    }


def projected(X: ndarray, k: int) -> ndarray:
    Vt = np.linalg.svd(X, full_matrices=False)[2][:k]
    return X @ Vt.T @ Vt


def rebuilt(X: ndarray, k: int) -> ndarray:
    return projected(X - X.mean(axis=0), k) + X.mean(axis=0)


def filling(X: ndarray, rounds: int, step: Any, start: Any = None) -> ndarray:
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0) if start is None else start, X)
    for _ in range(rounds):
        filled = np.where(np.isnan(X), step(filled), X)
    return filled


@Function("imputed table", cases=tables_with_gaps, see=IMPUTATION, ban=READY_MADE, keeps_inputs=True)
def complete(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: rebuilt(filled, k))


@complete.alternative
def with_pandas(X: ndarray, k: int, rounds: int) -> Any:
    seen = pd.DataFrame(X)
    filled = seen.fillna(seen.mean())
    for _ in range(rounds):
        U, d, Vt = np.linalg.svd(filled - filled.mean(), full_matrices=False)
        filled = seen.fillna(pd.DataFrame(U[:, :k] * d[:k] @ Vt[:k]) + filled.mean())
    return filled


@complete.mistake("You replace observed values too. Copy the reconstruction into the gaps only.")
def overwrites_observed(X: ndarray, k: int, rounds: int) -> Any:
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    return rebuilt(filled, k) if rounds else filled


@complete.mistake("Your gaps start at zero. Start each at the mean of its column.")
def starts_at_zero(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: rebuilt(filled, k), start=0)


@complete.mistake("Your gaps start at the mean of the whole table. Take each column's, with `axis=0`.")
def starts_at_grand_mean(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: rebuilt(filled, k), start=np.nanmean(X))


@complete.mistake("Your gaps still hold the means. Find the gaps in `X`: the imputed table has none left to find.")
def gaps_lost(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, 0, None)


@complete.mistake(
    "Your result is that of one round. Each round should start from the observed values, with the last "
    "round's imputed values in the gaps. A reconstruction alone only reconstructs itself."
)
def one_round(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, min(rounds, 1), lambda filled: rebuilt(filled, k))


@complete.mistake("You impute centred values. Add the means back to the reconstruction.")
def means_not_added(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: rebuilt(filled, k) - filled.mean(axis=0))


@complete.mistake("You keep the first means throughout. They move as the gaps do, so take them anew in each round.")
def means_kept(X: ndarray, k: int, rounds: int) -> Any:
    means = np.nanmean(X, axis=0)
    return filling(X, rounds, lambda filled: projected(filled - means, k) + means)


@complete.mistake("You keep the first loadings throughout. Make a new PCA in each round.")
def loadings_kept(X: ndarray, k: int, rounds: int) -> Any:
    V = fitted(filling(X, 0, None), k)[1]
    return filling(X, rounds, lambda filled: (filled - filled.mean(axis=0)) @ V @ V.T + filled.mean(axis=0))


@complete.mistake("You did not centre the table before its PCA, so PC1 mostly points at the mean.", IN_NUMPY)
def not_centred(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: projected(filled, k))


@complete.mistake("You rebuild from the k smallest components. `eigh` sorts in ascending order: reverse it.", IN_NUMPY)
def from_the_smallest(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: filled - rebuilt(filled, X.shape[1] - k) + filled.mean(axis=0))


@complete.mistake("You standardised the columns. This question leaves them in their own units.", STANDARDISE)
def filled_standardised(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: rebuilt(filled / filled.std(axis=0), k) * filled.std(axis=0))


# 3. Judgement

people = load_davis().drop(columns="sex").dropna()
as_entered = prcomp(people, scale=True)
on_the_map = as_entered.distances(1)
strange = on_the_map["Q"].idxmax()

strange_row = Numbers("strange_row", strange, "row's label", see=MAP)
strange_row.mistake(
    "largest_t2",
    on_the_map["T2"].idxmax(),
    "This row has the largest T² and the most extreme score on PC1: it lies far along the model. The "
    "distance from the model is Q.",
    DISTANCES,
)
strange_row.mistake(
    "counted_from_one",
    strange + 1,
    "This is the row after the right one. Give the label that `people.index` shows, which starts at 0.",
)
strange_row.mistake("smallest_q", on_the_map["Q"].idxmin(), "This row has the smallest Q: it fits the model best.")
strange_row.rare_mistake(
    "smallest_t2",
    on_the_map["T2"].idxmin(),
    "This row has the smallest T²: its score is nearest to the centre. Look for the largest Q.",
)
strange_row.rare_mistake(
    "other_end_of_pc1",
    as_entered.x["PC1"].mul(as_entered.x["PC1"][on_the_map["T2"].idxmax()]).idxmin(),
    "This row lies at one end of PC1, far along the model. The distance from the model is Q.",
    DISTANCES,
)
strange_row.worked(
    "A row that breaks the pattern lies far from PC1, so it has a large Q.",
    f"Row {strange} has a Q of {tex(on_the_map['Q'].max(), 0)}, "
    f"where the next has {tex(on_the_map['Q'].nlargest(2).min(), 0)}. Its T² is ordinary.",
)


def sdev_without(row: ndarray, scale: bool = True) -> pd.Series:
    return prcomp(people.drop(row.item()), scale=scale).sdev


def first_share(parts: pd.Series) -> float:
    return parts.iloc[0] / parts.sum()


share_without = Numbers(
    "share_without",
    first_share(sdev_without(strange_row.right) ** 2),
    "proportion",
    see=ONE_OUTLIER,
    within=0.00001,  # Standardising before the row is dropped changes only the fifth decimal.
    follows=(strange_row, lambda own: first_share(sdev_without(own) ** 2)),
)
share_without.mistake(
    "row_kept", first_share(as_entered.sdev**2), "This is the share with that row still in. `drop` returns a new table."
)
share_without.mistake(
    "not_standardised",
    lambda own: first_share(sdev_without(own, False) ** 2),
    "This is the share without standardising. Pass `scale=True`.",
    STANDARDISE,
)
share_without.mistake(
    "standardised_first",
    lambda own: first_share(prcomp((people / people.std()).drop(own.item())).sdev ** 2),
    "This is the share when the columns are standardised with that row still in. Drop it first: it inflates "
    "two of the standard deviations.",
    STANDARDISE,
)
share_without.mistake(
    "of_sdev",
    lambda own: first_share(sdev_without(own)),
    "You took shares of the standard deviations. Square them first.",
)
share_without.step("variance", lambda own: sdev_without(own).iloc[0] ** 2, "the variance of PC1")
share_without.rare_mistake(
    "two_components",
    lambda own: (sdev_without(own).iloc[:2] ** 2).sum() / people.shape[1],
    "This is the share of PC1 and PC2 together. Give that of PC1.",
)
share_without.rare_mistake(
    "of_pc2",
    lambda own: sdev_without(own).iloc[1] ** 2 / people.shape[1],
    "This is the share of PC2. Python counts from 0, so PC1 is at position 0.",
)
share_without.rare_mistake(
    "sdev",
    lambda own: sdev_without(own).iloc[0],
    "This is the standard deviation of PC1. Square it, and divide by the total variance.",
)
share_without.rare_mistake(
    "sdev_over_total",
    lambda own: sdev_without(own).iloc[0] / people.shape[1],
    "This is the standard deviation of PC1 over the total variance. Square it first.",
)
share_without.worked(
    "Drop that row first. Then standardise the rows that are left, and fit the PCA again.",
    f"With all {len(people)} rows PC1 has {tex(first_share(as_entered.sdev**2), 5)} of the variance, "
    f"and without that one {tex(share_without.right, 5)}.",
    "One row had weakened every correlation with measured weight or height.",
)


@problem
def why_it_is_missing(draw: Draw) -> list[Question]:
    misleading = Choice(
        "misleading_gaps",
        "b",
        see=TESTING,
        wrong={
            "a": "A lost box may take many values, but it has nothing to do with what was on the forms. The rest "
            "show the same pattern, so a test on them is fair.",
            "c": "Those gaps are regular and fall on men only, but do not depend on the missing weight once the "
            "other columns are known. The other nine men in ten show the same pattern.",
            "d": "Those gaps come together on one day, but the failure has nothing to do with who stood on the "
            "scales. The other days show the same pattern, and three columns remain to impute from.",
        },
    )
    draw.options(
        misleading,
        a="One box of forms was lost in the post.",
        b="People who weigh far more than they had reported refused to have the measured weight written down.",
        c="The nurse who weighed the men forgot every tenth man.",
        d="The scales were broken on one day.",
    )
    misleading.worked(
        "Imputation learns the pattern from the observed values, and a test on hidden values can hide only those.",
        f"In {misleading.right}, a weight is missing because it breaks that pattern. "
        "It is not missing at random: it is imputed too low, and no test shows it.",
    )
    return [misleading]
