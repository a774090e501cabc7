"""One word, one meaning."""

import ast
import re
from collections import defaultdict
from pathlib import Path

import helpers

PACKAGE = Path(helpers.__file__).parent
TYPE_NAME = re.compile(r"_?[A-Z]+[a-z]\w*")


def types_defined(module):
    """Its classes, and the aliases and type variables at its top level."""
    yield from (node.name for node in ast.walk(module) if isinstance(node, ast.ClassDef))
    for statement in module.body:
        if isinstance(statement, ast.Assign | ast.AnnAssign):
            stored = (node for node in ast.walk(statement) if isinstance(getattr(node, "ctx", None), ast.Store))
            yield from filter(TYPE_NAME.fullmatch, map(ast.unparse, stored))


def test_no_type_is_defined_twice():
    homes = defaultdict(list)
    for path in sorted(PACKAGE.rglob("*.py")):
        for name in types_defined(ast.parse(path.read_bytes())):
            homes[name].append(path.relative_to(PACKAGE).as_posix())
    assert {"Course", "SubmissionLog"} <= homes.keys()  # a class and an alias
    assert {name: paths for name, paths in homes.items() if len(paths) > 1} == {}
