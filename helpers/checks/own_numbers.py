"""Shows a student the numbers that belong to their id, and notices when the two no longer agree."""

import json
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from helpers.checks.check_data import NOT_LOADED, PLACEHOLDER, CheckData, check_data, plain_id
from helpers.checks.failures import CheckFailed
from helpers.checks.kernel import running_shell, saved_notebooks
from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import ID_CELL, Risk, Step, answers_under, cells_in, label, question_numbers
from helpers.checks.prompt_figures import with_alt_texts, with_pictures

NO_ID = (
    "This question has numbers of your own. Type your id between the quotes in the cell `student_id` near the top, "
    "run that cell, and then run this one again."
)
NOT_RUN = "*Type your id near the top and run this cell, to see the text with your own numbers.*"
ID_CHANGED = (
    "⚠ Your id has changed from “{}” to “{}”, and your numbers change with it. Put the first id back, or choose "
    "Run → Run All Cells and work your answers out again with the new numbers."
)
RUN_AGAIN = "Keep one id, in the cell near the top. Run all cells, check your answers against the questions, and save."

# The id whose numbers this kernel gave out last.
_id_in_use = ""


def given(name: str) -> Any:
    """Return a number or list that a question gives you: your own, where each student has their own.

    `name` is the one that the question tells you. In problem set 2, with the standard numbers:

    >>> given("S_a")
    [[13, -12], [-12, 20]]
    """
    data = check_data()
    if name not in data.values:
        raise CheckFailed(f"Nothing called {name!r} is given to code here. Copy the numbers from the question.")
    student_id = _use_id(sys._getframe(1).f_globals) if len(data.values[name]) > 1 else ""
    return json.loads(json.dumps(data.entry_for(data.values, name, student_id)))


def show_question(grade_id: str) -> None:
    """Show the prompt with this grade id, with its figures and own numbers. Before the set-up, keep the saved one."""
    from IPython.display import Markdown, display

    try:
        data = check_data()
        text = data.prompts[grade_id]
        student_id = _use_id(sys._getframe(1).f_globals) if PLACEHOLDER.search(text) else ""
        text = with_pictures(data.fill(text, student_id))
    except CheckFailed as failure:
        if text := _saved_prompt(grade_id):
            print("This is the question as you saved it. Choose Run → Run All Above Selected Cell before you go on.")
        else:
            text = f"**{failure}**"
    display(Markdown(text))


def risks_of_other_numbers(steps: Sequence[Step], data: CheckData, student_id: str) -> Iterator[Risk]:
    """Yield a risk for each sign that a notebook showed other numbers than those of the id in its id cell."""
    templates = [step.template for step in steps if step.template]
    numbers = question_numbers(templates)
    for step in steps if student_id else ():
        if step.template and step.template.grade_id in data.prompts and _is_question(step.cell.shown):
            asked = data.fill(data.prompts[step.template.grade_id], student_id)
            if with_alt_texts(step.cell.shown).split() != with_alt_texts(asked).split():
                yield Risk(
                    "The saved notebook shows a question with other numbers or words than its id gives.",
                    RUN_AGAIN,
                    frozenset().union(
                        *(each.names for each in answers_under(templates, templates.index(step.template)))
                    ),
                )
        elif _sets_id_again(step) and student_id not in plain_id(step.cell.text):
            sentence = f"`student_id` is set again in {label(step, numbers)}."
            yield Risk(sentence, RUN_AGAIN, frozenset().union(*(template.names for template in templates)))


def _sets_id_again(step: Step) -> bool:
    is_id_cell = step.template is not None and step.template.grade_id == ID_CELL
    return step.cell.kind == "code" and not is_id_cell and "student_id" in syntax.defines(step.cell.text)


def _is_question(shown: str) -> bool:
    return shown not in ("", NOT_RUN, f"**{NO_ID}**", f"**{NOT_LOADED}**")


def _use_id(notebook: dict[str, Any]) -> str:
    global _id_in_use
    if not (student_id := plain_id(notebook.get("student_id"))):
        raise CheckFailed(NO_ID)
    if not _id_in_use and (shell := running_shell()):
        shell.events.register("post_run_cell", lambda _: _warn_of_another_id(notebook))
    _id_in_use = student_id
    return student_id


def _warn_of_another_id(notebook: dict[str, Any]) -> None:
    if (student_id := plain_id(notebook.get("student_id"))) != _id_in_use:
        print(ID_CHANGED.format(_id_in_use, student_id))


def _saved_prompt(grade_id: str) -> str:
    """Return the text that this cell had when it was saved. Cells of other problem sets lie in other folders."""
    cells = (cell for _, notebook in saved_notebooks() for cell in cells_in(notebook))
    return next((c.shown for c in cells if f'show_question("{grade_id}")' in c.text and _is_question(c.shown)), "")
