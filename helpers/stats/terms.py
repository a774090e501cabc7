"""Turn one side of a formula into columns, by R's rules and with R's names.

`Expansion` multiplies out the operators, `Variable` computes each `x`, `log(x)` or `factor(g)`, and `Terms` joins
them. Here the data's columns are called _0_, _1_, ..., whatever their real names are.
"""

import ast
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.inputs import (
    FEW_LEVELS,
    as_floats,
    is_number,
    listed,
    misread_numbers,
    numeric_table,
    true_or_false,
    whole_number,
)

Term = tuple[str, ...]  # the codes of the variables that it multiplies

COMPARISONS = {"<", "<=", ">", ">=", "==", "!="}
LOOSEST_FIRST = ({"+", "-"}, {"*", "/"}, {":"}, {"**"})
MOST_PRODUCTS = 250_000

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

Transformation = Callable[[np.ndarray], np.ndarray]  # fitted to the data, to be applied to new rows too
Data = dict[str, Any]  # by code: floats with NaN for a gap, or a pd.Categorical

CODE = re.compile(r"\b_(\d+)_\b")


class Expansion:
    """Multiply out the operators: `a * b - 1` has the `.terms` a, b and a:b, in R's order, and no `.intercept`.

    `.places` numbers the variables in the order of their first mention.
    """

    def __init__(self, words: list[str], dot: list[str]) -> None:
        self.dot, self.intercept = dot, True
        self.places: dict[str, int] = {}
        self.terms = sorted(self.expand(words, added=True), key=len)

    def expand(self, words: list[str], added: bool) -> list[Term]:
        if not words:
            raise SyntaxError("a term is missing beside an operator")
        outer = outside_brackets(words)
        if any(words[place] in COMPARISONS for place in outer):
            if any(words[place] in operators for operators in LOOSEST_FIRST for place in outer):
                raise SyntaxError("put a comparison inside I(), as in y ~ a + I(b > 1)")
            return [self.variable(words)]
        for operators in LOOSEST_FIRST:
            if cuts := [place for place in outer if words[place] in operators and not is_sign(words, place)]:
                return self.combine(words, cuts, added)
        if words[0] == "(" and not outer:
            return self.expand(words[1:-1], added)
        if words in (["0"], ["1"]):
            self.intercept = added == (words == ["1"])
            return []
        return [self.variable([code]) for code in self.dot] if words == ["."] else [self.variable(words)]

    def combine(self, words: list[str], cuts: list[int], added: bool) -> list[Term]:
        """Apply the operators at `cuts`, from left to right."""
        terms = [] if cuts[0] == 0 and words[0] in "+-" else self.expand(words[: cuts[0]], added)
        for cut, end in zip(cuts, [*cuts[1:], len(words)], strict=True):
            operator, operand = words[cut], words[cut + 1 : end]
            if operator == "**":
                if len(cuts) > 1 or not "".join(operand).isdecimal() or int(operand[0]) < 1:
                    raise SyntaxError("^ needs one whole number, as in (a + b)^2. For a power of x write I(x^0.5)")
                base = terms
                for _ in range(min(int(operand[0]), len(base)) - 1):
                    terms = interactions(base, terms)
                continue
            right = self.expand(operand, added != (operator == "-"))
            if operator == "+":
                terms += right
            elif operator == "-":
                removed = set(map(frozenset, right))
                terms = [term for term in terms if frozenset(term) not in removed]
            elif operator == ":":
                terms = interactions(terms, right)
            elif operator == "*":
                terms = distinct(terms + right + interactions(terms, right))
            else:
                terms += interactions([sum(terms, ())] if terms else [], right)
        return distinct(terms)

    def variable(self, words: list[str]) -> Term:
        if "." in words:
            raise SyntaxError("the dot cannot stand inside a function. Name each column")
        code = spaced(words)
        self.places.setdefault(code, len(self.places))
        return (code,)


def is_sign(words: list[str], place: int) -> bool:
    """Tell whether this + or - is a sign and not an operator, as the - in `a + -1` is."""
    return place > 0 and words[place] in "+-" and any(words[place - 1] in operators for operators in LOOSEST_FIRST)


def outside_brackets(words: list[str]) -> list[int]:
    places, depth = [], 0
    for place, word in enumerate(words):
        depth += (word == "(") - (word == ")")
        if depth < 0 or (word == "(" and depth == 1 and words[place - 1 : place] == [")"]):
            raise SyntaxError("its brackets do not match, or an operator is missing between them")
        if depth == 0 and word != ")":
            places.append(place)
    if depth:
        raise SyntaxError("a bracket is not closed")
    return places


def interactions(left: list[Term], right: list[Term]) -> list[Term]:
    if not left or not right:
        raise SyntaxError("only columns can interact. For arithmetic write I(2 * x)")
    if len(left) * len(right) > MOST_PRODUCTS:
        raise SyntaxError(f"it multiplies out to more than {MOST_PRODUCTS} interactions")
    return distinct([tuple(dict.fromkeys(first + second)) for first in left for second in right])


def distinct(terms: list[Term]) -> list[Term]:
    """Remove repeated terms. a:b and b:a are the same term."""
    found: dict[frozenset[str], Term] = {}
    for term in terms:
        found.setdefault(frozenset(term), term)
    return list(found.values())


def spaced(words: list[str]) -> str:
    """The words with R's spacing, as in `log(a/b + 1, base = 2)`."""
    text = ""
    for word in words:
        follows_value = bool(re.match(r"[\w.)]", text[-1:]))
        if follows_value and word in {"+", "-", "*", "=", *COMPARISONS}:
            word = f" {word} "
        elif re.match(r"[\w.]{2}|\*\*|//", text[-1:] + word[0]):
            raise SyntaxError("two names or two operators stand side by side")
        text += ", " if word == "," else word
    return text


class Polynomials:
    """The polynomials of degree 1, ..., `degree` whose values at `x` have mean 0 and length 1, and are uncorrelated.

    Each is x times the one before it, less its regression on all the earlier ones.
    """

    def __init__(self, x: np.ndarray, degree: int) -> None:
        self.mean, self.first = x.mean(), len(x) ** -0.5
        self.steps: list[tuple[np.ndarray, float]] = []
        columns = np.full((len(x), 1), self.first)
        for _ in range(degree):
            raised = (x - self.mean) * columns[:, -1]
            overlap = raised @ columns
            rest = raised - columns @ overlap
            length = float(np.linalg.norm(rest))
            self.steps.append((overlap, length))
            columns = np.column_stack([columns, rest / length])

    def __call__(self, x: np.ndarray) -> np.ndarray:
        """A row for each x and a column for each degree."""
        columns = np.full((len(x), 1), self.first)
        for overlap, length in self.steps:
            rest = (x - self.mean) * columns[:, -1] - columns @ overlap
            columns = np.column_stack([columns, rest / length])
        return columns[:, 1:]


class Variable:
    """One variable of a formula, such as `x`, `log(x)`, `factor(g)` or `poly(x, 2)`, and the columns that stand for it.

    As in R, `scale` and `poly` are fitted to every row that has a value, and levels come from the `kept` rows.
    """

    def __init__(self, code: str, name: str, data: Data, logical_columns: set[str], kept: np.ndarray) -> None:
        self.code, self.name = code, name
        self.learnt: dict[int, Transformation] = {}  # by the place of the call in the code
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
        """Return the suffixes of a factor's column names, and the columns' values at each level."""
        count = len(self.levels)
        if count < 2:
            raise ValueError(f"{self.name} is {self.level_names[0]!r} in every complete row. Leave it out.")
        if not contrasts:
            return self.level_names, np.eye(count)
        if self.ordered:
            steps = np.arange(count, dtype=float)
            suffixes = [".L", ".Q", ".C", *(f"^{degree}" for degree in range(4, count))]
            return suffixes[: count - 1], Polynomials(steps, count - 1)(steps)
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
                    return self.learnt[node.col_offset](numbers(arguments[0]))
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
    """Make each distinct value a level. The level 6.0 is called 6."""
    if isinstance(x, pd.Categorical):
        return x
    levels = pd.Categorical(x)
    names = [int(level) if level.is_integer() else level for level in levels.categories]
    return levels.rename_categories(pd.Index(names, dtype=object))


def ordered(x: Any) -> pd.Categorical:
    return factor(x).as_ordered()


PLAIN_CALLS: dict[str, Callable[..., Any]] = {"I": as_is, "log": log, "factor": factor, "ordered": ordered}


def standardised(x: np.ndarray, mean: Any, spread: Any) -> np.ndarray:
    return (x - mean) / spread


def powers(x: np.ndarray, degree: int) -> np.ndarray:
    return x[:, None] ** np.arange(1, degree + 1)


def scale(x: Any, center: bool = True, scale: bool = True) -> Transformation:
    """Fit R's `scale` to x. Without centring, R divides by the root mean square."""
    x = numbers(x)
    mean = np.nanmean(x, axis=0) if true_or_false(center, "center") else 0
    spread = np.sqrt(np.nansum((x - mean) ** 2, axis=0) / ((~np.isnan(x)).sum(axis=0) - 1))
    return partial(standardised, mean=mean, spread=spread if true_or_false(scale, "scale") else 1)


def poly(x: Any, degree: float = 1, *, raw: bool = False) -> Transformation:
    if np.ndim(x) != 1 or np.ndim(degree):
        raise TypeError("poly takes one column and a degree, as in poly(x, 2)")
    present = numbers(x)[np.isfinite(x)]
    most = min(MOST_DEGREES, len(np.unique(present)) - 1)
    count = whole_number(degree, "The degree of poly", 1, most, " (below the number of distinct values)")
    return partial(powers, degree=count) if raw else Polynomials(present, count)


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
            for code in codes:
                if "factor" not in code and "ordered" not in code:
                    for number in CODE.findall(code):
                        refuse_accidental_factor(table.iloc[:, int(number)])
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


def refuse_accidental_factor(column: pd.Series) -> None:
    """Raise ValueError for text that would get a column for each value, though it holds numbers or the rows' names."""
    if pd.api.types.infer_dtype(column, skipna=True) not in ("string", "mixed", "mixed-integer"):
        return
    if cause := misread_numbers(column):
        raise ValueError(f"{cause} If its values name groups, write factor({column.name}).")
    if column.nunique() == column.count() > FEW_LEVELS:
        raise ValueError(
            f"Column {column.name!r} is text with another value in every row, such as {column.dropna().iloc[0]!r}. "
            f"If it names the rows, use data.set_index({column.name!r}). If it holds numbers, convert it."
        )


def is_logical(column: pd.Series) -> bool:
    """Tell whether a column holds True and False. Its dtype cannot say, as a gap turns it into `object`."""
    return pd.api.types.infer_dtype(column, skipna=True) == "boolean"


def floats_or_levels(column: pd.Series, argument: str) -> Any:
    if is_logical(column):
        return column.astype("boolean").to_numpy(dtype=float, na_value=np.nan)
    if is_number(column.dtype) or column.dtype.kind in "mMc":
        return as_floats(column.to_frame(), argument)[:, 0]
    return pd.Categorical(column)
