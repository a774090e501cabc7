"""Problem set 1: collinearity."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.datasets import load_longley
from helpers.plots.lectures.covariance import shuffled_clouds
from helpers.questions import (
    READY_MADE,
    Check,
    Choice,
    Draw,
    Function,
    Key,
    Labels,
    Numbers,
    Question,
    listed,
    problem,
    table,
    tables,
    tex,
)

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


def auxiliary_r_squared(X: ndarray) -> ndarray:
    return np.array([r_squared(np.delete(X, j, axis=1), X[:, j]) for j in range(X.shape[1])])


def inflation(X: ndarray) -> ndarray:
    return np.diag(np.linalg.inv(np.atleast_2d(np.corrcoef(X.T))))


def vif_of(r_squared: float) -> float:
    return 1 / (1 - r_squared)


def correlation(S: ndarray) -> float:
    return S[0, 1] / np.sqrt(S[0, 0] * S[1, 1])


# 1. Five seedlings, on paper


@problem
def five_seedlings(draw: Draw) -> list[Question]:
    def with_whole_means() -> ndarray:
        leaves = np.array(draw.sample(range(2, 12), 5))
        draw.require(leaves.sum() % 5 == 0)
        heights = leaves + draw.whole(7, 16) + [draw.whole(-3, 3) for _ in leaves]
        heights[2] += (2 - heights.sum()) % 5 - 2
        return np.column_stack([leaves, heights])

    X = draw.given("seedlings", np.array([[2, 11], [4, 13], [5, 15], [6, 19], [8, 17]]), with_whole_means)
    N, means = len(X), X.mean(axis=0)
    deviations, S = X - means, np.cov(X.T)
    draw.require(S[0, 0] != S[1, 1] > 0 and abs(deviations).max() <= 6)
    r = correlation(S)
    draw.require(0.7 < r < 0.88)
    after_rounding = vif_of(round(r, 2) ** 2), vif_of(round(r**2, 2))
    draw.require(all(abs(each - vif_of(r**2)) < 0.035 for each in after_rounding))
    draw.show(leaves_row=" | ".join(map(tex, X[:, 0])), heights_row=" | ".join(map(tex, X[:, 1])))

    centred = Numbers("seedlings_centred", deviations, "centred data", see=DATA_MATRIX)
    centred.mistake("grand_mean", X - X.mean(), "You subtracted the mean of all ten numbers. Each column has its own.")
    centred.mistake("backwards", -deviations, "You took the mean minus the value. Take the value minus the mean.")
    centred.mistake(
        "standardised",
        deviations / X.std(axis=0, ddof=1),
        "You also divided by the standard deviations. Centring only subtracts the means.",
    )
    centred.mistake(
        "standardised_with_n",
        deviations / X.std(axis=0),
        "You also scaled each column to a spread of 1. Centring only subtracts the means.",
    )
    centred.mistake("raw", X, "This is the data matrix itself. Subtract from each column its mean.")
    centred.mistake(
        "signs_dropped", abs(deviations), "A value below its mean has a negative deviation. Keep the signs."
    )
    centred.mistake(
        "means_over_n_less_one",
        X - X.sum(axis=0) / (N - 1),
        "You divided each column's sum by 4 to find its mean. A mean divides by N; only a variance divides by N − 1.",
    )
    centred.rare_mistake(
        "medians",
        X - np.median(X, axis=0),
        "These are the deviations from the medians. Subtract the means, so that each column adds up to zero.",
    )
    centred.rare_mistake(
        "mean_of_leaves", X - means[0], "You subtracted the mean of the leaves from both columns. Height has its own."
    )
    centred.rare_mistake("means_swapped", X - means[::-1], "You subtracted each mean from the other column.")
    if np.linalg.matrix_rank(np.sort(deviations, axis=0)) == 2:  # Or no VIF would follow from it.
        centred.rare_mistake(
            "sorted",
            np.sort(deviations, axis=0),
            "These are the right deviations, but sorted by size. Each row must keep the two values of one seedling.",
        )

    covariance = Numbers(
        "seedlings_covariance",
        S,
        "covariance matrix",
        see=COVARIANCE,
        ban=FROM_SCRATCH,
        follows=(centred, lambda own: own.T @ own / (N - 1)),
    )
    covariance.mistake(
        "over_n", lambda own: own.T @ own / N, "Your entries are 4/5 of the expected ones. Divide by N − 1, not by N."
    )
    covariance.mistake("sums", lambda own: own.T @ own, "These are the sums of products. Divide them by N − 1.")
    covariance.mistake("not_centred", X.T @ X / (N - 1), "You multiplied the raw values. Use the centred ones.")
    covariance.mistake(
        "correlations",
        np.corrcoef(X.T),
        "This is the correlation matrix. For covariances, do not divide by the standard deviations.",
    )
    covariance.mistake(
        "height_first", S[::-1, ::-1], "Your variances have changed places. Leaves come first, at the top left."
    )
    covariance.mistake(
        "no_covariance",
        np.diag(np.diag(S)),
        "Your variances are right. Off the diagonal belongs the covariance, from the products of the two columns.",
    )
    on_diagonal = np.eye(2, dtype=bool)
    for name, matrix, hint in (
        (
            "correlation_off_diagonal",
            np.where(on_diagonal, S, r),
            "Off the diagonal you have the correlation. For the covariance, do not divide by the standard deviations.",
        ),
        (
            "covariance_over_n",
            np.where(on_diagonal, S, S * (N - 1) / N),
            "Your covariance is 4/5 of the expected one. Like the variances, it divides by N − 1, not by N.",
        ),
        (
            "variances_over_n",
            np.where(on_diagonal, S * (N - 1) / N, S),
            "Your variances are 4/5 of the expected ones. Divide by N − 1; `np.var` does so only with `ddof=1`.",
        ),
        (
            "products_all_positive",
            abs(deviations).T @ abs(deviations) / (N - 1),
            "This is the covariance with every product counted as positive. Deviations of opposite sign give a "
            "negative one.",
        ),
    ):
        if abs(correlation(matrix)) < 0.999:  # Or no VIF would follow from it, and the slip would cost twice.
            covariance.rare_mistake(name, matrix, hint)

    seedlings_vif = Numbers(
        "seedlings_vif",
        vif_of(r**2),
        "VIF",
        see=VIF,
        within=0.04,  # The VIF magnifies any rounding of the correlation.
        follows=(covariance, lambda own: vif_of(correlation(own) ** 2)),
    )
    for rounded in after_rounding:
        seedlings_vif.alternative(rounded)
    seedlings_vif.mistake(
        "r_not_squared", lambda own: vif_of(correlation(own)), "You used the correlation itself. R² is its square."
    )
    seedlings_vif.mistake(
        "one_over_r_squared", lambda own: correlation(own) ** -2, "You divided by R². Divide by what is left, 1 − R²."
    )
    seedlings_vif.mistake(
        "r_over_variances",
        lambda own: vif_of((own[0, 1] / own[0, 0] / own[1, 1]) ** 2),
        "You divided the covariance by the variances. A correlation divides it by the standard deviations.",
    )
    seedlings_vif.mistake(
        "squared_twice",
        lambda own: vif_of(correlation(own) ** 4),
        "You squared R² once more. It is a square already: the VIF is 1 / (1 − R²).",
    )
    seedlings_vif.mistake(
        "square_outside",
        lambda own: (1 - correlation(own)) ** -2,
        "You squared 1 − r. Square the correlation first, and then take it from 1.",
    )
    seedlings_vif.mistake(
        "covariance_not_squared",
        lambda own: vif_of(own[0, 1] / own[0, 0] / own[1, 1]),
        "You divided the covariance by both variances. For R², square the covariance first.",
    )
    seedlings_vif.step("r_squared", lambda own: correlation(own) ** 2, "the R² of height on leaves")
    seedlings_vif.step("correlation", correlation, "the correlation")
    seedlings_vif.step("unexplained", lambda own: 1 - correlation(own) ** 2, "1 − R²")
    seedlings_vif.rare_mistake(
        "slope_of_height",
        lambda own: vif_of((own[0, 1] / own[0, 0]) ** 2),
        "This is what the slope of height on leaves gives in place of the correlation. Divide the covariance "
        "by both standard deviations, not by one variance.",
    )
    seedlings_vif.rare_mistake(
        "slope_of_leaves",
        lambda own: vif_of((own[0, 1] / own[1, 1]) ** 2),
        "This is what the slope of leaves on height gives in place of the correlation. Divide the covariance "
        "by both standard deviations, not by one variance.",
    )
    seedlings_vif.rare_mistake(
        "covariance_for_r",
        lambda own: vif_of(own[0, 1] ** 2),
        "This is what the covariance gives in place of the correlation. Divide it by both standard deviations first.",
    )

    (leaves, heights), sums = deviations.T, deviations.T @ deviations
    centred.worked(
        f"The mean of the leaves is ${X[:, 0].sum()} / 5 = {tex(means[0])}$, "
        f"and that of the heights is ${X[:, 1].sum()} / 5 = {tex(means[1])}$.",
        f"Subtract each mean from its own column: ${tex(deviations)}$. Each column now adds up to zero.",
    )
    covariance.worked(
        f"The squares of the centred leaves, ${tex(leaves)}$, add up to {tex(sums[0, 0])}. "
        f"Those of the centred heights, ${tex(heights)}$, add up to {tex(sums[1, 1])}.",
        f"Their products, seedling by seedling, are ${tex(leaves * heights)}$ and add up to {tex(sums[0, 1])}.",
        f"Divide each sum by $N - 1 = 4$: ${tex(S)}$.",
    )
    seedlings_vif.worked(
        "With one other predictor, $R^2$ is the squared correlation: "
        rf"${tex(S[0, 1])}^2 / ({tex(S[0, 0])} \cdot {tex(S[1, 1])}) = {tex(r**2, 4)}$.",
        f"The VIF is $1 / (1 - {tex(r**2, 4)}) = {tex(seedlings_vif.right, 3)}$, for height and for leaves alike.",
    )
    return [centred, covariance, seedlings_vif]


# 2. Reading a covariance matrix

# Each matrix that the notebook draws, and how to know its cloud.
SHAPES = {
    "tall": ([[2, 0], [0, 8]], "has no lean, and more variance up than across"),
    "wide": ([[8, 0], [0, 2]], "has no lean, and more variance across than up"),
    "falling": ([[5, -4], [-4, 5]], "has a negative covariance, so its cloud falls"),
    "plump": ([[5, 2], [2, 5]], "rises with a correlation of only 0.4, so its cloud is plump"),
    "thin": ([[5, 4], [4, 5]], "rises with a correlation of 0.8, so its cloud is thin"),
}
LETTER_OF = {
    shape: letter
    for letter, points in shuffled_clouds([S for S, _ in SHAPES.values()]).items()
    for shape, (S, _) in SHAPES.items()
    if np.allclose(points.cov(), S)
}


@problem
def five_clouds(draw: Draw) -> list[Question]:
    order = draw.shuffled(SHAPES)
    letters = [LETTER_OF[shape] for shape in order]
    draw.require(letters != sorted(letters))  # That is the answer cell's example.
    draw.show(
        cloud_matrices=", ".join(
            rf"$\mathbf S_{number} = {tex(SHAPES[shape][0])}$" for number, shape in enumerate(order, start=1)
        )
    )

    def swapping(*pairs: tuple[str, str]) -> list[str]:
        partner = {one: other for pair in pairs for one, other in (pair, pair[::-1])}
        return [LETTER_OF[partner.get(shape, shape)] for shape in order]

    matching = Labels("matching_clouds", letters, "clouds", see=CLOUDS, among="ABCDE")
    axes, signs, strengths = ("tall", "wide"), ("falling", "thin"), ("plump", "thin")
    mistakes = {
        "axes_swapped": (
            swapping(axes),
            "The tall cloud and the wide one have changed places. "
            "The top left entry is the variance of the variable drawn across.",
        ),
        "sign_swapped": (
            swapping(signs),
            "The two leans have changed places. With a negative covariance, the cloud falls.",
        ),
        "strength_swapped": (
            swapping(strengths),
            "The two rising clouds have changed places. "
            "With the same variances, the larger covariance makes the thinner cloud.",
        ),
        "axes_and_strength_swapped": (
            swapping(axes, strengths),
            "Two pairs have changed places. The top left entry is the variance across, "
            "and a larger covariance makes a thinner cloud.",
        ),
        "axes_and_sign_swapped": (
            swapping(axes, signs),
            "Two pairs have changed places. The top left entry is the variance across, "
            "and a negative covariance makes a cloud fall.",
        ),
    }
    by_cloud = ["ABCDE"[letters.index(letter)] for letter in "ABCDE"]
    other_way = "This list gives the matrix for each cloud, with A for the first. Give the cloud for each matrix."
    or_other_way = " The same list comes from giving the matrix for each cloud, not the cloud for each matrix."
    for name, (answer, hint) in mistakes.items():
        matching.mistake(name, answer, hint + (or_other_way if answer == by_cloud else ""))
    if by_cloud not in [letters, *(answer for answer, _ in mistakes.values())]:
        matching.mistake("matrix_for_each_cloud", by_cloud, other_way)
    matching.worked(*(f"${tex(SHAPES[shape][0])}$ {SHAPES[shape][1]}: {LETTER_OF[shape]}." for shape in order))
    return [matching]


@problem
def a_typing_error(draw: Draw) -> list[Question]:
    def negative() -> tuple[int, int, int]:
        one, other = draw.sample(range(2, 6), 2)
        return one**2, 1 - one * other, other**2

    def too_large() -> tuple[int, int, int]:
        twice, root = draw.whole(2, 3), draw.whole(2, 3)
        return twice, twice * root + 1, twice * root**2

    def on_a_line() -> tuple[int, int, int]:
        one, other = draw.sample(range(2, 7), 2)
        return one**2, one * other, other**2

    def above_a_variance() -> tuple[int, int, int]:
        root = draw.whole(4, 7)
        return 1, draw.whole(2, root - 1), root**2

    entries = {
        "a": draw.given("negative", (4, -5, 9), negative),
        "b": draw.given("too_large", (2, 5, 8), too_large),
        "c": draw.given("on_a_line", (4, 6, 9), on_a_line),
        "d": draw.given("above_a_variance", (1, 4, 25), above_a_variance),
    }
    impossible = Choice(
        "impossible_matrix",
        "b",
        see=CLOUDS,
        wrong={
            "a": "A covariance may be negative; only a variance may not. Work out the correlation of each matrix.",
            "c": "This has a correlation of exactly 1 and a determinant of 0. That is possible: all the points lie on "
            "a line.",
            "d": "Variances may differ widely, and a covariance may exceed one of them. Its limit is the product of "
            "the standard deviations.",
        },
    )
    draw.options(impossible, **{letter: f"${tex([[a, b], [b, d]])}$" for letter, (a, b, d) in entries.items()})
    a, b, d = entries["b"]
    impossible.worked(
        "A correlation is the covariance over the two standard deviations, and lies between −1 and 1.",
        rf"Matrix {impossible.right} would have ${b} / \sqrt{{{a} \cdot {d}}} = {tex(b / np.sqrt(a * d), 2)}$. "
        "The others stay within those limits.",
    )
    return [impossible]


# 3. In code


def any_tables(rng: Generator) -> dict[str, tuple[Any, ...]]:
    return {kind: (X,) for kind, X in (tables(rng) | {"a square table": table(rng, 5, 5)}).items()}


@Function("centred data", cases=any_tables, see=DATA_MATRIX, ban=READY_MADE, keeps_inputs=True)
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
    return 1 / (1 - auxiliary_r_squared(X))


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


@problem
def blood_values(draw: Draw) -> list[Question]:
    faulty_line = Choice(
        "faulty_line",
        "c",
        see=COVARIANCE,
        wrong={
            "a": "That line is right: it keeps one row for each patient, as a data matrix should. The double brackets "
            "pick three columns, and `to_numpy` drops only their names.",
            "b": "That line is right: `axis=0` gives one mean for each variable, where `axis=1` would give one for "
            "each patient. Centring twice does no harm.",
            "d": "That line is right: the diagonal of a covariance matrix holds variances, so standard deviations "
            "need the square root. Ask what shape `S` has.",
        },
    )
    draw.code(
        faulty_line,
        a='X = patients[["sodium", "glucose", "urea"]].to_numpy()',
        b="centred = X - X.mean(axis=0)",
        c="S = np.cov(centred)",
        d="spreads = np.sqrt(np.diag(S))",
    )
    faulty_line.worked(
        "`np.cov` takes each row for a variable, so `S` is 40 × 40 and he gets one spread for each patient.",
        f"Line {faulty_line.right} needs `rowvar=False`, or the transpose of `centred`.",
    )
    return [faulty_line]


# 4. Diagnosing Longley's data

longley = load_longley()
economy = longley.drop(columns="Employed")
PREDICTORS = list(economy.columns)
factors = pd.Series(inflation(economy.to_numpy()), PREDICTORS)

# The headline in 4e is about this predictor, so everybody finds it in the same data.
worst_predictor = Labels("worst_predictor", str(factors.idxmax()), "predictor", see=VIF, among=longley.columns)
worst_predictor.mistake(
    "smallest", str(factors.idxmin()), "This one has the smallest VIF, so it overlaps least with the others."
)
worst_predictor.mistake(
    "with_response",
    longley.columns[inflation(longley.to_numpy()).argmax()],
    "This one overlaps much with the others, but a guess or a single correlation cannot rank them: "
    "compare the six VIFs. It comes first only if the response, `Employed`, is counted among the "
    "predictors.",
)
worst_predictor.mistake(
    "largest_p",
    "GNP.deflator",
    "This one has the largest p-value, but not the largest VIF. Only the VIFs say how well the other "
    "five explain a predictor.",
)
worst_predictor.mistake(
    "by_pairs",
    "Population",
    "This one lies close to a line with several others, but a pairs plot shows only two at a time. "
    "The VIFs measure each against all five others.",
)
worst_predictor.mistake("response", "Employed", "`Employed` is the response. Choose among the six predictors.")
worst_predictor.worked(
    "The more nearly a predictor is a linear combination of the others, the larger its VIF.",
    f"The VIFs are {listed(f'{tex(value, 0)} for `{name}`' for name, value in factors.items())}.",
    f"The largest is that of `{factors.idxmax()}`: the others explain "
    f"{tex(100 - 100 / factors.max(), 2)}% of its variance.",
)


def pruning(X: ndarray, goes_first: ndarray | None = None) -> list[list[int]]:
    """The columns that are left at each stage. The largest VIF goes, unless `goes_first` ranks them beforehand."""
    stages = [list(range(X.shape[1]))]
    while (current := inflation(X[:, (left := stages[-1])])).max() >= 10:
        worst = left[(current if goes_first is None else goes_first[left]).argmax()]
        stages.append([column for column in left if column != worst])
    return stages


def standard_error(X: ndarray, y: ndarray, column: int) -> float:
    noise = y.var() * (1 - r_squared(X, y)) / (len(X) - X.shape[1] - 1)
    return np.sqrt(noise * inflation(X)[column] / X[:, column].var())


@problem
def longley_years(draw: Draw) -> list[Question]:
    left_out = draw.given("years_left_out", [], lambda: draw.sample(range(1947, 1963), 4))
    own_years = (
        "For this question and the next, use twelve years of your own in place of `longley`:\n\n"
        f'```python\nmy_years = longley.query("Year not in {left_out}")\n```'
    )
    draw.show(own_years=own_years if left_out else "", years_table="`my_years`" if left_out else "`longley`")
    all_X, all_y = economy.to_numpy(), longley["Employed"].to_numpy()
    is_own = ~np.isin(longley["Year"], left_out)
    X, y, asked = all_X[is_own], all_y[is_own], PREDICTORS.index("Unemployed")
    first_vifs, stages = inflation(X), pruning(X)
    stage_vifs, kept = [inflation(X[:, left]) for left in stages], X[:, stages[-1]]
    for second, largest in (np.sort(each)[-2:] for each in stage_vifs):
        draw.require(not 9 < largest < 11 and (largest < 10 or largest > 1.02 * second))
    draw.require(len(stages) == 4 and (first_vifs < 10).any())

    error_inflation = Numbers("error_inflation", np.sqrt(first_vifs[asked]), "factor", see=VIF, within=0.06)
    error_inflation.mistake(
        "variance", first_vifs[asked], "This is the VIF, which multiplies the variance. Take its square root."
    )
    error_inflation.mistake(
        "with_response",
        np.sqrt(inflation(np.column_stack([X, y]))[asked]),
        "You counted `Employed` among the predictors. The response plays no part in a VIF.",
    )
    error_inflation.mistake(
        "standard_error",
        standard_error(X, y, asked),
        "This is the standard error itself. The factor by which collinearity has multiplied it follows from the VIF.",
    )
    error_inflation.mistake(
        "vif_squared", first_vifs[asked] ** 2, "You squared the VIF. A standard error grows with its square root."
    )
    error_inflation.mistake(
        "worst_predictor",
        np.sqrt(first_vifs.max()),
        "This is the factor for the predictor with the largest VIF. The question is about `Unemployed`.",
    )
    error_inflation.mistake(
        "against_simple_regression",
        standard_error(X, y, asked) / standard_error(X[:, [asked]], y, 0),
        "You compared with the regression on `Unemployed` alone, whose residuals are far larger too. "
        "The part that is due to collinearity follows from the VIF.",
    )

    right = r_squared(kept, y)
    pruned = Numbers("pruned_r_squared", right, "R²", see=DROPPING, within=0.0001)
    pruned.mistake(
        "all_at_once",
        r_squared(X[:, first_vifs < 10], y),
        "You dropped every predictor with a high VIF at once. Drop one, then recompute: the other VIFs fall.",
    )
    pruned.mistake(
        "first_ranking",
        r_squared(X[:, pruning(X, first_vifs)[-1]], y),
        "You dropped predictors in the order of the first VIFs. After each drop, look again for the largest.",
    )
    pruned.mistake(
        "adjusted",
        1 - (1 - right) * (len(kept) - 1) / (len(kept) - kept.shape[1] - 1),
        "This is the adjusted R² of the right model. Give the plain one, which R calls multiple R-squared.",
    )
    pruned.mistake(
        "full_model",
        r_squared(X, y),
        "This is the R² of the full model, or of one with too many predictors left. Go on until every VIF is below 10.",
    )
    pruned.mistake(
        "stopped_early",
        r_squared(X[:, stages[-2]], y),
        "You stopped one predictor too soon: that model still has a VIF above 10.",
    )
    if left_out:
        hint = "This is the answer for all 16 years. Use your own twelve, `my_years`."
        error_inflation.mistake("all_years", np.sqrt(factors["Unemployed"]), hint)
        pruned.mistake("all_years", r_squared(all_X[:, pruning(all_X)[-1]], all_y), hint)
        # Even an answer with three decimals then shows which route it took.
        routes = np.sort([right, *(mistake.answer for mistake in pruned.mistakes)])
        draw.require(np.diff(routes).min() > 0.0012)
    else:  # Only four decimals tell this from the full model.
        pruned.mistake("one_drop", r_squared(X[:, stages[1]], y), "You dropped one predictor only. Repeat the step.")

    for column, name in enumerate(PREDICTORS):
        if column != asked:
            error_inflation.rare_mistake(
                f"of_{name.lower().replace('.', '_')}",
                np.sqrt(first_vifs[column]),
                f"This is the factor for `{name}`. The question is about `Unemployed`.",
            )
    error_inflation.rare_mistake(
        "r_squared",
        1 - 1 / first_vifs[asked],
        "This is the R² of `Unemployed` on the other predictors: a step on the way. Go on to the VIF, and "
        "from that to the standard error.",
    )
    error_inflation.rare_mistake(
        "largest_vif", first_vifs.max(), "This is the largest VIF. Take that of `Unemployed`, and then its square root."
    )
    error_inflation.rare_mistake(
        "simple_over_full",
        standard_error(X[:, [asked]], y, 0) / standard_error(X, y, asked),
        "This is the standard error with `Unemployed` alone, over that in the full model. Their residuals "
        "differ too; the part that is due to collinearity follows from the VIF.",
    )
    error_inflation.rare_mistake(
        "vif_of_the_model",
        np.sqrt(vif_of(r_squared(X, y))),
        "This comes from the R² of `Employed`. A VIF takes the R² of one predictor on the other predictors.",
    )
    pruned.rare_mistake(
        "one_too_many",
        r_squared(np.delete(kept, stage_vifs[-1].argmax(), axis=1), y),
        "This is the R² after one drop too many. Stop as soon as every VIF is below 10.",
    )

    error_inflation.worked(
        f"Among the six predictors, `Unemployed` has a VIF of {tex(first_vifs[asked], 2)}.",
        "That multiplies the variance of its slope, so the standard error is multiplied by "
        rf"$\sqrt{{{tex(first_vifs[asked], 2)}}} = {tex(error_inflation.right, 2)}$.",
    )
    pruned.worked(
        *(
            f"Among {len(left)} predictors, `{PREDICTORS[left[vifs.argmax()]]}` has the largest VIF, "
            f"{tex(vifs.max(), 1)}. Drop it, and work out the VIFs again."
            for left, vifs in zip(stages[:-1], stage_vifs, strict=False)
        ),
        f"That leaves {listed(f'`{PREDICTORS[column]}`' for column in stages[-1])}, "
        f"with no VIF above {tex(np.ceil(stage_vifs[-1].max()), 0)}.",
        f"The regression of `Employed` on them has $R^2 = {tex(right, 4)}$, "
        f"against {tex(r_squared(X, y), 4)} on all six.",
    )
    return [error_inflation, pruned]


@problem
def what_collinearity_does(draw: Draw) -> list[Question]:
    effect = Choice(
        "collinearity_effect",
        "a",
        see=WOBBLE,
        wrong={
            "b": "Collinearity causes no bias, even if a slope has the wrong sign in one study. Over many studies the "
            "slopes scatter widely, but around the truth.",
            "c": "A t test asks only what a predictor adds to the others. "
            "Each may stand in for another, and all matter.",
            "d": "Each value may lie within its range while their combination lies far from the data. The errors in "
            "the slopes cancel only for cases that follow the data's pattern, however high the R².",
        },
    )
    draw.options(
        effect,
        a="Some sums of slopes may be estimated well, although no single slope is.",
        b="The slopes are biased: averaged over many repeats of the study, they would miss the true values.",
        c="All the predictors whose t tests are not significant can be dropped together, at little cost.",
        d="Predictions are reliable for any new case, "
        "as long as each of its values lies within the range of that predictor.",
    )
    effect.worked(
        "When two predictors rise together, the data show what they do jointly, but not how to share that out.",
        "If one slope comes out too high, the other comes out too low, and their sum hardly moves: "
        f"statement {effect.right}.",
    )
    return [effect]
