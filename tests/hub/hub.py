"""Throw-away Unix accounts, a JupyterHub on loopback, and someone who is logged in to it."""

import json
import os
import pwd
import secrets
import socket
import subprocess
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
import requests
import websocket

from tests.browser.lab import PATIENCE_SECONDS, wait_for


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


@dataclass(frozen=True)
class Account:
    name: str
    home: Path
    password: str

    def run(self, *command, path=os.defpath, cwd=None):
        entry, environment = pwd.getpwnam(self.name), {"HOME": str(self.home), "USER": self.name, "PATH": path}
        environment["PCA_COURSE_SIMULATED_WORK"] = "1"
        return run(
            *command, user=entry.pw_uid, group=entry.pw_gid, extra_groups=[], env=environment, cwd=cwd or self.home
        )


@contextmanager
def account(role, homes):
    name = f"pca{secrets.token_hex(3)}{role}"
    made = Account(name, homes / name, secrets.token_hex(16))
    run("useradd", "--user-group", "--create-home", "--home-dir", made.home, "--shell", "/usr/sbin/nologin", name)
    try:
        run("chpasswd", input=f"{name}:{made.password}")
        yield made
    finally:
        # The account is new, so whatever runs under it was started by this test.
        for process in psutil.process_iter(["username"]):
            if process.info["username"] == name:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        run("userdel", "--force", name)


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def browser():
    session = requests.Session()
    session.trust_env = False
    return session


@contextmanager
def jupyterhub(programs, proxy, folder, settings, accounts):
    """Yields its address. Logins go through PAM and servers start as their owners, as by default."""
    public, private, proxy_api = (f"http://127.0.0.1:{port}" for port in free_ports(3))
    (folder / "jupyterhub_config.py").write_text(
        f"{settings}\n"
        f"c.JupyterHub.bind_url, c.JupyterHub.hub_bind_url = {public!r}, {private!r}\n"
        f"c.ConfigurableHTTPProxy.api_url, c.ConfigurableHTTPProxy.command = {proxy_api!r}, [{str(proxy)!r}]\n"
        f"c.Authenticator.allowed_users = { {each.name for each in accounts}!r}\n"
        f"c.Spawner.ip, c.Spawner.http_timeout = '127.0.0.1', {PATIENCE_SECONDS}\n"
        "c.Spawner.args = ['--LabApp.extension_manager=readonly']\n"
    )
    with (folder / "hub.log").open("w") as log:
        hub = subprocess.Popen([programs / "jupyterhub"], cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    try:
        wait_for(lambda: hub.poll() is not None or "is now running" in (folder / "hub.log").read_text(), "the hub")
        assert hub.poll() is None
        yield public
    finally:
        started = psutil.Process(hub.pid).children(recursive=True) if hub.poll() is None else []
        hub.kill()
        hub.wait()
        for process in started:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        print((folder / "hub.log").read_text()[-20_000:])


class Visitor:
    """Asks of their own server what JupyterLab's panels ask."""

    def __init__(self, hub, account):
        self.session, self.account, self.url = browser(), account, f"{hub}/user/{account.name}"
        self.session.get(f"{hub}/hub/login")
        login = {"username": account.name, "password": account.password, "_xsrf": self.session.cookies["_xsrf"]}
        self.session.post(f"{hub}/hub/login", data=login).raise_for_status()

    def wait_for_server(self):
        wait_for(lambda: self.session.get(f"{self.url}/lab").url == f"{self.url}/lab", "a server to start")

    def ask(self, method, path, **body):
        token = self.session.cookies.get("_xsrf", path=f"/user/{self.account.name}/")
        answer = self.session.request(method, f"{self.url}/{path}", json=body or None, headers={"X-XSRFToken": token})
        answer.raise_for_status()
        return answer.json() if answer.content else None

    def execute(self, code):
        """What this code prints in a kernel of their server."""
        kernel, number = self.ask("POST", "api/kernels", name="python3")["id"], secrets.token_hex(8)
        address = f"{self.url}/api/kernels/{kernel}/channels"
        cookie = requests.cookies.get_cookie_header(self.session.cookies, requests.Request("GET", address))
        header = {"msg_id": number, "msg_type": "execute_request", "session": number, "version": "5.3"}
        request = {"header": header, "parent_header": {}, "metadata": {}, "content": {"code": code, "silent": False}}
        options = {"cookie": cookie, "timeout": PATIENCE_SECONDS, "http_no_proxy": ["127.0.0.1"]}
        with closing(websocket.create_connection(address.replace("http", "ws", 1), **options)) as channel:
            channel.send(json.dumps(request | {"channel": "shell"}))
            printed = ""
            while True:
                message = json.loads(channel.recv())
                if message["parent_header"].get("msg_id") == number:
                    assert message["msg_type"] != "error", message["content"]
                    printed += message["content"].get("text", "")
                    if message["content"].get("execution_state") == "idle":
                        return printed
