from typing import Any

import numpy as np
from numpy import ndarray

from helpers.questions import Function
from helpers.reference import collinearity

from .sections import COVARIANCE, DATA_MATRIX
from .shared import FROM_SCRATCH, any_tables

covariance_matrix = Function(
    "covariance matrix", cases=any_tables, see=COVARIANCE, ban=FROM_SCRATCH, right=collinearity.covariance_matrix
)


@covariance_matrix.alternative
def from_outer_products(X: ndarray) -> Any:
    mean = X.mean(axis=0)
    return np.sum([np.outer(row, row) - np.outer(mean, mean) for row in X], axis=0) / (len(X) - 1)


@covariance_matrix.mistake("Your entries are (n − 1)/n of the expected ones: 19/20 on 20 rows. Did you divide by n?")
def divides_by_n(X: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return centred.T @ centred / len(X)


@covariance_matrix.mistake("You did not centre the columns, so your entries mostly measure how large the means are.")
def not_centred(X: ndarray) -> Any:
    return X.T @ X / (len(X) - 1)


@covariance_matrix.mistake(
    "Your matrix is N × N: it compares observations with each other. The transpose goes on the first factor."
)
def transpose_on_the_right(X: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return centred @ centred.T / (len(X) - 1)


@covariance_matrix.mistake("You took the rows for the variables. The variables are the columns of `X`.", DATA_MATRIX)
def rows_as_variables(X: ndarray) -> Any:
    centred = X - X.mean(axis=1, keepdims=True)
    return centred @ centred.T / (X.shape[1] - 1)


@covariance_matrix.mistake("You divided by the number of columns less one. N is the number of rows.", DATA_MATRIX)
def divides_by_columns(X: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return centred.T @ centred / (X.shape[1] - 1)


@covariance_matrix.mistake("You divided by the number of columns. Divide by the number of rows less one.", DATA_MATRIX)
def divides_by_all_columns(X: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return centred.T @ centred / X.shape[1]


@covariance_matrix.mistake("You divided by 19, which is N − 1 only for the lecture's 20 women. Use `len(X) - 1`.")
def divides_by_19(X: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return centred.T @ centred / 19


@covariance_matrix.mistake("You return the sums of products. Divide them by N − 1.")
def sums_of_products(X: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return centred.T @ centred


@covariance_matrix.mistake(
    "You return the correlation matrix. For covariances, centre the columns but do not scale them."
)
def correlations(X: ndarray) -> Any:
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    return scaled.T @ scaled / len(X)


@covariance_matrix.mistake("You subtracted one mean from the whole table. Each column has its own: pass `axis=0`.")
def one_mean_for_all(X: ndarray) -> Any:
    centred = X - X.mean()
    return centred.T @ centred / (len(X) - 1)


@covariance_matrix.mistake(
    "You filled one triangle only. The matrix is symmetric: copy each entry across the diagonal."
)
def upper_triangle(X: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return np.triu(centred.T @ centred) / (len(X) - 1)
