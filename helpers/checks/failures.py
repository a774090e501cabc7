"""What a check raises. The message is all that the student is shown."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

Place = tuple[int, str]
"""A lecture's number and the title of one of its sections."""


class CheckFailed(AssertionError):
    """An answer is wrong. `mistake` is the id of what went wrong, `a+b` for two things, or "" if that is unknown."""

    def __init__(self, sentence: str, see: Place | None = None, mistake: str = "") -> None:
        super().__init__(sentence)
        self.mistake = mistake
        self.sentence = sentence
        self.see = see
        self.example = ""  # Lines in a fixed-width font: an input, and the student's result beside the right one.
        self.first_step = ""  # Of the worked solution, in Markdown. Only the feedback page shows it.
        self.advice = ""  # A further line for the student's screen.

    def __str__(self) -> str:
        if self.see is None:
            return self.sentence
        return f"{self.sentence} See lecture {self.see[0]}, “{self.see[1]}”."

    def _render_traceback_(self) -> list[str]:
        """Return the lines that IPython shows in place of the traceback."""
        return [f"✗ {self}", *filter(None, [self.example and f"\n{self.example}\n", self.advice])]


class Unanswered(CheckFailed):
    """There is no answer yet."""

    def __init__(self, sentence: str = "Not answered.") -> None:
        super().__init__(sentence)


class KnownMistake(CheckFailed):
    """An answer is wrong in a way that has a name."""


class NotAllowed(CheckFailed):
    """An answer calls something that the question rules out."""


@contextmanager
def pointing_to(see: Place) -> Iterator[None]:
    """Give this place to read to a failure that has none. A missing answer needs no reading."""
    try:
        yield
    except CheckFailed as failure:
        if not isinstance(failure, Unanswered):
            failure.see = failure.see or see
        raise


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that learners give, with the hint that names it."""

    name: str
    answer: Any
    hint: str
    see: Place

    def failure(self) -> KnownMistake:
        return KnownMistake(self.hint, self.see, self.name)
