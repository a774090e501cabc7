"""What all plot features share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy import ndarray

from helpers.checks.figures.panels import Mark
from helpers.checks.figures.reading import Drawing

EYE = 0.006
"""The eye forgives this share of the range of what is drawn."""


@dataclass(frozen=True)
class PlotFailure:
    """Why a plot feature is not seen.

    A question's own mistakes may explain more, unless the feature is `there` anyway or the cause is `certain`.
    """

    mistake: str | None = None
    sentence: str = ""
    there: bool = True
    certain: bool = False


ABSENT = PlotFailure(there=False)


class PlotFeature(ABC):
    @abstractmethod
    def failure(self, drawing: Drawing) -> PlotFailure | None:
        """Return why a reader does not see this feature in the drawing, or None if they do."""

    def is_there(self, drawing: Drawing) -> bool:
        """Return whether it was drawn, well or badly."""
        failure = self.failure(drawing)
        return failure is None or failure.there


@dataclass
class AnyOf(PlotFeature):
    features: Sequence[PlotFeature]

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        return mildest(feature.failure(drawing) for feature in self.features)


@dataclass
class AllOf(PlotFeature):
    """The last feature, provided that the others are there: what follows from a mistake that another part pays for."""

    features: Sequence[PlotFeature]

    def failure(self, drawing: Drawing) -> PlotFailure | None:
        *given, last = self.features
        return last.failure(drawing) if all(feature.is_there(drawing) for feature in given) else ABSENT


@dataclass
class Requirement:
    """What a reader must see, and the sentence for when it is absent.

    `instead` gives, by name, what each known mistake would show; "a+b" stands for two at once. If a `basic` feature is
    not seen, the rest of its part is not looked at.
    """

    feature: PlotFeature
    otherwise: str = ""
    instead: dict[str, PlotFeature] = field(default_factory=dict)
    basic: bool = False


def mildest(failures: Iterable[PlotFailure | None]) -> PlotFailure | None:
    """Return None if any of these readings of a drawing passes, or else the failure that is nearest to passing."""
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
