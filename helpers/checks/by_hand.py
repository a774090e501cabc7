"""Reads an answer's code to see what it is built from.

Only the statements that an answer depends on count, so checking a result with a library in another cell is fine.
"""

import ast
import builtins
from collections.abc import Collection, Iterator
from functools import lru_cache

from helpers.checks.failures import NotAllowed
from helpers.checks.history import statements

READY_MADE = ("helpers", "sklearn", "statsmodels", "pca")
SOLVERS = ("eig", "eigh", "eigvals", "eigvalsh", "eigs", "eigsh", "svd", "svds", "svdvals")

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
IMPORTS = (ast.Import, ast.ImportFrom)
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
    latest = next((each for each in reversed(statements()) if name in _replaced(each)), None)
    return latest is not None and any(read in ("print", "display") for read, _ in _reads(latest))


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
            pending += [(read, len(code) if late else position) for read, late in _reads(statement)]
    return words


def _sources(name: str, code: list[ast.stmt], before: int, is_answer: bool) -> Iterator[int]:
    """Positions of the statements that gave `name` its value, latest first."""
    for position in reversed(range(before)):
        statement = code[position]
        if name in _changed_by(statement):
            yield position
            if name in _replaced(statement):
                return
        elif isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
            if not hasattr(builtins, name):
                yield position
        elif is_answer and {"exec", "globals"} & {read for read, _ in _reads(statement)}:
            yield position


def _replaced(node: ast.AST) -> set[str]:
    """Names whose earlier value is surely gone after this statement."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, IMPORTS):
        return {_local_name(alias) for alias in node.names}
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return _stored(node)
    return set()


@lru_cache(maxsize=1024)
def _changed_by(statement: ast.stmt) -> frozenset[str]:
    return frozenset(_changed(statement))


def _changed(node: ast.AST) -> set[str]:
    """Names that this statement may assign or alter in place."""
    if isinstance(node, (*FUNCTIONS, ast.ClassDef, *IMPORTS, *COMPREHENSIONS)):
        return _replaced(node) | _declared_global(node)
    match node:
        case ast.Name(id=name, ctx=ast.Store()):
            return {name}
        case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store()):
            return {name}
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(id=name), "append" | "extend" | "insert" | "update" | "fill"))):
            return {name}
    return set().union(*map(_changed, ast.iter_child_nodes(node)))


def _reads(node: ast.AST, local: frozenset[str] = frozenset(), late: bool = False) -> Iterator[tuple[str, bool]]:
    """The outside names that this code reads, each with whether a function reads it."""
    if isinstance(node, (*FUNCTIONS, *COMPREHENSIONS)):
        for default in node.args.defaults if isinstance(node, FUNCTIONS) else ():
            yield from _reads(default, local, late)
        local |= _own_names(node)
        late = late or isinstance(node, FUNCTIONS)
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in local:
        yield node.id, late
    for child in ast.iter_child_nodes(node):
        yield from _reads(child, local, late)


def _own_names(scope: ast.AST) -> set[str]:
    names = _stored(scope) | {node.arg for node in ast.walk(scope) if isinstance(node, ast.arg)}
    names = names.union(*(_replaced(node) for node in ast.walk(scope) if node is not scope))
    return names - _declared_global(scope)


def _stored(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def _declared_global(tree: ast.AST) -> set[str]:
    return {name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names}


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
    paths = [package + alias.name for alias in node.names if as_name in (None, _local_name(alias)) or alias.name == "*"]
    return {word for path in paths if not path.startswith("helpers.datasets") for word in path.split(".")}


def _local_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]
