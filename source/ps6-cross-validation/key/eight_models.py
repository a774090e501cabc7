import numpy as np
import pandas as pd
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, problem, tex
from helpers.reference.validation import bars_below_the_lowest

from .sections import RULE


@problem
def eight_models(draw: Draw) -> list[Question]:
    def falling_to_a_floor() -> ndarray:
        """In tenths above the lowest point. A bar is 4 to 7 long, so it clearly reaches that level or clearly not."""
        chosen = draw.whole(1, 4)
        best, floor = draw.whole(chosen + 2, 6), draw.whole(40, 60)
        short, long = floor // 10 - 1, floor // 9 + 2
        above = [draw.whole(long, long + 4) for _ in range(8)]
        above[chosen], above[best], above[best + 1] = draw.whole(2, short), 0, draw.whole(1, short)
        for k in reversed(range(chosen - 1)):
            above[k] = above[k + 1] + draw.whole(8, 20)
        return (floor + np.array(above)) / 10

    rmsep = draw.given("curve", np.array([9.0, 6.0, 4.7, 4.3, 4.6, 4.0, 4.2, 4.9]), falling_to_a_floor)
    # Held-out residuals have a mean near zero, so their spread is a little below their root mean square.
    sd = rmsep - draw.given("gaps", np.tile([0.1, 0.2], 4), lambda: np.array(draw.shuffled([0.1, 0.2] * 4)))
    se, best = sd / 10, rmsep.argmin()
    draw.require(np.abs(rmsep - se - rmsep.min()).min() > 0.05)
    passing = bars_below_the_lowest(rmsep, se)
    rows = pd.Index(["RMSEP", "Standard deviation of the held-out residuals"], name="Components")
    draw.show(curve=tex(pd.DataFrame([rmsep, sd], rows), 1))

    chosen = passing[0]
    chosen_by_hand = Numbers("chosen_by_hand", chosen, "number of components", see=RULE)
    chosen_by_hand.mistake(
        "lowest",
        best,
        "That model has the lowest RMSEP, but the bar of a simpler one dips below it. A bar is the standard "
        "deviation over √N, not over N. Try every model from the left, also beyond one that fails.",
    )
    chosen_by_hand.mistake(
        "backwards", passing[-1], "That is the largest model that passes. The rule takes the fewest components."
    )
    chosen_by_hand.mistake(
        "standard_deviation",
        bars_below_the_lowest(rmsep, sd)[0],
        "That model passes if the bars are the standard deviations, but not if they are the standard "
        "errors. Divide by √N to get those.",
    )
    chosen_by_hand.mistake(
        "counted_from_1",
        chosen + 1,
        "That is one more than the rule chooses. Take the first model whose bar dips below the lowest "
        "RMSEP, and go by the headings, which start at 0.",
    )
    chosen_by_hand.rare_mistake(
        "standard_deviation_from_1",
        1,
        "That model passes if the bars are the standard deviations, but not if they are the standard errors. "
        "Divide by √N, and compare the foot of each bar with the lowest RMSEP of all.",
    )
    if chosen > 2:
        chosen_by_hand.rare_mistake(
            "bar_too_short",
            chosen - 1,
            "That model's bar stops short of the lowest RMSEP. It reaches down by one standard error, "
            "and must dip below the lowest point itself, not just meet that point's bar.",
        )

    chosen_by_hand.worked(
        r"Divide each standard deviation by $\sqrt{100} = 10$ to get the standard error.",
        f"The lowest RMSEP is {tex(rmsep[best], 1)}, with {best} components. From the left, find the foot of each bar.",
        *(
            f"With {k}: ${tex(rmsep[k], 1)} - {tex(se[k], 2)} = {tex(rmsep[k] - se[k], 2)}$, "
            f"{'below' if k == chosen else 'above'} {tex(rmsep[best], 1)}."
            for k in range(chosen + 1)
        ),
        f"That is the first bar to dip below the lowest RMSEP, so the rule chooses {chosen}.",
    )
    return [chosen_by_hand]
