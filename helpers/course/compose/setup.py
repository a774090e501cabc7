"""The set-up cells of a new set: what its questions use from those of their own sets."""

import ast
import re

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import CHECKS_CELL, grade_id
from helpers.course.compose.selection import SourceSet, key_names, names_used, variables_of
from helpers.course.errors import CourseError
from helpers.questions.problems import Problem


def setup_statements(source: SourceSet, cells: list[NotebookNode]) -> list[str]:
    """Return the statements of the set-up, without the variables that these cells do not use."""
    code = "\n".join(
        cell.source for cell in source.outline.opening if cell.cell_type == "code" and grade_id(cell) != CHECKS_CELL
    )
    # A key's own text, such as a prompt for a student's numbers, may name a variable too.
    texts = (value for problem in _problems(source, cells) for value in problem.standard.values.values())
    used = names_used([*cells, *(new_markdown_cell(text) for text in texts if isinstance(text, str))])
    lines, kept, statements = code.split("\n"), list[str](), syntax.statements(code)
    ends = [0, *(statement.end_lineno or 0 for statement in statements)]
    for start, end in reversed(list(zip(ends, ends[1:], strict=False))):
        text = "\n".join(lines[start:end]).strip("\n")
        if not (variables := variables_of(text)) or variables & used:
            kept.insert(0, text)
            used |= syntax.reads(text)
    return kept


def setup_cell(setups: dict[str, list[str]]) -> NotebookNode:
    """Join the sets' statements, with the imports first and each once."""
    imports: dict[str, set[str]] = {}
    others: list[str] = []
    defined_by: dict[str, str] = {}
    for name, statements in setups.items():
        for text in (text for text in statements if text not in others):
            match syntax.statements(text):
                case [ast.Import()]:
                    imports[text] = set()
                case [ast.ImportFrom(module, names)]:
                    imports.setdefault(f"from {module} import ", set()).update(map(ast.unparse, names))
                case _:
                    others.append(text)
                    for variable in variables_of(text):
                        if (other := defined_by.setdefault(variable, name)) != name:
                            raise CourseError(f"The set-ups of {other} and {name} give `{variable}` different values.")
    lines = sorted(start + ", ".join(sorted(names)) for start, names in imports.items())
    groups = [[line for line in lines if line.startswith("from helpers") is ours] for ours in (False, True)]
    blocks = [
        *("\n".join(group) for group in groups),
        "\n".join(f"\n\n{t}\n\n" if t[:4] == "def " else t for t in others),
    ]
    code = re.sub(r"\n{4,}", "\n\n\n", "\n\n".join(filter(None, blocks))).strip()
    mark = {"grade": False, "grade_id": "setup", "locked": True, "schema_version": 3, "solution": False, "task": False}
    return new_code_cell(code, id="setup", metadata={"nbgrader": mark})


def checks_cell(sources: list[SourceSet]) -> list[NotebookNode]:
    cells = [cell for source in sources for cell in source.outline.opening if grade_id(cell) == CHECKS_CELL]
    return sorted(cells, key=lambda cell: len(cell.source))[-1:]


def _problems(source: SourceSet, cells: list[NotebookNode]) -> list[Problem]:
    names = key_names(cells)
    return [each for each in source.key.problems if names & {*each.standard.questions, *each.standard.values}]
