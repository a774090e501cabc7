"""A cloud of points with an arrow for each component."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import (
    READY_MADE,
    AnyOf,
    Arrows,
    AxisLabels,
    Plot,
    PlotFeature,
    Points,
    Requirement,
    SameScale,
    uncorrelated,
)
from helpers.reference import plots
from helpers.reference.plots import cloud_with_arrows

from .sections import IN_NUMPY, WORKED


def clouds_with_components(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    # No standard deviation is near 1 or 2 and no angle near 45°, where two mistakes would look alike.
    for rows, variances, angle in [(30, [11.0, 2.4], 0.45), (8, [7.5, 0.4], 2.0)]:
        loadings = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
        X = uncorrelated(rng, rows, variances) @ loadings.T + rng.uniform((4, 12), (8, 16))
        cases[f"a cloud of {rows} points"] = (X, np.array(variances), loadings)
    return cases


EXAMPLE = (
    np.array([[14.0, 23.0], [6.0, 17.0], [8.8, 21.6], [11.2, 18.4], [10.0, 20.0]]),
    np.array([12.5, 2.0]),
    np.array([[0.8, -0.6], [0.6, 0.8]]),
)


plot_components = Plot(
    cases=clouds_with_components, examples=[EXAMPLE], see=WORKED, ban=READY_MADE, right=plots.plot_components
)


@plot_components.must_show("arrows")
def arrows_from_the_mean(X: ndarray, variances: ndarray, loadings: ndarray) -> list[Requirement]:
    mean, sdev = X.mean(axis=0), np.sqrt(variances)

    def arrows(columns: ndarray, start: Any = mean) -> Arrows:
        return Arrows(start, columns.T, either_way=True)

    steps = {
        "arrows_of_length_1": loadings,
        "arrows_of_variance": loadings * variances,
        "arrows_of_two_sdev": 2 * loadings * sdev,
        "arrows_from_rows": loadings.T * sdev,
    }
    wrong: dict[str, PlotFeature] = {name: arrows(columns) for name, columns in steps.items()}
    wrong |= {f"arrows_from_the_origin+{name}": arrows(columns, (0, 0)) for name, columns in steps.items()}
    wrong |= {
        "arrows_from_rows+arrows_of_length_1": arrows(loadings.T),
        "arrows_from_rows+arrows_of_variance": arrows(loadings.T * variances),
        "arrows_from_the_origin": arrows(loadings * sdev, (0, 0)),
        "from_the_origin_to_the_tips": arrows(mean[:, None] + loadings * sdev, (0, 0)),
        "tip_for_step": arrows(mean[:, None] + loadings * sdev),
        "step_for_tip": arrows(loadings * sdev - mean[:, None]),
        "scaled_rows_as_arrows": arrows((loadings * sdev).T),
        "rows_scaled": arrows(loadings * sdev[:, None]),
        "lengths_swapped": arrows(loadings * sdev[::-1]),
        "spread_of_the_columns": AnyOf([arrows(loadings * X.std(axis=0, ddof=ddof)) for ddof in (0, 1)]),
        "mean_of_everything": arrows(loadings * sdev, (X.mean(), X.mean())),
    }
    return [
        Requirement(
            Points(X),
            "Your figure does not show every row of `X` as a point, first column across and second up.",
            {"cloud_centred": Points(X - mean), "axes_swapped": Points(X[:, ::-1]), "two_rows": Points(X[:2].T)},
            basic=True,
        ),
        Requirement(
            arrows(loadings * sdev),
            "Each arrow should run from the mean along a column of `loadings`, for one standard deviation.",
            wrong,
        ),
    ]


@plot_components.must_show("frame")
def honest_frame(*_: ndarray) -> list[Requirement]:
    return [Requirement(SameScale()), Requirement(AxisLabels())]


@plot_components.alternative
def with_annotate(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    plt.plot(X[:, 0], X[:, 1], "o")
    for variance, loading in zip(variances, loadings.T, strict=True):
        plt.annotate("", X.mean(axis=0) - variance**0.5 * loading, X.mean(axis=0), arrowprops={"arrowstyle": "->"})
    plt.xlabel("x")
    plt.ylabel("y")
    plt.axis("equal")
    return plt.gcf()


@plot_components.alternative
def with_quiver(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    ax = pd.DataFrame(X, columns=["x", "y"]).plot.scatter("x", "y")
    ax.quiver(*np.tile(X.mean(axis=0), (2, 1)).T, *(loadings * variances**0.5), angles="xy", scale_units="xy", scale=1)
    ax.set_aspect(1)
    return ax


@plot_components.mistake("Both arrows have length 1, which hides that PC1 has more spread. Multiply each by √λₘ.")
def arrows_of_length_1(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, X.mean(axis=0), loadings)


@plot_components.mistake("Your arrows are as long as the variances, which are in squared units. Use √λₘ.")
def arrows_of_variance(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, X.mean(axis=0), loadings * variances)


@plot_components.mistake("Your arrows are two standard deviations long, as in the lecture. This question asks for one.")
def arrows_of_two_sdev(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, X.mean(axis=0), 2 * loadings * np.sqrt(variances))


@plot_components.mistake("You gave `ax.arrow` the position of the tip. Its `dx` and `dy` are the step from the start.")
def tip_for_step(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, X.mean(axis=0), X.mean(axis=0)[:, None] + loadings * np.sqrt(variances))


@plot_components.mistake("Your arrows start at the origin. Components pass through the mean of the cloud.")
def arrows_from_the_origin(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, (0, 0), loadings * np.sqrt(variances))


@plot_components.mistake("Your arrows follow the rows of `loadings`. The loading vectors are its columns.", IN_NUMPY)
def arrows_from_rows(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, X.mean(axis=0), loadings.T * np.sqrt(variances))


@plot_components.mistake("Your axes have different scales, so the right angle looks bent. Set the aspect to equal.")
def unequal_scales(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    ax = cloud_with_arrows(X, X.mean(axis=0), loadings * np.sqrt(variances))
    ax.set_aspect("auto")
    return ax


@plot_components.mistake("You gave `annotate` the step as its `xy`. That is the position of the tip: add the mean.")
def step_for_tip(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, X.mean(axis=0), loadings * np.sqrt(variances) - X.mean(axis=0)[:, None])


@plot_components.mistake(
    "You scaled the loading vectors, then drew the rows of the result. Draw its columns.", IN_NUMPY
)
def scaled_rows_as_arrows(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, X.mean(axis=0), (loadings * np.sqrt(variances)).T)


@plot_components.mistake("You scaled the rows of `loadings`, which turns the arrows. Each √λₘ belongs to a column.")
def rows_scaled(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, X.mean(axis=0), loadings * np.sqrt(variances)[:, None])


@plot_components.mistake("Each arrow has the other's length. The first variance belongs to the first column.")
def lengths_swapped(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, X.mean(axis=0), loadings * np.sqrt(variances)[::-1])


@plot_components.mistake("Your lengths are the standard deviations of the columns of `X`. Use the components', √λₘ.")
def spread_of_the_columns(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, X.mean(axis=0), loadings * X.std(axis=0))


@plot_components.mistake("Your arrows start at the mean of all the numbers in `X`. Take each column's, with `axis=0`.")
def mean_of_everything(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, (X.mean(), X.mean()), loadings * np.sqrt(variances))


@plot_components.mistake("You centred the cloud. Draw `X` as it is, and start the arrows at its mean.")
def cloud_centred(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X - X.mean(axis=0), (0, 0), loadings * np.sqrt(variances))


@plot_components.mistake("You drew the second column of `X` across and the first up. Swap them.")
def axes_swapped(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X[:, ::-1], X.mean(axis=0), loadings * np.sqrt(variances))


@plot_components.mistake("You drew `X[0]` against `X[1]`, which are two rows. The columns are `X[:, 0]` and `X[:, 1]`.")
def two_rows(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X[:2].T, X.mean(axis=0), loadings * np.sqrt(variances))


@plot_components.mistake("Your arrows end at the right places, but start at the origin. Start them at the mean.")
def from_the_origin_to_the_tips(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, (0, 0), X.mean(axis=0)[:, None] + loadings * np.sqrt(variances))
