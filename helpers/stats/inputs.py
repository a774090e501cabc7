"""Check what the user passes: tables, numbers and R's names for arguments. A message says what to do instead."""

from collections.abc import Callable, Iterable
from difflib import get_close_matches
from functools import wraps
from inspect import signature
from numbers import Real
from typing import Any, ParamSpec, TypeVar

import numpy as np
import pandas as pd

EPSILON = np.finfo(float).eps
FEW_LEVELS = 10  # text with more values than this is not taken for a factor if it looks like something else
WRITTEN_NUMBER = r"[-+]?(\d[\d., ]*|[.,]\d+)([eE][-+]?\d+)?"
WRITTEN_GAP = r"([-–—.?*]*|n[./]?a\.?|nan|null|missing|#.+[!?])"  # the last is a spreadsheet's error, such as #DIV/0!

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# R's name, with _ for its dots, and ours. It is offered only by the functions that have ours.
SPELLINGS = {
    **dict.fromkeys(["newdata", "newx"], ("new",)),
    **dict.fromkeys(["s", "lam", "lambda", "lambdas"], ("lam", "lambdas")),
    **dict.fromkeys(["object", "mod"], ("fit", "x")),
    **dict.fromkeys(["ncp", "npcs", "n_components"], ("ncomp", "k", "rank")),
    **dict.fromkeys(["maxit", "maxiter"], ("max_rounds",)),
    **dict.fromkeys(["choices", "comps"], ("components", "ncomp")),
    "N": ("n",),
    "scale_unit": ("scale",),
    "tol": ("thresh",),
    "method": ("shrink",),
}
# Any function may give these, so each names the functions of which it is true.
ADVICE = {
    "family": "Only least squares (family='gaussian') is fitted. For classes use scikit-learn's LogisticRegression "
    "or LogisticRegressionCV, for counts its PoissonRegressor, and for R's glm statsmodels' GLM.",
    "type_measure": "The error is always the mean squared error. For others use scikit-learn's cross_val_score.",
    "subset": "Choose the rows first, as in data[data['year'] > 2000].",
    "na_action": "A formula always leaves out incomplete rows. To keep them, fill the gaps first with fill_gaps.",
    "offset": "Subtract the offset from the response, and add it to the predictions.",
    "contrasts": "The first level is the baseline. Choose it with pd.Categorical(column, categories=[...]), "
    "or make your own columns with pd.get_dummies.",
    "singular_ok": "Leave out the columns that repeat others, or use pcr, plsr or glmnet.",
    "weights": "Only lm, glmnet and cv_glmnet take weights.",
    "method": "There is one algorithm, R's default.",
    "center": "Only prcomp takes center. pcr and plsr always centre, and glmnet does unless intercept=False.",
    "segment_type": "Give the folds yourself, as in segments=np.array_split(np.arange(n), 5) for consecutive ones.",
    "length_seg": "Give the number of segments instead.",
    "jackknife": "Refit without each of fit.segments, and compare the coefficients.",
    "estimate": "rmsep() gives CV and adjCV, rmsep(new) the test error, and rmsep(data) the training error.",
    "exclude": "Drop those columns from x, or give them a penalty_factor of np.inf.",
    **dict.fromkeys(
        ["lower_limits", "upper_limits"],
        "For slopes that cannot be negative use scikit-learn's ElasticNet(positive=True).",
    ),
    **dict.fromkeys(["dfmax", "pmax"], "Fit the whole path, and count the slopes with (fit.path != 0).sum(axis=1)."),
    **dict.fromkeys(["relax", "gamma"], "To undo the shrinkage, fit lm to the predictors that the lasso keeps."),
    **dict.fromkeys(["maxit", "type_gaussian"], "glmnet's solution is exact, unless thresh is given."),
    **dict.fromkeys(["parallel", "trace_it", "model", "qr", "retx"], "Leave it out: it does not change the result."),
    "keep": "The folds are in .foldid. For held-out predictions, fit glmnet without each fold in turn.",
    "grouped": "The standard error is taken between folds, or between rows if a fold averages under three rows.",
    "se_fit": "Use interval='confidence', or .get_prediction(new).se_mean of an lm fit.",
    "type": "There is R's default type only. A fit has its coefficients in .coef(), and any scores in .scores. "
    "Folds of another type can be given as segments.",
    "intercept": "coef always gives the intercept first. For lm without one, write - 1 in the formula.",
    "tol": "prcomp takes rank, the number of components to keep. fill_gaps takes max_rounds.",
    **dict.fromkeys(
        ["main", "xlab", "ylab"], "Label the Axes that a plot returns, as in ax.set(title=..., xlabel=...)."
    ),
}
# What R does by default is done here too, so it may be asked for.
ALWAYS = {"family": "gaussian", "type_measure": "mse"}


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
    # With the wrong separator, each line of a file is one text, or is cut at its decimal commas into an index.
    if table.shape[1] == 1 and not (is_number(table.dtypes.iloc[0]) and is_number(table.index.dtype)):
        name = str(table.columns[0])
        if separator := next((mark for mark in ";\t" if mark in name), None):
            raise ValueError(
                f"{argument} has one column, called {name!r}. Read its file with pd.read_csv(..., sep={separator!r}), "
                'and add decimal="," if its numbers have decimal commas.'
            )
    return table


def is_number(dtype: Any) -> bool:
    return dtype.kind in "biuf"


def misread_numbers(column: pd.Series) -> str | None:
    """If a text column seems to hold numbers, say why they were read as text and how to read them."""
    texts = column.dropna().astype(str)
    numeric = texts.str.strip().str.fullmatch(WRITTEN_NUMBER)
    numbers, others = texts[numeric], texts[~numeric]
    mostly = numbers.nunique() > FEW_LEVELS and len(numbers) > len(others)
    if numbers.empty or not (mostly or others.str.strip().str.fullmatch(WRITTEN_GAP, case=False).all()):
        return None
    if len(commas := numbers[numbers.str.contains(",")]):
        return (
            f"Column {column.name!r} has numbers with commas, such as {commas.iloc[0]!r}, which were read as text. "
            'Read its file with pd.read_csv(..., decimal=","), or with thousands="," if the commas part thousands.'
        )
    if len(others):
        return (
            f"Column {column.name!r} has numbers, but also {listed(others.unique())}, so it was read as text. "
            f"Correct that, or if it marks a gap, read the file with pd.read_csv(..., na_values=[{others.iloc[0]!r}])."
        )
    return None


def as_floats(table: pd.DataFrame, argument: str) -> np.ndarray:
    """The values of a table of numeric columns, with NaN where one is missing."""
    if not all(map(is_number, set(table.dtypes))):
        table = table.infer_objects()
        if text := [name for name, dtype in table.dtypes.items() if not is_number(dtype)]:
            if cause := next(filter(None, (misread_numbers(table[name]) for name in text)), None):
                raise ValueError(cause)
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
    elif isinstance(new, pd.Series) and (new.name not in columns or columns.isin(new.index).all() and len(columns) > 1):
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


def checked_level(level: Any, argument: str = "level") -> float:
    if not (isinstance(level, Real) and 0 < float(level) < 1):
        raise ValueError(f"{argument} must be a share between 0 and 1, such as 0.95, not {level!r}.")
    return float(level)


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


def explains_r_arguments(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Give a function a helpful TypeError for a keyword that it does not have."""
    known = [name for name in signature(function).parameters if name != "self"]

    @wraps(function)
    def checked(*args: Any, **keywords: Any) -> Result:
        for given in [name for name in keywords if name not in known]:
            name, value = given.replace(".", "_").rstrip("_"), keywords.pop(given)
            if not (isinstance(value, str) and ALWAYS.get(name) == value):
                raise TypeError(f"{function.__name__} has no argument {given!r}. {advice(name, known)}")
        return function(*args, **keywords)

    return checked


def advice(name: str, known: list[str]) -> str:
    if ours := [spelling for spelling in (name, *SPELLINGS.get(name, ())) if spelling in known]:
        return f"Here it is called {ours[0]}."
    if name in ADVICE:
        return ADVICE[name]
    close = get_close_matches(name, known, n=1)
    return f"Did you mean {close[0]}?" if close else f"Its arguments are: {', '.join(known) or 'none'}."
