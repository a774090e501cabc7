"""Which of a student's attempts counts.

The gradebook's marks are those of the attempt in submitted/, the last. The grading record keeps the marks of the
earlier ones, so every total can be worked out again when a mark, a due date or a setting changes.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property, reduce
from pathlib import Path

from helpers.course import submitted
from helpers.course.errors import CourseError
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.gradebook.lateness import Lateness, in_words
from helpers.course.gradebook.records import GradedAttempt, GradingRecord, Marks, StoredSubmission
from helpers.course.submitted import Receipt

AFTER_FEEDBACK = "This work was collected after feedback on an earlier attempt had been written."
EARLIER_NOTEBOOKS = ".attempts"


def best_attempt_counts(course: Course) -> bool:
    """Return whether `c.Course.attempts` is "best"."""
    if (setting := course.config.Course.get("attempts", "last")) not in ("last", "best"):
        raise CourseError(f'c.Course.attempts in {CONFIG_FILE} must be "last" or "best", not {setting!r}.')
    return bool(setting == "best")


def as_earlier(record: GradingRecord, entry: StoredSubmission) -> GradedAttempt:
    """Return what is to be remembered of the graded attempt when another replaces it."""
    flags = [*record.review_flags, *([AFTER_FEEDBACK] if record.is_after_feedback else [])]
    flags = [flag for flag in flags if flag not in record.accepted]
    time = stored_time(entry.time)
    return GradedAttempt(record.work, time, record.attempt_id, record.is_late, record.version, entry.marks, flags)


def earlier_notebook(last: Path, work: str) -> Path:
    """Return where an earlier attempt's autograded notebook is kept, given that of the last attempt."""
    return last.parent / EARLIER_NOTEBOOKS / f"{work}.ipynb"


def with_attempt(earlier: list[GradedAttempt], new: GradedAttempt) -> list[GradedAttempt]:
    """Add an attempt, unless the instructor has already decided that it does not count."""
    is_dropped = any(each.key == new.key and each.is_dropped for each in earlier)
    return earlier if is_dropped else [*earlier, new]


def stored_time(time: datetime | None) -> str:
    return time.isoformat() if time else ""


@dataclass(frozen=True)
class Total:
    """What one attempt scores."""

    marks: Marks
    receipt: Receipt
    lateness: Lateness
    attempt: GradedAttempt | None  # None for the last

    @property
    def score(self) -> float:
        return round(self.marks.total - self.lateness.penalty, 10)

    @property
    def is_before_feedback(self) -> bool:
        return self.attempt is not None and AFTER_FEEDBACK not in self.attempt.review_flags


@dataclass
class Attempts:
    """All attempts of one student, or one group, at one assignment."""

    course: Course
    folder: Path  # of the last attempt
    record: GradingRecord
    entry: StoredSubmission
    own_ids: list[str]  # what `course collect` has filed for them, less any that turned out to be somebody else's
    assess: Callable[[Receipt, float], Lateness]

    @cached_property
    def receipt(self) -> Receipt:
        return submitted.receipt(self.folder)

    @cached_property
    def held(self) -> dict[str, float]:
        """The lower marks from a regrade that wait for a decision. Typing a mark into Formgrader is one."""
        automatic = {name for name, mark in self.entry.marks.points.items() if mark.is_given and mark.manual is None}
        return {name: lower for name, lower in self.record.held.items() if name in automatic}

    @cached_property
    def earlier(self) -> list[GradedAttempt]:
        """The graded attempts before the last. The same files, handed in again later, are a new attempt too."""
        found, graded_at, time = self.record.earlier, self.entry.time, self.receipt.time
        if graded_at and time and time > graded_at and not self.record.cause:
            found = with_attempt(found, as_earlier(self.record, self.entry))
        return [each for each in found if each.key != self._last_key and each.id in ("", *self.own_ids)]

    @cached_property
    def earlier_folders(self) -> dict[tuple[str, str], Path]:
        """The files of earlier attempts by `GradedAttempt.key`, the oldest first."""
        found = {}
        kept = self.course.attempts / self.folder.name / self.folder.parent.name
        for folder in sorted(kept.glob("*/"), key=lambda path: path.stat().st_mtime_ns):
            if (receipt := submitted.receipt(folder)).attempt_id in ("", *self.own_ids):
                found[submitted.fingerprint(submitted.files_in(folder)), stored_time(receipt.time)] = folder
        return {key: found[key] for key in sorted(found, key=lambda key: key[1]) if key != self._last_key}

    @property
    def _last_key(self) -> tuple[str, str]:
        return self.record.work, stored_time(self.receipt.time)

    @cached_property
    def totals(self) -> list[Total]:
        """The totals of the last attempt, and then of the earlier ones that have not been dropped."""
        return self._totals(self.entry.marks)

    @property
    def last(self) -> Total:
        return self.totals[0]

    @cached_property
    def counted(self) -> Total:
        """The total that is shown: the highest, until the instructor lets it fall."""
        return max(self.totals, key=lambda total: total.score)

    @cached_property
    def score_if_accepted(self) -> float:
        """The score once the instructor has let all fall that is held."""
        return max(total.score for total in self._lowered if not total.attempt or self._can_count(total.attempt))

    @cached_property
    def holding(self) -> list[GradedAttempt]:
        """The earlier attempts that keep the total up although the settings do not let them count."""
        return [total.attempt for total in self._lowered if total.attempt and total.score > self.score_if_accepted]

    def without_holding(self) -> list[GradedAttempt]:
        """Return the record's earlier attempts once the instructor has let the total fall."""
        return [replace(each, is_dropped=each.is_dropped or each in self.holding) for each in self.earlier]

    @cached_property
    def to_grade(self) -> list[Path]:
        """The earlier attempts that could decide the total, and have not been graded with today's tests."""
        is_best = best_attempt_counts(self.course)
        if self.record.cause or not (is_best or self.last.lateness.penalty):
            return []
        outdated = [each for each in self.earlier if is_best and each.version != self.record.version]
        graded = {each.key for each in self.earlier if each not in outdated or each.marks.is_by_hand}
        dropped = {each.key for each in self.earlier} - {each.key for each in self.earlier if not each.is_dropped}
        return [folder for key, folder in self.earlier_folders.items() if key not in graded | dropped]

    def best_earlier(self) -> tuple[str, str] | None:
        """Return the key of the earlier attempt to go back to: the best of those from before any feedback."""
        totals = {each.key: self._total(each, self.entry.marks) for each in self.earlier}
        merit = {key: (total.is_before_feedback, total.score) for key, total in totals.items()}
        return max(reversed(self.earlier_folders), key=lambda key: merit.get(key, (False, 0.0)), default=None)

    def note(self) -> str:
        """Say, in words fit for the student, that the total is not the last attempt's."""
        if self.counted is self.last:
            return ""
        until = " until the instructor decides" if self.counted.score > self.score_if_accepted else ""
        when = f", of {in_words(self.course, time)}," if (time := self.counted.receipt.time) else ""
        penalty = self.last.lateness.penalty
        late = f": {round(self.last.marks.total, 2):g} less a late penalty of {round(penalty, 2):g}" if penalty else ""
        return (
            f"An earlier attempt{when} scores {round(self.counted.score, 2):g} and counts{until}. "
            f"The last attempt scores {round(self.last.score, 2):g}{late}."
        )

    def lateness_note(self) -> str:
        """Say how late the attempt that counts was."""
        note = self.counted.lateness.note
        return f"About the earlier attempt: {note}" if note and self.counted is not self.last else note

    def comparison(self) -> str:
        """Tell the instructor what the work scored before its student had feedback."""
        before = [total.score for total in self.totals if total.is_before_feedback]
        is_news = before and self.record.is_after_feedback and self.counted is self.last
        return f"The attempt before the feedback scores {round(max(before), 2):g}." if is_news else ""

    def review_flags(self) -> list[str]:
        """Return the reasons for review that come from there being several attempts."""
        flags = [AFTER_FEEDBACK] if self.record.is_after_feedback else []
        if attempt := self.counted.attempt:
            earlier_flags = [self.counted.lateness.note] if self.counted.lateness.needs_review else []
            if attempt.work != self.record.work:
                earlier_flags += attempt.review_flags + self.counted.marks.rechecks + self.counted.marks.too_high
            flags += [f"About the earlier attempt: {flag}" for flag in earlier_flags]
        # While the last attempt has unmarked answers too, it is too early to compare.
        for total in self.totals if not self.entry.unmarked else ():
            if total.attempt and self._can_count(total.attempt) and self._at_most(total) > self.counted.score:
                flag = "An earlier attempt could be the best, but has written answers with no mark."
                if folder := self.earlier_folders.get(total.attempt.key):
                    path = folder.relative_to(self.course.submitted.parent).as_posix()
                    command = f"course collect {self.folder.name} {path} --student {self.folder.parent.name}"
                    flag += f" To bring it back and mark them: {command}"
                flags.append(flag)
        return flags

    def _at_most(self, total: Total) -> float:
        """Return what an attempt would score with full marks for its unmarked answers."""
        points = total.marks.total + total.marks.waiting
        return round(points - self.assess(total.receipt, points).penalty, 10)

    def _can_count(self, attempt: GradedAttempt) -> bool:
        """With "best", any attempt can count, by the newest tests that it was graded with."""
        newest = [each for each in self.earlier if each.key == attempt.key][-1]
        return best_attempt_counts(self.course) and attempt is newest

    @cached_property
    def _lowered(self) -> list[Total]:
        """The totals once the held marks have fallen."""
        marks = self.entry.marks
        lower = {name: replace(marks.points[name], automatic=points) for name, points in self.held.items()}
        return self._totals(replace(marks, points=marks.points | lower)) if lower else self.totals

    def _totals(self, last: Marks) -> list[Total]:
        earlier = [self._total(each, last) for each in self.earlier if not each.is_dropped]
        return [Total(last, self.receipt, self.assess(self.receipt, last.total), None), *earlier]

    def _total(self, attempt: GradedAttempt, last: Marks) -> Total:
        """Score an earlier attempt. A mark by hand holds for every attempt that has the same answer."""
        marks = last
        if attempt.work != self.record.work:
            marks = reduce(Marks.with_manual, (each.marks for each in self.earlier), attempt.marks)
            marks = marks.with_manual(last, except_for=self.entry.flagged)
        receipt = Receipt(datetime.fromisoformat(attempt.time) if attempt.time else None, late=attempt.is_late)
        return Total(marks, receipt, self.assess(receipt, marks.total), attempt)
