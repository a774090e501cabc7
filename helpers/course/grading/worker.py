"""The worker: a trusted process that turns a submission's files into a result. It never opens the gradebook."""

import gc
import os
import pickle
import queue
import sys
import threading
from contextlib import closing, suppress
from dataclasses import replace
from typing import IO, Any

from helpers.checks.rebuilding.cells import listed
from helpers.course.assignment.model import ProblemSet
from helpers.course.errors import CourseError
from helpers.course.gradebook.graded_work import GradedWork, Rehearsal
from helpers.course.grading.key_folder import KeyFolder
from helpers.course.sandbox import quotas, wire
from helpers.course.sandbox.launch import Launcher, missing_protection, new_launcher
from helpers.course.sandbox.limits import Limits
from helpers.course.submissions.handed_in import Ungradable, printable

# A student's array of an unexpected shape can make a test ask for any amount of memory.
WORKER_MEMORY_MB = 2048
REHEARSAL_SECONDS = 120


class Worker:
    def __init__(self, launcher: Launcher) -> None:
        self.launcher, self.limits = launcher, launcher.limits
        self.folder: KeyFolder | None = None

    def rehearse(self, problem_set: ProblemSet) -> Rehearsal:
        """Grade the instructor's own answers. That proves the tests, and shows which libraries to keep loaded."""
        from helpers.course.grading.examine import Examination
        from helpers.course.grading.findings import PART_OF_THE_POINTS
        from helpers.course.sandbox.student_side import StudentSide
        from helpers.course.submissions.rebuild import model_answers

        if self.folder:
            self.folder.close()
        self.folder = KeyFolder(problem_set, self.launcher.home)
        self.problem_set, model = problem_set, model_answers(problem_set)
        limits = replace(self.limits, cell_seconds=REHEARSAL_SECONDS, total_seconds=2 * REHEARSAL_SECONDS)
        with closing(StudentSide(self.launcher, limits, problem_set.files)) as student:
            examination = Examination(model, student, self.folder)
            examination.run()
            modules = student.ask({"do": "modules"})["modules"] if student.seconds_left > 0 else []
        self.launcher.preload(modules)
        gc.freeze()
        failures = []
        for position, slot in enumerate(problem_set.slots):
            for error in (each for each in examination.outputs.get(position, ()) if each["output_type"] == "error"):
                reason = printable(f"{error['ename']}: {error['evalue']}", 300)
                if slot.role == "setup":
                    raise CourseError(f"Its cell {slot.grade_id} fails on the student's side with {reason}")
                failures.append(f"{slot.grade_id or slot.cell['id']} ({reason})")
        failed = examination.findings
        failures += [f"{name} (not its full points)" for name in failed if failed[name] is PART_OF_THE_POINTS]
        questions = listed(examination.numbers[name] for name in failed)
        doubt = f"The instructor's own answer does not pass the check of {questions}, so the marks there may be wrong."
        self.doubts = [doubt] * bool(failed)
        return Rehearsal(tuple(failures), missing_protection(self.launcher))

    def grade(self, files: dict[str, bytes]) -> GradedWork:
        from helpers.course.grading.examine import Examination
        from helpers.course.grading.numbering import numbering_of
        from helpers.course.grading.write_up import write_up
        from helpers.course.sandbox.student_side import StudentSide
        from helpers.course.submissions.rebuild import rebuild_submission

        quotas.limit_memory(WORKER_MEMORY_MB + 10 * self.limits.submission_mb, for_good=False)
        try:
            rebuilt = rebuild_submission(files, self.problem_set)
        except Ungradable as cause:
            return GradedWork(cause=str(cause))
        extras = {name: content for name, content in files.items() if ".ipynb" not in name.lower()}
        with closing(StudentSide(self.launcher, self.limits, extras | self.problem_set.files)) as student:
            assert self.folder
            examination = Examination(rebuilt, student, self.folder)
            examination.run()
        rebuilt.doubts[:0] = self.doubts
        written_up = write_up(self.problem_set, rebuilt, examination.scores, examination.outputs, examination.typed_id)
        numbering = numbering_of(self.problem_set, examination.typed_id, examination.answers)
        return replace(written_up, findings=examination.findings, numbering=numbering)


def main(settings: dict[str, Any]) -> None:
    """Serve the grading run. Its pipes are the only ones on which pickle travels: both ends are trusted."""
    requests, replies = wire.private_pipes()
    launcher = new_launcher(Limits.from_settings(settings["limits"]), settings["secret"])
    worker, orders = Worker(launcher), queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=[requests, orders, launcher], daemon=True).start()
    import helpers.course.grading.examine  # noqa: F401  # Loads while the run reads the gradebook.

    while True:
        task, argument = pickle.loads(orders.get())
        try:
            reply = getattr(worker, task)(argument)
        except CourseError as error:
            reply = CourseError(str(error))
        except Exception as error:
            reply = ChildProcessError(printable(f"{type(error).__name__}: {error}", 200))
        with suppress(OSError):
            wire.write(replies, pickle.dumps(reply))


def _listen(requests: IO[bytes], orders: "queue.SimpleQueue[bytes]", launcher: Launcher) -> None:
    """When the run ends or is killed, so does everything that it started."""
    try:
        with suppress(EOFError, OSError):
            while True:
                orders.put(wire.read(requests))
    finally:
        sys.stderr = open(os.devnull, "w")  # noqa: PTH123, SIM115
        with suppress(Exception):
            launcher.close()
        os._exit(0)
