"""Axes, legends and colour bars, set up alike for every plot."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.collections import PathCollection
from matplotlib.colors import Colormap, ListedColormap
from matplotlib.text import Text
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import ScaledTranslation

RULE = "#CFCFCF"

# A plane is never thinner than this, so that a weak component still leaves room for ticks and labels.
THINNEST = 0.55


def axes(ax: Axes | None, size: tuple[float, float] | None = None) -> Axes:
    if ax is None:
        return plt.subplots(figsize=size, layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise TypeError(f"ax must be one matplotlib Axes, such as axes[0], not a {type(ax).__name__}.")
    return ax


def plane(
    ax: Axes | None, points: np.ndarray, inches: float, surround: tuple[float, float] = (0.8, 0.6), margin: float = 0.07
) -> Axes:
    """Axes that hold these points and the origin, with one unit equally long in both directions.

    A new figure gives the longer side this many inches, and adds the surround's width and height for ticks and legend.
    """
    low, high = np.minimum(points.min(axis=0), 0), np.maximum(points.max(axis=0), 0)
    longest = (high - low).max() or 1.0
    sides = np.maximum(high - low, THINNEST * longest) + 2 * margin * longest
    # Height is dearer than width on a screen.
    width, height = inches * sides / max(sides[0], 1.2 * sides[1]) + surround
    ax = axes(ax, (width, height))
    ax.update_datalim([(low + high - sides) / 2, (low + high + sides) / 2])
    ax.margins(0)
    ax.set_aspect("equal")
    zero_line(ax)
    ax.axvline(0, color=RULE, linewidth=0.8, zorder=0.5)
    return ax


def zero_line(ax: Axes) -> None:
    ax.axhline(0, color=RULE, linewidth=0.8, zorder=0.5)


def count_axis(ax: Axes, label: str) -> None:
    ax.xaxis.set_major_locator(MaxNLocator(nbins=12, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    ax.set_xlabel(label)


def legend_beside(ax: Axes, handles: Sequence[Artist], title: str | None = None) -> None:
    """A legend to the right of the axes, where it hides no data."""
    names = [str(handle.get_label()) for handle in handles]
    # A biplot keeps its second scale on the right.
    gap = 6.5 if ax.child_axes else 0.8
    legend = ax.legend(
        handles, names, title=title, loc="center left", bbox_to_anchor=(1, 0.5), borderaxespad=gap, frameon=False
    )
    as_plain_text(legend)
    for handle in legend.legend_handles:
        if isinstance(handle, PathCollection):
            handle.set_sizes([40])


def as_plain_text(artist: Artist) -> None:
    """Keep a name from the data, such as "$5 to $10", from being read as a formula."""
    for text in artist.findobj(Text):
        text.set_parse_math(False)


def legend_below(ax: Axes, drop: float = 3.8) -> None:
    """A legend `drop` font heights under the axes, where it hides no data and leaves room for a title."""
    inches = ax.bbox.width / ax.figure.dpi
    columns = 2 if inches > 3.9 else 1
    ax.legend(loc="upper center", bbox_to_anchor=(0.5, 0), borderaxespad=drop, ncols=columns, frameon=False)


def colour_scale() -> Colormap:
    """Viridis without its palest yellow, which vanishes on white."""
    return ListedColormap(plt.get_cmap("viridis")(np.linspace(0, 0.88, 256)))


def colour_bar(ax: Axes, colours: ScalarMappable, label: str | None) -> None:
    gap = ScaledTranslation(0.9 if ax.child_axes else 0.15, 0, ax.figure.dpi_scale_trans)
    bar = ax.inset_axes((1, 0, 0.03, 1), transform=ax.transAxes + gap)
    ax.figure.colorbar(colours, cax=bar).set_label(label or "", parse_math=False)
