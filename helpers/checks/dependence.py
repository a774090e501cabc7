"""Which names a statement reads, and which it changes."""

import ast
import copy
from collections.abc import Iterator
from functools import lru_cache

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
IMPORTS = (ast.Import, ast.ImportFrom)
MUTATORS = {"append", "extend", "insert", "update", "fill", "setdefault", "__setitem__"}


def replaced(node: ast.AST) -> set[str]:
    """Names whose earlier value is surely gone after this statement."""
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        return {node.name}
    if isinstance(node, IMPORTS):
        return {local_name(alias) for alias in node.names}
    if isinstance(node, ast.Assign | ast.AnnAssign):
        return _stored(node)
    return set()


@lru_cache(maxsize=1024)
def changed_by(statement: ast.stmt) -> frozenset[str]:
    return frozenset(_changed(statement))


def _changed(node: ast.AST) -> set[str]:
    """Names that this statement may assign or alter in place."""
    if isinstance(node, (*FUNCTIONS, ast.ClassDef, *IMPORTS, *COMPREHENSIONS)):
        return replaced(node) | _declared_global(node)
    match node:
        case ast.Name(id=name, ctx=ast.Store()):
            return {name}
        case ast.Subscript(value=ast.Name(id=name), ctx=ast.Store()):
            return {name}
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(id=name), method))) if method in MUTATORS:
            return {name}
    return set().union(*map(_changed, ast.iter_child_nodes(node)))


def reads(node: ast.AST, local: frozenset[str] = frozenset(), late: bool = False) -> Iterator[tuple[str, bool]]:
    """The outside names that this code reads, each with whether a function reads it."""
    if isinstance(node, (*FUNCTIONS, *COMPREHENSIONS)):
        for default in node.args.defaults if isinstance(node, FUNCTIONS) else ():
            yield from reads(default, local, late)
        local |= _own_names(node)
        late = late or isinstance(node, FUNCTIONS)
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id not in local:
        yield node.id, late
    for child in ast.iter_child_nodes(node):
        yield from reads(child, local, late)


@lru_cache(maxsize=1024)
def _own_names(scope: ast.AST) -> set[str]:
    names = _stored(scope) | {node.arg for node in ast.walk(scope) if isinstance(node, ast.arg)}
    names = names.union(*(replaced(node) for node in ast.walk(scope) if node is not scope))
    return names - _declared_global(scope)


def _stored(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}


def _declared_global(tree: ast.AST) -> set[str]:
    return {name for node in ast.walk(tree) if isinstance(node, ast.Global) for name in node.names}


def local_name(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


@lru_cache(maxsize=1024)
def nodes_of(statement: ast.stmt) -> tuple[ast.AST, ...]:
    return tuple(ast.walk(statement))


@lru_cache(maxsize=1024)
def essential(statement: ast.stmt) -> ast.stmt:
    """The statement without the lines that only check or show something, and the local values that only they use."""
    if not hasattr(statement, "body") or any(getattr(node, "id", "") == "locals" for node in nodes_of(statement)):
        return statement
    pruned = copy.deepcopy(statement)
    while _drop_idle_lines(pruned):
        pass
    return pruned


def _drop_idle_lines(statement: ast.stmt) -> bool:
    nodes = list(ast.walk(statement))
    needed = {node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store)}
    needed |= {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
    if not isinstance(statement, ast.FunctionDef) or any(isinstance(node, ast.ClassDef) for node in nodes):
        needed |= set().union(*map(replaced, nodes))  # They outlive the statement.
    has_dropped = False
    for node in nodes:
        for block in (getattr(node, "body", None), getattr(node, "orelse", None)):
            if isinstance(block, list) and len(kept := [line for line in block if not _is_idle(line, needed)]) < len(
                block
            ):
                block[:], has_dropped = kept, True
    return has_dropped


def _is_idle(line: ast.stmt, needed: set[str]) -> bool:
    for node in ast.walk(line):
        is_write = isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store)
        is_write |= getattr(node, "attr", "") in {*MUTATORS, "copyto"} or getattr(node, "arg", "") == "out"
        if is_write or isinstance(node, ast.NamedExpr):
            return False
    match line:
        case ast.Assert() | ast.Expr(ast.Call(ast.Name("print" | "display"))) | ast.If(body=[], orelse=[]):
            return True
        case ast.Expr(ast.Call(ast.Attribute(attr=name) | ast.Name(name))):
            return name.startswith("assert_")
        case ast.Assign() | ast.Import() | ast.ImportFrom():
            return not replaced(line) & needed
    return False
