"""The result of `pcr` and `plsr`."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.components import Method, Models, Validation
from helpers.stats.formula import Design
from helpers.stats.inputs import whole_number
from helpers.stats.printing import Matrix, Printed, PrintedBlock, format_columns
from helpers.stats.r_arguments import explains_r_arguments


class ComponentFit(Printed):
    """The regressions on 0, 1, ..., ncomp components. Where `ncomp` is left out, all the components are used."""

    def __init__(self, method: Method, design: Design, models: Models, validation: Validation | None) -> None:
        self._method, self._design, self._models, self._validation = method, design, models, validation
        self.ncomp: int = models.components.scores.shape[1]
        self.response = design.y.name
        names = [f"Comp {k + 1}" for k in range(self.ncomp)]
        self.scores = pd.DataFrame(models.components.scores, design.x.index, names)
        self.loadings = pd.DataFrame(models.components.loadings, design.x.columns, names)
        self.segments = validation.segments if validation else None  # row positions, counted from 0

    @explains_r_arguments
    def coef(self, ncomp: int | None = None) -> pd.Series:
        """The intercept and slopes of the model with `ncomp` components, in the original units."""
        slopes = self._models.slopes[:, self._model(ncomp)]
        intercept = self._models.y_mean - self._models.x_mean @ slopes
        return pd.Series([intercept, *slopes], ["(Intercept)", *self.loadings.index], name=self.response)

    @explains_r_arguments
    def predict(self, new: Any = None, ncomp: int | None = None) -> pd.Series:
        """Predictions for new rows, or the fitted values, from the model with `ncomp` components."""
        x = self._design.x if new is None else self._design.rows(new)
        return pd.Series(self._models.predict(x.to_numpy())[:, self._model(ncomp)], x.index, name=self.response)

    def explvar(self) -> pd.Series:
        """The percentage of the predictors' variance that each component explains."""
        return 100 * (self.scores**2).sum() * (self.loadings**2).sum() / self._models.x_squares

    def cv_residuals(self) -> pd.DataFrame:
        """Each row's response less its prediction when it was held out, for 0, ..., ncomp components."""
        return pd.DataFrame(self._validated().residuals, self.scores.index).rename_axis(columns="ncomp")

    @explains_r_arguments
    def rmsep(self, new: Any = None) -> pd.DataFrame:
        """The root mean squared error of prediction: a column for each of 0, ..., ncomp components.

        Without `new`, the rows are CV and adjCV. CV pools the held-out residuals of all folds. It is a little
        pessimistic, because each fold's model sees fewer rows than the final one; adjCV corrects for that (Mevik and
        Cederkvist 2004). With `new`, a table that has the response too, the one row "test" is the error on its
        complete rows.

        >>> from helpers import datasets, pcr
        >>> data = datasets.load_bodyfat()
        >>> pcr("bodyfat ~ .", data[:15]).rmsep(data[15:]).round(2)
        ncomp     0    1     2     3
        test   4.09  1.5  1.65  2.25
        """
        if new is not None:
            test = self._mse(*self._design.test_set(new))
            return pd.DataFrame([test], ["test"]).rename_axis(columns="ncomp") ** 0.5
        cv = (self.cv_residuals() ** 2).mean()
        adjusted = cv + self._training_mse() - self._validated().fold_mse
        adjusted[0] = cv[0]
        return pd.DataFrame({"CV": cv, "adjCV": adjusted}).T ** 0.5

    def rmsep_se(self) -> pd.Series:
        """The bars of the one-standard-error rule: the standard deviation of the held-out residuals over √n."""
        return self.cv_residuals().std() / np.sqrt(len(self.scores))

    def summary(self) -> "ComponentSummary":
        """R's summary; its numbers are in `.rmsep` and `.explained`."""
        mse = self._training_mse()
        shares = [self.explvar().cumsum().to_numpy(), 100 * (1 - mse[1:] / mse[0])]
        explained = pd.DataFrame(shares, ["X", self.response], range(1, self.ncomp + 1))
        return ComponentSummary(self.rmsep() if self._validation else None, explained, self)

    def _model(self, ncomp: int | None) -> int:
        return self.ncomp if ncomp is None else whole_number(ncomp, "ncomp", 0, self.ncomp, " (the number fitted)")

    def _training_mse(self) -> np.ndarray:
        return self._mse(self._design.x, self._design.y)

    def _mse(self, x: pd.DataFrame, y: pd.Series) -> np.ndarray:
        residuals = y.to_numpy()[:, None] - self._models.predict(x.to_numpy())
        return (residuals**2).mean(axis=0)

    def _validated(self) -> Validation:
        if self._validation is None:
            raise ValueError('The fit was not cross-validated. Fit it again with validation="CV" or validation="LOO".')
        return self._validation

    def _segments_line(self) -> str:
        return f"Cross-validated using {len(self._validated().segments)} {self._validated().kind} segments."

    def _blocks(self) -> list[PrintedBlock]:
        method = self._method
        lines = [f"{method.title}, fitted with the {method.algorithm} algorithm."]
        if self._validation:
            lines.append(self._segments_line())
        return ["\n".join([*lines, "Call:", f"{method.function}(formula = {self._design.formula})"])]


@dataclass(repr=False, eq=False)
class ComponentSummary(Printed):
    """The result of `pcr(...).summary()` and `plsr(...).summary()`."""

    rmsep: pd.DataFrame | None
    explained: pd.DataFrame  # the cumulative percentage of variance, of the predictors and of the response
    fit: ComponentFit

    def _blocks(self) -> list[PrintedBlock]:
        fit, n = self.fit, len(self.fit.scores)
        blocks: list[PrintedBlock] = [
            f"Data: \tX dimension: {n} {len(fit.loadings)}\n\tY dimension: {n} 1\n"
            f"Fit method: {fit._method.code}\nNumber of components considered: {fit.ncomp}"
        ]
        if self.rmsep is not None:
            blocks += [f"\nVALIDATION: RMSEP\n{fit._segments_line()}", by_components(self.rmsep), ""]
        return [*blocks, "TRAINING: % variance explained", by_components(self.explained)]


def by_components(table: pd.DataFrame) -> Matrix:
    names = [f"{k} comps" if k else "(Intercept)" for k in table.columns]
    return Matrix(format_columns(table, digits=4).set_axis(names, axis="columns"), gap=2)
