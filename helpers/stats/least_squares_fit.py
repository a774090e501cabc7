"""The result of `lm`: statsmodels' fit, printed as R prints it. It is apart because statsmodels is slow to load."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import t as student_t
from statsmodels.regression.linear_model import RegressionResults, RegressionResultsWrapper

from helpers.stats.algebra import triangle
from helpers.stats.formula import Design
from helpers.stats.inputs import EPSILON, checked_level, explains_r_arguments, row_weights
from helpers.stats.printing import Matrix, Printed, PrintedBlock, Vector, format_number, format_numbers, rounded_alike

STARS = {0.001: "***", 0.01: "** ", 0.05: "*  ", 0.1: ".  "}
LEGEND = "---\nSignif. codes:  0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"


def model_matrix(design: Design, x: pd.DataFrame) -> pd.DataFrame:
    ones = pd.DataFrame({"(Intercept)": 1.0}, x.index)
    return pd.concat([ones, x], axis="columns") if design.intercept else x


class LinearFit(Printed, RegressionResultsWrapper):
    """Everything that statsmodels' fit has, with R's `coef`, `predict` and `summary`."""

    def __init__(self, results: RegressionResults, design: Design) -> None:
        super().__init__(results)
        self._design = design

    @property
    def design(self) -> Design:
        return self._design

    @explains_r_arguments
    def coef(self) -> pd.Series:
        """The coefficients, intercept first: the same as `.params`."""
        return self.params

    @explains_r_arguments
    def predict(self, new: Any = None, interval: str | None = None, level: float = 0.95, weights: Any = None) -> Any:
        """Predict the response.

        Args:
            new: New rows, with the predictors' columns. Without it, the result is the fitted values.
            interval: "confidence" for an interval of the mean response, or "prediction" for one new observation's.
            level: The probability that the interval holds it.
            weights: For a prediction interval, the new rows' weights: a number, or one for each row.

        Returns:
            A Series, or with `interval` a table with the columns fit, lwr and upr.

        >>> from helpers import datasets, lm
        >>> fit = lm("Employed ~ GNP", datasets.load_longley())
        >>> fit.predict({"GNP": 400}, interval="prediction").round(1)
            fit   lwr   upr
        0  65.7  64.3  67.2
        """
        matrix = self._matrix(new)
        fitted = (matrix @ self.params).rename(self.design.y.name)
        if interval in (None, "none"):
            return fitted
        if interval not in ("confidence", "prediction"):
            raise ValueError(f'interval must be None, "confidence" or "prediction", not {interval!r}.')
        level = checked_level(level)
        self._require_spare_rows()
        # A prediction is a weighted sum of the responses, so its variance is σ² times the sum of the squared weights.
        variance = ((matrix @ triangle(self.model.pinv_wexog.T).T) ** 2).sum(axis="columns")
        if interval == "prediction":
            variance += 1 / self._weights_of(matrix.index, weights, are_new=new is not None)
        margin = student_t.ppf((1 + level) / 2, self.df_resid) * np.sqrt(self.scale * variance)
        return pd.DataFrame({"fit": fitted, "lwr": fitted - margin, "upr": fitted + margin})

    def get_prediction(self, exog: Any = None, *args: Any, **options: Any) -> Any:
        """statsmodels' predictions with standard errors. Named columns go through the formula, as in `predict`."""
        named = isinstance(exog, pd.DataFrame | dict)
        return self._results.get_prediction(self._matrix(exog) if named else exog, *args, **options)

    def AIC(self, k: float = 2) -> float:
        """R's `AIC`, which counts σ as a parameter. statsmodels' `.aic` does not, so it is 2 lower."""
        return float(-2 * self.llf + k * (len(self.params) + 1))

    def BIC(self) -> float:
        """R's `BIC`, which counts σ as a parameter. statsmodels' `.bic` does not, so it is log(n) lower."""
        return self.AIC(k=np.log(self.nobs))

    def summary(self) -> "LinearSummary":
        """R's summary; its numbers are in `.coefficients`, `.sigma`, `.r_squared` and `.adj_r_squared`."""
        self._require_spare_rows()
        columns = {"Estimate": self.params, "Std. Error": self.bse, "t value": self.tvalues, "Pr(>|t|)": self.pvalues}
        return LinearSummary(pd.DataFrame(columns), np.sqrt(self.scale), self.rsquared, self.rsquared_adj, self)

    def _matrix(self, new: Any) -> pd.DataFrame:
        return model_matrix(self.design, self.design.x if new is None else self.design.rows(new))[self.params.index]

    def _require_spare_rows(self) -> None:
        if not self.df_resid:
            raise ValueError("The fit has as many coefficients as rows, so it has no standard errors. Use fewer terms.")

    def _weights_of(self, rows: pd.Index, given: Any, are_new: bool) -> Any:
        if given is not None:
            return row_weights(given if np.ndim(given) else np.full(len(rows), given), rows)
        if self.design.weights is None:
            return 1
        if are_new:
            warnings.warn(
                "The fit is weighted, and each new row is taken to have weight 1. Give weights.", stacklevel=4
            )
            return 1
        return self.design.weights

    def _call(self) -> str:
        return f"\nCall:\nlm(formula = {self.design.formula})\n"

    def _blocks(self) -> list[PrintedBlock]:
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

    def _blocks(self) -> list[PrintedBlock]:
        cells = coefficient_cells(self.coefficients)
        legend = [LEGEND] if "" in cells else []
        fit, weights = self.fit, self.fit.design.weights
        heading, residuals = "Residuals:", fit.resid
        if weights is not None:
            heading = "Weighted " * (weights.nunique() > 1) + heading
            residuals = (fit.design.y - fit.predict()) * np.sqrt(weights)
        spread = residual_cells(residuals, fit.df_resid)
        return [fit._call(), heading, spread, "\nCoefficients:", Matrix(cells), *legend, self._footer()]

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
