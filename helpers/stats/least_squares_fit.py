"""The result of `lm`: statsmodels' fit, printed as R prints it."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from statsmodels.regression.linear_model import OLSResults, RegressionResultsWrapper

from helpers.stats.formula import Design
from helpers.stats.inputs import EPSILON
from helpers.stats.printing import Block, Matrix, Printed, Vector, format_number, format_numbers, rounded_alike

STARS = {0.001: "***", 0.01: "** ", 0.05: "*  ", 0.1: ".  "}
LEGEND = "---\nSignif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"


def model_matrix(design: Design, x: pd.DataFrame) -> pd.DataFrame:
    ones = pd.DataFrame({"(Intercept)": 1.0}, x.index)
    return pd.concat([ones, x], axis="columns") if design.intercept else x


class LinearFit(Printed, RegressionResultsWrapper):
    """Everything that statsmodels' fit has, with R's `coef`, `predict` and `summary`."""

    def __init__(self, results: OLSResults, design: Design) -> None:
        super().__init__(results)
        self._design = design

    @property
    def design(self) -> Design:
        return self._design

    def coef(self) -> pd.Series:
        """The coefficients, intercept first: the same as `.params`."""
        return self.params

    def predict(self, new: Any = None) -> pd.Series:
        """Predictions for new rows, or the fitted values."""
        x = self.design.x if new is None else self.design.rows(new)
        return (model_matrix(self.design, x) @ self.params).rename(self.design.y.name)

    def summary(self) -> "LinearSummary":
        """R's summary; its numbers are in `.coefficients`, `.sigma`, `.r_squared` and `.adj_r_squared`."""
        if not self.df_resid:
            raise ValueError("The fit has as many coefficients as rows, so it has no standard errors. Use fewer terms.")
        columns = {"Estimate": self.params, "Std. Error": self.bse, "t value": self.tvalues, "Pr(>|t|)": self.pvalues}
        return LinearSummary(pd.DataFrame(columns), np.sqrt(self.scale), self.rsquared, self.rsquared_adj, self)

    def _call(self) -> str:
        return f"\nCall:\nlm(formula = {self.design.formula})\n"

    def _blocks(self) -> list[Block]:
        names = [str(name) for name in self.params.index]
        return [self._call(), "Coefficients:", Vector(format_numbers(self.params, 4), names, gap=2)]


@dataclass(repr=False, eq=False)
class LinearSummary(Printed):
    """The result of `lm(...).summary()`."""

    coefficients: pd.DataFrame
    sigma: float  # the residual standard error
    r_squared: float
    adj_r_squared: float
    fit: LinearFit

    def _blocks(self) -> list[Block]:
        cells = coefficient_cells(self.coefficients)
        legend = [LEGEND] if "" in cells else []
        residuals = residual_cells(self.fit.resid, self.fit.df_resid)
        return [self.fit._call(), "Residuals:", residuals, "\nCoefficients:", Matrix(cells), *legend, self._footer()]

    def _footer(self) -> str:
        fit, omitted = self.fit, self.fit.design.omitted
        lines = [f"\nResidual standard error: {format_number(self.sigma)} on {fit.df_resid:.0f} degrees of freedom"]
        if omitted:
            lines.append(f"  ({omitted} observation{'s' * (omitted > 1)} deleted due to missingness)")
        if fit.df_model:
            lines += [
                f"Multiple R-squared:  {self.r_squared:5.4g},\tAdjusted R-squared:  {self.adj_r_squared:5.4g}",
                f"F-statistic: {fit.fvalue:5.4g} on {fit.df_model:.0f} and {fit.df_resid:.0f} DF,  p-value: "
                + ("< 2.2e-16" if fit.f_pvalue < EPSILON else format_number(fit.f_pvalue)),
            ]
        return "\n".join(lines)


def residual_cells(residuals: pd.Series, degrees_of_freedom: float) -> Vector:
    """The five-number summary, or every residual if there are very few."""
    if degrees_of_freedom <= 5:
        return Vector(format_numbers(residuals, 4), [str(label) for label in residuals.index])
    quartiles = np.quantile(residuals, [0, 0.25, 0.5, 0.75, 1])
    return Vector(format_numbers(rounded_alike(quartiles, 5), 4), ["Min", "1Q", "Median", "3Q", "Max"])


def coefficient_cells(table: pd.DataFrame) -> pd.DataFrame:
    """Estimates and standard errors share one format; stars are added if any coefficient earns them."""
    both = table[["Estimate", "Std. Error"]].to_numpy()
    smallest = np.abs(both[both != 0]).min(initial=1e300)
    decimals = max(1, 3 - int(np.floor(np.log10(smallest))))
    formatted = np.reshape(format_numbers(both.round(decimals).ravel(), 4), both.shape)
    cells = pd.DataFrame(formatted, table.index, table.columns[:2])
    cells["t value"] = format_numbers(table["t value"].round(3), 4)
    p_values = table["Pr(>|t|)"].to_numpy()
    cells["Pr(>|t|)"] = format_p_values(p_values)
    if (p_values < max(STARS)).any():
        cells[""] = [next((stars for level, stars in STARS.items() if p < level), "   ") for p in p_values]
    return cells


def format_p_values(p: np.ndarray) -> np.ndarray:
    """Small and ordinary p-values each get a format of their own, and the tiniest only a bound."""
    cells = np.empty(len(p), dtype=object)
    tiny = p < EPSILON
    small = ~tiny & (p < 1e-4)
    for group in (small, ~tiny & ~small):
        cells[group] = format_numbers(p[group], 3)
    cells[tiny] = "< 2e-16" if max(map(len, cells[~tiny]), default=0) > 6 else "<2e-16"
    return cells
