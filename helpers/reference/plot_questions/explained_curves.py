"""The predictors' variance and the response's, explained by the first k components."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.checks import READY_MADE, Check
from helpers.checks.figures import Drawing
from helpers.reference.inputs import table
from helpers.reference.plots import Plot

EXPLAINED = (2, "Variance explained")
ADDING = (5, "Adding components")


def scores_with_responses(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for rows, columns in [(30, 5), (12, 3)]:
        X = table(rng, rows, columns)
        scores = (X - X.mean(axis=0)) @ np.linalg.eigh(np.cov(X.T))[1][:, ::-1]
        y = scores / scores.std(axis=0) @ rng.uniform(-2, 2, columns) + rng.normal(10, 1, rows)
        cases[f"{columns} components"] = (scores, y)
    return cases


def own_shares(scores: ndarray, y: ndarray) -> Any:
    """Each component's share of the predictors' variance, and of the response's."""
    return scores.var(axis=0) / scores.var(axis=0).sum(), np.corrcoef(y, scores.T)[0, 1:] ** 2


def two_curves(of_predictors: ndarray, of_response: ndarray, first: int = 1) -> Any:
    _, ax = plt.subplots()
    k = np.arange(len(of_predictors)) + first
    ax.plot(k, of_predictors, label="predictors")
    ax.plot(k, of_response, label="response")
    ax.set(xlabel="number of components", ylabel="proportion explained")
    ax.legend()
    return ax


@Plot(cases=scores_with_responses, see=ADDING, ban=READY_MADE)
def plot_explained(scores: ndarray, y: ndarray) -> Any:
    return two_curves(*np.cumsum(own_shares(scores, y), axis=1))


@plot_explained.rule("curves")
def both_running_totals(check: Check, got: Drawing, expected: Drawing, scores: ndarray, y: ndarray) -> None:
    def drawn(heights: ndarray, first: int = 1) -> bool:
        return got.has_points(np.column_stack([np.arange(len(heights)) + first, heights]))

    held, explained = np.cumsum(own_shares(scores, y), axis=1)
    if drawn(held) and drawn(explained):
        return
    sdev = scores.std(axis=0)
    plot_explained.blame("counted_from_0", drawn(held, first=0))
    plot_explained.blame("not_cumulative", any(map(drawn, own_shares(scores, y))))
    plot_explained.blame("shares_of_sdev", drawn(sdev.cumsum() / sdev.sum()))
    plot_explained.blame("r_squared_ends_at_1", drawn(explained / explained[-1]))
    check.that(not drawn(100 * held), "You drew percentages. Draw proportions, between 0 and 1.")
    check.that(drawn(held), "No curve shows the proportion of the predictors' variance in the first k components.")
    check.that(False, "No curve shows the R² of the regression on the first k components.")


@plot_explained.rule("labels")
def axes_and_curves_named(check: Check, got: Drawing, expected: Drawing, scores: ndarray, y: ndarray) -> None:
    check.that(len(got.points) >= 2 * scores.shape[1], "Your figure should have two curves, with a point for every k.")
    check.that(got.xlabel and got.ylabel, "Label both axes.")
    plot_explained.blame("no_legend", len(set(got.texts)) < 2)


@plot_explained.alternative
def by_refitting(scores: ndarray, y: ndarray) -> Any:
    rows = {}
    for k in range(1, scores.shape[1] + 1):
        design = np.column_stack([np.ones(len(y)), scores[:, :k]])
        residuals = y - design @ np.linalg.lstsq(design, y, rcond=None)[0]
        rows[k] = {"X": (scores[:, :k] ** 2).sum() / (scores**2).sum(), "y": 1 - residuals.var() / y.var()}
    return pd.DataFrame(rows).T.plot(xlabel="k", ylabel="explained")


@plot_explained.mistake("Your curves start at k = 0. The first point is the model with one component.")
def counted_from_0(scores: ndarray, y: ndarray) -> Any:
    held, explained = np.cumsum(own_shares(scores, y), axis=1)
    return two_curves(held, explained, 0)


@plot_explained.mistake("You drew each component's own share. Add them up, to get what the first k explain together.")
def not_cumulative(scores: ndarray, y: ndarray) -> Any:
    return two_curves(*own_shares(scores, y))


@plot_explained.mistake("You took shares of the standard deviations. Only variances add up to the total.", EXPLAINED)
def shares_of_sdev(scores: ndarray, y: ndarray) -> Any:
    return two_curves(scores.std(axis=0).cumsum() / scores.std(axis=0).sum(), own_shares(scores, y)[1].cumsum())


@plot_explained.mistake("You scaled R² to end at 1. Divide by the variance of y: some of it stays unexplained.")
def r_squared_ends_at_1(scores: ndarray, y: ndarray) -> Any:
    held, explained = np.cumsum(own_shares(scores, y), axis=1)
    return two_curves(held, explained / explained[-1])


@plot_explained.mistake("A reader cannot tell which curve is which. Give each a `label=`, and call `ax.legend()`.")
def no_legend(scores: ndarray, y: ndarray) -> Any:
    ax = two_curves(*np.cumsum(own_shares(scores, y), axis=1))
    ax.get_legend().remove()
    return ax
