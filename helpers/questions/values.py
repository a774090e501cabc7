"""Questions whose answer is a value: numbers, a name, or a choice."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from difflib import get_close_matches
from itertools import combinations
from typing import Any

import numpy as np

from helpers.checks import Check, CheckFailed, KnownMistake, NotAllowed, Unanswered
from helpers.checks.diagnosis.values import NumbersDiagnosis, equals
from helpers.checks.failures import Place
from helpers.checks.numbers import agree, align_signs, are_counts, as_numbers, decimals, fits, in_order, numbers_in
from helpers.questions.question import HiddenCheck, Mistake, Question

WorkingStep = str | Callable[[np.ndarray], str]
THREE_DECIMALS = 0.0015  # Leaves room for rounding on the way.


class Value(Question):
    """A question whose mistakes and alternatives are values too."""

    def mistake(self, name: str, answer: Any, hint: str, see: Place | None = None) -> None:
        """State a known mistake: the wrong `answer`, the `hint` that it gets, and another section to `see`, if any."""
        self.mistakes.append(Mistake(name, answer, hint, see or self.see))

    def step(self, name: str, answer: Any, what: str, see: Place | None = None) -> None:
        """State a result on the way, called `what`, that a student may take for the answer."""
        self.mistake(name, answer, f"This is {what}: a step on the way, not yet the answer.", see)

    def alternative(self, answer: Any) -> None:
        """State another form of the right answer, which `course check` proves to be accepted."""
        self.alternatives.append(answer)

    def faults(self) -> list[str]:
        answers = [("", self.right), *((mistake.name, mistake.answer) for mistake in self.mistakes)]
        return self.borderline + [
            f"The mistake {other} lies too close to {f'the mistake {one}' if one else 'the right answer'}."
            for (one, first), (other, second) in combinations(answers, 2)
            if self._are_close(first, second) and not self._may_be_close(one, other)
        ]

    @contextmanager
    def _checking(self) -> Iterator[Check]:
        """A hidden check. A failure that is none of the key's mistakes gets the first step of the working."""
        try:
            with HiddenCheck(*self.see) as check:
                yield check
        except CheckFailed as failure:
            has_hint = any(failure.sentence == mistake.hint for mistake in self.mistakes)
            # A working of one step is the whole solution.
            if not has_hint and not isinstance(failure, Unanswered | NotAllowed) and len(self.working) > 1:
                failure.first_step = self.working[0]
            raise

    def _may_be_close(self, *names: str) -> bool:
        return False

    def _are_close(self, one: Any, other: Any) -> bool:
        """Whether one typed answer could be taken for both."""
        return str(np.asarray(one).tolist()).casefold() == str(np.asarray(other).tolist()).casefold()

    @abstractmethod
    def record(self) -> dict[str, Any]:
        """The form of the answer, for the visible check. Nothing in it gives the answer away."""

    def cell(self, answer: Any) -> str:
        return f"{self.name} = {np.asarray(answer).tolist()!r}"


class Numbers(Value):
    """A question whose answer is a number, a vector or a matrix.

    - `name` is the variable that the student defines, `right` its value, and `what` its name in a message.
    - `see` is the lecture and the section that a hint cites, and `ban` lists what the answer may not call.
    - `within` is the tolerance. With `signs`, a vector may point the other way.
    - `follows=(earlier, step)` also accepts `step` applied to the student's own answer to the earlier question.
    - `entries` names a vector's entries, so that a dict or Series with such labels may have them in any order.

    >>> share = Numbers("share", 36 / 40, "proportion", see=(2, "Variance explained"))
    >>> share.mistake("of_sdev", 6 / 8, "Only variances add up.")
    >>> share.check(0.9)
    >>> share.check(0.75)
    Traceback (most recent call last):
    helpers.checks.failures.KnownMistake: Only variances add up...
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
        entries: Sequence[str] = (),
    ) -> None:
        super().__init__(name, np.asarray(right, float), see, ban)
        self.what, self.within, self.signs, self.follows = what, within, signs, follows
        self.entries = tuple(entries)
        self._steps: tuple[WorkingStep, ...] = ()
        self._near: list[set[str]] = []
        self._rare: dict[str, Any] = {}
        self._following: dict[str, Callable[[np.ndarray], Any]] = {}
        places = max(0, int(np.ceil(-np.log10(within))))
        self.alternative(np.round(-self.right if signs else self.right, places))

    def mistake(self, name: str, answer: Any, hint: str, see: Place | None = None) -> None:
        """State a known mistake. With `follows`, its `answer` may be a function of the earlier answer."""
        if callable(answer) and self.follows:
            self._following[name], answer = answer, answer(self.follows[0].right)
        super().mistake(name, answer, hint, see)

    def worked(self, *steps: WorkingStep) -> None:
        """State the worked solution. With `follows`, a step may be a function of the earlier answer."""
        self._steps = steps
        self.working = self.working_after(self.follows[0].right if self.follows else self.right)

    def working_after(self, earlier: np.ndarray) -> tuple[str, ...]:
        """The steps for a student who gave this answer to the earlier question."""
        return tuple(step(earlier) if callable(step) else step for step in self._steps)

    def rare_mistake(self, name: str, answer: Any, hint: str, see: Place | None = None) -> None:
        """A mistake that is no reason to draw other numbers: where they do not tell it apart, it is left out.

        State these after the question's other mistakes.
        """
        with np.errstate(all="ignore"):
            self.mistake(name, answer, hint, see)
        new = self.mistakes.pop()
        if numbers_in(new.answer) is None:
            return
        taken = {"": self.right} | self._rare | {each.name: each.answer for each in self.mistakes}
        twins = {other for other, value in taken.items() if self._are_close(new.answer, value)}
        self.mistakes = [each for each in self.mistakes if each.name not in twins & self._rare.keys()]
        self.mistakes += [] if twins else [new]
        self._rare[name] = new.answer

    def record(self) -> dict[str, Any]:
        return {"kind": "numbers", "see": list(self.see), "what": self.what, "shape": list(self.right.shape)}

    def faults(self) -> list[str]:
        unusable = [mistake.name for mistake in self.mistakes if numbers_in(mistake.answer) is None]
        return [f"The mistake {name} is not a finite number." for name in unusable] or super().faults()

    def near(self, one: str, other: str) -> None:
        """Allow two mistakes that real data put side by side. An answer so rounded that it fits both gets neither."""
        self._near.append({one, other})

    def _may_be_close(self, *names: str) -> bool:
        return {*names} in self._near

    def _are_close(self, one: Any, other: Any) -> bool:
        one, other = (np.squeeze(np.asarray(each, float)) for each in (one, other))
        if one.shape != other.shape:
            return False
        return agree(align_signs(one, other) if self._any_sign else one, other, 2 * self.within)

    @property
    def _any_sign(self) -> bool:
        return self.signs or (self.follows is not None and self.follows[0].signs)

    def check(self, answer: Any, earlier: Callable[[], Any] | None = None) -> None:
        """Run the hidden test. `earlier` is a function that fetches the earlier answer, which may be missing."""
        answer = in_order(answer, self.entries)
        with self._checking() as check:
            check.without(self.name, *self.ban)
            own = self._earlier_answer(check, earlier)
            accepted = self._accepted(own)
            mistakes = [*self.mistakes, *self._mistakes_after(own)]
            if reached := [expected for expected in accepted if self._equals(answer, expected)]:
                self._refuse_lucky(answer, reached, mistakes)
                return
            before = self.follows[0].name if self.follows and own is not None else ""
            diagnosis = NumbersDiagnosis(self.name, self.what, accepted, mistakes, self.within, self.signs, before)
            raise diagnosis.failure(answer, self._any_sign)

    def _refuse_lucky(self, answer: Any, reached: list[np.ndarray], mistakes: list[Mistake]) -> None:
        """Raise a known mistake that fits every digit.

        After an earlier mistake, a wrong method can land near the value that follows from it.
        """
        given = np.ravel(as_numbers(answer, self.what))

        def is_exactly(value: Any) -> bool:
            return decimals(given) > 6 and agree(np.abs(given), np.abs(np.ravel(np.asarray(value, float))))

        if not self._equals(answer, self.right) and not any(map(is_exactly, reached)):
            for mistake in (mistake for mistake in mistakes if is_exactly(mistake.answer)):
                raise mistake.failure()

    def _equals(self, answer: Any, expected: np.ndarray) -> bool:
        return equals(answer, expected, self.within, self.signs)

    def _earlier_answer(self, check: Check, earlier: Callable[[], Any] | None) -> np.ndarray | None:
        with suppress(Exception):  # A missing or unusable earlier answer leads nowhere.
            if self.follows and earlier:
                return check.numbers(in_order(earlier(), self.follows[0].entries), "", self.follows[0].right.shape)
        return None

    def _accepted(self, own: np.ndarray | None) -> list[np.ndarray]:
        """The right answer, then whatever follows from the student's earlier one."""
        if self.follows is None:
            return [self.right]
        before, step = self.follows
        accepted = [self.right, step(-before.right)] if before.signs else [self.right]
        if own is not None and before.signs and before._equals(own, before.right):
            accepted = [step(align_signs(before.right, own))]  # Their choice of sign binds them.
        with suppress(Exception), np.errstate(all="ignore"):
            if own is not None:
                followed = as_numbers(step(own), self.what, self.right.shape)
                accepted += [] if self._is_degenerate(own, followed) else [followed]
        return [np.asarray(each, float) for each in accepted]

    def _is_degenerate(self, own: np.ndarray, followed: np.ndarray) -> bool:
        """Whether the earlier answer takes the work out of this one, as zeros do. A known mistake never counts so."""
        assert self.follows
        before = self.follows[0]
        if any(before._equals(own, np.asarray(each.answer, float)) for each in before.mistakes):
            return False
        is_emptier = np.count_nonzero(own) < max(1, np.count_nonzero(before.right.round(9)) / 2 + 0.1)
        is_trivial = _is_trivial(followed) and not _is_trivial(self.right) and not are_counts(self.right)
        return bool(is_emptier or is_trivial or (_is_trivial(own) and not _is_trivial(before.right)))

    def _mistakes_after(self, own: np.ndarray | None) -> list[Mistake]:
        """The mistakes that build on the student's earlier answer, which may itself have been given again."""
        if own is None or self.follows is None:
            return []
        found = []
        for each in self.mistakes:
            with suppress(Exception), np.errstate(all="ignore"):
                found.append(Mistake(each.name, self._following[each.name](own), each.hint, each.see))
        if not are_counts(own) and not any(self._are_close(own, each.answer) for each in [*self.mistakes, *found]):
            hint = f"This is your `{self.follows[0].name}` again: a step on the way, not yet the answer."
            found.append(Mistake("intermediate", own, hint, self.see))
        return found


def _is_trivial(numbers: np.ndarray) -> bool:
    return bool(np.isin(np.abs(numbers).round(9), (0, 1)).all())


class Labels(Value):
    """A question whose answer is a name, or a list of names in order, in any letter case.

    `name`, `right`, `what` and `see` are as for Numbers. `among` lists the names that there are.

    >>> heaviest = Labels("heaviest", "width", "variable", see=(2, "Loadings"), among=["length", "width"])
    >>> heaviest.check("Width")
    >>> heaviest.check(1)
    Traceback (most recent call last):
    helpers.checks.failures.KnownMistake: This is the position of the right variable. Give its name...
    """

    def __init__(self, name: str, right: str | list[str], what: str, *, see: Place, among: Iterable[str] = ()) -> None:
        super().__init__(name, right, see)
        self.what, self.among = what, list(among)
        self.alternative(np.char.swapcase(right))

    def record(self) -> dict[str, Any]:
        return {"kind": "labels", "see": list(self.see), "what": self.what, "count": int(np.size(self.right))}

    def check(self, answer: Any) -> None:
        with self._checking() as check:
            if self._equals(answer, self.right):
                return
            for mistake in self.mistakes:
                if self._equals(answer, mistake.answer):
                    raise mistake.failure()
            if isinstance(answer, int | np.integer) and self.among[answer : answer + 1] == [self.right]:
                sentence = f"This is the position of the right {self.what}. Give its name."
                raise KnownMistake(sentence, mistake="position")
            count = np.size(self.right)
            raise self._difference(check.labels(answer, self.what, count), check.labels(self.right, self.what, count))

    def _equals(self, answer: Any, expected: Any) -> bool:
        if (numbers := numbers_in(expected)) is not None:
            return (given := numbers_in(answer)) is not None and fits(given, numbers, THREE_DECIMALS)
        check, count = HiddenCheck(*self.see), np.size(self.right)
        with suppress(CheckFailed):
            return check.labels(answer, self.what, count) == check.labels(expected, self.what, count)
        return False

    def _difference(self, given: list[str], right: list[str]) -> CheckFailed:
        wrong = [place for place, name in enumerate(given) if name != right[place]]
        if sorted(given) == sorted(right):
            order = "reversed" if given == right[::-1] else "wrong_order"
            return KnownMistake(f"For the {self.what} you have the right names in another order.", mistake=order)
        names = HiddenCheck(*self.see).labels(self.among, self.what, len(self.among))
        if all(given[at] not in names and get_close_matches(given[at], [right[at]], cutoff=0.85) for at in wrong):
            sentence = f"Check your spelling: {given[wrong[0]]!r} is close to the right name, but not the same."
            return KnownMistake(sentence, mistake="misspelt")
        if len(wrong) == 1 < len(right):
            sentence = f"For the {self.what} all is right but name {wrong[0] + 1}, counting from 1."
            return KnownMistake(sentence, mistake="one_entry")
        return CheckFailed(f"Your answer for the {self.what} is not right.")


class Choice(Value):
    """A multiple-choice question. `right` is a letter, and `wrong` gives each other letter its hint.

    >>> mean_score = Choice("mean_score", "b", see=(2, "Scores"), wrong={"a": "That is the loadings' length."})
    >>> mean_score.check("a")
    Traceback (most recent call last):
    helpers.checks.failures.KnownMistake: That is the loadings' length...
    """

    def __init__(self, name: str, right: str, *, see: Place, wrong: dict[str, str]) -> None:
        super().__init__(name, right, see)
        self.options = "".join(sorted([right, *wrong]))
        self.alternative(f"({right.upper()})")
        for letter, hint in wrong.items():
            self.mistake(f"option_{letter}", letter, hint)

    def relabel(self, letters: dict[str, str]) -> None:
        """Give the options other letters. A mistake keeps its name, so that the class's mistakes can be counted."""
        if sorted(letters) != list(self.options):  # An option that the question does not know could pass as right.
            raise ValueError(f"{self.name} shows the options {''.join(letters)}, but knows {self.options}")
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
