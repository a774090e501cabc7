"""A lecture that was run and saved, opened on another day."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from helpers.plots.display import ASLEEP
from tests.browser.lab import Lab, account, jupyterlab

pytestmark = pytest.mark.browser

SLIDER = """import matplotlib.pyplot as plt
from helpers.plots import slider
slider(lambda n: plt.plot([1, n, 1]), "height", [1, 2, 3], alt="A peak.")"""
WHAT_SHOWS = "place => [getComputedStyle(place).fontSize, getComputedStyle(place, '::after').content]"


def test_its_slider_leaves_a_figure_and_no_error(new_page, tmp_path):
    (folder := tmp_path / "work").mkdir()
    kernel = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(new_notebook(cells=[new_code_cell(SLIDER)], metadata={"kernelspec": kernel}), folder / "a.ipynb")

    def open_lecture(url):
        lab = Lab(new_page(), f"{url}&reset")
        lab.page.locator(".jp-DirListing-item", has_text="a.ipynb").dblclick()
        expect(lab.page.locator("#jp-main-dock-panel .lm-mod-current")).to_contain_text("a.ipynb")
        lab.wait_for_kernel()
        return lab

    with jupyterlab(folder, account(tmp_path / "home")) as url:
        lab = open_lecture(url)
        expect(lab.run(lab.cell("slider")).locator(".widget-readout")).to_have_text("1")
        lab.save()
        lab.menu("Kernel", "Shut Down Kernel")
        expect(lab.notebook.locator(".jp-Toolbar-kernelName")).to_contain_text("No Kernel")
        lab.page.goto("about:blank")

        cell = open_lecture(url).cell("slider")
        expect(cell.get_by_alt_text("A peak.")).to_be_visible()
        lost = cell.locator(".jp-OutputArea-output").last
        expect(lost).to_contain_text("Error displaying widget")
        assert lost.evaluate(WHAT_SHOWS) == ["0px", f'"{ASLEEP}"']
        cell.page.goto("about:blank")
