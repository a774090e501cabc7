from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import Function, table, tables
from helpers.reference import components

from .sections import ALONG, COVARIANCE, LENGTH
from .shared import FROM_SCRATCH


def tables_with_directions(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {kind: (X, 3 * rng.normal(size=X.shape[1])) for kind, X in tables(rng).items()}
    return cases | {"a direction of whole numbers": (table(rng, 8, 3), rng.integers(1, 6, 3))}


variance_along = Function(
    "variance", cases=tables_with_directions, see=ALONG, ban=FROM_SCRATCH, right=components.variance_along
)


@variance_along.alternative
def through_the_covariance(X: ndarray, direction: ndarray) -> Any:
    centred = pd.DataFrame(X) - X.mean(axis=0)
    return direction @ (centred.T @ centred) @ direction / (len(X) - 1) / (direction @ direction)


@variance_along.mistake(
    "Your variance is (n − 1)/n of the expected one. Did you divide by n? `np.var` does, unless you pass `ddof=1`.",
    COVARIANCE,
)
def variance_over_n(X: ndarray, direction: ndarray) -> Any:
    return np.var(X @ direction / np.linalg.norm(direction))


@variance_along.mistake("Your variance grows with the length of `direction`. Scale it to length 1 first.", LENGTH)
def direction_not_unit(X: ndarray, direction: ndarray) -> Any:
    return np.var(X @ direction, ddof=1)


@variance_along.mistake("You measured the spread around zero. A variance is measured around the mean: centre first.")
def spread_around_zero(X: ndarray, direction: ndarray) -> Any:
    return np.sum((X @ direction / np.linalg.norm(direction)) ** 2) / (len(X) - 1)


@variance_along.mistake(
    "You made the elements of `direction` add up to 1, but their squares must. Divide by `np.linalg.norm(direction)`.",
    LENGTH,
)
def direction_over_its_sum(X: ndarray, direction: ndarray) -> Any:
    return np.var(X @ direction / direction.sum(), ddof=1)


@variance_along.mistake(
    "`/=` writes into `direction`, and an array of whole numbers cannot hold fractions. Make a new one."
)
def scaled_in_place(X: ndarray, direction: ndarray) -> Any:
    direction /= np.linalg.norm(direction)
    return np.var(X @ direction, ddof=1)


@variance_along.mistake("You divided `direction` by its sum of squares. Its length is the square root of that.", LENGTH)
def direction_over_its_square(X: ndarray, direction: ndarray) -> Any:
    return np.var(X @ direction / (direction @ direction), ddof=1)


@variance_along.mistake(
    "You divided vᵀSv by the length of v once. v stands in it twice, so divide by the square.", LENGTH
)
def over_the_length_once(X: ndarray, direction: ndarray) -> Any:
    return np.var(X @ direction, ddof=1) / np.linalg.norm(direction)


@variance_along.mistake(
    "You weighted the columns' variances and left out their covariances. Take the variance of the scores."
)
def covariances_left_out(X: ndarray, direction: ndarray) -> Any:
    return X.var(axis=0, ddof=1) @ direction**2 / (direction @ direction)
