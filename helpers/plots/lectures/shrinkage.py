"""What a penalty does to regression slopes."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from helpers.plots.style import BLUE, GREY, INK, MARKERS, ORANGE, PALETTE, VERMILION


def refitted_slopes(refits: dict[str, pd.DataFrame]) -> None:
    """A panel for each method, with a dot for each refit (row) and predictor (column)."""
    _, axes = plt.subplots(1, len(refits), figsize=(8, 2.6), sharex=True, sharey=True)
    for ax, (title, slopes) in zip(np.atleast_1d(axes), refits.items(), strict=True):
        spread = np.linspace(-0.3, 0.3, len(slopes))
        for row, name in enumerate(slopes):
            ax.scatter(slopes[name], row + spread, s=10, color=PALETTE[row], marker=MARKERS[row], alpha=0.5)
        ax.axvline(0, color=GREY, linewidth=0.8, zorder=0)
        ax.set_yticks(range(slopes.shape[1]), slopes.columns)
        ax.set(xlabel="slope", title=title, ylim=(slopes.shape[1] - 0.5, -0.5))


def valley(x: pd.DataFrame, y: ArrayLike, slopes: ArrayLike, ax: Axes, penalty: str = "ridge") -> None:
    """For two centred predictors: contours of the RSS, and all slopes with the same penalty as `slopes`."""
    products, chosen = (x.T @ x).to_numpy(), np.asarray(slopes)
    best = np.linalg.lstsq(x, np.asarray(y))[0]
    turn = np.linspace(0, 2 * np.pi, 361)
    circle = np.array([np.cos(turn), np.sin(turn)])
    size = np.sqrt((chosen - best) @ products @ (chosen - best))
    ellipse = size * np.linalg.solve(np.linalg.cholesky(products).T, circle)
    for share, colour in [(0.33, GREY), (0.66, GREY), (1, INK)]:
        ax.plot(*(best[:, None] + share * ellipse), color=colour, linewidth=0.8)
    norm = {"ridge": 2, "lasso": 1}[penalty]
    ax.fill(*(circle * np.linalg.norm(chosen, norm) / np.linalg.norm(circle, norm, axis=0)), color=BLUE, alpha=0.2)
    ax.plot(*best, "X", color=INK, markersize=7, label="least squares")
    ax.plot(*chosen, "o", color=VERMILION, markersize=7, label=penalty)
    ax.axhline(0, color=GREY, linewidth=0.6, zorder=0)
    ax.axvline(0, color=GREY, linewidth=0.6, zorder=0)
    reach = float(np.linalg.norm(best))
    ax.set(xlim=(-1.1 * reach, 1.4 * reach), ylim=(-1.1 * reach, 1.4 * reach), aspect="equal")
    ax.set(xlabel=f"slope of {x.columns[0]}", ylabel=f"slope of {x.columns[1]}")
    ax.legend(loc="lower center", ncols=2, handletextpad=0, borderpad=0, frameon=True, edgecolor="none")


def path_and_fit(path: pd.DataFrame, r_squared: pd.Series, lam: float) -> None:
    """The slopes and R² against λ, which is the index of both, with one λ marked."""
    _, (left, right) = plt.subplots(1, 2, figsize=(8, 3.1), sharex=True, width_ratios=(3, 2))
    for name, colour, marker in zip(path, PALETTE, MARKERS, strict=False):
        left.plot(path[name], color=colour)
        left.plot(lam, path[name][lam], marker, color=colour, markersize=8, label=f"{name} {path[name][lam]:.2f}")
    left.axhline(0, color=GREY, linewidth=0.6, zorder=0)
    left.set(ylabel="standardised slope", title=f"λ = {lam:.3g}")
    left.legend(loc="upper right", frameon=True, edgecolor="none")
    right.plot(r_squared, color=GREY)
    right.plot(lam, r_squared[lam], "o", color=INK, markersize=8)
    right.set(ylabel="training R²", ylim=(0, 1), title=f"R² = {r_squared[lam]:.3f}")
    for ax in (left, right):
        ax.axvline(lam, color=INK, linewidth=0.8, linestyle=":")
        ax.set(xscale="log", xlabel="λ (log scale)", xticks=path.index[::8])


def kept_shares(shares: pd.DataFrame) -> None:
    """A panel for each method (column), with the share of each component's slope (row) that it keeps."""
    _, axes = plt.subplots(1, shares.shape[1], figsize=(2.05 * shares.shape[1], 2.7), sharey=True)
    for ax, method in zip(axes, shares, strict=True):
        bars = ax.bar(shares.index, shares[method], color=BLUE if method.startswith("ridge") else ORANGE)
        ax.bar_label(bars, fmt="%.2f")
        ax.set(title=method, ylim=(0, 1.12))
    axes[0].set_ylabel("shrinkage factor")


def error_curves(errors: dict[str, pd.DataFrame]) -> None:
    """A panel for each table, with the parts of the error (columns) and their sum against λ (the index)."""
    fig, axes = plt.subplots(1, len(errors), figsize=(8, 3.1), sharey=True)
    for ax, (title, parts) in zip(axes, errors.items(), strict=True):
        for name, colour, style in zip(parts, (BLUE, ORANGE), ("--", "-."), strict=True):
            ax.plot(parts[name], style, color=colour, label=name)
        total = parts.sum(axis=1)
        ax.plot(total, color=INK, label="their sum")
        ax.plot(total.idxmin(), total.min(), "o", color=INK)
        ax.set(title=title, xscale="log", xlabel="λ (log scale)", ylim=(0, 2 * total.iloc[0]))
    axes[0].set_ylabel("mean squared error")
    fig.legend(*axes[0].get_legend_handles_labels(), loc="outside right center", reverse=True)


def chosen_lambdas(choices: pd.DataFrame, ax: Axes) -> None:
    """How often each λ was chosen, by each rule (column)."""
    for rule, colour, marker in zip(choices, (INK, VERMILION), MARKERS, strict=False):
        counts = choices[rule].value_counts()
        ax.vlines(counts.index, 0, counts, color=colour)
        ax.plot(counts, marker, color=colour, label=rule)
    ax.set(xscale="log", xlabel="λ (log scale)", ylabel="number of seeds", ylim=(0, None))
    ax.legend(loc="upper left", bbox_to_anchor=(0.1, 1))
