"""Reads an answer's code to see what it is built from.

Only the statements that an answer depends on count, so checking a result with a library in another cell is fine.
"""

import ast
import builtins
from collections.abc import Collection, Iterator

from helpers.checks.dependence import IMPORTS, changed_by, local_name, reads, replaced
from helpers.checks.failures import NotAllowed
from helpers.checks.history import statements

READY_MADE = ("helpers", "sklearn", "statsmodels", "pca")
SOLVERS = ("eig", "eigh", "eigvals", "eigvalsh", "eigs", "eigsh", "svd", "svds", "svdvals")

# With these, the text of an answer no longer shows what it calls.
INDIRECT = {"eval", "exec", "globals", "vars", "getattr", "__import__", "import_module", "__dict__", "attrgetter"}


def refuse_banned(name: str, banned: Collection[str]) -> None:
    """Raise NotAllowed if the answer called `name` uses one of the banned functions or packages."""
    if not banned:
        return
    used = words_behind(name, statements())
    if found := sorted(used.intersection(banned)):
        raise NotAllowed(f"`{name}` uses `{found[0]}`, which this question rules out, so it earns no points.")
    if found := sorted(used & INDIRECT):
        raise NotAllowed(
            f"`{name}` uses `{found[0]}` to look up code as it runs, which hides whether it keeps this question's "
            "rule, so it earns no points. Call what you need by its name."
        )


def has_empty_body(name: str) -> bool:
    """Whether the function called `name` is still a docstring and nothing else."""
    for statement in reversed(statements()):
        if isinstance(statement, ast.FunctionDef) and statement.name == name:
            return all(
                isinstance(line, ast.Pass) or (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
                for line in statement.body
            )
    return True


def prints(name: str) -> bool:
    """Whether the function called `name` shows something."""
    latest = next((each for each in reversed(statements()) if name in replaced(each)), None)
    return latest is not None and any(read in ("print", "display") for read, _ in reads(latest))


def words_behind(name: str, code: list[ast.stmt]) -> set[str]:
    """The attributes, imports and undefined names in every statement that `name` depends on."""
    words: set[str] = set()
    pending, seen = [(name, len(code))], set()
    while pending:
        wanted, before = step = pending.pop()
        if step in seen:
            continue
        seen.add(step)
        sources = list(_sources(wanted, code, before, is_answer=wanted == name))
        # A `getattr` is judged by its arguments, in `_mentioned`.
        if wanted != "getattr" and all(isinstance(code[position], IMPORTS) for position in sources):
            words.add(wanted)
        for position in sources:
            statement = code[position]
            if isinstance(statement, IMPORTS):
                words |= _imported(statement, as_name=wanted)
                continue
            words |= _mentioned(statement)
            # A function looks its names up when it is called, not when it is defined.
            pending += [(read, len(code) if late else position) for read, late in reads(statement)]
    return words


def _sources(name: str, code: list[ast.stmt], before: int, is_answer: bool) -> Iterator[int]:
    """Positions of the statements that gave `name` its value, latest first."""
    for position in reversed(range(before)):
        statement = code[position]
        if name in changed_by(statement):
            yield position
            if name in replaced(statement):
                return
        elif isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
            if not hasattr(builtins, name):
                yield position
        elif is_answer and {"exec", "globals"} & {read for read, _ in reads(statement)}:
            yield position


def _mentioned(statement: ast.stmt) -> set[str]:
    words: set[str] = set()
    for node in ast.walk(statement):
        match node:
            case ast.Attribute(attr=word) | ast.Call(ast.Name("getattr"), [_, ast.Constant(str(word)), *_]):
                words.add(word)
            case ast.Call(ast.Name("getattr")):
                words.add("getattr")
            case ast.Import() | ast.ImportFrom():
                words |= _imported(node)
    return words


def _imported(node: ast.Import | ast.ImportFrom, as_name: str | None = None) -> set[str]:
    package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
    paths = [package + alias.name for alias in node.names if as_name in (None, local_name(alias)) or alias.name == "*"]
    return {word for path in paths if not path.startswith("helpers.datasets") for word in path.split(".")}
