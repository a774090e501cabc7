from typing import Any

import numpy as np
import pandas as pd

from helpers.questions import Numbers, tex
from helpers.reference.validation import column_rmsep

from .ridge_rmsep import ridge_rmsep
from .sections import ASIDE, CONTEST, LASSO, PEEKING
from .shared import (
    lasso,
    pcr_cv,
    pcr_test,
    pls_cv,
    pls_test,
    raw_pcr_cv,
    raw_pcr_test,
    ridge,
    ridge_test,
    ridge_training,
    test,
    train,
    tuned,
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
