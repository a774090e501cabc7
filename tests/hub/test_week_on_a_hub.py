"""docs/instructor/jupyterhub.md, followed on a real hub. Its settings and weekly commands are read from that page."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import pytest

from helpers.course.assignment import simulate
from helpers.course.folder import Course
from tests.hub.hub import Visitor, account, jupyterhub, run
from tests.student.unit_two import CHECKOUT, NOTEBOOK, PS2

pytestmark = pytest.mark.hub

PROXY = "configurable-http-proxy@5.3.0"
GUIDE = (CHECKOUT / "docs/instructor/jupyterhub.md").read_text(encoding="utf-8")
UV = (sys.executable, "-m", "uv", "--quiet")
ASSIGNMENT = {"course_id": "pca-course", "assignment_id": PS2}
# Only root can save compiled modules in the students' environment.
WARM_UP = "import jupyterhub.singleuser, jupyterlab.labapp, nbgrader.apps, ipykernel.kernelapp, helpers.checks"


def python_for(anyone):
    """This one may lie in a home that others cannot enter."""
    for python in filter(None, (Path(sys.base_prefix, "bin", "python3"), shutil.which("python3", path=os.defpath))):
        try:
            anyone.run(python, "-c", "import sys; assert sys.version_info >= (3, 11)")
            return python
        except (AssertionError, OSError):
            continue
    pytest.fail("The hub needs a Python 3.11 or later that every account may run.")


def make_environment(prefix, python, *packages):
    run(*UV, "venv", "--python", python, prefix)
    pinned = ("--constraint", CHECKOUT / "constraints.txt")
    run(*UV, "pip", "install", "--python", prefix / "bin/python", *pinned, "jupyterhub", *packages)


@pytest.fixture(scope="module")
def site():
    assert os.geteuid() == 0, "This test makes Unix accounts, so it must run as root."
    with ExitStack() as stack:
        top = Path(stack.enter_context(TemporaryDirectory(prefix="pca-hub-")))
        top.chmod(0o755)
        teacher, ann, bob = people = [stack.enter_context(account(role, top)) for role in ("teacher", "ann", "bob")]
        for person in people:
            person.home.chmod(0o700)
        own, shared, exchange, folder = teacher.home / "venv", top / "pca", top / "exchange", teacher.home / "pca-class"
        ours = {
            "/home/teacher": teacher.home,
            '"teacher"': f'"{teacher.name}"',
            "/opt/pca": shared,
            "/srv/exchange": exchange,
        }
        guide = re.sub("|".join(ours), lambda found: str(ours[found[0]]), GUIDE)
        class_settings, students_settings, hub_settings = re.findall(r"```python\n(.*?)```", guide, re.DOTALL)

        python = python_for(ann)
        make_environment(own, python, CHECKOUT)
        # Folders alone, as the files are shared with uv's cache.
        run("find", own, "-type", "d", "-exec", "chown", teacher.name, "{}", "+")
        teacher.run(own / "bin/course", "init", folder)
        with (folder / "nbgrader_config.py").open("a") as settings:
            settings.write(class_settings)
        teacher.run(own / "bin/course", "release", "ps1", cwd=folder)

        private = top / "hub"
        private.mkdir(mode=0o700)
        with zipfile.ZipFile(next(folder.glob("dist/*.zip"))) as archive:
            archive.extractall(private)
        unpacked = private / "pca-course"
        make_environment(
            shared, python, "-r", unpacked / "requirements.txt", "-c", unpacked / "graded-with.txt", "nbgrader"
        )
        shutil.copytree(unpacked / "kit/helpers", next(shared.glob("lib/python3*/site-packages")) / "helpers")
        run(shared / "bin/python", "-c", WARM_UP, cwd=top)
        (shared / "etc/jupyter/nbgrader_config.py").write_text(students_settings)
        run("mkdir", "-m", "1777", exchange)

        run("npm", "install", "--silent", "--no-audit", "--prefix", private, PROXY)
        proxy = private / "node_modules/.bin/configurable-http-proxy"
        url = stack.enter_context(jupyterhub(shared / "bin", proxy, private, hub_settings, people))
        visitors = [Visitor(url, person) for person in people]
        for visitor in visitors:
            visitor.wait_for_server()
        weekly = re.findall(r"```sh\n(.*?)```", guide.partition("## Each week")[2], re.DOTALL)
        site = SimpleNamespace(folder=folder, exchange=exchange, own=own)
        site.teacher, site.ann, site.bob = visitors
        site.steps = [
            lambda lines=lines: teacher.run("sh", "-ec", lines, path=f"{own}/bin:{os.defpath}", cwd=folder)
            for lines in weekly
        ]
        yield site
    assert not [person for person in people if subprocess.call(["id", person.name], stderr=subprocess.DEVNULL) == 0]


@pytest.fixture(scope="module")
def week(site, tmp_path_factory):
    """Ann hands in right answers. Bob hands in a blank, and beside it a link to the key."""
    hand_out, grade, give_back = site.steps
    hand_out()
    for student in (site.ann, site.bob):
        student.ask("POST", "assignments/fetch", **ASSIGNMENT)
    site.ann.ask("POST", "assignments/fetch", **ASSIGNMENT | {"assignment_id": "lectures"})
    # From a copy, so that root leaves no file in the instructor's folder.
    answers = simulate.answered(Course(shutil.copytree(site.folder, tmp_path_factory.mktemp("copy") / "class")), PS2)
    site.ann.ask("PUT", f"api/contents/{NOTEBOOK}", type="notebook", content=answers)
    for student in (site.ann, site.bob):
        assert student.ask("POST", "assignments/submit", **ASSIGNMENT)["success"]
    [bobs] = site.exchange.glob(f"*/inbound/{site.bob.account.name}+*")
    site.bob.account.run("ln", "-s", site.folder / "source" / PS2 / "key/moss_and_grass.py", bobs / "notes.txt")
    grade()

    api = "formgrader/api"
    [notebook] = site.teacher.ask("GET", f"{api}/student_notebook_submissions/{site.ann.account.name}/{PS2}")
    grades = site.teacher.ask("GET", f"{api}/grades?submission_id={notebook['id']}")
    written = next(each for each in grades if each["needs_manual_grade"])
    site.teacher.ask("PUT", f"{api}/grade/{written['id']}", manual_score=1)
    give_back()
    for student in (site.ann, site.bob):
        student.ask("POST", "assignments/fetch_feedback", **ASSIGNMENT)
    return site


def test_each_student_gets_their_own_mark_and_feedback(week):
    rows = list(csv.DictReader((week.folder / "grades.csv").read_text(encoding="utf-8-sig").splitlines()))
    ann, bob = week.ann.account, week.bob.account
    assert {row["student_id"]: float(row["score"]) for row in rows} == {ann.name: 26, bob.name: 0}, rows
    for person, score in ((ann, 26), (bob, 0)):
        [page] = person.home.glob(f"{PS2}/feedback/*/*.html")
        assert person.name in page.read_text(encoding="utf-8") and f">{score}<" in page.read_text(encoding="utf-8")
    assert (ann.home / "lectures" / "02-pca-by-hand.ipynb").exists()


def test_formgraders_buttons_reach_the_courses_own_code(week):
    assert week.teacher.ask("POST", f"formgrader/api/submission/{PS2}/{week.ann.account.name}/autograde")["success"]


def test_a_student_reads_no_key_no_gradebook_and_nobodys_work(week):
    [anns] = week.exchange.glob(f"*/inbound/{week.ann.account.name}+*")
    files = [
        week.folder / "source" / PS2 / "key/moss_and_grass.py",
        week.folder / "gradebook.db",
        week.ann.account.home / NOTEBOOK,
    ]
    files += [*week.own.glob("lib/*/site-packages/helpers/reference/__init__.py")]
    folders = [anns.parent, anns.parents[1] / "feedback"]
    assert len(files) == 4 and all(path.exists() for path in files + folders)
    printed = week.bob.execute(
        "import getpass, importlib.util, json, os, helpers.checks\n"
        f"readable = [path for path in {list(map(str, files + folders))} if os.access(path, os.R_OK)]\n"
        "found = [name for name in ('reference', 'course') if importlib.util.find_spec(f'helpers.{name}')]\n"
        "print(json.dumps([getpass.getuser(), readable, found]))"
    )
    assert json.loads(printed) == [week.bob.account.name, [], []]
    assert not list(week.exchange.rglob("key")) and not list(week.folder.glob("submitted/*/*/notes.txt"))
    for other in (week.ann, week.teacher):
        assert week.bob.session.get(f"{other.url}/lab").status_code in (403, 404)
