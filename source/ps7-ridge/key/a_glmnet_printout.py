"""Read the default model's typical error off what cv.glmnet prints."""

import numpy as np

from helpers import cv_glmnet
from helpers.datasets import cloud
from helpers.questions import Draw, Numbers, Question, problem, tex

from .sections import CHOOSING

LAMBDAS = 10 ** np.linspace(2.5, -1.5, 17)


@problem
def a_glmnet_printout(draw: Draw) -> list[Question]:
    seed = draw.given("fuel_seed", 1, lambda: draw.whole(2, 10**6))
    table = cloud(0.6 + 0.4 * np.eye(7), 30, seed=seed).to_numpy()
    X, y = table[:, :6].round(2), (table[:, 6] * draw.whole(30, 80) / 10).round(1)
    fit = cv_glmnet(X, y, alpha=0, lambdas=LAMBDAS, nfolds=5, seed=seed)
    # The call would show Python's spelling.
    draw.printout("fuel_printout", {"cv": "Measure:" + str(fit).partition("Measure:")[2]})
    best, default = (np.abs(LAMBDAS - lam).argmin() for lam in (fit.lambda_min, fit.lambda_1se))
    draw.require(default > 0 and best < len(LAMBDAS) - 1)
    errors, se = np.asarray(fit.cvm), np.asarray(fit.cvsd)
    typical = Numbers("default_rmsep", np.sqrt(errors[default]), "RMSEP", see=CHOOSING, within=0.006)
    typical.mistake("squared", errors[default], "The Measure is a mean squared error. Take its root.")
    typical.mistake(
        "of_lambda_min",
        np.sqrt(errors[best]),
        "This is the RMSEP at `lambda.min`. Unless you say otherwise, `predict` uses `lambda.1se`.",
    )
    typical.mistake(
        "standard_error",
        se[default],
        "The SE says how uncertain the Measure is. It is not the error of a prediction.",
    )
    typical.mistake(
        "squared_of_lambda_min",
        errors[best],
        "This is the Measure at `lambda.min`. Which λ does `predict` use by default, and is the Measure in litres?",
    )
    typical.worked(
        "Decide which row `predict` uses by default. Then see what kind of error the Measure is.",
        rf"It uses `lambda.1se`. That row's mean squared error has the root $\sqrt{{{tex(errors[default], 2)}}} = "
        rf"{tex(typical.right, 2)}$.",
    )
    return [typical]
