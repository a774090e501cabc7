"""Find the slides that had to be shrunk or split, by opening them in a browser with no window."""

import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from bs4 import BeautifulSoup

from helpers.course.errors import CourseError

BROWSERS = (
    "chromium",
    "chromium-browser",
    "google-chrome",
    "microsoft-edge",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
    r"C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe",
)
OFFLINE = ("--no-first-run", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND")
SECONDS_A_DECK = 120


def fit_remarks(decks: Mapping[str, Path]) -> list[str]:
    """Return a line for each slide that had to be shrunk or split. `decks` maps lectures' names to their slides."""
    try:
        return [f"{name}: {remark}" for name, deck in decks.items() for remark in misfits(_laid_out(deck))]
    except CourseError as error:
        return [f"The slides were not checked for fit: {error}."]


def misfits(html: str) -> list[str]:
    """Describe the slides that static/fit.js has marked in this page."""
    remarks = []
    for number, slide in enumerate(BeautifulSoup(html, "html.parser").select(".slides > section"), start=1):
        if (fit := slide.get("data-fit")) in ("shrunk", "split"):
            heading = slide.select("h1, h2")[0].text
            remarks.append(f"slide {number}, “{heading}”, had to be {fit}.")
    return remarks


def _laid_out(deck: Path) -> str:
    """Open the slides in a headless browser, and return their HTML after its scripts have run."""
    browser = next(filter(None, map(shutil.which, BROWSERS)), None)
    if browser is None:
        raise CourseError("that needs Chrome, Chromium or Edge")
    as_root = ["--no-sandbox"] if os.name == "posix" and os.geteuid() == 0 else []  # Chrome does not start otherwise.
    with TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = ["--headless", "--disable-gpu", f"--user-data-dir={profile}", "--virtual-time-budget=5000"]
        command = [browser, *options, *OFFLINE, *as_root, "--dump-dom", deck.resolve().as_uri()]
        try:
            html = subprocess.run(command, capture_output=True, timeout=SECONDS_A_DECK, check=False).stdout
        except subprocess.TimeoutExpired:
            html = b""
    if b"data-fitted" not in html:
        raise CourseError(f"{browser} did not open {deck}")
    return html.decode()
