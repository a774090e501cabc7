import numpy as np

from helpers.questions import Draw, Numbers, Question, problem, tex

from .sections import EXPLAINED, LENGTH

# Orthogonal to each other, and each of length 3.
DIRECTIONS = np.array([[1, 2, 2], [2, 1, -2], [2, -2, 1]])


@problem
def one_component_of_three(draw: Draw) -> list[Question]:
    named, other, _ = draw.shuffled(DIRECTIONS * [1, draw.sign(), draw.sign()])

    def covariance(rest: int, along_named: int, along_other: int) -> np.ndarray:
        return rest * np.eye(3, dtype=int) + along_named * np.outer(named, named) + along_other * np.outer(other, other)

    S = draw.given(
        "three_S", covariance(2, 1, 3), lambda: covariance(draw.whole(1, 9), *draw.shuffled([1, 2, 3, 4])[:2])
    )
    draw.show(three_direction=named)
    value, total = named @ S @ named // 9, np.trace(S)
    question = Numbers("three_share", value / total, "proportion", see=EXPLAINED, within=0.005)
    question.step("eigenvalue", value, "the component's variance")
    question.mistake("not_unit", 9 * value / total, "This uses vᵀSv for a vector of length 3, not 1.", LENGTH)
    question.mistake("length_once", 3 * value / total, "vᵀSv was divided by the length, not by its square.", LENGTH)
    question.rare_mistake("all_entries", value / S.sum(), "The total variance is the sum of the diagonal alone.")
    question.worked(
        rf"$\mathbf S$ times ${tex(named)}$ is ${tex(S @ named)}$, which is {value} times that vector. "
        f"So the component's variance is {value}.",
        f"The total variance is the trace, {total}, and the proportion is ${value} / {total}$.",
    )
    return [question]
