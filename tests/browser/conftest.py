import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from selenium import webdriver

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


@pytest.fixture
def new_firefox(tmp_path):
    """Starts Firefox, driven by Selenium. Calls with the same `profile` share their storage, once the first has quit.

    Downloads go to `tmp_path`.
    """
    firefox, geckodriver = shutil.which("firefox-esr") or shutil.which("firefox"), shutil.which("geckodriver")
    if not (firefox and geckodriver):
        pytest.fail("The browser tests need `firefox` and `geckodriver` on PATH.")
    drivers = []

    def new_firefox(profile="firefox"):
        (folder := tmp_path / profile).mkdir(exist_ok=True)
        options = webdriver.FirefoxOptions()
        options.binary_location = firefox
        for argument in ("--headless", "--profile", str(folder)):
            options.add_argument(argument)
        offline = {"network.dns.disabled": True, "network.proxy.type": 0}
        downloads = {"browser.download.folderList": 2, "browser.download.dir": str(tmp_path)}
        # The driver turns this off, and all local files would then share one storage, as they do for no user.
        as_for_users = {"security.fileuri.strict_origin_policy": True}
        for name, value in (offline | downloads | as_for_users).items():
            options.set_preference(name, value)
        # Given the driver's path, Selenium downloads nothing.
        drivers.append(webdriver.Firefox(options, webdriver.FirefoxService(geckodriver)))
        drivers[-1].set_window_size(1400, 1000)
        return drivers[-1]

    yield new_firefox
    for driver in drivers:
        if driver.service.process.poll() is None:
            driver.quit()
