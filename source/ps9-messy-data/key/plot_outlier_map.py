from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import (
    READY_MADE,
    AllOf,
    AnyOf,
    AxisLabels,
    Line,
    LinearAxes,
    Plot,
    PlotFeature,
    Points,
    Requirement,
)
from helpers.reference import plots
from helpers.reference.plots import outlier_map

from .sections import MAP


def rows_on_a_map(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {
        f"{rows} rows": (
            np.append(rng.uniform(0, 5, rows - 1), 14),
            np.append(scale * 6, rng.uniform(0, scale, rows - 1)),
            8.5,
            2.4 * scale,
        )
        for rows, scale in ((25, 1.3), (9, 7.0))
    }


SIX_ROWS = (np.array([0.5, 1.8, 3.1, 11.0, 2.4, 4.2]), np.array([0.9, 0.3, 1.4, 1.1, 5.0, 0.6]), 7.0, 2.5)


plot_outlier_map = Plot(cases=rows_on_a_map, examples=[SIX_ROWS], see=MAP, ban=READY_MADE, right=plots.plot_outlier_map)


@plot_outlier_map.must_show("rows")
def every_row(t2: ndarray, q: ndarray, *_: float) -> list[Requirement]:
    rows = np.column_stack([t2, q])
    wrong: dict[str, PlotFeature] = {
        "axes_swapped": Points(rows[:, ::-1]),
        "roots": Points(rows**0.5),
        "squared_again": AnyOf([Points(rows ** [2, 1]), Points(rows**2)]),
        "logarithms": AnyOf([Points(np.log(rows)), Points(np.log10(rows))]),
    }
    return [
        Requirement(Points(rows), "Each row should be a point, with `t2` across and `q` up.", wrong),
        Requirement(LinearAxes()),
        Requirement(AxisLabels("T", "Q")),
    ]


@plot_outlier_map.must_show("limits")
def both_limits(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> list[Requirement]:
    def upright(at: float, up: ndarray = q) -> Line:
        return Line((at, 0), (at, up.max()))

    def level(at: float, across: ndarray = t2) -> Line:
        return Line((0, at), (across.max(), at))

    swapped = Points(np.column_stack([q, t2]))  # A mistake costs once: the limits may follow the points.
    return [
        Requirement(
            AnyOf([upright(t2_limit), AllOf([swapped, level(t2_limit, q)])]),
            "The limit of T² should be a vertical line, at `t2_limit`.",
            {
                "limits_swapped": upright(q_limit),
                "both_level": AllOf([level(q_limit), level(t2_limit)]),
                "squared_again": upright(t2_limit**2),
                "logarithms": AnyOf([upright(log(t2_limit), log(q)) for log in (np.log, np.log10)]),
            },
        ),
        Requirement(
            AnyOf([level(q_limit), AllOf([swapped, upright(q_limit, t2)])]),
            "The limit of Q should be a horizontal line, at `q_limit`.",
            {"both_upright": AllOf([upright(t2_limit), upright(q_limit)])},
        ),
    ]


@plot_outlier_map.alternative
def with_short_lines(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    plt.plot(t2, q, "o")
    plt.vlines(t2_limit, 0, q.max())
    plt.plot([0, t2.max()], [q_limit, q_limit], "--")
    plt.xlabel("Hotelling's $T^2$")
    plt.ylabel("Q (squared residual)")
    return plt.gca()


@plot_outlier_map.mistake("You drew Q across and T² up. Swap them.")
def axes_swapped(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(q, t2, q_limit, t2_limit)


@plot_outlier_map.mistake("Your limits have changed places. T² runs across, so its limit is the vertical line.")
def limits_swapped(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(t2, q, q_limit, t2_limit)


@plot_outlier_map.mistake("You drew the square roots, as R's rrcov does. Draw T² and Q themselves, like their limits.")
def roots(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(t2**0.5, q**0.5, t2_limit, q_limit)


@plot_outlier_map.mistake("You squared `t2` or its limit. Both are T² already: draw them as they are.")
def squared_again(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(t2**2, q, t2_limit**2, q_limit)


@plot_outlier_map.mistake("You drew the logarithms. Draw T² and Q themselves, on ordinary scales.")
def logarithms(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    return outlier_map(np.log(t2), np.log(q), np.log(t2_limit), np.log(q_limit))


@plot_outlier_map.mistake("An axis of yours is not linear. This question asks for ordinary scales, not log scales.")
def log_scales(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    ax = outlier_map(t2, q, t2_limit, q_limit)
    ax.set(xscale="log", yscale="log")
    return ax


@plot_outlier_map.mistake("Both your limits are horizontal lines. T² runs across, so its limit is vertical: `axvline`.")
def both_level(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    _, ax = plt.subplots()
    ax.scatter(t2, q)
    ax.axhline(t2_limit)
    ax.axhline(q_limit)
    ax.set(xlabel="T²", ylabel="Q")
    return ax


@plot_outlier_map.mistake("Both your limits are vertical lines. Q runs up, so its limit is horizontal: `axhline`.")
def both_upright(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Any:
    _, ax = plt.subplots()
    ax.scatter(t2, q)
    ax.axvline(t2_limit)
    ax.axvline(q_limit)
    ax.set(xlabel="T²", ylabel="Q")
    return ax
