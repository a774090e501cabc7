"""What a code cell says, found without running it."""

import ast
import re
import warnings
from contextlib import suppress
from functools import lru_cache

from helpers.checks.notebook.names import DEFINITIONS, IMPORTS, binds
from helpers.checks.notebook.names import reads as names_read

# These magics only wrap ordinary code.
WRAPPERS = re.compile(r"\A\s*%%(time|capture|prun)\b.*|(?:^|(?<=[ \t]))%time[ \t]+", re.MULTILINE)
LOOKS_LIKE_DEFINITION = re.compile(r"^(?:def[ \t]+(\w+)|(\w+)[ \t]*=)", re.MULTILINE)


@lru_cache(maxsize=256)
def python_of(code: str) -> str:
    """Return the cell with IPython's own syntax turned into Python."""
    if _parse(code) is not None:
        return code
    from IPython.core.inputtransformer2 import TransformerManager

    try:
        return TransformerManager().transform_cell(WRAPPERS.sub("", code))
    except Exception:
        return code


@lru_cache(maxsize=256)
def _parse(code: str) -> ast.Module | None:
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError), warnings.catch_warnings(action="ignore"):
        return ast.parse(code)
    return None


def is_python(code: str) -> bool:
    return _parse(python_of(code)) is not None


def statements(code: str) -> list[ast.stmt]:
    """Return a cell's top-level statements, or none if it has a syntax error.

    The trees are shared: do not change them.
    """
    tree = _parse(python_of(code))
    return tree.body if tree else []


@lru_cache(maxsize=256)
def defines(code: str) -> frozenset[str]:
    """Return the names that the cell binds or, if it has a syntax error, was meant to."""
    if (tree := _parse(python_of(code))) is None:
        return frozenset(function or variable for function, variable in LOOKS_LIKE_DEFINITION.findall(code))
    return frozenset(binds(tree))


@lru_cache(maxsize=256)
def reads(code: str) -> frozenset[str]:
    """Return the names that the cell reads outside its own functions' variables."""
    return frozenset(name for statement in statements(code) for name, _ in names_read(statement))


def is_untouched(code: str, stub: str) -> bool:
    """Return whether the cell says no more than the released one, comments and placeholders aside."""
    if not is_python(code):
        return code.split() == stub.split()
    try:
        return _substance(code) <= _substance(stub)
    except RecursionError:
        return False


@lru_cache(maxsize=256)
def _substance(code: str) -> frozenset[str]:
    found = set()
    for statement in statements(code):
        if isinstance(statement, ast.FunctionDef):
            found.add(repr((statement.name, [ast.dump(line) for line in statement.body if not is_filler(line)])))
        elif not is_filler(statement):
            found.add(ast.dump(statement))
    return frozenset(found)


def is_filler(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name("NotImplementedError") | ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


def additions(code: str, original: str) -> tuple[str, frozenset[str]]:
    """Split what a student wrote into the instructor's cell.

    Returns the code of their imports and new definitions, and the names that their other lines set.
    """
    kept, changed = [], set[str]()
    with suppress(RecursionError):
        theirs = {ast.dump(statement) for statement in statements(original)}
        for statement in (each for each in statements(code) if ast.dump(each) not in theirs):
            is_new = isinstance(statement, (*DEFINITIONS, ast.Assign)) and binds(statement) - defines(original)
            if is_new or isinstance(statement, IMPORTS):
                kept.append(ast.unparse(statement))
            else:
                changed.update(binds(statement))
    return "\n".join(kept), frozenset(changed)
