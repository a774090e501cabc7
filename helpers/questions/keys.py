"""A problem set's key: its questions, for whichever numbers a student has."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir, contextmanager
from dataclasses import replace
from functools import cached_property, lru_cache
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from helpers.checks.check_data import CheckData, load_worksheet
from helpers.questions.draw import Draw
from helpers.questions.key_files import KEY, KEY_MODULES
from helpers.questions.problems import KeyFault, Problem
from helpers.questions.question import Question
from helpers.questions.typeset import tex
from helpers.questions.values import Numbers
from helpers.questions.variant_answers import VariantAnswers
from helpers.questions.variants import STANDARD, VariantAssignment


class Key:
    """Gathers a set's questions and problems. A test cell then asks for `key.<question>`.

    Write `key = Key(globals())` at the top of key.py, or in key/__init__.py. There it also gathers those of every
    module in the folder.
    """

    def __init__(self, module: dict[str, Any]) -> None:
        self._namespaces = [module, *(vars(each) for each in _submodules(module))]
        self._seed_of: Callable[[str], str] = lambda problem: STANDARD

    def __getattr__(self, name: str) -> Any:
        for problem in self.problems:
            if name in problem.standard.questions:
                return problem.variant(self._seed_of(problem.name)).questions[name]
        if name in self._unseeded:
            return self._unseeded[name]
        raise AttributeError(f"the key has no question called {name!r}")

    @cached_property
    def _members(self) -> list[Problem | Question]:
        values = (value for namespace in self._namespaces for value in namespace.values())
        return list(dict.fromkeys(value for value in values if isinstance(value, Problem | Question)))

    @property
    def problems(self) -> list[Problem]:
        return [value for value in self._members if isinstance(value, Problem)]

    @property
    def _unseeded(self) -> dict[str, Question]:
        return {value.name: value for value in self._members if isinstance(value, Question)}

    @property
    def questions(self) -> dict[str, Question]:
        """Return the questions with this key's numbers, by the name that each asks a student to define."""
        found: dict[str, Question] = {}
        for value in self._members:
            if isinstance(value, Problem):
                found |= value.variant(self._seed_of(value.name)).questions
            elif isinstance(value, Question):
                found[value.name] = value
        return found

    def modules_of(self, names: set[str]) -> Iterator[list[str]]:
        """For each problem or question that has one of these questions or values, name the modules that hold it."""
        for member in self._members:
            own = (
                {*member.standard.questions, *member.standard.values} if isinstance(member, Problem) else {member.name}
            )
            if own & names:
                yield [each["__name__"] for each in self._namespaces if any(v is member for v in each.values())]

    def seeded(self, seed_of: Callable[[str], str]) -> "Key":
        """Return this key with each problem made from the seed that `seed_of` gives for its name."""
        key = Key({})
        key._namespaces, key._members, key._seed_of = self._namespaces, self._members, seed_of
        return key

    def for_student(self, variant_assignment: VariantAssignment, student_id: str = "") -> "Key":
        """Return this key with the numbers of one student."""
        return self.seeded(lambda problem: variant_assignment.seed(problem, student_id))

    def answer(self, name: str) -> Any:
        """Return a question's right value, for a model answer. Release writes it out as a student would type it."""
        right = np.asarray(self.questions[name].right)
        if right.dtype.kind == "f":
            right = right.astype(int) if (right == right.round()).all() else right.round(6) + 0.0
        return right.tolist()

    def check_data(
        self, variant_assignment: VariantAssignment, texts: Iterable[str], values: Iterable[str]
    ) -> CheckData:
        """Build the data of the visible checks. Of all that the problems name, it holds only `texts` and `values`."""
        data = CheckData(
            questions={name: _recorded(q) for name, q in self.questions.items()}, salt=variant_assignment.salt
        )
        wanted = [(data.texts, set(texts), tex), (data.values, set(values), as_data)]
        for problem in self.problems:
            variants = problem.variants(variant_assignment)
            for table, names, form in wanted:
                for name in names & problem.standard.values.keys():
                    if data.problem_of.setdefault(name, problem.name) != problem.name:
                        raise KeyFault(f"{data.problem_of[name]} and {problem.name} both name a value {name!r}")
                    column = [form(variant.values[name]) for variant in variants]
                    table[name] = column if any(each != column[0] for each in column) else column[:1]
        if unknown := sorted({*texts, *values} - data.problem_of.keys()):
            raise KeyFault(f"the notebook asks for {unknown[0]!r}, which no problem in the key names")
        return data

    def pinned(self, variant_assignment: VariantAssignment) -> VariantAssignment:
        """Record which draw each seed leads to, so that a later change of the key keeps students' numbers."""
        pins = {
            problem.name: [variant.pin for variant in problem.variants(variant_assignment)] for problem in self.problems
        }
        return variant_assignment if variant_assignment.mode == "standard" else replace(variant_assignment, pins=pins)

    def variant_answers(self, variant_assignment: VariantAssignment) -> dict[str, VariantAnswers]:
        """Return each numeric question's answers in every variant, to notice one that fits a classmate's numbers."""
        tables: dict[str, VariantAnswers] = {}
        for problem in self.problems:
            for variant in problem.variants(variant_assignment):
                for name, question in variant.questions.items():
                    if isinstance(question, Numbers):
                        tables.setdefault(name, VariantAnswers(problem.name, question.within)).add(question)
        return tables

    def prepare_checks(self) -> None:
        """Let the checks of a source notebook run. Release puts what they need in place of this call."""
        named = [name for problem in self.problems for name in problem.standard.values]
        load_worksheet(
            self.check_data(VariantAssignment(), (), [name for name in named if named.count(name) == 1]).pack()
        )


def _submodules(package: dict[str, Any]) -> Iterator[ModuleType]:
    for folder in package.get("__path__", ()):
        for path in sorted(Path(folder).rglob("*.py")):
            parts = path.relative_to(folder).with_suffix("").parts
            if parts != ("__init__",) and not any(part.startswith(".") for part in parts):
                yield import_module(".".join([package["__name__"], *parts]).removesuffix(".__init__"))


def problem(make: Callable[[Draw], Iterable[Question]]) -> Problem:
    """Decorate a function that takes a Draw and returns the questions on its numbers.

    The function's name is part of the seed, so renaming it changes students' numbers.

    >>> @problem
    ... def spread(draw):
    ...     sdev = draw.given("sdev", 3, lambda: draw.whole(4, 30))
    ...     return [Numbers("variance", sdev**2, "variance", see=(1, "Variance"))]
    >>> Key({"spread": spread}).answer("variance")
    9
    """
    return Problem(make)


def _recorded(question: Any) -> dict[str, Any]:
    entry = {"number": question.name, "kind": question.kind, "see": question.see, "ban": question.ban}
    return entry | {"record": question.record()}


def as_data(value: Any) -> Any:
    """Return a value as the plain lists and numbers that JSON holds."""
    return json.loads(json.dumps(value, default=lambda each: np.asarray(each).tolist()))


@contextmanager
def beside(folder: Path) -> Iterator[None]:
    """Let code import the modules and read the files of this folder, as a notebook in it can."""
    place, had_bytecode = str(folder), sys.dont_write_bytecode
    sys.path.insert(0, place)
    sys.path_importer_cache.pop(place, None)
    sys.dont_write_bytecode = True
    try:
        with chdir(folder):
            yield
    finally:
        sys.dont_write_bytecode = had_bytecode
        sys.path.remove(place)
        for path in folder.iterdir():  # Another folder may have modules of the same names.
            if (getattr(sys.modules.get(path.stem), "__file__", None) or "").startswith(place):
                _forget(path.stem)


def load_key(folder: Path) -> Key:
    """Run the key in this folder, unless this process has done so since its files last changed."""
    return _load_key(folder, tuple((path, path.stat().st_mtime_ns) for path in sorted(folder.rglob("*"))))


@lru_cache(maxsize=16)
def _load_key(folder: Path, _changed: object) -> Key:
    if all((folder / name).is_file() for name in KEY_MODULES):
        raise KeyFault("it has both key.py and a folder key/. Move the one that you do not use out of the set")
    invalidate_caches()
    with beside(folder):
        _forget(KEY)
        try:
            key = Key(vars(import_module(KEY)))
        finally:
            _forget(KEY)
    _check_names(key)
    return key


def _forget(name: str) -> None:
    """Remove a module or a package from the imported ones, so that its name is free for another set's."""
    for each in [each for each in sys.modules if each == name or each.startswith(f"{name}.")]:
        del sys.modules[each]


def _check_names(key: Key) -> None:
    problems = [problem.name for problem in key.problems]
    questions = [name for problem in key.problems for name in problem.standard.questions]
    questions += [member.name for member in key._members if isinstance(member, Question)]
    if reserved := [name for name in questions if hasattr(Key, name)]:
        raise KeyFault(f"a question cannot be called {reserved[0]}, as `key.{reserved[0]}` has another meaning")
    for kind, names in (("problems", problems), ("questions", questions)):
        if len(key._namespaces) > 1 and (twice := [name for name in names if names.count(name) > 1]):
            raise KeyFault(f"its key has two {kind} called {twice[0]}")


def as_module(key: Key) -> ModuleType:
    """Return the module that `from key import key` finds while the tests run on one student's numbers."""
    module = ModuleType(KEY)
    vars(module).update(key._namespaces[0], key=key)
    return module
