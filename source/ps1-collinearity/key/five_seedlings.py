import numpy as np
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, problem, tex

from .sections import COVARIANCE, DATA_MATRIX, VIF
from .shared import FROM_SCRATCH, vif_of


def correlation(S: ndarray) -> float:
    return S[0, 1] / np.sqrt(S[0, 0] * S[1, 1])


def ask_seedlings_centred(X: ndarray) -> Numbers:
    N, means = len(X), X.mean(axis=0)
    deviations = X - means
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
    centred.worked(
        f"The mean of the leaves is ${X[:, 0].sum()} / 5 = {tex(means[0])}$, "
        f"and that of the heights is ${X[:, 1].sum()} / 5 = {tex(means[1])}$.",
        f"Subtract each mean from its own column: ${tex(deviations)}$. Each column now adds up to zero.",
    )
    return centred


def ask_seedlings_covariance(X: ndarray, S: ndarray, r: float, centred: Numbers) -> Numbers:
    N, deviations = len(X), centred.right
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
        if abs(correlation(matrix)) < 0.999:  # Or no VIF would follow from it, and the mistake would cost twice.
            covariance.rare_mistake(name, matrix, hint)

    (leaves, heights), sums = deviations.T, deviations.T @ deviations
    covariance.worked(
        f"The squares of the centred leaves, ${tex(leaves)}$, add up to {tex(sums[0, 0])}. "
        f"Those of the centred heights, ${tex(heights)}$, add up to {tex(sums[1, 1])}.",
        f"Their products, seedling by seedling, are ${tex(leaves * heights)}$ and add up to {tex(sums[0, 1])}.",
        f"Divide each sum by $N - 1 = 4$: ${tex(S)}$.",
    )
    return covariance


def ask_seedlings_vif(S: ndarray, r: float, after_rounding: tuple[float, ...], covariance: Numbers) -> Numbers:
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
    seedlings_vif.mistake(
        "unexplained",
        lambda own: 1 - correlation(own) ** 2,
        "This equals 1 − R². The VIF is 1 divided by all of that: `1 / (1 - r2)`, with the brackets.",
    )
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
    seedlings_vif.worked(
        "With one other predictor, $R^2$ is the squared correlation: "
        rf"${tex(S[0, 1])}^2 / ({tex(S[0, 0])} \cdot {tex(S[1, 1])}) = {tex(r**2, 4)}$.",
        f"The VIF is $1 / (1 - {tex(r**2, 4)}) = {tex(seedlings_vif.right, 3)}$, for height and for leaves alike.",
    )
    return seedlings_vif


@problem
def five_seedlings(draw: Draw) -> list[Question]:
    def with_whole_means() -> ndarray:
        leaves = np.array(draw.sample(range(2, 12), 5))
        draw.require(leaves.sum() % 5 == 0)
        heights = leaves + draw.whole(7, 16) + [draw.whole(-3, 3) for _ in leaves]
        heights[2] += (2 - heights.sum()) % 5 - 2
        return np.column_stack([leaves, heights])

    X = draw.given("leaves_and_heights", np.array([[2, 11], [4, 13], [5, 15], [6, 19], [8, 17]]), with_whole_means)
    deviations, S = X - X.mean(axis=0), np.cov(X.T)
    draw.require(S[0, 0] != S[1, 1] > 0 and abs(deviations).max() <= 6)
    r = correlation(S)
    draw.require(0.7 < r < 0.88)
    after_rounding = vif_of(round(r, 2) ** 2), vif_of(round(r**2, 2))
    draw.require(all(abs(each - vif_of(r**2)) < 0.035 for each in after_rounding))
    draw.show(leaves_row=" | ".join(map(tex, X[:, 0])), heights_row=" | ".join(map(tex, X[:, 1])))
    centred = ask_seedlings_centred(X)
    covariance = ask_seedlings_covariance(X, S, r, centred)
    seedlings_vif = ask_seedlings_vif(S, r, after_rounding, covariance)
    return [centred, covariance, seedlings_vif]
