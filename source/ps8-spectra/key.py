"""Problem set 8: spectra."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.checks import READY_MADE, Check
from helpers.datasets import load_gasoline
from helpers.reference.functions import Function
from helpers.reference.inputs import tables
from helpers.reference.keys import Key
from helpers.reference.plot_questions import predicted_against_measured
from helpers.reference.values import Choice, Numbers
from helpers.stats import cv_glmnet, pcr, plsr, select_ncomp

key = Key(globals())

ASIDE = (8, "Put the test set aside")
PLS = (8, "Partial least squares")
LASSO = (8, "The lasso")
CONTEST = (8, "Four methods, one test")
PAIRED = (8, "Is the difference real?")
PEEKING = (8, "Choosing on the test set")
SLOPES = (8, "What the slopes can tell us")


def unit(vector: ndarray) -> ndarray:
    return vector / np.linalg.norm(vector)


def column_rmsep(predictions: Any, y: Any) -> ndarray:
    return np.sqrt(np.mean((np.asarray(predictions).T - np.asarray(y)) ** 2, axis=-1))


# 1. On paper

VARIANCES, WITH_RESPONSE = np.array([25, 16]), np.array([5, -12])
pls_weights = Numbers("pls_weights", unit(WITH_RESPONSE), "weights", see=PLS, signs=True)
pls_weights.mistake("not_unit", WITH_RESPONSE, "The direction is right, but the weights must have length 1.")
pls_weights.mistake(
    "sizes_add_to_1",
    WITH_RESPONSE / np.abs(WITH_RESPONSE).sum(),
    "The sizes of your weights add up to 1. For a length of 1, their squares must.",
)
pls_weights.mistake("pc1", [1, 0], "This is PC1, which ignores the response. PLS follows the covariances with y.")
pls_weights.mistake(
    "least_squares",
    unit(WITH_RESPONSE / VARIANCES),
    "This is the direction of the least-squares slopes. PLS does not divide the covariances by the variances.",
)
pls_weights.mistake(
    "correlations",
    unit(WITH_RESPONSE / np.sqrt(VARIANCES)),
    "You weighted by the correlations, as if the predictors were standardised. Use the covariances.",
)

UNPENALISED, LAMBDA = np.array([0.9, -0.5, 0.2]), 0.3
moved = UNPENALISED - LAMBDA * np.sign(UNPENALISED)
survives = np.abs(UNPENALISED) > LAMBDA
lasso_slopes = Numbers("lasso_slopes", moved * survives, "slopes", see=LASSO)
lasso_slopes.mistake(
    "only_selected",
    UNPENALISED * survives,
    "You dropped the small slope, but the lasso also shrinks those that it keeps.",
)
lasso_slopes.mistake("overshoots", moved, "One slope has crossed zero. The lasso stops it there.")
lasso_slopes.mistake(
    "negative_dropped",
    np.maximum(UNPENALISED - LAMBDA, 0),
    "You dropped the negative slope. It is its size that counts: it moves up towards zero.",
)
lasso_slopes.mistake(
    "as_ridge",
    UNPENALISED / (1 + LAMBDA),
    "You multiplied by a factor, as ridge does. The lasso moves each slope by λ.",
)

# 2. Tools


def calibrations(rng: Generator) -> dict[str, tuple[Any, ...]]:
    cases = {}
    for kind, X in tables(rng).items():
        y = 40 + (X - X.mean(axis=0)) / X.std(axis=0) @ rng.normal(0, 3, X.shape[1]) + rng.normal(size=len(X))
        cases[kind] = (X, y.astype(X.dtype), 2 * X[:2] - X[-2:])
    X, y, new = next(iter(cases.values()))
    return cases | {"a single new row": (X, y, new[:1])}


def regression_along(w: ndarray, centred: ndarray, y: ndarray, new_centred: ndarray) -> ndarray:
    scores = centred @ w
    return y.mean() + new_centred @ w * (scores @ (y - y.mean())) / (scores @ scores)


@Function("predictions", cases=calibrations, see=PLS, ban=READY_MADE)
def pls_predict(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y, centred, y, new - X.mean(axis=0))


@pls_predict.alternative
def with_a_fitted_line(X: ndarray, y: ndarray, new: ndarray) -> Any:
    w = -unit(pd.DataFrame(X).apply(pd.Series(y).cov).to_numpy())
    return list(np.polyval(np.polyfit(X @ w, y, 1), new @ w))


@pls_predict.mistake(
    "You centred the new rows on their own mean. Use the mean of the training rows.", (3, "Projecting new rows")
)
def own_mean(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y, centred, y, new - new.mean(axis=0))


@pls_predict.mistake("You did not centre the new rows. Subtract the mean of the training rows from them too.")
def new_not_centred(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y, centred, y, new)


@pls_predict.mistake("On an array, `X.mean()` is one number for the whole table. Pass `axis=0` for each column's mean.")
def whole_table(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean()
    return regression_along(centred.T @ (y - y.mean()), centred, y, new - X.mean())


@pls_predict.mistake("These are the fitted values of `X`. Give the rows of `new` their scores, with the same weights.")
def fitted_values(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y, centred, y, centred)


@pls_predict.mistake("You predict the centred response. Add the mean of `y` back.")
def mean_not_added(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y, centred, y, new - X.mean(axis=0)) - y.mean()


@pls_predict.mistake("You used the scores as predictions. They are in the units of `X`: regress `y` on them first.")
def scores_as_predictions(X: ndarray, y: ndarray, new: ndarray) -> Any:
    return y.mean() + (new - X.mean(axis=0)) @ unit((X - X.mean(axis=0)).T @ y)


@pls_predict.mistake("This is PCR with one component. PLS takes its direction from the covariances with `y`.")
def along_pc1(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(np.linalg.svd(centred, full_matrices=False)[2][0], centred, y, new - X.mean(axis=0))


@pls_predict.mistake("You standardised the columns. This question asks you only to centre them.")
def standardises(X: ndarray, y: ndarray, new: ndarray) -> Any:
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    return regression_along(Z.T @ y, Z, y, (new - X.mean(axis=0)) / X.std(axis=0))


def contests(rng: Generator) -> dict[str, tuple[Any, ...]]:
    def candidates(rows: int, rmseps: list[float]) -> tuple[ndarray, ndarray]:
        y, noise = rng.normal(87, 2, rows), rng.normal(size=(rows, len(rmseps)))
        return y[:, None] + noise * rmseps / np.sqrt(np.mean(noise**2, axis=0)), y

    # Each wrong way of choosing lands on a column of its own, so that none gets another's hint.
    five, y = candidates(30, [2, 0.7, 0.5, 0.3, 0.6])
    five += y.mean() - five.mean(axis=0) + [0, 0.1, -0.1, 0.1, 0.1]
    one_large_error = np.array([[0, 2, 4], [0, 2, -4], [5, 2, 0]])
    guesses = np.array([[5, 3, 1], [7, 5, 3], [5, 3, 1]])
    return {
        "five candidates": (five, y, *candidates(12, [2.2, 0.35, 0.6, 0.45, 0.8])),
        "more candidates than rows": (*candidates(4, [3, 2, 1.5, 1, 0.4, 0.9]), *candidates(3, [1, 2, 3, 2, 1.7, 4])),
        "a square table": (*candidates(3, [0.2, 0.5, 0.9]), *candidates(3, [0.8, 0.6, 0.3])),
        "a tie, in whole numbers": (guesses, np.array([2, 4, 2]), guesses[:2], np.array([0, 3])),
        "a candidate with one large error": (one_large_error, np.zeros(3), *candidates(6, [3, 2, 1])),
    }


@Function(("chosen", "rmsep"), cases=contests, see=CONTEST)
def choose_and_test(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = column_rmsep(cv_predictions, y_train).argmin()
    return chosen, column_rmsep(test_predictions, y_test)[chosen]


@choose_and_test.rule("rmsep")
def of_their_own_choice(check: Check, got: Any, expected: Any, *arguments: ndarray) -> None:
    rmsep, on_test = check.numbers(got[1], "RMSEP", ()), column_rmsep(*arguments[2:])
    if not np.isclose(rmsep, expected[1], rtol=1e-6):
        own = check.numbers(got[0], "chosen column", ())
        check.close(rmsep, on_test[int(own)] if own in np.arange(len(on_test)) else expected[1], "RMSEP")


@choose_and_test.alternative
def with_data_frames(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = pd.DataFrame(cv_predictions).sub(y_train, axis="index").pow(2).sum().idxmin()
    return [int(chosen), np.linalg.norm(test_predictions[:, chosen] - y_test) / len(y_test) ** 0.5]


@choose_and_test.mistake(
    "You chose on the test set, so its error is no longer honest. Choose by the cross-validated predictions.", PEEKING
)
def chosen_on_the_test_set(
    cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray
) -> Any:
    on_test = column_rmsep(test_predictions, y_test)
    return on_test.argmin(), on_test.min()


@choose_and_test.mistake("You report the lowest test error of all, not that of the candidate that you chose.", PEEKING)
def best_test_error(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    return column_rmsep(cv_predictions, y_train).argmin(), column_rmsep(test_predictions, y_test).min()


@choose_and_test.mistake("You report the cross-validated error, which helped to choose. Report that on the test set.")
def cv_error_reported(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    in_training = column_rmsep(cv_predictions, y_train)
    return in_training.argmin(), in_training.min()


@choose_and_test.mistake("You report the mean squared error. Take its square root.")
def no_root(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = column_rmsep(cv_predictions, y_train).argmin()
    return chosen, column_rmsep(test_predictions, y_test)[chosen] ** 2


@choose_and_test.mistake("You chose by the mean error, in which misses up and down cancel. Square before you average.")
def by_mean_error(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = np.abs(np.mean(cv_predictions.T - y_train, axis=1)).argmin()
    return chosen, column_rmsep(test_predictions, y_test)[chosen]


@choose_and_test.mistake("You chose by the sizes of the errors. The RMSEP squares them, so a large one costs more.")
def by_absolute_error(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = np.abs(cv_predictions.T - y_train).mean(axis=1).argmin()
    return chosen, column_rmsep(test_predictions, y_test)[chosen]


@choose_and_test.mistake(
    "You report the standard deviation of the errors, which forgives a constant offset. Subtract no mean.",
    (6, "Pooling the errors"),
)
def deviation_reported(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = column_rmsep(cv_predictions, y_train).argmin()
    return chosen, np.std(test_predictions[:, chosen] - y_test)


@choose_and_test.mistake("You count the columns from 1. Count from 0, as Python does.")
def counted_from_1(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    chosen = column_rmsep(cv_predictions, y_train).argmin()
    return chosen + 1, column_rmsep(test_predictions, y_test)[chosen]


def error_pairs(rng: Generator) -> dict[str, tuple[Any, ...]]:
    shared = rng.normal(size=15)
    return {
        "errors that go together": (1.3 * shared + rng.normal(0, 0.2, 15), shared),
        "a first model that is the better one": (rng.normal(0, 0.1, 200), rng.normal(0, 0.3, 200)),
        "whole numbers": (rng.integers(-9, 9, 6), rng.integers(-4, 4, 6)),
    }


@Function(("gap", "standard_error"), cases=error_pairs, see=PAIRED)
def compare_errors(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps))


@compare_errors.alternative
def with_sem(first: ndarray, second: ndarray) -> Any:
    return [np.mean(first**2) - np.mean(second**2), pd.Series((first - second) * (first + second)).sem()]


@compare_errors.mistake(
    "You treated the two sets of errors as independent. They come from the same samples: take the differences first."
)
def not_paired(first: ndarray, second: ndarray) -> Any:
    return np.mean(first**2 - second**2), np.sqrt((np.var(first**2, ddof=1) + np.var(second**2, ddof=1)) / len(first))


@compare_errors.mistake("This is the standard deviation of the differences. For that of their mean, divide by √N.")
def deviation_for_error(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return gaps.mean(), gaps.std(ddof=1)


@compare_errors.mistake("Your standard deviation divides by N. `np.std` does, unless you pass `ddof=1`.")
def divides_by_n(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return gaps.mean(), gaps.std() / np.sqrt(len(gaps))


@compare_errors.mistake("You subtracted the errors themselves, so that misses up and down cancel. Square them first.")
def not_squared(first: ndarray, second: ndarray) -> Any:
    gaps = first - second
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps))


@compare_errors.mistake("You squared the differences of the errors. Square each model's errors first, then subtract.")
def squared_afterwards(first: ndarray, second: ndarray) -> Any:
    gaps = (first - second) ** 2
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps))


@compare_errors.mistake("You divide by √15, as the lecture does for its 15 samples. Use the length of the arrays.")
def always_fifteen(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(15)


plot_predictions = predicted_against_measured.plot_predictions


# 3. The analysis

gasoline = load_gasoline()
full_train, full_test = gasoline[:40], gasoline[40:]
train, test = full_train.loc[:, :"nm1300"], full_test.loc[:, :"nm1300"]
foldid = np.arange(40) % 5
segments = [np.flatnonzero(foldid == fold) for fold in range(5)]
settings: dict[str, Any] = {"ncomp": 10, "scale": True, "validation": "CV", "segments": segments}


def errors_by_ncomp(fit: Any, held_out: pd.DataFrame) -> tuple[ndarray, ndarray]:
    """The RMSEP for 0, 1, … components: cross-validated, and on the held-out rows."""
    spectra = held_out.drop(columns="octane").to_numpy()
    coefficients = np.column_stack([fit.coef(k) for k in range(fit.ncomp + 1)])
    on_test = column_rmsep(coefficients[0] + spectra @ coefficients[1:], held_out["octane"])
    return fit.rmsep().loc["CV"].to_numpy(), on_test


fits = [method("octane ~ .", train, **settings) for method in (pcr, plsr)]
(pcr_cv, pcr_test), (pls_cv, pls_test) = (errors_by_ncomp(fit, test) for fit in fits)

best_ncomp = Numbers("best_ncomp", [pcr_cv.argmin(), pls_cv.argmin()], "numbers of components", see=CONTEST)
best_ncomp.mistake(
    "one_sigma",
    [select_ncomp(fit) for fit in fits],
    "These are one too few. Take the lowest error, not the one-sigma rule, and mind that the table starts at 0.",
)
best_ncomp.mistake(
    "one_too_many",
    best_ncomp.right + 1,
    "These are one too many. The table starts at 0 components, so there is no need to add 1 to a position.",
)
best_ncomp.mistake(
    "on_the_test_set",
    [pcr_test.argmin(), pls_test.argmin()],
    "You chose on the test set. Choose by cross-validation on `train`, and keep `test` for the end.",
    PEEKING,
)
best_ncomp.mistake(
    "on_the_training_fit",
    [fit.ncomp for fit in fits],
    "The error on the fitted rows always falls with more components. Use the cross-validated error.",
)

ridge, lasso = (
    cv_glmnet(train.drop(columns="octane"), train["octane"], alpha, np.geomspace(10, 0.0001, 11), foldid=foldid)
    for alpha in (0, 1)
)
ridge_test = pd.Series(column_rmsep(ridge.predict(test, ridge.lambdas), test["octane"]), ridge.lambdas)

ridge_rmsep = Numbers("ridge_rmsep", np.sqrt(ridge.cvm.min()), "RMSEP", see=CONTEST)
ridge_rmsep.mistake("no_root", ridge.cvm.min(), "`cvm` is the mean squared error. Take its square root.")
ridge_rmsep.mistake(
    "lasso", np.sqrt(lasso.cvm.min()), "This is the error of the lasso, the default. For ridge, pass `alpha=0`.", LASSO
)
ridge_rmsep.mistake(
    "at_lambda_1se", np.sqrt(ridge.cvm[ridge.lambda_1se]), "This is the error at `lambda_1se`, not the lowest one."
)
ridge_rmsep.mistake(
    "on_the_test_set",
    ridge_test[ridge.lambda_min],
    "You have used the test set. The contest is decided by cross-validation on `train`.",
    ASIDE,
)


def error_of_the_winner(ridge_cv: Any) -> Any:
    on_test = [pcr_test[pcr_cv.argmin()], pls_test[pls_cv.argmin()], ridge_test[ridge.lambda_min]]
    return on_test[np.argmin([pcr_cv.min(), pls_cv.min(), ridge_cv])]


final_rmsep = Numbers(
    "final_rmsep",
    error_of_the_winner(ridge_rmsep.right),
    "RMSEP",
    see=CONTEST,
    within=0.0005,  # PLS and ridge differ only in the third decimal.
    follows=(ridge_rmsep, error_of_the_winner),
)
final_rmsep.alternative(np.round(final_rmsep.right, 3))
final_rmsep.mistake(
    "pls",
    pls_test[pls_cv.argmin()],
    "This is the test error of PLS. Compare the three cross-validated RMSEPs: another method has the lowest.",
)
final_rmsep.mistake(
    "method_chosen_on_the_test_set",
    min(pcr_test[pcr_cv.argmin()], pls_test[pls_cv.argmin()], ridge_test[ridge.lambda_min]),
    "This is the lowest of the three test errors. Report that of the model that won the cross-validation.",
    PEEKING,
)
final_rmsep.mistake(
    "at_lambda_1se",
    ridge_test[ridge.lambda_1se],
    "This is the error at `lambda_1se`, the default of `predict`. The contest is run at `lambda_min`.",
)
final_rmsep.mistake(
    "cv_error", ridge_rmsep.right, "This is the cross-validated error, which helped to choose. Predict `test`.", PEEKING
)

full_cv, full_errors = errors_by_ncomp(plsr("octane ~ .", full_train, **settings), full_test)
full_rmsep = Numbers("full_rmsep", full_errors[full_cv.argmin()], "RMSEP", see=CONTEST)
full_rmsep.mistake(
    "not_cross_validated",
    full_errors.min(),
    "This is the best that any number of components does on the test set, but not the number with the lowest "
    "cross-validated error. Tune afresh on `full_train`.",
    PEEKING,
)
full_rmsep.mistake("cv_error", full_cv.min(), "This is the cross-validated error. Predict `full_test`.", PEEKING)
full_rmsep.mistake("all_components", full_errors[-1], "`predict` uses all ten components unless you give it a number.")

# 4. Judgement

faulty_line = Choice(
    "faulty_line",
    "a",
    see=PEEKING,
    wrong={
        "b": "Line b is right: it splits the rows into two sets that do not overlap. Has `test` been seen before then?",
        "c": "Line c is right: it cross-validates within the training rows, and standardises inside each fold.",
        "d": "Line d is right: the number of components comes from cross-validation, not from the test set.",
    },
)

dropped_wavelength = Choice(
    "dropped_wavelength",
    "d",
    see=SLOPES,
    wrong={
        "a": "A dropped predictor can be strongly related to the response, if a neighbour already does its job.",
        "b": "The lasso does not test hypotheses. Its zeros depend on λ and on which other predictors it has.",
        "c": "Among nearly identical predictors the lasso's pick is fragile. Other samples can reverse it.",
    },
)
