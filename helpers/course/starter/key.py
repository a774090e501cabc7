"""A question of each kind, to change or delete. The author's guide explains every part."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import (
    AxisLabels,
    Choice,
    Draw,
    Function,
    Key,
    Labels,
    Numbers,
    Plot,
    Points,
    Question,
    Requirement,
    problem,
    table,
    tables,
    tex,
)

key = Key(globals())

# Where a hint sends the student: a lecture's number, and the title of one of its sections.
EXPLAINED = (2, "Variance explained")
SCORES = (2, "Loadings and scores")
COVARIANCE = (1, "The covariance matrix")


@problem
def two_components(draw: Draw) -> list[Question]:
    sdev = draw.given("sdev", (6, 2), lambda: (draw.whole(11, 40), draw.whole(2, 10)))
    variances = np.square(sdev)
    share = Numbers("share", variances[0] / variances.sum(), "proportion", see=EXPLAINED)
    share.mistake("of_sdev", sdev[0] / sum(sdev), "You took shares of standard deviations. Only variances add up.")
    share.mistake("of_pc2", variances[1] / variances.sum(), "This is the share of PC2.")
    share.worked(
        f"Square the standard deviations to get the variances, ${tex(variances)}$.",
        f"PC1 has ${variances[0]} / {variances.sum()} = {tex(share.right, 3)}$ of their sum.",
    )
    return [share]


@problem
def three_loadings(draw: Draw) -> list[Question]:
    names = ["length", "width", "depth"]
    loadings = draw.given("loadings", [0.48, -0.8, 0.36], lambda: draw.shuffled([0.48, -0.8, 0.36]))
    heaviest = Labels("heaviest", names[np.argmax(np.abs(loadings))], "variable", see=SCORES, among=names)
    heaviest.mistake(
        "most_positive", names[np.argmax(loadings)], "A large negative loading weighs as much as a positive one."
    )
    heaviest.worked(f"Leave the signs aside. The largest loading is then that of {heaviest.right}.")
    return [heaviest]


@problem
def scores_of_centred_data(draw: Draw) -> list[Question]:
    mean_score = Choice(
        "mean_score",
        "b",
        see=SCORES,
        wrong={
            "a": "It is the loading vector that has length 1.",
            "c": "The eigenvalue is the variance of the scores, not their mean.",
        },
    )
    draw.options(mean_score, a="One.", b="Zero.", c="The first eigenvalue.")
    mean_score.worked("A score is a weighted sum of centred columns, and each of those has mean zero.")
    return [mean_score]


def any_tables(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {kind: (X,) for kind, X in tables(rng).items()}


@Function("total variance", cases=any_tables, see=EXPLAINED, ban=("cov",))
def total_variance(X: ndarray) -> Any:
    return X.var(axis=0, ddof=1).sum()


@total_variance.mistake("Your total is (n − 1)/n of the expected one. Did you divide by n?", COVARIANCE)
def total_over_n(X: ndarray) -> Any:
    return X.var(axis=0).sum()


def two_columns(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {f"a table of {rows} rows": (table(rng, rows, 2),) for rows in (8, 30)}


def scatter(X: ndarray) -> Any:
    _, ax = plt.subplots()
    ax.scatter(X[:, 0], X[:, 1])
    ax.set(xlabel="first variable", ylabel="second variable")
    return ax


@Plot(cases=two_columns, examples=[(np.array([[11.0, 5], [13, 9], [14, 6], [18, 12]]),)], see=COVARIANCE)
def plot_centred(X: ndarray) -> Any:
    return scatter(X - X.mean(axis=0))


@plot_centred.must_show("points")
def the_centred_rows(X: ndarray) -> list[Requirement]:
    centred = Points(X - X.mean(axis=0))
    return [
        Requirement(centred, "Each centred row should be a point.", {"not_centred": Points(X)}),
        Requirement(AxisLabels()),
    ]


@plot_centred.mistake("You drew `X` as it is. Subtract each column's mean first.")
def not_centred(X: ndarray) -> Any:
    return scatter(X)
