"""Holds a student's figure against what a reader must see, on recorded examples or on a hidden test's inputs."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from typing import Any

import numpy as np

from helpers.checks.check import Check
from helpers.checks.failures import CheckFailed, KnownMistake, Place, Unanswered
from helpers.checks.figures.features import Must
from helpers.checks.figures.reading import Drawing
from helpers.checks.figures.requirements import Flaw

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

    def draw(example: dict[str, Any]) -> tuple[Drawing, list[list[Must]]]:
        close_figures()
        drawing = Drawing(check.call(function, *revived(example["arguments"])))
        return drawing, [revived(example["parts"].get(each, [])) for each in ([part] if part else parts)]

    try:
        inspect_figures(map(draw, record["examples"]), hints)
    except CheckFailed as failure:
        if not isinstance(failure, Unanswered):
            failure.see = failure.see or see
        raise
    finally:
        if part not in (None, *parts[:1]):
            close_figures()


def inspect_figures(figures: Iterable[tuple[Drawing, Sequence[Sequence[Must]]]], hints: Hints) -> None:
    """Raise CheckFailed unless each figure shows what each of its parts must.

    One figure may look like a known mistake by chance. So it is not named if a later one is wrong in an unknown way.
    """
    named: CheckFailed | None = None
    try:
        for drawing, parts in figures:
            try:
                for musts in parts:
                    inspect_figure(drawing, musts, hints)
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


def inspect_figure(drawing: Drawing, musts: Sequence[Must], hints: Hints) -> None:
    """Raise CheckFailed unless a reader sees all of this. Up to two mistakes are named."""
    if not any(panel.marks or panel.images for panel in drawing.panels):
        raise KnownMistake(EMPTY, mistake="empty_figure")
    flaws: list[Flaw] = []
    for must in musts:
        with np.errstate(all="ignore"):
            found = _flaws(drawing, must)
        flaws += found
        if found and must.basic:
            break
    named = {flaw.mistake: flaw for flaw in reversed(flaws) if flaw.mistake}
    names = [name for name in dict.fromkeys(flaw.mistake for flaw in flaws) if name][:2]
    if names:
        told = [hints.get(name, (named[name].sentence, None)) for name in names]
        raise KnownMistake(" ".join(hint for hint, _ in told), told[0][1], mistake="+".join(names))
    if flaws:
        raise CheckFailed(flaws[0].sentence)


def _flaws(drawing: Drawing, must: Must) -> list[Flaw]:
    flaw = must.sight.flaw(drawing)
    if flaw is None:
        return []
    if not (flaw.there or flaw.certain):
        for names, sight in must.instead.items():
            if sight.is_there(drawing):
                return [Flaw(name) for name in names.split("+")]
    return [flaw if flaw.sentence else Flaw(None, must.otherwise)]


def close_figures() -> None:
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")


def recorded(value: Any, *, arrays: bool = False) -> Any:
    """Sights or arguments as JSON data, with numbers rounded alike on every machine. `arrays` stay arrays."""
    if is_dataclass(value):
        given = [(each, getattr(value, each.name)) for each in fields(value)]
        kept = {each.name: held for each, held in given if each.default is MISSING or held is not each.default}
        return {"a": type(value).__name__, **recorded(kept)}
    if isinstance(value, np.ndarray | np.generic):
        plain = recorded(value.tolist())
        return {"array": plain} if arrays and value.ndim else plain
    if isinstance(value, dict):
        return {key: recorded(each, arrays=arrays) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [recorded(each, arrays=arrays) for each in value]
    # The first rounding removes the last bits, which would otherwise decide a tie in the second.
    return float(f"{round(value, 9):.5g}") + 0.0 if isinstance(value, float) else value


def revived(data: Any) -> Any:
    """The reverse of `recorded`."""
    if isinstance(data, list):
        return [revived(each) for each in data]
    if not isinstance(data, dict):
        return data
    if list(data) == ["array"]:
        return np.array(data["array"])
    held = {key: revived(each) for key, each in data.items()}
    return getattr(features, held.pop("a"))(**held) if isinstance(held.get("a"), str) else held


def _place(place: Sequence[Any]) -> Place:
    return place[0], place[1]
