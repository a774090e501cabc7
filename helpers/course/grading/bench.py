"""The bench of judges: processes that grade side by side, and that are replaced if one dies."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict
from typing import Any, Self

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.grading.blueprint import Blueprint
from helpers.course.grading.handed_in import Ungradable
from helpers.course.grading.limits import Limits
from helpers.course.grading.result import Rehearsal, Result
from helpers.course.grading.sandbox import launch, wire


class Seat:
    """One judge, as the run sees it."""

    def __init__(self, limits: Limits, secret: list[str]) -> None:
        path = [entry for entry in sys.path if entry]
        self.process = subprocess.Popen(
            launch.command(f"{__package__}.judge", path, limits=asdict(limits), secret=secret),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **launch.REPEATABLE, "MPLBACKEND": "agg", "NBGRADER_EXECUTION": "autograde"},
            start_new_session=True,  # Ctrl-C is for the run, which then dismisses its judges.
        )
        self.patience = 5 * limits.total_seconds + 600
        self.blueprint: Blueprint | None = None

    def ask(self, task: str, argument: object) -> Any:
        assert self.process.stdin and self.process.stdout
        alarm = threading.Timer(self.patience, self.process.kill)
        alarm.daemon = True
        alarm.start()
        try:
            wire.write(self.process.stdin, pickle.dumps((task, argument)))
            outcome = pickle.loads(wire.read(self.process.stdout))
        except (EOFError, OSError, ValueError) as error:
            raise ChildProcessError("the judge's process stopped") from error
        finally:
            alarm.cancel()
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def dismiss(self) -> None:
        if self.process.stdin:
            self.process.stdin.close()

    def close(self) -> None:
        self.dismiss()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(timeout=10)
        self.process.kill()
        self.process.wait()
        if self.process.stdout:
            self.process.stdout.close()


class Bench:
    def __init__(self, course: Course, limits: Limits, jobs: int) -> None:
        self.limits, self.jobs, self.secret = limits, jobs, _secret_paths(course)
        self.executor = ThreadPoolExecutor(jobs)
        self.seats: list[Seat] = []
        self.idle: queue.LifoQueue[Seat] = queue.LifoQueue()
        self.rehearsals: dict[str, Rehearsal] = {}
        self.lock = threading.Lock()
        self.is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self.lock:
            self.is_closed = True
        for seat in self.seats:
            seat.dismiss()
        self.executor.shutdown(cancel_futures=True)
        while self.seats:
            self.seats.pop().close()

    def submit(self, blueprint: Blueprint, read_files: Callable[[], dict[str, bytes]]) -> Future[Result]:
        return self.executor.submit(self._grade, blueprint, read_files)

    def warnings(self) -> list[str]:
        slips = [
            f"The answers in source/{assignment} fail in {'; '.join(rehearsal.failures)}. "
            "If that is a slip, mend it and grade again."
            for assignment, rehearsal in self.rehearsals.items()
            if rehearsal.failures
        ]
        return [*slips, *{rehearsal.missing_protection for rehearsal in self.rehearsals.values()} - {""}]

    def _grade(self, blueprint: Blueprint, read_files: Callable[[], dict[str, bytes]]) -> Result:
        try:
            files = read_files()
        except Ungradable as refusal:
            return Result(cause=str(refusal))
        seat = self._rehearsed_seat(blueprint)
        try:
            result = seat.ask("grade", files)
        except (ChildProcessError, CourseError) as error:
            seat.dismiss()
            cause = f"The grader failed on this submission ({str(error).rstrip('.')}); the next run tries again."
            return Result(cause=cause, is_passing_trouble=True)
        self.idle.put(seat)
        return result

    def _rehearsed_seat(self, blueprint: Blueprint) -> Seat:
        with self.lock:
            if self.is_closed:
                raise CourseError("The run has ended.")
            if self.idle.empty():
                self.seats.append(seat := Seat(self.limits, self.secret))
            else:
                seat = self.idle.get()
        if seat.blueprint != blueprint:
            try:
                self.rehearsals[blueprint.assignment] = seat.ask("rehearse", blueprint)
            except (ChildProcessError, CourseError) as error:
                seat.dismiss()
                raise CourseError(
                    f"{blueprint.assignment} was not graded. {str(error)[:1].upper()}{str(error)[1:]}"
                ) from error
            seat.blueprint = blueprint
        return seat


def _secret_paths(course: Course) -> list[str]:
    """Everything is forbidden unless it is allowed; these stay forbidden even inside a folder of libraries."""
    paths = [course.root, course.source, course.submitted, course.autograded, course.feedback]
    others = [course.db_url.removeprefix("sqlite:///"), course.config.Exchange.get("root", "")]
    return [str(course.root / path) for path in (*paths, *others) if path and "://" not in str(path)]
