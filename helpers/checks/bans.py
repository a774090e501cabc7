"""Reads an answer's code to see what it is built from.

Only the statements that an answer depends on count, so checking a result with a library is fine.
"""

import ast
import builtins
import pickle
import sys
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from importlib import import_module

from helpers.checks.executed_code import statements
from helpers.checks.failures import NotAllowed
from helpers.checks.notebook.names import IMPORTS, MUTATORS, changed_by, imported_as, nodes_of, reads, replaced

READY_MADE = ("helpers", "sklearn", "statsmodels", "pca")
SOLVERS = ("eig", "eigh", "eigvals", "eigvalsh", "eigs", "eigsh", "svd", "svds", "svdvals")
# The parts of `helpers` that only give data and a question's numbers.
NO_SOLVERS = ("datasets", "checks")

# With these, the text of an answer no longer shows what it calls.
INDIRECT = {"eval", "exec", "globals", "vars", "getattr", "__import__", "import_module", "__dict__", "attrgetter"}


def refuse_banned(name: str, banned: Collection[str]) -> None:
    """Raise NotAllowed if the answer called `name` uses one of the banned functions or packages."""
    if not banned:
        return
    used = words_behind(name, tuple(statements()))
    if found := sorted(used.intersection(banned)):
        route = f"reads `{other}` from the notebook, and that " if (other := _global_behind(name, found[0])) else ""
        raise NotAllowed(f"`{name}` {route}uses `{found[0]}`, which this question rules out, so it earns no points.")
    if found := sorted(used & INDIRECT):
        raise NotAllowed(
            f"`{name}` uses `{found[0]}` to look up code as it runs, which hides whether it keeps this question's "
            "rule, so it earns no points. Call what you need by its name."
        )


def _global_behind(name: str, word: str) -> str | None:
    """Return the notebook's variable through which a function comes to use this word."""
    code = tuple(statements())
    latest = {each: line for line in code for each in replaced(line)}
    if not isinstance(function := latest.get(name), ast.FunctionDef):
        return None
    variables = sorted({read for read, _ in reads(function) if isinstance(latest.get(read), ast.Assign)})
    return next((each for each in variables if word in words_behind(each, code)), None)


@lru_cache(maxsize=4)  # Every part of a question asks, in its hidden test and in its visible one.
def words_behind(name: str, code: tuple[ast.stmt, ...]) -> set[str]:
    """Return the library's attributes, imports and undefined names in every statement that `name` depends on."""
    words: set[str] = set()
    pending, seen, vocabulary = [(name, len(code))], set(), _Vocabulary(code)
    while pending:
        wanted, before = step = pending.pop()
        if step in seen:
            continue
        seen.add(step)
        sources = list(_sources(wanted, code, before, is_answer=wanted == name))
        # A `getattr` is judged by its arguments.
        if wanted != "getattr" and all(isinstance(code[position], IMPORTS) for position in sources):
            words |= {wanted} if sources or wanted not in READY_MADE else set()
        for position in sources:
            statement = essential(code[position])
            if isinstance(statement, IMPORTS):
                words |= _imported(statement, as_name=wanted)
                continue
            words |= vocabulary.borrowed_in(statement)
            # A function looks its names up when it is called, not when it is defined.
            pending += [
                (read, len(code) if late else position)
                for read, late in reads(statement)
                if not _only_loads_data(read, statement)
            ]
    return words


def _sources(name: str, code: Sequence[ast.stmt], before: int, is_answer: bool) -> Iterator[int]:
    """Yield the positions of the statements that gave `name` its value, the latest first."""
    for position in reversed(range(before)):
        statement = code[position]
        if name in changed_by(statement):
            yield position
            if name in replaced(statement):
                return
        elif isinstance(statement, ast.ImportFrom) and statement.names[0].name == "*":
            if _may_export(statement.module or "", name, code[:position]):
                yield position
        elif is_answer and {"exec", "globals"} & {read for read, _ in reads(statement)}:
            yield position


def _may_export(module: str, name: str, earlier: Sequence[ast.stmt]) -> bool:
    """Return whether `from module import *` gives this name. No module but ours is imported to find out."""
    if module in ("helpers", "helpers.stats", "helpers.plots"):
        return name in import_module(module).__all__ and name != "datasets"
    if loaded := sys.modules.get(module):
        return name in getattr(loaded, "__all__", vars(loaded))
    return not hasattr(builtins, name) and not any(name in changed_by(each) for each in earlier)


def _only_loads_data(name: str, statement: ast.stmt) -> bool:
    """Return whether the statement uses this name only to load data, as in `helpers.datasets.load_iris()`."""
    nodes = nodes_of(statement)
    harmless = [node.value for node in nodes if isinstance(node, ast.Attribute) and node.attr in NO_SOLVERS]
    return all(node in harmless for node in nodes if isinstance(node, ast.Name) and node.id == name)


class _Vocabulary:
    """Tells a library's attribute from a column or a method that the student has given the same name."""

    def __init__(self, code: Sequence[ast.stmt]) -> None:
        self.modules: set[str] = set()
        self.methods: set[str] = set()
        self.fields = {*READY_MADE}
        for statement in code:
            for node in nodes_of(statement):
                self._learn(node)

    def _learn(self, node: ast.AST) -> None:
        match node:
            case ast.alias():
                self.modules.add(imported_as(node))
            case ast.Assign([ast.Name(name)], value) if self._is_module(value):
                self.modules.add(name)
            case ast.ClassDef(body=body):
                self.methods.update(*map(replaced, body))
            case ast.Attribute(attr=word, ctx=ast.Store()) | ast.Constant(str(word)) | ast.keyword(str(word)):
                self.fields.add(word)

    def _is_module(self, node: ast.expr) -> bool:
        while isinstance(node, ast.Attribute):
            node = node.value
        return isinstance(node, ast.Name) and node.id in self.modules

    def borrowed_in(self, statement: ast.stmt) -> set[str]:
        words: set[str] = set()
        nodes = nodes_of(statement)
        called = [node.func for node in nodes if isinstance(node, ast.Call)]
        for node in nodes:
            match node:
                case ast.Attribute(value, word, ast.Load()):
                    own = self.methods | {"eval"} if node in called else self.methods | self.fields
                    words |= {word} if word not in own or self._is_module(value) else set()
                case ast.FunctionDef(word) if any(getattr(each, "attr", "") == word for each in _calls_in(node)):
                    words.add(word)  # A method that only hands the work on to the library's of the same name.
                case ast.Call(ast.Name("getattr"), [_, ast.Constant(str(word)), *_]):
                    words.add(word)
                case ast.Call(ast.Name("getattr")):
                    words.add("getattr")
                case ast.Import() | ast.ImportFrom():
                    words |= _imported(node)
        return words


def _calls_in(tree: ast.AST) -> list[ast.expr]:
    return [node.func for node in nodes_of(tree) if isinstance(node, ast.Call)]


def _imported(node: ast.Import | ast.ImportFrom, as_name: str | None = None) -> set[str]:
    package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
    paths = [package + alias.name for alias in node.names if as_name in (None, imported_as(alias)) or alias.name == "*"]
    harmless = tuple(f"helpers.{part}" for part in NO_SOLVERS)
    return {word for path in paths if not path.startswith(harmless) for word in path.split(".")}


@lru_cache(maxsize=1024)
def essential(statement: ast.stmt) -> ast.stmt:
    """Return the statement without the lines that only check or show something, or the values that only they use."""
    nodes = nodes_of(statement) if hasattr(statement, "body") else ()
    if not nodes or any(getattr(node, "id", "") == "locals" for node in nodes) or not _idle_lines(nodes):
        return statement
    pruned = pickle.loads(pickle.dumps(statement))  # A copy, and five times as quick as `deepcopy`.
    while idle := _idle_lines(list(ast.walk(pruned))):
        for block, line in idle:
            block.remove(line)
    return pruned


def _idle_lines(nodes: Sequence[ast.AST]) -> list[tuple[list[ast.stmt], ast.stmt]]:
    """Return each line that a statement does not need, with its block. `nodes` are the statement's, itself first."""
    needed = {node.id for node in nodes if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store)}
    needed |= {name for node in nodes if isinstance(node, ast.Global | ast.Nonlocal) for name in node.names}
    if not isinstance(nodes[0], ast.FunctionDef) or any(isinstance(node, ast.ClassDef) for node in nodes):
        needed |= set().union(*map(replaced, nodes))  # They outlive the statement.
    blocks = [block for node in nodes for part in ("body", "orelse") if type(block := getattr(node, part, 0)) is list]
    return [(block, line) for block in blocks for line in block if _is_idle(line, needed) and not _writes(line)]


def _is_idle(line: ast.stmt, needed: set[str]) -> bool:
    match line:
        case ast.Assert() | ast.Expr(ast.Call(ast.Name("print" | "display"))) | ast.If(body=[], orelse=[]):
            return True
        case ast.Expr(ast.Call(ast.Attribute(attr=name) | ast.Name(name))):
            return name.startswith("assert_")
        case ast.Assign() | ast.Import() | ast.ImportFrom():
            return not replaced(line) & needed
    return False


def _writes(line: ast.stmt) -> bool:
    """Return whether the line may change a value in place, or bind a name within an expression."""
    return any(
        (isinstance(node, ast.Subscript | ast.Attribute) and isinstance(node.ctx, ast.Store))
        or getattr(node, "attr", "") in {*MUTATORS, "copyto"}
        or getattr(node, "arg", "") == "out"
        or isinstance(node, ast.NamedExpr)
        for node in ast.walk(line)
    )
