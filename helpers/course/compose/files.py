"""The key's modules and the data files that the chosen questions need."""

import ast
import re
from pathlib import PurePosixPath

from nbformat import NotebookNode

from helpers.course.assignment.source import files_beside, is_used
from helpers.course.compose.selection import SourceSet, key_names
from helpers.questions.key_files import KEY, KEY_FILE, KEY_NAMES


def key_files_for(source: SourceSet, cells: list[NotebookNode]) -> dict[str, bytes]:
    """Copy the modules of the key that these cells need, with those that they import, to a package of their own."""
    files = {name: path.read_bytes() for name, path in files_beside(source.course, source.assignment).items()}
    home = re.sub(r"\W|^(?=\d)", "_", source.name)
    if KEY_FILE in files:
        return {f"{KEY}/{home}.py": files[KEY_FILE]}
    modules: set[str] = set()
    for holders in source.key.modules_of(key_names(cells)):
        # The others import it from the one that defines it.
        modules |= min((_with_imported(name, files) for name in holders), key=len)
    code = "\n".join(files[name].decode(errors="replace") for name in modules)
    data = {name for name in files if name.startswith(f"{KEY}/") and not name.endswith(".py") and is_used(name, code)}
    return {f"{KEY}/{home}{name.removeprefix(KEY)}": files[name] for name in sorted(modules | data)}


def _with_imported(module: str, files: dict[str, bytes]) -> set[str]:
    """Return the files of this module of a key, of its packages, and of all that they import from the key."""
    found, queue = set[str](), [PurePosixPath(*module.split("."))]
    while queue:
        path = queue.pop()
        for name in {f"{path}.py", *(f"{each}/__init__.py" for each in (path, *path.parents))} & files.keys() - found:
            found.add(name)
            for node in ast.walk(ast.parse(files[name])):
                if isinstance(node, ast.ImportFrom) and node.level:
                    base = PurePosixPath(name).parents[node.level - 1].joinpath(*(node.module or "").split("."))
                    queue += [base, *(base / alias.name for alias in node.names)]
    return found


def other_files_for(source: SourceSet, texts: list[str], key_files: dict[str, bytes]) -> dict[str, bytes]:
    """Return the data files and modules that are in use. A secret one that nothing names would go to students."""
    beside = files_beside(source.course, source.assignment)
    others = {name: path for name, path in beside.items() if name.partition("/")[0] not in KEY_NAMES}
    found: dict[str, bytes] = {}
    while True:
        modules = (content for name, content in (key_files | found).items() if name.endswith(".py"))
        text = "\n".join([*texts, *(content.decode(errors="replace") for content in modules)])
        if not (used := [name for name in others.keys() - found.keys() if is_used(name, text)]):
            return found
        found |= {name: others[name].read_bytes() for name in used}
