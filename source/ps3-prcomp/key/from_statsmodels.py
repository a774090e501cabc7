from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import Function
from helpers.reference import components
from helpers.reference.components import prepared

from .sections import READING, TRANSLATION
from .shared import tables_to_translate


def statsmodels_outputs(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for kind, (X, k) in tables_to_translate(rng).items():
        U, d, _ = np.linalg.svd(prepared(X, False), full_matrices=False)
        cases[kind] = (d[:k] ** 2, U[:, :k])
    return cases


from_statsmodels = Function(
    ("sdev", "scores"), cases=statsmodels_outputs, see=TRANSLATION, signs=("scores",), right=components.from_statsmodels
)


@from_statsmodels.alternative
def spread_of_the_scores(eigenvals: ndarray, factors: ndarray) -> Any:
    scores = pd.DataFrame(factors @ np.diag(eigenvals**0.5))
    return scores.std(), scores


@from_statsmodels.mistake("You took `eigenvals` for variances. They are sums of squares: divide them by N − 1.")
def sums_for_variances(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals), factors * np.sqrt(eigenvals)


@from_statsmodels.mistake("You divided by N. That is right only after statsmodels has standardised; here use N − 1.")
def sums_over_n(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals / len(factors)), factors * np.sqrt(eigenvals)


@from_statsmodels.mistake("`eigenvals` over N − 1 are the variances. R's `sdev` holds their square roots.", READING)
def root_forgotten(eigenvals: ndarray, factors: ndarray) -> Any:
    return eigenvals / (len(factors) - 1), factors * np.sqrt(eigenvals)


@from_statsmodels.mistake("Your `sdev` treats `eigenvals` as the singular values d. They are d²: take the root first.")
def sums_for_singular_values(eigenvals: ndarray, factors: ndarray) -> Any:
    return eigenvals / np.sqrt(len(factors) - 1), factors * np.sqrt(eigenvals)


@from_statsmodels.mistake("You return `factors` as they are, with columns of length 1. They are U: stretch each by d.")
def factors_for_scores(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals / (len(factors) - 1)), factors


@from_statsmodels.mistake("The factors have length 1, not variance 1. Multiply them by d, not by `sdev`.")
def stretched_by_sdev(eigenvals: ndarray, factors: ndarray) -> Any:
    sdev = np.sqrt(eigenvals / (len(factors) - 1))
    return sdev, factors * sdev


@from_statsmodels.mistake("You multiplied the factors by `eigenvals`, which are d². Multiply them by d.")
def stretched_by_sums(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals / (len(factors) - 1)), factors * eigenvals


@from_statsmodels.mistake(
    "You took N from `eigenvals`, which has one entry for each component. N is the rows of `factors`."
)
def n_of_components(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals / (len(eigenvals) - 1)), factors * np.sqrt(eigenvals)


@from_statsmodels.mistake(
    "You multiplied the factors by √(N − 1), which gives each a variance of 1. Multiply them by d."
)
def scores_of_variance_1(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals / (len(factors) - 1)), factors * np.sqrt(len(factors) - 1)
