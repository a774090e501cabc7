"""Python values as JSON trees and back. Decoding builds only the types named here, within fixed bounds."""

import base64
import math
import numbers
import re
from collections import deque, namedtuple
from collections.abc import Callable, Mapping, MappingView, Set
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np
import pandas as pd

from helpers.checks.figures.reading import describe, is_drawing
from helpers.course.sandbox.wire import Garbled

DEEPEST = 30
MOST_ITEMS = 250_000
RAW_DTYPE = re.compile(r"[<>|]([biufc]\d{1,2}|[US]\d{1,5}|[mM]8\[\w{1,2}\])")
PANDAS_DTYPE = re.compile(r"U?Int(8|16|32|64)|Float(32|64)|boolean|category|string|str")
CONSTANTS = {"...": ..., "NA": pd.NA, "NaT": pd.NaT}


class TooLarge(Exception):
    """A value is larger or more deeply nested than an answer may be."""


class Opaque:
    """Stands for an object that is not plain data: it has that object's type name and `repr`, and nothing else."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __repr__(self) -> str:
        return self._text


class CodecBudget:
    def __init__(self, most_bytes: float) -> None:
        self.items, self.bytes = MOST_ITEMS, most_bytes

    def spend(self, depth: int, items: int = 1, size: int = 0) -> None:
        self.items -= items
        self.bytes -= size
        if depth > DEEPEST or self.items < 0 or self.bytes < 0:
            raise TooLarge


def encode(value: Any, most_bytes: float = math.inf) -> Any:
    """Return a value as JSON data. Raises TooLarge past the limits."""
    return Encoder(most_bytes).tree(value, 0)


def decode(tree: Any, most_bytes: float = math.inf) -> Any:
    """Return the value that `encode` was given. Raises Garbled for any other data, or past the limits."""
    try:
        return Decoder(most_bytes).value(tree, 0)
    except Exception as error:
        raise Garbled("it is not plain data within the limits") from error


class Encoder(CodecBudget):
    """A scalar stands for itself; anything else is a list that starts with its kind."""

    def tree(self, value: Any, depth: int) -> Any:
        self.spend(depth, size=len(value) if isinstance(value, str | bytes) else 0)
        if isinstance(value, int) and value.bit_length() > 10_000:
            raise TooLarge
        if value is None or type(value) in (bool, int, float, str):
            return value
        if is_drawing(value):
            return self.tree(describe(value), depth)
        return self._labelled(value, depth + 1) or self._container(value, depth + 1) or self._scalar(value)

    def _all(self, values: Any, depth: int) -> list[Any]:
        return [self.tree(value, depth) for value in values]

    def _labelled(self, value: Any, depth: int) -> list[Any] | None:
        match value:
            case pd.DataFrame():
                columns = [self._column(column, depth) for _, column in value.items()]
                return ["frame", columns, *self._all((value.index, value.columns), depth)]
            case pd.Series():
                return ["series", self._column(value, depth), *self._all((value.index, value.name), depth)]
            case pd.MultiIndex():
                return ["levels", *self._all((list(value), list(value.names)), depth)]
            case pd.Index():
                return ["index", self._column(value, depth), self.tree(value.name, depth)]
            case np.matrix():
                return ["matrix", self._array(np.asarray(value), depth)]
            case np.generic() if RAW_DTYPE.fullmatch(value.dtype.str):
                return ["scalar", self._array(np.asarray(value), depth)]
            case np.ndarray() | pd.api.extensions.ExtensionArray():
                return self._array(np.asarray(value), depth)
        return None

    def _column(self, column: Any, depth: int) -> list[Any]:
        if PANDAS_DTYPE.fullmatch(str(column.dtype)):
            return ["column", str(column.dtype), self._all(column, depth)]
        return self._array(column.to_numpy(), depth)

    def _array(self, array: np.ndarray, depth: int) -> list[Any]:
        if not RAW_DTYPE.fullmatch(array.dtype.str):
            self.spend(depth, size=array.size)
            return ["objects", array.shape, self._all(array.ravel().tolist(), depth)]
        self.spend(depth, size=_extent(array.shape) * array.itemsize)
        # The layout decides the order of sums, and so the last bits of a result.
        order = "F" if array.flags.f_contiguous and not array.flags.c_contiguous else "C"
        data = (array.T if order == "F" else array).tobytes()
        return ["array", array.dtype.str, array.shape, order, base64.b64encode(data).decode()]

    def _container(self, value: Any, depth: int) -> list[Any] | None:
        match value:
            case tuple() if hasattr(value, "_fields") and len(value) <= 100:
                return ["named", type(value).__name__, value._fields, self._all(value, depth)]
            case tuple():
                return ["tuple", self._all(value, depth)]
            case range():
                self.spend(depth, items=len(value[: MOST_ITEMS + 1]))
                return ["range", value.start, value.stop, value.step]
            case list() | deque() | MappingView():
                return ["list", self._all(value, depth)]
            case Set():
                return ["frozenset" if isinstance(value, frozenset) else "set", self._all(value, depth)]
            case Mapping():
                return ["dict", self._all(value.keys(), depth), self._all(value.values(), depth)]
        return None

    def _scalar(self, value: Any) -> Any:
        for name, constant in CONSTANTS.items():
            if value is constant:
                return ["constant", name]
        match value:
            case Fraction():
                return ["fraction", *self._all(value.as_integer_ratio(), 0)]
            case numbers.Integral():
                return int(value)
            case numbers.Real() | Decimal():
                return float(value)
            case complex():
                return ["complex", value.real, value.imag]
            case str():
                return str(value)
            case bytes():
                return ["bytes", base64.b64encode(value).decode()]
        return ["opaque", type(value).__name__[:80], re.sub(r" at 0x\w+", "", repr(value)[:200])]


class Decoder(CodecBudget):
    def value(self, tree: Any, depth: int) -> Any:
        self.spend(depth)
        if tree is None or type(tree) in (bool, int, float, str):
            return tree

        def one(branch: Any) -> Any:
            return self.value(branch, depth + 1)

        match tree:
            case [("list" | "tuple" | "set" | "frozenset") as kind, list(items)]:
                build: dict[str, Callable] = {"list": list, "tuple": tuple, "set": set, "frozenset": frozenset}
                return build[kind](map(one, items))
            case ["dict", list(keys), list(values)]:
                return dict(zip(map(one, keys), map(one, values), strict=True))
            case ["named", str(name), list(names), list(items)] if len(names) <= 100:
                self.spend(depth, items=100)
                return namedtuple(identifier(name), [str(each)[:80] for each in names], rename=True)(*map(one, items))
            case ["range", int(start), int(stop), int(step)]:
                self.spend(depth, items=len(range(start, stop, step)))
                return range(start, stop, step)
            case ["constant", str(name)]:
                return CONSTANTS[name]
            case ["fraction", int(numerator), int(denominator)]:
                return Fraction(numerator, denominator)
            case ["complex", float(real), float(imaginary)]:
                return complex(real, imaginary)
            case ["bytes", str(data)]:
                return base64.b64decode(data)
            case ["opaque", str(name), str(text)]:
                self.spend(depth, items=10)
                return type(identifier(name), (Opaque,), {})(text[:200])
        self.spend(depth, items=10)
        return self._labelled(tree, one)

    def _labelled(self, tree: Any, one: Callable[[Any], Any]) -> Any:
        match tree:
            case ["array", str(dtype), list(shape), ("C" | "F") as order, str(data)] if RAW_DTYPE.fullmatch(dtype):
                self.spend(0, size=_extent(shape) * np.dtype(dtype).itemsize)
                return np.frombuffer(bytearray(base64.b64decode(data)), dtype).reshape(shape, order=order)
            case ["objects", list(shape), list(items)]:
                self.spend(0, items=_extent(shape) - len(items))
                return np.fromiter(map(one, items), object, len(items)).reshape(shape)
            case ["scalar", ["array", _, [], *_] as array]:
                return one(array)[()]
            case ["matrix", ["array" | "objects", *_] as array]:
                return one(array).view(np.matrix)
            case ["column", str(dtype), list(items)] if PANDAS_DTYPE.fullmatch(dtype):
                return pd.Series([one(item) for item in items], dtype=dtype).array
            case ["index", ["array" | "objects" | "column", *_] as values, name]:
                return pd.Index(_as_sent(one(values)), name=one(name))
            case ["levels", ["list", _] as labels, ["list", _] as names]:
                return pd.MultiIndex.from_tuples(one(labels), names=one(names))
            case ["series", ["array" | "objects" | "column", *_] as values, ["index" | "levels", *_] as index, name]:
                return pd.Series(_as_sent(one(values)).set_axis(one(index)), name=one(name))
            case ["frame", list(columns), ["index" | "levels", *_] as index, ["index" | "levels", *_] as names]:
                rows, arrays = one(index), [one(column) for column in columns]
                # pandas would repeat a scalar down every row, and so make much of little.
                if any(getattr(array, "shape", None) != rows.shape for array in arrays):
                    raise ValueError("a column does not fit")
                frame = pd.DataFrame(dict(enumerate(map(_as_sent, arrays))), index=range(len(rows)))
                return frame.set_axis(rows).set_axis(one(names), axis=1)
        raise ValueError("an unknown kind")


def _as_sent(column: Any) -> pd.Series:
    """Return a Series of the column's own dtype. Otherwise pandas would turn objects into text."""
    return pd.Series(column, dtype=column.dtype)


def _extent(shape: Any) -> int:
    """Count an array's entries, with 1 for an empty axis: a billion empty rows are slow to loop over too."""
    if len(shape) > DEEPEST or not all(type(length) is int and length >= 0 for length in shape):
        raise ValueError("not a shape")
    return math.prod(max(1, length) for length in shape)


def identifier(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z_]\w{0,79}", name, re.ASCII) else "Object"
