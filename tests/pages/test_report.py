from helpers.course.pages.report import Summary
from helpers.course.pages.results import Reading
from tests.pages.small_course import (
    MEDIAN,
    NAME,
    RIGHT,
    active_parts,
    command,
    hand_in,
    mark,
    parse,
    problem_set,
    small_course,
    words,
    write,
)


def report(course, *assignments):
    command(course, "report", *assignments)
    return parse(course.root / "reports" / "report.html")


def rows_under(page, heading):
    table = page.find("h3", string=heading).find_next("table")
    return [[words(cell) for cell in row.find_all(["th", "td"])] for row in table.select("tbody tr")]


def test_mistakes_are_counted_by_student_commonest_first_each_with_its_section(course):
    first, second = rows_under(report(course), "Commonest mistakes")
    assert (first[0], first[2]) == ("2 (33%)", "Lecture 1, “Averages”")
    assert first[1].startswith(MEDIAN) and first[1].endswith("both, median")
    assert (second[0], second[2]) == ("1 (17%)", "Lecture 1, “Centring”")


def test_a_mistake_that_the_instructor_overruled_is_not_counted(course):
    mark(course, "median", "mean-test", manual_score=2)
    lessons = {lesson.reading: lesson.students for lesson in Summary(course, NAME).lessons}
    assert lessons == {Reading(1, "Averages"): 1, Reading(1, "Centring"): 1}


def test_scores_and_difficulty_leave_out_ungraded_and_missing_work(course):
    summary = Summary(course, NAME)
    assert (summary.handed_in, len(summary.outcomes), summary.median) == (7, 8, 1.5)
    assert summary.histogram == [2, 1, 1, 1, 0, 1, 0, 0, 0, 0]
    assert [question.share for question in summary.questions] == [4 / 12, 7 / 18, None]
    assert summary.questions[1].states == {"full": 2, "partial": 1, "none": 2, "unanswered": 1}
    assert summary.hardest is summary.questions[0]


def test_full_marks_and_extra_credit_fall_in_the_last_band(course):
    mark(course, "right", "explain-why", manual_score=5)
    mark(course, "median", "explain-why", manual_score=5, extra_credit=4)
    assert Summary(course, NAME).histogram[-1] == 2


def test_it_says_who_needs_attention_and_why_and_what_is_unmarked(course):
    for student in ("right", "markup"):
        mark(course, student, "explain-why", manual_score=1)
    page = report(course)
    [(status, why, who)] = rows_under(page, "Who needs attention")
    assert (status, who) == ("ungraded", "empty") and "empty" in why
    assert "Handed nothing in: 1Never Came (absent)" in words(page)
    assert rows_under(page, "Written answers still unmarked") == [["3", "1c. Why?", "both, median, odd"]]
    assert [each.student for each in Summary(course, NAME).struggling] == ["blank", "markup"]


def test_a_students_name_stays_text(course):
    page = report(course)
    assert "<script>alert(2)</script>" in page.get_text() and active_parts(page) == []


def test_several_assignments_get_an_overview_and_one_not_yet_graded_has_no_figures(course):
    for name in ("ps2-more", "ps3-later"):
        write(problem_set(name), course.source / name / f"{name}.ipynb")
    hand_in(course, "right", RIGHT, "ps2-more")
    page = report(course)
    assert [[words(cell) for cell in row.select("td")] for row in page.select("nav tbody tr")] == [
        ["7 of 8", "1.5 of 10", "1", "5", "Lecture 1, “Averages” (2 students)"],
        ["1 of 7", "–", "1", "0", "–"],
    ]
    assert "not been graded yet" in words(page.select_one("#set2")) and not page.select("#set2 .histogram")
    assert words(page.select("#behind li")[0]) == "Never Came (absent): missing ps1, ps2"
    assert words(page.select("#behind li")[1]) == "blank: missing ps2; under half on ps1"
    assert "Nothing has been handed in for ps3-later." in words(page)
    assert not report(course, "ps1").select("nav")


def test_a_course_without_students_says_what_to_do(tmp_path):
    assert "Nothing has been handed in yet. Run course collect" in words(report(small_course(tmp_path)))
