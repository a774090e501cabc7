"""Variables as arrows, and what to do when there are too many to name."""

import re

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from helpers.plots.labels import MovingLabels

# Up to this many variables, each has its own bar or named arrow.
FEW = 20
NAMED_AMONG_MANY = 8
LETTER_INCHES = 0.085
WAVELENGTH = "Wavelength (nm)"


def spectrum(names: pd.Index) -> tuple[np.ndarray, str] | None:
    """Positions and an axis label for variables named along a scale, such as nm900, nm902, …; else None."""
    parts = [match.groups() for name in names if (match := re.fullmatch(r"(\D*)(\d+(?:\.\d+)?)(\D*)", str(name)))]
    units = {(before + after).strip(" ._") for before, _, after in parts}
    if len(parts) < len(names) or len(units) != 1:
        return None
    positions = pd.Index([float(number) for _, number, _ in parts])
    if not (positions.is_monotonic_increasing or positions.is_monotonic_decreasing):
        return None
    return positions.to_numpy(), WAVELENGTH if units == {"nm"} else "Variable"


def with_room_for_names(points: np.ndarray, tips: np.ndarray, names: pd.Index, inches: float) -> np.ndarray:
    """Return all that the axes must hold: the points, the arrows' tips, and the estimated end of each arrow's name."""
    both = np.vstack([points, tips])
    letter = np.ptp(both, axis=0).max() * LETTER_INCHES / inches
    widths = letter * np.array([min(len(str(name)), 30) + 2 for name in names])
    headings = np.arctan2(tips[:, 1], tips[:, 0])
    return np.vstack([both, tips + np.column_stack([widths * np.cos(headings), letter * np.sin(headings)])])


def draw_arrows(ax: Axes, tips: np.ndarray, names: pd.Index, labels: MovingLabels, colour: str) -> None:
    """An arrow from the origin for each variable. Among many, the longest are named and the rest are faint lines."""
    named = list(range(len(tips))) if len(tips) <= FEW else _longest_apart(tips)
    unnamed = np.delete(tips, named, axis=0)
    if len(unnamed):
        rays = [[(0, 0), tip] for tip in unnamed]
        ax.add_collection(LineCollection(rays, colors=colour, linewidths=0.6, alpha=0.25, zorder=1))
    head = {"arrowstyle": "-|>", "color": colour, "linewidth": 1.4, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 11}
    for j in named:
        ax.annotate("", tuple(tips[j]), xytext=(0, 0), arrowprops=head, in_layout=False, zorder=3)
        labels.add(str(names[j]), tips[j], at_tip=True, color=colour, fontsize=9, fontweight="bold")
    labels.avoid_arrows(tips[named])


def _longest_apart(tips: np.ndarray) -> list[int]:
    """Choose the arrows to name: the longest, but none whose tip is close to that of one already chosen."""
    lengths = np.linalg.norm(tips, axis=1)
    chosen: list[int] = []
    for j in np.argsort(-lengths, kind="stable"):
        if len(chosen) == NAMED_AMONG_MANY or lengths[j] < 0.25 * lengths.max():
            break
        if (np.linalg.norm(tips[chosen] - tips[j], axis=1) > 0.25 * lengths.max()).all():
            chosen.append(int(j))
    return chosen
