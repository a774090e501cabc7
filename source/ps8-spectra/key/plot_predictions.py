"""Predictions against the measured values."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, AllOf, AnyOf, AxisLabels, Line, Plot, Points, Requirement
from helpers.reference import plots
from helpers.reference.plots import points_with_line

from .sections import CONTEST


def predictions(rng: Generator) -> dict[str, tuple[Any, ...]]:
    measured = [rng.normal(87, 2, 20), rng.normal(10, 3, 6)]
    return {f"{len(y)} samples": (y, (y + y.mean()) / 2 + rng.normal(0.4, 0.6, len(y))) for y in measured}


EXAMPLE = (np.array([86.0, 84.0, 89.0, 87.5, 85.0]), np.array([86.2, 85.6, 88.0, 88.6, 86.9]))


plot_predictions = Plot(
    cases=predictions, examples=[EXAMPLE], see=CONTEST, ban=READY_MADE, right=plots.plot_predictions
)


@plot_predictions.must_show("points")
def measured_across(measured: ndarray, predicted: ndarray) -> list[Requirement]:
    def points(across: ndarray, up: ndarray) -> Points:
        return Points(np.column_stack([across, up]))

    errors = predicted - measured
    return [
        Requirement(
            points(measured, predicted),
            "Your figure should show a point for every sample, `measured` across and `predicted` up.",
            {
                "axes_swapped": points(predicted, measured),
                "sorted_apart": AnyOf([points(np.sort(measured), up) for up in (np.sort(predicted), predicted)]),
                "errors_up": AnyOf([points(measured, errors), points(measured, -errors)]),
                "against_position": points(np.arange(len(measured)), predicted),
            },
            basic=True,
        ),
        Requirement(AxisLabels("measur|observ|actual|true", "predict|fitted")),
    ]


@plot_predictions.must_show("line")
def line_of_equality(measured: ndarray, predicted: ndarray) -> list[Requirement]:
    ends = np.array([measured.min(), measured.max()])

    def line(heights: Any, across: Any = ends) -> Line:
        start, end = np.column_stack(np.broadcast_arrays(across, heights))
        return Line(start, end)

    errors = AnyOf([Points(np.column_stack([measured, sign * (predicted - measured)])) for sign in (1, -1)])
    return [
        Requirement(
            AnyOf([line(ends), AllOf([errors, line(0)])]),
            "Your figure has no line on which the prediction equals the measured value.",
            {
                "fitted_line": line(np.polyval(np.polyfit(measured, predicted, 1), ends)),
                "between_the_extremes": line([predicted.min(), predicted.max()]),
                "level_line": AnyOf([line(level) for level in (measured.mean(), predicted.mean(), 0)]),
            },
        )
    ]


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


@plot_predictions.mistake("You sorted the values apart, so a point no longer pairs a sample's two values.")
def sorted_apart(measured: ndarray, predicted: ndarray) -> Any:
    return points_with_line(np.sort(measured), np.sort(predicted), np.sort(measured))


@plot_predictions.mistake("You drew the errors up. This plot has the predictions themselves up.")
def errors_up(measured: ndarray, predicted: ndarray) -> Any:
    return points_with_line(measured, predicted - measured, 0 * measured)


@plot_predictions.mistake("You drew the predictions against the samples' positions. Put `measured` across.")
def against_position(measured: ndarray, predicted: ndarray) -> Any:
    ax = points_with_line(np.arange(len(measured)), predicted, predicted + np.nan)
    ax.plot(measured, measured)
    return ax


@plot_predictions.mistake(
    "Your line is the diagonal of a box around the points, so it moves with the predictions. Give each of its ends "
    "the same value across and up, in the units of the data."
)
def between_the_extremes(measured: ndarray, predicted: ndarray) -> Any:
    across, up = ([values.min(), values.max()] for values in (measured, predicted))
    return points_with_line(measured, predicted, np.interp(measured, across, up))


@plot_predictions.mistake("Your line is horizontal. Exact predictions rise with the measured values, on a diagonal.")
def level_line(measured: ndarray, predicted: ndarray) -> Any:
    return points_with_line(measured, predicted, 0 * measured + measured.mean())
