"""Sends requests to one sandboxed process, and stops it if it uses too much time, memory or disk."""

import os
import queue
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from helpers.course.sandbox import scratch, wire
from helpers.course.sandbox.launch import Launcher
from helpers.course.sandbox.limits import MB, Limits

GLANCE_SECONDS = 0.05
QUICK_SECONDS = 0.002
GRACE_SECONDS = 1.0
STARTUP_SECONDS = 300
MOST_THREADS = 64
# A busy machine stretches a time limit, so that it costs nobody points, but no further than this.
MOST_STRETCH = 4


class Stopped(Exception):
    """The student's code did not finish. The message completes a sentence that starts with what was running."""

    def __init__(self, what_happened: str, *, is_alive: bool = False, outputs: Any = None) -> None:
        super().__init__(what_happened)
        self.is_alive, self.outputs = is_alive, outputs


class Watched:
    """One sandboxed process. `ask` raises Stopped if it exceeds a limit or dies."""

    def __init__(self, launcher: Launcher, limits: Limits) -> None:
        self.launcher, self.limits = launcher, limits
        self.child = launcher.start()
        self.seconds_used = 0.0
        self.received = self.last_size = 0
        self.next_check = 0.0
        self.requests: queue.SimpleQueue[dict[str, Any] | None] = queue.SimpleQueue()
        self.replies: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        # Pipes cannot be read or written with a time limit on every system, so a thread does both.
        threading.Thread(target=self._carry, daemon=True).start()
        with suppress(queue.Empty):
            if greeting := self.replies.get(timeout=STARTUP_SECONDS):
                # It has run nothing of the student's yet. In a Windows venv, what we started is only its launcher.
                self.process = psutil.Process(wire.parse(greeting)["pid"])
                self.memory_at_start = self.process.memory_info().rss
                return
        self.close()
        raise ChildProcessError("the process for the student's code did not start")

    def _carry(self) -> None:
        longest = int((3 * self.limits.answer_mb + 6 * self.limits.output_mb + 16) * MB)
        with suppress(EOFError, OSError, MemoryError, wire.Garbled), self.child.requests, self.child.replies:
            self.replies.put(wire.read(self.child.replies, longest))
            while (request := self.requests.get()) is not None:
                wire.send(self.child.requests, request)
                self.replies.put(wire.read(self.child.replies, longest))
        self.replies.put(None)

    def ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        self.requests.put(request)
        self.asked_at = time.monotonic()
        if (reply := self._wait(seconds)) is not None:
            return reply
        too_long = f"ran for longer than {round(seconds, 1):g} second{'s' * (seconds != 1)} and was stopped"
        if os.name == "posix":
            with suppress(psutil.Error):
                self.process.send_signal(signal.SIGINT)
            with suppress(Stopped):
                reply = self._wait(GRACE_SECONDS)
        raise Stopped(too_long, is_alive=reply is not None, outputs=reply and reply.get("outputs"))

    def _wait(self, seconds: float) -> dict[str, Any] | None:
        started, queued, used = time.monotonic(), None, 0.0
        try:
            while used < seconds:
                with suppress(queue.Empty):
                    return self._read(self.replies.get(timeout=GLANCE_SECONDS))
                self._check_usage()
                now_queued, elapsed = self._seconds_queued(), time.monotonic() - started
                queued = now_queued if queued is None else queued
                used = max(elapsed - max(now_queued - queued, 0), elapsed / MOST_STRETCH)
            return None
        finally:
            self.seconds_used += used or time.monotonic() - started

    def _read(self, body: bytes | None) -> dict[str, Any]:
        if body is None:
            raise Stopped("made Python crash or quit")
        self.last_size = len(body) + 4
        self.received += self.last_size
        self._check_usage()
        try:
            return wire.parse(body)
        except wire.Garbled:
            raise Stopped("made Python crash or quit") from None

    def _seconds_queued(self) -> float:
        """Return how long the process has waited for a free processor."""
        try:
            return int(Path(f"/proc/{self.process.pid}/schedstat").read_bytes().split()[1]) / 1e9
        except OSError:
            return 0.0

    def _check_usage(self) -> None:
        """Raise Stopped if the process uses too much. After a very quick request, check only now and then."""
        if time.monotonic() < min(self.next_check, self.asked_at + QUICK_SECONDS):
            return
        self.next_check = time.monotonic() + GLANCE_SECONDS
        disk = self.limits.disk_mb * MB
        too_many_files = f"wrote more than {self.limits.disk_mb:g} MB or {scratch.MOST_ENTRIES:,} files and was stopped"
        if scratch.is_overfull(self.launcher.scratch, disk):
            raise Stopped(too_many_files)
        with suppress(psutil.Error, AttributeError, OSError):  # It has just died, or macOS does not count writes.
            if self.process.num_threads() > MOST_THREADS:
                raise Stopped(f"started more than {MOST_THREADS} threads and was stopped")
            if self.process.memory_info().rss - self.memory_at_start > self.limits.memory_mb * MB:
                raise Stopped(f"used more than {self.limits.memory_mb:g} MB of memory and was stopped")
            written = self.process.io_counters()  # A file that is deleted but still open shows only here.
            if max(written.write_bytes, getattr(written, "write_chars", 0)) - self.received > disk:
                raise Stopped(too_many_files)

    def close(self) -> None:
        self.requests.put(None)
        self.launcher.stop(self.child)
