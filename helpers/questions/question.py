"""What all kinds of question share."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from helpers.checks import Check
from helpers.checks.failures import Mistake, Place


class HiddenCheck(Check):
    """The check of a hidden test. It says nothing on success, and never quotes the expected values."""

    visible = False


class Question(ABC):
    """One name that a student defines. `see` is where to read; `ban` lists what the answer may not call."""

    kind = "value"

    def __init__(self, name: str, right: Any, see: Place, ban: Sequence[str] = ()) -> None:
        self.name = name
        self.right = right
        self.see = see
        self.ban = tuple(ban)
        self.mistakes: list[Mistake] = []
        self.alternatives: list[Any] = []
        self.working: tuple[str, ...] = ()
        self.borderline: list[str] = []

    def worked(self, *steps: str) -> None:
        """State the worked solution, with one argument for each step, in Markdown and with this variant's numbers."""
        self.working = steps

    def margin(self, what: str, gap: float, least: float) -> None:
        """State a gap that a reader must be able to see. Numbers that leave less than `least` are drawn again."""
        if not round(gap, 9) >= least:
            self.borderline.append(f"It is borderline: {what} is {gap:.3g}, and should be at least {least:g}.")

    @abstractmethod
    def check(self, answer: Any) -> None:
        """The hidden test: raise CheckFailed unless the student's answer is right."""

    def faults(self) -> list[str]:
        """What would make marks or hints unfair, a sentence each."""
        return []

    @abstractmethod
    def cell(self, answer: Any) -> str:
        """The code of an answer cell that gives the right answer, an alternative or a mistake."""
