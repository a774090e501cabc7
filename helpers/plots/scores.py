"""The score plot and the biplot: where each row lies on two components."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from helpers.plots.canvas import plane
from helpers.plots.components import PlottedComponents, require
from helpers.plots.labels import MovingLabels
from helpers.plots.points import GROUP_COLOURS, PointOptions, group_ellipses, has_few_names, scatter_new
from helpers.plots.style import INK, VERMILION
from helpers.plots.variables import draw_arrows, with_room_for_names
from helpers.stats.inputs import explains_r_arguments


def scoreplot(
    fit: Any,
    components: Sequence[int] = (1, 2),
    *,
    groups: Any = None,
    labels: Any = None,
    highlight: Any = None,
    ellipses: bool | float = False,
    new: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot each row's scores on two components, with one unit equally long on both axes.

    Args:
        fit: The result of `prcomp`, `pcr` or `plsr`.
        components: The two components to show, numbered from 1.
        groups: A value for each row. Up to 10 groups get a colour and a marker each; a measurement gets a colour scale.
        labels: True for the rows' names, False for none, or a text for each row. By default, up to 60 rows are
            labelled if they have names and not numbers.
        highlight: The name of a row, or a list of names, to ring and label.
        ellipses: True for an ellipse that would hold 95% of each group if it were normal, or another share.
        new: Rows that took no part in a `prcomp` fit, to draw as hollow diamonds.
        ax: The matplotlib Axes to draw on. By default, a new figure is made.

    Returns:
        The Axes.

    >>> from helpers import datasets, prcomp
    >>> iris = datasets.load_iris()
    >>> pca = prcomp(iris.iloc[5:, :4], scale=True)
    >>> ax = scoreplot(pca, groups=iris["Species"], ellipses=True, new=iris.head(5))
    """
    found = PlottedComponents.of(fit)
    across, up = found.plane(components)
    points = PointOptions.of(found.scores.index, groups, labels, highlight)
    scores = found.scores.to_numpy()[:, [across, up]]
    outlines = group_ellipses(scores, points.groups, ellipses)
    added = (found.scores.head(0) if new is None else _scores_of(fit, new)).iloc[:, [across, up]]
    extent = np.vstack([scores, added, *outlines.values()])
    key_inches = points.key_inches if new is None else points.key_inches + 1.2
    ax = plane(ax, extent, points.inches, surround=(0.8 + key_inches, 0.6))
    names = MovingLabels(ax)
    points.draw(ax, scores, names, [] if new is None else [_draw_new(ax, added, names, labels is not False)])
    for code, outline in outlines.items():
        ax.fill(*outline.T, facecolor=(GROUP_COLOURS[code], 0.08), edgecolor=GROUP_COLOURS[code], zorder=1)
    ax.set(xlabel=found.caption(across), ylabel=found.caption(up))
    return ax


def _scores_of(fit: Any, new: Any) -> pd.DataFrame:
    require(fit, "rotation", "prcomp to place new rows")
    return fit.predict(new)


def _draw_new(ax: Axes, scores: pd.DataFrame, labels: MovingLabels, named: bool) -> Artist:
    labels.avoid_points(scores.to_numpy())
    if named and has_few_names(scores.index):
        for name, point in zip(scores.index, scores.to_numpy(), strict=True):
            labels.add(str(name), point, clearance=2, fontsize=8.5, fontstyle="italic")
    return scatter_new(ax, scores.to_numpy())


@explains_r_arguments
def biplot(
    fit: Any,
    components: Sequence[int] = (1, 2),
    *,
    scale: int = 0,
    groups: Any = None,
    labels: Any = None,
    highlight: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the rows as points and the variables as arrows, on the same two components.

    Points are read on the bottom and left axes, and arrows on the top and right. All arrows are stretched by one
    factor, which the top axis states, so their angles and relative lengths are true.

    Args:
        fit: The result of `prcomp`, `pcr` or `plsr`.
        components: The two components to show, numbered from 1.
        scale: With 0, points are the scores and arrows the loadings, so distances between points approximate those
            between rows. With 1, R's default, scores are divided and loadings multiplied by sdev × √n, so the cosine
            of the angle between two arrows approximates the correlation of their variables.
        groups, labels, highlight: As in `scoreplot`.
        ax: The matplotlib Axes to draw on. By default, a new figure is made.

    Returns:
        The Axes.

    >>> from helpers import datasets, prcomp
    >>> ax = biplot(prcomp(datasets.load_usarrests(), scale=True), highlight="Vermont")
    """
    found = PlottedComponents.of(fit)
    across, up = found.plane(components)
    points = PointOptions.of(found.scores.index, groups, labels, highlight)
    scores, loadings = _coordinates(found, [across, up], scale)
    stretch = _stretch(scores, loadings)
    tips = stretch * loadings
    extent = with_room_for_names(scores, tips, found.loadings.index, points.inches)
    ax = plane(ax, extent, points.inches, surround=(1.6 + points.key_inches, 1.05))
    colour = VERMILION if points.groups is None else INK
    quantity = "loading" if scale == 0 else "loading × sdev × √n"
    top = f"{found.name(across)} {quantity} (arrows drawn × {stretch:g})"
    _arrow_axes(ax, stretch, top, f"{found.name(up)} {quantity}", colour)
    names = MovingLabels(ax)
    draw_arrows(ax, tips, found.loadings.index, names, colour)
    points.draw(ax, scores, names)
    note = "" if scale == 0 else "\nscore / (sdev × √n)"
    ax.set(xlabel=found.caption(across) + note, ylabel=found.caption(up) + note)
    return ax


def _coordinates(found: PlottedComponents, columns: list[int], scale: int) -> tuple[np.ndarray, np.ndarray]:
    scores, loadings = found.scores.to_numpy()[:, columns], found.loadings.to_numpy()[:, columns]
    if scale not in (0, 1):
        raise ValueError(f"scale must be 0 (scores and loadings as they are) or 1 (R's default); got {scale!r}.")
    if scale == 0:
        return scores, loadings
    if found.explained[columns].min() < 1e-20:
        raise ValueError("scale=1 divides by each component's sdev, and one of these has none. Use scale=0.")
    n = len(scores)
    sdev = np.sqrt((scores**2).sum(axis=0) / (n - 1))
    return scores / (sdev * np.sqrt(n)), loadings * sdev * np.sqrt(n)


def _stretch(scores: np.ndarray, loadings: np.ndarray) -> float:
    """A round factor that makes the arrows reach about as far as the points, on neither axis much further."""
    reach = np.abs(scores).max(axis=0)
    room = np.maximum(reach, 0.6 * reach.max()) if reach.any() else np.ones(2)
    return float(f"{0.85 / (np.abs(loadings) / room).max():.2g}")


def _arrow_axes(ax: Axes, stretch: float, top: str, right: str, colour: str) -> None:
    conversions = (lambda drawn: np.divide(drawn, stretch), lambda loading: np.multiply(loading, stretch))
    above, beside = ax.secondary_xaxis("top", functions=conversions), ax.secondary_yaxis("right", functions=conversions)
    above.set_xlabel(top, color=colour)
    beside.set_ylabel(right, color=colour)
    for scale, side in ((above, "top"), (beside, "right")):
        scale.tick_params(colors=colour)
        scale.spines[side].set(visible=True, color=colour)
