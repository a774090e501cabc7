"""Each of Formgrader's buttons, pressed on a class that is already marked. Only the marking buttons change a mark."""

import re

import pytest
from playwright.sync_api import expect

from helpers.course.gradebook.status import outcomes
from tests.browser.lab import account, jupyterlab
from tests.grading.scratch_course import read_marks
from tests.pages.small_course import NAME, RIGHT, SECRETS, command, hand_in, mark, parse, small_course, words

pytestmark = pytest.mark.browser


def marked_class(folder):
    course = small_course(folder)
    hand_in(course, "ada", RIGHT)
    hand_in(course, "bob", RIGHT | {"mean": "mean = 2"})
    hand_in(course, "cy", {}).write_bytes(b"")
    command(course, "grade", "--jobs", "1")
    mark(course, "ada", "explain-why", manual_score=4, extra_credit=1)
    mark(course, "bob", "explain-why", manual_score=3)
    mark(course, "bob", "mean-test", manual_score=0.5)
    with course.gradebook() as book:
        book.find_comment("explain-why", NAME, NAME, "ada").manual_comment = "Well put."
        book.db.commit()
    return course


class Formgrader:
    def __init__(self, page, url, course):
        self.page, self.url, self.course = page, url, course
        self.marks = self.stored()

    def stored(self):
        results = [(each.student, each.status, each.score) for each in outcomes(self.course, NAME)]
        return results, read_marks(self.course, NAME)

    def open(self, path):
        self.page.goto(self.url.replace("/lab?", f"/formgrader/{path}?"))

    def press(self, row, button, result="success"):
        """Returns what the dialog says."""
        self.page.locator("#main-table tr", has_text=row).locator(f".{button} a").click()
        dialog = self.page.locator("#success-modal, #error-modal")
        expect(dialog).to_be_visible()
        said = dialog.inner_text()
        assert dialog.get_attribute("id") == f"{result}-modal", said
        assert self.stored() == self.marks, f"{button} changed a mark"
        self.page.reload()
        return said

    def score(self, grade_id, button):
        with self.page.expect_response(re.compile("/formgrader/api/grade/")):
            self.page.locator(".panel-heading", has=self.page.locator(f"#{grade_id}")).locator(f".{button}").click()
        return outcomes(self.course, NAME)[1]


def edit_source(course, old, new):
    path = course.source_notebook(NAME)
    path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")


def feedback(course, student):
    return words(parse(course.feedback / student / NAME / f"{NAME}.html"))


def test_every_button_on_a_marked_class(tmp_path, new_page):
    course = marked_class(tmp_path / "course")
    with jupyterlab(course.root, account(tmp_path / "instructor")) as url:
        formgrader = Formgrader(new_page(), url, course)
        assert formgrader.marks[0] == [("ada", "graded", 10), ("bob", "graded", 6.5), ("cy", "ungraded", None)]
        manage_the_assignment(formgrader, course)
        manage_the_submissions(formgrader, course)
        mark_by_hand(formgrader, course)


def manage_the_assignment(formgrader, course):
    page = formgrader.page
    formgrader.open("manage_assignments")
    page.locator("#main-table .edit a").click()
    page.locator(".modal-duedate").fill("2040-01-01T12:00")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#main-table .duedate")).to_contain_text("2040-01-01")
    page.reload()
    for button in ("assign", "release", "collect", "generate-feedback", "release-feedback"):
        formgrader.press(NAME, button)
    assert "10 of 10 points" in feedback(course, "ada") and "Well put." in feedback(course, "ada")
    assert "Not graded" in feedback(course, "cy")
    sent = [path.read_text(encoding="utf-8") for path in course.root.glob("exchange/*/*/**/*.*")]
    assert len(sent) == 4 and not [secret for text in sent for secret in SECRETS if secret in text]
    assert "unreleased" in formgrader.press(NAME, "release")


def manage_the_submissions(formgrader, course):
    formgrader.open(f"manage_submissions/{NAME}")
    for button in ("autograde", "generate-feedback", "release-feedback"):
        formgrader.press("bob", button)
    assert "6.5 of 10 points" in feedback(course, "bob")
    assert "is empty" in formgrader.press("cy", "autograde", "error")

    edit_source(course, "import Check,", "import NoSuchName, Check,")
    formgrader.marks = formgrader.stored()
    assert "NoSuchName" in formgrader.press("bob", "autograde", "error") and formgrader.marks[0][1][2] == 6.5
    edit_source(course, "NoSuchName, ", "")


def mark_by_hand(formgrader, course):
    edit_source(course, '"points": 5', '"points": 4')
    command(course, "grade", "--jobs", "1")
    assert outcomes(course, NAME)[1].status == "needs-review"
    with course.gradebook() as book:
        formgrader.open(f"submissions/{book.find_submission_notebook(NAME, NAME, 'bob').id}/")
    expect(formgrader.page.locator("#explain-why")).to_have_value("3")
    resolved = formgrader.score("explain-why", "mark-graded")
    assert (resolved.status, resolved.score) == ("graded", 6.5)
    assert formgrader.score("explain-why", "full-credit").score == 7.5
    assert formgrader.score("mean-test", "no-credit").score == 7
