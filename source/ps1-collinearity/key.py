"""Problem set 1: collinearity."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.checks import READY_MADE, Check
from helpers.datasets import load_longley
from helpers.plots.lectures.covariance import shuffled_clouds
from helpers.reference.functions import Function
from helpers.reference.inputs import table, tables
from helpers.reference.keys import Key
from helpers.reference.values import Choice, Labels, Numbers
from helpers.stats import vif

key = Key(globals())

WOBBLE = (1, "Why the slopes wobble")
VIF = (1, "Variance inflation factors")
DROPPING = (1, "What dropping a variable loses")
DATA_MATRIX = (1, "The data matrix")
COVARIANCE = (1, "The covariance matrix")
CLOUDS = (1, "Clouds and their matrices")

FROM_SCRATCH = ("cov", "corr", "corrcoef", *READY_MADE)


def r_squared(predictors: ndarray, response: ndarray) -> float:
    design = np.column_stack([np.ones(len(response)), predictors])
    residuals = response - design @ np.linalg.lstsq(design, response)[0]
    return 1 - residuals.var() / response.var()


def side_r_squared(X: ndarray) -> ndarray:
    return np.array([r_squared(np.delete(X, j, axis=1), X[:, j]) for j in range(X.shape[1])])


def correlation(S: ndarray) -> float:
    return S[0, 1] / np.sqrt(S[0, 0] * S[1, 1])


# 1. Five seedlings, on paper

SEEDLINGS = np.array([[2, 11], [4, 13], [5, 15], [6, 19], [8, 17]])
deviations, seedling_S, N = SEEDLINGS - SEEDLINGS.mean(axis=0), np.cov(SEEDLINGS.T), len(SEEDLINGS)

seedlings_centred = Numbers("seedlings_centred", deviations, "centred data", see=DATA_MATRIX)
seedlings_centred.mistake(
    "grand_mean", SEEDLINGS - SEEDLINGS.mean(), "You subtracted the mean of all ten numbers. Each column has its own."
)
seedlings_centred.mistake("backwards", -deviations, "You took the mean minus the value. Take the value minus the mean.")
seedlings_centred.mistake(
    "standardised",
    deviations / SEEDLINGS.std(axis=0, ddof=1),
    "You also divided by the standard deviations. Centring only subtracts the means.",
)

seedlings_covariance = Numbers(
    "seedlings_covariance",
    seedling_S,
    "covariance matrix",
    see=COVARIANCE,
    ban=FROM_SCRATCH,
    follows=(seedlings_centred, lambda own: own.T @ own / (N - 1)),
)
seedlings_covariance.mistake(
    "over_n", seedling_S * (N - 1) / N, "Your entries are 4/5 of the expected ones. Divide by N − 1, not by N."
)
seedlings_covariance.mistake("sums", seedling_S * (N - 1), "These are the sums of products. Divide them by N − 1.")
seedlings_covariance.mistake(
    "not_centred", SEEDLINGS.T @ SEEDLINGS / (N - 1), "You multiplied the raw values. Use the centred ones."
)

seedling_r = correlation(seedling_S)
seedlings_vif = Numbers(
    "seedlings_vif",
    1 / (1 - seedling_r**2),
    "VIF",
    see=VIF,
    within=0.04,  # The VIF magnifies any rounding of the correlation.
    follows=(seedlings_covariance, lambda own: 1 / (1 - correlation(own) ** 2)),
)
seedlings_vif.alternative(1 / (1 - round(seedling_r, 2) ** 2))
seedlings_vif.mistake("r_not_squared", 1 / (1 - seedling_r), "You used the correlation itself. R² is its square.")
seedlings_vif.mistake("one_over_r_squared", 1 / seedling_r**2, "You divided by R². Divide by what is left, 1 − R².")

# 2. Reading a covariance matrix

MATRICES = [[[2, 0], [0, 8]], [[8, 0], [0, 2]], [[5, -4], [-4, 5]], [[5, 2], [2, 5]], [[5, 4], [4, 5]]]
shapes = {letter: np.cov(points.to_numpy().T) for letter, points in shuffled_clouds(MATRICES).items()}
letters = [letter for S in MATRICES for letter, shape in shapes.items() if np.allclose(shape, S)]


def with_swapped(one: int, other: int) -> list[str]:
    return [letters[{one: other, other: one}.get(place, place)] for place in range(len(letters))]


matching_clouds = Labels("matching_clouds", letters, "clouds", see=CLOUDS)
matching_clouds.mistake(
    "axes_swapped",
    with_swapped(0, 1),
    "You swapped the tall cloud and the wide one. The top left entry is the variance of the variable drawn across.",
)
matching_clouds.mistake(
    "sign_swapped", with_swapped(2, 4), "You swapped the two leans. With a negative covariance, the cloud falls."
)
matching_clouds.mistake(
    "strength_swapped",
    with_swapped(3, 4),
    "You swapped the two rising clouds. With the same variances, the larger covariance makes the thinner cloud.",
)
matching_clouds.mistake(
    "axes_and_strength_swapped",
    with_swapped(0, 1)[:3] + with_swapped(3, 4)[3:],
    "You swapped two pairs. The top left entry is the variance across, and a larger covariance makes a thinner cloud.",
)

impossible_matrix = Choice(
    "impossible_matrix",
    "b",
    see=CLOUDS,
    wrong={
        "a": "A covariance may be negative; only a variance may not. Work out the correlation of each matrix.",
        "c": "This has a correlation of exactly 1, which is possible: all the points lie on a line.",
        "d": "A covariance may exceed one of the variances. Its limit is the product of the standard deviations.",
    },
)

# 3. In code


def any_tables(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {kind: (X,) for kind, X in (tables(rng) | {"a square table": table(rng, 5, 5)}).items()}


@Function("centred data", cases=any_tables, see=DATA_MATRIX, ban=READY_MADE)
def centre(X: ndarray) -> Any:
    return X - X.mean(axis=0)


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


@Function("covariance matrix", cases=any_tables, see=COVARIANCE, ban=FROM_SCRATCH)
def covariance_matrix(X: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return centred.T @ centred / (len(X) - 1)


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


@Function("VIFs", cases=predictor_tables, see=VIF, ban=READY_MADE)
def inflation_factors(X: ndarray) -> Any:
    return 1 / (1 - side_r_squared(X))


@inflation_factors.rule("VIFs")
def as_closely_as_the_visible_check(check: Check, got: Any, expected: Any, X: ndarray) -> None:
    check.close(got, expected, "VIFs", within=1e-3)


@inflation_factors.alternative
def rounded_like_the_example(X: ndarray) -> Any:
    return (1 / (1 - side_r_squared(X))).round(4)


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


@inflation_factors.mistake("Your side regressions have no intercept. Add a column of ones, or centre `X` first.")
def no_intercept(X: ndarray) -> Any:
    factors = []
    for j, column in enumerate(X.T):
        others = np.delete(X, j, axis=1)
        residuals = column - others @ np.linalg.lstsq(others, column)[0]
        factors.append(len(X) * column.var() / (residuals @ residuals))
    return factors


@inflation_factors.mistake("Your total sum of squares is taken around zero. R² measures it around the column's mean.")
def total_around_zero(X: ndarray) -> Any:
    return (X**2).mean(axis=0) / X.var(axis=0) / (1 - side_r_squared(X))


@inflation_factors.mistake(
    "You used each column's largest correlation with one other. Regress it on all the others at once."
)
def pairwise_only(X: ndarray) -> Any:
    return 1 / (1 - (np.corrcoef(X.T) ** 2 - np.eye(X.shape[1])).max(axis=0))


@inflation_factors.mistake("You return the R² of each side regression. The VIF is 1 / (1 − R²).")
def r_squared_only(X: ndarray) -> Any:
    return side_r_squared(X)


@inflation_factors.mistake("You squared R² once more. It is a square already: the VIF is 1 / (1 − R²).")
def squared_twice(X: ndarray) -> Any:
    return 1 / (1 - side_r_squared(X) ** 2)


@inflation_factors.mistake("You took the unexplained share for R², so you return 1 / R². R² is 1 minus that share.")
def unexplained_for_r_squared(X: ndarray) -> Any:
    return 1 / side_r_squared(X)


@inflation_factors.mistake("You return the VIF of the first column only. Is your `return` inside the loop?")
def first_column_only(X: ndarray) -> Any:
    return [1 / (1 - side_r_squared(X)[0])]


faulty_line = Choice(
    "faulty_line",
    "c",
    see=COVARIANCE,
    wrong={
        "a": "Line a is right: it keeps one row for each patient, as a data matrix should.",
        "b": "Line b is right: `axis=0` gives one mean for each variable. Centring twice does no harm.",
        "d": "Line d is right: the diagonal of a covariance matrix holds variances. Ask what shape `S` has.",
    },
)

# 4. Diagnosing Longley's data

longley = load_longley()
economy, employed = longley.drop(columns="Employed"), longley["Employed"].to_numpy()
factors = vif(economy)

worst_predictor = Labels("worst_predictor", str(factors.idxmax()), "predictor", see=VIF)
worst_predictor.mistake(
    "smallest", str(factors.idxmin()), "This one has the smallest VIF, so it overlaps least with the others."
)
worst_predictor.mistake(
    "with_response",
    str(vif(longley).idxmax()),
    "This one comes first only if `Employed` is counted among the predictors. The response plays no part in a VIF.",
)
worst_predictor.mistake(
    "largest_p", "GNP.deflator", "This one has the largest p-value, but that depends on the response too. Use the VIFs."
)

error_inflation = Numbers("error_inflation", np.sqrt(factors["Unemployed"]), "factor", see=VIF, within=0.06)
error_inflation.mistake(
    "variance", factors["Unemployed"], "This is the VIF, which multiplies the variance. Take its square root."
)
error_inflation.mistake(
    "with_response",
    np.sqrt(vif(longley)["Unemployed"]),
    "You counted `Employed` among the predictors. The response plays no part in a VIF.",
)


def pruned(predictors: pd.DataFrame) -> pd.DataFrame:
    while (current := vif(predictors)).max() >= 10:
        predictors = predictors.drop(columns=current.idxmax())
    return predictors


kept = pruned(economy).to_numpy()
pruned_r_squared = Numbers("pruned_r_squared", r_squared(kept, employed), "R²", see=DROPPING, within=0.0006)
pruned_r_squared.mistake(
    "all_at_once",
    r_squared(economy.loc[:, factors < 10].to_numpy(), employed),
    "You dropped every predictor with a high VIF at once. Drop one, then recompute: the other VIFs fall.",
)
pruned_r_squared.mistake(
    "adjusted",
    1 - (1 - r_squared(kept, employed)) * (len(kept) - 1) / (len(kept) - kept.shape[1] - 1),
    "This is the adjusted R² of the right model. Give the plain one, which R calls multiple R-squared.",
)
pruned_r_squared.mistake(
    "full_model",
    r_squared(economy.to_numpy(), employed),
    "This is the R² of the full model, or of one with too many predictors left. Go on until every VIF is below 10.",
)

collinearity_effect = Choice(
    "collinearity_effect",
    "a",
    see=WOBBLE,
    wrong={
        "b": "Collinearity causes no bias. Over many studies the slopes scatter widely, but around the truth.",
        "c": "A t test asks only what a predictor adds to the others. Each may stand in for another, and all matter.",
        "d": "The errors in the slopes cancel only for cases that follow the pattern of the data. Elsewhere they grow.",
    },
)
