"""The scree plot."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, AnyOf, AxisLabels, Heights, Legend, Plot, Requirement, RunningTotal
from helpers.reference import plots
from helpers.reference.plots import bars_and_curve

from .sections import SCREE


def sdevs(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {
        "7 components": (np.array([8.5, 6, 5, 3.6, 2.9, 2.2, 1.5]) + rng.uniform(0, 0.4, 7),),
        "5 whole numbers, two of them equal": (np.array([7, 4, 4, 2, 1]),),
    }


plot_scree = Plot(
    cases=sdevs, examples=[(np.array([5.0, 3.5, 2.5, 1.5, 0.8]),)], see=SCREE, ban=READY_MADE, right=plots.plot_scree
)


@plot_scree.must_show("shares")
def shares_of_the_variance(sdev: ndarray) -> list[Requirement]:
    wrong = {
        "shares_of_sdev": sdev / sdev.sum(),
        "variances_not_shares": sdev**2,
        "sdev_not_shares": sdev,
        "smallest_first": sdev[::-1] ** 2 / np.sum(sdev**2),
        "over_the_total_sdev": sdev**2 / sdev.sum(),
        "over_the_squared_total": sdev**2 / sdev.sum() ** 2,
        "only_the_total_squared": sdev / np.sum(sdev**2),
        "over_the_largest": sdev**2 / sdev[0] ** 2,
        "over_their_number": sdev**2 / len(sdev),
    }
    absent = "Your figure does not show each component's share of the total variance, from PC1 on the left."
    return [
        Requirement(Heights(sdev**2 / np.sum(sdev**2)), absent, {name: Heights(each) for name, each in wrong.items()})
    ]


@plot_scree.must_show("cumulative")
def running_total(sdev: ndarray) -> list[Requirement]:
    shares = sdev**2 / np.sum(sdev**2)
    wrong = {
        "what_is_left": 1 - shares.cumsum(),
        "total_of_sdev": sdev.cumsum() / sdev.sum(),
        "total_of_variances": np.cumsum(sdev**2),
        "total_from_the_smallest": shares[::-1].cumsum(),
    }
    return [
        Requirement(
            AnyOf([Heights(shares.cumsum(), beside=shares), RunningTotal()]),
            "Your figure does not show the running total of the shares, ending at 1 or 100%.",
            {name: Heights(each) for name, each in wrong.items()},
        )
    ]


@plot_scree.must_show("labels")
def labelled_axes(sdev: ndarray) -> list[Requirement]:
    shares = sdev**2 / np.sum(sdev**2)
    return [
        Requirement(AxisLabels(r"component|\bpcs?\b", "varian|share|proportion|percent|%")),
        Requirement(
            Legend([shares, shares.cumsum()], [r"each|individual|\bper\b|single", "cum|running"], needed=False)
        ),
    ]


@plot_scree.alternative
def rounded_percentages_on_twin_axes(sdev: ndarray) -> Any:
    percent, names = 100 * sdev**2 / np.sum(sdev**2), [f"PC{j + 1}" for j in range(len(sdev))]
    plt.bar(names, percent.round())
    plt.xlabel("component")
    plt.ylabel("%")
    twin = plt.gca().twinx()
    twin.scatter(names, percent.cumsum() / 100)
    return twin


@plot_scree.alternative
def rounded_before_adding_up(sdev: ndarray) -> Any:
    shares = np.round(sdev**2 / np.sum(sdev**2), 2)
    return bars_and_curve(shares, shares.cumsum())


@plot_scree.alternative
def with_pandas(sdev: ndarray) -> Any:
    shares = pd.Series(sdev**2 / np.sum(sdev**2))
    ax = shares.plot.bar(xlabel="component", ylabel="share")
    return shares.cumsum().plot(ax=ax, secondary_y=True)


@plot_scree.alternative
def in_two_panels_from_zero(sdev: ndarray) -> Any:
    shares = sdev**2 / np.sum(sdev**2)
    figure, (top, bottom) = plt.subplots(2, sharex=True)
    for number, share in enumerate(shares, start=1):
        top.bar(number, share)
    bottom.fill_between(range(len(sdev) + 1), [0, *shares.cumsum()])
    bottom.set_xlabel("component")
    figure.supylabel("share")
    return figure


@plot_scree.alternative
def with_strokes_and_stairs(sdev: ndarray) -> Any:
    shares = sdev**2 / np.sum(sdev**2)
    plt.vlines(np.arange(len(sdev)), 0, shares)
    plt.stairs(shares.cumsum())
    plt.gca().set(xlabel="component", ylabel="share")
    return plt.gca()


@plot_scree.alternative
def stacked_in_an_inset(sdev: ndarray) -> Any:
    shares = sdev**2 / np.sum(sdev**2)
    _, ax = plt.subplots(subplot_kw={"xlabel": "component", "ylabel": "share"})
    ax.plot(shares)
    ax.inset_axes((0.5, 0.5, 0.4, 0.4)).bar(range(len(sdev)), shares, bottom=shares.cumsum() - shares)
    return ax


@plot_scree.mistake("You drew shares of the standard deviations. Square them first: only variances add up.")
def shares_of_sdev(sdev: ndarray) -> Any:
    return bars_and_curve(sdev / sdev.sum(), sdev.cumsum() / sdev.sum())


@plot_scree.mistake("You drew the variances themselves, as R does. Divide by their total to get shares.")
def variances_not_shares(sdev: ndarray) -> Any:
    return bars_and_curve(sdev**2, np.cumsum(sdev**2))


@plot_scree.mistake("You drew the standard deviations. Square them, and divide by the total of the squares.")
def sdev_not_shares(sdev: ndarray) -> Any:
    return bars_and_curve(sdev, sdev.cumsum())


@plot_scree.mistake("You drew the smallest component first. `sdev` is already in order, with PC1 at the start.")
def smallest_first(sdev: ndarray) -> Any:
    shares = sdev[::-1] ** 2 / np.sum(sdev**2)
    return bars_and_curve(shares, shares.cumsum())


@plot_scree.mistake("Your curve shows what is still unexplained. The cumulative share rises, and ends at 1.")
def what_is_left(sdev: ndarray) -> Any:
    shares = sdev**2 / np.sum(sdev**2)
    return bars_and_curve(shares, 1 - shares.cumsum())


@plot_scree.mistake("Label both axes, so that a reader can tell shares from variances.")
def no_labels(sdev: ndarray) -> Any:
    ax = bars_and_curve(sdev**2 / np.sum(sdev**2), np.cumsum(sdev**2) / np.sum(sdev**2))
    ax.set(xlabel="", ylabel="")
    return ax


@plot_scree.mistake("You divided the variances by the total of the standard deviations. Divide by their own total.")
def over_the_total_sdev(sdev: ndarray) -> Any:
    return bars_and_curve(sdev**2 / sdev.sum(), np.cumsum(sdev**2 / sdev.sum()))


@plot_scree.mistake("You added the standard deviations, then squared. Square first, then add: `(sdev**2).sum()`.")
def over_the_squared_total(sdev: ndarray) -> Any:
    return bars_and_curve(sdev**2 / sdev.sum() ** 2, np.cumsum(sdev**2) / np.sum(sdev**2))


@plot_scree.mistake("You divided the standard deviations by the total variance. Square them too.")
def only_the_total_squared(sdev: ndarray) -> Any:
    return bars_and_curve(sdev / np.sum(sdev**2), np.cumsum(sdev / np.sum(sdev**2)))


@plot_scree.mistake("You divided by the largest variance. A share is a part of the total.")
def over_the_largest(sdev: ndarray) -> Any:
    return bars_and_curve(sdev**2 / sdev[0] ** 2, np.cumsum(sdev**2 / sdev[0] ** 2))


@plot_scree.mistake("You divided by the number of components, which is the total only for standardised data.")
def over_their_number(sdev: ndarray) -> Any:
    return bars_and_curve(sdev**2 / len(sdev), np.cumsum(sdev**2 / len(sdev)))


@plot_scree.mistake("Your running total adds up the standard deviations. Add up the shares of the variance.")
def total_of_sdev(sdev: ndarray) -> Any:
    return bars_and_curve(sdev**2 / np.sum(sdev**2), sdev.cumsum() / sdev.sum())


@plot_scree.mistake("Your running total adds up the variances themselves. Add up their shares, to end at 1.")
def total_of_variances(sdev: ndarray) -> Any:
    return bars_and_curve(sdev**2 / np.sum(sdev**2), np.cumsum(sdev**2))


@plot_scree.mistake("Your running total starts with the smallest component. Start with PC1.")
def total_from_the_smallest(sdev: ndarray) -> Any:
    return bars_and_curve(sdev**2 / np.sum(sdev**2), np.cumsum(sdev[::-1] ** 2) / np.sum(sdev**2))
