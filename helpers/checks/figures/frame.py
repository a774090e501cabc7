"""Plot features for the axis labels, the scales and the legend."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
from numpy.linalg import norm

from helpers.checks.figures.curves import LOGARITHMS, PERCENT, data_marks
from helpers.checks.figures.reading import Drawing, Mark, Panel
from helpers.checks.figures.requirements import TOLERANCE, PlotFailure, PlotFeature


def _are_swapped(texts: Sequence[str], meanings: Sequence[str]) -> bool:
    """Return whether one of two texts clearly speaks of the other's subject, and neither of its own.

    A meaning is a regular expression. Where it has several lines, an earlier line outweighs the later ones.
    """
    votes = []
    for text, own, other in zip(texts, meanings, meanings[::-1], strict=True):
        lines = zip(own.splitlines(), other.splitlines(), strict=True)
        leanings = (bool(re.search(a, text, re.I)) - bool(re.search(b, text, re.I)) for a, b in lines)
        votes.append(next(filter(None, leanings), 0))
    return min(votes) < 0 and max(votes) <= 0


@dataclass
class AxisLabels(PlotFeature):
    """Requires a label on both axes. `across` and `up` are regular expressions that detect swapped labels."""

    across: str = ""
    up: str = ""

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        labels = [drawing.xlabel or drawing.main.xlabel, drawing.ylabel or drawing.main.ylabel]
        if all(labels):
            swapped = self.across and _are_swapped(labels, [self.across, self.up])
            return PlotFailure("labels_swapped", "Your axis labels are the wrong way round.") if swapped else None
        if any(panel.label_assigned for panel in drawing.panels):
            return PlotFailure("label_assigned", 'You set a label with `=`. Call the method: `ax.set_xlabel("…")`.')
        if any(labels):
            return PlotFailure("one_label", f"Your {'vertical' if labels[0] else 'horizontal'} axis has no label.")
        return PlotFailure("no_labels", "Label both axes.")


@dataclass
class SameScale(PlotFeature):
    """Requires an equal aspect: one unit is as long on the horizontal axis as on the vertical."""

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        panel = drawing.main
        same = panel.equal_aspect and panel.xscale == panel.yscale == "linear"
        return None if same else PlotFailure("unequal_scales", "Give both axes the same scale.")


@dataclass
class LinearAxes(PlotFeature):
    """Requires a linear scale on both axes."""

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        is_linear = drawing.main.xscale == drawing.main.yscale == "linear"
        return None if is_linear else PlotFailure("log_scales", "Give both axes an ordinary scale, not a log scale.")


@dataclass
class LogAxis(PlotFeature):
    """Requires `across` on a horizontal log scale, or its logarithms labelled so. The vertical scale is not log."""

    across: Any

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        failures = (self._failure(panel, drawing.xlabel) for panel in drawing.panels if data_marks(panel))
        return next(filter(None, failures), None)

    def _failure(self, panel: Panel, label: str) -> PlotFailure | None:
        x = np.concatenate([mark.xy[:, 0] for mark in data_marks(panel)])
        logs_taken = any(
            np.isclose(log(np.asarray(self.across))[:, None], x, rtol=TOLERANCE).any(axis=1).mean() > 0.7
            for log in LOGARITHMS
        )
        if panel.yscale == "log":
            return PlotFailure("log_upwards", "Your vertical axis has a log scale, which cannot show negative values.")
        if panel.xscale == "log":
            return PlotFailure("log_twice", "You put logarithms on a log scale. Do only one.") if logs_taken else None
        if not logs_taken:
            return PlotFailure("linear_axis", "Give the horizontal axis a log scale.")
        if not panel.ticks and not re.search("log|ln|lg|exponent|power", panel.xlabel or label or "log", re.I):
            return PlotFailure("log_unlabelled", "You drew logarithms across, but the axis label does not say so.")
        return None


@dataclass
class Legend(PlotFeature):
    """Requires that a legend, or a text beside each, tells two series apart.

    Attributes:
        heights: The values of each series, by which it is found.
        meanings: For each series, a regular expression for the words that describe it.
        needed: If false, the series may be unnamed, and only swapped names fail.
    """

    heights: Any
    meanings: Sequence[str]
    needed: bool = True

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        drawn = [(p, mark) for p in drawing.panels for mark in data_marks(p) if mark.inked and len(mark.xy) > 1]
        names = {mark: mark.names if drawing.legend else _words_beside(panel, mark) for panel, mark in drawn}
        found = [[mark for _, mark in drawn if _has_heights(mark, heights)] for heights in self.heights]
        first, second = (frozenset[str]().union(*(names[mark] for mark in marks)) for marks in found)
        if _are_swapped([" ".join(first - second), " ".join(second - first)], self.meanings) and first != second:
            return PlotFailure("legend_swapped", "Your legend gives a curve the name of the other one.")
        if not self.needed:
            return None
        # A wrong curve cannot be found by its heights, and is paid for in another part.
        pairs = [(first, second)] if all(found) else list(product(names.values(), repeat=2))
        if any(one - other and other - one for one, other in pairs):
            return None
        if not drawing.legend:
            return PlotFailure("no_legend", "Name the two curves in a legend.")
        if len(set(drawing.legend)) < 2 or not all(one and other for one, other in pairs):
            return PlotFailure(
                "legend_incomplete", "Your legend does not give each of the two curves a name of its own."
            )
        return PlotFailure("curves_alike", "Your curves look alike, so the legend cannot tell them apart.")


def _has_heights(mark: Mark, heights: Any) -> bool:
    y = mark.xy[np.argsort(mark.xy[:, 0]), 1][-len(heights) :]
    return len(y) == len(heights) and any(np.allclose(y / unit, heights, rtol=0, atol=TOLERANCE) for unit in PERCENT)


def _words_beside(panel: Panel, mark: Mark) -> frozenset[str]:
    """Return the texts, other than numbers, that stand close to this mark and no closer to another."""

    def gap(place: Any, other: Mark) -> float:
        return float(np.nanmin(norm(panel.shares(other.xy) - panel.shares(place), axis=1)))

    return frozenset(
        text
        for text, place in panel.words
        if re.search("[a-z]", text, re.I) and gap(place, mark) <= min(0.25, *(gap(place, m) for m in data_marks(panel)))
    )
