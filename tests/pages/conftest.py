import shutil

import pytest

from helpers.course.folder import Course
from tests.pages.small_course import NAME, RIGHT, command, hand_in, small_course

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
HTML = "<img src=x onerror=alert(1)><script>alert(2)</script>"
CLASS = {
    "right": RIGHT,
    "blank": {},
    "median": RIGHT | {"mean": "mean = 2"},
    "both": RIGHT | {"mean": "mean = 2", "centre": "def centre(x):\n    return x"},
    "odd": RIGHT | {"mean": "mean = 7", "centre": "def centre(x):\n    return x +"},
    "markup": {
        "mean": f"from IPython.display import HTML, display\ndisplay(HTML({HTML!r}))\n"
        f"display({{'image/png': {PNG!r}}}, raw=True)\nmean = 3  # </code></pre>{HTML}",
        "centre": f"def centre(x):\n    raise ValueError({HTML!r})",
        "explain-why": f"{HTML} ![a](http://127.0.0.1/a.png) [b](javascript:alert(3)) $\\text{{{HTML}}}$",
    },
}


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("graded"))
    for student, answers in CLASS.items():
        hand_in(course, student, answers)
    hand_in(course, "empty", {}).write_bytes(b"")
    with course.gradebook() as book:
        book.add_student("absent", first_name="Never", last_name="Came")
        book.add_student("markup", first_name=HTML, last_name="Ōno")
    command(course, "grade", NAME, "--jobs", "1")
    return course.root


@pytest.fixture
def course(graded_once, tmp_path):
    """A graded class that the test may change."""
    return Course(shutil.copytree(graded_once, tmp_path / "course"))
