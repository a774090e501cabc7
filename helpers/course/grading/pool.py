"""The pool of workers: processes that grade side by side, and that are replaced if one dies."""

import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import asdict, replace
from typing import Any, Self

from helpers.course.assignment.model import ProblemSet
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.graded_work import GradedWork, SolutionRun
from helpers.course.sandbox import launch, wire
from helpers.course.sandbox.limits import Limits
from helpers.course.submitted import Ungradable, submitters

MOST_JOBS_UNASKED = 8
# The demo and the tests set this environment variable: their simulated work may run where it cannot be confined.
SIMULATED_WORK = "PCA_COURSE_SIMULATED_WORK"
WAYS_OUT = """So none of it was run. You can:
  - grade on Linux 5.13 or later, such as a server or a virtual machine (see docs/instructor/protection.md); or
  - accept that risk: add the line `c.Grading.confine = False` to nbgrader_config.py, and grade again."""


class Unconfined(CourseError):
    """Students' code cannot be confined, and the instructor has not allowed it to run all the same."""


class WorkerProcess:
    """One worker, as the run sees it."""

    def __init__(self, limits: Limits, secret: list[str]) -> None:
        path = [entry for entry in sys.path if entry]
        self.process = subprocess.Popen(
            launch.command(f"{__package__}.worker", path, limits=asdict(limits), secret=secret),
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, **launch.REPEATABLE, "MPLBACKEND": "agg", "NBGRADER_EXECUTION": "autograde"},
            start_new_session=True,  # Ctrl-C is for the run, which then dismisses its workers.
        )
        self.patience = 5 * limits.total_seconds + 600
        self.problem_set: ProblemSet | None = None

    def ask(self, task: str, argument: object) -> Any:
        assert self.process.stdin and self.process.stdout
        alarm = threading.Timer(self.patience, self.process.kill)
        alarm.daemon = True
        alarm.start()
        try:
            wire.write(self.process.stdin, pickle.dumps((task, argument)))
            reply = pickle.loads(wire.read(self.process.stdout))
        except (EOFError, OSError, ValueError) as error:
            raise ChildProcessError("the worker's process stopped") from error
        finally:
            alarm.cancel()
        if isinstance(reply, Exception):
            raise reply
        return reply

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


class Pool:
    """Grades submissions in up to `jobs` workers, which are started when needed and ended by `close`."""

    def __init__(self, course: Course, limits: Limits, jobs: int, is_own_code: bool = False) -> None:
        self.must_confine = limits.confine and not (is_own_code or os.environ.get(SIMULATED_WORK))
        self.limits, self.jobs, self.secret = limits, jobs, _secret_paths(course)
        self.executor = ThreadPoolExecutor(jobs)
        self.workers: list[WorkerProcess] = []
        self.idle: queue.LifoQueue[WorkerProcess] = queue.LifoQueue()
        self.solution_runs: dict[str, SolutionRun] = {}
        self.solutions_run: dict[str, ProblemSet] = {}
        self.lock, self.solution_run_lock = threading.Lock(), threading.Lock()
        self.is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self.lock:
            self.is_closed = True
        for worker in list(self.workers):
            worker.dismiss()
        self.executor.shutdown(cancel_futures=True)
        while self.workers:
            self.workers.pop().close()

    def start_workers(self, submissions: int) -> None:
        """Start workers early, so that they load their libraries while this process loads its own."""
        while len(self.workers) < min(submissions, self.jobs):
            self.workers.append(WorkerProcess(self.limits, self.secret))
            self.idle.put(self.workers[-1])

    def submit(self, problem_set: ProblemSet, read_files: Callable[[], dict[str, bytes]]) -> Future[GradedWork]:
        return self.executor.submit(self._grade, problem_set, read_files)

    def run_solutions(self, problem_set: ProblemSet) -> SolutionRun:
        self.idle.put(self._ready_worker(problem_set))
        return self.solution_runs[problem_set.assignment]

    def warnings(self) -> list[str]:
        failures = [
            f"The answers in source/{assignment} fail in {'; '.join(solution_run.failures)}. Mend that and grade again."
            for assignment, solution_run in self.solution_runs.items()
            if solution_run.failures
        ]
        return [*failures, *{solution_run.missing_protection for solution_run in self.solution_runs.values()} - {""}]

    def _grade(self, problem_set: ProblemSet, read_files: Callable[[], dict[str, bytes]]) -> GradedWork:
        try:
            files = read_files()
        except Ungradable as refusal:
            return GradedWork(cause=str(refusal))
        worker = self._ready_worker(problem_set)
        solution_run = self.solution_runs[problem_set.assignment]
        if solution_run.missing_protection and self.must_confine:
            raise Unconfined(f"{solution_run.missing_protection} {WAYS_OUT}")
        try:
            result: GradedWork = worker.ask("grade", files)
        except (ChildProcessError, CourseError) as error:
            worker.dismiss()
            cause = f"The grader failed on this submission ({str(error).rstrip('.')}); the next run tries again."
            return GradedWork(cause=cause, is_passing_trouble=True)
        if _can_be_reused(problem_set):
            self.idle.put(worker)
        else:
            self._retire(worker)
        return result if result.cause else replace(result, review_flags=solution_run.review_flags + result.review_flags)

    def _ready_worker(self, problem_set: ProblemSet) -> WorkerProcess:
        """Return a worker that has loaded the assignment. The first one grades the model answers."""
        worker, name = self._idle_worker(), problem_set.assignment
        if worker.problem_set == problem_set:
            return worker
        try:
            worker.ask("prepare", problem_set)
            with self.solution_run_lock:
                if self.solutions_run.get(name) != problem_set:
                    self.solution_runs[name], self.solutions_run[name] = worker.ask("run_solutions", None), problem_set
                    if not _can_be_reused(problem_set):
                        self._retire(worker)
                        (worker := self._idle_worker()).ask("prepare", problem_set)
            worker.ask("preload", self.solution_runs[name])
        except (ChildProcessError, CourseError) as error:
            worker.dismiss()
            raise CourseError(f"{name} cannot be graded. {str(error)[:1].upper()}{str(error)[1:]}") from error
        worker.problem_set = problem_set
        return worker

    def _idle_worker(self) -> WorkerProcess:
        with self.lock:
            if self.is_closed:
                raise CourseError("The run has ended.")
            if not self.idle.empty():
                return self.idle.get()
            self.workers.append(WorkerProcess(self.limits, self.secret))
            return self.workers[-1]

    def _retire(self, worker: WorkerProcess) -> None:
        with self.lock:
            self.workers.remove(worker)
        worker.close()


def _can_be_reused(problem_set: ProblemSet) -> bool:
    """Return whether a worker stays clean. A key's tests may change it, unless they run in a fork."""
    return launch.FORKS or problem_set.is_plain


def never_graded(course: Course, assignments: list[str], force: bool) -> int:
    """Count the submissions that are sure to need a worker, without opening the gradebook."""
    folders = (course.autograded / student / name for name in assignments for student in submitters(course, name))
    return sum(force or not folder.is_dir() for folder in folders)


def usable_cores() -> int:
    usable = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(usable or 1, MOST_JOBS_UNASKED)


def _secret_paths(course: Course) -> list[str]:
    """Return the course's paths, which stay unreadable even if they lie inside a folder of libraries."""
    paths = [course.root, course.source, course.submitted, course.autograded, course.feedback]
    others = [course.db_url.removeprefix("sqlite:///"), course.config.Exchange.get("root", "")]
    return [str(course.root / path) for path in (*paths, *others) if path and "://" not in str(path)]


def failing_models(course: Course, problem_sets: list[ProblemSet]) -> dict[str, list[str]]:
    """Grade the model answers, and return by assignment the cells that fail, each with its error."""
    with Pool(course, Limits.from_settings(course.config.Grading), jobs=1) as pool:
        solution_runs = {problem_set.assignment: pool.run_solutions(problem_set) for problem_set in problem_sets}
    return {
        assignment: [f"the model answers fail in {failure}" for failure in solution_run.failures]
        for assignment, solution_run in solution_runs.items()
        if solution_run.failures
    }
