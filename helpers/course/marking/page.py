"""Builds the marking page as one file, with its styles and scripts inside."""

import base64
import hashlib
from pathlib import Path

from helpers.course.marking.answer_queue import AnswerQueue
from helpers.course.marking.views import View
from helpers.course.pages.render import render

PARTS = Path(__file__).with_name("templates")


def served_page(queue: AnswerQueue) -> str:
    scripts = ("outbox.js", "rubric.js", "review.js")
    return _page(queue, queue.who, scripts, {"assignment": queue.assignment}, is_served=True)


def shared_page(queue: AnswerQueue, marker: str, data: View) -> str:
    return _page(queue, marker, ("assistant.js",), data, is_served=False)


def _page(queue: AnswerQueue, marker: str, own_scripts: tuple[str, ...], data: View, is_served: bool) -> str:
    names = ("common.js", *own_scripts, "screen.js", "marking.js")
    script = "\n".join((PARTS / name).read_text(encoding="utf-8") for name in names)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return render(
        "marking.html",
        title=queue.problem_set.title,
        marker=marker,
        is_served=is_served,
        data=data,
        script=script,
        script_hash=script_hash,
    )
