from typing import Any

import numpy as np
import pandas as pd

from helpers.questions import Numbers, tex
from helpers.stats import cv_glmnet

from .sections import CHOOSING, LIBRARIES
from .shared import blocks, economy, employed, grid, longley, longley_cv, lowest, simplest


def both_lambdas(x: pd.DataFrame, alpha: int = 0, **settings: Any) -> list[float]:
    cv = cv_glmnet(x, employed, alpha, **{"lambdas": grid, "foldid": blocks} | settings)
    return [cv.lambda_min, cv.lambda_1se]


limit = longley_cv.cvm[lowest] + longley_cv.cvsd[lowest]

longley_lambdas = Numbers(
    "longley_lambdas", [lowest, simplest], "λs", see=CHOOSING, within=0.0001, entries=("min", "1se")
)
longley_lambdas.mistake("swapped", [simplest, lowest], "These are the right λs, but `lambda_min` comes first.")
longley_lambdas.mistake(
    "backwards",
    [lowest, longley_cv.lambdas[longley_cv.cvm <= limit].min()],
    "Your second λ is the smallest within the limit. The one-standard-error rule takes the largest.",
)
longley_lambdas.mistake(
    "lasso",
    both_lambdas(economy, alpha=1),
    "These are the λs of the lasso, which `cv_glmnet` fits by default. For ridge, pass `alpha=0`.",
    LIBRARIES,
)
longley_lambdas.mistake(
    "random_folds",
    both_lambdas(economy, foldid=None, seed=1),
    "These are λs that folds of scattered years give, such as random ones. Pass `foldid=longley_folds`, "
    "to hold out neighbouring years together.",
)
longley_lambdas.mistake(
    "own_grid",
    both_lambdas(economy, lambdas=None),
    "These λs come from the grid that `cv_glmnet` makes by itself. Pass `lambdas=longley_grid`.",
)
longley_lambdas.mistake(
    "response_among_predictors",
    both_lambdas(longley),
    "Both are the smallest λ of the grid. That wins if `Employed` is among its own predictors, or if "
    "the error is taken on the fitted rows. Use `cv_glmnet` on the six other columns.",
)
longley_lambdas.mistake(
    "year_left_out",
    both_lambdas(economy.drop(columns="Year")),
    "These are the λs that the other five predictors give without `Year`. Use all six.",
)
longley_lambdas.mistake(
    "errors", longley_cv.cvm[[lowest, simplest]], "These are the errors at the two λs. Give the λs themselves."
)
longley_lambdas.rare_mistake(
    "four_random_folds",
    both_lambdas(economy, foldid=None, nfolds=4, seed=1),
    "These are λs that four random folds give. Pass `foldid=longley_folds`, to hold out neighbouring years together.",
)
longley_lambdas.rare_mistake(
    "lasso_own_grid",
    both_lambdas(economy, alpha=1, lambdas=None),
    "These are the λs of the lasso on its own grid, the defaults. Pass `alpha=0` and `lambdas=longley_grid`.",
    LIBRARIES,
)
longley_lambdas.rare_mistake(
    "lasso_random_folds",
    both_lambdas(economy, alpha=1, foldid=None, seed=1),
    "These are λs of the lasso on random folds, the defaults. Pass `alpha=0` and `foldid=longley_folds`.",
    LIBRARIES,
)
longley_lambdas.rare_mistake(
    "wider_limit",
    [lowest, longley_cv.lambdas[longley_cv.cvm <= limit + longley_cv.cvsd[lowest]].max()],
    "Your second λ is beyond the limit. It passes if the bar is twice as long, as the standard "
    "deviation of four folds is. `cvsd` is the standard error already.",
)
longley_lambdas.rare_mistake(
    "positions",
    [np.abs(grid - lam).argmin() for lam in (lowest, simplest)],
    "These are the positions of the two λs in the grid. Give the λs themselves.",
)
longley_lambdas.worked(
    "Cross-validate with `alpha=0`, for ridge, and with `Employed` left out of the predictors.",
    f"The lowest mean squared error, {tex(longley_cv.cvm[lowest], 2)}, is at λ = {tex(lowest, 4)}: `lambda_min`.",
    f"Its standard error is {tex(longley_cv.cvsd[lowest], 2)}, so the limit is {tex(limit, 2)}.",
    f"The largest λ within it is {tex(simplest)}, with {tex(longley_cv.cvm[simplest], 2)}: `lambda_1se`.",
)
