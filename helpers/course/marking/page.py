"""The marking page as one file, with its styles and scripts inside."""

import base64
import hashlib
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from helpers.course import pages
from helpers.course.marking.answer_queue import AnswerQueue
from helpers.course.marking.views import View

PARTS = Path(__file__).with_name("templates")
TEMPLATES = Environment(
    loader=FileSystemLoader([PARTS, Path(pages.__file__).with_name("templates")]),
    autoescape=True,
    undefined=StrictUndefined,
)


def served_page(queue: AnswerQueue) -> str:
    scripts = ("outbox.js", "rubric.js", "review.js")
    return _page(queue, queue.who, scripts, {"assignment": queue.assignment}, is_served=True)


def shared_page(queue: AnswerQueue, marker: str, data: View) -> str:
    return _page(queue, marker, ("assistant.js",), data, is_served=False)


def _page(queue: AnswerQueue, marker: str, own_scripts: tuple[str, ...], data: View, is_served: bool) -> str:
    names = ("common.js", *own_scripts, "screen.js", "marking.js")
    script = "\n".join((PARTS / name).read_text(encoding="utf-8") for name in names)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return TEMPLATES.get_template("marking.html").render(
        title=queue.problem_set.title,
        marker=marker,
        is_served=is_served,
        data=data,
        script=script,
        script_hash=script_hash,
    )
