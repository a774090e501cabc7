import json
import zipfile
from concurrent.futures import ThreadPoolExecutor, wait
from datetime import datetime

import pytest

from helpers.course.errors import CourseError
from helpers.course.gradebook.status import outcomes
from helpers.course.store.transactions import course_lock
from tests.pages.small_course import (
    MEDIAN,
    NAME,
    RIGHT,
    SECRETS,
    active_parts,
    command,
    hand_in,
    mark,
    parse,
    small_course,
    words,
)


def page_path(course, student):
    return course.feedback / student / NAME / f"{NAME}.html"


def page(course, student):
    command(course, "feedback")
    return parse(page_path(course, student))


def test_a_page_has_the_score_then_each_question_with_its_answer_points_and_mistake(course):
    both = page(course, "both")
    assert words(both.select_one(".score")) == "1 of 10 points so far"
    mean, centre, why = both.select("article")
    assert mean.h3.math and mean.details and "Find it." in words(mean)
    assert words(mean.pre) == "mean = 2"
    assert words(mean.select_one(".note")) == f"The mistake {MEDIAN} Read lecture 1, “Averages”."
    assert [[words(cell) for cell in row] for row in centre.select("tbody tr")] == [
        ["Length", "1 of 1"],
        ["Values", "0 of 2"],
    ]
    assert "Subtract the mean." in words(centre)
    assert words(why.select_one(".tag")) == "to be marked" and why.select_one(".written math")
    assert [words(item) for item in both.select(".reread li")] == [
        "Lecture 1, “Averages”, for 1a",
        "Lecture 1, “Centring”, for 1b",
    ]


def test_the_points_on_every_page_add_up_to_the_score(course):
    mark(course, "both", "explain-why", manual_score=2.5, extra_credit=1)
    command(course, "feedback")
    scores = {each.student: each.score for each in outcomes(course, NAME) if each.score is not None}
    assert scores == {"right": 5, "blank": 0, "median": 3, "both": 4.5, "odd": 0, "markup": 2}
    for student, score in scores.items():
        tags = parse(page_path(course, student)).select("article .tag:not(.unmarked)")
        assert sum(float(words(tag).strip("✓✗ ").split()[0]) for tag in tags) == score


def test_a_blank_notebook_is_told_only_that(course):
    for question in page(course, "blank").select("article"):
        assert words(question).endswith("Your answer Not answered.")


def test_no_page_holds_a_secret_even_when_a_hidden_test_quotes_one(course):
    assert "secret value" in (course.autograded / "odd" / NAME / f"{NAME}.ipynb").read_text(encoding="utf-8")
    odd = words(page(course, "odd"))
    assert "is not right" in odd and "This cell stopped with SyntaxError" in odd and "ipython-input" not in odd
    pages = list(course.feedback.rglob("*.html"))
    assert len(pages) == 7
    assert not [secret for path in pages for secret in SECRETS if secret in path.read_text(encoding="utf-8")]


def test_a_students_html_stays_text_and_their_figure_is_shown(course):
    markup = page(course, "markup")
    assert active_parts(markup) == []
    assert "default-src 'none'" in markup.select_one("meta[http-equiv]")["content"]
    for place in ("header", "#q1 pre", "#q2 .note"):
        assert "<script>alert(2)</script>" in markup.select_one(place).get_text()
    [figure] = markup.select("img")
    assert figure.find_parent("article")["id"] == "q1" and figure["alt"]


def test_a_figure_above_an_answer_goes_with_the_prompt(course):
    path = course.autograded / "right" / NAME / f"{NAME}.ipynb"
    notebook = json.loads(path.read_bytes())
    drawn = {"output_type": "display_data", "data": {"image/png": "AAAA", "image/svg+xml": "<svg/>"}}
    at = [cell["id"] for cell in notebook["cells"]].index("centre")
    notebook["cells"].insert(at, {"cell_type": "code", "source": "", "metadata": {}, "outputs": [drawn]})
    path.write_text(json.dumps(notebook))
    [figure] = page(course, "right").select("img")
    assert figure["src"] == "data:image/png;base64,AAAA" and figure.find_parent("article")["id"] == "q2"
    assert words(figure.find_next("p")) == "Your answer"


def test_comments_and_overrides_are_shown_and_an_overruled_mistake_is_not(course):
    mark(course, "median", "mean-test", manual_score=2)
    mark(course, "median", "explain-why", manual_score=4)
    with course.gradebook() as book:
        book.find_comment("explain-why", NAME, NAME, "median").manual_comment = "Say why $x<y$.\n<b>Well</b> done."
        book.db.commit()
    median = page(course, "median")
    assert words(median.select_one(".score")) == "9 of 10 points"
    assert "Your instructor changed this mark from 0 to 2." in words(median) and MEDIAN not in words(median)
    comment = median.select_one("#q3 .remark")
    assert comment.math and comment.br and "<b>Well</b> done." in words(comment)


def test_notes_about_the_marking_stay_with_the_instructor(course):
    mark(course, "median", "explain-why", manual_score=6)
    assert "explain-why is 6" in outcomes(course, NAME)[5].notes[0]
    median = words(page(course, "median"))
    assert "has yet to confirm this score" in median and "explain-why" not in median


def test_a_late_penalty_is_spelt_out(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.LateSubmissionPlugin.penalty_method = 'zero'\n")
    with course.gradebook() as book:
        book.update_or_create_assignment(NAME, duedate=datetime(2026, 1, 1))
    (course.submitted / "right" / NAME / "timestamp.txt").write_text("2026-01-02 00:00:00 UTC")
    right = page(course, "right")
    assert words(right.select_one(".score strong")) == "0"
    assert "Your answers earned 5 points, less a late penalty of 5." in words(right)


def test_ungraded_work_gets_its_cause_and_no_score_and_missing_work_no_page(course):
    empty = page(course, "empty")
    assert "empty" in words(empty.select_one(".note")) and not empty.select(".score, article")
    assert not page_path(course, "absent").exists()


def test_work_marked_by_hand_is_not_called_unanswered(course):
    command(course, "grade", NAME, "--by-hand", "empty")
    mark(course, "empty", "mean-test", manual_score=0)
    mark(course, "empty", "explain-why", manual_score=3)
    empty = words(page(course, "empty"))
    assert "3 of 10 points so far" in empty and "See the file that you handed in." in empty
    assert "Not answered" not in empty and "changed this mark" not in empty


def test_an_old_page_does_not_outlive_the_work_that_it_was_about(course):
    command(course, "feedback")
    hand_in(course, "median", RIGHT)
    (course.submitted / "right").rename(course.root / "withdrawn")
    median = page(course, "median")
    assert "has changed since it was graded" in words(median) and not median.select(".score")
    assert not (course.feedback / "right").exists()
    with zipfile.ZipFile(course.root / "uploads" / f"{NAME}-feedback.zip") as upload:
        assert sorted(upload.namelist()) == [
            f"{each}.html" for each in ("blank", "both", "empty", "markup", "median", "odd")
        ]
        assert upload.read("median.html") == page_path(course, "median").read_bytes()


def test_a_failed_run_names_the_cause_and_leaves_no_old_zip(course):
    command(course, "feedback")
    (course.autograded / "right" / NAME / f"{NAME}.ipynb").write_text(json.dumps({"cells": None}))
    with pytest.raises(CourseError, match="right.*damaged.*--force"):
        command(course, "feedback")
    assert not list((course.root / "uploads").iterdir()) and not page_path(course, "right").exists()


def test_a_second_run_waits_for_the_first(course, capsys):
    with ThreadPoolExecutor() as threads:
        with course_lock(course):
            runs = [threads.submit(command, course, "feedback") for _ in range(2)]
            while "Waiting" not in capsys.readouterr().err:
                assert not wait(runs, timeout=0.1).done
            assert not course.feedback.exists()
        assert [run.exception() for run in runs] == [None, None]
    assert len(list(course.feedback.rglob("*.html"))) == 7


def test_with_nothing_handed_in_there_is_an_error(tmp_path):
    with pytest.raises(CourseError, match="Nothing has been handed in"):
        command(small_course(tmp_path), "feedback")
