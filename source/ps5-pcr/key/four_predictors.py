"""Read summary(lm) together with the variance inflation factors."""

import numpy as np

from helpers import lm, vif
from helpers.datasets import cloud
from helpers.questions import Choice, Draw, Question, problem, tex

from .sections import INFLATION

NAMES, ROWS = ["light", "salt", "oxygen", "warmth"], 30


@problem
def four_predictors(draw: Draw) -> list[Question]:
    seed = draw.given("algae_seed", 1, lambda: draw.whole(2, 10**6))
    one, other, idle, useful = draw.shuffled(["light", "warmth", "salt", "oxygen"])
    together = draw.whole(975, 994) / 1000
    covariance = np.eye(5)
    covariance[0, 1] = covariance[1, 0] = together
    covariance[2, 3] = covariance[3, 2] = draw.whole(10, 30) / 100
    columns = cloud(covariance, ROWS, seed=seed).to_numpy()
    # The last column is the noise. It is uncorrelated with the rest, so the fit gives about these t values.
    t_values = np.array([draw.whole(90, 130), draw.whole(20, 50), draw.whole(60, 100) * draw.sign(), 400]) / 100
    slopes = t_values * np.sqrt(np.diag(np.linalg.inv(covariance))[:4] / (ROWS - 5))
    table = dict(zip((one, other, idle, useful), (10 + 2 * columns[:, :4]).round(1).T, strict=True))
    table = {name: table[name] for name in NAMES} | {"algae": (150 + 12 * columns @ [*slopes, 1]).round()}
    fit = lm(f"algae ~ {' + '.join(NAMES)}", table)
    factors = vif(fit)
    inflation = "\n".join("".join(f"{each:>8}" for each in line) for line in (NAMES, [tex(f, 2) for f in factors]))
    draw.printout("algae_summary", {"summary(fit)": fit.summary(), "vif(fit)": inflation})
    choice = Choice(
        "not_collinearity",
        "a",
        see=INFLATION,
        wrong={
            "b": "This predictor has a very large p-value, but look at its VIF. Collinearity has made its standard "
            "error several times larger, so it may well matter.",
            "c": "A large VIF is the sign of collinearity, so this is a p-value that collinearity can explain. Look "
            "for a large p-value beside a VIF near 1.",
            "d": "This predictor has a VIF near 1, but its p-value is small. The stars mark small p-values.",
        },
    )
    p_values = fit.summary().coefficients["Pr(>|t|)"]
    choice.margin("the lowest of the three large p-values", p_values[[one, other, idle]].min(), 0.15)
    choice.margin("the small p-value's distance below 0.05", 0.05 - p_values[useful], 0.045)
    choice.margin("the lower of the two large VIFs", min(factors[one], factors[other]), 15)
    choice.margin("the distance of the two small VIFs below 2", 2 - max(factors[idle], factors[useful]), 0.7)
    draw.options(choice, a=f"`{idle}`", b=f"`{other}`", c=f"`{one}`", d=f"`{useful}`")
    choice.worked(
        f"Three p-values are large: those of `{one}`, `{other}` and `{idle}`. Collinearity multiplies a standard error "
        "by the root of the VIF.",
        f"That factor is about {tex(np.sqrt(factors[one]), 0)} for the first two. For `{idle}` it is "
        f"{tex(np.sqrt(factors[idle]), 2)}, so its p-value is large for another reason: **{choice.right}**.",
    )
    return [choice]
