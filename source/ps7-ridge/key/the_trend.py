from typing import Any

import numpy as np
from numpy import ndarray

from helpers.questions import THREE_DECIMALS, Draw, Numbers, Question, listed, problem, tex
from helpers.reference.penalised import penalised_slopes

from .longley_lambdas import longley_lambdas
from .ridge import ridge
from .sections import CHOOSING, LIBRARIES, UNITS
from .shared import economy, employed, simplest


@problem
def the_trend(draw: Draw) -> list[Question]:
    # Not `given`, which would put it into practice, where its solution would give 3a away.
    left_out = [] if draw.is_standard else draw.sample(economy["Year"].tolist(), 4)
    years = f"the 12 years of `longley` other than {listed(left_out)}" if left_out else "all 16 years of `longley`"
    draw.show(left_out=left_out, trend_years=years, trend_decimals=" Give **four** decimals." if left_out else "")
    kept = ~np.isin(economy["Year"], left_out)
    X, y = economy.to_numpy()[kept], employed.to_numpy()[kept]

    def as_glmnet(lam: float, X: ndarray = X, y: ndarray = y) -> Any:
        """The intercept and the slopes, of which that of Year is the last."""
        return ridge.right(X, y, lam * len(y) / y.std())

    intercept, slopes = as_glmnet(simplest)
    year_slope = Numbers(
        "year_slope",
        slopes[-1],
        "slope",
        see=CHOOSING,
        within=0.00015 if left_out else THREE_DECIMALS,
        follows=(longley_lambdas, lambda own: as_glmnet(own[1])[1][-1]),
    )
    year_slope.mistake(
        "at_lambda_min",
        lambda own: as_glmnet(own[0])[1][-1],
        "This is the slope at `lambda_min`, not at `lambda_1se`.",
    )
    year_slope.mistake("lasso", 0, "Only the lasso makes a slope exactly 0. For ridge, pass `alpha=0`.", LIBRARIES)
    year_slope.mistake(
        "scaling_not_undone",
        lambda own: as_glmnet(own[1])[1][-1] * X[:, -1].std(),
        "This slope is per standard deviation of `Year`. Divide by that to get it per year.",
        UNITS,
    )
    year_slope.mistake(
        "scaling_undone_twice",
        lambda own: as_glmnet(own[1])[1][-1] / X[:, -1].std(),
        "You divided by the standard deviation of `Year`, but glmnet's slopes are in the original units already.",
        UNITS,
    )
    year_slope.mistake(
        "in_scikit_learn",
        lambda own: penalised_slopes(X - X.mean(axis=0), y, own[1])[-1],
        "You gave glmnet's λ to scikit-learn, on the raw columns. There it means another model.",
        LIBRARIES,
    )
    year_slope.mistake(
        "penalty_not_converted",
        lambda own: ridge.right(X, y, own[1])[1][-1],
        "You used glmnet's λ in RSS + λΣb², as scikit-learn defines it. Convert it first.",
        LIBRARIES,
    )
    year_slope.mistake(
        "population",
        lambda own: as_glmnet(own[1])[1][-2],
        "This is the slope of `Population`. The coefficients start with the intercept, so pick `Year` by its name.",
    )
    year_slope.mistake("least_squares", as_glmnet(0)[1][-1], "This is the least-squares slope, with no penalty.")
    year_slope.mistake("intercept", intercept, "This is the intercept. Pick the coefficient of `Year` by its name.")
    year_slope.mistake("in_people", 1e6 * slopes[-1], "This is in people a year. `Employed` is in millions already.")
    if left_out:
        year_slope.mistake(
            "all_years",
            lambda own: as_glmnet(own[1], economy.to_numpy(), employed.to_numpy())[1][-1],
            "This is the slope on all 16 years. Fit `glmnet` afresh to the years that the question names.",
        )
    year_slope.rare_mistake(
        "year_alone",
        lambda own: as_glmnet(own[1], X[:, -1:])[1][-1],
        "This is the slope with `Year` as the only predictor. Fit all six, and pick its coefficient.",
    )
    year_slope.rare_mistake(
        "response_ignored",
        lambda own: as_glmnet(own[1] * y.std())[1][-1],
        "This is the slope with a penalty of N times λ. glmnet's λ is also divided by the standard deviation of `y`.",
        LIBRARIES,
    )
    year_slope.rare_mistake(
        "converted_backwards",
        lambda own: ridge.right(X, y, own[1] * y.std() / len(y))[1][-1],
        "This is the slope with λ converted the wrong way. From glmnet's λ to scikit-learn's, multiply by N and "
        "divide by the standard deviation of `y`.",
        LIBRARIES,
    )
    year_slope.worked(
        f"Fit glmnet with `alpha=0` to {years}, at `lambda_1se`, which is {tex(simplest)}.",
        f"Its slopes come back in the original units. That of `Year` is {tex(slopes[-1], 4)} million people a year.",
    )
    return [year_slope]
