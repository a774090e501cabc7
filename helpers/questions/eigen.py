"""For questions on eigenvectors: matrices to solve with a pencil, their working, and when loadings are right."""

from typing import Any

import numpy as np
from numpy import ndarray

from helpers.checks import Check
from helpers.questions.draw import Draw
from helpers.questions.typeset import factor, tex
from helpers.reference.components import eigenpairs, unit

DIRECTIONS = ((3, 4), (1, 2), (1, 3), (2, 3))
LARGEST_COVARIANCE = 20
SLACK = 1e-6


def pencil_covariance(draw: Draw) -> ndarray:
    """Draw a 2 × 2 covariance matrix of whole numbers whose eigenvalues and eigenvectors are easy to find by hand."""
    direction = np.array(draw.shuffled(draw.pick(DIRECTIONS))) * [1, draw.sign()]
    stretch = draw.whole(1, LARGEST_COVARIANCE // abs(direction.prod()))
    return draw.whole(1, 12) * np.eye(2, dtype=int) + stretch * np.outer(direction, direction)


def whole_eigenpairs(S: ndarray) -> tuple[ndarray, ndarray]:
    """Return the eigenvalues of a `pencil_covariance`, and as columns the smallest whole eigenvectors.

    >>> [each.tolist() for each in whole_eigenpairs(np.array([[13, -12], [-12, 20]]))]
    [[29, 4], [[3, -4], [-4, -3]]]
    """
    values = eigenpairs(S)[0].round().astype(int)
    first = np.array([S[0, 1], values[0] - S[0, 0]]) * np.sign(S[0, 1])
    first //= np.gcd(*first)
    return values, np.column_stack([first, [first[1], -first[0]]])


def eigenvalue_steps(S: ndarray) -> list[str]:
    """Write the steps that find the eigenvalues of a `pencil_covariance`, for a worked solution."""
    (a, b), (_, d) = S
    larger, smaller = whole_eigenpairs(S)[0]
    return [
        rf"The characteristic equation is $({a} - \lambda_m)({d} - \lambda_m) - {factor(b)}^2 = "
        rf"\lambda_m^2 - {a + d} \lambda_m + {a * d - b * b} = 0$.",
        rf"That is $(\lambda_m - {larger})(\lambda_m - {smaller}) = 0$, so the eigenvalues are {larger} and {smaller}.",
    ]


def eigenvector_steps(S: ndarray) -> list[str]:
    """Write the steps that find the first eigenvector of a `pencil_covariance`."""
    values, whole = whole_eigenpairs(S)
    first = whole[:, 0]
    return [
        rf"With $\lambda_1 = {values[0]}$, the first row gives "
        rf"$({S[0, 0]} - {values[0]}) a + {factor(S[0, 1])} b = 0$, "
        f"which $(a, b) = {tex(first)}$ solves.",
        rf"Divide by its length, $\sqrt{{{first @ first}}}$: ${tex(unit(first), 3)}$, or the opposite.",
    ]


def check_loadings(check: Check, loadings: Any, covariance: np.ndarray, at_least: int) -> np.ndarray:
    """Fail unless the first `at_least` columns are the leading unit eigenvectors of `covariance`.

    Signs are free, and so is the basis where variances tie.
    """
    loadings = check.numbers(loadings, "loadings")
    check.that(
        loadings.ndim == 2 and len(loadings) == len(covariance) and at_least <= loadings.shape[1] <= len(covariance),
        "Your loadings should have one row for each variable and one column for each component, "
        f"but their shape is {loadings.shape} for {len(covariance)} variables.",
    )
    leading = loadings[:, :at_least]
    products = leading.T @ leading
    check.that(np.allclose(np.diag(products), 1, atol=SLACK), "The columns of your loadings do not have length 1.")
    check.that(np.allclose(products, np.eye(at_least), atol=SLACK), "Your loading vectors are not orthogonal.")
    variances = np.linalg.eigvalsh(covariance)[::-1]
    moved = covariance @ leading
    own = (leading * moved).sum(axis=0)
    slack = SLACK * variances[0]
    check.that(
        np.allclose(moved, leading * own, rtol=0, atol=slack),
        "The columns of your loadings are not eigenvectors of the covariance matrix.",
    )
    check.that(
        np.allclose(own, variances[:at_least], rtol=0, atol=slack),
        "Your loading vectors are eigenvectors, but not in order of decreasing variance.",
    )
    return loadings
