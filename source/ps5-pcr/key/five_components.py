"""Read one component's own R² off summary(pcr)."""

import numpy as np

from helpers import pcr
from helpers.datasets import cloud
from helpers.questions import Draw, Numbers, Question, problem, tex

from .sections import ADDING, ONE_CALL


@problem
def five_components(draw: Draw) -> list[Question]:
    parts = draw.given("ore_parts", [12, 6, 41, 9, 3], lambda: [draw.whole(2, 45) for _ in range(5)])
    draw.require(50 < sum(parts) < 95)
    asked = draw.given("ore_component", 3, lambda: draw.whole(2, 4))
    columns = cloud(np.eye(6), 40, seed=draw.whole(1, 10**6))
    table = (columns.iloc[:, :5] * np.cumprod([9, *(draw.whole(45, 80) / 100 for _ in range(4))])).round(1)
    table["copper"] = (columns @ np.sqrt([*parts, 100 - sum(parts)])).round(1)
    fit = pcr("copper ~ .", table)
    draw.printout("ore_summary", {"summary(fit)": fit.summary()})
    of_x = np.asarray(fit.explvar()) / 100
    of_y = np.array([np.corrcoef(fit.scores[name], table["copper"])[0, 1] ** 2 for name in fit.scores])
    totals, at = of_y.cumsum().round(4), asked - 1
    own = Numbers("own_r_squared", totals[at] - totals[at - 1], "R²", see=ONE_CALL)
    own.mistake(
        "cumulative",
        totals[at],
        "This is the R² of all the components up to that one. The table gives running totals.",
        ADDING,
    )
    own.mistake(
        "row_x", of_x[at], "This is the component's share of the predictors, from row X. Use the response's row."
    )
    own.mistake(
        "row_x_cumulative",
        of_x[:asked].sum(),
        "Row X says how much of the predictors the components hold together. An R² is about the response.",
    )
    own.mistake("next", of_y[at + 1], "This is what the next component adds. Subtract the column before, not after.")
    own.worked(
        "The response's row gives the R² of the first components together, in per cent. The scores are uncorrelated, "
        "so each component adds its own R².",
        f"So PC{asked} alone has ${tex(totals[at], 4)} - {tex(totals[at - 1], 4)} = {tex(own.right, 4)}$.",
    )
    return [own]
