from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, Function, table
from helpers.reference import messy_data
from helpers.reference.messy_data import fitted, measured

from .sections import COVARIANCE, DISTANCES, IN_NUMPY, MASKING, STANDARDISE


def old_and_new_rows(rng: Generator) -> dict[str, tuple[Any, ...]]:
    def case(rows: int, new: int, columns: int, k: int) -> tuple[Any, ...]:
        X = table(rng, rows + new, columns)
        return X[:rows], X[rows:] + rng.normal(size=(new, columns)), k

    old, new, _ = case(15, 4, 4, 2)
    return {
        "20 old rows, 5 new ones and k = 2": case(20, 5, 4, 2),
        "a single new row": case(30, 1, 5, 3),
        "k = 1": case(12, 6, 3, 1),
        "more columns than old rows": case(7, 3, 10, 2),
        "whole numbers": (np.round(3 * old).astype(int), np.round(3 * new).astype(int), 2),
    }


two_distances = Function(
    ("T2", "Q"),
    cases=old_and_new_rows,
    see=DISTANCES,
    ban=READY_MADE,
    keeps_inputs=True,
    right=messy_data.two_distances,
)


@two_distances.alternative
def by_svd_and_pythagoras(old: ndarray, new: ndarray, k: int) -> Any:
    _, d, Vt = np.linalg.svd(old - old.mean(axis=0), full_matrices=False)
    centred = pd.DataFrame(new - old.mean(axis=0))
    squares = (centred @ Vt[:k].T) ** 2
    return (squares / d[:k] ** 2).sum(axis=1) * (len(old) - 1), (centred**2).sum(axis=1) - squares.sum(axis=1)


@two_distances.mistake("You centred the new rows on their own mean. Use the mean of the old rows.")
def own_mean(old: ndarray, new: ndarray, k: int) -> Any:
    return measured(new - new.mean(axis=0), *fitted(old, k))


@two_distances.mistake("You did not centre the new rows. Subtract the mean of the old ones.")
def new_not_centred(old: ndarray, new: ndarray, k: int) -> Any:
    return measured(new, *fitted(old, k))


@two_distances.mistake(
    "The new rows are in your PCA, so they change the model that should measure them. Fit the old rows alone.", MASKING
)
def fitted_on_both(old: ndarray, new: ndarray, k: int) -> Any:
    both = np.vstack([old, new])
    return measured(new - both.mean(axis=0), *fitted(both, k))


@two_distances.mistake("You divided the squared scores by standard deviations. Divide by the variances.")
def over_sdev(old: ndarray, new: ndarray, k: int) -> Any:
    variances, loadings = fitted(old, k)
    return measured(new - old.mean(axis=0), variances**0.5, loadings)


@two_distances.mistake("You squared the variances along with the scores. They are squares already.")
def over_squared_variances(old: ndarray, new: ndarray, k: int) -> Any:
    variances, loadings = fitted(old, k)
    return measured(new - old.mean(axis=0), variances**2, loadings)


@two_distances.mistake("Your T² is the plain sum of the squared scores. Divide each by its component's variance.")
def not_divided(old: ndarray, new: ndarray, k: int) -> Any:
    return measured(new - old.mean(axis=0), np.ones(k), fitted(old, k)[1])


@two_distances.mistake("Your variances divide by N, so T² is a little too large. Divide by N − 1.", COVARIANCE)
def variances_over_n(old: ndarray, new: ndarray, k: int) -> Any:
    return measured(new - old.mean(axis=0), *fitted(old, k, ddof=0))


@two_distances.mistake("Your T² is N − 1 times too small. A squared singular value over N − 1 is the variance.")
def sums_of_squares(old: ndarray, new: ndarray, k: int) -> Any:
    variances, loadings = fitted(old, k)
    return measured(new - old.mean(axis=0), variances * (len(old) - 1), loadings)


@two_distances.mistake("Your Q is the distance from the reconstruction. Q is its square.")
def q_not_squared(old: ndarray, new: ndarray, k: int) -> Any:
    t2, q = measured(new - old.mean(axis=0), *fitted(old, k))
    return t2, q**0.5


@two_distances.mistake("Your Q is the mean of the squared differences. Add them up.")
def q_averaged(old: ndarray, new: ndarray, k: int) -> Any:
    t2, q = measured(new - old.mean(axis=0), *fitted(old, k))
    return t2, q / old.shape[1]


@two_distances.mistake("For Q you compare the rows as measured with a centred reconstruction. Add the mean back.")
def mean_not_added(old: ndarray, new: ndarray, k: int) -> Any:
    centred, (variances, loadings) = new - old.mean(axis=0), fitted(old, k)
    return measured(centred, variances, loadings)[0], ((new - centred @ loadings @ loadings.T) ** 2).sum(axis=1)


@two_distances.mistake("You kept the k smallest components. `eigh` sorts in ascending order: reverse it.", IN_NUMPY)
def smallest_components(old: ndarray, new: ndarray, k: int) -> Any:
    variances, loadings = np.linalg.eigh(np.cov(old.T))
    return measured(new - old.mean(axis=0), variances[:k], loadings[:, :k])


@two_distances.mistake("You standardised the columns. This question leaves them in their own units.", STANDARDISE)
def standardised(old: ndarray, new: ndarray, k: int) -> Any:
    spread = old.std(axis=0, ddof=1)
    return measured((new - old.mean(axis=0)) / spread, *fitted(old / spread, k))


@two_distances.mistake("You divided by the variances of the new rows' scores. Use those of the old rows.")
def variances_of_the_new(old: ndarray, new: ndarray, k: int) -> Any:
    centred, loadings = new - old.mean(axis=0), fitted(old, k)[1]
    return measured(centred, (centred @ loadings).var(axis=0, ddof=1), loadings)
