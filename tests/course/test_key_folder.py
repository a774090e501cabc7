"""A key may be a folder. All of it counts for the marks, and none of it reaches a student."""

import shutil
import sys
import zipfile

import pytest

from helpers.course import cli
from helpers.course.assignment.delivered import parts_of
from helpers.course.assignment.fill import using_key
from helpers.course.assignment.grader_hash import grader_hash_of
from helpers.course.assignment.read import read_problem_set
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.migrations import sources
from helpers.course.release import publish
from helpers.course.shipped import starter_files

NAME = "mine"
SECRET = "only-the-instructor-reads-this"
INIT = "from helpers.questions import Key\nkey = Key(globals())\n"
QUESTION = 'from helpers.questions import Numbers\n{0} = Numbers("{0}", {1}, "number", see=(1, "Means"))\n'


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Its settings name no file to ignore."""
    monkeypatch.setattr(publish, "failing_models", lambda *_: {})
    (tmp_path / "nbgrader_config.py").write_text(f"c = get_config()\nc.CourseDirectory.root = {str(tmp_path)!r}\n")
    (tmp_path / "source").mkdir()
    assert cli.run(["new", NAME], tmp_path) == 0
    folder = tmp_path / "source" / NAME
    write(folder / "key", {"__init__.py": INIT, "notes.csv": SECRET, "deep/more.py": f"# {SECRET}"})
    (folder / "key.py").rename(folder / "key/questions.py")
    return Course(tmp_path)


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def test_no_file_of_the_folder_is_handed_out_or_put_beside_students_code(course):
    notebook = course.source_notebook(NAME)
    notebook.write_text(
        notebook.read_text("utf-8").replace("import numpy", "# notes.csv, more.py\\nimport numpy"), "utf-8"
    )
    assert cli.run(["release", NAME], course.root) == 0
    problem_set = read_problem_set(course, NAME)
    assert not problem_set.files and not problem_set.is_plain and "key/notes.csv" in problem_set.private_files
    assert [path.name for path in (course.release / NAME).iterdir()] == [f"{NAME}.ipynb"]
    archives = [zipfile.ZipFile(path) for path in course.root.rglob("*.zip")]
    assert archives and not any(SECRET.encode() in each.read(name) for each in archives for name in each.namelist())


def test_an_edit_deep_in_the_folder_is_noticed(course):
    before = grader_hash_of(course, NAME), parts_of(course.source), read_problem_set(course, NAME)
    write(course.source / NAME, {"key/deep/more.py": QUESTION.format("extra", 1)})
    after = grader_hash_of(course, NAME), parts_of(course.source), read_problem_set(course, NAME)
    assert before[0] != after[0] and before[1] != after[1] and before[2].private_files != after[2].private_files
    with using_key(course.source / NAME) as key:
        assert key.extra.right == 1


def test_two_sets_with_modules_of_the_same_name_do_not_mix(tmp_path):
    for number in (1, 2):
        files = {"shared.py": f"N = {number}", "size.py": "from .shared import N\n" + QUESTION.format("size", "N")}
        write(tmp_path / str(number) / "key", files | {"__init__.py": INIT, "again.py": "from .size import size"})
        with using_key(tmp_path / str(number)) as key:
            assert {name: each.right for name, each in key.questions.items()} == {"size": number}
        assert not [name for name in sys.modules if name.partition(".")[0] == "key"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"key.py": INIT}, "both key.py and a folder"),
        ({"key/b.py": QUESTION.format("a", 2)}, "two questions called a"),
        ({"key/b.py": QUESTION.format("answer", 2)}, "cannot be called answer"),
        ({"key/b.py": "\n1 / 0"}, r"b\.py, line 2, fails with ZeroDivisionError"),
    ],
)
def test_a_faulty_folder_is_refused_with_the_cause(tmp_path, files, cause):
    write(tmp_path, {"key/__init__.py": INIT, "key/a.py": QUESTION.format("a", 1)} | files)
    with pytest.raises(CourseError, match=cause), using_key(tmp_path):
        pass


def test_an_old_key_gets_its_own_copy_of_our_plot_question_and_students_do_not(course):
    old = "from helpers.reference.plot_questions import scree\nplot_scree = scree.plot_scree\n"
    shutil.rmtree(course.source / NAME / "key")
    write(course.source / NAME, {"key.py": starter_files(NAME)["key.py"].decode() + old})
    assert sources.convert(course.source) == []
    problem_set = read_problem_set(course, NAME)
    assert not problem_set.files and {"key.py", "key_plots/scree.py"} < problem_set.private_files.keys()
    with using_key(course.source / NAME) as key:
        key.plot_scree.check(key.plot_scree.right)


def test_the_migration_adds_no_key_file_beside_a_folder(course):
    old = shutil.copytree(course.source / NAME, course.source / "old")
    notebook = old / f"{NAME}.ipynb"
    text = notebook.read_text("utf-8").replace("from key import key", "from helpers.reference import ps2")
    notebook.write_text(text, "utf-8")
    assert sources.convert(course.source) == [] and not (old / "key.py").exists()
