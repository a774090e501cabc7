"""Build the columns for one side of a formula, by R's rules and with R's names."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.expansion import Expansion, Term, spaced
from helpers.stats.inputs import as_floats, is_number, listed, numeric_table
from helpers.stats.variables import Data, Variable

CODE = re.compile(r"\b_(\d+)_\b")


class Terms:
    """One side of a formula, as it applies to `table`, of which the rows `kept` are fitted.

    `.labels` names each column's term, and `.crossed_factors` holds the labels of the interactions with a factor.
    """

    def __init__(
        self, words: list[str], table: pd.DataFrame, kept: np.ndarray, formula: str, response: list[str] | None = None
    ) -> None:
        self.all_columns, self.formula = table.columns, formula
        with self.explained():
            dot = [code for j in range(table.shape[1]) if (code := f"_{j}_") not in (response or [])]
            expansion, itself = Expansion(words, dot), spaced(response or [])
            self.intercept, self.places = expansion.intercept, expansion.places
            self.terms = [term for term in expansion.terms if term != (itself,)]  # as in R
            if any(itself in term for term in self.terms):
                raise SyntaxError("the response is also part of an interaction")
            codes = dict.fromkeys(code for term in self.terms for code in term)
            self.used = sorted({int(number) for code in codes for number in CODE.findall(code)})
            self.columns = table.columns[self.used]
            data = self.data(table, "data")
            logical = {f"_{j}_" for j in self.used if is_logical(table.iloc[:, j])}
            self.variables = {code: Variable(code, self.r_name(code), data, logical, kept) for code in codes}
            self.with_contrasts = self.choose_contrasts()
            sizes = [len(self.term_columns(term, data, kept)) for term in self.terms]
        labels = [":".join(self.variables[code].name for code in term) for term in self.terms]
        self.labels = [label for label, size in zip(labels, sizes, strict=True) for _ in range(size)]
        self.crossed_factors = {
            label
            for label, term in zip(labels, self.terms, strict=True)
            if len(term) > 1 and any(self.variables[code].levels for code in term)
        }

    def choose_contrasts(self) -> dict[Term, list[str]]:
        """The factors of each term that lose a column; the others get one for each level.

        A factor loses one if the rest of its term lies within an earlier term, or if there is no rest. Without an
        intercept, the first factor keeps all its columns (Chambers and Hastie 1992, chapter 2).
        """
        chosen, needs_intercept = {}, not self.intercept
        for place, term in enumerate(self.terms):
            factors = [code for code in sorted(term, key=self.places.__getitem__) if self.variables[code].levels]
            earlier = [(), *self.terms[:place]] if factors else []
            chosen[term] = [code for code in factors if any({*term} - {code} <= {*other} for other in earlier)]
            if needs_intercept and factors:
                chosen[term], needs_intercept = [code for code in chosen[term] if code != factors[0]], False
        return chosen

    def evaluate(self, table: pd.DataFrame, argument: str) -> pd.DataFrame:
        """The terms' columns for these rows, without the intercept."""
        if not self.terms:
            return pd.DataFrame(index=table.index)
        if (gaps := table[self.columns].isna().any()).any():
            raise ValueError(
                f"{argument} has missing values in column {listed(self.columns[gaps])}. Drop those rows with .dropna()."
            )
        data, rows = self.data(table, argument), np.ones(len(table), dtype=bool)
        with self.explained():
            columns = [column for term in self.terms for column in self.term_columns(term, data, rows)]
        names, values = pd.Index([name for name, _ in columns]), np.column_stack([values for _, values in columns])
        if (undefined := ~np.isfinite(values).all(axis=0)).any():
            raise ValueError(f"{listed(names[undefined])} is not finite in some rows of {argument}. Drop those rows.")
        return numeric_table(pd.DataFrame(values, table.index, names), argument)

    def term_columns(self, term: Term, data: Data, rows: np.ndarray) -> list[tuple[str, np.ndarray]]:
        """Every product of one column from each variable. The formula's earliest variable changes fastest."""
        slowest_first = sorted(term, key=self.places.__getitem__, reverse=True)
        choices = [
            self.variables[code].columns(data, rows, code in self.with_contrasts[term]) for code in slowest_first
        ]
        products = []
        for choice in product(*choices):
            names, values = zip(*(choice[slowest_first.index(code)] for code in term), strict=True)
            with np.errstate(all="ignore"):
                products.append((":".join(names), np.prod(values, axis=0)))
        return products

    def data(self, table: pd.DataFrame, argument: str) -> Data:
        return {f"_{j}_": floats_or_levels(table[self.all_columns[j]], argument) for j in self.used}

    def real_names(self, text: str) -> str:
        return CODE.sub(lambda match: str(self.all_columns[int(match[1])]), text)

    def r_name(self, code: str) -> str:
        """`I(_0_**2)` becomes `I(x^2)`."""
        return self.real_names(code.replace("**", "^"))

    @contextmanager
    def explained(self) -> Iterator[None]:
        try:
            yield
        except (SyntaxError, TypeError, RecursionError) as error:
            reason = self.real_names(str(getattr(error, "msg", error)))
            raise ValueError(f"The formula {self.formula!r} cannot be evaluated: {reason}.") from None


def is_logical(column: pd.Series) -> bool:
    """A gap turns a column of True and False into one of objects, so its values decide."""
    return pd.api.types.infer_dtype(column, skipna=True) == "boolean"


def floats_or_levels(column: pd.Series, argument: str) -> Any:
    if is_logical(column):
        return column.astype("boolean").to_numpy(dtype=float, na_value=np.nan)
    if is_number(column.dtype) or column.dtype.kind in "mMc":
        return as_floats(column.to_frame(), argument)[:, 0]
    return pd.Categorical(column)
