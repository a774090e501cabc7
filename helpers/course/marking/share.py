"""Assigns the unmarked answers to assistants, and writes each of them a page that needs no server."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict, replace
from datetime import UTC, datetime
from pathlib import Path

from helpers.course.errors import CourseError
from helpers.course.files import write_whole
from helpers.course.gradebook.manual.shares import Share, save_shares
from helpers.course.marking.answer_queue import AnswerQueue, WrittenAnswer
from helpers.course.marking.merge import FORMAT
from helpers.course.marking.views import View, answer_view, by_similarity, listed_view, page, question_view
from helpers.course.pages.markup import CODE_OR_MATHS
from helpers.course.pages.render import counted

FOLDER = "marking"
NAME = re.compile(r"[^\W_](?:[\w .'’-]{0,58}\w)?")
# The same pattern in JavaScript's spelling, for the preview of comments.
CODE_OR_MATHS_JS = (
    re.sub(r"\(\?P=(\w+)\)", r"\\k<\1>", CODE_OR_MATHS.pattern).replace("(?P<", "(?<").replace(r"\Z", "(?!.)")
)


def share(queue: AnswerQueue, names: list[str], overlap: float = 0.0, redeal: bool = False) -> Iterator[str]:
    """Assign answers, write the pages, and yield a line for each assistant.

    `overlap` is the percentage that two assistants mark. Earlier assignments stay, unless `redeal` is set.
    """
    markers = _markers(queue, names)
    if overlap and len(markers) < 2:
        raise CourseError("An overlap has some answers marked by two assistants, so name at least two.")
    save_shares(queue.course, list(_assign(queue, markers, overlap, redeal)))
    queue.refresh()
    held = [each for key in queue.answers for each in queue.sheet.shares[key].values() if not each.is_withdrawn]
    for marker in markers:
        if theirs := {each.key: each for each in held if each.marker == marker}:
            path = _write(queue, marker, theirs)
            megabytes = max(path.stat().st_size / 1e6, 0.1)
            yield f"{marker}: {counted(len(theirs), 'answer')} in {FOLDER}/{path.name} ({megabytes:.1f} MB)"
        else:
            yield f"{marker}: no file, as no unmarked answer is left to share. --redeal takes back those of others."
    assigned = {each.key for each in held}
    if left := sum(answer.is_open and key not in assigned for key, answer in queue.answers.items()):
        yield f"Left for you, being blank, commented on, set aside or on paper: {counted(left, 'answer')}."
    if any(each.marker in markers for each in held):
        yield f"The files hold the model answers. When marks come back: course mark {queue.assignment} --merge FILE…"


def _markers(queue: AnswerQueue, names: list[str]) -> list[str]:
    """Check the assistants' names, and spell each as it was first typed."""
    known = {marker.casefold(): marker for shares in queue.sheet.shares.values() for marker in shares}
    typed = [name.strip() for listed in names for name in listed.split(",") if name.strip()]
    if bad := [name for name in typed or names if not NAME.fullmatch(name)]:
        raise CourseError(f"{bad[0]!r} cannot name an assistant and their file. Use up to 60 letters and digits.")
    return list(dict.fromkeys(known.setdefault(name.casefold(), name) for name in typed))


def _assign(queue: AnswerQueue, markers: list[str], overlap: float, redeal: bool) -> Iterator[Share]:
    """Split each question's answers evenly, so that the assistants' means can be compared."""
    load = Counter(dict.fromkeys(markers, 0))
    for grade_id in queue.questions:
        free: list[WrittenAnswer] = []
        firsts: list[Share] = []
        seconds: set[str] = set()
        for answer in queue.answers_to(grade_id):
            held = [each for each in queue.sheet.shares[answer.row.key].values() if not each.is_withdrawn]
            if redeal and answer.can_be_shared:
                yield from (replace(each, is_withdrawn=True) for each in held)
                held = []
            if answer.can_be_shared and not held:
                free.append(answer)
            firsts += [each for each in held if not each.is_second and each.marker in markers]
            seconds |= {each.key for each in held if each.is_second}
            load.update(each.marker for each in held if answer.can_be_shared)
        for answer in free:
            firsts.append(_given(queue, answer.row.key, min(markers, key=load.__getitem__), is_second=False))
            load[firsts[-1].marker] += 1
            yield firsts[-1]
        wanted = max(0, math.ceil(len(firsts) * overlap / 100) - len(seconds))
        for first in [each for each in firsts if each.key not in seconds][:wanted]:
            marker = min((each for each in markers if each != first.marker), key=load.__getitem__)
            load[marker] += 1
            yield _given(queue, first.key, marker, is_second=True)


def _given(queue: AnswerQueue, key: str, marker: str, is_second: bool) -> Share:
    """Return the share that assigns an answer to this assistant. Any mark that they sent for it before is kept."""
    earlier = queue.sheet.shares[key].get(marker, Share(queue.assignment, key, marker))
    return replace(earlier, is_second=is_second, is_withdrawn=False)


def _write(queue: AnswerQueue, marker: str, theirs: dict[str, Share]) -> Path:
    """Write one assistant's page, and return its path."""
    questions, views = [], {}
    cells: dict[str, int] = {}  # Much of the related code is the same for everybody, and is kept once.
    for grade_id in queue.questions:
        if answers := [answer for answer in queue.answers_to(grade_id) if answer.row.key in theirs]:
            listed = [listed_view(answer) | {"sent": _sent(queue, theirs[answer.row.key])} for answer in answers]
            similarity = by_similarity({answer.row.key: answer.summary.text for answer in answers})
            questions.append(question_view(queue, grade_id) | {"answers": listed, "similarity": similarity})
    for key in theirs:
        view = answer_view(queue, key)
        views[key] = view | {"related": [cells.setdefault(html, len(cells)) for html in view["related"]]}
    data = {"format": FORMAT, "assignment": queue.assignment, "marker": marker, "questions": questions}
    path = queue.course.root / FOLDER / f"{queue.assignment}-{marker}.html"
    data |= {"views": views, "cells": list(cells), "codeOrMaths": CODE_OR_MATHS_JS}
    write_whole(path, page(queue, marker, data, is_served=False).encode())
    (path.parent / ".gitignore").write_text("*\n", encoding="utf-8")
    return path


def _sent(queue: AnswerQueue, share: Share) -> View | None:
    """Return the mark that was merged earlier, for an assistant who goes on in another browser."""
    if not (share.sent and share.time):
        return None
    answer = queue.answers[share.key]
    return {
        "key": share.key,
        "fingerprint": answer.summary.fingerprint,
        "version": queue.sheet.cells[answer.row.grade_id].version,
        "marking": asdict(share.sent),
        "isSetAside": share.is_set_aside,
        "why": "",
        "time": _milliseconds(share.time),
        "replaces": sorted(map(_milliseconds, share.replaced)),
    }


def _milliseconds(time: datetime) -> int:
    return round(time.replace(tzinfo=UTC).timestamp() * 1000)
