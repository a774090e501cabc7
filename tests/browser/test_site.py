"""The site in a browser with no network: our lectures, and an instructor's own."""

import re
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.site.own_lecture import build, lecture, unruly_lecture
from tests.units.sitting import COURSE

pytestmark = pytest.mark.browser

SLIDE_FAULTS = Path(__file__).with_name("slide_faults.js").read_text(encoding="utf-8")
SMALLEST_TYPE = 18
LECTURES = sorted(COURSE.release.glob("lectures/*.ipynb"))
OWN = "lecture-week-10-extras"


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    """Drawing every frame takes minutes, so each slider has one. It takes as much room on the slide."""
    root = tmp_path_factory.mktemp("ours")
    for path in LECTURES:
        cells = nbformat.read(path, as_version=4).cells
        for cell in cells:
            if cell.cell_type == "code" and "slider(" in cell.source:
                [still] = [output for output in cell.outputs if "image/png" in output.get("data", {})]
                still.metadata.slider = {"label": "value", "start": 0, "frames": [["1", still.data["image/png"]]]}
        lecture(root, path.stem, *cells)
    return build(root, "--still")


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    root = tmp_path_factory.mktemp("own")
    unruly_lecture(root)
    return build(root)


@pytest.fixture(scope="module")
def shared_page(browser):
    return browser.new_context(offline=True).new_page()


@pytest.fixture
def page(shared_page):
    troubles = []
    listeners = {
        "pageerror": lambda error: troubles.append(error),
        "request": lambda request: request.url.startswith(("file:", "data:")) or troubles.append(request.url),
    }
    for event, listener in listeners.items():
        shared_page.on(event, listener)
    shared_page.set_viewport_size({"width": 1280, "height": 720})
    yield shared_page
    for event, listener in listeners.items():
        shared_page.remove_listener(event, listener)
    assert troubles == []


def present(page, path, section=""):
    page.goto("about:blank")
    page.goto(f"{path.as_uri()}#/{section}")
    page.wait_for_selector(".reveal.ready")


def faults_at_both_sizes(page):
    faults = page.evaluate(SLIDE_FAULTS, SMALLEST_TYPE)
    page.set_viewport_size({"width": 1920, "height": 1080})
    page.wait_for_function("Reveal.getScale() === 1.5")
    return faults + page.evaluate(SLIDE_FAULTS, SMALLEST_TYPE)


@pytest.mark.parametrize("number", range(1, len(LECTURES) + 1))
def test_every_slide_fits_and_the_reading_page_fits_a_phone(page, ours, number):
    present(page, ours / f"lecture-{number}-slides.html")
    assert page.evaluate("Reveal.getTotalSlides()") > 25
    assert faults_at_both_sizes(page) == []
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((ours / f"lecture-{number}.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_what_is_too_long_for_a_slide_is_carried_over_whole(page, own):
    present(page, own / f"{OWN}-slides.html")
    assert faults_at_both_sizes(page) == []
    counts = [page.locator(f".items > {part}").count() for part in (".prose li", ".prose tbody tr", ".output .line")]
    assert counts == [30, 40, 50]


def test_a_slider_moves_on_its_slide_from_the_keyboard(page, own):
    present(page, own / f"{OWN}-slides.html", "a-slider")
    picture, readout = page.locator(".present img"), page.locator(".present output")
    first = picture.get_attribute("src")
    page.keyboard.press("ArrowUp")
    expect(readout).to_have_text("3")
    expect(picture).to_have_attribute("alt", re.compile("power 3.*A peak"))
    assert picture.get_attribute("src") != first and picture.evaluate("image => image.decode().then(() => true)")
    page.keyboard.press("c")
    expect(page.locator(".present .listing")).to_contain_text("plt.plot", use_inner_text=True)
    page.keyboard.press("End")
    expect(page.locator(".present .answer")).to_have_text("The scale.")
    expect(picture).to_be_visible()


def test_a_slider_moves_on_the_reading_page_and_paper_shows_the_answers(page, own):
    page.goto((own / f"{OWN}.html").as_uri())
    first = page.locator("img").get_attribute("src")
    page.get_by_role("slider", name="power").press("ArrowLeft")
    expect(page.locator("output")).to_have_text("1")
    assert page.locator("img").get_attribute("src") != first
    expect(page.get_by_text("The scale.")).to_be_hidden()
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    expect(page.get_by_text("The scale.")).to_be_visible()
