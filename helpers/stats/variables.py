"""One variable of a formula, such as `x`, `log(x)`, `factor(g)` or `poly(x, 2)`, and the columns that stand for it.

In a variable's code the data's columns are called _0_, _1_, ..., whatever their real names.
"""

import ast
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.inputs import listed, true_or_false, whole_number
from helpers.stats.polynomials import Polynomials

ARITHMETIC = {name: getattr(np, name) for name in ("log2", "log10", "log1p", "exp", "sqrt", "abs", "sin", "cos")}
FUNCTIONS = ("I", "factor", "as.factor", "ordered", "scale", "poly", "log", *ARITHMETIC)
CONSTANTS = {"TRUE": np.True_, "FALSE": np.False_}
OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
    ast.Eq: np.equal,
    ast.NotEq: np.not_equal,
}
MOST_DEGREES = 50

Data = dict[str, Any]  # by code: floats with NaN for a gap, or a pd.Categorical


class Variable:
    """The rows that it is made with fix its levels, and the figures of `scale` and `poly`.

    As in R, those figures come from every row that has a value, and the levels only from the rows that are `kept`.
    """

    def __init__(self, code: str, name: str, data: Data, logical_columns: set[str], kept: np.ndarray) -> None:
        self.code, self.name = code, name
        self.learnt: dict[int, Any] = {}  # by the place of the call in the code
        self.levels: list[Any] = []
        self.level_names: list[str] = []
        self.ordered = False
        values, inner = self.values(data)[kept], self.tree()
        while isinstance(inner, ast.Call) and ast.unparse(inner.func) in ("I", "factor"):
            inner = inner.args[0]
        self.logical_column = isinstance(inner, ast.Name) and inner.id in logical_columns and "factor" not in code
        if self.logical_column or isinstance(inner, ast.Compare):
            self.levels, self.level_names = [0, 1], ["FALSE", "TRUE"] if self.logical_column else ["False", "True"]
        elif isinstance(values, pd.Categorical):
            self.levels, self.ordered = list(values.remove_unused_categories().categories), bool(values.ordered)
            self.level_names = [str(level) for level in self.levels]

    def columns(self, data: Data, kept: np.ndarray, contrasts: bool) -> list[tuple[str, np.ndarray]]:
        """Named columns. A factor has one for each level, or with `contrasts` one fewer."""
        values = self.values(data)[kept]
        if self.levels:
            suffixes, coding = self.coding(contrasts)
            positions = pd.Index(self.levels, dtype=object).get_indexer(np.asarray(values, dtype=object))
            if (positions < 0).any():
                unknown = listed(pd.unique(np.asarray(values)[positions < 0]))
                raise ValueError(f"{self.name} has the level {unknown}, but the fit knows {listed(self.level_names)}.")
            matrix = coding[positions]
        else:
            matrix = numbers(values).reshape(len(values), -1)
            suffixes = [str(j + 1) for j in range(matrix.shape[1])] if matrix.shape[1] > 1 else [""]
        return [(self.name + suffix, column) for suffix, column in zip(suffixes, matrix.T, strict=True)]

    def coding(self, contrasts: bool) -> tuple[list[str], np.ndarray]:
        """What follows the name in each column's label, and the columns' values at each level."""
        count = len(self.levels)
        if count < 2:
            raise ValueError(f"{self.name} is {self.level_names[0]!r} in every complete row. Leave it out.")
        if not contrasts:
            return self.level_names, np.eye(count)
        if self.ordered:
            steps = np.arange(count, dtype=float)
            suffixes = [".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, count))]
            return suffixes[: count - 1], Polynomials(steps, count - 1).at(steps)
        return [""] if self.logical_column else self.level_names[1:], np.eye(count)[:, 1:]

    def tree(self) -> ast.expr:
        return ast.parse(self.code.replace("as.factor", "factor"), mode="eval").body

    def values(self, data: Data) -> Any:
        with np.errstate(all="ignore"):  # the log of 0 is reported later, by column
            values = self.compute(self.tree(), data)
        if not np.ndim(values):
            raise TypeError("a term must use a column")
        return values

    def compute(self, node: ast.expr, data: Data) -> Any:
        match node:
            case ast.Constant(value=int() | float() as number):
                return float(number)
            case ast.Name(id=name) if name in data or name in CONSTANTS:
                return data.get(name, CONSTANTS.get(name))
            case ast.UnaryOp(op, operand):
                return OPERATORS[type(op)](numbers(self.compute(operand, data)))
            case ast.BinOp(left, op, right):
                return OPERATORS[type(op)](*(numbers(self.compute(side, data)).T for side in (left, right))).T
            case ast.Compare(left, [comparison], [right]):
                a, b = (np.asarray(self.compute(side, data)) for side in (left, right))
                return np.where(pd.isna(a) | pd.isna(b), np.nan, OPERATORS[type(comparison)](a, b))
            case ast.Call(ast.Name(id=name), [_, *_], keywords) if name in FUNCTIONS:
                arguments = [self.compute(argument, data) for argument in node.args]
                options = {str(keyword.arg): self.compute(keyword.value, data) for keyword in keywords}
                if name in ("scale", "poly"):
                    if node.col_offset not in self.learnt:
                        learn: Callable[..., Any] = scale if name == "scale" else poly
                        self.learnt[node.col_offset] = learn(*arguments, **options)
                    return self.learnt[node.col_offset].at(numbers(arguments[0]))
                if name in ARITHMETIC and len(arguments) == 1 and not options:
                    return ARITHMETIC[name](numbers(arguments[0]))
                if name in PLAIN_CALLS:
                    return PLAIN_CALLS[name](*arguments, **options)
        raise TypeError(f"{ast.unparse(node)} is not understood")


def numbers(values: Any) -> np.ndarray:
    if isinstance(values, pd.Categorical):
        raise TypeError("text or a factor stands where numbers are needed")
    return np.asarray(values, dtype=float)


def as_is(x: Any) -> Any:
    return x


def log(x: Any, base: float = np.e) -> np.ndarray:
    return np.log(numbers(x)) / np.log(base)


def factor(x: Any) -> pd.Categorical:
    """Each distinct value is a level. The level 6.0 is called 6."""
    if isinstance(x, pd.Categorical):
        return x
    levels = pd.Categorical(x)
    names = [int(level) if level.is_integer() else level for level in levels.categories]
    return levels.rename_categories(pd.Index(names, dtype=object))


def ordered(x: Any) -> pd.Categorical:
    return factor(x).as_ordered()


PLAIN_CALLS: dict[str, Callable[..., Any]] = {"I": as_is, "log": log, "factor": factor, "ordered": ordered}


class Scaling:
    def __init__(self, mean: Any, spread: Any) -> None:
        self.mean, self.spread = mean, spread

    def at(self, x: np.ndarray) -> np.ndarray:
        return (x - self.mean) / self.spread


class Powers:
    def __init__(self, degree: int) -> None:
        self.degree = degree

    def at(self, x: np.ndarray) -> np.ndarray:
        return x[:, None] ** np.arange(1, self.degree + 1)


def scale(x: Any, center: bool = True, scale: bool = True) -> Scaling:
    """Without centring, R divides by the root mean square."""
    x = numbers(x)
    mean = np.nanmean(x, axis=0) if true_or_false(center, "center") else 0
    spread = np.sqrt(np.nansum((x - mean) ** 2, axis=0) / ((~np.isnan(x)).sum(axis=0) - 1))
    return Scaling(mean, spread if true_or_false(scale, "scale") else 1)


def poly(x: Any, degree: float = 1, *, raw: bool = False) -> Polynomials | Powers:
    if np.ndim(x) != 1 or np.ndim(degree):
        raise TypeError("poly takes one column and a degree, as in poly(x, 2)")
    present = numbers(x)[np.isfinite(x)]
    most = min(MOST_DEGREES, len(np.unique(present)) - 1)
    count = whole_number(degree, "The degree of poly", 1, most, " (below the number of distinct values)")
    return Powers(count) if raw else Polynomials(present, count)
