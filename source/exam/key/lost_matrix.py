import numpy as np

from helpers.questions import Draw, Numbers, Question, problem, tex

from .sections import LATER


@problem
def lost_matrix(draw: Draw) -> list[Question]:
    def variances() -> tuple[int, int]:
        smaller = draw.whole(2, 15)
        return smaller + 5 * draw.whole(2, 10), smaller

    values = np.array(draw.given("lost_variances", (30, 5), variances))
    first = draw.given("lost_loading", (0.8, -0.6), lambda: np.multiply(draw.shuffled([0.6, 0.8]), [1, draw.sign()]))
    draw.show(lost_larger=values[0], lost_smaller=values[1])
    second = (-first[1], first[0])
    along_first, along_second = np.outer(first, first), np.outer(second, second)

    def rebuilt(larger: float, smaller: float) -> np.ndarray:
        return larger * along_first + smaller * along_second

    S = rebuilt(*values)
    question = Numbers("lost_S", S, "covariance matrix", see=LATER, within=0.05)
    question.mistake("of_scores", np.diag(values), "This is the covariance matrix of the scores.")
    question.mistake("pc1_only", rebuilt(values[0], 0), "The term of PC2 is missing.")
    question.mistake("transposed", S * [[1, -1], [-1, 1]], "The loading vectors were taken as the rows of V.")
    question.mistake("swapped", rebuilt(*values[::-1]), "Each variance went with the other loading vector.")
    question.worked(
        rf"PC2 is orthogonal to PC1 and has length 1, so $\mathbf v_2 = \pm {tex(second)}$.",
        r"$\mathbf S = \lambda_1 \mathbf v_1 \mathbf v_1^\top + \lambda_2 \mathbf v_2 \mathbf v_2^\top = "
        f"{values[0]} {tex(along_first)} + {values[1]} {tex(along_second)}$.",
    )
    return [question]
