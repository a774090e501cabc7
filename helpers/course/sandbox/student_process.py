"""Runs a student's cells and answers the worker's requests. Once a cell has run, nothing here can be trusted."""

import gc
import importlib
import io
import os
import pkgutil
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

import psutil

from helpers.checks.figures.reading import is_drawing
from helpers.checks.notebook.shell import keep_backend
from helpers.course.sandbox import codec, readable, wire
from helpers.course.sandbox.launch import fix_seeds
from helpers.course.sandbox.limits import Limits, limit_student
from helpers.course.sandbox.shell import Shell, Stream, as_png, describe_error, new_shell, screen, show_figures

INSTRUCTORS_ONLY = tuple(f"helpers.{name}" for name in readable.INSTRUCTORS_ONLY)


def warm_up() -> Shell:
    """Do once what every submission would otherwise do for itself."""
    import matplotlib
    from matplotlib import font_manager, pyplot
    from matplotlib.figure import Figure

    # The fonts that come with matplotlib are readable, and the same everywhere.
    fonts = font_manager.fontManager
    fonts.ttflist = [font for font in fonts.ttflist if font.fname.startswith(matplotlib.get_data_path())]
    keep_backend("module://helpers.course.sandbox.shell")
    shell = new_shell()
    assert shell.display_formatter
    shell.display_formatter.formatters["image/png"].for_type(Figure, as_png)
    for _ in range(3):  # Python speeds up code that it has run a few times.
        ax = pyplot.subplots()[1]
        ax.scatter([0, 1], [0, 1], label="PC1 (%)")
        ax.arrow(0, 0, 1, 1)
        ax.set(title="PC1 (%)", xlabel="$x$", aspect="equal")
        codec.encode(ax)
        as_png(ax.figure)
        pyplot.close()
    shell.run_cell("pass")
    _hide_instructors_modules()
    return shell


def _hide_instructors_modules() -> None:
    """Make every import of them fail from now on, but for matplotlib's backend."""
    for name in [name for name in sys.modules if name.startswith(INSTRUCTORS_ONLY) and "sandbox.shell" not in name]:
        del sys.modules[name]
    vars(sys.modules["helpers"]).pop("course", None)
    sys.modules.update(dict.fromkeys(INSTRUCTORS_ONLY))  # type: ignore[arg-type]


def preload(modules: list[str]) -> None:
    for name in modules:
        with suppress(Exception):
            importlib.import_module(name)
    # Otherwise each child's collector would touch, and so copy, every page of the parent.
    gc.freeze()


class StudentProcess:
    """The requests that the worker can make of the sandbox, one a method."""

    def __init__(self, shell: Shell) -> None:
        self.shell = shell
        self.functions: list[Any] = []
        self.is_busy = False

    def serve(self, requests: IO[bytes], replies: IO[bytes]) -> None:
        self._move_in()
        wire.send(replies, {"pid": os.getpid()})
        while True:
            try:
                request = wire.parse(wire.read(requests))
            except EOFError:
                return
            screen.clear(request.get("room", 0), request.get("draw", True))
            try:
                self.is_busy = True
                reply = getattr(self, request["do"])(request)
                self.is_busy = False
            except BaseException as error:
                self.is_busy = False
                reply = {"too_large": True} if isinstance(error, codec.TooLarge) else {"error": describe_error(error)}
                self.shell.note(error)
            environment_errors = [vars(environment_error) for environment_error in self.shell.take_environment_errors()]
            wire.send(replies, {**reply, "outputs": screen.outputs, "environment_errors": environment_errors})

    def _move_in(self) -> None:
        self.has_drawn = False
        # Last, so that a stray random.py shadows nothing.
        sys.path.append(str(Path.cwd()))
        sys.stdin, sys.stdout, sys.stderr = io.StringIO(), Stream("stdout"), Stream("stderr")
        signal.signal(signal.SIGINT, self._interrupt)
        fix_seeds()

    def _interrupt(self, *_: object) -> None:
        if self.is_busy:
            raise KeyboardInterrupt

    def act_as_kernel(self, request: dict[str, Any]) -> dict[str, Any]:
        """Behave as Jupyter does: an error ends its cell, and the notebook's folder comes before the libraries."""
        self.shell.is_strict = True
        folder = sys.path.pop()
        sys.path.insert(next((n for n, entry in enumerate(sys.path) if entry.endswith("-packages")), 0), folder)
        own = {module.name for module in pkgutil.iter_modules([folder])}
        own |= {"helpers"} if Path("helpers").is_dir() else set()
        for name in [name for name in sys.modules if name.partition(".")[0] in own - sys.stdlib_module_names]:
            del sys.modules[name]
        return {}

    def run(self, request: dict[str, Any]) -> dict[str, Any]:
        result = self.shell.run_cell(request["code"], store_history=True)
        show_figures()
        error = result.error_before_exec or result.error_in_exec
        return {"result": screen.result, "stderr": screen.stderr} if error is None else {"error": describe_error(error)}

    def fetch(self, request: dict[str, Any]) -> dict[str, Any]:
        if request["name"] not in self.shell.user_ns:
            return {"undefined": True}
        return self._offer(self.shell.user_ns[request["name"]], request["most"])

    def call(self, request: dict[str, Any]) -> dict[str, Any]:
        args, kwargs = given = codec.decode(request["arguments"])
        before = repr(codec.encode(given))
        if self.has_drawn:  # A function that uses `plt.plot` would draw on top of its last figure.
            sys.modules["matplotlib.pyplot"].close("all")
        with self.shell.builtin_trap:
            result = self.functions[request["function"]](*args, **kwargs)
        self.has_drawn = is_drawing(result) and "matplotlib.pyplot" in sys.modules
        reply = self._offer(result, request["most"])
        with suppress(codec.TooLarge):
            if repr(after := codec.encode(given, request["most"])) != before:
                reply["arguments"] = after
        return reply

    def figures(self, request: dict[str, Any]) -> dict[str, Any]:
        show_figures()
        return {}

    def modules(self, request: dict[str, Any]) -> dict[str, Any]:
        return {"modules": [name for name, module in list(sys.modules.items()) if getattr(module, "__file__", None)]}

    def _offer(self, value: Any, most_bytes: int) -> dict[str, Any]:
        if not callable(value) or codec.is_drawing(value):
            return {"value": codec.encode(value, most_bytes)}
        self.functions.append(value)
        return {"function": len(self.functions) - 1, "name": str(getattr(value, "__name__", "your function"))}


def main(settings: dict[str, Any]) -> None:
    """Serve one submission, unconfined, on a system that has no forkserver."""
    requests, replies = wire.private_pipes()
    threading.Thread(target=_end_with, args=[psutil.Process(settings["worker"])], daemon=True).start()
    shell = warm_up()
    limit_student(Limits.from_settings(settings["limits"]))
    StudentProcess(shell).serve(requests, replies)
    os._exit(0)


def _end_with(worker: psutil.Process) -> None:
    while worker.is_running():
        time.sleep(1)
    os._exit(1)
