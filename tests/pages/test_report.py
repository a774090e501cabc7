from helpers.course.gradebook.graded_work import Reading
from helpers.course.reports.report import Summary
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
    first, unnamed, second, _ = rows_under(report(course), "Commonest mistakes")
    assert (first[0], first[2]) == ("2 (33%)", "Lecture 1, “Averages”")
    assert first[1].startswith(MEDIAN) and first[1].endswith("both, median")
    assert unnamed[0] == "2 (33%)" and "cannot name" in unnamed[1]
    assert (second[0], second[2]) == ("1 (17%)", "Lecture 1, “Centring”")


def test_a_mistake_that_the_instructor_overruled_is_not_counted(course):
    mark(course, "median", "mean-test", manual_score=2)
    lessons = {lesson.reading: lesson.students for lesson in Summary(course, NAME).lessons}
    assert lessons == {Reading(1, "Averages"): 1, Reading(1, "Centring"): 1, Reading(1, "Means"): 2, None: 1}


def test_different_wrong_answers_to_one_question_lead_the_list(course):
    for student in ("right", "blank", "markup"):
        hand_in(course, student, RIGHT | {"mean": f"mean = {10 + len(student)}"})
    command(course, "grade", "--jobs", "1")
    command(course, "grade", NAME, "--accept-lowered")  # Until then, the right answer of an earlier attempt counts.
    [students, what, teach], *_ = rows_under(report(course), "Commonest mistakes")
    assert students == "4 (67%)" and teach.startswith("1a. The mean") and what.endswith("(markup), odd, right")
    assert Summary(course, NAME).lessons[0].students == 4


def test_reports_on_different_sets_are_both_kept(course):
    write(problem_set("ps2-more"), course.source / "ps2-more" / "ps2-more.ipynb")
    hand_in(course, "right", RIGHT, "ps2-more")
    for assignments in (["ps1"], ["ps2"], []):
        report(course, *assignments)
    sets = {path.stem: len(parse(path).select("section")) for path in course.root.glob("reports/*")}
    assert sets == {NAME: 1, "ps2-more": 1, "all-sets": 2, "report": 2}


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
    assert "ps3-later" not in words(page)
    assert not report(course, "ps1").select("nav")


def test_a_course_without_students_says_what_to_do(tmp_path):
    assert "Nothing has been handed in yet. Run course collect" in words(report(small_course(tmp_path)))
