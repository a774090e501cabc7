"""Questions whose answer is a value: numbers, a name, or a choice."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from helpers.checks import Check, CheckFailed
from helpers.checks.failures import Place
from helpers.checks.numbers import align_signs
from helpers.reference.question import HiddenCheck, Mistake, Question

THREE_DECIMALS = 0.0015  # Leaves room for rounding on the way.


class Value(Question):
    """A question whose mistakes and alternatives are values too."""

    def mistake(self, name: str, answer: Any, hint: str, see: Place | None = None) -> None:
        self.mistakes.append(Mistake(name, answer, hint, see or self.see))

    def alternative(self, answer: Any) -> None:
        self.alternatives.append(answer)

    @abstractmethod
    def record(self) -> dict[str, Any]:
        """The form of the answer, for `read_form`. Nothing in it gives the answer away."""

    def cell(self, answer: Any) -> str:
        return f"{self.name} = {np.asarray(answer).tolist()!r}"


class Numbers(Value):
    """A number, vector or matrix, right to `within`. With `signs`, a vector may point the other way.

    `follows=(earlier, step)` also accepts `step` applied to the student's own answer to the earlier question.
    """

    def __init__(
        self,
        name: str,
        right: Any,
        what: str,
        *,
        see: Place,
        within: float = THREE_DECIMALS,
        signs: bool = False,
        ban: Sequence[str] = (),
        follows: "tuple[Numbers, Callable[[np.ndarray], Any]] | None" = None,
    ) -> None:
        super().__init__(name, np.asarray(right, float), see, ban)
        self.what, self.within, self.signs, self.follows = what, within, signs, follows
        decimals = max(0, int(np.ceil(-np.log10(within))))
        self.alternative(np.round(-self.right if signs else self.right, decimals))

    def record(self) -> dict[str, Any]:
        return {"kind": "numbers", "see": list(self.see), "what": self.what, "shape": list(self.right.shape)}

    def check(self, answer: Any, earlier: Callable[[], Any] | None = None) -> None:
        """`earlier` fetches the student's earlier answer, so that its absence costs nothing here."""
        with HiddenCheck(*self.see) as check:
            check.without(self.name, *self.ban)
            accepted = self._accepted(check, earlier)
            if any(self._equals(answer, expected, self.signs) for expected in accepted):
                return
            any_sign = self.signs or (self.follows is not None and self.follows[0].signs)
            for mistake in self.mistakes:
                if self._equals(answer, mistake.answer, any_sign):
                    raise mistake.failure()
            check.close(answer, accepted[0], self.what, signs=self.signs, within=self.within)

    def _equals(self, answer: Any, expected: Any, signs: bool) -> bool:
        with suppress(CheckFailed):
            HiddenCheck(*self.see).close(answer, expected, self.what, signs=signs, within=self.within)
            return True
        return False

    def _accepted(self, check: Check, earlier: Callable[[], Any] | None) -> list[Any]:
        """The right answer, then whatever follows from the student's earlier one."""
        if self.follows is None or earlier is None:
            return [self.right]
        before, step = self.follows
        accepted = [self.right, step(-before.right)] if before.signs else [self.right]
        with suppress(Exception), np.errstate(all="ignore"):  # A missing or unusable earlier answer leads nowhere.
            own = check.numbers(earlier(), before.what, before.right.shape)
            if before.signs and before._equals(own, before.right, signs=True):
                accepted = [step(align_signs(before.right, own))]  # Their choice of sign binds them.
            if own.any():
                accepted.append(check.numbers(step(own), self.what))
        return accepted


class Labels(Value):
    """A name, or a list of names in order, in any letter case."""

    def __init__(self, name: str, right: str | list[str], what: str, *, see: Place) -> None:
        super().__init__(name, right, see)
        self.what = what
        self.alternative(np.char.swapcase(right))

    def record(self) -> dict[str, Any]:
        return {"kind": "labels", "see": list(self.see), "what": self.what, "count": int(np.size(self.right))}

    def check(self, answer: Any) -> None:
        with HiddenCheck(*self.see) as check:
            count = np.size(self.right)
            given = check.labels(answer, self.what, count)
            for mistake in self.mistakes:
                if given == check.labels(mistake.answer, self.what, count):
                    raise mistake.failure()
            check.that(
                given == check.labels(self.right, self.what, count), f"Your answer for the {self.what} is not right."
            )


class Choice(Value):
    """Multiple choice. `wrong` gives each wrong letter the hint that names its misconception."""

    def __init__(self, name: str, right: str, *, see: Place, wrong: dict[str, str]) -> None:
        super().__init__(name, right, see)
        self.options = "".join(sorted([right, *wrong]))
        self.alternative(f"({right.upper()})")
        for letter, hint in wrong.items():
            self.mistake(f"option_{letter}", letter, hint)

    def relabel(self, letters: dict[str, str]) -> None:
        """Give the options other letters. A mistake keeps its name, so that the class's mistakes can be counted."""
        self.right = letters[self.right]
        self.alternatives = [f"({self.right.upper()})"]
        self.mistakes = [replace(mistake, answer=letters[mistake.answer]) for mistake in self.mistakes]

    def record(self) -> dict[str, Any]:
        return {"kind": "choice", "see": list(self.see), "what": "letter", "options": self.options}

    def check(self, answer: Any) -> None:
        with HiddenCheck(*self.see) as check:
            letter = check.choice(answer, self.options)
            for mistake in self.mistakes:
                if letter == mistake.answer:
                    raise mistake.failure()
