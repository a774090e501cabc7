"""Spectra, and how well models predict from them."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from helpers.datasets import WAVELENGTHS
from helpers.plots.style import BLUE, GREY, INK, MARKERS, PALETTE

ACROSS = "wavelength (nm)"


def spectra(absorbance: pd.DataFrame, response: pd.Series) -> None:
    """The spectra as measured and less their mean, coloured by the response."""
    figure, axes = plt.subplots(2, 1, figsize=(8.4, 5), sharex=True)
    panels = {"absorbance": absorbance, "less the mean spectrum": absorbance - absorbance.mean()}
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
    figure, axes = plt.subplots(curves.shape[1], 1, figsize=(8.4, 1.4 + 1.1 * curves.shape[1]), sharex=True)
    for ax, name, colour in zip(axes, curves, PALETTE, strict=False):
        values = curves[name].to_numpy()
        ax.axhline(0, color=GREY, linewidth=0.6)
        if np.count_nonzero(values) < len(values) / 2:
            ax.vlines(WAVELENGTHS, 0, values, color=colour)
        else:
            ax.plot(WAVELENGTHS, values, color=colour, linewidth=1.2)
            if ax is not axes[0]:
                ax.sharey(axes[0])
        ax.set_title(name, loc="left")
    axes[-1].set_xlabel(ACROSS)
    figure.supylabel(label, fontsize=10)


def against_measured(measured: pd.Series, predicted: pd.Series, ax: Axes, limits: tuple[float, float]) -> None:
    """Predictions against the measured values, with the line on which they would be perfect."""
    ax.plot(limits, limits, color=GREY, linewidth=0.8)
    ax.scatter(measured, predicted, s=18, color=BLUE, zorder=3)
    ax.set(xlim=limits, ylim=limits, aspect="equal", xlabel=f"measured {measured.name}")


def held_out_predictions(measured: pd.Series, predicted: pd.DataFrame) -> None:
    """A panel of predicted against measured for each method (column)."""
    _, axes = plt.subplots(1, predicted.shape[1], figsize=(2.4 * predicted.shape[1], 2.9), sharey=True)
    for ax, method in zip(axes, predicted, strict=True):
        against_measured(measured, predicted[method], ax, (measured.min() - 0.7, measured.max() + 0.7))
        ax.set_title(method)
    axes[0].set_ylabel("predicted")


def held_out_by_components(measured: pd.Series, residuals: dict[str, pd.DataFrame], ncomp: int) -> None:
    """Each method's cross-validated predictions with `ncomp` components, beside the RMSEP for every number."""
    _, (*panels, curves) = plt.subplots(1, len(residuals) + 1, figsize=(9.6, 3.4))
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
    """Each method's (column's) test error on each split (row)."""
    _, ax = plt.subplots(figsize=(8.4, 3.6))
    offsets = np.linspace(-0.18, 0.18, errors.shape[1])
    for split in errors.index[::2]:
        ax.axvspan(split - 0.5, split + 0.5, color=GREY, alpha=0.1, linewidth=0)
    for method, offset, colour, marker in zip(errors, offsets, PALETTE, MARKERS, strict=False):
        ax.plot(errors.index + offset, errors[method], marker, color=colour, markersize=6, label=method)
    ax.set(xlabel="split", ylabel="test RMSEP", xticks=errors.index, ylim=(0, 1.15 * errors.max().max()))
    ax.legend(loc="lower center", ncols=errors.shape[1])
