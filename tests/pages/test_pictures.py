"""A student's words and pictures reach the marker and the feedback as they were written."""

import base64
import io
import json
import random

import pytest
from bs4 import BeautifulSoup
from nbconvert.filters import markdown2html_mistune
from PIL import Image

from helpers.course.assignment.read import read_problem_set
from helpers.course.gradebook.graded_work import LARGEST_FIGURE, read_cells
from helpers.course.grading.write_up import write_up
from helpers.course.pages import markup
from helpers.course.submissions.rebuild import rebuild_submission
from tests.grading.scratch_course import NAME, Work, make_course
from tests.pages.small_course import words


def picture(kind, side=8):
    saved = io.BytesIO()
    Image.frombytes("RGB", (side, side), random.Random(0).randbytes(3 * side * side)).save(saved, kind)
    return saved.getvalue()


def encoded(kind, side=8):
    return base64.b64encode(picture(kind, side)).decode()


@pytest.fixture(scope="module")
def written_up(tmp_path_factory):
    problem_set = read_problem_set(make_course(tmp_path_factory.mktemp("course")), NAME)

    def written_up(text, attachments=None, files=None):
        work = Work(explain=text).set("explain", attachments=attachments)
        result = write_up(
            problem_set, rebuild_submission({"ps1.ipynb": bytes(work)} | (files or {}), problem_set), {}, {}
        )
        return result, next(cell for cell in json.loads(result.notebook)["cells"] if cell["id"] == "explain")

    return written_up


SHOWN = {
    "pasted": lambda: ("![](attachment:image.png)", {"image.png": {"image/png": encoded("PNG")}}),
    "data-uri": lambda: (f"![a](data:image/png;base64,{encoded('PNG')})",),
    "data-uri-in-a-tag": lambda: (f'<img src="data:image/gif;base64,{encoded("GIF")}">',),
    "three-megabytes": lambda: ("![](attachment:a.png)", {"a.png": {"image/png": encoded("PNG", 1000)}}),
    "webp": lambda: ("![](attachment:a.webp)", {"a.webp": {"image/webp": encoded("WEBP")}}),
    "tag": lambda: ('<img src="attachment:a b.png" width=400>', {"a b.png": {"image/png": encoded("PNG")}}),
    "file": lambda: ("![](figures/Sketch%20(1).JPG)", None, {"sketch (1).jpg": picture("JPEG")}),
}


@pytest.mark.parametrize("how", SHOWN)
def test_a_picture_is_shown_however_it_was_put_in(written_up, how):
    result, cell = written_up(*SHOWN[how]())
    ((name, bundle),) = cell["attachments"].items()
    (data,) = bundle.values()
    assert cell["source"].endswith(f"](attachment:{name})") and result.notes == ()
    assert len(data) <= LARGEST_FIGURE and Image.open(io.BytesIO(base64.b64decode(data))).format in ("PNG", "JPEG")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("![](sketch.png)", "no file of that name was handed in"),
        ("![](attachment:gone.png)", "the notebook does not hold it"),
        ("![](http://127.0.0.1/a.png)", "it is on the web"),
        ("![](photo.heic)", "it cannot be read as PNG"),
    ],
)
def test_a_picture_that_cannot_be_shown_leaves_a_note(written_up, text, cause):
    result, cell = written_up(text, files={"photo.heic": b"ftypheic"})
    assert cause in result.notes[0] and cause in cell["source"]


def test_less_than_is_shown_as_typed_in_formgrader_and_in_feedback(written_up, tmp_path):
    typed = "As l1<l2 and l3>l4, <u onclick=x>no</u>"
    result, cell = written_up(typed)
    (tmp_path / "graded.ipynb").write_text(result.notebook, encoding="utf-8")
    ours = next(each["source"] for each in read_cells(tmp_path / "graded.ipynb") if each["id"] == "explain")
    for html in (markdown2html_mistune(cell["source"]), markup.answer(ours)):
        assert words(BeautifulSoup(str(html), "html.parser")) == typed
