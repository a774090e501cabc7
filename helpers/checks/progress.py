"""What a learner has practised: whole numbers by name, in a hidden file beside the notebooks."""

import json
import os
from contextlib import suppress

from helpers.checks.kernel import notebook_folder

FILE = ".practice-progress.json"
NOT_SAVED = "Your progress cannot be saved in this folder. Practice works, but starts afresh when Python restarts."

_unsaved: dict[str, int] = {}


def progress() -> dict[str, int]:
    """Return the entries. What cannot be read of the file counts as not yet practised."""
    try:
        saved = json.loads((notebook_folder() / FILE).read_bytes()).items()
    except (OSError, ValueError, AttributeError, RecursionError):
        saved = ()
    return {name: value for name, value in saved if type(value) is int} | _unsaved


def remember(entries: dict[str, int]) -> None:
    """Save these entries, and keep those that other notebooks have saved in the meantime."""
    path = notebook_folder() / FILE
    draft = path.with_suffix(f".{os.getpid()}")
    try:
        draft.write_text(json.dumps(progress() | entries, indent=1), encoding="utf-8")
        draft.replace(path)
        _unsaved.clear()
    except OSError:
        if not _unsaved:
            print(NOT_SAVED)
        _unsaved.update(entries)
        with suppress(OSError):
            draft.unlink()
