"""Tell from summary(prcomp) whether the variables were standardised."""

import numpy as np

from helpers import prcomp
from helpers.datasets import cloud
from helpers.questions import Choice, Draw, Question, problem, tex

from .sections import STANDARDISE


@problem
def five_measurements(draw: Draw) -> list[Question]:
    seed = draw.given("leaf_seed", 1, lambda: draw.whole(2, 10**6))
    is_scaled, spread = draw.pick([False, True]), draw.pick([1.3, 0.75, 0.8, 1.2, 1.4])
    shared = np.array([draw.whole(45, 95) / 100 for _ in range(5)])
    correlations = np.outer(shared, shared) + np.diag(1 - shared**2)
    fit = prcomp(cloud(spread**2 * correlations, 40, seed=seed).round(1), scale=is_scaled)
    draw.printout("leaf_summary", {"summary(pca)": fit.summary()})
    total = float(np.square(fit.sdev).sum())
    squares = "Square the standard deviations and add them up; do not add them as they stand. "
    wrong = {
        "a": squares + "Five standardised variables have a total variance of 5, and these components do not.",
        "b": squares + "These components have the total variance of five standardised variables.",
        "c": "Standardising gives each variable a standard deviation of 1, not each component. A PCA moves variance "
        "into the first components and out of the last.",
        "d": "The proportions of all the components add up to 1 in every PCA, standardised or not.",
    }
    right = "a" if is_scaled else "b"
    del wrong[right]
    choice = Choice("was_standardised", right, see=STANDARDISE, wrong=wrong)
    if not is_scaled:
        choice.margin("the total variance's distance from 5", abs(total - 5), 1)
    draw.options(
        choice,
        a="Very likely: the total variance is what five standardised variables have.",
        b="No: the total variance is not what five standardised variables have.",
        c="No: the standard deviations in the first row are not all 1.",
        d="Yes: the last cumulative proportion is 1.",
    )
    choice.worked(
        "A PCA keeps the total variance, and five standardised variables have a total of 5.",
        f"The squares of the standard deviations add up to {tex(total, 2)}. So the answer is **{choice.right}**.",
    )
    return [choice]
