"""The pairs plot: every variable against every other."""

import re
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from helpers.plots.canvas import RULE, as_plain_text
from helpers.plots.points import checked_groups, is_measurement, marker_size, scatter
from helpers.plots.style import INK, MARKERS
from helpers.stats.inputs import as_floats, as_table, explains_r_arguments, is_number

MOST_VARIABLES = 12
LETTERS_PER_INCH = 105  # in a font of size 1


@explains_r_arguments
def pairs(data: Any, *, groups: Any = None) -> np.ndarray:
    """Plot each pair of columns against each other, with their correlation over the upper panels.

    A panel's x is the variable named in its column, and its y the one named in its row.

    Args:
        data: A data frame with 2 to 12 numeric columns.
        groups: A column's name, or a value for each row, to colour by. By default, the one text column, if it has
            up to 10 values.

    Returns:
        The grid of matplotlib Axes, as an array.

    >>> from helpers import datasets
    >>> pairs(datasets.load_bodyfat()).shape
    (4, 4)
    """
    table, groups = _split(as_table(data, "data"), groups)
    values, correlations, p = table.to_numpy(), table.corr().to_numpy(), table.shape[1]
    side = min(1.2 + 1.35 * p, 10)
    zoom = float(np.clip(5 / p, 1, 1.5))  # a small grid has room for print that can be read on a slide
    names = [_wrapped(str(name)) for name in table.columns]
    longest = max(len(line) for name in names for line in name.split("\n"))
    name_size = np.clip(LETTERS_PER_INCH * (side - 0.8) / p / max(longest, 1), 6, 11 * zoom)
    figure, grid = plt.subplots(p, p, figsize=(side + (groups is not None), side), layout="constrained")
    for (row, column), ax in np.ndenumerate(grid):
        if row == column:
            _name(ax, names[row], name_size)
        else:
            drawn = scatter(ax, values[:, [column, row]], groups, 0.55 * zoom * marker_size(len(values)))
        if row < column and np.isfinite(correlations[row, column]):
            ax.set_title(_correlation(correlations[row, column]), fontsize=9 * zoom, pad=2 * zoom)
        _frame(ax, values[:, [column, row]], left=column == 0, bottom=row == p - 1, fontsize=8 * zoom)
        ax.tick_params(axis="x", labelrotation=90 if p > 8 else 0)  # narrow panels' numbers would run together
    if groups is not None:
        title = "" if groups.name is None else str(groups.name)
        if is_measurement(groups):
            figure.colorbar(drawn[0], ax=grid, shrink=0.6).set_label(title, parse_math=False)
        else:
            as_plain_text(
                figure.legend(handles=drawn, title=title, loc="outside right center", frameon=False, markerscale=1.5)
            )
    return grid


def _split(table: pd.DataFrame, groups: Any) -> tuple[pd.DataFrame, pd.Series | None]:
    """The columns to plot, as floats, and the rows' groups."""
    text = [name for name, dtype in table.dtypes.items() if not is_number(dtype)]
    if groups is None and len(text) == 1 and table[text[0]].nunique() <= len(MARKERS):
        groups = table[text[0]]
    if isinstance(groups, str):
        if groups not in table:
            raise ValueError(f"The data have no column {groups!r} to take the groups from.")
        groups = table[groups]
    if isinstance(groups, pd.Series) and groups.name in text:
        table = table.drop(columns=groups.name)
    table = pd.DataFrame(as_floats(table, "data"), table.index, table.columns)
    if not 2 <= table.shape[1] <= MOST_VARIABLES:
        raise ValueError(f"pairs needs 2 to {MOST_VARIABLES} numeric columns; got {table.shape[1]}.")
    if len(empty := table.columns[~np.isfinite(table).any()]):
        raise ValueError(f"Column {empty[0]!r} has no numbers to plot.")
    return table, checked_groups(table.index, groups)


def _correlation(r: float) -> str:
    digits = 3 if abs(r) >= 0.99 else 2
    return f"r = {r:z.{digits}f}".replace("-", "−")


def _wrapped(name: str) -> str:
    return re.sub(r"([._ ])(?=\w{3})", "\\1\n", name) if len(name) > 10 else name


def _name(ax: Axes, name: str, fontsize: float) -> None:
    font: dict[str, Any] = {"fontsize": fontsize, "color": INK, "parse_math": False, "in_layout": False}
    ax.text(0.5, 0.5, name, transform=ax.transAxes, ha="center", va="center", **font)
    ax.set_facecolor("#F3F3F3")


def _frame(ax: Axes, xy: np.ndarray, left: bool, bottom: bool, fontsize: float) -> None:
    """Give a variable the same limits in every panel, and ticks only on the outside of the grid."""
    ax.set(xlim=_limits(xy[:, 0]), ylim=_limits(xy[:, 1]))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    ax.tick_params(left=left, labelleft=left, bottom=bottom, labelbottom=bottom, labelsize=fontsize)
    ax.spines[:].set(visible=True, color=RULE)


def _limits(values: np.ndarray) -> tuple[float, float]:
    known = values[np.isfinite(values)]
    margin = 0.09 * np.ptp(known) or 1
    return known.min() - margin, known.max() + margin
