"""Arguments and results as JSON, with the same digits on every machine."""

from typing import Any

import numpy as np

from helpers.checks.outcomes import rounded

DIGITS = 9


def store(value: Any) -> Any:
    """Raises TypeError for anything but numbers, text, arrays, tables and containers of them."""
    if isinstance(value, list | tuple):
        return [store(each) for each in value]
    if isinstance(value, dict):
        return {"dict": store([*value.items()])}
    if hasattr(value, "columns"):
        return {"table": store({name: value[name].to_numpy() for name in value}), "index": store([*value.index])}
    if hasattr(value, "iloc"):
        return {"series": store(value.to_numpy()), "index": store([*value.index]), "name": store(value.name)}
    if isinstance(value, np.ndarray):
        return {"array": _digits(value).tolist() if value.dtype.kind == "f" else store(value.tolist())}
    if isinstance(value, float | np.floating):
        return float(_digits(np.asarray(value, float)))
    if isinstance(value, np.integer | np.bool_):
        return value.item()
    if value is None or isinstance(value, int | str):
        return value
    raise TypeError(f"A {type(value).__name__} cannot be part of a public example.")


def _digits(numbers: np.ndarray) -> np.ndarray:
    """Each column has its own units, and so its own last digit."""
    if numbers.ndim == 2 and numbers.size:
        return np.column_stack([_digits(column) for column in numbers.T])
    return rounded(numbers, DIGITS, np.abs(numbers[np.isfinite(numbers)]).max(initial=0))


def restore(stored: Any) -> Any:
    if isinstance(stored, list):
        return [restore(each) for each in stored]
    if not isinstance(stored, dict):
        return stored
    if "array" in stored:
        return np.array(stored["array"])
    if "dict" in stored:
        return dict(restore(stored["dict"]))
    import pandas as pd

    if "table" in stored:
        return pd.DataFrame(restore(stored["table"]), index=stored["index"])
    return pd.Series(restore(stored["series"]), index=stored["index"], name=stored["name"])
