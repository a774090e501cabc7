"""A key's numbers as the text of a prompt or a worked solution."""

from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any

import numpy as np
import pandas as pd


def tex(value: Any, decimals: int | None = None) -> str:
    """Typeset a number, a vector, a matrix (as LaTeX) or a data frame (as Markdown). Text stays as it is.

    `decimals` fixes the number of decimals. Without it, a number has up to six, and no trailing zeros.

    >>> tex(2.50), tex([1 / 3, 2], 2)
    ('2.5', '(0.33, 2.00)')
    """
    if isinstance(value, str):
        return value
    if isinstance(value, pd.DataFrame):
        return _table(value, decimals)
    if np.ndim(value) == 0:
        return _rounded(value, 6).rstrip("0").rstrip(".") if decimals is None else _rounded(value, decimals)
    if np.ndim(value) == 1:
        return f"({', '.join(tex(each, decimals) for each in value)})"
    rows = (" & ".join(tex(each, decimals) for each in row) for row in value)
    return r"\begin{bmatrix} " + r" \\ ".join(rows) + r" \end{bmatrix}"


def _rounded(number: float, decimals: int) -> str:
    """Round a half away from zero, as on paper. The last bits, in which processors differ, are dropped first."""
    with localcontext(rounding=ROUND_HALF_UP):
        return f"{Decimal(f'{float(number):.11g}'):z.{decimals}f}"


def plotted(value: Any) -> Any:
    """A figure's numbers as plain data, to four digits that no processor changes."""
    if isinstance(value, pd.DataFrame):
        value = dict(zip(value.index, value.to_numpy(), strict=True))
    if isinstance(value, dict):
        return {str(name): plotted(each) for name, each in value.items()}
    if np.ndim(value):
        return [plotted(each) for each in value]
    if isinstance(value, str | bool):
        return value
    number = float(f"{Decimal(f'{round(float(value), 9):.11g}'):.4g}")
    return int(number) if number.is_integer() else number


def factor(number: float, decimals: int | None = None) -> str:
    """Typeset a number that stands after an operator, in brackets if it is negative.

    >>> factor(-3), factor(0.25, 1)
    ('(-3)', '0.3')
    """
    return f"({tex(number, decimals)})" if number < 0 else tex(number, decimals)


def dot(first: Any, second: Any, decimals: int | None = None) -> str:
    r"""Write out the dot product of two vectors, with the second one rounded to `decimals`.

    >>> print(dot([1, -2], [3, 4]))
    1 \cdot 3 + (-2) \cdot 4
    """
    return " + ".join(rf"{factor(a)} \cdot {factor(b, decimals)}" for a, b in zip(first, second, strict=True))


def listed(items: Any) -> str:
    """Join numbers or names for a sentence.

    >>> print(listed([1, 2.5, "three"]))
    1, 2.5 and three
    """
    *others, last = map(tex, items)
    return f"{', '.join(others)} and {last}" if others else last


def _table(table: pd.DataFrame, decimals: int | None) -> str:
    """Typeset a data frame as Markdown. The index is a column too, unless it merely counts."""
    counts = isinstance(table.index, pd.RangeIndex) and table.index.name is None
    header = [*([] if counts else [table.index.name or ""]), *map(str, table.columns)]
    lines = [header, [*["---"] * (not counts), *["--:"] * table.shape[1]]]
    for label, *row in table.itertuples():
        cells = [each if isinstance(each, str) else tex(each, decimals).replace("-", "−") for each in row]
        lines.append([*([] if counts else [str(label)]), *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
