"""The zip, installed as a student installs it, where nothing of the course is present."""

import json
import os
import secrets
import shutil
import signal
import subprocess
import sys
import urllib.request
import zipfile
from pathlib import Path

import nbformat
import pytest

from helpers.course.assignment import simulate
from helpers.course.new_class import copy_template
from helpers.course.release.bundle import build_zip
from tests.browser.lab import account, address, lab_options, wait_for
from tests.student.unit_two import NOTEBOOK, unit_two
from tests.units.local_run import ASSIGNMENTS

pytestmark = pytest.mark.packaging

BARE_PYTHON = Path(sys.base_prefix) / "bin" / "python3"


class StudentComputer:
    def __init__(self, folder, make_course):
        self.course = make_course(folder / "course")
        self.assignments = self.course.assignments()
        self.zip = build_zip(self.course, self.assignments)
        self.folder = folder / "Zoë's files"
        self.unpacked, self.work = self.folder / "pca-course", self.folder / "pca-course-work"
        self.environment = account(folder / "student")
        paths = self.environment["PATH"].split(os.pathsep)
        self.environment["PATH"] = os.pathsep.join(path for path in paths if Path(path) != Path(sys.executable).parent)
        for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE", "VIRTUAL_ENV"):
            self.environment.pop(name, None)
        self.unpack()

    def unpack(self):
        with zipfile.ZipFile(self.zip) as archive:
            archive.extractall(self.folder)
        for path in (self.unpacked / "kit").rglob("*.py"):
            os.utime(path, (10**9, 10**9))  # Unlike Python's, most unzippers restore the zip's one date.

    def run(self, *command, cwd=None, **environment):
        done = subprocess.run(
            command, cwd=cwd or self.unpacked, env=self.environment | environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def study(self, python):
        """Run lectures and their finished sets. Every third unit is enough to use each package of the zip."""
        sets = [name for name in ASSIGNMENTS if name in self.assignments]
        units = list(zip(sorted(self.work.glob("lectures/0[1-9]*.ipynb")), sets, strict=True))
        for lecture, assignment in units[::-3]:
            finished = self.work / assignment / f"{assignment}.ipynb"
            nbformat.write(simulate.answered(self.course, assignment), finished)
            for path in (lecture, finished):
                ran = self.run(python, "-m", "nbconvert", "--execute", "--to=notebook", "--stdout", path, cwd=self.work)
                assert '"name": "stderr"' not in ran, path.name
            said = "".join(output.text for output in nbformat.reads(ran, as_version=4).cells[-1].outputs)
            assert f"Ready to hand in: {finished.name}" in said


def test_one_command_installs_and_opens_jupyterlab_and_a_later_zip_keeps_the_work(tmp_path):
    computer, token = StudentComputer(tmp_path, copy_template), secrets.token_hex(16)
    log = tmp_path / "student" / "server.log"
    with log.open("w") as output:
        start = subprocess.Popen(
            [BARE_PYTHON, "start.py", *lab_options(token)],
            cwd=computer.unpacked,
            env=computer.environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    try:
        wait_for(
            lambda: start.poll() is not None or "Opening JupyterLab" in log.read_text(), "the packages", seconds=1500
        )
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(f"{address(computer.environment, start)}/api/contents?token={token}") as response:
            folders = {entry["name"] for entry in json.load(response)["content"]}
            assert folders == {"lectures", "practice", *computer.assignments}
    finally:
        if start.poll() is None:
            os.killpg(start.pid, signal.SIGTERM)
        start.wait()

    python = computer.unpacked / ".venv" / "bin" / "python"
    installed = computer.run(python, "-m", "pip", "freeze").split()
    assert set((computer.unpacked / "graded-with.txt").read_text().split()) <= set(installed)
    computer.study(python)
    absent = "from importlib.util import find_spec; print([find_spec(f'helpers.{n}') for n in ('reference', 'course')])"
    assert computer.run(python, "-c", absent) == "[None, None]\n"

    # An older student package that differs in neither size nor date, which is all that Python's cache looks at.
    module, answers = (
        computer.unpacked / "kit" / "helpers" / "checks" / "handin" / "check.py",
        (computer.work / NOTEBOOK).read_bytes(),
    )
    module.write_bytes(module.read_bytes().replace(b"The last cell", b"The lost cell"))
    os.utime(module, (10**9, 10**9))
    shutil.rmtree(module.parent / "__pycache__")
    docstring = (python, "-c", "import helpers.checks.handin.check as module; print(module.__doc__)")
    assert "lost" in computer.run(*docstring)
    computer.unpack()
    assert "Installing" not in computer.run(BARE_PYTHON, "start.py", "--no-lab", PIP_NO_INDEX="1")
    assert "last" in computer.run(*docstring)
    assert (computer.work / NOTEBOOK).read_bytes() == answers


def test_the_conda_route_gives_the_same_course(tmp_path):
    micromamba = shutil.which("micromamba")
    if not micromamba:
        pytest.skip("needs micromamba")
    computer, python = StudentComputer(tmp_path, unit_two), tmp_path / "conda" / "bin" / "python"
    computer.run(micromamba, "create", "--yes", "--quiet", "--prefix", tmp_path / "conda", "--file", "environment.yml")
    computer.run(python, "start.py", "--conda", "--no-lab")
    assert not (computer.unpacked / ".venv").exists()
    computer.environment["PATH"] = os.pathsep.join([str(python.parent), computer.environment["PATH"]])
    computer.study(python)
