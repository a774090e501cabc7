from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import Check, Function, agree, table
from helpers.reference import validation
from helpers.reference.component_regression import first_scores, pcr_predictions
from helpers.reference.validation import predicted_part, standardised_like, strongest

from .sections import LEAKAGE, NEW_ROWS
from .shared import response


def splits(rng: Generator) -> dict[str, tuple[Any, ...]]:
    # So many weak columns that the held-out rows change which are kept.
    noise = rng.normal(size=(24, 60)) * rng.uniform(0.5, 4, 60) + rng.uniform(2, 12, 60)
    kinds = {
        "a table with more columns than rows": (noise, 8, 5, 2),
        "a tall table": (table(rng, 120, 6), 30, 4, 1),
        "a table whose columns are on very different scales": (table(rng, 30, 4) * [100, 1, 0.1, 5], 6, 4, 2),
        "a table of whole numbers": (np.round(table(rng, 20, 5) * 3).astype(int), 5, 3, 2),
        "a table of unrelated columns": (rng.normal(5, 1, (14, 7)) * rng.uniform(0.5, 4, 7), 6, 3, 1),
        "two held-out rows": (table(rng, 15, 5), 2, 4, 3),
    }
    return {
        kind: (X, response(rng, X), rng.permutation(len(X)) < held_out, keep, k)
        for kind, (X, held_out, keep, k) in kinds.items()
    }


honest_predictions = Function(
    "predictions", cases=splits, see=LEAKAGE, keeps_inputs=True, right=validation.honest_predictions
)


@honest_predictions.rule("columns")
def chosen_on_training_rows(
    check: Check, got: Any, expected: Any, X: ndarray, y: ndarray, test: ndarray, keep: int, k: int
) -> None:
    """However they are then scaled and combined, the predictions are a linear function of just the chosen columns."""
    if test.sum() <= keep + 1:  # So few predictions fit any columns.
        return
    given = check.numbers(got, "predictions", (test.sum(),))
    chosen = X[test][:, strongest(X[~test], y[~test], keep)]
    chosen, given = standardised_like(chosen, chosen), given - given.mean()
    weights = np.linalg.lstsq(chosen, given, rcond=None)[0]
    check.that(
        agree(chosen @ weights, given) and np.abs(weights).min() > 1e-9,
        "Your predictions do not follow from the columns that are most correlated with y in the training rows.",
    )


@honest_predictions.alternative
def with_prcomp(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    from helpers import prcomp

    kept = pd.DataFrame(X[~test]).corrwith(pd.Series(y[~test])).abs().nlargest(keep).index
    pca = prcomp(X[~test][:, kept], scale=True, rank=k)
    fit = np.linalg.lstsq(pca.x.assign(one=1), y[~test], rcond=None)[0]
    return pca.predict(X[test][:, kept]).assign(one=1) @ fit


@honest_predictions.mistake("All three leaks remain: the choice of columns, the scaling and the PCA use every row.")
def unrepaired(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X, y, keep)]
    return predicted_part(first_scores(standardised_like(X, X), k), y, test, k)


@honest_predictions.mistake("The worst leak remains: you choose the columns with the held-out responses in view.")
def columns_chosen_first(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X, y, keep)]
    return predicted_part(standardised_like(X, X[~test]), y, test, k)


@honest_predictions.mistake("You mended the PCA, but the choice of columns and the scaling still use every row.")
def only_pca_mended(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X, y, keep)]
    return predicted_part(standardised_like(X, X), y, test, k)


@honest_predictions.mistake("You mended the choice of columns, but the scaling and the PCA still use every row.")
def scaling_and_pca_first(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X[~test], y[~test], keep)]
    return predicted_part(first_scores(standardised_like(X, X), k), y, test, k)


@honest_predictions.mistake(
    "One leak remains: your standard deviations come from all the rows. Use the training rows'."
)
def scaling_first(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X[~test], y[~test], keep)]
    return predicted_part(standardised_like(X, X), y, test, k)


@honest_predictions.mistake("One leak remains: your PCA sees all the rows. Fit it to the training rows, then project.")
def pca_first(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X[~test], y[~test], keep)]
    return predicted_part(first_scores(standardised_like(X, X[~test]), k), y, test, k)


@honest_predictions.mistake(
    "You standardised the held-out rows by their own means and spreads. Use those of the training rows.", NEW_ROWS
)
def own_mean_and_spread(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X[~test], y[~test], keep)]
    return pcr_predictions(standardised_like(X[~test], X[~test]), y[~test], standardised_like(X[test], X[test]), k)


@honest_predictions.mistake("You dropped the scaling. Keep it, with the training rows' means and standard deviations.")
def not_scaled(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    return predicted_part(X[:, strongest(X[~test], y[~test], keep)], y, test, k)


@honest_predictions.mistake("You lost the `abs`, so you drop the columns whose correlation is strong but negative.")
def signed_correlations(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, np.argsort(-np.corrcoef(y[~test], X[~test].T)[0, 1:])[:keep]]
    return predicted_part(standardised_like(X, X[~test]), y, test, k)


@honest_predictions.mistake("You chose the columns on the held-out rows. The training rows are `~test`.")
def chosen_on_held_out_rows(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X[test], y[test], keep)]
    return predicted_part(standardised_like(X, X[~test]), y, test, k)


@honest_predictions.mistake("You no longer choose columns. Keep that step, and do it on the training rows.")
def every_column(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    return predicted_part(standardised_like(X, X[~test]), y, test, k)


@honest_predictions.mistake(
    "You standardised the training rows but not the held-out ones. Treat both with the same numbers.", NEW_ROWS
)
def held_out_rows_left_raw(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X[~test], y[~test], keep)]
    return pcr_predictions(standardised_like(X[~test], X[~test]), y[~test], X[test], k)


@honest_predictions.mistake("You mended the scaling, but the choice of columns and the PCA still use every row.")
def only_scaling_mended(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X, y, keep)]
    return predicted_part(first_scores(standardised_like(X, X[~test]), k), y, test, k)


@honest_predictions.mistake("Your model is fitted to all the rows, so it has seen the responses that it predicts.")
def fitted_to_every_row(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X[~test], y[~test], keep)]
    Z = standardised_like(X, X[~test])
    return pcr_predictions(Z, y, Z[test], k)


@honest_predictions.mistake(
    "You standardised each set of rows by itself. The held-out rows take the training rows' means and spreads.",
    NEW_ROWS,
)
def each_by_itself_over_n(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X[~test], y[~test], keep)]
    known, new = ((part - part.mean(axis=0)) / part.std(axis=0) for part in (X[~test], X[test]))
    return pcr_predictions(known, y[~test], new, k)
