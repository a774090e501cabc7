"""Apply the one-standard-error rule to a validation plot."""

import numpy as np

from helpers.questions import Draw, Numbers, Question, listed, problem, tex

from .sections import RULE


def _curve(draw: Draw) -> list[float]:
    """RMSEPs that fall ever more slowly to their lowest point, and then rise."""
    falls = [draw.whole(10, 16)]
    for _ in range(draw.whole(3, 6)):
        falls.insert(0, min(falls[0] + draw.whole(2, 45), 130))
    steps = [-fall for fall in falls]
    steps += [draw.whole(12, 30) for _ in range(9 - len(steps))]
    heights = np.cumsum([0, *steps])
    return ((heights - heights.min() + draw.whole(380, 480)) / 100).tolist()


@problem
def a_validation_curve(draw: Draw) -> list[Question]:
    standard = [7.2, 6, 5.15, 4.6, 4.33, 4.2, 4.36, 4.6, 4.85, 5.1]
    rmsep = np.array(draw.given("sugar_rmsep", standard, lambda: _curve(draw)))
    se = (rmsep / np.sqrt(61)).round(2)
    ends = rmsep - se
    reach = (ends - rmsep.min()).round(2)
    chosen, last = np.flatnonzero(reach < 0)[[0, -1]]
    draw.figure(
        "sugar_curve",
        "validation",
        rmsep=rmsep,
        se=se,
        response="sugar",
        alt=f"Validation plot. For 0 to 9 components the RMSEP is {listed(rmsep)}. The bars reach {listed(se)} up and "
        "down. A dotted line marks the lowest RMSEP.",
    )
    count = Numbers("chosen_from_plot", chosen, "number of components", see=RULE)
    height = np.ptp([*rmsep + se, *rmsep - se])
    count.margin(
        "the gap between a bar's end and the line, in plot heights", abs(reach[: chosen + 1]).min() / height, 0.03
    )
    count.mistake("lowest", rmsep.argmin(), "This model has the lowest RMSEP. The rule looks for a simpler one.")
    count.mistake(
        "counted_points",
        chosen + 1,
        "That is one too many. The first point is the model with no components, so read the number off the axis.",
    )
    count.mistake("one_short", chosen - 1, "This model's bar ends above the dotted line. It must dip below it.")
    count.rare_mistake("largest", last, "This is the largest model whose bar dips below the line. Take the smallest.")
    count.worked(
        "Go from the left, and stop at the first bar that dips below the dotted line.",
        f"The line is at {tex(rmsep.min())}. The bar at {chosen - 1} ends above it, at {tex(ends[chosen - 1])}. "
        f"The bar at {chosen} ends below it, at {tex(ends[chosen])}. So the rule chooses {chosen}.",
    )
    return [count]
