"""Parallel analysis: which components hold more variance than unrelated columns would give by chance."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.inputs import checked_level, explains_r_arguments, numeric_table, whole_number
from helpers.stats.pca import prcomp
from helpers.stats.printing import Matrix, Printed, PrintedBlock


@explains_r_arguments
def parallel_analysis(
    x: Any, scale: bool = True, shuffles: int = 1000, level: float = 0.95, seed: int | None = None
) -> "ParallelAnalysis":
    """Count the components that hold more variance than unrelated columns would give by chance.

    Each column is shuffled on its own, which keeps its values and destroys the correlations (Horn 1965; Buja and
    Eyuboglu 1992).

    Args:
        x: A data frame or array of numbers, with a row for each observation.
        scale: Standardise the columns first.
        shuffles: How often to shuffle.
        level: A component's limit is the variance below which this share of the shuffles stay.
        seed: A whole number that makes the shuffles repeatable.

    Returns:
        A result with `.ncomp`, the number of components, and `.variances`, with the columns `observed` and `limit`.

    >>> from helpers.datasets import load_usarrests
    >>> analysis = parallel_analysis(load_usarrests(), seed=1)
    >>> analysis.ncomp
    1
    >>> analysis.variances.loc["PC1"].round(1).to_dict()
    {'observed': 2.5, 'limit': 1.5}
    """
    shuffles, level = whole_number(shuffles, "shuffles", 20, 100_000), checked_level(level)
    table = numeric_table(x)
    pca = prcomp(table, scale=scale)
    data = pca.prepare(table).to_numpy()
    observed = pca.sdev.iloc[: len(data) - 1] ** 2

    random = np.random.default_rng(None if seed is None else whole_number(seed, "seed", 0, 2**32 - 1))
    by_chance = [variances(random.permuted(data, axis=0))[: len(observed)] for _ in range(shuffles)]
    limit = np.quantile(by_chance, level, axis=0)
    above = observed.to_numpy() > limit * (1 + 1e-9)  # a tie must not be decided by rounding
    ncomp = int(np.logical_and.accumulate(above).sum())
    return ParallelAnalysis(pd.DataFrame({"observed": observed, "limit": limit}), ncomp, level)


def variances(centred: np.ndarray) -> np.ndarray:
    """Compute the components' variances, largest first, from the smaller of X'X and XX'."""
    n, p = centred.shape
    return np.linalg.eigvalsh(centred.T @ centred if p <= n else centred @ centred.T)[::-1] / (n - 1)


@dataclass(repr=False, eq=False)
class ParallelAnalysis(Printed):
    """The result of `parallel_analysis`."""

    variances: pd.DataFrame  # a row for each component: its `observed` variance, and the `limit` of chance
    ncomp: int  # how many components exceed their limit, up to the first that does not
    level: float  # the share of the shuffles that stay below a limit

    def _blocks(self) -> list[PrintedBlock]:
        shown = self.variances.head(self.ncomp + 3).T.map("{:#.3g}".format)
        return [f"Components above the {100 * self.level:g}% limit of chance: {self.ncomp}", Matrix(shown)]
