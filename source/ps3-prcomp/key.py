"""Problem set 3: PCA in practice."""

from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.checks import READY_MADE, SOLVERS, Check, CheckFailed
from helpers.datasets import load_longley
from helpers.reference.components import check_loadings
from helpers.reference.functions import Function
from helpers.reference.inputs import table, tables
from helpers.reference.keys import Key
from helpers.reference.values import Choice, Numbers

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

SINGULAR_VALUES, ROWS = np.array([20, 10, 5]), 26
svd_variances = Numbers("svd_variances", SINGULAR_VALUES**2 / (ROWS - 1), "variances", see=SVD, within=0.006)
svd_variances.mistake("over_n", SINGULAR_VALUES**2 / ROWS, "You divided by N. A variance divides by N − 1.", COVARIANCE)
svd_variances.mistake(
    "sdev", SINGULAR_VALUES / np.sqrt(ROWS - 1), "These are the standard deviations. Square them to get variances."
)
svd_variances.mistake("sums", SINGULAR_VALUES**2, "These are sums of squares. Divide them by N − 1.")
svd_variances.mistake(
    "not_squared", SINGULAR_VALUES / (ROWS - 1), "Square the singular values before you divide them by N − 1."
)
svd_variances.mistake(
    "shares",
    SINGULAR_VALUES**2 / (SINGULAR_VALUES**2).sum(),
    "These are the shares of the total. For the variances, divide the squares by N − 1, not by their sum.",
)

SDEV = np.array([6, 3, 2])
first_share = Numbers("first_share", SDEV[0] ** 2 / (SDEV**2).sum(), "proportion", see=READING)
first_share.mistake(
    "shares_of_sdev", SDEV[0] / SDEV.sum(), "You took a share of the standard deviations. Square them first."
)
first_share.mistake(
    "square_of_share", (SDEV[0] / SDEV.sum()) ** 2, "You squared after adding up. Square each one first, then add."
)

CLIMATE_S = np.array([[4, -18], [-18, 225]])
climate_r = abs(CLIMATE_S[0, 1]) / np.sqrt(np.diag(CLIMATE_S).prod())
one_plus_minus_r = 1 + climate_r * np.array([1, -1])
standardised_variances = Numbers(
    "standardised_variances", one_plus_minus_r, "variances", see=STANDARDISE, ban=(*SOLVERS, *READY_MADE)
)
standardised_variances.mistake(
    "not_standardised",
    np.linalg.eigvalsh(CLIMATE_S)[::-1],
    "These are the eigenvalues of S itself. Standardising turns S into the correlation matrix: start from that.",
)
standardised_variances.mistake(
    "all_ones", [1, 1], "The standardised variables have variance 1, but they are still correlated, so PC1 has more."
)
standardised_variances.mistake(
    "ascending", one_plus_minus_r[::-1], "These are the right eigenvalues, but PC1 has the larger one."
)
standardised_variances.mistake(
    "sdev", np.sqrt(one_plus_minus_r), "These are standard deviations. The eigenvalues themselves are the variances."
)
standardised_variances.mistake(
    "r_squared",
    1 + climate_r**2 * np.array([1, -1]),
    "Your variances are 1 ± r². The determinant gives (1 − λ)² = r², so take the square root of both sides.",
)

CENTER, SCALE, PATIENT = np.array([70, 120]), np.array([5, 15]), np.array([80, 105])
ROTATION = np.array([[1, -1], [1, 1]]) / np.sqrt(2)
patient_scores = Numbers("patient_scores", (PATIENT - CENTER) / SCALE @ ROTATION, "scores", see=NEW_ROWS, within=0.006)
patient_scores.mistake(
    "not_scaled", (PATIENT - CENTER) @ ROTATION, "You centred but did not scale. Divide by `scale` as well."
)
patient_scores.mistake(
    "not_centred", PATIENT / SCALE @ ROTATION, "You scaled but did not centre. Subtract `center` first."
)
patient_scores.mistake(
    "rows_of_rotation",
    (PATIENT - CENTER) / SCALE @ ROTATION.T,
    "You used the rows of the rotation. Each component's loadings are a column.",
    READING,
)
patient_scores.mistake(
    "sign_dropped",
    abs(PATIENT - CENTER) / SCALE @ ROTATION,
    "Her pressure is below the mean, so its standardised value is negative. Keep that sign.",
)
patient_scores.mistake(
    "pc2_flipped",
    patient_scores.right * [1, -1],
    "Your score on PC2 has the wrong sign for the table's loadings, where the minus belongs to pulse.",
)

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


@pca_by_svd.mistake("You ignore `scale`. When it is True, divide each column by its standard deviation.", STANDARDISE)
def never_scales(X: ndarray, k: int, scale: bool) -> Any:
    return leading_components(prepared(X, False), k)


@pca_by_svd.mistake("You standardised with divisor n, as `np.std` does by default. Pass `ddof=1`.", COVARIANCE)
def scales_with_n(X: ndarray, k: int, scale: bool) -> Any:
    return leading_components(prepared(X, False) / (X.std(axis=0) if scale else 1), k)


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


@project_rows.mistake("You multiplied the raw rows by the loadings. Centre and scale them first, as `X` was.")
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


faulty_line = Choice(
    "faulty_line",
    "c",
    see=NEW_ROWS,
    wrong={
        "a": "Line a is right: the scaler should learn its means and spreads from the healthy samples.",
        "b": "Line b is right: the PCA is fitted once, to the standardised healthy samples.",
        "d": "Line d is right: `transform` applies the stored loadings and learns nothing new. What does it receive?",
    },
)

# 4. Judgement

harmless_change = Choice(
    "harmless_change",
    "d",
    see=UNITS,
    wrong={
        "a": "Going from metres to centimetres multiplies one variance by 10,000, which pulls PC1 towards height.",
        "b": "Sharing a unit does not mean sharing a variance. Standardising evens them out, which moves the loadings.",
        "c": "This shrinks one variable to a tenth and leaves the others, so it loses weight in PC1.",
    },
)

LAST_EARLY_YEAR = 1956
economy = load_longley().set_index("Year").drop(columns="Employed")
everything, early, late = (economy.loc[years].to_numpy() for years in np.s_[:, :LAST_EARLY_YEAR, LAST_EARLY_YEAR + 1 :])


def last_year_in_sdevs(fitted_on: ndarray, scale: bool, mean: ndarray) -> float:
    sdev, loadings, _ = leading_components(prepared(fitted_on, scale), 1)
    spread = fitted_on.std(axis=0, ddof=1) if scale else 1
    return abs((late[-1] - mean) / spread @ loadings[:, 0]) / sdev[0]


distance = last_year_in_sdevs(early, True, early.mean(axis=0))
distance_of_1962 = Numbers("distance_of_1962", distance, "distance", see=NEW_ROWS, within=0.011)
distance_of_1962.mistake(
    "fitted_on_all",
    last_year_in_sdevs(everything, True, everything.mean(axis=0)),
    "You fitted the PCA to all 16 years. Fit it to the first ten, and only project 1962.",
)
distance_of_1962.mistake(
    "not_standardised",
    last_year_in_sdevs(early, False, early.mean(axis=0)),
    "You did not standardise. `prcomp` does so only with `scale=True`.",
    STANDARDISE,
)
distance_of_1962.mistake(
    "raw_score",
    distance * leading_components(prepared(early, True), 1)[0][0],
    "This is the score itself. Divide it by the standard deviation of PC1.",
)
distance_of_1962.mistake(
    "over_the_variance",
    distance / leading_components(prepared(early, True), 1)[0][0],
    "You divided the score by the variance of PC1. Divide it by the standard deviation.",
)
distance_of_1962.mistake(
    "nine_years",
    last_year_in_sdevs(early[:-1], True, early[:-1].mean(axis=0)),
    "You left out 1956. A slice by position stops before its end; `economy.loc[1947:1956]` includes it.",
)
distance_of_1962.mistake(
    "eleven_years",
    last_year_in_sdevs(everything[:11], True, everything[:11].mean(axis=0)),
    "You included 1957. Unlike a slice by position, `.loc` includes its end.",
)
