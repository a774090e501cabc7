"""Runs a rebuilt notebook in a fresh Python, within the grader's limits."""

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from helpers.checks.notebook.cells import Step
from helpers.checks.notebook.environment_errors import EnvironmentErrorInfo
from helpers.checks.notebook.manifest import Manifest
from helpers.checks.notebook.plan import PlannedCell, plan

STARTUP_SECONDS, GRACE_SECONDS = 120, 3
# A busy computer may take this many times the limit. A Python that overran ends with that status.
PATIENCE, OUT_OF_TIME = 4, 124
CRASHED = "Python stopped here. Is there an enormous array, or a function that calls itself without end?"
START = "from helpers.checks.handin.process import main; main()"


@dataclass
class Ran:
    """The result of running one cell."""

    error: str = ""
    environment_errors: list[EnvironmentErrorInfo] = field(default_factory=list)
    outdated: set[str] = field(default_factory=set)
    # The student's own files that it read, and `student_id` once it has run.
    files: set[str] = field(default_factory=set)
    student_id: str = ""


def too_long(manifest: Manifest) -> str:
    return (
        f"It ran for longer than the {manifest.cell_seconds:g} seconds that grading allows. Is there an endless loop?"
    )


def run_steps(steps: Sequence[Step], manifest: Manifest, folder: Path) -> dict[int, Ran]:
    """Run the code cells, and return their results by position. After a crash, start again without that cell."""
    cells = {cell.position: cell for cell in plan(steps)}
    stopped: dict[int, Ran] = {}
    deadline = time.monotonic() + manifest.total_seconds
    while True:
        wanted = {position: cell for position, cell in cells.items() if position not in stopped}
        results, cause = _attempt(wanted, manifest, folder, deadline)
        if len(results) == len(wanted):
            return dict(sorted((results | stopped).items()))
        if time.monotonic() > deadline:
            late = Ran(f"The notebook had used up the {manifest.total_seconds:g} seconds that grading allows.")
            return dict.fromkeys(cells, late) | results | stopped
        stopped[min(wanted.keys() - results.keys())] = Ran(cause)


def _attempt(
    cells: dict[int, PlannedCell], manifest: Manifest, folder: Path, deadline: float
) -> tuple[dict[int, Ran], str]:
    """Run the cells in a new Python. Returns the results up to the first that did not end, and why it did not."""
    student_package = os.pathsep.join(filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")]))
    environment = os.environ | {"NBGRADER_EXECUTION": "validate", "PYTHONPATH": student_package, "MPLBACKEND": "agg"}
    results: dict[int, Ran] = {}
    replies = queue.SimpleQueue[Ran | None]()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    # With -P, a stray random.py beside the notebook shadows nothing.
    with subprocess.Popen([sys.executable, "-P", "-c", START], cwd=folder, env=environment, **pipes) as process:  # type: ignore[call-overload]
        try:
            threading.Thread(target=_listen, args=[os.dup(process.stdout.fileno()), replies], daemon=True).start()
            process.stdin.write(pickle.dumps((list(cells.values()), manifest)))
            process.stdin.close()
            if not replies.get(timeout=STARTUP_SECONDS):
                raise RuntimeError("a fresh Python could not be started")
            for position, cell in cells.items():
                seconds = (
                    min(PATIENCE * cell.seconds(manifest.cell_seconds), max(deadline - time.monotonic(), 0))
                    + GRACE_SECONDS
                )
                try:
                    reply = replies.get(timeout=seconds)
                except queue.Empty:
                    return results, too_long(manifest)
                if reply is None:
                    with suppress(subprocess.TimeoutExpired):
                        process.wait(GRACE_SECONDS)
                    break
                results[position] = reply
        finally:
            process.kill()
    return results, too_long(manifest) if process.returncode == OUT_OF_TIME else CRASHED


def _listen(descriptor: int, replies: "queue.SimpleQueue[Ran | None]") -> None:
    with os.fdopen(descriptor, "rb") as pipe, suppress(EOFError, OSError, pickle.PickleError):
        while True:
            replies.put(pickle.load(pipe))
    replies.put(None)
