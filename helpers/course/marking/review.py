"""Makes the marking page's data for each case: a submission whose status is `needs-review`."""

from helpers.course.gradebook.manual.mark_sheet import Conflict, read_mark_sheet
from helpers.course.gradebook.status import StudentOutcome
from helpers.course.marking.answer_queue import AnswerQueue
from helpers.course.marking.views import View, by_hand_html, passages_html, shares_view, state_view
from helpers.course.pages import markup
from helpers.course.submitted import digest


def case_key(outcome: StudentOutcome) -> str:
    """Return an id for the page that does not name the student."""
    return digest([outcome.assignment, outcome.student])


def seen(outcome: StudentOutcome) -> str:
    """Return a hash of the score and its reasons, so that only what the page showed can be accepted."""
    return digest([outcome.notes, outcome.score, outcome.score_if_accepted])


def cases_view(queue: AnswerQueue) -> list[View]:
    waiting = [outcome for outcome in queue.outcomes.values() if outcome.status == "needs-review"]
    return [summary_view(queue, outcome) for outcome in sorted(waiting, key=case_key)]


def summary_view(queue: AnswerQueue, outcome: StudentOutcome) -> View:
    return {
        "key": case_key(outcome),
        "name": queue.name(outcome.student),
        "isWaiting": outcome.status == "needs-review",
        "score": outcome.score,
        "ifAccepted": outcome.score_if_accepted,
        "hasEarlier": outcome.has_attempt_to_choose,
        "outOf": outcome.max_score,
        "reasons": [markup.sentence(note) for note in outcome.notes],
        "seen": seen(outcome),
    }


def find_case(queue: AnswerQueue, key: str) -> StudentOutcome:
    for outcome in queue.outcomes.values():
        if outcome.notebook and case_key(outcome) == key:
            return outcome
    raise Conflict("This work no longer has a score. Reload the page.")


def case_view(queue: AnswerQueue, outcome: StudentOutcome, shows_names: bool) -> list[View]:
    """Return, for each exercise, what the student wrote and each part's points."""
    student = outcome.student
    sheet, work = read_mark_sheet(queue.course, queue.assignment, student), queue.work(student)
    rows, record = {row.grade_id: row for row in sheet.rows.values()}, sheet.records[student]
    templates = {template.grade_id: template for template in queue.problem_set.templates}
    hide = str if shows_names else queue.hider(student)

    def part(name: str, label: str) -> View:
        row, cell = rows[name], sheet.cells[name]
        return state_view(row) | {
            "key": row.key,
            "id": name,
            "label": label,
            "outOf": cell.out_of,
            "version": cell.version,
            "automatic": row.automatic,
            "lower": record.held.get(name) if name in outcome.held else None,
            "rubric": [{"id": item.id} for item in cell.rubric],
            "shares": shares_view(sheet.shares[row.key], cell),
            "isWritten": name in queue.questions,
            "fingerprint": queue.fingerprint(row),
            "finding": markup.sentence(hide(record.findings[name].sentence)) if name in record.findings else "",
        }

    def written(names: list[str]) -> str:
        if record.by_hand:
            return by_hand_html(queue, student)
        cells = (
            work.answer(queue.questions[n]) if n in queue.questions else work.with_copies(templates[n]) for n in names
        )
        return passages_html((passage for cell in cells for passage in cell), hide)

    return [
        {
            "title": markup.title_line(exercise.title),
            "html": written(list(exercise.stubs | exercise.parts)),
            "parts": [part(name, label) for name, label in exercise.parts.items() if name in rows],
        }
        for exercise in queue.problem_set.exercises
    ]
