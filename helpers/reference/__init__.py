"""For instructors: the kinds of question, and right and wrong implementations for keys to use."""

from typing import TYPE_CHECKING

from helpers.reference.shipped import shipped_key

if TYPE_CHECKING:
    from helpers.reference.question import Question


def questions(assignment: str) -> dict[str, "Question"]:
    """The automatic questions of a shipped set such as `ps2-pca-by-hand`, by the name that each defines."""
    return shipped_key(assignment).questions
