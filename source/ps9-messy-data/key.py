"""Problem set 9: messy data."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers import prcomp
from helpers.checks import READY_MADE
from helpers.checks.sights import AllOf, AnyOf, AxisLabels, Line, Must, Points
from helpers.datasets import load_davis
from helpers.reference.draw import Draw
from helpers.reference.eigen import eigenpairs
from helpers.reference.functions import Function
from helpers.reference.inputs import table
from helpers.reference.keys import Key, problem
from helpers.reference.plots import Plot
from helpers.reference.question import Question
from helpers.reference.typeset import dot, factor, tex
from helpers.reference.values import Choice, Numbers

key = Key(globals())

ONE_OUTLIER = (9, "What one outlier does")
DISTANCES = (9, "Two distances")
MAP = (9, "The outlier map")
MASKING = (9, "Masking")
WHAT_TO_DO = (9, "What to do with an outlier")
FILLING = (9, "Filling gaps by reconstruction")
TESTING = (9, "Testing the filling")
CIRCLE = (9, "The correlation circle")
COS2 = (9, "Contributions and cos²")
PARALLEL = (9, "Parallel analysis")
COVARIANCE = (1, "The covariance matrix")
IN_NUMPY = (2, "PCA in numpy, step by step")
STANDARDISE = (3, "When to standardise")


# 1. On paper

THIRDS = np.array([[2, 1, 2], [1, 2, -2], [2, -2, -1]])  # Its rows are at right angles, and have length 3.


@problem
def a_new_batch(draw: Draw) -> list[Question]:
    def off_centre() -> list[int]:
        return [draw.sign() * draw.whole(1, 4), draw.sign() * draw.whole(1, 3), draw.sign() * draw.whole(1, 2)]

    means = np.array([40, 25, 30])
    batch = np.array(draw.given("batch", [50, 30, 31], lambda: means + off_centre() @ THIRDS))
    variances = np.array(
        draw.given("batch_variances", [20, 8], lambda: [draw.pick([20, 25, 40]), draw.pick([4, 5, 8, 10])])
    )
    centred = batch - means
    z = THIRDS @ centred / 3
    kept, length = z[:2], centred @ centred
    draw.show(batch_row=" | ".join(map(tex, batch)), first_variance=variances[0], second_variance=variances[1])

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
    group.mistake("rounded_down", np.floor(enough), "A group of this size is still just beyond the limit. Round up.")
    group.mistake("n_over_m", np.ceil(rows / limit), "This solves N / m ≤ limit. Each of the group gets (N − m) / m.")
    group.mistake(
        "the_others", rows - np.ceil(enough), "This is the number of ordinary rows. Give that of the outliers."
    )
    group.step("not_rounded", enough, "where (N − m) / m equals the limit")
    group.worked(
        rf"Each of $m$ such rows has $T^2 \approx ({rows} - m) / m$, however far away they are.",
        f"That is below {limit} when ${rows} < {tex(limit + 1)} m$, or $m > {enough:.2f}$.",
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
        "One too many. Stop before the first component that is below its limit, whatever comes after it.",
    )
    kept.mistake(
        "up_to_the_last_pass",
        count + 2,
        "This goes on to the last component that passes. Stop at the first that fails.",
    )
    kept.mistake(
        "kaiser", np.sum(seen > 1), "So many variances are above 1. Each has its own bar here, the limit under it."
    )
    kept.worked(
        f"Go from PC1 on. PC{count + 1} is the first below its limit: {seen[count]:.2f} against {limits[count]:.2f}.",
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


@two_distances.mistake("The new rows are in your PCA, so they bend the ruler. Fit the old rows alone.", MASKING)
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
def every_row(t2: ndarray, q: ndarray, *_: float) -> list[Must]:
    rows = np.column_stack([t2, q])
    wrong = {"axes_swapped": Points(rows[:, ::-1]), "roots": Points(rows**0.5)}
    return [
        Must(Points(rows), "Each row should be a point, with `t2` across and `q` up.", wrong),
        Must(AxisLabels("T", "Q")),
    ]


@plot_outlier_map.must_show("limits")
def both_limits(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> list[Must]:
    def upright(at: float, up: ndarray = q) -> Line:
        return Line((at, 0), (at, up.max()))

    def level(at: float, across: ndarray = t2) -> Line:
        return Line((0, at), (across.max(), at))

    swapped = Points(np.column_stack([q, t2]))  # A slip costs once: the limits may follow the points.
    return [
        Must(
            AnyOf([upright(t2_limit), AllOf([swapped, level(t2_limit, q)])]),
            "The limit of T² should be an upright line, at `t2_limit`.",
            {"limits_swapped": upright(q_limit)},
        ),
        Must(
            AnyOf([level(q_limit), AllOf([swapped, upright(q_limit, t2)])]),
            "The limit of Q should be a level line, at `q_limit`.",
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


@plot_outlier_map.mistake("Your limits have changed places. T² runs across, so its limit is the upright line.")
def limits_swapped(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(t2, q, q_limit, t2_limit)


@plot_outlier_map.mistake("You drew the square roots, as R's rrcov does. Draw T² and Q themselves, like their limits.")
def roots(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(t2**0.5, q**0.5, t2_limit, q_limit)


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


@Function("filled table", cases=tables_with_gaps, see=FILLING, ban=READY_MADE, keeps_inputs=True)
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


@complete.mistake("Your gaps still hold the means. Find the gaps in `X`: the filled table has none left to find.")
def gaps_lost(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, 0, None)


@complete.mistake("Your result is that of one round. Each round should start from the table that the last one filled.")
def one_round(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, min(rounds, 1), lambda filled: rebuilt(filled, k))


@complete.mistake("You fill the gaps with centred values. Add the means back to the reconstruction.")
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
    "This row has the largest T²: it is extreme, but follows the pattern. Look at Q.",
    DISTANCES,
)
strange_row.mistake("counted_from_one", strange + 1, "One too far. Give the label that `people.index` shows.")
strange_row.mistake("smallest_q", on_the_map["Q"].idxmin(), "This row has the smallest Q: it fits the model best.")
strange_row.worked(
    "A row that breaks the pattern lies far from PC1, so it has a large Q.",
    f"Row {strange} has a Q of {on_the_map['Q'].max():.0f}, "
    f"where the next has {on_the_map['Q'].nlargest(2).min():.0f}. Its T² is ordinary.",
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
    follows=(strange_row, lambda own: first_share(sdev_without(own) ** 2)),
)
share_without.mistake(
    "row_kept", first_share(as_entered.sdev**2), "This is the share with that row still in. `drop` returns a new table."
)
share_without.mistake(
    "not_standardised",
    lambda own: first_share(sdev_without(own, False) ** 2),
    "You did not standardise: pass `scale=True`.",
    STANDARDISE,
)
share_without.mistake(
    "of_sdev",
    lambda own: first_share(sdev_without(own)),
    "You took shares of the standard deviations. Square them first.",
)
share_without.step("variance", lambda own: sdev_without(own).iloc[0] ** 2, "the variance of PC1")
share_without.worked(
    f"With all {len(people)} rows PC1 has {first_share(as_entered.sdev**2):.3f} of the variance, "
    f"and without that one {share_without.right:.3f}.",
    "One row had weakened every correlation with measured weight or height.",
)


@problem
def why_it_is_missing(draw: Draw) -> list[Question]:
    misleading = Choice(
        "misleading_gaps",
        "b",
        see=TESTING,
        wrong={
            "a": "Losing a form has nothing to do with what was on it, so the rest show the same pattern.",
            "c": "Those gaps depend on sex, but not on the missing weight once the other columns are known.",
            "d": "The scales' failure has nothing to do with who stood on them, and three columns remain to fill from.",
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
        "Filling learns the pattern from the observed values, and a test on hidden values can hide only those.",
        f"In {misleading.right}, a weight is missing because it breaks that pattern. "
        "It is filled too low, and no test shows it.",
    )
    return [misleading]
