"""Errors that come from where a student's code runs, and not from what it says."""

import re
import traceback
from dataclasses import dataclass

# By kind: what happened in grading, and what the student can do about it.
ENVIRONMENT_ERRORS = {
    "package": (
        "`{}` is not among the course's packages, so the lines that need it were skipped.",
        "Do without it in your answers. If it is a file of your own, hand that in too.",
    ),
    "magic": ("The magic `{}` is unknown, so it was skipped.", "Do without it in your answers."),
    "file": (
        "The file “{}” was not found, so the lines that need it were skipped.",
        "Use the data that the set-up cell loads, or put the file beside the notebook and hand it in too.",
    ),
    "input": ("Nobody can answer `input()`{}, so the lines that need it were skipped.", "Type the value in the code."),
    "version": ("The code uses {}, which older library versions allow and this one does not.", "Do without it."),
}
# What works with the oldest versions that the course allows, or in common tutorials, and has since been withdrawn.
WITHDRAWN = {
    r"was removed in|has been removed|no longer (?:supported|works)|was a deprecated alias": "a withdrawn call",
    r"numpy(?:\.linalg)?'.* '(?:trapz|in1d|row_stack|product|cumproduct|alltrue|sometrue|msort|asscalar|linalg)'"
    r"|import name '(?:trapz|in1d|row_stack|product|NaN|Inf|mat|float_)' from 'numpy": "a withdrawn name of numpy's",
    r"only 0-dimensional arrays can be converted": "an array of one element as a number",
    r"'(?:DataFrame|Series)' object has no attribute '(?:applymap|append|iteritems|ravel|view|swapaxes|bool|mad)'"
    r"|(?:fillna|groupby|replace)\(\) got an unexpected keyword argument '(?:method|axis)'": "an old pandas call",
    r"(?:assignment destination|output array) is read-only": "a change in place to the array behind a pandas table",
    r"Invalid value '.*' for dtype": "a value of another type in a pandas column",
    r"matplotlib\.cm'.* '(?:get_cmap|register_cmap)'|'(?:get_cmap|register_cmap)' from 'matplotlib": "`cm.get_cmap`",
    r"unexpected keyword argument '(?:squared|store_cv_values|normalize)'": "a withdrawn argument of scikit-learn's",
}
BY_POSITION = "`series[0]` for `series.iloc[0]` in pandas"
VERSION_CHANGES = {*WITHDRAWN.values(), BY_POSITION}


@dataclass(frozen=True)
class EnvironmentErrorInfo:
    kind: str
    subject: str = ""
    # An import that fails costs nothing until its name is used.
    is_idle: bool = False

    @property
    def sentence(self) -> str:
        return ENVIRONMENT_ERRORS[self.kind][0].format(self.subject)

    @property
    def advice(self) -> str:
        return ENVIRONMENT_ERRORS[self.kind][1]


def environment_error_of(error: BaseException) -> EnvironmentErrorInfo | None:
    """Return the missing package, file or older version that caused this error, or None if it is the code's own."""
    if isinstance(error, ModuleNotFoundError):
        package = (error.name or "helpers").partition(".")[0]
        is_misspelt = package in ("helpers", "numpy", "pandas", "scipy", "matplotlib", "sklearn", "statsmodels")
        return None if is_misspelt else EnvironmentErrorInfo("package", package)
    if isinstance(error, FileNotFoundError):
        return EnvironmentErrorInfo("file", str(error.filename or str(error).removesuffix(" not found.")))
    if isinstance(error, EOFError) and str(error) in ("", "EOF when reading a line"):  # An empty file raises it too.
        return EnvironmentErrorInfo("input")
    if type(error).__name__ == "UsageError" and (magic := re.search(r"`(%+\w+)` not found", str(error))):
        return EnvironmentErrorInfo("magic", magic[1])
    if isinstance(error, KeyError):
        return EnvironmentErrorInfo("version", BY_POSITION) if _is_by_position(error) else None
    if isinstance(error, AttributeError | ImportError | TypeError | ValueError):
        text = str(error)[:500]
        if what := next((what for sign, what in WITHDRAWN.items() if re.search(sign, text)), None):
            named = re.search(r"`(?:np\.)?(\w+)` was|(?:attribute|import name) '(\w+)'", text)
            return EnvironmentErrorInfo("version", f"`{named[1] or named[2]}`" if named else what)
    return None


def _is_by_position(error: KeyError) -> bool:
    """Return whether this comes from `series[0]`, which picked by position before pandas 3."""
    for frame, _ in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_qualname == "Series.__getitem__":
            import pandas as pd

            series, keys = frame.f_locals["self"], pd.Index(pd.Series(frame.f_locals["key"]))
            return bool(keys.dtype.kind in "iu" and series.index.dtype.kind not in "iuf" and keys.max() < len(series))
    return False
