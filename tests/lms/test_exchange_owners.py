"""On a hub, a submission counts only for the account that made it."""

import os

import pytest
from nbgrader.coursedir import CourseDirectory

from helpers.course.cli import student as student_command
from helpers.course.nbgrader_plugins import CollectWithoutLinks
from tests.lms.instructor import PS2, notebook

pwd = pytest.importorskip("pwd")


def test_work_under_a_classmates_name_is_not_collected_and_hides_nothing(instructor, monkeypatch, caplog):
    def hand_in(student, day):
        folder = instructor.folder / "exchange/pca/inbound" / f"{student}+{PS2}+{day} 09:00:00.000000 UTC+x"
        folder.mkdir(parents=True)
        (folder / f"{PS2}.ipynb").write_text(f"{student} {day}")
        return folder

    hand_in("ann", "2026-10-01")
    hand_in("ann", "never")
    bobs = [hand_in("ann", "2026-10-02"), hand_in("cy", "2026-10-02"), hand_in("bob", "2026-10-02")]
    lstat, accounts = type(bobs[0]).lstat, {7001: "ann", 7002: "bob"}

    def with_owner(path):
        facts = list(lstat(path))
        facts[4] = 7002 if path in bobs else 7001
        return os.stat_result(facts)

    folders = CourseDirectory(root=str(instructor.course.root), course_id="pca", assignment_id=PS2)
    collect = CollectWithoutLinks(coursedir=folders, root=str(instructor.folder / "exchange"))
    with monkeypatch.context() as patch:
        patch.setattr(type(bobs[0]), "lstat", with_owner)
        patch.setattr(pwd, "getpwuid", lambda uid: pwd.struct_passwd([accounts[uid], *[""] * 6]))
        collect.start()
    assert {id: instructor.work(id) for id in instructor.students()} == {
        "ann": b"ann 2026-10-01",
        "bob": b"bob 2026-10-02",
    }
    assert caplog.text.count("the account 'bob' handed it in under another name") == 2


def test_a_removed_students_submission_in_the_exchange_is_not_collected(instructor):
    instructor.collect({"ann.ipynb": notebook("a"), "bob.ipynb": notebook("b")})
    instructor.run(student_command, "remove", "ann", "--yes")
    for id in ("ann", "cy"):
        (instructor.folder / "exchange/pca/inbound" / f"{id}+{PS2}+2026-10-01 09:00:00.000000 UTC+x").mkdir(
            parents=True
        )
    folders = CourseDirectory(root=str(instructor.course.root), course_id="pca", assignment_id=PS2)
    CollectWithoutLinks(coursedir=folders, root=str(instructor.folder / "exchange")).start()
    assert instructor.students() == ["bob", "cy"]
