"""The site in a browser with no network: our lectures, and an instructor's own."""

import re
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_output
from playwright.sync_api import expect
from selenium.webdriver.support.wait import WebDriverWait

from helpers.course import cli
from helpers.course.site.fit import misfits
from tests.site.own_lecture import build, lecture, unruly_lecture
from tests.site.shipped import NOTEBOOKS, UNITS, released

pytestmark = pytest.mark.browser

SLIDE_FAULTS = Path(__file__).with_name("slide_faults.js").read_text(encoding="utf-8")
SMALLEST_TYPE = 17
MOST_SLIDES = 32
OWN = "lecture-week-10-extras"


@pytest.fixture(scope="module")
def ours(tmp_path_factory):
    """Drawing every frame takes minutes, so each slider has one. It takes as much room on the slide."""
    root = tmp_path_factory.mktemp("ours")
    for name in NOTEBOOKS:
        cells = released(name).cells
        for cell in cells:
            if cell.cell_type == "code" and "slider(" in cell.source:
                [still] = [output for output in cell.outputs if "image/png" in output.get("data", {})]
                still.metadata.slider = {"label": "value", "start": 0, "frames": [["1", still.data["image/png"]]]}
        lecture(root, name.removesuffix(".ipynb"), *cells)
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
    shared_page.set_viewport_size({"width": 1024, "height": 768})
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
    page.wait_for_function("Reveal.getScale() === 1.35")
    return faults + page.evaluate(SLIDE_FAULTS, SMALLEST_TYPE)


def printed_pages(page):
    return len(re.findall(rb"/Type /Page\b", page.pdf(format="A4", prefer_css_page_size=True)))


@pytest.mark.parametrize("number", range(1, len(UNITS) + 1))
def test_the_core_is_short_and_fits_as_written_and_the_reading_page_fits_a_phone(page, ours, number):
    present(page, ours / f"lecture-{number}-slides.html")
    assert misfits(page.content()) == []
    assert 10 < page.evaluate("Reveal.getTotalSlides()") <= MOST_SLIDES
    assert faults_at_both_sizes(page) == []
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((ours / f"lecture-{number}.html").as_uri())
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_slides_fit_in_firefox_and_its_maths_is_set(new_firefox, ours):
    firefox, faults = new_firefox(), {}
    firefox.set_window_size(1024, 900)
    for number in range(1, len(UNITS) + 1):
        firefox.get((ours / f"lecture-{number}-slides.html").as_uri())
        WebDriverWait(firefox, 60).until(lambda _: firefox.execute_script("return Reveal.isReady()"))
        faults[number] = misfits(firefox.page_source) + firefox.execute_script(
            f"return eval(arguments[0])({SMALLEST_TYPE})", SLIDE_FAULTS
        )
    assert {number: found for number, found in faults.items() if found} == {}
    firefox.get((ours / "lecture-2.html").as_uri())
    above, below = firefox.execute_script(
        "return [...document.querySelector('mfrac').children].map((part) => part.getBoundingClientRect().toJSON())"
    )
    assert above["top"] < above["bottom"] <= below["top"] < below["bottom"]


def test_the_formula_sheet_prints_on_two_pages(page, ours):
    page.goto((ours / "lecture-formulas.html").as_uri())
    assert printed_pages(page) == 2


def test_the_command_names_each_slide_that_it_shrinks_or_splits(tmp_path, capsys):
    wide = "$$" + " ".join(f"a_{{{n}}}" for n in range(50)) + "$$"
    lecture(tmp_path, "01-a", "# A", f"## Wide\n\n{wide}", "## Long\n\n" + "- A point.\n" * 20, "## Fine\n\nYes.")
    assert cli.run(["site", "--still"], tmp_path) == 0
    assert capsys.readouterr().out.splitlines()[:-1] == [
        "01-a.ipynb: slide 2, “Wide”, had to be shrunk.",
        "01-a.ipynb: slide 3, “Long”, had to be split.",
    ]


def test_each_slide_prints_on_one_page(page, own):
    present(page, own / f"{OWN}-slides.html")
    assert printed_pages(page) == page.evaluate("Reveal.getTotalSlides()")


def test_the_speakers_window_moves_the_slider_and_unfolds_the_code_on_the_projector(page, own):
    present(page, own / f"{OWN}-slides.html", "a-slider")
    page.keyboard.press("ArrowDown")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    preview = opened.value.frame_locator("#current-slide iframe")
    expect(preview.locator(".present output")).to_have_text("1")
    preview.locator(".present input").fill("2")
    expect(page.locator(".present output")).to_have_text("3")
    preview.locator(".present input").press("Escape")
    opened.value.locator("#speaker-controls").click()
    opened.value.keyboard.press("c")
    expect(page.locator(".present .listing")).to_be_visible()
    opened.value.close()
    assert page.locator("output").all_text_contents() == ["3", "3"]  # The next slide repeats it.


def test_a_phone_enlarges_a_figure_and_follows_the_dark_theme(page, own):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto((own / f"{OWN}.html").as_uri())
    page.get_by_role("button", name="Enlarge").click()
    picture = page.locator("img")
    assert picture.bounding_box()["width"] == int(picture.get_attribute("width")) > 360
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(21, 26, 33)")
    page.emulate_media(color_scheme="light")


def test_a_wide_table_is_printed_whole(page, tmp_path):
    table = "<table><tr>" + "<td>123456.789</td>" * 14 + "</tr></table>"
    lecture(tmp_path, "01-a", new_code_cell("table", outputs=[new_output("display_data", {"text/html": table})]))
    page.goto((build(tmp_path, "--still") / "lecture-1.html").as_uri())
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    last = page.locator("td").last.bounding_box()
    page.emulate_media(media="screen")
    assert last["x"] + last["width"] <= 178 / 25.4 * 96  # A4, less its margins.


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
    page.keyboard.press("ArrowRight")
    expect(page.locator(".present .answer")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(page.locator(".present .answer")).to_be_visible()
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
