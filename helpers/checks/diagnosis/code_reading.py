"""Finds the code behind a student's answer. The code is only read: nothing here runs it."""

import ast

from helpers.checks import executed_code
from helpers.checks.dependence import IMPORTS, changed_by, reads, replaced


def definition_of(name: str) -> ast.FunctionDef | None:
    """The function's latest definition, or None if something else has given the name its value since."""
    latest = next((line for line in executed_code.statements()[::-1] if name in changed_by(line)), None)
    return latest if isinstance(latest, ast.FunctionDef) else None


def assignments_behind(name: str) -> list[ast.Assign]:
    """The plain assignments that lead to a value, within the cell that last set it."""
    cell = next((each for each in executed_code.cells()[::-1] if any(name in changed_by(line) for line in each)), ())
    wanted, found = {name}, []
    for line in cell[::-1]:
        if isinstance(line, ast.Assign) and wanted & replaced(line) and wanted & changed_by(line):
            wanted = wanted - replaced(line) | {read for read, _ in reads(line)}
            found.append(line)
        else:
            wanted -= changed_by(line)
    return found[::-1]


def unused_parameters(function: ast.FunctionDef) -> list[str]:
    """The parameters that the function's body never mentions."""
    names = {node.id for line in function.body for node in ast.walk(line) if isinstance(node, ast.Name)}
    return [] if "locals" in names else [each.arg for each in function.args.args if each.arg not in names]


def notebook_variables(function: ast.FunctionDef) -> list[str]:
    """The variables that the function reads from the notebook: not modules, functions or constants in capitals."""
    assigned = {
        each for line in executed_code.statements() if isinstance(line, ast.Assign) for each in changed_by(line)
    }
    imported = {each for line in executed_code.statements() if isinstance(line, IMPORTS) for each in changed_by(line)}
    called = {getattr(node.func, "id", "") for node in ast.walk(function) if isinstance(node, ast.Call)}
    names = {read for read, _ in reads(function)} & assigned - imported - called
    return sorted(name for name in names if len(name) < 3 or not name.isupper())
