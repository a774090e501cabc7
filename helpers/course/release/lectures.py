"""Runs a lecture, so that students receive it with its outputs."""

import os
import re
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from helpers.course.assignment.source import read_notebook
from helpers.course.errors import CourseError
from helpers.course.folder import Course

SECONDS_A_CELL = 300
ASIDE_TAG = "source-aside"
WIDGET = "application/vnd.jupyter.widget-view+json"


def with_chosen_asides(course: Course, lecture: NotebookNode) -> NotebookNode:
    """Remove the cells tagged `source-aside`, if `c.Course.source_asides` is false."""
    wanted = course.config.Course.get("source_asides", True)
    if not isinstance(wanted, bool):
        raise CourseError(f"c.Course.source_asides is {wanted!r}. Write True or False, without quotes.")
    lecture.cells = [cell for cell in lecture.cells if wanted or ASIDE_TAG not in cell.metadata.get("tags", [])]
    return lecture


def with_outputs(path: Path, variables: Mapping[str, str] | None = None, may_warn: bool = False) -> NotebookNode:
    """Run the lecture, with these environment variables. An error or a warning in any cell refuses it."""
    notebook = read_notebook(path)
    metadata = notebook.metadata.copy()
    # With no kernel folders to search, the kernel is this Python, whatever else is installed.
    kernel = AsyncKernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(
        notebook, kernel, timeout=SECONDS_A_CELL, record_timing=False, coalesce_streams=True, store_widget_state=False
    )
    client.owns_km = True
    with TemporaryDirectory() as scratch:
        environment = {key: value for key, value in os.environ.items() if key != "MPLBACKEND"}
        try:
            client.execute(
                cwd=str(path.parent),
                env=environment | {"IPYTHONDIR": scratch, "OPENBLAS_NUM_THREADS": "1", **(variables or {})},
                stderr=subprocess.DEVNULL,
            )
        except CellExecutionError as error:
            raise CourseError(f"{path} stops with {error.ename}: {error.evalue}") from error
        except (CellTimeoutError, DeadKernelError) as error:
            raise CourseError(f"{path} did not finish: {error}") from error
    notebook.metadata = metadata
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if not _needs_its_kernel(output)]
            cell.outputs = [output for output in cell.outputs if not (may_warn and output.get("name") == "stderr")]
            for output in cell.outputs:
                _tidy(output, path)
    return notebook


def _needs_its_kernel(output: NotebookNode) -> bool:
    """Whether this is a widget with no still picture, which a saved notebook cannot show."""
    data = output.get("data", {})
    return WIDGET in data and "image/png" not in data


def _tidy(output: NotebookNode, path: Path) -> None:
    """Refuse a warning, and keep one copy of a picture."""
    if output.get("name") == "stderr":
        raise CourseError(f"{path} gives a warning: {output.text.strip()}")
    data = output.get("data", {})
    if "image/png" in data:  # One copy of a picture will do.
        output.data = {kind: data[kind] for kind in ("image/png", "text/plain") if kind in data}


def is_same_lecture(one: NotebookNode, other: NotebookNode) -> bool:
    """Whether the two say the same, leaving aside what differs between machines: pixels, markup and spacing."""
    return _essence(one) == _essence(other)


def _essence(notebook: NotebookNode) -> list[object]:
    """Return what `is_same_lecture` compares."""
    return [notebook.metadata] + [
        (cell.get("id"), cell.cell_type, cell.source, cell.metadata, [_words(out) for out in cell.get("outputs", [])])
        for cell in notebook.cells
    ]


def _words(output: NotebookNode) -> tuple[bool, list[str]]:
    data = output.get("data", {})
    text = output.get("text") or data.get("text/plain", "")
    return "image/png" in data, re.sub(r"-(?=0\.0*(?!\d))", " ", text).split()  # Rounding error can sign a zero.
