"""Starts the sandbox, in the safest way that this system offers."""

import json
import os
import random
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import IO, Any

import psutil

from helpers.course.errors import CourseError
from helpers.course.sandbox import readable, scratch, wire
from helpers.course.sandbox.limits import Limits

# Windows cannot fork, and macOS's libraries do not survive it.
FORKS = sys.platform == "linux"
REPEATABLE = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    **dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"),
}
# `helpers` is imported from where this process found it, and that folder is then left off the path.
BOOT = """import gc, sys, json, importlib
gc.set_threshold(100_000)
settings = json.loads(sys.argv.pop())
sys.path[:] = [settings["helpers"]]+settings["path"]
import helpers
del sys.path[0]
importlib.import_module(settings["module"]).main(settings)"""
UNGUARDED = {
    "landlock": "read and change any file that you can, the solutions and the gradebook included",
    "seccomp": "use the network, start programs, and signal or inspect your other processes",
}


def command(module: str, path: list[str], **settings: Any) -> list[str]:
    settings |= {"module": module, "path": path, "helpers": str(readable.PACKAGE.parent)}
    return [sys.executable, "-P", "-c", BOOT, json.dumps(settings)]


@dataclass
class Child:
    process: psutil.Process
    requests: IO[bytes]
    replies: IO[bytes]


class Launcher:
    """Runs one sandbox at a time, each in a new process, in an emptied scratch folder."""

    def __init__(self, limits: Limits) -> None:
        self.limits = limits
        self.home = Path(tempfile.mkdtemp(prefix="course-grade-")).resolve()
        self.scratch = self.home / "work"
        self.scratch.mkdir()
        self.guards: list[str] = []
        self.popen: subprocess.Popen[bytes] | None = None

    def wait_until_ready(self) -> None:
        """Wait until `guards` is known."""

    def start(self) -> Child:
        self.popen = self._spawn(
            "student_process", subprocess.PIPE, subprocess.PIPE, subprocess.DEVNULL, worker=os.getpid()
        )
        assert self.popen.stdin and self.popen.stdout
        return Child(psutil.Process(self.popen.pid), self.popen.stdin, self.popen.stdout)

    def stop(self, child: Child) -> None:
        family = [child.process]
        if "seccomp" not in self.guards:
            with suppress(psutil.Error):
                family += child.process.children(recursive=True)
            with suppress(AttributeError, OSError):  # Windows has no process groups.
                os.killpg(child.process.pid, 9)
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        self._reap()
        scratch.empty(self.scratch)

    def preload(self, modules: list[str]) -> None:
        """Import these modules once for all later sandboxes. Without a forkserver, do nothing."""

    def close(self) -> None:
        with suppress(OSError):
            scratch.empty(self.home)
            self.home.rmdir()

    def _reap(self) -> None:
        if self.popen:
            self.popen.wait()

    def _spawn(self, module: str, stdin: Any, stdout: Any, stderr: Any, **settings: Any) -> "subprocess.Popen[bytes]":
        line = command(f"{__package__}.{module}", readable.library_path(), limits=asdict(self.limits), **settings)
        return subprocess.Popen(
            line,
            bufsize=0,
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            cwd=self.scratch,
            env=self._environment(),
            start_new_session=True,
        )

    def _environment(self) -> dict[str, str]:
        import matplotlib

        # Python cannot start without these where they are set; they hold folders, not secrets.
        needed = ("SYSTEMROOT", "WINDIR", "LD_LIBRARY_PATH", *["PATH"] * (os.name == "nt"))
        return {
            **{name: os.environ[name] for name in needed if name in os.environ},
            **REPEATABLE,
            **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(self.scratch)),
            "IPYTHONDIR": str(self.home / "ipython"),
            "MPLCONFIGDIR": matplotlib.get_cachedir(),  # Listing the fonts afresh takes seconds.
            "JOBLIB_MULTIPROCESSING": "0",
            "NBGRADER_EXECUTION": "autograde",
            "TZ": "UTC",
        }


class ForkingLauncher(Launcher):
    def __init__(self, limits: Limits, secret: list[str]) -> None:
        super().__init__(limits)
        self.line, theirs = socket.socketpair()
        with theirs:
            self.forkserver = self._spawn(
                "forkserver", theirs, subprocess.DEVNULL, None, home=str(self.home), secret=secret
            )
        self.stream: Any = self.line.makefile("rwb", buffering=0)
        self.is_ready = False

    def wait_until_ready(self) -> None:
        if not self.is_ready:
            self.guards, self.is_ready = self._answer()["guards"], True

    def start(self) -> Child:
        (their_requests, requests), (replies, their_replies) = os.pipe(), os.pipe()
        socket.send_fds(self.line, [b"!"], [their_requests, their_replies])
        os.close(their_requests)
        os.close(their_replies)
        process = psutil.Process(self._answer()["pid"])
        return Child(process, os.fdopen(requests, "wb", buffering=0), os.fdopen(replies, "rb", buffering=0))

    def preload(self, modules: list[str]) -> None:
        self.line.sendall(b"!")
        wire.send(self.stream, {"modules": modules})
        self._answer()

    def close(self) -> None:
        """Close the forkserver's socket, upon which it clears up and ends."""
        self.line.shutdown(socket.SHUT_RDWR)
        self.forkserver.wait()

    def _reap(self) -> None:
        self.preload([])

    def _answer(self) -> dict[str, Any]:
        try:
            return wire.parse(wire.read(self.stream))
        except (EOFError, OSError) as error:
            raise CourseError("The process that starts students' code has stopped; its error is above.") from error


def new_launcher(limits: Limits, secret: list[str]) -> Launcher:
    return ForkingLauncher(limits, secret) if sys.platform == "linux" else Launcher(limits)


def missing_protection(launcher: Launcher) -> str:
    """Return why students' code is not confined and what it could do, or "" if every guard is in place."""
    if not (missing := [name for name in UNGUARDED if name not in launcher.guards]):
        return ""
    if not launcher.limits.confine:
        reason = "c.Grading.confine is False"
    elif sys.platform != "linux":
        reason = "confinement needs Linux"
    else:
        reason = f"a trial of {' and '.join(missing)} failed on this system"
    dangers = ", and ".join(UNGUARDED[name] for name in missing)
    return f"Students' code is not confined here, because {reason}. By mistake or on purpose, it can {dangers}."


def fix_seeds() -> None:
    """Make this process draw the same random numbers on every run."""
    import numpy as np

    random.seed(0)
    np.random.seed(0)
    # `default_rng()` without a seed asks this for its entropy.
    vars(np.random.bit_generator)["randbits"] = random.Random(0).getrandbits
