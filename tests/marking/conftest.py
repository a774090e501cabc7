import shutil

import pytest

from helpers.course.folder import Course
from tests.marking.marked_class import graded_class


@pytest.fixture(scope="session")
def graded_for_marking(tmp_path_factory):
    return graded_class(tmp_path_factory.mktemp("marking")).root


@pytest.fixture
def course(graded_for_marking, tmp_path):
    return Course(shutil.copytree(graded_for_marking, tmp_path / "course"))
