from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import READY_MADE, Check, CheckFailed, Function, check_loadings, table, tables
from helpers.reference import components
from helpers.reference.components import leading_components, prepared

from .sections import COVARIANCE, STANDARDISE, SVD


def tables_with_options(rng: Generator) -> dict[str, tuple[Any, ...]]:
    kinds = {kind: (X, min(len(X) - 1, X.shape[1])) for kind, X in tables(rng).items()}
    kinds["a table of 5 columns, k = 2"] = (table(rng, 15, 5), 2)
    return {f"{kind}, with scale={scale}": (*kinds[kind], scale) for scale in (False, True) for kind in kinds}


pca_by_svd = Function(
    ("sdev", "loadings", "scores"),
    cases=tables_with_options,
    see=SVD,
    ban=("eig", "eigh", "eigvals", "eigvalsh", *READY_MADE),
    signs=("loadings", "scores"),
    right=components.pca_by_svd,
)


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


@pca_by_svd.mistake(
    "With `scale=False` you do not centre the columns. The SVD does not do that for you, so PC1 points at the mean."
)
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
