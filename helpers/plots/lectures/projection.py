"""A cloud of points, its projection on a line, and its components."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from numpy.typing import ArrayLike

from helpers.plots.style import BLUE, GREY, INK, VERMILION


def _direction(degrees: ArrayLike) -> np.ndarray:
    return np.array([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))])


def _cloud(points: pd.DataFrame, ax: Axes) -> float:
    """Draw the points in a square frame around their mean, and return its half-width."""
    centre = points.mean().to_numpy()
    reach = 1.1 * float(np.linalg.norm(points - centre, axis=1).max())
    ax.scatter(points.iloc[:, 0], points.iloc[:, 1], s=16, color=GREY, alpha=0.7, linewidths=0)
    ax.set(xlabel=points.columns[0], ylabel=points.columns[1], aspect="equal")
    ax.set(xlim=centre[0] + [-reach, reach], ylim=centre[1] + [-reach, reach])
    return reach


def shadow(points: pd.DataFrame, degrees: float, ax: Axes | None = None) -> Axes:
    """Project two columns on the line through their mean at this angle."""
    ax = ax or plt.subplots(figsize=(4.4, 4.4))[1]
    reach, centre, v = _cloud(points, ax), points.mean().to_numpy(), _direction(degrees)
    scores = (points.to_numpy() - centre) @ v
    feet = centre + np.outer(scores, v)
    ax.plot(*(centre + np.outer([-reach, reach], v)).T, color=INK, linewidth=0.8)
    ax.add_collection(LineCollection(list(np.stack([points, feet], axis=1)), colors=GREY, linewidths=0.5, alpha=0.6))
    ax.scatter(feet[:, 0], feet[:, 1], s=16, color=BLUE, zorder=3)
    ax.set_title(f"{degrees:g}°: variance {scores.var(ddof=1):.2f}")
    return ax


def on_lines(points: pd.DataFrame, angles: list[float]) -> None:
    """Project two columns on a line at each of these angles, one panel for each."""
    _, axes = plt.subplots(1, len(angles), figsize=(3.2 * len(angles), 3))
    for ax, degrees in zip(axes, angles, strict=True):
        shadow(points, degrees, ax)


def one_point(point: ArrayLike, direction: ArrayLike) -> None:
    """Draw a vector x, a unit vector v, and the projection of x on the line along v with its residual."""
    x, v = np.asarray(point, float), np.asarray(direction, float)
    foot = (v @ x) * v
    across = (x - foot) / np.linalg.norm(x - foot)
    ax = plt.subplots(figsize=(4, 3.8))[1]
    ax.axline((0, 0), tuple(v), color=GREY, linewidth=0.8)
    ax.plot(*np.transpose([x, foot]), "--", color=VERMILION)
    ax.plot(*(foot + 0.2 * np.array([-v, across - v, across])).T, color=GREY, linewidth=0.8)
    ax.scatter(foot[0], foot[1], s=50, color=BLUE, zorder=3)
    _arrow(ax, (0, 0), x, INK, "x", 0.2)
    _arrow(ax, (0, 0), v, BLUE, "v", 0.25, -90)
    ax.annotate("projection", foot, xytext=(6, -12), textcoords="offset points", color=BLUE)
    ax.annotate("residual", (x + foot) / 2, xytext=(6, 4), textcoords="offset points", color=VERMILION)
    reach = 1.1 * np.linalg.norm(x)
    ax.set(xlim=(-0.2, reach), ylim=(-0.2, reach), aspect="equal", xlabel="first element", ylabel="second element")
    ax.locator_params(integer=True)


def turning_line(points: pd.DataFrame, degrees: float) -> Axes:
    """The projection at this angle, beside the variance at every angle."""
    _, (left, right) = plt.subplots(1, 2, figsize=(8.4, 3.1))
    shadow(points, degrees, left)
    angles = np.arange(181)
    variances = (points.to_numpy() @ _direction(angles)).var(axis=0, ddof=1)
    right.plot(angles, variances, color=GREY)
    right.plot(degrees, np.interp(degrees, angles, variances), "o", color=BLUE, markersize=9, clip_on=False)
    right.set(xlabel="angle of the line (degrees)", ylabel="variance of the scores", xticks=range(0, 181, 30))
    right.set(xlim=(0, 180), ylim=(0, 1.1 * variances.max()))
    return left


def _arrow(ax: Axes, start: ArrayLike, step: ArrayLike, colour: str, label: str, gap: float, turn: float = 0) -> None:
    """The label stands `gap` from the tip: straight ahead, or `turn` degrees anticlockwise from there."""
    tip = np.add(start, step)
    style = {"arrowstyle": "-|>", "color": colour, "linewidth": 2, "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", tuple(tip), tuple(np.asarray(start)), arrowprops=style)
    across, up = np.asarray(step)
    x, y = tip + gap * _direction(np.degrees(np.arctan2(up, across)) + turn)
    backing = {"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 1}
    ax.text(x, y, label, color=colour, ha="center", va="center", weight="bold", bbox=backing)


def component_arrows(points: pd.DataFrame, variances: ArrayLike, loadings: ArrayLike, ax: Axes | None = None) -> Axes:
    """The cloud with an arrow along each column of `loadings`, two standard deviations long."""
    ax = ax or plt.subplots(figsize=(4, 4))[1]
    reach = _cloud(points, ax)
    steps = (2 * np.sqrt(variances) * np.asarray(loadings)).T
    for number, (step, colour) in enumerate(zip(steps, (BLUE, VERMILION), strict=False), start=1):
        _arrow(ax, points.mean().to_numpy(), step, colour, f"PC{number}", 0.13 * reach)
    return ax


def turn_and_stretch(covariance: ArrayLike, angles: list[float]) -> None:
    """A unit vector v and its image Sv, one panel for each angle."""
    reach = 1.2 * float(np.linalg.norm(covariance, 2))
    _, axes = plt.subplots(1, len(angles), figsize=(2.9 * len(angles), 2.5), sharey=True)
    for ax, degrees in zip(axes, angles, strict=True):
        v = _direction(degrees)
        image = np.asarray(covariance) @ v
        away_from_image = 55 if image @ _direction(degrees + 90) < 0 else -55
        _arrow(ax, (0, 0), image, VERMILION, "Sv", 0.08 * reach)
        _arrow(ax, (0, 0), v, BLUE, "v", 0.08 * reach, away_from_image)
        ax.add_patch(plt.Circle((0, 0), 1, fill=False, color=GREY, linestyle=":"))
        ax.set(xlim=(-1.3, 0.95 * reach), ylim=(-1.3, 0.55 * reach), aspect="equal", title=f"v at {degrees:.1f}°")
        ax.set_xlabel("x1")
    axes[0].set_ylabel("x2")
