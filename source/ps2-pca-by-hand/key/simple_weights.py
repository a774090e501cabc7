import numpy as np

from helpers.datasets import load_bodyfat
from helpers.questions import Draw, Numbers, Question, problem, tex
from helpers.reference.components import eigenpairs

from .sections import ALONG, COVARIANCE, IN_NUMPY, LENGTH

BODYFAT_S = load_bodyfat().drop(columns="bodyfat").cov().to_numpy()


@problem
def simple_weights(draw: Draw) -> list[Question]:
    weights = np.array(draw.given("nurse_weights", [1, 1, 1], lambda: [draw.whole(1, 9) for _ in range(3)]))
    draw.require(np.gcd.reduce(weights) == 1)
    draw.show(nurse_plan="weight all three equally" if (weights == 1).all() else "use small whole numbers as weights")
    top, weighted, squares = eigenpairs(BODYFAT_S)[0][0], weights @ BODYFAT_S @ weights, weights @ weights
    along = weighted / squares

    ratio = Numbers("equal_weights", along / top, "ratio", see=ALONG)
    ratio.mistake("not_unit", weighted / top, "No direction can beat PC1. Scale the weights to length 1 first.", LENGTH)
    ratio.mistake(
        "average",
        weighted / weights.sum() ** 2 / top,
        "You made the weights add up to 1, but their squares must. Divide them by their length.",
        LENGTH,
    )
    ratio.mistake(
        "over_the_length",
        weighted / np.sqrt(squares) / top,
        "You divided by the length of the weights once. They stand in vᵀSv twice, so divide by its square.",
        LENGTH,
    )
    ratio.mistake("of_the_total", along / np.trace(BODYFAT_S), "You divided by the total variance, not by that of PC1.")
    ratio.mistake("of_sdev", np.sqrt(along / top), "This is the ratio of the standard deviations. Use the variances.")
    ratio.mistake(
        "over_n",
        along / top * 19 / 20,
        "Your ratio is 19/20 of the expected one, as when the upper variance divides by N and the lower by N − 1.",
        COVARIANCE,
    )
    ratio.mistake(
        "of_the_last",
        along / eigenpairs(BODYFAT_S)[0][-1],
        "You divided by the smallest eigenvalue. `eigh` sorts in ascending order, so that of PC1 comes last.",
        IN_NUMPY,
    )
    ratio.step("variance", along, "the variance along that direction")
    sd = np.sqrt(np.diag(BODYFAT_S))
    R = BODYFAT_S / np.outer(sd, sd)
    along_r, top_r = weights @ R @ weights / squares, eigenpairs(R)[0][0]
    ratio.rare_mistake(
        "standardised",
        along_r / top_r,
        "This is the ratio for the correlation matrix. Do not standardise: use the covariance matrix.",
    )
    ratio.rare_mistake(
        "direction_standardised",
        along_r / top,
        "The variance along the weights comes from the correlation matrix here. Use the covariance matrix, as for PC1.",
    )
    ratio.rare_mistake(
        "pc1_standardised",
        along / top_r,
        "This divides by the variance of the standardised PC1. Use the covariance matrix for both.",
    )
    ratio.rare_mistake(
        "no_covariances",
        weights**2 @ sd**2 / squares / top,
        "This is the ratio with the covariances left out. They enter vᵀSv too.",
    )
    ratio.rare_mistake(
        "over_sdev",
        along / np.sqrt(top),
        "This divides by the standard deviation of PC1. Its variance is the square of that.",
    )
    ratio.worked(
        rf"The covariance matrix of the measurements is $\mathbf S = {tex(BODYFAT_S, 2)}$.",
        rf"With $\mathbf v = {tex(weights)} / \sqrt{{{squares}}}$, which has length 1, "
        rf"$\mathbf v^\top \mathbf S \mathbf v = {tex(weighted, 2)} / {squares} = {tex(along, 2)}$.",
        f"The variance of PC1 is the largest eigenvalue, {tex(top, 2)}. The ratio is {tex(along / top, 3)}.",
    )
    return [ratio]
