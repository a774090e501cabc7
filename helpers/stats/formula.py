"""R's model formulas, such as `y ~ .`, `y ~ . - id` and `log(y) ~ a * b + I(a^2)`.

Sums of numeric columns are read here. Anything more is translated for `Terms`.
"""

import re
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from helpers.stats.inputs import (
    as_floats,
    as_table,
    is_number,
    listed,
    new_rows,
    numeric_table,
    require_rows,
    row_weights,
)
from helpers.stats.terms import CONSTANTS, FUNCTIONS, Terms

# A `quoted name`, a number, a name (which may hold dots, or be the dot), a comparison, or any other character.
TOKEN = r"`[^`]+`|(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?(?![\w.])|[\w.]+|[<>=!]=|\*\*|\S"
NUMBER_OR_OPERATOR = r"[\d.]+(?:[eE][-+]?\d+)?|[-+*/:^()<>,=]|[<>=!]=|\*\*"
ALIASES = {"True": "TRUE", "False": "FALSE"}
LONGEST_FORMULA = 200_000


@dataclass
class Design:
    """What a formula makes of a data frame. Rows with a missing value are left out, as in R."""

    formula: str
    x: pd.DataFrame  # without a column for the intercept
    y: pd.Series
    intercept: bool
    omitted: int
    terms: Terms | None = None  # None if the predictors are plain columns
    response: Terms | None = None  # None if the response is one
    weights: pd.Series | None = None

    def rows(self, new: Any) -> pd.DataFrame:
        """The model's columns for new observations."""
        if self.terms is None:
            return numeric_table(new_rows(new, self.x.columns), "new")
        return self.terms.evaluate(new_rows(new, self.terms.columns), "new")

    def test_set(self, new: Any) -> tuple[pd.DataFrame, pd.Series]:
        """The model's columns and the response, for the complete rows of new observations."""
        table = as_table(new, "new")
        responses = pd.Index([self.y.name]) if self.response is None else self.response.columns
        if not responses.isin(table.columns).all():
            raise ValueError(f"new needs the column {listed(responses)}, to compare the predictions with.")
        predictors = self.x.columns if self.terms is None else self.terms.columns
        table = new_rows(table, predictors.union(responses, sort=False)).dropna()
        if table.empty:
            raise ValueError("new has no complete row. Fill its gaps with .fillna().")
        y = numeric_table(table[responses], "new") if self.response is None else self.response.evaluate(table, "new")
        return self.rows(table), y.iloc[:, 0]

    def term_labels(self) -> list[Any]:
        """The term of the formula that each column of x belongs to."""
        return list(self.x.columns) if self.terms is None else self.terms.labels


def read_formula(formula: str, data: Any, weights: Any = None) -> Design:
    """`weights` is None, a column's name, or a number for each row of `data`."""
    if not isinstance(formula, str) or formula.count("~") != 1 or not all(map(str.strip, formula.split("~"))):
        raise ValueError('The formula must be a string such as "y ~ a + b", or "y ~ ." for all other columns.')
    if len(formula) > LONGEST_FORMULA:
        raise ValueError(f'The formula is longer than {LONGEST_FORMULA} characters. Write "y ~ ." for all columns.')
    table = as_table(data, "data").infer_objects()
    left, right = (read_side(side, table.columns) for side in formula.split("~"))
    others = [name for name in table.columns if Column(name) not in left]
    if isinstance(weights, str):
        if weights not in table.columns:
            raise ValueError(f"weights={weights!r} is not a column of data, which has {listed(table.columns, 12)}.")
        weights = table[weights]
    weights = None if weights is None else row_weights(weights, table.index, gaps=True)
    # As in R, a missing value costs a row even in a column that the formula only subtracts.
    named = dict.fromkeys([word.name for word in left + right if isinstance(word, Column)] + others * ("." in right))
    table = table.loc[:, table.columns.isin(list(named))]
    kept = complete_rows(table, weights)
    omitted, weights = int((~kept).sum()), None if weights is None else weights[kept]

    predictors = plain_sum(right, others)
    if len(left) == 1 and isinstance(left[0], Column) and predictors is not None:
        name = left[0].name
        used = table.loc[kept, [name, *(predictor for predictor in predictors if predictor != name)]]
        if all(map(is_number, set(used.dtypes))):
            used = numeric_table(used, "data")
            return Design(formula, used.iloc[:, 1:], used.iloc[:, 0], True, omitted, weights=weights)
    if "." in left:
        raise ValueError("The dot stands for all other columns, so it belongs on the right of the ~.")
    as_floats(table.loc[kept, [word.name for word in left if isinstance(word, Column)]], "The response")
    left_codes = coded(left, table.columns)
    response = Terms(["I", "(", *left_codes, ")"], table, kept, formula)
    y = response.evaluate(table[kept], "data")
    if y.shape[1] != 1 or {"factor", "as.factor", "ordered"} & set(left):
        raise ValueError("The response must be one column of numbers. For classes use scikit-learn's classifiers.")
    terms = Terms(coded(right, table.columns), table, kept, formula, response=left_codes)
    label = "".join(str(word.name) if isinstance(word, Column) else word for word in left)
    x = terms.evaluate(table[kept], "data")
    return Design(formula, x, y.iloc[:, 0].rename(label), terms.intercept, omitted, terms, response, weights)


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
        meant, following = ALIASES.get(word, word), side[match.end() :].lstrip()
        is_call = word in FUNCTIONS and following.startswith("(")
        is_keyword = words[-1:] == [","] and word.isidentifier() and re.match("=(?!=)", following)
        if is_call or is_keyword or re.fullmatch(NUMBER_OR_OPERATOR, word):
            words.append(meant)
        elif word.strip("`") in by_text:
            words.append(Column(by_text[word.strip("`")]))
        elif meant in CONSTANTS:
            words.append(meant)
        elif following.startswith("(") and word[0].isalpha():
            raise ValueError(
                f"A formula cannot use {word}(). Compute that column first, with data.assign(name=...). "
                f"The functions that a formula can use are {', '.join(FUNCTIONS)}."
            )
        else:
            lowered = {text.lower(): text for text in by_text}
            close = get_close_matches(word.strip("`").lower(), lowered, n=1)
            advice = f"Did you mean {lowered[close[0]]!r}?" if close else f"Its columns are {listed(columns, 12)}."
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


def complete_rows(table: pd.DataFrame, weights: pd.Series | None) -> np.ndarray:
    missing = table.isna().to_numpy()
    if (empty := missing.all(axis=0)).any():
        raise ValueError(
            f"Column {listed(table.columns[empty])} has no values at all. Remove it with .drop(columns=...)."
        )
    complete = ~missing.any(axis=1) & (True if weights is None else weights.notna().to_numpy())
    require_rows(int(complete.sum()), 2)
    return complete


def coded(words: list[Column | str], columns: pd.Index) -> list[str]:
    """The words as `Terms` reads them, with _0_, _1_, ... for the columns and ** for ^."""
    codes = {Column(name): f"_{j}_" for j, name in enumerate(columns)}
    return [codes[word] if isinstance(word, Column) else word.replace("^", "**") for word in words]
