"""Lay out numbers as R's console does, and the same content as HTML tables for Jupyter."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

WIDTH = 80
MOST_ROWS, MOST_COLUMNS = 30, 24  # of a table in Jupyter


def needed_digits(value: float, digits: int) -> tuple[int, int]:
    """How many significant digits are left after rounding and dropping trailing zeros, and the power of ten."""
    mantissa, exponent = f"{abs(value):.{digits - 1}e}".split("e")
    return max(len(mantissa.replace(".", "").rstrip("0")), 1), int(exponent)


def format_numbers(numbers: Iterable[float], digits: int = 7) -> list[str]:
    """One format for all: enough decimals to give each `digits` significant digits, or scientific if shorter."""
    values = [float(f"{number:z.14g}") for number in numbers]  # so that rounding error does not decide a tie
    finite = [value for value in values if np.isfinite(value)] or [0.0]
    needs = [needed_digits(value, digits) for value in finite]
    fixed = f".{max(0, *(count - 1 - power for count, power in needs))}f"
    scientific = f".{max(count for count, _ in needs) - 1}e"
    style = min(fixed, scientific, key=lambda style: max(len(format(value, style)) for value in finite))
    return [format(value, style).replace("nan", "NaN").replace("inf", "Inf") for value in values]


def format_number(number: float, digits: int = 4) -> str:
    return format_numbers([number], digits)[0]


def rounded_alike(numbers: Iterable[float], digits: int) -> list[float]:
    """Round all to the decimal place that gives the largest about `digits` significant digits."""
    values = [float(number) for number in numbers]
    decimals = max(0, int(digits + 0.5 + 1e-9 - np.log10(max(map(abs, values)) or 1)))
    return [round(value, decimals) for value in values]


def format_columns(table: pd.DataFrame, digits: int = 7) -> pd.DataFrame:
    return table.apply(lambda column: pd.Series(format_numbers(column, digits), table.index))


@dataclass
class Matrix:
    """A table of formatted cells. Columns that do not fit on a line continue underneath."""

    cells: pd.DataFrame
    gap: int = 1

    def __str__(self) -> str:
        labels = ["", *map(str, self.cells.index)]
        margin = [label.ljust(max(map(len, labels))) for label in labels]
        done: list[str] = []
        lines = margin
        for name, cells in self.cells.items():
            column = [str(name), *cells]
            width = max(map(len, column)) + self.gap
            if lines is not margin and len(lines[0]) + width > WIDTH:
                done, lines = done + lines, margin
            lines = [line + cell.rjust(width) for line, cell in zip(lines, column, strict=True)]
        return "\n".join(done + lines)

    def html(self) -> str:
        return self.cells.to_html(border=0, max_rows=MOST_ROWS, max_cols=MOST_COLUMNS)


@dataclass
class Vector:
    """Formatted cells in a row: under their names, or else after their position in brackets."""

    cells: Sequence[str]
    names: Sequence[str]
    print_names: bool = True
    gap: int = 1

    def lines(self) -> Iterator[str]:
        width = max(map(len, [*self.cells, *(self.names if self.print_names else [])]))
        margin = 0 if self.print_names else len(f"[{len(self.cells)}]")
        count = max((WIDTH - margin) // (width + self.gap), 1)
        for start in range(0, len(self.cells), count):
            cells = [cell.rjust(width) for cell in self.cells[start : start + count]]
            if self.print_names:
                yield "".join(name.rjust(width) + " " * self.gap for name in self.names[start : start + count])
                yield "".join(cell + " " * self.gap for cell in cells)
            else:
                yield " ".join([f"[{start + 1}]".rjust(margin), *cells])

    def __str__(self) -> str:
        return "\n".join(self.lines())

    def html(self) -> str:
        return pd.DataFrame([self.cells], columns=self.names).to_html(border=0, index=False, max_cols=MOST_COLUMNS)


PrintedBlock = str | Matrix | Vector


class Printed:
    """A result that prints as R's does, and shows as tables in Jupyter."""

    def _blocks(self) -> list[PrintedBlock]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n".join(map(str, self._blocks()))

    def _repr_html_(self) -> str:
        return "\n".join(as_html(block) for block in self._blocks())


def as_html(block: PrintedBlock) -> str:
    if isinstance(block, str):
        return f"<pre>{escape(block.strip())}</pre>" if block.strip() else ""
    return block.html()
