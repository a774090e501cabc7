"""Finds where a notebook asked its student other questions than those that it is now marked on."""

import json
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
