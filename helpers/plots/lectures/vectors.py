"""Vectors in the plane: length, angle, projection, new axes and what a matrix does."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MultipleLocator
from numpy.typing import ArrayLike

from helpers.plots.style import BLUE, GREEN, GREY, INK, VERMILION


def squared_paper(ax: Axes, across: tuple[float, float], up: tuple[float, float]) -> None:
    """A grid of unit squares, with the two axes drawn through the origin."""
    ax.set(xlim=across, ylim=up, aspect="equal")
    ax.xaxis.set_major_locator(MultipleLocator(1))
    ax.yaxis.set_major_locator(MultipleLocator(1))
    ax.grid()
    ax.axhline(0, color=GREY, linewidth=0.8)
    ax.axvline(0, color=GREY, linewidth=0.8)


def arrow(ax: Axes, vector: ArrayLike, name: str, colour: str, start: ArrayLike = (0, 0), side: int = 1) -> None:
    """An arrow, named halfway along: on its left, or with `side=-1` on its right."""
    step, tail = np.asarray(vector, float), np.asarray(start, float)
    style = {"arrowstyle": "-|>", "color": colour, "linewidth": 2, "shrinkA": 0, "shrinkB": 0, "mutation_scale": 14}
    ax.annotate("", tuple(tail + step), tuple(tail), arrowprops=style)
    right, up = side * np.array([-step[1], step[0]]) / np.linalg.norm(step)
    ax.annotate(
        name,
        tuple(tail + step / 2),
        (10 * right, 10 * up),
        textcoords="offset points",
        color=colour,
        fontsize=11,
        ha="left" if right > 0.3 else "right" if right < -0.3 else "center",
        va="center",
    )


def length_and_sum(x: np.ndarray, w: np.ndarray) -> None:
    """On the left `x` with its elements as the sides of a right-angled triangle; on the right `x + w`."""
    _, (left, right) = plt.subplots(1, 2, figsize=(8, 3.6))
    for ax, title in [(left, "Length"), (right, "Sum")]:
        squared_paper(ax, (-1.5, 6.5), (-0.8, 5))
        ax.set_title(title)
    left.plot([0, x[0], x[0]], [0, 0, x[1]], "--", color=INK, linewidth=1.2)
    left.text(x[0] / 2, -0.15, f"{x[0]:g}", ha="center", va="top")
    left.text(x[0] + 0.15, x[1] / 2, f"{x[1]:g}")
    arrow(left, x, f"‖x‖ = {np.linalg.norm(x):g}", BLUE)
    arrow(right, x, "x", BLUE)
    arrow(right, w, "w", GREEN, start=x)
    arrow(right, x + w, "x + w", VERMILION, side=-1)


def angles(x: np.ndarray, others: list[np.ndarray]) -> None:
    """A panel for each of the other vectors, with its dot product with `x` and the angle between them."""
    _, panels = plt.subplots(1, len(others), figsize=(9, 3.2), sharey=True)
    for ax, w in zip(panels, others, strict=True):
        squared_paper(ax, (-3.5, 3.5), (-1.5, 3.5))
        arrow(ax, x, "x", BLUE, side=-1)
        arrow(ax, w, "w", VERMILION)
        angle = np.degrees(np.arccos(x @ w / np.linalg.norm(x) / np.linalg.norm(w)))
        ax.set_title(f"dot product {x @ w:g}, angle {angle:.0f}°".replace("-", "−"))


def projection(x: np.ndarray, degrees: float) -> None:
    """`x`, its projection on the line at this angle, and the residual."""
    v = np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])
    score = v @ x
    _, ax = plt.subplots(figsize=(7, 4))
    squared_paper(ax, (-2.5, 5.5), (-1.5, 5))
    ax.axline((0, 0), tuple(v), color=GREY, linewidth=1)
    ax.plot(*np.transpose([(0, 0), score * v]), color=GREEN, linewidth=6, alpha=0.5, label="projection")
    ax.plot(*np.transpose([score * v, x]), ":", color=VERMILION, linewidth=2.5, label="residual")
    arrow(ax, x, "x", BLUE)
    arrow(ax, v, "v", INK, side=-1)
    ax.set_title(f"score {score:z.2f}, length of the residual {np.linalg.norm(x - score * v):.2f}".replace("-", "−"))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def new_axes(x: np.ndarray, V: np.ndarray) -> None:
    """`x` as a step along each of the two orthonormal columns of `V`."""
    _, ax = plt.subplots(figsize=(6, 3.8))
    squared_paper(ax, (-2.5, 4.5), (-1, 4.5))
    first, second = V.T
    for name, v, side in [("v₁", first, -1), ("v₂", second, 1)]:
        ax.axline((0, 0), tuple(v), color=GREY, linewidth=1, linestyle="--")
        arrow(ax, v, name, INK, side=side)
    foot = (first @ x) * first
    arrow(ax, foot, f"{first @ x:.3g} v₁", GREEN, side=-1)
    arrow(ax, x - foot, f"{second @ x:.3g} v₂", VERMILION, start=foot, side=-1)
    arrow(ax, x, "x", BLUE)


def times_a_matrix(A: np.ndarray, vectors: list[np.ndarray]) -> None:
    """A panel for each vector, before and after it is multiplied by `A`."""
    _, panels = plt.subplots(1, len(vectors), figsize=(7, 3.4), sharey=True)
    for ax, w in zip(panels, vectors, strict=True):
        squared_paper(ax, (-0.8, 3.8), (-0.8, 3.5))
        arrow(ax, A @ w, "Aw", VERMILION)
        arrow(ax, w, "w", BLUE, side=-1)
        ax.set_title(f"w = ({w[0]:g}, {w[1]:g})")
