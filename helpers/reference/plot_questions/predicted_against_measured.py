"""Predictions against the measured values."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.checks import READY_MADE, Check
from helpers.checks.figures import Drawing
from helpers.reference.plots import Plot

CONTEST = (8, "Four methods, one test")


def predictions(rng: Generator) -> dict[str, tuple[Any, ...]]:
    measured = [rng.normal(87, 2, 20), rng.normal(10, 3, 6)]
    return {f"{len(y)} samples": (y, (y + y.mean()) / 2 + rng.normal(0.4, 0.3, len(y))) for y in measured}


def points_with_line(across: ndarray, up: ndarray, line: ndarray) -> Any:
    _, ax = plt.subplots()
    ax.scatter(across, up)
    ax.plot(across, line)
    ax.set(xlabel="measured", ylabel="predicted")
    return ax


@Plot(cases=predictions, see=CONTEST, ban=READY_MADE)
def plot_predictions(measured: ndarray, predicted: ndarray) -> Any:
    return points_with_line(measured, predicted, measured)


@plot_predictions.rule("points")
def measured_across(check: Check, got: Drawing, expected: Drawing, measured: ndarray, predicted: ndarray) -> None:
    if not got.has_points(np.column_stack([measured, predicted])):
        plot_predictions.blame("axes_swapped", got.has_points(np.column_stack([predicted, measured])))
        check.that(False, "Your figure should show a point for every sample, `measured` across and `predicted` up.")
    check.that(got.xlabel and got.ylabel, "Label both axes.")
    across, up = got.xlabel.lower(), got.ylabel.lower()
    plot_predictions.blame("labels_swapped", across.startswith("predicted") and up.startswith("measured"))


@plot_predictions.rule("line")
def line_of_equality(check: Check, got: Drawing, expected: Drawing, measured: ndarray, predicted: ndarray) -> None:
    samples = np.column_stack([measured, predicted])
    check.that(got.has_points(samples) or got.has_points(samples[:, ::-1]), "Your figure does not show the samples.")
    strokes = [xy for xy in got.series if np.ptp(xy[:, 0]) > 0]
    if any(np.allclose(*xy.T) for xy in strokes):
        return
    fitted = np.polyfit(measured, predicted, 1)
    plot_predictions.blame("fitted_line", any(np.allclose(np.polyval(fitted, xy[:, 0]), xy[:, 1]) for xy in strokes))
    check.that(False, "Add the line on which the prediction equals the measured value.")


@plot_predictions.alternative
def with_axline(measured: ndarray, predicted: ndarray) -> Any:
    plt.plot(measured, predicted, "o")
    plt.axline((measured[0], measured[0]), slope=1)
    plt.xlabel("engine")
    plt.ylabel("spectrum")
    return plt.gca()


@plot_predictions.alternative
def between_the_limits(measured: ndarray, predicted: ndarray) -> Any:
    ax = pd.DataFrame({"measured": measured, "predicted": predicted}).plot.scatter("measured", "predicted")
    ax.plot(ax.get_xlim(), ax.get_xlim(), "--")
    return ax


@plot_predictions.mistake("Your axes are swapped. Put `measured` across and `predicted` up.")
def axes_swapped(measured: ndarray, predicted: ndarray) -> Any:
    return points_with_line(predicted, measured, predicted)


@plot_predictions.mistake("Your points are right, but the labels are swapped: the measured values run across.")
def labels_swapped(measured: ndarray, predicted: ndarray) -> Any:
    ax = points_with_line(measured, predicted, measured)
    ax.set(xlabel="Predicted octane", ylabel="Measured octane")
    return ax


@plot_predictions.mistake(
    "You fitted a line to the points, which hides errors that they all share. Draw the line predicted = measured."
)
def fitted_line(measured: ndarray, predicted: ndarray) -> Any:
    return points_with_line(measured, predicted, np.polyval(np.polyfit(measured, predicted, 1), measured))
