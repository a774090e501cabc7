"""The result of `glmnet`."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.inputs import new_rows, numeric_table
from helpers.stats.penalty_path import PenaltyPath, fit_path
from helpers.stats.penalty_settings import Settings, as_lambdas
from helpers.stats.printing import Matrix, Printed, PrintedBlock, format_numbers, rounded_alike
from helpers.stats.r_arguments import explains_r_arguments


class Glmnet(Printed):
    """Penalised regressions for the sequence `.lambdas`, largest first.

    `.path` holds the slopes in the original units: a row for each λ and a column for each predictor.
    """

    def __init__(
        self, x: pd.DataFrame, y: pd.Series, weights: np.ndarray, settings: Settings, fits: PenaltyPath
    ) -> None:
        self._x, self._y, self._weights, self._settings, self._fits = x, y, weights, settings, fits
        self.alpha = settings.alpha
        self.lambdas = fits.lambdas.copy()
        self.path = pd.DataFrame(fits.slopes, pd.Index(fits.lambdas, name="lambda"), x.columns)

    @explains_r_arguments
    def coef(self, lam: Any = None, exact: bool = False) -> Any:
        """The intercept and slopes at `lam`: a Series, or for several λs a table with a column for each.

        Between the fitted λs they are interpolated, as in R; `exact=True` fits again at `lam` instead.
        """
        lam = self._chosen(lam)
        fits, lambdas = self._fits_for(lam, exact)
        slopes = fits.slopes_at(lambdas)
        values = np.vstack([fits.y_mean - slopes @ fits.x_mean, slopes.T])
        return self._labelled(values, pd.Index(["(Intercept)", *self._x.columns]), lam)

    @explains_r_arguments
    def predict(self, new: Any = None, lam: Any = None, exact: bool = False) -> Any:
        """Predictions for new rows, or the fitted values, with the coefficients of `.coef(lam, exact)`."""
        lam = self._chosen(lam)
        fits, lambdas = self._fits_for(lam, exact)
        x = self._x if new is None else numeric_table(new_rows(new, self._x.columns), "new")
        return self._labelled(fits.predict(x.to_numpy(), lambdas), x.index, lam)

    def summary(self) -> "Glmnet":
        """The fit itself, whose printed form is its summary."""
        return self

    def _chosen(self, lam: Any) -> Any:
        if isinstance(lam, str):
            raise ValueError(f"lam must be a number here. Only a fit from cv_glmnet can take a name such as {lam!r}.")
        if lam is None:
            return self.lambdas[0] if len(self.lambdas) == 1 else self.lambdas
        return lam

    def _fits_for(self, lam: Any, exact: bool) -> tuple[PenaltyPath, np.ndarray]:
        falling, lambdas = as_lambdas(lam), np.atleast_1d(lam).astype(float)
        if exact:
            settings = replace(self._settings, thresh=None)
            return fit_path(self._x.to_numpy(), self._y.to_numpy(), self._weights, falling, settings), lambdas
        lowest, highest = self.lambdas[-1], self.lambdas[0]
        too_high = falling[0] > highest * 1.001 and self._fits.slopes[0, self._settings.penalty_factor > 0].any()
        if too_high or falling[-1] < lowest * 0.999:
            warnings.warn(
                f"lam lies outside the fitted λs ({lowest:.4g} to {highest:.4g}), so the nearest of them is used, "
                "as in R. Add exact=True to fit at lam itself.",
                stacklevel=4,
            )
        return self._fits, lambdas

    def _labelled(self, values: np.ndarray, index: pd.Index, lam: Any) -> Any:
        if np.ndim(lam) == 0:
            return pd.Series(values[:, 0], index, name=self._y.name)
        return pd.DataFrame(values, index, pd.Index(lam, name="lambda"))

    def _nonzero(self) -> np.ndarray:
        counts = np.count_nonzero(self._fits.slopes, axis=1)
        return np.full_like(counts, counts.max()) if self.alpha == 0 else counts  # ridge never drops a predictor

    def _blocks(self) -> list[PrintedBlock]:
        cells = {
            "Df": [str(count) for count in self._nonzero()],
            "%Dev": format_numbers((100 * self._fits.explained).round(2), 5),
            "Lambda": format_numbers(rounded_alike([float(f"{lam:.4g}") for lam in self.lambdas], 5), 5),
        }
        table = pd.DataFrame(cells, range(1, len(self.lambdas) + 1))
        return [f"\nCall:  glmnet(alpha = {self.alpha:g})\n", Matrix(table)]
