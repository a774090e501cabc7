"""Finds the notebook that the last cell is in: a file, a hosted notebook, or else what this kernel has run."""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from helpers.checks.handin.check import notebook_folder, running_shell
from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import (
    MANIFEST_KEY,
    PACKAGE_GUARD,
    Cell,
    Rebuilt,
    TemplateCell,
    cell_from,
    digest,
    is_package_cell,
    part,
    role,
)
from helpers.checks.notebook.manifest import Manifest, manifest_in, released_digests, released_template, with_origins
from helpers.checks.notebook.rebuild import Rebuilder

PLACEHOLDER = "YOUR ANSWER HERE"


@dataclass(frozen=True)
class Copy:
    origin: Literal["file", "hosted", "history"]
    manifest: Manifest
    rebuilt: Rebuilt
    cells: list[Cell]
    # Without the release's manifest: the instructor's cells that are gone or changed. None if even that is unknown.
    untried: tuple[str, ...] | None = ()
    path: Path | None = None


def copies_of(name: str) -> list[Copy]:
    """The one to check comes first: of the files with any work in them, the one saved last."""
    if hosted := _from_notebook(_colabs_notebook(), name):
        return [replace(hosted, origin="hosted")]
    saved = sorted(_saved(name), key=lambda copy: not copy.rebuilt.answered())
    return saved or [*filter(None, [_from_history(name)])]


def _saved(name: str) -> Iterator[Copy]:
    """A kernel is not told when its notebook is renamed or saved under another name, so they are known by content."""
    for path in sorted(filter(Path.is_file, notebook_folder().glob("*.ipynb")), key=lambda path: -path.stat().st_mtime):
        with suppress(OSError, ValueError, RecursionError):
            if copy := _from_notebook(json.loads(path.read_bytes()), name):
                yield replace(copy, path=path)


def newer_copy(copy: Copy) -> Path | None:
    """Return the latest correction that start.py delivered, unless this notebook is of that release already."""
    here = notebook_folder()
    found = {
        int(number[1]): path
        for folder in (here, here / "corrected")
        for path in folder.glob("*-correction-*.ipynb")
        if (number := re.search(r"-(\d+)$", path.stem))
    }
    with suppress(OSError, ValueError, RecursionError):
        latest = found[max(found)]
        theirs = _from_notebook(json.loads(latest.read_bytes()), copy.manifest.assignment)
        if theirs and [template.released for template in theirs.manifest.templates] != [
            s.released for s in copy.manifest.templates
        ]:
            return latest.relative_to(here)
    return None


def _colabs_notebook() -> Any:
    with suppress(Exception):  # The call is not part of Colab's public interface.
        if "google.colab" in sys.modules:
            return import_module("google.colab._message").blocking_request("get_ipynb", timeout_sec=30)["ipynb"]
    return None


def _from_notebook(notebook: Any, name: str) -> Copy | None:
    metadata, raw = part(notebook, "metadata"), part(notebook, "cells")
    raw = (
        [cell for cell in raw if isinstance(cell, dict) and not is_package_cell(cell_from(cell))]
        if isinstance(raw, list)
        else []
    )
    cells = [cell_from(cell) for cell in raw]
    call = re.compile(rf"check_notebook\(\s*[\"']{re.escape(name)}[\"']")
    if part(part(metadata, MANIFEST_KEY), "assignment") != name and not any(call.search(c.text) for c in cells):
        return None
    digests = released_digests(metadata, cells)
    if manifest := manifest_in(metadata, cells):
        return Copy("file", manifest, Rebuilder(manifest.templates, with_origins(cells, digests)).rebuild(), cells)
    manifest = Manifest(name, tuple(_own_templates(raw, cells, digests)))
    untried = tuple(digests.keys() - {template.grade_id for template in manifest.templates}) if digests else None
    return Copy("file", manifest, Rebuilder(manifest.templates, cells).rebuild(), cells, untried)


def _own_templates(raw: list[dict[str, Any]], cells: list[Cell], digests: dict[str, str]) -> Iterator[TemplateCell]:
    """A notebook of release 1.0 has no manifest, so its headings and its intact nbgrader cells stand in for one."""
    seen = set()
    for place, (as_saved, cell) in enumerate(zip(raw, cells, strict=True)):
        if not cell.grade_id and cell.kind == "markdown" and cell.text.startswith("##"):
            yield released_template("prose", cell.kind, cell.id or str(place), cell.text, "", None, False, ())
        if not cell.grade_id or cell.grade_id in seen:
            continue
        kind, is_intact = role(as_saved), digests.get(cell.grade_id) in (None, digest({"source": cell.text}))
        if kind in ("answer", "written"):
            stub = PLACEHOLDER if kind == "written" else cell.text * (is_intact and cell.grade_id in digests)
            names = [cell.grade_id] * (kind == "answer")
            yield released_template(kind, cell.kind, cell.id, stub, cell.grade_id, None, False, names)
        elif is_intact:
            given = "prose" if cell.kind != "code" else "setup" if cell.grade_id.startswith("setup") else kind
            yield released_template(given, cell.kind, cell.id, cell.text, cell.grade_id, None, True, ())
        else:
            continue
        seen.add(cell.grade_id)


def _from_history(name: str) -> Copy | None:
    """The cells that this kernel has run, of each answer only the latest."""
    history = getattr(getattr(running_shell(), "history_manager", None), "input_hist_raw", ())
    history = [code.removeprefix(PACKAGE_GUARD) for code in history if not is_package_cell(Cell("code", code))]
    manifest = manifest_in(None, [Cell("code", code) for code in history])
    if not manifest or manifest.assignment != name:
        return None
    answers = frozenset().union(*(template.names for template in manifest.templates))
    latest = {answer: code for code in history for answer in answers & syntax.defines(code)}
    cells: list[Cell] = []
    for cell in (Cell("code", code) for code in history if syntax.defines(code)):
        if cell.text in latest.values():
            cells = [earlier for earlier in cells if earlier != cell] + [cell]
        elif cell not in cells and not answers & syntax.defines(cell.text):
            cells.append(cell)
    digests = released_digests(None, cells)
    own = [cell for cell in with_origins(cells, digests) if not cell.is_as_released]
    return Copy("history", manifest, Rebuilt(Rebuilder(manifest.templates, own).rebuild().steps), cells)
