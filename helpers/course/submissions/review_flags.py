"""Sends work to review if it answered other questions than it is marked on, or repeats a model answer."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from helpers.checks import CheckFailed
from helpers.checks.check_data import PACKED, CheckData, is_close
from helpers.checks.notebook.cells import Cell, Rebuilt, Risk, answers_under, listed, question_numbers
from helpers.course.assignment.model import CHECKS_CELL, ProblemSet

# Unpacked JSON can take 25 times its size in memory, so a student's check data may not be much larger than ours.
LARGEST_EARLIER, MOST_COPIES = 2_000_000, 3
OTHER_NUMBERS = "This notebook is of another release, whose questions had other numbers than it was marked on."


def flag_other_questions(rebuilt: Rebuilt, cells: list[Cell], problem_set: ProblemSet) -> None:
    """Send the work to review if its numbers were others, and each lost point whose question had other words."""
    ours, templates, reworded = problem_set.check_data, problem_set.templates, [*rebuilt.reworded]
    released = "".join(template.released for template in templates if template.grade_id == CHECKS_CELL)
    others = [packed for cell in cells for packed in PACKED.findall(cell.text) if packed not in released]
    for packed in list(dict.fromkeys(others))[:MOST_COPIES]:
        with suppress(CheckFailed, TypeError, AttributeError):  # A damaged cell shows nothing about the numbers.
            theirs = CheckData.unpack(packed, LARGEST_EARLIER + 2 * len(json.dumps(vars(ours))))
            tables = ((theirs.texts, ours.texts), (theirs.values, ours.values))
            if theirs.salt != ours.salt or any(
                not is_close(old[name], new[name]) for old, new in tables for name in old.keys() & new.keys()
            ):
                rebuilt.review_flags.append(OTHER_NUMBERS)
            for index, template in enumerate(templates):
                if theirs.prompts.get(template.grade_id) != ours.prompts.get(template.grade_id):
                    reworded += answers_under(templates, index)
    numbers = question_numbers(templates)
    sentence = "The text of {} in this notebook differs from the one that it is marked on."
    if written := [numbers[template.grade_id] for template in reworded if template.points]:
        rebuilt.notes.append(sentence.format(listed(written)))
    rebuilt.risks += [
        Risk(sentence.format(numbers[template.grade_id]), "", template.names) for template in reworded if template.names
    ]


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
    """Return every run of words in the text. Formulas are left out, as right ones are alike."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"\$+[^$]*\$+", " ", text[:LONGEST]).casefold())
    return {tuple(words[start : start + WORDS_IN_A_ROW]) for start in range(len(words) - WORDS_IN_A_ROW + 1)}
