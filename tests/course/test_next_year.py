"""`course init DIR --from OLD` keeps the instructor's work, and nothing of the students'."""

import zipfile
from pathlib import Path

import pytest

from helpers.course import cli
from helpers.course.assignment.delivered import parts_of
from helpers.course.errors import CourseError
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.gradebook.lateness import read_due_dates
from helpers.course.gradebook.students import assignments_in_use, read_students
from helpers.course.migrations.run import migrate
from helpers.course.new_class import seed_setting
from helpers.course.store.state import read_state
from tests.lms.instructor import snapshot
from tests.pages.small_course import NAME, RIGHT, command, hand_in, small_course


def next_year(old, folder):
    before = snapshot(old)
    assert cli.run(["init", str(folder), "--from", str(old)], folder.parent) == 0
    assert snapshot(old) == before and folder.stat().st_mode & 0o777 == 0o700
    course = Course(folder)
    assert not (read_students(course) or assignments_in_use(course))
    assert not any(read_due_dates(course, name).due for name in course.assignments())
    assert course.config.Course.seed != Course(old).config.Course.get("seed")
    assert not {path.name for path in folder.iterdir()} & {"submitted", "autograded", "feedback", "release", "backups"}
    return course


def with_settings(folder, lines):
    course = small_course(folder)
    with (course.root / CONFIG_FILE).open("a", encoding="utf-8") as settings:
        settings.write(seed_setting() + lines)
    return Course(folder)


def test_questions_and_settings_are_kept_but_no_student_date_or_secret(tmp_path):
    old = with_settings(tmp_path / "old", 'c.Course.numbers = {"ps1": "student"}\nc.Grading.cell_seconds = 77\n')
    (tmp_path / "table.csv").write_text("x\n1\n")
    (old.source / NAME / "table.csv").symlink_to(tmp_path / "table.csv")
    hand_in(old, "ann", RIGHT)
    command(old, "student", "withdraw", "ann")
    command(old, "due", NAME, "2030-03-01 17:00")
    new = next_year(old.root, tmp_path / "new")
    assert new.source_notebook(NAME).read_bytes() == old.source_notebook(NAME).read_bytes()
    assert (new.source / NAME / "table.csv").read_text() == "x\n1\n" and not read_state(new, "exemptions")
    assert new.config.Course.numbers == {"ps1": "student"} and new.config.Grading.cell_seconds == 77
    assert old.config.Course.seed not in (new.root / CONFIG_FILE).read_text(encoding="utf-8")


def test_the_two_classes_share_no_gradebook_folder_or_exchange(tmp_path, capsys):
    root = tmp_path / "old"
    old = with_settings(
        root,
        f'c.CourseDirectory.root = "{root}"\nc.CourseDirectory.db_url = (\n    "sqlite:///{root}/marks.db"\n)\n'
        f'c.CourseDirectory.submitted_directory = "{root}/in"\nc.Exchange.root = "{tmp_path}/hub"\n',
    )
    hand_in(old, "ann", RIGHT)
    new = next_year(root, tmp_path / "new")
    assert str(root) not in (new.root / CONFIG_FILE).read_text(encoding="utf-8")
    assert new.config.Exchange.root == str(new.root / "exchange") and new.config.Course.numbers == "class"
    assert "c.CourseDirectory.db_url is left out" in capsys.readouterr().out


@pytest.mark.parametrize(("name", "message"), [("old/new", "inside the old class"), ("new", "on a line of its own")])
def test_a_refusal_leaves_nothing_behind(tmp_path, name, message):
    old = with_settings(tmp_path / "old", f'if True:\n    c.CourseDirectory.db_url = "sqlite:///{tmp_path}/marks.db"\n')
    with pytest.raises(CourseError, match=message):
        cli.run(["init", str(tmp_path / name), "--from", str(old.root)], tmp_path)
    assert not list((tmp_path / name).glob("*")) and not (tmp_path / "marks.db").exists()


@pytest.mark.slow
@pytest.mark.parametrize("frozen", ["class-1.0.zip", "class-format-2.zip"])
def test_an_older_class_gives_what_its_migration_would(tmp_path, frozen, capsys):
    with zipfile.ZipFile(Path(__file__).with_name(frozen)) as archive:
        archive.extractall(tmp_path / "frozen")
    [old] = [path.parent for path in (tmp_path / "frozen").rglob(CONFIG_FILE)]
    new = next_year(old, tmp_path / "new")
    assert "by hand" not in capsys.readouterr().out
    migrate(Course(old))
    assert parts_of(new.source) == parts_of(old / "source")
    assert read_state(new, "delivered") == read_state(Course(old), "delivered")
    assert cli.run(["update"], new.root) == 0 and "Converted" not in capsys.readouterr().out
