"""Which names a statement reads, and which it changes."""

import ast
from collections.abc import Iterator
from functools import lru_cache

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
IMPORTS = (ast.Import, ast.ImportFrom)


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
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(id=name), "append" | "extend" | "insert" | "update" | "fill"))):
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
