"""Numbers as R prints them."""

import numpy as np

from helpers.questions import tex


def printed(values: object, decimals: int) -> np.ndarray:
    """Return the numbers as text, in the same shape."""
    return np.vectorize(lambda value: tex(value, decimals), otypes=[object])(values)


def r_matrix(cells: np.ndarray, rows: list[str], columns: list[str]) -> str:
    """Lay out a matrix of texts, with its row names on the left."""
    lines = [["", *columns], *([name, *row] for name, row in zip(rows, cells, strict=True))]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(" ".join([name.ljust(widths[0]), *map(str.rjust, row, widths[1:])]) for name, *row in lines)
