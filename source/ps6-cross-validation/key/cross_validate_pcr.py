from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import Check, Function, tables
from helpers.reference import validation
from helpers.reference.component_regression import first_scores, pcr_predictions, slopes_along
from helpers.reference.validation import held_out_residuals, root_mean_square

from .sections import BY_HAND, LEAKAGE, NEW_ROWS, OVERFITTING, POOLING
from .shared import response


def regressions_with_folds(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for (kind, X), count, k in zip(tables(rng).items(), [3, 2, 6, 3, 4, 3], [2, 1, 2, 3, 2, 2], strict=True):
        folds = np.array_split(rng.permutation(len(X)), count)
        cases[f"{kind}, in {count} folds"] = (X, response(rng, X), folds, k)
    return cases


cross_validate_pcr = Function(
    ("residuals", "rmsep"),
    cases=regressions_with_folds,
    see=BY_HAND,
    ban=("pcr", "sklearn"),
    keeps_inputs=True,
    right=validation.cross_validate_pcr,
)


@cross_validate_pcr.rule("rmsep")
def pools_own_residuals(check: Check, got: Any, expected: Any, X: ndarray, *_: Any) -> None:
    residuals = check.numbers(got[0], "residuals", (len(X),))
    check.that(residuals.any(), "The RMSEP must follow from your residuals, and those are all zero.")
    check.close(got[1], root_mean_square(residuals), "RMSEP", within=0.0005)


@cross_validate_pcr.alternative
def with_pandas_and_eigh(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    frame, parts = pd.DataFrame(X), []
    for fold in folds:
        train = frame.drop(index=fold)
        scores = (frame - train.mean()) @ np.linalg.eigh(train.cov())[1][:, -k:]
        known = scores.loc[train.index]
        gamma = np.linalg.solve(known.T @ known, known.T @ y[train.index])
        parts.append(y[fold] - y[train.index].mean() - scores.loc[fold] @ gamma)
    residuals = pd.concat(parts).sort_index()
    return residuals, np.linalg.norm(residuals) / len(y) ** 0.5


@cross_validate_pcr.alternative
def to_three_decimals(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k)
    return list(residuals), round(root_mean_square(residuals), 3)


@cross_validate_pcr.mistake(
    "You averaged the folds' RMSEs, which comes out too small. Pool all the squared residuals, then take one root.",
    POOLING,
)
def mean_of_fold_rmses(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k)
    return residuals, np.mean([root_mean_square(residuals[fold]) for fold in folds])


@cross_validate_pcr.mistake("You gave each fold the same weight, but folds differ in size. Average over rows.", POOLING)
def mean_of_fold_mses(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k)
    return residuals, np.sqrt(np.mean([np.mean(residuals[fold] ** 2) for fold in folds]))


@cross_validate_pcr.mistake("You return the mean squared error. Take its root.", POOLING)
def no_root(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k)
    return residuals, np.mean(residuals**2)


@cross_validate_pcr.mistake("`std` subtracts the mean residual, which forgives a bias. An RMSEP does not.", POOLING)
def spread_of_residuals(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k)
    return residuals, residuals.std()


@cross_validate_pcr.mistake("You divided the sum of squares by N − 1. An RMSEP divides by N.", POOLING)
def over_n_less_1(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k)
    return residuals, np.sqrt(np.sum(residuals**2) / (len(y) - 1))


@cross_validate_pcr.mistake("Only the first fold has its residuals. Is your `return` inside the loop?")
def first_fold_only(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds[:1], k)
    return residuals, root_mean_square(residuals)


@cross_validate_pcr.mistake("These are training residuals. Fit each model without its fold's rows.", OVERFITTING)
def nothing_held_out(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = y - pcr_predictions(X, y, X, k)
    return residuals, root_mean_square(residuals)


@cross_validate_pcr.mistake("You did one PCA of all the rows. Find the components afresh without each fold.", LEAKAGE)
def one_pca_for_all_folds(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(first_scores(X, k), y, folds, k)
    return residuals, root_mean_square(residuals)


@cross_validate_pcr.mistake("Your residuals come fold by fold. Put each at its own row: `residuals[fold] = ...`.")
def in_order_of_folds(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k)[np.concatenate(folds)]
    return residuals, root_mean_square(residuals)


@cross_validate_pcr.mistake("Your residuals have the wrong sign. A residual is the measured value minus the predicted.")
def predicted_less_measured(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = -held_out_residuals(X, y, folds, k)
    return residuals, root_mean_square(residuals)


@cross_validate_pcr.mistake(
    "Your residuals are cut to whole numbers when y is. `np.zeros_like(y)` copies y's type: use `np.zeros(len(y))`."
)
def stored_as_integers(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k).astype(y.dtype)
    return residuals, root_mean_square(residuals)


@cross_validate_pcr.mistake(
    "You return the held-out predictions. A residual is the measured value minus the predicted."
)
def predictions_for_residuals(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    predictions = y - held_out_residuals(X, y, folds, k)
    return predictions, root_mean_square(predictions)


@cross_validate_pcr.mistake(
    "You averaged the sizes of the residuals. Average their squares, then take a root.", POOLING
)
def mean_absolute_error(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k)
    return residuals, np.abs(residuals).mean()


@cross_validate_pcr.mistake("You divided the sum of squares by the number of folds. Divide it by the rows.", POOLING)
def over_folds(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k)
    return residuals, np.sqrt(np.sum(residuals**2) / len(folds))


@cross_validate_pcr.mistake("Your RMSEP is that of the last fold alone. Pool the residuals of all the folds.", POOLING)
def rmse_of_last_fold(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k)
    return residuals, root_mean_square(residuals[folds[-1]])


@cross_validate_pcr.mistake(
    "Only the last fold has its residuals. Store them inside the loop, in one array made before it."
)
def last_fold_only(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds[-1:], k)
    return residuals, root_mean_square(residuals)


@cross_validate_pcr.mistake(
    "You standardised the columns, which gives another model. This question asks for no scaling."
)
def standardised(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X / X.std(axis=0), y, folds, k)
    return residuals, root_mean_square(residuals)


@cross_validate_pcr.mistake("You left out one row at a time. Hold out all the rows of a fold together.")
def leave_one_out(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, list(np.arange(len(y))[:, None]), k)
    return residuals, root_mean_square(residuals)


@cross_validate_pcr.mistake("You centred each fold on its own mean. Use the mean of the training rows.", NEW_ROWS)
def fold_on_its_own_mean(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = np.zeros(len(y))
    for fold in folds:
        train = np.delete(X, fold, axis=0)
        moved = X[fold] - X[fold].mean(axis=0) + train.mean(axis=0)
        residuals[fold] = y[fold] - pcr_predictions(train, np.delete(y, fold), moved, k)
    return residuals, root_mean_square(residuals)


def fitted_to_some_rows(X: ndarray, y: ndarray, rows: ndarray, fold: ndarray, k: int) -> Any:
    """The fold's residuals, through `prcomp` as in the notebook, so that too few rows fail as they do for a student."""
    from helpers import prcomp

    loadings = prcomp(X[rows], rank=k).rotation.to_numpy()
    return y[fold] - y[rows].mean() - (X[fold] - X[rows].mean(axis=0)) @ slopes_along(X[rows], y[rows], loadings)


@cross_validate_pcr.mistake("You fitted each model to its fold. Fit it to all the other rows, and predict the fold.")
def fitted_to_the_fold(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = np.zeros(len(y))
    for fold in folds:
        residuals[fold] = fitted_to_some_rows(X, y, fold, fold, k)
    return residuals, root_mean_square(residuals)


@cross_validate_pcr.mistake(
    "`~fold` gives the other rows only for True and False. A fold holds positions: use `np.delete(X, fold, axis=0)`."
)
def positions_inverted(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = np.zeros(len(y))
    for fold in folds:
        residuals[fold] = fitted_to_some_rows(X, y, ~fold, fold, k)
    return residuals, root_mean_square(residuals)


@cross_validate_pcr.mistake(
    "`X[-fold]` leaves rows out in R, but in Python it counts from the end. Use `np.delete(X, fold, axis=0)`."
)
def positions_negated(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = np.zeros(len(y))
    for fold in folds:
        residuals[fold] = fitted_to_some_rows(X, y, -fold, fold, k)
    return residuals, root_mean_square(residuals)
