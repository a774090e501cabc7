"""How a response is related to the principal components of its predictors."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from helpers.plots.lectures.shrinkage import refitted_slopes
from helpers.plots.style import BLUE, INK, ORANGE


def response_against_scores(scores: pd.DataFrame, response: pd.Series) -> None:
    """One panel for each component, all on the same scales."""
    _, axes = plt.subplots(1, scores.shape[1], figsize=(8, 2.7), sharex=True, sharey=True)
    for ax, name in zip(axes, scores, strict=True):
        ax.scatter(scores[name], response, s=20, color=BLUE)
        ax.set_xlabel(f"score on {name}")
    axes[0].set_ylabel(response.name)


def slope_strips(slopes: dict[int, pd.DataFrame]) -> None:
    """One panel for each number of components, with a dot for each refit's slope on each predictor."""
    refitted_slopes({f"k = {k}": refits for k, refits in slopes.items()})


def error_bars(errors: dict[str, pd.DataFrame]) -> None:
    """A panel for each table, which stacks the parts of the error (columns) for each number of components (rows)."""
    fig, axes = plt.subplots(1, len(errors), figsize=(8.4, 3), sharey=True)
    for ax, (title, parts) in zip(axes, errors.items(), strict=True):
        bottom = np.zeros(len(parts))
        for name, colour in zip(parts, (BLUE, ORANGE), strict=True):
            bars = ax.bar(parts.index, parts[name], 0.6, bottom=bottom, color=colour, label=name)
            bottom = bottom + parts[name].to_numpy()
        ax.bar_label(bars, [f"{total:.1f}" for total in bottom])
        ax.set(title=title, xlabel="number of components", xticks=parts.index)
    axes[0].set(ylabel="mean squared error", ylim=(0, 1.12 * max(parts.sum(axis=1).max() for parts in errors.values())))
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside right center", reverse=True)


def share_bars(of_predictors: pd.Series, of_response: pd.Series, ax: Axes | None = None) -> Axes:
    """Each component's proportion of the predictors' variance, beside its proportion of the response's."""
    ax = ax or plt.subplots(figsize=(7.5, 3))[1]
    places = np.arange(len(of_predictors))
    for shift, shares, colour, label in [
        (-0.2, of_predictors, BLUE, "of the predictors"),
        (0.2, of_response, ORANGE, "of the response"),
    ]:
        ax.bar_label(ax.bar(places + shift, shares, 0.38, color=colour, label=label), fmt="{:.0%}")
    ax.set_xticks(places, of_predictors.index)
    ax.set(ylabel="variance explained", ylim=(0, 1.22), yticks=np.linspace(0, 1, 6))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.legend(loc="upper center", ncols=2)
    return ax


def shaded_cloud(points: pd.DataFrame, response: pd.Series, ax: Axes) -> None:
    """Two predictors, with each point shaded by its response."""
    dots = ax.scatter(points.iloc[:, 0], points.iloc[:, 1], c=response, s=26, edgecolors=INK, linewidths=0.3)
    ax.set(xlabel="first predictor", ylabel="second predictor", aspect="equal")
    ax.figure.colorbar(dots, label="response", orientation="horizontal", shrink=0.6, ticks=[-2, 0, 2])
