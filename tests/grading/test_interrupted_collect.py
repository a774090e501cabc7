"""Students keep their own work and marks when `course collect` is killed or corrected, and when .course/ is lost."""

import shutil
from pathlib import Path

import pytest

from helpers.course.folder import STATE, Course
from helpers.course.gradebook.status import per_student
from helpers.course.lms.downloads import collect as collecting
from tests.grading.scratch_course import NAME, grade, mark_by_hand
from tests.grading.test_reruns import configure
from tests.grading.test_resubmissions import BEST, run, scoring
from tests.lms.instructor import zipped
from tests.lms.test_groups import worksheet

WORK = {"Owls_3": scoring(7, explain="Owls"), "Larks_1": scoring(2, explain="Larks")}


def collect(course, *groups):
    download = {f"{name}_assignsubmission_file/a.ipynb": bytes(work) for name, work in WORK.items()}
    (path := course.root / "download.zip").write_bytes(zipped(download))
    (sheet := course.root / "groups.csv").write_text(worksheet(*groups))
    assert run(course, "collect", NAME, path, "--groups", sheet) == 0
    return totals(course)


def totals(course):
    return {each.student: each.score for each in per_student(list(grade(course).values())) if each.score is not None}


@pytest.fixture
def pairs(course):
    configure(course, BEST)
    collect(course)
    mark_by_hand(course, "ann-lee", "explain", 1)
    mark_by_hand(course, "cy-fox", "explain", 3)
    return course


def test_losing_the_working_folder_loses_nothing(pairs):
    shutil.rmtree(pairs.root / STATE)
    assert totals(pairs) == {"ann-lee": 8, "bob-ray": 8, "cy-fox": 5, "di-orr": 5}


@pytest.mark.slow
def test_a_collect_that_swaps_two_pairs_can_be_killed_at_any_step(pairs, tmp_path_factory, monkeypatch):
    copies, swapped = [], ("Larks", "Owls", "Owls", "Larks")

    def copying_first(step):
        def copy_then_step(*arguments, **named):
            copies.append(shutil.copytree(pairs.root, tmp_path_factory.mktemp("killed") / "class"))
            return step(*arguments, **named)

        return copy_then_step

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", copying_first(Path.rename))
        patch.setattr(collecting, "in_transaction", copying_first(collecting.in_transaction))
        expected = collect(pairs, swapped)
    assert expected == {"ann-lee": 5, "di-orr": 5, "bob-ray": 8, "cy-fox": 8} and len(copies) >= 8
    assert [collect(Course(copy), swapped) for copy in copies] == [expected] * len(copies)


def test_marks_follow_the_work_when_a_match_is_corrected(course):
    download = {f"Jane Doe_{n}_assignsubmission_file/a.ipynb": bytes(work) for n, work in enumerate(WORK.values(), 1)}
    (path := course.root / "download.zip").write_bytes(zipped(download))
    run(course, "collect", NAME, path)
    assert totals(course) == {"jane-doe": 7, "jane-doe-2": 2}
    mark_by_hand(course, "jane-doe", "explain", 1)
    mark_by_hand(course, "jane-doe-2", "explain", 3)
    run(course, "collect", NAME, path, "--match", "1=jane-doe-2", "--match", "2=jane-doe")
    assert totals(course) == {"jane-doe": 5, "jane-doe-2": 8}
    run(course, "collect", NAME, path, "--match", "1=s77")
    assert totals(course) == {"jane-doe": 5, "s77": 8}
    run(course, "collect", NAME, path)
    assert totals(course) == {"jane-doe": 5, "s77": 8}
