"""The plot feature for a scatter of points."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from helpers.checks.figures.reading import Drawing
from helpers.checks.figures.requirements import ABSENT, TOLERANCE, PlotFailure, PlotFeature, hits_on, mildest, unseen

SIGNS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


@dataclass
class Points(PlotFeature):
    """Requires a marker at each row of `xy`. With `flips`, either axis may have the other sign."""

    xy: Any
    flips: bool = False

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        return mildest(self._failure(drawing, np.multiply(self.xy, signs)) for signs in SIGNS[: 4 if self.flips else 1])

    def _failure(self, drawing: Drawing, xy: Any) -> PlotFailure | None:
        drawn = [(mark, mark.xy) for mark in drawing.main.marks if mark.kind in ("dots", "line") and not mark.is_guide]
        hits = hits_on(xy, drawn, TOLERANCE * np.ptp(xy, axis=0) + 1e-9)
        if not all(hits):
            shown = sum(map(bool, hits))
            sentence = f"Your figure shows only {shown} of the {len(xy)} points."
            few = sum(len(mark.xy) for mark, _ in drawn if mark.dotted) < len(xy)
            return PlotFailure("points_missing", sentence, there=False) if few and shown > len(xy) / 3 else ABSENT
        for mark, corners in drawn:
            if mark.kind == "line" and mark.inked and all(any(mark is m for m, _ in ways) for ways in hits):
                steps = np.diff(corners[:, 0])
                if steps.min() < 0 < steps.max() or not any(m.dotted for m, _ in hits[0]):
                    return PlotFailure(
                        "points_joined",
                        "A line joins your points, though their order means nothing. "
                        "Draw markers alone, with `ax.scatter`.",
                    )
        return unseen([[(mark, row) for mark, row in ways if mark.dotted] for ways in hits], "points")
