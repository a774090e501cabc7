from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, Function, table
from helpers.reference import messy_data
from helpers.reference.components import projected
from helpers.reference.messy_data import filling, fitted, rebuilt

from .sections import IMPUTATION, IN_NUMPY, STANDARDISE


def tables_with_gaps(rng: Generator) -> dict[str, tuple[Any, ...]]:
    def case(rows: int, columns: int, gaps: int, k: int, rounds: int) -> tuple[Any, ...]:
        X = table(rng, rows, columns)
        X[rng.permutation(rows)[:gaps], np.arange(gaps) % columns] = np.nan
        return X, k, rounds

    return {
        "a table with 4 gaps, k = 1 and 3 rounds": case(12, 3, 4, 1, 3),
        "k = 2 and 6 rounds": case(25, 5, 9, 2, 6),
        "one round": case(10, 4, 3, 2, 1),
        "no rounds": case(8, 3, 3, 1, 0),
        "a table without gaps": case(9, 3, 0, 1, 2),
    }


complete = Function(
    "imputed table",
    cases=tables_with_gaps,
    see=IMPUTATION,
    ban=READY_MADE,
    keeps_inputs=True,
    right=messy_data.complete,
)


@complete.alternative
def with_pandas(X: ndarray, k: int, rounds: int) -> Any:
    seen = pd.DataFrame(X)
    filled = seen.fillna(seen.mean())
    for _ in range(rounds):
        U, d, Vt = np.linalg.svd(filled - filled.mean(), full_matrices=False)
        filled = seen.fillna(pd.DataFrame(U[:, :k] * d[:k] @ Vt[:k]) + filled.mean())
    return filled


@complete.mistake("You replace observed values too. Copy the reconstruction into the gaps only.")
def overwrites_observed(X: ndarray, k: int, rounds: int) -> Any:
    filled = np.where(np.isnan(X), np.nanmean(X, axis=0), X)
    return rebuilt(filled, k) if rounds else filled


@complete.mistake("Your gaps start at zero. Start each at the mean of its column.")
def starts_at_zero(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: rebuilt(filled, k), start=0)


@complete.mistake("Your gaps start at the mean of the whole table. Take each column's, with `axis=0`.")
def starts_at_grand_mean(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: rebuilt(filled, k), start=np.nanmean(X))


@complete.mistake("Your gaps still hold the means. Find the gaps in `X`: the imputed table has none left to find.")
def gaps_lost(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, 0, None)


@complete.mistake(
    "Your result is that of one round. Each round should start from the observed values, with the last "
    "round's imputed values in the gaps. A reconstruction alone only reconstructs itself."
)
def one_round(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, min(rounds, 1), lambda filled: rebuilt(filled, k))


@complete.mistake("You impute centred values. Add the means back to the reconstruction.")
def means_not_added(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: rebuilt(filled, k) - filled.mean(axis=0))


@complete.mistake("You keep the first means throughout. They move as the gaps do, so take them anew in each round.")
def means_kept(X: ndarray, k: int, rounds: int) -> Any:
    means = np.nanmean(X, axis=0)
    return filling(X, rounds, lambda filled: projected(filled - means, k) + means)


@complete.mistake("You keep the first loadings throughout. Make a new PCA in each round.")
def loadings_kept(X: ndarray, k: int, rounds: int) -> Any:
    V = fitted(filling(X, 0, None), k)[1]
    return filling(X, rounds, lambda filled: (filled - filled.mean(axis=0)) @ V @ V.T + filled.mean(axis=0))


@complete.mistake("You did not centre the table before its PCA, so PC1 mostly points at the mean.", IN_NUMPY)
def not_centred(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: projected(filled, k))


@complete.mistake("You rebuild from the k smallest components. `eigh` sorts in ascending order: reverse it.", IN_NUMPY)
def from_the_smallest(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: filled - rebuilt(filled, X.shape[1] - k) + filled.mean(axis=0))


@complete.mistake("You standardised the columns. This question leaves them in their own units.", STANDARDISE)
def filled_standardised(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, rounds, lambda filled: rebuilt(filled / filled.std(axis=0), k) * filled.std(axis=0))


@complete.mistake("You make one round too few. `range(rounds)` runs `rounds` times; `range(1, rounds)` does not.")
def one_round_too_few(X: ndarray, k: int, rounds: int) -> Any:
    return filling(X, max(rounds - 1, 0), lambda filled: rebuilt(filled, k))
