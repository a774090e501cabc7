"""A fingerprint of all that decides a score, the source notebook aside."""

import ast
import re
from pathlib import Path

from helpers.checks.rebuilding import syntax
from helpers.course.assignment.shared_files import files_beside, students_files
from helpers.course.folder import Course
from helpers.course.sandbox.limits import Limits
from helpers.course.sandbox.readable import PACKAGE
from helpers.course.submissions import handed_in
from helpers.reference.shipped import KEY_FILE, shipped_folder

GRADER = ("assignment", "submissions", "sandbox", "grading")


def recipe_of(course: Course, assignment: str, code_cells: list[str]) -> str:
    files = files_beside(course, assignment)
    modules = [path.read_text(encoding="utf-8", errors="replace") for path in files.values() if path.suffix == ".py"]
    package = handed_in.fingerprint(_code_behind([*code_cells, *modules]))
    settings = [Limits.from_settings(course.config.Grading), sorted(students_files(course, assignment))]
    return handed_in.digest([handed_in.fingerprint(files), package, repr([*settings, course.config.IgnorePattern])])


def _code_behind(pending: list[str]) -> dict[str, Path]:
    """The kit, the grader, and those modules of the reference that this code leads to."""
    found, reference = {}, {}
    for name, path in handed_in.files_in(PACKAGE, most=None).items():
        package, _, inner = name.partition("/")
        if package == "reference" and path.suffix == ".py":
            reference[name] = path
        elif package != "course" or inner.partition("/")[0] in GRADER:
            found[name] = path
    while pending:
        words = _imported_words(pending.pop())
        reached = {name: path for name, path in reference.items() if name.split("/")[1].removesuffix(".py") in words}
        reached |= {word: shipped_folder(word) / KEY_FILE for word in words if re.fullmatch("ps[1-8]", word)}
        pending += [path.read_text(encoding="utf-8") for name, path in reached.items() if name not in found]
        found |= reached
    return dict(sorted(found.items()))


def _imported_words(code: str) -> set[str]:
    words: set[str] = set()
    for node in (node for statement in syntax.statements(code) for node in ast.walk(statement)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            path = ".".join([getattr(node, "module", None) or "", *(alias.name for alias in node.names)]).split(".")
            if "reference" in path or isinstance(node, ast.ImportFrom) and node.level:
                words.update(path, ["__init__"])
    return words
