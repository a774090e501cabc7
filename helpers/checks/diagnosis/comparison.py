"""Lays out an example's arguments, and a student's result beside the right one, as text in a fixed-width font."""

import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import numpy as np

from helpers.checks.numbers import RELATIVE_TOLERANCE, align_signs, brief, numbers_in

WIDTH, MOST_ROWS, MOST_COLUMNS = 88, 15, 10
DIGITS = 5


def arguments_text(parameters: Sequence[str], arguments: Sequence[Any]) -> str:
    """Return each argument under its name: a table row by row, and anything else as one would type it."""
    lines = []
    for name, value in zip(parameters, arguments, strict=False):
        if isinstance(value, np.ndarray) and value.ndim == 2 and value.dtype.kind in "fi":
            lines += [f"{name} =", *(f"    {row}" for row in _rows(value[:MOST_ROWS], DIGITS))]
            lines += _rows_left_out(len(value), 0)
        else:
            lines += textwrap.wrap(f"{name} = {_typed(value)}", WIDTH, subsequent_indent="    ", max_lines=4)
    return "\n".join(lines)


def results_text(name: str, result: Any, right: Any, any_sign: bool) -> str:
    """Return the two results in columns, with an arrow at each row that differs.

    With `any_sign`, their signs are matched.
    """
    given, right = numbers_in(result), np.squeeze(right)
    if given is None or not given.size or max(given.ndim, right.ndim) > 2:
        return f"your {name}: {brief(result, 300)}\nright {name}: {brief(right, 300)}"
    first, arrows, digits = 0, [], DIGITS
    if given.shape == right.shape:
        right = align_signs(right, given).reshape(given.shape) if any_sign else right
        is_wrong = _as_table(np.abs(given - right) > RELATIVE_TOLERANCE * np.abs(right).max()).sum(axis=1) > 0
        first = int(is_wrong.argmax()) // MOST_ROWS * MOST_ROWS
        arrows = ["", *np.where(is_wrong[first : first + MOST_ROWS], "←", "")]
        if np.allclose(given, right, rtol=10.0 ** (1 - DIGITS), atol=0):
            digits = 8
    left, beside = (
        [title, *_rows(_as_table(numbers)[first : first + MOST_ROWS], digits)]
        for title, numbers in ((f"your {name}", given), (f"right {name}", right))
    )
    widths = [max(map(len, column)) for column in (left, beside)]
    if sum(widths) + 8 > WIDTH:
        lines = [*(f"{row}  {arrow}" for row, arrow in zip_longest(left, arrows, fillvalue="")), "", *beside]
    else:
        rows = zip_longest(left, beside, arrows, fillvalue="")
        lines = [f"{ours:{widths[0]}}  |  {theirs:{widths[1]}}  {arrow}" for ours, theirs, arrow in rows]
    lines += _rows_left_out(max(len(_as_table(given)), len(_as_table(right))), first)
    return "\n".join(line.rstrip() for line in lines)


def _as_table(numbers: np.ndarray) -> np.ndarray:
    return numbers if numbers.ndim == 2 else numbers.reshape(-1, 1)


def _rows(table: np.ndarray, digits: int) -> list[str]:
    """Return the rows as text. Each column has one number of decimals, so that its points line up."""
    columns = []
    for column in table.T[:MOST_COLUMNS]:
        largest = np.abs(column[np.isfinite(column)]).max(initial=0)
        places = int(np.clip(digits - 1 - np.floor(np.log10(largest or 1)), 0, 9))
        while places and np.allclose(column.round(places), column.round(places - 1), 0, 1e-12, equal_nan=True):
            places -= 1
        cells = [f"{number:z.{places}f}" if largest < 1e10 else f"{number:.4g}" for number in column]
        columns.append([cell.rjust(max(map(len, cells))) for cell in cells])
    more = f"  … {table.shape[1]} columns" if table.shape[1] > MOST_COLUMNS else ""
    return ["  ".join(row) + more for row in zip(*columns, strict=True)]


def _rows_left_out(count: int, first: int) -> list[str]:
    return [f"(rows {first + 1} to {min(first + MOST_ROWS, count)} of {count})"] if count > MOST_ROWS else []


def _typed(value: Any) -> str:
    if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
        return f"[{', '.join(map(_typed, value))}]"
    plain = value.item() if isinstance(value, np.generic | np.ndarray) else value
    return f"{plain:.{DIGITS}g}" if isinstance(plain, float) else brief(plain, 300)
