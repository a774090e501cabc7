"""Problem set 6: cross-validation."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray
from numpy.random import Generator

from helpers.questions import (
    READY_MADE,
    Check,
    Choice,
    Draw,
    Function,
    Key,
    Numbers,
    Question,
    agree,
    factor,
    listed,
    problem,
    table,
    tables,
    tex,
)
from helpers.questions.plot_library import rmsep_curve
from helpers.reference.component_regression import first_scores, pcr_predictions, slopes_along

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


@problem
def four_plants(draw: Draw) -> list[Question]:
    heights = np.array(draw.given("heights", [2, 4, 6, 12], lambda: draw.sample(range(2, 21), 4)))
    draw.require(heights.sum() % 4 == 0 and heights.std() > 2.5)
    draw.show(heights=listed(heights))
    others = heights.sum() - heights
    residuals = heights - others / 3
    squares = residuals @ residuals

    # The tolerance leaves room for residuals in thirds that were rounded to two decimals.
    mean_rmsep = Numbers("mean_rmsep", root_mean_square(residuals), "RMSEP", see=BY_HAND, within=0.005)
    mean_rmsep.mistake(
        "training_error",
        heights.std(),
        "That is the training error. Predict each plant by the mean of the other three.",
    )
    mean_rmsep.mistake(
        "standard_deviation",
        heights.std(ddof=1),
        "That is the standard deviation of the heights. Leave each plant out of the mean that predicts it.",
    )
    mean_rmsep.mistake(
        "mean_of_fold_rmses",
        np.abs(residuals).mean(),
        "You averaged the sizes of the four errors. Average their squares, then take one root.",
        POOLING,
    )
    mean_rmsep.mistake("over_n_less_1", residuals.std(ddof=1), "You divided by N − 1. An RMSEP divides by N.", POOLING)
    mean_rmsep.mistake("no_root", squares / 4, "That is the mean squared error. Take its root.", POOLING)
    mean_rmsep.mistake(
        "not_averaged", np.sqrt(squares), "That is the root of the sum of squares. Divide the sum by N first.", POOLING
    )
    mean_rmsep.mistake(
        "root_first", np.sqrt(squares) / 4, "You divided by N after taking the root. Divide before it.", POOLING
    )
    mean_rmsep.mistake(
        "others_over_four",
        root_mean_square(heights - others / 4),
        "You divided the sum of the other three plants by 4. Their mean divides by 3.",
    )
    mean_rmsep.mistake(
        "training_mse",
        heights.var(),
        "That is the mean squared training error. Leave each plant out of the mean that predicts it, and take a root.",
    )
    mean_rmsep.mistake("signs_cancel", 0, "The errors themselves cancel. Square them before you average.", POOLING)
    mean_rmsep.step("sum_of_squares", squares, "the sum of the squared errors", POOLING)
    mean_rmsep.rare_mistake(
        "variance",
        heights.var(ddof=1),
        "That is the variance of the heights. Leave each plant out of the mean that predicts it, and take a root.",
    )
    mean_rmsep.rare_mistake(
        "training_sizes",
        np.abs(heights - heights.mean()).mean(),
        "That is the mean size of the training errors. Predict each plant by the other three, and square the errors.",
    )
    mean_rmsep.rare_mistake(
        "all_over_three",
        root_mean_square(heights - heights.sum() / 3),
        "That predicts every plant by the sum of all four over 3. Leave the plant itself out of the sum.",
    )
    mean_rmsep.rare_mistake(
        "predictions_against_the_mean",
        root_mean_square(others / 3 - heights.mean()),
        "That compares each prediction with the mean of all four. Compare it with the plant that was left out.",
    )
    mean_rmsep.rare_mistake(
        "training_errors_of_folds",
        np.sqrt(np.mean([np.delete(heights, plant).var() for plant in range(4)])),
        "That is the error on the three plants that each mean was fitted to. Take it on the one that was left out.",
    )
    mean_rmsep.rare_mistake(
        "over_n_less_1_no_root",
        squares / 3,
        "That is the sum of squares over N − 1. Divide it by N, and take the root.",
        POOLING,
    )

    thirds = 3 * heights - others
    mean_rmsep.worked(
        f"Predict each plant by the mean of the other three: ${', '.join(f'{each}/3' for each in others)}$.",
        f"The residuals, measured minus predicted, are ${', '.join(f'{each}/3' for each in thirds)}$.",
        f"Their squares add up to $({' + '.join(f'{factor(each)}^2' for each in thirds)}) / 9 = {thirds @ thirds}/9$.",
        rf"Divide by 4 and take the root: $\sqrt{{{thirds @ thirds}/36}} \approx {tex(mean_rmsep.right, 3)}$.",
    )
    return [mean_rmsep]


@problem
def three_folds(draw: Draw) -> list[Question]:
    def uneven_folds() -> ndarray:
        rows, smallest, middle = draw.pick([20, 25, 30, 40]), draw.whole(4, 10), draw.whole(6, 14)
        draw.require(smallest < middle < rows - smallest - middle <= 2 * smallest)
        return np.array([[rows - smallest - middle, middle, smallest], draw.sample(range(1, 10), 3)])

    sizes, rmses = draw.given("folds", np.array([[8, 7, 5], [1, 2, 6]]), uneven_folds)
    draw.require(np.ptp(rmses) >= 4)
    rows, squares = sizes.sum(), sizes @ rmses**2
    draw.show(
        folds=pd.DataFrame([sizes, rmses], pd.Index(["Rows", "RMSE"], name="Fold"), [1, 2, 3]),
        fold_rows=rows,
        fold_rmses=rmses,
    )

    pooled_rmsep = Numbers("pooled_rmsep", np.sqrt(squares / rows), "RMSEP", see=POOLING)
    pooled_rmsep.mistake(
        "mean_of_fold_rmses",
        rmses.mean(),
        "You averaged the folds' RMSEs. Recover each fold's sum of squares, and pool those.",
    )
    pooled_rmsep.mistake(
        "weighted_mean_of_fold_rmses",
        sizes @ rmses / rows,
        "You were right to weight by size, but weight the squares of the RMSEs, and take the root at the end.",
    )
    pooled_rmsep.mistake(
        "unweighted", root_mean_square(rmses), "You gave each fold the same weight. Give each row the same weight."
    )
    pooled_rmsep.mistake(
        "over_folds",
        np.sqrt(squares / 3),
        "You divided the sum of squares by the number of folds. Divide it by the number of rows.",
    )
    pooled_rmsep.mistake("no_root", squares / rows, "That is the mean squared error. Take its root.")
    pooled_rmsep.mistake(
        "not_squared",
        np.sqrt(sizes @ rmses / rows),
        "You took a root, but did not square the RMSEs first. A fold's sum of squares is its rows times its RMSE².",
    )
    pooled_rmsep.mistake("over_n_less_1", np.sqrt(squares / (rows - 1)), "You divided by N − 1. An RMSEP divides by N.")
    pooled_rmsep.mistake(
        "sizes_left_out",
        np.sqrt(rmses @ rmses / rows),
        "You took each squared RMSE for its fold's sum of squares. It is their mean: multiply it by the fold's rows.",
    )
    pooled_rmsep.mistake(
        "sizes_squared",
        np.sqrt(sizes**2 @ rmses**2 / rows),
        "You squared the numbers of rows too. Square only the RMSEs.",
    )
    pooled_rmsep.mistake(
        "root_first", np.sqrt(squares) / rows, "You divided by the rows after taking the root. Divide before it."
    )
    pooled_rmsep.mistake(
        "not_averaged", np.sqrt(squares), "That is the root of the sum of squares. Divide the sum by the rows first."
    )
    pooled_rmsep.step("sum_of_squares", squares, "the sum of the squared residuals")
    pooled_rmsep.rare_mistake(
        "pooled_as_variances",
        np.sqrt((sizes - 1) @ rmses**2 / (rows - 3)),
        "That pools them like standard deviations, with one row less in each fold. An RMSE counts every row.",
    )
    pooled_rmsep.rare_mistake(
        "over_n_less_folds",
        np.sqrt(squares / (rows - 3)),
        "That divides by the rows minus the folds. Held-out residuals lose no degrees of freedom: divide by N.",
    )
    pooled_rmsep.rare_mistake(
        "training_rows",
        np.sqrt((rows - sizes) @ rmses**2 / (2 * rows)),
        "That weights each fold by the rows that its model was fitted to. Weight it by its own held-out rows.",
    )
    pooled_rmsep.rare_mistake(
        "unweighted_no_root",
        np.mean(rmses**2),
        "That is the mean of the squared RMSEs. Weight each by its fold's rows, and take a root at the end.",
    )
    pooled_rmsep.rare_mistake(
        "added_in_squares",
        np.sqrt(rmses @ rmses),
        "That is the root of the sum of the squared RMSEs. Average them, weighted by the folds' rows, before the root.",
    )
    for fold in range(3):
        pooled_rmsep.rare_mistake(
            f"fold_{fold + 1}_not_squared",
            np.sqrt((squares - sizes[fold] * (rmses[fold] ** 2 - rmses[fold])) / rows),
            f"That is what comes out if the RMSE of fold {fold + 1} is not squared. Square all three.",
        )

    terms = " + ".join(rf"{size} \cdot {rmse}^2" for size, rmse in zip(sizes, rmses, strict=True))
    pooled_rmsep.worked(
        "A fold's RMSE, squared, is the mean of its squared residuals. Times its rows, that is their sum.",
        f"All the squared residuals add up to ${terms} = {squares}$.",
        rf"Divide by the rows and take one root: $\sqrt{{{squares}/{rows}}} \approx {tex(pooled_rmsep.right, 3)}$.",
    )
    return [pooled_rmsep]


@problem
def eight_models(draw: Draw) -> list[Question]:
    def falling_to_a_floor() -> ndarray:
        """In tenths above the lowest point. A bar is 4 to 7 long, so it clearly reaches that level or clearly not."""
        chosen = draw.whole(1, 4)
        best, floor = draw.whole(chosen + 2, 6), draw.whole(40, 60)
        short, long = floor // 10 - 1, floor // 9 + 2
        above = [draw.whole(long, long + 4) for _ in range(8)]
        above[chosen], above[best], above[best + 1] = draw.whole(2, short), 0, draw.whole(1, short)
        for k in reversed(range(chosen - 1)):
            above[k] = above[k + 1] + draw.whole(8, 20)
        return (floor + np.array(above)) / 10

    rmsep = draw.given("curve", np.array([9.0, 6.0, 4.7, 4.3, 4.6, 4.0, 4.2, 4.9]), falling_to_a_floor)
    # Held-out residuals have a mean near zero, so their spread is a little below their root mean square.
    sd = rmsep - draw.given("gaps", np.tile([0.1, 0.2], 4), lambda: np.array(draw.shuffled([0.1, 0.2] * 4)))
    se, best = sd / 10, rmsep.argmin()
    draw.require(np.abs(rmsep - se - rmsep.min()).min() > 0.05)
    passing = bars_below_the_lowest(rmsep, se)
    rows = pd.Index(["RMSEP", "Standard deviation of the held-out residuals"], name="Components")
    draw.show(curve=tex(pd.DataFrame([rmsep, sd], rows), 1))

    chosen = passing[0]
    chosen_by_hand = Numbers("chosen_by_hand", chosen, "number of components", see=RULE)
    chosen_by_hand.mistake(
        "lowest",
        best,
        "That model has the lowest RMSEP, but the bar of a simpler one dips below it. A bar is the standard "
        "deviation over √N, not over N. Try every model from the left, also beyond one that fails.",
    )
    chosen_by_hand.mistake(
        "backwards", passing[-1], "That is the largest model that passes. The rule takes the fewest components."
    )
    chosen_by_hand.mistake(
        "standard_deviation",
        bars_below_the_lowest(rmsep, sd)[0],
        "That model passes if the bars are the standard deviations, but not if they are the standard "
        "errors. Divide by √N to get those.",
    )
    chosen_by_hand.mistake(
        "counted_from_1",
        chosen + 1,
        "That is one more than the rule chooses. Take the first model whose bar dips below the lowest "
        "RMSEP, and go by the headings, which start at 0.",
    )
    chosen_by_hand.rare_mistake(
        "standard_deviation_from_1",
        1,
        "That model passes if the bars are the standard deviations, but not if they are the standard errors. "
        "Divide by √N, and compare the foot of each bar with the lowest RMSEP of all.",
    )
    if chosen > 2:
        chosen_by_hand.rare_mistake(
            "bar_too_short",
            chosen - 1,
            "That model's bar stops short of the lowest RMSEP. It reaches down by one standard error, "
            "and must dip below the lowest point itself, not just meet that point's bar.",
        )

    chosen_by_hand.worked(
        r"Divide each standard deviation by $\sqrt{100} = 10$ to get the standard error.",
        f"The lowest RMSEP is {tex(rmsep[best], 1)}, with {best} components. From the left, find the foot of each bar.",
        *(
            f"With {k}: ${tex(rmsep[k], 1)} - {tex(se[k], 2)} = {tex(rmsep[k] - se[k], 2)}$, "
            f"{'below' if k == chosen else 'above'} {tex(rmsep[best], 1)}."
            for k in range(chosen + 1)
        ),
        f"That is the first bar to dip below the lowest RMSEP, so the rule chooses {chosen}.",
    )
    return [chosen_by_hand]


# 2. In code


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


@Function(("residuals", "rmsep"), cases=regressions_with_folds, see=BY_HAND, ban=("pcr", "sklearn"), keeps_inputs=True)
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
        "a curve that falls gently": ([9, 5.2, 4.9, 4.6, 4.3, 4.1, 4], [0.9, 0.5, 0.5, 0.5, 0.4, 0.45, 0.3]),
    }
    # A wrong rule often makes the right choice by luck, so it gets many more chances to fail.
    for count in range(7, 19):
        rmsep = 4 + 5 * 0.7 ** np.arange(count) + rng.uniform(0, 0.8, count)
        shapes[f"a curve of {count} models with very unequal bars"] = (list(rmsep), list(rng.uniform(0.1, 1.6, count)))
    return {kind: tuple(np.array(shape) * rng.uniform(0.5, 3)) for kind, shape in shapes.items()}


@Function("number of components", cases=curves, see=RULE, ban=READY_MADE, keeps_inputs=True)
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


@one_sigma_choice.mistake("You never choose 0 components. The mean alone is a model too, and it may be good enough.")
def mean_left_out(rmsep: ndarray, se: ndarray) -> Any:
    return 1 + np.argmax((rmsep - se < rmsep.min())[1:])


@one_sigma_choice.mistake(
    "You return the model whose bar reaches lowest. Take the first that dips below the lowest RMSEP."
)
def lowest_foot(rmsep: ndarray, se: ndarray) -> Any:
    return np.argmin(rmsep - se)


@one_sigma_choice.mistake(
    "You allowed two standard errors, the model's own and the best model's. A bar must dip below the lowest RMSEP."
)
def bars_overlap(rmsep: ndarray, se: ndarray) -> Any:
    return np.argmax(rmsep - se < rmsep.min() + se[rmsep.argmin()])


@one_sigma_choice.mistake("You divided `se` by a square root. It is a standard error already.")
def divided_again(rmsep: ndarray, se: ndarray) -> Any:
    return bars_below_the_lowest(rmsep, se / np.sqrt(len(se)))[0]


@one_sigma_choice.mistake("You compared each model with the next one. Compare it with the lowest RMSEP of all.")
def against_the_next(rmsep: ndarray, se: ndarray) -> Any:
    return np.argmax(rmsep - se < np.append(rmsep[1:], np.inf))


@one_sigma_choice.mistake("You used the average standard error for all. Each model has its own.")
def average_bar(rmsep: ndarray, se: ndarray) -> Any:
    return np.argmax(rmsep - se.mean() < rmsep.min())


@one_sigma_choice.mistake("Your bars are two standard errors long. The rule uses one.")
def two_standard_errors(rmsep: ndarray, se: ndarray) -> Any:
    return bars_below_the_lowest(rmsep, 2 * se)[0]


plot_rmsep = rmsep_curve.plot_rmsep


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


def strongest(X: ndarray, y: ndarray, keep: int) -> Any:
    return np.argsort(-np.abs(np.corrcoef(y, X.T)[0, 1:]))[:keep]


def standardised_like(X: ndarray, model_rows: ndarray) -> Any:
    return (X - model_rows.mean(axis=0)) / model_rows.std(axis=0, ddof=1)


def predicted_part(X: ndarray, y: ndarray, test: ndarray, k: int) -> Any:
    return pcr_predictions(X[~test], y[~test], X[test], k)


@Function("predictions", cases=splits, see=LEAKAGE, keeps_inputs=True)
def honest_predictions(X: ndarray, y: ndarray, test: ndarray, keep: int, k: int) -> Any:
    X = X[:, strongest(X[~test], y[~test], keep)]
    return predicted_part(standardised_like(X, X[~test]), y, test, k)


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


# 3. Judgement


@problem
def concentrations(draw: Draw) -> list[Question]:
    leaking_line = Choice(
        "leaking_line",
        "b",
        see=LEAKAGE,
        wrong={
            "a": "That line uses all the rows, but a logarithm treats each number by itself. It learns nothing from "
            "other rows, so it may come before the split.",
            "c": "Making the folds uses only the number of rows, not their values. A seed fixed beforehand leaks "
            "nothing, and nor does splitting at random.",
            "d": "That line hands `pcr` every row and `y`, but it holds each fold out itself, and repeats its "
            "centring and PCA without it. Look for something learnt before it is called.",
        },
    )
    draw.code(
        leaking_line,
        a="logs = np.log(X)",
        b="X_s = (logs - logs.mean()) / logs.std()",
        c="folds = cvsegments(len(X_s), 10, seed=1)",
        d='fit = pcr("y ~ .", X_s.assign(y=y), validation="CV", segments=folds)',
    )
    leaking_line.worked(
        "Ask of each line whether it learns a number from the rows before they are split.",
        f"Line {leaking_line.right} does: its standard deviations come from all the rows, and they shape the PCA.",
        "With `scale=True` in its place, `pcr` would standardise inside each fold.",
    )
    return [leaking_line]


@problem
def crop_yield(draw: Draw) -> list[Question]:
    summary_reading = Choice(
        "summary_reading",
        "c",
        see=SUMMARY,
        wrong={
            "a": "The TRAINING block can only rise as components are added. Judge predictions by row CV.",
            "b": "The 81.2% is a share of the predictors' variance. "
            "High variance does not mean that a component predicts.",
            "d": "It is the training error that cannot rise. "
            "Held-out error does, when the new components only fit noise.",
        },
    )
    draw.options(
        summary_reading,
        a="Four components predict best, as they explain the most of the yield.",
        b="One component predicts well, as it explains 81.2%.",
        c="No model here predicts new fields better than the mean yield does.",
        d="Something has leaked, because the error cannot rise when a component is added.",
    )
    summary_reading.worked(
        "Only the VALIDATION block speaks of new fields. Its first column, (Intercept), is the mean yield alone.",
        f"In row CV that has 2.10, and each component makes the error larger: option {summary_reading.right}.",
    )
    return [summary_reading]


@problem
def fifty_seeds(draw: Draw) -> list[Question]:
    many_seeds = Choice(
        "many_seeds",
        "a",
        see=SPREAD,
        wrong={
            "b": "The lowest of 50 RMSEPs comes from the luckiest folds, and new data will not repeat that luck. "
            "A seed changes the folds, not the final model.",
            "c": "The range shows only the luck of the folds. "
            "All 50 used the same rows; other rows could fall outside it.",
            "d": "The training error is steady, but too small: the model has already seen those rows.",
        },
    )
    draw.options(
        many_seeds,
        a="Nothing need be wrong: an estimate from 40 rows can be that far off.",
        b="The seed that gave 3.1 found the best model, and she should have used that one.",
        c="Her rows must come from another population, as 3.9 is beyond all 50 results.",
        d="The training error would have been a better guide, as it needs no seed.",
    )
    many_seeds.worked(
        "No seed is truer than another, so their mean, 3.4, is the best estimate.",
        "The range shows how much the folds matter. It is no bound on the true error: all seeds had the same rows.",
        r"With 40 rows, an RMSEP has a standard error of roughly $3.4 / \sqrt{2 \cdot 40} \approx 0.4$.",
        f"So 3.9 is no surprise: option {many_seeds.right}.",
    )
    return [many_seeds]
