from typing import Any

import numpy as np
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import Function, tables
from helpers.reference import penalised
from helpers.reference.penalised import standardised

from .sections import FREEDOM, SHRINKS


def standardised_tables(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {kind: (standardised(X), rng.uniform(2, 9)) for kind, X in tables(rng).items()}


effective_df = Function(
    "degrees of freedom", cases=standardised_tables, see=FREEDOM, keeps_inputs=True, right=penalised.effective_df
)


@effective_df.alternative
def trace_of_the_hat_matrix(X_s: ndarray, lam: float) -> Any:
    return np.trace(X_s @ np.linalg.inv(X_s.T @ X_s + lam * np.eye(X_s.shape[1])) @ X_s.T)


@effective_df.mistake("You set λ against the singular values. Square them first.")
def singular_values_not_squared(X_s: ndarray, lam: float) -> Any:
    d = np.linalg.svd(X_s, compute_uv=False)
    return np.sum(d / (d + lam))


@effective_df.mistake("You set λ against the components' variances. It competes with their sums of squares, d².")
def variances_for_squares(X_s: ndarray, lam: float) -> Any:
    variances = np.linalg.eigvalsh(np.cov(X_s.T))
    return np.sum(variances / (variances + lam))


@effective_df.mistake("You squared the eigenvalues of XₛᵀXₛ. They are the squared singular values already.")
def squared_twice(X_s: ndarray, lam: float) -> Any:
    squares = np.linalg.eigvalsh(X_s.T @ X_s) ** 2
    return np.sum(squares / (squares + lam))


@effective_df.mistake("Your count is 1 too high. Leave out the intercept.")
def intercept_counted(X_s: ndarray, lam: float) -> Any:
    squares = np.linalg.svd(X_s, compute_uv=False) ** 2
    return 1 + np.sum(squares / (squares + lam))


@effective_df.mistake("You added up the shares that ridge removes. Add up those that it keeps, d² / (d² + λ).", SHRINKS)
def shares_lost(X_s: ndarray, lam: float) -> Any:
    return np.sum(lam / (np.linalg.svd(X_s, compute_uv=False) ** 2 + lam))


@effective_df.mistake("One d is missing from the numerator. With λ = 0 each component should count 1.", SHRINKS)
def numerator_not_squared(X_s: ndarray, lam: float) -> Any:
    d = np.linalg.svd(X_s, compute_uv=False)
    return np.sum(d / (d**2 + lam))


@effective_df.mistake("Your λ is N times too strong. It competes with the sums of squares, d², not with d² / N.")
def mean_squares(X_s: ndarray, lam: float) -> Any:
    squares = np.linalg.svd(X_s, compute_uv=False) ** 2
    return np.sum(squares / (squares + lam * len(X_s)))


@effective_df.mistake("You used the sums of squares of the columns. Ridge shrinks components: use the singular values.")
def columns_for_components(X_s: ndarray, lam: float) -> Any:
    squares = (X_s**2).sum(axis=0)
    return np.sum(squares / (squares + lam))


@effective_df.mistake("You added up the d² before dividing. Find each component's factor first, then add.")
def added_first(X_s: ndarray, lam: float) -> Any:
    squares = np.linalg.svd(X_s, compute_uv=False) ** 2
    return np.sum(squares) / np.sum(squares + lam)


@effective_df.mistake("You multiplied two matrices element by element, with `*`. The matrix product is `@`.")
def element_by_element(X_s: ndarray, lam: float) -> Any:
    products = X_s.T @ X_s
    return np.trace(products * np.linalg.inv(products + lam * np.eye(len(products))))
