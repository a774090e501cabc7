"""Runs a student's own code again with one thing changed. If it is then right, that thing was the mistake."""

import ast
import builtins
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from helpers.checks import history
from helpers.checks.dependence import IMPORTS, changed_by, reads, replaced
from helpers.checks.edits import Edit
from helpers.checks.failures import KnownMistake
from helpers.checks.function_edits import FunctionSlips

MOST_RUNS, MOST_CHARACTERS = 2500, 4000
# Processor time is the usual limit, so that a busy machine finds the same as an idle one.
MOST_CPU_SECONDS, MOST_SECONDS = 3.0, 12.0
# Running these again would reach beyond the copies that a variant works on.
HAS_EFFECTS = {"input", "open", "to_csv", "save", "savetxt", "savefig", "show", "plt", "display", "get_ipython"}


class Budget:
    """The search spends the student's time, so it stops early."""

    def __init__(self, runs: int = MOST_RUNS) -> None:
        self.runs_left = runs
        self.cpu_ends, self.ends = time.process_time() + MOST_CPU_SECONDS, time.monotonic() + MOST_SECONDS

    def allows_another(self) -> bool:
        self.runs_left -= 1
        return not self.is_spent

    @property
    def is_spent(self) -> bool:
        return self.runs_left < 0 or time.process_time() > self.cpu_ends or time.monotonic() > self.ends


@dataclass(frozen=True)
class Code:
    """The source of the answer called `name`, and the edits that have been made to it."""

    name: str
    source: str
    made: tuple[Edit, ...] = ()

    @classmethod
    def of_function(cls, name: str) -> Self | None:
        """Its definition, after those of the student's functions that it calls."""
        latest = {each: line for line in history.statements() for each in changed_by(line)}
        found: dict[str, ast.stmt] = {}
        pending = [name]
        while pending:
            if (wanted := pending.pop()) not in found and isinstance(line := latest.get(wanted), ast.FunctionDef):
                found[wanted] = line
                pending += [read for read, _ in reads(line)]
        return cls._of(name, [*found.values()][::-1])

    @classmethod
    def of_value(cls, name: str) -> Self | None:
        """The plain assignments of its cell that lead to it."""
        cell = next((each for each in history.cells()[::-1] if any(name in changed_by(line) for line in each)), ())
        wanted, found = {name}, []
        for line in cell[::-1]:
            if isinstance(line, ast.Assign) and wanted & replaced(line) and wanted & changed_by(line):
                wanted = wanted - replaced(line) | {read for read, _ in reads(line)}
                found.append(line)
            else:
                wanted -= changed_by(line)
        return cls._of(name, found[::-1])

    @classmethod
    def _of(cls, name: str, lines: list[ast.stmt] | list[ast.Assign]) -> Self | None:
        nodes = [node for line in lines for node in ast.walk(line)]
        words = {getattr(node, field, None) for node in nodes for field in ("attr", "arg", "id")}
        if not lines or words & HAS_EFFECTS or any(isinstance(node, ast.Global) for node in nodes):
            return None
        source = "\n".join(map(ast.unparse, lines))
        return cls(name, source) if len(source) <= MOST_CHARACTERS else None

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.source)

    @cached_property
    def slips(self) -> FunctionSlips:
        function = self.tree.body[-1]
        assert isinstance(function, ast.FunctionDef)
        definitions = (*IMPORTS, ast.FunctionDef, ast.ClassDef)
        code = {each for line in history.statements() if isinstance(line, definitions) for each in changed_by(line)}
        called = {
            node.func.id
            for node in ast.walk(function)
            if isinstance(node, ast.Call) and isinstance(node.func, ast.Name)
        }
        outside = {read for read, _ in reads(function) if not hasattr(builtins, read)} - code - called
        return FunctionSlips(function, outside)

    def variants(self, edits: Callable[[Self], Iterator[Edit]]) -> Iterator[Self]:
        seen = {self.source}
        for once in edits(self):
            for edit in (once, once.everywhere(self.tree)):
                if (source := edit.applied_to(self.source)) not in seen:
                    seen.add(source)
                    yield type(self)(self.name, source, (*self.made, edit))

    def finding(self) -> KnownMistake:
        sentences = [edit.sentence for edit in self.made]
        mistakes = dict.fromkeys(edit.mistake for edit in self.made)
        return KnownMistake(both(*sentences) if sentences[1:] else sentences[0], mistake="+".join(mistakes))


def both(first: str, second: str) -> str:
    return f"Two things are wrong. First: {first} Second: {second}"
