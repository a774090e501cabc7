"""Puts a key's numbers, rules and recorded checks into its source notebook."""

import re
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers.checks import READY_MADE, SOLVERS
from helpers.checks.check_data import PLACEHOLDER, CheckData
from helpers.checks.notebook.cells import grade_id, headings, role
from helpers.checks.prompt_figures import FIGURE
from helpers.course.assignment.model import CHECKS_CELL, ID_CELL, MODEL_ID
from helpers.course.assignment.source import practice_name
from helpers.course.errors import CourseError
from helpers.questions.key_files import KEY, KEY_FILE
from helpers.questions.keys import Key, beside, load_key
from helpers.questions.problems import KeyFault
from helpers.questions.variants import VariantAssignment

ANSWER = re.compile(r"""\bkey\.answer\(\s*["'](\w+)["']\s*\)""")
GIVEN = re.compile(r"""\bgiven\(\s*["'](\w+)["']\s*\)""")
CHECKED = re.compile(r"""\bcheck_(?:answer|form)\(\s*["'](\w+)["']""")
RULE = re.compile(r"\{\{ ?rule ?\}\}")
FOLDED = {"jupyter": {"source_hidden": True}, "cellView": "form"}
# Colab folds a cell only if its first line is a title.
CHECKS_CODE = """# @title Run this folded cell too. It holds what the checks need, and nothing to read.
from helpers.checks import given, load_worksheet

load_worksheet("{packed}")  # fmt: skip  # noqa: E501"""
PROMPT_CODE = """# @title Run this folded cell to see the text, with {what}.
from helpers.checks import show_question

show_question("{name}")"""
ID_PROMPT = """**Your numbers are your own.** Type your id, the one that your instructor asks for, between the quotes \
below. Letter case and spaces do not matter. Then choose **Run → Run All Cells**, and every question appears with \
your numbers.

Your answers are marked on the numbers of the id that stands here when you hand in, so do not change it later."""
ID_CODE = f'student_id = ""\n### BEGIN SOLUTION\nstudent_id = "{MODEL_ID}"\n### END SOLUTION'


@contextmanager
def using_key(folder: Path) -> Iterator[Key]:
    """Load the key in this folder. An error in it, or in the `with` block, becomes a message that names the line."""
    try:
        key = load_key(folder)
        with beside(folder):
            yield key
    except CourseError:
        raise
    except KeyFault as error:
        raise CourseError(f"{folder} cannot be used: {error}.") from error
    except Exception as error:
        places = [
            f"{path}, line {line},"
            for frame, line in traceback.walk_tb(error.__traceback__)
            if (path := Path(frame.f_code.co_filename)) == folder / KEY_FILE or path.is_relative_to(folder / KEY)
        ]
        where = places[-1] if places else f"The key in {folder}"
        raise CourseError(f"{where} fails with {type(error).__name__}: {error}") from error


def fill_from_key(notebook: NotebookNode, folder: Path, variant_assignment: VariantAssignment) -> CheckData:
    """Change the notebook into the one for this class, still with its solutions and hidden tests."""
    with using_key(folder) as key:
        key = key.for_student(variant_assignment, MODEL_ID)
        numbers = _fill_rules(notebook.cells, key)
        code = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
        if unknown := sorted({*CHECKED.findall(code), *ANSWER.findall(code)} - key.questions.keys()):
            raise KeyFault(f"the notebook has a question {unknown[0]}, and the key has none of that name")
        data = key.check_data(variant_assignment, PLACEHOLDER.findall(prose), GIVEN.findall(code))
        for cell in notebook.cells:
            cell.source = with_answers(cell.source, key)
            if role(cell) == "test":  # Run All then goes on past a question that is not answered yet.
                cell.metadata.tags = sorted({*cell.metadata.get("tags", ()), "raises-exception"})
        practised = {name for problem in key.problems for name in problem.practised}
    for name in practised:
        data.questions[name]["practice"] = practice_name(folder.name).as_posix()
    questions = {name: data.questions[name] | {"number": numbers.get(name, name)} for name in CHECKED.findall(code)}
    data = replace(data, assignment=folder.name, questions=questions)
    notebook.cells = [part for number, cell in enumerate(notebook.cells) for part in _with_numbers(cell, number, data)]
    _add_checks(notebook.cells, data, folder)
    return data


def with_answers(code: str, key: Key) -> str:
    """Replace each `key.answer("name")` in a model answer with the value."""
    return ANSWER.sub(lambda found: repr(key.answer(found[1])).replace("'", '"'), code)


def _fill_rules(cells: list[NotebookNode], key: Key) -> dict[str, str]:
    """Write each question's rule into its prompt, and return the number that its heading gives it."""
    questions, numbers = key.questions, {}
    prompts: list[NotebookNode] = []
    number = ""
    for cell in cells:
        if cell.cell_type == "markdown" and role(cell) == "given":
            if found := headings(cell.source, "###"):
                prompts, number = [], found[-1]["title"].partition(". ")[0]
            prompts.append(cell)
        elif role(cell) == "answer" and (question := questions.get(grade_id(cell) or "")):
            numbers[question.name] = number or question.name
            stating = [prompt for prompt in prompts if RULE.search(prompt.source)]
            is_stated = any("**Rule:**" in prompt.source for prompt in prompts)
            if bool(stating) != bool(question.ban) and not (question.ban and is_stated):
                raise KeyFault(
                    f"{question.name} bans {question.ban[0]}, so its prompt needs the line {{{{rule}}}}"
                    if question.ban
                    else f"the prompt of {question.name} has {{{{rule}}}}, but the key gives it no `ban`"
                )
            for prompt in stating:
                prompt.source = RULE.sub(f"**Rule:** {rule_in_words(question.ban)}.", prompt.source)
    return numbers


def rule_in_words(ban: Sequence[str]) -> str:
    """Put a question's banned names in words, such as “no `cov` and nothing ready-made”."""
    groups = {
        words: group
        for words, group in (("no solver", SOLVERS), ("nothing ready-made", READY_MADE))
        if {*group} <= {*ban}
    }
    names = [f"`{name}`" for name in ban if not any(name in group for group in groups.values())]
    listed = " or ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))
    return (", and " if len(names) > 1 else " and ").join([*[f"no {listed}"] * bool(names), *groups])


def _with_numbers(cell: NotebookNode, number: int, data: CheckData) -> Iterator[NotebookNode]:
    """Yield a cell with its numbers filled in.

    A prompt that differs between students or machines becomes a code cell that shows it.
    """
    if cell.cell_type != "markdown":
        yield cell
        return
    own = [name for name in PLACEHOLDER.findall(cell.source) if len(data.texts[name]) > 1]
    if not own:
        cell.source = data.fill(cell.source)
        if not FIGURE.search(cell.source) or role(cell) != "given":
            yield cell
            return
    heading, _, body = cell.source.partition("\n") if cell.source.startswith("#") else ("", "", cell.source)
    if role(cell) != "given" or any(name in own for name in PLACEHOLDER.findall(heading)):
        raise CourseError(
            f"{data.assignment}: {own[0]} differs between students, so it cannot stand in a heading or a mark scheme."
        )
    name = f"own-{cell.get('id', number)}"[:64]
    data.prompts[name] = body.strip()
    if heading:
        cell.source = data.fill(heading)
        yield cell
    code = PROMPT_CODE.format(name=name, what="your own numbers" if own else "its figure")
    # Stock nbgrader refuses a notebook with a locked cell that source/ lacks. It cannot grade own numbers anyway.
    yield _graded_cell(name, code, {**FOLDED, "editable": False, "deletable": False}, locked=bool(own))


def _add_checks(cells: list[NotebookNode], data: CheckData, folder: Path) -> None:
    place = next((place for place, cell in enumerate(cells) if grade_id(cell) == CHECKS_CELL), None)
    if place is None:
        if data.questions or data.values or data.prompts:
            raise CourseError(f"The notebook in {folder} needs the read-only cell {CHECKS_CELL}; see `course new`.")
        return
    cells[place].source = CHECKS_CODE.format(packed=data.pack())
    cells[place].metadata.update(FOLDED)
    if data.is_personal:
        cells[place + 1 : place + 1] = [
            new_markdown_cell(ID_PROMPT, id=f"ask-{ID_CELL}"),
            _graded_cell(ID_CELL, ID_CODE, {}, solution=True),
        ]


def _graded_cell(name: str, code: str, metadata: Mapping[str, object], **mark: bool) -> NotebookNode:
    kind = {"grade": False, "solution": False, "locked": False, "task": False, "schema_version": 3, "grade_id": name}
    return new_code_cell(code, id=name, metadata={**metadata, "nbgrader": kind | mark})
