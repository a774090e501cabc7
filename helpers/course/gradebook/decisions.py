"""What only the instructor can decide: to accept a result, and which attempt counts."""

from dataclasses import dataclass, replace
from pathlib import Path

from helpers.course import submitted
from helpers.course.errors import CourseError
from helpers.course.gradebook.attempts import stored_time
from helpers.course.gradebook.history import add_note, explained
from helpers.course.gradebook.records import GradedAttempt, GradingRecord, StoredSubmission, read_record, write_record
from helpers.course.gradebook.scores import Scores
from helpers.course.store.transactions import transact


@dataclass(frozen=True)
class Acceptance:
    """What accepting one result changed, so that it can be taken back."""

    student: str
    before: GradingRecord
    after: GradingRecord
    entry: StoredSubmission  # before its flags were cleared and its held marks fell
    said: str  # the score that now counts, in words


def accept(scores: Scores, student: str, who: str = "", why: str = "") -> Acceptance:
    """Settle the reasons for review, and let held marks fall. New work, or a new reason, asks for review again."""
    results = scores.results()
    if (outcome := results.outcome(student)).score is None:
        raise CourseError(f"{student}'s {scores.assignment} is {outcome.status}, so there is no score to accept.")
    record, attempts = results.records[student], results.attempts(student)
    review_flags, entry = results.review_flags(student, attempts), attempts.entry
    accepted = replace(record, accepted=review_flags, recheck={}, held={}, earlier=attempts.without_holding())
    why = why or "Reviewed"
    said = f"accepted at {outcome.score_if_accepted:g} of {outcome.max_score:g}"
    if outcome.held or outcome.is_total_held:
        cause = "the held marks fell" if outcome.held else "the earlier attempt no longer counts"
        said += f", down from {outcome.score:g}, as {cause}"

    def save() -> None:
        with explained(scores.book, why, who):
            scores.set_grades(
                record.entry, "needs_manual_grade", {name: name in entry.unmarked for name in entry.flagged}
            )
            scores.set_grades(record.entry, "auto_score", record.held)
        write_record(scores.book, scores.assignment, student, accepted)
        add_note(
            scores.book, scores.assignment, student, " ".join([f"The result was {said}.", *outcome.notes]), why, who
        )

    transact(scores.book, save)
    return Acceptance(student, record, accepted, entry, said)


def take_back(scores: Scores, acceptance: Acceptance, who: str) -> None:
    """Undo an acceptance, unless the work has changed since."""
    student, entry = acceptance.student, acceptance.entry
    held = {name: mark.automatic for name, mark in entry.marks.points.items() if name in acceptance.before.held}

    def save() -> None:
        with explained(scores.book, "Undone", who):
            if read_record(scores.book, scores.assignment, student) != acceptance.after:
                raise CourseError("This work has changed since it was accepted, so that cannot be undone.")
            scores.set_grades(entry.id, "needs_manual_grade", dict.fromkeys(entry.flagged, True))
            scores.set_grades(entry.id, "auto_score", held)
        write_record(scores.book, scores.assignment, student, acceptance.before)
        add_note(scores.book, scores.assignment, student, "The acceptance was taken back.", "Undone", who)

    transact(scores.book, save)


def accept_lowered(scores: Scores) -> int:
    """Let every held mark and total fall, and return how many did. Other reasons for review stay."""
    results = scores.results()
    graded = {student: results.attempts(student) for student in results.partners if not results.why_ungraded(student)}
    held = {student: each for student, each in graded.items() if each.record.held or each.holding}

    def save() -> None:
        for student, attempts in held.items():
            record, why = attempts.record, "Lowered by `course grade --accept-lowered`"
            with explained(scores.book, why):
                scores.set_grades(record.entry, "auto_score", record.held)
            if attempts.holding:
                add_note(
                    scores.book, scores.assignment, student, f"The total fell to {attempts.score_if_accepted:g}.", why
                )
            lowered = replace(record, held={}, earlier=attempts.without_holding())
            write_record(scores.book, scores.assignment, student, lowered)

    transact(scores.book, save)
    return sum(len(each.record.held) or 1 for each in held.values())


def keep_earlier(scores: Scores, student: str, who: str = "", why: str = "") -> Path:
    """Decide that only the student's best earlier attempt counts. Returns its folder, for the caller to bring back."""
    attempts = scores.results().attempts(student)
    if not (chosen := attempts.best_earlier()):
        raise CourseError(f"No earlier attempt of {student} at {scores.assignment} is in {scores.course.attempts}.")
    last = submitted.fingerprint(submitted.files_in(attempts.folder)), stored_time(attempts.receipt.time)
    others = {last, (attempts.record.work, stored_time(attempts.entry.time)), *attempts.earlier_folders} - {chosen}
    earlier = [replace(each, is_dropped=each.key != chosen) for each in attempts.earlier]
    earlier += [GradedAttempt(*key, is_dropped=True) for key in sorted(others - {each.key for each in earlier})]
    folder = attempts.earlier_folders[chosen]
    note = f"The earlier attempt {folder.name} counts, and no other."

    def save() -> None:
        write_record(scores.book, scores.assignment, student, replace(attempts.record, earlier=earlier))
        add_note(scores.book, scores.assignment, student, note, why or "Reviewed", who)

    transact(scores.book, save)
    return folder
