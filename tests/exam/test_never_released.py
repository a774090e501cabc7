"""No route takes an exam to students, whatever its folder is called."""

import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from nbgrader.apps import NbGraderAPI
from nbgrader.coursedir import CourseDirectory

from helpers.course import cli
from helpers.course.errors import CourseError
from helpers.course.folder import Course, holds_exam
from helpers.course.release import publish
from helpers.course.release.bundle import build_zip
from helpers.course.shipped import template

SECRET = "What nobody may see before the day"


def write(path, text, tags=()):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(new_notebook(cells=[new_markdown_cell(text, id="only", metadata={"tags": list(tags)})]), path)


@pytest.fixture
def course(tmp_path, monkeypatch):
    monkeypatch.setattr(publish, "failing_models", lambda *_: {})
    shutil.copy(template() / "nbgrader_config.py", tmp_path)
    write(tmp_path / "source/ps1-home/ps1-home.ipynb", 'Homework, which mentions the "exam".')
    write(tmp_path / "source/final/final.ipynb", SECRET, ["exam"])
    write(tmp_path / "source/ps1b-resit/copy.ipynb", SECRET, ["Exam"])
    (tmp_path / "release/ps1-home").mkdir(parents=True)  # It has been released before.
    monkeypatch.chdir(tmp_path)
    return Course(tmp_path)


def leaks(course):
    found = []
    for path in course.root.rglob("*"):
        if path.is_file() and path.relative_to(course.root).parts[0] not in ("source", ".course"):
            contents = [path.read_bytes()]
            if path.suffix == ".zip":
                with zipfile.ZipFile(path) as archive:
                    contents = [archive.read(name) for name in archive.namelist()]
            found += [path for content in contents if SECRET.encode() in content]
    return found


def test_releasing_everything_passes_over_exams_and_says_so(course, capsys):
    assert cli.main(["release", "--standalone"]) == 0
    assert "Exams are never released: final, ps1b-resit." in capsys.readouterr().out
    assert [path.name for path in course.release.iterdir()] == ["ps1-home"] and leaks(course) == []
    assert cli.main(["release", "--check"]) == 0


def test_a_set_of_ones_own_goes_out_only_once_it_has_been_named(course, capsys):
    write(course.source / "midterm/midterm.ipynb", SECRET)
    assert cli.main(["release", "--standalone"]) == cli.main(["release", "--check"]) == 0
    assert "Left out: midterm." in capsys.readouterr().out and leaks(course) == []
    assert cli.main(["release", "midterm"]) == 0
    shutil.rmtree(course.release)
    assert cli.main(["release"]) == 0 and (course.release / "midterm/midterm.ipynb").is_file()


def test_a_bare_release_with_nothing_to_hand_out_says_so(course, capsys):
    shutil.rmtree(course.release)
    assert cli.main(["release"]) == 1
    assert "`course release ps1-home`" in capsys.readouterr().err and not (course.root / "dist").exists()


@pytest.mark.parametrize(
    "command",
    [
        "release final",
        "release ps1b",
        "release ps1 source/final/ --standalone",
        "feedback final --solutions",
        "collect final source",
        "grade final",
    ],
)
def test_a_command_for_homework_refuses_an_exam_by_name(course, capsys, command):
    assert cli.main(command.split()) == 1
    assert "is a paper exam" in capsys.readouterr().err and leaks(course) == []


def test_no_zip_is_made_of_it(course):
    with pytest.raises(CourseError, match="is a paper exam"):
        build_zip(course, ["final"])


@pytest.mark.parametrize("place", ["lectures/final.ipynb", "lectures/old.json", "ps1-home/old/final.ipynb.bak"])
def test_an_exam_that_lies_among_other_files_stops_the_release(course, capsys, place):
    write(course.source / place, SECRET, ["exam"])
    assert cli.main(["release"]) == 1
    assert "has a cell tagged `exam`" in capsys.readouterr().err and leaks(course) == []


def test_a_set_that_becomes_an_exam_leaves_release(course):
    write(course.source / "quiz/quiz.ipynb", "A quiz")
    assert cli.main(["release", "quiz"]) == 0
    write(course.source / "quiz/quiz.ipynb", "A quiz", ["exam"])
    assert cli.main(["release", "ps1"]) == 0 and not (course.release / "quiz").exists()


def test_formgrader_neither_generates_it_nor_puts_it_in_the_exchange(course):
    (course.root / "exchange").mkdir()
    api = NbGraderAPI(CourseDirectory(config=course.config), config=course.config)
    result = api.generate_assignment("final")
    assert not result["success"] and "is a paper exam" in result["log"]
    assert api.generate_assignment("*")["success"] and (course.release / "ps1-home").is_dir()
    assert api.release_assignment("ps1-home")["success"] and not api.release_assignment("final")["success"]
    assert leaks(course) == []


def test_a_damaged_exam_is_still_an_exam(course):
    content = (course.source / "final/final.ipynb").read_bytes()
    assert holds_exam(content[:-30]) and holds_exam(b"\xef\xbb\xbf" + content)
    assert not holds_exam(b'"student","exam"\n"ada",7\n')


@pytest.mark.slow
def test_the_site_and_practice_hold_nothing_of_the_shipped_exam(course):
    shutil.copytree(template() / "source/exam", course.source / "ps1c-renamed")
    write(course.source / "lectures/01-first.ipynb", "# Lecture 1: First\n\n## A section")
    assert cli.main(["release"]) == 0 and cli.main(["site", "--still"]) == 0
    assert sorted(path.name for path in course.release.iterdir()) == ["lectures", "ps1-home"]
    pages = [path.read_bytes() for path in (course.root / "dist/site").rglob("*.html")]
    assert pages and not any(b"shrub" in page for page in pages) and leaks(course) == []


def test_the_demo_does_not_hand_it_out(tmp_path, capsys):
    assert cli.main(["demo", str(tmp_path / "demo"), "--only", "exam"]) == 1
    assert "is a paper exam" in capsys.readouterr().err
    assert [path for step in ("release", "dist") for path in (tmp_path / "demo" / step).rglob("*exam.*")] == []
