"""Run a saved notebook from top to bottom in a fresh kernel."""

import os
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellTimeoutError, DeadKernelError

from helpers.checks.handin_cells import Cell

CELL_SECONDS = 60
CHECK_ERRORS = ("CheckFailed", "KnownMistake", "NotAllowed", "Unanswered")
MESSAGE_LENGTH = 600


@dataclass(frozen=True)
class Failure:
    kind: str
    message: str

    def __str__(self) -> str:
        text = " ".join(self.message.split())[:MESSAGE_LENGTH]
        text = re.sub(r"\(\d+\.py, (line \d+)\)", r"(\1)", text)  # IPython's made-up file name would puzzle.
        return text if self.kind in (*CHECK_ERRORS, "Stopped") else f"{self.kind}: {text}".removesuffix(": ")


def run_cells(cells: list[Cell], folder: Path) -> dict[int, Failure | None]:
    """The outcome of each code cell that was reached, by its position."""
    # Bare copies, so that no tag can have a cell skipped and no old output can pass for a new one.
    code = {
        at: nbformat.v4.new_code_cell(cell["source"]) for at, cell in enumerate(cells) if cell["cell_type"] == "code"
    }
    client = NotebookClient(
        nbformat.v4.new_notebook(cells=list(code.values())),
        # With no folders to search, the only kernel is this very Python, which has the kit.
        km=AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[])),
        timeout=CELL_SECONDS,
        allow_errors=True,
        shutdown_kernel="immediate",
        store_widget_state=False,
    )
    outcomes: dict[int, Failure | None] = {}
    environment = os.environ | {"NBGRADER_EXECUTION": "validate"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with client.setup_kernel(cwd=str(folder), env=environment, cleanup_kc=True, **quiet):
        for index, (at, cell) in enumerate(code.items()):
            outcome = outcomes[at] = _run_cell(client, cell, index)
            if outcome and outcome.kind == "Stopped":
                break
    return outcomes


def _run_cell(client: NotebookClient, cell: nbformat.NotebookNode, index: int) -> Failure | None:
    try:
        client.execute_cell(cell, index)
    except CellTimeoutError:
        return Failure("Stopped", f"It ran for more than {CELL_SECONDS} seconds. Is there an endless loop?")
    except DeadKernelError:
        return Failure("Stopped", "Python stopped here. Is there an exit() nearby, or an enormous array?")
    errors = [Failure(output.ename, output.evalue) for output in cell.outputs if output.output_type == "error"]
    return errors[0] if errors else None
