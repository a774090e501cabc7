"""Turn what the user passes into tables of finite numbers, or say which column is wrong and what to do."""

from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

EPSILON = np.finfo(float).eps


def listed(names: Iterable[Any], most: int = 5) -> str:
    """The first few names, for a message."""
    quoted = [repr(str(name)) for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most} more" if len(quoted) > most else "")


def as_table(x: Any, argument: str) -> pd.DataFrame:
    """`x` as a data frame. An array's columns are called V1, V2, ..., as in R."""
    if isinstance(x, pd.DataFrame | pd.Series | dict):
        table = pd.DataFrame(x)
    elif np.ndim(x) in (1, 2):
        table = pd.DataFrame(x, copy=False).infer_objects()
        table.columns = pd.Index([f"V{j + 1}" for j in range(table.shape[1])])
    else:
        raise ValueError(f"{argument} must be a data frame or a 2-D array, with a row for each observation.")
    if table.empty:
        raise ValueError(f"{argument} is empty: it has {len(table)} rows and {table.shape[1]} columns.")
    if table.columns.has_duplicates:
        twice = table.columns[table.columns.duplicated()].unique()
        raise ValueError(f"{argument} has more than one column called {listed(twice)}. Rename or drop the copies.")
    return table


def is_number(dtype: Any) -> bool:
    return dtype.kind in "biuf"


def refuse_misread_file(table: pd.DataFrame, argument: str) -> None:
    """Raise ValueError for text that is numbers with decimal commas, or the whole rows of a file with semicolons."""
    for name, column in table.select_dtypes(include=["object", "string"]).items():
        texts = column.dropna().astype(str).str.strip()
        if ";" in str(name) and table.shape[1] == 1:
            raise ValueError(
                f"{argument} has one column, called {listed([name])}. "
                'Read its file with pd.read_csv(..., sep=";", decimal=",").'
            )
        if texts.str.contains(",").any() and texts.str.fullmatch(r"[-+]?\d[\d. ]*(,\d+)?([eE][-+]?\d+)?").all():
            raise ValueError(
                f"{argument} has numbers with commas in column {listed([name])}, such as "
                f"{texts[texts.str.contains(',')].iloc[0]!r}, which were read as text. Read its file with "
                'pd.read_csv(..., decimal=","), or with thousands="," if the commas part thousands.'
            )


def as_floats(table: pd.DataFrame, argument: str) -> np.ndarray:
    """The values of a table of numeric columns, with NaN where one is missing."""
    if not all(map(is_number, set(table.dtypes))):
        table = table.infer_objects()
        refuse_misread_file(table, argument)
        if text := [name for name, dtype in table.dtypes.items() if not is_number(dtype)]:
            raise ValueError(
                f"{argument} is not numeric in column {listed(text)}. Leave it out with "
                f".drop(columns={text[0]!r}), or convert it with pd.to_numeric or pd.get_dummies."
            )
    return table.astype(float).to_numpy()


def numeric_table(x: Any, argument: str = "x") -> pd.DataFrame:
    """`x` as a data frame of finite floats."""
    table = as_table(x, argument)
    values = as_floats(table, argument)
    if not np.isfinite(values).all():
        if (missing := np.isnan(values).any(axis=0)).any():
            raise ValueError(
                f"{argument} has missing values in column {listed(table.columns[missing])}. "
                "Drop those rows with .dropna(), or fill them in with .fillna() or helpers.fill_gaps."
            )
        infinite = table.columns[np.isinf(values).any(axis=0)]
        raise ValueError(f"{argument} has infinite values in column {listed(infinite)}. Correct or drop those rows.")
    return pd.DataFrame(values, table.index, table.columns, copy=False)


def new_rows(new: Any, columns: pd.Index) -> pd.DataFrame:
    """New observations with the given columns: found by name if they have names, otherwise by position."""
    if isinstance(new, dict) and all(np.ndim(value) == 0 for value in new.values()):
        new = pd.DataFrame([new])
    elif isinstance(new, pd.Series) and new.name not in columns:
        new = new.to_frame().T.infer_objects()
    if isinstance(new, pd.DataFrame | pd.Series | dict):
        table = as_table(new, "new")
        if columns.isin(table.columns).all():
            return table[columns]
        if list(columns) != [f"V{j + 1}" for j in range(len(columns))]:
            absent = columns.difference(table.columns, sort=False)
            raise ValueError(f"new has no column {listed(absent)}. Give it every column that the fit was made with.")
    else:
        table = as_table([new] if np.ndim(new) == 1 and len(columns) > 1 else new, "new")
    if table.shape[1] != len(columns):
        raise ValueError(f"new has {table.shape[1]} columns, but the fit needs {len(columns)}: {listed(columns)}.")
    return table.set_axis(columns, axis="columns")


def row_weights(given: Any, rows: pd.Index, gaps: bool = False) -> pd.Series:
    """A weight of at least 0 for each row. With `gaps`, some may be missing."""
    if np.shape(given) != (len(rows),):
        raise ValueError(f"weights must hold one number for each of the {len(rows)} rows.")
    if isinstance(given, pd.Series) and not given.index.equals(rows) and set(given.index) == set(rows):
        raise ValueError("weights has the data's row labels in another order. Line them up with .loc[data.index].")
    weights = as_floats(pd.Series(given).to_frame("weights"), "weights")[:, 0]
    present = weights[~np.isnan(weights)] if gaps else weights
    if not (np.isfinite(present) & (present >= 0)).all() or not present.any():
        raise ValueError("Every weight must be a finite number of at least 0, and some must be above 0.")
    return pd.Series(weights, rows, name="weights")


def whole_number(value: Any, argument: str, low: int, high: int, why: str = "") -> int:
    """`value` as an int, which must lie between `low` and `high`."""
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high or float(value) % 1:
        raise ValueError(f"{argument} must be a whole number from {low} to {high}{why}, not {value!r}.")
    return int(float(value))


def true_or_false(value: Any, argument: str) -> bool:
    if not isinstance(value, bool | np.bool_):
        raise ValueError(f"{argument} must be True or False, not {value!r}.")
    return bool(value)


def require_rows(n: int, least: int) -> None:
    if n < least:
        raise ValueError(f"At least {least} complete rows are needed, but the data have {n}. Are rows observations?")


def is_constant(x: np.ndarray) -> np.ndarray:
    """Which columns differ by no more than rounding error. A computed variance need not be exactly 0 for them."""
    highest, lowest = x.max(axis=0), x.min(axis=0)
    return highest - lowest <= 2 * EPSILON * np.abs(highest)


def require_variation(x: np.ndarray, columns: pd.Index, where: str = "") -> None:
    if (constant := is_constant(x)).any():
        raise ValueError(
            f"Column {listed(columns[constant])} is constant{where}, so it cannot be scaled to unit variance. "
            "Leave it out, or use scale=False."
        )
