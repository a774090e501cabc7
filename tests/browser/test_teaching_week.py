"""One problem set, from release to the grade sheet, as a student and an instructor click through it."""

import csv
import re
import subprocess
import sys
from itertools import count

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import Lab, account, jupyterlab, wait_for
from tests.student.unit_two import PS2, unit_two

pytestmark = pytest.mark.browser

RIGHT = {"diagonal_variance": "4.5", "variances_a": "[29, 4]"}  # 1 and 2 points
MISTAKEN = {"loading_a": "[0.6, 0.8]"}  # passes the visible check, but has one sign wrong
WRITTEN = "PC3 is nearly constant, as $\\sqrt{\\lambda_3} = 0.13$."
MARK, COMMENT = 2, "Good. Now link it to the standard errors."


class Week:
    def __init__(self, folder):
        self.folder, self.steps = folder, count(1)
        self.course = unit_two(folder / "course")
        self.instructor, self.student = account(folder / "instructor"), account(folder / "student")
        self.home = folder / "student" / "home"
        self.home.mkdir()
        (folder / "student" / "config" / "nbgrader_config.py").write_text(
            f"c.Exchange.root = {str(self.course.root / 'exchange')!r}\nc.CourseDirectory.course_id = 'pca-course'\n"
        )

    def run(self, program, *arguments):
        command = [sys.executable, "-m", {"course": "helpers.course"}.get(program, program), *arguments]
        done = subprocess.run(command, cwd=self.course.root, env=self.instructor, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr

    def picture(self, page, name):
        page.screenshot(path=self.folder / f"{next(self.steps):02}-{name}.png")


def test_a_week_through_the_exchange_and_formgrader(tmp_path, new_page):
    week = Week(tmp_path)
    week.run("course", "release", PS2)
    week.run("nbgrader", "release_assignment", "lectures")
    week.run("nbgrader", "release_assignment", PS2)
    with jupyterlab(week.home, week.student) as url:
        student = Lab(new_page(), url)
        fetch(week, student)
        move_the_slider(week, student)
        answer(week, student)
        validate_and_submit(week, student)

        week.run("nbgrader", "collect", PS2)
        week.run("course", "grade", PS2)
        with jupyterlab(week.course.root, week.instructor) as instructors_url:
            mark_in_formgrader(week, Lab(new_page(), instructors_url))
        week.run("course", "feedback", PS2)
        week.run("nbgrader", "release_feedback", PS2)
        read_feedback(week, student)

    week.run("course", "export", PS2, "-o", "grades.csv")
    [row] = csv.DictReader((week.course.root / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (float(row["score"]), row["status"]) == (1 + 2 + MARK, "graded")


def listed(student, where, name):
    return student.page.locator(f"#{where}_assignments_list > .list_item", has_text=name)


def fetch(week, student):
    student.menu("Nbgrader", "Assignment List")
    for name in ("lectures", PS2):
        listed(student, "released", name).get_by_role("button", name="Fetch").click()
        expect(listed(student, "fetched", name)).to_be_visible()
    week.picture(student.page, "fetched")
    assert "HIDDEN TESTS" not in (week.home / PS2 / f"{PS2}.ipynb").read_text(encoding="utf-8")


def open_fetched(student, assignment, notebook):
    student.tab("Assignments")
    row = listed(student, "fetched", assignment)
    row.locator("a.assignment-notebooks-link").click()
    row.locator(".assignment-notebooks a", has_text=notebook).click()
    expect(student.page.locator("#jp-main-dock-panel .lm-mod-current")).to_contain_text(notebook)
    student.wait_for_kernel()


def move_the_slider(week, student):
    open_fetched(student, "lectures", "02-pca-by-hand")
    cell = student.cell('"angle"')
    cell.scroll_into_view_if_needed()
    week.picture(student.page, "lecture-as-fetched")
    student.menu("Run", "Run All Cells")
    handle, figure = cell.locator(".noUi-handle"), cell.locator(".widget-html img")
    expect(cell.locator(".widget-readout")).to_have_text("75")
    before = figure.get_attribute("src")
    handle.focus()
    student.page.keyboard.press("ArrowRight")
    expect(cell.locator(".widget-readout")).to_have_text("78")
    expect(figure).not_to_have_attribute("src", before)
    figure.scroll_into_view_if_needed()
    week.picture(student.page, "slider")
    expect(cell.locator("img:visible")).to_have_count(1)
    expect(student.notebook.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)


def answer(week, student):
    open_fetched(student, PS2, PS2)
    student.cell("import numpy as np").locator(".jp-InputPrompt").click()
    for _ in ("set-up", "the folded cell"):
        student.menu("Run", "Run Selected Cell")
    for name, value in (RIGHT | MISTAKEN).items():
        student.type_into(student.cell(f"{name} = ..."), f"{name} = {value}")
        student.run(student.cell(f"{name} = {value}"))
        expect(student.run(student.cell(f'check_form("{name}")'))).to_contain_text("has the right form")
    student.run(student.cell("score_a = ..."))
    expect(student.run(student.cell('check_answer("score_a")'))).to_contain_text("Not answered")
    week.picture(student.page, "answered")

    student.notebook.locator(".jp-RenderedMarkdown", has_text="YOUR ANSWER HERE").first.dblclick()
    student.type_into(student.notebook.locator(".jp-Cell.jp-mod-active"), WRITTEN)
    student.page.keyboard.press("ControlOrMeta+Enter")
    student.save()
    report = student.run(student.cell(f'check_notebook("{PS2}")'))
    expect(report).to_contain_text("Hidden tests are still to come")
    report.scroll_into_view_if_needed()
    week.picture(student.page, "checked")
    said = report.inner_text()
    assert "3 of " in said and "• 4f\n" in said
    assert not any(sign in said for sign in ("• 1a", "• 4e\n", "Repaired", "Failing", "Changed since", "Traceback"))
    student.save()


def validate_and_submit(week, student):
    student.notebook.locator(".validate-button").click()
    dialog = student.page.locator(".jp-Dialog")
    expect(dialog).to_contain_text("Not answered")
    week.picture(student.page, "validated")
    assert '("score_a")' in dialog.inner_text() and '("variances_a")' not in dialog.inner_text()
    student.dismiss()

    student.tab("Assignments")
    listed(student, "fetched", PS2).get_by_role("button", name="Submit").click()
    expect(listed(student, "submitted", PS2)).to_be_visible()
    week.picture(student.page, "submitted")


def mark_in_formgrader(week, instructor):
    instructor.menu("Nbgrader", "Formgrader")
    formgrader = instructor.page.frame_locator("iframe")
    expect(formgrader.locator("#main-table")).to_contain_text(PS2)
    week.picture(instructor.page, "formgrader")
    formgrader.get_by_role("link", name="Manual Grading").click()
    for heading in ("Manual Grading", PS2):
        expect(formgrader.locator(".breadcrumb .active, .page-header").filter(has_text=heading).first).to_be_visible()
        formgrader.locator("#main-table").get_by_role("link", name=PS2).click()
    formgrader.get_by_role("link", name="Submission #1").click()

    notebook = nbformat.read(week.course.source_notebook(PS2), as_version=4)
    grade_id = next(cell.id for cell in notebook.cells if cell.id.startswith("explain-"))
    expect(formgrader.locator("#diagonal_variance-test")).to_have_attribute("placeholder", "1")
    expect(formgrader.locator("body")).to_contain_text("PC3 is nearly constant")
    expect(formgrader.locator("body")).to_contain_text("1 point: gives PC3")
    for box, text, api in ((grade_id, MARK, "grade"), (f"{grade_id}-comment", COMMENT, "comment")):
        with instructor.page.expect_response(re.compile(f"/formgrader/api/{api}/")):
            formgrader.locator(f"#{box}").fill(str(text))
            formgrader.locator(f"#{box}").blur()
    week.picture(instructor.page, "marked")


def read_feedback(week, student):
    student.page.locator("#refresh_assignments_list").click()
    row = listed(student, "submitted", PS2)
    expect(row).to_contain_text("feedback available to fetch")
    row.get_by_role("button", name="Fetch Feedback").click()
    row.get_by_text("view feedback").click()
    wait_for(lambda: list(week.home.glob(f"{PS2}/feedback/*/{PS2}.html")), "the fetched feedback")
    student.page.locator(".jp-DirListing-item", has_text=f"{PS2}.html").dblclick()

    page = student.page.frame_locator(".jp-HTMLViewer iframe")
    expect(page.locator(".score")).to_have_text(f"{1 + 2 + MARK} of 30 points")
    week.picture(student.page, "feedback")
    expect(page.locator("article", has_text="1c.").first).to_contain_text("One element has the wrong sign")
    written = page.locator("article", has_text="PC3 is nearly constant")
    expect(written).to_contain_text(COMMENT)
    expect(written.locator(".written msqrt")).to_be_visible()
    page.locator("nav a", has_text="4e.").click()
    expect(written).to_be_in_viewport()
    week.picture(student.page, "comment")
    assert "1 point: gives PC3" not in page.locator("body").inner_text()
