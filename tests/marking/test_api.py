"""One record: what the page does is in nbgrader's gradebook, and what others do there shows on the page."""

import subprocess
import sys
import time

import pytest
from bs4 import BeautifulSoup

from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook.manual.mark_sheet import Conflict
from helpers.course.store.transactions import course_lock
from tests.marking.marked_class import HTML, QUESTION, Tab, course_mark, edit_source, hand_in, statuses, stored
from tests.pages.small_course import NAME, active_parts, command, mark, parse, words


def test_an_answer_comes_whole_as_text_and_without_its_name(course):
    tab = Tab(course)
    assert "Explain." in tab.question["prompt"] and "A secret model answer" in tab.question["model"]
    assert [item["points"] for item in tab.question["rubric"]] == [2, 2, 1]
    assert "A secret word for markers" in tab.question["guidance"]
    assert {student for student, each in tab.answers.items() if each["isBlank"]} == {"s-idk", "s-nil"}
    ada = tab.view("s-ada")
    assert "<math" in ada["html"] and "([name], [name])" in ada["html"] and "# by [name]" in ada["related"][0]
    assert "Ada Lovelace" in tab.view("s-ada", names=True)["html"]
    assert all(part in tab.view("s-eve")["html"] for part in ("data:image/png", "It goes on here.", ">42<"))
    shown = BeautifulSoup(tab.view("s-dev")["html"], "html.parser")
    assert HTML in shown.get_text() and not active_parts(shown)


def test_marks_go_both_ways_between_the_page_and_formgrader_with_their_history(course, capsys):
    tab, comment = Tab(course), "  2*a*b <b>&amp; naïve 平均\nsecond line"
    tab.mark("s-ada", 1, 3, comment=comment)
    assert stored(course, "s-ada") == (3, comment)
    tab.mark("s-ada", 1, 3, adjustment=0.5, why="She asked, and was right")
    mark(course, "s-ada", QUESTION, manual_score=1)
    seen = tab.load().answers["s-ada"]["marking"]
    assert (seen["points"], len(seen["items"]), seen["adjustment"]) == (1, 2, -2)
    assert course_mark(course, "--history", "s-ada") == 0
    history = " ".join(capsys.readouterr().out.split())
    assert "prof · Marked by rubric Mark from none to 3. ✓ says that $\\bar x$ moves. ✓ compares with" in history
    assert "prof · She asked, and was right Mark from 3 to 3.5." in history
    assert history.endswith("Formgrader or another program Mark from 3.5 to 1.")


@pytest.mark.parametrize("stale", [None, 2])
def test_extra_credit_from_a_formgrader_that_was_left_open_keeps_the_newer_mark(course, stale):
    tab = Tab(course)
    tab.mark("s-ada", 1)
    tab.mark("s-ada", 1, 3)
    mark(course, "s-ada", QUESTION, manual_score=stale, extra_credit=1)
    assert (stored(course, "s-ada")[0], tab.load().api.queue.outcomes["s-ada"].score) == (3, 9)
    assert "from 3 to" not in "".join(tab.api.history(tab.answers["s-ada"])["lines"])
    mark(course, "s-ada", QUESTION, manual_score=2, extra_credit=1)
    assert stored(course, "s-ada")[0] == 2


def test_nobody_has_missed_an_item_that_was_added_after_their_mark(course):
    tab = Tab(course)
    for student in ("s-ada", "s-cyd", "s-dev"):
        tab.mark(student, 1, 2)
    tab.set_rubric([*tab.question["rubric"], {"id": "", "points": 1, "text": "is brief."}])
    tab.mark("s-cyd", 1, 2, 3)
    command(course, "feedback")
    command(course, "report")
    pages = [words(parse(course.feedback / each / NAME / f"{NAME}.html")) for each in ("s-ada", "s-cyd")]
    assert ["is brief" in page for page in pages] == [False, True]
    assert "1 of 1 is brief. 1c. Why?" in map(words, parse(course.root / "reports/report.html").select(".missed tr"))
    edit_source(course, "- 1 point: is brief.", "- 1 point: is brief.\n- 1 point: gives the units.")
    assert "3 set aside" in tab.load().overview["news"][0]


def test_an_item_cannot_be_worth_more_than_its_question(course):
    tab = Tab(course)
    tab.mark("s-ada", 3)
    with pytest.raises(CourseError, match="has 15 points, but the question has 5"):
        tab.set_rubric([tab.question["rubric"][0] | {"points": 15}])
    edit_source(course, "- 1 point: compares", "- 15 points: compares")
    assert "is not used until you mend it" in tab.load().overview["news"][0]
    assert stored(course, "s-ada")[0] == 1


def test_a_second_tab_overwrites_nothing_and_a_repeated_save_changes_nothing(course):
    first, second = Tab(course), Tab(course)
    step = first.mark("s-ben", 1)
    first.api.save({"steps": [step]})
    with pytest.raises(Conflict, match="another tab"):
        second.mark("s-ben", 3)
    with pytest.raises(CourseError, match="from 0 to 5"):
        first.mark("s-ben", points=6)
    assert stored(course, "s-ben") == (2, None)
    assert len(first.api.history({"key": step["key"]})["lines"]) == 1


def test_a_rubric_edited_on_the_page_moves_the_marks_and_the_source(course):
    tab, stale = Tab(course), Tab(course)
    tab.mark("s-ada", 1, 2)
    tab.mark("s-cyd", 2, 3)
    tab.mark("s-dev", points=4)
    before = one, two, three = tab.question["rubric"]
    items = [
        one | {"points": 1, "text": "Quite other words."},
        two,
        three,
        {"id": "", "points": 1, "text": "is brief."},
    ]
    assert tab.set_rubric(items).endswith("1 of 2 marks moved (0 up, 1 down).")
    assert [stored(course, each)[0] for each in ("s-ada", "s-cyd", "s-dev")] == [3, 3, 4]
    source = course.source_notebook(NAME).read_text()
    assert all(line in source for line in ("- 1 point: Quite other words.", "- 1 point: is brief.", "A secret word"))
    assert statuses(course)["s-ada"] == "graded"
    with pytest.raises(Conflict, match="rubric has changed"):
        stale.mark("s-eve", 1)
    with pytest.raises(CourseError, match="cannot hold"):
        tab.set_rubric([one | {"text": "END MARK SCHEME"}])
    with course_lock(course), pytest.raises(CourseError, match="Try again"):
        tab.set_rubric([one])
    tab.set_rubric([two, three])
    tab.set_rubric(before, revisit=True)
    assert (stored(course, "s-ada")[0], statuses(course)["s-ada"]) == (4, "needs-review")


def test_a_scheme_edited_in_the_source_is_followed_and_what_is_unclear_goes_to_a_person(course):
    tab = Tab(course)
    tab.mark("s-ada", 1)
    tab.mark("s-cyd", 3)
    edit_source(course, "- 2 points: says that", "- 1,5 points: says clearly that")
    assert tab.load().overview["news"][0].endswith("1 of 2 marks moved (0 up, 1 down).")
    edit_source(course, "- 1 point: compares with the median.", "- 1.5 points: gives a robust alternative.")
    assert tab.load().overview["news"][0].endswith("0 of 2 marks moved, and 1 set aside for a second look.")
    assert [stored(course, each)[0] for each in ("s-ada", "s-cyd")] == [1.5, 1]
    assert tab.answers["s-cyd"]["reviewFlag"] and not tab.answers["s-ada"]["reviewFlag"]


def test_work_under_review_shows_its_reasons_and_is_accepted_or_not(course):
    tab = Tab(course)
    tab.mark("s-ben", 1, aside=True)
    [stale], [case] = tab.overview["cases"], tab.load().overview["cases"]
    assert "set aside" in case["reasons"][0] and "Two files came in." in case["reasons"]
    exercises = tab.api.case({"key": case["key"], "names": False})["exercises"]
    assert [part["automatic"] for each in exercises for part in each["parts"]] == [2, 1, 2, None]
    with pytest.raises(Conflict, match="Look again"):
        tab.api.accept(stale | {"why": ""})
    receipt = tab.api.accept(case | {"why": "The right file"})
    assert statuses(course)["s-ben"] == "graded"
    assert "prof · The right file" in tab.api.history(case)["lines"][-1]
    tab.api.reopen(receipt)
    assert tab.load().overview["cases"] == [case]


def test_feedback_and_report_show_the_items(course):
    tab = Tab(course)
    tab.mark("s-ada", 1, adjustment=0.5)
    tab.mark("s-cyd", 1, 2)
    command(course, "feedback")
    command(course, "report")
    path = course.feedback / "s-ada" / NAME / f"{NAME}.html"
    rows = [words(row) for row in parse(path).select(".rubric tbody tr")]
    assert rows[0].startswith("✓ earned says that") and rows[0].endswith("2 of 2")
    assert rows[1:] == [
        "✗ missed names the outlier. 0 of 2",
        "✗ missed compares with the median. 0 of 1",
        "Adjusted by the marker +0.5",
    ]
    assert "secret" not in path.read_text(encoding="utf-8")
    assert [words(row) for row in parse(course.root / "reports/report.html").select(".missed tbody tr")] == [
        "2 of 2 compares with the median. 1c. Why?",
        "1 of 2 names the outlier. 1c. Why?",
    ]
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.Course.rubric_in_feedback = False\n")
    command(Course(course.root), "feedback")
    assert "names the outlier" not in path.read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_regrade_keeps_marks_follows_the_scheme_and_refuses_a_mark_for_the_old_answer(course, capsys):
    tab = Tab(course)
    tab.mark("s-ada", 1, 2)
    tab.mark("s-dev", 1)
    hand_in(course, "s-cyd", "Second thoughts.")
    hand_in(course, "s-dev", "Second thoughts.")
    regrade = [sys.executable, "-m", "helpers.course", "grade", "--force", "--jobs", "1"]
    with subprocess.Popen(regrade, cwd=course.root) as grading:
        saves = 0
        while grading.poll() is None:
            saves += 1
            tab.mark("s-eve", 1 + saves % 3, comment=f"Thought {saves}")
            time.sleep(0.2)
    assert (grading.returncode, stored(course, "s-eve")[1]) == (0, f"Thought {saves}")
    assert sum("Comment from" in line for line in tab.api.history(tab.answers["s-eve"])["lines"]) == saves
    tab.mark("s-eve", points=0)
    with pytest.raises(Conflict, match="answer has changed"):
        tab.mark("s-cyd", 1)
    assert "has changed since it was marked" in tab.load().answers["s-dev"]["reviewFlag"]
    tab.mark("s-dev", 3)
    assert statuses(course)["s-dev"] == "needs-review"  # The first attempt scored more.
    tab.mark("s-dev", 1, 2)
    assert statuses(course)["s-dev"] == "graded"
    edit_source(course, "- 2 points: names", "- 1 point: names")
    command(course, "grade", NAME, "--jobs", "1")
    assert "2 of 2 marks moved" in capsys.readouterr().out
    assert (stored(course, "s-ada")[0], statuses(course)["s-ada"]) == (3, "graded")


@pytest.mark.slow
def test_accepting_lets_a_held_mark_fall_and_undoing_it_brings_the_mark_back(course):
    edit_source(course, "assert mean in (..., 3)", "assert mean in (..., 3) and mean != 3")
    command(course, "grade", NAME, "--jobs", "1")
    tab = Tab(course)
    case = next(each for each in tab.overview["cases"] if each["name"] == "s-nil")

    def score():
        return tab.load().api.queue.outcomes["s-nil"].score

    assert (score(), case["score"], case["ifAccepted"]) == (5, 5, 3)
    command(course, "report")
    assert "Accepting takes s-nil from 5 to 3." in words(parse(course.root / "reports/report.html"))
    receipt = tab.api.accept(case | {"why": ""})
    assert (score(), statuses(course)["s-nil"]) == (3, "graded")
    assert receipt["said"] == "accepted at 3 of 10, down from 5, as the held marks fell"
    tab.api.reopen(receipt)
    assert (score(), statuses(course)["s-nil"]) == (5, "needs-review")
    assert "prof · Undone\n    Automatic points from 0 to 2." in "\n".join(tab.api.history(case)["lines"])
