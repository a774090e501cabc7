"""Problem set 8: spectra."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.datasets import load_gasoline
from helpers.questions import (
    READY_MADE,
    Check,
    Choice,
    Draw,
    Function,
    Key,
    Numbers,
    Question,
    factor,
    listed,
    problem,
    tables,
    tex,
)
from helpers.questions.eigen import unit
from helpers.questions.plot_library import predicted_against_measured
from helpers.stats import cv_glmnet, pcr, plsr, select_ncomp

key = Key(globals())

ASIDE = (8, "Put the test set aside")
PLS = (8, "Partial least squares")
LASSO = (8, "The lasso")
CONTEST = (8, "Four methods, one test")
PAIRED = (8, "Is the difference real?")
PEEKING = (8, "Choosing on the test set")
SLOPES = (8, "What the slopes can tell us")


def column_rmsep(predictions: Any, y: Any) -> ndarray:
    return np.sqrt(np.mean((np.asarray(predictions).T - np.asarray(y)) ** 2, axis=-1))


# 1. On paper


@problem
def first_pls_direction(draw: Draw) -> list[Question]:
    def unequal_covariances() -> list[int]:
        return [draw.sign() * size for size in draw.sample(range(2, 17), 2)]

    covariances = np.array(draw.given("covariances", [5, -12], unequal_covariances))
    variances = np.array(draw.given("variances", [25, 16], lambda: np.square(draw.sample(range(8, 2, -1), 2))))
    draw.require(1.4 < abs(covariances[1] / covariances[0]) < 6)  # So PLS leans away from PC1.
    draw.show(covariances=listed(covariances).replace("-", "−"), variances=listed(variances))

    pls_weights = Numbers("pls_weights", unit(covariances), "weights", see=PLS, signs=True)
    pls_weights.mistake("not_unit", covariances, "The direction is right, but the weights must have length 1.")
    pls_weights.mistake(
        "sizes_add_to_1",
        covariances / np.abs(covariances).sum(),
        "The sizes of your weights add up to 1. For a length of 1, their squares must.",
    )
    if covariances.prod() < 0:
        pls_weights.mistake(
            "add_to_1",
            covariances / covariances.sum(),
            "Your weights add up to 1. For a length of 1, their squares must.",
        )
    pls_weights.mistake(
        "no_root",
        covariances / (covariances @ covariances),
        "You divided by the sum of the squares. The length is its root.",
    )
    pls_weights.mistake("pc1", [1, 0], "This is PC1, which ignores the response. PLS follows the covariances with y.")
    pls_weights.mistake(
        "strongest_only", [0, 1], "You kept the stronger predictor alone. PLS weights each by its covariance with y."
    )
    pls_weights.mistake(
        "least_squares",
        unit(covariances / variances),
        "This is the direction of the least-squares slopes. PLS does not divide the covariances by the variances.",
    )
    pls_weights.mistake(
        "slopes",
        covariances / variances,
        "These are the least-squares slopes. PLS takes the covariances themselves, scaled to length 1.",
    )
    pls_weights.mistake(
        "correlations",
        unit(covariances / np.sqrt(variances)),
        "You weighted by the correlations, as if the predictors were standardised. Use the covariances.",
    )
    pls_weights.mistake(
        "times_variances",
        unit(covariances * variances),
        "You multiplied the covariances by the variances. The weights follow the covariances alone.",
    )
    pls_weights.mistake(
        "of_variances", unit(variances), "You weighted by the variances. PLS follows the covariances with y."
    )
    pls_weights.mistake(
        "one_sign_flipped",
        unit(covariances) * [1, -1],
        "One weight has the wrong sign. Each has the sign of its covariance, unless you flip both.",
    )
    pls_weights.rare_mistake(
        "over_sdev",
        covariances / np.sqrt(variances),
        "These are the covariances over the predictors' standard deviations. Divide both by one number, their length.",
    )
    pls_weights.rare_mistake(
        "times_sdev",
        unit(covariances * np.sqrt(variances)),
        "This is the direction of the covariances times the standard deviations. The variances play no part.",
    )
    pls_weights.rare_mistake(
        "of_sdev",
        unit(np.sqrt(variances)),
        "This is the direction of the standard deviations. PLS follows the covariances with y.",
    )
    pls_weights.rare_mistake(
        "of_squares",
        unit(covariances**2),
        "This is the direction of the squared covariances. Square them only to find the length.",
    )
    pls_weights.rare_mistake(
        "over_total_sdev",
        covariances / np.sqrt(variances.sum()),
        "These are the covariances over the root of the total variance. Divide them by their own length.",
    )
    first, second = covariances
    pls_weights.worked(
        f"PLS weights each predictor by its covariance with the response: ${tex(covariances)}$. "
        "The variances play no part.",
        rf"That vector has the length $\sqrt{{{factor(first)}^2 + {factor(second)}^2}} = "
        rf"\sqrt{{{covariances @ covariances}}}$.",
        f"Divide by it: ${tex(pls_weights.right, 3)}$, or the opposite.",
    )
    return [pls_weights]


@problem
def lasso_by_hand(draw: Draw) -> list[Question]:
    def two_large_and_a_small() -> ndarray:
        tenths = [draw.whole(5, 15), -draw.whole(5, 15), draw.sign() * draw.whole(1, 4)]
        return np.array(draw.shuffled(tenths)) / 10

    slopes = draw.given("unpenalised", np.array([0.9, -0.5, 0.2]), two_large_and_a_small)
    lam = draw.given("lam", 0.3, lambda: draw.whole(2, 7) / 10)
    sizes, signs = np.abs(slopes), np.sign(slopes)
    survives = sizes > lam
    draw.require(survives.sum() == 2 and lam not in sizes and len({*sizes}) == 3)
    draw.show(unpenalised=listed(slopes).replace("-", "−"), unpenalised_sizes=sizes)

    def moved_by(step: float) -> ndarray:
        return signs * np.maximum(sizes - step, 0)

    lasso_slopes = Numbers("lasso_slopes", moved_by(lam), "slopes", see=LASSO)
    lasso_slopes.mistake(
        "only_selected",
        slopes * survives,
        "You dropped the small slope, but the lasso also shrinks those that it keeps.",
    )
    lasso_slopes.mistake("overshoots", slopes - lam * signs, "One slope has crossed zero. The lasso stops it there.")
    lasso_slopes.mistake(
        "negative_dropped",
        np.maximum(slopes - lam, 0),
        "You dropped a large negative slope. It is its size that counts: it moves up towards zero.",
    )
    lasso_slopes.mistake(
        "as_ridge", slopes / (1 + lam), "You divided by 1 + λ, as ridge does. The lasso moves each slope by λ."
    )
    lasso_slopes.mistake(
        "by_a_share", slopes * (1 - lam), "You took a share off each slope. The lasso takes off the same amount, λ."
    )
    lasso_slopes.mistake(
        "negative_grows",
        (slopes - lam) * survives,
        "You subtracted λ from a negative slope, which makes it larger. Every slope moves towards zero.",
    )
    lasso_slopes.mistake(
        "all_subtracted",
        slopes - lam,
        "You subtracted λ from every slope. Each moves towards zero, whatever its sign, and stops there.",
    )
    lasso_slopes.mistake(
        "sign_lost", np.abs(moved_by(lam)), "The sizes are right, but a slope that survives keeps its sign."
    )
    lasso_slopes.mistake(
        "half_the_step",
        moved_by(lam / 2),
        "You moved the slopes by λ/2. With RSS/(2N) in the objective, they move by λ.",
    )
    lasso_slopes.mistake(
        "twice_the_step",
        moved_by(2 * lam),
        "You moved the slopes by 2λ. With RSS/(2N) in the objective, they move by λ.",
    )
    lasso_slopes.mistake(
        "small_one_kept",
        np.where(survives, moved_by(lam), slopes),
        "You left the small slope as it was. A slope that is smaller than λ becomes zero.",
    )
    lasso_slopes.rare_mistake(
        "not_penalised", slopes, "These are the least-squares slopes. The lasso moves each towards zero by λ."
    )
    lasso_slopes.rare_mistake(
        "moved_away", slopes + lam * signs, "These have moved away from zero by λ. The penalty pulls them towards it."
    )
    lasso_slopes.rare_mistake(
        "negative_left",
        np.where(slopes < 0, slopes * survives, moved_by(lam)),
        "The large negative slope has not moved. It is shrunk too: it moves up towards zero by λ.",
    )
    lasso_slopes.rare_mistake(
        "step_squared", moved_by(lam**2), "These have moved by λ². With RSS/(2N) in the objective, they move by λ."
    )
    lasso_slopes.rare_mistake(
        "step_shared",
        moved_by(lam / 3),
        "These have moved by a third of λ. The slopes do not share it: each moves by the whole of λ.",
    )
    lasso_slopes.rare_mistake(
        "times_penalty", slopes * lam, "These are the slopes times λ. The lasso takes λ off the size of each."
    )
    lasso_slopes.worked(
        f"With uncorrelated, standardised predictors, the lasso moves each slope towards zero by λ = {tex(lam)}, "
        "and stops it there. This is soft thresholding.",
        *(
            f"${tex(old)}$ becomes ${tex(new)}$."
            if new
            else f"${tex(old)}$ is within {tex(lam)} of zero, so it becomes $0$."
            for old, new in zip(slopes, lasso_slopes.right, strict=True)
        ),
    )
    return [lasso_slopes]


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


@Function("predictions", cases=calibrations, see=PLS, ban=READY_MADE, keeps_inputs=True)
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


@pls_predict.mistake("You predict the centred response. Add the mean of `y` back, and take it before `y` is centred.")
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


@pls_predict.mistake("You weighted the columns by their correlations with `y`. PLS weights them by their covariances.")
def weights_from_correlations(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y / X.std(axis=0), centred, y, new - X.mean(axis=0))


@pls_predict.mistake(
    "You did not centre `X`, so your line is forced through the origin. Centre both tables on its means."
)
def only_y_centred(X: ndarray, y: ndarray, new: ndarray) -> Any:
    return regression_along(X.T @ (y - y.mean()), X, y, new)


@pls_predict.mistake("You centred nothing, so your weights mostly follow the means. Centre `X` and `y` first.")
def nothing_centred(X: ndarray, y: ndarray, new: ndarray) -> Any:
    w = X.T @ y
    return new @ w * (X @ w @ y) / np.sum((X @ w) ** 2)


@pls_predict.mistake("These are the predictions of least squares on all the columns. Regress on the one PLS score.")
def least_squares(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(np.linalg.lstsq(centred, y - y.mean(), rcond=None)[0], centred, y, new - X.mean(axis=0))


@pls_predict.mistake(
    "Your slope is N/(N − 1) times too large. `np.cov` divides by N − 1, but `np.var` by N unless you pass `ddof=1`."
)
def mixed_divisors(X: ndarray, y: ndarray, new: ndarray) -> Any:
    centred = X - X.mean(axis=0)
    return regression_along(centred.T @ y, centred, y, (new - X.mean(axis=0)) * len(X) / (len(X) - 1))


@pls_predict.mistake(
    "In effect your slopes are the sums of products with `y`, which only give the direction. Regress `y` on the "
    "scores: divide their sum of products with `y` by their sum of squares."
)
def weights_as_slopes(X: ndarray, y: ndarray, new: ndarray) -> Any:
    return y.mean() + (new - X.mean(axis=0)) @ ((X - X.mean(axis=0)).T @ y)


def contests(rng: Generator) -> dict[str, tuple[Any, ...]]:
    def candidates(rows: int, rmseps: list[float]) -> tuple[ndarray, ndarray]:
        y, noise = rng.normal(87, 2, rows), rng.normal(size=(rows, len(rmseps)))
        return y[:, None] + noise * rmseps / np.sqrt(np.mean(noise**2, axis=0)), y

    # Each wrong way of choosing lands on a column of its own, so that none gets another's hint.
    five, y = candidates(30, [2, 0.7, 0.5, 0.3, 0.6])
    five += y.mean() - five.mean(axis=0) + [0, 0.1, -0.1, 0.1, 0.1]
    one_large_error = np.array([[0, 2, 4], [0, 2, -4], [5, 2, 0]])
    guesses, level = np.array([[5, 3, 1], [7, 5, 3], [5, 3, 1]]), rng.integers(1, 500)
    return {
        "five candidates": (five, y, *candidates(12, [2.2, 0.35, 0.6, 0.45, 0.8])),
        "more candidates than rows": (*candidates(4, [3, 2, 1.5, 1, 0.4, 0.9]), *candidates(3, [1, 2, 3, 2, 1.7, 4])),
        "a square table": (*candidates(3, [0.2, 0.5, 0.9]), *candidates(3, [0.8, 0.6, 0.3])),
        "a tie, in whole numbers": tuple(level + np.array(each) for each in (guesses, [2, 4, 2], guesses[:2], [0, 3])),
        "a candidate with one large error": (one_large_error, np.zeros(3), *candidates(6, [3, 2, 1])),
    }


@Function(("chosen", "rmsep"), cases=contests, see=CONTEST, keeps_inputs=True)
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


@choose_and_test.mistake("You report the mean size of the errors. An RMSEP averages their squares, then takes a root.")
def absolute_error_reported(
    cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray
) -> Any:
    chosen = column_rmsep(cv_predictions, y_train).argmin()
    return chosen, np.abs(test_predictions[:, chosen] - y_test).mean()


@choose_and_test.mistake("You report the test errors of all the candidates. Report only that of the one you chose.")
def every_test_error(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    return column_rmsep(cv_predictions, y_train).argmin(), column_rmsep(test_predictions, y_test)


@choose_and_test.mistake("In a tie you take the last candidate. Take the first, as `argmin` does.")
def last_of_a_tie(cv_predictions: ndarray, y_train: ndarray, test_predictions: ndarray, y_test: ndarray) -> Any:
    in_training = column_rmsep(cv_predictions, y_train)
    chosen = np.flatnonzero(in_training == in_training.min())[-1]
    return chosen, column_rmsep(test_predictions, y_test)[chosen]


def error_pairs(rng: Generator) -> dict[str, tuple[Any, ...]]:
    shared = rng.normal(size=15)
    return {
        "errors that go together": (1.3 * shared + rng.normal(0, 0.2, 15), shared),
        "a first model that is the better one": (rng.normal(0, 0.1, 200), rng.normal(0, 0.3, 200)),
        "whole numbers": (rng.integers(-9, 9, 6), rng.integers(-4, 4, 6)),
    }


@Function(("gap", "standard_error"), cases=error_pairs, see=PAIRED, keeps_inputs=True)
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


@compare_errors.mistake("Your gap is between the two RMSEPs. Take it between the mean squared errors, with no root.")
def gap_of_roots(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return np.sqrt(np.mean(first**2)) - np.sqrt(np.mean(second**2)), gaps.std(ddof=1) / np.sqrt(len(gaps))


@compare_errors.mistake("You compared the sizes of the errors. Compare their squares.")
def sizes_for_squares(first: ndarray, second: ndarray) -> Any:
    gaps = np.abs(first) - np.abs(second)
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps))


@compare_errors.mistake("You dropped the sign of the gap, which says which model is the better one.")
def sign_dropped(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return abs(gaps.mean()), gaps.std(ddof=1) / np.sqrt(len(gaps))


@compare_errors.mistake(
    "Your standard error is that of the differences of the errors. Square each model's errors first."
)
def spread_of_plain_differences(first: ndarray, second: ndarray) -> Any:
    return np.mean(first**2 - second**2), np.std(first - second, ddof=1) / np.sqrt(len(first))


@compare_errors.mistake("You divided by √(N − 1). The N − 1 belongs inside the standard deviation; then divide by √N.")
def over_root_of_n_less_1(first: ndarray, second: ndarray) -> Any:
    gaps = first**2 - second**2
    return gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps) - 1)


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

best_ncomp = Numbers(
    "best_ncomp", [pcr_cv.argmin(), pls_cv.argmin()], "numbers of components", see=CONTEST, entries=("PCR", "PLS")
)
best_ncomp.mistake(
    "one_sigma",
    [select_ncomp(fit) for fit in fits],
    "These are one too few. The one-standard-error rule gives them, and so does a position counted without the "
    "column for 0 components. Take the heading of the lowest error: `idxmin`.",
)
best_ncomp.mistake(
    "one_too_many",
    best_ncomp.right + 1,
    "These are one too many. The table starts at 0 components, so a position in it is the number of "
    "components already.",
)
best_ncomp.mistake(
    "on_the_test_set",
    [pcr_test.argmin(), pls_test.argmin()],
    "These are the numbers with the lowest error on `test`. Choose by cross-validation on `train`, and "
    "keep `test` for the end.",
    PEEKING,
)
best_ncomp.mistake(
    "on_the_training_fit",
    [fit.ncomp for fit in fits],
    "These are the largest models, which always have the lowest error on the fitted rows. Take the "
    "lowest point of the row `CV`.",
)

best_ncomp.mistake("swapped", best_ncomp.right[::-1], "These are the right numbers, but that of PCR comes first.")
best_ncomp.mistake(
    "adjusted",
    [fit.rmsep().loc["adjCV"].idxmin() for fit in fits],
    "The number for PLS is one too many. These are the lowest points of the row `adjCV`; go by the row "
    "`CV`, on the given folds.",
)
best_ncomp.mistake(
    "the_errors",
    [pcr_cv.min(), pls_cv.min()],
    "These are the lowest RMSEPs. Give the numbers of components at which they occur: `idxmin`, not `min`.",
)
full_fits = [method("octane ~ .", full_train, **settings) for method in (pcr, plsr)]
(full_pcr_cv, full_pcr_errors), (full_cv, full_errors) = (errors_by_ncomp(fit, full_test) for fit in full_fits)
best_ncomp.mistake(
    "all_wavelengths",
    [full_pcr_cv.argmin(), full_cv.argmin()],
    "These are the numbers for all 401 wavelengths. The cheap instrument's are in `train`.",
)
unscaled = settings | {"scale": False}
(raw_pcr_cv, raw_pcr_test), (raw_pls_cv, _) = (
    errors_by_ncomp(method("octane ~ .", train, **unscaled), test) for method in (pcr, plsr)
)
best_ncomp.rare_mistake(
    "not_standardised",
    [raw_pcr_cv.argmin(), raw_pls_cv.argmin()],
    "These are the numbers that unscaled spectra give. Pass all of `**settings`, with its `scale=True` and its folds.",
)
best_ncomp.worked(
    "Fit each method with the given settings, and read the row `CV` of its RMSEPs. It starts at 0 components.",
    f"PCR is lowest with {pcr_cv.argmin()} components, at {tex(pcr_cv.min(), 3)}.",
    f"PLS is lowest with {pls_cv.argmin()}, at {tex(pls_cv.min(), 3)}. It needs fewer, as it uses octane to find them.",
)


def tuned(rows: pd.DataFrame = train, alpha: int = 0, **changed: Any) -> Any:
    arguments = {"lambdas": np.geomspace(10, 0.0001, 11), "foldid": foldid} | changed
    return cv_glmnet(rows.drop(columns="octane"), rows["octane"], alpha, **arguments)


ridge, lasso = tuned(), tuned(alpha=1)
ridge_training = column_rmsep(ridge.predict(train, ridge.lambda_min), train["octane"])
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
    "This is ridge's error on `test`. The contest is decided by cross-validation on `train`.",
    ASIDE,
)
ridge_rmsep.mistake(
    "training_error",
    ridge_training,
    "This is the error on the rows that were fitted, which is too optimistic. The cross-validated errors are in `cvm`.",
    (6, "Training error flatters"),
)
ridge_rmsep.near("training_error", "no_root")
ridge_rmsep.mistake(
    "own_grid",
    np.sqrt(tuned(lambdas=None).cvm.min()),
    "This comes from the grid that `cv_glmnet` makes by itself, which stops too early. Pass `lambdas=ridge_grid`.",
)
ridge_rmsep.mistake(
    "random_folds",
    np.sqrt(tuned(foldid=None, seed=1).cvm.min()),
    "This comes from random folds. Pass `foldid=foldid`, so that all three methods compete on the same ones.",
)
ridge_rmsep.mistake(
    "response_among_predictors",
    np.sqrt(tuned(train.assign(again=train["octane"])).cvm.min()),
    "This is the error with `octane` among its own predictors. Drop that column.",
)
ridge_rmsep.mistake(
    "all_wavelengths",
    np.sqrt(tuned(full_train).cvm.min()),
    "This is the error with all 401 wavelengths. The cheap instrument's are in `train`.",
)
ridge_rmsep.mistake(
    "mean_over_lambdas",
    np.sqrt(ridge.cvm.mean()),
    "This comes from the mean error over all the λs. Take the lowest of their errors.",
)
ridge_rmsep.mistake("the_lambda", ridge.lambda_min, "This is `lambda_min`. Give the RMSEP at that λ.")
ridge_rmsep.rare_mistake(
    "lasso_no_root",
    lasso.cvm.min(),
    "This is the mean squared error of the lasso, the default. Pass `alpha=0`, and take the square root.",
    LASSO,
)
ridge_rmsep.rare_mistake(
    "at_lambda_1se_no_root",
    ridge.cvm[ridge.lambda_1se],
    "This is the mean squared error at `lambda_1se`. Take the lowest one, and its square root.",
)
ridge_rmsep.rare_mistake(
    "standard_error",
    np.sqrt(ridge.cvsd[ridge.lambda_min]),
    "This is the root of `cvsd`, the standard error. The errors themselves are in `cvm`.",
)
ridge_rmsep.rare_mistake(
    "highest", np.sqrt(ridge.cvm.max()), "This is the highest of the cross-validated errors. Take the lowest."
)
ridge_rmsep.worked(
    "Cross-validate with `alpha=0`, for ridge, on the given grid and folds.",
    f"`cvm` holds mean squared errors. The lowest is {tex(ridge.cvm.min(), 4)}, at λ = {tex(ridge.lambda_min, 4)}.",
    f"Its root, {tex(ridge_rmsep.right, 3)}, is in octane numbers.",
)


def error_of_the_winner(ridge_cv: Any) -> Any:
    on_test = [pcr_test[pcr_cv.argmin()], pls_test[pls_cv.argmin()], ridge_test[ridge.lambda_min]]
    return on_test[np.argmin([pcr_cv.min(), pls_cv.min(), ridge_cv])]


final_rmsep = Numbers(
    "final_rmsep",
    error_of_the_winner(ridge_rmsep.right),
    "RMSEP",
    see=CONTEST,
    within=0.0001,  # The test errors of ridge and PLS differ only in the fourth decimal.
    follows=(ridge_rmsep, error_of_the_winner),
)
final_rmsep.mistake(
    "pls",
    pls_test[pls_cv.argmin()],
    "This is the test error of PLS. Compare the three cross-validated RMSEPs: another method has the lowest.",
)
final_rmsep.mistake(
    "method_chosen_on_the_test_set",
    min(pcr_test[pcr_cv.argmin()], pls_test[pls_cv.argmin()], ridge_test[ridge.lambda_min]),
    "This is the test error of PCR, the lowest of the three. Report that of the model that won the cross-validation.",
    PEEKING,
)
final_rmsep.mistake(
    "at_lambda_1se",
    ridge_test[ridge.lambda_1se],
    "This is the test error at `lambda_1se`: the default of `predict`, and also the λ that does best on "
    "`test`. The contest is run at `lambda_min`.",
)
final_rmsep.mistake(
    "cv_error", ridge_rmsep.right, "This is the cross-validated error, which helped to choose. Predict `test`.", PEEKING
)
final_rmsep.mistake("no_root", final_rmsep.right**2, "This is the mean squared error. Take its square root.")
final_rmsep.mistake(
    "training_error", ridge_training, "This is the error on the rows that were fitted. Predict `test`.", ASIDE
)
final_rmsep.mistake(
    "lasso",
    column_rmsep(lasso.predict(test, lasso.lambda_min), test["octane"]),
    "This is the test error of the lasso, which is not in the contest. For ridge, pass `alpha=0`.",
    LASSO,
)
final_rmsep.mistake(
    "cv_error_of_pcr", pcr_cv.min(), "This is the cross-validated error of PCR. Pick the winner, and predict `test`."
)
ridge_errors = ridge.predict(test, ridge.lambda_min) - test["octane"]
final_rmsep.mistake(
    "mean_absolute_error",
    ridge_errors.abs().mean(),
    "This is the mean size of the errors. An RMSEP averages their squares, then takes a root.",
)
final_rmsep.mistake(
    "over_n_less_1", final_rmsep.right * np.sqrt(20 / 19), "You divided by N − 1. An RMSEP divides by N."
)
final_rmsep.rare_mistake(
    "ncomp_chosen_on_the_test_set",
    min(pcr_test.min(), pls_test.min()),
    "This is the lowest test error that PCR or PLS reaches with any number of components. Choose both "
    "the method and its setting by cross-validation.",
    PEEKING,
)
final_rmsep.rare_mistake(
    "spread_of_errors",
    ridge_errors.std(ddof=0),
    "This is the standard deviation of the errors, which forgives a constant offset. An RMSEP subtracts no mean.",
)
final_rmsep.rare_mistake(
    "sample_spread_of_errors",
    ridge_errors.std(ddof=1),
    "This is the standard deviation of the errors, which forgives a constant offset. An RMSEP subtracts "
    "no mean, and divides by N.",
)
final_rmsep.rare_mistake(
    "not_averaged",
    np.linalg.norm(ridge_errors),
    "This is the root of the sum of the squared errors. Divide the sum by the test rows first.",
)
final_rmsep.rare_mistake(
    "over_training_rows",
    np.linalg.norm(ridge_errors) / np.sqrt(len(train)),
    "This divides the sum of squares by the 40 training rows. Divide it by the 20 that were predicted.",
)
final_rmsep.rare_mistake(
    "cv_error_of_pls", pls_cv.min(), "This is the cross-validated error of PLS. Pick the winner, and predict `test`."
)
final_rmsep.rare_mistake(
    "not_standardised",
    raw_pcr_test[raw_pcr_cv.argmin()],
    "This is the test error of PCR on unscaled spectra. The contest is run with `**settings`, which has `scale=True`.",
)
final_rmsep.rare_mistake(
    "fitted_to_every_row",
    column_rmsep(
        tuned(pd.concat([train, test]), foldid=np.arange(60) % 5).predict(test, ridge.lambda_min), test["octane"]
    ),
    "This is the error of ridge fitted to all 60 gasolines, the test rows included. Fit it to `train` alone.",
    ASIDE,
)
final_rmsep.worked(
    f"The cross-validated RMSEPs are {tex(pcr_cv.min(), 3)} for PCR, {tex(pls_cv.min(), 3)} for PLS "
    f"and {tex(ridge_rmsep.right, 3)} for ridge. So ridge wins, narrowly.",
    "Only now predict `test`, at `lambda_min`. Without that, `predict` takes `lambda_1se`.",
    f"The root of the mean squared error of the 20 predictions is {tex(final_rmsep.right, 4)}.",
    "PCR would have done better on these 20. To switch to it now would be to choose on the test set.",
)

full_ncomp = full_cv.argmin()
full_rmsep = Numbers("full_rmsep", full_errors[full_ncomp], "RMSEP", see=CONTEST)
# The test set, the one-sigma rule and the answer to 3a all lead to this one, so its hint names no route.
full_rmsep.mistake(
    "not_cross_validated",
    full_errors[full_ncomp - 1],
    "This is the test error with one component too few. Tune afresh on `full_train`, by the lowest cross-validated "
    "error: not by the test set, the one-standard-error rule or your answer to 3a.",
)
full_rmsep.mistake(
    "one_too_many",
    full_errors[full_ncomp + 1],
    "This is the test error with one component too many. The table of RMSEPs starts at 0 components.",
)
full_rmsep.mistake("no_root", full_rmsep.right**2, "This is the mean squared error. Take its square root.")
full_rmsep.mistake("pcr", full_pcr_errors[full_pcr_cv.argmin()], "This is the test error of PCR. Use `plsr`.")
full_rmsep.mistake(
    "cheap_instrument",
    pls_test[pls_cv.argmin()],
    "This is a test error of the cheap instrument. Fit to `full_train`, and predict `full_test`.",
)
full_rmsep.mistake(
    "training_error",
    errors_by_ncomp(full_fits[1], full_train)[1][full_ncomp],
    "This is the error on the rows that were fitted. Predict `full_test`.",
    ASIDE,
)
full_rmsep.mistake("cv_error", full_cv.min(), "This is the cross-validated error. Predict `full_test`.", PEEKING)
full_rmsep.mistake("all_components", full_errors[-1], "`predict` uses all ten components unless you give it a number.")
raw_full_cv, raw_full_errors = errors_by_ncomp(plsr("octane ~ .", full_train, **unscaled), full_test)
full_misses = np.ravel(full_fits[1].predict(full_test, full_ncomp)) - full_test["octane"].to_numpy()
full_rmsep.rare_mistake(
    "refitted_unscaled",
    raw_full_errors[full_ncomp],
    "This is the test error with the right number of components, but on unscaled spectra. Keep `scale=True`.",
)
full_rmsep.rare_mistake(
    "not_standardised",
    raw_full_errors[raw_full_cv.argmin()],
    "This is the test error of PLS tuned on unscaled spectra. Pass `**settings`, which has `scale=True`.",
)
full_rmsep.rare_mistake(
    "spread_of_errors",
    full_misses.std(),
    "This is the standard deviation of the errors, which forgives a constant offset. An RMSEP subtracts no mean.",
)
full_rmsep.rare_mistake(
    "sample_spread_of_errors",
    full_misses.std(ddof=1),
    "This is the standard deviation of the errors, which forgives a constant offset. An RMSEP subtracts "
    "no mean, and divides by N.",
)
full_rmsep.rare_mistake(
    "mean_absolute_error",
    np.abs(full_misses).mean(),
    "This is the mean size of the errors. An RMSEP averages their squares, then takes a root.",
)
full_rmsep.rare_mistake(
    "not_averaged",
    np.linalg.norm(full_misses),
    "This is the root of the sum of the squared errors. Divide the sum by the test rows first.",
)
full_rmsep.rare_mistake(
    "over_training_rows",
    np.linalg.norm(full_misses) / np.sqrt(len(full_train)),
    "This divides the sum of squares by the 40 training rows. Divide it by the 20 that were predicted.",
)
on_every_row = plsr("octane ~ .", gasoline, **settings | {"segments": [np.arange(at, 60, 5) for at in range(5)]})
every_row_cv, every_row_errors = errors_by_ncomp(on_every_row, full_test)
full_rmsep.rare_mistake(
    "fitted_to_every_row",
    every_row_errors[every_row_cv.argmin()],
    "This is the error of PLS fitted to all 60 gasolines, the test rows included. Fit it to `full_train` alone.",
    ASIDE,
)
full_rmsep.worked(
    f"On `full_train`, the row `CV` of PLS is lowest with {full_ncomp} components, at {tex(full_cv.min(), 3)}.",
    "Predict `full_test` with that number. Without it, `predict` uses all ten.",
    f"The root of the mean squared error of the 20 predictions is {tex(full_rmsep.right, 3)}.",
)


# 4. Judgement


@problem
def twenty_wavelengths(draw: Draw) -> list[Question]:
    faulty_line = Choice(
        "faulty_line",
        "a",
        see=PEEKING,
        wrong={
            "b": "That line is right: its two sets of rows do not overlap. A split need not be shuffled to be "
            "honest, if it is fixed beforehand. Has `test` been seen before then?",
            "c": "That line is right: it sees only `train`. PLS may use the octane of those rows, and `settings` "
            "standardises inside each fold.",
            "d": "That line is right: it predicts `test`, but does not choose on it. The number of components comes "
            "from the row `CV`, which used only the training rows.",
        },
    )
    draw.code(
        faulty_line,
        a='best = gasoline.corrwith(gasoline["octane"]).abs().nlargest(21).index\n# That is octane and 20 wavelengths.',
        b="train, test = gasoline[best][:40], gasoline[best][40:]",
        c='fit = plsr("octane ~ .", train, **settings)',
        d='predicted = fit.predict(test, fit.rmsep().loc["CV"].idxmin())',
    )
    faulty_line.worked(
        "A test error is honest only if the test rows played no part in any choice.",
        f"Line {faulty_line.right} picks the wavelengths by their correlation with octane in all 60 gasolines, "
        "the last 20 included.",
        "Split first, and pick the wavelengths on the training rows.",
    )
    return [faulty_line]


@problem
def a_slope_of_zero(draw: Draw) -> list[Question]:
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
    draw.options(
        dropped_wavelength,
        a="Absorbance there has little or no correlation with octane.",
        b="Its slope has been tested, and is not significant at the 5% level.",
        c="The lasso would drop it again with another set of gasolines.",
        d="Beside the wavelengths kept, it adds too little to pay its penalty.",
    )
    dropped_wavelength.worked(
        "The lasso leaves a slope at zero when moving it would lower the RSS by less than it adds to the penalty.",
        "1208 nm is nearly a copy of 1206 nm, so it has little to add, however well it would predict alone.",
        f"The zero says only that: option {dropped_wavelength.right}.",
    )
    return [dropped_wavelength]
