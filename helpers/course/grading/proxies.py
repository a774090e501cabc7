"""How a test cell, running on the worker's side, reaches the student's values and functions."""

import builtins
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from helpers.checks import CheckFailed, Unanswered
from helpers.course.grading.findings import rebuilt_error
from helpers.course.sandbox import codec
from helpers.course.sandbox.limits import MB
from helpers.course.sandbox.session import SandboxSession
from helpers.course.sandbox.watch import Stopped
from helpers.course.sandbox.wire import Garbled
from helpers.course.submissions.sanitise import Output, OutputFilter

LARGEST_KEPT = MB


class Namespace(dict[str, Any]):
    """The globals of the test cells. A name that the worker lacks is fetched from the sandbox."""

    def __init__(
        self, student: SandboxSession, outputs: OutputFilter, answers: frozenset[str], keyed: Collection[str]
    ) -> None:
        super().__init__(__name__="__main__", get_ipython=NoShell)
        self.student, self.filter, self.answers = student, outputs, answers
        # By name: what went wrong in the cell that should define it, and whether that cell is blank.
        self.cell_errors: dict[str, str] = {}
        self.blank: set[str] = set()
        # Drawing takes most of the time, so only the first test of an answer that draws anything is shown.
        self.has_drawn = False
        # The function that was called last, and whether by a visible test, until its figures are closed.
        self.open_call: tuple[str, bool] | None = None
        # The parts of a key's question try the same inputs, so its function runs for the first part only.
        self.keyed, self.replies = keyed, dict[tuple[str, int], dict[str, Any]]()
        self.begin_test()

    def begin_cell(self) -> None:
        self.close_figures(show=False)
        self.has_drawn = False
        self.replies.clear()

    def begin_test(self) -> None:
        self.fetched: dict[str, Any] = {}
        self.calls: Counter[str] = Counter()
        self.outputs: list[Output] = []
        self.is_visible = self.has_called = False
        # A test may catch the failure of a function that crashed; it has failed all the same.
        self.stop: CheckFailed | None = None

    def __missing__(self, name: str) -> Any:
        if name not in self.answers and (hasattr(builtins, name) or name.startswith("__")):
            raise KeyError(name)
        if name not in self.fetched:
            self.fetched[name] = self.fetch(name)
        return self.fetched[name]

    def fetch(self, name: str) -> Any:
        reply = self.ask(name, {"do": "fetch", "name": name})
        if "error" in reply:
            raise CheckFailed(f"`{name}` cannot be read as numbers, text or a table.")
        value = ... if "undefined" in reply else self.unpack(name, reply)
        if value is ... and name in self.cell_errors:
            raise CheckFailed(f"`{name}` is not defined, because its cell {self.cell_errors[name]}.")
        if "undefined" not in reply:
            return value
        if name not in self.answers:
            raise KeyError(name)
        if name in self.blank:
            raise Unanswered
        raise CheckFailed(f"`{name}` is not defined. Does your answer use exactly that name?")

    def ask(self, name: str, request: dict[str, Any]) -> dict[str, Any]:
        if self.stop:
            raise CheckFailed(self.stop.sentence)
        room = self.filter.room if self.is_visible else 0
        try:
            reply = self.student.ask(
                {**request, "room": room, "draw": not self.has_drawn, "most": self.student.limits.answer_mb * MB}
            )
        except Stopped as stop:
            self.stop = CheckFailed(f"`{name}` {stop}.")
            raise CheckFailed(self.stop.sentence) from None
        if self.is_visible:
            # nbgrader reads anything on stderr as a failed test.
            shown = self.filter.keep(reply.get("outputs"))
            self.has_drawn |= any("image/png" in output.get("data", ()) for output in shown)
            self.outputs += [{**output, "name": "stdout"} if "name" in output else output for output in shown]
        return reply

    def call(self, name: str, function: int, arguments: Any) -> dict[str, Any]:
        self.calls[what := repr((name, self.is_visible, arguments))] += 1
        if self.stop or not (reply := self.replies.get((what, self.calls[what]))):
            self.has_called, self.open_call = True, (name, self.is_visible)
            reply = self.ask(name, {"do": "call", "function": function, "arguments": arguments})
            is_small = self.student.watched and self.student.watched.last_size < LARGEST_KEPT
            if name in self.keyed and is_small and "value" in reply and not reply.get("environment_errors"):
                self.replies[what, self.calls[what]] = reply
        return reply

    def unpack(self, name: str, reply: dict[str, Any]) -> Any:
        if type(reply.get("function")) is int:
            return Proxy(self, name, reply["function"])
        most = self.student.limits.answer_mb
        with suppress(Garbled, KeyError):
            return codec.decode(reply["value"], most * MB)
        raise CheckFailed(f"`{name}` gives more than {most:g} MB, or something too long or too deeply nested to check.")

    def begin_region(self, is_visible: bool) -> None:
        """Go over from the hidden statements of a test to the visible ones, or back."""
        if self.has_called:
            self.close_figures()
        self.is_visible, self.has_called = is_visible, False

    def end_test(self, has_failed: bool) -> None:
        """Close the figures. Drawing is slow, so that of a key's question waits until one of its parts fails."""
        name, was_visible = self.open_call or ("", False)
        if has_failed or not (was_visible and name in self.keyed):
            self.close_figures()

    def close_figures(self, show: bool = True) -> None:
        """Close what the student's functions drew. It is never shown if a hidden statement asked for it."""
        if self.open_call and self.student.watched:
            stop, self.stop, self.is_visible = self.stop, None, show and self.open_call[1]
            with suppress(CheckFailed):
                self.ask("A figure", {"do": "figures"})
            self.stop = stop
        self.open_call = None


class NoShell:
    """Magics in the instructor's cells mean nothing on the worker's side."""

    def __getattr__(self, name: str) -> Any:
        return lambda *args, **kwargs: None


class Proxy:
    """Calls one of the student's functions."""

    def __init__(self, namespace: Namespace, name: str, number: int) -> None:
        self.__name__ = name
        self._namespace, self._number, self._life = namespace, number, namespace.student.life

    def __repr__(self) -> str:
        return f"<function {self.__name__}>"

    def __deepcopy__(self, memo: object) -> "Proxy":
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        namespace, name = self._namespace, self.__name__
        if not namespace.stop and not (namespace.student.watched and namespace.student.life == self._life):
            self._number = getattr(namespace.fetch(name), "_number", self._number)
            self._life = namespace.student.life
        reply = namespace.call(name, self._number, codec.encode((args, kwargs)))
        if "error" in reply:
            error = rebuilt_error(reply["error"])
            vars(error)["raised_by"] = name
            raise error
        if "arguments" in reply:
            with suppress(Garbled, ValueError, TypeError, AttributeError):
                changed, named = codec.decode(reply["arguments"], namespace.student.limits.answer_mb * MB)
                for ours, theirs in zip([*args, *kwargs.values()], [*changed, *named.values()], strict=True):
                    _alter(ours, theirs)
        return namespace.unpack(name, reply)


def _alter(ours: Any, theirs: Any) -> None:
    """Do to an argument what the student's function did to its copy, so that a test can notice."""
    if type(ours) is not type(theirs):
        return
    if isinstance(ours, np.ndarray):
        ours[...] = theirs
    elif isinstance(ours, list):
        ours[:] = theirs
    elif isinstance(ours, dict | set):
        ours.clear()
        ours.update(theirs)
    elif isinstance(ours, pd.DataFrame | pd.Series):
        ours.__init__(theirs)  # type: ignore[misc]
