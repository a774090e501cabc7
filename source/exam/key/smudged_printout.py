import numpy as np

from helpers.questions import Draw, Numbers, Question, dot, factor, problem, tex
from helpers.questions.eigen import eigenpairs

from .r_output import printed, r_matrix
from .sections import LATER, LENGTH, PRCOMP, STANDARDISE

VARIABLES, SMUDGE = ["sugar", "acidity", "weight"], "#####"


def hidden_sdev(sdev: np.ndarray) -> Numbers:
    variance = 3 - sdev[0] ** 2 - sdev[2] ** 2
    question = Numbers("apple_sdev", np.sqrt(variance), "standard deviation", see=STANDARDISE, within=0.01)
    question.step("variance", variance, "the variance of PC2")
    question.mistake("sdev_added", 3 - sdev[0] - sdev[2], "The variances add up to 3, not the standard deviations.")
    question.worked(
        "With `scale = TRUE` each of the three variables has variance 1, so the components' variances add up to 3.",
        f"That of PC2 is $3 - {tex(sdev[0])}^2 - {tex(sdev[2])}^2 = {tex(variance, 3)}$. Take its square root.",
    )
    return question


def hidden_loading(rotation: np.ndarray, hidden: int) -> Numbers:
    right, others = rotation[hidden, 1], np.delete(rotation, hidden, axis=0)
    square, product = 1 - others[:, 1] @ others[:, 1], others[:, 0] @ others[:, 1]
    question = Numbers("apple_loading", right, "loading", see=PRCOMP, within=0.01)
    question.mistake("sign", -right, "The size is right. The sign must make PC2 orthogonal to PC1.", LATER)
    question.step("square", square, "the square of the loading")
    question.rare_mistake("sum_of_one", 1 - others[:, 1].sum(), "The squares add up to 1, not the loadings.", LENGTH)
    question.margin("the size of the hidden loading", abs(right), 0.25)
    question.worked(
        f"The column has length 1, so the loading's square is "
        f"$1 - {factor(others[0, 1])}^2 - {factor(others[1, 1])}^2 = {tex(square, 3)}$.",
        f"PC2 is orthogonal to PC1. The other two products add up to ${dot(others[:, 0], others[:, 1])} = "
        f"{tex(product, 3)}$, so the loading times ${tex(rotation[hidden, 0])}$ is ${tex(-product, 3)}$. "
        "This step alone also gives the whole answer.",
    )
    return question


@problem
def smudged_printout(draw: Draw) -> list[Question]:
    def correlations() -> tuple[float, ...]:
        return -draw.whole(55, 80) / 100, draw.whole(30, 55) / 100, -draw.whole(10, 35) / 100

    first, second, third = draw.given("apple_correlations", (-0.7, 0.45, -0.2), correlations)
    values, vectors = eigenpairs(np.array([[1, first, second], [first, 1, third], [second, third, 1]]))
    vectors = vectors * np.sign(vectors[2]) * [draw.sign() for _ in range(3)]
    sdev, rotation = printed(np.sqrt(values), 3), printed(vectors, 3)
    # R would print fewer decimals if all the numbers of a column ended in 0.
    draw.require(not any(text.endswith("0") for text in (sdev[0], *rotation[0])))
    hidden = draw.pick([1, 2])
    questions = [hidden_sdev(sdev.astype(float)), hidden_loading(rotation.astype(float), hidden)]
    sdev[1] = rotation[hidden, 1] = SMUDGE
    session = {
        "pca <- prcomp(apples, scale = TRUE)": "",
        "round(pca$sdev, 3)": f"[1] {' '.join(sdev)}",
        "round(pca$rotation, 3)": r_matrix(rotation, VARIABLES, ["PC1", "PC2", "PC3"]),
    }
    draw.printout("apple_output", session)
    draw.show(apple_hidden=VARIABLES[hidden])
    return questions
