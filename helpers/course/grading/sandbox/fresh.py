"""The student's side where there is no nursery: a new, unconfined process for each submission."""

import os
import threading
import time
from typing import Any

import psutil

from helpers.course.grading.limits import Limits
from helpers.course.grading.sandbox import pupil, quotas, wire


def main(settings: dict[str, Any]) -> None:
    requests, replies = wire.private_pipes()
    threading.Thread(target=_end_with, args=[psutil.Process(settings["judge"])], daemon=True).start()
    shell = pupil.warm_up()
    quotas.limit_student(Limits.from_settings(settings["limits"]))
    pupil.Pupil(shell).serve(requests, replies)
    os._exit(0)


def _end_with(judge: psutil.Process) -> None:
    while judge.is_running():
        time.sleep(1)
    os._exit(1)
