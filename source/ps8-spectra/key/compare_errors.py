from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import Function
from helpers.reference import validation

from .sections import PAIRED


def error_pairs(rng: Generator) -> dict[str, tuple[Any, ...]]:
    shared = rng.normal(size=15)
    return {
        "errors that go together": (1.3 * shared + rng.normal(0, 0.2, 15), shared),
        "a first model that is the better one": (rng.normal(0, 0.1, 200), rng.normal(0, 0.3, 200)),
        "whole numbers": (rng.integers(-9, 9, 6), rng.integers(-4, 4, 6)),
    }


compare_errors = Function(
    ("gap", "standard_error"), cases=error_pairs, see=PAIRED, keeps_inputs=True, right=validation.compare_errors
)


@compare_errors.alternative
def with_sem(first: ndarray, second: ndarray) -> Any:
    return [np.mean(first**2) - np.mean(second**2), pd.Series((first - second) * (first + second)).sem()]


@compare_errors.mistake(
    "You treated the two sets of errors as independent. They come from the same samples: take the differences first."
)
def not_paired(first: ndarray, second: ndarray) -> Any:
    return np.mean(first**2 - second**2), np.sqrt((np.var(first**2, ddof=1) + np.var(second**2, ddof=1)) / len(first))


@compare_errors.mistake("This is the standard deviation of the differences. For that of their mean, divide by √N.")
def deviation_for_error(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return gaps.mean(), gaps.std(ddof=1)


@compare_errors.mistake("Your standard deviation divides by N. `np.std` does, unless you pass `ddof=1`.")
def divides_by_n(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return gaps.mean(), gaps.std() / np.sqrt(len(gaps))


@compare_errors.mistake("You subtracted the errors themselves, so that misses up and down cancel. Square them first.")
def not_squared(first: ndarray, second: ndarray) -> Any:
    gaps = first - second
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps))


@compare_errors.mistake("You squared the differences of the errors. Square each model's errors first, then subtract.")
def squared_afterwards(first: ndarray, second: ndarray) -> Any:
    gaps = (first - second) ** 2
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps))


@compare_errors.mistake("You divide by √15, as the lecture does for its 15 samples. Use the length of the arrays.")
def always_fifteen(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(15)


@compare_errors.mistake("Your gap is between the two RMSEPs. Take it between the mean squared errors, with no root.")
def gap_of_roots(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return np.sqrt(np.mean(first**2)) - np.sqrt(np.mean(second**2)), gaps.std(ddof=1) / np.sqrt(len(gaps))


@compare_errors.mistake("You compared the sizes of the errors. Compare their squares.")
def sizes_for_squares(first: ndarray, second: ndarray) -> Any:
    gaps = np.abs(first) - np.abs(second)
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps))


@compare_errors.mistake("You dropped the sign of the gap, which says which model is the better one.")
def sign_dropped(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return abs(gaps.mean()), gaps.std(ddof=1) / np.sqrt(len(gaps))


@compare_errors.mistake(
    "Your standard error is that of the differences of the errors. Square each model's errors first."
)
def spread_of_plain_differences(first: ndarray, second: ndarray) -> Any:
    return np.mean(first**2 - second**2), np.std(first - second, ddof=1) / np.sqrt(len(first))


@compare_errors.mistake("You divided by √(N − 1). The N − 1 belongs inside the standard deviation; then divide by √N.")
def over_root_of_n_less_1(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps) - 1)
