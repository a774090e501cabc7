from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import Check, Function
from helpers.reference import validation
from helpers.reference.validation import column_rmsep

from .sections import CONTEST, PEEKING


def contests(rng: Generator) -> dict[str, tuple[Any, ...]]:
    def candidates(rows: int, rmseps: list[float]) -> tuple[ndarray, ndarray]:
        y, noise = rng.normal(87, 2, rows), rng.normal(size=(rows, len(rmseps)))
        return y[:, None] + noise * rmseps / np.sqrt(np.mean(noise**2, axis=0)), y

    # Each wrong way of choosing lands on a column of its own, so that none gets another's hint.
    five, y = candidates(30, [2, 0.7, 0.5, 0.3, 0.6])
    five += y.mean() - five.mean(axis=0) + [0, 0.1, -0.1, 0.1, 0.1]
    one_large_error = np.array([[0, 2, 4], [0, 2, -4], [5, 2, 0]])
    guesses, level = np.array([[5, 3, 1], [7, 5, 3], [5, 3, 1]]), rng.integers(1, 500)
    return {
        "five candidates": (five, y, *candidates(12, [2.2, 0.35, 0.6, 0.45, 0.8])),
        "more candidates than rows": (*candidates(4, [3, 2, 1.5, 1, 0.4, 0.9]), *candidates(3, [1, 2, 3, 2, 1.7, 4])),
        "a square table": (*candidates(3, [0.2, 0.5, 0.9]), *candidates(3, [0.8, 0.6, 0.3])),
        "a tie, in whole numbers": tuple(level + np.array(each) for each in (guesses, [2, 4, 2], guesses[:2], [0, 3])),
        "a candidate with one large error": (one_large_error, np.zeros(3), *candidates(6, [3, 2, 1])),
    }


choose_and_test = Function(
    ("chosen", "rmsep"), cases=contests, see=CONTEST, keeps_inputs=True, right=validation.choose_and_test
)


@choose_and_test.rule("rmsep")
def of_their_own_choice(check: Check, got: Any, expected: Any, *arguments: ndarray) -> None:
    rmsep, on_test = check.numbers(got[1], "RMSEP", ()), column_rmsep(*arguments[2:])
    if not np.isclose(rmsep, expected[1], rtol=1e-6):
        own = check.numbers(got[0], "chosen column", ())
        check.close(rmsep, on_test[int(own)] if own in np.arange(len(on_test)) else expected[1], "RMSEP")


@choose_and_test.alternative
def with_data_frames(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = pd.DataFrame(cv_predictions).sub(y_train, axis="index").pow(2).sum().idxmin()
    return [int(chosen), np.linalg.norm(test_predictions[:, chosen] - y_test) / len(y_test) ** 0.5]


@choose_and_test.mistake(
    "You chose on the test set, so its error is no longer honest. Choose by the cross-validated predictions.", PEEKING
)
def chosen_on_the_test_set(
    cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray
) -> Any:
    on_test = column_rmsep(test_predictions, y_test)
    return on_test.argmin(), on_test.min()


@choose_and_test.mistake("You report the lowest test error of all, not that of the candidate that you chose.", PEEKING)
def best_test_error(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    return column_rmsep(cv_predictions, y_train).argmin(), column_rmsep(test_predictions, y_test).min()


@choose_and_test.mistake("You report the cross-validated error, which helped to choose. Report that on the test set.")
def cv_error_reported(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    in_training = column_rmsep(cv_predictions, y_train)
    return in_training.argmin(), in_training.min()


@choose_and_test.mistake("You report the mean squared error. Take its square root.")
def no_root(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = column_rmsep(cv_predictions, y_train).argmin()
    return chosen, column_rmsep(test_predictions, y_test)[chosen] ** 2


@choose_and_test.mistake("You chose by the mean error, in which misses up and down cancel. Square before you average.")
def by_mean_error(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = np.abs(np.mean(cv_predictions.T - y_train, axis=1)).argmin()
    return chosen, column_rmsep(test_predictions, y_test)[chosen]


@choose_and_test.mistake("You chose by the sizes of the errors. The RMSEP squares them, so a large one costs more.")
def by_absolute_error(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = np.abs(cv_predictions.T - y_train).mean(axis=1).argmin()
    return chosen, column_rmsep(test_predictions, y_test)[chosen]


@choose_and_test.mistake(
    "You report the standard deviation of the errors, which forgives a constant offset. Subtract no mean.",
    (6, "Pooling the errors"),
)
def deviation_reported(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = column_rmsep(cv_predictions, y_train).argmin()
    return chosen, np.std(test_predictions[:, chosen] - y_test)


@choose_and_test.mistake("You count the columns from 1. Count from 0, as Python does.")
def counted_from_1(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = column_rmsep(cv_predictions, y_train).argmin()
    return chosen + 1, column_rmsep(test_predictions, y_test)[chosen]


@choose_and_test.mistake("You report the mean size of the errors. An RMSEP averages their squares, then takes a root.")
def absolute_error_reported(
    cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray
) -> Any:
    chosen = column_rmsep(cv_predictions, y_train).argmin()
    return chosen, np.abs(test_predictions[:, chosen] - y_test).mean()


@choose_and_test.mistake("You report the test errors of all the candidates. Report only that of the one you chose.")
def every_test_error(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    return column_rmsep(cv_predictions, y_train).argmin(), column_rmsep(test_predictions, y_test)


@choose_and_test.mistake("In a tie you take the last candidate. Take the first, as `argmin` does.")
def last_of_a_tie(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    in_training = column_rmsep(cv_predictions, y_train)
    chosen = np.flatnonzero(in_training == in_training.min())[-1]
    return chosen, column_rmsep(test_predictions, y_test)[chosen]
