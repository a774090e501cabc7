"""The outlier map: each row's distance along the components against its distance from them."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter

from helpers.plots.canvas import axes, legend_below
from helpers.plots.components import require
from helpers.plots.labels import MovingLabels
from helpers.plots.points import marker_size, scatter, scatter_new
from helpers.plots.style import INK, VERMILION
from helpers.stats.inputs import true_or_false

MOST_NAMED = 12


def outlierplot(
    fit: Any, k: int, *, new: Any = None, level: float = 0.95, log: bool = False, ax: Axes | None = None
) -> Axes:
    """Plot each row's T² against its Q, and name the 12 rows that lie furthest beyond a limit.

    Args:
        fit: The result of `prcomp`.
        k: The number of components. T² is a row's distance along them, and Q its distance from them.
        new: Rows that took no part in the fit, to draw as hollow diamonds. They have a limit of their own for T².
        level: The share of normally distributed rows that stay below each limit.
        log: Use logarithmic axes, for when a few rows are much further out than the rest.
        ax: The matplotlib Axes to draw on. By default, a new figure is made.

    Returns:
        The Axes.

    >>> from helpers import datasets, prcomp
    >>> ax = outlierplot(prcomp(datasets.load_usarrests(), scale=True), 2)
    """
    require(fit, "distances", "prcomp")
    old, limits = fit.distances(k), fit.limits(k, level)
    added, new_limits = old.head(0) if new is None else fit.distances(k, new), fit.limits(k, level, new=True)
    log = true_or_false(log, "log")
    ax = axes(ax, (6.4, 4.4))
    scatter(ax, old.to_numpy(), None, marker_size(len(old)))[0].set(label="Fitted rows", clip_on=log)
    dashed: dict[str, Any] = {"linestyle": "--", "linewidth": 1, "color": VERMILION, "zorder": 1}
    ax.axhline(limits["Q"], label=f"{100 * level:g}% limits", **dashed)
    ax.axvline(limits["T2"], **dashed)
    if new is not None:
        scatter_new(ax, added.to_numpy()).set_clip_on(log)
        ax.axvline(new_limits["T2"], linestyle=":", linewidth=1, color=INK, label="T² limit for new rows")
    rows = pd.concat([old, added])
    _scale_axes(ax, np.vstack([rows, limits, limits if new is None else new_limits]), limits.to_numpy(), log)
    _name_the_furthest(ax, rows, limits, np.vstack([old / limits, added / new_limits]).max(axis=1))
    these = "PC1" if k == 1 else f"the first {k} components"
    ax.set(xlabel=f"T²: along {these}", ylabel=f"Q: away from {'it' if k == 1 else 'them'}")
    legend_below(ax)
    return ax


def _scale_axes(ax: Axes, points: np.ndarray, limits: np.ndarray, log: bool) -> None:
    low, high = np.zeros(2), 1.12 * points.max(axis=0)
    if log:
        # A row at the centre has no logarithm, and one near it would squeeze the rest into a corner.
        low = np.maximum(points.min(axis=0), 1e-4 * limits)
        room = (high / low) ** 0.06
        low, high = low / room, high * room
        ax.set(xscale="log", yscale="log")
        for axis in (ax.xaxis, ax.yaxis):
            axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))


def _name_the_furthest(ax: Axes, rows: pd.DataFrame, limits: pd.Series, times_the_limit: np.ndarray) -> None:
    labels, points = MovingLabels(ax), rows.to_numpy()
    labels.avoid_points(points[(points > 0).all(axis=1)])
    spaced = np.geomspace if ax.get_xscale() == "log" else np.linspace
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    labels.avoid_line(spaced((left, limits["Q"]), (right, limits["Q"]), 100))
    labels.avoid_line(spaced((limits["T2"], bottom), (limits["T2"], top), 100))
    for row in np.argsort(-times_the_limit, kind="stable")[:MOST_NAMED]:
        if times_the_limit[row] > 1:
            labels.add(str(rows.index[row]), points[row], clearance=1, fontsize=8.5)
