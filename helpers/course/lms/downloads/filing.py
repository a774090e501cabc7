"""Puts each student's latest attempt into submitted/ and the earlier ones aside: all of it, or none."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from helpers.course.folder import STATE, Course
from helpers.course.gradebook.submission_log import AttemptId, LogEntry
from helpers.course.lms.downloads.attempts import Attempt
from helpers.course.lms.downloads.layouts import is_notebook
from helpers.course.submitted import COLLECTED, TIMESTAMP, receipt

# Windows's limit for a path holds on every system, so that a class folder can move there.
MAX_PATH, MIN_ROOM = 259, 40
FilingResult = Literal["new", "replaced", "updated", "unchanged", "older"]


class Filing:
    """Prepares folders in `scratch`. Nothing else changes until `carried_out`, which only renames."""

    def __init__(self, course: Course, assignment: str, scratch: Path) -> None:
        self.earlier = course.attempts / assignment
        self.kept_aside = 0
        self._course, self._assignment = course, assignment
        self._notebook = course.notebook_name(assignment)
        self._drafts = (scratch / f"draft-{n}" for n in count())
        self._moves: list[tuple[Path, Path]] = []
        self._claimed: set[Path] = set()
        self._vacated: set[Path] = set()

    def file(
        self, attempts: list[Attempt], student: str, record: LogEntry, force: bool, is_named: bool = False
    ) -> FilingResult:
        """Plan where the attempts go, and update the log entry. `is_named` is for a file that the instructor named."""
        folder, (*others, latest) = self._folder(student), attempts
        if self.holds(student) and receipt(folder).attempt_id == latest.id != (record.current and record.current.id):
            record.current = latest.log_id  # A killed run got this far.
        result = _result(latest.log_id, self._held(folder, record), record, force)
        if result == "unchanged" and (latest.time or latest.review) and _review_has_changed(latest, folder):
            result = "updated"
        if result in ("new", "replaced"):
            if not latest.notebooks and (any(each.notebooks for each in others) or _has_notebook(folder)):
                latest.flag("The latest attempt holds no notebook, but an earlier one does.")
            if result == "replaced" and record.is_chosen and not (latest.time or is_named or force):
                latest.flag("This replaces work that the instructor had named, and no time says which is later.")
            self.withdraw(student, record)
            self._moves.append((self._draft(latest, student), folder))
            record.current, record.is_chosen = latest.log_id, is_named
        elif result == "updated":
            self._retime(self._draft(latest, student), folder)
            record.current = latest.log_id
        elif result == "older":
            others.append(latest)
        for attempt in others:
            if attempt.id not in record.seen and (attempt is latest or attempt.id != latest.id):
                self._set_aside(self._draft(attempt, student), student, attempt.log_id)
                record.seen.append(attempt.id)
        record.seen = sorted({*record.seen, latest.id})
        return result

    def bring_back(self, earlier: Path, student: str, record: LogEntry) -> None:
        """Plan to swap the earlier attempt in this folder with the one in submitted/."""
        self.withdraw(student, record)
        self._moves.append((earlier, self._folder(student)))
        record.current, record.is_chosen = _attempt_id(earlier, receipt(earlier).attempt_id), True

    def holds(self, student: str) -> bool:
        """Tell whether the student will still have a folder in submitted/ after the planned moves."""
        return self._folder(student) not in self._vacated and self._folder(student).is_dir()

    def discard_graded(self, student: str) -> None:
        """Plan to remove the student's folder in autograded/, where Formgrader would still list it."""
        folder = self._course.autograded / student / self._assignment
        if folder.is_dir() and folder not in self._vacated:
            self._moves.append((folder, next(self._drafts)))
            self._vacated.add(folder)

    def _folder(self, student: str) -> Path:
        return self._course.submitted / student / self._assignment

    def withdraw(self, student: str, record: LogEntry) -> None:
        """Plan to move the student's folder from submitted/ to their earlier attempts."""
        folder = self._folder(student)
        if held := self._held(folder, record):
            self._set_aside(folder, student, held)
            self._vacated.add(folder)

    def _held(self, folder: Path, record: LogEntry) -> AttemptId | None:
        """Identify what stands in submitted/ now. The exchange or the instructor may have put it there."""
        if folder in self._vacated or not folder.is_dir():
            return None
        if record.current and receipt(folder).attempt_id == record.current.id:
            return record.current
        return _attempt_id(folder)

    def _draft(self, attempt: Attempt, student: str) -> Path:
        draft = next(self._drafts)
        longest = self.earlier / student / "2026-10-09T093000-12345678-10"
        attempt.write(draft, self._notebook, max(MAX_PATH - len(f"{longest}/"), MIN_ROOM))
        return draft

    def _retime(self, draft: Path, folder: Path) -> None:
        """Plan to replace only the time stamp and the notes of work that is otherwise unchanged."""
        for name in (name for name in (TIMESTAMP, COLLECTED) if (draft / name).exists()):
            if (folder / name).exists():
                self._moves.append((folder / name, next(self._drafts)))
            self._moves.append((draft / name, folder / name))

    def _set_aside(self, folder: Path, student: str, attempt: AttemptId) -> None:
        stem = f"{attempt.time[:19].replace(':', '') or 'undated'}-{attempt.id[:8]}"
        places = (self.earlier / student / (stem if n == 1 else f"{stem}-{n}") for n in count(1))
        place = next(each for each in places if not each.exists() and each not in self._claimed)
        self._claimed.add(place)
        self._moves.append((folder, place))
        self.kept_aside += 1

    @contextmanager
    def carried_out(self) -> Iterator[None]:
        """Make the moves, and take them back if they or the body fail."""
        done: list[tuple[Path, Path]] = []
        made: list[Path] = []
        try:
            for source, target in self._moves:
                made += [folder for folder in target.parents[::-1] if not folder.exists()]
                target.parent.mkdir(parents=True, exist_ok=True)
                done.append((source, target))
                source.rename(target)
            yield
        except BaseException:
            for source, target in reversed(done):
                if not source.exists():
                    target.rename(source)
            for folder in reversed(made):
                with suppress(OSError):
                    folder.rmdir()
            raise


@contextmanager
def scratch_folder(course: Course) -> Iterator[Path]:
    """Yield a folder on the disk of submitted/, and clear away those of killed runs. The caller holds the lock."""
    for left in (course.root / STATE).glob("collecting-*"):
        shutil.rmtree(left, ignore_errors=True)
    with TemporaryDirectory(prefix="collecting-", dir=course.root / STATE) as scratch:
        yield Path(scratch)


def _result(offered: AttemptId, held: AttemptId | None, record: LogEntry, force: bool) -> FilingResult:
    """Decide whether the offered attempt replaces the one that is held in submitted/."""
    if held is None:
        return "new"
    if offered.id == held.id:
        return "updated" if offered.time and offered.time != held.time else "unchanged"
    if force:
        return "replaced"
    if record.is_chosen and (offered.id in record.seen or not (offered.time or offered.empty)):
        return "older" if offered.id in record.seen else "replaced"
    # Unzipping or copying a download again renews its files' dates, so they say nothing about a known attempt.
    is_nothing_new = offered.empty or (offered.id in record.seen and not held.empty)
    order = offered.compare(held, by_file_date=not is_nothing_new)
    return "replaced" if order > 0 or (order == 0 and not is_nothing_new) else "older"


def _attempt_id(folder: Path, id: str = "") -> AttemptId:
    time = receipt(folder).time
    return AttemptId(id or "by-hand", f"{time.isoformat()}+00:00" if time else "")


def _review_has_changed(attempt: Attempt, folder: Path) -> bool:
    """Tell whether the same files have gained or lost a reason for review, as a draft does when it is submitted."""
    return bool(attempt.notebooks) and attempt.review != receipt(folder).review


def _has_notebook(folder: Path) -> bool:
    return any(is_notebook(path.name) for path in folder.glob("*"))
