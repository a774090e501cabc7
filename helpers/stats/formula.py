"""R's model formulas, such as `y ~ .`, `y ~ . - id` and `log(y) ~ a * b + I(a^2)`.

Sums of numeric columns are read here. Anything more is translated for patsy, the formula library of statsmodels.
"""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.inputs import as_floats, as_table, is_number, listed, new_rows, numeric_table, require_rows
from helpers.stats.terms import FUNCTIONS, Terms

# A `quoted name`, a number, a name (which may hold dots, or be the dot), a comparison, or any other character.
TOKEN = r"`[^`]+`|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.])|[\w.]+|[<>=!]=|\S"
NUMBER_OR_OPERATOR = r"[\d.]+(?:[eE][-+]?\d+)?|[-+*/:^()<>]|[<>=!]="
LONGEST_FORMULA = 200_000


@dataclass
class Design:
    """What a formula makes of a data frame. Rows with a missing value are left out, as in R."""

    formula: str
    x: pd.DataFrame  # without a column for the intercept
    y: pd.Series
    intercept: bool
    omitted: int
    terms: Terms | None = None

    def rows(self, new: Any) -> pd.DataFrame:
        """The model's columns for new observations."""
        if self.terms is None:
            return numeric_table(new_rows(new, self.x.columns), "new")
        return self.terms.evaluate(new_rows(new, self.terms.columns), "new")


def read_formula(formula: str, data: Any) -> Design:
    if not isinstance(formula, str) or formula.count("~") != 1 or not all(map(str.strip, formula.split("~"))):
        raise ValueError('The formula must be a string such as "y ~ a + b", or "y ~ ." for all other columns.')
    if len(formula) > LONGEST_FORMULA:
        raise ValueError(f'The formula is longer than {LONGEST_FORMULA} characters. Write "y ~ ." for all columns.')
    table = as_table(data, "data").infer_objects()
    left, right = (read_side(side, table.columns) for side in formula.split("~"))
    others = [name for name in table.columns if Column(name) not in left]
    # As in R, a missing value costs a row even in a column that the formula only subtracts.
    named = dict.fromkeys([word.name for word in left + right if isinstance(word, Column)] + others * ("." in right))
    complete = complete_rows(table[list(named)])
    omitted = len(table) - len(complete)

    predictors = plain_sum(right, others)
    if len(left) == 1 and isinstance(left[0], Column) and predictors is not None:
        response = left[0].name
        used = complete[[response, *(name for name in predictors if name != response)]]
        if all(map(is_number, set(used.dtypes))):
            used = numeric_table(used, "data")
            return Design(formula, used.iloc[:, 1:], used.iloc[:, 0], True, omitted)
    response = Terms(f"I({for_terms(left, others, complete.columns)})", complete.columns, formula)
    as_floats(complete[response.columns], "The response")
    label = "".join(str(word.name) if isinstance(word, Column) else word for word in left)
    y = response.evaluate(complete, "data").iloc[:, 0].rename(label)
    terms = Terms(for_terms(right, others, complete.columns), complete.columns, formula)
    return Design(formula, terms.evaluate(complete, "data"), y, terms.intercept, omitted, terms)


@dataclass(frozen=True)
class Column:
    """A word of the formula that names a column."""

    name: Any


def read_side(side: str, columns: pd.Index) -> list[Column | str]:
    """Split one side of a formula into columns and other words. Names with spaces need no backticks."""
    by_text = {str(name): name for name in columns}
    awkward = [text for text in by_text if text in side and re.search(r"[^\w.]", text) and text.strip()]
    whole_names = [rf"{re.escape(text)}(?![\w.])" for text in sorted(awkward, key=len, reverse=True)]
    words: list[Column | str] = []
    for match in re.finditer("|".join([*whole_names, TOKEN]), side):
        word = match.group()
        is_call = word in FUNCTIONS and side[match.end() :].lstrip().startswith("(")
        if is_call or re.fullmatch(NUMBER_OR_OPERATOR, word):
            words.append(word)
        elif word.strip("`") in by_text:
            words.append(Column(by_text[word.strip("`")]))
        else:
            close = get_close_matches(word.strip("`").lower(), by_text, n=1)
            advice = f"Did you mean {close[0]!r}?" if close else f"Its columns are {listed(columns, most=12)}."
            raise ValueError(
                f"The formula uses {word!r}, which is not a column of data. {advice} "
                f"The functions that a formula can use are {', '.join(FUNCTIONS)}."
            )
    return words


def plain_sum(words: list[Column | str], others: list[Any]) -> list[Any] | None:
    """The predictors, if the words only add and subtract columns and the dot; otherwise None."""
    if len(words) % 2 == 0:
        return None
    chosen: dict[Any, None] = {}
    for sign, word in zip(["+", *words[1::2]], words[::2], strict=True):
        if sign not in ("+", "-") or not (word == "." or isinstance(word, Column)):
            return None
        for name in [word.name] if isinstance(word, Column) else others:
            if sign == "+":
                chosen[name] = None
            else:
                chosen.pop(name, None)
    return list(chosen)


def complete_rows(table: pd.DataFrame) -> pd.DataFrame:
    missing = table.isna().to_numpy()
    if (empty := missing.all(axis=0)).any():
        raise ValueError(
            f"Column {listed(table.columns[empty])} has no values at all. Remove it with .drop(columns=...)."
        )
    complete = table[~missing.any(axis=1)]
    require_rows(len(complete), 2)
    return complete


def for_terms(words: list[Column | str], others: list[Any], columns: pd.Index) -> str:
    """The words as `Terms` reads them: columns by their numbers, the dot spelt out, and ** for ^."""
    codes = {name: f"_{j}_" for j, name in enumerate(columns)}
    spelling = {".": nested_sum([codes[name] for name in others if name in codes]), "^": "**"}
    return " ".join(codes[word.name] if isinstance(word, Column) else spelling.get(word, word) for word in words)


def nested_sum(names: list[str]) -> str:
    """a + b + ..., bracketed in groups because patsy recurses once for each term of a flat sum."""
    if len(names) > 20:
        names = [nested_sum(list(group)) for group in np.array_split(names, 10)]
    return f"({' + '.join(names) or 1})"
