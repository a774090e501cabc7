"""Rewrites the imports in a class's keys and notebooks. Their questions, numbers and edits stay."""

import ast
import re
import zipfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import nbformat

from helpers.course.assignment.source import read_notebook
from helpers.course.files import write_whole
from helpers.course.migrations.moved import MODULES, NAMES, SECTIONS
from helpers.course.submitted import files_in
from helpers.questions.key_files import KEY_FILE, has_key

IMPORT = re.compile(r"^(?P<indent>[ \t]*)(?P<code>from helpers\.[\w.]+ import (?:\([^)]*\)|[^\n#;]*[^\s#;]))", re.M)
# The sets of release 1.0 had no key. Their tests took the questions from the installed course.
QUESTIONS_OF_1_0 = re.compile(r"\bfrom helpers\.reference import (ps[1-8])\b")
KEYS_FOR_1_0 = Path(__file__).with_name("keys-1.0.zip")
# Format 2 took the plot questions from the installed course too. A set now gets its own copy, in this package.
PLOT_QUESTIONS, OWN_PLOT_QUESTIONS = "helpers.reference.plot_questions", "key_plots"
PLOTS_OF_FORMAT_2 = Path(__file__).with_name("plot-questions-2.zip")
PUBLIC = ("helpers.questions", "helpers.reference")


def convert(source: Path) -> list[str]:
    """Convert all of this source/ folder. Returns the imports that could not be converted."""
    unknown: list[str] = []
    for path in (each for each in files_in(source, most=None).values() if each.suffix == ".ipynb"):
        notebook, is_changed = read_notebook(path), False
        for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
            if found := QUESTIONS_OF_1_0.search(cell.source):
                _add_key(path.parent, found[1])
            code = _with_new_imports(QUESTIONS_OF_1_0.sub(r"from key import key as \1", cell.source), path, unknown)
            is_changed, cell.source = is_changed or code != cell.source, code
        if is_changed:
            write_whole(path, f"{nbformat.writes(notebook)}\n")
    for path in _modules(source):
        _add_plot_questions(path)
    for path in _modules(source):
        old = path.read_text(encoding="utf-8", errors="surrogateescape")
        if (new := _with_new_imports(_with_new_sections(_without_released(old)), path, unknown)) != old:
            write_whole(path, new.encode(errors="surrogateescape"))
    return unknown


def _modules(source: Path) -> list[Path]:
    return [path for path in files_in(source, most=None).values() if path.suffix == ".py"]


def _add_plot_questions(key: Path) -> None:
    """Copy the plot questions that this module imports to its folder, and import them from there."""
    code = key.read_bytes()
    if PLOT_QUESTIONS.encode() in code:
        with zipfile.ZipFile(PLOTS_OF_FORMAT_2) as plots:
            for name in plots.namelist():
                if name == "__init__.py" or re.search(rf"\b{Path(name).stem}\b".encode(), code):
                    write_whole(key.parent / OWN_PLOT_QUESTIONS / name, plots.read(name))
        write_whole(key, code.replace(PLOT_QUESTIONS.encode(), OWN_PLOT_QUESTIONS.encode()))


def _add_key(folder: Path, unit: str) -> None:
    if not has_key(folder):
        with zipfile.ZipFile(KEYS_FOR_1_0) as keys:
            write_whole(folder / KEY_FILE, _without_released(keys.read(f"{unit}.py").decode(), takes_it=True))


def _without_released(code: str, takes_it: bool = False) -> str:
    """Drop each `released=` of `draw.given`. With `takes_it`, its value becomes the standard one."""
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(code)) if "released" in code else ():
            if isinstance(node, ast.Call) and getattr(node.func, "attr", "") == "given":
                for keyword in (each for each in node.keywords if each.arg == "released"):
                    old = ast.get_source_segment(code, node) or ""
                    node.keywords.remove(keyword)
                    node.args[1:2] = [keyword.value] if takes_it else node.args[1:2]
                    return _without_released(code.replace(old, ast.unparse(node)), takes_it)
    return code


def _with_new_sections(code: str) -> str:
    for (lecture, old), new in SECTIONS.items():
        code = code.replace(f'({lecture}, "{old}")', f'({lecture}, "{new}")')
    return code


def _with_new_imports(code: str, path: Path, unknown: list[str]) -> str:
    def rewritten(found: re.Match[str]) -> str:
        try:
            [statement] = ast.parse(found["code"]).body
        except (SyntaxError, ValueError):
            return found[0]
        assert isinstance(statement, ast.ImportFrom) and statement.module
        old, homes = statement.module, dict[str, list[str]]()
        for alias in statement.names:
            module, name = _new_home(old, alias.name) or (old, alias.name)
            if not _has(module, name):
                unknown.append(f"{path.parent.name}/{path.name}: from {old} import {name}")
            local = alias.asname or alias.name
            homes.setdefault(module, []).append(name if name == local else f"{name} as {local}")
        if homes == {old: [ast.unparse(alias) for alias in statement.names]}:
            return found[0]
        return "\n".join(f"{found['indent']}from {home} import {', '.join(names)}" for home, names in homes.items())

    return IMPORT.sub(rewritten, code)


def _new_home(module: str, name: str) -> tuple[str, str] | None:
    if _has(module, name):
        return module, name
    name, moved = NAMES.get(name, name), _moved(module)
    if not _has(moved, name):
        return next(((public, name) for public in PUBLIC if _has(public, name)), None)
    thing = getattr(import_module(moved), name, None)
    return next((public for public in PUBLIC if getattr(import_module(public), name, ...) is thing), moved), name


def _moved(module: str) -> str:
    package, _, last = module.rpartition(".")
    return MODULES.get(module) or (f"{_moved(package)}.{last}" if package else module)


def _has(module: str, name: str) -> bool:
    with suppress(ImportError):
        return name == "*" and bool(import_module(module)) or hasattr(__import__(module, fromlist=[name]), name)
    return False
