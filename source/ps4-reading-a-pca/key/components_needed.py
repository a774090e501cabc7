from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import Function
from helpers.reference import components
from helpers.reference.components import reaching

from .sections import CHOOSING, SCREE


def sdevs_with_thresholds(rng: Generator) -> dict[str, tuple[Any, ...]]:
    falling = 12 * 0.8 ** np.arange(40) * rng.uniform(0.95, 1.05, 40)
    return {
        "40 components and a threshold of 0.9": (falling, 0.9),
        "40 components and a threshold of 0.99": (falling, 0.99),
        "a threshold that PC1 reaches alone": (np.array([0.5, 0.1, 0.05]), 0.7),
        "a threshold that takes every component": (np.array([3.0, 2.9, 2.8, 2.7]), 0.95),
        # Sixteenths are exact in binary, so no method rounds to the wrong side.
        "whole numbers that reach the threshold exactly": (np.array([2, 2, 2, 1, 1, 1, 1]), 0.75),
    }


def small_scree_plots() -> dict[str, tuple[Any, ...]]:
    return {
        "three components": (np.array([3.0, 2.0, 1.0]), 0.9),
        "a threshold that is reached exactly": (np.array([3, 2, 1, 1, 1]), 0.875),
        "small standard deviations": (np.array([0.9, 0.3, 0.2, 0.1]), 0.6),
        "a slow fall": (np.array([5.0, 4.5, 4.0, 3.5, 3.0, 2.5, 2.0]), 0.97),
        "standard deviations near 1": (np.array([1.4, 1.1, 0.6, 0.4]), 0.85),
    }


components_needed = Function(
    "number of components",
    cases=sdevs_with_thresholds,
    see=CHOOSING,
    examples=small_scree_plots,
    right=components.components_needed,
)


@components_needed.alternative
def by_adding_percentages(sdev: ndarray, threshold: float) -> Any:
    total, k = 0, 0
    while total < 100 * threshold:
        total += 100 * sdev[k] ** 2 / sum(sdev**2)
        k += 1
    return k


@components_needed.mistake(
    "Your counts are those that shares of the standard deviations give. Square them first.", SCREE
)
def shares_of_sdev(sdev: ndarray, threshold: float) -> Any:
    return reaching(sdev, threshold)


@components_needed.mistake(
    "Your count is always one short. The component that reaches the threshold counts too, and position 0 "
    "in the running total stands for one component."
)
def position_for_count(sdev: ndarray, threshold: float) -> Any:
    return reaching(sdev**2, threshold) - 1


@components_needed.mistake(
    "Your count is one too high where the running total equals the threshold exactly. That has reached "
    "it: the comparison must allow equality, and the shares must not be rounded."
)
def strictly_above(sdev: ndarray, threshold: float) -> Any:
    return np.argmax(np.cumsum(sdev**2) / np.sum(sdev**2) > threshold) + 1


@components_needed.mistake(
    "You return 1 for every input tried. Print what you compare with the threshold: "
    "it should be the running total of the shares, which rises to 1."
)
def always_one(sdev: ndarray, threshold: float) -> Any:
    return np.argmax(100 * np.cumsum(sdev**2) / np.sum(sdev**2) >= threshold) + 1


@components_needed.mistake(
    "Your count is that of the components whose own share reaches the threshold. Compare their running total."
)
def not_cumulative(sdev: ndarray, threshold: float) -> Any:
    return np.sum(sdev**2 / np.sum(sdev**2) >= threshold)


@components_needed.mistake(
    "Your count is that of the running totals that have reached the threshold. Find the first that does."
)
def counts_those_above(sdev: ndarray, threshold: float) -> Any:
    return np.sum(np.cumsum(sdev**2) / np.sum(sdev**2) >= threshold)


@components_needed.mistake(
    "Your count is that of the running totals up to the threshold. The component that crosses it is needed too."
)
def counts_those_below(sdev: ndarray, threshold: float) -> Any:
    return np.sum(np.cumsum(sdev**2) / np.sum(sdev**2) <= threshold)


@components_needed.mistake(
    "Your count is the one whose running total lies nearest to the threshold, even below it. "
    "Find the first that reaches it."
)
def nearest_to_threshold(sdev: ndarray, threshold: float) -> Any:
    return np.argmin(abs(np.cumsum(sdev**2) / np.sum(sdev**2) - threshold)) + 1


@components_needed.mistake(
    "Your counts are those that dividing the variances by their number gives. "
    "That is their total only for standardised data: divide by their sum.",
    SCREE,
)
def over_their_number(sdev: ndarray, threshold: float) -> Any:
    return np.argmax(np.cumsum(sdev**2) / len(sdev) >= threshold) + 1


@components_needed.mistake(
    "Your counts are those that dividing by `len(sdev)` gives, with which a running total may never get there. "
    "Divide the variances by their sum.",
    SCREE,
)
def over_their_number_past_the_end(sdev: ndarray, threshold: float) -> Any:
    return np.searchsorted(np.cumsum(sdev**2) / len(sdev), threshold) + 1


@components_needed.mistake("You return the share that is reached. Return the number of components that it takes.")
def share_for_count(sdev: ndarray, threshold: float) -> Any:
    return np.sum(sdev[: reaching(sdev**2, threshold)] ** 2) / np.sum(sdev**2)
