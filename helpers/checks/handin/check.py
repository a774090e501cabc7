"""The last cell of a problem set: is the saved notebook fit to hand in?"""

import os
import sys
import time
from pathlib import Path
from typing import Any

# By the code of a cell, when this kernel last ran it. What ran after the last save may be missing from the file.
run_at: dict[str, float] = {}


def check_notebook(name: str) -> None:
    """Run the saved copy of problem set `name` as the grader will, and say what still needs doing."""
    if os.environ.get("NBGRADER_EXECUTION"):
        return  # Grading, validation and this very check all run the cell that calls it.
    from helpers.checks.handin.report import report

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


def notebook_folder() -> Path:
    """Return the folder of the notebook that is running, even after `os.chdir`."""
    shell = running_shell()
    if in_vs_code := shell.user_ns.get("__vsc_ipynb_file__") if shell else None:
        return Path(in_vs_code).parent
    return Path(getattr(shell, "starting_dir", None) or os.curdir).resolve()


def _note_run(info: Any) -> None:
    run_at.pop(info.raw_cell, None)
    run_at[info.raw_cell] = time.time()


if running_shell():
    # A cell that ran before this import has no time of its own, and may have run after the last save.
    run_at.update(dict.fromkeys(getattr(running_shell().history_manager, "input_hist_raw", ()), time.time()))
    running_shell().events.register("pre_run_cell", _note_run)
