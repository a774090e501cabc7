import numpy as np
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, problem, tex
from helpers.questions.eigen import eigenvalue_steps, eigenvector_steps, pencil_covariance, whole_eigenpairs

from .sections import EXPLAINED, LATER, LENGTH, SIGNS
from .shared import ON_PAPER, PLUS_MINUS, with_covariance_added, with_unsquared_covariance


def block_diagonal(corner: float, pair: ndarray) -> ndarray:
    return np.block([[corner, 0, 0], [np.zeros((2, 1), int), pair]])


def ask_variances_b(S: ndarray, as_found: list[int], values: ndarray) -> Numbers:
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

    variances_b.worked(
        rf"$\mathbf S (1, 0, 0) = {S[0, 0]} \cdot (1, 0, 0)$, "
        f"so the first variable is a component, with variance {S[0, 0]}.",
        f"The other two come from ${tex(S[1:, 1:])}$.",
        *eigenvalue_steps(S[1:, 1:]),
        f"In order of size, the variances are ${tex(values)}$.",
    )
    return variances_b


def ask_loadings_b(S: ndarray, pair: ndarray, as_found: list[int], variances_b: Numbers) -> Numbers:
    whole = block_diagonal(1, pair)[:, as_found]
    vectors = whole / np.linalg.norm(whole, axis=0)
    pc3_sign_lost, pc3_mirrored = vectors.copy(), vectors.copy()
    pc3_sign_lost[2, 2] *= -1
    pc3_mirrored[1:, 2] = vectors[1:, 0] * PLUS_MINUS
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
    at_45_degrees = block_diagonal(1, np.array([[1, 1], np.sign(S[1, 2]) * PLUS_MINUS]) / np.sqrt(2))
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
    loadings_b.worked(
        "PC2 is the first variable alone: $(1, 0, 0)$. PC1 and PC3 have 0 for it, and lie in the plane of the others.",
        *eigenvector_steps(S[1:, 1:]),
        f"PC3 is orthogonal to that, along ${tex(pair[:, 1])}$. As columns: ${tex(vectors, 3)}$.",
    )
    return loadings_b


def ask_kept_b(S: ndarray, values: ndarray, variances_b: Numbers) -> Numbers:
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
    kept_b.worked(
        f"The total variance is the trace, or sum of the diagonal: {values.sum()}.",
        f"PC1 and PC2 have $({values[0]} + {values[1]}) / {values.sum()} = {tex(kept_b.right, 3)}$ of it.",
    )
    return kept_b


@problem
def three_variables(draw: Draw) -> list[Question]:
    def with_a_loner() -> ndarray:
        pair = pencil_covariance(draw)
        larger, smaller = whole_eigenpairs(pair)[0]
        return block_diagonal(draw.whole(smaller + 1, larger - 1), pair)

    S = draw.given("S_b", np.array([[7, 0, 0], [0, 3, 3], [0, 3, 11]]), with_a_loner)
    (larger, smaller), pair = whole_eigenpairs(S[1:, 1:])
    values, as_found = np.array([larger, S[0, 0], smaller]), [1, 0, 2]
    variances_b = ask_variances_b(S, as_found, values)
    loadings_b = ask_loadings_b(S, pair, as_found, variances_b)
    kept_b = ask_kept_b(S, values, variances_b)
    return [variances_b, loadings_b, kept_b]
