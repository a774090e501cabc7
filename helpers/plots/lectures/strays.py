"""Outliers: what they do to a component, and the two ways of being far away."""

from collections.abc import Mapping, Sequence

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from helpers.plots.canvas import axes, legend_beside
from helpers.plots.style import BLUE, GREEN, GREY, INK, VERMILION
from helpers.plots.variables import WAVELENGTH, spectrum
from helpers.stats.pca import Prcomp, prcomp


def first_component(ax: Axes, pca: Prcomp, label: str, colour: str, dashes: str = "-") -> Line2D:
    """PC1 of two centred, unscaled variables, as a line through their mean."""
    centre = np.asarray(pca.center)
    ahead = centre + pca.rotation["PC1"].to_numpy()
    return ax.axline(tuple(centre), tuple(ahead), color=colour, linestyle=dashes, linewidth=1.5, label=label)


def pulled(points: pd.DataFrame, distance: float) -> None:
    """PC1 of a cloud, before and after one point is added this far out along its PC2."""
    before = prcomp(points)
    stray = points.mean() + distance * before.rotation["PC2"]
    after = prcomp(np.vstack([points, stray]))
    _, ax = plt.subplots(figsize=(7.2, 3.8))
    ax.scatter(points.iloc[:, 0], points.iloc[:, 1], s=18, color=BLUE, linewidths=0)
    added = ax.scatter(
        stray.iloc[0], stray.iloc[1], s=60, marker="D", color=VERMILION, zorder=3, label="the added point"
    )
    lines = [first_component(ax, before, "PC1 without it", GREY, "--"), first_component(ax, after, "PC1 with it", INK)]
    ax.set(xlim=(-16, 12), ylim=(-6, 23), aspect="equal", xlabel=points.columns[0], ylabel=points.columns[1])
    ax.set_title(f"PC1 holds {after.explvar()['PC1']:.0f}% of the variance")
    legend_beside(ax, [added, *lines])


def two_distances(points: pd.DataFrame, strays: pd.DataFrame) -> None:
    """A cloud with its PC1, and for each named stray the way along that line and then away from it."""
    pca = prcomp(points)
    _, ax = plt.subplots(figsize=(7.6, 3.9))
    ax.scatter(points.iloc[:, 0], points.iloc[:, 1], s=16, color=BLUE, alpha=0.5, linewidths=0)
    line = first_component(ax, pca, "PC1", GREY, "--")
    for name, stray in strays.iterrows():
        foot = points.mean() + pca.predict(stray)["PC1"].item() * pca.rotation["PC1"]
        (along,) = ax.plot(*np.transpose([points.mean(), foot]), color=GREEN, linewidth=3, label="along PC1: T²")
        (away,) = ax.plot(*np.transpose([foot, stray]), ":", color=VERMILION, linewidth=2.5, label="away from it: Q")
        ax.scatter(stray.iloc[0], stray.iloc[1], s=50, marker="D", color=INK, zorder=3)
        ax.annotate(str(name), tuple(stray), (-12, 6), textcoords="offset points", fontsize=12, fontweight="bold")
    ax.margins(0.12)
    ax.set(aspect="equal", xlabel=points.columns[0], ylabel=points.columns[1])
    legend_beside(ax, [line, along, away])


def spectra_apart(
    spectra: pd.DataFrame, groups: Mapping[str, Sequence[int]], ax: Axes | None = None, quantity: str = "Absorbance"
) -> None:
    """The spectra of two groups of samples, the second in a colour that stands out."""
    wavelengths, _ = spectrum(spectra.columns) or (np.arange(spectra.shape[1]), "")
    ax = axes(ax, (8, 3.3))
    for (label, rows), colour, dashes in zip(groups.items(), (BLUE, VERMILION), ("-", "--"), strict=True):
        ax.plot(wavelengths, spectra.loc[rows].T, color=colour, linestyle=dashes, linewidth=0.8)[0].set_label(label)
    ax.set(xlabel=WAVELENGTH, ylabel=quantity)
    ax.legend()
