"""Read lambda_1se off a cross-validation curve."""

import numpy as np

from helpers.questions import Draw, Numbers, Question, listed, problem, tex

from .sections import CHOOSING

LAMBDAS = np.array([0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300])


def _curve(draw: Draw) -> list[float]:
    """Errors that fall to their lowest point, and then rise ever faster."""
    lowest = draw.whole(2, 5)
    left = np.cumsum([draw.whole(4, 9) + 3 * step for step in range(lowest)])[::-1]
    right = np.cumsum([draw.whole(4, 8), *(min(draw.whole(5, 22) * step, 26) for step in range(1, 9 - lowest))])
    return ((np.array([*left, 0, *right]) + draw.whole(100, 180)) / 10).tolist()


@problem
def an_error_curve(draw: Draw) -> list[Question]:
    standard = [14.9, 13.6, 12.6, 12, 12.5, 13.3, 15.4, 17.8, 20.2, 22.4]
    error = np.array(draw.given("rent_errors", standard, lambda: _curve(draw)))
    se = (error * draw.given("rent_spread", 0.19, lambda: draw.whole(10, 24) / 100) + 1e-6).round(1)
    best = error.argmin()
    limit = round(error[best] + se[best], 1)
    smallest, chosen = np.flatnonzero(error <= limit)[[0, -1]]
    draw.require(chosen < len(LAMBDAS) - 1)
    draw.figure(
        "rent_curve",
        "cv",
        lambdas=LAMBDAS,
        error=error,
        se=se,
        alt=f"Cross-validation curve. At λ = {listed(LAMBDAS)} the error is {listed(error)}. The band reaches "
        f"{listed(se)} up and down.",
    )
    lam = Numbers("lambda_from_plot", LAMBDAS[chosen], "λ", see=CHOOSING)
    height = np.ptp([*error + se, *error - se])
    lam.margin("the gap between a point and the limit, in plot heights", abs(error[best:] - limit).min() / height, 0.04)
    lam.margin("the lead of the lowest point, in plot heights", (np.sort(error)[1] - error[best]) / height, 0.025)
    lam.mistake("lambda_min", LAMBDAS[best], "This is `lambda_min`. The rule goes on from there to a simpler model.")
    lam.mistake(
        "smallest",
        LAMBDAS[smallest],
        "This is the smallest λ within the limit. For ridge, the simpler model has the larger λ.",
    )
    lam.mistake(
        "beyond",
        LAMBDAS[chosen + 1],
        "The error at this λ is above the limit. The point itself must lie below the top of the band at the lowest "
        "point; its own band does not count.",
    )
    lam.worked(
        "Find the lowest point, and go up to the top of the band there. Follow that level to the right.",
        f"The limit is ${tex(error[best])} + {tex(se[best])} = {tex(limit)}$. The last point below it is at "
        f"λ = {tex(LAMBDAS[chosen])}, with an error of {tex(error[chosen])}.",
    )
    return [lam]
