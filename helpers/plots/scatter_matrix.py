"""The pairs plot: every variable against every other."""

import re
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from helpers.plots.canvas import RULE
from helpers.plots.points import checked_groups, is_measurement, marker_size, scatter
from helpers.plots.style import INK

MOST_VARIABLES = 12


def pairs(data: Any, *, groups: Any = None) -> np.ndarray:
    """Plot each pair of columns against each other, with their correlation over the upper panels.

    A panel's x is the variable named in its column, and its y the one named in its row.

    Args:
        data: A data frame with 2 to 12 numeric columns.
        groups: A column's name, or a value for each row, to colour by. By default, the one column that is not numeric.

    Returns:
        The grid of matplotlib Axes, as an array.

    >>> from helpers import datasets
    >>> pairs(datasets.load_bodyfat()).shape
    (4, 4)
    """
    table, groups = _split(pd.DataFrame(data), groups)
    values, p = table.to_numpy(dtype=float, na_value=np.nan), table.shape[1]
    correlations = table.corr().to_numpy()
    side = min(1.2 + 1.35 * p, 10)
    figure, grid = plt.subplots(p, p, figsize=(side + (groups is not None), side), layout="constrained")
    for (row, column), ax in np.ndenumerate(grid):
        if row == column:
            _name(ax, str(table.columns[row]), p)
        else:
            drawn = scatter(ax, values[:, [column, row]], groups, 0.55 * marker_size(len(values)))
        if row < column and np.isfinite(correlations[row, column]):
            ax.set_title(_correlation(correlations[row, column]), fontsize=8.5, pad=2)
        _frame(ax, values[:, [column, row]], left=column == 0, bottom=row == p - 1)
    if groups is not None:
        title = None if groups.name is None else str(groups.name)
        if is_measurement(groups):
            figure.colorbar(drawn[0], ax=grid, label=title, shrink=0.6)
        else:
            figure.legend(handles=drawn, title=title, loc="outside right center", frameon=False, markerscale=1.5)
    return grid


def _split(table: pd.DataFrame, groups: Any) -> tuple[pd.DataFrame, pd.Series | None]:
    """The columns to plot, and the rows' groups."""
    if groups is None and len(text := _text_columns(table)) == 1:
        groups = text[0]
    if isinstance(groups, str):
        if groups not in table:
            raise ValueError(f"The data have no column {groups!r} to take the groups from.")
        groups = table[groups]
    if isinstance(groups, pd.Series) and (groups.name in _text_columns(table)):
        table = table.drop(columns=groups.name)
    if text := _text_columns(table):
        raise ValueError(f"Column {text[0]!r} is not numeric. Leave it out with data.drop(columns={text[0]!r}).")
    if not 2 <= table.shape[1] <= MOST_VARIABLES:
        raise ValueError(f"pairs needs 2 to {MOST_VARIABLES} numeric columns; got {table.shape[1]}.")
    if empty := [name for name, values in table.items() if not np.isfinite(values.astype(float)).any()]:
        raise ValueError(f"Column {empty[0]!r} has no numbers to plot.")
    return table, checked_groups(table.index, groups)


def _text_columns(table: pd.DataFrame) -> list[Any]:
    return [name for name, dtype in table.dtypes.items() if not pd.api.types.is_numeric_dtype(dtype)]


def _correlation(r: float) -> str:
    digits = 3 if abs(r) >= 0.99 else 2
    return f"r = {r:.{digits}f}".replace("-", "−")


def _name(ax: Axes, name: str, p: int) -> None:
    lines = re.sub(r"([._ ])(?=\w{3})", "\\1\n", name) if len(name) > 12 else name
    font: dict[str, Any] = {"fontsize": 10 if p <= 7 else 8, "color": INK, "parse_math": False, "in_layout": False}
    ax.text(0.5, 0.5, lines, transform=ax.transAxes, ha="center", va="center", **font)
    ax.set_facecolor("#F3F3F3")


def _frame(ax: Axes, xy: np.ndarray, left: bool, bottom: bool) -> None:
    """Give a variable the same limits in every panel, and ticks only on the outside of the grid."""
    ax.set(xlim=_limits(xy[:, 0]), ylim=_limits(xy[:, 1]))
    for axis in (ax.xaxis, ax.yaxis):
        axis.set_major_locator(MaxNLocator(3, steps=[1, 2, 5, 10]))
    ax.tick_params(left=left, labelleft=left, bottom=bottom, labelbottom=bottom, labelsize=8)
    ax.spines[:].set(visible=True, color=RULE)


def _limits(values: np.ndarray) -> tuple[float, float]:
    known = values[np.isfinite(values)]
    margin = 0.09 * np.ptp(known) or 1
    return known.min() - margin, known.max() + margin
