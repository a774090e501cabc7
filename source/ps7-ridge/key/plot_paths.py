"""Ridge's slopes against the penalty."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import (
    READY_MADE,
    AnyOf,
    AxisLabels,
    LogAxis,
    Paths,
    Plot,
    PlotFeature,
    Points,
    Requirement,
    table,
)
from helpers.reference import plots
from helpers.reference.plots import labelled_curves

from .sections import LIMITS


def slope_paths(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for count, columns in [(5, 5), (12, 3)]:
        Z, y, lambdas = table(rng, 20, columns), rng.normal(size=20), np.geomspace(200, 0.02, count)
        y = y + Z[:, 0] / Z[:, 0].std() - Z[:, 1] / Z[:, 1].std()
        Z = (Z - Z.mean(axis=0)) / Z.std(axis=0)
        cases[f"{count} λs and {columns} predictors"] = (
            lambdas,
            np.array([np.linalg.solve(Z.T @ Z + v * np.eye(columns), Z.T @ y) for v in lambdas]),
        )
    return cases


# The first is square, so that rows taken for paths give a figure and not an error.
EXAMPLES = [
    (np.array([0.1, 2.0, 50.0]), np.array([[4.0, -2.0, 1.0], [2.5, 0.5, 1.5], [0.3, 0.1, 0.2]])),
    (np.array([0.2, 3.0, 40.0, 500.0]), np.array([[4.0, -2.0], [2.5, 0.5], [1.0, 0.8], [0.2, 0.1]])),
]


plot_paths = Plot(cases=slope_paths, examples=EXAMPLES, see=LIMITS, ban=READY_MADE, right=plots.plot_paths)


@plot_paths.must_show("paths")
def a_curve_for_each_predictor(lambdas: ndarray, slopes: ndarray) -> list[Requirement]:
    rows = np.arange(len(lambdas))
    wrong: dict[str, PlotFeature] = {
        "against_position": AnyOf([Paths(rows, slopes), Paths(rows + 1, slopes)]),
        "order_reversed": Paths(lambdas[::-1], slopes),
        "signs_dropped": Paths(lambdas, np.abs(slopes)),
        "axes_swapped": Points(np.column_stack([slopes[:, 0], lambdas])),
    }
    if len(slopes.T) == len(lambdas):
        wrong["rows_as_paths"] = Paths(lambdas, slopes.T)
    absent = "Your figure should have one curve for each column of `slopes`, with `lambdas` across."
    return [Requirement(Paths(lambdas, slopes), absent, wrong)]


@plot_paths.must_show("frame")
def labelled_log_axis(lambdas: ndarray, slopes: ndarray) -> list[Requirement]:
    return [Requirement(LogAxis(lambdas)), Requirement(AxisLabels("λ|lambda|penalty", "slope|coef"))]


@plot_paths.alternative
def with_pandas(lambdas: ndarray, slopes: ndarray) -> Any:
    return pd.DataFrame(slopes, index=lambdas).plot(logx=True, xlabel="penalty", ylabel="coefficient", marker="o")


@plot_paths.alternative
def against_the_logarithm(lambdas: ndarray, slopes: ndarray) -> Any:
    for path in slopes.T:
        plt.plot(np.log10(lambdas), path)
    plt.axhline(0)
    plt.xlabel("log λ")
    plt.ylabel("slope")
    return plt.gca()


@plot_paths.mistake("Your λ axis is linear, which squeezes all the small λs into its left edge. Give it a log scale.")
def linear_axis(lambdas: ndarray, slopes: ndarray) -> Any:
    return labelled_curves(lambdas, slopes, "linear")


@plot_paths.mistake("Your curves are the rows of `slopes`. A predictor's path is a column: `slopes[:, j]`.")
def rows_as_paths(lambdas: ndarray, slopes: ndarray) -> Any:
    return labelled_curves(lambdas, slopes.T, "log")


@plot_paths.mistake("You drew the slopes against their row numbers. Put `lambdas` on the horizontal axis.")
def against_position(lambdas: ndarray, slopes: ndarray) -> Any:
    return labelled_curves(np.arange(len(lambdas)), slopes, "log")


@plot_paths.mistake("Your paths run backwards: the slopes grow with λ. Keep each row of `slopes` with its own λ.")
def order_reversed(lambdas: ndarray, slopes: ndarray) -> Any:
    return labelled_curves(lambdas[::-1], slopes, "log")


@plot_paths.mistake("You drew the sizes of the slopes. Keep their signs: a path may cross zero.")
def signs_dropped(lambdas: ndarray, slopes: ndarray) -> Any:
    return labelled_curves(lambdas, np.abs(slopes), "log")


@plot_paths.mistake("You drew the slopes across and λ up. Swap them.")
def axes_swapped(lambdas: ndarray, slopes: ndarray) -> Any:
    return labelled_curves(slopes, lambdas, "log")


@plot_paths.mistake("You put the logarithms of λ on a log scale. Do only one.")
def log_twice(lambdas: ndarray, slopes: ndarray) -> Any:
    return labelled_curves(np.log10(lambdas), slopes, "log")
