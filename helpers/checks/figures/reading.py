"""Reads what a figure shows, whichever call drew it."""

import io
import math
import sys
import warnings
from contextlib import redirect_stderr
from functools import cached_property
from typing import Any

import numpy as np

from helpers.checks.failures import CheckFailed
from helpers.checks.figures.panels import Panel, overlaid, read_panels
from helpers.checks.numbers import kind_of

LABEL_NAMES = ("set_xlabel", "set_ylabel", "xlabel", "ylabel")


def is_drawing(value: Any) -> bool:
    """Return whether this is a matplotlib figure, a part of one, or pyplot itself."""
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
    """Return the whole figure that `value` belongs to, as plain data."""
    from helpers.checks.figures.artists import legend_entries

    artist = _artist(value)
    panels = sorted(artist.figure.axes, key=lambda ax: ax is not artist)
    insets = [child for ax in panels for child in ax.child_axes if hasattr(child, "plot")]
    # matplotlib remarks on odd limits as it settles them, and nbgrader fails a test that writes to stderr.
    with warnings.catch_warnings(action="ignore"), redirect_stderr(io.StringIO()):
        return {"drawing": [_describe_axes(ax) for ax in panels + insets], "legend": legend_entries(artist.figure)}


def _describe_axes(ax: Any) -> dict[str, Any]:
    from helpers.checks.figures.artists import marks_of, words_of

    ax.get_xlim()  # Settles the automatic limits, which the aspect may then widen.
    ax.apply_aspect()
    return {
        "marks": marks_of(ax),
        "words": words_of(ax),
        "xlabel": _label(ax, "x"),
        "ylabel": _label(ax, "y"),
        "label_assigned": any(isinstance(vars(ax).get(name), str) for name in LABEL_NAMES),
        "xscale": ax.get_xscale(),
        "yscale": ax.get_yscale(),
        "equal_aspect": _has_equal_aspect(ax),
        "limits": np.column_stack([ax.get_xlim(), ax.get_ylim()]),
        "box": ax.get_position().get_points(),
        "column": min(map(id, ax.get_shared_x_axes().get_siblings(ax))),
        "ticks": _written_ticks(ax.xaxis),
        "images": [np.asarray(image.get_array(), float) for image in ax.images],
    }


def _has_equal_aspect(ax: Any) -> bool:
    if ax.get_aspect() != "auto":
        return bool(ax.get_aspect() == 1)
    # Automatic limits in a box of any shape agree only by chance.
    on_purpose = ax.get_box_aspect() or not (ax.get_autoscalex_on() or ax.get_autoscaley_on())
    return bool(on_purpose and math.isclose(ax.bbox.height / ax.bbox.width, ax.get_data_ratio(), rel_tol=0.02))


def _label(ax: Any, axis: str) -> str:
    """Return the axis's own label, or else that of a twin, of a panel that shares the axis, or of the figure."""
    from helpers.checks.figures.artists import is_legible

    shared, place = getattr(ax, f"get_shared_{axis}_axes")(), ax.get_position(original=True).bounds
    kin = [other for other in ax.figure.axes if shared.joined(ax, other) or other.get_position(True).bounds == place]
    rulers = [getattr(each, f"{axis}axis") for each in [ax, *kin] if each.axison]
    labels = [each.label.get_text().strip() for each in rulers if each.get_visible() and is_legible(ax, each.label)]
    return next(filter(None, labels), getattr(ax.figure, f"get_sup{axis}label")().strip())


def _written_ticks(axis: Any) -> list[tuple[float, str]]:
    """Return the ticks' places and labels, where the labels are not matplotlib's own numbers."""
    from matplotlib import category, ticker

    formatter = axis.get_major_formatter()
    if not isinstance(formatter, ticker.FixedFormatter | ticker.FuncFormatter | category.StrCategoryFormatter):
        return []
    places = axis.get_majorticklocs()
    return [(float(x), str(label)) for x, label in zip(places, formatter.format_ticks(places), strict=True)]


class Drawing:
    """What a student's figure shows. Labels and scales are those of the Axes that was returned."""

    def __init__(self, value: Any) -> None:
        description = describe(value) if is_drawing(value) else value
        if not (isinstance(description, dict) and description.get("drawing")):
            raise CheckFailed(f"Your function should return the Axes that it drew on, but it returns {kind_of(value)}.")
        self.panels = read_panels(description)
        returned, marks = self.panels[0], [mark for panel in self.panels for mark in panel.marks if mark.inked]
        self.xlabel, self.ylabel = returned.xlabel, returned.ylabel
        self.xscale, self.yscale, self.equal_aspect = returned.xscale, returned.yscale, returned.equal_aspect
        self.legend: list[str] = [text for text, _ in description["legend"]]
        self.texts: list[str] = [text for panel in self.panels for text, _ in panel.words] + self.legend
        self.series: list[np.ndarray] = [
            mark.xy if mark.through is None else mark.through
            for mark in marks
            if mark.horizontal is None and mark.vertical is None
        ]

    @cached_property
    def main(self) -> Panel:
        """The panel that holds the data, with whatever is drawn over it on twin axes, as it appears there."""
        return overlaid(self.panels)

    @property
    def points(self) -> np.ndarray:
        """Every point, corner, bar top and arrow end."""
        points = np.vstack([np.empty((0, 2)), *self.series])
        return points[np.isfinite(points).all(axis=1)]

    def has_points(self, expected: Any) -> bool:
        """Return whether each of these (x, y) is drawn, in any order and any style."""
        expected, drawn = np.atleast_2d(np.asarray(expected, float)), self.points
        slack = 1e-5 * np.abs(expected).max(axis=0) + 1e-9
        return all((np.abs(drawn - point) <= slack).all(axis=1).any() for point in expected)
