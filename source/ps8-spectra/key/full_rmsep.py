import numpy as np

from helpers.questions import Numbers, tex
from helpers.stats import plsr

from .sections import ASIDE, CONTEST, PEEKING
from .shared import (
    errors_by_ncomp,
    full_cv,
    full_errors,
    full_fits,
    full_pcr_cv,
    full_pcr_errors,
    full_test,
    full_train,
    gasoline,
    pls_cv,
    pls_test,
    settings,
    unscaled,
)

full_ncomp = full_cv.argmin()
full_rmsep = Numbers("full_rmsep", full_errors[full_ncomp], "RMSEP", see=CONTEST)
# The test set, the one-sigma rule and the answer to 3a all lead to this one, so its hint names no route.
full_rmsep.mistake(
    "not_cross_validated",
    full_errors[full_ncomp - 1],
    "This is the test error with one component too few. Tune afresh on `full_train`, by the lowest cross-validated "
    "error: not by the test set, the one-standard-error rule or the number that suits the cheap instrument.",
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
