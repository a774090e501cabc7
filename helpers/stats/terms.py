"""Have patsy build the columns for a formula's terms, and give them R's names and order.

In the text that patsy reads, the data's columns are called _0_, _1_, ..., whatever their real names.
"""

import re
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.inputs import as_floats, is_number, listed, numeric_table

ARITHMETIC = {name: getattr(np, name) for name in ("log", "log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos")}
FUNCTIONS = ("I", "factor", "scale", *ARITHMETIC)
CODE = re.compile(r"\b_(\d+)_\b")


class Terms:
    """One side of a formula. The first table it evaluates fixes the levels of factors and the figures of `scale`."""

    def __init__(self, text: str, all_columns: pd.Index, formula: str) -> None:
        import patsy

        self.all_columns, self.formula = all_columns, formula
        try:
            terms = patsy.ModelDesc.from_formula(text).rhs_termlist
        except patsy.PatsyError as error:
            raise self.unreadable(error) from None
        self.terms = sorted(terms, key=lambda term: len(term.factors))  # R puts interactions last
        self.intercept = patsy.INTERCEPT in terms
        self.used = sorted({int(number) for term in terms for number in CODE.findall(term.name())})
        self.columns = all_columns[self.used]
        self.layout: Any = None

    def evaluate(self, table: pd.DataFrame, argument: str) -> pd.DataFrame:
        """The terms' columns for these rows, without the intercept."""
        import patsy

        if not any(term.factors for term in self.terms):
            return pd.DataFrame(index=table.index)
        data = {f"_{j}_": for_patsy(table[self.all_columns[j]], argument) for j in self.used}
        functions = ARITHMETIC | {"factor": factor, "scale": patsy.stateful_transform(Scale)}
        try:
            with np.errstate(all="ignore"):  # the log of 0 is reported below, by column
                matrix = patsy.dmatrix(
                    self.layout or patsy.ModelDesc([], self.terms),
                    data,
                    eval_env=patsy.EvalEnvironment([functions]),
                    NA_action=patsy.NAAction(NA_types=[]),
                )
        except (patsy.PatsyError, SyntaxError) as error:
            raise self.unreadable(error) from None
        self.layout = layout = matrix.design_info
        order = [j for term in self.terms if term.factors for j in range(matrix.shape[1])[layout.slice(term)]]
        names = pd.Index([self.r_name(layout.column_names[j]) for j in order])
        values = np.asarray(matrix)[:, order]
        if (undefined := ~np.isfinite(values).all(axis=0)).any():
            raise ValueError(f"{listed(names[undefined])} is not finite in some rows of {argument}. Drop those rows.")
        return numeric_table(pd.DataFrame(values, table.index, names), argument)

    def real_names(self, text: str) -> str:
        return CODE.sub(lambda match: str(self.all_columns[int(match[1])]), text)

    def r_name(self, name: str) -> str:
        """`_4_[T.virginica]` becomes `Speciesvirginica`, and `I(_0_ ** 2)` becomes `I(x^2)`."""
        name = name.replace(" ** ", "^").replace(" / ", "/")
        name = re.sub(r"\[(?:T\.)?(.*?)\](?=:|$)", lambda match: f"\0{match[1]}", name)
        return self.real_names(name).replace("\0", "")

    def unreadable(self, error: Any) -> ValueError:
        reason = self.real_names(str(getattr(error, "message", error)))
        return ValueError(f"The formula {self.formula!r} cannot be evaluated: {reason}")


def for_patsy(column: pd.Series, argument: str) -> Any:
    """Numbers as floats and text as categories."""
    if column.isna().any():
        raise ValueError(f"{argument} has missing values in column {column.name!r}. Drop those rows with .dropna().")
    if is_number(column.dtype) or column.dtype.kind in "mMc":
        return as_floats(column.to_frame(), argument)[:, 0]
    if isinstance(column.dtype, pd.CategoricalDtype) and argument == "data":
        return column.cat.remove_unused_categories()
    return column.astype(object).to_numpy()


def factor(x: Any) -> Any:
    """R's `factor`: each distinct value is a category. The level 6.0 is called 6."""
    from patsy.builtins import C

    values = np.asarray(x).tolist()
    return C([int(value) if isinstance(value, float) and value.is_integer() else value for value in values])


class Scale:
    """R's `scale`, which remembers the mean and standard deviation for new rows."""

    def memorize_chunk(self, x: np.ndarray) -> None:
        self.mean, self.sd = x.mean(), x.std(ddof=1)

    def memorize_finish(self) -> None:
        """patsy calls this after the last chunk, and there is only one."""

    def transform(self, x: np.ndarray) -> np.ndarray:
        return (x - self.mean) / self.sd
