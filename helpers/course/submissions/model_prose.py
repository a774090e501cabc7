"""Finds written answers that repeat the model answer word for word."""

import re
from collections.abc import Iterator

from helpers.checks.notebook.cells import Rebuilt, listed, question_numbers
from helpers.course.assignment.model import ProblemSet

# Long enough that a definition or a stock phrase does not reach it.
WORDS_IN_A_ROW = 15
LONGEST = 100_000  # characters of one answer


def flags_about_model_prose(rebuilt: Rebuilt, problem_set: ProblemSet) -> Iterator[str]:
    """Yield a reason for review if an answer shares a long run of words with its model, and not with a prompt."""
    numbers = question_numbers(problem_set.templates)
    shared = {
        numbers[step.template.grade_id]: _runs(step.cell.text) & _runs(step.template.model)
        for step in rebuilt.steps
        if step.is_students and step.template and step.template.role == "written" and step.cell.kind == "markdown"
    }
    if any(shared.values()):
        given = set[tuple[str, ...]]().union(*(_runs(template.released) for template in problem_set.templates))
        if repeated := [number for number, runs in shared.items() if runs - given]:
            yield f"The answer to {listed(repeated)} has {WORDS_IN_A_ROW} or more words in a row of the model answer."


def _runs(text: str) -> set[tuple[str, ...]]:
    """Every run of words in the text. Formulas are left out, as right ones are alike."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"\$+[^$]*\$+", " ", text[:LONGEST]).casefold())
    return {tuple(words[start : start + WORDS_IN_A_ROW]) for start in range(len(words) - WORDS_IN_A_ROW + 1)}
