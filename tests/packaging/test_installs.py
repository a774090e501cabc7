"""Each way to install gives a working course, outside the checkout and with its environment not activated."""

import os
import shutil
import subprocess
import sys

import pandas as pd
import pytest

from tests.units.sitting import COURSE

pytestmark = pytest.mark.packaging
PLAIN = {key: value for key, value in os.environ.items() if key not in ("VIRTUAL_ENV", "PYTHONPATH")}
PLAIN["PATH"] = os.pathsep.join(p for p in os.environ["PATH"].split(os.pathsep) if not p.startswith(sys.prefix))


def run(*command, cwd):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=PLAIN, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@pytest.fixture
def clone(tmp_path):
    run("git", "clone", "--quiet", COURSE.root, "clone", cwd=tmp_path)
    yield tmp_path / "clone"
    shutil.rmtree(tmp_path / "env", ignore_errors=True)


def demo_scores(prefix, folder, *options):
    """The demo's scores on problem set 2. Its grader must be as well confined as a checkout's."""
    printed = run(prefix / "bin/course", "demo", "demo", *options, cwd=folder)
    assert "Open:" in printed
    grades = pd.read_csv(folder / "demo/grades.csv").query("assignment == 'ps2-pca-by-hand'")
    return grades.set_index("last_name").score[["Right", "Damaged", "Blank"]].tolist()


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_pip(clone, tmp_path, route):
    if route == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, clone, cwd=tmp_path)
    target = next(tmp_path.glob("*.whl")) if route == "wheel" else f"git+file://{clone}"
    run(sys.executable, "-m", "venv", "env", cwd=tmp_path)
    run("env/bin/pip", "install", "--quiet", "--constraint", clone / "constraints.txt", target, cwd=tmp_path)
    shutil.rmtree(clone)
    assert demo_scores(tmp_path / "env", tmp_path, "--only", "ps2") == [25, 25, 0]
    assert "up to date" in run(tmp_path / "env/bin/course", "release", "--check", "ps2", cwd=tmp_path / "demo")


def test_conda(clone, tmp_path):
    assert shutil.which("micromamba"), "this test needs micromamba on PATH"
    run("micromamba", "create", "--yes", "--quiet", "--prefix", tmp_path / "env", "-f", "environment.yml", cwd=clone)
    assert demo_scores(tmp_path / "env", tmp_path) == [25, 25, 0]
    assert "up to date" in run(tmp_path / "env/bin/course", "release", "--check", cwd=tmp_path / "demo")
