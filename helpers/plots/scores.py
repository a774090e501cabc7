"""The score plot: where each row lies on two components."""

from collections.abc import Sequence
from typing import Any

from matplotlib.axes import Axes

from helpers.plots.canvas import plane
from helpers.plots.components import Components
from helpers.plots.labels import Labels
from helpers.plots.points import Points


def scoreplot(
    fit: Any,
    components: Sequence[int] = (1, 2),
    *,
    groups: Any = None,
    labels: Any = None,
    highlight: Any = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the scores of a prcomp, pcr or plsr fit, with one unit equally long on both axes.

    components  the two components to show, numbered from 1
    groups      a value for each row: up to 10 groups get a colour and a marker each, a measurement a colour scale
    labels      True for the rows' names, False for none, or a text for each row;
                by default, up to 60 rows are labelled if they have names rather than numbers
    highlight   the name of a row, or a list of names, to ring and label
    """
    found = Components.of(fit)
    across, up = found.plane(components)
    points = Points.of(found.scores.index, groups, labels, highlight)
    scores = found.scores.to_numpy()[:, [across, up]]
    ax = plane(ax, scores, points.inches, surround=(0.8 + points.key_inches, 0.6))
    points.draw(ax, scores, Labels(ax))
    ax.set(xlabel=found.caption(across), ylabel=found.caption(up))
    return ax
