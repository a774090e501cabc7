"""What only the instructor can decide: to accept a result, and which attempt counts."""

from dataclasses import dataclass, replace
from pathlib import Path

from nbgrader.api import Grade
from sqlalchemy import select, update

from helpers.course import submitted
from helpers.course.errors import CourseError
from helpers.course.gradebook.attempts import stored_time
from helpers.course.gradebook.history import Change, add_changes, explained, login_name, now
from helpers.course.gradebook.records import GradedAttempt, GradingRecord, read_record, write_record
from helpers.course.gradebook.scores import Scores
from helpers.course.store.transactions import transact


@dataclass(frozen=True)
class Acceptance:
    """What accepting one result changed, so that it can be taken back."""

    student: str
    before: GradingRecord
    after: GradingRecord
    flagged: list[str]  # the gradebook's ids of the grades that waited for a look
    automatic: dict[str, float]  # by grade id, the held marks before they fell
    said: str  # the score that now counts, in words


def accept(scores: Scores, student: str, who: str = "", why: str = "") -> Acceptance:
    """Settle the reasons for review, and let held marks fall. New work, or a new reason, asks for review again."""
    results = scores.results()
    if (outcome := results.outcome(student)).score is None:
        raise CourseError(f"{student}'s {scores.assignment} is {outcome.status}, so there is no score to accept.")
    record, attempts = results.records[student], results.attempts(student)
    review_flags = results.review_flags(student, attempts)
    is_marked = Grade.auto_score.is_not(None) | Grade.manual_score.is_not(None)
    resolve = (
        update(Grade.__table__).where(Grade.notebook_id == record.entry, is_marked).values(needs_manual_grade=False)
    )

    accepted = replace(record, accepted=review_flags, recheck={}, held={}, earlier=attempts.without_holding())
    why = why or "Reviewed"
    said = f"accepted at {outcome.score_if_accepted:g} of {outcome.max_score:g}"
    if outcome.held or outcome.is_total_held:
        cause = "the held marks fell" if outcome.held else "the earlier attempt no longer counts"
        said += f", down from {outcome.score:g}, as {cause}"

    def save() -> Acceptance:
        with explained(scores.book, why, who):
            grades = scores.book.db.execute(select(Grade.__table__).filter_by(notebook_id=record.entry)).all()
            scores.book.db.execute(resolve)
            scores.set_automatic(record.entry, record.held)
        write_record(scores.book, scores.assignment, student, accepted)
        _note(scores, student, " ".join([f"The result was {said}.", *outcome.notes]), who, why)
        held = {name: each.auto_score for each in grades if (name := scores.graded[each.cell_id]) in record.held}
        flagged = [each.id for each in grades if each.needs_manual_grade]
        return Acceptance(student, record, accepted, flagged, held, said)

    return transact(scores.book, save)


def take_back(scores: Scores, acceptance: Acceptance, who: str) -> None:
    """Undo an acceptance, unless the work has changed since."""
    student, flag = acceptance.student, update(Grade.__table__).where(Grade.id.in_(acceptance.flagged))

    def save() -> None:
        with explained(scores.book, "Undone", who):
            if read_record(scores.book, scores.assignment, student) != acceptance.after:
                raise CourseError("This work has changed since it was accepted, so that cannot be undone.")
            scores.book.db.execute(flag.values(needs_manual_grade=True))
            scores.set_automatic(acceptance.before.entry, acceptance.automatic)
        write_record(scores.book, scores.assignment, student, acceptance.before)
        _note(scores, student, "The acceptance was taken back.", who, "Undone")

    transact(scores.book, save)


def _note(scores: Scores, student: str, text: str, who: str, why: str) -> None:
    change = Change(now(), scores.assignment, student, "", "note", None, text, None, who or login_name(), why)
    add_changes(scores.book, [change])


def accept_lowered(scores: Scores) -> int:
    """Let every held mark and total fall, and return how many did. Other reasons for review stay."""
    results = scores.results()
    graded = {student: results.attempts(student) for student in results.partners if not results.why_ungraded(student)}
    held = {student: each for student, each in graded.items() if each.record.held or each.holding}

    def save() -> None:
        for student, attempts in held.items():
            record, why = attempts.record, "Lowered by `course grade --accept-lowered`"
            with explained(scores.book, why):
                scores.set_automatic(record.entry, record.held)
            if attempts.holding:
                _note(scores, student, f"The total fell to {attempts.if_accepted.score:g}.", "", why)
            lowered = replace(record, held={}, earlier=attempts.without_holding())
            write_record(scores.book, scores.assignment, student, lowered)

    transact(scores.book, save)
    return sum(len(each.record.held) or 1 for each in held.values())


def keep_earlier(scores: Scores, student: str) -> Path:
    """Decide that only the student's best earlier attempt counts. Returns its folder, for the caller to bring back."""
    attempts = scores.results().attempts(student)
    if not (chosen := attempts.best_earlier()):
        raise CourseError(f"No earlier attempt of {student} at {scores.assignment} is in {scores.course.attempts}.")
    last = submitted.fingerprint(submitted.files_in(attempts.folder)), stored_time(attempts.receipt.time)
    others = {last, (attempts.record.work, stored_time(attempts.entry.time)), *attempts.earlier_folders} - {chosen}
    earlier = [replace(each, is_dropped=each.key != chosen) for each in attempts.earlier]
    earlier += [GradedAttempt(*key, is_dropped=True) for key in sorted(others - {each.key for each in earlier})]
    folder = attempts.earlier_folders[chosen]

    def save() -> None:
        write_record(scores.book, scores.assignment, student, replace(attempts.record, earlier=earlier))
        _note(scores, student, f"The earlier attempt {folder.name} counts, and no other.", "", "Reviewed")

    transact(scores.book, save)
    return folder
