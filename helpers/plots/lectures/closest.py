"""Components as a rotation of the cloud, and as the line and the plane that lie closest to it."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection

from helpers.plots.canvas import colour_scale
from helpers.plots.lectures.projection import component_arrows
from helpers.plots.style import BLUE, GREEN, GREY, INK, SKY


def before_and_after(points: pd.DataFrame, fit: Any, ringed: int, boxed: int) -> None:
    """Two columns beside their scores, with the same two rows marked in both."""
    _, axes = plt.subplots(1, 2, figsize=(8.4, 3.5))
    views = [(points, fit.rotation, "Before: measurements"), (fit.x, np.eye(2), "After: scores")]
    for ax, (table, loadings, title) in zip(axes, views, strict=True):
        component_arrows(table, fit.sdev.to_numpy() ** 2, loadings, ax)
        for row, marker, colour in [(ringed, "o", INK), (boxed, "s", GREEN)]:
            ax.scatter(*table.loc[row], s=110, marker=marker, facecolors="none", edgecolors=colour, linewidths=1.8)
        ax.set_title(title)
        for limits in (ax.set_xlim, ax.set_ylim):  # Room for the arrows' names.
            limits(np.add(limits(), (-1.5, 1.5)))


def misses(points: pd.DataFrame, fitted: dict[str, pd.DataFrame]) -> None:
    """One panel for each straight line, with a stroke from every point to its fitted point on that line."""
    _, axes = plt.subplots(1, len(fitted), figsize=(4.2 * len(fitted), 3.1), sharex=True, sharey=True)
    for ax, (title, feet) in zip(axes, fitted.items(), strict=True):
        ax.add_collection(LineCollection(list(np.stack([points, feet], axis=1)), colors=GREY, linewidths=0.9))
        ax.plot(*feet.sort_values(points.columns[0]).to_numpy().T, "o-", color=BLUE, markersize=3, linewidth=1.2)
        ax.scatter(*points.to_numpy().T, s=18, color=INK, zorder=3)
        ax.set(xlabel=points.columns[0], title=title, aspect="equal")
    axes[0].set_ylabel(points.columns[1])


def closest_plane(points: pd.DataFrame, fit: Any) -> None:
    """Draw three columns with the plane of PC1 and PC2, and beside them that plane seen from its edge."""
    loadings, scores = fit.rotation.to_numpy(), fit.x.to_numpy()
    grid = np.meshgrid(*(1.1 * np.array([scores[:, m].min(), scores[:, m].max()]) for m in (0, 1)))
    sheet = np.stack(grid, axis=-1) @ loadings[:, :2].T + points.mean().to_numpy()
    level = np.cross(loadings[:, 2], (0, 0, 1))
    figure = plt.figure(figsize=(9, 3.4))
    space: Any = figure.add_subplot(1, 2, 1, projection="3d", proj_type="ortho", computed_zorder=False)
    space.plot_surface(*np.moveaxis(sheet, -1, 0), color=SKY, alpha=0.3, edgecolor=BLUE, linewidth=0.6, shade=False)
    space.scatter(*points.to_numpy().T, s=16, color=INK, depthshade=False)
    space.set(xlabel=points.columns[0], ylabel=points.columns[1], zlabel=points.columns[2])
    space.set_title("The plane of PC1 and PC2")
    space.locator_params(nbins=3)
    space.view_init(18, np.degrees(np.arctan2(level[1], level[0])) + 55)

    edge = figure.add_subplot(1, 2, 2)
    edge.plot(grid[0][0], [0, 0], color=SKY, linewidth=3, label="the plane")
    edge.scatter(scores[:, 0], scores[:, 2], s=16, color=INK, zorder=3)
    reach = np.ptp(scores[:, 0]) / 4
    edge.set(ylim=(-reach, reach), aspect="equal", xlabel="PC1", ylabel="PC3: distance from the plane")
    edge.set_title("The same plane, from its edge")
    edge.legend()


def along_a_curve(points: pd.DataFrame, fit: Any, position: np.ndarray) -> None:
    """Draw points on a curve with the line of PC1, and beside them each score against the position on the curve."""
    _, (left, right) = plt.subplots(1, 2, figsize=(8.4, 3), width_ratios=[2, 3])
    left.scatter(*points.to_numpy().T, s=14, c=position, cmap=colour_scale())
    left.axline(tuple(fit.center), tuple(fit.center + fit.rotation["PC1"]), color=INK, linewidth=1.2)
    left.set(xlabel=points.columns[0], ylabel=points.columns[1], aspect="equal")
    left.set_title(f"PC1 (the line) explains {fit.explvar()['PC1']:.0f}%")
    right.scatter(position, fit.x["PC1"], s=14, c=position, cmap=colour_scale())
    right.set(xlabel="position along the curve", ylabel="score on PC1", title="One score, several places")
