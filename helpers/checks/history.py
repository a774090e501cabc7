"""The code that a student has run so far."""

import ast
import copy
import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import lru_cache, partial
from types import CodeType
from typing import Any

import numpy as np

Rerun = Callable[[str, str, Sequence[Any] | None], Any]
"""`rerun(source, name, arguments)` is `run_beside` in the student's notebook."""

ROUNDS, MOST_ROUNDS = "__another_round__", 1000

_cells: ContextVar[Sequence[str] | None] = ContextVar("cells", default=None)
_rerun: ContextVar[Rerun | None] = ContextVar("rerun", default=None)


@contextmanager
def student_code(cells: Sequence[str], rerun: Rerun | None = None) -> Iterator[None]:
    """Let checks read these cells, for a grader that runs them in another process."""
    tokens = _cells.set(cells), _rerun.set(rerun)
    try:
        yield
    finally:
        _cells.reset(tokens[0])
        _rerun.reset(tokens[1])


def cells() -> list[tuple[ast.stmt, ...]]:
    """The top-level statements of each of those cells or, in a notebook, of IPython's history."""
    sources = _cells.get()
    if sources is None:
        sources = shell.history_manager.input_hist_parsed if (shell := _shell()) else []
    return [parse(cell) for cell in sources]


def statements() -> list[ast.stmt]:
    return [statement for cell in cells() for statement in cell]


def rerunner(answer: Any) -> Rerun | None:
    """How to run code among the variables that this answer was made with, if there is a way."""
    if rerun := _rerun.get():
        return rerun
    if inspect.isfunction(answer):
        return partial(run_beside, answer.__globals__)
    return partial(run_beside, shell.user_ns) if _cells.get() is None and (shell := _shell()) else None


def run_beside(variables: dict[str, Any], source: str, name: str, arguments: Sequence[Any] | None) -> Any:
    """What the source calls `name`, or returns under that name for these arguments. No variable is changed."""
    code, names = _with_bounded_loops(source)
    scope = variables | {each: _own_copy(variables[each]) for each in names if each in variables}
    scope[ROUNDS] = iter(range(MOST_ROUNDS)).__next__
    # LAPACK's SVD never returns from a matrix with an infinity in it, and cannot be interrupted.
    with np.errstate(divide="raise", over="raise"):
        exec(code, scope)
        return scope[name] if arguments is None else scope[name](*arguments)


@lru_cache(maxsize=16)
def _with_bounded_loops(source: str) -> tuple[CodeType, set[str]]:
    """An edited `while` may never end, so each round first draws on a stock. Also returns the names in the source."""
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    for node in nodes:
        if isinstance(node, ast.While):
            node.body.insert(0, ast.Expr(ast.Call(ast.Name(ROUNDS, ast.Load()), [], [])))
    code = compile(ast.fix_missing_locations(tree), "your code", "exec")
    return code, {node.id for node in nodes if isinstance(node, ast.Name)}


def _own_copy(value: Any) -> Any:
    if type(value).__name__ in ("list", "dict", "set", "ndarray", "DataFrame", "Series"):
        return value.copy()
    return copy.deepcopy(value) if type(value).__name__ in ("Generator", "RandomState") else value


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
