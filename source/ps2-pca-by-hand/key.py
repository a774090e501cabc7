"""Problem set 2: PCA by hand."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator
from scipy.linalg import block_diag

from helpers.datasets import load_bodyfat
from helpers.questions import (
    READY_MADE,
    SOLVERS,
    Check,
    Choice,
    Draw,
    Function,
    Key,
    Numbers,
    Question,
    dot,
    factor,
    problem,
    table,
    tables,
    tex,
)
from helpers.questions.eigen import (
    eigenpairs,
    eigenvalue_steps,
    eigenvector_steps,
    pencil_covariance,
    unit,
    whole_eigenpairs,
)
from helpers.questions.plot_library import component_arrows
from helpers.reference.components import check_loadings

key = Key(globals())

COVARIANCE = (1, "The covariance matrix")
SCORES = (2, "Loadings and scores")
ALONG = (2, "The variance along a direction")
LENGTH = (2, "Why the direction has length 1")
WORKED = (2, "The worked example")
SIGNS = (2, "Signs are arbitrary")
LATER = (2, "The later components")
EXPLAINED = (2, "Variance explained")
IN_NUMPY = (2, "PCA in numpy, step by step")
HOW_MANY = (2, "How many components are there?")

ON_PAPER = (*SOLVERS, *READY_MADE)
FROM_SCRATCH = ("cov", *READY_MADE)
PLUS_MINUS = np.array([1, -1])


def with_unsquared_covariance(S: ndarray) -> ndarray:
    """What a 2 × 2 matrix's eigenvalues seem to be if its determinant is taken as ad − |b|."""
    root = np.sqrt(abs(S[0, 1]))
    return eigenpairs(np.array([[S[0, 0], root], [root, S[1, 1]]]))[0]


def with_covariance_added(S: ndarray) -> ndarray:
    """What they seem to be if it is taken as ad + b². That may leave no real roots, and then they are not numbers."""
    with np.errstate(invalid="ignore"):
        return np.trace(S) / 2 + np.sqrt((S[0, 0] - S[1, 1]) ** 2 / 4 - S[0, 1] ** 2) * PLUS_MINUS


# 1. Two variables, on paper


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
    first, vectors = whole[:, 0], whole / np.linalg.norm(whole, axis=0)
    draw.require(abs((plot - means) @ vectors[:, 0]) > 1)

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

    (a, b), (_, d) = S
    diagonal_variance.worked(
        r"Scale the direction to length 1: $\mathbf v = (1, 1) / \sqrt 2$.",
        rf"The variance along it is $\mathbf v^\top \mathbf S \mathbf v = "
        rf"({a} + 2 \cdot {factor(b)} + {d}) / 2 = {tex(S.sum() / 2)}$.",
    )
    variances_a.worked(*eigenvalue_steps(S), "PC1 has the larger of the two.")
    loading_a.worked(*eigenvector_steps(S))
    score_a.worked(
        f"Centre the plot: ${tex(plot)} - {tex(means)} = {tex(plot - means)}$.",
        lambda own: (
            "Multiply by the loadings and add: "
            f"${dot(plot - means, own, 3)} \\approx {tex((plot - means) @ own, 2)}$. "
            "With the other sign of the loading vector, the score has the other sign too."
        ),
    )
    return [diagonal_variance, variances_a, loading_a, score_a]


# 2. Three variables, on paper


@problem
def three_variables(draw: Draw) -> list[Question]:
    def with_a_loner() -> ndarray:
        pair = pencil_covariance(draw)
        larger, smaller = whole_eigenpairs(pair)[0]
        return block_diag(draw.whole(smaller + 1, larger - 1), pair)

    S = draw.given("S_b", np.array([[7, 0, 0], [0, 3, 3], [0, 3, 11]]), with_a_loner)
    (larger, smaller), pair = whole_eigenpairs(S[1:, 1:])
    values, as_found = np.array([larger, S[0, 0], smaller]), [1, 0, 2]
    whole = block_diag(1, pair)[:, as_found]
    vectors = whole / np.linalg.norm(whole, axis=0)

    variances_b = Numbers("variances_b", values, "variances", see=LATER, ban=ON_PAPER)
    variances_b.mistake(
        "unsorted", values[as_found], "These are the right eigenvalues. Components are numbered by size, largest first."
    )
    variances_b.mistake(
        "diagonal",
        np.sort(np.diag(S))[::-1],
        "You sorted the diagonal of S. Only a variable that is uncorrelated with all others keeps its variance.",
    )
    variances_b.mistake("ascending", values[::-1], "These are the right eigenvalues, but PC1 has the largest one.")
    variances_b.mistake(
        "sdev", np.sqrt(values), "These are standard deviations. The eigenvalues themselves are the variances."
    )
    variances_b.mistake(
        "covariance_not_squared",
        np.sort([S[0, 0], *with_unsquared_covariance(S[1:, 1:])])[::-1],
        "Your 2 × 2 determinant subtracts the covariance itself. It stands there twice, so subtract its square.",
    )
    variances_b.rare_mistake(
        "not_halved",
        np.sort(values * [2, 1, 2])[::-1],
        "The two from the 2 × 2 problem are twice its eigenvalues, as the quadratic formula gives without "
        "its division by 2.",
    )
    variances_b.rare_mistake(
        "covariance_added",
        np.sort([S[0, 0], *with_covariance_added(S[1:, 1:])])[::-1],
        "These are the roots if the 2 × 2 determinant adds the squared covariance. Subtract it.",
    )
    variances_b.rare_mistake(
        "diagonal_unsorted",
        np.diag(S),
        "This is the diagonal of S. Only a variable that is uncorrelated with all others keeps its variance.",
    )
    variances_b.rare_mistake(
        "loner_last",
        values[[0, 2, 1]],
        "These are the right eigenvalues, but the first variable's stands last. Sort all three, largest first.",
    )
    variances_b.rare_mistake(
        "shares", values / values.sum(), "These are the components' shares. Give their variances.", EXPLAINED
    )

    loadings_b = Numbers(
        "loadings_b",
        vectors,
        "loadings",
        see=LATER,
        signs=True,
        ban=ON_PAPER,
        follows=(variances_b, lambda own: vectors[:, np.argsort(np.argsort(-own))]),
    )
    loadings_b.mistake(
        "as_rows",
        (vectors * np.sign(vectors.sum(axis=0))).T,
        "Your loading vectors are the rows. Each should be a column, with one row for each variable.",
    )
    loadings_b.mistake(
        "not_unit",
        whole,
        "The directions are right, but every column must have length 1.",
        LENGTH,
    )
    loadings_b.mistake(
        "unsorted", vectors[:, as_found], "These are the right eigenvectors, but not in order of decreasing variance."
    )
    loadings_b.mistake(
        "ascending",
        vectors[:, ::-1],
        "Your first and last columns have changed places. Multiply each by S to see which eigenvalue it belongs to.",
    )
    loadings_b.mistake(
        "minus_misplaced",
        vectors * [[1], [1], [-1]],
        "In PC1 and PC3, one element has the wrong sign. With a positive covariance the two loadings of PC1 share "
        "their sign; with a negative one they differ.",
        SIGNS,
    )
    loadings_b.mistake(
        "swapped",
        vectors[[0, 2, 1]],
        "The loadings of the last two variables have changed places. "
        "For example, 2a + 3b = 0 is solved by (3, −2), not by (2, −3).",
    )
    at_45_degrees = block_diag(1, np.array([[1, 1], np.sign(S[1, 2]) * PLUS_MINUS]) / np.sqrt(2))
    pc3_sign_lost, pc3_mirrored = vectors.copy(), vectors.copy()
    pc3_sign_lost[2, 2] *= -1
    pc3_mirrored[1:, 2] = vectors[1:, 0] * PLUS_MINUS
    loadings_b.rare_mistake(
        "as_rows_other_sign",
        (vectors * np.sign(vectors.sum(axis=0)) * [1, 1, -1]).T,
        "Your loading vectors are the rows. Give them as columns, with one row for each variable.",
    )
    loadings_b.rare_mistake(
        "swapped_and_unsorted",
        vectors[[0, 2, 1]][:, as_found],
        "The loadings of the last two variables have changed places, and the first variable's component "
        "stands first. Multiply each column by S to check it, and sort by variance.",
    )
    loadings_b.rare_mistake(
        "at_45_degrees",
        at_45_degrees[:, as_found],
        "Two components lie at 45° only if their two variables have equal variances. Solve (S − λₘI)v = 0.",
    )
    loadings_b.rare_mistake(
        "at_45_degrees_unsorted",
        at_45_degrees,
        "Two components lie at 45° only if their two variables have equal variances. Solve (S − λₘI)v = 0, "
        "and sort the columns by variance.",
    )
    loadings_b.rare_mistake(
        "pc3_sign_lost",
        pc3_sign_lost,
        "One element of PC3 has the wrong sign, so it is not orthogonal to PC1.",
        SIGNS,
    )
    loadings_b.rare_mistake(
        "pc3_mirrored",
        pc3_mirrored,
        "Your PC3 is PC1 with one sign turned. To be orthogonal, the two elements must also change places.",
    )
    loadings_b.rare_mistake(
        "loner_in_last_row",
        vectors[[1, 2, 0]],
        "The first variable's row stands last. The rows keep the order that the variables have in S.",
    )

    kept_b = Numbers(
        "kept_b",
        values[:2].sum() / values.sum(),
        "proportion",
        see=EXPLAINED,
        follows=(variances_b, lambda own: own[:2].sum() / own.sum()),
    )
    kept_b.mistake(
        "shares_of_sdev",
        np.sqrt(values[:2]).sum() / np.sqrt(values).sum(),
        "You took shares of the standard deviations. Only variances add up to the total.",
    )
    kept_b.mistake("first_only", lambda own: own[0] / own.sum(), "This is the share of PC1 alone. Add that of PC2.")
    kept_b.mistake("second_only", lambda own: own[1] / own.sum(), "This is the share of PC2 alone. Add that of PC1.")
    kept_b.mistake(
        "squared_again",
        lambda own: (own[:2] ** 2).sum() / (own**2).sum(),
        "You squared the eigenvalues. They are variances already.",
    )
    kept_b.mistake(
        "of_the_diagonal",
        (S[0, 0] + S[1, 1]) / values.sum(),
        "This is the share of the first two variables. Use the variances of the first two components.",
    )
    kept_b.mistake(
        "largest_of_the_diagonal",
        np.sort(np.diag(S))[1:].sum() / values.sum(),
        "This is the share of the two variables that vary most. Use the eigenvalues, not the diagonal of S.",
    )
    kept_b.rare_mistake(
        "first_and_last",
        lambda own: own[[0, 2]].sum() / own.sum(),
        "This is the share of PC1 and PC3, the two from the 2 × 2 problem. PC2 is the second largest of all three.",
    )
    kept_b.rare_mistake(
        "last_two",
        lambda own: own[1:].sum() / own.sum(),
        "This is the share of PC2 and PC3. PC1 has the largest variance.",
    )
    kept_b.rare_mistake(
        "over_all_entries",
        values[:2].sum() / S.sum(),
        "This is a share of the sum of all entries of S. The total variance is the sum of its diagonal.",
    )

    variances_b.worked(
        rf"$\mathbf S (1, 0, 0) = {S[0, 0]} \cdot (1, 0, 0)$, "
        f"so the first variable is a component, with variance {S[0, 0]}.",
        f"The other two come from ${tex(S[1:, 1:])}$.",
        *eigenvalue_steps(S[1:, 1:]),
        f"In order of size, the variances are ${tex(values)}$.",
    )
    loadings_b.worked(
        "PC2 is the first variable alone: $(1, 0, 0)$. PC1 and PC3 have 0 for it, and lie in the plane of the others.",
        *eigenvector_steps(S[1:, 1:]),
        f"PC3 is orthogonal to that, along ${tex(pair[:, 1])}$. As columns: ${tex(vectors, 3)}$.",
    )
    kept_b.worked(
        f"The total variance is the trace, or sum of the diagonal: {values.sum()}.",
        f"PC1 and PC2 have $({values[0]} + {values[1]}) / {values.sum()} = {tex(kept_b.right, 3)}$ of it.",
    )
    return [variances_b, loadings_b, kept_b]


# 3. In code


def tables_with_directions(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {kind: (X, 3 * rng.normal(size=X.shape[1])) for kind, X in tables(rng).items()}
    return cases | {"a direction of whole numbers": (table(rng, 8, 3), rng.integers(1, 6, 3))}


@Function("variance", cases=tables_with_directions, see=ALONG, ban=FROM_SCRATCH)
def variance_along(X: ndarray, direction: ndarray) -> Any:
    return np.var(X @ direction / np.linalg.norm(direction), ddof=1)


@variance_along.alternative
def through_the_covariance(X: ndarray, direction: ndarray) -> Any:
    centred = pd.DataFrame(X) - X.mean(axis=0)
    return direction @ (centred.T @ centred) @ direction / (len(X) - 1) / (direction @ direction)


@variance_along.mistake(
    "Your variance is (n − 1)/n of the expected one. Did you divide by n? `np.var` does, unless you pass `ddof=1`.",
    COVARIANCE,
)
def variance_over_n(X: ndarray, direction: ndarray) -> Any:
    return np.var(X @ direction / np.linalg.norm(direction))


@variance_along.mistake("Your variance grows with the length of `direction`. Scale it to length 1 first.", LENGTH)
def direction_not_unit(X: ndarray, direction: ndarray) -> Any:
    return np.var(X @ direction, ddof=1)


@variance_along.mistake("You measured the spread around zero. A variance is measured around the mean: centre first.")
def spread_around_zero(X: ndarray, direction: ndarray) -> Any:
    return np.sum((X @ direction / np.linalg.norm(direction)) ** 2) / (len(X) - 1)


@variance_along.mistake(
    "You made the elements of `direction` add up to 1, but their squares must. Divide by `np.linalg.norm(direction)`.",
    LENGTH,
)
def direction_over_its_sum(X: ndarray, direction: ndarray) -> Any:
    return np.var(X @ direction / direction.sum(), ddof=1)


@variance_along.mistake(
    "`/=` writes into `direction`, and an array of whole numbers cannot hold fractions. Make a new one."
)
def scaled_in_place(X: ndarray, direction: ndarray) -> Any:
    direction /= np.linalg.norm(direction)
    return np.var(X @ direction, ddof=1)


@variance_along.mistake("You divided `direction` by its sum of squares. Its length is the square root of that.", LENGTH)
def direction_over_its_square(X: ndarray, direction: ndarray) -> Any:
    return np.var(X @ direction / (direction @ direction), ddof=1)


@variance_along.mistake(
    "You divided vᵀSv by the length of v once. v stands in it twice, so divide by the square.", LENGTH
)
def over_the_length_once(X: ndarray, direction: ndarray) -> Any:
    return np.var(X @ direction, ddof=1) / np.linalg.norm(direction)


@variance_along.mistake(
    "You weighted the columns' variances and left out their covariances. Take the variance of the scores."
)
def covariances_left_out(X: ndarray, direction: ndarray) -> Any:
    return X.var(axis=0, ddof=1) @ direction**2 / (direction @ direction)


def tables_with_k(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {kind: (X, min(len(X) - 1, X.shape[1])) for kind, X in tables(rng).items()}
    return cases | {"a table of 5 columns, with k = 2": (table(rng, 15, 5), 2)}


@Function(
    ("variances", "loadings", "scores"),
    cases=tables_with_k,
    see=IN_NUMPY,
    ban=FROM_SCRATCH,
    signs=("loadings", "scores"),
)
def principal_components(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = eigenpairs(centred.T @ centred / (len(X) - 1))
    return values[:k], vectors[:, :k], centred @ vectors[:, :k]


@principal_components.rule("loadings")
def leading_eigenvectors(check: Check, got: Any, expected: Any, X: ndarray, k: int) -> None:
    check_loadings(check, check.numbers(got[1], "loadings", (X.shape[1], k)), np.cov(X.T), k)


@principal_components.rule("scores")
def follow_own_loadings(check: Check, got: Any, expected: Any, X: ndarray, k: int) -> None:
    loadings = check.numbers(got[1], "loadings", (X.shape[1], k))
    check.that(np.linalg.matrix_rank(loadings) == k, "Scores need k different directions; your loadings have fewer.")
    check.close(got[2], (X - X.mean(axis=0)) @ loadings, "scores")


@principal_components.alternative
def by_svd_with_other_signs(X: ndarray, k: int) -> Any:
    U, d, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return list(d[:k] ** 2 / (len(X) - 1)), pd.DataFrame(-Vt[:k].T), -U[:, :k] * d[:k]


@principal_components.mistake(
    "Your variances are (n − 1)/n of the expected ones: 19/20 on 20 rows. Did you divide by n?", COVARIANCE
)
def divides_by_n(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = eigenpairs(centred.T @ centred / len(X))
    return values[:k], vectors[:, :k], centred @ vectors[:, :k]


@principal_components.mistake("You did not centre the columns, so your PC1 mostly points from the origin to the mean.")
def not_centred(X: ndarray, k: int) -> Any:
    values, vectors = eigenpairs(X.T @ X / (len(X) - 1))
    return values[:k], vectors[:, :k], X @ vectors[:, :k]


@principal_components.mistake("Your components come smallest first. `eigh` sorts in ascending order: reverse it.")
def ascending(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = np.linalg.eigh(centred.T @ centred / (len(X) - 1))
    return values[:k], vectors[:, :k], centred @ vectors[:, :k]


@principal_components.mistake(
    "You reordered the rows of the eigenvector matrix. The eigenvectors are its columns: index with `[:, order]`."
)
def sorts_rows(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = np.linalg.eigh(centred.T @ centred / (len(X) - 1))
    return values[::-1][:k], vectors[::-1][:, :k], centred @ vectors[::-1][:, :k]


@principal_components.mistake(
    "Your eigenvector matrix is reversed in its rows too, as by `np.flip` with no axis. Reverse only the columns."
)
def flips_both_axes(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = eigenpairs(centred.T @ centred / (len(X) - 1))
    return values[:k], vectors[::-1, :k], centred @ vectors[::-1, :k]


@principal_components.mistake("You sorted the eigenvalues but left the eigenvectors in their old order.")
def sorts_values_only(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = np.linalg.eigh(centred.T @ centred / (len(X) - 1))
    return values[::-1][:k], vectors[:, :k], centred @ vectors[:, :k]


@principal_components.mistake("You return standard deviations. The variances are the eigenvalues themselves.")
def sdev_for_variance(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = eigenpairs(centred.T @ centred / (len(X) - 1))
    return np.sqrt(values[:k]), vectors[:, :k], centred @ vectors[:, :k]


@principal_components.mistake("Your scores do not have mean 0. Multiply the centred data by the loadings.", SCORES)
def scores_not_centred(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = eigenpairs(centred.T @ centred / (len(X) - 1))
    return values[:k], vectors[:, :k], X @ vectors[:, :k]


@principal_components.mistake(
    "The lecture's order `[2, 1, 0]` fits three variables only. Reverse any number of them with `[::-1]`."
)
def three_variables_only(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = np.linalg.eigh(centred.T @ centred / (len(X) - 1))
    order = [2, 1, 0][:k]
    return values[order], vectors[:, order], centred @ vectors[:, order]


@principal_components.mistake(
    "You divided by 19, which is N − 1 only for the lecture's 20 women. Use `len(X) - 1`.", COVARIANCE
)
def divides_by_19(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = eigenpairs(centred.T @ centred / 19)
    return values[:k], vectors[:, :k], centred @ vectors[:, :k]


@principal_components.mistake("You standardised the columns, which gives another PCA. Here, only centre them.")
def standardised(X: ndarray, k: int) -> Any:
    scaled = (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    values, vectors = eigenpairs(scaled.T @ scaled / (len(X) - 1))
    return values[:k], vectors[:, :k], scaled @ vectors[:, :k]


@principal_components.mistake("Your variances are sums of squares. Divide the matrix of products by N − 1.", COVARIANCE)
def sums_of_squares(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = eigenpairs(centred.T @ centred)
    return values[:k], vectors[:, :k], centred @ vectors[:, :k]


@principal_components.mistake("You return each component's share of the total. Return the eigenvalues themselves.")
def shares_for_variances(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = eigenpairs(centred.T @ centred)
    return values[:k] / values.sum(), vectors[:, :k], centred @ vectors[:, :k]


@principal_components.mistake(
    "You kept the right components, but the smallest of them comes first. Reverse their order."
)
def last_k_not_reversed(X: ndarray, k: int) -> Any:
    centred = X - X.mean(axis=0)
    values, vectors = np.linalg.eigh(centred.T @ centred / (len(X) - 1))
    return values[-k:], vectors[:, -k:], centred @ vectors[:, -k:]


plot_components = component_arrows.plot_components


# 4. Judgement


@problem
def correlated_scores(draw: Draw) -> list[Question]:
    faulty_line = Choice(
        "faulty_line",
        "d",
        see=IN_NUMPY,
        wrong={
            "a": "That line is right: `axis=0` gives one mean for each variable. Centring is enough: the scores of a "
            "PCA are uncorrelated with or without standardising.",
            "b": "That line is right: with observations in rows, XᵀX is variables by variables, and `eigh` suits a "
            "symmetric matrix. A wrong product or divisor would have spoilt the variances.",
            "c": "That line is right: `argsort` sorts upwards, so `[::-1]` is needed to put the largest first. The "
            "variances were in order.",
        },
    )
    draw.code(
        faulty_line,
        a="centred = X - X.mean(axis=0)",
        b="S = centred.T @ centred / (len(X) - 1)\nvalues, vectors = np.linalg.eigh(S)",
        c="order = np.argsort(values)[::-1]",
        d="variances, loadings = values[order], vectors[order]",
    )
    faulty_line.worked(
        "The variances are right and in order, so the centring, `S` and `order` are right too.",
        f"Line {faulty_line.right} reorders the rows of `vectors`, but the eigenvectors are its columns. "
        "It needs `vectors[:, order]`.",
    )
    return [faulty_line]


@problem
def other_programs(draw: Draw) -> list[Question]:
    same_analysis = Choice(
        "same_analysis",
        "c",
        see=SIGNS,
        wrong={
            "a": "Flipping one element turns the vector onto another line. Only flipping every element keeps the line.",
            "b": "A loading vector may be flipped, but a score cannot then stay as it is. It is the centred row times "
            "that vector.",
            "d": "Doubling a loading vector keeps its line, but breaks the rule of length 1 "
            "and quadruples the variance.",
        },
    )
    loadings = np.array(draw.given("own_loadings", [0.48, -0.6, 0.64], lambda: draw.shuffled([0.48, -0.6, 0.64])))
    score = draw.given("own_score", 3, lambda: draw.whole(2, 9))
    results = {
        "a": (abs(loadings), score),
        "b": (-loadings, score),
        "c": (-loadings, -score),
        "d": (2 * loadings, 2 * score),
    }
    rows = {letter: f"${tex(vector, 2)}$ | ${tex(value)}$" for letter, (vector, value) in results.items()}
    draw.show(own_loadings=tex(loadings, 2))
    draw.options(same_analysis, "| {letter} | {text} |", **rows)
    same_analysis.worked(
        "A loading vector has length 1, and is fixed only up to the sign of the whole vector.",
        f"Turning it round turns every score round too, as program {same_analysis.right} does.",
    )
    return [same_analysis]


@problem
def more_genes_than_samples(draw: Draw) -> list[Question]:
    samples = draw.given("samples", 12, lambda: draw.whole(8, 190))
    genes = draw.given("genes", 500, lambda: 100 * draw.whole(4, 90))
    gene_components = Numbers("gene_components", min(samples - 1, genes), "number of components", see=HOW_MANY)
    gene_components.mistake(
        "one_a_sample",
        samples,
        "One too many: this is the number of samples. Centred rows add up to zero, so N of them span at most "
        "N − 1 directions.",
    )
    gene_components.mistake(
        "one_a_gene",
        genes,
        "This is the number of genes. S has that many eigenvalues, but so few points cannot spread out in so "
        "many directions.",
    )
    gene_components.mistake(
        "genes_less_one",
        genes - 1,
        "This is the number of genes less one. The limit N − 1 counts the observations, which here are the samples.",
    )
    gene_components.mistake(
        "one_too_few",
        samples - 2,
        "One too few: this is the number of samples less two. Centring costs one direction, and nothing "
        "costs a second.",
    )
    gene_components.worked(
        f"The {samples} centred rows add up to zero, so they span at most {samples - 1} directions.",
        f"That is fewer than the {genes} variables, so at most {samples - 1} components have any variance.",
    )
    return [gene_components]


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
