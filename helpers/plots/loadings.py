"""The loadings plot and the correlation circle: how each variable relates to the components."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Circle
from matplotlib.typing import LineStyleType

from helpers.plots.canvas import axes, legend_below, legend_beside, plane, zero_line
from helpers.plots.components import PlottedComponents, require
from helpers.plots.labels import MovingLabels
from helpers.plots.style import GREY, PALETTE, VERMILION
from helpers.plots.variables import FEW, WAVELENGTH, draw_arrows, spectrum, with_room_for_names

DASHES = ("-", (0, (5, 1.2)), (0, (1.2, 1)), (0, (5, 1.2, 1.2, 1.2)))
HATCHES = ("", "", "///", "", "...", "", "xxx", "")
MOST_BARS = 40
NEIGHBOURS_CORRELATE = 0.9
INCHES = 4.8


def loadingplot(
    fit: Any, components: int | Sequence[int] | None = None, *, kind: str | None = None, ax: Axes | None = None
) -> Axes:
    """Plot the loadings: how much each variable counts in each component.

    Args:
        fit: The result of `prcomp`, `pcr` or `plsr`.
        components: One component or several, numbered from 1. By default, the first two.
        kind: "bars", "curves", or "arrows" in the plane of two components. By default, curves for a spectrum, and
            otherwise bars for the 40 variables that load most.
        ax: The matplotlib Axes to draw on. By default, a new figure is made.

    Returns:
        The Axes.

    >>> from helpers import datasets, prcomp
    >>> ax = loadingplot(prcomp(datasets.load_usarrests(), scale=True))
    """
    found = PlottedComponents.of(fit)
    if components is None:
        components = (1, 2)[: found.loadings.shape[1]]
    most = MOST_BARS if kind is None else len(found.loadings)
    if kind is None:
        kind = "curves" if _is_spectrum(found) else "bars"
    if kind == "arrows":
        return _arrows(found, found.plane(np.atleast_1d(components).tolist()), ax)
    if kind not in ("bars", "curves"):
        raise ValueError(f"kind must be 'bars', 'curves' or 'arrows'; got {kind!r}.")
    columns = found.columns(components)
    if len(columns) > len(PALETTE):
        raise ValueError(f"At most {len(PALETTE)} components can be told apart in one plot; got {len(columns)}.")
    return _bars(found, columns, most, ax) if kind == "bars" else _curves(found, columns, ax)


def _is_spectrum(found: PlottedComponents) -> bool:
    """Tell whether the variables form a spectrum: they are named by wavelength, or most correlate with the next."""
    count, scale = len(found.loadings), spectrum(found.loadings.index)
    if count <= FEW or (scale is None and count <= MOST_BARS):
        return False
    if scale is not None and scale[1] == WAVELENGTH:
        return True
    arrows = found.loadings.to_numpy() * found.scores.std().to_numpy()
    lengths = np.linalg.norm(arrows, axis=1)
    like_the_next = (arrows[:-1] * arrows[1:]).sum(axis=1) > NEIGHBOURS_CORRELATE * lengths[:-1] * lengths[1:]
    return bool(like_the_next.mean() > 0.5)


def _bars(found: PlottedComponents, columns: list[int], most: int, ax: Axes | None) -> Axes:
    """Draw the loadings as horizontal bars, which leave room for long names."""
    sizes = np.abs(found.loadings.to_numpy()[:, columns]).max(axis=1)
    shown = found.loadings.iloc[np.sort(np.argsort(-sizes, kind="stable")[:most])]
    rows = np.arange(len(shown))
    ax = axes(ax, (6.4, np.clip(1.5 + 0.2 * len(rows) * len(columns), 3, 9)))
    thickness = 0.76 / len(columns)
    for i, column in enumerate(columns):
        offset = (i - (len(columns) - 1) / 2) * thickness
        look: dict[str, Any] = {"color": PALETTE[i], "hatch": HATCHES[i], "edgecolor": "white", "linewidth": 0.5}
        ax.barh(rows + offset, shown.iloc[:, column], thickness, label=found.caption(column), **look)
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.set_yticks(rows, [str(name) for name in shown.index], parse_math=False)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x", color="#E4E4E4")
    reach = 1.08 * sizes.max()
    if len(shown) < len(sizes):
        ax.set_ylabel(f"The {most} of {len(sizes)} variables that load most")
    ax.set(xlabel="Loading", xlim=(-reach, reach), ylim=(len(rows) - 0.5, -0.5), axisbelow=True)
    legend_below(ax)
    return ax


def _curves(found: PlottedComponents, columns: list[int], ax: Axes | None) -> Axes:
    ax = axes(ax)
    names = found.loadings.index
    scale = spectrum(names)
    positions, label = scale or (np.arange(len(names)), "Variable")
    for i, column in enumerate(columns):
        look: dict[str, Any] = {"color": PALETTE[i], "linestyle": DASHES[i % len(DASHES)], "linewidth": 1.4}
        ax.plot(positions, found.loadings.iloc[:, column].to_numpy(), label=found.caption(column), **look)
    if scale is None:
        ticks = positions[:: -(-len(names) // 8)]
        ax.set_xticks(ticks, [str(name) for name in names[ticks]], rotation=30, ha="right", parse_math=False)
    zero_line(ax)
    ax.margins(x=0.01)
    ax.set(xlabel=label, ylabel="Loading")
    legend_below(ax, drop=3.8 if scale else 6.5)
    return ax


def _arrows(found: PlottedComponents, columns: list[int], ax: Axes | None) -> Axes:
    tips = found.loadings.to_numpy()[:, columns]
    ax = plane(ax, with_room_for_names(np.zeros((1, 2)), tips, found.loadings.index, 4.6), 4.6, margin=0.1)
    draw_arrows(ax, tips, found.loadings.index, MovingLabels(ax), VERMILION)
    ax.set(xlabel=f"Loading on {found.caption(columns[0])}", ylabel=f"Loading on {found.caption(columns[1])}")
    return ax


def circleplot(fit: Any, components: Sequence[int] = (1, 2), *, ax: Axes | None = None) -> Axes:
    """Plot the correlation circle: each variable as an arrow to its correlations with two components.

    An arrow's squared length is its variable's cos² in this plane: 1 at the outer circle, a half at the dotted one.
    A constant variable has no arrow.

    Args:
        fit: The result of `prcomp`.
        components: The two components to show, numbered from 1.
        ax: The matplotlib Axes to draw on. By default, a new figure is made.

    Returns:
        The Axes.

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
