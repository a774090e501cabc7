"""Reads from the file names in each LMS's download whose file it is, from which attempt, and of what time."""

import os
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import partial

from helpers.course.lms.downloads.archive import DownloadedFile, Parts
from helpers.course.lms.text import printable, squashed

LMS_NAMES = ("canvas", "moodle", "brightspace", "blackboard", "folder")

CANVAS = re.compile(
    r"(?P<prefix>(?:(?=(?:LATE_)?anon_)|(?P<name>\S*?)_)(?P<late>(?i:late)_)?(?P<id>\d{1,20}|anon_[A-Za-z0-9]+))_"
    r"(?:(?P<attachment>\d{1,20})_(?P<file>.+)|(?P<online>(?:text|link)\.html))"
)
MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d{1,20}))?_assignsubmission_[a-z]+_?(?P<file>.*)")
BRIGHTSPACE = re.compile(r"(?P<id>\d{1,20})-\d+")
BRIGHTSPACE_JOINED = re.compile(
    r"(?P<id>\d{1,20})-\d+ - (?P<who>.+?)-(?P<when>[^\W\d_]+\.? \d\d?, 20\d\d \d{3,4}(?: [AP]M)?)"
    r"(?: ?- ?(?P<file>.+)|(?P<suffix>\..+))?"
)
YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
BLACKBOARD = re.compile(r"(?P<head>.+?_.+?)_[^\W\d_]+_(?P<when>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)")
RECEIPT_NAME = re.compile(r"[^:：\n]+[:：] *(?P<name>.*?) *\((?P<username>[^()\n]+)\)")
RECEIPT = "blackboard-receipt.txt"


@dataclass(frozen=True)
class Label:
    """What an entry's path says about it."""

    id: str  # the LMS's id for the submitter
    name: str
    file: Parts  # the path as the student gave it
    above: Parts = ()  # the folders that wrap the download
    when: str = ""
    late: bool = False
    attachment: int = 0
    username: str = ""
    upload: str = ""  # the name under which the LMS takes feedback back
    receipt: bool = False


LabelledFiles = list[tuple[DownloadedFile, Label]]


def is_notebook(name: str) -> bool:
    return re.search(r"\.ipynb(\.json|\.txt)?$", name, re.IGNORECASE) is not None


def _canvas(part: str) -> Label | None:
    if not (found := CANVAS.fullmatch(part)):
        return None
    return Label(
        found["id"],
        found["name"] or "",
        (found["file"] or found["online"],),
        late=bool(found["late"]),
        attachment=int(found["attachment"] or 0),
        upload=f"{found['prefix']}_{found['attachment']}_" if found["attachment"] else "",
    )


def _canvas_group(part: str, groups: Collection[str]) -> Label | None:
    """Read a Canvas name that starts with a group's: the 1 of `team_1_4821_99310_ps2.ipynb` is not a user."""
    for end in reversed([found.start() for found in re.finditer("_", part)]):
        name = part[:end]
        if squashed(name) in groups and (label := _canvas(f"x{part[end:]}")) and label.name == "x":
            return replace(label, name=name, upload=label.upload and name + label.upload[1:])
    return _canvas(part)


def _moodle(part: str) -> Label | None:
    if not (found := MOODLE.fullmatch(part)):
        return None
    if not found["id"]:  # The group of those who are in none. Moodle takes no feedback back for it.
        return Label(found["name"], found["name"], (found["file"],))
    return Label(found["id"], found["name"], (found["file"],), upload=moodle_folder(found["name"], found["id"]))


def moodle_folder(name: str, number: str) -> str:
    """Return the folder in which Moodle takes feedback back. Before 4.1 it needs the final underscore."""
    return f"{name.replace('_', ' ')}_{number}_assignsubmission_file_/"


def _brightspace(part: str) -> Label | None:
    """Read a name such as `<user>-<folder> - [<username> - ]<name> - <time>[ - <file>]`."""
    if joined := BRIGHTSPACE_JOINED.fullmatch(part):  # `<user>-<folder> - <last>-<first>-<time>`
        last, *first = joined["who"].split("-")
        name = f"{last}, {first[0]}" if len(first) == 1 else joined["who"]
        file = joined["file"] or (f"file{joined['suffix']}" if joined["suffix"] else "")
        return Label(joined["id"], name, (file,), when=joined["when"], upload=f"{part[: joined.end('when')]}/")
    pieces = part.split(" - ")
    at = next((n for n, piece in enumerate(pieces) if n > 1 and YEAR.search(piece)), 0)
    if not at or not (found := BRIGHTSPACE.fullmatch(pieces[0])):
        return None
    who = pieces[1:at]
    username = who.pop(0) if len(who) > 1 and " " not in who[0] else ""
    file, folder = " - ".join(pieces[at + 1 :]), " - ".join(pieces[: at + 1])
    return Label(found["id"], " - ".join(who), (file,), when=pieces[at], username=username, upload=f"{folder}/")


def _blackboard(part: str) -> Label | None:
    """Read a Blackboard name. Its id is `<title>_<username>` until `with_usernames` splits it."""
    if not (found := BLACKBOARD.fullmatch(part)):
        return None
    return Label(found["head"], "", (found["file"] or RECEIPT,), when=found["when"], receipt=not found["file"])


READERS: dict[str, Callable[[str], Label | None]] = {
    "moodle": _moodle,
    "brightspace": _brightspace,
    "blackboard": _blackboard,
    "canvas": _canvas,
}


def labelled(lms: str, entries: list[DownloadedFile], groups: Collection[str] = ()) -> LabelledFiles:
    """Label the entries that are named as this LMS names them, however many folders wrap them."""
    read = partial(_canvas_group, groups={*map(squashed, groups)}) if lms == "canvas" and groups else READERS[lms]
    labels = []
    for entry in entries:
        for depth, part in enumerate(entry.inside):
            if len(part) < 1000 and (label := read(part)):
                file = tuple(filter(None, (*label.file, *entry.parts[depth + 1 :]))) or ("file",)
                labels.append((entry, replace(label, file=file, above=entry.parts[:depth], name=printable(label.name))))
                break
    return labels


def recognise(entries: list[DownloadedFile], groups: Collection[str] = ()) -> str:
    """Return the LMS that made a download. The outermost names decide, as students choose the inner ones."""
    found = {lms: labels for lms in READERS if (labels := labelled(lms, entries, groups))}
    if "canvas" in found and not _is_canvas(found["canvas"], entries):
        del found["canvas"]
    merit = {
        lms: (-min(len(label.above) for _, label in labels), len({label.id for _, label in labels}))
        for lms, labels in found.items()
    }
    return max(merit, key=lambda lms: merit[lms], default="folder")


def _is_canvas(labels: LabelledFiles, entries: list[DownloadedFile]) -> bool:
    """Tell a Canvas download from a plain folder with names such as `alice_2026_10_ps1.ipynb`."""
    named = {entry for entry, _ in labels}
    folders = {label.above for _, label in labels}
    others = [entry for entry in entries if entry not in named and entry.file and is_notebook(entry.path)]
    elsewhere = [entry for entry in others if entry.parts[:-1] not in folders]
    submitters = {(label.above, label.id) for _, label in labels}
    one_name_each = len(submitters) == len({(label.above, label.id, label.name) for _, label in labels})
    side_by_side = len(folders) <= len({id for _, id in submitters})
    uploads = {(label.attachment, label.file[0].removesuffix(".zip")) for _, label in labels}
    one_file_each = len(submitters) > 1 or len(uploads) == len(dict(uploads))
    most = len(labels) >= len(others) and len(labels) > len(elsewhere)
    return one_name_each and side_by_side and one_file_each and most


def with_usernames(labels: LabelledFiles, known: Collection[str]) -> tuple[LabelledFiles, list[str]]:
    """Split Blackboard's `<title>_<username>`, both of which may hold underscores. Also returns a warning if unsure."""
    receipts = dict(filter(None, (_receipt(entry, label) for entry, label in labels if label.receipt)))
    heads = sorted({label.id for _, label in labels})
    shared = os.path.commonprefix(heads)
    titles = [shared[: end.end()] for end in re.finditer("_", shared[:-1] if len(heads) == 1 else shared)]
    proven = [head[: -len(username)] for head, (_, username) in receipts.items()] or [
        title for title in titles if any(head.removeprefix(title).casefold() in known for head in heads)
    ]
    title = next(iter(proven or titles[::-1]), "")

    def split(label: Label) -> Label:
        rest = label.id.removeprefix(title) if title and label.id.startswith(title) else label.id.partition("_")[2]
        name, username = receipts.get(label.id, ("", rest))
        return replace(label, id=username.casefold(), name=name, username=username)

    warning = (
        f"No receipt says where the title ends and the username starts; the title was read as “{title[:-1]}”. "
        "If that is wrong, collect again with --sheet and the Grade Centre's sheet."
    )
    return [(entry, split(label)) for entry, label in labels], [warning] if len(titles) > 1 and not proven else []


def _receipt(entry: DownloadedFile, label: Label) -> tuple[str, tuple[str, str]] | None:
    if not entry.file:
        return None
    with entry.file.open(encoding="utf-8-sig", errors="replace") as receipt:
        found = RECEIPT_NAME.fullmatch(receipt.readline(500).strip())
    if found and label.id.casefold().endswith(f"_{found['username'].casefold()}"):
        return label.id, (printable(found["name"]), found["username"])
    return None
