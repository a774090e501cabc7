"""Folds, and how cross-validated errors and choices vary with them."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from helpers.plots.style import BLUE, GREY, INK, ORANGE, VERMILION
from helpers.stats.component_regression import ComponentFit


def fold_chart(folds: Sequence[np.ndarray]) -> None:
    """A line of squares for each round, marking the rows that are held out."""
    rows = np.arange(sum(map(len, folds)))
    rounds, places = np.meshgrid(np.arange(len(folds)) + 1, rows, indexing="ij")
    held_out = np.array([np.isin(rows, fold) for fold in folds])
    fig, ax = plt.subplots(figsize=(7, 1.2 + 0.17 * len(folds)))
    ax.scatter(places[~held_out], rounds[~held_out], marker="s", s=90, color="#D9D9D9", label="used to fit")
    ax.scatter(places[held_out], rounds[held_out], marker="s", s=90, color=VERMILION, label="held out")
    ax.set(xlabel="row", ylabel="round", xticks=rows, yticks=rounds[:, 0], ylim=(len(folds) + 0.7, 0.3))
    ax.spines[:].set_visible(False)
    ax.tick_params(length=0)
    fig.legend(loc="outside upper center", ncols=2, markerscale=0.8)


def rmsep_floor(fit: ComponentFit, first: int, selected: int | None = None, ax: Axes | None = None) -> Axes:
    """The RMSEPs from `first` components on, with their standard errors, the lowest level, and a ring on `selected`."""
    ax = ax or plt.subplots(figsize=(7, 3))[1]
    rmsep = fit.rmsep().loc["CV"]
    shown = rmsep.loc[first:]
    ax.errorbar(shown.index, shown, fit.rmsep_se().loc[first:], fmt="o", color=BLUE, elinewidth=1.2, capsize=3)
    ax.axhline(rmsep.min(), color=INK, linestyle=":", linewidth=1.2, label="lowest RMSEP")
    if selected is not None:
        ax.plot(selected, rmsep[selected], "o", color=VERMILION, markersize=13, fillstyle="none", label="selected")
    ax.set(xlabel="Number of components", ylabel="RMSEP ± 1 standard error", xticks=shown.index)
    ax.legend(loc="upper right")
    return ax


def spread_over_folds(curves: pd.DataFrame, choices: pd.DataFrame) -> None:
    """One RMSEP curve for each row of `curves`, beside how often each rule in `choices` picks each model."""
    _, (left, right) = plt.subplots(1, 2, figsize=(8, 3), sharex=True)
    left.plot(curves.columns, curves.to_numpy().T, color=BLUE, linewidth=0.8, alpha=0.35)
    left.set(xlabel="number of components", ylabel="RMSEP", title="One curve for each set of folds")
    for rule, shift, colour in zip(choices, (-0.2, 0.2), (GREY, ORANGE), strict=True):
        counts = choices[rule].value_counts()
        right.bar_label(right.bar(counts.index + shift, counts, 0.38, color=colour, label=rule))
    right.set(xlabel="number of components", ylabel="times chosen", title="What each rule picks")
    right.xaxis.set_major_locator(MaxNLocator(nbins=len(curves.columns) + 1, integer=True))
    right.margins(y=0.1)
    right.legend()


def predicted_against_measured(measured: pd.Series, predictions: pd.DataFrame) -> None:
    """One panel for each column of predictions, with the line on which perfect ones would lie."""
    axes: Sequence[Axes] = plt.subplots(1, predictions.shape[1], figsize=(8, 3), sharex=True, sharey=True)[1]
    for ax, name in zip(axes, predictions, strict=True):
        ax.scatter(measured, predictions[name], s=20, color=BLUE)
        ax.axline((measured.mean(), measured.mean()), slope=1, color=INK, linewidth=0.8)
        ax.set(xlabel=f"measured {measured.name}", title=name)
    axes[0].set_ylabel("predicted when held out")
