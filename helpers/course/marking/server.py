"""Serves the marking page on the loopback address, and only to requests that have its token."""

import asyncio
import json
import secrets
import socket
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.web import Application, RequestHandler

from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.folder import STATE
from helpers.course.gradebook.manual.mark_sheet import Conflict
from helpers.course.marking.api import MarkingApi
from helpers.course.marking.views import page

LOOPBACK = "127.0.0.1"
LARGEST_REQUEST = 20_000_000
NO_TOKEN = "This address has no valid token. Open the one that `course mark` printed."


class Handler(RequestHandler):
    def initialize(self, api: MarkingApi, token: str, writer: ThreadPoolExecutor) -> None:
        self.api, self.token, self.writer = api, token, writer

    def set_default_headers(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.set_header("X-Content-Type-Options", "nosniff")
        self.set_header("X-Frame-Options", "DENY")

    def prepare(self) -> None:
        # No cookie: another site's page could make the browser send one.
        given = self.request.headers.get("X-Token") or self.get_query_argument("token", "")
        if not secrets.compare_digest(given.encode(errors="replace"), self.token.encode()):
            self.fail(403, NO_TOKEN)

    def fail(self, status: int, message: str) -> None:
        self.set_status(status)
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.finish(message)

    def get(self, _: str) -> None:
        self.finish(page(self.api.queue, self.api.queue.who, {"assignment": self.api.assignment}, is_served=True))

    async def post(self, name: str) -> None:
        if name not in MarkingApi.REQUESTS:
            return self.fail(404, "There is no such request.")
        try:
            data = json.loads(self.request.body)
        except (ValueError, RecursionError):
            return self.fail(400, "The request is not JSON.")
        thread = None if name in MarkingApi.READ_ONLY else self.writer
        try:
            self.finish(await asyncio.get_running_loop().run_in_executor(thread, getattr(self.api, name), data))
        except (CourseError, OSError) as error:
            self.fail(409 if isinstance(error, Conflict) else 400, str(error))


async def serve(api: MarkingApi, port: int | None, announce: Callable[[str], None]) -> None:
    """Serve the page until the task is cancelled. `announce` is called with its address."""
    sockets, token = _listen(api.course.root / STATE / f"marking-{api.assignment}.json", port)
    with ThreadPoolExecutor(max_workers=1) as writer:
        shared = {"api": api, "token": token, "writer": writer}
        application = Application([(r"/(\w*)", Handler, shared)], log_function=lambda _: None)
        server = HTTPServer(application, max_body_size=LARGEST_REQUEST)
        server.add_sockets(sockets)
        announce(f"http://{LOOPBACK}:{sockets[0].getsockname()[1]}/?token={token}")
        try:
            await asyncio.Event().wait()
        finally:
            server.stop()


def _listen(kept: Path, port: int | None) -> tuple[list[socket.socket], str]:
    """Open the last run's port if it is free, so that a page that was left open can still save its changes."""
    try:
        last: dict[str, Any] = json.loads(kept.read_bytes())
        if port in (None, last["port"]):
            return bind_sockets(last["port"], LOOPBACK), last["token"]
    except (OSError, ValueError, KeyError, TypeError):
        pass
    try:
        sockets, token = bind_sockets(port or 0, LOOPBACK), secrets.token_urlsafe(24)
    except OSError as error:
        raise CourseError(
            f"Port {port} cannot be used: {error.strerror}. Name another, or leave --port out."
        ) from error
    write_whole(kept, json.dumps({"port": sockets[0].getsockname()[1], "token": token}), mode=0o600)
    return sockets, token
