from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, Function
from helpers.reference import validation
from helpers.reference.validation import bars_below_the_lowest

from .sections import RULE


def curves(rng: Generator) -> dict[str, tuple[Any, ...]]:
    shapes = {
        # On this one, each known mistake makes a different choice.
        "a curve with a bump before its lowest point": (
            [9, 7, 4.5, 4.9, 4.7, 4.3, 4.8, 4.1, 4, 4.2, 5],
            [1, 0.8, 0.6, 0.5, 0.5, 0.4, 0.5, 0.4, 0.35, 0.4, 0.5],
        ),
        "a curve that falls steeply to its last point": ([9, 7, 5, 3, 1], [0.9, 0.7, 0.5, 0.3, 0.1]),
        "a curve on which the mean alone is good enough": ([5.2, 5, 5.1, 6], [0.5, 0.5, 0.5, 0.6]),
        "a curve that only rises": ([3, 4, 5], [0.3, 0.4, 0.5]),
        "a curve with two equal lowest points": ([8, 3, 5, 3, 4], [0.8, 0.3, 0.5, 0.3, 0.4]),
        "a curve whose best model has the longest bar": ([9, 5, 4.6, 4.1, 4], [0.4, 0.3, 0.3, 0.3, 1.2]),
        "a curve that falls gently": ([9, 5.2, 4.9, 4.6, 4.3, 4.1, 4], [0.9, 0.5, 0.5, 0.5, 0.4, 0.45, 0.3]),
    }
    # A wrong rule often makes the right choice by luck, so it gets many more chances to fail.
    for count in range(7, 19):
        rmsep = 4 + 5 * 0.7 ** np.arange(count) + rng.uniform(0, 0.8, count)
        shapes[f"a curve of {count} models with very unequal bars"] = (list(rmsep), list(rng.uniform(0.1, 1.6, count)))
    return {kind: tuple(np.array(shape) * rng.uniform(0.5, 3)) for kind, shape in shapes.items()}


one_sigma_choice = Function(
    "number of components", cases=curves, see=RULE, ban=READY_MADE, keeps_inputs=True, right=validation.one_sigma_choice
)


@one_sigma_choice.alternative
def by_a_loop(rmsep: ndarray, se: ndarray) -> Any:
    return min(k for k in range(len(rmsep)) if rmsep[k] <= min(rmsep) + se[k])


@one_sigma_choice.mistake("You return the lowest point. The rule goes on to the simplest model that is about as good.")
def lowest(rmsep: ndarray, se: ndarray) -> Any:
    return rmsep.argmin()


@one_sigma_choice.mistake("You ran the rule backwards. Of the models that pass, take the one with fewest components.")
def backwards(rmsep: ndarray, se: ndarray) -> Any:
    return bars_below_the_lowest(rmsep, se)[-1]


@one_sigma_choice.mistake("You return the RMSEP of the chosen model. Return its position, the number of components.")
def its_rmsep(rmsep: ndarray, se: ndarray) -> Any:
    return rmsep[bars_below_the_lowest(rmsep, se)[0]]


@one_sigma_choice.mistake("Your answer is one too high. Position 0 holds the model with no component.")
def counted_from_1(rmsep: ndarray, se: ndarray) -> Any:
    return bars_below_the_lowest(rmsep, se)[0] + 1


@one_sigma_choice.mistake(
    "You used the best model's standard error for all, as some books do. Here each model has its own, as in `pls`."
)
def one_bar_for_all(rmsep: ndarray, se: ndarray) -> Any:
    return np.argmax(rmsep < rmsep.min() + se[rmsep.argmin()])


@one_sigma_choice.mistake(
    "You walked left from the lowest point and stopped at a bump. A simpler model may still pass."
)
def stops_at_a_bump(rmsep: ndarray, se: ndarray) -> Any:
    k = rmsep.argmin()
    while k > 0 and rmsep[k - 1] - se[k - 1] < rmsep.min():
        k -= 1
    return k


@one_sigma_choice.mistake("You never choose 0 components. The mean alone is a model too, and it may be good enough.")
def mean_left_out(rmsep: ndarray, se: ndarray) -> Any:
    return 1 + np.argmax((rmsep - se < rmsep.min())[1:])


@one_sigma_choice.mistake(
    "You return the model whose bar reaches lowest. Take the first that dips below the lowest RMSEP."
)
def lowest_foot(rmsep: ndarray, se: ndarray) -> Any:
    return np.argmin(rmsep - se)


@one_sigma_choice.mistake(
    "You allowed two standard errors, the model's own and the best model's. A bar must dip below the lowest RMSEP."
)
def bars_overlap(rmsep: ndarray, se: ndarray) -> Any:
    return np.argmax(rmsep - se < rmsep.min() + se[rmsep.argmin()])


@one_sigma_choice.mistake("You divided `se` by a square root. It is a standard error already.")
def divided_again(rmsep: ndarray, se: ndarray) -> Any:
    return bars_below_the_lowest(rmsep, se / np.sqrt(len(se)))[0]


@one_sigma_choice.mistake("You compared each model with the next one. Compare it with the lowest RMSEP of all.")
def against_the_next(rmsep: ndarray, se: ndarray) -> Any:
    return np.argmax(rmsep - se < np.append(rmsep[1:], np.inf))


@one_sigma_choice.mistake("You used the average standard error for all. Each model has its own.")
def average_bar(rmsep: ndarray, se: ndarray) -> Any:
    return np.argmax(rmsep - se.mean() < rmsep.min())


@one_sigma_choice.mistake("Your bars are two standard errors long. The rule uses one.")
def two_standard_errors(rmsep: ndarray, se: ndarray) -> Any:
    return bars_below_the_lowest(rmsep, 2 * se)[0]
