"""The commands as an instructor runs them: killed, doubled, locked out, unconfined, and through nbgrader."""

import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing, suppress

import psutil
import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from helpers.course import cli
from helpers.course.errors import CourseError
from helpers.course.gradebook.sync import sync_assignment
from helpers.course.grading.pool import SIMULATED_WORK
from helpers.course.sandbox import launch
from tests.grading.scratch_course import (
    FULL,
    NAME,
    Work,
    edit_source,
    grade,
    hand_in,
    make_course,
    mark_by_hand,
    printed,
    results,
)

pytestmark = pytest.mark.slow

GRADE = [sys.executable, "-m", "helpers.course", "grade", "--jobs", "1"]
NO_FORKSERVER = "l.new_launcher = lambda limits, _: l.Launcher(limits)"
CHEAT = "import helpers.reference\ntotal = 21"


def start(course, **options):
    return subprocess.Popen(
        GRADE, cwd=course.root, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def wait_until(condition):
    deadline = time.monotonic() + 200
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_ended(process):
    with suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_leaves_nothing_behind_and_the_next_finishes(tmp_path, how):
    course = make_course(tmp_path / "course", "c.Grading.cell_seconds = 30")
    (temporary := tmp_path / "temporary").mkdir()
    for number in range(6):
        hand_in(course, f"s{number}", Work().add("import time; time.sleep(0.4)"))
    with start(course, env={**os.environ, "TMPDIR": str(temporary)}, preexec_fn=heed_interrupts) as run:
        wait_until((course.autograded / "s1").exists)
        family = psutil.Process(run.pid).children(recursive=True)
        run.send_signal(how)
        assert "Traceback" not in run.communicate()[1] and run.returncode != 0
    wait_until(lambda: all(map(has_ended, family)))
    assert family and not list(temporary.iterdir())
    assert {outcome.score for outcome in results(course).values()} == {FULL, None}
    assert {outcome.score for outcome in grade(course).values()} == {FULL}


def heed_interrupts():
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_two_runs_wait_for_a_locked_gradebook_and_for_each_other(tmp_path):
    course = make_course(tmp_path)
    hand_in(course, "ada", Work())
    sync_assignment(course, NAME)
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as formgrader:
        formgrader.execute("begin exclusive")
        runs = [start(course), start(course)]
        waits = sorted(run.stderr.readline() for run in runs)
    assert all(wait.startswith("Waiting for the gradebook") for wait in waits)
    reports = sorted(run.communicate()[0] for run in runs)
    assert "(0 new" in reports[0] and "(1 new" in reports[1]
    assert results(course)["ada"].score == FULL


@pytest.mark.parametrize("worker", ["pass", NO_FORKSERVER], ids=["forked", "a new Python"])
def test_without_confinement_grading_works_and_says_what_is_missing(tmp_path, capsys, monkeypatch, worker):
    change_the_worker(monkeypatch, worker)
    monkeypatch.delenv(SIMULATED_WORK)
    course = make_course(tmp_path, "c.Grading.confine = False")
    monkeypatch.setenv("INSTRUCTORS_SECRET", "hunter2")
    spy = "import os, sys; print('SEES', 'INSTRUCTORS_SECRET' in os.environ)"
    linger = (
        "import subprocess; print('PID', subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(60)']).pid)"
    )
    hand_in(course, "ada", Work(total=CHEAT).add(f"{spy}\n{linger}"))
    hand_in(course, "bob", Work(centre="import os; os._exit(1)"))
    ada, bob = grade(course).values()
    assert (ada.score, bob.score) == (FULL - 1, FULL - 2) and "SEES False" in printed(ada)
    with suppress(psutil.NoSuchProcess):
        assert has_ended(psutil.Process(int(printed(ada).split("PID ")[1].split()[0])))
    warning = capsys.readouterr().err
    assert "not confined" in warning and "gradebook" in warning and "network" in warning


def test_the_unconfined_path_needs_nothing_that_windows_lacks():
    script = """
import sys, psutil, filelock, nbgrader.api, nbgrader.preprocessors, IPython, pandas
sys.modules.update(dict.fromkeys(["resource", "fcntl", "pwd", "grp", "termios"]))
import os, socket, signal
del os.fork, os.killpg, os.setsid, os.uname, os.O_PATH, socket.send_fds, socket.AF_UNIX, signal.SIGKILL
psutil.Process.kill = lambda process: os.kill(process.pid, 9)  # On Windows psutil needs no SIGKILL either.
from helpers.course.cli import grade as command
from helpers.course import nbgrader_plugins as hooks
from helpers.course.grading import worker
from helpers.course.sandbox import limits
from helpers.course.sandbox import student_process
from helpers.course.sandbox import launch
import matplotlib
matplotlib.get_cachedir()
sys.platform = "win32"
limits.limit_student(limits.Limits())
launcher = launch.new_launcher(limits.Limits(), [])
launcher.stop(launcher.start())
launcher.close()
linux_only = [name for name in sys.modules if name.endswith((".forkserver", "sandbox.kernel"))]
print(launch.missing_protection(launcher), linux_only)
"""
    said = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert "confinement needs Linux" in said and said.endswith("[]\n")


def change_the_worker(monkeypatch, code):
    monkeypatch.setattr(
        launch, "BOOT", launch.BOOT.replace("del sys", f"import {launch.__name__} as l; {code}\ndel sys")
    )


@pytest.mark.parametrize(
    "defect",
    ["landlock.CREATE_RULESET = 9999", "landlock._allow = lambda *_: None", "landlock.restrict = lambda _: None"],
    ids=["an old kernel", "rules that match no file", "rules that forbid nothing"],
)
def test_where_landlock_does_not_work_only_our_own_code_runs(tmp_path, monkeypatch, defect):
    in_the_forkserver = f"from helpers.course.sandbox import landlock; {defect}\n"
    change_the_worker(monkeypatch, f"l.BOOT = l.BOOT.replace('del sys', {in_the_forkserver!r} + 'del sys')")
    monkeypatch.delenv(SIMULATED_WORK)
    course = make_course(tmp_path)
    (victim := tmp_path / "victim").write_text("whole")
    hand_in(course, "ada", Work().add(f"open({str(victim)!r}, 'w')"))
    with pytest.raises(CourseError, match=r"(?s)a trial of landlock.*change any file.*c.Grading.confine = False"):
        cli.run(["grade"], course.root)
    assert victim.read_text() == "whole" and results(course)["ada"].status == "ungraded"
    assert cli.run(["check"], course.root) == 0


def test_limits_reach_python_behind_a_launcher_as_in_a_windows_venv(tmp_path, monkeypatch):
    (launcher := tmp_path / "python").write_text(f'#!/bin/sh\n"{sys.executable}" "$@"\nexit $?\n')
    launcher.chmod(0o755)
    change_the_worker(monkeypatch, f"sys.executable = {str(launcher)!r}; {NO_FORKSERVER}")
    course = make_course(tmp_path, "c.Grading.confine = False")
    threads = "import threading, time\nthreading.stack_size(2**16)\n"
    threads += "for n in range(80): threading.Thread(target=time.sleep, args=[5]).start()"
    hand_in(course, "ada", Work().add(threads))
    ada = grade(course)["ada"]
    assert ada.score == FULL and "more than 64 threads" in ada.notes[0]


def test_a_notebook_that_uses_up_its_time_keeps_earlier_points(tmp_path):
    course = make_course(tmp_path, "c.Grading.total_seconds = 3")
    sleep = "import time; time.sleep(20)"
    hand_in(course, "ada", Work().add(sleep, "total-test").add(sleep, "total-test"))
    ada = grade(course)["ada"]
    assert (ada.status, ada.score) == ("needs-review", 1) and "used up its 3 seconds" in ada.notes[0]


def test_a_worker_that_dies_costs_one_submission_until_the_next_run(tmp_path):
    course = make_course(tmp_path)
    edit_source(course, ("assert total == X.sum()", "import os; assert total == 21 or os._exit(1)"))
    hand_in(course, "ada", Work(total="total = 0"))
    hand_in(course, "bob", Work())
    ada, bob = grade(course).values()
    assert (ada.status, bob.score) == ("ungraded", FULL) and "tries again" in ada.notes[0]


def test_a_setup_cell_that_fails_stops_the_run_rather_than_giving_zeros(tmp_path):
    course = make_course(tmp_path)
    edit_source(course, ("import numpy as np", "import numpy as np, not_installed"))
    hand_in(course, "ada", Work())
    with pytest.raises(CourseError, match="ps1 cannot be graded.*not_installed"):
        cli.run(["grade"], course.root)
    assert results(course)["ada"].score is None


def test_nbgrader_autograde_and_formgraders_button_repair_and_protect(tmp_path):
    course = make_course(tmp_path)
    hand_in(course, "ada", {"ps1 (1).ipynb": b"\xef\xbb\xbf" + bytes(Work().paste("total-test")), "page.html": "<p>"})
    hand_in(course, "bob", {"ps1.ipynb": Work(total=CHEAT), "timestamp.txt": "2030-01-01 10:00:00 UTC"})
    hand_in(course, "cy", b"")
    run = subprocess.run(
        [sys.executable, "-m", "nbgrader", "autograde", NAME], cwd=tmp_path, capture_output=True, text=True
    )
    assert [outcome.score for outcome in results(course).values()] == [FULL, FULL - 1, None], run.stderr
    assert run.returncode == 1 and "is empty" in run.stderr
    assert [path.name for path in (course.autograded / "ada" / NAME).iterdir()] == ["ps1.ipynb"]

    mark_by_hand(course, "bob", "explain", 2)
    hand_in(course, "bob", Work())
    children = psutil.Process().children()
    api = NbGraderAPI(CourseDirectory(config=course.config), config=course.config)
    assert api.autograde(NAME, "bob")["success"]
    assert results(course)["bob"].score == FULL + 2 and api.get_autograded_students(NAME) == {"ada", "bob"}
    assert psutil.Process().children() == children
    with start(course) as again:
        assert "(0 new" in again.communicate()[0]
