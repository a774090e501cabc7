"""GradingRecord in a released notebook what `check_notebook` needs to recognise it and find damage."""

import re
from dataclasses import asdict

from nbformat import NotebookNode

from helpers.checks.handin_cells import MANIFEST_FORMAT, MANIFEST_KEY, slots

HAND_IN = re.compile(r"check_notebook\(\s*[\"']([^\"']+)[\"']")


def stamp(notebook: NotebookNode) -> NotebookNode:
    """Add the record to a notebook whose solutions and hidden tests are already gone. Changes it and returns it."""
    names = [name for cell in notebook.cells if cell.cell_type == "code" for name in HAND_IN.findall(cell.source)]
    notebook.metadata[MANIFEST_KEY] = {
        "format": MANIFEST_FORMAT,
        "assignment": names[-1] if names else None,
        "cells": [asdict(slot) for slot in slots(notebook.cells)],
    }
    return notebook
