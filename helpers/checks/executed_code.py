"""Reads the code that a student has run so far. Nothing here runs it."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

from helpers.checks.kernel import history
from helpers.checks.notebook import syntax
from helpers.checks.notebook.names import IMPORTS, changed_by, nodes_of, reads, replaced

_cells: ContextVar[Sequence[str] | None] = ContextVar("cells", default=None)


@contextmanager
def student_code(cells: Sequence[str]) -> Iterator[None]:
    """Let checks read these cells, for a grader that runs them in another process."""
    token = _cells.set(cells)
    try:
        yield
    finally:
        _cells.reset(token)


def statements() -> list[ast.stmt]:
    """Return the top-level statements of all the cells that have run, in order."""
    return [statement for cell in _cells_run() for statement in syntax.statements(cell)]


def _cells_run() -> Sequence[str]:
    return history() if (given := _cells.get()) is None else given


def cell_that_set(name: str) -> str:
    """Return the code of the latest cell that changed this name, or "" if none did."""
    cells = reversed(_cells_run())
    return next((cell for cell in cells if any(name in changed_by(line) for line in syntax.statements(cell))), "")


def definition_of(name: str) -> ast.FunctionDef | None:
    """Return the function's latest definition, or None if something else has given the name its value since."""
    latest = next((line for line in statements()[::-1] if name in changed_by(line)), None)
    return latest if isinstance(latest, ast.FunctionDef) else None


def assignments_behind(name: str) -> list[ast.Assign]:
    """Return the plain assignments that lead to a value, within the cell that last set it."""
    wanted, found = {name}, []
    for line in syntax.statements(cell_that_set(name))[::-1]:
        if isinstance(line, ast.Assign) and wanted & replaced(line):
            wanted = wanted - replaced(line) | {read for read, _ in reads(line)}
            found.append(line)
        else:
            wanted -= changed_by(line)
    return found[::-1]


def nodes_behind(name: str) -> list[ast.AST]:
    """Return every node of the assignments that lead to a value."""
    return [node for line in assignments_behind(name) for node in nodes_of(line)]


def has_caret_for_power(name: str) -> bool:
    """Return whether a value was worked out with `^ 2` or the like, which is a power in R but not in Python."""
    return any(
        isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitXor) and ast.unparse(node.right)[0] in "23456789"
        for node in nodes_behind(name)
    )


def unused_parameters(function: ast.FunctionDef) -> list[str]:
    """Return the parameters that the function's body never mentions."""
    names = {node.id for line in function.body for node in ast.walk(line) if isinstance(node, ast.Name)}
    return [] if "locals" in names else [each.arg for each in function.args.args if each.arg not in names]


def notebook_variables(function: ast.FunctionDef) -> list[str]:
    """Return the notebook's variables that the function reads, but no modules, functions or constants in capitals."""
    assigned = {each for line in statements() if isinstance(line, ast.Assign) for each in changed_by(line)}
    imported = {each for line in statements() if isinstance(line, IMPORTS) for each in changed_by(line)}
    called = {getattr(node.func, "id", "") for node in ast.walk(function) if isinstance(node, ast.Call)}
    names = {read for read, _ in reads(function)} & assigned - imported - called
    return sorted(name for name in names if len(name) < 3 or not name.isupper())


def has_empty_body(name: str) -> bool:
    """Return whether the function of this name is still no more than a docstring and a placeholder."""
    function = definition_of(name)
    return function is None or all(map(syntax.is_filler, function.body))


def prints(name: str) -> bool:
    """Return whether the function of this name calls `print` or `display`."""
    function = definition_of(name)
    return function is not None and any(read in ("print", "display") for read, _ in reads(function))
