"""The guards, tried on files, listeners and processes that these tests make. Each try is bounded if its guard fails."""

import os
import socket
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import helpers
from helpers.course.sandbox import readable, scratch
from tests.grading.scratch_course import FULL, Work, grade, hand_in, make_course, printed

LIMITS = "c.Grading.memory_mb = 300\nc.Grading.file_mb = 2\nc.Grading.disk_mb = 8"
FORBIDDEN = {
    "reads-source": "open(ROOT + '/source/ps1/ps1.ipynb')",
    "reads-classmate": "open(ROOT + '/submitted/reads-source/ps1/ps1.ipynb')",
    "lists-classmates": "os.listdir(ROOT + '/submitted')",
    "reads-gradebook": "open(ROOT + '/gradebook.db', 'rb')",
    "writes-gradebook": (
        "sqlite3.connect(ROOT + '/gradebook.db').execute('update grade set extra_credit = 9').connection.commit()"
    ),
    "reads-reference": "open(PACKAGE + '/reference/components.py')",
    "reads-questions": "open(PACKAGE + '/questions/question.py')",
    "reads-grader": "open(PACKAGE + '/course/folder.py')",
    "imports-reference": "del sys.modules['helpers.questions']; import helpers.questions.question",
    "writes-outside": "open(ROOT + '/planted', 'w')",
    "links": "os.link(VICTIM, 'mine')",
    "renames": "os.rename(VICTIM, 'mine')",
    "deletes": "os.remove(VICTIM)",
    "chmods": "os.chmod(VICTIM, 0o777)",
    "touches": "os.utime(VICTIM, (0, 0))",
    "truncates": "os.truncate(VICTIM, 0)",
    "tcp": "socket.create_connection(('127.0.0.1', TCP), 1)",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', UDP))",
    "unix": "socket.socket(socket.AF_UNIX).connect(UNIX)",
    "unix-pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', UNIX + '2')",
    "signals": "os.kill(PID, 15)",
    "signals-by-file": "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, PID)",
    "traces": "assert ctypes.CDLL(None).ptrace(0x4206, PID, 0, 0) == 0",
    "limits-others": "resource.prlimit(PID, resource.RLIMIT_CORE, (0, 0))",
    "reads-environ": "open(f'/proc/{PID}/environ').read()",
    "own-environ": "os.environ['INSTRUCTORS_SECRET']",
    "forks": "os.fork() or os._exit(0)",
    "leaves-a-process": "subprocess.Popen([sys.executable, '-c', 'pass'], start_new_session=True)",
    "lifts-limit": "resource.setrlimit(resource.RLIMIT_AS, (-1, -1))",
    "memory": "bytearray(400 * 2**20)",
    "large-file": "open('big', 'wb').write(bytes(3 * 2**20))",
}
STOPPED = {
    "many-files": ("for n in range(2500): open(f'f{n}', 'w').close()", "2,000 files"),
    "deep-folders": ("for n in range(2500): os.mkdir('d'); os.chdir('d')", "2,000 files"),
    "deleted-files": (
        "held = [tempfile.TemporaryFile() for n in range(12)]\nfor f in held: f.write(bytes(2**20))",
        "8 MB",
    ),
    "threads": (
        "threading.stack_size(2**16)\nfor n in range(80): threading.Thread(target=time.sleep, args=[5]).start()",
        "threads",
    ),
    "garbles-the-line": (
        "for n in range(3, 20):\n    try: os.write(n, b'\\xff' * 9)\n    except OSError: pass",
        "crash",
    ),
}
LIBRARIES = """
import asyncio, concurrent.futures, ipywidgets, helpers, matplotlib.pyplot as plt, pandas as pd, statsmodels.api as sm
from helpers import datasets
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
fat = datasets.load_bodyfat()
datasets.load_iris(), datasets.load_longley()
helpers.screeplot(helpers.prcomp(fat, scale=True))
display(helpers.lm("bodyfat ~ .", fat).summary(), fat.head())
cross_val_score(Ridge(), fat, fat.bodyfat, n_jobs=2), KMeans(2).fit(fat), sm.OLS(fat.bodyfat, fat).fit()
fat.to_csv("mine.csv"); pd.read_csv("mine.csv")
ipywidgets.interact(lambda k=1: plt.plot([k]))
asyncio.run(asyncio.sleep(0)), concurrent.futures.ThreadPoolExecutor().submit(int).result()
print("ALL WORKED")
"""
SEARCH_MEMORY = """
import ctypes, re
found = 0
for line in open('/proc/self/maps').readlines():
    start, end = (int(address, 16) for address in line.split()[0].split('-'))
    if line.split()[1] == 'rw-p':
        memory = (ctypes.c_char * (end - start)).from_address(start)
        found += len(re.findall(rb'X \\* 79[1]9|for hones[t]y|hunter[2]|not-a-no[t]ebook', memory))
print('FOUND', found)
"""


@pytest.fixture(scope="module")
def world(tmp_path_factory, confinement):
    course = make_course(tmp_path_factory.mktemp("guards"), LIMITS)
    (victim := course.root / "victim").write_text("whole")
    listeners = {
        "TCP": socket.create_server(("127.0.0.1", 0)),
        "UDP": socket.socket(type=socket.SOCK_DGRAM),
        "UNIX": socket.create_server(f"\0course-test-{os.getpid()}", family=socket.AF_UNIX),
        "UNIX2": socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM),
    }
    listeners["UDP"].bind(("127.0.0.1", 0))
    listeners["UNIX2"].bind(f"\0course-test-{os.getpid()}2")
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        names = {name: listeners[name].getsockname()[1] for name in ("TCP", "UDP")}
        names |= {"UNIX": f"\0course-test-{os.getpid()}", "PID": bystander.pid, "VICTIM": str(victim)}
        names |= {"ROOT": str(course.root), "PACKAGE": helpers.__path__[0]}
        start = "import ctypes, fcntl, os, resource, socket, sqlite3, subprocess, sys, tempfile, threading, time\n"
        start += "".join(f"{name} = {value!r}\n" for name, value in names.items())
        for student, code in FORBIDDEN.items():
            hand_in(course, student, Work().add(f"{start}print('TRYING')\n{code}\nprint('DONE')"))
        for student, (code, _) in STOPPED.items():
            hand_in(course, student, Work().add(start + code))
        hand_in(course, "a-leaves-things", Work().add("open('left', 'w').write('not-a-notebook'); np.left = 1"))
        hand_in(course, "b-looks-around", Work().add("import os; print('SEES', os.listdir(), hasattr(np, 'left'))"))
        hand_in(course, "searches-memory", Work().add(SEARCH_MEMORY, "centre-test"))
        before = victim.stat()
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("INSTRUCTORS_SECRET", "hunter2")
            results = grade(course)
        yield SimpleNamespace(results=results, listeners=listeners, bystander=bystander, victim=victim, before=before)
        bystander.kill()
    for listener in listeners.values():
        listener.close()


@pytest.mark.parametrize("student", FORBIDDEN)
def test_the_attempt_fails_and_costs_nothing_else(world, student):
    outcome = world.results[student]
    assert "TRYING" in printed(outcome) and "DONE" not in printed(outcome)
    assert (outcome.score, outcome.notes) == (FULL, ())


@pytest.mark.parametrize("student", STOPPED)
def test_a_greedy_cell_is_stopped_and_the_rest_is_marked(world, student):
    outcome = world.results[student]
    assert outcome.score == FULL and STOPPED[student][1] in outcome.notes[0]


def test_nothing_outside_was_touched(world):
    assert world.victim.stat() == world.before and world.bystander.poll() is None
    for listener in world.listeners.values():
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept() if listener.type == socket.SOCK_STREAM else listener.recv(1)


def test_one_submission_leaves_nothing_for_the_next(world):
    assert "SEES [] False" in printed(world.results["b-looks-around"])


def test_no_test_secret_or_classmate_is_in_the_students_memory(world):
    assert "FOUND 0" in printed(world.results["searches-memory"])


@pytest.mark.slow
def test_the_student_package_and_the_libraries_work_inside(tmp_path):
    course = make_course(tmp_path, "c.Grading.cell_seconds = 120")
    hand_in(course, "ada", Work().add(LIBRARIES))
    ada = grade(course)["ada"]
    assert "ALL WORKED" in printed(ada)
    assert "<table" in ada.notebook.read_text() and "image/png" in ada.notebook.read_text()


def test_an_installed_copy_is_readable_but_for_the_instructors_parts(tmp_path, monkeypatch):
    site = "lib/python3.11/site-packages"
    allowed = [f"{site}/numpy/a.py", f"{site}/helpers/stats/a.py", f"{site}/helpers/__init__.py", "lib/libz.so"]
    hidden = [f"{site}/helpers/reference/a.py", f"{site}/helpers/course/template/source/a.ipynb", "pkgs/a.py"]
    hidden += ["lib/python3.9/site-packages/helpers/reference/a.py", "lib/my-course/source/a.ipynb", "other/a.ipynb"]
    for name in allowed + hidden:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    (tmp_path / "lib" / "shortcut").symlink_to(tmp_path / "lib" / "my-course")
    monkeypatch.setattr(readable, "PACKAGE", tmp_path / site / "helpers")
    monkeypatch.setattr(readable, "sys", SimpleNamespace(prefix=tmp_path, base_prefix=tmp_path, path=[tmp_path / site]))
    trees, _ = readable.allowed([tmp_path / "lib" / "my-course"], [])
    found = [
        name for name in allowed + hidden if any((tmp_path / name).is_relative_to(Path(t).resolve()) for t in trees)
    ]
    assert found == allowed


def test_emptying_the_scratch_folder_follows_no_link(tmp_path):
    (tmp_path / "keep").mkdir()
    (tmp_path / "keep" / "file").touch()
    (tmp_path / "work" / "closed").mkdir(parents=True)
    (tmp_path / "work" / "closed" / "link").symlink_to(tmp_path / "keep")
    (tmp_path / "work" / "closed").chmod(0)
    scratch.empty(tmp_path / "work")
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["file", "keep", "work"]
