"""Turns the files handed in into the notebook that is graded, with the same code as the student's last cell."""

import ast
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import PurePosixPath

from helpers.checks import CheckFailed
from helpers.checks.check_data import PACKED, CheckData, is_close
from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import (
    CHECKS_CELL,
    Cell,
    Rebuilt,
    Risk,
    Step,
    TemplateCell,
    answers_under,
    listed,
    printable,
    question_numbers,
    squeezed,
)
from helpers.checks.notebook.names import nodes_of
from helpers.checks.notebook.rebuild import Rebuilder
from helpers.checks.notebook.recognise import is_blank
from helpers.course.assignment.model import ProblemSet
from helpers.course.submissions.notebooks import handed_in_as, notebooks_in
from helpers.course.submitted import SECRET

DOCUMENT = re.compile(r"\.(pdf|docx?|odt|rtf|pages|txt|md|png|jpe?g|webp|heic)$", re.IGNORECASE)
# A file below the notebook's folder, on any system.
RELATIVE_PATH = re.compile(r"(?:\w[\w -]{0,60}/){0,4}\w[\w .()+-]{0,100}\.\w{1,8}")
MOST_PATHS = 200
# Unpacked JSON can take 25 times its size in memory, so a student's check data may not be much larger than ours.
LARGEST_EARLIER, MOST_COPIES = 2_000_000, 3
OTHER_NUMBERS = "This notebook is of another release, whose questions had other numbers than it was marked on."
AS_HANDED_IN = (
    "Cells were moved, changed or deleted, or an answer stands outside its cell. As in nbgrader, the cells were run "
    "as they stand, with the instructor's text in the locked ones."
)
# Long enough that a definition or a stock phrase does not reach it.
WORDS_IN_A_ROW = 15
LONGEST = 100_000  # characters of one answer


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
        chosen = _in_own_order(chosen, found[name].cells, problem_set.templates)
    chosen.files = files | _under_used_names(chosen, files, problem_set)
    _flag_other_questions(chosen, found[name].cells, problem_set)
    if problem_set.variant_assignment.mode != "standard" and chosen.is_newer(CHECKS_CELL):
        chosen.review_flags.append("This notebook is of a release without own numbers, but was marked on such.")
    chosen.review_flags += _flags_about_model_prose(chosen, problem_set)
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


def _under_used_names(rebuilt: Rebuilt, files: dict[str, bytes], problem_set: ProblemSet) -> dict[str, bytes]:
    """Return the files that were renamed on their way here, under the names that the code uses. Notes each."""
    if not (names := [name for name in files if ".ipynb" not in name.lower()]):
        return {}
    paths = [path for step in rebuilt.steps if step.cell.kind == "code" for path in _paths_in(step.cell.text)]
    ours = (problem_set.files | problem_set.private_files).keys() - set(problem_set.students_files)
    lacking = [path for path in dict.fromkeys(paths) if path not in files and path not in ours]
    unused = [name for name in names if name not in paths]
    used_as = {name: path for path in lacking[:MOST_PATHS] if (name := handed_in_as(path, unused))}
    rebuilt.notes += [
        f"“{printable(name)}” was also given the name “{printable(path)}”, which the notebook uses."
        for name, path in used_as.items()
    ]
    return {path: files[name] for name, path in used_as.items()}


def _paths_in(code: str) -> Iterator[str]:
    """Yield the relative paths that the code may open or import."""
    for node in (node for statement in syntax.statements(code) for node in nodes_of(statement)):
        match node:
            case ast.Constant(str(text)) if RELATIVE_PATH.fullmatch(text.removeprefix("./")):
                yield text.removeprefix("./")
            case ast.Import(names=aliases):
                yield from (f"{alias.name}.py" for alias in aliases)
            case ast.ImportFrom(module=str(module)):
                yield f"{module}.py"


def _in_own_order(repaired: Rebuilt, cells: list[Cell], templates: tuple[TemplateCell, ...]) -> Rebuilt:
    """Build a plain assignment's notebook as nbgrader does, if each of its grade ids is in it exactly once.

    Where the repairs would have run other code, any points that are lost go to review.
    """
    if sorted(c.grade_id for c in cells if c.grade_id) != sorted(t.grade_id for t in templates if t.grade_id):
        return repaired
    marked = {step.grade_id: step for step in repaired.steps}
    unmarked = {(t.cell["cell_type"], squeezed(t.released)): t for t in templates if not t.grade_id}
    steps = []
    for cell in cells:
        template = marked[cell.grade_id].template if cell.grade_id else None
        if template is None:
            template = unmarked.pop((cell.kind, squeezed(cell.text)), None)
            if template or cell.text.strip():
                steps.append(Step(template, cell, is_students=template is None))
        elif template.cell["cell_type"] == "code" and not template.is_locked:
            steps.append(Step(template, replace(cell, kind="code"), is_students=not is_blank(cell.text, template)))
        else:
            steps.append(marked[cell.grade_id])
    if _code(steps) == _code(repaired.steps):
        return repaired
    risks = [Risk(AS_HANDED_IN, "", test=template.grade_id) for template in templates if template.role == "test"]
    return replace(repaired, steps=steps, notes=[], review_flags=[], risks=risks)


def _code(steps: list[Step]) -> list[str]:
    return [step.cell.text.strip() for step in steps if step.cell.kind == "code" and step.cell.text.strip()]


def _flag_other_questions(rebuilt: Rebuilt, cells: list[Cell], problem_set: ProblemSet) -> None:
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


def _flags_about_model_prose(rebuilt: Rebuilt, problem_set: ProblemSet) -> Iterator[str]:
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
