"""A cloud of points with an arrow for each component."""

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

WORKED = (2, "The worked example")
IN_NUMPY = (2, "PCA in numpy, step by step")


def clouds_with_components(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for rows in (30, 8):
        X = table(rng, rows, 2)
        values, vectors = (part[..., ::-1] for part in np.linalg.eigh(np.cov(X.T)))
        # A proper rotation, so that its rows differ from its columns.
        cases[f"a cloud of {rows} points"] = (X, values, vectors * [1, np.sign(np.linalg.det(vectors))])
    return cases


def cloud_with_arrows(X: ndarray, start: Any, arrows: ndarray) -> Any:
    _, ax = plt.subplots()
    ax.scatter(*X.T)
    for arrow in arrows.T:
        ax.arrow(*start, *arrow)
    ax.set(xlabel="first variable", ylabel="second variable", aspect="equal")
    return ax


@Plot(cases=clouds_with_components, see=WORKED, ban=READY_MADE)
def plot_components(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, X.mean(axis=0), loadings * np.sqrt(variances))


@plot_components.rule("arrows")
def arrows_from_the_mean(
    check: Check, got: Drawing, expected: Drawing, X: ndarray, variances: ndarray, loadings: ndarray
) -> None:
    def drawn(start: ndarray, arrows: ndarray) -> bool:
        return all(got.has_points(start + arrow) or got.has_points(start - arrow) for arrow in arrows.T)

    mean, sdev = X.mean(axis=0), np.sqrt(variances)
    check.that(got.has_points(X), "Your figure does not show every row of `X`, first column across and second up.")
    if drawn(mean, loadings * sdev):
        return
    plot_components.blame("arrows_of_length_1", drawn(mean, loadings))
    plot_components.blame("arrows_of_variance", drawn(mean, loadings * variances))
    plot_components.blame("arrows_of_two_sdev", drawn(mean, 2 * loadings * sdev))
    plot_components.blame("tip_for_step", drawn(mean, mean[:, None] + loadings * sdev))
    plot_components.blame("arrows_from_the_origin", drawn(np.zeros(2), loadings * sdev))
    plot_components.blame("arrows_from_rows", drawn(mean, loadings.T * sdev))
    check.that(False, "Each arrow should run from the mean along a column of `loadings`, for one standard deviation.")


@plot_components.rule("frame")
def honest_frame(check: Check, got: Drawing, expected: Drawing, X: ndarray, *_: Any) -> None:
    check.that(len(got.points) >= len(X), "Your figure does not show a point for every row of `X`.")
    plot_components.blame("unequal_scales", not got.equal_aspect)
    check.that(got.xlabel and got.ylabel, "Label both axes.")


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


@plot_components.mistake("Both arrows have length 1, which hides that PC1 has more spread. Multiply each by √λ.")
def arrows_of_length_1(X: ndarray, variances: ndarray, loadings: ndarray) -> Any:
    return cloud_with_arrows(X, X.mean(axis=0), loadings)


@plot_components.mistake("Your arrows are as long as the variances, which are in squared units. Use √λ.")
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
