"""What a grading run says at its end."""

import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator

from helpers.course.folder import Course
from helpers.course.gradebook.scores import Move
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.submitted import printable

MOST_NAMED = 12


def summary(assignment: str, outcomes: list[StudentOutcome], newly_graded: int) -> Iterator[str]:
    counts = Counter[str](outcome.status for outcome in outcomes)
    statuses = ("graded", "needs-review", "ungraded", "missing", "excused", "withdrawn")
    tally = ", ".join(f"{counts[each]} {each}" for each in statuses if counts[each])
    unchanged = max(0, counts["graded"] + counts["needs-review"] + counts["ungraded"] - newly_graded)
    yield f"{assignment}: {tally} ({newly_graded} new or changed, {unchanged} unchanged)."
    alike = defaultdict(list)
    for status in ("ungraded", "needs-review"):
        for outcome in (each for each in outcomes if each.status == status):
            alike[status, outcome.notes].append(outcome)
    for (status, notes), group in alike.items():
        yield _wrapped(f"{status}: {'; '.join(map(_who, group))}", 2)
        yield from (_wrapped(note, 6) for note in notes)
    groups = {
        "missing": [each for each in outcomes if each.status == "missing"],
        "graded, with a note": [each for each in outcomes if each.status == "graded" and each.notes],
    }
    for label, group in groups.items():
        if group:
            more = f" and {len(group) - MOST_NAMED} more" if len(group) > MOST_NAMED else ""
            yield _wrapped(f"{label}: {', '.join(printable(each.student) for each in group[:MOST_NAMED])}{more}", 2)
    if unmarked := sum(len(outcome.unmarked) for outcome in outcomes):
        yield f"  {unmarked} answer{'s' * (unmarked != 1)} to mark by hand: course mark {assignment}"


def moved(moves: dict[str, list[Move]]) -> Iterator[str]:
    """Every mark that moved, with all the students for whom it moved alike."""
    students = defaultdict(list)
    for student in sorted(moves):
        for move in moves[student]:
            students[move].append(printable(student))
    if students:
        yield f"  Marks that moved: {sum(map(len, students.values()))}"
    for move in sorted(students):
        change = f"{move.grade_id}, from {move.before:g} to {move.after:g}{', held for review' * move.is_held}"
        yield _wrapped(f"{change}: {', '.join(students[move])}", 6)


def advice(course: Course, outcomes: list[StudentOutcome]) -> Iterator[str]:
    """Yield the commands that settle the work which needs attention."""
    statuses, names = {each.status for each in outcomes}, {each.assignment for each in outcomes}
    name = course.short_name(*names) if len(names) == 1 else "ASSIGNMENT"
    if "needs-review" in statuses:
        yield f"When you have looked at a needs-review: course grade {name} --accept STUDENT"
    if any(each.has_attempt_to_choose for each in outcomes):
        yield f"To count an earlier attempt and not the last: course grade {name} --keep-earlier STUDENT"
    if any(each.held or each.is_total_held for each in outcomes):
        yield f"Held marks stay out of the LMS. To let them all fall: course grade {name} --accept-lowered"
    if "ungraded" in statuses:
        yield f"For ungraded work, collect a new file, or: course grade {name} --by-hand STUDENT"


def _who(outcome: StudentOutcome) -> str:
    name = f" ({printable(outcome.name)})" if outcome.name != outcome.student else ""
    score = "" if outcome.score is None else f", {round(outcome.score, 2):g} of {outcome.max_score:g}"
    return printable(outcome.student) + name + score


def _wrapped(text: str, indent: int) -> str:
    margin = " " * indent
    return textwrap.fill(text, 110, initial_indent=margin, subsequent_indent=margin + "  ", break_on_hyphens=False)
