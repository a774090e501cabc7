"""Spectra, and how well models predict from them."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import LogLocator

from helpers.datasets import WAVELENGTHS
from helpers.plots.style import BLUE, GREY, INK, MARKERS, ORANGE, PALETTE, SKY, VERMILION

ACROSS = "wavelength (nm)"


def spectra(absorbance: pd.DataFrame, response: pd.Series) -> None:
    """The spectra as measured and centred, coloured by the response."""
    figure, axes = plt.subplots(2, 1, figsize=(8.4, 4.2), sharex=True)
    panels = {"absorbance": absorbance, "centred": absorbance - absorbance.mean()}
    for ax, (label, table) in zip(axes, panels.items(), strict=True):
        curves = [np.column_stack([WAVELENGTHS, row]) for row in table.to_numpy()]
        lines = LineCollection(curves, array=response.to_numpy(), linewidths=0.7)
        ax.add_collection(lines)
        ax.autoscale_view()
        ax.set_ylabel(label)
    axes[1].set_xlabel(ACROSS)
    figure.colorbar(lines, ax=axes, label=str(response.name), aspect=30)


def along_the_spectrum(curves: pd.DataFrame, label: str) -> None:
    """A panel for each column, which has a value for each wavelength.

    The curves share a vertical scale. A column that is mostly zero is drawn as spikes, on a scale of its own.
    """
    figure, axes = plt.subplots(curves.shape[1], 1, figsize=(8.4, min(4.6, 1.9 * curves.shape[1])), sharex=True)
    for ax, name, colour in zip(axes, curves, PALETTE, strict=False):
        values = curves[name].to_numpy()
        ax.axhline(0, color=GREY, linewidth=0.6)
        if np.count_nonzero(values) < len(values) / 2:
            ax.vlines(WAVELENGTHS, 0, values, color=colour)
        else:
            ax.plot(WAVELENGTHS, values, color=colour, linewidth=1.2)
            if ax is not axes[0]:
                ax.sharey(axes[0])
        ax.annotate(name, (0.01, 1), xycoords="axes fraction", va="top", fontweight="bold")
    axes[-1].set_xlabel(ACROSS)
    figure.supylabel(label, fontsize="medium")


def against_measured(measured: pd.Series, predicted: pd.Series, ax: Axes, limits: tuple[float, float]) -> None:
    """Predictions against the measured values, with the line on which they would be perfect."""
    ax.plot(limits, limits, color=GREY, linewidth=0.8)
    ax.scatter(measured, predicted, s=18, color=BLUE, zorder=3)
    ax.set(xlim=limits, ylim=limits, aspect="equal", xlabel=f"measured {measured.name}")


def held_out_predictions(measured: pd.Series, predicted: pd.DataFrame) -> None:
    """A panel of predicted against measured for each method (column)."""
    _, axes = plt.subplots(1, predicted.shape[1], figsize=(2.2 * predicted.shape[1], 2.9), sharey=True)
    for ax, method in zip(axes, predicted, strict=True):
        against_measured(measured, predicted[method], ax, (measured.min() - 0.7, measured.max() + 0.7))
        ax.set_title(method)
    axes[0].set_ylabel("predicted")


def held_out_by_components(measured: pd.Series, residuals: dict[str, pd.DataFrame], ncomp: int) -> None:
    """Each method's cross-validated predictions with `ncomp` components, beside the RMSEP for every number."""
    _, (*panels, curves) = plt.subplots(1, len(residuals) + 1, figsize=(9, 3.4))
    for ax, (method, errors), colour, marker in zip(panels, residuals.items(), PALETTE, MARKERS, strict=False):
        rmsep = np.sqrt((errors**2).mean())
        against_measured(measured, measured - errors[ncomp], ax, (measured.min() - 1, measured.max() + 1))
        ax.collections[0].set_color(colour)
        ax.set_title(f"{method}: RMSEP {rmsep[ncomp]:.2f}")
        curves.plot(rmsep, marker=marker, color=colour, markersize=4, label=method)
    panels[0].set_ylabel("predicted when held out")
    curves.axvline(ncomp, color=INK, linestyle=":", linewidth=1)
    curves.set(xlabel="number of components", ylabel="cross-validated RMSEP", ylim=(0, None), xticks=rmsep.index[::2])
    curves.legend()


def errors_by_split(errors: pd.DataFrame) -> None:
    """A row of dots for each method (column): its test error on each split (row), with their mean."""
    _, ax = plt.subplots(figsize=(8.4, 1.1 + 0.36 * errors.shape[1]))
    levels, means = np.arange(errors.shape[1]), errors.mean()
    heights = levels + np.linspace(-0.2, 0.2, len(errors))[:, None]  # Staggered, so that equal errors both show.
    ax.scatter(errors, heights, s=16, color=BLUE, alpha=0.6, linewidths=0, label="one split")
    ax.scatter(means, levels, s=260, marker="|", color=VERMILION, linewidths=2.5, label="mean")
    ax.set(xscale="log", xlabel="test RMSEP (logarithmic scale)", ylim=(len(levels) - 0.5, -0.5))
    ax.set_yticks(levels, [f"{method}: {mean:.2f}" for method, mean in means.items()])
    ax.xaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_formatter("")
    ax.grid(axis="y")
    ax.legend(loc="best", frameon=True)


def training_and_test(segments: Sequence[np.ndarray], test_size: int) -> None:
    """A square for each sample, in each round of cross-validation and in the final test. Folds lie side by side."""
    folds = np.repeat(np.arange(len(segments)), [len(rows) for rows in segments])
    rounds = [np.append(np.where(folds == fold, 1, 0), [2] * test_size) for fold in range(len(segments))]
    final = [0] * len(folds) + [3] * test_size
    roles = {"fitted": SKY, "held out": ORANGE, "locked away": "#E0E0E0", "tested": INK}
    _, ax = plt.subplots(figsize=(8.4, 2.3))
    grid = np.array([*rounds, final])
    ax.pcolormesh(grid, cmap=ListedColormap(list(roles.values())), edgecolors="white", linewidth=1)
    ax.set_yticks(np.arange(len(rounds) + 1) + 0.5, [*(f"round {n + 1}" for n in range(len(rounds))), "at the end"])
    sets = [f"training set: {len(folds)} samples in {len(segments)} folds", f"test set: {test_size}"]
    ax.set_xticks([len(folds) / 2, len(folds) + test_size / 2], sets)
    ax.invert_yaxis()
    ax.tick_params(length=0, labeltop=True, labelbottom=False)
    ax.spines[:].set_visible(False)
    patches = [Patch(color=colour, label=role) for role, colour in roles.items()]
    ax.legend(handles=patches, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=len(roles))


def wavelengths_kept(kept: pd.DataFrame) -> None:
    """A row for each fit (column), with a stroke at each wavelength that it keeps."""
    _, ax = plt.subplots(figsize=(8.4, 2.6))
    ax.eventplot([WAVELENGTHS[kept[fit]] for fit in kept], linelengths=0.7, linewidths=1.3, colors=VERMILION)
    ax.set_yticks(range(kept.shape[1]), kept.columns)
    ax.set(xlabel=ACROSS, xlim=(WAVELENGTHS[0] - 10, WAVELENGTHS[-1] + 10), ylim=(kept.shape[1] - 0.5, -0.5))
