"""The judge: a trusted process that turns a submission's files into a result. It never opens the gradebook."""

import gc
import os
import pickle
import queue
import sys
import threading
from contextlib import closing, suppress
from dataclasses import replace
from typing import IO, Any

from helpers.course.errors import CourseError
from helpers.course.grading.blueprint import Blueprint
from helpers.course.grading.handed_in import Ungradable, printable
from helpers.course.grading.limits import Limits
from helpers.course.grading.result import Rehearsal, Result
from helpers.course.grading.sandbox import quotas, wire
from helpers.course.grading.sandbox.launch import Launcher, missing_protection, new_launcher

# A student's array of an unexpected shape can make a test ask for any amount of memory.
JUDGE_MEMORY_MB = 2048
REHEARSAL_SECONDS = 120


class Judge:
    def __init__(self, launcher: Launcher) -> None:
        self.launcher, self.limits = launcher, launcher.limits

    def rehearse(self, blueprint: Blueprint) -> Rehearsal:
        """Grade the instructor's own answers. That proves the tests, and shows which libraries to keep loaded."""
        from helpers.course.grading.examine import Examination
        from helpers.course.grading.rebuild import model_answers
        from helpers.course.grading.student_side import StudentSide

        self.blueprint, model = blueprint, model_answers(blueprint)
        limits = replace(self.limits, cell_seconds=REHEARSAL_SECONDS, total_seconds=2 * REHEARSAL_SECONDS)
        with closing(StudentSide(self.launcher, limits, blueprint.files)) as student:
            examination = Examination(model, student)
            examination.run()
            modules = student.ask({"do": "modules"})["modules"] if student.seconds_left > 0 else []
        self.launcher.preload(modules)
        gc.freeze()
        failures = []
        for position, slot in enumerate(blueprint.slots):
            for error in (each for each in examination.outputs.get(position, ()) if each["output_type"] == "error"):
                reason = printable(f"{error['ename']}: {error['evalue']}", 300)
                if slot.role == "setup":
                    raise CourseError(f"Its cell {slot.grade_id} fails on the student's side with {reason}")
                failures.append(f"{slot.grade_id or slot.cell['id']} ({reason})")
        return Rehearsal(tuple(failures), missing_protection(self.launcher))

    def grade(self, files: dict[str, bytes]) -> Result:
        from helpers.course.grading.examine import Examination
        from helpers.course.grading.rebuild import rebuild_submission
        from helpers.course.grading.student_side import StudentSide
        from helpers.course.grading.write_up import write_up

        quotas.limit_memory(JUDGE_MEMORY_MB + 10 * self.limits.submission_mb, for_good=False)
        try:
            rebuilt = rebuild_submission(files, self.blueprint)
        except Ungradable as cause:
            return Result(cause=str(cause))
        extras = {name: content for name, content in files.items() if ".ipynb" not in name.lower()}
        with closing(StudentSide(self.launcher, self.limits, extras | self.blueprint.files)) as student:
            examination = Examination(rebuilt, student)
            examination.run()
        return write_up(self.blueprint, rebuilt, examination.scores, examination.outputs)


def main(settings: dict[str, Any]) -> None:
    """Serve the grading run. Its pipes are the only ones on which pickle travels: both ends are trusted."""
    requests, replies = wire.private_pipes()
    launcher = new_launcher(Limits.from_settings(settings["limits"]), settings["secret"])
    judge, orders = Judge(launcher), queue.SimpleQueue[bytes]()
    threading.Thread(target=_listen, args=[requests, orders, launcher], daemon=True).start()
    import helpers.course.grading.examine  # noqa: F401  # Loads while the run reads the gradebook.

    while True:
        task, argument = pickle.loads(orders.get())
        try:
            outcome = getattr(judge, task)(argument)
        except CourseError as error:
            outcome = CourseError(str(error))
        except Exception as error:
            outcome = ChildProcessError(printable(f"{type(error).__name__}: {error}", 200))
        with suppress(OSError):
            wire.write(replies, pickle.dumps(outcome))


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
