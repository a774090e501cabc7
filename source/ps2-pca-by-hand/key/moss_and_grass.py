import numpy as np
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, dot, factor, problem, tex
from helpers.questions.eigen import eigenvalue_steps, eigenvector_steps, pencil_covariance, whole_eigenpairs
from helpers.reference.components import unit

from .sections import ALONG, EXPLAINED, LENGTH, SCORES, SIGNS, WORKED
from .shared import ON_PAPER, PLUS_MINUS, with_covariance_added, with_unsquared_covariance


def ask_diagonal_variance(S: ndarray, values: ndarray) -> Numbers:
    diagonal_variance = Numbers("diagonal_variance", unit([1, 1]) @ S @ unit([1, 1]), "variance", see=ALONG)
    diagonal_variance.mistake(
        "not_unit", S.sum(), "That is vᵀSv for v = (1, 1), which has length √2. Scale v to length 1 first.", LENGTH
    )
    diagonal_variance.mistake(
        "covariance_once", (np.trace(S) + S[0, 1]) / 2, "You counted the covariance once. It stands in S twice."
    )
    diagonal_variance.mistake(
        "no_covariance", np.trace(S) / 2, "You averaged the two variances. The covariance also enters vᵀSv."
    )
    diagonal_variance.mistake(
        "total", np.trace(S), "This is the total variance, the trace of S. Along one line it is vᵀSv."
    )
    diagonal_variance.mistake(
        "halves", S.sum() / 4, "Loadings of 1/2 add up to 1, but their squares must: use 1/√2.", LENGTH
    )
    diagonal_variance.mistake(
        "sign_dropped",
        (np.trace(S) - 2 * S[0, 1]) / 2,
        "The covariance has the wrong sign in your sum, which gives the variance along (1, −1).",
    )
    diagonal_variance.mistake(
        "over_the_length",
        S.sum() / np.sqrt(2),
        "You divided by the length √2 once. v stands in vᵀSv twice, so divide by its square.",
        LENGTH,
    )
    diagonal_variance.rare_mistake(
        "of_pc1",
        values[0],
        "This is the variance of PC1, the largest along any line. Along the line that is asked for it is vᵀSv.",
    )
    diagonal_variance.rare_mistake(
        "length_of_sv",
        np.linalg.norm(S @ unit([1, 1])),
        "This is the length of Sv. For the variance, take the dot product of Sv with v.",
    )

    (a, b), (_, d) = S
    diagonal_variance.worked(
        r"Scale the direction to length 1: $\mathbf v = (1, 1) / \sqrt 2$.",
        rf"The variance along it is $\mathbf v^\top \mathbf S \mathbf v = "
        rf"({a} + 2 \cdot {factor(b)} + {d}) / 2 = {tex(S.sum() / 2)}$.",
    )
    return diagonal_variance


def ask_variances_a(S: ndarray, values: ndarray) -> Numbers:
    variances_a = Numbers("variances_a", values, "variances", see=WORKED, ban=ON_PAPER)
    variances_a.mistake("ascending", values[::-1], "These are the right eigenvalues, but PC1 has the larger one.")
    variances_a.mistake(
        "sdev", np.sqrt(values), "These are standard deviations. The eigenvalues themselves are the variances."
    )
    variances_a.mistake(
        "diagonal",
        np.sort(np.diag(S))[::-1],
        "These are the variances of the two variables. Those of the components solve det(S − λₘI) = 0.",
    )
    variances_a.mistake(
        "diagonal_ascending",
        np.sort(np.diag(S)),
        "You copied the diagonal of S. The variances of the components solve det(S − λₘI) = 0.",
    )
    variances_a.mistake(
        "covariance_not_squared",
        with_unsquared_covariance(S),
        "Your determinant subtracts the covariance itself. It stands in S twice, so subtract its square.",
    )
    variances_a.mistake(
        "shares", values / values.sum(), "These are the components' shares. Give their variances.", EXPLAINED
    )
    trace = np.trace(S)
    variances_a.rare_mistake(
        "not_halved",
        2 * values,
        "These are twice the eigenvalues, as the quadratic formula gives without its division by 2. The "
        "variances must add up to the trace of S, the sum of its diagonal.",
    )
    variances_a.rare_mistake(
        "only_root_halved",
        values + trace / 2,
        "This is what the quadratic formula gives if only the root is divided by 2. Divide the whole numerator.",
    )
    variances_a.rare_mistake(
        "root_not_halved",
        trace / 2 + np.ptp(values) * PLUS_MINUS,
        "This is what the quadratic formula gives if the root is not divided by 2. Divide the whole numerator.",
    )
    variances_a.rare_mistake(
        "four_forgotten",
        (trace + np.sqrt(trace**2 - values.prod()) * PLUS_MINUS) / 2,
        "This is what the quadratic formula gives with b² − ac under the root. It needs b² − 4ac.",
    )
    variances_a.rare_mistake(
        "covariance_added",
        with_covariance_added(S),
        "These are the roots if the determinant adds the squared covariance. Subtract it, whatever the "
        "covariance's sign.",
    )
    variances_a.rare_mistake(
        "as_if_equal_variances",
        trace / 2 + abs(S[0, 1]) * PLUS_MINUS,
        "This is the average variance ± the covariance, which works only for equal variances. Solve det(S − λₘI) = 0.",
    )
    variances_a.worked(*eigenvalue_steps(S), "PC1 has the larger of the two.")
    return variances_a


def ask_loading_a(S: ndarray, whole: ndarray, vectors: ndarray, variances_a: Numbers) -> Numbers:
    first = whole[:, 0]
    loading_a = Numbers(
        "loading_a",
        vectors[:, 0],
        "loading vector",
        see=WORKED,
        signs=True,
        ban=ON_PAPER,
        follows=(variances_a, lambda own: unit([S[0, 1], own[0] - S[0, 0]])),
    )
    loading_a.mistake("not_unit", first, "The direction is right, but a loading vector must have length 1.", LENGTH)
    loading_a.mistake(
        "one_sign_flipped",
        vectors[:, 0] * [1, -1],
        "One element has the wrong sign. You may flip the whole vector, but flipping one element gives another line.",
        SIGNS,
    )
    loading_a.mistake(
        "second",
        vectors[:, 1],
        "This is PC2, the eigenvector of the smaller eigenvalue. PC1 solves (S − λₘI)v = 0 for the larger "
        "one, so it is orthogonal to that matrix's rows.",
    )
    loading_a.mistake(
        "swapped",
        vectors[::-1, 0],
        "Your two loadings have changed places. For example, 2a + 3b = 0 is solved by (3, −2), not by (2, −3).",
    )
    loading_a.mistake(
        "over_the_sum",
        first / abs(first).sum(),
        "The sizes of your loadings add up to 1, but their squares must. Divide by the vector's length.",
        LENGTH,
    )
    loading_a.mistake(
        "root_forgotten",
        first / (first @ first),
        "You divided by the sum of squares. The length is its square root.",
        LENGTH,
    )
    loading_a.mistake(
        "along_an_axis", [1, 0], "This is the axis of moss alone. With a covariance, PC1 is a blend of both variables."
    )
    loading_a.rare_mistake(
        "first_column",
        unit(S[0]),
        "This is the first column of S, scaled to length 1. A loading vector solves (S − λₘI)v = 0.",
    )
    loading_a.rare_mistake(
        "second_column",
        unit(S[1]),
        "This is the second column of S, scaled to length 1. A loading vector solves (S − λₘI)v = 0.",
    )
    loading_a.rare_mistake(
        "at_45_degrees",
        unit([1, np.sign(S[0, 1])]),
        "PC1 lies at 45° only if the two variances are equal. Solve (S − λₘI)v = 0.",
    )
    loading_a.rare_mistake(
        "second_not_unit",
        whole[:, 1],
        "This points along PC2, and is not of length 1. Solve (S − λₘI)v = 0 for the larger eigenvalue, then "
        "divide by the length.",
    )
    loading_a.rare_mistake(
        "first_element_1",
        first / first[0],
        "The direction is right. After setting the first element to 1, divide the vector by its length.",
        LENGTH,
    )
    loading_a.rare_mistake(
        "second_element_1",
        first / first[1],
        "The direction is right. After setting the second element to 1, divide the vector by its length.",
        LENGTH,
    )
    loading_a.worked(*eigenvector_steps(S))
    return loading_a


def ask_score_a(S: ndarray, means: ndarray, plot: ndarray, vectors: ndarray, loading_a: Numbers) -> Numbers:
    values, whole = whole_eigenpairs(S)
    first = whole[:, 0]
    score_a = Numbers(
        "score_a",
        (plot - means) @ vectors[:, 0],
        "score",
        see=SCORES,
        within=0.01,
        follows=(loading_a, lambda own: (plot - means) @ own),
    )
    score_a.mistake("not_centred", lambda own: plot @ own, "You did not centre the point. Subtract the mean first.")
    score_a.mistake("on_pc2", (plot - means) @ vectors[:, 1], "This is the score on PC2, not on PC1.")
    score_a.mistake(
        "standardised",
        lambda own: (plot - means) / np.sqrt(np.diag(S)) @ own,
        "You divided by the standard deviations. This PCA comes from S itself, so only centre the point.",
    )
    score_a.mistake(
        "not_unit",
        (plot - means) @ first,
        "You multiplied by a vector that is not of length 1. Use the loadings.",
        LENGTH,
    )
    score_a.mistake(
        "one_sign_lost",
        lambda own: (plot - means) * [1, -1] @ own,
        "This is the score with the sign of one of its two products turned. Check the signs of both "
        "deviations and both loadings, and add the products.",
    )
    score_a.mistake(
        "in_sdevs",
        lambda own: (plot - means) @ own / np.sqrt(values[0]),
        "You divided the score by the standard deviation of PC1. A score stays in the units of the data.",
    )
    score_a.rare_mistake(
        "distance",
        np.linalg.norm(plot - means),
        "This is the plot's distance from the mean. Its score is only the part of that along PC1.",
    )
    score_a.rare_mistake(
        "loadings_swapped",
        lambda own: (plot - means) @ own[::-1],
        "This is the score with each deviation multiplied by the other variable's loading. Moss comes first in both.",
    )
    score_a.rare_mistake(
        "of_the_mean",
        lambda own: means @ own,
        "This is the means times the loadings. Multiply the plot's deviations from the means.",
    )
    score_a.rare_mistake(
        "not_added",
        lambda own: (plot - means) * own,
        "These are the two products of deviation and loading. The score is their sum.",
    )
    score_a.worked(
        f"Centre the plot: ${tex(plot)} - {tex(means)} = {tex(plot - means)}$.",
        lambda own: (
            "Multiply by the loadings and add: "
            f"${dot(plot - means, own, 3)} \\approx {tex((plot - means) @ own, 2)}$. "
            "With the other sign of the loading vector, the score has the other sign too."
        ),
    )
    return score_a


@problem
def moss_and_grass(draw: Draw) -> list[Question]:
    S = draw.given("S_a", np.array([[13, -12], [-12, 20]]), lambda: pencil_covariance(draw))
    means = np.array(
        [
            draw.given("moss_mean", 10, lambda: draw.whole(12, 25)),
            draw.given("grass_mean", 25, lambda: draw.whole(26, 45)),
        ]
    )
    plot = np.array(
        [
            draw.given("moss", 13, lambda: means[0] + draw.sign() * draw.whole(2, 6)),
            draw.given("grass", 16, lambda: means[1] + draw.sign() * draw.whole(2, 9)),
        ]
    )
    values, whole = whole_eigenpairs(S)
    vectors = whole / np.linalg.norm(whole, axis=0)
    draw.require(abs((plot - means) @ vectors[:, 0]) > 1)
    diagonal_variance = ask_diagonal_variance(S, values)
    variances_a = ask_variances_a(S, values)
    loading_a = ask_loading_a(S, whole, vectors, variances_a)
    score_a = ask_score_a(S, means, plot, vectors, loading_a)
    return [diagonal_variance, variances_a, loading_a, score_a]
