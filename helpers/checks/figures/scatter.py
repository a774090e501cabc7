"""Plot features for a scatter of points, for arrows that leave one point, and for the names beside them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy import ndarray
from numpy.linalg import norm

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

SIGNS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]
OWN_SCALE = PlotFailure(
    "quiver_rescales",
    '`quiver` has chosen the lengths of your arrows itself. Pass `angles="xy", scale_units="xy", scale=1`.',
    there=False,
    certain=True,
)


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


class Stroke(NamedTuple):
    """A straight piece of a mark, from the point in row `rows[0]` of its `xy` to that in `rows[1]`."""

    mark: Mark
    rows: list[int]

    @property
    def start(self) -> ndarray:
        return np.asarray(self.mark.xy[self.rows[0]])

    @property
    def step(self) -> ndarray:
        return np.asarray(self.mark.xy[self.rows[1]] - self.start)

    @property
    def is_backwards(self) -> bool:
        return self.mark.kind == "arrow" and self.mark.heads[self.rows[0]] and not self.mark.heads[self.rows[1]]


def strokes_in(panel: Panel) -> list[Stroke]:
    """Return every arrow and straight stroke, once in each direction."""
    marks = [mark for mark in panel.marks if mark.kind in ("arrow", "line") and not mark.is_guide]
    both = [Stroke(m, rows) for m in marks for i in range(len(m.xy) - 1) for rows in ([i, i + 1], [i + 1, i])]
    return [stroke for stroke in both if norm(stroke.step) > 1e-9]


@dataclass
class Arrows(PlotFeature):
    """Requires exactly one arrow or straight line from `start` for each (dx, dy) in `steps`.

    Attributes:
        either_way: Each arrow may point the opposite way.
        stretch: "all" allows one common factor on the lengths, and "each axis" one factor for each axis.
        flips: Either axis may have the other sign.
        signs_of: Points that must then be drawn with the same signs, such as a biplot's scores.
    """

    start: Any
    steps: Any
    either_way: bool = False
    stretch: str = ""
    flips: bool = False
    signs_of: Any = None

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        strokes = strokes_in(drawing.main)
        failures = [self._failure(drawing.main, strokes, matches) for matches in self.matches(drawing)]
        return mildest(failures) if failures else self._describe(drawing.main, strokes)

    def matches(self, drawing: Drawing) -> Iterator[list[list[Stroke]]]:
        """Yield the strokes that show each arrow, for each scaling under which all the arrows are drawn."""
        strokes = self._from_start(strokes_in(drawing.main))
        drawn = np.reshape([stroke.step for stroke in strokes], (-1, 2))
        for steps in self._scalings(drawing, drawn):
            table = self._table(steps, drawn)
            if table.any(axis=1).all():
                yield [[strokes[i] for i in np.flatnonzero(row)] for row in table]

    def count(self, drawing: Drawing) -> int:
        """Return how many arrows leave the start, right or wrong."""
        return len(self._from_start(strokes_in(drawing.main)))

    def _table(self, steps: Any, drawn: Any) -> ndarray:
        """Return a table of which wanted step (row) matches which drawn one (column)."""
        slack = 2 * TOLERANCE * np.abs(steps).max()
        return near(steps, drawn, slack) | (self.either_way & near(np.negative(steps), drawn, slack))

    def _from_start(self, strokes: list[Stroke]) -> list[Stroke]:
        return [stroke for stroke in strokes if norm(stroke.start - self.start) <= 2 * TOLERANCE * norm(stroke.step)]

    def _scalings(self, drawing: Drawing, drawn: ndarray) -> list[ndarray]:
        """Return `steps` under each allowed stretch and change of sign."""
        steps, signs = np.asarray(self.steps, float), SIGNS[: 4 if self.flips else 1]
        if self.signs_of is not None:
            signs = [each for each in signs if Points(np.multiply(self.signs_of, each)).is_there(drawing)] or signs
        if self.stretch == "each axis":
            return [steps * factors for factors in drawn / steps[np.abs(steps).min(axis=1).argmax()] if factors.all()]
        factors = norm(drawn, axis=1) / norm(steps, axis=1).max() if self.stretch else [1]
        return [steps * each * factor for each in signs for factor in factors]

    def _failure(self, panel: Panel, strokes: list[Stroke], matches: list[list[Stroke]]) -> PlotFailure | None:
        """Return what is wrong although every wanted arrow is drawn, or None."""
        used = {(s.mark, min(s.rows)) for ways in matches for s in ways}
        rivals = [*self._from_start(strokes), *(s for s in strokes if any(s.mark.heads))]
        extra = {(s.mark, min(s.rows)) for s in rivals if s.mark.inked} - used
        captions = sum(mark.captioned for mark, _ in extra)  # A label may point at what it names.
        if len(extra) > captions or captions > len(matches) + 1:
            sentence = f"Your figure has {len(used | extra)} arrows, where a reader expects {len(matches)}."
            return PlotFailure("extra_arrows", sentence)
        if any(all(stroke.is_backwards for stroke in ways) for ways in matches):
            return PlotFailure(
                "arrows_backwards", "Your arrows point at their start. `annotate` draws from `xytext` towards `xy`."
            )
        if self.stretch and max(np.abs(ways[0].step / np.ptp(panel.limits, axis=0)).max() for ways in matches) < 0.01:
            return PlotFailure(
                "arrows_too_short", "Your arrows are too short to be seen. Stretch them by a larger factor."
            )
        return unseen(matches, "arrows")

    def _describe(self, panel: Panel, strokes: list[Stroke]) -> PlotFailure:
        """Describe what is certainly wrong with arrows that are not the right ones."""
        steps, own = np.asarray(self.steps, float), self._from_start(strokes)
        if any(stroke.mark.own_scale for stroke in own) and not (self.stretch and _differ_in_length(own)):
            return OWN_SCALE
        if not own and not any(len(stroke.mark.xy) == 2 for stroke in strokes):
            return PlotFailure("no_arrows", "Your figure has no arrows.", there=False)
        drawn = np.reshape([stroke.step for stroke in own], (-1, 2))
        aligned = self._table(_directions(steps), _directions(drawn))
        if aligned.any(axis=1).all():
            sentence = "Your arrows have the right start and directions, but not the right lengths."
            return PlotFailure("arrow_lengths", sentence, there=False)
        if own and aligned.any(axis=0).all():
            sentence = f"Your figure has only {aligned.any(axis=1).sum()} of the {len(steps)} arrows."
            return PlotFailure("arrows_missing", sentence, there=False)
        everywhere = _directions(np.array([stroke.step for stroke in strokes]))
        if not own and self._table(_directions(steps), everywhere).any(axis=1).all():
            sentence = "Your arrows have the right directions, but do not start at the right place."
            return PlotFailure("arrow_start", sentence, there=False)
        return ABSENT


def _directions(steps: ndarray) -> ndarray:
    return np.asarray(steps / norm(steps, axis=1, keepdims=True))


def _differ_in_length(strokes: list[Stroke]) -> bool:
    lengths = [norm(stroke.step) for stroke in strokes]
    return bool(np.ptp(lengths) > 0.05 * max(lengths))


@dataclass
class Names(PlotFeature):
    """Requires each of the `names` beside its arrow, or in a legend that tells the arrows apart.

    If the arrows are wrong, a name need only stand by one of them, and a missing arrow needs none.
    """

    names: Sequence[str]
    arrows: Arrows

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        panel, matches = drawing.main, next(self.arrows.matches(drawing), None)
        # The shortest text comes first, so that “x10” or a caption is not taken for the name “x1”.
        texts = sorted(panel.words, key=lambda each: len(each[0]))
        places = [[xy for text, xy in texts if _says(text, name)] for name in self.names]
        if not all(places):
            if 0 < self.arrows.count(drawing) <= sum(map(bool, places)):
                return None
            if not all(any(_says(text, name) for text in drawing.legend) for name in self.names):
                written = sum(map(bool, places))
                return PlotFailure(
                    "names_missing", f"Only {written} of the {len(places)} arrows have their name beside them."
                )
            keys = [ways[0].mark.names for ways in matches or []]
            if all(len(key) == 1 and _says(min(key), name) for key, name in zip(keys, self.names, strict=False)):
                return None
            return PlotFailure("names_misplaced", "Your legend does not give each arrow its own name.")
        words = np.array([each[0] for each in places]) - self.arrows.start
        if matches:
            return self._placement(panel, words, np.array([ways[0].step for ways in matches]))
        tips = np.array([s.start + s.step - self.arrows.start for s in strokes_in(panel) if not s.is_backwards])
        if len(tips) and (_gaps(words, tips).min(axis=1) <= _reach(panel, tips)).all():
            return None
        along = np.abs(_directions(words)) - np.abs(_directions(np.asarray(self.arrows.steps, float)))
        return (
            None
            if np.abs(along).max() < 0.2
            else PlotFailure("names_misplaced", "Your names are not beside the arrows.")
        )

    def _placement(self, panel: Panel, words: ndarray, tips: ndarray) -> PlotFailure | None:
        """Check that each name is near the tip of its own arrow. Both are measured from the arrows' start."""
        gaps, lengths = _gaps(words, tips), norm(tips, axis=1)
        own, along = np.diag(gaps), (words * tips).sum(axis=1) / lengths**2
        on_their_lines = np.allclose(_directions(words), _directions(tips), atol=0.3)
        if (
            np.median(along) >= 0.45
            and (own <= np.minimum(gaps.min(axis=1) + lengths.max() / 5, _reach(panel, tips))).all()
        ):
            return None
        if on_their_lines:
            return PlotFailure(
                "names_not_stretched", "Your names are not at the arrows' tips. Stretch both by one factor."
            )
        return PlotFailure("names_misplaced", "Not every name stands beside its own arrow.")


def _says(text: str, name: str) -> bool:
    return name.casefold() in text.casefold()


def _gaps(words: ndarray, tips: ndarray) -> ndarray:
    """Return how far each word (row) is from the outer half of each arrow (column), or from a little beyond its tip."""
    along = np.clip(words @ tips.T / (tips**2).sum(axis=1), 0.5, 1.3)
    return np.asarray(norm(words[:, None] - along[..., None] * tips, axis=2))


def _reach(panel: Panel, tips: ndarray) -> float:
    """Return how far a name may be from its arrow."""
    return float(0.2 * norm(tips, axis=1).max() + 0.04 * np.ptp(panel.limits, axis=0).max())
