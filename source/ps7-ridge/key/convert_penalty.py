from typing import Any

import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import Function
from helpers.reference import penalised

from .sections import LIBRARIES


def penalties_with_responses(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {
        "a response of 12 values": (rng.uniform(2, 9), rng.normal(50, 7, 12)),
        "a response with a small spread": (rng.uniform(20, 90), rng.normal(3, 0.02, 200)),
        "whole numbers": (7, rng.integers(0, 100, 9)),
    }


convert_penalty = Function(
    ("glmnet_lambda", "statsmodels_alpha"),
    cases=penalties_with_responses,
    see=LIBRARIES,
    keeps_inputs=True,
    right=penalised.convert_penalty,
)


@convert_penalty.alternative
def through_statsmodels(sklearn_alpha: float, y: ndarray) -> Any:
    per_row = sklearn_alpha / y.size
    return [per_row * pd.Series(y).std(ddof=0), per_row]


@convert_penalty.mistake("You used one library's penalty in another. The same number means a different model in each.")
def same_number(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha, sklearn_alpha


@convert_penalty.mistake("You converted towards scikit-learn. Here its penalty is given, so solve for the other one.")
def wrong_way(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * len(y) / y.std(), sklearn_alpha * len(y)


@convert_penalty.mistake("glmnet also standardises the response, so the standard deviation of `y` enters its λ.")
def response_ignored(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha / len(y), sklearn_alpha / len(y)


@convert_penalty.mistake("Your standard deviation of `y` divides by N − 1. glmnet's divides by N.")
def response_sample_sd(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * y.std(ddof=1) / len(y), sklearn_alpha / len(y)


@convert_penalty.mistake("You rounded the penalties. They can be tiny, so return them with all their digits.")
def rounded(sklearn_alpha: float, y: ndarray) -> Any:
    return round(sklearn_alpha * y.std() / len(y), 3), round(sklearn_alpha / len(y), 3)


@convert_penalty.mistake(
    "You divided by the standard deviation of `y`. glmnet does that to its λ, so multiply to undo it."
)
def over_response_sd(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha / y.std() / len(y), sklearn_alpha / len(y)


@convert_penalty.mistake("You multiplied by the variance of `y`. glmnet's λ takes its standard deviation.")
def response_variance(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * y.var() / len(y), sklearn_alpha / len(y)


@convert_penalty.mistake("Your penalty is half the right one. These libraries halve the RSS and the penalty alike.")
def halved(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * y.std() / len(y) / 2, sklearn_alpha / len(y) / 2


@convert_penalty.mistake("glmnet divides the RSS by N, so its λ must be divided by N too.")
def rows_ignored(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * y.std(), sklearn_alpha / len(y)


@convert_penalty.mistake(
    "statsmodels does not standardise the response, so the spread of `y` stays out of its penalty."
)
def response_in_both(sklearn_alpha: float, y: ndarray) -> Any:
    return sklearn_alpha * y.std() / len(y), sklearn_alpha * y.std() / len(y)
