"""Problem set 6: cross-validation."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.checks import READY_MADE, Check
from helpers.checks.numbers import agree
from helpers.reference.functions import Function
from helpers.reference.inputs import table, tables
from helpers.reference.keys import Key
from helpers.reference.plot_questions import rmsep_curve
from helpers.reference.values import Choice, Numbers

key = Key(globals())

NEW_ROWS = (5, "Predicting for new rows")
FLATTERS = (6, "Training error flatters")
BY_HAND = (6, "Cross-validation by hand")
POOLING = (6, "Pooling the errors")
SUMMARY = (6, "Reading the summary")
RULE = (6, "The one-sigma rule")
SPREAD = (6, "How much depends on the folds")
LEAKAGE = (6, "Leakage")


def root_mean_square(errors: ndarray) -> Any:
    return np.sqrt(np.mean(errors**2))


def bars_below_the_lowest(rmsep: ndarray, se: ndarray) -> Any:
    return np.flatnonzero(rmsep - se < rmsep.min())


# 1. On paper

HEIGHTS = np.array([2, 4, 6, 12])
LEFT_OUT = HEIGHTS - (HEIGHTS.sum() - HEIGHTS) / (len(HEIGHTS) - 1)

mean_rmsep = Numbers("mean_rmsep", root_mean_square(LEFT_OUT), "RMSEP", see=BY_HAND, within=0.005)
mean_rmsep.mistake(
    "training_error", HEIGHTS.std(), "That is the training error. Predict each plant by the mean of the other three."
)
mean_rmsep.mistake(
    "standard_deviation",
    HEIGHTS.std(ddof=1),
    "That is the standard deviation of the heights. Leave each plant out of the mean that predicts it.",
)
mean_rmsep.mistake(
    "mean_of_fold_rmses",
    np.abs(LEFT_OUT).mean(),
    "You averaged the sizes of the four errors. Average their squares, then take one root.",
    POOLING,
)
mean_rmsep.mistake("over_n_less_1", LEFT_OUT.std(ddof=1), "You divided by N − 1. An RMSEP divides by N.", POOLING)
mean_rmsep.mistake("no_root", np.mean(LEFT_OUT**2), "That is the mean squared error. Take its root.", POOLING)

SIZES, FOLD_RMSES = np.array([8, 7, 5]), np.array([1, 2, 6])

pooled_rmsep = Numbers("pooled_rmsep", root_mean_square(FOLD_RMSES.repeat(SIZES)), "RMSEP", see=POOLING)
pooled_rmsep.mistake(
    "mean_of_fold_rmses",
    FOLD_RMSES.mean(),
    "You averaged the folds' RMSEs, which lets the bad fold off lightly. Recover each fold's sum of squares and pool.",
)
pooled_rmsep.mistake(
    "weighted_mean_of_fold_rmses",
    FOLD_RMSES.repeat(SIZES).mean(),
    "You were right to weight by size, but weight the squares of the RMSEs, and take the root at the end.",
)
pooled_rmsep.mistake(
    "unweighted", root_mean_square(FOLD_RMSES), "You gave each fold the same weight. Give each row the same weight."
)
pooled_rmsep.mistake(
    "over_folds",
    np.sqrt(SIZES @ FOLD_RMSES**2 / len(SIZES)),
    "You divided the sum of squares by the number of folds. Divide it by the number of rows.",
)
pooled_rmsep.mistake("no_root", pooled_rmsep.right**2, "That is the mean squared error. Take its root.")

CURVE, ROWS = np.array([9.0, 6.0, 4.7, 4.3, 4.6, 4.0, 4.2, 4.9]), 100
PASSING = bars_below_the_lowest(CURVE, CURVE / np.sqrt(ROWS))

chosen_by_hand = Numbers("chosen_by_hand", PASSING[0], "number of components", see=RULE)
chosen_by_hand.mistake(
    "lowest", CURVE.argmin(), "That model has the lowest RMSEP, but a simpler one is within a standard error of it."
)
chosen_by_hand.mistake(
    "backwards", PASSING[-1], "You ran the rule backwards. Of the models that pass, it takes the fewest components."
)
chosen_by_hand.mistake(
    "standard_deviation",
    bars_below_the_lowest(CURVE, CURVE)[0],
    "You used the standard deviations as they stand. Divide them by √N to get standard errors.",
)

# 2. In code


def pcr_predictions(X: ndarray, y: ndarray, X_new: ndarray, k: int) -> Any:
    means = X.mean(axis=0)
    loadings = np.linalg.svd(X - means, full_matrices=False)[2][:k].T
    gamma = np.linalg.lstsq((X - means) @ loadings, y - y.mean(), rcond=None)[0]
    return y.mean() + (X_new - means) @ loadings @ gamma


def first_scores(X: ndarray, k: int) -> Any:
    U, d, _ = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    return U[:, :k] * d[:k]


def response(rng: Generator, X: ndarray) -> ndarray:
    y = (X / X.std(axis=0)) @ rng.normal(size=X.shape[1]) + rng.normal(30, 1, len(X))
    return (10 * y).astype(int) if X.dtype.kind == "i" else y


def regressions_with_folds(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for (kind, X), count, k in zip(tables(rng).items(), [3, 2, 6, 3, 4, 3], [2, 1, 2, 3, 2, 2], strict=True):
        folds = np.array_split(rng.permutation(len(X)), count)
        cases[f"{kind}, in {count} folds"] = (X, response(rng, X), folds, k)
    return cases


def held_out_residuals(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = np.zeros(len(y))
    for fold in folds:
        residuals[fold] = y[fold] - pcr_predictions(np.delete(X, fold, axis=0), np.delete(y, fold), X[fold], k)
    return residuals


@Function(("residuals", "rmsep"), cases=regressions_with_folds, see=BY_HAND, ban=("pcr", "sklearn"))
def cross_validate_pcr(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k)
    return residuals, root_mean_square(residuals)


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


@cross_validate_pcr.mistake("These are training residuals. Fit each model without its fold's rows.", FLATTERS)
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


@cross_validate_pcr.mistake("Your residuals have the wrong sign. A residual is the measured value less the predicted.")
def predicted_less_measured(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = -held_out_residuals(X, y, folds, k)
    return residuals, root_mean_square(residuals)


@cross_validate_pcr.mistake(
    "Your residuals are cut to whole numbers when y is. `np.zeros_like(y)` copies y's type: use `np.zeros(len(y))`."
)
def stored_as_integers(X: ndarray, y: ndarray, folds: list[ndarray], k: int) -> Any:
    residuals = held_out_residuals(X, y, folds, k).astype(y.dtype)
    return residuals, root_mean_square(residuals)


def curves(rng: Generator) -> dict[str, tuple[Any, ...]]:
    shapes = {
        # On this one, each known mistake makes a different choice.
        "a curve with a bump before its lowest point": (
            [9, 7, 4.5, 4.9, 4.7, 4.3, 4.8, 4.1, 4, 4.2, 5],
            [1, 0.8, 0.6, 0.5, 0.5, 0.4, 0.5, 0.4, 0.35, 0.4, 0.5],
        ),
        "a curve that falls steeply to its last point": ([9, 7, 5, 3, 1], [0.9, 0.7, 0.5, 0.3, 0.1]),
        "a curve on which the mean alone is good enough": ([5.2, 5, 5.1, 6], [0.5, 0.5, 0.5, 0.6]),
        "a curve that only rises": ([3, 4, 5], [0.3, 0.4, 0.5]),
        "a curve with two equal lowest points": ([8, 3, 5, 3, 4], [0.8, 0.3, 0.5, 0.3, 0.4]),
        "a curve whose best model has the longest bar": ([9, 5, 4.6, 4.1, 4], [0.4, 0.3, 0.3, 0.3, 1.2]),
    }
    return {kind: tuple(np.array(shape) * rng.uniform(0.5, 3)) for kind, shape in shapes.items()}


@Function("number of components", cases=curves, see=RULE, ban=READY_MADE)
def one_sigma_choice(rmsep: ndarray, se: ndarray) -> Any:
    return bars_below_the_lowest(rmsep, se)[0]


@one_sigma_choice.alternative
def by_a_loop(rmsep: ndarray, se: ndarray) -> Any:
    return min(k for k in range(len(rmsep)) if rmsep[k] <= min(rmsep) + se[k])


@one_sigma_choice.mistake("You return the lowest point. The rule goes on to the simplest model that is about as good.")
def lowest(rmsep: ndarray, se: ndarray) -> Any:
    return rmsep.argmin()


@one_sigma_choice.mistake("You ran the rule backwards. Of the models that pass, take the one with fewest components.")
def backwards(rmsep: ndarray, se: ndarray) -> Any:
    return bars_below_the_lowest(rmsep, se)[-1]


@one_sigma_choice.mistake("You return the RMSEP of the chosen model. Return its position, the number of components.")
def its_rmsep(rmsep: ndarray, se: ndarray) -> Any:
    return rmsep[bars_below_the_lowest(rmsep, se)[0]]


@one_sigma_choice.mistake("Your answer is one too high. Position 0 holds the model with no component.")
def counted_from_1(rmsep: ndarray, se: ndarray) -> Any:
    return bars_below_the_lowest(rmsep, se)[0] + 1


@one_sigma_choice.mistake(
    "You used the best model's standard error for all, as some books do. Here each model has its own, as in `pls`."
)
def one_bar_for_all(rmsep: ndarray, se: ndarray) -> Any:
    return np.argmax(rmsep < rmsep.min() + se[rmsep.argmin()])


@one_sigma_choice.mistake(
    "You walked left from the lowest point and stopped at a bump. A simpler model may still pass."
)
def stops_at_a_bump(rmsep: ndarray, se: ndarray) -> Any:
    k = rmsep.argmin()
    while k > 0 and rmsep[k - 1] - se[k - 1] < rmsep.min():
        k -= 1
    return k


plot_rmsep = rmsep_curve.plot_rmsep


def splits(rng: Generator) -> dict[str, tuple[Any, ...]]:
    # So many weak columns that the held-out rows change which are kept.
    noise = rng.normal(size=(24, 60)) * rng.uniform(0.5, 4, 60) + rng.uniform(2, 12, 60)
    kinds = {
        "a table with more columns than rows": (noise, 8, 6, 2),
        "a tall table": (table(rng, 120, 6), 30, 4, 1),
        "a table whose columns are on very different scales": (table(rng, 30, 4) * [100, 1, 0.1, 5], 6, 4, 2),
        "a table of whole numbers": (np.round(table(rng, 20, 5) * 3).astype(int), 5, 3, 2),
        # With only one, standardising it by itself would raise an error, and lose the points for the columns too.
        "two held-out rows": (table(rng, 15, 5), 2, 4, 3),
    }
    return {
        kind: (X, response(rng, X), rng.permutation(len(X)) < held_out, keep, k)
        for kind, (X, held_out, keep, k) in kinds.items()
    }


def strongest(X: ndarray, y: ndarray, keep: int) -> Any:
    return np.argsort(-np.abs(np.corrcoef(y, X.T)[0, 1:]))[:keep]


def standardised_like(X: ndarray, model_rows: ndarray) -> Any:
    return (X - model_rows.mean(axis=0)) / model_rows.std(axis=0, ddof=1)


def predicted_part(X: ndarray, y: ndarray, test: ndarray, k: int) -> Any:
    return pcr_predictions(X[~test], y[~test], X[test], k)


@Function("predictions", cases=splits, see=LEAKAGE)
def honest_predictions(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X[~test], y[~test], keep)]
    return predicted_part(standardised_like(X, X[~test]), y, test, k)


@honest_predictions.rule("columns")
def chosen_on_training_rows(
    check: Check, got: Any, expected: Any, X: ndarray, y: ndarray, test: ndarray, keep: int, k: int
) -> None:
    """Right columns earn this part, whichever rows the scaling and the PCA then use."""
    X = X[:, strongest(X[~test], y[~test], keep)]
    scalings = [standardised_like(X, X[~test]), standardised_like(X, X), X]
    for ddof in (0, 1):
        each_by_itself = np.empty(X.shape)
        for rows in (test, ~test):
            each_by_itself[rows] = (X[rows] - X[rows].mean(axis=0)) / X[rows].std(axis=0, ddof=ddof)
        scalings.append(each_by_itself)
    accepted = [predicted_part(Z, y, test, k) for scaled in scalings for Z in (scaled, first_scores(scaled, k))]
    given = check.numbers(got, "predictions", (test.sum(),))
    check.that(
        any(agree(given, predictions) for predictions in accepted),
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


# 3. Judgement

leaking_line = Choice(
    "leaking_line",
    "b",
    see=LEAKAGE,
    wrong={
        "a": "A logarithm treats each number by itself and learns nothing from other rows, so it may come first.",
        "c": "Dealing the folds uses only the number of rows. A seed fixed beforehand leaks nothing.",
        "d": "`pcr` repeats its centring and PCA inside each fold. Look for something learnt before it is called.",
    },
)

summary_reading = Choice(
    "summary_reading",
    "c",
    see=SUMMARY,
    wrong={
        "a": "The TRAINING block can only rise as components are added. Judge predictions by row CV.",
        "b": "The 81.2% is a share of the predictors' variance. High variance does not mean that a component predicts.",
        "d": "It is the training error that cannot rise. Held-out error does, when the new components only fit noise.",
    },
)

many_seeds = Choice(
    "many_seeds",
    "a",
    see=SPREAD,
    wrong={
        "b": "The best of 50 deals is the luckiest. Others can repeat that luck, but new data will not.",
        "c": "The range shows only the luck of the deal. All 50 used the same rows; other rows could fall outside it.",
        "d": "The training error is steady, but too small: the model has already seen those rows.",
    },
)
