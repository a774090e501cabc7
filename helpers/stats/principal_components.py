"""Principal component analysis, as R's `prcomp`."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from helpers.stats.algebra import centre, largest_positive, principal_axes
from helpers.stats.inputs import (
    is_constant,
    new_rows,
    numeric_table,
    require_rows,
    require_variation,
    true_or_false,
    whole_number,
)
from helpers.stats.printing import Block, Matrix, Printed, Vector, format_columns, format_numbers


def prcomp(x: Any, center: bool = True, scale: bool = False, rank: int | None = None) -> "Prcomp":
    """The principal components of `x`, which has a row for each observation and a column for each variable.

    `center` subtracts each column's mean, `scale` divides by its standard deviation, and `rank` keeps only the
    first components. Variances divide by n - 1. The largest loading of each component is positive.
    """
    table = numeric_table(x)
    data, n = table.to_numpy(), len(table)
    require_rows(n, 2)
    means = spreads = None
    if true_or_false(center, "center"):
        if true_or_false(scale, "scale") or is_constant(data).all():
            require_variation(data, table.columns)
        data, means = centre(data)
    elif true_or_false(scale, "scale"):
        require_variation(np.vstack([data, np.zeros(data.shape[1])]), table.columns)  # only zeros cannot be scaled
    if scale:
        spreads = np.sqrt((data**2).sum(axis=0) / (n - 1))
        data = data / spreads

    singular_values, axes = principal_axes(data)
    names = [f"PC{j + 1}" for j in range(len(singular_values))]
    if rank is not None:
        rank = whole_number(rank, "rank", 1, 10**9)
    rotation = largest_positive(axes[:, :rank])
    return Prcomp(
        sdev=pd.Series(singular_values / np.sqrt(n - 1), names),
        rotation=pd.DataFrame(rotation, table.columns, names[:rank], copy=False),
        x=pd.DataFrame(data @ rotation, table.index, names[:rank], copy=False),
        center=False if means is None else pd.Series(means, table.columns),
        scale=False if spreads is None else pd.Series(spreads, table.columns),
    )


@dataclass(repr=False, eq=False)
class Prcomp(Printed):
    """The result of `prcomp`."""

    sdev: pd.Series  # the standard deviation of each component: the square root of its eigenvalue
    rotation: pd.DataFrame  # the loadings: a row for each variable, a column for each component
    x: pd.DataFrame  # the scores: a row for each observation, a column for each component
    center: pd.Series | Literal[False]  # what was subtracted from each variable
    scale: pd.Series | Literal[False]  # what each variable was then divided by

    def explvar(self) -> pd.Series:
        """The percentage of the total variance that each component explains."""
        variances = self.sdev**2
        return 100 * variances / variances.sum()

    def summary(self) -> "PrcompSummary":
        """Each component's standard deviation and share of the variance; the numbers are in `.importance`."""
        share = self.explvar() / 100
        rows = {
            "Standard deviation": self.sdev,
            "Proportion of Variance": share,
            "Cumulative Proportion": share.cumsum(),
        }
        return PrcompSummary(pd.DataFrame(rows).T, kept=self.rotation.shape[1])

    def predict(self, new: Any = None) -> pd.DataFrame:
        """The scores of new rows, which are centred and scaled with the figures of the original data."""
        if new is None:
            return self.x.copy()
        rows = numeric_table(new_rows(new, self.rotation.index), "new")
        if self.center is not False:
            rows = rows - self.center
        if self.scale is not False:
            rows = rows / self.scale
        return rows @ self.rotation

    def reconstruct(self, k: int) -> pd.DataFrame:
        """The data as the first k components describe them, in the original units."""
        k = whole_number(k, "k", 0, self.rotation.shape[1], " (the number of components)")
        rows = self.x.iloc[:, :k] @ self.rotation.iloc[:, :k].T
        if self.scale is not False:
            rows = rows * self.scale
        if self.center is not False:
            rows = rows + self.center
        return rows

    def _blocks(self) -> list[Block]:
        return [
            f"Standard deviations (1, .., p={len(self.sdev)}):",
            Vector(format_numbers(self.sdev), list(self.sdev.index), print_names=False),
            "\nRotation (n x k) = ({} x {}):".format(*self.rotation.shape),
            Matrix(format_columns(self.rotation)),
        ]


@dataclass(repr=False, eq=False)
class PrcompSummary(Printed):
    """The result of `prcomp(...).summary()`."""

    importance: pd.DataFrame
    kept: int

    def _blocks(self) -> list[Block]:
        total = self.importance.shape[1]
        which = "" if self.kept == total else f"first k={self.kept} (out of {total}) "
        shown = self.importance.iloc[:, : self.kept].copy()
        shown.iloc[1:] = shown.iloc[1:].round(5)
        return [f"Importance of {which}components:", Matrix(format_columns(shown, digits=4))]
