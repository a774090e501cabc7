"""Questions whose answer is a function that draws. They are marked on what a reader sees."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from helpers.checks import Check, CheckFailed, KnownMistake
from helpers.checks.failures import Place
from helpers.checks.figures.examples import Hints, close_figures, inspect_figures, try_figure
from helpers.checks.figures.features import Requirement
from helpers.checks.figures.reading import Drawing
from helpers.checks.recorded import for_figures, restore, store
from helpers.questions.functions import Cases, Function, Implementation
from helpers.questions.question import HiddenCheck

Demands = Callable[..., list[Requirement]]
"""What a reader must see, for the arguments of one call."""


class Plot(Function):
    """A question whose answer is a function that draws. It decorates the right implementation, or takes it as `right`.

    `cases`, `see` and `ban` are as for a Function. Each part says what the figure `must_show`, or else has a `rule`.
    The public examples are a new draw of each kind of input in `cases`, and then the arguments in `examples`. The
    student sees the figure of the last, or of the first that is wrong in an unknown way.

    >>> import matplotlib.pyplot as plt
    >>> from helpers.questions import Points, table
    >>> @Plot(cases=lambda rng: {"nine rows": (table(rng, 9, 2),)}, see=(1, "Clouds"))
    ... def plot_cloud(X):
    ...     return plt.scatter(*X.T).axes
    >>> @plot_cloud.must_show("points")
    ... def every_row(X):
    ...     return [Requirement(Points(X), "Each row should be a point.")]
    >>> plot_cloud.check(lambda X: plt.plot(*X.T, "o")[0].axes)
    >>> plot_cloud.parts_failed_by(lambda X: plt.scatter(*X[:3].T).axes)
    ['points']
    """

    kind = "plot"

    def __init__(
        self,
        *,
        cases: Cases,
        see: Place,
        ban: Sequence[str] = (),
        examples: Sequence[tuple[Any, ...]] = (),
        right: Implementation | None = None,
    ) -> None:
        super().__init__((), cases=cases, see=see, ban=ban, right=right)
        self._given_examples = examples
        self.demands: dict[str, Demands] = {}
        self._drawings: dict[Implementation, list[Drawing | CheckFailed]] = {}

    def must_show(self, part: str) -> Callable[[Demands], None]:
        """Decorates the function that lists what a reader must see in this part."""
        return lambda demands: self.demands.update({part: demands})

    def blame(self, mistake: str, condition: Any) -> None:
        """For a `rule`, which gets Drawings: fail with the hint of the mistake of this name if the condition holds."""
        known = {each.name: each for each in self.mistakes}[mistake]
        if condition:
            raise known.failure()

    @property
    def parts(self) -> list[str]:
        return list(dict.fromkeys([*self.demands, *self.rules]))

    @cached_property
    def public_arguments(self) -> list[Any]:
        """Return the stored arguments of the public examples. A case with a data frame cannot be stored."""
        cases = self.drawn(1).values() if self.demands else ()
        drawn = [case for case in cases if not any(hasattr(each, "iloc") for each in case)]
        return [store(each, for_figures) for each in [*drawn, *self._given_examples]]

    @property
    def hints(self) -> Hints:
        return {mistake.name: (mistake.hint, mistake.see) for mistake in self.mistakes}

    def record(self) -> dict[str, Any]:
        """The public examples and what must be seen on them, for `try_figure`. A `rule` is code, and is left out."""
        examples = [
            {
                "arguments": given,
                "parts": {part: store(each(*restore(given)), for_figures) for part, each in self.demands.items()},
            }
            for given in self.public_arguments
        ]
        hints = {name: store(hint) for name, hint in self.hints.items()}
        return {"see": list(self.see), "parts": self.parts, "hints": hints, "examples": examples}

    def check(self, answer: Any, part: str | None = None) -> None:
        if part is not None and part not in self.parts:
            raise ValueError(f"{self.name} has no part {part!r}; it has {self.parts}")
        with HiddenCheck(*self.see) as check:
            check.without(self.name, *self.ban)
            self._mark(check, self._draw(check, answer), [part] if part else self.parts)

    def parts_failed_by(self, implementation: Implementation) -> list[str]:
        """Return the parts that one of the key's own implementations fails."""
        return list(self.failures(implementation))

    def faults(self) -> list[str]:
        found, record = [], self.record()
        for mistake in self.mistakes:
            told = {failure.mistake for failure in self.failures(mistake.answer).values()}
            if not told:
                found.append(f"The mistake {mistake.name} passes.")
            elif self.demands and mistake.name not in told:
                found.append(f"The mistake {mistake.name} is not told its own hint.")
            elif not self.rules and _tried(record, mistake.answer) != mistake.name:
                found.append(f"The public examples do not reveal the mistake {mistake.name}.")
        return found

    def failures(self, implementation: Implementation) -> dict[str, CheckFailed]:
        """What each failing part says of one of our own implementations."""
        failures = {}
        for part in self.parts:
            try:
                self._mark(HiddenCheck(*self.see), self._own_drawings(implementation), [part])
            except CheckFailed as failure:
                failures[part] = failure
        return failures

    def _own_drawings(self, implementation: Implementation) -> list[Drawing | CheckFailed]:
        if implementation not in self._drawings:
            self._drawings[implementation] = self._draw(HiddenCheck(*self.see), implementation)
        return self._drawings[implementation]

    def _draw(self, check: Check, implementation: Implementation) -> list[Drawing | CheckFailed]:
        """The figure for each case, up to the first failure that comes instead of one."""
        drawings: list[Drawing | CheckFailed] = []
        try:
            for arguments in self.cases.values():
                # Each call starts on a clean slate, and no figure of hidden inputs is left for the notebook to show.
                close_figures()
                drawings.append(check.drawing(check.call(implementation, *arguments)))
        except CheckFailed as failure:
            drawings.append(failure)
        finally:
            close_figures()
        return drawings

    def _mark(self, check: Check, drawings: list[Drawing | CheckFailed], parts: list[str]) -> None:
        if self.demands and _never_changes(drawings):
            raise KnownMistake(
                f"`{self.name}` draws the same whatever it is given. Draw its arguments, not the notebook's variables.",
                mistake="arguments_ignored",
            )

        def figures() -> Iterator[tuple[Drawing, list[list[Requirement]]]]:
            for got, arguments in zip(drawings, self.cases.values(), strict=False):
                if isinstance(got, CheckFailed):
                    raise got
                yield got, [self.demands[part](*arguments) for part in parts if part in self.demands]

        inspect_figures(figures(), self.hints)
        for number, (got, arguments) in enumerate(zip(drawings, self.cases.values(), strict=False)):
            for part in parts:
                if part in self.rules:
                    with np.errstate(all="ignore"):
                        self.rules[part](check, got, self._own_drawings(self.right)[number], *arguments)


def _never_changes(drawings: list[Drawing | CheckFailed]) -> bool:
    shown = [each.points for each in drawings if isinstance(each, Drawing)]
    return len(shown) > 1 and len(shown[0]) > 2 and all(np.array_equal(shown[0], other) for other in shown[1:])


def _tried(record: dict[str, Any], implementation: Implementation) -> str | None:
    """The mistake that a student with this answer is told before handing in."""
    try:
        try_figure(record, implementation)
    except CheckFailed as failure:
        return failure.mistake
    finally:
        close_figures()
    return None
