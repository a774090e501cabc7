"""Feedback gives no mark scheme away while a classmate can still hand in."""

from datetime import UTC, datetime, timedelta

from tests.marking.marked_class import NAME, Tab
from tests.pages.small_course import command, parse


def test_the_mark_scheme_waits_for_the_last_extension(course):
    def shows_scheme():
        command(course, "feedback")
        return any(parse(path).select(".rubric") for path in course.feedback.rglob("*.html"))

    Tab(course).mark("s-ada", 1)
    with course.gradebook() as book:
        book.update_or_create_assignment(NAME, duedate=datetime.now(UTC).replace(tzinfo=None) - timedelta(days=1))
    assert shows_scheme()
    command(course, "grade", NAME, "--extend", "s-cyd", "48")
    assert not shows_scheme()
