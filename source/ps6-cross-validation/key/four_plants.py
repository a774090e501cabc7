import numpy as np

from helpers.questions import Draw, Numbers, Question, factor, listed, problem, tex
from helpers.reference.validation import root_mean_square

from .sections import BY_HAND, POOLING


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
