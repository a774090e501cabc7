"""Answers the marking page's requests. Each method takes a request's JSON and returns the reply's."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from helpers.course.errors import CourseError
from helpers.course.gradebook import decisions
from helpers.course.gradebook.manual.mark_sheet import AS_BLANK, Conflict, MarkingStep, take_steps
from helpers.course.gradebook.manual.markings import GradeRow
from helpers.course.gradebook.manual.rubric_edits import edit_rubric
from helpers.course.gradebook.manual.rubrics import Item
from helpers.course.gradebook.scores import Scores, open_scores
from helpers.course.grading.pool import Pool
from helpers.course.grading.run import grade_assignment
from helpers.course.lms.downloads.one_student import bring_back
from helpers.course.marking import review, wire
from helpers.course.marking.answer_queue import AnswerQueue, WrittenAnswer
from helpers.course.marking.views import (
    View,
    answer_view,
    by_similarity,
    history_lines,
    listed_view,
    question_view,
    shares_view,
    state_view,
)
from helpers.course.pages import markup
from helpers.course.sandbox.limits import Limits
from helpers.course.store.transactions import course_lock


class MarkingApi:
    # These never touch the gradebook, so a save that has to wait for it does not hold up the next answer.
    READ_ONLY = ("answer", "similarity", "preview")
    REQUESTS = (*READ_ONLY, "overview", "save", "rubric", "history", "cases", "case", "accept", "reopen", "earlier")

    def __init__(self, queue: AnswerQueue) -> None:
        self.queue, self.course, self.assignment = queue, queue.course, queue.assignment
        self._acceptances: dict[str, decisions.Acceptance] = {}

    def overview(self, _: Any = None) -> View:
        """Return every question with its list of answers, and the work that needs review."""
        queue = self.queue
        news, queue.news = [*queue.news, *queue.refresh()], []
        questions = [
            question_view(queue, name) | {"answers": [self._listed(answer) for answer in answers]}
            for name in queue.questions
            if (answers := queue.answers_to(name))
        ]
        return {"questions": questions, "cases": review.cases_view(queue), "news": news}

    def _listed(self, answer: WrittenAnswer) -> View:
        row, sheet = answer.row, self.queue.sheet
        shares = shares_view(sheet.shares[row.key], sheet.cells[row.grade_id])
        whose = {"name": self.queue.name(row.student), "shares": shares}
        return listed_view(answer) | state_view(row) | whose

    def answer(self, data: Any) -> View:
        return answer_view(self.queue, wire.text(data, "key"), shows_names=wire.field(data, "names", bool))

    def similarity(self, data: Any) -> View:
        answers = self.queue.answers_to(wire.text(data, "question"))
        return {"keys": by_similarity({answer.row.key: answer.summary.text for answer in answers})}

    def preview(self, data: Any) -> View:
        return {"html": markup.comment(wire.text(data, "text"))}

    def save(self, data: Any) -> View:
        """Save changes of marks, unless an answer has changed since the page showed it."""
        sent = wire.field(data, "steps", list)
        fingerprints = {wire.text(step, "key"): wire.text(step, "fingerprint") for step in sent}

        def check(row: GradeRow) -> None:
            if self.queue.fingerprint(row) != fingerprints[row.key]:
                raise Conflict("The student's answer has changed since this page showed it.")

        rows = take_steps(self.course, self.assignment, [_step(step) for step in sent], self.queue.who, check)
        return {row.key: state_view(row) for row in rows}

    def rubric(self, data: Any) -> View:
        """Replace a question's rubric, and work out its marks again."""
        if not (question := self.queue.questions.get(wire.text(data, "question"))):
            raise Conflict("This question is no longer in the source notebook. Reload the page.")
        items = [
            Item(wire.text(item, "id"), wire.number(item, "points"), wire.text(item, "text"))
            for item in wire.field(data, "items", list)
        ]
        version, revisit = wire.text(data, "version"), wire.field(data, "revisit", bool)
        effect = edit_rubric(self.course, self.queue.problem_set, question, version, items, self.queue.who, revisit)
        return {"said": f"The rubric is changed: {effect}"}

    def history(self, data: Any) -> View:
        if (key := wire.text(data, "key")) in self.queue.answers:
            row = self.queue.answers[key].row
            return {"lines": history_lines(self.course, self.queue.problem_set, row.student, row.grade_id)}
        return {"lines": history_lines(self.course, self.queue.problem_set, review.find_case(self.queue, key).student)}

    def cases(self, _: Any = None) -> View:
        """List the submissions that need review. The page calls each a case."""
        self.queue.news += self.queue.refresh()
        return {"cases": review.cases_view(self.queue)}

    def case(self, data: Any) -> View:
        outcome = review.find_case(self.queue, wire.text(data, "key"))
        exercises = review.case_view(self.queue, outcome, wire.field(data, "names", bool))
        return review.summary_view(self.queue, outcome) | {"exercises": exercises}

    def accept(self, data: Any) -> View:
        """Accept a submission's score, and return a receipt with which `reopen` can undo that."""
        with self._deciding(data) as (scores, student):
            acceptance = decisions.accept(scores, student, self.queue.who, wire.text(data, "why"))
        self._acceptances[receipt := secrets.token_hex(8)] = acceptance
        return {"receipt": receipt, "said": acceptance.said}

    def earlier(self, data: Any) -> View:
        """Bring back the best earlier attempt and grade it, as `course grade --keep-earlier` does."""
        limits = Limits.from_settings(self.course.config.Grading)
        with self._deciding(data) as (scores, student), Pool(self.course, limits, jobs=1) as pool:
            folder = decisions.keep_earlier(scores, student, self.queue.who, wire.text(data, "why"))
            bring_back(self.course, self.assignment, student, folder)
            [outcome] = grade_assignment(scores, pool, only=[student]).outcomes
        result = outcome.notes[0] if outcome.score is None else f"It scores {outcome.score:g} of {outcome.max_score:g}."
        return {"said": f"The earlier attempt counts. {result}"}

    @contextmanager
    def _deciding(self, data: Any) -> Iterator[tuple[Scores, str]]:
        """Yield the scores and the student of a case, provided that it is still as the page showed it."""
        with course_lock(self.course, waits=False):
            self.queue.news += self.queue.refresh()
            outcome = review.find_case(self.queue, wire.text(data, "key"))
            if review.seen(outcome) != wire.text(data, "seen"):
                raise Conflict("This score or its reasons have changed since the page showed them. Look again.")
            with open_scores(self.course, self.queue.problem_set) as scores:
                yield scores, outcome.student

    def reopen(self, data: Any) -> View:
        if not (acceptance := self._acceptances.get(wire.text(data, "receipt"))):
            raise CourseError("`course mark` has been restarted since this was accepted, so it cannot be undone.")
        with course_lock(self.course, waits=False), open_scores(self.course, self.queue.problem_set) as scores:
            decisions.take_back(scores, acceptance, self.queue.who)
        return {}


def _step(data: Any) -> MarkingStep:
    is_set_aside = wire.field(data, "isSetAside", bool)
    return MarkingStep(
        key=wire.text(data, "key"),
        rubric=wire.text(data, "version"),
        before=wire.marking(data, "before"),
        after=wire.marking(data, "after"),
        is_set_aside=None if is_set_aside == wire.field(data, "wasSetAside", bool) else is_set_aside,
        why=AS_BLANK if data.get("asBlank") else wire.text(data, "why").strip(),
    )
