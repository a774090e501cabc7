"""A small graded class with written answers, and the requests that the page would make about it."""

import json
from pathlib import Path

import nbformat
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell

from helpers.course.cli import run
from helpers.course.gradebook.status import outcomes
from helpers.course.marking.answer_queue import AnswerQueue
from helpers.course.marking.api import MarkingApi
from tests.pages.small_course import NAME, RIGHT, command, filled_in, small_course, write

QUESTION = "explain-why"
ITEMS = "- 2 points: says that $\\bar x$ moves.\n- 2 points: names the outlier.\n- 1 point: compares with the median."
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
HTML = "<img src=x onerror=alert(1)></script><script>alert(2)</script>"
ANSWERS = {
    "s-ada": "Because $\\bar x$ moves with the 6. (Ada Lovelace, s-ada)",
    "s-ben": "The outlier pulls the mean up.",
    "s-cyd": "An outlier pulls the mean upwards.",
    "s-dev": f"{HTML} is text.",
    "s-eve": "See my sketch: ![sketch](attachment:sketch.png)",
    "s-idk": "I don't know",
    "s-nil": "YOUR ANSWER HERE",
}


def edit_source(course, old, new):
    notebook = nbformat.read(path := course.source_notebook(NAME), 4)
    [cell] = [cell for cell in notebook.cells if old in cell.source]
    cell.source = cell.source.replace(old, new)
    nbformat.write(notebook, path)


def hand_in(course, student, answer):
    notebook = filled_in(course, RIGHT | {QUESTION: answer, "mean": f"mean = 3  # by {student}"})
    place = [cell.id for cell in notebook.cells].index(QUESTION)
    if student == "s-eve":
        notebook.cells[place].attachments = {"sketch.png": {"image/png": PNG}}
        notebook.cells[place + 1 : place + 1] = [new_markdown_cell("It goes on here."), new_code_cell("print(6 * 7)")]
    path = write(notebook, course.submitted / student / NAME / f"{NAME}.ipynb")
    if student == "s-ben":
        path.with_name("collected.json").write_text(json.dumps({"review": True, "notes": ["Two files came in."]}))


def graded_class(folder):
    course = small_course(folder)
    edit_source(course, "A secret scheme.", f"{ITEMS}\nA secret word for markers.")
    for student, answer in ANSWERS.items():
        hand_in(course, student, answer)
    with course.gradebook() as book:
        book.add_student("s-ada", first_name="Ada", last_name="Lovelace")
    command(course, "grade", NAME, "--jobs", "1")
    return course


def stored(course, student, grade_id=QUESTION, assignment=NAME):
    """The points and the comment, as Formgrader reads them."""
    with course.gradebook() as book:
        whose = (grade_id, assignment, assignment, student)
        return book.find_grade(*whose).manual_score, book.find_comment(*whose).manual_comment


def statuses(course):
    return {outcome.student: outcome.status for outcome in outcomes(course, NAME)}


def course_mark(course, *arguments):
    return run(["mark", NAME, *map(str, arguments)], course.root)


class Tab:
    """One tab of the instructor's browser: it knows only what it last loaded."""

    def __init__(self, course, assignment=NAME, who="prof"):
        self.api = MarkingApi(AnswerQueue(course, assignment, who))
        self.load()

    def load(self):
        self.overview = json.loads(json.dumps(self.api.overview()))
        self.question = self.overview["questions"][0]
        self.answers = {self.api.queue.answers[each["key"]].row.student: each for each in self.question["answers"]}
        return self

    def view(self, student, names=False):
        return self.api.answer({"key": self.answers[student]["key"], "names": names})

    def mark(self, student, *ticks, aside=False, why="", **given):
        answer = self.answers[student]
        items = None if "points" in given else [self.question["rubric"][tick - 1]["id"] for tick in ticks]
        step = {"key": answer["key"], "fingerprint": answer["fingerprint"], "version": self.question["version"]}
        step |= {"before": answer["marking"], "after": answer["marking"] | {"items": items} | given, "why": why}
        step |= {"wasSetAside": bool(answer["reviewFlag"]), "isSetAside": aside}
        answer |= json.loads(json.dumps(self.api.save({"steps": [step]})[answer["key"]]))
        return step

    def set_rubric(self, items, revisit=False):
        request = {"question": self.question["id"], "version": self.question["version"]}
        said = self.api.rubric(request | {"items": items, "revisit": revisit})["said"]
        self.load()
        return said


def shared_data(course, marker):
    page = (course.root / "marking" / f"{NAME}-{marker}.html").read_text(encoding="utf-8")
    return json.loads(BeautifulSoup(page, "html.parser").find(id="data").string)


def send_back(course, marker, *ticks, time=1_700_000_000_000) -> Path:
    """The file of an assistant who gave every answer these items."""
    data = shared_data(course, marker)
    [question] = data["questions"]
    marking = {"items": [question["rubric"][tick - 1]["id"] for tick in ticks], "adjustment": 0, "comment": "Ça va."}
    same = {"version": question["version"], "marking": marking, "isSetAside": False, "why": "", "time": time}
    marks = [same | {"key": each["key"], "fingerprint": each["fingerprint"]} for each in question["answers"]]
    path = course.root / f"{marker}-{time}.json"
    path.write_text(json.dumps({"format": 1, "assignment": NAME, "marker": marker, "marks": marks}))
    return path
