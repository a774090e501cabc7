from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, Check, Function, table
from helpers.reference import collinearity
from helpers.reference.collinearity import auxiliary_r_squared

from .sections import VIF


def predictor_tables(rng: Generator) -> dict[str, tuple[Any, ...]]:
    def overlapping(rows: int, columns: int) -> ndarray:
        return table(rng, rows, columns) + rng.normal(size=(rows, columns))  # The noise keeps the VIFs moderate.

    parts = rng.normal(5, 1, size=(60, 5))
    return {
        "a table of 20 rows and 4 columns": (overlapping(20, 4),),
        "a table of two columns": (overlapping(15, 2),),
        "a table whose last column is nearly the sum of the others": (
            np.column_stack([parts, parts.sum(axis=1) + rng.normal(0, 0.2, 60)]),
        ),
        "a table whose columns are on very different scales": (overlapping(30, 3) * [100, 1, 0.1],),
        "a table of whole numbers": (np.round(3 * overlapping(12, 3)).astype(int),),
    }


inflation_factors = Function(
    "VIFs", cases=predictor_tables, see=VIF, ban=READY_MADE, right=collinearity.inflation_factors
)


@inflation_factors.rule("VIFs")
def as_closely_as_the_visible_check(check: Check, got: Any, expected: Any, X: ndarray) -> None:
    check.close(got, expected, "VIFs", within=1e-3)


@inflation_factors.alternative
def rounded_like_the_example(X: ndarray) -> Any:
    return (1 / (1 - auxiliary_r_squared(X))).round(4)


@inflation_factors.alternative
def from_the_inverse_correlations(X: ndarray) -> Any:
    return pd.Series(np.diag(np.linalg.inv(pd.DataFrame(X).corr())))


@inflation_factors.alternative
def by_normal_equations(X: ndarray) -> Any:
    factors = []
    for j, column in enumerate(X.T):
        A = np.column_stack([np.ones(len(X)), np.delete(X, j, axis=1)])
        residuals = column - A @ np.linalg.inv(A.T @ A) @ A.T @ column
        factors.append(len(X) * column.var() / (residuals @ residuals))
    return factors


@inflation_factors.mistake("Your auxiliary regressions have no intercept. Add a column of ones, or centre `X` first.")
def no_intercept(X: ndarray) -> Any:
    factors = []
    for j, column in enumerate(X.T):
        others = np.delete(X, j, axis=1)
        residuals = column - others @ np.linalg.lstsq(others, column)[0]
        factors.append(len(X) * column.var() / (residuals @ residuals))
    return factors


@inflation_factors.mistake(
    "Your regressions have no intercept, and their totals are taken around zero. Centring `X` first mends both."
)
def all_around_zero(X: ndarray) -> Any:
    return np.diag(np.linalg.inv(X.T @ X)) * (X**2).sum(axis=0)


@inflation_factors.mistake("Your total sum of squares is taken around zero. R² measures it around the column's mean.")
def total_around_zero(X: ndarray) -> Any:
    return (X**2).mean(axis=0) / X.var(axis=0) / (1 - auxiliary_r_squared(X))


@inflation_factors.mistake(
    "You used each column's largest correlation with one other. Regress it on all the others at once."
)
def pairwise_only(X: ndarray) -> Any:
    return 1 / (1 - (np.corrcoef(X.T) ** 2 - np.eye(X.shape[1])).max(axis=0))


@inflation_factors.mistake("You return the R² of each auxiliary regression. The VIF is 1 / (1 − R²).")
def r_squared_only(X: ndarray) -> Any:
    return auxiliary_r_squared(X)


@inflation_factors.mistake("You squared R² once more. It is a square already: the VIF is 1 / (1 − R²).")
def squared_twice(X: ndarray) -> Any:
    return 1 / (1 - auxiliary_r_squared(X) ** 2)


@inflation_factors.mistake("You took the unexplained share for R², so you return 1 / R². R² is 1 minus that share.")
def unexplained_for_r_squared(X: ndarray) -> Any:
    return 1 / auxiliary_r_squared(X)


@inflation_factors.mistake("You return the VIF of the first column only. Is your `return` inside the loop?")
def first_column_only(X: ndarray) -> Any:
    return [1 / (1 - auxiliary_r_squared(X)[0])]


@inflation_factors.mistake(
    "You return 1 − R², the share that the other columns leave unexplained. The VIF is 1 over it."
)
def unexplained_share(X: ndarray) -> Any:
    return 1 - auxiliary_r_squared(X)


@inflation_factors.mistake("You used the correlation of each column with its fitted values. R² is the square of that.")
def r_not_squared(X: ndarray) -> Any:
    return 1 / (1 - np.sqrt(auxiliary_r_squared(X)))


@inflation_factors.mistake("You used the adjusted R². The VIF takes the plain one, 1 − RSS / TSS.")
def adjusted_r_squared(X: ndarray) -> Any:
    return (len(X) - X.shape[1]) / (len(X) - 1) / (1 - auxiliary_r_squared(X))


@inflation_factors.mistake(
    "You inverted the covariance matrix. The VIFs are on the diagonal of the inverse correlation matrix."
)
def inverse_covariances(X: ndarray) -> Any:
    return np.diag(np.linalg.inv(np.cov(X.T)))


@inflation_factors.mistake("You return the VIF of the last column only. Collect one in each round of the loop.")
def last_column_only(X: ndarray) -> Any:
    return [1 / (1 - auxiliary_r_squared(X)[-1])]


@inflation_factors.mistake("The VIF of the first column is missing. Python counts the columns from 0.")
def first_column_skipped(X: ndarray) -> Any:
    return 1 / (1 - auxiliary_r_squared(X)[1:])
