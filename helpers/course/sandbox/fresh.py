"""The sandbox where there is no forkserver: a new, unconfined process for each submission."""

import os
import threading
import time
from typing import Any

import psutil

from helpers.course.sandbox import quotas, student_process, wire
from helpers.course.sandbox.limits import Limits


def main(settings: dict[str, Any]) -> None:
    requests, replies = wire.private_pipes()
    threading.Thread(target=_end_with, args=[psutil.Process(settings["worker"])], daemon=True).start()
    shell = student_process.warm_up()
    quotas.limit_student(Limits.from_settings(settings["limits"]))
    student_process.StudentProcess(shell).serve(requests, replies)
    os._exit(0)


def _end_with(worker: psutil.Process) -> None:
    while worker.is_running():
        time.sleep(1)
    os._exit(1)
