"""What `check_notebook` finds in a saved notebook, in the student's words."""

import os
import re
import time
from collections.abc import Iterator
from pathlib import Path

import nbformat
from IPython.core.getipython import get_ipython
from nbformat import NotebookNode

from helpers.checks.handin_cells import MANIFEST_FORMAT, MANIFEST_KEY, Cell, ReleasedCell, damage, digest, places, slots
from helpers.checks.handin_run import Failure, run_cells

Outcomes = dict[int, Failure | None]

NO_MANIFEST = (
    "The notebook's course metadata is gone, as happens in some editors, so missing or edited cells cannot be found."
)
HOW_TO_MEND = (
    "Grading repairs most damage, but do not rely on it: undo the change, "
    "or paste your answers into a fresh copy of the problem set."
)
HIDDEN_TESTS = (
    "Hidden tests are still to come: they try your code on other inputs and mark your numbers, "
    "so passing here does not promise full marks. Your instructor marks the written answers."
)


def review(name: str) -> Iterator[str]:
    """The report, a paragraph at a time, so that the first appears before the slow run."""
    copies = saved_copies(name)
    if not copies:
        yield f"No saved copy of {name} can be read in {_folder()}. Save the notebook, then run this cell again."
        return
    path, notebook = next(iter(copies.items()))
    yield _introduction(path, list(copies)[1:])
    cells = notebook.cells
    manifest = notebook.metadata.get(MANIFEST_KEY, {})
    stamped = manifest.get("format") == MANIFEST_FORMAT
    released = [ReleasedCell(**slot) for slot in manifest["cells"]] if stamped else slots(cells)
    outcomes = run_cells(cells, path.parent)

    unanswered = _unanswered(released, cells, outcomes, stamped)
    damaged = damage(released, cells) if stamped else [NO_MANIFEST]
    findings = {
        "Changed since you last ran it (if the saved answer is the older one, save and check again)": _unsaved(
            released, cells
        ),
        "Not answered yet": unanswered,
        "Failing": _failures(released, cells, outcomes, unanswered),
        "Damaged": damaged,
    }
    for title, lines in findings.items():
        if lines:
            yield "\n".join([f"{title}:", *(f"  • {line}" for line in lines)])
    if damaged:
        yield HOW_TO_MEND
    verdict = "Not ready yet." if any(findings.values()) else f"Ready to hand in: {path.name}."
    yield f"{verdict} {_tally(released, cells, outcomes)}".strip()
    yield HIDDEN_TESTS


def _folder() -> Path:
    """Where the notebook is, even after `os.chdir`."""
    shell = get_ipython()
    in_vs_code = shell.user_ns.get("__vsc_ipynb_file__") if shell else None
    if in_vs_code:
        return Path(in_vs_code).parent
    return Path(getattr(shell, "starting_dir", None) or os.curdir).resolve()


def saved_copies(name: str) -> dict[Path, NotebookNode]:
    """The copies of a problem set in this folder, the most recently saved first.

    A kernel is not told when its notebook is renamed or saved under another name, so they are known by content.
    """
    call = re.compile(rf"check_notebook\(\s*[\"']{re.escape(name)}[\"']")
    copies = {}
    for path in sorted(filter(Path.is_file, _folder().glob("*.ipynb")), key=lambda path: -path.stat().st_mtime):
        try:
            notebook = nbformat.convert(nbformat.reader.reads(path.read_text(encoding="utf-8-sig")), 4)
        except (OSError, ValueError, TypeError, AttributeError, nbformat.ValidationError):
            continue
        stamped = notebook.metadata.get(MANIFEST_KEY, {}).get("assignment")
        if stamped == name or (not stamped and any(call.search(cell.source) for cell in notebook.cells)):
            copies[path] = notebook
    return copies


def _introduction(path: Path, others: list[Path]) -> str:
    minutes = int(time.time() - path.stat().st_mtime) // 60
    age = "just now" if minutes < 1 else f"{minutes} minute{'s' * (minutes > 1)} ago"
    text = f"Checking {path.name}, saved {age}, in a fresh kernel. Only saved work counts."
    if others:
        text += f"\nOlder copies in this folder are not checked: {', '.join(other.name for other in others)}."
    return text


def _unsaved(released: list[ReleasedCell], cells: list[Cell]) -> list[str]:
    """Questions whose answer, as last run in this kernel, is nowhere in the saved file."""
    history = getattr(getattr(get_ipython(), "history_manager", None), "input_hist_raw", [])
    saved = {digest(cell) for cell in cells}
    found = []
    for slot in released:
        defines = re.compile(rf"^(def {re.escape(slot.id)}\(|{re.escape(slot.id)} *=)", re.MULTILINE)
        runs = [digest({"source": source}) for source in history if slot.role == "answer" and defines.search(source)]
        if runs and runs[-1] not in saved | {slot.digest}:
            found.append(slot.question)
    return list(dict.fromkeys(found))


def _unanswered(released: list[ReleasedCell], cells: list[Cell], outcomes: Outcomes, stamped: bool) -> list[str]:
    # An answer given in a cell of the student's own counts, and then its checks pass.
    passing = {slot.question for slot in released if slot.role == "test" and _passes(slot, cells, outcomes)}

    def is_open(slot: ReleasedCell, index: int) -> bool:
        if slot.role == "written":
            return not cells[index]["source"].replace("YOUR ANSWER HERE", "").strip()
        if slot.role == "answer":
            return stamped and digest(cells[index]) == slot.digest and slot.question not in passing
        return slot.role == "test" and _is_unanswered(outcomes.get(index))

    found = [slot for slot in released if (at := places(slot, cells)) and all(is_open(slot, index) for index in at)]
    return list(dict.fromkeys(slot.question for slot in found))


def _is_unanswered(failure: Failure | None) -> bool:
    return failure is not None and failure.kind in ("Unanswered", "NotImplementedError")


def _passes(test: ReleasedCell, cells: list[Cell], outcomes: Outcomes) -> bool:
    intact = [index for index in places(test, cells) if digest(cells[index]) == test.digest and index in outcomes]
    return bool(intact) and outcomes[intact[-1]] is None


def _failures(released: list[ReleasedCell], cells: list[Cell], outcomes: Outcomes, unanswered: list[str]) -> list[str]:
    slot_at = {index: slot for slot in released for index in places(slot, cells)}
    found = []
    for index, failure in outcomes.items():
        slot = slot_at.get(index)
        if failure is None or (slot and slot.question in unanswered and _follows_from_no_answer(slot, failure)):
            continue
        if slot is None:
            where = f"The cell that starts “{cells[index]['source'].strip().splitlines()[0][:40]}”"
        else:
            where = slot.question if slot.role == "test" else slot.label
        found.append(f"{where}: {failure}")
        if failure.kind == "Stopped":
            found.append("The cells below that one were not checked.")
    return list(dict.fromkeys(found))


def _follows_from_no_answer(slot: ReleasedCell, failure: Failure) -> bool:
    return _is_unanswered(failure) or (slot.role == "test" and failure.kind != "Stopped")


def _tally(released: list[ReleasedCell], cells: list[Cell], outcomes: Outcomes) -> str:
    passes = [_passes(slot, cells, outcomes) for slot in released if slot.role == "test"]
    return f"{sum(passes)} of {len(passes)} visible checks pass." if passes else ""
