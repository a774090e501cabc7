"""A new learner in JupyterLab: a concept, a plot and some code, a restart, and then the review."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from helpers.course.shipped import template
from tests.browser.lab import Lab, account, jupyterlab
from tests.browser.test_own_numbers import opened

pytestmark = pytest.mark.browser


def answer(lab, name, value):
    """Fill in the dots, or replace the last answer, and run the cell."""
    cell = lab.cell(f'mark("{name}")')
    code = "\n".join(cell.locator(".cm-line").all_text_contents())
    lab.type_into(cell, re.sub(rf"(?m)^({name} =|    return) .*", rf"\1 {value}", code))
    return lab.run(cell)


def letter_of(cell, text):
    return repr(cell.locator("li", has_text=text).inner_text()[0])


def test_practice_a_restart_and_the_review(tmp_path, new_page):
    home = tmp_path / "home"
    shutil.copytree(template() / "release/practice", home / "practice")
    with jupyterlab(home, account(tmp_path / "account")) as url:
        lab = Lab(new_page(), url)
        opened(lab, url, "practice/02-pca-by-hand.ipynb")
        lab.menu("Run", "Run All Cells")
        expect(lab.cell('mark("first_loading_vector")')).to_contain_text("not answered yet")
        wrong = letter_of(lab.cell('new_question("concept_counting_loadings")'), "50 loadings and 4")
        expect(answer(lab, "concept_counting_loadings", wrong)).to_contain_text("You have swapped the names")
        lab.page.screenshot(path=tmp_path / "concept.png")
        expect(answer(lab, "projection", "x * direction")).to_contain_text("Example:")
        lab.page.screenshot(path=tmp_path / "code.png")
        expect(answer(lab, "projection", "direction * (x @ direction) / np.sum(direction**2)")).to_contain_text("✓")

        plot = lab.cell('new_question("four_lines")')
        alt, is_second = plot.locator("img").get_attribute("alt"), plot.locator("strong").inner_text() == "PC2"
        angle = (int(re.search(r"lies at (\d+)", alt)[1]) + 90 * is_second) % 180
        lab.save()
        lab.menu("Kernel", "Restart Kernel…")
        lab.dismiss()
        lab.wait_for_kernel()
        verdict = answer(lab, "component_line", repr(re.search(rf"\b([a-d]) at {angle}°", alt)[1]))
        expect(verdict).to_contain_text("Python has restarted")
        expect(verdict).to_contain_text("✓")
        lab.run(plot)
        expect(plot.locator("img")).to_have_attribute("alt", alt)
        lab.page.screenshot(path=tmp_path / "plot.png")
        lab.save()

        opened(lab, url, "practice/review.ipynb")
        question = lab.cell("import review")
        expect(lab.run(question)).to_contain_text("You got this kind wrong last time")
        expect(answer(lab, "answer", letter_of(question, "4 loadings and 50"))).to_contain_text("✓")
        lab.page.screenshot(path=tmp_path / "review.png")
        expect(lab.run(question)).to_contain_text("Kinds to put right in these units: 0")
