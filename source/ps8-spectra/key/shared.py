"""What several questions of this set use."""

from typing import Any

import numpy as np
import pandas as pd
from numpy import ndarray

from helpers.datasets import load_gasoline
from helpers.reference.validation import column_rmsep
from helpers.stats import cv_glmnet, pcr, plsr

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
full_fits = [method("octane ~ .", full_train, **settings) for method in (pcr, plsr)]
(full_pcr_cv, full_pcr_errors), (full_cv, full_errors) = (errors_by_ncomp(fit, full_test) for fit in full_fits)
unscaled = settings | {"scale": False}
(raw_pcr_cv, raw_pcr_test), (raw_pls_cv, _) = (
    errors_by_ncomp(method("octane ~ .", train, **unscaled), test) for method in (pcr, plsr)
)


def tuned(rows: pd.DataFrame = train, alpha: int = 0, **changed: Any) -> Any:
    arguments = {"lambdas": np.geomspace(10, 0.0001, 11), "foldid": foldid} | changed
    return cv_glmnet(rows.drop(columns="octane"), rows["octane"], alpha, **arguments)


ridge, lasso = tuned(), tuned(alpha=1)
ridge_training = column_rmsep(ridge.predict(train, ridge.lambda_min), train["octane"])
ridge_test = pd.Series(column_rmsep(ridge.predict(test, ridge.lambdas), test["octane"]), ridge.lambdas)
