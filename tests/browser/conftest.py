import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.lab import PATIENCE_SECONDS

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.fail("The browser tests need `chromium` on PATH.")
    expect.set_options(timeout=PATIENCE_SECONDS * 1000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def new_page(browser, tmp_path):
    """Each page is someone else's browser. Its last state is kept as a picture, to explain a failure."""
    pages = []

    def new_page():
        pages.append(browser.new_page(viewport={"width": 1400, "height": 1000}))
        pages[-1].set_default_timeout(PATIENCE_SECONDS * 1000)
        return pages[-1]

    yield new_page
    for number, page in enumerate(pages):
        page.screenshot(path=tmp_path / f"last-{number}.png")
        page.close()
