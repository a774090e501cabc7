"""Public examples as JSON: arguments, results and plot features, with the same digits on every machine."""

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from helpers.checks.figures import features
from helpers.checks.numbers import rounded

# How a released notebook spells these names.
STORED_AS = {"Requirement": "Must", "feature": "sight", "features": "sights"}


def for_results(numbers: np.ndarray) -> np.ndarray:
    """Round to nine digits of each column's largest entry, since each column has its own units."""
    if numbers.ndim == 2 and numbers.size:
        return np.column_stack([for_results(column) for column in numbers.T])
    return rounded(numbers, 9, np.abs(numbers[np.isfinite(numbers)]).max(initial=0))


def for_figures(numbers: np.ndarray) -> np.ndarray:
    """Round each number to five significant digits, which is more than a figure shows."""
    # The first rounding removes the last bits, which would otherwise decide a tie in the second.
    return np.reshape([float(f"{round(float(each), 9):.5g}") + 0.0 for each in numbers.flat], numbers.shape)


def store(value: Any, rounding: Callable[[np.ndarray], np.ndarray] = for_results) -> Any:
    """Return numbers, text, arrays, tables, plot features and containers of them as JSON data.

    Raises TypeError for anything else.
    """

    def stored(item: Any) -> Any:
        return store(item, rounding)

    if isinstance(value, list | tuple):
        return [stored(each) for each in value]
    if isinstance(value, dict):
        return {"dict": stored([*value.items()])}
    if is_dataclass(value):
        given = {f.name: held for f in fields(value) if (held := getattr(value, f.name)) is not f.default}
        kind = type(value).__name__
        return {"a": STORED_AS.get(kind, kind)} | {STORED_AS.get(key, key): stored(held) for key, held in given.items()}
    if hasattr(value, "columns"):
        return {"table": stored({name: value[name].to_numpy() for name in value}), "index": stored([*value.index])}
    if hasattr(value, "iloc"):
        return {"series": stored(value.to_numpy()), "index": stored([*value.index]), "name": stored(value.name)}
    if isinstance(value, np.ndarray):
        return {"array": rounding(value).tolist() if value.dtype.kind == "f" else stored(value.tolist())}
    if isinstance(value, float | np.floating):
        return float(rounding(np.asarray(value, float)))
    if isinstance(value, np.integer | np.bool_):
        return value.item()
    if value is None or isinstance(value, int | str):
        return value
    raise TypeError(f"A {type(value).__name__} cannot be part of a public example.")


def restore(stored: Any) -> Any:
    """Return the value that `store` was given, as it was rounded, and with lists for tuples."""
    if isinstance(stored, list):
        return [restore(each) for each in stored]
    if not isinstance(stored, dict):
        return stored
    held = {key: restore(each) for key, each in stored.items() if key != "array"}
    match stored:
        case {"array": entries}:
            return np.array(entries)
        case {"dict": _}:
            return dict(held["dict"])
        case {"a": str(kind)}:
            names = {spelling: name for name, spelling in STORED_AS.items()}
            given = {names.get(key, key): each for key, each in held.items() if key != "a"}
            return getattr(features, names.get(kind, kind))(**given)
        case {"index": index}:
            import pandas as pd

            if "table" in held:
                return pd.DataFrame(held["table"], index=index)
            return pd.Series(held["series"], index=index, name=held["name"])
    return held
