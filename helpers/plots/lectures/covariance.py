"""Clouds beside their covariance matrices, and what a thin cloud does to a regression."""

from collections.abc import Mapping, Sequence
from string import ascii_uppercase
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from helpers.datasets import cloud
from helpers.plots.display import show
from helpers.plots.style import BLUE, GREY, INK, VERMILION


def _cross(ax: Axes, x: float = 0, y: float = 0) -> None:
    ax.axvline(x, color=GREY, linewidth=0.7, zorder=0)
    ax.axhline(y, color=GREY, linewidth=0.7, zorder=0)


def _panel(ax: Axes, title: str, points: pd.DataFrame, reach: float) -> None:
    _cross(ax)
    ax.scatter(points.iloc[:, 0], points.iloc[:, 1], s=10, color=BLUE, alpha=0.6, linewidths=0)
    ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", xlabel="first variable", title=title)
    ax.set(xticks=[-5, 0, 5], yticks=[-5, 0, 5])


def clouds_in_a_row(clouds: Mapping[str, pd.DataFrame], reach: float = 8) -> None:
    """One panel for each cloud, under its title, all on the same scale."""
    side = min(3.2, 10.5 / len(clouds))
    _, axes = plt.subplots(1, len(clouds), figsize=(side * len(clouds), side + 0.5), sharey=True, squeeze=False)
    for ax, (title, points) in zip(axes[0], clouds.items(), strict=True):
        _panel(ax, title, points, reach)
    axes[0, 0].set_ylabel("second variable")


def clouds_with_matrices(*matrices: Any) -> None:
    """A cloud for each 2 × 2 covariance matrix, with the matrix as its title."""
    titles = ["S = [{:g}  {:g};  {:g}  {:g}]".format(*np.ravel(S)).replace("-", "−") for S in matrices]
    clouds_in_a_row({title: cloud(S) for title, S in zip(titles, matrices, strict=True)})


def shuffled_clouds(matrices: Sequence[Any]) -> dict[str, pd.DataFrame]:
    """A cloud for each covariance matrix, lettered in a fixed order that is not theirs."""
    order = np.random.RandomState(2).permutation(len(matrices))
    return {ascii_uppercase[place]: cloud(matrices[which], seed=place) for place, which in enumerate(order)}


def show_lettered_clouds(matrices: Sequence[Any]) -> None:
    """The shuffled clouds, three to a row. The alt text gives what the eye would measure, and leaves the matching."""
    clouds = shuffled_clouds(matrices)
    rows = -(-len(clouds) // 3)
    _, axes = plt.subplots(rows, 3, figsize=(6.6, 2.6 * rows), sharey=True, squeeze=False, layout="constrained")
    for ax, (letter, points) in zip(axes.flat, clouds.items(), strict=False):
        _panel(ax, letter, points, reach=10)
    for ax in axes.flat[len(clouds) :]:
        ax.remove()
    for ax in axes[:, 0]:
        ax.set_ylabel("second variable")
    show(" ".join(_measured(letter, points.to_numpy()) for letter, points in clouds.items()))


def _measured(letter: str, points: np.ndarray) -> str:
    across, up = np.ptp(points, axis=0)
    return (
        f"Cloud {letter} spans {across:.0f} across and {up:.0f} up, "
        f"with {np.mean(points.prod(axis=1) > 0):.0%} of its points at the top right or bottom left."
    )


def products_of_deviations(points: pd.DataFrame, ax: Axes) -> None:
    """Each point with the rectangle between it and the mean, coloured by the sign of its product."""
    mean = points.mean().to_numpy()
    _cross(ax, *mean)
    deviations = points.to_numpy() - mean
    for sign, colour, marker, label in [(1, BLUE, "o", "positive"), (-1, VERMILION, "s", "negative")]:
        chosen = deviations[np.sign(deviations.prod(axis=1)) == sign]
        for across, up in chosen:
            ax.add_patch(Rectangle(tuple(mean), across, up, color=colour, alpha=0.09, linewidth=0))
        x, y = (mean + chosen).T
        ax.scatter(x, y, s=20, color=colour, marker=marker, label=label, zorder=3)
    ax.set(xlabel=points.columns[0], ylabel=points.columns[1], aspect="equal")
    ax.set_title(f"covariance {points.cov().iloc[0, 1]:.2f}")


def predictors_and_slopes(predictors: pd.DataFrame, slopes: np.ndarray, truth: Sequence[float]) -> None:
    """Two predictors, beside the pairs of slopes (one column for each study) that were estimated from them."""
    _, (left, right) = plt.subplots(1, 2, figsize=(8, 3.1))
    left.scatter(*predictors.to_numpy().T, s=20, color=INK)
    left.set(xlim=(-3, 3), ylim=(-3, 3), aspect="equal", xlabel="first predictor", ylabel="second predictor")
    left.set_title(f"The predictors: r = {abs(predictors.corr().iloc[0, 1]):.2f}")
    _cross(right)
    right.scatter(slopes[0], slopes[1], s=10, color=BLUE, alpha=0.5, linewidths=0, label="one study")
    right.scatter(truth[0], truth[1], s=70, color=VERMILION, marker="X", edgecolors="white", label="the truth")
    right.set(xlim=(-4, 6), ylim=(-4, 6), aspect="equal", xlabel="first slope", ylabel="second slope")
    right.set_title(f"The slopes: standard deviation {slopes[0].std(ddof=1):.2f}")
    right.legend(loc="upper right")
