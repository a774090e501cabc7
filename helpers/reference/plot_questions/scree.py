"""The scree plot."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.checks import READY_MADE, Check
from helpers.checks.figures import Drawing
from helpers.reference.plots import Plot

SCREE = (4, "The scree plot")
ROUNDING = 0.006  # The eye forgives this much in a share or a loading.


def sdevs(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {
        "7 components": (np.sort(rng.uniform(1.5, 9, 7))[::-1],),
        "5 whole numbers, two of them equal": (np.array([7, 4, 4, 2, 1]),),
    }


def bars_and_curve(bars: ndarray, curve: ndarray) -> Any:
    _, ax = plt.subplots()
    ax.bar(np.arange(1, len(bars) + 1), bars)
    ax.plot(np.arange(1, len(curve) + 1), curve, "o-")
    ax.set(xlabel="component", ylabel="proportion of variance")
    return ax


@Plot(cases=sdevs, see=SCREE, ban=READY_MADE)
def plot_scree(sdev: ndarray) -> Any:
    shares = sdev**2 / np.sum(sdev**2)
    return bars_and_curve(shares, shares.cumsum())


def shows(got: Drawing, heights: ndarray) -> bool:
    return any(got.passes_through(whole * heights, whole * ROUNDING) for whole in (1, 100))


def wrong_shares(sdev: ndarray) -> dict[str, ndarray]:
    return {
        "shares_of_sdev": sdev / sdev.sum(),
        "variances_not_shares": sdev**2,
        "sdev_not_shares": sdev,
        "smallest_first": sdev[::-1] ** 2 / np.sum(sdev**2),
    }


@plot_scree.rule("shares")
def shares_of_the_variance(check: Check, got: Drawing, expected: Drawing, sdev: ndarray) -> None:
    if shows(got, sdev**2 / np.sum(sdev**2)):
        return
    for mistake, heights in wrong_shares(sdev).items():
        plot_scree.blame(mistake, shows(got, heights))
    check.that(False, "Your figure does not show each component's share of the total variance, from PC1 on the left.")


@plot_scree.rule("cumulative")
def running_total(check: Check, got: Drawing, expected: Drawing, sdev: ndarray) -> None:
    shares = sdev**2 / np.sum(sdev**2)
    own = [heights for heights in wrong_shares(sdev).values() if shows(got, heights)]
    if any(shows(got, heights.cumsum()) for heights in [shares, shares.round(2), *own]):
        return
    plot_scree.blame("what_is_left", shows(got, 1 - shares.cumsum()))
    check.that(False, "Your figure does not show the running total of the shares, ending at 1 or 100%.")


@plot_scree.rule("labels")
def labelled_axes(check: Check, got: Drawing, expected: Drawing, sdev: ndarray) -> None:
    check.that(len(np.unique(got.points[:, 0])) >= len(sdev), "Your figure does not show every component.")
    plot_scree.blame("no_labels", not (got.xlabel and got.ylabel))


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
