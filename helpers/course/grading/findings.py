"""Turns the failure of a test into a finding that its student may read."""

import builtins
from contextlib import suppress
from typing import Any

from helpers.checks import CheckFailed, KnownMistake, NotAllowed, Unanswered
from helpers.checks.check import built_in_name
from helpers.course.gradebook.graded_work import (
    LONGEST_EXAMPLE,
    LONGEST_SENTENCE,
    NOT_COMPLETED,
    NOT_RIGHT,
    Finding,
    FindingKind,
    Reading,
)
from helpers.course.sandbox import codec
from helpers.course.submissions.sanitise import safe_text
from helpers.course.submitted import printable

KINDS: dict[type, FindingKind] = {Unanswered: "unanswered", KnownMistake: "mistake", NotAllowed: "not-allowed"}
UNANSWERED = Finding("unanswered", Unanswered().sentence)
PART_OF_THE_POINTS = Finding("wrong", "This answer is not wholly right: the test gives it less than its full points.")


def finding_of(failure: BaseException, visible_line: str, is_blank: bool) -> Finding:
    """Return what the student is told of a test's failure.

    `visible_line` is the statement that failed, or "" if it is hidden. A hidden statement's message is never quoted.
    """
    if isinstance(failure, CheckFailed):
        kind: FindingKind = next((kind for family, kind in KINDS.items() if isinstance(failure, family)), "wrong")
        sentence = safe_text(failure.sentence)[:LONGEST_SENTENCE]
        reading, example = failure.see and Reading(*failure.see), safe_text(failure.example)[:LONGEST_EXAMPLE]
        return Finding(kind, sentence, failure.mistake, reading, example, failure.first_step)
    function = getattr(failure, "raised_by", "")
    if is_blank or (function and isinstance(failure, NotImplementedError)):
        return UNANSWERED
    if function:
        error = in_words(failure) if visible_line else f"{built_in_name(failure)} in a hidden test"
        return Finding("wrong", f"`{function}` stopped with {error}.")
    # pytest's failures are outside the family of Exception.
    if not isinstance(failure, AssertionError) and isinstance(failure, Exception | SystemExit):
        return Finding("wrong", NOT_COMPLETED)
    if not visible_line:
        return Finding("wrong", NOT_RIGHT)
    is_short = "\n" not in visible_line and "`" not in visible_line
    which = f"`{printable(visible_line, 200)}`" if is_short else f"with {in_words(failure)}"
    return Finding("wrong", f"This answer is not right: it fails the visible test {which}.")


def rebuilt_error(claimed: Any) -> Exception:
    """Rebuild a student's exception from the sandbox's report: its name, its message and its built-in class."""
    claimed = claimed if isinstance(claimed, dict) else {}
    name, text = codec.identifier(safe_text(claimed.get("name"))), safe_text(claimed.get("text"), 2000)
    family = getattr(builtins, safe_text(claimed.get("family")), None)
    is_ordinary = isinstance(family, type) and issubclass(family, Exception)
    # StopIteration would quietly end a loop in the test.
    kind: Any = family if is_ordinary and family not in (StopIteration, ExceptionGroup) else Exception
    with suppress(TypeError):
        if kind.__name__ == name and str(kind(text)) == text:
            return kind(text)
    kind = type(name, (kind,), {"__str__": lambda self: text})
    return kind.__new__(kind, text)


def in_words(error: BaseException) -> str:
    return f"{type(error).__name__}: {printable(error, 200).strip().rstrip('.')}".rstrip(": ")
