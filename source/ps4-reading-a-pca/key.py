"""Problem set 4: reading a PCA."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers import prcomp
from helpers.checks import READY_MADE, Check
from helpers.datasets import load_usarrests
from helpers.reference.functions import Function
from helpers.reference.inputs import table, tables
from helpers.reference.keys import Key
from helpers.reference.plot_questions import biplot, scree
from helpers.reference.values import Choice, Labels, Numbers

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

SOIL = np.array([9, 6, 4, 3, 2, 1.5, 0.5, 0.5])

share_lost = Numbers("share_lost", np.sum(SOIL[2:] ** 2) / np.sum(SOIL**2), "proportion", see=SCREE)
share_lost.mistake(
    "shares_of_sdev",
    SOIL[2:].sum() / SOIL.sum(),
    "You took shares of the standard deviations. Square them first: only variances add up.",
)
share_lost.mistake("kept", 1 - share_lost.right, "This is what PC1 and PC2 show. The plot hides the rest.")
share_lost.mistake(
    "next_only",
    SOIL[2] ** 2 / np.sum(SOIL**2),
    "This is the share of PC3 alone. The plot hides all the later ones too.",
)

kaiser_count = Numbers("kaiser_count", above_average(SOIL**2), "number of components", see=CHOOSING)
kaiser_count.mistake(
    "above_one",
    np.sum(SOIL > 1),
    "You compared with 1, which is the average variance only after standardising. Work out the average here.",
)
kaiser_count.mistake(
    "of_sdev", above_average(SOIL), "You compared standard deviations with their average. The rule is about variances."
)

MEAN, SD, LOADING, SCORE = np.array([40, 18, 200]), np.array([6, 1.5, 12]), np.array([2, -1, 2]) / 3, -1.5

rebuilt_bird = Numbers(
    "rebuilt_bird", SCORE * LOADING * SD + MEAN, "measurements", see=RECONSTRUCTION, within=0.02, ban=READY_MADE
)
rebuilt_bird.mistake(
    "mean_not_added", SCORE * LOADING * SD, "These are the bird's distances from the means. Add the means back."
)
rebuilt_bird.mistake(
    "scaling_not_undone",
    SCORE * LOADING + MEAN,
    "You added standardised values to the means. Multiply them by the standard deviations first.",
)
rebuilt_bird.mistake(
    "still_standardised", SCORE * LOADING, "These are standardised values. Undo the scaling, and then the centring."
)
rebuilt_bird.mistake(
    "mean_before_scale",
    (SCORE * LOADING + MEAN) * SD,
    "You added the means before multiplying by the standard deviations. Undo the last step first.",
)
rebuilt_bird.mistake(
    "sign_dropped", -SCORE * LOADING * SD + MEAN, "The score is negative, so walk against the loading vector."
)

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


@Function("number of components", cases=sdevs_with_thresholds, see=CHOOSING)
def components_needed(sdev: ndarray, threshold: float) -> Any:
    return reaching(sdev**2, threshold)


@components_needed.alternative
def by_adding_percentages(sdev: ndarray, threshold: float) -> Any:
    total, k = 0, 0
    while total < 100 * threshold:
        total += 100 * sdev[k] ** 2 / sum(sdev**2)
        k += 1
    return k


@components_needed.mistake("You took shares of the standard deviations. Square them first.", SCREE)
def shares_of_sdev(sdev: ndarray, threshold: float) -> Any:
    return reaching(sdev, threshold)


@components_needed.mistake("You are one short. Position 0 in the running total stands for one component, so add 1.")
def position_for_count(sdev: ndarray, threshold: float) -> Any:
    return reaching(sdev**2, threshold) - 1


@components_needed.mistake("A share that equals the threshold has reached it. Compare with `>=`, not `>`.")
def strictly_above(sdev: ndarray, threshold: float) -> Any:
    return np.argmax(np.cumsum(sdev**2) / np.sum(sdev**2) > threshold) + 1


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
def flat_surface_through_the_mean(check: Check, got: Any, expected: Any, X: ndarray, k: int, standardise: bool) -> None:
    rank = np.linalg.matrix_rank(around_own_mean(check, got, X), tol=1e-6 * np.abs(X).max())
    check.that(0 < rank <= k, f"Rows rebuilt from {k} components spread in {k} directions; yours spread in {rank}.")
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


@reconstruct.mistake("You did not undo the scaling. Multiply by the standard deviations before you add the means.")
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


# 3. Reading USArrests

arrests = load_usarrests()
fit = prcomp(arrests, scale=True)


def both_rules(parts: Any) -> list[int]:
    return [reaching(parts, 0.8), above_average(parts)]


arrests_counts = Numbers("arrests_counts", both_rules(fit.sdev**2), "numbers of components", see=CHOOSING)
arrests_counts.mistake(
    "shares_of_sdev", both_rules(fit.sdev), "You applied both rules to standard deviations. Use the variances.", SCREE
)
arrests_counts.mistake(
    "threshold_on_sdev",
    [reaching(fit.sdev, 0.8), above_average(fit.sdev**2)],
    "Your first count comes from shares of the standard deviations. Square them first.",
    SCREE,
)
arrests_counts.mistake(
    "not_standardised",
    both_rules(prcomp(arrests).sdev ** 2),
    "PC1 reaches 80% alone only without standardising, where Assault drowns the rest. Use `fit`.",
    STANDARDISE,
)
arrests_counts.mistake(
    "rounded_up",
    [reaching(fit.sdev**2, 0.8), np.sum((fit.sdev**2).round(1) >= 1)],
    "Look at the variance of PC2 to three decimals. For Kaiser's rule, a near miss is a miss.",
)
arrests_counts.mistake(
    "swapped", both_rules(fit.sdev**2)[::-1], "Give the threshold's count first, and Kaiser's second."
)

urban = fit.x["PC2"] * np.sign(fit.rotation.loc["UrbanPop", "PC2"])

rural_end = Labels("rural_end", urban.idxmin(), "state", see=BIPLOT)
rural_end.mistake(
    "other_end", urban.idxmax(), "That is the urban end. An arrow points the way in which its variable increases."
)
rural_end.mistake(
    "least_urban",
    arrests["UrbanPop"].idxmin(),
    "That state is the least urban, but PC2 is a blend: read the other loadings too, and look at the scores.",
)
rural_end.mistake("along_pc1", fit.x["PC1"].idxmin(), "That state is at one end of PC1. PC2 runs up and down.")

squared_scores = fit.x**2

worst_shown = Labels("worst_shown", squared_scores[["PC3", "PC4"]].sum(axis=1).idxmax(), "state", see=CLOSEST)
worst_shown.mistake(
    "far_from_the_mean",
    squared_scores.sum(axis=1).idxmax(),
    "That state is furthest from the mean, but the plot shows that well. Use the scores that the plot leaves out.",
)
worst_shown.mistake(
    "original_units",
    ((arrests - fit.reconstruct(2)) ** 2).sum(axis=1).idxmax(),
    "You measured the errors in the original units, where Assault drowns the rest. Use standardised units.",
)


def cosine(arrows: pd.DataFrame) -> float:
    a, b = arrows.loc[["Assault", "UrbanPop"], ["PC1", "PC2"]].to_numpy()
    return a @ b / np.linalg.norm(a) / np.linalg.norm(b)


arrow_cosine = Numbers("arrow_cosine", cosine(fit.rotation * fit.sdev), "cosine", see=ANGLES)
arrow_cosine.mistake(
    "plain_loadings",
    cosine(fit.rotation),
    "These are the arrows of `scale=0`. Multiply each loading by its component's standard deviation first.",
)
arrow_cosine.mistake(
    "by_variances", cosine(fit.rotation * fit.sdev**2), "You weighted by the variances. Use the standard deviations."
)
arrow_cosine.mistake(
    "correlation",
    arrests["Assault"].corr(arrests["UrbanPop"]),
    "This is the correlation itself, which takes all four components. The arrows have only PC1 and PC2.",
)
arrow_cosine.mistake(
    "not_divided",
    (fit.rotation * fit.sdev).loc[["Assault", "UrbanPop"], ["PC1", "PC2"]].prod().sum(),
    "This is the inner product of the arrows. Divide by both their lengths.",
)

# 4. Judgement

faulty_line = Choice(
    "faulty_line",
    "c",
    see=SCREE,
    wrong={
        "a": "Line a does what he wants: it keeps ten components. Their share can still be worked out correctly.",
        "b": "Line b is right: the variance of a column of scores is the variance of that component.",
        "d": "Line d is right: shares of the variance do add up. Look at what they are shares of.",
    },
)

safe_reading = Choice(
    "safe_reading",
    "b",
    see=SCORE_PLOT,
    wrong={
        "a": "Close points may differ on the components left out, and here those hold most of the variance.",
        "c": "A short arrow says only that the variable plays little part in PC1 and PC2. It may lead a later one.",
        "d": "Angles approximate correlations only with `scale=1`, and only if the plot holds most of the variance.",
    },
)
