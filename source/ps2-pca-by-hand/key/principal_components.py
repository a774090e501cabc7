from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import Check, Function, check_loadings, table, tables
from helpers.reference import components
from helpers.reference.components import eigenpairs

from .sections import COVARIANCE, IN_NUMPY, SCORES
from .shared import FROM_SCRATCH


def tables_with_k(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {kind: (X, min(len(X) - 1, X.shape[1])) for kind, X in tables(rng).items()}
    return cases | {"a table of 5 columns, with k = 2": (table(rng, 15, 5), 2)}


principal_components = Function(
    ("variances", "loadings", "scores"),
    cases=tables_with_k,
    see=IN_NUMPY,
    ban=FROM_SCRATCH,
    signs=("loadings", "scores"),
    right=components.principal_components,
)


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
