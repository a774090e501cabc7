"""The scores, loadings and shares of variance of a fit, whether it came from prcomp, pcr or plsr."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class PlottedComponents:
    scores: pd.DataFrame
    loadings: pd.DataFrame
    explained: np.ndarray

    @classmethod
    def of(cls, fit: Any) -> "PlottedComponents":
        require(fit, "explvar", "prcomp, pcr or plsr")
        scores, loadings = (fit.x, fit.rotation) if hasattr(fit, "rotation") else (fit.scores, fit.loadings)
        return cls(scores, loadings, np.asarray(fit.explvar(), dtype=float))

    def columns(self, components: int | Sequence[int]) -> list[int]:
        """Check component numbers, which start at 1, and return their positions, which start at 0."""
        numbers = list(components) if np.iterable(components) and not isinstance(components, str) else [components]
        available = self.loadings.shape[1]
        if not numbers or not all(isinstance(n, int | np.integer) and not isinstance(n, bool) for n in numbers):
            raise ValueError(f"components must be whole numbers, such as (1, 2); got {components!r}.")
        positions = [int(number) - 1 for number in np.asarray(numbers)]
        if min(positions) < 0 or max(positions) >= available:
            raise ValueError(f"Components are numbered from 1, and this fit has {available}; got {components!r}.")
        if len(set(positions)) < len(positions):
            raise ValueError(f"components must all be different; got {components!r}.")
        return positions

    def plane(self, components: Sequence[int]) -> list[int]:
        """The positions of the two components that span a plot."""
        positions = self.columns(components)
        if len(positions) != 2:
            raise ValueError(f"This plot needs two components, such as (1, 2); got {components!r}.")
        return positions

    def name(self, column: int) -> str:
        return str(self.loadings.columns[column])

    def caption(self, column: int) -> str:
        return f"{self.name(column)} ({percent(self.explained[column])} of variance)"


def percent(share: float) -> str:
    """Format a percentage, with enough decimals that a small share does not read as 0% or a large one as 100%."""
    if share < 0.005:
        return "under 0.01%"
    return f"{share:.2f}%" if share < 0.1 or 99.9 < share < 99.995 else f"{share:.1f}%"


def require(fit: Any, attribute: str, makers: str) -> None:
    # A data frame answers to its columns' names, but is never a fit.
    if isinstance(fit, pd.DataFrame) or not hasattr(fit, attribute):
        raise TypeError(f"This plot needs the result of {makers}, not a {type(fit).__name__}.")
