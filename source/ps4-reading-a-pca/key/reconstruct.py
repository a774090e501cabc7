from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, Check, Function, table, tables
from helpers.reference import components
from helpers.reference.components import projected

from .sections import COVARIANCE, IN_NUMPY, RECONSTRUCTION, STANDARDISE, SVD


def tables_to_rebuild(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases: dict[str, tuple[Any, ...]] = {}
    for kind, X in tables(rng).items():
        k = 3 if "same variance" in kind else 2  # Cutting between tied components has no single answer.
        cases |= {f"{kind}, not standardised": (X, k, False), f"{kind}, standardised": (X, k, True)}
    blank_margin = np.column_stack([np.zeros(15), table(rng, 15, 4)])
    return cases | {
        "a table with a constant column, not standardised": (blank_margin, 3, False),
        "a table of 5 columns, standardised, with k = 1": (table(rng, 15, 5), 1, True),
    }


reconstruct = Function(
    "reconstruction", cases=tables_to_rebuild, see=RECONSTRUCTION, ban=READY_MADE, right=components.reconstruct
)


def around_own_mean(check: Check, rebuilt: Any, X: ndarray) -> ndarray:
    """The spread alone, so that a forgotten mean costs only the point for the mean."""
    rebuilt = check.numbers(rebuilt, "reconstruction", X.shape)
    return rebuilt - rebuilt.mean(axis=0)


@reconstruct.rule("plain")
def spread_without_scaling(check: Check, got: Any, expected: Any, X: ndarray, k: int, standardise: bool) -> None:
    if not standardise:
        check.close(around_own_mean(check, got, X), expected - X.mean(axis=0), "reconstruction")


@reconstruct.rule("standardised")
def spread_with_scaling(check: Check, got: Any, expected: Any, X: ndarray, k: int, standardise: bool) -> None:
    if standardise:
        check.close(around_own_mean(check, got, X), expected - X.mean(axis=0), "reconstruction")


@reconstruct.rule("mean")
def through_the_mean(check: Check, got: Any, expected: Any, X: ndarray, k: int, standardise: bool) -> None:
    """Whichever components were kept. Awkward tables break other steps, and those have their own points."""
    rows, columns = X.shape
    if rows < columns or not X.std(axis=0).all():
        return
    rank = np.linalg.matrix_rank(around_own_mean(check, got, X), tol=1e-6 * np.abs(X).max())
    if 1 < k < columns - 1:  # Here one component more or fewer is still a reconstruction; all or none is not.
        check.that(0 < rank < columns, f"Rows rebuilt from {k} components spread in {k} directions; yours in {rank}.")
    check.close(check.numbers(got, "reconstruction").mean(axis=0), X.mean(axis=0), "means of the rebuilt columns")


@reconstruct.alternative
def by_eigh_in_pandas(X: ndarray, k: int, standardise: bool) -> Any:
    frame = pd.DataFrame(X)
    sd = frame.std(ddof=0) if standardise else 1
    scaled = (frame - frame.mean()) / sd
    leading = np.linalg.eigh(scaled.cov())[1][:, -k:]
    return scaled @ leading @ leading.T * sd + frame.mean()


@reconstruct.mistake("Your rebuilt columns have mean 0. Add the means back as the last step.")
def mean_not_added(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    return projected((X - X.mean(axis=0)) / sd, k) * sd


@reconstruct.mistake(
    "The scaling is not undone. Before you add the means, multiply by the standard deviations of the "
    "original columns: those of standardised ones are 1."
)
def scaling_not_undone(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    return projected((X - X.mean(axis=0)) / sd, k) + X.mean(axis=0)


@reconstruct.mistake(
    "You did not undo the scaling, so your rows vary in standard deviations around means in the original units."
)
def scaling_over_n_not_undone(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0) if standardise else 1
    return projected((X - X.mean(axis=0)) / sd, k) + X.mean(axis=0)


@reconstruct.mistake("You added the means before undoing the scaling, so they were multiplied too. Add them last.")
def mean_before_scale(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    return (projected((X - X.mean(axis=0)) / sd, k) + X.mean(axis=0)) * sd


@reconstruct.mistake("You never standardise. With `standardise=True`, scale the columns before the PCA.", STANDARDISE)
def never_standardises(X: ndarray, k: int, standardise: bool) -> Any:
    return projected(X - X.mean(axis=0), k) + X.mean(axis=0)


@reconstruct.mistake("You scale the columns even with `standardise=False`. Then only centre them.", STANDARDISE)
def always_standardises(X: ndarray, k: int, standardise: bool) -> Any:
    sd = np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    return projected((X - X.mean(axis=0)) / sd, k) * sd + X.mean(axis=0)


@reconstruct.mistake("You kept the k smallest components. `eigh` sorts in ascending order: reverse it.", IN_NUMPY)
def keeps_the_smallest(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    scaled = (X - X.mean(axis=0)) / sd
    loadings = np.linalg.eigh(scaled.T @ scaled)[1][:, :k]
    return scaled @ loadings @ loadings.T * sd + X.mean(axis=0)


@reconstruct.mistake("You return `X` itself, as all the components together do. Keep only the first `k`.")
def keeps_everything(X: ndarray, k: int, standardise: bool) -> Any:
    return projected(X - X.mean(axis=0), X.shape[1]) + X.mean(axis=0)


@reconstruct.mistake(
    "You did not centre the columns. Subtract their means before the SVD, and add them back last.", SVD
)
def not_centred(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    return projected(X / sd, k) * sd


@reconstruct.mistake(
    "You used one mean for the whole table. `X` is a numpy array, so pass `axis=0` to `mean` and `std`.", COVARIANCE
)
def one_mean_for_all(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std() if standardise else 1
    return projected((X - X.mean()) / sd, k) * sd + X.mean()


@reconstruct.mistake("You took the first k columns of Vᵀ. The loading vectors are its rows: transpose it first.", SVD)
def columns_of_vt(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    scaled = (X - X.mean(axis=0)) / sd
    loadings = np.linalg.svd(scaled, full_matrices=False)[2][:, :k]
    return scaled @ loadings @ loadings.T * sd + X.mean(axis=0)


@reconstruct.mistake("You keep one component too few. A slice stops before its end, so `[:k]` gives k of them.")
def one_too_few(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    return projected((X - X.mean(axis=0)) / sd, k - 1) * sd + X.mean(axis=0)


@reconstruct.mistake("You left out the singular values. The scores are the columns of U times d.", SVD)
def singular_values_left_out(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1) if standardise else 1
    U, _, Vt = np.linalg.svd((X - X.mean(axis=0)) / sd, full_matrices=False)
    return U[:, :k] @ Vt[:k] * sd + X.mean(axis=0)


@reconstruct.mistake("You multiply by the standard deviations even with `standardise=False`. Undo only what you did.")
def always_undoes_scaling(X: ndarray, k: int, standardise: bool) -> Any:
    sd = X.std(axis=0, ddof=1)
    return projected((X - X.mean(axis=0)) / (sd if standardise else 1), k) * sd + X.mean(axis=0)


@reconstruct.mistake("You return the scores. Multiply them by the transposed loadings to get back to the variables.")
def scores_only(X: ndarray, k: int, standardise: bool) -> Any:
    scaled = (X - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if standardise else 1)
    return scaled @ np.linalg.svd(scaled, full_matrices=False)[2][:k].T
