"""The picture from which the one-sigma rule is read."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.checks import READY_MADE, Check
from helpers.checks.figures import Drawing
from helpers.reference.plots import Plot

RULE = (6, "The one-sigma rule")


def two_curves(rng: Generator) -> dict[str, tuple[Any, ...]]:
    shapes = {
        "a curve that falls and rises": [9, 6, 4.2, 3.4, 3, 3.3, 3.9],
        "a curve that keeps falling": [7, 4, 2.9, 2],
    }
    return {
        phrase: (shape + rng.uniform(0, 0.1, len(shape)), rng.uniform(0.4, 0.8, len(shape)))
        for phrase, shape in shapes.items()
    }


def curve_with_bars(rmsep: ndarray, reach: ndarray, level: float, first: int = 0) -> Any:
    _, ax = plt.subplots()
    ax.errorbar(np.arange(len(rmsep)) + first, rmsep, reach)
    ax.axhline(level)
    ax.set(xlabel="number of components", ylabel="RMSEP")
    return ax


@Plot(cases=two_curves, see=RULE, ban=READY_MADE)
def plot_rmsep(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, se, rmsep.min())


@plot_rmsep.rule("bars")
def one_standard_error_each_way(check: Check, got: Drawing, expected: Drawing, rmsep: ndarray, se: ndarray) -> None:
    def drawn(heights: ndarray, first: int = 0) -> bool:
        return got.has_points(np.column_stack([np.arange(len(heights)) + first, heights]))

    plot_rmsep.blame("starts_at_1", drawn(rmsep, first=1) and not drawn(rmsep))
    check.that(drawn(rmsep), "Your figure does not show each RMSEP above its number of components.")
    if not (drawn(rmsep - se) and drawn(rmsep + se)):
        plot_rmsep.blame("half_bars", drawn(rmsep - se / 2))
        check.that(False, "Each point needs a bar from one standard error below it to one above, as `errorbar` draws.")


@plot_rmsep.rule("line")
def level_with_the_lowest(check: Check, got: Drawing, expected: Drawing, rmsep: ndarray, se: ndarray) -> None:
    flat = [xy[0, 1] for xy in got.series if np.ptp(xy[:, 1]) == 0 and np.ptp(xy[:, 0]) >= 1]
    levels = np.array([*got.horizontals, *flat])
    if not np.isclose(levels, rmsep.min()).any():
        plot_rmsep.blame("line_above_the_lowest", np.isclose(levels, rmsep.min() + se[rmsep.argmin()]).any())
        plot_rmsep.blame("line_at_the_foot_of_a_bar", np.isclose(levels, (rmsep - se).min()).any())
        check.that(False, "Your figure has no horizontal line at the lowest RMSEP.")
    check.that(got.xlabel and got.ylabel, "Label both axes.")


@plot_rmsep.alternative
def from_strokes(rmsep: ndarray, se: ndarray) -> Any:
    plt.scatter(range(len(rmsep)), rmsep)
    plt.vlines(range(len(rmsep)), rmsep - se, rmsep + se)
    plt.plot([0, len(rmsep) - 1], [min(rmsep)] * 2)
    plt.xlabel("k")
    plt.ylabel("error")
    return plt.gca()


@plot_rmsep.mistake("Your curve starts at 1. The first RMSEP belongs to the model with no component.")
def starts_at_1(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, se, rmsep.min(), 1)


@plot_rmsep.mistake("Your bars are half as long as they should be. `yerr` is the reach in each direction.")
def half_bars(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, se / 2, rmsep.min())


@plot_rmsep.mistake("Your line is a standard error above the lowest RMSEP. The bars already allow for that error.")
def line_above_the_lowest(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, se, rmsep.min() + se[rmsep.argmin()])


@plot_rmsep.mistake("Your line is at the foot of the lowest bar, so no bar can dip below it. Use the lowest RMSEP.")
def line_at_the_foot_of_a_bar(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, se, (rmsep - se).min())
