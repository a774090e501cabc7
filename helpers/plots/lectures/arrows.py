"""A biplot with one pair of axes, and how to read its arrows."""

from collections.abc import Mapping
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Arc

from helpers.plots.canvas import plane
from helpers.plots.labels import MovingLabels
from helpers.plots.style import BLUE, GREY, INK, MARKERS, VERMILION
from helpers.plots.variables import draw_arrows, with_room_for_names

INCHES = 4.4


def points_and_arrows(fit: Any, stretch: float, groups: pd.Series | None = None) -> Axes:
    """Plot the scores on PC1 and PC2, and the loadings times `stretch` as arrows on the same axes."""
    scores, tips = fit.x.to_numpy()[:, :2], stretch * fit.rotation.to_numpy()[:, :2]
    ax = plane(None, with_room_for_names(scores, tips, fit.rotation.index, INCHES), INCHES, margin=0.04)
    if groups is None:
        ax.scatter(scores[:, 0], scores[:, 1], s=20, color=BLUE, alpha=0.7, linewidths=0)
    else:
        for name, marker in zip(groups.unique(), MARKERS, strict=False):
            x, y = scores[groups == name].T
            ax.scatter(x, y, s=16, marker=marker, alpha=0.6, linewidths=0, label=name)
        ax.legend(loc="lower right", handletextpad=0)
    draw_arrows(ax, tips, fit.rotation.index, MovingLabels(ax), INK)
    shares = fit.explvar()
    ax.set(xlabel=f"PC1 ({shares['PC1']:.1f}%)", ylabel=f"PC2 ({shares['PC2']:.1f}%)")
    ax.set_title(f"Arrows are loadings × {stretch:g}")
    return ax


def drop_on_arrow(ax: Axes, fit: Any, row: int, variable: str) -> None:
    """Mark one row of a biplot, and its projection on the line of one variable's arrow."""
    point, arrow = fit.x.loc[row].to_numpy()[:2], fit.rotation.loc[variable].to_numpy()[:2]
    foot = (point @ arrow) / (arrow @ arrow) * arrow
    ax.axline((0, 0), tuple(arrow), color=GREY, linewidth=0.8, linestyle=":")
    ax.plot(*np.transpose([point, foot]), "o--", color=VERMILION, linewidth=1.2, zorder=4)
    ax.update_datalim([1.1 * foot])
    ax.annotate(f"woman {row}", point, xytext=(6, -3), textcoords="offset points", color=VERMILION)


def angle_between(pairs: Mapping[str, pd.DataFrame]) -> None:
    """Draw a panel for each table of two arrows (its rows), with their angle and its cosine in the title."""
    _, axes = plt.subplots(1, len(pairs), figsize=(4.4 * len(pairs), 2.8), sharey=True)
    for ax, (title, arrows) in zip(axes, pairs.items(), strict=True):
        tips = arrows.to_numpy()
        first, second = np.sort(np.degrees(np.arctan2(tips[:, 1], tips[:, 0])))
        ax.set(xlim=(-1.1, 1.6), ylim=(-0.1, 1.2), aspect="equal", xlabel="PC1")
        draw_arrows(ax, tips, arrows.index, MovingLabels(ax), INK)
        ax.add_patch(Arc((0, 0), 0.6, 0.6, theta1=first, theta2=second, color=VERMILION, linewidth=2))
        cosine = np.cos(np.radians(second - first))
        ax.set_title(f"{title}: {second - first:.0f}°, cosine {cosine:.2f}".replace("-", "−"))
    axes[0].set_ylabel("PC2")
