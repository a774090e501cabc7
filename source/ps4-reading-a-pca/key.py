"""Problem set 4: reading a PCA."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers import prcomp
from helpers.datasets import load_usarrests
from helpers.questions import (
    READY_MADE,
    Check,
    Choice,
    Draw,
    Function,
    Key,
    Labels,
    Numbers,
    Question,
    factor,
    listed,
    problem,
    table,
    tables,
    tex,
)
from helpers.questions.eigen import eigenpairs
from helpers.questions.plot_library import biplot, scree

key = Key(globals())

SCORE_PLOT = (4, "The score plot")
SCREE = (4, "The scree plot")
CHOOSING = (4, "How many components to keep")
BIPLOT = (4, "The biplot")
ANGLES = (4, "Angles and correlations")
CLOSEST = (4, "The closest line and plane")
RECONSTRUCTION = (4, "Reconstruction")
STANDARDISE = (3, "When to standardise")
SVD = (3, "The singular value decomposition")
IN_NUMPY = (2, "PCA in numpy, step by step")
COVARIANCE = (1, "The covariance matrix")


def reaching(parts: Any, threshold: float) -> int:
    """How many of the parts it takes to reach this share of their total."""
    return int(np.sum(np.cumsum(parts) < threshold * np.sum(parts))) + 1


def above_average(parts: Any) -> int:
    return int(np.sum(parts > np.mean(parts)))


# 1. On paper


@problem
def soil_survey(draw: Draw) -> list[Question]:
    def falling() -> list[float]:
        return [
            *draw.sample(range(12, 2, -1), 4),
            *draw.sample([2.5, 2, 1.5, 1.2], 2),
            *draw.sample([0.8, 0.5, 0.4, 0.2], 2),
        ]

    sdev = np.array(draw.given("soil_sdev", [9, 6, 4, 3, 2, 1.5, 0.5, 0.5], falling))
    variances, width = sdev**2, len(tex(sdev[0], 1))
    total, average = variances.sum(), variances.mean()
    draw.require(abs(variances / average - 1).min() > 0.1 and abs(sdev - sdev.mean()).min() > 0.1)
    draw.show(soil_sdev=listed(sdev), soil_printed=" ".join(f"{tex(each, 1):>{width}}" for each in sdev))

    lost = Numbers("share_lost", variances[2:].sum() / total, "proportion", see=SCREE)
    lost.mistake(
        "shares_of_sdev",
        sdev[2:].sum() / sdev.sum(),
        "You took shares of the standard deviations. Square them first: only variances add up.",
    )
    lost.mistake("kept", 1 - lost.right, "This is what PC1 and PC2 show. The plot hides the rest.")
    lost.mistake(
        "kept_of_sdev",
        sdev[:2].sum() / sdev.sum(),
        "This is the share of PC1 and PC2 in the standard deviations. Square them first, and give what is left.",
    )
    lost.mistake(
        "next_only", variances[2] / total, "This is the share of PC3 alone. The plot hides all the later ones too."
    )
    lost.mistake("from_pc4", variances[3:].sum() / total, "You left out PC3, which the plot hides too.")
    if draw.is_standard:
        lost.near("next_only", "from_pc4")
    lost.mistake("from_pc2", variances[1:].sum() / total, "You counted PC2 as missing. The plot shows PC1 and PC2.")
    lost.mistake(
        "of_the_kept",
        variances[2:].sum() / variances[:2].sum(),
        "You divided by the variance of PC1 and PC2. Divide by that of all eight.",
    )
    lost.rare_mistake(
        "kept_squared_last",
        1 - (sdev[:2].sum() / sdev.sum()) ** 2,
        "This is what adding the standard deviations and then squaring gives. Square each one first, then add.",
    )
    lost.rare_mistake(
        "lost_squared_last",
        (sdev[2:].sum() / sdev.sum()) ** 2,
        "This is the square of a share of the standard deviations. Square each one first, then add.",
    )
    lost.rare_mistake(
        "over_their_number",
        variances[2:].sum() / len(sdev),
        "This is the hidden variance over the number of variables, which is the total only for standardised data.",
    )
    lost.rare_mistake(
        "only_total_squared",
        sdev[2:].sum() / total,
        "This is a sum of standard deviations over the total variance. Square them too.",
    )
    lost.rare_mistake(
        "of_the_count",
        1 - 2 / len(sdev),
        "This is the share of the components that are missing, six of eight. Weigh each by its variance.",
    )
    lost.rare_mistake(
        "not_divided", variances[2:].sum(), "This is the variance that is missing. Divide it by the total."
    )
    lost.worked(
        f"Square the standard deviations: ${tex(variances)}$. They add up to {tex(total)}.",
        f"The plot shows ${tex(variances[0])} + {tex(variances[1])}$ of that, and hides {tex(variances[2:].sum())}.",
        f"The missing share is ${tex(variances[2:].sum())} / {tex(total)} = {tex(lost.right, 3)}$.",
    )

    count = above_average(variances)
    kaiser = Numbers("kaiser_count", count, "number of components", see=CHOOSING)
    kaiser.mistake(
        "above_one",
        np.sum(sdev > 1),
        "So many have a variance above 1, but that is the average only after standardising. Work out the average here.",
    )
    kaiser.mistake(
        "of_sdev",
        above_average(sdev),
        "So many standard deviations lie above their average. The rule compares the variances with theirs.",
    )
    kaiser.mistake(
        "all", len(sdev), "That is all of them, but not every variance can be above the average. Count those that are."
    )
    kaiser.rare_mistake(
        "above_mean_sdev",
        np.sum(variances > sdev.mean()),
        "So many variances lie above the average standard deviation. The rule compares them with the average variance.",
    )
    kaiser.rare_mistake(
        "above_the_median",
        np.sum(variances > np.median(variances)),
        "So many variances lie above their median, as half always do. The rule compares them with their mean.",
    )
    kaiser.rare_mistake(
        "sdev_above_mean_variance",
        np.sum(sdev > average),
        "So many standard deviations lie above the average variance. Square them before you compare.",
    )
    kaiser.worked(
        f"Here the rule keeps what is above the average variance, ${tex(total)} / 8 = {tex(average, 2)}$.",
        f"That holds for {listed(variances[:count])}, but not for {tex(variances[count])}. So it keeps {count}.",
    )
    return [lost, kaiser]


@problem
def a_bird(draw: Draw) -> list[Question]:
    def vary() -> list[list[float]]:
        means = [draw.whole(36, 48), draw.whole(16, 22), 5 * draw.whole(36, 46)]
        return [means, [draw.whole(3, 6), draw.whole(2, 4) / 2, draw.whole(8, 14)]]

    mean, sd = np.array(draw.given("birds", [[40, 18, 200], [6, 1.5, 12]], vary))
    thirds = np.array(draw.given("thirds", [2, -1, 2], lambda: draw.shuffled(draw.pick([[2, -1, 2], [2, 1, -2]]))))
    score = draw.given("bird_score", -1.5, lambda: draw.pick([-1.5, -3, 1.5, 3]))
    draw.show(bird_means=" | ".join(map(tex, mean)), bird_sds=" | ".join(map(tex, sd)))
    draw.show(bird_loadings=" | ".join(f"${each}/3$" for each in thirds))
    z = score * thirds / 3

    bird = Numbers("rebuilt_bird", z * sd + mean, "measurements", see=RECONSTRUCTION, within=0.02, ban=READY_MADE)
    bird.mistake("mean_not_added", z * sd, "These are the bird's distances from the means. Add the means back.")
    bird.mistake(
        "scaling_not_undone",
        z + mean,
        "You added standardised values to the means. Multiply them by the standard deviations first.",
    )
    bird.mistake("still_standardised", z, "These are standardised values. Undo the scaling, and then the centring.")
    bird.mistake(
        "mean_before_scale",
        (z + mean) * sd,
        "You added the means before multiplying by the standard deviations. Undo the last step first.",
    )
    bird.mistake(
        "sign_dropped",
        mean - z * sd,
        "You went the wrong way from the means. "
        "A positive score goes along the loading vector, a negative one against.",
    )
    bird.mistake(
        "loading_sign_dropped",
        score * abs(thirds) / 3 * sd + mean,
        "One loading is negative, so that measurement moves the opposite way to the other two.",
    )
    bird.mistake(
        "divided_by_sd", z / sd + mean, "You divided by the standard deviations. To undo the scaling, multiply by them."
    )
    bird.mistake(
        "times_variance", z * sd**2 + mean, "You multiplied by the variances. The scaling used standard deviations."
    )
    bird.mistake(
        "loadings_left_out",
        score * sd + mean,
        "You left out the loadings. Each says how much of the score goes to its variable.",
    )
    bird.rare_mistake(
        "score_left_out",
        thirds / 3 * sd + mean,
        "This is the bird with a score of 1. Multiply the loadings by its own score.",
    )
    bird.rare_mistake(
        "thirds_left_out",
        score * thirds * sd + mean,
        "Your bird lies three times too far from the means. The loadings are thirds.",
    )
    bird.rare_mistake(
        "divided_by_loadings",
        score / (thirds / 3) * sd + mean,
        "You divided the score by the loadings. To rebuild a row, multiply by them.",
    )
    bird.rare_mistake("mean_subtracted", z * sd - mean, "You subtracted the means. To undo the centring, add them.")
    bird.worked(
        "The score times the loadings is the bird in standardised units: "
        rf"${factor(score)} \cdot {tex(thirds)} / 3 = {tex(z)}$.",
        f"Multiply each by its standard deviation: ${tex(z * sd)}$ mm from the means.",
        f"Add the means: ${tex(bird.right)}$.",
    )
    return [bird]


# 2. In code


def sdevs_with_thresholds(rng: Generator) -> dict[str, tuple[Any, ...]]:
    falling = 12 * 0.8 ** np.arange(40) * rng.uniform(0.95, 1.05, 40)
    return {
        "40 components and a threshold of 0.9": (falling, 0.9),
        "40 components and a threshold of 0.99": (falling, 0.99),
        "a threshold that PC1 reaches alone": (np.array([0.5, 0.1, 0.05]), 0.7),
        "a threshold that takes every component": (np.array([3.0, 2.9, 2.8, 2.7]), 0.95),
        # Sixteenths are exact in binary, so no method rounds to the wrong side.
        "whole numbers that reach the threshold exactly": (np.array([2, 2, 2, 1, 1, 1, 1]), 0.75),
    }


def small_scree_plots() -> dict[str, tuple[Any, ...]]:
    return {
        "three components": (np.array([3.0, 2.0, 1.0]), 0.9),
        "a threshold that is reached exactly": (np.array([3, 2, 1, 1, 1]), 0.875),
        "small standard deviations": (np.array([0.9, 0.3, 0.2, 0.1]), 0.6),
        "a slow fall": (np.array([5.0, 4.5, 4.0, 3.5, 3.0, 2.5, 2.0]), 0.97),
        "standard deviations near 1": (np.array([1.4, 1.1, 0.6, 0.4]), 0.85),
    }


@Function("number of components", cases=sdevs_with_thresholds, see=CHOOSING, examples=small_scree_plots)
def components_needed(sdev: ndarray, threshold: float) -> Any:
    return reaching(sdev**2, threshold)


@components_needed.alternative
def by_adding_percentages(sdev: ndarray, threshold: float) -> Any:
    total, k = 0, 0
    while total < 100 * threshold:
        total += 100 * sdev[k] ** 2 / sum(sdev**2)
        k += 1
    return k


@components_needed.mistake(
    "Your counts are those that shares of the standard deviations give. Square them first.", SCREE
)
def shares_of_sdev(sdev: ndarray, threshold: float) -> Any:
    return reaching(sdev, threshold)


@components_needed.mistake(
    "Your count is always one short. The component that reaches the threshold counts too, and position 0 "
    "in the running total stands for one component."
)
def position_for_count(sdev: ndarray, threshold: float) -> Any:
    return reaching(sdev**2, threshold) - 1


@components_needed.mistake(
    "Your count is one too high where the running total equals the threshold exactly. That has reached "
    "it: the comparison must allow equality, and the shares must not be rounded."
)
def strictly_above(sdev: ndarray, threshold: float) -> Any:
    return np.argmax(np.cumsum(sdev**2) / np.sum(sdev**2) > threshold) + 1


@components_needed.mistake(
    "You return 1 for every input tried. Print what you compare with the threshold: "
    "it should be the running total of the shares, which rises to 1."
)
def always_one(sdev: ndarray, threshold: float) -> Any:
    return np.argmax(100 * np.cumsum(sdev**2) / np.sum(sdev**2) >= threshold) + 1


@components_needed.mistake(
    "Your count is that of the components whose own share reaches the threshold. Compare their running total."
)
def not_cumulative(sdev: ndarray, threshold: float) -> Any:
    return np.sum(sdev**2 / np.sum(sdev**2) >= threshold)


@components_needed.mistake(
    "Your count is that of the running totals that have reached the threshold. Find the first that does."
)
def counts_those_above(sdev: ndarray, threshold: float) -> Any:
    return np.sum(np.cumsum(sdev**2) / np.sum(sdev**2) >= threshold)


@components_needed.mistake(
    "Your count is that of the running totals up to the threshold. The component that crosses it is needed too."
)
def counts_those_below(sdev: ndarray, threshold: float) -> Any:
    return np.sum(np.cumsum(sdev**2) / np.sum(sdev**2) <= threshold)


@components_needed.mistake(
    "Your count is the one whose running total lies nearest to the threshold, even below it. "
    "Find the first that reaches it."
)
def nearest_to_threshold(sdev: ndarray, threshold: float) -> Any:
    return np.argmin(abs(np.cumsum(sdev**2) / np.sum(sdev**2) - threshold)) + 1


@components_needed.mistake(
    "Your counts are those that dividing the variances by their number gives. "
    "That is their total only for standardised data: divide by their sum.",
    SCREE,
)
def over_their_number(sdev: ndarray, threshold: float) -> Any:
    return np.argmax(np.cumsum(sdev**2) / len(sdev) >= threshold) + 1


@components_needed.mistake(
    "Your counts are those that dividing by `len(sdev)` gives, with which a running total may never get there. "
    "Divide the variances by their sum.",
    SCREE,
)
def over_their_number_past_the_end(sdev: ndarray, threshold: float) -> Any:
    return np.searchsorted(np.cumsum(sdev**2) / len(sdev), threshold) + 1


@components_needed.mistake("You return the share that is reached. Return the number of components that it takes.")
def share_for_count(sdev: ndarray, threshold: float) -> Any:
    return np.sum(sdev[: reaching(sdev**2, threshold)] ** 2) / np.sum(sdev**2)


plot_scree = scree.plot_scree
plot_biplot = biplot.plot_biplot


def tables_to_rebuild(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases: dict[str, tuple[Any, ...]] = {}
    for kind, X in tables(rng).items():
        k = 3 if "same variance" in kind else 2  # Cutting between tied components has no single answer.
        cases |= {f"{kind}, not standardised": (X, k, False), f"{kind}, standardised": (X, k, True)}
    blank_margin = np.column_stack([np.zeros(15), table(rng, 15, 4)])
    return cases | {
        "a table with a constant column, not standardised": (blank_margin, 3, False),
        "a table of 5 columns, standardised, with k = 1": (table(rng, 15, 5), 1, True),
    }


def projected(Y: ndarray, k: int) -> ndarray:
    loadings = np.linalg.svd(Y, full_matrices=False)[2][:k].T
    return Y @ loadings @ loadings.T


@Function("reconstruction", cases=tables_to_rebuild, see=RECONSTRUCTION, ban=READY_MADE)
def reconstruct(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    return projected((X - X.mean(axis=0)) / sd, k) * sd + X.mean(axis=0)


def around_own_mean(check: Check, rebuilt: Any, X: ndarray) -> ndarray:
    """The spread alone, so that a forgotten mean costs only the point for the mean."""
    rebuilt = check.numbers(rebuilt, "reconstruction", X.shape)
    return rebuilt - rebuilt.mean(axis=0)


@reconstruct.rule("plain")
def spread_without_scaling(check: Check, got: Any, expected: Any, X: ndarray, k: int, standardise: bool) -> None:
    if not standardise:
        check.close(around_own_mean(check, got, X), expected - X.mean(axis=0), "reconstruction")


@reconstruct.rule("standardised")
def spread_with_scaling(check: Check, got: Any, expected: Any, X: ndarray, k: int, standardise: bool) -> None:
    if standardise:
        check.close(around_own_mean(check, got, X), expected - X.mean(axis=0), "reconstruction")


@reconstruct.rule("mean")
def through_the_mean(check: Check, got: Any, expected: Any, X: ndarray, k: int, standardise: bool) -> None:
    """Whichever components were kept. Awkward tables break other steps, and those have their own points."""
    rows, columns = X.shape
    if rows < columns or not X.std(axis=0).all():
        return
    rank = np.linalg.matrix_rank(around_own_mean(check, got, X), tol=1e-6 * np.abs(X).max())
    if 1 < k < columns - 1:  # Here one component more or fewer is still a reconstruction; all or none is not.
        check.that(0 < rank < columns, f"Rows rebuilt from {k} components spread in {k} directions; yours in {rank}.")
    check.close(check.numbers(got, "reconstruction").mean(axis=0), X.mean(axis=0), "means of the rebuilt columns")


@reconstruct.alternative
def by_eigh_in_pandas(X: ndarray, k: int, standardise: bool) -> Any:
    frame = pd.DataFrame(X)
    sd = frame.std(ddof=0) if standardise else 1
    scaled = (frame - frame.mean()) / sd
    leading = np.linalg.eigh(scaled.cov())[1][:, -k:]
    return scaled @ leading @ leading.T * sd + frame.mean()


@reconstruct.mistake("Your rebuilt columns have mean 0. Add the means back as the last step.")
def mean_not_added(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    return projected((X - X.mean(axis=0)) / sd, k) * sd


@reconstruct.mistake(
    "The scaling is not undone. Before you add the means, multiply by the standard deviations of the "
    "original columns: those of standardised ones are 1."
)
def scaling_not_undone(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    return projected((X - X.mean(axis=0)) / sd, k) + X.mean(axis=0)


@reconstruct.mistake(
    "You did not undo the scaling, so your rows vary in standard deviations around means in the original units."
)
def scaling_over_n_not_undone(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0) if standardise else 1
    return projected((X - X.mean(axis=0)) / sd, k) + X.mean(axis=0)


@reconstruct.mistake("You added the means before undoing the scaling, so they were multiplied too. Add them last.")
def mean_before_scale(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    return (projected((X - X.mean(axis=0)) / sd, k) + X.mean(axis=0)) * sd


@reconstruct.mistake("You never standardise. With `standardise=True`, scale the columns before the PCA.", STANDARDISE)
def never_standardises(X: ndarray, k: int, standardise: bool) -> Any:
    return projected(X - X.mean(axis=0), k) + X.mean(axis=0)


@reconstruct.mistake("You scale the columns even with `standardise=False`. Then only centre them.", STANDARDISE)
def always_standardises(X: ndarray, k: int, standardise: bool) -> Any:
    sd = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    return projected((X - X.mean(axis=0)) / sd, k) * sd + X.mean(axis=0)


@reconstruct.mistake("You kept the k smallest components. `eigh` sorts in ascending order: reverse it.", IN_NUMPY)
def keeps_the_smallest(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    scaled = (X - X.mean(axis=0)) / sd
    loadings = np.linalg.eigh(scaled.T @ scaled)[1][:, :k]
    return scaled @ loadings @ loadings.T * sd + X.mean(axis=0)


@reconstruct.mistake("You return `X` itself, as all the components together do. Keep only the first `k`.")
def keeps_everything(X: ndarray, k: int, standardise: bool) -> Any:
    return projected(X - X.mean(axis=0), X.shape[1]) + X.mean(axis=0)


@reconstruct.mistake(
    "You did not centre the columns. Subtract their means before the SVD, and add them back last.", SVD
)
def not_centred(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    return projected(X / sd, k) * sd


@reconstruct.mistake(
    "You used one mean for the whole table. `X` is a numpy array, so pass `axis=0` to `mean` and `std`.", COVARIANCE
)
def one_mean_for_all(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std() if standardise else 1
    return projected((X - X.mean()) / sd, k) * sd + X.mean()


@reconstruct.mistake("You took the first k columns of Vᵀ. The loading vectors are its rows: transpose it first.", SVD)
def columns_of_vt(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    scaled = (X - X.mean(axis=0)) / sd
    loadings = np.linalg.svd(scaled, full_matrices=False)[2][:, :k]
    return scaled @ loadings @ loadings.T * sd + X.mean(axis=0)


@reconstruct.mistake("You keep one component too few. A slice stops before its end, so `[:k]` gives k of them.")
def one_too_few(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    return projected((X - X.mean(axis=0)) / sd, k - 1) * sd + X.mean(axis=0)


@reconstruct.mistake("You left out the singular values. The scores are the columns of U times d.", SVD)
def singular_values_left_out(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    U, _, Vt = np.linalg.svd((X - X.mean(axis=0)) / sd, full_matrices=False)
    return U[:, :k] @ Vt[:k] * sd + X.mean(axis=0)


@reconstruct.mistake("You multiply by the standard deviations even with `standardise=False`. Undo only what you did.")
def always_undoes_scaling(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1)
    return projected((X - X.mean(axis=0)) / (sd if standardise else 1), k) * sd + X.mean(axis=0)


@reconstruct.mistake("You return the scores. Multiply them by the transposed loadings to get back to the variables.")
def scores_only(X: ndarray, k: int, standardise: bool) -> Any:
    scaled = (X - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if standardise else 1)
    return scaled @ np.linalg.svd(scaled, full_matrices=False)[2][:k].T


# 3. Reading USArrests

arrests = load_usarrests()
fit = prcomp(arrests, scale=True)


def both_rules(parts: Any) -> list[int]:
    return [reaching(parts, 0.8), above_average(parts)]


# The written answer in 3e builds on these counts, so they are everybody's. Many slips lead to each pair of small
# numbers, so the hints say what to look at and claim no cause.
arrests_counts = Numbers("arrests_counts", both_rules(fit.sdev**2), "numbers of components", see=CHOOSING)
arrests_counts.mistake(
    "both_too_many",
    both_rules(fit.sdev),
    "Both counts are too high. They are those that the standard deviations give; both rules are about the variances.",
    SCREE,
)
arrests_counts.mistake(
    "threshold_too_many",
    [3, 1],
    "Kaiser's count is right, but fewer components reach 80%. Yours is the count that shares of `sdev` "
    "give, or a threshold of 90%.",
    SCREE,
)
arrests_counts.mistake(
    "threshold_too_few",
    [1, 1],
    "Kaiser's count is right, but PC1 of the standardised `fit` stays below 80%. "
    "The component that crosses the threshold counts too. An unstandardised PCA also gives your counts.",
)
arrests_counts.mistake(
    "kaiser_too_many",
    [2, 2],
    "The threshold's count is right, but Kaiser's is too high. Look at the variance of PC2 to three decimals: "
    "only what lies above 1 is kept, however close the next one is.",
)
arrests_counts.mistake(
    "swapped",
    both_rules(fit.sdev**2)[::-1],
    "These are the right counts in the other order. The threshold's comes first.",
)
arrests_counts.worked(
    f"The variances are ${tex(fit.sdev**2, 3)}$, and their cumulative shares ${tex(np.cumsum(fit.sdev**2) / 4, 3)}$.",
    "The second share is the first to reach 80%, so the threshold keeps 2.",
    "Only the first variance is above 1, so Kaiser's rule keeps 1.",
)

STATES, SCORES = arrests.index.to_numpy(), fit.x.to_numpy()
URBAN_LOADINGS = fit.rotation.loc["UrbanPop"].to_numpy()
RAW_ERRORS = ((arrests - fit.reconstruct(2)) ** 2).sum(axis=1).to_numpy()


def own_states(draw: Draw, name: str) -> ndarray:
    """The rows of the states to choose among, and `<name>_text` for the prompt."""
    states = draw.given(name, list(STATES), lambda: draw.sample(STATES, 8))
    own = f"Choose among these eight only: `{states}`."
    draw.show(**{f"{name}_text": own if len(states) < len(STATES) else ""})
    return np.flatnonzero([state in states for state in STATES])


def leader(rows: ndarray, values: ndarray) -> str:
    return STATES[rows[values[rows].argmax()]]


def top_three(rows: ndarray, values: ndarray) -> str:
    return listed(f"{STATES[row]} ({tex(values[row], 2)})" for row in rows[np.argsort(-values[rows])[:3]])


def lead(rows: ndarray, values: ndarray) -> float:
    return np.ptp(np.sort(values[rows])[-2:])


def if_unclaimed(question: Labels, name: str, state: str, hint: str) -> None:
    """A rarer mistake, which is no reason to draw again: it is left out where its state is spoken for."""
    if state not in [question.right, *(each.answer for each in question.mistakes)]:
        question.mistake(name, state, hint)


NOT_YOURS = "That is the answer among all 50 states. Choose among the eight that your question lists."


@problem
def town_and_country(draw: Draw) -> list[Question]:
    rows, rural = own_states(draw, "rural_states"), -SCORES[:, 1] * np.sign(URBAN_LOADINGS[1])
    draw.require(lead(rows, rural) > 0.2 and rural[rows].max() > 0.5)  # It can be read off the biplot.

    rural_end = Labels("rural_end", leader(rows, rural), "state", see=BIPLOT, among=STATES)
    rural_end.mistake(
        "other_end",
        leader(rows, -rural),
        "That is the urban end. An arrow points the way in which its variable increases.",
    )
    rural_end.mistake(
        "least_urban",
        leader(rows, -arrests["UrbanPop"].to_numpy()),
        "That state is the least urban, but PC2 is a blend: read the other loadings too, and look at the scores.",
    )
    rural_end.mistake(
        "along_pc1",
        leader(rows, -SCORES[:, 0] * np.sign(URBAN_LOADINGS[0])),
        "That state is at one end of PC1. PC2 runs up and down.",
    )
    if (overall := STATES[rural.argmax()]) not in STATES[rows]:
        rural_end.mistake("all_states", overall, NOT_YOURS)
    for name, row in zip(("second", "third"), rows[np.argsort(-rural[rows])[1:]], strict=False):
        if rural[row] > 0:
            hint = f"That state is on the rural side, but only {name} from the end. Compare the scores on PC2 alone."
            if_unclaimed(rural_end, f"{name}_from_the_end", STATES[row], hint)
    if_unclaimed(
        rural_end,
        "other_end_of_pc1",
        leader(rows, SCORES[:, 0] * np.sign(URBAN_LOADINGS[0])),
        "That state is at the high-crime end of PC1. PC2 runs up and down.",
    )
    rural_end.worked(
        "`UrbanPop` has the largest loading on PC2. Its arrow points to the urban end, so the rural end is opposite.",
        f"The furthest that way are {top_three(rows, rural)}.",
    )
    return [rural_end]


@problem
def off_the_plane(draw: Draw) -> list[Question]:
    rows, distances = own_states(draw, "hidden_states"), np.hypot(SCORES[:, 2], SCORES[:, 3])
    draw.require(lead(rows, distances) > 0.05)

    worst = Labels("worst_shown", leader(rows, distances), "state", see=CLOSEST, among=STATES)
    worst.mistake(
        "far_from_the_mean",
        leader(rows, (SCORES**2).sum(axis=1)),
        "That state is furthest from the mean, but the plot shows that well. Use the scores that the plot leaves out.",
    )
    worst.mistake(
        "original_units",
        leader(rows, RAW_ERRORS),
        "That state is worst in the original units, where Assault dominates the rest. Use standardised units.",
    )
    worst.mistake(
        "best_shown", leader(rows, -distances), "That state is the closest to the plane. Look for the largest distance."
    )
    if (overall := STATES[distances.argmax()]) not in STATES[rows]:
        worst.mistake("all_states", overall, NOT_YOURS)
    for name, column in (("only_pc4", 3), ("only_pc3", 2)):
        hint = f"That state lies furthest out on PC{column + 1} alone. The distance takes both PC3 and PC4."
        if_unclaimed(worst, name, leader(rows, abs(SCORES[:, column])), hint)
    if_unclaimed(
        worst,
        "within_the_plane",
        leader(rows, np.hypot(SCORES[:, 0], SCORES[:, 1])),
        "That state lies furthest out within the plane. The distance from it takes the scores left out of the plot.",
    )
    if_unclaimed(
        worst,
        "end_of_pc1",
        leader(rows, abs(SCORES[:, 0])),
        "That state lies furthest out on PC1, which the biplot shows. Use the scores that it leaves out.",
    )
    worst.worked(
        "The plot shows the scores on PC1 and PC2. What it leaves out is orthogonal to it, so a state's distance "
        r"from the plane is $\sqrt{\text{PC3}^2 + \text{PC4}^2}$.",
        f"The largest are {top_three(rows, distances)}.",
    )
    return [worst]


def cosine(arrows: ndarray) -> float:
    return arrows[0] @ arrows[1] / np.linalg.norm(arrows, axis=1).prod()


@problem
def two_arrows(draw: Draw) -> list[Question]:
    left_out = draw.given("states_left_out", [], lambda: draw.sample(STATES, 4))
    crime = draw.given("crime", "Assault", lambda: draw.pick(["Assault", "Murder", "Rape"]))
    own_fit = (
        "For this question you have a PCA of your own, without four of the states:\n\n"
        f"```python\nmy_fit = prcomp(arrests.drop({left_out}), scale=True)\n```"
    )
    draw.show(own_fit=own_fit if left_out else "", fit_name="my_fit" if left_out else "fit")
    pair = [arrests.columns.get_loc(name) for name in (crime, "UrbanPop")]
    X = arrests.to_numpy()[[state not in left_out for state in STATES]]
    R = np.corrcoef(X.T)
    variances, vectors = eigenpairs(R)
    loadings, sdev = (vectors * np.sign(vectors[pair[1]]))[pair, :2], np.sqrt(variances[:2])
    arrows = loadings * sdev

    angle = Numbers("arrow_cosine", cosine(arrows), "cosine", see=ANGLES)
    angle.mistake(
        "plain_loadings",
        cosine(loadings),
        "These are the arrows of `scale=0`. Multiply each loading by its component's standard deviation first.",
    )
    angle.mistake("by_variances", cosine(arrows * sdev), "You weighted by the variances. Use the standard deviations.")
    angle.mistake(
        "over_sdev",
        cosine(loadings / sdev),
        "You divided the loadings by the standard deviations, as `scale=1` does to the scores. Multiply the loadings.",
    )
    angle.mistake(
        "correlation",
        R[*pair],
        "This is the correlation itself, which takes all four components. The arrows have only PC1 and PC2.",
    )
    angle.mistake(
        "not_divided", arrows[0] @ arrows[1], "This is the dot product of the arrows. Divide by both their lengths."
    )
    angle.mistake("radians", np.arccos(cosine(arrows)), "This is the angle in radians. Give its cosine.")
    angle.mistake("degrees", np.degrees(np.arccos(cosine(arrows))), "This is the angle in degrees. Give its cosine.")
    if left_out:
        angle.mistake(
            "all_states",
            cosine((fit.rotation.to_numpy() * fit.sdev.to_numpy())[pair, :2]),
            "This is the cosine in `fit`, the PCA of all 50 states. Use `my_fit`.",
        )
    lengths = np.linalg.norm(arrows, axis=1)
    raw_variances, raw_vectors = eigenpairs(np.cov(X.T))
    angle.rare_mistake(
        "not_standardised",
        cosine((raw_vectors * np.sqrt(raw_variances))[pair, :2]),
        "This is the cosine in an unstandardised PCA. `prcomp` standardises only with `scale=True`.",
        STANDARDISE,
    )
    angle.rare_mistake(
        "over_squared_lengths",
        cosine(arrows) / lengths.prod(),
        "This is the dot product over the squared lengths. A length is the square root of a sum of squares.",
    )
    angle.rare_mistake(
        "over_sum_of_lengths",
        arrows[0] @ arrows[1] / lengths.sum(),
        "This is the dot product over the sum of the lengths. Divide by their product.",
    )
    angle.rare_mistake(
        "plain_inner_product",
        loadings[0] @ loadings[1],
        "This is the dot product of the plain loadings. Multiply each by its component's standard "
        "deviation, and divide by both arrows' lengths.",
    )
    angle.worked(
        f"On PC1 and PC2, `{crime}` has the loadings ${tex(loadings[0], 3)}$ and `UrbanPop` ${tex(loadings[1], 3)}$. "
        "Your components may have the other signs, which changes no angle.",
        f"With `scale=1`, each is multiplied by its component's standard deviation, ${tex(sdev, 3)}$. "
        f"The arrows are ${tex(arrows[0], 3)}$ and ${tex(arrows[1], 3)}$.",
        "Divide their dot product by both lengths: "
        rf"${tex(arrows[0] @ arrows[1], 4)} / ({tex(lengths[0], 4)} \cdot {tex(lengths[1], 4)}) "
        f"= {tex(angle.right, 3)}$. "
        f"Their correlation is {tex(R[*pair], 3)}.",
    )
    return [angle]


# 4. Judgement


@problem
def blurred_digits(draw: Draw) -> list[Question]:
    faulty_line = Choice(
        "faulty_line",
        "c",
        see=SCREE,
        wrong={
            "a": "That line does what he wants: `rank=10` keeps ten components, and some blur is the price. Their "
            "share can still be worked out, and pixels on one scale need no standardising.",
            "b": "That line is right: the variance of a column of scores is the variance of that component. Unlike "
            "`sdev`, it needs no squaring.",
            "d": "That line is right: shares of the variance do add up, and `.0%` only multiplies by 100 and rounds. "
            "The sum is exactly 1 before it is printed, so look at what they are shares of.",
        },
    )
    draw.code(
        faulty_line,
        a="ten = prcomp(pixels, rank=10)",
        b="variances = ten.x.var()",
        c="shares = variances / sum(variances)",
        d='print(f"{sum(shares):.0%}")',
    )
    faulty_line.worked(
        f"Line {faulty_line.right} divides the ten variances by their own sum, so the shares must add up to 100%.",
        "The total is the variance of all 64 pixels, `pixels.var().sum()`.",
    )
    return [faulty_line]


@problem
def wines(draw: Draw) -> list[Question]:
    safe = Choice(
        "safe_reading",
        "b",
        see=SCORE_PLOT,
        wrong={
            "a": "Close points may differ on the components left out, and here those hold most of the variance.",
            "c": "A short arrow says only that the variable plays little part in PC1 and PC2; it may lead a later "
            "one. After standardising, every variable has the same variance.",
            "d": "Angles approximate correlations only with `scale=1`, "
            "and only if the plot holds most of the variance.",
        },
    )
    draw.options(
        safe,
        "| {letter} | {text} |",
        a="two wines lie on the same spot | they have nearly the same measurements",
        b="two wines lie far apart | they are at least that far apart",
        c="the arrow of acidity is very short | acidity is much the same in all the wines",
        d="two arrows are at a right angle | those two variables are uncorrelated",
    )
    safe.worked(
        "A squared distance is a sum over all 20 components, and the plot shows two of its terms. "
        f"The others can only add to it, so conclusion {safe.right} is safe.",
        "The other three need the hidden components to matter little, but those hold 69% of the variance.",
    )
    return [safe]
