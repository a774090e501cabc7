"""The correlation circle: each variable's correlations with two components."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle
from matplotlib.typing import LineStyleType

from helpers.plots.canvas import legend_beside, plane
from helpers.plots.components import PlottedComponents, require
from helpers.plots.labels import MovingLabels
from helpers.plots.style import GREY, VERMILION
from helpers.plots.variables import draw_arrows, with_room_for_names

INCHES = 4.8


def circleplot(fit: Any, components: Sequence[int] = (1, 2), *, ax: Axes | None = None) -> Axes:
    """Plot each variable of a prcomp fit as an arrow to its correlations with two components.

    An arrow's squared length is its variable's cos² in this plane: 1 at the outer circle, a half at the dotted one.
    A constant variable has no arrow.

    >>> from helpers import datasets, prcomp
    >>> ax = circleplot(prcomp(datasets.load_usarrests(), scale=True))
    """
    require(fit, "correlations", "prcomp")
    found = PlottedComponents.of(fit)
    across, up = found.plane(components)
    tips = fit.correlations().iloc[:, [across, up]].dropna()
    square = np.array([[-1.0, -1.0], [1.0, 1.0]])
    ax = plane(ax, with_room_for_names(square, tips.to_numpy(), tips.index, INCHES), INCHES, (2.5, 0.6), 0.04)
    circles: dict[str, tuple[float, LineStyleType]] = {
        "all (cos² = 1)": (1, "-"),
        "half (cos² = 0.5)": (np.sqrt(0.5), ":"),
    }
    for radius, dashes in circles.values():
        ax.add_patch(Circle((0, 0), radius, fill=False, color=GREY, linewidth=1, linestyle=dashes))
    lines = [
        Line2D([], [], color=GREY, linewidth=1, linestyle=dashes, label=name) for name, (_, dashes) in circles.items()
    ]
    legend_beside(ax, lines, "The plane shows")
    draw_arrows(ax, tips.to_numpy(), tips.index, MovingLabels(ax), VERMILION)
    ax.set(xticks=np.linspace(-1, 1, 5), yticks=np.linspace(-1, 1, 5))
    ax.set(xlabel=f"Correlation with {found.caption(across)}", ylabel=f"Correlation with {found.caption(up)}")
    return ax
