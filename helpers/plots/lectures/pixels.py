"""Rows of 64 numbers as pictures of 8 by 8 pixels."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from helpers.plots.points import GROUP_COLOURS

SIDE = 8
FULL_INK = 16


def pictures(strips: dict[str, ArrayLike]) -> None:
    """One strip of pictures for each table, with its name on the left. Ink beyond the pixels' range is clipped."""
    _, axes = plt.subplots(len(strips), figsize=(8.4, 0.85 * len(strips)), squeeze=False)
    for ax, (name, rows) in zip(axes.flat, strips.items(), strict=True):
        tiles = np.asarray(rows, float).reshape(-1, SIDE, SIDE)
        spaced = np.pad(tiles, [(0, 0), (0, 0), (0, 1)], constant_values=np.nan)
        ax.imshow(np.hstack(list(spaced)), cmap="gray_r", vmin=0, vmax=FULL_INK)
        ax.set_ylabel(name, rotation=0, ha="right", va="center")
        ax.set(xticks=[], yticks=[], frame_on=False)


def numerals(fit: Any, digits: pd.Series) -> None:
    """Draw a score plot of the rows in `digits`, with each row's numeral as its marker."""
    ax = plt.subplots(figsize=(4.8, 4.4))[1]
    for digit, colour in enumerate(GROUP_COLOURS):
        scores = fit.x.loc[digits.index[digits == digit]]
        ax.scatter(scores["PC1"], scores["PC2"], s=48, marker=f"${digit}$", color=colour, linewidths=0.3)
    shares = fit.explvar()
    ax.set(xlabel=f"PC1 ({shares['PC1']:.1f}%)", ylabel=f"PC2 ({shares['PC2']:.1f}%)", aspect="equal")
    ax.set_title(f"{len(digits)} of the digits")


def loading_pictures(loadings: pd.DataFrame) -> None:
    """Each column of loadings as a picture, on one scale that is white at zero."""
    figure, axes = plt.subplots(1, loadings.shape[1], figsize=(1.7 * loadings.shape[1] + 1, 2))
    reach = float(loadings.abs().to_numpy().max())
    for ax, (name, column) in zip(axes, loadings.items(), strict=True):
        image = ax.imshow(column.to_numpy().reshape(SIDE, SIDE), cmap="RdBu_r", vmin=-reach, vmax=reach)
        ax.set_title(name)
        ax.set_axis_off()
    figure.colorbar(image, ax=axes, label="loading", shrink=0.85, aspect=12)
