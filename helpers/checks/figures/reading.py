"""What a figure shows, whichever call drew it: a `Drawing` of `Panel`s, which hold `Mark`s."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy import ndarray

from helpers.checks.failures import CheckFailed
from helpers.checks.numbers import agree, kind_of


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
    """Return the whole figure that `value` belongs to, as plain data. Only this step needs matplotlib."""
    from helpers.checks.figures.artists import describe_figure

    return describe_figure(_artist(value))


@dataclass(frozen=True, eq=False)
class Mark:
    """Something drawn: `kind` is "dots", "line", "bars", "area" or "arrow", and `xy` has a row for each point."""

    kind: str
    xy: ndarray
    inked: bool  # Whether it is visible against the background.
    in_view: ndarray  # For each point, whether it is within the limits of the axes.
    look: Sequence[str]  # Its colour, marker and line style.
    names: frozenset[str]  # The legend's entries that look like it.
    dotted: bool = False  # Whether it has markers.
    heads: Sequence[bool] = (False, False)  # Whether an arrow has a head at its start, and at its end.
    captioned: bool = False  # An arrow that belongs to a text.
    own_scale: bool = False  # An arrow whose length quiver chose.
    lying: bool = False  # Horizontal bars.
    covered: bool = False  # Bars that taller ones hide.
    is_guide: bool = False  # A reference line, as `axhline`, `axvline` and `axline` draw.
    through: ndarray | None = None  # The two points that define an `axline`.


@dataclass(frozen=True, eq=False)
class Panel:
    """One Axes. `limits` and `box` hold its lower left and upper right corners, in the data and in the figure."""

    marks: list[Mark]
    words: list[tuple[str, ndarray]]
    xlabel: str
    ylabel: str
    label_assigned: bool
    xscale: str
    yscale: str
    equal_aspect: bool
    limits: ndarray
    box: ndarray
    column: int  # Equal for panels that share their horizontal axis.
    ticks: list[tuple[float, str]]
    has_image: bool

    def shares(self, xy: Any) -> ndarray:
        """Return these points as fractions of the view's width and height."""
        return np.asarray((xy - self.limits[0]) / (self.limits[1] - self.limits[0]))

    def at_shares(self, shares: ndarray) -> ndarray:
        """Return the points at these fractions of the view."""
        return np.asarray(self.limits[0] + shares * (self.limits[1] - self.limits[0]))

    @cached_property
    def numbered_ticks(self) -> ndarray:
        """A row for each written tick that holds one number: its place, and that number."""
        found = [(x, re.findall(r"-?\d+\.?\d*(?:e[-+]?\d+)?", label.replace("−", "-"))) for x, label in self.ticks]
        return np.reshape(sorted({x: float(each[0]) for x, each in found if len(each) == 1}.items()), (-1, 2))

    def as_read(self, xy: ndarray) -> ndarray:
        """Convert x from plot positions to the numbers on the tick labels, if the student wrote their own."""
        if len(self.numbered_ticks) < 2:
            return xy
        places, numbers = self.numbered_ticks.T
        left = np.clip(np.searchsorted(places, xy[:, 0]) - 1, 0, len(places) - 2)
        across = numbers[left] + (xy[:, 0] - places[left]) * (np.diff(numbers) / np.diff(places))[left]
        return np.column_stack([across, xy[:, 1]])


class Drawing:
    """What a student's figure shows. Labels and scales are those of the Axes that was returned."""

    def __init__(self, value: Any) -> None:
        description = describe(value) if is_drawing(value) else value
        if not (isinstance(description, dict) and description.get("drawing")):
            raise CheckFailed(f"Your function should return the Axes that it drew on, but it returns {kind_of(value)}.")
        self.panels = _panels(description)
        returned, marks = self.panels[0], [mark for panel in self.panels for mark in panel.marks if mark.inked]
        self.xlabel, self.ylabel = returned.xlabel, returned.ylabel
        self.xscale, self.yscale, self.equal_aspect = returned.xscale, returned.yscale, returned.equal_aspect
        self.legend: list[str] = [text for text, _ in description["legend"]]
        self.texts: list[str] = [text for panel in self.panels for text, _ in panel.words] + self.legend
        self.series = [mark.xy for mark in marks if not mark.is_guide]
        self.series += [mark.through for mark in marks if mark.through is not None]

    @cached_property
    def main(self) -> Panel:
        """The panel that holds the most data, with whatever is drawn over it on twin axes, as it appears there."""

        def weight(panel: Panel) -> tuple[int, bool]:
            return sum(len(m.xy) for m in panel.marks if m.dotted), any(not m.is_guide for m in panel.marks)

        main = max(self.panels, key=weight)
        marks, words = list(main.marks), list(main.words)
        for twin in self.panels:
            if twin is not main and np.allclose(twin.box, main.box, atol=0.01):
                marks += [replace(mark, xy=main.at_shares(twin.shares(mark.xy))) for mark in twin.marks]
                words += [(text, main.at_shares(twin.shares(place))) for text, place in twin.words]
        return replace(main, marks=marks, words=words)

    @property
    def points(self) -> ndarray:
        """Every point, corner, bar top and arrow end."""
        points = np.vstack([np.empty((0, 2)), *self.series])
        return points[np.isfinite(points).all(axis=1)]

    # A question's `rule` can use these three. So do the visible tests in students' saved notebooks of release 1.0.

    def has_points(self, expected: Any) -> bool:
        """Return whether each of these (x, y) is drawn, in any order and any style."""
        expected, drawn = np.atleast_2d(np.asarray(expected, float)), self.points
        slack = 1e-5 * np.abs(expected).max(axis=0) + 1e-9
        return all((np.abs(drawn - point) <= slack).all(axis=1).any() for point in expected)

    def passes_through(self, heights: Any, within: float) -> bool:
        """Return whether these heights are drawn from left to right, by one call or by many, whatever else is drawn."""
        (x, y), reached = self.points.T, -np.inf
        for height in heights:
            reached = x[(x > reached) & (np.abs(y - height) <= within)].min(initial=np.inf)
        return bool(reached < np.inf)

    def has_heights(self, expected: Any) -> bool:
        """Return whether one curve or row of bars has these heights from left to right, wherever it starts."""
        return any(agree(xy[np.argsort(xy[:, 0]), 1], np.asarray(expected, float)) for xy in self.series)


def _panels(description: dict[str, Any]) -> list[Panel]:
    """Build the panels from the plain data of `describe`, and give each mark its legend entries."""
    looks = [mark["look"] for panel in description["drawing"] for mark in panel["marks"]]

    def names(look: list[str]) -> frozenset[str]:
        # An entry that looks just like no mark, such as a hand-made patch, stands for all that have its colour.
        return frozenset(
            text for text, key in description["legend"] if key == look or (key not in looks and key[0] == look[0])
        )

    return [
        Panel(**panel | {"marks": [Mark(**mark, names=names(mark["look"])) for mark in panel["marks"]]})
        for panel in description["drawing"]
    ]
