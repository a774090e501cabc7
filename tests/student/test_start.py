"""What start.py does to a work folder, and asks of pip."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.release.bundle import editions
from helpers.course.release.handout import start
from tests.student.unit_two import CHECKOUT, NOTEBOOK, PS2

BLANK = (CHECKOUT / "release" / NOTEBOOK).read_bytes()
CORRECTED, ANSWERED = BLANK.replace(b"ecologist", b"botanist"), BLANK.replace(b"YOUR ANSWER HERE", b"Because.")


class Post:
    def __init__(self, folder):
        (folder / "class").mkdir()
        (folder / "class" / CONFIG_FILE).touch()
        self.course = Course(folder / "class")
        self.unpacked, self.work = folder / "pca-course", folder / "pca-course-work"

    def zip(self, notebook, student_package=b"kit"):
        files = {NOTEBOOK: notebook, f"{PS2}/own.csv": b"a,b"}
        listed = editions(self.course, files | {start.PACKAGE_FILES: student_package})
        return {f"originals/{name}.original": content for name, content in files.items()} | {start.EDITIONS: listed}

    def unpack(self, files):
        for name, content in files.items():
            (self.unpacked / name).parent.mkdir(parents=True, exist_ok=True)
            (self.unpacked / name).write_bytes(content)
        return start.deliver(self.unpacked / "originals", self.work)


@pytest.fixture
def post(tmp_path):
    return Post(tmp_path)


def test_no_blank_notebook_appears_beside_a_renamed_one_and_its_correction_is_announced(post):
    post.unpack(post.zip(BLANK))
    folder = post.work / PS2
    (post.work / NOTEBOOK).rename(folder / "mine.ipynb").write_bytes(ANSWERED)
    [news] = post.unpack({})
    assert f"Kept your {PS2}/mine.ipynb" in news and news.endswith(f"{PS2}/fresh/{PS2}.ipynb")
    assert (folder / "fresh" / f"{PS2}.ipynb").read_bytes() == BLANK and (folder / "fresh" / "own.csv").exists()
    assert post.unpack({}) == []

    [news] = post.unpack(post.zip(CORRECTED))
    assert "mine.ipynb" in news and (post.work / news.split()[-1]).read_bytes() == CORRECTED
    assert {path.name: path.read_bytes() for path in folder.glob("*.ipynb")} == {"mine.ipynb": ANSWERED}


def test_a_correction_is_announced_for_work_that_was_saved_under_another_name(post):
    post.unpack(post.zip(BLANK))
    (post.work / PS2 / "mine.ipynb").write_bytes(ANSWERED)
    [news] = post.unpack(post.zip(CORRECTED))
    assert "mine.ipynb. Your instructor's corrected copy" in news and (post.work / NOTEBOOK).read_bytes() == BLANK


@pytest.mark.parametrize("was_seen", [True, False])
def test_an_older_zip_undoes_no_correction_but_the_instructor_can(post, was_seen):
    older, newer = post.zip(BLANK), post.zip(CORRECTED)
    if was_seen:
        post.unpack(older)
    post.unpack(newer)
    assert post.unpack(older) == [start.OLDER_ZIP] and (post.work / NOTEBOOK).read_bytes() == CORRECTED
    assert post.unpack(newer) == []
    assert post.unpack(post.zip(BLANK)) == [f"Updated: {NOTEBOOK}"]
    (post.course.root / "gradebook.db").unlink()  # As when the class's folder is made anew.
    assert post.unpack(post.zip(CORRECTED)) == [f"Updated: {NOTEBOOK}"]


def test_an_older_student_package_is_noticed(post):
    older, newer = post.zip(BLANK), post.zip(BLANK, student_package=b"mended")
    post.unpack(newer)
    assert post.unpack(older) == [start.OLDER_ZIP]


def test_on_windows_the_packages_go_where_their_paths_fit(tmp_path):
    deep = tmp_path / "OneDrive - The University" / "Downloads" / "pca-course"
    assert start.environment_for(deep, "nt") == Path.home() / ".pca-venv"
    assert start.environment_for(deep, "posix") == deep / ".venv"
    assert start.environment_for(Path("C:/pca-course"), "nt") == Path("C:/pca-course/.venv")
    (deep / ".venv").mkdir(parents=True)
    (deep / ".venv" / "installed.txt").touch()
    assert start.environment_for(deep, "nt") == deep / ".venv"


@pytest.fixture
def pip(tmp_path, monkeypatch):
    """A fake pip, in an environment that an earlier zip made."""
    for name, text in {"requirements.txt": "numpy>=2", start.PINS: "numpy==2.1 pandas==2.2 scipy==1.13"}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / ".venv" / "bin").mkdir(parents=True)
    (tmp_path / ".venv" / "bin" / "python").touch()
    (tmp_path / ".venv" / "installed.txt").write_text("numpy>=2")
    pip = SimpleNamespace(done=[], complains=lambda pins: "")

    def pip_install(python, requirements, pins):
        return pip.complains(pins) or pip.done.append(pins) or ""

    monkeypatch.setattr(start, "pip_install", pip_install)
    return pip


def test_each_graded_version_is_installed_if_this_python_allows_it(pip, tmp_path, capsys):
    pip.complains = lambda pins: "No matching distribution found" * ("pandas==2.2" in pins)
    start.install(tmp_path)
    assert pip.done[-1] == ["numpy==2.1", "scipy==1.13"] and "graded with pandas==2.2" in capsys.readouterr().out
    start.install(tmp_path)
    assert not capsys.readouterr().out


def test_without_the_internet_the_old_packages_serve_until_next_time(pip, tmp_path):
    pip.complains = lambda pins: "WARNING: Retrying (Retry(total=4)) after connection broken"
    start.install(tmp_path)
    pip.complains = lambda pins: ""
    start.install(tmp_path)
    assert pip.done == [["numpy==2.1", "pandas==2.2", "scipy==1.13"]]


@pytest.mark.parametrize(
    ("complaint", "advice"),
    [
        ("HINT: this system does not have Windows Long Path support enabled.", "A path is too long"),
        ("OSError: [Errno 28] No space left on device", "The disk is full"),
        ("ERROR: Permission denied", "pip's reason is above"),
    ],
)
def test_the_internet_is_not_blamed_for_other_failures(pip, tmp_path, complaint, advice):
    pip.complains = lambda pins: complaint
    with pytest.raises(SystemExit, match=advice) as stop:
        start.install(tmp_path)
    assert complaint in str(stop.value) and "internet" not in str(stop.value)
