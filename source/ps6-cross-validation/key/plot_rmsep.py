"""The picture from which the one-standard-error rule is read."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, AllOf, AnyOf, AxisLabels, Curve, ErrorBars, Line, Plot, Points, Requirement
from helpers.reference import plots
from helpers.reference.plots import curve_with_bars

from .sections import RULE


def two_curves(rng: Generator) -> dict[str, tuple[Any, ...]]:
    shapes = {
        "a curve that falls and rises": [9, 6, 4.4, 3.4, 2.6, 3.1, 3.7],
        "a curve that keeps falling": [7, 4, 2.7, 2.2],
    }
    return {
        phrase: (shape + rng.uniform(0, 0.1, len(shape)), rng.uniform(0.4, 0.8, len(shape)))
        for phrase, shape in shapes.items()
    }


EXAMPLE = (np.array([8.0, 5.5, 3.6, 3.2, 3.9]), np.array([1.3, 0.8, 0.6, 0.5, 0.7]))


plot_rmsep = Plot(cases=two_curves, examples=[EXAMPLE], see=RULE, ban=READY_MADE, right=plots.plot_rmsep)


@plot_rmsep.must_show("bars")
def one_standard_error_each_way(rmsep: ndarray, se: ndarray) -> list[Requirement]:
    k = np.arange(len(rmsep))

    def bars(down: Any, up: Any) -> ErrorBars:
        return ErrorBars(np.column_stack([k, rmsep - down]), np.column_stack([k, rmsep + up]))

    return [
        Requirement(
            Curve(k, rmsep),
            "Your figure does not show each RMSEP above its number of components.",
            {"starts_at_1": Curve(k + 1, rmsep), "axes_swapped": Points(np.column_stack([rmsep, k]))},
            basic=True,
        ),
        Requirement(
            bars(se, se),
            "Each point needs a bar from one standard error below it to one above, as `errorbar` draws.",
            {
                "half_bars": bars(se / 2, se / 2),
                "double_bars": AnyOf([bars(2 * se, 2 * se), bars(1.96 * se, 1.96 * se)]),
                "bars_sideways": ErrorBars(np.column_stack([k - se, rmsep]), np.column_stack([k + se, rmsep])),
                "ends_for_reach": bars(rmsep - se, rmsep + se),
                "one_error_for_all": AnyOf([bars(each, each) for each in (se[rmsep.argmin()], se.mean(), se[0])]),
                "squared_errors": bars(se**2, se**2),
                "divided_again": bars(se / np.sqrt(len(se)), se / np.sqrt(len(se))),
                "one_sided": AnyOf([bars(se, 0), bars(0, se)]),
            },
        ),
    ]


@plot_rmsep.must_show("line")
def level_with_the_lowest(rmsep: ndarray, se: ndarray) -> list[Requirement]:
    last, best = len(rmsep) - 1, rmsep.argmin()

    def level(height: Any, alone: bool = False) -> Line:
        return Line((0, height), (last, height), alone)

    # With the axes swapped, which the bars pay for, the line spans the RMSEPs: as drawn before, or turned upright.
    swapped, lowest = Points(np.column_stack([rmsep, np.arange(len(rmsep))])), rmsep.min()
    when_swapped = AnyOf([Line((lowest, lowest), (rmsep.max(), lowest)), Line((lowest, 0), (lowest, last))])
    return [
        Requirement(
            AnyOf([level(lowest, alone=True), AllOf([swapped, when_swapped])]),
            "Your figure has no horizontal line at the lowest RMSEP.",
            {
                "line_above_the_lowest": level(rmsep.min() + se[best]),
                "line_at_the_foot_of_a_bar": AnyOf([level((rmsep - se).min()), level(rmsep.min() - se[best])]),
                "line_at_the_position": level(best),
                "line_at_the_mean": level(rmsep.mean()),
                "line_at_the_highest": level(rmsep.max()),
                "line_at_the_last": level(rmsep[-1]),
                "line_upright": AnyOf([Line((x, rmsep.min()), (x, rmsep.max())) for x in (best, rmsep.min())]),
            },
        ),
        Requirement(AxisLabels(r"component|\bk\b", "rms|error")),
    ]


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


@plot_rmsep.mistake("Your bars reach about two standard errors each way. The rule uses one.")
def double_bars(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, 2 * se, rmsep.min())


@plot_rmsep.mistake("You gave `yerr` the ends of the bars. It wants their reach from the point, which is `se`.")
def ends_for_reach(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, np.array([rmsep - se, rmsep + se]), rmsep.min())


@plot_rmsep.mistake("All your bars are equally long. Each model has a standard error of its own.")
def one_error_for_all(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, se[rmsep.argmin()], rmsep.min())


@plot_rmsep.mistake("Your bars show the squares of the standard errors. Use `se` as it is.")
def squared_errors(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, se**2, rmsep.min())


@plot_rmsep.mistake("You divided `se` by a square root. It is a standard error already.")
def divided_again(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, se / np.sqrt(len(se)), rmsep.min())


@plot_rmsep.mistake("Your bars reach one way only. Each goes one standard error up and one down.")
def one_sided(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, np.array([0 * se, se]), rmsep.min())


@plot_rmsep.mistake("Your line is at the position of the lowest RMSEP, `argmin`. Draw it at the value, `min`.")
def line_at_the_position(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, se, rmsep.argmin())


@plot_rmsep.mistake("Your line is at the mean RMSEP. A bar must dip below the lowest.")
def line_at_the_mean(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, se, rmsep.mean())


@plot_rmsep.mistake("Your line is at the highest RMSEP. A bar must dip below the lowest.")
def line_at_the_highest(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, se, rmsep.max())


@plot_rmsep.mistake("Your line is at the RMSEP of the largest model, which need not be the lowest.")
def line_at_the_last(rmsep: ndarray, se: ndarray) -> Any:
    return curve_with_bars(rmsep, se, rmsep[-1])


@plot_rmsep.mistake("Your bars lie sideways. The error is in the RMSEP, so pass it as `yerr`.")
def bars_sideways(rmsep: ndarray, se: ndarray) -> Any:
    ax = curve_with_bars(rmsep, None, rmsep.min())
    ax.errorbar(np.arange(len(rmsep)), rmsep, xerr=se)
    return ax


@plot_rmsep.mistake("You drew the RMSEP across. Put the number of components across, and the RMSEP up.")
def axes_swapped(rmsep: ndarray, se: ndarray) -> Any:
    _, ax = plt.subplots(subplot_kw={"xlabel": "number of components", "ylabel": "RMSEP"})
    ax.errorbar(rmsep, np.arange(len(rmsep)), se, fmt="o")
    ax.axhline(rmsep.min())
    return ax


@plot_rmsep.mistake("Your line is vertical. The rule needs a horizontal one, `axhline`, at the lowest RMSEP.")
def line_upright(rmsep: ndarray, se: ndarray) -> Any:
    ax = curve_with_bars(rmsep, se, rmsep.min())
    ax.lines[-1].remove()
    ax.axvline(rmsep.argmin())
    return ax
