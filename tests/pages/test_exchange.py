"""nbgrader's own commands write and deliver our page."""

import nbformat
import pytest
from nbgrader.apps.api import NbGraderAPI
from nbgrader.auth import Authenticator
from nbgrader.coursedir import CourseDirectory
from nbgrader.exchange.default import (
    ExchangeFetchFeedback,
    ExchangeReleaseAssignment,
    ExchangeReleaseFeedback,
    ExchangeSubmit,
)

from tests.pages.small_course import NAME, RIGHT, SECRETS, command, filled_in, hand_in, parse, words, write


def formgrader(course):
    """What Formgrader's buttons call."""
    return NbGraderAPI(CourseDirectory(config=course.config), config=course.config)


def test_formgraders_button_writes_the_same_page_over_an_old_one(course):
    command(course, "feedback")
    ours = {path: path.read_bytes() for path in course.feedback.rglob("*.html")}
    for path in ours:
        path.write_text("old")
    assert formgrader(course).generate_feedback(NAME, force=True)["success"]
    assert {path: path.read_bytes() for path in ours} == ours
    assert not [secret for page in ours.values() for secret in SECRETS if secret.encode() in page]


def test_formgraders_button_tells_of_work_that_is_now_ungraded(course):
    command(course, "feedback")
    hand_in(course, "right", {}).write_bytes(b"")
    command(course, "grade", "--jobs", "1")
    assert formgrader(course).generate_feedback(NAME, "right")["success"]
    page = parse(course.feedback / "right" / NAME / f"{NAME}.html")
    assert "Not graded" in words(page) and not page.select(".score")
    assert len(list(course.feedback.rglob("*.html"))) == 7 and not list(course.root.glob("uploads/*"))
    assert "no such submission" in formgrader(course).generate_feedback(NAME, "absent")["error"]


@pytest.mark.slow
@pytest.mark.parametrize("file_name", [f"{NAME}.ipynb", "my copy (1).ipynb"])
def test_the_exchange_delivers_a_page_although_classmates_have_no_timestamp(course, tmp_path, file_name):
    home = tmp_path / "home"
    write(filled_in(course, {}), course.release / NAME / f"{NAME}.ipynb")
    write(filled_in(course, RIGHT), home / NAME / file_name)

    def exchange(step):
        folders = CourseDirectory(config=course.config, assignment_id=NAME)
        places = {"assignment_dir": str(home), "cache": str(tmp_path / "cache")}
        step(coursedir=folders, authenticator=Authenticator(), config=course.config, **places).start()

    exchange(ExchangeReleaseAssignment)
    exchange(ExchangeSubmit)
    assert formgrader(course).collect(NAME)["success"]
    command(course, "grade", "--jobs", "1")
    command(course, "feedback")
    exchange(ExchangeReleaseFeedback)
    exchange(ExchangeFetchFeedback)
    [fetched] = home.glob(f"{NAME}/feedback/*/*.html")
    assert words(parse(fetched).select_one(".score")) == "5 of 10 points so far"


def test_formgraders_release_carries_the_same_record_of_cells_as_ours(course):
    assert formgrader(course).generate_assignment(NAME)["success"]
    released = nbformat.read(course.release / NAME / f"{NAME}.ipynb", as_version=4)
    assert released.metadata.pca_course == filled_in(course, {}).metadata.pca_course


def test_collecting_follows_no_link(course):
    (course.root / "private").mkdir()
    (course.root / "private" / "marks.txt").write_text("private")
    inbound = course.root / "exchange" / course.course_id / "inbound"
    handed_in = inbound / f"ann+{NAME}+2030-01-01 00:00:00 UTC+x"
    (handed_in / "data").mkdir(parents=True)
    (handed_in / "data" / "own.txt").write_text("own")
    (handed_in / "file.txt").symlink_to(course.root / "private" / "marks.txt")
    (handed_in / "folder").symlink_to(course.root / "private")
    (inbound / f"bob+{NAME}+2030-01-01 00:00:00 UTC+x").symlink_to(course.root / "private")
    assert formgrader(course).collect(NAME)["success"]
    files = [path for name in ("ann", "bob") for path in (course.submitted / name).rglob("*") if path.is_file()]
    assert files == [course.submitted / "ann" / NAME / "data" / "own.txt"]


def test_a_link_in_place_of_the_timestamp_is_not_followed(course):
    (course.root / "private.txt").write_text("private")
    (course.submitted / "right" / NAME / "timestamp.txt").symlink_to(course.root / "private.txt")
    command(course, "feedback")
    assert (course.feedback / "right" / NAME / "timestamp.txt").read_text() == ""
