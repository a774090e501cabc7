from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from helpers.questions import READY_MADE, Function
from helpers.reference import collinearity

from .sections import DATA_MATRIX
from .shared import any_tables

centre = Function(
    "centred data", cases=any_tables, see=DATA_MATRIX, ban=READY_MADE, keeps_inputs=True, right=collinearity.centre
)


@centre.alternative
def centre_with_pandas(X: ndarray) -> Any:
    return pd.DataFrame(X).apply(lambda column: column - column.mean())


@centre.mistake("You subtracted one mean from the whole table. Each column has its own: pass `axis=0`.")
def grand_mean(X: ndarray) -> Any:
    return X - X.mean()


@centre.mistake("You centred the rows, as if they were the variables. The variables are the columns: use `axis=0`.")
def row_means(X: ndarray) -> Any:
    return X - X.mean(axis=1, keepdims=True)


@centre.mistake("You also divided by the standard deviations. Centring only subtracts the means.")
def also_scaled(X: ndarray) -> Any:
    return (X - X.mean(axis=0)) / X.std(axis=0)


@centre.mistake("You standardised the columns. Centring only subtracts the means, and leaves the spreads as they are.")
def standardised(X: ndarray) -> Any:
    return (X - X.mean(axis=0)) / X.std(axis=0, ddof=1)


@centre.mistake("You subtracted the medians. Centring subtracts the means, so that each column adds up to zero.")
def medians(X: ndarray) -> Any:
    return X - np.median(X, axis=0)


@centre.mistake("`-=` writes into the array, and an array of whole numbers cannot hold fractions. Make a new one.")
def in_place(X: ndarray) -> Any:
    X -= X.mean(axis=0)
    return X


@centre.mistake("You wrote the results into an array of whole numbers, which cut off the fractions. Use floats.")
def truncated(X: ndarray) -> Any:
    result = np.zeros_like(X)
    for j in range(X.shape[1]):
        result[:, j] = X[:, j] - X[:, j].mean()
    return result
