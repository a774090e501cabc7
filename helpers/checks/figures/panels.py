"""A figure's description as panels and marks. Nothing here needs matplotlib."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy import ndarray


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
    horizontal: float | None = None
    vertical: float | None = None
    through: ndarray | None = None  # The two points that define an endless line.

    @property
    def is_guide(self) -> bool:
        """Whether this is a reference line, as `axhline`, `axvline` and `axline` draw."""
        return not (self.horizontal is None and self.vertical is None and self.through is None)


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
    images: list[ndarray]

    def shares(self, xy: Any) -> ndarray:
        """Return these points as fractions of the view's width and height."""
        return np.asarray((xy - self.limits[0]) / (self.limits[1] - self.limits[0]))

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


def read_panels(description: dict[str, Any]) -> list[Panel]:
    """Build the panels from the plain data of `reading.describe`, and give each mark its legend entries."""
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


def overlaid(panels: list[Panel]) -> Panel:
    """Return the panel with the most data, joined by the marks and words of those that lie over it."""

    def weight(panel: Panel) -> tuple[int, bool]:
        return sum(len(mark.xy) for mark in panel.marks if mark.dotted), any(not m.is_guide for m in panel.marks)

    main = max(panels, key=weight)
    marks, words = list(main.marks), list(main.words)
    for twin in panels:
        if twin is main or not np.allclose(twin.box, main.box, atol=0.01):
            continue

        def moved(xy: ndarray, twin: Panel = twin) -> ndarray:
            return np.asarray(main.limits[0] + twin.shares(xy) * (main.limits[1] - main.limits[0]))

        marks += [replace(mark, xy=moved(mark.xy)) for mark in twin.marks]
        words += [(text, moved(place)) for text, place in twin.words]
    return replace(main, marks=marks, words=words)
