import numpy as np
import pandas as pd
from numpy import ndarray

from helpers.questions import Draw, Numbers, Question, problem, tex
from helpers.reference.validation import root_mean_square

from .sections import POOLING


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
