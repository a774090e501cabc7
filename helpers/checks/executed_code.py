"""The code that a student has run so far."""

import ast
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache
from typing import Any

_cells: ContextVar[Sequence[str] | None] = ContextVar("cells", default=None)


@contextmanager
def student_code(cells: Sequence[str]) -> Iterator[None]:
    """Let checks read these cells, for a grader that runs them in another process."""
    token = _cells.set(cells)
    try:
        yield
    finally:
        _cells.reset(token)


def cells() -> list[tuple[ast.stmt, ...]]:
    """The top-level statements of each of those cells or, in a notebook, of IPython's history."""
    sources = _cells.get()
    if sources is None:
        sources = shell.history_manager.input_hist_parsed if (shell := _shell()) else []
    return [parse(cell) for cell in sources]


def statements() -> list[ast.stmt]:
    return [statement for cell in cells() for statement in cell]


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


@lru_cache(maxsize=256)
def parse(cell: str) -> tuple[ast.stmt, ...]:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):  # Such a cell did not run either.
        return tuple(inner for statement in ast.parse(cell).body for inner in _without_magic(statement))
    return ()


def _without_magic(statement: ast.stmt) -> Sequence[ast.stmt]:
    """`%time` and `%%capture` carry their code in a string."""
    match statement:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
                [ast.Constant("time" | "capture" | "prun"), *_, ast.Constant(str(code))],
            )
        ):
            return parse(code)
    return [statement]
