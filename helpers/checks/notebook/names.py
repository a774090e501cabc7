"""Which names a piece of code binds, changes and reads.

Nothing here recurses, since a student's expression may be nested more deeply than Python's stack allows.
"""

import ast
from collections.abc import Iterator
from functools import lru_cache

DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
IMPORTS = (ast.Import, ast.ImportFrom)
MUTATORS = {"append", "extend", "insert", "update", "fill", "setdefault", "__setitem__"}


@lru_cache(maxsize=1024)
def nodes_of(tree: ast.AST) -> tuple[ast.AST, ...]:
    """Return all nodes of a tree that will not change. Walking is the slowest step of every analysis here."""
    return tuple(ast.walk(tree))


def binds(tree: ast.AST) -> set[str]:
    """Return the names that the code may assign, define or import in its own scope."""
    return {name for node in _in_scope(tree) if (name := _bound_by(node))}


def replaced(node: ast.AST) -> set[str]:
    """Return the names whose earlier value is certainly gone after this statement."""
    return binds(node) if isinstance(node, (*DEFINITIONS, *IMPORTS, ast.Assign, ast.AnnAssign)) else set()


@lru_cache(maxsize=1024)
def changed_by(statement: ast.stmt) -> frozenset[str]:
    """Return the names that the statement may bind, or whose values it may change in place."""
    names = binds(statement) | _declared_global(statement)
    for node in _in_scope(statement):
        match node:
            case ast.Subscript(value=ast.Name(name), ctx=ast.Store()):
                names.add(name)
            case ast.Expr(ast.Call(ast.Attribute(ast.Name(name), method))) if method in MUTATORS:
                names.add(name)
    return frozenset(names)


@lru_cache(maxsize=1024)
def reads(tree: ast.AST) -> frozenset[tuple[str, bool]]:
    """Return the names that the code takes from outside, each with whether a function reads it when it is called."""
    found, pending = set(), [(tree, frozenset[str](), False)]
    while pending:
        node, local, is_late = pending.pop()
        if isinstance(node, ast.Name):
            if isinstance(node.ctx, ast.Load) and node.id not in local:
                found.add((node.id, is_late))
            continue
        if isinstance(node, FUNCTIONS):
            pending += [(default, local, is_late) for default in node.args.defaults]
        if isinstance(node, (*FUNCTIONS, *COMPREHENSIONS)):
            own = {_bound_by(inner) for inner in nodes_of(node)[1:]}
            local, is_late = local | own - _declared_global(node), is_late or isinstance(node, FUNCTIONS)
        pending += [(child, local, is_late) for child in ast.iter_child_nodes(node)]
    return frozenset(found)


def local_names(tree: ast.AST) -> set[str]:
    """Return the variables, arguments and functions that the code names for itself, in any scope."""
    return {name for node in ast.walk(tree) if not isinstance(node, ast.alias) and (name := _bound_by(node))}


def imported_as(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _bound_by(node: ast.AST) -> str:
    if isinstance(node, ast.Name):
        return node.id if isinstance(node.ctx, ast.Store) else ""
    if isinstance(node, ast.alias):
        return imported_as(node)
    return node.arg if isinstance(node, ast.arg) else node.name if isinstance(node, DEFINITIONS) else ""


def _in_scope(tree: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes of the code, but not those inside a function, a class or a comprehension."""
    pending = [tree]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, (*DEFINITIONS, *FUNCTIONS, *COMPREHENSIONS)):
            pending += ast.iter_child_nodes(node)


def _declared_global(tree: ast.AST) -> set[str]:
    return {name for node in nodes_of(tree) if isinstance(node, ast.Global) for name in node.names}
