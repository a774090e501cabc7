"""The last cell of a problem set: is the saved notebook fit to hand in?"""

import os
import sys
import time
from typing import Any

# By the code of a cell, when this kernel last ran it. What ran after the last save may be missing from the file.
run_at: dict[str, float] = {}


def check_notebook(name: str) -> None:
    """Run the saved copy of problem set `name` as the grader will, and say what still needs doing."""
    if os.environ.get("NBGRADER_EXECUTION"):
        return  # Grading, validation and this very check all run the cell that calls it.
    from helpers.checks.handin_report import report

    try:
        for paragraph in report(name):
            print(paragraph, end="\n\n", flush=True)
    except KeyboardInterrupt:
        print("The check was interrupted. Run this cell again to finish it.")
    except Exception as error:
        print(f"The check could not finish ({type(error).__name__}: {error}).")
        print("Restart the kernel, run all cells, and read each check's message before you hand in.")


def running_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def _note_run(info: Any) -> None:
    run_at.pop(info.raw_cell, None)
    run_at[info.raw_cell] = time.time()


if running_shell():
    running_shell().events.register("pre_run_cell", _note_run)
