"""The score plot: where each row lies on two components."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes

from helpers.plots.canvas import plane
from helpers.plots.components import PlottedComponents, require
from helpers.plots.ellipses import group_ellipses
from helpers.plots.labels import MovingLabels
from helpers.plots.points import GROUP_COLOURS, PointOptions, has_few_names, scatter_new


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
    """Plot the scores of a prcomp, pcr or plsr fit, with one unit equally long on both axes.

    components  the two components to show, numbered from 1
    groups      a value for each row: up to 10 groups get a colour and a marker each, a measurement a colour scale
    labels      True for the rows' names, False for none, or a text for each row;
                by default, up to 60 rows are labelled if they have names rather than numbers
    highlight   the name of a row, or a list of names, to ring and label
    ellipses    True for an ellipse that would hold 95% of each group if it were normal, or another share, such as 0.5
    new         rows that took no part in the fit, to draw as hollow diamonds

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
