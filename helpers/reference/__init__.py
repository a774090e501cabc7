"""For instructors: the right answer and the known mistakes of every question, one module a problem set."""

from importlib import import_module

from helpers.reference.question import Question


def questions(assignment: str) -> dict[str, Question]:
    """The automatically graded questions of an assignment such as `ps2-pca-by-hand`, by the name that each defines."""
    module = import_module(f"{__name__}.{assignment.partition('-')[0]}")
    return {value.name: value for value in vars(module).values() if isinstance(value, Question)}
