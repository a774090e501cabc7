"""Ridge's slopes against the penalty."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.checks import READY_MADE, Check
from helpers.checks.figures import Drawing
from helpers.reference.inputs import table
from helpers.reference.plots import Plot

LIMITS = (7, "From no penalty to an infinite one")


def slope_paths(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for count, columns in [(5, 5), (12, 3)]:
        Z, y, lambdas = table(rng, 20, columns), rng.normal(size=20), np.geomspace(200, 0.02, count)
        Z = (Z - Z.mean(axis=0)) / Z.std(axis=0)
        cases[f"{count} λs and {columns} predictors"] = (
            lambdas,
            np.array([np.linalg.solve(Z.T @ Z + v * np.eye(columns), Z.T @ y) for v in lambdas]),
        )
    return cases


def labelled_curves(across: ndarray, curves: ndarray, scale: str) -> Any:
    _, ax = plt.subplots()
    ax.plot(across, curves)
    ax.set(xscale=scale, xlabel="λ", ylabel="slope")
    return ax


@Plot(cases=slope_paths, see=LIMITS, ban=READY_MADE)
def plot_paths(lambdas: ndarray, slopes: ndarray) -> Any:
    return labelled_curves(lambdas, slopes, "log")


def has_curves(drawing: Drawing, across: ndarray, curves: ndarray) -> bool:
    return all(
        drawing.has_points(np.column_stack([across, curve])) and drawing.has_heights(curve[np.argsort(across)])
        for curve in curves.T
    )


def has_paths(drawing: Drawing, lambdas: ndarray, slopes: ndarray) -> bool:
    return any(has_curves(drawing, across, slopes) for across in (lambdas, np.log10(lambdas), np.log(lambdas)))


@plot_paths.rule("paths")
def a_curve_for_each_predictor(
    check: Check, got: Drawing, expected: Drawing, lambdas: ndarray, slopes: ndarray
) -> None:
    if has_paths(got, lambdas, slopes):
        return
    plot_paths.blame("rows_as_paths", len(slopes.T) == len(lambdas) and has_paths(got, lambdas, slopes.T))
    plot_paths.blame("against_position", has_curves(got, np.arange(len(lambdas)), slopes))
    check.that(False, "Your figure should have one curve for each column of `slopes`, with `lambdas` across.")


@plot_paths.rule("frame")
def labelled_log_axis(check: Check, got: Drawing, expected: Drawing, lambdas: ndarray, slopes: ndarray) -> None:
    check.that(len(got.points) >= slopes.size, "Your figure does not show every slope at every λ.")
    logs_taken = any(np.isclose(got.points[:, 0], log(lambdas[-1])).any() for log in (np.log10, np.log))
    plot_paths.blame("linear_axis", got.xscale != "log" and not logs_taken)
    check.that(not (got.xscale == "log" and logs_taken), "You put the logarithms of λ on a log scale. Do only one.")
    check.that(got.xlabel and got.ylabel, "Label both axes.")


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
    return labelled_curves(lambdas, slopes.T if len(slopes) == len(slopes.T) else slopes, "log")


@plot_paths.mistake("You drew the slopes against their row numbers. Put `lambdas` on the horizontal axis.")
def against_position(lambdas: ndarray, slopes: ndarray) -> Any:
    return labelled_curves(np.arange(len(lambdas)), slopes, "log")
