"""Sharing answers out, and merging what comes back."""

import json
import time

import pytest

from helpers.course.errors import CourseError
from tests.marking.marked_class import ANSWERS, Tab, course_mark, send_back, shared_data, statuses, stored
from tests.pages.small_course import NAME, command, parse, words

WRITTEN = ["s-ada", "s-ben", "s-cyd", "s-dev", "s-eve"]


def keys(course, marker):
    return set(shared_data(course, marker)["views"])


def test_each_answer_is_assigned_once_without_a_name_and_stays_assigned(course):
    assert course_mark(course, "--share", "ann,", "bob") == 0
    ann, bob = keys(course, "ann"), keys(course, "bob")
    assert (len(ann), len(bob), ann & bob) == (3, 2, set())
    for path in course.root.glob("marking/*.html"):
        assert [name for name in (*ANSWERS, "Lovelace") if name in path.read_text(encoding="utf-8")] == []
    course_mark(course, "--share", "BOB", "Ann")
    assert (keys(course, "ann"), keys(course, "bob")) == (ann, bob)
    course_mark(course, "--share", "cat", "--redeal")
    assert keys(course, "cat") == ann | bob
    with pytest.raises(CourseError, match="cannot name"):
        course_mark(course, "--share", "../ann")


def test_merging_again_or_an_older_file_changes_nothing(course, capsys):
    course_mark(course, "--share", "ann")
    older, newer = send_back(course, "ann", 1), send_back(course, "ann", 1, 3, time=1_700_000_001_000)
    assert course_mark(course, "--merge", older, newer) == 0
    assert [stored(course, each) for each in WRITTEN] == [(3, "Ça va.")] * 5
    Tab(course).mark("s-ada", 2)
    before = (course.root / "gradebook.db").read_bytes()
    assert course_mark(course, "--merge", newer, older) == 0
    assert (course.root / "gradebook.db").read_bytes() == before
    assert "5 marks by ann, 5 known already." in capsys.readouterr().out


def test_a_conflict_a_changed_answer_and_a_changed_rubric_are_reported_not_overwritten(course, capsys):
    course_mark(course, "--share", "ann")
    sent, tab = send_back(course, "ann", 1), Tab(course)
    tab.mark("s-ada", 3)
    notebook = course.autograded / "s-cyd" / NAME / f"{NAME}.ipynb"
    notebook.write_text(notebook.read_text(encoding="utf-8").replace("upwards", "down"), encoding="utf-8")
    one, *others = tab.question["rubric"]
    tab.set_rubric([one | {"points": 1.5}, *others])
    assert course_mark(course, "--merge", sent) == 1
    assert "4 not merged: the rubric has changed" in capsys.readouterr().out
    assert [stored(course, each)[0] for each in WRITTEN] == [1, None, None, None, None]
    assert course_mark(course, "--merge", sent, "--new-rubric") == 1
    said = " ".join(capsys.readouterr().out.split())
    assert "shows both. explain-why of s-ada" in said and "mark it yourself. explain-why of s-cyd" in said
    assert [stored(course, each)[0] for each in WRITTEN] == [1, 1.5, None, 1.5, 1.5]
    assert statuses(course)["s-ada"] == "needs-review"
    assert tab.load().answers["s-ada"]["shares"][0]["sent"]["points"] == 1.5


def test_an_overlap_shows_agreement_and_sends_disagreement_to_the_instructor(course):
    course_mark(course, "--share", "ann", "bob", "--overlap", "40%")
    twice = keys(course, "ann") & keys(course, "bob")
    assert course_mark(course, "--merge", send_back(course, "ann", 1), send_back(course, "bob", 1, 3)) == 0
    assert len(twice) == 2
    tab = Tab(course)
    assert {each["key"] for each in tab.answers.values() if each["reviewFlag"]} == twice
    cases = [tab.api.case(case | {"names": False}) for case in tab.overview["cases"]]
    disputed = [part for case in cases for part in case["exercises"][-1]["parts"] if part["reviewFlag"]]
    assert [[each["sent"]["points"] for each in part["shares"]] for part in disputed] == [[2, 3]] * 2
    command(course, "report")
    [row] = parse(course.root / "reports/report.html").select(".markers tbody tr")
    counts = [len(keys(course, marker)) for marker in ("ann", "bob")]
    assert words(row) == "1c. Why? (5 points) 2 ({}) 3 ({}) 0 of 2 agree; mean gap 1".format(*counts)


def test_a_second_marker_stands_in_for_one_who_drops_out(course):
    course_mark(course, "--share", "cat", "dan", "--overlap", "100")
    course_mark(course, "--merge", send_back(course, "cat", 1))
    assert [stored(course, each)[0] for each in WRITTEN] == [2] * 5


def test_a_correction_replaces_a_mark_from_the_future_and_an_unknown_item_is_refused(course, capsys):
    course_mark(course, "--share", "ann")
    now = round(time.time() * 1000)
    ahead, corrected = send_back(course, "ann", 1, time=now + 10**11), send_back(course, "ann", 3, time=now)
    assert course_mark(course, "--merge", ahead, corrected, ahead) == 0
    unknown = send_back(course, "ann", 1, time=now + 1)
    unknown.write_text(unknown.read_text().replace(shared_data(course, "ann")["questions"][0]["rubric"][0]["id"], "x"))
    assert course_mark(course, "--merge", unknown) == 1
    assert "5 not merged: an item is ticked that the rubric does not have" in capsys.readouterr().out
    assert [stored(course, each)[0] for each in WRITTEN] == [1] * 5


def test_a_bad_file_is_named_and_stops_the_whole_merge(course):
    course_mark(course, "--share", "ann")
    good, bad = send_back(course, "ann", 1), course.root / "bad.json"
    data = json.loads(good.read_text())
    for text, message in {
        good.read_text()[:-40]: "cannot be read as a file of marks",
        "[" + "{}," * 2_000_000: "is over 5 MB",
        "[" * 100_000: "cannot be read as a file of marks",
        json.dumps(data | {"assignment": "ps9"}): "marks for ps9",
        json.dumps(data | {"format": 2}): "newer pca-course",
        json.dumps(data | {"marks": [data["marks"][0] | {"time": 10**30}]}): "cannot be read",
    }.items():
        bad.write_text(text)
        with pytest.raises(CourseError, match=message):
            course_mark(course, "--merge", good, bad)
    with pytest.raises(CourseError, match="Download my marks"):
        course_mark(course, "--merge", next(course.root.glob("marking/*.html")))
    assert stored(course, "s-ada") == (None, None)
    bad.write_text(json.dumps(data, indent=1), encoding="utf-16", newline="\r\n")
    assert course_mark(course, "--merge", bad) == 0
    assert stored(course, "s-ada")[0] == 2
