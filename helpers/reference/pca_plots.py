"""The plot questions of problem set 4: a scree plot and a biplot."""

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

SCREE = (4, "The scree plot")
BIPLOT = (4, "The biplot")
SCORE_PLOT = (4, "The score plot")
SIGNS = (2, "Signs are arbitrary")

ROUNDING = 0.006  # The eye forgives this much in a share or a loading.

# The scree plot


def sdevs(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {
        "7 components": (np.sort(rng.uniform(1.5, 9, 7))[::-1],),
        "5 whole numbers, two of them equal": (np.array([7, 4, 4, 2, 1]),),
    }


def bars_and_curve(bars: ndarray, curve: ndarray) -> Any:
    _, ax = plt.subplots()
    ax.bar(np.arange(1, len(bars) + 1), bars)
    ax.plot(np.arange(1, len(curve) + 1), curve, "o-")
    ax.set(xlabel="component", ylabel="proportion of variance")
    return ax


@Plot(cases=sdevs, see=SCREE, ban=READY_MADE)
def plot_scree(sdev: ndarray) -> Any:
    shares = sdev**2 / np.sum(sdev**2)
    return bars_and_curve(shares, shares.cumsum())


def shows(got: Drawing, heights: ndarray) -> bool:
    return any(got.passes_through(whole * heights, whole * ROUNDING) for whole in (1, 100))


def wrong_shares(sdev: ndarray) -> dict[str, ndarray]:
    return {
        "shares_of_sdev": sdev / sdev.sum(),
        "variances_not_shares": sdev**2,
        "sdev_not_shares": sdev,
        "smallest_first": sdev[::-1] ** 2 / np.sum(sdev**2),
    }


@plot_scree.rule("shares")
def shares_of_the_variance(check: Check, got: Drawing, expected: Drawing, sdev: ndarray) -> None:
    if shows(got, sdev**2 / np.sum(sdev**2)):
        return
    for mistake, heights in wrong_shares(sdev).items():
        plot_scree.blame(mistake, shows(got, heights))
    check.that(False, "Your figure does not show each component's share of the total variance, from PC1 on the left.")


@plot_scree.rule("cumulative")
def running_total(check: Check, got: Drawing, expected: Drawing, sdev: ndarray) -> None:
    shares = sdev**2 / np.sum(sdev**2)
    own = [heights for heights in wrong_shares(sdev).values() if shows(got, heights)]
    if any(shows(got, heights.cumsum()) for heights in [shares, shares.round(2), *own]):
        return
    plot_scree.blame("what_is_left", shows(got, 1 - shares.cumsum()))
    check.that(False, "Your figure does not show the running total of the shares, ending at 1 or 100%.")


@plot_scree.rule("labels")
def labelled_axes(check: Check, got: Drawing, expected: Drawing, sdev: ndarray) -> None:
    check.that(len(np.unique(got.points[:, 0])) >= len(sdev), "Your figure does not show every component.")
    plot_scree.blame("no_labels", not (got.xlabel and got.ylabel))


@plot_scree.alternative
def rounded_percentages_on_twin_axes(sdev: ndarray) -> Any:
    percent, names = 100 * sdev**2 / np.sum(sdev**2), [f"PC{j + 1}" for j in range(len(sdev))]
    plt.bar(names, percent.round())
    plt.xlabel("component")
    plt.ylabel("%")
    twin = plt.gca().twinx()
    twin.scatter(names, percent.cumsum() / 100)
    return twin


@plot_scree.alternative
def rounded_before_adding_up(sdev: ndarray) -> Any:
    shares = np.round(sdev**2 / np.sum(sdev**2), 2)
    return bars_and_curve(shares, shares.cumsum())


@plot_scree.alternative
def with_pandas(sdev: ndarray) -> Any:
    shares = pd.Series(sdev**2 / np.sum(sdev**2))
    ax = shares.plot.bar(xlabel="component", ylabel="share")
    return shares.cumsum().plot(ax=ax, secondary_y=True)


@plot_scree.alternative
def in_two_panels_from_zero(sdev: ndarray) -> Any:
    shares = sdev**2 / np.sum(sdev**2)
    figure, (top, bottom) = plt.subplots(2, sharex=True)
    for number, share in enumerate(shares, start=1):
        top.bar(number, share)
    bottom.fill_between(range(len(sdev) + 1), [0, *shares.cumsum()])
    bottom.set_xlabel("component")
    figure.supylabel("share")
    return figure


@plot_scree.alternative
def with_strokes_and_stairs(sdev: ndarray) -> Any:
    shares = sdev**2 / np.sum(sdev**2)
    plt.vlines(np.arange(len(sdev)), 0, shares)
    plt.stairs(shares.cumsum())
    plt.gca().set(xlabel="component", ylabel="share")
    return plt.gca()


@plot_scree.alternative
def stacked_in_an_inset(sdev: ndarray) -> Any:
    shares = sdev**2 / np.sum(sdev**2)
    _, ax = plt.subplots(subplot_kw={"xlabel": "component", "ylabel": "share"})
    ax.plot(shares)
    ax.inset_axes((0.5, 0.5, 0.4, 0.4)).bar(range(len(sdev)), shares, bottom=shares.cumsum() - shares)
    return ax


@plot_scree.mistake("You drew shares of the standard deviations. Square them first: only variances add up.")
def shares_of_sdev(sdev: ndarray) -> Any:
    return bars_and_curve(sdev / sdev.sum(), sdev.cumsum() / sdev.sum())


@plot_scree.mistake("You drew the variances themselves, as R does. Divide by their total to get shares.")
def variances_not_shares(sdev: ndarray) -> Any:
    return bars_and_curve(sdev**2, np.cumsum(sdev**2))


@plot_scree.mistake("You drew the standard deviations. Square them, and divide by the total of the squares.")
def sdev_not_shares(sdev: ndarray) -> Any:
    return bars_and_curve(sdev, sdev.cumsum())


@plot_scree.mistake("You drew the smallest component first. `sdev` is already in order, with PC1 at the start.")
def smallest_first(sdev: ndarray) -> Any:
    shares = sdev[::-1] ** 2 / np.sum(sdev**2)
    return bars_and_curve(shares, shares.cumsum())


@plot_scree.mistake("Your curve shows what is still unexplained. The cumulative share rises, and ends at 1.")
def what_is_left(sdev: ndarray) -> Any:
    shares = sdev**2 / np.sum(sdev**2)
    return bars_and_curve(shares, 1 - shares.cumsum())


@plot_scree.mistake("Label both axes, so that a reader can tell shares from variances.")
def no_labels(sdev: ndarray) -> Any:
    ax = bars_and_curve(sdev**2 / np.sum(sdev**2), np.cumsum(sdev**2) / np.sum(sdev**2))
    ax.set(xlabel="", ylabel="")
    return ax


# The biplot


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
