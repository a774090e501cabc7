import numpy as np

from helpers.questions import Draw, Numbers, Question, factor, problem, tex
from helpers.questions.eigen import eigenvalue_steps, pencil_covariance, unit, whole_eigenpairs

from .sections import EXPLAINED, LATER, LENGTH, RECONSTRUCTION, WORKED


def extreme_variances(S: np.ndarray) -> Numbers:
    values = whole_eigenpairs(S)[0]
    question = Numbers("index_variances", values, "variances", see=WORKED, within=0.05)
    question.mistake("diagonal", np.sort(np.diag(S))[::-1], "These are the variances of the variables themselves.")
    question.mistake("sdev", np.sqrt(values), "These are standard deviations. The eigenvalues are the variances.")
    question.mistake("shares", values / values.sum(), "These are the shares of the total variance.", EXPLAINED)
    roots = np.array([1, -1]) * np.sqrt((S[0, 0] - S[1, 1]) ** 2 / 4 + S[0, 1])
    question.mistake("not_squared", np.trace(S) / 2 + roots, "The covariance was not squared in the determinant.")
    question.worked(
        "The index is a score along a unit vector, so its variance lies between the two eigenvalues.",
        *eigenvalue_steps(S),
    )
    return question


def steadiest_weights(S: np.ndarray, extremes: Numbers) -> Numbers:
    values, whole = whole_eigenpairs(S)
    first, second = whole.T

    def solved(own: np.ndarray) -> np.ndarray:
        """Use the first row of S − λI, or the second if the first would give the width no weight."""
        return unit([S[0, 1], own[1] - S[0, 0]] if own[1] != S[0, 0] else [own[1] - S[1, 1], S[0, 1]])

    follows = (extremes, solved)
    question = Numbers("index_weights", unit(second), "weights", see=LATER, within=0.01, signs=True, follows=follows)
    question.mistake("of_pc1", unit(first), "This is PC1, which has the largest variance.")
    question.mistake("not_unit", second, "The direction is right, but the squares must add up to 1.", LENGTH)
    question.mistake("swapped", unit(second)[::-1], "The two weights have changed places.")
    question.mistake("sign_lost", abs(unit(second)), "A minus sign was lost in solving the equation.")
    question.worked(
        rf"With $\lambda_2 = {values[1]}$, the first row of $(\mathbf S - \lambda_2 \mathbf I)\, \mathbf v = 0$ is "
        f"${S[0, 0] - values[1]} a + {S[0, 1]} b = 0$, which $(a, b) = {tex(second)}$ solves.",
        rf"Divide by its length, $\sqrt{{{second @ second}}}$.",
    )
    return question


def width_on_pc1(S: np.ndarray, weights: Numbers, mean_height: int, mean_width: int, height: int) -> Numbers:
    (run, rise), taller = whole_eigenpairs(S)[1][:, 0], height - mean_height
    wider = taller * rise / run
    follows = (weights, lambda own: mean_width - taller * own[0] / own[1])
    question = Numbers("shrub_width", mean_width + wider, "width", see=RECONSTRUCTION, within=0.1, follows=follows)
    question.mistake("mean_not_added", wider, "This is the distance from the mean width, which was not added back.")
    question.mistake("not_centred", height * rise / run, "The line goes through the mean, not through (0, 0).")
    question.mistake("on_pc2", mean_width - taller * run / rise, "This shrub lies on the line of PC2.")
    question.mistake(
        "regression", mean_width + taller * S[0, 1] / S[0, 0], "This is on the regression line of width on height."
    )
    question.worked(
        f"PC1 is orthogonal to the weights of PC2, so it points along ${tex([run, rise])}$.",
        rf"The centred height is ${taller}$, so the centred width is "
        rf"${factor(taller)} \cdot {rise} / {run} = {tex(wider)}$. Add the mean width, {mean_width}.",
    )
    return question


@problem
def shrubs(draw: Draw) -> list[Question]:
    S = draw.given("shrub_S", np.array([[11, 6], [6, 20]]), lambda: abs(pencil_covariance(draw)))
    mean_height = draw.given("shrub_mean_height", 60, lambda: draw.whole(50, 70))
    mean_width = draw.given("shrub_mean_width", 40, lambda: draw.whole(30, 45))
    run = whole_eigenpairs(S)[1][0, 0]
    height = draw.given("shrub_height", 63, lambda: mean_height + draw.sign() * run * draw.whole(2, 3))
    extremes = extreme_variances(S)
    weights = steadiest_weights(S, extremes)
    return [extremes, weights, width_on_pc1(S, weights, mean_height, mean_width, height)]
