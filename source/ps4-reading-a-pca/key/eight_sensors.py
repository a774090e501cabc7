"""Read two rules off a scree plot."""

import numpy as np

from helpers.questions import Draw, Numbers, Question, listed, problem, tex

from .sections import CHOOSING


def _shares(draw: Draw) -> list[float]:
    """Eight falling percentages with one decimal, which add up to 100."""
    sizes = np.cumprod([1, *(draw.whole(35, 95) / 100 for _ in range(7))])
    tenths = [int(1000 * size / sizes.sum() + 1e-6) for size in sizes[1:]]
    return [each / 10 for each in (1000 - sum(tenths), *tenths)]


@problem
def eight_sensors(draw: Draw) -> list[Question]:
    standard = [41.2, 22.5, 10.4, 9.1, 6.8, 4.9, 3.3, 1.8]
    shares = np.array(draw.given("sensor_shares", standard, lambda: _shares(draw)))
    threshold = draw.given("sensor_threshold", 80, lambda: draw.pick([70, 80, 90]))
    draw.require(shares[-1] >= 1.2)
    totals = shares.cumsum().round(1)
    needed, kaiser = int((totals < threshold).sum()) + 1, int((shares > 12.5).sum())
    draw.figure(
        "sensor_scree",
        "scree",
        shares=shares,
        alt=f"Scree plot. From component 1 to 8, the bars show {listed(shares)} per cent of the variance.",
    )
    counts = Numbers("scree_counts", [needed, kaiser], "two counts", see=CHOOSING)
    counts.margin("the nearest running total's distance from the threshold", abs(totals - threshold).min(), 1)
    counts.margin("the nearest bar's distance from the average", abs(shares - 12.5).min(), 1)
    counts.mistake(
        "stops_short",
        [needed - 1, kaiser],
        "Your components for the threshold hold less than it asks for. Keep also the one that takes the total past it.",
    )
    counts.mistake(
        "above_one_per_cent",
        [needed, 8],
        "For Kaiser's rule you compared the bars with 1. They show percentages, not variances: what is an average bar?",
    )
    counts.mistake("swapped", [kaiser, needed], "Both counts are right, but the threshold's comes first.")
    counts.worked(
        "The bars are each component's own share. Add them up for the threshold, and compare them with the average "
        "bar for Kaiser's rule.",
        f"The running totals are ${tex(totals)}$. It takes {needed} components to reach {threshold}%.",
        f"A variance of 1 is one eighth of the total, or 12.5%. The number of bars above that is {kaiser}.",
    )
    return [counts]
