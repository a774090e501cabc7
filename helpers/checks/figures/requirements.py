"""What all sights share."""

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
class Flaw:
    """Why a sight is not seen.

    A question's own mistakes may explain more, unless the sight is `there` in spite of that or the cause is `certain`.
    """

    mistake: str | None = None
    sentence: str = ""
    there: bool = True
    certain: bool = False


ABSENT = Flaw(there=False)


class Sight(ABC):
    @abstractmethod
    def flaw(self, drawing: Drawing) -> Flaw | None:
        """None if a reader sees this in the drawing."""

    def is_there(self, drawing: Drawing) -> bool:
        """Whether it was drawn, well or badly."""
        flaw = self.flaw(drawing)
        return flaw is None or flaw.there


@dataclass
class AnyOf(Sight):
    sights: Sequence[Sight]

    def flaw(self, drawing: Drawing) -> Flaw | None:
        return mildest(sight.flaw(drawing) for sight in self.sights)


@dataclass
class AllOf(Sight):
    """The last sight, provided that the others are there: what follows from a slip that another part pays for."""

    sights: Sequence[Sight]

    def flaw(self, drawing: Drawing) -> Flaw | None:
        *given, last = self.sights
        return last.flaw(drawing) if all(sight.is_there(drawing) for sight in given) else ABSENT


@dataclass
class Must:
    """What a reader must see, and the sentence for when it is absent.

    `instead` gives, by name, what each known mistake would show; "a+b" stands for two at once. If a `basic` sight is
    not seen, the rest of its part is not looked at.
    """

    sight: Sight
    otherwise: str = ""
    instead: dict[str, Sight] = field(default_factory=dict)
    basic: bool = False


def mildest(flaws: Iterable[Flaw | None]) -> Flaw | None:
    """The best of several ways to read a drawing."""
    found = []
    for flaw in flaws:
        if flaw is None:
            return None
        found.append(flaw)
    return max(found, key=lambda flaw: (flaw.there, bool(flaw.sentence)), default=ABSENT)


def near(wanted: Any, drawn: Any, slack: Any) -> ndarray:
    """A table of which wanted point (row) lies on which drawn one (column)."""
    return np.asarray((np.abs(np.reshape(wanted, (-1, 1, 2)) - np.reshape(drawn, (-1, 2))) <= slack).all(axis=2))


def unseen(hits: Iterable[Sequence[tuple[Mark, Any]]], what: str) -> Flaw | None:
    """What hides something that was drawn. Each hit lists the marks, and rows of them, that could show one piece."""
    for ways in hits:
        inked = [(mark, rows) for mark, rows in ways if mark.inked]
        if not inked:
            return Flaw("invisible", f"Your {what} cannot be seen: check their colour, size, style and `alpha`.")
        if all(mark.covered for mark, _ in inked):
            return Flaw("covered", "Taller bars hide the shorter ones. Draw the taller first, or draw one as a line.")
        if not any(mark.in_view[rows].all() for mark, rows in inked):
            return Flaw("out_of_view", f"Your {what} reach beyond the limits of the axes, so not all can be seen.")
    return None


def hits_on(wanted: Any, drawn: Sequence[tuple[Mark, ndarray]], slack: Any) -> list[list[tuple[Mark, Any]]]:
    """For each wanted point, the marks and rows that lie on it. `drawn` pairs each mark with its points."""
    hits: list[list[tuple[Mark, Any]]] = [[] for _ in wanted]
    for mark, xy in drawn:
        for point, row in np.argwhere(near(wanted, xy, slack)):
            hits[point].append((mark, row))
    return hits
