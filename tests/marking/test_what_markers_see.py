"""No name, every copy of an answer, and the output that the student saw."""

import nbformat
import pytest
from nbformat.v4 import new_output

from helpers.course.marking.names import name_hider
from tests.marking.marked_class import PNG, QUESTION, Tab, course_mark
from tests.pages.small_course import (
    NAME,
    RIGHT,
    add_manual_code_question,
    command,
    filled_in,
    small_course,
    write,
)


@pytest.mark.parametrize(
    ("in_download", "typed", "shown"),
    [
        ("leeann", "By Ann Lee (ann.lee@uni.example.org), LEE, Ann", "By [name] ([name]), [name]"),
        ("vandijkjose", "José van Dijk wrote this", "[name] wrote this"),
        ("oneilmaryjane", "Mary O'Neil", "[name]"),
        ("liwei", r"C:\Users\wl 99\frogs.csv, weili_ps2", r"C:\Users\[name]\frogs.csv, [name]_ps2"),
        ("ridgeann", "Ridge and X@fit.rotation stay, as does Ann.", "Ridge and X@fit.rotation stay, as does Ann."),
    ],
)
def test_a_squashed_name_is_found_and_the_answer_is_left(in_download, typed, shown):
    assert name_hider([], [], [in_download], "")(typed) == shown


@pytest.mark.slow
def test_an_assistant_gets_saved_figures_and_no_name_and_a_review_shows_every_copy(tmp_path):
    course = small_course(tmp_path)
    add_manual_code_question(course, "plot")
    answers = {QUESTION: "It moves. Ann Lee, al99@uni.example.org", "plot": "open('C:/Users/al99/frogs.csv')"}
    notebook = filled_in(course, RIGHT | answers)
    cells = {cell.id: cell for cell in notebook.cells}
    cells["plot"].outputs = [new_output("display_data", {"image/png": PNG}), new_output("stream", text="12 frogs")]
    notebook.cells.insert(notebook.cells.index(cells["mean"]), cells["mean"] | {"source": "mean = 2.75", "id": "copy"})
    write(nbformat.from_dict(notebook), tmp_path / "download" / "leeann_41_901_ps1.ipynb")
    command(course, "collect", NAME, str(tmp_path / "download"))
    command(course, "grade", NAME, "--jobs", "1")

    course_mark(course, "--share", "bob")
    page = (course.root / "marking" / f"{NAME}-bob.html").read_text(encoding="utf-8")
    assert [each for each in ("Ann Lee", "al99", "leeann") if each in page] == []
    assert all(each in page for each in ("FileNotFoundError", "The grader did not get this output", "12 frogs", PNG))
    tab = Tab(course)
    [case] = tab.overview["cases"]
    html = tab.api.case(case | {"names": False})["exercises"][0]["html"]
    assert html.index(">3<") < html.index("Another copy") < html.index("2.75")
