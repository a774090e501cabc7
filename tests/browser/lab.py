"""JupyterLab on loopback with settings of its own, and the few gestures that the tests make in it."""

import json
import os
import re
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import expect

PATIENCE_SECONDS = 240
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    # Otherwise only the cells in view exist on the page.
    "notebook-extension/tracker": {"windowingMode": "none"},
}


def account(home):
    """The environment of someone whose Jupyter files all lie under `home`."""
    folders = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    for folder in folders.values():
        (home / folder).mkdir(parents=True)
    for name, values in SETTINGS.items():
        path = home / "settings" / "@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(values))
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("JUPYTER", "NBGRADER"))}
    environment["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), environment["PATH"]])
    return environment | {name: str(home / folder) for name, folder in folders.items()}


def wait_for(condition, what, seconds=PATIENCE_SECONDS):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.2)
    return value


def lab_options(token):
    return [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        f"--IdentityProvider.token={token}",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]


def address(environment, process):
    """Where the server listens, once its log says so."""
    log = Path(environment["JUPYTER_RUNTIME_DIR"]).parent / "server.log"

    def announced():
        assert process.poll() is None, log.read_text()
        return re.search(r"http://127\.0\.0\.1:[1-9]\d*", log.read_text())

    return wait_for(announced, "JupyterLab to start")[0]


@contextmanager
def jupyterlab(folder, environment):
    """Yields the address to open."""
    token = secrets.token_hex(16)
    with (Path(environment["JUPYTER_RUNTIME_DIR"]).parent / "server.log").open("w") as log:
        command = [sys.executable, "-m", "jupyterlab", *lab_options(token)]
        server = subprocess.Popen(
            command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    try:
        yield f"{address(environment, server)}/lab?token={token}"
    finally:
        server.terminate()
        try:
            server.wait(60)
        finally:
            server.kill()


class Lab:
    def __init__(self, page, url):
        self.page = page
        page.goto(url)
        expect(page.locator(".jp-Launcher")).to_be_visible()
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)

    def menu(self, title, item):
        self.page.locator(".lm-MenuBar-item", has_text=title).click()
        self.page.locator(".lm-Menu-itemLabel").get_by_text(item, exact=True).click()

    def tab(self, title):
        self.page.locator("#jp-main-dock-panel .lm-TabBar-tab", has_text=title).click()

    @property
    def notebook(self):
        """The one in front. Those behind it are still on the page."""
        name = self.page.locator("#jp-main-dock-panel .lm-TabBar-tab.lm-mod-current").get_attribute("data-id")
        return self.page.locator(f"[id='{name}']")

    def cell(self, text):
        return self.notebook.locator(".jp-Cell").filter(has=self.page.locator(".cm-content", has_text=text)).first

    def wait_for_kernel(self):
        """A cell that is run before this is silently dropped."""
        expect(self.notebook.locator(".jp-Toolbar-kernelName")).to_contain_text("Python 3")
        expect(self.page.locator("#jp-main-statusbar")).to_contain_text("| Idle")

    def type_into(self, cell, text):
        """Replace what the cell holds."""
        cell.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def run(self, cell):
        cell.locator(".jp-InputPrompt").click()
        self.page.keyboard.press("ControlOrMeta+Enter")
        expect(cell.locator(".jp-InputPrompt")).to_have_text(re.compile(r"\[\d+\]"))
        return cell.locator(".jp-OutputArea")

    def save(self):
        def is_saving(response):
            return response.request.method == "PUT" and "/api/contents/" in response.url

        with self.page.expect_response(is_saving):
            self.page.keyboard.press("ControlOrMeta+s")

    def dismiss(self):
        self.page.locator(".jp-Dialog-button").last.click()
        expect(self.page.locator(".jp-Dialog")).to_have_count(0)
