"""IPython as it runs a student's cells for the last cell and for the grader: what cannot work here is stepped over."""

import ast
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

from helpers.checks.notebook.environment_errors import EnvironmentErrorInfo, environment_error_of
from helpers.checks.notebook.names import IMPORTS, binds

INSTALLERS = ("pip", "conda", "mamba", "micromamba", "uv")


class LenientShell(InteractiveShell):
    """A shell that skips commands, and goes on past a statement that needs a missing package or file."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.environment_errors: list[EnvironmentErrorInfo] = []
        # By name, or `*` for any: why the statement that should have defined it was skipped.
        self.lost: dict[str, tuple[EnvironmentErrorInfo, BaseException]] = {}
        for name in INSTALLERS:
            self.register_magic_function(self.system, "line", name)  # type: ignore[arg-type]

    async def run_ast_nodes(  # type: ignore[override]
        self, nodelist: list[ast.stmt], cell_name: str, interactivity: str, compiler: Any, result: Any
    ) -> bool:
        """A cell goes on after an environment error. It still ends in that error, unless only imports failed."""
        nodes, first = list(_one_import_each(nodelist)), None
        for node in nodes:
            shown = interactivity if node is nodes[-1] else "none"
            if not await super().run_ast_nodes([node], cell_name, shown, compiler, result):
                continue
            is_import = isinstance(node, IMPORTS)
            if not result.error_in_exec or not (cause := self.note(result.error_in_exec, is_idle=is_import)):
                return True
            self.lost |= dict.fromkeys(binds(node), cause)
            first, result.error_in_exec = first or (None if is_import else cause[1]), None
        result.error_in_exec = first
        return first is not None

    def note(self, error: BaseException, is_idle: bool = False) -> tuple[EnvironmentErrorInfo, BaseException] | None:
        """Record the environment error behind this error, if any, and return it with the error that began it."""
        cause = None
        if isinstance(error, NameError):
            cause = self.lost.get(error.name or "") or self.lost.get("*")
        with suppress(Exception):  # The student's own classes are asked for their text.
            cause = (environment_error, error) if (environment_error := environment_error_of(error)) else cause
        if cause:
            self.environment_errors.append(replace(cause[0], is_idle=is_idle))
        return cause

    def take_environment_errors(self) -> list[EnvironmentErrorInfo]:
        taken, self.environment_errors = list(dict.fromkeys(self.environment_errors))[:20], []
        return taken

    def showtraceback(self, *args: Any, **kwargs: Any) -> None:
        """Show nothing, as the error is reported with the cell's result."""

    showsyntaxerror = showindentationerror = showtraceback

    def ask_exit(self) -> None:
        """Ignore `exit()`, so that finished work is kept."""

    def enable_gui(self, gui: str | None = None) -> None:
        """Do nothing, as there is no screen."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        """Keep the backend, whichever `%matplotlib` asks for."""
        return None, "inline"

    def system(self, cmd: str) -> None:
        print(f"Commands are not run during grading: {cmd}")

    def getoutput(self, cmd: str, split: bool = True, depth: int = 0) -> list[str]:
        self.system(cmd)
        return []


def _one_import_each(nodes: list[ast.stmt]) -> Iterator[ast.stmt]:
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (ast.copy_location(ast.Import([alias]), node) for alias in node.names)
        else:
            yield node


def keep_backend(name: str) -> None:
    """Draw with this backend of matplotlib's, whichever the student asks for."""
    from matplotlib import pyplot

    pyplot.switch_backend(name)
    vars(sys.modules["matplotlib"])["use"] = vars(pyplot)["switch_backend"] = lambda *args, **kwargs: None
