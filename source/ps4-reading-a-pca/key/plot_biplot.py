"""The biplot."""

from itertools import combinations
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import (
    READY_MADE,
    AllOf,
    AnyOf,
    Arrows,
    AxisLabels,
    Names,
    Plot,
    Points,
    Requirement,
    SameScale,
    uncorrelated,
)
from helpers.reference import plots
from helpers.reference.plots import points_and_arrows

from .sections import BIPLOT, SCORE_PLOT, SIGNS


def analyses(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for rows, names in [(30, ["nitrate", "oxygen", "silt", "depth", "flow"]), (12, ["wing", "beak", "tail"])]:
        while True:
            scores = uncorrelated(rng, rows, [12, 7.5, 3, 1.4, 0.5][: len(names)])
            loadings = np.linalg.qr(rng.normal(size=(len(names), len(names))))[0]
            if is_easy_to_draw(scores[:, :2], loadings[:, :2]):
                break
        cases[f"{rows} observations of {len(names)} variables"] = (scores, loadings, names)
    return cases


def is_easy_to_draw(points: ndarray, arrows: ndarray) -> bool:
    """Whether the arrows lie well apart, and stay inside the cloud when the longest is stretched to its size."""
    tips = arrows * np.abs(points).max() / np.abs(arrows).max()
    inside = (tips > 1.05 * points.min(axis=0)).all() and (tips < 1.05 * points.max(axis=0)).all()
    apart = min(np.linalg.norm(one - other) for one, other in combinations(arrows, 2)) > 0.4
    return bool(inside and apart and np.abs(arrows).min() > 0.1 and np.ptp(np.linalg.norm(arrows, axis=1)) > 0.2)


EXAMPLE = (
    np.array([[8.0, 5, 1], [7, -6, -1], [-7, 6, -2], [-8, -5, 2], [4, 0, 3], [-3, 2, 0], [-1, -2, -3]]),
    np.array([[14, 2, 5], [-5, 10, 10], [-2, -11, 10]]) / 15,
    ["width", "height", "mass"],
)


plot_biplot = Plot(cases=analyses, examples=[EXAMPLE], see=BIPLOT, ban=READY_MADE, right=plots.plot_biplot)


def directions(arrows: ndarray) -> ndarray:
    return arrows / np.linalg.norm(arrows, axis=1, keepdims=True)


def stretched(tips: ndarray, signs_of: ndarray | None = None) -> Arrows:
    return Arrows((0, 0), tips, stretch="all", flips=True, signs_of=signs_of)


@plot_biplot.must_show("points")
def first_two_scores(scores: ndarray, loadings: ndarray, names: list[str]) -> list[Requirement]:
    plane = scores[:, :2]
    sizes = [np.ptp(plane, axis=0), np.abs(plane).max(axis=0), plane.std(axis=0), plane.std(axis=0, ddof=1)]
    return [
        Requirement(
            Points(plane, flips=True),
            "Your figure should have a marker for every row of `scores`, with PC1 across and PC2 up.",
            {
                "counts_from_one": Points(scores[:, 1:3], flips=True),
                "axes_swapped": Points(plane[:, ::-1], flips=True),
                "scores_rescaled": AnyOf([Points(plane / size) for size in sizes]),
                "two_rows": Points(scores[:2].T),
                "rotated_again": Points((scores @ loadings)[:, :2]),
            },
        )
    ]


@plot_biplot.must_show("arrows")
def loadings_stretched_alike(scores: ndarray, loadings: ndarray, names: list[str]) -> list[Requirement]:
    plane, tips = scores[:, :2], loadings[:, :2]
    same_mistake = [AllOf([Points(scores[:, k], flips=True), stretched(loadings[:, k])]) for k in ([1, 2], [1, 0])]
    return [
        Requirement(
            AnyOf([stretched(tips, signs_of=plane), *same_mistake]),
            "Each variable needs an arrow from the origin to its loadings on PC1 and PC2, all times the same factor.",
            {
                "flipped_alone": stretched(tips),
                "lengths_ignored": stretched(directions(tips)),
                "arrows_from_columns": stretched(loadings[:2].T),
                "arrows_counted_from_one": stretched(loadings[:, 1:3]),
                "arrows_swapped": stretched(tips[:, ::-1]),
                "weighted_by_sdev": stretched(tips * plane.std(axis=0)),
                "two_factors": Arrows((0, 0), tips, stretch="each axis"),
            },
        )
    ]


@plot_biplot.must_show("frame")
def named_and_square(scores: ndarray, loadings: ndarray, names: list[str]) -> list[Requirement]:
    labels = AxisLabels(r"\b(pc)?1\b|first", r"\b(pc)?2\b|second")
    return [
        Requirement(Names(names, stretched(loadings[:, :2]))),
        Requirement(SameScale()),
        Requirement(AnyOf([labels, AllOf([Points(scores[:, [1, 0]], flips=True), AxisLabels()])])),
    ]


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


@plot_biplot.mistake("You drew `scores[0]` against `scores[1]`, two observations. A component is a column.", SCORE_PLOT)
def two_rows(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows(scores[:2].T, 3 * loadings[:, :2], names)


@plot_biplot.mistake("You multiplied the scores by the loadings. They are rotated already: draw them as they are.")
def rotated_again(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows((scores @ loadings)[:, :2], 3 * loadings[:, :2], names)


@plot_biplot.mistake("Your arrows show the loadings on PC2 and PC3. Python counts from zero, so PC1 is column 0.")
def arrows_counted_from_one(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows(scores[:, :2], 3 * loadings[:, 1:3], names)


@plot_biplot.mistake("Your arrows have the loading on PC2 across and that on PC1 up. Swap them.")
def arrows_swapped(scores: ndarray, loadings: ndarray, names: list[str]) -> Any:
    return points_and_arrows(scores[:, :2], 3 * loadings[:, [1, 0]], names)
