"""The IPython kernel that a student's notebook is running in, if there is one."""

import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

# By the code of a cell, when this kernel last ran it. What ran after the last save may be missing from the file.
run_at: dict[str, float] = {}


def running_shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def history() -> list[str]:
    """Return the cells that this kernel has run, as they were typed, oldest first."""
    return list(getattr(getattr(running_shell(), "history_manager", None), "input_hist_raw", ()))


def notebook_folder() -> Path:
    """Return the folder of the notebook that is running, even after `os.chdir`."""
    shell = running_shell()
    if in_vs_code := shell.user_ns.get("__vsc_ipynb_file__") if shell else None:
        return Path(in_vs_code).parent
    return Path(getattr(shell, "starting_dir", None) or os.curdir).resolve()


def saved_notebooks(pattern: str = "*.ipynb") -> Iterator[tuple[Path, Any]]:
    """Yield the path and the JSON of each readable notebook in that folder, the one saved last first."""
    for path in sorted(filter(Path.is_file, notebook_folder().glob(pattern)), key=lambda path: -path.stat().st_mtime):
        try:
            notebook = json.loads(path.read_bytes())
        except (OSError, ValueError, RecursionError):
            continue
        yield path, notebook


def _note_run(info: Any) -> None:
    run_at.pop(info.raw_cell, None)
    run_at[info.raw_cell] = time.time()


if running_shell():
    # A cell that ran before this import has no time of its own, and may have run after the last save.
    run_at.update(dict.fromkeys(history(), time.time()))
    running_shell().events.register("pre_run_cell", _note_run)
