"""Problem set 3: PCA in practice."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.datasets import load_longley
from helpers.questions import (
    READY_MADE,
    SOLVERS,
    Check,
    CheckFailed,
    Choice,
    Draw,
    Function,
    Key,
    Numbers,
    Question,
    factor,
    listed,
    problem,
    table,
    tables,
    tex,
)
from helpers.reference.components import check_loadings

key = Key(globals())

COVARIANCE = (1, "The covariance matrix")
READING = (3, "Reading the output of prcomp")
SVD = (3, "The singular value decomposition")
UNITS = (3, "A change of units")
STANDARDISE = (3, "When to standardise")
NEW_ROWS = (3, "Projecting new rows")
SKLEARN = (3, "scikit-learn")
STATSMODELS = (3, "statsmodels")


def prepared(X: ndarray, scale: bool) -> ndarray:
    return (X - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if scale else 1)


def leading_components(Y: ndarray, k: int) -> tuple[ndarray, ndarray, ndarray]:
    U, d, Vt = np.linalg.svd(Y, full_matrices=False)
    return d[:k] / np.sqrt(len(Y) - 1), Vt[:k].T, U[:, :k] * d[:k]


# 1. On paper


@problem
def singular_values(draw: Draw) -> list[Question]:
    d = np.array(draw.given("singular_values", [20, 10, 5], lambda: draw.sample(range(30, 3, -1), 3)))
    rows = draw.given("svd_rows", 26, lambda: draw.pick([11, 21, 26, 51]))  # N − 1 divides 100.
    draw.require(d[0] >= 15)
    draw.show(singular_values=listed(d))

    variances = Numbers("svd_variances", d**2 / (rows - 1), "variances", see=SVD, within=0.006)
    variances.mistake("over_n", d**2 / rows, "You divided by N. A variance divides by N − 1.", COVARIANCE)
    variances.mistake("sdev", d / np.sqrt(rows - 1), "These are the standard deviations. Square them to get variances.")
    variances.mistake("sums", d**2, "These are sums of squares. Divide them by N − 1.")
    variances.mistake("not_squared", d / (rows - 1), "Square the singular values before you divide them by N − 1.")
    variances.mistake(
        "shares",
        d**2 / (d**2).sum(),
        "These are the shares of the total. For the variances, divide the squares by N − 1, not by their sum.",
    )
    variances.mistake(
        "over_root", d**2 / np.sqrt(rows - 1), "You divided the squares by √(N − 1). Divide them by N − 1."
    )
    variances.mistake("squared_last", (d / (rows - 1)) ** 2, "You squared N − 1 too. Square first, and then divide.")
    variances.mistake(
        "over_columns", d**2 / 2, "You divided by the number of variables less one. N counts the observations."
    )
    variances.mistake("as_given", d, "These are the singular values themselves. A variance is d² / (N − 1).")
    variances.rare_mistake(
        "over_variables",
        d**2 / len(d),
        "These are the squares over the number of variables. Divide by N − 1, where N counts the observations.",
    )
    variances.rare_mistake(
        "over_n_not_squared", d / rows, "These are the singular values over N. Square them, and divide by N − 1."
    )
    variances.rare_mistake(
        "roots", np.sqrt(d) / (rows - 1), "You took square roots of the singular values. Square them instead."
    )
    variances.worked(
        f"A squared singular value is the sum of squares of that component's scores: ${tex(d**2)}$.",
        f"Divide by $N - 1 = {rows - 1}$: ${tex(variances.right)}$.",
    )
    return [variances]


@problem
def printed_by_r(draw: Draw) -> list[Question]:
    sdev = np.array(draw.given("printed_sdev", [6, 3, 2], lambda: draw.sample(range(15, 0, -1), 3)))
    draw.show(printed_sdev=" ".join(f"{each:{len(str(sdev[0]))}}" for each in sdev))
    variances = sdev**2

    share = Numbers("first_share", variances[0] / variances.sum(), "proportion", see=READING)
    share.mistake(
        "shares_of_sdev", sdev[0] / sdev.sum(), "You took a share of the standard deviations. Square them first."
    )
    share.mistake(
        "square_of_share", (sdev[0] / sdev.sum()) ** 2, "You squared after adding up. Square each one first, then add."
    )
    share.mistake("first_two", variances[:2].sum() / variances.sum(), "This is the share of PC1 and PC2 together.")
    share.mistake(
        "roots",
        np.sqrt(sdev[0]) / np.sqrt(sdev).sum(),
        "You took square roots. R prints standard deviations, so the variances are their squares.",
    )
    share.mistake(
        "of_the_others", variances[0] / variances[1:].sum(), "You divided by PC2 and PC3 only. The total includes PC1."
    )
    share.rare_mistake(
        "total_not_squared",
        variances[0] / sdev.sum(),
        "This is the variance of PC1 over the sum of the standard deviations. Square those too.",
    )
    share.rare_mistake(
        "only_total_squared",
        sdev[0] / variances.sum(),
        "This is the standard deviation of PC1 over the total variance. Square it too.",
    )
    share.rare_mistake(
        "over_their_number",
        variances[0] / len(sdev),
        "This is the variance of PC1 over the number of variables, which is the total only for standardised data.",
    )
    share.rare_mistake("of_pc2", variances[1] / variances.sum(), "This is the share of PC2. R prints PC1 first.")
    share.rare_mistake("of_pc3", variances[2] / variances.sum(), "This is the share of PC3. R prints PC1 first.")
    share.worked(
        f"R prints standard deviations. Only variances add up, so square them: ${tex(variances)}$.",
        f"PC1 has ${variances[0]} / {variances.sum()} = {tex(share.right, 3)}$ of the total.",
    )
    return [share]


@problem
def weather_stations(draw: Draw) -> list[Question]:
    def with_whole_spreads() -> ndarray:
        warmth, rain, twentieths = draw.whole(2, 8), draw.whole(8, 40), draw.sign() * draw.whole(4, 18)
        covariance, remainder = divmod(warmth * rain * twentieths, 20)
        draw.require(remainder == 0)
        return np.array([[warmth**2, covariance], [covariance, rain**2]])

    S = draw.given("climate_S", np.array([[4, -18], [-18, 225]]), with_whole_spreads)
    sd = np.sqrt(np.diag(S))
    r, plus_minus = S[0, 1] / sd.prod(), np.array([1, -1])
    right = 1 + abs(r) * plus_minus

    variances = Numbers("standardised_variances", right, "variances", see=STANDARDISE, ban=(*SOLVERS, *READY_MADE))
    variances.mistake(
        "not_standardised",
        np.linalg.eigvalsh(S)[::-1],
        "These are the eigenvalues of S itself. Standardising turns S into the correlation matrix: start from that.",
    )
    variances.mistake(
        "all_ones",
        [1, 1],
        "The standardised variables have variance 1, but they are still correlated, so PC1 has more.",
    )
    variances.mistake("ascending", right[::-1], "These are the right eigenvalues, but PC1 has the larger one.")
    variances.mistake(
        "sdev", np.sqrt(right), "These are standard deviations. The eigenvalues themselves are the variances."
    )
    variances.mistake(
        "r_squared",
        1 + r**2 * plus_minus,
        "Your variances are 1 ± r². The determinant gives (1 − λₘ)² = r², so take the square root of both sides.",
    )
    variances.mistake(
        "r_over_variances",
        1 + abs(r) / sd.prod() * plus_minus,
        "You divided the covariance by the variances. A correlation divides it by the standard deviations.",
    )
    variances.mistake(
        "r_not_squared",
        1 + np.sqrt(abs(r)) * plus_minus,
        "Your determinant subtracts the correlation itself. It stands in the matrix twice, so subtract its square.",
    )
    variances.mistake(
        "covariance_kept",
        1 + abs(S[0, 1]) * plus_minus,
        "You put ones on the diagonal but kept the covariance. Standardising turns that into the correlation.",
    )
    variances.mistake("shares", right / 2, "These are the components' shares. Their variances add up to 2.")
    variances.rare_mistake(
        "not_halved",
        2 * right,
        "These are twice the eigenvalues, as the quadratic formula gives without its division by 2. Two "
        "standardised variables have a total variance of 2.",
    )
    variances.rare_mistake(
        "rescaled",
        2 * np.linalg.eigvalsh(S)[::-1] / np.trace(S),
        "These are the eigenvalues of S, rescaled to add up to 2. Standardising changes their shares too: "
        "start from the correlation matrix.",
    )
    variances.rare_mistake(
        "slope_on_temperature",
        1 + abs(S[0, 1]) / S[0, 0] * plus_minus,
        "This is 1 ± the covariance over the variance of temperature, which is a slope. A correlation "
        "divides by both standard deviations.",
    )
    variances.rare_mistake(
        "slope_on_rainfall",
        1 + abs(S[0, 1]) / S[1, 1] * plus_minus,
        "This is 1 ± the covariance over the variance of rainfall, which is a slope. A correlation divides "
        "by both standard deviations.",
    )
    variances.worked(
        f"The standard deviations are {listed(sd)}, so the correlation is "
        rf"$r = {S[0, 1]} / ({tex(sd[0])} \cdot {tex(sd[1])}) = {tex(r)}$.",
        f"The covariance matrix of standardised data is the correlation matrix, ${tex([[1, r], [r, 1]])}$.",
        rf"Its eigenvalues solve $(1 - \lambda_m)^2 - {factor(r)}^2 = 0$, so $\lambda_m = 1 \pm {tex(abs(r))}$: "
        f"{listed(right)}.",
    )
    return [variances]


ROTATION = np.array([[1, -1], [1, 1]]) / np.sqrt(2)


@problem
def a_new_patient(draw: Draw) -> list[Question]:
    def vary() -> ndarray:
        center = np.array([draw.whole(64, 78), 5 * draw.whole(23, 27)])
        scale = np.array([2 * draw.whole(2, 5), 2 * draw.whole(5, 8)])
        halves = np.array([draw.whole(1, 5), -draw.whole(1, 4)])
        return np.array([center, scale, center + halves * scale // 2])

    center, scale, patient = draw.given("clinic", np.array([[70, 120], [5, 15], [80, 105]]), vary)
    draw.show(pulse_center=center[0], pulse_scale=scale[0], pulse=patient[0])
    draw.show(pressure_center=center[1], pressure_scale=scale[1], pressure=patient[1])
    z = (patient - center) / scale
    draw.require(z.sum() != 0)

    scores = Numbers("patient_scores", z @ ROTATION, "scores", see=NEW_ROWS, within=0.006)
    scores.mistake(
        "not_scaled", (patient - center) @ ROTATION, "You centred but did not scale. Divide by `scale` as well."
    )
    scores.mistake("not_centred", patient / scale @ ROTATION, "You scaled but did not centre. Subtract `center` first.")
    scores.mistake("raw", patient @ ROTATION, "You used her raw values. Subtract `center` and divide by `scale` first.")
    scores.mistake(
        "rows_of_rotation",
        z @ ROTATION.T,
        "You used the rows of the rotation. Each component's loadings are a column.",
        READING,
    )
    scores.mistake(
        "sign_dropped",
        abs(z) @ ROTATION,
        "Her pressure is below the mean, so its standardised value is negative. Keep that sign.",
    )
    scores.mistake(
        "pc2_flipped",
        scores.right * [1, -1],
        "Your score on PC2 has the wrong sign for the table's loadings, where the minus belongs to pulse.",
    )
    scores.mistake("root_left_out", z @ ROTATION * np.sqrt(2), "You left out the 1/√2 that every loading has.", READING)
    scores.mistake(
        "scale_as_variance",
        (patient - center) / np.sqrt(scale) @ ROTATION,
        "You divided by the square roots of `scale`. It holds standard deviations already.",
        READING,
    )
    scores.mistake(
        "scaled_first",
        (patient / scale - center) @ ROTATION,
        "You divided by `scale` before subtracting `center`. The centre is in the original units, so it goes first.",
    )
    scores.step("standardised", z, "the patient in standardised units")
    scores.rare_mistake(
        "over_variances",
        z / scale @ ROTATION,
        "You divided by the squares of `scale`. Standardising divides by the standard deviations themselves.",
    )
    scores.rare_mistake(
        "times_scale", (patient - center) * scale @ ROTATION, "You multiplied by `scale`. Standardising divides by it."
    )
    scores.rare_mistake(
        "one_product_each",
        z * np.diag(ROTATION),
        "Each of these is one standardised value times one loading. A score adds the products of both variables.",
    )
    scores.worked(
        "Standardise her with the stored values: "
        f"$({patient[0]} - {center[0]}) / {scale[0]} = {tex(z[0])}$ "
        f"and $({patient[1]} - {center[1]}) / {scale[1]} = {tex(z[1])}$.",
        "Multiply by the column of PC1 and add: "
        rf"$({tex(z[0])} + {factor(z[1])}) / \sqrt 2 = {tex(scores.right[0], 3)}$.",
        rf"Likewise for PC2: $({tex(-z[0])} + {factor(z[1])}) / \sqrt 2 = {tex(scores.right[1], 3)}$.",
    )
    return [scores]


# 2. In code


def tables_with_options(rng: Generator) -> dict[str, tuple[Any, ...]]:
    kinds = {kind: (X, min(len(X) - 1, X.shape[1])) for kind, X in tables(rng).items()}
    kinds["a table of 5 columns, k = 2"] = (table(rng, 15, 5), 2)
    return {f"{kind}, with scale={scale}": (*kinds[kind], scale) for scale in (False, True) for kind in kinds}


@Function(
    ("sdev", "loadings", "scores"),
    cases=tables_with_options,
    see=SVD,
    ban=("eig", "eigh", "eigvals", "eigvalsh", *READY_MADE),
    signs=("loadings", "scores"),
)
def pca_by_svd(X: ndarray, k: int, scale: bool) -> Any:
    return leading_components(prepared(X, scale), k)


@pca_by_svd.rule("loadings")
def leading_eigenvectors(check: Check, got: Any, expected: Any, X: ndarray, k: int, scale: bool) -> None:
    check_loadings(check, check.numbers(got[1], "loadings", (X.shape[1], k)), np.cov(prepared(X, scale).T), k)


@pca_by_svd.rule("scores")
def right_or_from_own_loadings(check: Check, got: Any, expected: Any, X: ndarray, k: int, scale: bool) -> None:
    """Right loadings bind the scores' signs. Wrong ones cost nothing more if the scores are right or follow them."""
    Y, scores = prepared(X, scale), check.numbers(got[2], "scores", (len(X), k))
    try:
        check_loadings(check, got[1], np.cov(Y.T), k)
    except CheckFailed:
        with suppress(CheckFailed):
            implied = check_loadings(check, np.linalg.lstsq(Y, scores, rcond=1e-10)[0], np.cov(Y.T), k)
            check.close(scores, Y @ implied, "scores")
            return
    loadings = check.numbers(got[1], "loadings", (X.shape[1], k))
    check.that(np.linalg.matrix_rank(loadings) == k, "Scores need k different directions; your loadings have fewer.")
    check.close(scores, Y @ loadings, "scores")


@pca_by_svd.alternative
def of_the_transpose_with_pandas(X: ndarray, k: int, scale: bool) -> Any:
    frame = pd.DataFrame(X) - X.mean(axis=0)
    frame = frame / frame.std() if scale else frame
    loadings = -np.linalg.svd(frame.T)[0][:, :k]
    return (frame @ loadings).std(), loadings, frame @ loadings


@pca_by_svd.mistake("You did not centre the columns. The SVD does not do that for you, so your PC1 points at the mean.")
def not_centred(X: ndarray, k: int, scale: bool) -> Any:
    return leading_components(prepared(X, True) if scale else X, k)


@pca_by_svd.mistake(
    "You subtracted one mean from the whole table. `X` is a numpy array, so ask for `X.mean(axis=0)`.", COVARIANCE
)
def one_mean_for_all(X: ndarray, k: int, scale: bool) -> Any:
    return leading_components((X - X.mean()) / (X.std(ddof=1) if scale else 1), k)


@pca_by_svd.mistake("You divide by √19, which is right only for 20 rows. Take N from the shape of `X`.")
def always_twenty_rows(X: ndarray, k: int, scale: bool) -> Any:
    sdev, loadings, scores = leading_components(prepared(X, scale), k)
    return sdev * np.sqrt((len(X) - 1) / 19), loadings, scores


@pca_by_svd.mistake("Your scores come from the raw `X`. Multiply the loadings by the table that went into the SVD.")
def scores_of_raw_rows(X: ndarray, k: int, scale: bool) -> Any:
    sdev, loadings, _ = leading_components(prepared(X, scale), k)
    return sdev, loadings, X @ loadings


@pca_by_svd.mistake("With `scale=True`, your scores come from rows that are only centred. Use the standardised rows.")
def scores_of_unscaled_rows(X: ndarray, k: int, scale: bool) -> Any:
    sdev, loadings, _ = leading_components(prepared(X, scale), k)
    return sdev, loadings, prepared(X, False) @ loadings


@pca_by_svd.mistake("Your standard deviations are √((n − 1)/n) of the expected ones. Did you divide by √n?", COVARIANCE)
def divides_by_root_n(X: ndarray, k: int, scale: bool) -> Any:
    sdev, loadings, scores = leading_components(prepared(X, scale), k)
    return sdev * np.sqrt((len(X) - 1) / len(X)), loadings, scores


@pca_by_svd.mistake("You return variances. `sdev` holds their square roots: d / √(N − 1).")
def variance_for_sdev(X: ndarray, k: int, scale: bool) -> Any:
    sdev, loadings, scores = leading_components(prepared(X, scale), k)
    return sdev**2, loadings, scores


@pca_by_svd.mistake("You return the singular values themselves. Divide them by √(N − 1).")
def singular_values_for_sdev(X: ndarray, k: int, scale: bool) -> Any:
    sdev, loadings, scores = leading_components(prepared(X, scale), k)
    return sdev * np.sqrt(len(X) - 1), loadings, scores


@pca_by_svd.mistake("Your loading vectors are rows. numpy returns Vᵀ: take its first k rows, and transpose them.")
def not_transposed(X: ndarray, k: int, scale: bool) -> Any:
    sdev, loadings, scores = leading_components(prepared(X, scale), k)
    return sdev, loadings.T, scores


@pca_by_svd.mistake("Your scores are the columns of U, which have length 1. Multiply each by its singular value.")
def scores_of_length_1(X: ndarray, k: int, scale: bool) -> Any:
    sdev, loadings, scores = leading_components(prepared(X, scale), k)
    return sdev, loadings, scores / np.linalg.norm(scores, axis=0)


@pca_by_svd.mistake("You standardise even when `scale` is False. Then the columns should only be centred.", STANDARDISE)
def always_scales(X: ndarray, k: int, scale: bool) -> Any:
    return leading_components(prepared(X, True), k)


@pca_by_svd.mistake(
    "With `scale=True` you still get what unstandardised columns give. Divide each column by its own "
    "standard deviation before the SVD.",
    STANDARDISE,
)
def never_scales(X: ndarray, k: int, scale: bool) -> Any:
    return leading_components(prepared(X, False), k)


@pca_by_svd.mistake("You standardised with divisor n, as `np.std` does by default. Pass `ddof=1`.", COVARIANCE)
def scales_with_n(X: ndarray, k: int, scale: bool) -> Any:
    return leading_components(prepared(X, False) / (X.std(axis=0) if scale else 1), k)


@pca_by_svd.mistake("With `scale=True` you divide the raw `X`, so the centring is lost. Divide the centred table.")
def scaled_but_not_centred(X: ndarray, k: int, scale: bool) -> Any:
    return leading_components(X / X.std(axis=0, ddof=1) if scale else prepared(X, False), k)


@pca_by_svd.mistake(
    "You divided the columns by their variances. Standardising divides by the standard deviations.", STANDARDISE
)
def scales_by_variance(X: ndarray, k: int, scale: bool) -> Any:
    return leading_components(prepared(X, False) / (X.var(axis=0, ddof=1) if scale else 1), k)


@pca_by_svd.mistake("You divided the singular values by N − 1. That is for their squares: `sdev` is d / √(N − 1).")
def root_of_n_forgotten(X: ndarray, k: int, scale: bool) -> Any:
    sdev, loadings, scores = leading_components(prepared(X, scale), k)
    return sdev / np.sqrt(len(X) - 1), loadings, scores


@pca_by_svd.mistake(
    "You multiplied the columns of U by `sdev`. They have length 1, so multiply by the singular values."
)
def scores_by_sdev(X: ndarray, k: int, scale: bool) -> Any:
    sdev, loadings, scores = leading_components(prepared(X, scale), k)
    return sdev, loadings, scores / np.sqrt(len(X) - 1)


@pca_by_svd.mistake("You took the first k columns of Vᵀ. The loading vectors are its rows: take those, and transpose.")
def columns_of_vt(X: ndarray, k: int, scale: bool) -> Any:
    U, d, Vt = np.linalg.svd(prepared(X, scale), full_matrices=False)
    return d[:k] / np.sqrt(len(X) - 1), Vt[:, :k], U[:, :k] * d[:k]


@pca_by_svd.mistake("Your loadings and scores come from the columns of Vᵀ. The loading vectors are its rows.")
def projects_on_columns_of_vt(X: ndarray, k: int, scale: bool) -> Any:
    _, d, Vt = np.linalg.svd(prepared(X, scale), full_matrices=False)
    return d[:k] / np.sqrt(len(X) - 1), Vt[:, :k], prepared(X, scale) @ Vt[:, :k]


def tables_with_new_rows(rng: Generator) -> dict[str, tuple[Any, ...]]:
    def case(X: ndarray, new: int, k: int) -> tuple[Any, ...]:
        return X[new:], leading_components(prepared(X[new:], True), k)[1], X[:new]

    return {
        "six new rows": case(table(rng, 26, 4), 6, 4),
        "a single new row": case(table(rng, 16, 3), 1, 2),
        "a table with more columns than rows": case(table(rng, 10, 9), 3, 2),
        "a table whose columns are on very different scales": case(table(rng, 30, 3) * [100, 1, 0.1], 5, 1),
        "a table of whole numbers": case(np.round(3 * table(rng, 16, 3)).astype(int), 4, 2),
    }


@Function("scores", cases=tables_with_new_rows, see=NEW_ROWS, ban=READY_MADE)
def project_rows(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - X.mean(axis=0)) / X.std(axis=0, ddof=1) @ loadings


@project_rows.alternative
def row_by_row(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    frame = pd.DataFrame(X)
    return [loadings.T @ ((row - frame.mean()) / frame.std()).to_numpy() for row in new]


@project_rows.mistake("You centred the new rows on their own mean, which makes them look average. Use that of `X`.")
def own_mean(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - new.mean(axis=0)) / X.std(axis=0, ddof=1) @ loadings


@project_rows.mistake("You standardised the new rows with their own mean and spread. Both must come from `X`.")
def own_mean_and_spread(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return prepared(new, True) @ loadings


@project_rows.mistake(
    "You centred the new rows but did not scale them. This PCA was standardised, so they must be too."
)
def new_rows_not_scaled(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - X.mean(axis=0)) @ loadings


@project_rows.mistake(
    "Your scores are those of the raw rows. Centre and scale `new` with the means and standard "
    "deviations of the original `X`: once `X` is standardised, they are 0 and 1."
)
def raw_rows(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return new @ loadings


@project_rows.mistake("Your standard deviations divide by n, as `np.std` does by default. Pass `ddof=1`.", COVARIANCE)
def spread_with_n(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - X.mean(axis=0)) / X.std(axis=0) @ loadings


@project_rows.mistake(
    "You used one mean and one spread for the whole table. `X` is a numpy array, so pass `axis=0` to both.", COVARIANCE
)
def no_axis(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - X.mean()) / X.std(ddof=1) @ loadings


@project_rows.mistake(
    "numpy's `mean` and `std` pool the whole table unless you pass `axis=0`, and `std` needs `ddof=1` too.", COVARIANCE
)
def as_if_in_pandas(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - X.mean()) / X.std() @ loadings


@project_rows.mistake("You return the scores of `X`. It only supplies the means and spreads: project `new`.")
def projects_the_old_rows(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return prepared(X, True) @ loadings


@project_rows.mistake("You scaled the new rows but did not centre them. Subtract the means of `X` first.")
def new_rows_not_centred(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return new / X.std(axis=0, ddof=1) @ loadings


@project_rows.mistake("You divided by the variances of `X`. Standardising divides by the standard deviations.")
def over_the_variances(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return (new - X.mean(axis=0)) / X.var(axis=0, ddof=1) @ loadings


@project_rows.mistake("You standardised `X` and `new` together. The PCA never saw the new rows: use `X` alone.")
def pooled_with_the_new(X: ndarray, loadings: ndarray, new: ndarray) -> Any:
    return prepared(np.vstack([X, new]), True)[len(X) :] @ loadings


# 3. Translating


def tables_to_translate(rng: Generator) -> dict[str, tuple[ndarray, int]]:
    return {
        "all 4 components of 20 rows": (table(rng, 20, 4), 4),
        "2 components of 5 variables": (table(rng, 12, 5), 2),
        "3 components of a table with more columns than rows": (table(rng, 6, 9), 3),
    }


def sklearn_outputs(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for kind, (X, k) in tables_to_translate(rng).items():
        sdev, loadings, _ = leading_components(prepared(X, False) / X.std(axis=0), k)
        cases[kind] = (loadings.T, sdev**2, len(X))
    return cases


@Function(("sdev", "rotation"), cases=sklearn_outputs, see=SKLEARN, signs=("rotation",))
def from_sklearn(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance * (n - 1) / n), components.T


@from_sklearn.alternative
def with_other_signs(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return [(variance - variance / n) ** 0.5 for variance in explained_variance], -pd.DataFrame(components).T


@from_sklearn.mistake("You did not transpose `components`. Its loading vectors are rows; R's are columns.")
def components_not_transposed(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance * (n - 1) / n), components


@from_sklearn.mistake("`StandardScaler` divides by n, which leaves every variance n/(n − 1) too large. Undo that too.")
def scaler_forgotten(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance), components.T


@from_sklearn.mistake("Your correction runs the wrong way. scikit-learn's variances are larger than R's, not smaller.")
def corrected_backwards(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance * n / (n - 1)), components.T


@from_sklearn.mistake("The factor (n − 1)/n belongs to the variances. Apply it before you take the square root.")
def corrected_after_the_root(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance) * (n - 1) / n, components.T


@from_sklearn.mistake("You return variances. R's `sdev` holds their square roots.", READING)
def no_square_root(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return explained_variance * (n - 1) / n, components.T


@from_sklearn.mistake("The factor 149/150 belongs to the 150 irises. Work it out from `n`.")
def always_150_rows(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance * 149 / 150), components.T


@from_sklearn.mistake(
    "You divided by n − 1 as if `explained_variance` held sums of squares. It holds variances already."
)
def variances_for_sums(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance / (n - 1)), components.T


@from_sklearn.mistake(
    "You stretched the loading vectors by `sdev`. The columns of R's `rotation` have length 1.", READING
)
def rotation_stretched(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    sdev = np.sqrt(explained_variance * (n - 1) / n)
    return sdev, components.T * sdev


@from_sklearn.mistake(
    "You rescaled the variances to add up to D. They do so only if all components were kept: use the factor (n − 1)/n."
)
def rescaled_to_the_total(components: ndarray, explained_variance: ndarray, n: int) -> Any:
    return np.sqrt(explained_variance / explained_variance.sum() * components.shape[1]), components.T


def statsmodels_outputs(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for kind, (X, k) in tables_to_translate(rng).items():
        U, d, _ = np.linalg.svd(prepared(X, False), full_matrices=False)
        cases[kind] = (d[:k] ** 2, U[:, :k])
    return cases


@Function(("sdev", "scores"), cases=statsmodels_outputs, see=STATSMODELS, signs=("scores",))
def from_statsmodels(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals / (len(factors) - 1)), factors * np.sqrt(eigenvals)


@from_statsmodels.alternative
def spread_of_the_scores(eigenvals: ndarray, factors: ndarray) -> Any:
    scores = pd.DataFrame(factors @ np.diag(eigenvals**0.5))
    return scores.std(), scores


@from_statsmodels.mistake("You took `eigenvals` for variances. They are sums of squares: divide them by N − 1.")
def sums_for_variances(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals), factors * np.sqrt(eigenvals)


@from_statsmodels.mistake("You divided by N. That is right only after statsmodels has standardised; here use N − 1.")
def sums_over_n(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals / len(factors)), factors * np.sqrt(eigenvals)


@from_statsmodels.mistake("`eigenvals` over N − 1 are the variances. R's `sdev` holds their square roots.", READING)
def root_forgotten(eigenvals: ndarray, factors: ndarray) -> Any:
    return eigenvals / (len(factors) - 1), factors * np.sqrt(eigenvals)


@from_statsmodels.mistake("Your `sdev` treats `eigenvals` as the singular values d. They are d²: take the root first.")
def sums_for_singular_values(eigenvals: ndarray, factors: ndarray) -> Any:
    return eigenvals / np.sqrt(len(factors) - 1), factors * np.sqrt(eigenvals)


@from_statsmodels.mistake("You return `factors` as they are, with columns of length 1. They are U: stretch each by d.")
def factors_for_scores(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals / (len(factors) - 1)), factors


@from_statsmodels.mistake("The factors have length 1, not variance 1. Multiply them by d, not by `sdev`.")
def stretched_by_sdev(eigenvals: ndarray, factors: ndarray) -> Any:
    sdev = np.sqrt(eigenvals / (len(factors) - 1))
    return sdev, factors * sdev


@from_statsmodels.mistake("You multiplied the factors by `eigenvals`, which are d². Multiply them by d.")
def stretched_by_sums(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals / (len(factors) - 1)), factors * eigenvals


@from_statsmodels.mistake(
    "You took N from `eigenvals`, which has one entry for each component. N is the rows of `factors`."
)
def n_of_components(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals / (len(eigenvals) - 1)), factors * np.sqrt(eigenvals)


@from_statsmodels.mistake(
    "You multiplied the factors by √(N − 1), which gives each a variance of 1. Multiply them by d."
)
def scores_of_variance_1(eigenvals: ndarray, factors: ndarray) -> Any:
    return np.sqrt(eigenvals / (len(factors) - 1)), factors * np.sqrt(len(factors) - 1)


@problem
def patients_in_the_cloud(draw: Draw) -> list[Question]:
    faulty_line = Choice(
        "faulty_line",
        "c",
        see=NEW_ROWS,
        wrong={
            "a": "That line is right: the scaler should learn its means and spreads from the healthy samples alone. "
            "They are the reference, so the patients must not change it.",
            "b": "That line is right: the PCA is fitted once, to the standardised healthy samples, without the "
            "patients. Two components are enough to show values that are all far higher.",
            "d": "That line is right: `transform` applies the stored loadings, where `fit_transform` would learn new "
            "ones from the patients. What does it receive?",
        },
    )
    draw.code(
        faulty_line,
        a="scaler = StandardScaler().fit(healthy)",
        b="model = PCA(2).fit(scaler.transform(healthy))",
        c="patients_scaled = scaler.fit_transform(patients)",
        d="scores = model.transform(patients_scaled)",
    )
    faulty_line.worked(
        f"In line {faulty_line.right}, `fit_transform` learns new means and spreads from the patients. "
        "Centred on their own mean, they look average.",
        "It should be `scaler.transform(patients)`, which keeps those of the healthy samples.",
    )
    return [faulty_line]


# 4. Judgement


@problem
def athletes(draw: Draw) -> list[Question]:
    harmless = Choice(
        "harmless_change",
        "d",
        see=UNITS,
        wrong={
            "a": "The correlations stay, but an unstandardised PCA works on covariances. Centimetres multiply one "
            "variance by 10,000, which pulls PC1 towards height.",
            "b": "Sharing a unit does not mean sharing a variance. "
            "Standardising evens them out, which moves the loadings.",
            "c": "Adding 1 is harmless, but not every linear change is. Dividing shrinks one variable to a tenth and "
            "leaves the others, so it loses weight in PC1.",
        },
    )
    draw.options(
        harmless,
        a="Writing height in centimetres, as that changes no correlation.",
        b="Standardising, as the three variables already share a unit.",
        c="Dividing the waist by 10 and then adding 1 to it.",
        d="Writing all three in inches.",
    )
    harmless.worked(
        "One factor for all the variables multiplies the whole covariance matrix by its square. "
        f"The eigenvectors stay, and so do the eigenvalues' shares: change {harmless.right}.",
        "Each of the others stretches the variables by different factors, which turns the cloud's long axis.",
    )
    return [harmless]


economy = load_longley().set_index("Year").drop(columns="Employed")
INDICATORS, ALL_YEARS = economy.to_numpy(), list(economy.index)


def seen_from(years: list[int], scale: bool = True) -> tuple[float, float]:
    """In the PCA of these years, the size of the last year's score on PC1, and the standard deviation of PC1."""
    X = INDICATORS[np.isin(ALL_YEARS, years)]
    sdev, loadings, _ = leading_components(prepared(X, scale), 1)
    return abs((INDICATORS[-1] - X.mean(axis=0)) / (X.std(axis=0, ddof=1) if scale else 1) @ loadings[:, 0]), sdev[0]


@problem
def an_unusual_year(draw: Draw) -> list[Question]:
    first_ten = ALL_YEARS[:10]
    years = draw.given("early_years", first_ten, lambda: draw.sample(range(1947, 1961), 10))
    is_first_ten = years == first_ten
    draw.show(last_early_year=years[-1], early_years_text="1947 to 1956" if is_first_ten else f"`{years}`")
    score, sdev = seen_from(years)

    distance = Numbers("distance_of_1962", score / sdev, "distance", see=NEW_ROWS, within=0.011)
    distance.mistake(
        "fitted_on_all",
        np.divide(*seen_from(ALL_YEARS)),
        "You fitted the PCA to all 16 years. Fit it to the ten that are named, and only project 1962.",
    )
    distance.mistake(
        "not_standardised",
        np.divide(*seen_from(years, scale=False)),
        "You did not standardise. `prcomp` does so only with `scale=True`.",
        STANDARDISE,
    )
    distance.mistake("raw_score", score, "This is the score itself. Divide it by the standard deviation of PC1.")
    distance.mistake(
        "over_the_variance",
        score / sdev**2,
        "You divided the score by the variance of PC1. Divide it by the standard deviation.",
    )
    distance.mistake(
        "fitted_with_1962",
        np.divide(*seen_from([*years, 1962])),
        "You fitted the PCA to 1962 as well. A new row must not shape the components that it is projected on.",
    )
    distance.mistake(
        "scaled_with_n",
        score / sdev * np.sqrt(10 / 9),
        "Your distance is √(10/9) times the expected one, as when one standard deviation divides by N. Use N − 1.",
        COVARIANCE,
    )
    if is_first_ten:
        distance.near("fitted_on_all", "over_the_variance")
        distance.mistake(
            "nine_years",
            np.divide(*seen_from(ALL_YEARS[:9])),
            "You left out 1956. A slice by position stops before its end; `economy.loc[1947:1956]` includes it.",
        )
        distance.mistake(
            "eleven_years",
            np.divide(*seen_from(ALL_YEARS[:11])),
            "You included 1957. Unlike a slice by position, `.loc` includes its end.",
        )

    X = INDICATORS[np.isin(ALL_YEARS, years)]
    z, loadings = (INDICATORS[-1] - X.mean(axis=0)) / X.std(axis=0, ddof=1), leading_components(prepared(X, True), 1)[1]
    mean, sd, pc1 = X.mean(axis=0), X.std(axis=0, ddof=1), loadings[:, 0]
    all_scores, all_standardised = (INDICATORS - mean) / sd @ pc1, prepared(INDICATORS, True)
    is_early = np.isin(ALL_YEARS, years)
    early = all_standardised[is_early]
    early_sdev, early_loadings, _ = leading_components(prepared(early, False), 1)
    distance.rare_mistake(
        "sdev_of_all_scores",
        score / all_scores.std(ddof=1),
        "This divides by the standard deviation of all 16 years' scores. That of PC1 comes from the ten fitted years.",
    )
    distance.rare_mistake(
        "sdev_of_new_scores",
        score / all_scores[~is_early].std(ddof=1),
        "This divides by the standard deviation of the other six years' scores. That of PC1 comes from the "
        "ten fitted years.",
    )
    distance.rare_mistake(
        "new_row_not_scaled",
        abs((INDICATORS[-1] - mean) @ pc1) / sdev,
        "This is 1962 centred but not scaled. Divide by the ten years' standard deviations too.",
    )
    distance.rare_mistake(
        "new_row_not_centred",
        abs(INDICATORS[-1] / sd @ pc1) / sdev,
        "This is 1962 scaled but not centred. Subtract the ten years' means first.",
    )
    distance.rare_mistake(
        "new_row_raw",
        abs(INDICATORS[-1] @ pc1) / sdev,
        "This comes from the raw values of 1962. Standardise them first, as the ten years were.",
    )
    distance.rare_mistake(
        "new_row_by_all_years",
        abs(all_standardised[-1] @ pc1) / sdev,
        "This is 1962 standardised with the means and spreads of all 16 years. Use those of the ten.",
    )
    distance.rare_mistake(
        "standardised_on_all",
        abs((all_standardised[-1] - early.mean(axis=0)) @ early_loadings[:, 0]) / early_sdev[0],
        "This is what standardising all 16 years before picking the ten gives. The spreads must come from "
        "the ten alone.",
    )
    distance.rare_mistake(
        "unstandardised_score",
        seen_from(years, scale=False)[0],
        "This is the score in an unstandardised PCA. Pass `scale=True`, and divide by the standard deviation of PC1.",
        STANDARDISE,
    )
    distance.worked(
        "The standardised PCA of the ten years gives PC1 the loadings "
        f"${tex(loadings[:, 0] * np.sign(z @ loadings), 2)}$, "
        f"or their opposites, and a standard deviation of {tex(sdev, 3)}.",
        f"Standardise 1962 with the means and standard deviations of those ten years: ${tex(z, 2)}$.",
        f"Multiply by the loadings and add. The score is {tex(score, 3)}, "
        f"which is ${tex(score, 3)} / {tex(sdev, 3)} = {tex(score / sdev, 2)}$ standard deviations from zero.",
    )
    return [distance]
