import shutil

import pytest
from nbgrader.api import Gradebook

from tests.lms.instructor import Instructor


@pytest.fixture(scope="session")
def empty_gradebook(tmp_path_factory):
    """Made once, and without the seconds that nbgrader spends asking alembic for a version to stamp on it."""
    path = tmp_path_factory.mktemp("gradebook") / "gradebook.db"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("nbgrader.api.get_alembic_version", lambda: "scratch")
        Gradebook(f"sqlite:///{path}").close()
    return path


@pytest.fixture
def instructor(tmp_path, capsys, empty_gradebook):
    instructor = Instructor(tmp_path, capsys)
    shutil.copy(empty_gradebook, instructor.course.root)
    return instructor
