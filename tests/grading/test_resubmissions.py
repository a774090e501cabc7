"""Several attempts: which one counts, and that a total never falls unasked."""

import copy
import csv
import math
import random
import re
import shutil
from datetime import datetime, timedelta
from zipfile import ZipFile

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell

from helpers.course import cli
from helpers.course.errors import CourseError
from helpers.course.folder import Course
from helpers.course.gradebook import scores
from helpers.course.gradebook.attempts import AFTER_FEEDBACK
from helpers.course.gradebook.history import history_of
from helpers.course.gradebook.lateness import read_due_dates
from helpers.course.gradebook.manual.mark_sheet import MarkingStep, read_mark_sheet, take_steps
from helpers.course.gradebook.manual.markings import Marking
from helpers.course.lms.samples import Person, write_download, write_sheet
from helpers.course.reports.report import Summary
from tests.grading.scratch_course import NAME, Work, edit_source, grade, hand_in, mark_by_hand, marked, results
from tests.grading.test_reruns import TENTH_A_DAY, configure
from tests.pages.small_course import parse, words

ADA, DUE = "lee7", datetime(2026, 3, 1, 17)
BEST, TENTH = 'c.Course.attempts = "best"', "c.Course.late_penalty = 0.1"
RESULTS = {}
WRONG = {1: {"total": "total = 1"}, 2: {"centre": "centre = abs"}, 4: {"spread": "spread = len"}}


def scoring(points, **answers):
    """Work that earns this many of the 7 automatic points."""
    return Work(
        **{name: text for worth in WRONG if not points & worth for name, text in WRONG[worth].items()} | answers
    )


def run(course, *arguments):
    return cli.run([*map(str, arguments)], course.root)


def at(hours):
    return f"{DUE + timedelta(hours=hours):%Y-%m-%d %H:%M}"


def collect(course, *attempts, lms="blackboard"):
    """Each attempt is a notebook and its hours after the due date."""
    people = [Person("Ada Lee", 7, bytes(work), DUE + timedelta(hours=hours), hours > 0) for work, hours in attempts]
    assert run(course, "collect", NAME, write_download(lms, NAME, people, course.root / "dist" / "download.zip")) == 0


def graded(course, *flags):
    [outcome] = grade(course, *flags).values()
    return outcome.score, outcome.status


def totals_shown(course):
    """The total in the export, on the feedback page and in the report."""
    run(course, "export", NAME, "-o", course.root / "grades.csv")
    run(course, "feedback", NAME)
    [row] = csv.DictReader((course.root / "grades.csv").read_text().splitlines())
    page = (course.feedback / ADA / NAME / f"{NAME}.html").read_text()
    on_page = re.search(r'class="score"><strong>([\d.]+)', page)[1]
    return {float(row["score"]), float(on_page), *Summary(Course(course.root), NAME).scores}


@pytest.fixture
def course(course, warm_pool, monkeypatch):
    """A class with a due date. A notebook is run once for all of these tests, which are about what comes after."""

    def run_once(problem_set, read_files):
        if (key := (problem_set.source, *read_files().values())) not in RESULTS:
            RESULTS[key] = run_notebook(problem_set, read_files)
        return RESULTS[key]

    run_notebook = warm_pool._grade
    monkeypatch.setattr(warm_pool, "_grade", run_once)
    run(course, "due", NAME, at(0))
    return course


@pytest.mark.parametrize("penalty", [TENTH, TENTH_A_DAY], ids=["setting", "plugin"])
def test_a_resubmission_ten_days_late_does_not_cost_the_points_unasked(course, penalty, capsys):
    configure(course, penalty)
    collect(course, (scoring(6), -1))
    assert graded(course) == (6, "graded")
    collect(course, (scoring(7), 240))
    assert graded(course) == (6, "needs-review")
    said = " ".join(capsys.readouterr().out.split())
    assert "of Sunday 1 March 2026 at 16:00, scores 6" in said and "scores 0" in said and "--keep-earlier" in said
    assert graded(course, "--accept", ADA) == (0, "graded")
    assert "down from 6" in capsys.readouterr().out
    assert graded(course, "--keep-earlier", ADA) == (6, "graded")
    collect(course, (scoring(7), 240))
    assert graded(course) == (6, "graded")


@pytest.mark.parametrize("setting", ["", BEST])
def test_work_after_feedback_goes_to_review(course, setting):
    configure(course, setting)
    collect(course, (scoring(2), -1))
    grade(course)
    mark_by_hand(course, ADA, "explain", 1)
    assert totals_shown(course) == {3}
    collect(course, (scoring(7, explain="Better."), 48))
    assert graded(course) == (8, "needs-review")
    assert totals_shown(course) == {8} and AFTER_FEEDBACK in grade(course)[ADA].notes
    assert "The attempt before the feedback scores 3." in results(course)[ADA].notes
    assert graded(course, "--keep-earlier", ADA) == (3, "graded")
    assert totals_shown(course) == {3}


def test_feedback_without_a_score_gives_nothing_away(course):
    collect(course, (b"{", -1))
    grade(course)
    run(course, "feedback")
    collect(course, (scoring(7), 1))
    assert graded(course) == (7, "graded")


def test_the_best_attempt_of_one_download_counts_everywhere(course):
    configure(course, f"{BEST}\n{TENTH}")
    collect(course, (scoring(1), -5), (scoring(6), 1), (scoring(7), 49))
    assert graded(course) == (5.4, "graded")
    mark_by_hand(course, ADA, "explain", 3)  # The written answer is the same in all three.
    assert totals_shown(course) == {8.1}
    assert (results(course)[ADA].raw_score, results(course)[ADA].time) == (9, DUE + timedelta(hours=1))
    run(course, "due", NAME, at(50), "--student", "Ada Lee")
    assert totals_shown(course) == {10}


def test_the_points_that_are_shown_add_up_to_the_attempt_that_counts(course):
    configure(course, f"{BEST}\n{TENTH}")
    collect(course, (scoring(6), 1), (scoring(5), 25))
    grade(course)
    mark_by_hand(course, ADA, "explain", 2)
    assert totals_shown(course) == {7.2}
    run(course, "export", NAME, "--by-question", "-o", path := course.root / "questions.csv")
    rows = list(csv.DictReader(path.read_text().splitlines()))
    assert sum(float(row["score"]) for row in rows) == 8
    assert not any(row["message"] for row in rows if row["score"] == row["max_score"])
    page = (course.feedback / ADA / NAME / f"{NAME}.html").read_text()
    glance = re.search(r"At a glance.*?</nav>", page, re.DOTALL)[0]
    assert sum(map(float, re.findall(r"([\d.]+) of \d", glance))) == 8 and "of your earlier attempt" in glance
    notes = results(course)[ADA].for_student
    assert notes[0].endswith("scores 5.6: 7 less a late penalty of 1.4.")
    assert notes[-1] == "About the earlier attempt: Handed in 1 hour late; the penalty is 0.8 of 8 points."


def page_of(course):
    run(course, "feedback", NAME)
    return words(parse(course.feedback / ADA / NAME / f"{NAME}.html"))


@pytest.mark.parametrize("is_graded_first", [True, False])
def test_feedback_shows_the_answers_and_findings_that_were_scored(course, is_graded_first):
    configure(course, BEST)
    first = scoring(6, total="total = 1111", explain="A first thought.")
    if is_graded_first:
        collect(course, (first, -5))
        grade(course)
        mark_by_hand(course, ADA, "explain", 2, comment="Well begun.")
    collect(course, (first, -5), (scoring(1, explain="Second thoughts."), -1))
    grade(course)
    mark_by_hand(course, ADA, "explain", 1, comment="No better.")
    page = page_of(course)
    assert "total = 1111" in page and "A first thought." in page and ("Well begun." in page) == is_graded_first
    assert not any(later in page for later in ("total = 21", "centre = abs", "Second thoughts.", "No better."))
    assert [name for name, mark in results(course)[ADA].marks.points.items() if mark.finding] == ["total-test"]
    assert [each.share for each in Summary(Course(course.root), NAME).questions[:3]] == [0, 1, 1]
    shutil.rmtree(course.autograded)
    grade(course)
    assert "centre = abs" not in page_of(course) and "See the file that you handed in." in page_of(course)


def test_an_attempt_that_is_brought_back_gets_its_own_mark_and_comment_again(course):
    for hours, text, points in ((-5, "A first thought.", 3), (-1, "Second thoughts.", 1)):
        collect(course, (scoring(7, explain=text), hours))
        grade(course)
        mark_by_hand(course, ADA, "explain", points, comment=f"Worth {points}.")
    assert graded(course, "--keep-earlier", ADA) == (10, "graded")
    page = page_of(course)
    assert "A first thought." in page and "Worth 3." in page and "Worth 1." not in page
    assert "of an earlier attempt" in history_of(course, NAME, ADA)[-1].why


@pytest.mark.slow
@pytest.mark.parametrize(("name", "place"), [("explain", "explain"), ("explain", "ask-explain"), ("plot", "plot")])
def test_a_change_in_a_cell_that_was_added_to_a_marked_answer_asks_for_a_second_look(course, name, place):
    def work(code):
        (handed := Work()).cells.append(copy.deepcopy(task))
        return handed.add(code, after=place)

    source = nbformat.read(path := course.source_notebook(NAME), 4)
    source.cells.append(task := marked(new_markdown_cell, "plot", "Plot it.", task=True, locked=True, points=2))
    nbformat.write(source, path)
    collect(course, (work("evidence = 1"), -5))
    grade(course)
    mark_by_hand(course, ADA, name, 1)
    collect(course, (work("evidence = 1").add("# Tidied."), -3))
    assert graded(course) == (8, "graded")
    collect(course, (work("evidence = 2222"), -1))
    assert graded(course) == (8, "needs-review") and f"{name} has changed" in results(course)[ADA].notes[0]
    assert place != name or "2222" in page_of(course)


def tick(course, text, comment):
    """Mark the written answer on the marking page, with the one item of this text."""
    sheet = read_mark_sheet(course, NAME)
    [row], cell = [row for row in sheet.rows.values() if row.grade_id == "explain"], sheet.cells["explain"]
    marking = Marking(items=tuple(item.id for item in cell.rubric if item.text == text), comment=comment)
    take_steps(course, NAME, [MarkingStep(row.key, cell.version, row.marking, marking, is_set_aside=False)], "Tess")


@pytest.fixture
def twice_marked(course):
    """The first attempt has 7 + 2 points and the second 7 + 1, by different items."""
    configure(course, BEST)
    edit_source(course, ("A point for honesty.", "- 2 points: honest\\n- 1 point: brief"))
    for hours, text, item in ((-5, "A first thought.", "honest"), (-1, "Second thoughts.", "brief")):
        collect(course, (scoring(7, explain=text), hours))
        grade(course)
        tick(course, item, f"It is {item}.")
    assert graded(course) == (9, "graded")
    return course


def missed_items(course):
    return [each.item.text for each in Summary(Course(course.root), NAME).marking.missed]


@pytest.mark.slow
@pytest.mark.parametrize("brought_back", ["never", "before", "after"])
def test_an_earlier_attempts_ticks_follow_the_rubric(twice_marked, brought_back):
    course, keep = twice_marked, ("--keep-earlier", ADA)
    assert graded(course, *keep * (brought_back == "before")) == (9, "graded")
    edit_source(course, ("2 points: honest", "1.5 points: honest"))
    assert graded(course) == graded(course, *keep * (brought_back == "after")) == (8.5, "graded")
    assert totals_shown(course) == {8.5} and missed_items(course) == ["brief"]
    assert "It is honest." in (page := page_of(course)) and "It is brief." not in page
    assert any("1.5" in (change.after or "") for change in history_of(course, NAME, ADA))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "flag"),
    [
        (("- 1 point: brief", "- 0.5 points: brief\\n- 0.5 points: kind"), "set aside"),
        (('"points": 3', '"points": 1.5'), "out of 1.5"),
    ],
    ids=["new-item", "points"],
)
def test_an_earlier_attempts_mark_needs_review_when_its_question_is_marked_otherwise(twice_marked, edit, flag):
    course = twice_marked
    edit_source(course, edit)
    assert graded(course) == (9, "needs-review")
    assert any(note.startswith("About the earlier attempt") and flag in note for note in results(course)[ADA].notes)
    assert graded(course, "--keep-earlier", ADA) == (9, "needs-review")
    assert any(flag in note for note in results(course)[ADA].notes)


@pytest.mark.slow
def test_a_corrected_test_does_not_lower_an_attempt_that_is_brought_back(course, capsys):
    collect(course, (Work(spread="spread = lambda x: 2 * len(x) - 2"), -5))
    grade(course)
    collect(course, (scoring(1), -1))
    edit_source(course, ("assert np.isclose(spread(X[:, 0]), 4)", "assert np.isclose(spread(2 * X[:, 0]), 16)"))
    assert graded(course) == graded(course, "--keep-earlier", ADA) == (7, "needs-review")
    assert "spread-test, from 4 to 0, held for review" in capsys.readouterr().out
    assert graded(course, "--accept-lowered") == (3, "graded")


def test_a_mark_does_not_pass_in_silence_to_files_that_were_ungraded_at_first(course):
    collect(course, (Work(), -5))
    grade(course)
    mark_by_hand(course, ADA, "explain", 1)
    collect(course, (b"{", -1))
    assert graded(course) == (None, "ungraded")
    assert "explain has changed" in grade(course, "--by-hand", ADA)[ADA].notes[0]


def test_a_run_that_is_killed_while_it_stores_a_new_attempt_keeps_the_earlier_notebook(course, monkeypatch):
    def kill(*_):
        raise KeyboardInterrupt

    collect(course, (scoring(6, total="total = 1111"), -5))
    grade(course)
    collect(course, (scoring(1), -1))
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(scores, "write_record", kill)
        grade(course)
    assert graded(course) == (6, "needs-review") and "total = 1111" in page_of(course)


def test_an_unmarked_answer_that_could_make_an_attempt_the_best_goes_to_a_person(course, monkeypatch):
    configure(course, BEST)
    collect(course, (scoring(6, explain="A first thought."), -5), (scoring(7), -1))
    grade(course)
    mark_by_hand(course, ADA, "explain", 2)
    assert graded(course) == (9, "graded")
    mark_by_hand(course, ADA, "explain", 0)
    [command] = re.findall(r"course (collect .*)", "\n".join(results(course)[ADA].notes))
    monkeypatch.chdir(course.root)
    run(course, *command.split())
    grade(course)
    mark_by_hand(course, ADA, "explain", 0.5)
    assert graded(course) == (7, "graded")


def test_a_corrected_test_reaches_the_best_attempt_but_does_not_lower_it_unasked(course):
    configure(course, BEST)
    collect(course, (Work(spread="spread = lambda x: 2 * len(x) - 2"), -5), (scoring(1), -1))
    assert graded(course) == (7, "graded")
    edit_source(course, ("assert np.isclose(spread(X[:, 0]), 4)", "assert np.isclose(spread(2 * X[:, 0]), 16)"))
    assert graded(course) == (7, "needs-review")
    assert graded(course, "--accept-lowered") == (3, "graded")


def test_the_same_file_handed_in_again_late_holds_its_total(course):
    configure(course, TENTH)
    hand_in(course, ADA, {"ps1.ipynb": Work(), "timestamp.txt": at(-1)})
    grade(course)
    hand_in(course, ADA, {"timestamp.txt": at(30)})
    assert (results(course)[ADA].score, results(course)[ADA].status) == graded(course) == (7, "needs-review")
    assert graded(course, "--accept", ADA) == (5.6, "graded")


def test_work_that_was_somebody_elses_takes_its_marks_along_and_is_no_earlier_attempt(course):
    configure(course, BEST)
    path = write_download("canvas", NAME, [Person("Bo Ng", 8, bytes(scoring(7)))], course.root / "dist" / "bo.zip")
    run(course, "collect", NAME, path, "--match", "8=ada")
    grade(course)
    mark_by_hand(course, "ada", "explain", 2)
    run(course, "due", NAME, at(30), "--student", "ada")
    run(course, "collect", NAME, path, "--match", "8=bo")
    assert list(read_due_dates(course, NAME).extensions) == ["ada"]
    assert [len(history_of(course, NAME, student)) for student in ("ada", "bo")] == [0, 1]
    path = write_download("canvas", NAME, [Person("Ada Lee", 7, bytes(scoring(1)))], path)
    run(course, "collect", NAME, path, "--match", "7=ada")
    assert {id: each.score for id, each in grade(course).items()} == {"ada": 1, "bo": 9}


def test_canvas_late_costs_nothing_until_it_has_a_time(course, capsys):
    collect(course, (scoring(7), 30), lms="canvas")
    assert "costs nothing here" in capsys.readouterr().out
    assert graded(course) == (7, "graded")
    configure(course, TENTH)
    assert graded(course) == (7, "needs-review")
    assert "--student ID --time" in results(course)["leeada-7"].notes[1]
    assert not any("--time" in note for note in results(course)["leeada-7"].for_student)
    for hours, score in ((1, 6.3), (30, 5.6)):
        run(course, "collect", NAME, "--student", "leeada-7", "--time", at(hours))
        collect(course, (scoring(7), 30), lms="canvas")
        assert graded(course) == (score, "graded")


def test_an_emailed_file_is_collected_for_its_student_with_its_time(course, tmp_path_factory):
    def mail(work, *flags):
        (path := tmp_path_factory.mktemp("mail") / "HW1 final (2).ipynb").write_bytes(bytes(work))
        return run(course, "collect", NAME, path, *flags)

    configure(course, TENTH)
    collect(course, (scoring(1), -1), lms="canvas")
    sheet = write_sheet("canvas", {}, [Person("Ada Lee", 7)], course.root / "class.csv")
    run(course, "student", "import", sheet)
    with pytest.raises(CourseError, match="with --student ID"):
        mail(Work())
    with pytest.raises(CourseError, match="say when"):
        mail(Work(), "--student", "leeada-7")
    with pytest.raises(CourseError, match="Did you mean leeada-7"):
        mail(Work(), "--student", "leeada-8", "--time", at(1))
    mail(Work(), "--student", "leeada-7", "--time", at(1))
    assert graded(course) == (6.3, "graded")
    collect(course, (scoring(1), -1), lms="canvas")
    assert graded(course) == (6.3, "graded")
    mail(Work(), "--student", "leeada-7", "--time", at(25))
    assert graded(course) == (5.6, "graded")
    collect(course, (Work().add("1"), -0.5), lms="canvas")
    assert graded(course) == (7, "needs-review")


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("c.Course.late_penalty = 10", "share from 0 to 1"),
        ('c.Course.late_penalty = "10%"', "share from 0 to 1"),
        (f"{TENTH}\n{TENTH_A_DAY}", "Keep one"),
        ('c.Course.attempts = "first"', '"last" or "best"'),
    ],
    ids=range(4),
)
def test_a_wrong_setting_is_refused(course, setting, words):
    configure(course, setting)
    with pytest.raises(CourseError, match=words):
        run(course, "export", NAME, "-o", course.root / "grades.csv")


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(2))
def test_random_attempts_due_dates_and_extensions(course, seed):
    """The total is the one that the rules give, and only the instructor's own steps lower it."""
    rng, is_best = random.Random(seed), seed % 2 == 1
    configure(course, f"{TENTH}\n{BEST if is_best else ''}")
    attempts, due, extension, written, before = [], 0, 0, 0, 0

    def worth(points, hours):
        days = math.ceil(max(0, hours - max(due, extension or due)) / 24)
        return round((points + written) * max(0, 1 - days / 10), 6)

    for step in ["attempt", *rng.choices(["attempt", "due", "extension", "mark", "accept"], [5, 1, 1, 1, 2], k=11)]:
        if step == "attempt":
            for _ in range(rng.choice([1, 1, 2])):
                attempts.append((rng.randrange(8), (attempts[-1][1] if attempts else -40) + rng.randrange(1, 50)))
            collect(course, *((scoring(points), hours) for points, hours in attempts))
        elif step == "due":
            run(course, "due", NAME, at(due := rng.randrange(-48, 96)))
        elif step == "extension":
            run(course, "due", NAME, at(extension := due + rng.randrange(1, 96) or 1), "--student", ADA)
        elif step == "mark":
            mark_by_hand(course, ADA, "explain", written := rng.randrange(written, 4))
        score, status = graded(course, *(["--accept", ADA] if step == "accept" else []))
        totals = [worth(*each) for each in attempts]
        expected = max(totals) if is_best else totals[-1]
        assert (status == "graded") == (round(score, 6) == expected) and round(score, 6) in totals
        assert round(score, 6) >= expected and (status == "graded" or not (is_best or step == "accept"))
        assert score >= before or step in ("due", "extension", "accept")
        before = score
    assert {round(total, 2) for total in totals_shown(course)} == {round(before, 2)}


def test_a_decision_takes_any_members_name_and_a_wrong_name_changes_nothing(course, capsys):
    (groups := course.root / "groups.csv").write_text("Ada Lee, Zoë Müller\n", encoding="utf-8")
    people = [Person("Ada Lee", 7), Person("Zoë Müller", 8), Person("Test Student", 9)]
    sheet = write_sheet("canvas", {}, people, course.root / "class.csv")
    for number, points in enumerate((7, 1), 1):
        with ZipFile(path := course.root / "download.zip", "w") as download:
            download.writestr(f"leeada_7_10{number}_ps1 (1)-{number}.ipynb", bytes(scoring(points)))
        run(course, "collect", NAME, path, "--sheet", sheet, "--groups", groups)
        assert graded(course)[0] == 7
    said = capsys.readouterr().out
    assert "Student, Test" not in said and "handed in as" not in said
    with pytest.raises(CourseError, match="Did you mean mullerzoe-8"):
        grade(course, "--accept", "Ada Lee", "--accept", "Zoe Muller")
    assert graded(course) == (7, "needs-review")
    assert graded(course, "--accept", "Zoë Müller") == (1, "graded")
    assert graded(course, "--keep-earlier", "Lee, Ada") == (7, "graded")
    run(course, "mark", NAME, "--history", "Zoë Müller")
    assert "accepted at 1" in capsys.readouterr().out
