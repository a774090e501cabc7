"""The worker: a trusted process that turns a submission's files into a result. It never opens the gradebook."""

import gc
import importlib
import os
import pickle
import queue
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import IO, Any

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import Rebuilt, listed
from helpers.checks.notebook.plan import plan
from helpers.course.assignment.model import ProblemSet
from helpers.course.errors import CourseError
from helpers.course.gradebook.graded_work import GradedWork, SolutionRun
from helpers.course.grading.assigned_variants import assigned_variants_of
from helpers.course.grading.findings import PART_OF_THE_POINTS
from helpers.course.grading.key_folder import KeyFolder
from helpers.course.grading.keyed import KeyedRun, warm_up
from helpers.course.grading.notebook_run import NotebookRun
from helpers.course.grading.plain import PlainRun
from helpers.course.grading.several_notebooks import files_by_notebook, joined_work
from helpers.course.grading.write_up import unanswered, write_up
from helpers.course.sandbox import wire
from helpers.course.sandbox.launch import FORKS, Launcher, missing_protection, new_launcher
from helpers.course.sandbox.limits import Limits, limit_memory
from helpers.course.sandbox.session import SandboxSession
from helpers.course.submissions.rebuild import model_answers, rebuild_submission
from helpers.course.submitted import Ungradable, files_in, printable, read_files

# A student's array of an unexpected shape can make a test ask for any amount of memory.
WORKER_MEMORY_MB = 2048
SOLUTION_RUN_SECONDS = 120


class Worker:
    """The tasks that the pool can ask for, one a method."""

    def __init__(self, launcher: Launcher) -> None:
        self.launcher, self.limits = launcher, launcher.limits
        self.folder: KeyFolder | None = None
        if FORKS:
            syntax.python_of("%magic")  # Imports IPython for all forks, while the run is still reading the assignment.

    def prepare(self, problem_set: ProblemSet) -> None:
        """Load an assignment, and run none of its tests."""
        if self.folder:
            self.folder.close()
        self.problem_set = problem_set
        self.folder = None if problem_set.is_plain else KeyFolder(problem_set, self.launcher.home)
        if FORKS:  # What a fork works out or imports is lost with it.
            for notebook in problem_set.each_notebook:
                with suppress(Ungradable):
                    blank = {notebook.file_name: unanswered(notebook, []).notebook.encode()}
                    plan(rebuild_submission(blank, notebook).steps, is_plain=notebook.is_plain)
            if self.folder:
                warm_up(problem_set, self.folder)
        self.launcher.wait_until_ready()

    def preload(self, solution_run: SolutionRun) -> None:
        """Import, once for the class, the libraries that the model answers and their tests needed."""
        self.launcher.preload(list(solution_run.students_modules))
        for name in solution_run.workers_modules:
            with suppress(Exception):
                importlib.import_module(name)
        gc.freeze()

    def run_solutions(self, _: None) -> SolutionRun:
        """Grade the instructor's own answers. That proves the tests, and shows which libraries to keep loaded."""
        limits = replace(self.limits, cell_seconds=SOLUTION_RUN_SECONDS, total_seconds=2 * SOLUTION_RUN_SECONDS)
        files, loaded = self._working_files({}), set(sys.modules)
        failures, questions, modules = list[str](), list[str](), list[str]()
        for notebook in self.problem_set.each_notebook:
            with self._run(model_answers(notebook), files, limits) as run:
                modules += run.student.ask({"do": "modules"})["modules"] if run.student.seconds_left > 0 else []
            # A plain notebook may show an error on purpose, and a file that students complete may be a stub.
            if not notebook.is_plain or (run.findings and not notebook.students_files):
                where = f" of {notebook.file_name}" * bool(self.problem_set.notebooks)
                failures += [failure + where for failure in _failures(run)]
                questions += [run.numbers[name] + where for name in run.findings]
        home = str(self.launcher.home)
        added = {name: getattr(module, "__file__", None) for name, module in sys.modules.copy().items()}
        flag = f"The instructor's own answer does not pass the check of {listed(questions)}, "
        return SolutionRun(
            failures=tuple(failures),
            review_flags=(flag + "so the marks there may be wrong.",) if questions else (),
            missing_protection=missing_protection(self.launcher),
            students_modules=tuple(modules),
            workers_modules=tuple(n for n, file in added.items() if n not in loaded and file and home not in file),
        )

    def grade(self, files: dict[str, bytes]) -> GradedWork:
        limit_memory(WORKER_MEMORY_MB + 10 * self.limits.submission_mb, for_good=False)
        problem_set, working_files = self.problem_set, self._working_files(files)
        if not problem_set.notebooks:
            return self._grade_notebook(problem_set, files, working_files)
        try:
            handed_in = files_by_notebook(files, problem_set)
        except Ungradable as cause:
            return GradedWork(cause=str(cause))
        results = [
            self._grade_notebook(notebook, handed_in[notebook.file_name], working_files)
            if notebook.file_name in handed_in
            else GradedWork(cause=f"The notebook {notebook.file_name} was not handed in.")
            for notebook in problem_set.notebooks
        ]
        return joined_work(problem_set, results)

    def _grade_notebook(self, notebook: ProblemSet, files: dict[str, bytes], working: dict[str, bytes]) -> GradedWork:
        try:
            rebuilt = rebuild_submission(files, notebook)
        except Ungradable as cause:
            return GradedWork(cause=str(cause))
        working |= {name: rebuilt.files[name] for name in rebuilt.files.keys() - files.keys() - working.keys()}
        with self._run(rebuilt, working, self.limits) as run:
            written_up = write_up(notebook, rebuilt, run.scores, run.outputs, run.typed_id)
        return replace(
            written_up,
            findings=run.findings,
            assigned_variants=assigned_variants_of(notebook, run.typed_id, run.answers),
        )

    def _working_files(self, handed_in: dict[str, bytes]) -> dict[str, bytes]:
        """Return the files for the notebook's folder: the student's, overwritten by the instructor's."""
        problem_set = self.problem_set
        if problem_set.is_plain:
            theirs, ours = handed_in, problem_set.files | problem_set.private_files
        else:
            theirs = {name: content for name, content in handed_in.items() if ".ipynb" not in name.lower()}
            ours = problem_set.files
        kept = problem_set.students_files if handed_in else ()
        return theirs | {name: content for name, content in ours.items() if name not in kept}

    @contextmanager
    def _run(self, rebuilt: Rebuilt, files: dict[str, bytes], limits: Limits) -> Iterator[NotebookRun]:
        """Run a notebook among these files. If another may follow, `files` then holds what this one left."""
        with closing(SandboxSession(self.launcher, limits, files, is_plain=self.problem_set.is_plain)) as student:
            if self.folder:
                self.folder.restore_files()
                run: NotebookRun = KeyedRun(rebuilt, student, self.folder)
            else:
                run = PlainRun(rebuilt, student, self.problem_set.ignored_stderr)
            run.run()
            yield run
            if self.problem_set.notebooks and student.watched:
                with suppress(Ungradable):
                    left = read_files(files_in(self.launcher.scratch, None), limits.disk_mb)
                    files.clear()
                    files.update(left)


def _failures(run: NotebookRun) -> Iterator[str]:
    """Yield the cells that fail with the model answers, each with its error."""
    for position, template in enumerate(step.template for step in run.rebuilt.steps if step.template):
        errors = [each for each in run.outputs.get(position, ()) if each["output_type"] == "error"]
        for error in errors:
            reason = printable(f"{error['ename']}: {error['evalue']}", 300)
            if template.role == "setup":
                raise CourseError(f"Its cell {template.grade_id} fails in the sandbox with {reason}")
            yield f"{template.grade_id or template.cell['id']} ({reason})"
        if not errors and (finding := run.findings.get(template.grade_id)):
            cause = "not its full points" if finding is PART_OF_THE_POINTS else finding.sentence
            yield f"{template.grade_id} ({cause})"


def main(settings: dict[str, Any]) -> None:
    """Serve the grading run. Its pipes are the only ones on which pickle travels: both ends are trusted."""
    requests, replies = wire.private_pipes()
    launcher = new_launcher(Limits.from_settings(settings["limits"]), settings["secret"])
    worker, orders = Worker(launcher), queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=[requests, orders, launcher], daemon=True).start()
    while True:
        task, argument = pickle.loads(orders.get())
        work = partial(_reply, getattr(worker, task), argument)
        with suppress(OSError):
            wire.write(replies, _in_a_fork(work) if FORKS and task in ("run_solutions", "grade") else work())


def _reply(task: Callable[[Any], object], argument: object) -> bytes:
    try:
        reply = task(argument)
    except CourseError as error:
        reply = CourseError(str(error))
    except Exception as error:
        reply = ChildProcessError(printable(f"{type(error).__name__}: {error}", 200))
    return pickle.dumps(reply)


def _in_a_fork(work: Callable[[], bytes]) -> bytes:
    """Do the work in a copy of this process, so that nothing that a test changes reaches the next student."""
    from helpers.course.sandbox.kernel import die_with_parent

    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            die_with_parent()
            with os.fdopen(writing, "wb") as pipe:
                pipe.write(work())
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        reply = pipe.read()
    os.waitpid(child, 0)
    return reply or pickle.dumps(ChildProcessError("the worker's process stopped"))


def _listen(requests: IO[bytes], orders: "queue.SimpleQueue[bytes]", launcher: Launcher) -> None:
    """Queue the pool's requests. When its pipe closes, end this process and all that it started."""
    try:
        with suppress(EOFError, OSError):
            while True:
                orders.put(wire.read(requests))
    finally:
        sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
        with suppress(Exception):
            launcher.close()
        os._exit(0)
