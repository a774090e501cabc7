"""Work that the grader cannot run, and that a person marks from the student's own files."""

from dataclasses import replace

from helpers.course import submitted
from helpers.course.errors import CourseError
from helpers.course.gradebook.scores import Scores

BY_HAND = "This work is marked by hand from the files that were handed in."


def open_for_marking(scores: Scores, student: str) -> None:
    """Put a blank notebook in Formgrader, where each question's points can be typed in."""
    from helpers.course.grading.write_up import unanswered

    status = scores.results(knowing=student).outcome(student).status
    if status == "missing" or not (status == "ungraded" or scores.record(student).by_hand):
        raise CourseError(f"--by-hand is for ungraded work, and {student}'s {scores.assignment} is {status}.")
    result = unanswered(scores.problem_set, [BY_HAND])
    work = _fingerprint(scores, student)
    unmarked = replace(result, scores=dict.fromkeys(result.scores), blank=frozenset())
    scores.enter(student, work, replace(unmarked, answers=dict.fromkeys(result.answers, work)), by_hand=True)


def stays_by_hand(scores: Scores, student: str) -> bool:
    """Work that is marked by hand is not run again until the student's files change."""
    record = scores.record(student)
    return record.by_hand and record.work == _fingerprint(scores, student)


def _fingerprint(scores: Scores, student: str) -> str:
    return submitted.fingerprint(submitted.files_in(scores.course.submitted / student / scores.assignment))
