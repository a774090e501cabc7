"""The scree plot: each component's share of the variance, and the running total."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from helpers.plots.canvas import RULE, axes, count_axis
from helpers.plots.components import PlottedComponents, percent, require
from helpers.plots.style import BLUE, GREY, INK, VERMILION
from helpers.stats.inputs import explains_r_arguments, whole_number

VALUES_PRINTED = 8
PAST_THE_KEPT = 10


@explains_r_arguments
def screeplot(
    fit: Any,
    ncomp: int | None = None,
    *,
    cumulative: bool = True,
    threshold: float | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Plot the per cent of the total variance that each component explains.

    Args:
        fit: The result of `prcomp`, `pcr` or `plsr`.
        ncomp: Show only this many components. The shares are still of the whole variance.
        cumulative: Also draw the running total.
        threshold: A percentage, such as 80, to mark with a level line.
        ax: The matplotlib Axes to draw on. By default, a new figure is made.

    Returns:
        The Axes.

    >>> from helpers import datasets, prcomp
    >>> ax = screeplot(prcomp(datasets.load_usarrests(), scale=True), threshold=80)
    """
    shares = PlottedComponents.of(fit).explained
    if threshold is not None and not (isinstance(threshold, int | float | np.number) and 1 < threshold <= 100):
        raise ValueError(f"threshold is a percentage above 1 and up to 100, such as 80; got {threshold!r}.")
    if ncomp is not None:
        shares = shares[: whole_number(ncomp, "ncomp", 1, len(shares))]
    numbers = np.arange(1, len(shares) + 1)
    ax = axes(ax)
    bars = ax.bar(numbers, shares, width=0.7, color=BLUE, label="Each component")
    handles: list[Any] = [bars]
    if len(shares) <= VALUES_PRINTED:
        _print_shares(ax, shares, cumulative)
    if cumulative:
        size = 5 if len(shares) <= 25 else 2.5
        handles += ax.plot(numbers, shares.cumsum(), "o-", color=VERMILION, markersize=size, label="Cumulative")
        ax.set_ylim(0, 108)
    else:
        ax.margins(y=0.1)
    if threshold is not None:
        handles.append(ax.axhline(threshold, color=GREY, linestyle="--", linewidth=1, label=f"{threshold:g}%"))
    if len(handles) > 1:
        ax.legend(handles=handles, loc="best" if not cumulative or shares.sum() < 70 else "center right", frameon=False)
    count_axis(ax, "Component")
    ax.set(ylabel="Variance explained (%)", xlim=(0.4, len(shares) + 0.6))
    return ax


def parallelplot(analysis: Any, *, ax: Axes | None = None) -> Axes:
    """Plot each component's variance beside the variance that shuffled columns give by chance.

    Args:
        analysis: The result of `parallel_analysis`.
        ax: The matplotlib Axes to draw on. By default, a new figure is made.

    Returns:
        The Axes.

    >>> from helpers import datasets, parallel_analysis
    >>> ax = parallelplot(parallel_analysis(datasets.load_usarrests(), seed=1))
    """
    require(analysis, "variances", "parallel_analysis")
    variances = analysis.variances.head(analysis.ncomp + PAST_THE_KEPT)
    numbers = np.arange(1, len(variances) + 1)
    ax = axes(ax)
    kept = numbers <= analysis.ncomp
    for chosen, colour, label in [(kept, BLUE, "Kept"), (~kept, RULE, "Not kept")]:
        if chosen.any():
            ax.bar(numbers[chosen], variances["observed"][chosen], width=0.7, color=colour, label=label)
    chance = f"Shuffled columns stay below this {100 * analysis.level:g}% of the time"
    ax.plot(numbers, variances["limit"], "o-", color=VERMILION, label=chance)
    ax.legend(frameon=False)
    count_axis(ax, "Component")
    ax.margins(y=0.15)
    ax.set(ylabel="Variance", xlim=(0.4, len(numbers) + 0.6))
    return ax


def _print_shares(ax: Axes, shares: np.ndarray, cumulative: bool) -> None:
    for number, share in enumerate(shares, start=1):
        # The running total starts at the top of the first bar, so that bar's figure goes inside it.
        inside = cumulative and number == 1 and share > 10
        look: dict[str, Any] = {"va": "top", "color": "white"} if inside else {"va": "bottom", "color": INK}
        text, shift = percent(share).replace("under ", "<"), (0, -6 if inside else 3)
        ax.annotate(text, (number, share), shift, textcoords="offset points", ha="center", fontsize=8, **look)
