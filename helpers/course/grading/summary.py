"""What a grading run says at its end."""

import textwrap
from collections import Counter
from collections.abc import Iterator

from helpers.course.gradebook.status import Outcome
from helpers.course.submissions.handed_in import printable

MOST_NAMED = 12


def summary(assignment: str, outcomes: list[Outcome], newly_graded: int) -> Iterator[str]:
    counts = Counter(outcome.status for outcome in outcomes)
    tally = ", ".join(
        f"{counts[each]} {each}" for each in ("graded", "needs-review", "ungraded", "missing") if counts[each]
    )
    unchanged = len(outcomes) - counts["missing"] - newly_graded
    yield f"{assignment}: {tally} ({newly_graded} new or changed, {unchanged} unchanged)."
    for status in ("ungraded", "needs-review"):
        for outcome in (each for each in outcomes if each.status == status):
            score = "" if outcome.score is None else f", {round(outcome.score, 2):g} of {outcome.max_score:g}"
            yield f"  {status}: {_who(outcome)}{score}"
            yield from (_wrapped(note, 6) for note in outcome.notes)
    groups = {
        "missing": [each for each in outcomes if each.status == "missing"],
        "graded, with a note": [each for each in outcomes if each.status == "graded" and each.notes],
    }
    for label, group in groups.items():
        if group:
            more = f" and {len(group) - MOST_NAMED} more" if len(group) > MOST_NAMED else ""
            yield _wrapped(f"{label}: {', '.join(printable(each.student) for each in group[:MOST_NAMED])}{more}", 2)
    if unmarked := sum(len(outcome.unmarked) for outcome in outcomes):
        yield f"  {unmarked} answer{'s' * (unmarked != 1)} to mark by hand in Formgrader."


def advice(statuses: set[str]) -> Iterator[str]:
    if "needs-review" in statuses:
        yield "When you have looked at a needs-review: course grade ASSIGNMENT --accept STUDENT"
    if "ungraded" in statuses:
        yield "For ungraded work, collect a new file, or: course grade ASSIGNMENT --by-hand STUDENT"


def _who(outcome: Outcome) -> str:
    return printable(outcome.student) + (f" ({printable(outcome.name)})" if outcome.name != outcome.student else "")


def _wrapped(text: str, indent: int) -> str:
    margin = " " * indent
    return textwrap.fill(text, 110, initial_indent=margin, subsequent_indent=margin + "  ", break_on_hyphens=False)
