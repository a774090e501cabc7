"""The last cell of a problem set, which says whether the saved notebook is ready to hand in."""

import os
import re
import time
from collections.abc import Iterator

from helpers.checks.check_data import PACKED
from helpers.checks.handin.review import Review
from helpers.checks.handin.run import run_steps
from helpers.checks.handin.saved_copy import Copy, copies_of
from helpers.checks.kernel import notebook_folder

NEEDS_CHECK_DATA = re.compile(r"\b(check_answer|check_form|show_question|load_worksheet)\(")
NOT_FOUND = (
    "No saved copy of {name} can be read in {folder}. Save the notebook, then run this cell again. "
    "In a hosted notebook such as Colab, run all cells from the top instead."
)
FROM_HISTORY = (
    "This notebook is no file that Python can read, so the code that you have run is checked, in a fresh Python. "
    "An answer that you have not run counts as not answered. Look through your written answers yourself."
)
NO_RECORD = "This notebook has lost its record of the release, so missing or edited cells cannot be found."
NO_FOLDED_CELL = (
    "The folded set-up cell is missing or changed, so your answers cannot be checked here. That costs no points, as "
    "grading restores it. To check them, undo the change or copy that cell from a fresh notebook, and save."
)
HIDDEN_TESTS = (
    "Hidden tests are still to come: they try your code on other inputs and mark your numbers, "
    "so passing here does not promise full marks. Your instructor marks the written answers."
)


def check_notebook(name: str) -> None:
    """Run the saved notebook in a fresh Python, as the grader will, and print what still needs doing.

    `name` is the problem set's name. The last cell of each set has this call. Before any work is done, it prints:

    >>> check_notebook("ps2-pca-by-hand")
    Checking ps2-pca-by-hand.ipynb, saved just now, in a fresh Python. Only saved work counts.
    <BLANKLINE>
    Not answered yet:
      • 1a
      • 1b
    ...
    Not ready yet. 0 of ... visible checks pass.
    ...
    """
    if os.environ.get("NBGRADER_EXECUTION"):
        return  # Grading, validation and this very check all run the cell that calls it.
    try:
        for paragraph in report(name):
            print(paragraph, end="\n\n", flush=True)
    except KeyboardInterrupt:
        print("The check was interrupted. Run this cell again to finish it.")
    except Exception as error:
        print(f"The check could not finish ({type(error).__name__}: {error}).")
        print("Restart the kernel, run all cells, and read each check's message before you hand in.")


def report(name: str) -> Iterator[str]:
    """Yield what the last cell prints, a paragraph at a time, so that the first appears before the slow run."""
    if not (copies := copies_of(name)):
        yield NOT_FOUND.format(name=name, folder=notebook_folder())
        return
    copy = copies[0]
    yield _introduction(copy, copies[1:])
    code = "\n".join(step.cell.text for step in copy.rebuilt.steps if step.cell.kind == "code")
    if NEEDS_CHECK_DATA.search(code) and not PACKED.search(code):
        yield NO_FOLDED_CELL
        return
    if not copy.has_manifest:
        yield NO_RECORD
    review = Review(copy, run_steps(copy.rebuilt.steps, copy.manifest, notebook_folder()))
    obstacles = review.obstacles()
    for title, lines in (obstacles | review.remarks()).items():
        if lines:
            yield "\n".join([f"{title}:", *(f"  • {line}" for line in dict.fromkeys(lines))])
    yield " ".join(_verdict(review, is_ready=not any(obstacles.values())))
    if any(template.role == "test" for template in copy.manifest.templates):
        yield HIDDEN_TESTS


def _introduction(copy: Copy, others: list[Copy]) -> str:
    if copy.path is None:
        return FROM_HISTORY if copy.origin == "history" else "Checking this notebook as it stands, in a fresh Python."
    minutes = int(time.time() - copy.path.stat().st_mtime) // 60
    age = "just now" if minutes < 1 else f"{minutes} minute{'s' * (minutes > 1)} ago"
    lines = [f"Checking {copy.path.name}, saved {age}, in a fresh Python. Only saved work counts."]
    if names := ", ".join(other.path.name for other in others if other.path):
        lines.append(f"Other copies in this folder are not checked, and should not be handed in: {names}.")
    return "\n".join(lines)


def _verdict(review: Review, is_ready: bool) -> Iterator[str]:
    if not is_ready:
        yield "Not ready yet."
    elif path := review.copy.path:
        yield f"Ready to hand in: {path.name}."
    else:
        what = "Your code is ready" if review.copy.origin == "history" else "Ready"
        yield f"{what} to hand in: download the notebook as an .ipynb file."
    if review.tests and review.student_id != "":
        yield f"{len(review.tests) - len(review.failed)} of {len(review.tests)} visible checks pass."
    if review.student_id:
        yield f"You are marked on the numbers of the id “{review.student_id}”."
