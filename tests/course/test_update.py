"""`course update` brings in what is newer, and touches nothing that was changed or graded."""

import shutil
from pathlib import Path

import nbformat
import pytest

from helpers.course import cli
from helpers.course.assignment.delivered import note_delivered, parts_of
from helpers.course.assignment.numbers import variant_assignment_of
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.migrations import update as command
from helpers.course.new_class import copy_template
from helpers.course.shipped import template
from tests.course.test_frozen_class import PS1, PS2, folder  # noqa: F401

PS3, PS4, PS5, LECTURE = "ps3-prcomp", "ps4-reading-a-pca", "ps5-pcr", "lectures/01-collinearity.ipynb"


def append(path, text="\n# more\n"):
    path.write_text(path.read_text(encoding="utf-8") + text, encoding="utf-8")


@pytest.mark.parametrize(
    ("metadata", "is_an_edit"),
    [
        ({"slideshow": {"slide_type": "notes"}}, True),
        ({"tags": ["exam"]}, True),
        ({"slideshow": {"slide_type": ""}, "tags": [], "editable": True}, False),
    ],
)
def test_a_changed_slide_type_or_tag_is_an_edit_that_an_update_must_keep(tmp_path, metadata, is_an_edit):
    def saved(metadata):
        cell = nbformat.v4.new_markdown_cell("A slide", metadata=metadata)
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / "lecture.ipynb")
        return parts_of(tmp_path)

    assert (saved({}) != saved(metadata)) == is_an_edit


def test_only_what_was_neither_changed_nor_graded_is_replaced(tmp_path, monkeypatch, capsys):
    course, newer = copy_template(tmp_path / "class"), copy_template(tmp_path / "newer")
    monkeypatch.setattr(command, "template", lambda: newer.root)
    for name in (PS1, PS2, PS3, PS4, PS5):
        append(newer.source / name / "key/sections.py")
    shutil.copytree(newer.source / PS1, newer.source / "ps10-new")
    append(course.source / PS2 / "key/sections.py", "\n# mine\n")
    (course.submitted / "ann" / PS3).mkdir(parents=True)
    shutil.copy(course.release / PS3 / f"{PS3}.ipynb", course.submitted / "ann" / PS3)
    shutil.rmtree(course.source / PS4)
    ran = nbformat.read(course.source_notebook(PS5), 4)
    next(cell for cell in ran.cells if cell.cell_type == "code").execution_count = 1
    nbformat.write(ran, course.source_notebook(PS5))
    before, newest = parts_of(course.source), parts_of(newer.source)

    assert cli.run(["update", "--check"], course.root) == 0 and parts_of(course.source) == before
    capsys.readouterr()
    assert cli.run(["update"], course.root) == 0
    assert parts_of(course.source) == before | {name: newest[name] for name in (PS1, PS5, "ps10-new")}
    said = capsys.readouterr().out
    for line in (f"you changed it: {PS2}", f"has submissions: {PS3}", f"you deleted it: {PS4}", "Added: ps10-new"):
        assert line in said
    assert cli.run(["update"], course.root) == 0 and "nothing newer" in capsys.readouterr().out


def test_a_class_of_release_1_0_gets_the_new_unit_a_secret_and_keys_but_keeps_its_numbers(folder):  # noqa: F811
    after, course = parts_of(Path("source")), Course(folder)
    assert after["lectures/09-messy-data.ipynb"] == parts_of(template() / "source")["lectures/09-messy-data.ipynb"]
    assert len(course.config.Course.seed) == 32 and {"key.py", "key"} <= {*course.config.CourseDirectory.ignore}
    assert "pre_convert_hook" not in course.config.Autograde and (course.source / PS2 / "key.py").is_file()
    append(folder / "nbgrader_config.py", 'c.Course.numbers = "class"')
    assert variant_assignment_of(Course(folder), PS2).mode == "standard"


def test_a_delivered_key_file_gives_way_to_the_folder_and_an_edited_one_stays(tmp_path):
    course = copy_template(tmp_path / "class")
    for name in (PS1, PS2):
        shutil.rmtree(course.source / name / "key")
        (course.source / name / "key.py").write_text("# as delivered")
    note_delivered(course, parts_of(course.source))
    append(course.source / PS2 / "key.py", "\n# mine\n")
    assert cli.run(["update"], course.root) == 0
    assert [path.name for name in (PS1, PS2) for path in (course.source / name).glob("key*")] == ["key", "key.py"]
    assert "# mine" in (course.source / PS2 / "key.py").read_text()


def test_an_update_that_was_killed_halfway_is_finished_by_the_next(tmp_path, monkeypatch):
    def kill(original, copy):
        shutil.rmtree(copy)
        raise KeyboardInterrupt

    course, newer = copy_template(tmp_path / "class"), copy_template(tmp_path / "newer")
    monkeypatch.setattr(command, "template", lambda: newer.root)
    append(newer.source / PS2 / "key/sections.py")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(command, "copy_plainly", kill)
        cli.run(["update"], course.root)
    assert cli.run(["update"], course.root) == 0 and parts_of(course.source) == parts_of(newer.source)


@pytest.mark.parametrize("name", ["../out", "two words", "lectures", "PS2-pca-by-hand", "practice", "x" * 61])
def test_a_new_assignment_needs_a_plain_name_that_is_free(folder, name):  # noqa: F811
    before = parts_of(Path("source"))
    with pytest.raises(CourseError):
        cli.run(["new", name], folder)
    assert parts_of(Path("source")) == before


@pytest.mark.parametrize(("before", "after"), [(0o755, 0o700), (0o2775, 0o2770)])
def test_a_folder_that_every_account_can_read_becomes_private(tmp_path, before, after):
    course = copy_template(tmp_path / "class")
    course.root.chmod(before)
    assert cli.run(["update"], course.root) == 0
    assert course.root.stat().st_mode & 0o7777 == after
