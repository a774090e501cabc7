from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, Function
from helpers.reference import validation

from .sections import CHOOSING


def error_curves(rng: Generator) -> dict[str, tuple[Any, ...]]:
    lambdas = rng.uniform(1, 3) * 10 ** np.linspace(2, -2, 9)
    cvm = np.array([15, 9, 6.6, 5.7, 5.2, 5, 5.1, 5.4, 6.5])
    cvsd = np.array([4, 3, 2, 1.4, 1.1, 1, 0.6, 0.6, 1])
    shuffled = [4, 8, 2, 6, 0, 3, 7, 5, 1]
    whole_lambdas = rng.integers(5, 500) * np.array([27, 9, 3, 1])
    # A wrong rule often makes the right choice by luck, so it gets many more chances to fail.
    ragged = {
        f"a ragged curve of {count} λs": (
            np.geomspace(rng.uniform(50, 90), 0.01, count),
            np.linspace(-2, 1, count) ** 2 + rng.uniform(4, 5, count),
            rng.uniform(0.2, 2.5, count),
        )
        for count in range(10, 18)
    }
    return {
        "λs in decreasing order": (lambdas, cvm, cvsd),
        "λs in no order": (lambdas[shuffled], cvm[shuffled], cvsd[shuffled]),
        "λs in increasing order": (lambdas[::-1], cvm[::-1], cvsd[::-1] / 3),
        "a curve with two dips": (lambdas, np.array([12, 5.6, 7, 8, 6.5, 5.8, 5, 5.5, 7]), np.full(9, 0.9)),
        "a curve that is lowest at the largest λ": (lambdas, np.linspace(3, 7, 9), np.full(9, 0.7)),
        "an error exactly on the limit": (whole_lambdas, np.array([9, 6, 4, 5]), np.full(4, 2)),
    } | ragged


choose_lambdas = Function(
    ("lambda_min", "lambda_1se"),
    cases=error_curves,
    see=CHOOSING,
    ban=READY_MADE,
    keeps_inputs=True,
    right=validation.choose_lambdas,
)


@choose_lambdas.alternative
def from_a_sorted_table(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    curve = pd.DataFrame({"cvm": cvm, "cvsd": cvsd}, index=lambdas).sort_index(ascending=False)
    best = curve["cvm"].idxmin()
    return [best, next(lam for lam, error in curve["cvm"].items() if error <= curve.loc[best].sum())]


@choose_lambdas.mistake(
    "You ran the rule backwards. A smaller λ is a more flexible model: take the largest λ within the limit."
)
def backwards(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[cvm <= cvm[best] + cvsd[best]].min()


@choose_lambdas.mistake("You took the first λ within the limit, but the λs may come in any order. Take the largest.")
def first_within(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[cvm <= cvm[best] + cvsd[best]][0]


@choose_lambdas.mistake("You gave each λ its own standard error, as in lecture 6. Use the one at the lowest error.")
def own_standard_error(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    return lambdas[cvm.argmin()], lambdas[cvm - cvsd <= cvm.min()].max()


@choose_lambdas.mistake("An error exactly on the limit still counts. Compare with `<=`.")
def strictly_below(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[cvm < cvm[best] + cvsd[best]].max()


@choose_lambdas.mistake("You return positions in the grid. Return the λs at those positions.")
def positions(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return best, np.argmax(cvm <= cvm[best] + cvsd[best])


@choose_lambdas.mistake("You took the last λ within the limit, but the λs may come in any order. Take the largest.")
def last_within(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[cvm <= cvm[best] + cvsd[best]][-1]


@choose_lambdas.mistake("You return errors. Return the λs at which they occur.")
def errors(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return cvm[best], cvm[np.argmax(lambdas * (cvm <= cvm[best] + cvsd[best]))]


@choose_lambdas.mistake("You added the standard error to λ. Add it to the lowest error, to get the limit.")
def added_to_lambda(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[best] + cvsd[best]


@choose_lambdas.mistake(
    "You went up from `lambda_min` and stopped at a bump. A larger λ may be within the limit again."
)
def stops_at_a_bump(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    beyond = lambdas[(lambdas > lambdas[best]) & (cvm > cvm[best] + cvsd[best])]
    return lambdas[best], lambdas[lambdas < beyond.min(initial=lambdas.max() + 1)].max()


@choose_lambdas.mistake("You took the λ whose error is nearest to the limit. Take the largest λ that is within it.")
def nearest_to_the_limit(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas[best], lambdas[np.abs(cvm - cvm[best] - cvsd[best]).argmin()]


@choose_lambdas.mistake("You used the smallest standard error. Use the one at the lowest error.")
def smallest_standard_error(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    return lambdas[cvm.argmin()], lambdas[cvm <= cvm.min() + cvsd.min()].max()


@choose_lambdas.mistake("`lambda_min` is the λ with the lowest error, not the smallest λ.")
def smallest_lambda(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    best = cvm.argmin()
    return lambdas.min(), lambdas[cvm <= cvm[best] + cvsd[best]].max()


@choose_lambdas.mistake("You used the average standard error. Use the one at the lowest error.")
def average_standard_error(lambdas: ndarray, cvm: ndarray, cvsd: ndarray) -> Any:
    return lambdas[cvm.argmin()], lambdas[cvm <= cvm.min() + cvsd.mean()].max()
