"""Turns the files handed in into the notebook that is graded, with the same code as the student's last cell."""

import re
from pathlib import PurePosixPath

from helpers.checks.notebook.cells import CHECKS_CELL, Cell, Rebuilt, Step, listed, printable
from helpers.checks.notebook.rebuild import Rebuilder
from helpers.course.assignment.model import ProblemSet
from helpers.course.submissions.notebooks import notebooks_in
from helpers.course.submissions.own_order import in_own_order
from helpers.course.submissions.review_flags import flag_other_questions, flags_about_model_prose
from helpers.course.submitted import SECRET

DOCUMENT = re.compile(r"\.(pdf|docx?|odt|rtf|pages|txt|md|png|jpe?g|webp|heic)$", re.IGNORECASE)


def rebuild_submission(files: dict[str, bytes], problem_set: ProblemSet) -> Rebuilt:
    """Choose the notebook among a student's files, and rebuild it.

    Of several, take the one with the most answers; then the rightly named one; then the last by name.
    """
    found, refused = notebooks_in(files, problem_set)
    candidates = {
        name: Rebuilder(problem_set.templates, each.cells, each.released_ids).rebuild() for name, each in found.items()
    }
    name = max(candidates, key=lambda name: (candidates[name].answered(), name == problem_set.file_name, name))
    chosen, shown = candidates[name], f"“{printable(name)}”"
    if problem_set.is_plain:
        chosen = in_own_order(chosen, found[name].cells, problem_set.templates)
    chosen.files = files
    flag_other_questions(chosen, found[name].cells, problem_set)
    if problem_set.variant_assignment.mode != "standard" and chosen.is_newer(CHECKS_CELL):
        chosen.review_flags.append("This notebook is of a release without own numbers, but was marked on such.")
    chosen.review_flags += flags_about_model_prose(chosen, problem_set)
    if name != problem_set.file_name:
        chosen.notes.insert(0, f"{shown} was graded as {problem_set.file_name}.")
    if not files[name].lstrip().startswith(b"{"):
        chosen.notes.append("The file was saved with a byte-order mark, and was read all the same.")
    if rivals := [other for other, rebuilt in candidates.items() if rebuilt.work() != chosen.work()]:
        chosen.review_flags.append(
            f"More than one notebook could be the one: {shown} was graded, not {listed(rivals, '“”')}."
        )
    for other, cause in refused.items():
        (chosen.review_flags if other == problem_set.file_name else chosen.notes).append(f"{cause} It was left out.")
    documents = [other for other in files if DOCUMENT.search(other) and other not in (*found, SECRET)]
    unnamed = [other for other in documents if PurePosixPath(other).name.encode(errors="replace") not in files[name]]
    if unnamed and any(step.is_blank and step.template and step.template.points for step in chosen.steps):
        chosen.review_flags.append(f"A written answer is blank, and may be in {listed(unnamed, '“”')}.")
    return chosen


def model_answers(problem_set: ProblemSet) -> Rebuilt:
    """Return the notebook with the instructor's own answers in it."""
    return Rebuilt([Step(t, Cell(t.cell["cell_type"], t.model), t.is_answer) for t in problem_set.templates])


def as_released(problem_set: ProblemSet) -> list[Step]:
    """Return the notebook's cells with no answer in them."""
    return [Step(t, Cell(t.cell["cell_type"], t.released), is_students=False) for t in problem_set.templates]
