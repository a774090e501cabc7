"""Which of a student's attempts counts.

The gradebook's marks are those of the attempt in submitted/, the last. The grading record keeps the points of the
earlier ones, so every total can be worked out again when a mark, a due date or a setting changes.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path

from helpers.course import submitted
from helpers.course.errors import CourseError
from helpers.course.folder import CONFIG_FILE, Course
from helpers.course.gradebook.lateness import Lateness, in_words
from helpers.course.gradebook.records import GradedAttempt, GradingRecord, StoredSubmission
from helpers.course.submitted import Receipt

AFTER_FEEDBACK = "This work was collected after feedback on an earlier attempt had been written."


def best_attempt_counts(course: Course) -> bool:
    """Return whether `c.Course.attempts` is "best"."""
    if (setting := course.config.Course.get("attempts", "last")) not in ("last", "best"):
        raise CourseError(f'c.Course.attempts in {CONFIG_FILE} must be "last" or "best", not {setting!r}.')
    return bool(setting == "best")


def as_earlier(record: GradingRecord, entry: StoredSubmission) -> GradedAttempt:
    """Return what is to be remembered of the graded attempt when another replaces it."""
    flags = [*record.review_flags, *([AFTER_FEEDBACK] if record.is_after_feedback else [])]
    flags += [reason for grade_id, reason in record.recheck.items() if grade_id in entry.flagged]
    return GradedAttempt(
        record.work,
        stored_time(entry.time),
        id=record.attempt_id,
        is_late=record.is_late,
        version=record.version,
        automatic=entry.automatic,
        manual=entry.manual,
        unmarked=entry.unmarked,
        answers=record.answers,
        review_flags=[flag for flag in flags if flag not in record.accepted],
    )


def with_attempt(earlier: list[GradedAttempt], new: GradedAttempt) -> list[GradedAttempt]:
    """Add an attempt, unless the instructor has already decided that it does not count."""
    is_dropped = any(each.key == new.key and each.is_dropped for each in earlier)
    return earlier if is_dropped else [*earlier, new]


def stored_time(time: datetime | None) -> str:
    return time.isoformat() if time else ""


@dataclass(frozen=True)
class Total:
    """What one attempt scores."""

    raw: float
    lateness: Lateness
    time: datetime | None
    attempt: GradedAttempt | None = None  # None for the last
    points: dict[str, float | None] = field(default_factory=dict)  # an earlier attempt's, by grade id; None if unmarked

    @property
    def score(self) -> float:
        return round(self.raw - self.lateness.penalty, 10)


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
        return {name: lower for name, lower in self.record.held.items() if name in self.entry.automatic}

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
    def last(self) -> Total:
        return Total(self.entry.score, self.assess(self.receipt, self.entry.score), self.receipt.time)

    @cached_property
    def counted(self) -> Total:
        """The total that is shown: the highest, until the instructor lets it fall."""
        return max([self.last, *self._totals(self.entry.score)], key=lambda total: total.score)

    @cached_property
    def if_accepted(self) -> Total:
        """The total once the instructor has let all fall that is held."""
        lowered = self._lowered_score
        last = Total(lowered, self.assess(self.receipt, lowered), self.receipt.time)
        counting = [total for total in self._totals(lowered) if self._can_count(total.attempt)]
        return max([last, *counting], key=lambda total: total.score)

    @cached_property
    def holding(self) -> list[GradedAttempt]:
        """The earlier attempts that keep the total up although the settings do not let them count."""
        totals = self._totals(self._lowered_score)
        return [total.attempt for total in totals if total.attempt and total.score > self.if_accepted.score]

    def without_holding(self) -> list[GradedAttempt]:
        """Return the record's earlier attempts once the instructor has let the total fall."""
        return [replace(each, is_dropped=each.is_dropped or each in self.holding) for each in self.earlier]

    @cached_property
    def to_grade(self) -> list[Path]:
        """The earlier attempts that could decide the total, and have not been graded with today's tests."""
        is_best = best_attempt_counts(self.course)
        if self.record.cause or not (is_best or self.last.lateness.penalty):
            return []
        graded = {each.key for each in self.earlier if each.version == self.record.version or not is_best}
        dropped = {each.key for each in self.earlier} - {each.key for each in self.earlier if not each.is_dropped}
        return [folder for key, folder in self.earlier_folders.items() if key not in graded | dropped]

    def best_earlier(self) -> tuple[str, str] | None:
        """Return the key of the earlier attempt to go back to: the best of those from before any feedback."""
        merit = {
            total.attempt.key: (AFTER_FEEDBACK not in total.attempt.review_flags, total.score)
            for total in self._totals(self.entry.score, with_dropped=True)
            if total.attempt
        }
        return max(reversed(self.earlier_folders), key=lambda key: merit.get(key, (False, 0.0)), default=None)

    def note(self) -> str:
        """Say, in words fit for the student, that the total is not the last attempt's."""
        if self.counted is self.last:
            return ""
        until = " until the instructor decides" if self.counted.score > self.if_accepted.score else ""
        when = f", of {in_words(self.course, self.counted.time)}," if self.counted.time else ""
        penalty = self.last.lateness.penalty
        late = f": {round(self.last.raw, 2):g} less a late penalty of {round(penalty, 2):g}" if penalty else ""
        return (
            f"An earlier attempt{when} scores {round(self.counted.score, 2):g} and counts{until}. "
            f"The last attempt, whose answers are shown, scores {round(self.last.score, 2):g}{late}."
        )

    def lateness_note(self) -> str:
        """Say how late the attempt that counts was."""
        note = self.counted.lateness.note
        return f"About the earlier attempt: {note}" if note and self.counted is not self.last else note

    def earlier_points(self) -> dict[str, float | None]:
        """Return the points of an earlier attempt that counts, where they or its answer differ from the last's."""
        if not (attempt := self.counted.attempt):
            return {}
        last = self.entry.automatic | self.entry.manual
        return {
            name: points
            for name, points in self.counted.points.items()
            if (points, attempt.answers.get(name)) != (last.get(name), self.record.answers.get(name))
        }

    def comparison(self) -> str:
        """Tell the instructor what the work scored before its student had feedback."""
        before = [
            total.score
            for total in self._totals(self.entry.score)
            if total.attempt and AFTER_FEEDBACK not in total.attempt.review_flags
        ]
        is_news = before and self.record.is_after_feedback and self.counted is self.last
        return f"The attempt before the feedback scores {round(max(before), 2):g}." if is_news else ""

    def review_flags(self) -> list[str]:
        """Return the reasons for review that come from there being several attempts."""
        flags = [AFTER_FEEDBACK] if self.record.is_after_feedback else []
        if attempt := self.counted.attempt:
            earlier_flags = [self.counted.lateness.note] if self.counted.lateness.needs_review else []
            if attempt.work != self.record.work:
                earlier_flags += attempt.review_flags
            flags += [f"About the earlier attempt: {flag}" for flag in earlier_flags]
        for total in self._totals(self.entry.score, full_marks=True):
            # While the last attempt has unmarked answers too, it is too early to compare.
            if self._can_count(total.attempt) and total.score > self.counted.score and not self.entry.unmarked:
                flag = "An earlier attempt could be the best, but has written answers with no mark."
                if folder := total.attempt and self.earlier_folders.get(total.attempt.key):
                    path = folder.relative_to(self.course.submitted.parent).as_posix()
                    command = f"course collect {self.folder.name} {path} --student {self.folder.parent.name}"
                    flag += f" To bring it back and mark them: {command}"
                flags.append(flag)
        return flags

    @property
    def _lowered_score(self) -> float:
        return self.entry.score + sum(lower - self.entry.automatic[name] for name, lower in self.held.items())

    def _can_count(self, attempt: GradedAttempt | None) -> bool:
        """With "best", any attempt can count, by the newest tests that it was graded with."""
        if attempt is None or not best_attempt_counts(self.course):
            return False
        return attempt is [each for each in self.earlier if each.key == attempt.key][-1]

    def _totals(self, last_score: float, *, full_marks: bool = False, with_dropped: bool = False) -> list[Total]:
        """Score the earlier attempts. An unmarked answer gets 0, or with `full_marks` all of its points."""
        # A mark by hand holds for every attempt that has the same answer.
        manual = {
            (name, each.answers.get(name)): points for each in self.earlier for name, points in each.manual.items()
        }
        for name, points in self.entry.manual.items():
            if name not in self.entry.flagged:
                manual[name, self.record.answers.get(name)] = points
        totals = []
        for each in (each for each in self.earlier if with_dropped or not each.is_dropped):
            own = each.automatic | each.manual
            marks = {name: manual.get((name, each.answers.get(name)), own.get(name)) for name in each.unmarked | own}
            raw: float = sum(each.unmarked[name] * full_marks if mark is None else mark for name, mark in marks.items())
            if each.work == self.record.work:
                raw, marks = last_score, {}
            time = datetime.fromisoformat(each.time) if each.time else None
            totals.append(Total(raw, self.assess(Receipt(time, late=each.is_late), raw), time, each, marks))
        return totals
