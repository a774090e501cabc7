"""Tell a student where code that works at home may fail with the libraries that grade it."""

import sysconfig
import warnings
from collections import defaultdict
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from helpers.checks.executed_code import cell_that_set
from helpers.checks.kernel import history

# Release writes this into the students' copy of the student package, as `numpy==2.0.2` lines.
GRADED_WITH = Path(__file__).with_name("graded-with.txt")
NOT_THE_STUDENTS = (*map(sysconfig.get_path, ("purelib", "platlib", "stdlib")), str(Path(__file__).parents[1]))

_deprecations: dict[str, set[str]] = defaultdict(set)  # by the code of the cell that raised them


def differences() -> list[str]:
    """Return a phrase for each library whose version here is not the one that grades."""
    from importlib.metadata import PackageNotFoundError, version

    found = []
    for pin in GRADED_WITH.read_text(encoding="utf-8").split() if GRADED_WITH.exists() else ():
        name, graded = pin.split("==")
        with suppress(PackageNotFoundError):
            if (here := version(name).partition("+")[0]) != graded:
                found.append(f"{name} {graded} (here {here})")
    return found


@cache
def mention_other_versions() -> None:
    """Print a note if the libraries differ from the grader's, once for each start of the kernel."""
    if found := differences():
        print(
            f"Note: your work will be graded with {', '.join(found)}. That seldom matters. "
            "If Python warns that something in your code is deprecated, mend it before you hand in."
        )


def deprecation(message: Warning | str, category: type[Warning], filename: str) -> set[str]:
    """Return a set with the warning on one line if it calls the student's own code outdated, or else an empty one."""
    is_theirs = issubclass(category, DeprecationWarning | FutureWarning) and not filename.startswith(NOT_THE_STUDENTS)
    return {" ".join(str(message).split())} if is_theirs else set()


@cache
def listen_for_deprecations() -> None:
    """Record each cell's deprecation warnings from now on, since a value is computed before its check runs."""
    show = warnings.showwarning

    def note_and_show(message: Warning | str, category: type[Warning], filename: str, *more: Any, **named: Any) -> None:
        for cell in history()[-1:]:
            _deprecations[cell] |= deprecation(message, category, filename)
        show(message, category, filename, *more, **named)

    if history():
        warnings.showwarning = note_and_show


def deprecations_behind(name: str) -> set[str]:
    """Return the deprecation warnings of the cell that last gave `name` a value."""
    return _deprecations.get(cell_that_set(name), set()) if _deprecations else set()
