"""The biplot."""

from itertools import pairwise, permutations, product
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.checks import READY_MADE, Check
from helpers.checks.figures import Drawing
from helpers.reference.inputs import table
from helpers.reference.plots import Plot

BIPLOT = (4, "The biplot")
SCORE_PLOT = (4, "The score plot")
SIGNS = (2, "Signs are arbitrary")
ROUNDING = 0.006  # The eye forgives this much in a share or a loading.


def analyses(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for rows, names in [(30, ["nitrate", "oxygen", "silt", "depth", "flow"]), (9, ["wing", "beak", "tail"])]:
        X = table(rng, rows, len(names))
        loadings = np.linalg.eigh(np.cov(X.T))[1][:, ::-1]
        cases[f"{rows} observations of {len(names)} variables"] = ((X - X.mean(axis=0)) @ loadings, loadings, names)
    return cases


def points_and_arrows(points: ndarray, tips: ndarray, names: list[str]) -> Any:
    _, ax = plt.subplots()
    ax.scatter(*points.T)
    for name, tip in zip(names, tips, strict=True):
        ax.arrow(0, 0, *tip)
        ax.annotate(name, tip)
    ax.set(xlabel="PC1", ylabel="PC2", aspect="equal")
    return ax


@Plot(cases=analyses, see=BIPLOT, ban=READY_MADE)
def plot_biplot(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows(scores[:, :2], 3 * loadings[:, :2], names)


FLIPS = [np.array(signs) for signs in product((1, -1), repeat=2)]


def plane_shown(got: Drawing, scores: ndarray) -> tuple[list[int], list[ndarray]]:
    """Which columns of the scores are drawn across and up, and their signs; failing that, the first two, any signs."""
    for columns, signs in product(permutations(range(3), 2), FLIPS):
        if got.has_points(scores[:, columns] * signs):
            return list(columns), [signs]
    return [0, 1], FLIPS


def arrow_tips(got: Drawing) -> ndarray:
    """The far end of every stroke that starts or ends at the origin."""
    strokes = [sorted(ends, key=np.linalg.norm) for xy in got.series for ends in pairwise(xy)]
    return np.reshape([far for near, far in strokes if np.linalg.norm(near) < 1e-9 < np.linalg.norm(far)], (-1, 2))


def are_drawn(tips: ndarray, arrows: ndarray) -> bool:
    """Whether the tips include every arrow, all stretched by one positive factor."""
    for factor in np.linalg.norm(tips, axis=1) / np.linalg.norm(arrows[0]):
        if np.isclose(tips[:, None] / factor, arrows, rtol=0, atol=ROUNDING).all(axis=2).any(axis=0).all():
            return True
    return False


def are_drawn_by_two_factors(tips: ndarray, arrows: ndarray) -> bool:
    """Whether the tips include every arrow, stretched by any one factor across and any other up."""
    return any(are_drawn(tips / factors, arrows) for factors in tips / arrows[0] if factors.all())


def directions(arrows: ndarray) -> ndarray:
    return arrows / np.linalg.norm(arrows, axis=1, keepdims=True)


@plot_biplot.rule("points")
def first_two_scores(check: Check, got: Drawing, expected: Drawing, scores: ndarray, *_: Any) -> None:
    columns, signs = plane_shown(got, scores)
    plot_biplot.blame("counts_from_one", columns == [1, 2])
    plot_biplot.blame("axes_swapped", columns == [1, 0])
    plane = scores[:, :2]
    if got.has_points(plane * signs[0]):
        return
    sizes = [np.ptp(plane, axis=0), np.abs(plane).max(axis=0), plane.std(axis=0), plane.std(axis=0, ddof=1)]
    plot_biplot.blame("scores_rescaled", any(got.has_points(plane / size) for size in sizes))
    check.that(False, "Your figure should have a marker for every row of `scores`, with PC1 across and PC2 up.")


@plot_biplot.rule("arrows")
def loadings_stretched_alike(
    check: Check, got: Drawing, expected: Drawing, scores: ndarray, loadings: ndarray, names: list[str]
) -> None:
    def drawn(arrows: ndarray, flips: list[ndarray] = FLIPS) -> bool:
        return any(are_drawn(tips, arrows * signs) for signs in flips)

    (columns, signs), tips = plane_shown(got, scores), arrow_tips(got)
    arrows = loadings[:, columns]
    if drawn(arrows, signs) or (columns != [0, 1] and drawn(loadings[:, :2])):
        return
    plot_biplot.blame("flipped_alone", drawn(arrows))
    plot_biplot.blame("lengths_ignored", drawn(directions(arrows)))
    plot_biplot.blame("arrows_from_columns", drawn(loadings.T[:, columns]))
    plot_biplot.blame("weighted_by_sdev", drawn(arrows * scores[:, columns].std(axis=0)))
    plot_biplot.blame("two_factors", are_drawn_by_two_factors(tips, arrows))
    check.that(
        False, "Each variable needs an arrow from the origin to its loadings on PC1 and PC2, all times the same factor."
    )


@plot_biplot.rule("frame")
def named_and_square(
    check: Check, got: Drawing, expected: Drawing, scores: ndarray, loadings: ndarray, names: list[str]
) -> None:
    written = " ".join(got.texts).casefold()
    check.that(all(name in written for name in names), "Write every variable's name beside its arrow.")
    plot_biplot.blame("unequal_scales", not got.equal_aspect)
    check.that(got.xlabel and got.ylabel, "Label both axes.")


@plot_biplot.alternative
def annotated_and_flipped(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    plt.plot(scores[:, 0], -scores[:, 1], ".")
    for name, (x, y) in zip(names, loadings[:, :2] * np.abs(scores).max(), strict=True):
        plt.annotate(name.title(), (0, 0), (x, -y), arrowprops={"arrowstyle": "<-"})
    plt.xlabel("PC1")
    plt.ylabel("PC2")
    plt.axis("equal")
    return plt.gcf()


@plot_biplot.alternative
def with_pandas_and_quiver(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    ax = pd.DataFrame(scores[:, :2], columns=["PC1", "PC2"]).plot.scatter("PC1", "PC2")
    ax.quiver(*np.zeros((2, len(names))), *loadings.T[:2], angles="xy", scale_units="xy", scale=0.25)
    for name, row in zip(names, 4 * loadings, strict=True):
        ax.text(row[0], row[1], name)
    ax.set_aspect(1)
    return ax


@plot_biplot.alternative
def strokes_with_a_legend(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    _, ax = plt.subplots(subplot_kw={"xlabel": "PC1", "ylabel": "PC2", "aspect": "equal"})
    ax.axhline(0)
    for row in scores:
        ax.plot(-row[0], -row[1], "k.")
    for name, row in zip(names, loadings, strict=True):
        ax.plot([0, -row[0]], [0, -row[1]], label=name)
    ax.legend()
    return ax


@plot_biplot.alternative
def with_patches(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    from matplotlib.patches import Arrow, ConnectionPatch, FancyArrowPatch

    _, ax = plt.subplots(subplot_kw={"xlabel": "PC1", "ylabel": "PC2", "box_aspect": 1})
    ax.set(xlim=(-20, 20), ylim=(-20, 20))
    ax.scatter(scores[:, 0], scores[:, 1])
    first, second, *others = 5 * loadings[:, :2]
    ax.add_patch(Arrow(0, 0, first[0], first[1]))
    ax.add_patch(ConnectionPatch((0, 0), second, "data"))
    for tip in others:
        ax.add_patch(FancyArrowPatch((0, 0), tip))
    for name, tip in zip(names, 5 * loadings[:, :2], strict=True):
        ax.annotate(name, tip, (3, 3), textcoords="offset points")
    return ax


@plot_biplot.mistake(
    "Your arrows are all equally long. Their lengths show how much each variable counts in this plane, "
    "so stretch them all by one factor."
)
def lengths_ignored(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows(scores[:, :2], 3 * directions(loadings[:, :2]), names)


@plot_biplot.mistake("You drew one arrow for each column of `loadings`, a component. A variable's arrow is its row.")
def arrows_from_columns(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows(scores[:, :2], 3 * loadings[:2].T, names)


@plot_biplot.mistake("You stretched the arrows by one factor across and another up, which turns them. Use one factor.")
def two_factors(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows(scores[:, :2], loadings[:, :2] * np.abs(scores[:, :2]).max(axis=0), names)


@plot_biplot.mistake(
    "You multiplied the loadings by the components' standard deviations. Those are the arrows of `scale=1`; "
    "beside plain scores, draw plain loadings.",
    (4, "Angles and correlations"),
)
def weighted_by_sdev(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows(scores[:, :2], loadings[:, :2] * scores[:, :2].std(axis=0), names)


@plot_biplot.mistake("Your arrows and points disagree in sign. Flip a component in both, or in neither.", SIGNS)
def flipped_alone(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows(scores[:, :2], loadings[:, :2] * [3, -3], names)


@plot_biplot.mistake("You drew PC2 and PC3. Python counts from zero, so PC1 is column 0.", SCORE_PLOT)
def counts_from_one(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows(scores[:, 1:3], 3 * loadings[:, 1:3], names)


@plot_biplot.mistake("You drew PC2 across and PC1 up. Swap them.", SCORE_PLOT)
def axes_swapped(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows(scores[:, [1, 0]], 3 * loadings[:, [1, 0]], names)


@plot_biplot.mistake(
    "You rescaled each column of scores, which changes the distances between observations. "
    "Draw the scores as they are, and stretch only the arrows."
)
def scores_rescaled(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows(scores[:, :2] / np.ptp(scores[:, :2], axis=0), loadings[:, :2], names)


@plot_biplot.mistake("Your axes have different scales, which bends angles and distances. Set the aspect to equal.")
def unequal_scales(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    ax = points_and_arrows(scores[:, :2], 3 * loadings[:, :2], names)
    ax.set_aspect("auto")
    return ax
