"""Multiply out a formula's operators as R does: `a * b - 1` has the terms a, b and a:b, and no intercept.

The words name the data's columns by their codes, _0_, _1_, ..., whatever their real names are.
"""

import re

Term = tuple[str, ...]  # the codes of the variables that it multiplies

COMPARISONS = {"<", "<=", ">", ">=", "==", "!="}
LOOSEST_FIRST = ({"+", "-"}, {"*", "/"}, {":"}, {"**"})
MOST_PRODUCTS = 250_000


class Expansion:
    """`.terms` in R's order, `.intercept`, and `.places`, which numbers the variables as the words first have them."""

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
    """As the second operator of `a + -1` is."""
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
    """a:b and b:a are one term."""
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
