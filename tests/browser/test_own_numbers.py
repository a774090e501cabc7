"""A new student in JupyterLab: practice first, then a problem set with their own numbers."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from helpers.course import cli
from helpers.course.assignment.simulate import key_of
from helpers.course.folder import Course
from helpers.course.gradebook.status import outcomes
from helpers.course.shipped import template
from tests.browser.lab import Lab, account, jupyterlab
from tests.course.test_release import NOTEBOOK, PS2, add_seed, edit

pytestmark = pytest.mark.browser


def opened(lab, url, path):
    lab.page.goto(url.replace("/lab?", f"/lab/tree/{path}?"))
    expect(lab.page.locator("#jupyterlab-splash")).to_have_count(0)
    expect(lab.page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current")).to_contain_text(path.split("/")[1])
    lab.wait_for_kernel()


def practise(lab, pictures):
    lab.menu("Run", "Run All Cells")
    expect(lab.cell("gene_components =")).to_contain_text("not answered yet")
    question = lab.cell('new_question("more_genes')
    samples = int(re.search(r"(\d+) (\w+ )?samples", question.locator(".jp-OutputArea").inner_text())[1])
    answer = lab.cell("gene_components =")
    lab.type_into(answer, f'gene_components = {samples}\nmark("gene_components")')
    expect(lab.run(answer)).to_contain_text("One too many")
    answer.locator("summary").first.click()
    expect(answer.get_by_text(f"The {samples} centred rows")).to_be_visible()
    lab.page.screenshot(path=pictures / "practice.png")
    lab.type_into(answer, f'gene_components = {samples - 1}\nmark("gene_components")')
    expect(lab.run(answer)).to_contain_text("✓")
    lab.cell('new_question("moss').scroll_into_view_if_needed()
    lab.page.screenshot(path=pictures / "drawn.png")


def work(lab, course, pictures):
    lab.menu("Run", "Run All Cells")
    expect(lab.cell("check_notebook(")).to_contain_text("No id")
    lab.type_into(lab.cell('student_id = ""'), 'student_id = " S 1234"')
    lab.menu("Run", "Run All Cells")
    key = key_of(course, PS2, "s1234")
    expect(lab.notebook).to_contain_text(f"{key.answer('gene_components') + 1} ")
    expect(lab.notebook.get_by_text("Type your id between")).to_have_count(1)  # Only the request itself is left.
    lab.cell("student_id =").scroll_into_view_if_needed()
    lab.page.screenshot(path=pictures / "id.png")
    lab.type_into(lab.cell("variances_a = ..."), f"variances_a = {key.answer('variances_a')}")
    lab.run(answer := lab.cell("variances_a = ["))
    expect(lab.run(lab.cell('check_form("variances_a")'))).to_contain_text("practice/02-pca-by-hand.ipynb")
    answer.scroll_into_view_if_needed()
    lab.page.screenshot(path=pictures / "own-numbers.png")
    lab.save()


def test_practice_and_own_numbers(tmp_path, new_page):
    root = tmp_path / "class"
    shutil.copytree(template() / "source" / PS2, root / "source" / PS2)
    shutil.copy(template() / "nbgrader_config.py", root)
    edit(root / "nbgrader_config.py", 'numbers = "standard"', 'numbers = "student"')
    add_seed(root)
    assert cli.run(["release"], root) == 0
    course, home = Course(root), shutil.copytree(root / "release", tmp_path / "home")
    with jupyterlab(home, account(tmp_path / "account")) as url:
        lab = Lab(new_page(), url)
        opened(lab, url, "practice/02-pca-by-hand.ipynb")
        practise(lab, tmp_path)
        lab.save()
        opened(lab, url, NOTEBOOK)
        work(lab, course, tmp_path)
    shutil.copytree(home / PS2, course.submitted / "ann" / PS2)
    assert cli.run(["grade", "--jobs", "1"], root) == 0
    [outcome] = outcomes(course, PS2)
    assert (outcome.status, outcome.score, outcome.typed_id) == ("graded", 2, "s1234")
