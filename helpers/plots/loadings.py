"""The loadings plot: how much each variable counts in each component."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from helpers.plots.canvas import axes, legend_below, plane, zero_line
from helpers.plots.components import Components
from helpers.plots.labels import Labels
from helpers.plots.style import GREY, PALETTE, VERMILION
from helpers.plots.variables import FEW, draw_arrows, spectrum, with_room_for_names

DASHES = ("-", (0, (5, 1.2)), (0, (1.2, 1)), (0, (5, 1.2, 1.2, 1.2)))
HATCHES = ("", "", "///", "", "...", "", "xxx", "")


def loadingplot(
    fit: Any, components: int | Sequence[int] | None = None, *, kind: str | None = None, ax: Axes | None = None
) -> Axes:
    """Plot the loadings of a prcomp, pcr or plsr fit.

    components  one component or several, numbered from 1; the first two by default
    kind        "bars" (the default for up to 20 variables), "curves" (the default for more, such as a spectrum),
                or "arrows" in the plane of two components
    """
    found = Components.of(fit)
    if components is None:
        components = (1, 2)[: found.loadings.shape[1]]
    if kind is None:
        kind = "bars" if len(found.loadings) <= FEW else "curves"
    if kind == "arrows":
        return _arrows(found, found.plane(np.atleast_1d(components).tolist()), ax)
    if kind not in ("bars", "curves"):
        raise ValueError(f"kind must be 'bars', 'curves' or 'arrows'; got {kind!r}.")
    columns = found.columns(components)
    if len(columns) > len(PALETTE):
        raise ValueError(f"At most {len(PALETTE)} components can be told apart in one plot; got {len(columns)}.")
    return _bars(found, columns, ax) if kind == "bars" else _curves(found, columns, ax)


def _bars(found: Components, columns: list[int], ax: Axes | None) -> Axes:
    """Bars lie flat, so that long names need no turning."""
    rows = np.arange(len(found.loadings))
    ax = axes(ax, (6.4, np.clip(1.5 + 0.2 * len(rows) * len(columns), 3, 9)))
    thickness = 0.76 / len(columns)
    for i, column in enumerate(columns):
        offset = (i - (len(columns) - 1) / 2) * thickness
        look: dict[str, Any] = {"color": PALETTE[i], "hatch": HATCHES[i], "edgecolor": "white", "linewidth": 0.5}
        ax.barh(rows + offset, found.loadings.iloc[:, column], thickness, label=found.caption(column), **look)
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.set_yticks(rows, [str(name) for name in found.loadings.index], parse_math=False)
    ax.tick_params(axis="y", length=0)
    ax.grid(axis="x", color="#E4E4E4")
    reach = 1.08 * np.abs(found.loadings.to_numpy()[:, columns]).max()
    ax.set(xlabel="Loading", xlim=(-reach, reach), ylim=(len(rows) - 0.5, -0.5), axisbelow=True)
    legend_below(ax)
    return ax


def _curves(found: Components, columns: list[int], ax: Axes | None) -> Axes:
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


def _arrows(found: Components, columns: list[int], ax: Axes | None) -> Axes:
    tips = found.loadings.to_numpy()[:, columns]
    ax = plane(ax, with_room_for_names(np.zeros((1, 2)), tips, found.loadings.index, 4.6), 4.6, margin=0.1)
    draw_arrows(ax, tips, found.loadings.index, Labels(ax), VERMILION)
    ax.set(xlabel=f"Loading on {found.caption(columns[0])}", ylabel=f"Loading on {found.caption(columns[1])}")
    return ax
