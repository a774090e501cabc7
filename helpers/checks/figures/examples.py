"""Tests a student's figure against a plot question's requirements, for the visible and the hidden test."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from helpers.checks.check import Check
from helpers.checks.failures import CheckFailed, KnownMistake, Place, pointing_to
from helpers.checks.figures.features import Requirement
from helpers.checks.figures.reading import Drawing
from helpers.checks.figures.requirements import PlotFailure
from helpers.checks.recorded import restore

Hints = Mapping[str, tuple[str, Place]]
"""The hint of each of a question's mistakes, and where to read."""

EMPTY = (
    "The Axes that your function returns is empty. Draw on that one: pass `ax=ax` to pandas, "
    "and start no other figure on the way."
)


def try_figure(record: dict[str, Any], function: Callable[..., Any], part: str | None = None) -> None:
    """Draw a question's public examples with the student's function, and raise CheckFailed unless this part is right.

    `record` comes from `Plot.record`. One figure stays open for the notebook to show, with the first part only.
    """
    see, hints = _place(record["see"]), {name: (hint, _place(at)) for name, (hint, at) in record["hints"].items()}
    check, parts = Check(*see), record["parts"]

    def draw(example: dict[str, Any]) -> tuple[Drawing, list[list[Requirement]]]:
        close_figures()
        drawing = Drawing(check.call(function, *restore(example["arguments"])))
        return drawing, [restore(example["parts"].get(each, [])) for each in ([part] if part else parts)]

    try:
        with pointing_to(see):
            inspect_figures(map(draw, record["examples"]), hints)
    finally:
        if part not in (None, *parts[:1]):
            close_figures()


def inspect_figures(figures: Iterable[tuple[Drawing, Sequence[Sequence[Requirement]]]], hints: Hints) -> None:
    """Raise CheckFailed unless each figure meets the requirements of each of its parts.

    One figure may look like a known mistake by chance. So it is not named if a later one is wrong in an unknown way.
    """
    named: CheckFailed | None = None
    try:
        for drawing, parts in figures:
            try:
                for requirements in parts:
                    inspect_figure(drawing, requirements, hints)
            except KnownMistake as failure:
                if not named and hints.keys().isdisjoint(failure.mistake.split("+")):
                    raise  # It says what the figure shows, and claims no cause.
                named = named or failure
    except CheckFailed as failure:
        is_error = failure.__cause__ is not None  # The function stopped, so there is no figure to speak against it.
        if not (named and is_error):
            raise
    if named:
        raise named


def inspect_figure(drawing: Drawing, requirements: Sequence[Requirement], hints: Hints) -> None:
    """Raise CheckFailed unless the drawing meets all the requirements. Up to two mistakes are named."""
    if not any(panel.marks or panel.has_image for panel in drawing.panels):
        raise KnownMistake(EMPTY, mistake="empty_figure")
    failures: list[PlotFailure] = []
    for requirement in requirements:
        with np.errstate(all="ignore"):
            found = _failures(drawing, requirement)
        failures += found
        if found and requirement.basic:
            break
    named = {failure.mistake: failure for failure in reversed(failures) if failure.mistake}
    names = [name for name in dict.fromkeys(failure.mistake for failure in failures) if name][:2]
    if names:
        told = [hints.get(name, (named[name].sentence, None)) for name in names]
        raise KnownMistake(" ".join(hint for hint, _ in told), told[0][1], mistake="+".join(names))
    if failures:
        raise CheckFailed(failures[0].sentence)


def _failures(drawing: Drawing, requirement: Requirement) -> list[PlotFailure]:
    """Return why a requirement is not met: the known mistakes that the drawing shows, or else a description."""
    failure = requirement.feature.failure(drawing)
    if failure is None:
        return []
    if not (failure.there or failure.certain):
        for names, feature in requirement.instead.items():
            if feature.is_there(drawing):
                return [PlotFailure(name) for name in names.split("+")]
    return [failure if failure.sentence else PlotFailure(None, requirement.otherwise)]


def close_figures() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def _place(place: Sequence[Any]) -> Place:
    return place[0], place[1]
