"""A warm process, on Linux, that forks one confined child for each submission.

It is told only to import and to fork. A child takes its cells from a pipe of its own, so no test, answer or
reference ever passes through this process, and none can be found in a child's memory.
"""

import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import numpy

from helpers.course.sandbox import kernel, landlock, readable, scratch, seccomp, student_process, wire
from helpers.course.sandbox.limits import Limits, limit_student


class Forkserver:
    def __init__(self, settings: dict[str, Any]) -> None:
        self.home = Path(settings["home"])
        self.scratch = self.home / "work"
        self.limits = Limits.from_settings(settings["limits"])
        trees, listable = readable.allowed(settings["secret"], self.limits.readable)
        self.rules = [(path, landlock.READ) for path in (*trees, *readable.OWN_PROCESS)]
        self.rules += [(path, landlock.READ_DIR) for path in listable]
        self.rules += [(str(self.scratch), landlock.WRITE), (os.devnull, landlock.WRITE)]
        guards = {"landlock": lambda: landlock.restrict(self.rules), "seccomp": seccomp.restrict}
        self.guards = {
            name: guard for name, guard in guards.items() if self.limits.confine and self._works(name, guard)
        }
        self.child = 0

    def _works(self, name: str, guard: Callable[[], None]) -> bool:
        """Try a guard in a child that does nothing else."""
        if (child := os.fork()) == 0:
            try:
                kernel.give_up_privileges()
                guard()
                os._exit(name == "landlock" and not self._rules_match())
            finally:
                os._exit(1)
        return os.waitpid(child, 0)[1] == 0

    def _rules_match(self) -> bool:
        """Return whether the rules allow and forbid what they should. On WSL2's /mnt/c they may match no file."""
        for path in (os.__file__, numpy.__file__, readable.PACKAGE / "__init__.py"):
            Path(path).read_bytes()
        (self.scratch / "trial").touch()
        (self.scratch / "trial").unlink()
        with suppress(PermissionError):
            Path(__file__).read_bytes()
            return False
        return True

    def serve(self, line: socket.socket) -> None:
        self.shell = student_process.warm_up()
        student_process.preload([])
        stream = line.makefile("rwb", buffering=0)
        wire.send(stream, {"guards": list(self.guards)})  # type: ignore[arg-type]
        while True:
            order, pipes, *_ = socket.recv_fds(line, 1, 2)
            self.end_child()
            if not order:
                return
            if pipes:
                self.child = os.fork() or self._be_child(*pipes)
                for pipe in pipes:
                    os.close(pipe)
            else:
                student_process.preload(wire.parse(wire.read(stream))["modules"])  # type: ignore[arg-type]
            wire.send(stream, {"pid": self.child})  # type: ignore[arg-type]

    def end_child(self) -> None:
        """Kill and reap the child. Until now its process id was its own, so the worker could signal it safely."""
        if self.child:
            for kill in (os.killpg, os.kill):
                with suppress(ProcessLookupError):
                    kill(self.child, signal.SIGKILL)
            os.waitpid(self.child, 0)
            self.child = 0

    def _be_child(self, requests: int, replies: int) -> NoReturn:
        try:
            os.setsid()
            os.chdir(self.scratch)
            nowhere = os.open(os.devnull, os.O_RDWR)
            for number in (0, 1, 2):  # The first is the line to the worker.
                os.dup2(nowhere, number)
            os.close(nowhere)
            limit_student(self.limits)
            if self.guards:
                kernel.give_up_privileges()
            kernel.die_with_parent()
            for guard in self.guards.values():
                guard()
            student_process.StudentProcess(self.shell).serve(
                os.fdopen(requests, "rb", buffering=0), os.fdopen(replies, "wb", buffering=0)
            )
        finally:
            os._exit(0)


def main(settings: dict[str, Any]) -> None:
    forkserver = Forkserver(settings)
    try:
        with suppress(ConnectionError, EOFError):  # The worker has gone.
            forkserver.serve(socket.socket(fileno=0))
    finally:
        forkserver.end_child()
        os.chdir("/")
        scratch.empty(forkserver.home)
        forkserver.home.rmdir()
    sys.stderr.flush()
    os._exit(0)
