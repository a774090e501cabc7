"""Plot features for curves, series of heights, error bars and straight lines."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray

from helpers.checks.figures.reading import Drawing, Mark, Panel
from helpers.checks.figures.requirements import (
    ABSENT,
    TOLERANCE,
    PlotFailure,
    PlotFeature,
    hits_on,
    mildest,
    near,
    unseen,
)

LOGARITHMS = (np.log10, np.log, np.log2)
PERCENT = (1, 100)


def data_marks(panel: Panel) -> list[Mark]:
    """Return the marks that can show a series: all but arrows and reference lines."""
    return [mark for mark in panel.marks if not mark.is_guide and mark.kind != "arrow"]


@dataclass
class Curve(PlotFeature):
    """Requires the points (`across`, `heights`) on the main axes, in any style. `across` must rise in steps of 1."""

    across: Any
    heights: Any

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        hits = self._hits(drawing.main)
        if all(hits):
            return unseen(hits, "curves")
        if any(all(self._hits(panel)) for panel in drawing.panels):
            return PlotFailure(
                "separate_scales", "Your figure uses several scales or panels. Draw all of it on one Axes."
            )
        if len(hits) > 3 and (all(hits[1:]) or all(hits[:-1])):
            x = np.asarray(self.across)[-1 if hits[0] else 0]
            if not any(np.isclose(mark.xy[:, 0], x).any() for ways in hits[1:2] for mark, _ in ways):
                return PlotFailure("end_missing", f"Your curve has no point at {x:g}.", there=False)
        return ABSENT

    def _hits(self, panel: Panel) -> list[list[tuple[Mark, Any]]]:
        wanted = np.column_stack([self.across, self.heights])
        drawn = [(mark, panel.as_read(mark.xy)) for mark in data_marks(panel) if not mark.lying]
        # Bars of two series stand side by side, a little off their number.
        return hits_on(wanted, drawn, (0.3, TOLERANCE * np.abs(self.heights).max()))


@dataclass
class Paths(PlotFeature):
    """Requires a line for each column of `heights`, against `across` or its logarithm, and no other curves."""

    across: Any
    heights: Any

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        drawn = [(panel, mark) for panel in drawing.panels for mark in data_marks(panel)]
        found = [
            [(p, mark) for p, mark in drawn if self._follows(p, mark, path)] for path in np.transpose(self.heights)
        ]
        if not all(found):
            sentence = f"Your figure has only {sum(map(bool, found))} of the {len(found)} curves."
            fewer = sum(len(mark.xy) > 2 for _, mark in drawn) < len(found)
            return PlotFailure("curves_missing", sentence, there=False) if any(found) and fewer else ABSENT
        if not all(any(mark.kind == "line" for _, mark in ways) for ways in found):
            return PlotFailure("not_joined", "Your figure has loose points. Join each path's points into a curve.")
        used = {mark for ways in found for _, mark in ways}
        if any(m.kind == "line" and m.inked and np.ptp(m.xy, axis=0).all() and m not in used for _, m in drawn):
            return PlotFailure(
                "extra_curves", f"Your figure has more than the {len(found)} curves that a reader expects."
            )
        # What a log scale cannot show is the fault of the scale.
        shown = [
            [(mark, ((mark.xy > 0) | [p.xscale != "log", p.yscale != "log"]).all(axis=1)) for p, mark in ways]
            for ways in found
        ]
        return unseen(shown, "curves")

    def _follows(self, panel: Panel, mark: Mark, path: ndarray) -> bool:
        across = np.asarray(self.across, float)
        order, slack = np.argsort(across), TOLERANCE * np.abs(self.heights).max()
        return len(mark.xy) == len(across) and any(
            np.allclose(x[::way], scale(across[order]), rtol=TOLERANCE)
            for way in (1, -1)
            if np.abs(mark.xy[::way, 1] - path[order]).max() <= slack
            for x, scale in product((mark.xy[:, 0], panel.as_read(mark.xy)[:, 0]), (np.asarray, *LOGARITHMS))
        )


class Row(NamedTuple):
    """Where a series of heights was found. `unit` is 100 if it is drawn in percent, and otherwise 1."""

    panel: Panel
    across: ndarray
    unit: int
    hits: list[list[tuple[Mark, Any]]]


@dataclass
class Heights(PlotFeature):
    """Requires these `heights` evenly spaced from left to right, as they are or in percent, in any style and panel.

    If the series `beside` is drawn on the same axes, the two must line up and have the same unit.
    """

    heights: Any
    beside: Any = None

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        others = [] if self.beside is None else list(Heights(self.beside).rows(drawing))
        failures = [self._failure(row, other) for row in self.rows(drawing) for other in others or [row]]
        if not failures and len(self.heights) > 4:
            for part, end in ((self.heights[:-1], "last"), (self.heights[1:], "first")):
                if any(len(m.xy) == len(part) for row in Heights(part).rows(drawing) for m, _ in row.hits[1]):
                    return PlotFailure("end_missing", f"Your figure leaves out the {end} value.", there=False)
        return mildest(failures)

    def rows(self, drawing: Drawing) -> Iterator[Row]:
        """Yield each place at which the series is drawn. Its first two heights fix the spacing."""
        for panel, unit in product(drawing.panels, PERCENT):
            heights, drawn = unit * np.asarray(self.heights, float), [(m, m.xy) for m in data_marks(panel)]
            slack, rightwards = TOLERANCE * max(unit, heights.max()), np.sign(np.diff(panel.limits[:, 0]))
            x, y = np.vstack([np.empty((0, 2)), *(xy for _, xy in drawn)]).T
            for first, second in product(*(np.unique(x[np.abs(y - height) <= slack]) for height in heights[:2])):
                if (second - first) * rightwards > 0 or any(mark.lying for mark, _ in drawn):
                    across = first + (second - first) * np.arange(len(heights))
                    hits = hits_on(np.column_stack([across, heights]), drawn, (abs(second - first) / 20, slack))
                    if all(hits):
                        yield Row(panel, across, unit, hits)

    def _failure(self, row: Row, other: Row) -> PlotFailure | None:
        if all(mark.lying for mark, _ in row.hits[1]):
            return PlotFailure("bars_lying", "Your bars lie on their side. Draw them upright, from left to right.")
        if row.panel is other.panel and row.unit != other.unit:
            return PlotFailure(
                "mixed_scales", "One series is in percent and the other in proportions, on the same axis."
            )
        apart = np.abs(row.across - other.across).max() / abs(row.across[1] - row.across[0])
        if row.panel.column == other.panel.column and apart > 0.55:
            return PlotFailure("shifted", "Your two series do not line up. Draw both against the same positions.")
        return unseen(row.hits, "values")


@dataclass
class RunningTotal(PlotFeature):
    """Requires the running total of another series in the figure, whether or not that series is right."""

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        series = [mark.xy[np.argsort(mark.xy[:, 0]), 1] for panel in drawing.panels for mark in data_marks(panel)]
        plausible = [y for y in series if len(y) > 2 and (y >= 0).all() and y[1:].sum() > 0.05]
        failures = (
            Heights(y.cumsum() / unit, y / unit).failure(drawing)
            for y in plausible
            for unit in PERCENT[: 1 + (y.sum() > 50)]
        )
        return mildest(failure for failure in failures if failure is None or failure.there)


@dataclass
class ErrorBars(PlotFeature):
    """Requires a bar from each point of `low` to that of `high`, in one piece or two, or a band between them."""

    low: Any
    high: Any

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        panel, low, high = drawing.main, np.asarray(self.low, float), np.asarray(self.high, float)
        slack = (0.05, 3 * TOLERANCE * np.abs(high - low).max())
        drawn = [(mark, panel.as_read(mark.xy)) for mark in panel.marks if not mark.is_guide]
        pieces = [(mark, xy) for mark, xy in drawn if mark.kind in ("line", "arrow", "area")]
        hits = []
        for ends in zip(low, high, strict=True):
            middle = np.mean(ends, axis=0)
            for end, other in (ends, ends[::-1]):
                hits.append([hit for mark, xy in pieces for hit in _reaches(mark, xy, end, [middle, other], slack)])
        if all(hits):
            return unseen(hits, "bars")
        bar_like = [m for m, xy in pieces if m.kind == "area" or (len(xy) != len(low) and np.ptp(xy[:, 0]) < 2)]
        return ABSENT if bar_like else PlotFailure("no_error_bars", "Your figure has no error bars.", there=False)


def _reaches(mark: Mark, xy: ndarray, end: ndarray, starts: list[ndarray], slack: Any) -> list[tuple[Mark, Any]]:
    """Return the rows at which this mark arrives at `end`, coming straight from one of the `starts`."""
    from_start = np.asarray(near(starts, xy, slack).any(axis=0))
    return [
        (mark, row)
        for row in np.flatnonzero(near(end, xy, slack))
        if (from_start.any() if mark.kind == "area" else from_start[max(row - 1, 0) : row + 2].any())
    ]


@dataclass
class Line(PlotFeature):
    """Requires a straight line over more than 30% of the way from `start` to `end`.

    If `alone`, a parallel line is allowed only where a legend or a text can tell the two apart.
    """

    start: Any
    end: Any
    alone: bool = False

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        panel, start, way = drawing.main, np.asarray(self.start, float), np.subtract(self.end, self.start)
        # Distances are taken along one axis and offsets along the other, so that each keeps its own unit.
        along = int(way[0] == 0)
        slack = TOLERANCE * (abs(way[1 - along]) or abs(start[1 - along]) or 1)
        parallel: dict[Mark, float] = {}
        for mark in panel.marks:
            offsets = (mark.xy - start - np.outer((mark.xy - start)[:, along] / way[along], way))[:, 1 - along]
            if mark.kind in ("line", "arrow") and np.ptp(mark.xy[:, along]) and np.ptp(offsets) <= slack:
                parallel[mark] = np.abs(offsets).max()
        on_it = [mark for mark, offset in parallel.items() if offset <= slack]
        stops = start + np.outer(np.linspace(0, 1, 21), way)
        stops = stops[(np.abs(panel.shares(stops) - 0.5) <= 0.505).all(axis=1), along]

        def covered(mark: Mark) -> float:
            return float(np.sum((stops >= mark.xy[:, along].min()) & (stops <= mark.xy[:, along].max())) / 21)

        # Three or more short strokes side by side are error bars, and none of them is the line.
        bars = [mark for mark in parallel if len(mark.xy) == 2 and not mark.is_guide and covered(mark) < 0.9]
        if len({parallel[mark] for mark in bars}) > 2:
            on_it = [mark for mark in on_it if mark not in bars]
        spanning = [mark for mark in on_it if covered(mark) > 0.3]
        if not spanning:
            return _what_is_there(panel, bool(on_it))
        if not any(mark.inked for mark in spanning):
            return PlotFailure("invisible", "Your line cannot be seen: check its colour, width, style and `alpha`.")
        off_the_axis = [mark for mark in parallel if abs(mark.xy[0, 1 - along]) > slack]
        rivals = [mark for mark in off_the_axis if mark not in on_it and mark.inked and covered(mark) > 0.9]
        if self.alone and rivals and not any(mark.names for mark in on_it + rivals) and not panel.words:
            return PlotFailure(
                "extra_lines", "Your figure has several such lines, and a reader cannot tell which one counts."
            )
        return None


def _what_is_there(panel: Panel, is_elsewhere: bool) -> PlotFailure:
    """Describe a line that is missing or misplaced. `is_elsewhere` means that it is right but too short."""
    if is_elsewhere:
        return PlotFailure(
            "line_beside_the_data", "Your line is not seen along the points. Let it span their range.", False
        )
    strokes = [mark.xy for mark in panel.marks if mark.kind == "line" and len(mark.xy) == 2 and mark.through is None]
    if any(np.abs(np.sort(panel.shares(xy), axis=0) - [[0], [1]]).max() < 0.1 for xy in strokes):
        sentence = "Your line runs from corner to corner of the figure, whatever the numbers on the two axes are."
        return PlotFailure("corner_to_corner", sentence, there=False)
    return ABSENT
