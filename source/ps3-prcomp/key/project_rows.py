from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, Function, table
from helpers.reference import components
from helpers.reference.components import leading_components, prepared

from .sections import COVARIANCE, NEW_ROWS


def tables_with_new_rows(rng: Generator) -> dict[str, tuple[Any, ...]]:
    def case(X: ndarray, new: int, k: int) -> tuple[Any, ...]:
        return X[new:], leading_components(prepared(X[new:], True), k)[1], X[:new]

    return {
        "six new rows": case(table(rng, 26, 4), 6, 4),
        "a single new row": case(table(rng, 16, 3), 1, 2),
        "a table with more columns than rows": case(table(rng, 10, 9), 3, 2),
        "a table whose columns are on very different scales": case(table(rng, 30, 3) * [100, 1, 0.1], 5, 1),
        "a table of whole numbers": case(np.round(3 * table(rng, 16, 3)).astype(int), 4, 2),
    }


project_rows = Function(
    "scores", cases=tables_with_new_rows, see=NEW_ROWS, ban=READY_MADE, right=components.project_rows
)


@project_rows.alternative
def row_by_row(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    frame = pd.DataFrame(X)
    return [loadings.T @ ((row - frame.mean()) / frame.std()).to_numpy() for row in new]


@project_rows.mistake("You centred the new rows on their own mean, which makes them look average. Use that of `X`.")
def own_mean(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - new.mean(axis=0)) / X.std(axis=0, ddof=1) @ loadings


@project_rows.mistake("You standardised the new rows with their own mean and spread. Both must come from `X`.")
def own_mean_and_spread(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return prepared(new, True) @ loadings


@project_rows.mistake(
    "You centred the new rows but did not scale them. This PCA was standardised, so they must be too."
)
def new_rows_not_scaled(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - X.mean(axis=0)) @ loadings


@project_rows.mistake(
    "Your scores are those of the raw rows. Centre and scale `new` with the means and standard "
    "deviations of the original `X`: once `X` is standardised, they are 0 and 1."
)
def raw_rows(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return new @ loadings


@project_rows.mistake("Your standard deviations divide by n, as `np.std` does by default. Pass `ddof=1`.", COVARIANCE)
def spread_with_n(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - X.mean(axis=0)) / X.std(axis=0) @ loadings


@project_rows.mistake(
    "You used one mean and one spread for the whole table. `X` is a numpy array, so pass `axis=0` to both.", COVARIANCE
)
def no_axis(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - X.mean()) / X.std(ddof=1) @ loadings


@project_rows.mistake(
    "numpy's `mean` and `std` pool the whole table unless you pass `axis=0`, and `std` needs `ddof=1` too.", COVARIANCE
)
def as_if_in_pandas(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - X.mean()) / X.std() @ loadings


@project_rows.mistake("You return the scores of `X`. It only supplies the means and spreads: project `new`.")
def projects_the_old_rows(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return prepared(X, True) @ loadings


@project_rows.mistake("You scaled the new rows but did not centre them. Subtract the means of `X` first.")
def new_rows_not_centred(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return new / X.std(axis=0, ddof=1) @ loadings


@project_rows.mistake("You divided by the variances of `X`. Standardising divides by the standard deviations.")
def over_the_variances(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - X.mean(axis=0)) / X.var(axis=0, ddof=1) @ loadings


@project_rows.mistake("You standardised `X` and `new` together. The PCA never saw the new rows: use `X` alone.")
def pooled_with_the_new(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return prepared(np.vstack([X, new]), True)[len(X) :] @ loadings


@project_rows.mistake("You used one standard deviation for the whole table. Pass `axis=0` to `std` too.", COVARIANCE)
def one_spread_for_all(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - X.mean(axis=0)) / X.std(ddof=1) @ loadings
