"""Reads what a figure shows, whichever call drew it."""

import math
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from helpers.checks.failures import CheckFailed
from helpers.checks.numbers import agree, brief


def is_drawing(value: Any) -> bool:
    """Whether this is a matplotlib figure, a part of one, or pyplot itself."""
    return _artist(value) is not None


def _artist(value: Any) -> Any:
    if "matplotlib.artist" not in sys.modules:
        return None
    if value is not None and value is sys.modules.get("matplotlib.pyplot"):
        return sys.modules["matplotlib.pyplot"].gcf()
    if isinstance(value, np.ndarray) and value.dtype == object:
        value = list(value.flat)
    first = value[0] if isinstance(value, list | tuple) and value else value
    if isinstance(first, np.ndarray) and first.dtype == object and first.size:
        first = first.flat[0]
    return first if isinstance(first, sys.modules["matplotlib.artist"].Artist) else None


def describe(value: Any) -> dict[str, Any]:
    """The whole figure that `value` belongs to, as plain data."""
    artist = _artist(value)
    panels = sorted(artist.figure.axes, key=lambda ax: ax is not artist)
    insets = [child for ax in panels for child in ax.child_axes if hasattr(child, "plot")]
    return {"drawing": [_describe_axes(ax) for ax in panels + insets]}


def _describe_axes(ax: Any) -> dict[str, Any]:
    legend = ax.get_legend()
    # By identity: until the axes have been rescaled to their data, all these transforms compare equal.
    horizontals = [line for line in ax.lines if line.get_transform() is ax.get_yaxis_transform()]
    verticals = [line for line in ax.lines if line.get_transform() is ax.get_xaxis_transform()]
    return {
        "xlabel": _label(ax, "x"),
        "ylabel": _label(ax, "y"),
        "xscale": ax.get_xscale(),
        "yscale": ax.get_yscale(),
        "equal_aspect": ax.get_aspect() == 1 or math.isclose(ax.get_box_aspect() or 0, ax.get_data_ratio()),
        "texts": [text.get_text() for text in [*ax.texts, *(legend.get_texts() if legend else [])]],
        "series": [np.asarray(xy, float) for xy in _series(ax, horizontals + verticals) if len(xy)],
        "horizontals": [float(line.get_ydata()[0]) for line in horizontals],
        "verticals": [float(line.get_xdata()[0]) for line in verticals],
        "images": [np.asarray(image.get_array(), float) for image in ax.images],
    }


def _label(ax: Any, axis: str) -> str:
    """The axis's own label, or else one that stands for it: on a twin, on a panel that shares it, or on the figure."""
    shared, place = getattr(ax, f"get_shared_{axis}_axes")(), ax.get_position(original=True).bounds
    kin = [other for other in ax.figure.axes if shared.joined(ax, other) or other.get_position(True).bounds == place]
    labels = [getattr(each, f"get_{axis}label")() for each in [ax, *kin]]
    return next(filter(None, labels), getattr(ax.figure, f"get_sup{axis}label")())


def _series(ax: Any, rules: list[Any]) -> Iterator[Any]:
    """Every set of points, curve, row of bars and arrow, as rows of (x, y)."""
    from matplotlib import collections, container, lines, patches, quiver, text

    for line in ax.lines:
        if isinstance(line, lines.AxLine):
            start = np.asarray(line.get_xy1(), float)
            yield [start, line.get_xy2() if line.get_slope() is None else start + (1, line.get_slope())]
        elif line not in rules:
            yield line.get_xydata()
    for group in ax.collections:
        if isinstance(group, quiver.Quiver):
            yield from ([(x, y), (x + u, y + v)] for x, y, u, v in np.broadcast(group.X, group.Y, group.U, group.V))
        elif isinstance(group, collections.LineCollection):
            yield from group.get_segments()
        elif isinstance(group, collections.PathCollection):
            yield group.get_offsets()
        elif isinstance(group, collections.PolyCollection) and group.get_transform() is ax.transData:
            yield from (outline.vertices for outline in group.get_paths())
    for bars in ax.containers:
        if isinstance(bars, container.BarContainer):
            across, sizes = int(bars.orientation == "horizontal"), np.asarray(bars.datavalues)
            yield [(bar.get_center()[across], size) for bar, size in zip(bars, sizes, strict=True)]
            if not across and any(bar.get_y() for bar in bars):  # Stacked bars show their tops too.
                yield [(bar.get_center()[0], bar.get_y() + bar.get_height()) for bar in bars]
    for patch in ax.patches:
        if isinstance(patch, patches.FancyArrow):  # It has no public getter for its ends.
            x, y, u, v = (getattr(patch, f"_{name}") for name in ("x", "y", "dx", "dy"))
            yield [(x, y), (x + u, y + v)]
        elif isinstance(patch, patches.Arrow):
            yield patch.get_patch_transform().transform([(0, 0), (1, 0)])
        elif isinstance(patch, patches.StepPatch):
            heights, edges, _ = patch.get_data()
            yield np.column_stack([(edges[:-1] + edges[1:]) / 2, heights])
        elif isinstance(patch, patches.ConnectionPatch):
            yield [patch.xy1, patch.xy2]
        elif isinstance(patch, patches.FancyArrowPatch):
            yield getattr(patch, "_posA_posB", None) or []
    yield from ([a.xyann, a.xy] for a in ax.texts if isinstance(a, text.Annotation) and a.arrow_patch is not None)


class Drawing:
    """What a student's figure shows. Labels and scales are those of the Axes that was returned."""

    def __init__(self, value: Any) -> None:
        description = describe(value) if is_drawing(value) else value
        if not (isinstance(description, dict) and description.get("drawing")):
            raise CheckFailed(f"Your function should return the Axes that it drew on, but it returns {brief(value)}.")
        panels = description["drawing"]
        self.xlabel: str = panels[0]["xlabel"].strip()
        self.ylabel: str = panels[0]["ylabel"].strip()
        self.xscale: str = panels[0]["xscale"]
        self.yscale: str = panels[0]["yscale"]
        self.equal_aspect = bool(panels[0]["equal_aspect"])
        self.texts: list[str] = [text for panel in panels for text in panel["texts"] if text]
        self.series: list[np.ndarray] = [np.asarray(xy, float) for panel in panels for xy in panel["series"]]
        self.horizontals: list[float] = [y for panel in panels for y in panel["horizontals"]]
        self.verticals: list[float] = [x for panel in panels for x in panel["verticals"]]
        self.images: list[np.ndarray] = [np.asarray(image) for panel in panels for image in panel["images"]]

    @property
    def points(self) -> np.ndarray:
        """Every point, corner, bar top and arrow end."""
        points = np.vstack([np.empty((0, 2)), *self.series])
        return points[np.isfinite(points).all(axis=1)]

    @property
    def segments(self) -> list[np.ndarray]:
        """The two ends of every arrow and straight stroke."""
        return [xy for xy in self.series if len(xy) == 2]

    def has_points(self, expected: Any) -> bool:
        """Whether each of these (x, y) is drawn, in any order and any style."""
        expected, drawn = np.atleast_2d(np.asarray(expected, float)), self.points
        slack = 1e-5 * np.abs(expected).max(axis=0) + 1e-9
        return all((np.abs(drawn - point) <= slack).all(axis=1).any() for point in expected)

    def passes_through(self, heights: Any, within: float) -> bool:
        """Whether these heights are drawn from left to right, by one call or by many, whatever else is drawn."""
        (x, y), reached = self.points.T, -np.inf
        for height in heights:
            reached = x[(x > reached) & (np.abs(y - height) <= within)].min(initial=np.inf)
        return bool(reached < np.inf)

    def has_heights(self, expected: Any) -> bool:
        """Whether one curve or row of bars has these heights from left to right, wherever it starts."""
        return any(agree(xy[np.argsort(xy[:, 0]), 1], np.asarray(expected, float)) for xy in self.series)
