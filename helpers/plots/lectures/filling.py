"""Missing values: where they are, and how reconstruction imputes them."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.colors import ListedColormap

from helpers.plots.canvas import legend_beside
from helpers.plots.lectures.strays import first_component
from helpers.plots.style import BLUE, INK, VERMILION
from helpers.stats.pca import prcomp

MONTHS = {5: "May", 6: "June", 7: "July", 8: "August", 9: "September"}


def calendar_of_gaps(days: pd.DataFrame, months: pd.Series) -> None:
    """A stripe for each variable, with a dark mark on each day that lacks it."""
    _, ax = plt.subplots(figsize=(8.6, 1.9))
    ax.imshow(days.isna().T, aspect="auto", interpolation="nearest", cmap=ListedColormap(["#E8E8E8", VERMILION]))
    firsts = months.reset_index(drop=True).drop_duplicates()
    ax.set_xticks(firsts.index - 0.5, firsts.map(MONTHS), ha="left")
    ax.set_yticks(range(days.shape[1]), [f"{name}: {count} missing" for name, count in days.isna().sum().items()])
    for row in range(1, days.shape[1]):
        ax.axhline(row - 0.5, color="white", linewidth=3)


def after_rounds(pair: pd.DataFrame, rounds: int) -> None:
    """Two variables, with their gaps as they stand after some rounds of reconstruction from PC1."""
    filled = pair.fillna(pair.mean())
    for _ in range(rounds):
        filled = pair.fillna(prcomp(filled).reconstruct(1))
    guessed = pair.isna().any(axis="columns")
    _, ax = plt.subplots(figsize=(7.2, 3.7))
    x, y = filled[~guessed].to_numpy().T
    seen = ax.scatter(x, y, s=20, color=BLUE, linewidths=0, label="observed")
    x, y = filled[guessed].to_numpy().T
    made = ax.scatter(x, y, s=45, marker="D", facecolors="white", edgecolors=VERMILION, zorder=3, label="imputed")
    line = first_component(ax, prcomp(filled), "PC1 of the imputed table", INK)
    ax.set(xlim=(-6.5, 6.5), ylim=(-4, 4), aspect="equal", title=f"Rounds: {rounds}")
    ax.set(xlabel=pair.columns[0], ylabel=pair.columns[1])
    legend_beside(ax, [seen, made, line])
