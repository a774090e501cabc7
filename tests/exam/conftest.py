import shutil

import nbformat
import pytest

from helpers.course import cli
from helpers.course.exam import printing
from helpers.course.folder import Course
from helpers.course.gradebook.students import Student, save_students
from helpers.course.shipped import template

# Of the shipped exam: 1b (4 points, written), 2a (3 points) and 2b (3 points).
CELLS = ("title", "setup", "part-1", "part-2", "eigenvector", "index")
MODULES = ("__init__.py", "sections.py", "shrubs.py")
STUDENTS = [Student("ada", "Ada", "Ames", "ada@example.org"), Student("007"), Student("cy", lms_user_id="0042")]


@pytest.fixture
def course(tmp_path, monkeypatch):
    """A class with three students and a short exam. Its PDFs hold the text that would be set."""
    shipped, folder = template() / "source/exam", tmp_path / "source/exam"
    (folder / "key").mkdir(parents=True)
    for name in MODULES:
        shutil.copy(shipped / "key" / name, folder / "key")
    notebook = nbformat.read(shipped / "exam.ipynb", 4)
    notebook.cells = [cell for cell in notebook.cells if any(name in cell.id for name in CELLS)]
    nbformat.write(notebook, folder / "exam.ipynb")
    settings = (template() / "nbgrader_config.py").read_text(encoding="utf-8")
    (tmp_path / "nbgrader_config.py").write_text(f'{settings}\nc.Course.seed = "hush-hush"\n', encoding="utf-8")
    monkeypatch.setattr(printing, "pdf", lambda markdown, _: markdown.encode())
    monkeypatch.chdir(tmp_path)
    save_students(course := Course(tmp_path), STUDENTS)
    return course


@pytest.fixture
def run(capsys):
    """Run a command, check its exit code, and return what it said."""

    def command(line, code=0):
        found, said = cli.main(line.split()), "".join(capsys.readouterr())
        assert found == code, said
        return said

    return command


@pytest.fixture
def edit(course):
    def replace(name, old, new):
        text = (course.root / name).read_text(encoding="utf-8")
        assert old in text
        (course.root / name).write_text(text.replace(old, new), encoding="utf-8")

    return replace
