"""Finds the notebook that the last cell is in: a file, a hosted notebook, or else what this kernel has run."""

import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from helpers.checks.kernel import history, notebook_folder, saved_notebooks
from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import (
    PACKAGE_GUARD,
    Cell,
    Rebuilt,
    TemplateCell,
    cells_in,
    is_package_cell,
    part,
    role,
)
from helpers.checks.notebook.manifest import MANIFEST_KEY, Manifest, manifest_in, released_template, with_origins
from helpers.checks.notebook.rebuild import Rebuilder

PLACEHOLDER = "YOUR ANSWER HERE"


@dataclass(frozen=True)
class Copy:
    """A copy of the student's notebook, as it was found and as it was rebuilt."""

    origin: Literal["file", "hosted", "history"]
    manifest: Manifest
    rebuilt: Rebuilt
    cells: list[Cell]
    has_manifest: bool = True
    path: Path | None = None


def copies_of(name: str) -> list[Copy]:
    """Return the copies of a problem set. The first is the one to check: the latest that has any work in it."""
    if hosted := _from_notebook(_colabs_notebook(), name):
        return [replace(hosted, origin="hosted")]
    # A copy is known by its content, since a kernel is not told of a renaming.
    saved = [replace(copy, path=path) for path, each in saved_notebooks() if (copy := _from_notebook(each, name))]
    return sorted(saved, key=lambda copy: not copy.rebuilt.answered()) or [*filter(None, [_from_history(name)])]


def newer_copy(copy: Copy) -> Path | None:
    """Return the latest correction that start.py delivered, unless this notebook is of that release already."""
    found = {
        int(number[1]): (path, theirs.manifest)
        for folder in ("", "corrected/")
        for path, notebook in saved_notebooks(f"{folder}*-correction-*.ipynb")
        if (number := re.search(r"-(\d+)$", path.stem))
        if (theirs := _from_notebook(notebook, copy.manifest.assignment))
    }
    if not found:
        return None
    path, manifest = found[max(found)]
    return path.relative_to(notebook_folder()) if copy.manifest.differs_from(manifest) else None


def _colabs_notebook() -> Any:
    with suppress(Exception):  # The call is not part of Colab's public interface.
        if "google.colab" in sys.modules:
            return import_module("google.colab._message").blocking_request("get_ipynb", timeout_sec=30)["ipynb"]
    return None


def _from_notebook(notebook: Any, name: str) -> Copy | None:
    metadata, cells = part(notebook, "metadata"), cells_in(notebook)
    call = re.compile(rf"check_notebook\(\s*[\"']{re.escape(name)}[\"']")
    if part(part(metadata, MANIFEST_KEY), "assignment") != name and not any(call.search(c.text) for c in cells):
        return None
    manifest = manifest_in(metadata, cells)
    templates = manifest.templates if manifest else tuple(_own_templates(cells))
    rebuilt = Rebuilder(templates, with_origins(cells, manifest)).rebuild()
    return Copy("file", manifest or Manifest(name, templates), rebuilt, cells, has_manifest=manifest is not None)


def _own_templates(cells: list[Cell]) -> Iterator[TemplateCell]:
    """Yield template cells for a notebook without a manifest: its own headings and nbgrader cells."""
    seen = set()
    for index, cell in enumerate(cells):
        if not cell.grade_id and cell.kind == "markdown" and cell.text.startswith("##"):
            yield released_template("prose", cell.kind, cell.id or str(index), cell.text, "", None, False, ())
        if not cell.grade_id or cell.grade_id in seen:
            continue
        seen.add(cell.grade_id)
        kind = role({"cell_type": cell.kind, "metadata": {"nbgrader": cell.nbgrader_metadata}})
        if kind in ("answer", "written"):
            stub, names = (PLACEHOLDER, []) if kind == "written" else ("", [cell.grade_id])
            yield released_template(kind, cell.kind, cell.id, stub, cell.grade_id, None, False, names)
        else:
            given = "prose" if cell.kind != "code" else "setup" if cell.grade_id.startswith("setup") else kind
            yield released_template(given, cell.kind, cell.id, cell.text, cell.grade_id, None, True, ())


def _from_history(name: str) -> Copy | None:
    """Return a notebook made of the cells that this kernel has run, with the latest version of each answer."""
    run = [code.removeprefix(PACKAGE_GUARD) for code in history() if not is_package_cell(Cell("code", code))]
    manifest = manifest_in(None, [Cell("code", code) for code in run])
    if not manifest or manifest.assignment != name:
        return None
    answers = frozenset().union(*(template.names for template in manifest.templates))
    latest = {answer: code for code in run for answer in answers & syntax.defines(code)}
    cells: list[Cell] = []
    for cell in (Cell("code", code) for code in run if syntax.defines(code)):
        if cell.text in latest.values():
            cells = [earlier for earlier in cells if earlier != cell] + [cell]
        elif cell not in cells and not answers & syntax.defines(cell.text):
            cells.append(cell)
    own = [cell for cell in with_origins(cells, manifest) if not cell.is_as_released]
    return Copy("history", manifest, Rebuilt(Rebuilder(manifest.templates, own).rebuild().steps), cells)
