"""Principal component analysis, as R's `prcomp`."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from helpers.stats.algebra import centre, largest_positive, principal_axes
from helpers.stats.inputs import (
    EPSILON,
    checked_level,
    explains_r_arguments,
    is_constant,
    new_rows,
    numeric_table,
    require_rows,
    require_variation,
    true_or_false,
    whole_number,
)
from helpers.stats.printing import Matrix, Printed, PrintedBlock, Vector, format_columns, format_numbers


@explains_r_arguments
def prcomp(x: Any, center: bool = True, scale: bool = False, rank: int | None = None) -> "Prcomp":
    """Find the principal components of a table.

    Variances divide by n - 1. The largest loading of each component is positive.

    Args:
        x: A data frame or array of numbers, with a row for each observation and a column for each variable.
        center: Subtract each column's mean.
        scale: Divide each column by its standard deviation. Use it when the columns have different units.
        rank: Keep only this many components.

    Returns:
        A fit with these fields and methods:

        .sdev               the standard deviation of each component
        .rotation           the loadings: variables × components
        .x                  the scores: rows × components
        .center, .scale     what was subtracted from each column and what it was divided by, or False
        .summary()          each component's share of the variance
        .predict(new)       the scores of new rows
        .reconstruct(k)     the data, rebuilt from k components
        .correlations(), .contributions(), .cos2(), .distances(k), .limits(k)

    >>> from helpers.datasets import load_usarrests
    >>> pca = prcomp(load_usarrests(), scale=True)
    >>> pca.sdev.round(2).tolist()
    [1.57, 0.99, 0.6, 0.42]
    >>> pca.x.loc["Texas"].round(2).tolist()
    [1.34, 0.41, -0.49, -0.64]
    """
    table = numeric_table(x)
    data, n = table.to_numpy(), len(table)
    require_rows(n, 2)
    means = spreads = None
    center, scale = true_or_false(center, "center"), true_or_false(scale, "scale")
    spanned = data if center else np.vstack([data, np.zeros(data.shape[1])])  # uncentred, only zeros do not vary
    if is_constant(spanned).all():
        raise ValueError("Every column of x is constant, so there is no variance to explain.")
    if scale:
        require_variation(spanned, table.columns)
    if center:
        data, means = centre(data)
    if scale:
        spreads = np.sqrt((data**2).sum(axis=0) / (n - 1))
        data = data / spreads

    singular_values, axes = principal_axes(data)
    names = [f"PC{j + 1}" for j in range(len(singular_values))]
    if rank is not None:
        rank = whole_number(rank, "rank", 1, 10**9)
    rotation = largest_positive(axes[:, :rank])
    scores = data @ rotation
    # Without `rank` nothing is left out, and computing it would only add rounding error.
    left_out = (data - scores @ rotation.T) ** 2 if rotation.shape[1] < len(names) else np.zeros(data.shape)
    return Prcomp(
        sdev=pd.Series(singular_values / np.sqrt(n - 1), names),
        rotation=pd.DataFrame(rotation, table.columns, names[:rank], copy=False),
        x=pd.DataFrame(scores, table.index, names[:rank], copy=False),
        center=False if means is None else pd.Series(means, table.columns),
        scale=False if spreads is None else pd.Series(spreads, table.columns),
        beyond_rank={"rows": left_out.sum(axis=1), "variables": left_out.sum(axis=0)},
    )


@dataclass(repr=False, eq=False)
class Prcomp(Printed):
    """The result of `prcomp`."""

    sdev: pd.Series  # the standard deviation of each component: the square root of its eigenvalue
    rotation: pd.DataFrame  # the loadings: a row for each variable, a column for each component
    x: pd.DataFrame  # the scores: a row for each observation, a column for each component
    center: pd.Series | Literal[False]  # what was subtracted from each variable
    scale: pd.Series | Literal[False]  # what each variable was then divided by
    beyond_rank: dict[str, np.ndarray]  # the sums of squares that `rank` left out, by "rows" and by "variables"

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

    @explains_r_arguments
    def predict(self, new: Any = None) -> pd.DataFrame:
        """Compute the scores of `new` rows, after centring and scaling them as the original data were."""
        return self.x.copy() if new is None else self.prepare(new) @ self.rotation

    def prepare(self, new: Any) -> pd.DataFrame:
        """Centre and scale `new` rows with the means and standard deviations of the original data."""
        rows = numeric_table(new_rows(new, self.rotation.index), "new")
        if self.center is not False:
            rows = rows - self.center
        if self.scale is not False:
            rows = rows / self.scale
        return rows

    def reconstruct(self, k: int) -> pd.DataFrame:
        """Rebuild the data from their first k components, in the original units."""
        k = whole_number(k, "k", 0, self.rotation.shape[1], " (the number of components)")
        rows = self.x.iloc[:, :k] @ self.rotation.iloc[:, :k].T
        if self.scale is not False:
            rows = rows * self.scale
        if self.center is not False:
            rows = rows + self.center
        return rows

    def correlations(self) -> pd.DataFrame:
        """The correlation of each variable (row) with each component's scores (column). NaN for a constant variable.

        >>> from helpers.datasets import load_usarrests
        >>> prcomp(load_usarrests(), scale=True).correlations().loc["Murder"].round(2).tolist()
        [0.84, -0.42, -0.2, -0.27]
        """
        require_centred(self, "Correlations")
        return np.sign(self.rotation) * self.cos2("variables") ** 0.5

    def contributions(self, of: str = "variables") -> pd.DataFrame:
        """The per cent of each component that is due to each of the "variables" or "rows". Columns add up to 100.

        >>> from helpers.datasets import load_usarrests
        >>> prcomp(load_usarrests(), scale=True).contributions()["PC2"].round(1).to_dict()
        {'Murder': 17.5, 'Assault': 3.5, 'UrbanPop': 76.2, 'Rape': 2.8}
        """
        squares = sums_of_squares(self, of)
        totals = squares.sum()
        return 100 * squares / totals.where(totals > negligible(self))

    def cos2(self, of: str = "variables") -> pd.DataFrame:
        """The share of each of the "variables" or "rows" that each component shows. Over all components it is 1.

        >>> from helpers.datasets import load_usarrests
        >>> prcomp(load_usarrests(), scale=True).cos2(of="rows").loc["Alaska"].round(2).tolist()
        [0.41, 0.12, 0.45, 0.02]
        """
        squares = sums_of_squares(self, of)
        totals = squares.sum(axis="columns") + self.beyond_rank[of]
        return squares.div(totals.where(totals > negligible(self)), axis="index")

    @explains_r_arguments
    def distances(self, k: int, new: Any = None) -> pd.DataFrame:
        """How far each row, or each `new` row, lies from the model with k components, in the units that the PCA saw.

        T2  along the components: the sum of the k squared scores, each divided by its component's variance
        Q   away from them: the squared distance between the row and its reconstruction

        >>> from helpers.datasets import load_usarrests
        >>> prcomp(load_usarrests(), scale=True).distances(2).loc["Alaska"].round(2).to_dict()
        {'T2': 2.64, 'Q': 4.27}
        """
        k = checked_count(self, k)
        if new is None:
            scores = self.x.iloc[:, :k]
            q = (self.x.iloc[:, k:] ** 2).sum(axis="columns") + self.beyond_rank["rows"]
        else:
            rows, loadings = self.prepare(new), self.rotation.iloc[:, :k]
            scores = rows @ loadings
            q = ((rows - scores @ loadings.T) ** 2).sum(axis="columns")
        t2 = ((scores / self.sdev.iloc[:k]) ** 2).sum(axis="columns")
        return pd.DataFrame({"T2": t2, "Q": q})

    def limits(self, k: int, level: float = 0.95, new: bool = False) -> pd.Series:
        """The `T2` and the `Q` below which a share `level` of normally distributed rows stay.

        With new=True, the limit of T2 is that for rows which took no part in the fit. The limit of Q is approximate,
        and too low for new rows unless the fit has many more rows than variables.

        >>> from helpers.datasets import load_usarrests
        >>> prcomp(load_usarrests(), scale=True).limits(2).round(2).to_dict()
        {'T2': 5.75, 'Q': 1.65}
        """
        require_centred(self, "Limits")
        k, level = checked_count(self, k), checked_level(level)
        dropped = real_variances(self)[k:]
        if not len(dropped):
            raise ValueError(f"With k={k} the components fit every row exactly, so Q has no limit. Use a smaller k.")
        return pd.Series(
            {"T2": t2_limit(len(self.x), k, level, true_or_false(new, "new")), "Q": q_limit(dropped, level)}
        )

    def _blocks(self) -> list[PrintedBlock]:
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

    def _blocks(self) -> list[PrintedBlock]:
        total = self.importance.shape[1]
        which = "" if self.kept == total else f"first k={self.kept} (out of {total}) "
        shown = self.importance.iloc[:, : self.kept].copy()
        shown.iloc[1:] = shown.iloc[1:].round(5)
        return [f"Importance of {which}components:", Matrix(format_columns(shown, digits=4))]


def sums_of_squares(pca: Prcomp, of: str) -> pd.DataFrame:
    """Split the data's sum of squares by component and by variable or row."""
    if of not in ("variables", "rows"):
        raise ValueError(f"of must be 'variables' or 'rows', not {of!r}.")
    return pca.x**2 if of == "rows" else pca.rotation**2 * (pca.x**2).sum()


def negligible(pca: Prcomp) -> float:
    """Return the largest sum of squares that could be only rounding error."""
    size = max(len(pca.x), len(pca.rotation))
    return float((size * EPSILON) ** 2 * (len(pca.x) - 1) * (pca.sdev**2).sum())


def require_centred(pca: Prcomp, what: str) -> None:
    if pca.center is False:
        raise ValueError(f"{what} need a centred PCA. Fit it again with center=True.")


def t2_limit(n: int, k: int, level: float, new: bool) -> float:
    """Compute the limit of T² (Tracy, Young and Mason 1992). It is lower for fitted rows than for new ones."""
    from scipy import stats

    if new:
        return float(k * (n**2 - 1) / (n * (n - k)) * stats.f.ppf(level, k, n - k))
    return float((n - 1) ** 2 / n * stats.beta.ppf(level, k / 2, (n - k - 1) / 2))


def q_limit(dropped: np.ndarray, level: float) -> float:
    """Compute the limit of Q from the dropped components' variances, as a multiple of a χ² quantile (Box 1954)."""
    from scipy import stats

    total, squares = dropped.sum(), (dropped**2).sum()
    return float(squares / total * stats.chi2.ppf(level, total**2 / squares))


def real_variances(pca: Prcomp) -> np.ndarray:
    """The components' variances, without those that are rounding error."""
    n = len(pca.x)
    variances = pca.sdev.to_numpy()[: n if pca.center is False else n - 1] ** 2
    return variances[(n - 1) * variances > negligible(pca)]


def checked_count(pca: Prcomp, k: int) -> int:
    most = min(pca.x.shape[1], len(real_variances(pca)))
    return whole_number(k, "k", 1, most, " (the number of components that vary)")
