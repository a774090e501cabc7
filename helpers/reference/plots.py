"""The graded plots. Each function returns its Axes."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from numpy import ndarray


def cloud_with_arrows(X: ndarray, start: Any, arrows: ndarray) -> Axes:
    """Draw two columns as points, and each column of `arrows` as a step from `start`."""
    _, ax = plt.subplots()
    ax.scatter(*X.T)
    for arrow in arrows.T:
        ax.arrow(*start, *arrow)
    ax.set(xlabel="first variable", ylabel="second variable", aspect="equal")
    return ax


def plot_components(X: ndarray, variances: ndarray, loadings: ndarray) -> Axes:
    """Draw a cloud with an arrow from its mean for each component, one standard deviation long."""
    return cloud_with_arrows(X, X.mean(axis=0), loadings * np.sqrt(variances))


def bars_and_curve(bars: ndarray, curve: ndarray) -> Axes:
    """Draw bars and a curve against the component's number."""
    _, ax = plt.subplots()
    ax.bar(np.arange(1, len(bars) + 1), bars)
    ax.plot(np.arange(1, len(curve) + 1), curve, "o-")
    ax.set(xlabel="component", ylabel="proportion of variance")
    return ax


def plot_scree(sdev: ndarray) -> Axes:
    """Draw each component's proportion of the variance, and the running total."""
    shares = sdev**2 / np.sum(sdev**2)
    return bars_and_curve(shares, shares.cumsum())


def points_and_arrows(points: ndarray, tips: ndarray, names: list[str]) -> Axes:
    """Draw points, and a named arrow from the origin to each tip."""
    _, ax = plt.subplots()
    ax.scatter(*points.T)
    for name, tip in zip(names, tips, strict=True):
        ax.arrow(0, 0, *tip)
        ax.text(tip[0], tip[1], name)
    ax.set(xlabel="PC1", ylabel="PC2", aspect="equal")
    return ax


def plot_biplot(scores: ndarray, loadings: ndarray, names: list[str]) -> Axes:
    """Draw the scores on PC1 and PC2, and each variable's loadings as an arrow, all stretched alike."""
    return points_and_arrows(scores[:, :2], 3 * loadings[:, :2], names)


def own_shares(scores: ndarray, y: ndarray) -> tuple[ndarray, ndarray]:
    """Return each component's share of the predictors' variance, and of the response's."""
    return scores.var(axis=0) / scores.var(axis=0).sum(), np.corrcoef(y, scores.T)[0, 1:] ** 2


def two_curves(of_predictors: ndarray, of_response: ndarray, first: int = 1) -> Axes:
    """Draw two proportions against the number of components, which starts at `first`."""
    _, ax = plt.subplots()
    k = np.arange(len(of_predictors)) + first
    ax.plot(k, of_predictors, label="predictors")
    ax.plot(k, of_response, label="response")
    ax.set(xlabel="number of components", ylabel="proportion explained")
    ax.legend()
    return ax


def plot_explained(scores: ndarray, y: ndarray) -> Axes:
    """Draw how much of the predictors and of the response the first k components explain."""
    return two_curves(*np.cumsum(own_shares(scores, y), axis=1))


def curve_with_bars(rmsep: ndarray, reach: Any, level: Any, first: int = 0) -> Axes:
    """Draw a curve with error bars, and a horizontal line at `level`."""
    _, ax = plt.subplots()
    ax.errorbar(np.arange(len(rmsep)) + first, rmsep, reach)
    ax.axhline(level)
    ax.set(xlabel="number of components", ylabel="RMSEP")
    return ax


def plot_rmsep(rmsep: ndarray, se: ndarray) -> Axes:
    """Draw the RMSEP with bars of one standard error, and a line at the lowest RMSEP."""
    return curve_with_bars(rmsep, se, rmsep.min())


def labelled_curves(across: ndarray, curves: ndarray, scale: str) -> Axes:
    """Draw each column of `curves` against λ, on a linear or a log scale."""
    _, ax = plt.subplots()
    ax.plot(across, curves)
    ax.set(xscale=scale, xlabel="λ", ylabel="slope")
    return ax


def plot_paths(lambdas: ndarray, slopes: ndarray) -> Axes:
    """Draw each predictor's slope against λ, on a log scale."""
    return labelled_curves(lambdas, slopes, "log")


def points_with_line(across: ndarray, up: ndarray, line: ndarray) -> Axes:
    """Draw points, and a line through the heights `line`."""
    _, ax = plt.subplots()
    ax.scatter(across, up)
    ax.plot(across, line)
    ax.set(xlabel="measured", ylabel="predicted")
    return ax


def plot_predictions(measured: ndarray, predicted: ndarray) -> Axes:
    """Draw the predicted against the measured values, with the line on which they agree."""
    return points_with_line(measured, predicted, measured)


def outlier_map(across: ndarray, up: ndarray, upright: float, level: float) -> Axes:
    """Draw points with one vertical and one horizontal line."""
    _, ax = plt.subplots()
    ax.scatter(across, up)
    ax.axvline(upright)
    ax.axhline(level)
    ax.set(xlabel="T²", ylabel="Q")
    return ax


def plot_outlier_map(t2: ndarray, q: ndarray, t2_limit: float, q_limit: float) -> Axes:
    """Draw Q against T², with the limit of each."""
    return outlier_map(t2, q, t2_limit, q_limit)
