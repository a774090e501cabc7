import numpy as np

from helpers import prcomp
from helpers.questions import Draw, Numbers, Question, problem, tex

from .sections import EXPLAINED

CORRELATIONS = np.array([[1, 0.8, 0.6], [0.8, 1, 0.7], [0.6, 0.7, 1]])


@problem
def third_bone(draw: Draw) -> list[Question]:
    variances = draw.given("bone_variances", (30, 21, 14), lambda: [draw.whole(8, 40) for _ in range(3)])
    # Six rows whose covariance matrix is exactly the one that is wanted.
    half = np.sqrt(5 / 2) * np.linalg.cholesky(CORRELATIONS).T * np.sqrt(variances)
    fit = prcomp(np.vstack([half, -half]))
    draw.printout("bone_output", {"summary(prcomp(bones))": fit.summary()})
    draw.show(skull_variance=variances[0], wing_variance=variances[1])
    sdev, known = np.asarray(fit.sdev), variances[0] + variances[1]
    question = Numbers("leg_variance", variances[2], "variance", see=EXPLAINED, within=0.2)
    question.step("total", sum(variances), "the total variance")
    question.mistake("of_pc3", sdev[2] ** 2, "This is the variance of PC3, which is not the third variable.")
    question.mistake("square_of_sum", sdev.sum() ** 2 - known, "The standard deviations were added before squaring.")
    question.worked(
        "The variances of the variables and those of the components have the same total: "
        f"${' + '.join(f'{tex(each, 3)}^2' for each in sdev)} = {tex(sum(variances), 1)}$.",
        f"Subtract {variances[0]} and {variances[1]}.",
    )
    return [question]
