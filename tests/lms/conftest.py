import os
import shutil
import sysconfig

import pytest
from nbgrader.api import Gradebook

from tests.lms.desk import Desk


@pytest.fixture(scope="session")
def empty_gradebook(tmp_path_factory):
    """Made once, because nbgrader starts alembic for each new gradebook."""
    path = tmp_path_factory.mktemp("gradebook") / "gradebook.db"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        Gradebook(f"sqlite:///{path}").close()
    return path


@pytest.fixture
def desk(tmp_path, capsys, empty_gradebook):
    desk = Desk(tmp_path, capsys)
    shutil.copy(empty_gradebook, desk.course.root)
    return desk
