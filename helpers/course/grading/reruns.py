"""Runs variants of a student's code on their side, to find a mistake. Whatever a variant does costs them nothing."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from helpers.course.grading.stand_ins import likeness
from helpers.course.sandbox import codec
from helpers.course.sandbox.limits import MB
from helpers.course.sandbox.student_side import StudentSide
from helpers.course.sandbox.watch import Stopped

SECONDS = 1.0


def rerun(student: StudentSide, source: str, name: str, arguments: Sequence[Any] | None) -> Any:
    """`history.run_beside`, in the student's process."""
    most, seconds_left = student.limits.answer_mb * MB, student.seconds_left
    request = {"do": "rerun", "source": source, "name": name, "arguments": codec.encode(arguments), "most": most}
    try:
        reply = student.ask(request, SECONDS)
    except Stopped:
        with suppress(Stopped):
            student.ask({"do": "figures"})  # A restart, if one is needed, is on our time too.
        raise
    finally:
        student.seconds_spent -= seconds_left - student.seconds_left
    if "error" in reply:
        raise likeness(reply["error"])
    return codec.decode(reply["value"], most)
