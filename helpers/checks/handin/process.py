"""The fresh Python of the last cell. It treats cells as the grader does, and has the packages that the grader has."""

import builtins
import io
import os
import pickle
import re
import signal
import sys
import threading
import time
import warnings
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from traitlets.config import Config

from helpers.checks import Check, CheckFailed
from helpers.checks.check_data import plain_id
from helpers.checks.executed_code import student_code
from helpers.checks.handin.run import GRACE_SECONDS, OUT_OF_TIME, Ran, too_long
from helpers.checks.libraries import deprecation
from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import printable, squeezed
from helpers.checks.notebook.manifest import Manifest
from helpers.checks.notebook.plan import PlannedCell
from helpers.checks.notebook.shell import LenientShell, keep_backend

# The course's packages, by the name that is imported and the name that is installed.
PACKAGES = {name: name for name in ("ipywidgets", "matplotlib", "numpy", "pandas", "pca", "scipy", "statsmodels")}
PACKAGES |= {"IPython": "ipython", "mpl_toolkits": "matplotlib", "sklearn": "scikit-learn"}


class TrialRun:
    """Runs cells in this process, and notes the files, packages and warnings that would matter in grading."""

    def __init__(self, cells: list[PlannedCell], manifest: Manifest) -> None:
        self.manifest, self.folder, self.ran = manifest, Path.cwd(), Ran()
        self.shell = LenientShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
        self.answers = frozenset().union(*(template.names for template in manifest.templates))
        # What the tests see of the instructor's, whatever the student has done with those names.
        self.instructors: dict[str, Any] = {"__name__": "__main__", "get_ipython": lambda: self.shell}
        self.written: set[str] = set(manifest.files)
        self.given_words = set(
            re.findall(r"\w+", " ".join(s.released for s in manifest.templates if s.role != "prose"))
        )
        self.own_code = "\n".join(cell.code for cell in cells if cell.step.is_students)
        self.plain_import = builtins.__import__

    def watch(self) -> None:
        builtins.__import__ = self._import  # type: ignore[assignment]
        sys.addaudithook(self._audit)
        warnings.simplefilter("always")
        warnings.showwarning = lambda *shown, **_: self.ran.outdated.update(deprecation(*shown[:3]))
        Check.warn_of_outdated_code = lambda check: self.ran.outdated.update(check.outdated)  # type: ignore[method-assign, assignment]

    def run(self, cell: PlannedCell) -> Ran:
        self.ran = Ran()
        ended = threading.Event()
        threading.Thread(target=_keep_time, args=[cell.seconds(self.manifest.cell_seconds), ended], daemon=True).start()
        error = None
        try:
            (self._test if cell.step.role == "test" else self._cell)(cell)
        except BaseException as raised:
            error = raised
        ended.set()
        sys.modules["matplotlib.pyplot"].close("all")
        self.ran.error = self._in_words(error)
        self.ran.environment_errors = self.shell.take_environment_errors()
        self.ran.student_id = plain_id(self.shell.user_ns.get("student_id"))
        return self.ran

    def _cell(self, cell: PlannedCell) -> None:
        self.shell.run_cell(cell.code, store_history=True).raise_error()
        exec(cell.instructors_code, self.instructors)

    def _test(self, cell: PlannedCell) -> None:
        names = self.shell.user_ns | {name: self.instructors[name] for name in self.instructors.keys() - self.answers}
        try:
            with student_code(cell.earlier_code), self.shell.builtin_trap:
                exec(syntax.python_of(cell.code), names)
        except Exception as error:
            self.shell.note(error.__cause__ or error)
            raise
        finally:
            self.instructors |= {name: names[name] for name in syntax.defines(cell.code) & names.keys()}
            self.shell.push({name: names[name] for name in cell.lent_names & names.keys()})

    def _in_words(self, error: BaseException | None) -> str:
        if error is None:
            return ""
        if isinstance(error, KeyboardInterrupt):
            return too_long(self.manifest)
        if isinstance(error, CheckFailed):
            return str(error)
        text = f"{error.msg} (line {error.lineno})" if isinstance(error, SyntaxError) else squeezed(str(error))
        return f"{type(error).__name__}: {printable(text, 400)}".removesuffix(": ")

    def _import(self, name: str, scope: dict[str, Any] | None = None, *more: Any, **named: Any) -> Any:
        top = name.partition(".")[0]
        is_students = scope is self.shell.user_ns and re.search(rf"\b{re.escape(top)}\b", self.own_code)
        if is_students and top not in {*sys.stdlib_module_names, *PACKAGES, *self.given_words, "helpers"}:
            if (self.folder / f"{top}.py").is_file():
                self.ran.files |= {f"{top}.py"} - self.written
            elif not _comes_with_the_course(top):
                raise ModuleNotFoundError(f"No module named {top!r}", name=top)
        return self.plain_import(name, scope, *more, **named)

    def _audit(self, event: str, details: tuple[Any, ...]) -> None:
        if event != "open" or not isinstance(details[0], str | Path):
            return
        path = Path(details[0])
        if details[2] & (os.O_WRONLY | os.O_RDWR):
            self.written.add(path.name)
        elif path.suffix and path.name in self.own_code and path.name not in self.written and path.is_file():
            if path.is_absolute() or ".." in path.parts:
                raise FileNotFoundError(2, "Grading has no such file", str(path))
            self.ran.files.add(path.as_posix())


def _comes_with_the_course(module: str) -> bool:
    """Return whether one of the course's packages installs this one, so that grading has it too."""
    owners = _owners().get(module, ()) if find_spec(module) else ()
    return any(_plain(owner) in _installed_with_the_course() for owner in owners)


_owners = cache(metadata.packages_distributions)


@cache
def _installed_with_the_course() -> set[str]:
    found, pending = set(), list(PACKAGES.values())
    while pending:
        if (name := _plain(pending.pop())) not in found:
            found.add(name)
            with suppress(metadata.PackageNotFoundError):
                needs = (need for need in metadata.requires(name) or () if "extra" not in need.partition(";")[2])
                pending += [re.split(r"[^\w.-]", need)[0] for need in needs]
    return found


def _plain(package: str) -> str:
    return re.sub(r"[-_.]+", "-", package).lower()


def _keep_time(seconds: float, ended: threading.Event) -> None:
    """Interrupt a cell that overruns, and end Python if it ignores that."""
    started, has_interrupted = _clock(), False
    while not ended.wait(0.1):
        if _clock() - started > seconds + GRACE_SECONDS:
            os._exit(OUT_OF_TIME)
        if _clock() - started > seconds and not has_interrupted:
            has_interrupted = True
            _interrupt()


def _clock() -> float:
    """Return the time in seconds. As in grading, waiting for a free core does not count where the system tells it."""
    with suppress(OSError, IndexError):
        return time.monotonic() - int(Path("/proc/self/schedstat").read_text().split()[1]) / 1e9
    return time.monotonic()


def _interrupt() -> None:
    if sys.platform == "win32":
        signal.raise_signal(signal.SIGINT)
    else:  # Only a signal to the main thread ends its sleep.
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)


def main() -> None:
    replies = os.fdopen(os.dup(1), "wb", buffering=0)
    os.dup2(2, 1)
    cells, manifest = pickle.load(sys.stdin.buffer)
    sys.stdin, sys.stdout = io.StringIO(), sys.stderr
    signal.signal(signal.SIGINT, signal.default_int_handler)
    keep_backend("agg")
    trial = TrialRun(cells, manifest)
    trial.watch()
    sys.path.append(str(trial.folder))
    replies.write(pickle.dumps(Ran()))
    for cell in cells:
        replies.write(pickle.dumps(trial.run(cell)))
