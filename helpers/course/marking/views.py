"""Makes the marking page, and the data that it shows. It holds HTML only where `markup` has made it safe."""

import base64
import hashlib
from collections.abc import Callable, Iterable
from dataclasses import asdict
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
from markupsafe import Markup

from helpers.checks.check_data import PLACEHOLDER
from helpers.course.assignment.model import MODEL_ID, NO_ID, ProblemSet
from helpers.course.folder import Course
from helpers.course.gradebook.history import Change, history_of
from helpers.course.gradebook.lateness import local_time
from helpers.course.gradebook.manual.markings import GradedCell, GradeRow
from helpers.course.gradebook.manual.shares import Share
from helpers.course.marking.answer_queue import AnswerQueue, WrittenAnswer
from helpers.course.marking.answers import ShownCell
from helpers.course.pages import markup
from helpers.course.pages.render import render

View = dict[str, Any]
UNKNOWN = "Formgrader or another program"


def page(queue: AnswerQueue, marker: str, data: View, is_served: bool) -> str:
    """Return the instructor's page, or an assistant's, as one file with its styles and scripts inside."""
    own = ("outbox.js", "rubric.js", "review.js") if is_served else ("assistant.js",)
    paths = (Path(__file__).with_name("templates") / name for name in ("common.js", *own, "screen.js", "marking.js"))
    script = "\n".join(path.read_text(encoding="utf-8") for path in paths)
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    about = {"title": queue.problem_set.title, "marker": marker, "is_served": is_served}
    return render("marking.html", **about, data=data, script=script, script_hash=script_hash)


def question_view(queue: AnswerQueue, grade_id: str) -> View:
    """Return a question's prompt, model answer and rubric."""
    question, cell = queue.questions[grade_id], queue.sheet.cells[grade_id]
    model = question.scheme.model
    is_code = question.template.cell["cell_type"] == "code"
    return {
        "id": grade_id,
        "title": markup.title_line(question.title),
        "model": "" if question.is_task else _code(model) if is_code else markup.prompt(model),
        "guidance": markup.prompt(question.scheme.guidance),
        "outOf": cell.out_of,
        "version": cell.version,
        "rubric": [asdict(item) | {"html": markup.title_line(item.text)} for item in cell.rubric],
        **_asked(queue, grade_id, MODEL_ID),
    }


def _asked(queue: AnswerQueue, grade_id: str, typed_id: str) -> View:
    """Return a question's prompt and background, with the numbers for the id that a student typed."""
    question = queue.questions[grade_id]
    texts = {"prompt": question.prompt, "background": question.background}
    return {name: _with_numbers(queue, text, typed_id) for name, text in texts.items()}


def _with_numbers(queue: AnswerQueue, text: str, typed_id: str) -> Markup:
    check_data = queue.problem_set.check_data
    if not (check_data.is_personal and PLACEHOLDER.search(text)):
        return markup.prompt(text)
    return markup.prompt(check_data.fill(text, typed_id) if typed_id else NO_ID)


def listed_view(answer: WrittenAnswer) -> View:
    """Return an answer's entry in its question's list, with nothing that identifies the student."""
    row, text = answer.row, answer.summary.text if answer.is_blank else ""
    shared = {"key": row.key, "fingerprint": answer.summary.fingerprint, "automatic": row.automatic}
    return shared | {"isBlank": answer.is_blank, "blankText": text}


def state_view(row: GradeRow) -> View:
    """Return an answer's current mark, its review flag, and who gave it."""
    by = row.reason.who if row.reason else ""
    return {"marking": asdict(row.marking), "reviewFlag": row.review_flag, "by": by, "unseen": sorted(row.unseen)}


def shares_view(shares: dict[str, Share], cell: GradedCell) -> list[View]:
    """Return each assistant's mark for an answer. One who made two marks is listed twice."""
    return [
        {"marker": share.marker, "sent": marking and asdict(cell.worked_out(marking))}
        for share in shares.values()
        if share.sent or not share.is_withdrawn
        for marking in ([share.sent, share.rival] if share.rival else [share.sent])
    ]


def answer_view(queue: AnswerQueue, key: str, *, shows_names: bool = False) -> View:
    """Return an answer as HTML, with the student's related cells. Their name is hidden unless `shows_names`."""
    answer = queue.find(key)
    student, question = answer.row.student, queue.questions[answer.row.grade_id]
    work, own_prompts = queue.work(student), queue.problem_set.check_data.prompts
    typed_id = queue.sheet.records[student].typed_id
    hide = str if shows_names else queue.hider(student)
    related = [
        Markup('<div class="prose soft">{}</div>').format(
            _with_numbers(queue, own_prompts[template.grade_id], typed_id)
        )
        if template.grade_id in own_prompts
        else passages_html(work.cell(template), hide)
        for template in (queue.problem_set.templates[place] for place in question.related)
    ]
    html = by_hand_html(queue, student) if answer.is_by_hand else passages_html(work.answer(question), hide)
    view = {"fingerprint": work.summary(question).fingerprint, "html": html, "related": list(filter(None, related))}
    return view | (_asked(queue, answer.row.grade_id, typed_id) if own_prompts else {})


def by_hand_html(queue: AnswerQueue, student: str) -> Markup:
    folder = (queue.course.submitted / student / queue.assignment).as_posix()
    return Markup("<p>This work is marked by hand, from paper or from the files in <code>{}</code>.</p>").format(folder)


def passages_html(passages: Iterable[ShownCell], hide: Callable[[str], str]) -> Markup:
    """Render a student's cells. `hide` takes their name out of each text."""
    parts = []
    for passage in passages:
        if passage.label:
            tone = "label caution with-figure" if passage.pictures else "label caution"
            parts.append(Markup('<p class="{}">{}</p>').format(tone, passage.label))
        if passage.text and passage.is_code:
            parts.append(_code(hide(passage.text)))
        elif passage.text:
            parts.append(Markup('<div class="prose" dir="auto">{}</div>').format(markup.answer(hide(passage.text))))
        if passage.printed:
            parts.append(Markup('<pre class="printed">{}</pre>').format(markup.shortened(hide(passage.printed))))
        parts += [Markup('<img src="{}" alt="A picture of the student’s">').format(each) for each in passage.pictures]
    return Markup().join(parts)


def _code(text: str) -> Markup:
    return Markup("<pre><code>{}</code></pre>").format(markup.code(text))


def history_lines(course: Course, problem_set: ProblemSet, student: str, grade_id: str = "") -> list[str]:
    """Describe each change of a student's marks, or of one cell's mark."""
    labels = {
        name: f"{exercise.title} ({name})" if len(exercise.parts) > 1 else exercise.title
        for exercise in problem_set.exercises
        for name in exercise.parts
    }
    places = {name: place for place, name in enumerate(labels)}
    changes = [each for each in history_of(course, problem_set.assignment, student) if grade_id in ("", each.grade_id)]
    # Changes that were made together reach the gradebook in no set order.
    return [
        _line(course, change, labels.get(change.grade_id, change.grade_id))
        for _, together in groupby(changes, lambda each: (each.time, each.who, each.why))
        for change in sorted(together, key=lambda each: places.get(each.grade_id, len(places)))
    ]


def _line(course: Course, change: Change, label: str) -> str:
    time = local_time(course, change.time).strftime("%Y-%m-%d %H:%M:%S %Z")
    if change.what == "note":
        what = change.after or "The mark stands."
    else:
        before, after = (_value(change, each) for each in (change.before, change.after))
        what = f"{change.what.capitalize()} from {before} to {after}."
    items = "".join(f"\n    ✓ {item}" for item in change.items or ())
    heading = " · ".join(filter(None, (time, label, change.who or UNKNOWN, change.why)))
    return f"{heading}\n    {what}{items}"


def _value(change: Change, value: str | None) -> str:
    if not value:
        return "none"
    return f"“{value}”" if change.what == "comment" else value.removesuffix(".0")


def by_similarity(texts: dict[str, str]) -> list[str]:
    """Order the keys so that each text is followed by the most similar one left, starting from the most typical."""
    from sklearn.feature_extraction.text import TfidfVectorizer

    keys = sorted(texts)
    if len(keys) < 3:
        return keys
    # Runs of letters serve for any language, and for code and numbers.
    vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4)).fit_transform(f"{texts[key]} ." for key in keys)
    similarity = (vectors @ vectors.T).toarray()
    order = [int(similarity.sum(axis=0).argmax())]
    while len(order) < len(keys):
        similarity[:, order[-1]] = -np.inf
        order.append(int(similarity[order[-1]].argmax()))
    return [keys[place] for place in order]
