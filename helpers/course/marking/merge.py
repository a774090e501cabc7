"""Reads the files that assistants send back, and says what became of their marks."""

import json
from collections import defaultdict
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

from helpers.course.errors import CourseError
from helpers.course.gradebook.manual.merging import MergeResult, SentFile, SentMark, merge_marks
from helpers.course.marking import wire
from helpers.course.marking.answer_queue import AnswerQueue
from helpers.course.pages.render import counted
from helpers.course.submitted import printable

FORMAT = 1
LARGEST_FILE_MB = 5  # about 10,000 marks
MOST_NAMED = 10
TAKEN = (MergeResult.MERGED, MergeResult.SECOND, MergeResult.KNOWN)


def merge(queue: AnswerQueue, paths: list[Path], by_new_rubric: bool = False) -> tuple[list[str], bool]:
    """Merge the files, or none if one is unreadable. Returns the lines to print, and whether every mark was taken."""
    lines, is_whole = [], True
    for file in [read_sent_file(path, queue.assignment) for path in paths]:
        rows = defaultdict(list)
        for result, row in merge_marks(queue.course, queue.assignment, file, queue.fingerprint, by_new_rubric):
            rows[result].append(row)
        tally = "".join(f", {len(rows[result])} {result.value}" for result in TAKEN if rows[result])
        lines.append(f"{file.name}: {counted(len(file.marks), 'mark')} by {printable(file.marker)}{tally}.")
        for result in (result for result in MergeResult if rows[result] and result not in TAKEN):
            named = [f"    {row.grade_id} of {printable(row.student)}" for row in rows[result] if row]
            lines += [f"  {len(rows[result])} not merged: {result.value}.", *named[:MOST_NAMED]]
            if len(named) > MOST_NAMED:
                lines.append(f"    and {len(named) - MOST_NAMED} more")
            is_whole = False
    return lines, is_whole


def read_sent_file(path: Path, assignment: str) -> SentFile:
    how = "The assistant makes it with “Download my marks” on their page."
    if not path.is_file():
        raise CourseError(f"{path} is not a file.")
    if path.suffix.lower() in (".html", ".htm"):
        raise CourseError(f"{path} is a page, and holds no marks. The file of marks ends in .json. {how}")
    if path.stat().st_size > LARGEST_FILE_MB * 1e6:
        raise CourseError(f"{path} is over {LARGEST_FILE_MB} MB, the most for a file of marks. {how}")
    try:
        data = json.loads(path.read_bytes())
        if wire.field(data, "format", int) > FORMAT:
            raise CourseError("it was made with a newer pca-course.")
        theirs, marker = wire.text(data, "assignment"), wire.text(data, "marker")
        marks = [_mark(each) for each in wire.field(data, "marks", list)]
    except (ValueError, RecursionError, OverflowError, CourseError) as error:
        reason = printable(error, 200).rstrip(".")
        raise CourseError(f"{path} cannot be read as a file of marks: {reason}. Nothing was merged. {how}") from error
    if theirs != assignment:
        raise CourseError(f"{path} holds marks for {printable(theirs)}, not for {assignment}. Nothing was merged.")
    return SentFile(printable(path.name), marker, marks)


def _mark(data: Any) -> SentMark:
    return SentMark(
        key=wire.text(data, "key"),
        answer=wire.text(data, "fingerprint"),
        rubric=wire.text(data, "version"),
        marking=wire.marking(data, "marking"),
        is_set_aside=wire.field(data, "isSetAside", bool),
        why=wire.text(data, "why").strip(),
        time=_time(data.get("time")),
        replaces=None if data.get("replaces") is None else frozenset(map(_time, wire.field(data, "replaces", list))),
        offered=frozenset(map(str, wire.field(data, "offered", list) if "offered" in data else ())),
    )


def _time(milliseconds: Any) -> datetime:
    if not isinstance(milliseconds, int):
        raise CourseError("“time” is missing or of the wrong kind.")
    return datetime(1970, 1, 1) + timedelta(milliseconds=milliseconds)
