"""The base class of plot features, the `Requirement` that a key writes, and the matching of drawn points."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy import ndarray

from helpers.checks.figures.reading import Drawing, Mark

TOLERANCE = 0.006
"""A point may be off by this share of the range of what is drawn."""


@dataclass(frozen=True)
class PlotFailure:
    """Why a drawing fails a plot feature.

    Attributes:
        mistake: The id of the mistake, if it has one.
        sentence: What the student is told.
        there: The feature is drawn, but badly. The question's known mistakes are then not tried.
        certain: The cause is known, so they are not tried either.
    """

    mistake: str | None = None
    sentence: str = ""
    there: bool = True
    certain: bool = False


ABSENT = PlotFailure(there=False)


class PlotFeature(ABC):
    """Something that a figure can be required to show. It holds only data, so that a notebook can carry it."""

    @abstractmethod
    def failure(self, drawing: Drawing) -> PlotFailure | None:
        """Return why a reader does not see this feature in the drawing, or None if they do."""

    def is_there(self, drawing: Drawing) -> bool:
        """Return whether it was drawn, well or badly."""
        failure = self.failure(drawing)
        return failure is None or failure.there


@dataclass
class AnyOf(PlotFeature):
    """Requires at least one of the features."""

    features: Sequence[PlotFeature]

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        return mildest(feature.failure(drawing) for feature in self.features)


@dataclass
class AllOf(PlotFeature):
    """Requires the last feature, with the others drawn well or badly. It accepts what follows from a mistake."""

    features: Sequence[PlotFeature]

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        *given, last = self.features
        return last.failure(drawing) if all(feature.is_there(drawing) for feature in given) else ABSENT


@dataclass
class Requirement:
    """One thing that a figure must show.

    Attributes:
        feature: What must be seen.
        otherwise: The message if it is absent and nothing more exact is known.
        instead: By name, what each known mistake would show. "a+b" stands for two at once.
        basic: If this fails, the later requirements of its part are skipped.
    """

    feature: PlotFeature
    otherwise: str = ""
    instead: dict[str, PlotFeature] = field(default_factory=dict)
    basic: bool = False


def mildest(failures: Iterable[PlotFailure | None]) -> PlotFailure | None:
    """Return None if any alternative passes, or else the failure that is nearest to passing."""
    found = []
    for failure in failures:
        if failure is None:
            return None
        found.append(failure)
    return max(found, key=lambda failure: (failure.there, bool(failure.sentence)), default=ABSENT)


def near(wanted: Any, drawn: Any, slack: Any) -> ndarray:
    """Return a table of which wanted point (row) lies on which drawn one (column)."""
    return np.asarray((np.abs(np.reshape(wanted, (-1, 1, 2)) - np.reshape(drawn, (-1, 2))) <= slack).all(axis=2))


def unseen(hits: Iterable[Sequence[tuple[Mark, Any]]], what: str) -> PlotFailure | None:
    """Return a failure if something that was drawn is invisible, covered or out of view.

    Each hit lists the marks, and their rows, that could show one piece of it.
    """
    for ways in hits:
        inked = [(mark, rows) for mark, rows in ways if mark.inked]
        if not inked:
            return PlotFailure("invisible", f"Your {what} cannot be seen: check their colour, size, style and `alpha`.")
        if all(mark.covered for mark, _ in inked):
            return PlotFailure(
                "covered", "Taller bars hide the shorter ones. Draw the taller first, or draw one as a line."
            )
        if not any(mark.in_view[rows].all() for mark, rows in inked):
            return PlotFailure(
                "out_of_view", f"Your {what} reach beyond the limits of the axes, so not all can be seen."
            )
    return None


def hits_on(wanted: Any, drawn: Sequence[tuple[Mark, ndarray]], slack: Any) -> list[list[tuple[Mark, Any]]]:
    """Return the marks and rows that lie on each wanted point. `drawn` pairs each mark with its points."""
    hits: list[list[tuple[Mark, Any]]] = [[] for _ in wanted]
    for mark, xy in drawn:
        for point, row in np.argwhere(near(wanted, xy, slack)):
            hits[point].append((mark, row))
    return hits
