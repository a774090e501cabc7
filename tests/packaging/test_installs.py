"""Each way to install gives a working course, outside the checkout and with its environment not activated."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pandas as pd
import pytest

from tests.student.unit_two import PS2
from tests.units.local_run import COURSE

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
    printed = run(prefix / "bin/course", "demo", "demo", *options, cwd=folder)
    assert "Open:" in printed
    grades = pd.read_csv(folder / "demo/grades.csv").query(f"assignment == '{PS2}'")
    return grades.set_index("last_name").score[["Right", "Damaged", "Blank"]].tolist()


def reaches(prefix, course):
    """Which of the instructor's files, wherever this install keeps them, a student's code can read."""
    package = Path(run(prefix / "bin/python", "-c", "import helpers; print(helpers.__path__[0])", cwd=course).strip())
    files = [package / "checks/check.py", package / "reference/components.py", course / "source" / PS2 / f"{PS2}.ipynb"]
    files += [course / "source" / PS2 / "key/shared.py", *package.glob(f"course/template/source/{PS2}/**/*.py")]
    assert all(path.is_file() for path in files)
    notebook = nbformat.read(course / "release" / PS2 / f"{PS2}.ipynb", as_version=4)
    notebook.cells += [nbformat.v4.new_code_cell(f"open({str(path)!r}); print('read {path.name}')") for path in files]
    (course / "submitted/prying" / PS2).mkdir(parents=True)
    nbformat.write(notebook, course / "submitted/prying" / PS2 / f"{PS2}.ipynb")
    run(prefix / "bin/course", "grade", PS2, cwd=course)
    graded = nbformat.read(course / "autograded/prying" / PS2 / f"{PS2}.ipynb", as_version=4)
    printed = "".join(output.get("text", "") for cell in graded.cells for output in cell.get("outputs", []))
    return [path.name for path in files if f"read {path.name}" in printed]


def install(target, clone, folder):
    run(sys.executable, "-m", "venv", "env", cwd=folder)
    run("env/bin/pip", "install", "--quiet", "--constraint", clone / "constraints.txt", target, cwd=folder)
    shutil.rmtree(clone)
    return folder / "env/bin/course"


def test_a_wheel_grades_and_lets_an_instructor_follow_the_authors_guide(clone, tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, clone, cwd=tmp_path)
    course, folder = install(next(tmp_path.glob("*.whl")), clone, tmp_path), tmp_path / "demo"
    assert demo_scores(tmp_path / "env", tmp_path, "--only", "ps2") == [25, 25, 0]
    assert reaches(tmp_path / "env", folder) == ["check.py"]
    assert "nothing newer" in run(course, "update", cwd=folder)
    run(course, "new", "ps10-mine", cwd=folder)
    with (folder / "nbgrader_config.py").open("a") as settings:
        settings.write('c.Course.numbers = {"ps10-mine": "standard"}\n')
    key = folder / "source/ps10-mine/key.py"
    key.write_text(key.read_text(encoding="utf-8").replace("(6, 2)", "(7, 3)"), encoding="utf-8")
    assert "every proof holds" in run(course, "check", "ps10", "--seeds", "1", cwd=folder)
    run(course, "release", "ps10", cwd=folder)
    assert "$(7, 3)$" in (folder / "release/ps10-mine/ps10-mine.ipynb").read_text(encoding="utf-8")


def test_pip_installs_from_git(clone, tmp_path):
    course = install(f"git+file://{clone}", clone, tmp_path)
    run(course, "init", "class", cwd=tmp_path)
    assert "For students" in run(course, "release", "ps2", cwd=tmp_path / "class")


def test_conda(clone, tmp_path):
    assert shutil.which("micromamba"), "this test needs micromamba on PATH"
    run("micromamba", "create", "--yes", "--quiet", "--prefix", tmp_path / "env", "-f", "environment.yml", cwd=clone)
    assert demo_scores(tmp_path / "env", tmp_path, "--only", "ps2") == [25, 25, 0]
    assert reaches(tmp_path / "env", tmp_path / "demo") == ["check.py"]
    assert "up to date" in run(tmp_path / "env/bin/course", "release", "--check", "ps2", cwd=tmp_path / "demo")
