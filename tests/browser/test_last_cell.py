"""A student's last steps, in JupyterLab."""

import pytest
from playwright.sync_api import expect

from helpers.course.assignment import simulate
from helpers.course.folder import Course
from tests.browser.lab import Lab, account, jupyterlab
from tests.pages.small_course import write
from tests.student.unit_two import CHECKOUT, PS2

pytestmark = pytest.mark.browser


def test_the_last_cell_works_in_a_new_kernel_and_saving_clears_what_it_says_is_unsaved(new_page, tmp_path):
    write(simulate.answered(Course(CHECKOUT), PS2), tmp_path / "work" / "mine.ipynb")
    with jupyterlab(tmp_path / "work", account(tmp_path / "home")) as url:
        lab = Lab(new_page(), url)
        lab.page.locator(".jp-DirListing-item", has_text="mine.ipynb").dblclick()
        expect(lab.page.locator(".jp-Notebook")).to_be_visible()
        lab.wait_for_kernel()

        def last_cell():
            said = lab.run(lab.cell("check_notebook("))
            expect(said).to_contain_text("Hidden tests are still to come")
            said.scroll_into_view_if_needed()
            return said.inner_text()

        expect(lab.run(lab.cell('("gene_components")'))).to_contain_text("Run All Above Selected Cell")
        answer = lab.cell("gene_components =")
        lab.type_into(answer, "gene_components = 500")
        lab.run(answer)
        assert "The answer to 4c: Save the notebook" in last_cell()

        lab.type_into(answer, "import absent_package\ngene_components = 11")
        lab.save()
        said = last_cell()
        assert "Ready to hand in: mine.ipynb" in said and "`absent_package`" in said and "4f: “This is a sim" in said
