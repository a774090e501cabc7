"""Components as a rotation of the cloud, and as the line and the plane that lie closest to it."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection

from helpers.plots.lectures.projection import component_arrows
from helpers.plots.style import BLUE, GREEN, GREY, INK, SKY


def before_and_after(points: pd.DataFrame, fit: Any, ringed: int, boxed: int) -> None:
    """Two columns beside their scores, with the same two rows marked in both."""
    _, axes = plt.subplots(1, 2, figsize=(8.4, 4.2))
    views = [(points, fit.rotation, "Before: measurements"), (fit.x, np.eye(2), "After: scores")]
    for ax, (table, loadings, title) in zip(axes, views, strict=True):
        component_arrows(table, fit.sdev.to_numpy() ** 2, loadings, ax)
        for row, marker, colour in [(ringed, "o", INK), (boxed, "s", GREEN)]:
            ax.scatter(*table.loc[row], s=110, marker=marker, facecolors="none", edgecolors=colour, linewidths=1.8)
        ax.set_title(title)
        for limits in (ax.set_xlim, ax.set_ylim):  # Room for the arrows' names.
            limits(np.add(limits(), (-1.5, 1.5)))


def misses(points: pd.DataFrame, fitted: dict[str, pd.DataFrame]) -> None:
    """One panel for each straight line, with a stroke from every point to its stand-in on that line."""
    _, axes = plt.subplots(1, len(fitted), figsize=(4.2 * len(fitted), 3.9), sharex=True, sharey=True)
    for ax, (title, feet) in zip(axes, fitted.items(), strict=True):
        ax.add_collection(LineCollection(list(np.stack([points, feet], axis=1)), colors=GREY, linewidths=0.9))
        ax.plot(*feet.sort_values(points.columns[0]).to_numpy().T, "o-", color=BLUE, markersize=3, linewidth=1.2)
        ax.scatter(*points.to_numpy().T, s=18, color=INK, zorder=3)
        ax.set(xlabel=points.columns[0], title=title, aspect="equal")
    axes[0].set_ylabel(points.columns[1])


def closest_plane(points: pd.DataFrame, fit: Any) -> None:
    """Three columns with the plane of PC1 and PC2, seen from the front and along the plane."""
    loadings, scores = fit.rotation.to_numpy(), fit.x.to_numpy()
    grid = np.meshgrid(*(1.1 * np.array([scores[:, j].min(), scores[:, j].max()]) for j in (0, 1)))
    sheet = np.stack(grid, axis=-1) @ loadings[:, :2].T + points.mean().to_numpy()
    level = np.cross(loadings[:, 2], (0, 0, 1))
    edge_on = np.degrees(np.arctan2(level[1], level[0]))
    panels = {"projection": "3d", "proj_type": "ortho", "computed_zorder": False}
    _, axes = plt.subplots(1, 2, figsize=(9, 4.2), subplot_kw=panels)
    views = [("From the front", 18, edge_on + 65), ("Along the plane", 0, edge_on)]
    for ax, (title, elevation, azimuth) in zip(axes, views, strict=True):
        ax.plot_surface(*np.moveaxis(sheet, -1, 0), color=SKY, alpha=0.3, edgecolor=BLUE, linewidth=0.6, shade=False)
        ax.scatter(*points.to_numpy().T, s=16, color=INK, depthshade=False)
        ax.set(xlabel=points.columns[0], ylabel=points.columns[1], zlabel=points.columns[2], title=title)
        ax.set_box_aspect([np.ptp(limits) for limits in (ax.get_xlim(), ax.get_ylim(), ax.get_zlim())], zoom=0.92)
        ax.locator_params(nbins=3)
        ax.view_init(elevation, azimuth)
