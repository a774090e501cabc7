"""Orthogonal polynomials, for `poly` in a formula and for the contrasts of an ordered factor."""

import numpy as np


class Polynomials:
    """The polynomials of degree 1, ..., `degree` whose values at `x` have mean 0 and length 1, and are uncorrelated.

    Each is x times the one before it, less its regression on all the earlier ones.
    """

    def __init__(self, x: np.ndarray, degree: int) -> None:
        self.mean, self.first = x.mean(), len(x) ** -0.5
        self.steps: list[tuple[np.ndarray, float]] = []
        columns = np.full((len(x), 1), self.first)
        for _ in range(degree):
            raised = (x - self.mean) * columns[:, -1]
            overlap = raised @ columns
            rest = raised - columns @ overlap
            length = float(np.linalg.norm(rest))
            self.steps.append((overlap, length))
            columns = np.column_stack([columns, rest / length])

    def at(self, x: np.ndarray) -> np.ndarray:
        """A row for each x and a column for each degree."""
        columns = np.full((len(x), 1), self.first)
        for overlap, length in self.steps:
            rest = (x - self.mean) * columns[:, -1] - columns @ overlap
            columns = np.column_stack([columns, rest / length])
        return columns[:, 1:]
