"""`course update` converts an older folder after a backup, and finishes a conversion that was killed.

source-format-2.zip is the source/ folder of commit 41980ff, with all its keys and lectures.
"""

import ast
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import nbformat
import pytest
from alembic.migration import MigrationContext
from alembic.operations import Operations
from sqlalchemy import Column, Integer

from helpers.course import cli
from helpers.course.assignment.delivered import parts_of
from helpers.course.assignment.proofs import missing_sections
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.history import history_of
from helpers.course.gradebook.manual.mark_sheet import read_mark_sheet
from helpers.course.gradebook.submission_log import read_submission_log
from helpers.course.migrations import run, settings, sources, stored
from helpers.course.shipped import template
from helpers.course.store.state import read_state, reading
from helpers.questions.keys import load_key

HERE = Path(__file__).parent


def unpacked(name, folder):
    shutil.unpack_archive(HERE / name, folder)
    return folder


def contents(folder):
    with closing(sqlite3.connect(folder / "gradebook.db")) as database:
        rows = sorted(database.iterdump())
    attempts = sorted(path.relative_to(folder) for path in folder.glob("submitted/.attempts/*/*/*"))
    return rows, parts_of(folder / "source"), (folder / "nbgrader_config.py").read_text(), attempts


@pytest.mark.parametrize("command", [["grade"], ["export", "-o", "grades.csv"], ["release"], ["new", "mine"]])
def test_other_commands_refuse_an_older_folder(tmp_path, command):
    with pytest.raises(CourseError, match="Run `course update`"):
        cli.run(command, unpacked("class-format-2.zip", tmp_path))


@pytest.mark.parametrize("command", ["grade", "update"])
def test_a_newer_folder_is_refused(tmp_path, command):
    run.migrate(Course(unpacked("class-format-2.zip", tmp_path)))
    with closing(sqlite3.connect(tmp_path / "gradebook.db")) as database, database:
        database.execute("UPDATE course_state SET value = '99' WHERE name = 'format'")
    with pytest.raises(CourseError, match="newer pca-course"):
        cli.run([command], tmp_path)


@pytest.mark.parametrize("name", ["numbers.json", "delivered.json"])
def test_a_state_file_of_an_unknown_format_stops_it_before_any_change(tmp_path, name):
    before = contents(unpacked("class-format-2.zip", tmp_path))
    (tmp_path / ".course" / name).write_text(json.dumps({"format": 99, "assignments": {}, "parts": {}}))
    with pytest.raises(CourseError, match="no release wrote format 99"):
        cli.run(["update"], tmp_path)
    assert contents(tmp_path) == before


@pytest.fixture(scope="module")
def converted(tmp_path_factory):
    folder = unpacked("class-format-2.zip", tmp_path_factory.mktemp("converted"))
    run.migrate(Course(folder))
    return folder


def test_nothing_that_matters_is_left_in_the_state_folder(converted, tmp_path):
    folder = shutil.copytree(converted, tmp_path / "class", ignore=shutil.ignore_patterns(".course"))
    assert read_submission_log(Course(folder))["ps2-pca-by-hand"]["partner4805"].group
    assert read_state(Course(folder), "variants")["ps2-pca-by-hand"]["mode"] == "student"
    assert contents(folder)[-1]


def test_the_backup_has_the_folder_as_it_was(converted):
    with zipfile.ZipFile(converted / run.BACKUP) as backup, zipfile.ZipFile(HERE / "class-format-2.zip") as frozen:
        for name in ("nbgrader_config.py", "source/ps2-pca-by-hand/key.py", ".course/ledger.json"):
            assert backup.read(name) == frozen.read(name)
        assert b"On a second look" in backup.read("gradebook.db")


def test_our_rewriting_is_not_taken_for_an_edit(converted):
    delivered, present = read_state(Course(converted), "delivered"), parts_of(converted / "source")
    assert {part for part in present if delivered.get(part) != present[part]} == {"ps2-pca-by-hand", "ps10-mine"}


@pytest.mark.parametrize(
    ("module", "step"), [(stored, "move_attempts"), (settings, "convert"), (run, "write_state")], ids=str
)
def test_the_next_run_finishes_a_killed_one(converted, tmp_path, monkeypatch, module, step):
    def kill(*_):
        raise KeyboardInterrupt

    unpacked("class-format-2.zip", tmp_path)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(module, step, kill)
        run.migrate(Course(tmp_path))
    assert run.is_older(Course(tmp_path))
    run.migrate(Course(tmp_path))
    assert contents(tmp_path) == contents(converted) and not run.is_older(Course(tmp_path))


@pytest.mark.slow
def test_every_released_key_loads_and_every_saved_lecture_finds_its_imports(tmp_path):
    source = unpacked("source-format-2.zip", tmp_path) / "source"
    lectures = {path: path.read_bytes() for path in source.glob("lectures/*.ipynb")}
    assert sources.convert(source) == []
    # Students' copies of the lectures are not converted.
    assert {path: path.read_bytes() for path in lectures} == lectures
    for folder in source.glob("ps*"):
        cells = nbformat.read(folder / f"{folder.name}.ipynb", 4).cells
        answers = {cell.metadata.nbgrader.grade_id for cell in cells if "nbgrader" in cell.metadata}
        questions = load_key(folder).questions
        assert set(questions) <= answers
        assert list(missing_sections(Course(template()), questions.values())) == []
        assert not any(isinstance(node, ast.keyword) and node.arg == "released" for node in tree(folder / "key.py"))


def tree(path):
    return ast.walk(ast.parse(path.read_bytes()))


def test_an_import_that_has_gone_is_named(tmp_path):
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/key.py").write_text("from helpers.questions.draw import (\n    Draw,  # mine\n    Gone,\n)\n")
    assert sources.convert(tmp_path) == ["mine/key.py: from helpers.questions.draw import Gone"]


@pytest.mark.parametrize("table", ["assignment", "submitted_assignment", "submitted_notebook", "base_cell", "grade"])
def test_an_upgrade_of_nbgrader_can_rebuild_a_table_and_the_history_goes_on(converted, tmp_path, table):
    course = Course(shutil.copytree(converted, tmp_path / "class"))
    with reading(course) as connection:
        with Operations(MigrationContext.configure(connection)).batch_alter_table(table, recreate="always") as batch:
            batch.add_column(Column("newer", Integer))
        connection.commit()
    row = next(each for each in read_mark_sheet(course, "ps2-pca-by-hand").rows.values() if each.marking.points)
    with closing(sqlite3.connect(course.root / "gradebook.db")) as database, database:
        database.execute("UPDATE grade SET manual_score = 0.125 WHERE id = ?", [row.key])
    change = history_of(course, row.assignment, row.student)[-1]
    assert (change.grade_id, change.before, change.after) == (row.grade_id, str(row.marking.points), "0.125")
