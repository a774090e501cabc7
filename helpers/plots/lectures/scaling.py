"""What stretching and rescaling do to a cloud and to its components."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.plots.style import BLUE, GREY, VERMILION


def stages(clouds: Mapping[str, ArrayLike], marked: int) -> None:
    """The same points at each stage of a transformation, under its title. One row is marked throughout."""
    _, axes = plt.subplots(1, len(clouds), figsize=(3.1 * len(clouds), 3.3))
    for ax, (title, cloud) in zip(axes, clouds.items(), strict=True):
        points = np.asarray(cloud)
        reach = 1.1 * np.linalg.norm(points, axis=1).max()
        ax.axhline(0, color=GREY, linewidth=0.7, zorder=0)
        ax.axvline(0, color=GREY, linewidth=0.7, zorder=0)
        ax.scatter(*points.T, s=16, color=BLUE, alpha=0.6, linewidths=0)
        ax.scatter(*points[marked], s=55, color=VERMILION, marker="D")
        ax.set(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal", title=title)
        ax.set(xlabel="first column", ylabel="second column")


def variances_and_loadings(variances: pd.Series, loadings: pd.Series, title: str) -> None:
    """Each variable's share of the total variance, beside its loading on PC1."""
    figure, (left, right) = plt.subplots(1, 2, figsize=(8, 2.8))
    shares = 100 * variances / variances.sum()
    left.bar_label(left.bar(shares.index, shares, color=GREY), fmt="%.1f")
    left.set(ylim=(0, 110), ylabel="share of the total variance (%)")
    right.bar_label(right.bar(loadings.index, loadings, color=BLUE), fmt="%.2f")
    right.set(ylim=(0, 1.1), ylabel="loading on PC1")
    figure.suptitle(title)


def pixel_map(values: ArrayLike, ax: Axes, title: str, ringed: tuple[int, int]) -> None:
    """One number for each pixel of an 8 × 8 picture, with a colour bar and a ring at one (row, column)."""
    picture = ax.imshow(np.reshape(values, (8, 8)), vmin=0)
    ax.scatter(*ringed[::-1], s=900, facecolors="none", edgecolors=VERMILION, linewidths=2, clip_on=False, zorder=3)
    ax.set(title=title, xticks=[], yticks=[])
    ax.figure.colorbar(picture, ax=ax, shrink=0.85)
