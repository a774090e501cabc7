"""Where a problem gets its numbers: the standard ones, or others that follow from a seed."""

import random
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from helpers.checks.prompt_figures import figure_markdown
from helpers.questions.typeset import plotted, tex
from helpers.questions.values import Choice
from helpers.questions.variants import STANDARD

T = TypeVar("T")


class Unfair(Exception):
    """Raised when the numbers that were drawn will not do. Others are then drawn."""


class Draw:
    """Gives a problem its numbers: the standard ones, or others that follow from a seed.

    Every choice rests on `random.random`, which is the same in every version of Python.

    >>> standard, other = Draw("standard"), Draw("a student")
    >>> standard.given("rows", 20, lambda: standard.whole(30, 90)), standard.shuffled("abc")
    (20, ['a', 'b', 'c'])
    >>> other.given("rows", 20, lambda: other.whole(30, 90)), other.shuffled("abc")
    (61, ['b', 'c', 'a'])
    """

    def __init__(self, seed: str, vet: Callable[[Any, Any], bool] = lambda value, standard: True) -> None:
        self.seed, self.is_standard = seed, seed == STANDARD
        self.values: dict[str, Any] = {}
        self.has_numbers = False
        self.subject: Any = None
        self._random, self._vet = random.Random(seed).random, vet

    def given(self, name: str, standard: Any, vary: Callable[[], Any] | None = None) -> Any:
        """Name a value, and return it. A prompt shows it with `{{name}}`, and code gets it with `given("name")`.

        `standard` is the value for the standard seed, and `vary` draws it for any other. The first value that varies
        is what the problem is about: practice never shares it with graded work.
        """
        if self.is_standard or vary is None:
            value = standard
        else:
            value = vary()
            self.require(self.has_numbers or self._vet(value, standard))
        if vary is not None and not self.has_numbers:
            self.has_numbers, self.subject = True, value
        self.show(**{name: value})
        return value

    def show(self, **values: Any) -> None:
        """Name further values or texts. Only those that the notebook asks for reach students."""
        self.values.update(values)

    def options(self, question: Choice, line: str = "- **{letter}.** {text}", **texts: str) -> None:
        """Shuffle the options of a multiple-choice question, and name their lines `<question>_options`.

        `texts` has each option under its standard letter, and `line` is the form of one line.

        >>> draw, sign = Draw("standard"), Choice("sign", "b", see=(2, "Signs"), wrong={"a": "Try −v."})
        >>> draw.options(sign, a="It is fixed.", b="It is arbitrary.")
        >>> print(draw.values["sign_options"])
        - **a.** It is fixed.
        - **b.** It is arbitrary.
        """
        order = self.shuffled(texts)
        question.relabel(dict(zip(order, texts, strict=True)))
        lines = (line.format(letter=letter, text=tex(texts[old])) for letter, old in zip(texts, order, strict=True))
        self.show(**{f"{question.name}_options": "\n".join(lines)})

    def code(self, question: Choice, **lines: str) -> None:
        """Assign letters to lines of code, which keep their order, and name the block `<question>_code`.

        A letter stands before its line, where a narrow screen cannot wrap it away. Text after a newline gets none.
        """
        letters = dict(zip(lines, self.shuffled(lines), strict=True))
        question.relabel(letters)
        block = (f"{letters[old]}:  {text}".replace("\n", "\n    ") for old, text in lines.items())
        self.show(**{f"{question.name}_code": "\n".join(["```python", *block, "```"])})

    def figure(self, name: str, kind: str, *, alt: str, **numbers: Any) -> None:
        """Name a figure for `{{name}}`. Students get only `numbers`, to four digits, and the alt text.

        `kind` is a function of `helpers.plots.from_numbers`, and `numbers` are its arguments. A data frame gives its
        rows by name. For example: `draw.figure("scree", "scree", shares=[70, 20, 10], alt="Bars of 70, 20 and 10%.")`.
        """
        if not alt.strip() or any(sign in alt for sign in "[]$*`<>"):
            raise ValueError(f"the figure {name} needs an alt text in plain words, with none of [ ] $ * ` < >")
        self.show(**{name: figure_markdown(kind, plotted(numbers), alt)})

    def printout(self, name: str, outputs: dict[str, Any]) -> None:
        """Name an R session for `{{name}}`, from each command and what it prints: `{"summary(pca)": fit.summary()}`."""
        lines = [f"> {command}\n{output}".rstrip() for command, output in outputs.items()]
        self.show(**{name: "\n".join(["```text", *lines, "```"])})

    def require(self, condition: Any) -> None:
        """Draw the whole problem again unless this holds. The standard numbers are taken as they are."""
        if not condition and not self.is_standard:
            raise Unfair

    def whole(self, low: int, high: int) -> int:
        """Draw a whole number from `low` to `high`, both included."""
        return low + int(self._random() * (high - low + 1))

    def pick(self, options: Iterable[T]) -> T:
        """Draw one of the options. The standard seed takes the first."""
        return self.shuffled(options)[0]

    def sign(self) -> int:
        """Draw 1 or −1. The standard seed takes 1."""
        return self.pick([1, -1])

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """Return the items in a random order. The standard seed leaves them as they are."""
        return list(items) if self.is_standard else sorted(items, key=lambda _: self._random())

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """Draw `count` different items, and return them in their own order. The standard seed takes the first."""
        items = list(items)
        return [items[place] for place in sorted(self.shuffled(range(len(items)))[:count])]
