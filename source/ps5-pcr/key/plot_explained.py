"""The predictors' variance and the response's, explained by the first k components."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, AnyOf, AxisLabels, Curve, Legend, Plot, PlotFeature, Requirement, uncorrelated
from helpers.reference import plots
from helpers.reference.plots import own_shares, two_curves

from .sections import ADDING, EXPLAINED


def scores_with_responses(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for rows, columns in [(30, 5), (12, 3)]:
        scores = uncorrelated(rng, rows, [14, 6, 3.5, 2, 1.2][:columns])
        y = scores / scores.std(axis=0) @ [1, -1.6, 0.8, 1.2, -0.9][:columns] + rng.normal(6, 1.5, rows)
        cases[f"{columns} components"] = (scores, y)
    return cases


# The columns are centred and uncorrelated, as scores are.
EXAMPLE = (
    np.array([[4, -4, 4, -4, 4, -4, 4, -4], [2, 2, -2, -2, 2, 2, -2, -2], [1, 1, 1, 1, -1, -1, -1, -1]], float).T,
    np.array([7.0, 3.0, 9.0, 8.0, 1.0, 2.0, 8.0, 2.0]),
)


plot_explained = Plot(
    cases=scores_with_responses, examples=[EXAMPLE], see=ADDING, ban=READY_MADE, right=plots.plot_explained
)


@plot_explained.must_show("curves")
def both_running_totals(scores: ndarray, y: ndarray) -> list[Requirement]:
    k, sdev, r = np.arange(scores.shape[1]) + 1, scores.std(axis=0), np.corrcoef(y, scores.T)[0, 1:]
    held, explained = np.cumsum(own_shares(scores, y), axis=1)

    def curve(*heights: ndarray) -> PlotFeature:
        return AnyOf([Curve(k, each) for each in heights]) if heights[1:] else Curve(k, heights[0])

    def mistaken_curves(total: ndarray) -> dict[str, PlotFeature]:
        own = np.diff(total, prepend=0)
        return {
            "counted_from_0": Curve(k - 1, total),
            "one_component_short": curve(total - own),
            "not_cumulative": curve(own),
            "percentages": curve(100 * total),
            "what_is_left": curve(1 - total),
            "counted_from_0+not_cumulative": Curve(k - 1, own),
            "counted_from_0+percentages": Curve(k - 1, 100 * total),
        }

    variances = [np.cumsum(scores.var(axis=0, ddof=ddof)) for ddof in (0, 1)]
    offset = y.mean() ** 2 / y.var()
    return [
        Requirement(
            curve(held),
            "No curve shows the proportion of the predictors' variance in the first k components.",
            mistaken_curves(held)
            | {"shares_of_sdev": curve(sdev.cumsum() / sdev.sum()), "not_divided": curve(*variances)},
        ),
        Requirement(
            curve(explained),
            "No curve shows the R² of the regression on the first k components.",
            mistaken_curves(explained)
            | {
                "r_squared_ends_at_1": curve(explained / explained[-1]),
                "not_squared": curve(np.sqrt(explained), r.cumsum(), np.abs(r).cumsum()),
                "squared_after_adding": curve(r.cumsum() ** 2),
                "no_intercept": curve(explained - offset, explained / (1 + offset)),
                "total_not_centred": curve((explained + offset) / (1 + offset)),
                "adjusted": curve(1 - (1 - explained) * (len(y) - 1) / (len(y) - 1 - k)),
            },
        ),
    ]


@plot_explained.must_show("labels")
def axes_and_curves_named(scores: ndarray, y: ndarray) -> list[Requirement]:
    # "Variance" alone speaks of the predictors, but "variance of y" does not.
    meanings = [
        r"predictor|\bx\b|feature" + "\nvariance",
        r"\br\W*(2|²|sq)|response|\by\b|outcome" + "\nregression|fit",
    ]
    return [
        Requirement(AxisLabels(r"component|\bk\b", "varian|share|proportion|explained")),
        Requirement(Legend(np.cumsum(own_shares(scores, y), axis=1), meanings)),
    ]


@plot_explained.alternative
def by_refitting(scores: ndarray, y: ndarray) -> Any:
    rows = {}
    for k in range(1, scores.shape[1] + 1):
        design = np.column_stack([np.ones(len(y)), scores[:, :k]])
        residuals = y - design @ np.linalg.lstsq(design, y, rcond=None)[0]
        rows[k] = {"X": (scores[:, :k] ** 2).sum() / (scores**2).sum(), "y": 1 - residuals.var() / y.var()}
    return pd.DataFrame(rows).T.plot(xlabel="k", ylabel="explained")


@plot_explained.mistake("A curve of yours starts at k = 0. The first point is the model with one component.")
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


@plot_explained.mistake("At each k you use only k − 1 components. The first k are `scores[:, :k]`, with k from 1.")
def one_component_short(scores: ndarray, y: ndarray) -> Any:
    held, explained = np.cumsum(own_shares(scores, y), axis=1)
    return two_curves(held, np.r_[0, explained[:-1]])


@plot_explained.mistake("You drew percentages. Draw both curves as proportions, between 0 and 1.")
def percentages(scores: ndarray, y: ndarray) -> Any:
    held, explained = np.cumsum(own_shares(scores, y), axis=1)
    return two_curves(100 * held, explained)


@plot_explained.mistake("A curve of yours shows what is still unexplained, and falls. Take it from 1.")
def what_is_left(scores: ndarray, y: ndarray) -> Any:
    held, explained = np.cumsum(own_shares(scores, y), axis=1)
    return two_curves(held, 1 - explained)


@plot_explained.mistake("You added up the variances, but did not divide by their total.")
def not_divided(scores: ndarray, y: ndarray) -> Any:
    explained = own_shares(scores, y)[1].cumsum()
    return two_curves(scores.var(axis=0).cumsum(), explained)


@plot_explained.mistake("Your curve for the response is made of correlations. R² needs their squares.")
def not_squared(scores: ndarray, y: ndarray) -> Any:
    held, explained = np.cumsum(own_shares(scores, y), axis=1)
    return two_curves(held, np.sqrt(explained))


@plot_explained.mistake("You added the correlations, then squared. Square each, then add.")
def squared_after_adding(scores: ndarray, y: ndarray) -> Any:
    r = np.corrcoef(y, scores.T)[0, 1:]
    return two_curves(own_shares(scores, y)[0].cumsum(), r.cumsum() ** 2)


@plot_explained.mistake(
    "Your regression has no intercept, so it misses the mean of y. Centre y, or add a column of ones."
)
def no_intercept(scores: ndarray, y: ndarray) -> Any:
    held, explained = np.cumsum(own_shares(scores, y), axis=1)
    return two_curves(held, explained - y.mean() ** 2 / y.var())


@plot_explained.mistake("Your R² divides by the sum of y². Divide by the sum of squares around the mean of y.")
def total_not_centred(scores: ndarray, y: ndarray) -> Any:
    held, explained = np.cumsum(own_shares(scores, y), axis=1)
    return two_curves(held, 1 - (1 - explained) * y.var() / np.mean(y**2))


@plot_explained.mistake("You drew the adjusted R². This question asks for the plain one.")
def adjusted(scores: ndarray, y: ndarray) -> Any:
    held, explained = np.cumsum(own_shares(scores, y), axis=1)
    return two_curves(held, 1 - (1 - explained) * (len(y) - 1) / (len(y) - 2 - np.arange(len(held))))
