from typing import Any

import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, Function
from helpers.reference import component_regression
from helpers.reference.component_regression import leading_loadings

from .sections import BACK, SCALED
from .shared import regressions


def standardised_fits(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {
        kind: (X, leading_loadings(X / X.std(axis=0), k), rng.normal(0, 3, k))
        for kind, (X, _, k) in regressions(rng).items()
    }


slopes_in_units = Function(
    "slopes",
    cases=standardised_fits,
    see=SCALED,
    ban=READY_MADE,
    keeps_inputs=True,
    right=component_regression.slopes_in_units,
)


@slopes_in_units.alternative
def with_pandas(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return (pd.DataFrame(loadings) * gamma).sum(axis=1) / pd.DataFrame(X).std()


@slopes_in_units.mistake(
    "Your slopes are still per standard deviation. Divide each by that of its column in X as it was "
    "given: a standardised column's is 1."
)
def scaling_not_undone(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma


@slopes_in_units.mistake(
    "You multiplied by the standard deviations. That restores data; a slope is per unit, so it must be divided."
)
def multiplied(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma * X.std(axis=0, ddof=1)


@slopes_in_units.mistake("Your standard deviations divide by N. `np.std` does, unless you pass `ddof=1`.")
def sd_over_n(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma / X.std(axis=0)


@slopes_in_units.mistake("You divided by the variances. The columns were scaled by their standard deviations.")
def over_variances(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma / X.var(axis=0, ddof=1)


@slopes_in_units.mistake(
    "You took one standard deviation of the whole table. Pass `axis=0` to get one for each column."
)
def one_sd_for_all(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma / X.std(ddof=1)


@slopes_in_units.mistake("You used PC1 only. Each of the k components adds its loading vector times its slope.", BACK)
def first_component_only(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings[:, 0] * gamma[0] / X.std(axis=0, ddof=1)


@slopes_in_units.mistake("You divided by the standard deviations of the scores. It is the columns that were scaled.")
def over_sdev_of_scores(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ (gamma / (X / X.std(axis=0, ddof=1) @ loadings).std(axis=0, ddof=1))


@slopes_in_units.mistake("You left out `gamma`. Each loading vector counts as much as its component's slope.", BACK)
def loadings_added_up(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings.sum(axis=1) / X.std(axis=0, ddof=1)


@slopes_in_units.mistake(
    "You divided by the means. Centring moves only the intercept; it is the scaling that you undo."
)
def over_means(X: ndarray, loadings: ndarray, gamma: ndarray) -> Any:
    return loadings @ gamma / X.mean(axis=0)
