"""Groups a submitter's files into attempts, orders those, and lays one out as nbgrader expects it."""

import hashlib
import json
import re
import shutil
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from itertools import count
from pathlib import Path, PurePosixPath
from zoneinfo import ZoneInfo

from helpers.course.gradebook.submission_log import AttemptId
from helpers.course.lms.downloads.archive import Parts
from helpers.course.lms.downloads.layouts import Label, LabelledFiles, is_notebook
from helpers.course.lms.text import file_name, printable
from helpers.course.lms.times import clocks_change, read_time, to_utc
from helpers.course.submissions.notebooks import FEEDBACK_HEADING
from helpers.course.submitted import COLLECTED, TIMESTAMP, TIMESTAMP_FORMAT, time_in

# Canvas adds "-1" to a second upload, and a browser " (1)" to a second download. Neither is worth a note.
COPY_NUMBER = re.compile(r"(-\d+| ?\(\d+\))+(?=\.ipynb$)")
# The last cell of each of our sets, as it stands in JSON.
LAST_CELL = re.compile(rb'check_notebook\(\\"([^\\"]+)\\"')

MAX_REFUSALS_NOTED = 5
SHORT_STEM = 16


@dataclass
class Attempt:
    """The files that one submitter handed in at one time."""

    assignment: str
    labels: LabelledFiles
    late: bool = False
    time: datetime | None = None
    notes: list[str] = field(default_factory=list)
    review: bool = False

    @property
    def label(self) -> Label:
        """The label of the file that was uploaded last."""
        return max((label for _, label in self.labels), key=lambda label: label.attachment)

    @property
    def addressee(self) -> Label:
        """The label of the upload that feedback answers: Canvas gives feedback the name of that file."""
        chosen = {file for _, file in self.notebooks}
        _, label = max(self.labels, key=lambda pair: (pair[0].file in chosen, pair[1].attachment))
        return label

    @cached_property
    def files(self) -> list[tuple[Parts, Path]]:
        """The files with their paths. Blackboard's receipt, which holds typed text, counts only if it is alone."""
        work = [(entry, label) for entry, label in self.labels if not label.receipt] or self.labels
        return sorted(((label.file, entry.file) for entry, label in work if entry.file), key=lambda pair: pair[0])

    @cached_property
    def notebooks(self) -> list[tuple[Parts, Path]]:
        """The distinct notebooks that could be the submission: those that name the assignment, or else all."""
        found = {_digest(file): (parts, file) for parts, file in self.files[::-1] if is_notebook(parts[-1])}
        return [each for each in found.values() if named_in(each[1], [self.assignment])] or list(found.values())

    @cached_property
    def id(self) -> str:
        contents = [(parts, _digest(file)) for parts, file in self.files]
        described = json.dumps([contents, self.label.when, self.label.attachment, self.label.late])
        return hashlib.sha256(described.encode()).hexdigest()[:16]

    @cached_property
    def version(self) -> frozenset[str]:
        """A fingerprint of the contents, whatever the files are called."""
        return frozenset(_digest(file) for _, file in self.notebooks or self.files)

    @property
    def order(self) -> tuple[str, int, str]:
        return self.log_id.time, self.log_id.attachment, self.log_id.dated

    @property
    def log_id(self) -> AttemptId:
        dated = max(entry.dated for entry, _ in self.labels)
        return AttemptId(
            self.id, self.time.isoformat() if self.time else "", self.label.attachment, dated, not self.files
        )

    def flag(self, note: str) -> None:
        """Add a note, and send the work to review."""
        self.notes.append(note)
        self.review = True

    def set_time(self, text: str, zone: ZoneInfo) -> None:
        if not (local := read_time(text)):
            self.flag(f"The time of handing in, “{printable(text)}”, cannot be read as one date, so none is recorded.")
            return
        self.time = to_utc(local, zone)
        if clocks_change(local, zone):
            self.notes.append(
                f"The clocks in {zone} changed around {local:%H:%M on %Y-%m-%d}; the earlier time counts."
            )

    def read_timestamp(self) -> None:
        """Take the time from a timestamp.txt that nbgrader's exchange left among the files."""
        for file in (file for parts, file in self.files if parts in ((TIMESTAMP,), (self.assignment, TIMESTAMP))):
            try:
                self.time = time_in(file).replace(tzinfo=UTC)
            except (ValueError, OverflowError, TypeError):
                self.flag(f"The time in {TIMESTAMP} cannot be read as one date, so none is recorded.")

    def write(self, folder: Path, notebook_name: str, room: int) -> None:
        """Lay the attempt out in a new folder, as it is to stand in submitted/, with no path longer than `room`."""
        folder.mkdir(parents=True)
        places = self._places(notebook_name, room)
        notes, placed = list(self.notes), {}
        for place, parts, file in places:
            (folder / place).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / place)
            placed[place] = printable("/".join(parts))
            if place == notebook_name and place not in (parts[-1], COPY_NUMBER.sub("", parts[-1])):
                notes.append(f"The notebook was handed in as “{printable(parts[-1])}”.")
        if self.time:
            (folder / TIMESTAMP).write_text(self.time.strftime(TIMESTAMP_FORMAT), encoding="utf-8")
        facts = {"late": self.late, "notes": notes, "review": self.review, "attempt": self.id, "files": placed}
        (folder / COLLECTED).write_text(json.dumps(facts, indent=1) + "\n", encoding="utf-8")

    def _places(self, notebook_name: str, room: int) -> list[tuple[str, Parts, Path]]:
        """Return each file's path in submitted/, beside the notebook. The grader chooses among several notebooks."""
        chosen = self.notebooks[0] if len(self.notebooks) == 1 else None
        home = chosen[0][:-1] if chosen else ()
        candidates = {file for _, file in self.notebooks}
        taken = {TIMESTAMP, COLLECTED} | ({notebook_name.casefold()} if chosen else set())
        places = []
        for parts, file in self.files:
            if (parts, file) == chosen:
                place = notebook_name
            elif file in candidates or (parts[:-1] == home and not is_notebook(parts[-1])) or not self.notebooks:
                place = _vacant(parts[-1:], taken)
            elif parts[: len(home)] == home and not is_notebook(parts[-1]):
                place = _vacant(parts[len(home) :], taken)
            else:
                place = _vacant(("other", *parts), taken)
            if len(place) > room and place != notebook_name:
                name = PurePosixPath(place)
                place = _vacant((name.stem[:SHORT_STEM] + name.suffix[:SHORT_STEM],), taken)
                self.notes.append(f"The path of “{name.name}” is too long, so the file is kept as “{place}”.")
            places.append((place, parts, file))
        return places


def _vacant(parts: Parts, taken: set[str]) -> str:
    """Return a safe path that clashes with no file or folder (`name/`) in `taken`, whatever the letter case."""
    path = ""
    for depth, part in enumerate(parts[-6:], 1 - len(parts[-6:])):
        name = PurePosixPath(file_name(part))
        options = (path + (name.name if n == 1 else f"{name.stem}-{n}{name.suffix}") for n in count(1))
        path = next(
            each for each in options if each.casefold() not in taken and (depth or f"{each}/".casefold() not in taken)
        )
        path += "/" if depth else ""
        taken.add(path.casefold())
    return path


def _digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def named_in(notebook: Path, assignments: Collection[str]) -> list[str]:
    """Return the assignments that a notebook names in its last cell, or anywhere if it has no such cell."""
    content = notebook.read_bytes()
    if FEEDBACK_HEADING.encode() in content:
        return []
    if checked := LAST_CELL.findall(content):
        return [name for name in assignments if name.encode() in checked]
    return [name for name in assignments if re.search(re.escape(name.encode()) + rb"(?![A-Za-z0-9])", content)]


def attempts_of(labels: LabelledFiles, assignment: str, zone: ZoneInfo) -> list[Attempt]:
    """Group one submitter's files into attempts, the latest last."""
    groups = defaultdict(list)
    for entry, label in labels:
        groups[label.above, label.when].append((entry, label))
    attempts = [each for group in groups.values() for each in _by_upload(Attempt(assignment, group))]
    for attempt in attempts:
        attempt.late = attempt.label.late
        if attempt.label.when:
            attempt.set_time(attempt.label.when, zone)
        _note_refusals(attempt)
    attempts.sort(key=lambda attempt: attempt.order)
    times = [read_time(attempt.label.when) for attempt in attempts if attempt.label.when]
    if len(times) > 1 and (None in times or all(time and clocks_change(time, zone) for time in times[-2:])):
        attempts[-1].flag("The times do not show for certain which attempt is the latest.")
    return attempts


def _by_upload(attempt: Attempt) -> list[Attempt]:
    """Split an attempt where several Canvas uploads each hold the notebook. The last one counts."""
    notebooks = {file for _, file in attempt.notebooks if named_in(file, [attempt.assignment])}
    *earlier, _ = sorted({label.attachment for entry, label in attempt.labels if entry.file in notebooks}) or [0]
    if not earlier:
        return [attempt]
    latest = Attempt(attempt.assignment, [pair for pair in attempt.labels if pair[1].attachment not in earlier])
    latest.flag(f"{len(earlier) + 1} different notebooks were uploaded; the last one counts.")
    others = [[pair for pair in attempt.labels if pair[1].attachment == attachment] for attachment in earlier]
    return [*(Attempt(attempt.assignment, labels) for labels in others), latest]


def _note_refusals(attempt: Attempt) -> None:
    refused = [(entry, label) for entry, label in attempt.labels if entry.refusal]
    for entry, label in refused[:MAX_REFUSALS_NOTED]:
        attempt.flag(f"“{printable('/'.join(label.file))[:200]}” was not unpacked: {entry.refusal}.")
    if len(refused) > MAX_REFUSALS_NOTED:
        attempt.flag(f"{len(refused)} files in all were not unpacked.")
