"""The rows of a data set as points: their groups, their names, and the ones to single out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection

from helpers.plots.canvas import colour_bar, colour_scale, legend_beside
from helpers.plots.labels import MovingLabels
from helpers.plots.style import BLUE, INK, MARKERS, PALETTE, VERMILION
from helpers.stats.inputs import checked_level

NAMED_BY_DEFAULT = 60
MOST_LABELS = 300
GROUP_COLOURS = (*PALETTE, "#882255", "#999933")

# At one nominal size a square looks heavier than a disc, and a triangle or cross lighter.
EQUAL_WEIGHT = {"o": 1.0, "s": 0.85, "D": 0.75, "*": 2.2}


@dataclass(frozen=True)
class PointOptions:
    groups: pd.Series | None
    names: list[str]
    highlighted: np.ndarray

    @classmethod
    def of(cls, rows: pd.Index, groups: Any, labels: Any, highlight: Any) -> "PointOptions":
        """Check the options, before anything is drawn."""
        highlighted = _highlighted(rows, highlight)
        names = _names(rows, labels)
        if labels is not False:
            names = [name or (str(row) if on else "") for name, row, on in zip(names, rows, highlighted, strict=True)]
        if sum(map(bool, names)) > MOST_LABELS:
            raise ValueError(
                f"At most {MOST_LABELS} points can be labelled. Use groups=, or highlight= for a few rows."
            )
        return cls(checked_groups(rows, groups), names, highlighted)

    @property
    def crowded(self) -> bool:
        return sum(map(bool, self.names)) > 25

    @property
    def inches(self) -> float:
        """How wide a new plot should be to hold these points and their names."""
        return 6.8 if self.crowded else 5.4

    @property
    def key_inches(self) -> float:
        return 0 if self.groups is None else 1.2

    def draw(self, ax: Axes, xy: np.ndarray, labels: MovingLabels, also_in_key: Sequence[Artist] = ()) -> None:
        size = 16 if self.crowded else marker_size(len(xy))
        drawn = scatter(ax, xy, self.groups, size)
        title = None if self.groups is None or self.groups.name is None else str(self.groups.name)
        if self.groups is not None and not is_measurement(self.groups):
            legend_beside(ax, [*drawn, *also_in_key], title)
        else:
            if self.groups is not None:
                colour_bar(ax, drawn[0], title)
            if also_in_key:
                legend_beside(ax, also_in_key)
        if self.highlighted.any():
            ring = VERMILION if self.groups is None else INK
            x, y = xy[self.highlighted].T
            ax.scatter(x, y, s=90, facecolors="none", edgecolors=ring, linewidths=1.6, zorder=4)
        labels.avoid_points(xy)
        roomy = ax.bbox.width / ax.figure.dpi > 4
        fontsize = 8.5 if not self.crowded else 7.5 if roomy else 6
        for row in np.argsort(~self.highlighted, kind="stable"):
            if self.names[row] and self.highlighted[row]:
                labels.add(self.names[row], xy[row], clearance=3, fontsize=9, fontweight="bold", color=INK)
            elif self.names[row]:
                labels.add(self.names[row], xy[row], fontsize=fontsize, color="#444444")


def scatter(ax: Axes, xy: np.ndarray, groups: pd.Series | None, size: float) -> list[PathCollection]:
    """Draw the points, with a colour and a marker for each group, or on a colour scale for a measurement."""
    look: dict[str, Any] = {"s": size, "edgecolors": "white", "linewidths": 0.4 if size > 12 else 0.15, "zorder": 2}
    x, y = xy.T
    if groups is None:
        return [ax.scatter(x, y, color=BLUE, **look)]
    if is_measurement(groups):
        return [ax.scatter(x, y, c=groups.to_numpy(dtype=float), cmap=colour_scale(), **look)]
    levels = pd.Categorical(groups).remove_unused_categories()
    drawn = []
    for code, level in enumerate(levels.categories):
        member = levels.codes == code
        marker = MARKERS[code]
        look.update(color=GROUP_COLOURS[code], marker=marker, s=size * EQUAL_WEIGHT.get(marker, 1.3), label=str(level))
        drawn.append(ax.scatter(x[member], y[member], **look))
    return drawn


def scatter_new(ax: Axes, xy: np.ndarray) -> PathCollection:
    """Draw rows that took no part in the fit, as hollow diamonds."""
    size = 1.2 * marker_size(len(xy))
    x, y = xy.T
    return ax.scatter(x, y, s=size, marker="D", facecolors="none", edgecolors=INK, zorder=3, label="New rows")


def marker_size(count: int) -> float:
    return 34 if count <= 60 else 24 if count <= 400 else 12


def is_measurement(groups: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(groups) and groups.nunique() > len(MARKERS)


def checked_groups(rows: pd.Index, groups: Any) -> pd.Series | None:
    if groups is None:
        return None
    values = _one_per_row(rows, groups, "groups")
    if values.isna().any():
        raise ValueError("groups has missing values. Give those rows a group of their own, such as 'unknown'.")
    if values.nunique() > len(MARKERS) and not is_measurement(values):
        raise ValueError(f"At most {len(MARKERS)} groups can be told apart; got {values.nunique()}. Merge some.")
    return values


def _one_per_row(rows: pd.Index, values: Any, argument: str) -> pd.Series:
    if np.ndim(values) != 1:
        raise ValueError(f"{argument} must hold one value for each row, such as a column of the data: data['name'].")
    series = pd.Series(values)
    # Rows 0, 1, 2 … may have come from an array, and then say nothing about which row is which.
    identified = isinstance(values, pd.Series) and not rows.equals(pd.RangeIndex(len(rows)))
    # Row names that repeat, or that are these very values, are no ids to look the values up by.
    identified = identified and not np.array_equal(rows, series)
    if identified and rows.is_unique and series.index.is_unique and rows.isin(series.index).all():
        return series.loc[rows]
    if len(series) != len(rows):
        raise ValueError(f"{argument} has {len(series)} values, but there are {len(rows)} rows.")
    return series


def has_few_names(rows: pd.Index) -> bool:
    return len(rows) <= NAMED_BY_DEFAULT and not pd.api.types.is_numeric_dtype(rows)


def _names(rows: pd.Index, labels: Any) -> list[str]:
    if labels is None:
        labels = has_few_names(rows)
    if isinstance(labels, bool | np.bool_):
        return [str(row) if labels else "" for row in rows]
    return ["" if pd.isna(name) else str(name) for name in _one_per_row(rows, labels, "labels")]


def _highlighted(rows: pd.Index, highlight: Any) -> np.ndarray:
    wanted = [] if highlight is None else list(highlight) if pd.api.types.is_list_like(highlight) else [highlight]
    for row in wanted:
        if isinstance(row, bool | np.bool_) or row not in rows:
            raise ValueError(f"highlight takes rows' names, such as {rows.tolist()[0]!r}; there is no row {row!r}.")
    return rows.isin(wanted)


def group_ellipses(xy: np.ndarray, groups: pd.Series | None, share: bool | float) -> dict[int, np.ndarray]:
    """An outline for each group of three points or more, by its place in the legend. Without groups, one for all."""
    if share is False:
        return {}
    level = 0.95 if share is True else checked_level(share, "ellipses")
    if groups is None or is_measurement(groups):
        codes = np.zeros(len(xy), dtype=int)
    else:
        codes = pd.Categorical(groups).remove_unused_categories().codes
    return {code: outline(xy[codes == code], level) for code, size in enumerate(np.bincount(codes)) if size >= 3}


def outline(xy: np.ndarray, level: float) -> np.ndarray:
    """Return points on the ellipse that would hold the share `level` of these points, if they were normal."""
    variances, directions = np.linalg.eigh(np.cov(xy.T))
    radius = np.sqrt(-2 * np.log(1 - level))  # the root of the χ² quantile, with 2 degrees of freedom
    angles = np.linspace(0, 2 * np.pi, 121)
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return xy.mean(axis=0) + circle * np.sqrt(variances.clip(0)) @ directions.T
