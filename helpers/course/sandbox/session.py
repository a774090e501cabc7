"""One student's running notebook. After a crash it is started again, and its cells replayed without the culprit."""

import time
from typing import Any

from helpers.checks.notebook.plan import SETUP_SECONDS
from helpers.course.sandbox import scratch
from helpers.course.sandbox.launch import Launcher
from helpers.course.sandbox.limits import Limits
from helpers.course.sandbox.watch import Stopped, Watched


class SandboxSession:
    def __init__(self, launcher: Launcher, limits: Limits, files: dict[str, bytes], *, is_plain: bool = False) -> None:
        self.launcher, self.limits, self.files, self.is_plain = launcher, limits, files, is_plain
        self.watched: Watched | None = None
        self.history: list[tuple[str, float]] = []
        self.seconds_spent = 0.0
        # Counts restarts: a function fetched in one life is gone in the next.
        self.life = 0
        # The replies with an error or an environment error, until the notebook's run takes them.
        self.error_replies: list[dict[str, Any]] = []

    @property
    def seconds_left(self) -> float:
        return self.limits.total_seconds - self.seconds_spent - (self.watched.seconds_used if self.watched else 0)

    def run(self, code: str, room: int, seconds: float, *, draw: bool = True) -> dict[str, Any]:
        """Run a cell, and return the reply. `room` is how many bytes of output may still be kept."""
        try:
            return self.ask({"do": "run", "code": code, "room": room, "draw": draw}, seconds)
        finally:
            if self.watched:
                self.history.append((code, seconds))

    def ask(self, request: dict[str, Any], seconds: float | None = None) -> dict[str, Any]:
        while not self.watched and self.seconds_left > 0:
            self._restart()
        reply = self._ask(request, seconds or self.limits.cell_seconds)
        if request["do"] in ("run", "call") and ("error" in reply or reply.get("environment_errors")):
            self.error_replies.append(reply | {"outputs": ()})
        return reply

    def _ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        out_of_time = f"did not get to finish, as the notebook had used up its {self.limits.total_seconds:g} seconds"
        if not self.watched or self.seconds_left <= 0:
            self.close()
            raise Stopped(out_of_time)
        try:
            return self.watched.ask(request, min(seconds, self.seconds_left))
        except Stopped as stop:
            if not stop.is_alive:
                self.close()
            if self.seconds_left <= 0:
                raise Stopped(out_of_time) from None
            raise

    def _restart(self) -> None:
        started = time.monotonic()
        self.watched = Watched(self.launcher, self.limits)
        scratch.fill(self.launcher.scratch, self.files)
        self.seconds_spent += (time.monotonic() - started) * (self.life > 0)
        self.life += 1
        if self.is_plain:
            self._ask({"do": "act_as_kernel"}, SETUP_SECONDS)
        for position, (code, seconds) in enumerate(self.history):
            try:
                self._ask({"do": "run", "code": code}, seconds)
            except Stopped:
                if not self.watched:
                    del self.history[position]
                    return

    def close(self) -> None:
        if watched := self.watched:
            self.watched = None
            self.seconds_spent += watched.seconds_used
            watched.close()
