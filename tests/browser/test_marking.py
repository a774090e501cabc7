"""`course mark` in Chromium, and the assistants' file in Firefox too, by keyboard, on a laptop's screen."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from playwright.sync_api import expect
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

from helpers.course.folder import Course
from helpers.course.marking.answer_queue import AnswerQueue
from tests.browser.conftest import QUIET
from tests.marking.marked_class import HTML, course_mark, edit_source, graded_class, statuses, stored
from tests.pages.small_course import NAME, RIGHT, command, filled_in, write

pytestmark = pytest.mark.browser
PATIENCE_MS = 60_000
LAPTOP = {"width": 1366, "height": 650}


class Server:
    def __init__(self, course):
        self.course = course
        self.start()

    def start(self):
        command = [sys.executable, "-m", "helpers.course", "mark", "ps1", "--no-browser", "--as", "prof"]
        self.process = subprocess.Popen(command, cwd=self.course.root, stdout=subprocess.PIPE, text=True)
        self.address = next(line.split()[1] for line in self.process.stdout if line.startswith("Open "))

    def kill(self):
        self.process.kill()
        self.process.communicate()


class Marker:
    def __init__(self, context, course, address):
        self.page, self.course = context.new_page(), course
        self.students = {key: answer.row.student for key, answer in AnswerQueue(course, NAME, "").answers.items()}
        self.page.goto(address)

    @property
    def student(self):
        """Whose answer is on the screen, once it is."""
        self.page.wait_for_selector("#answer[data-key]")
        expect(self.page.locator("#answer")).to_have_attribute("data-key", self.page.locator("#list").input_value())
        return self.students[self.page.locator("#answer").get_attribute("data-key")]

    def open(self, student):
        self.page.select_option("#list", next(key for key, each in self.students.items() if each == student))
        assert self.student == student

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def sees(self, selector, text):
        expect(self.page.locator(selector)).to_contain_text(text)

    def saved(self, student):
        self.sees("#saved", "All saved")
        return stored(self.course, student)


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    return graded_class(tmp_path_factory.mktemp("marking")).root


@pytest.fixture
def course(graded, tmp_path):
    return Course(shutil.copytree(graded, tmp_path / "course"))


@pytest.fixture
def server(course):
    server = Server(course)
    yield server
    server.kill()


@pytest.fixture
def context(browser, tmp_path):
    """No page may raise an error, open a dialog of a student's making, or ask for anything outside."""
    context, troubles = browser.new_context(viewport=LAPTOP), []
    context.set_default_timeout(PATIENCE_MS)
    context.on("weberror", lambda error: troubles.append(error.error))
    context.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))
    own = ("http://127.0.0.1:", "file:", "data:", "blob:")
    context.on("request", lambda request: request.url.startswith(own) or troubles.append(request.url))
    yield context
    for number, page in enumerate(context.pages):
        page.screenshot(path=tmp_path / f"last-{number}.png")
    context.close()
    assert troubles == []


def test_an_evening_of_marking(context, course, server):
    assert context.request.get(server.address.partition("?")[0]).status == 403
    assert context.request.post(server.address.partition("?")[0] + "overview", data="{}").status == 403
    prof = Marker(context, course, server.address)
    page = prof.page
    prof.sees("#tabs", "1/7")
    for part in ("#prompt", "#model", "#answer", "#items", "#next"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)
    first = prof.student
    prof.press("1", "2", "3", "Enter")
    second = prof.student
    prof.press("2", "c")
    page.keyboard.type(comment := "a*b*c <i> 1 $x$ é")
    prof.press("Control+Enter")
    third = prof.student
    prof.press("0", "q", "+", "s", "Enter")
    assert [prof.saved(each) for each in (first, second, third)] == [(5, None), (2, comment), (0.5, comment)]
    assert statuses(course)[third] == "needs-review"
    prof.sees("#tabs button:last-child", "1" if third == "s-ben" else "2")
    prof.press("u", "u")
    assert (prof.student, prof.saved(third)) == (third, (0, comment))

    page.reload()
    prof.sees("#tabs", "4/7")
    assert prof.student not in (first, second, third)
    prof.press("b")
    prof.sees("#blank-texts", "I don't know")
    prof.press("Enter")
    assert prof.saved("s-idk") == (0, None)

    prof.open("s-eve")
    prof.press("c")
    page.locator("#comment").fill("Sae pca$rotation[,1] for $v_1$")
    prof.press("Escape", "c")
    page.locator("#comment").fill("See pca$rotation[,1] for $v_1$")
    prof.press("Escape")
    prof.sees("#preview", "See pca$rotation[,1] for")
    expect(page.locator("#preview math")).to_have_count(1)
    prof.sees("#comments button:nth-child(2)", "See pca")
    assert "Sae" not in page.inner_text("#comments")

    prof.open("s-dev")
    prof.sees("#answer", HTML)
    prof.open("s-ada")
    expect(page.locator("#answer math")).to_be_visible()
    prof.press("v")
    prof.sees("#related", "mean = 3")
    assert "Lovelace" not in page.inner_text("body")
    prof.press("n", "o")
    prof.sees("#answer", "Ada Lovelace")

    prof.press("m")
    page.get_by_label("The item's points").nth(1).fill("1,5")
    page.click("#apply")
    prof.sees("#said", "2 of 3 marks moved (0 up, 2 down)")
    assert stored(course, first)[0] == 4.5
    prof.press("u")
    prof.sees("#said", "2 of 3 marks moved (2 up, 0 down)")
    prof.open(first)
    prof.press("h")
    prof.sees("#changes", "prof · The rubric was changed")
    prof.press("Escape", "]")

    prof.sees("#reasons", "Two files came in.")
    page.locator("#exercises summary").first.click()
    page.get_by_label("Points for mean-test").fill("1")
    prof.press("a")
    prof.sees("#said", "The work is accepted at")
    assert set(statuses(course).values()) == {"graded"}
    prof.press("u")
    prof.sees("#reasons", "Two files came in.")
    with course.gradebook() as book:
        assert book.find_grade("mean-test", NAME, NAME, "s-ben").score == 1


def test_below_a_long_question_the_keys_reach_the_model_answer_and_the_comment(context, course, server):
    edit_source(course, "Explain.", "Explain." + "\n\nThink of the outlier." * 30)
    edit_source(course, "- 1 point: compares", "- 0 points: a long item.\n" * 20 + "- 1 point: compares")
    edit_source(course, "A secret model answer.", "A step.\n\n" * 30 + "The last step.")
    prof = Marker(context, course, server.address)
    last = prof.page.get_by_text("The last step.")
    expect(last).to_be_attached()
    expect(last).not_to_be_in_viewport(timeout=5000)
    prof.press(*["Shift+ArrowDown"] * 30)
    expect(last).to_be_in_viewport(timeout=20_000)
    prof.press("c")
    expect(prof.page.locator("#comment")).to_be_in_viewport(ratio=0.9, timeout=20_000)


def test_nothing_is_lost_to_two_tabs_a_locked_gradebook_or_a_killed_server(context, course, server):
    one = Marker(context, course, server.address)
    student = one.student
    two = Marker(context, course, server.address)
    assert two.student == student
    one.press("1")
    assert one.saved(student)[0] == 2
    two.press("3")
    two.sees("#trouble", "Not saved: 1 point (items 3). The mark was changed in another tab")
    expect(two.page.locator("#points")).to_have_value("2")
    assert stored(course, student)[0] == 2
    two.page.get_by_text("Use mine").click()
    assert two.saved(student)[0] == 1
    one.page.close()

    with closing(sqlite3.connect(course.root / "gradebook.db")) as other_program:
        other_program.execute("BEGIN EXCLUSIVE")
        two.press("2", "Enter")
        following = two.student
        two.sees("#trouble", "has not answered yet")
    assert two.saved(student)[0] == 3

    server.kill()
    two.press("1", "2")
    two.sees("#trouble", "cannot reach")
    two.page.close()
    address = server.address
    server.start()
    assert server.address == address
    three = Marker(context, course, address)
    assert three.saved(following)[0] == 4

    three.open(following)
    three.page.route("**/save", lambda route: route.abort())
    three.press("0")
    three.sees("#trouble", "cannot reach")
    three.press("3")
    three.sees("#trouble", "2 changes")
    assert Marker(context, course, address).saved(following)[0] == 1
    three.page.unroute("**/save")
    assert three.saved(following)[0] == 1


def test_a_review_stays_on_its_student_and_shows_the_score_that_accepting_gives(context, course, server):
    edit_source(course, "mean = 3  # secret", "mean = 3.0  # secret")
    edit_source(course, "assert mean in (..., 3)", "assert not isinstance(mean, int)")
    command(course, "grade", NAME, "--jobs", "1")
    prof = Marker(context, course, server.address)
    prof.sees("#tabs", "Needs review7")
    prof.press("n", "]")
    prof.page.select_option("#cases", label="s-cyd · 5 of 10")
    prof.sees("#outcome", "lowers the score from 5 to 3")
    prof.sees("#accept", "Accept 3 of 10")
    prof.page.get_by_label("Points for mean-test").fill("2")
    prof.press("Enter")
    prof.sees("#reasons", "This work is settled, at 5 of 10.")
    prof.press("a")
    prof.sees("#said", "This work is settled")
    assert [student for student, status in statuses(course).items() if status == "graded"] == ["s-cyd"]
    prof.press("Enter")
    expect(prof.page.locator("#accept")).to_be_enabled()
    prof.page.get_by_label("Points for mean-test").fill("x")
    prof.press("a")
    prof.sees("#trouble", "is not a number of points")
    prof.sees("#tabs", "Needs review6")


def test_a_review_can_go_back_to_the_earlier_attempt(context, course, server, tmp_path):
    path = write(filled_in(course, RIGHT | {"mean": "mean = 2222"}), tmp_path / "again.ipynb")
    command(course, "collect", NAME, str(path), "--student", "s-cyd")
    command(course, "grade", NAME, "--jobs", "1")
    prof = Marker(context, course, server.address)
    prof.sees("#tabs", "Needs review2")
    prof.press("n", "]")
    prof.page.select_option("#cases", label="s-ben · 5 of 10")
    expect(prof.page.locator("#earlier")).to_be_hidden()
    prof.page.select_option("#cases", label="s-cyd · 5 of 10")
    prof.sees("#exercises", "mean = 2222")
    prof.page.click("#earlier")
    prof.page.click("#go-back")
    prof.page.wait_for_selector("#decision", state="hidden")
    prof.sees("#said", "The earlier attempt counts. It scores 5 of 10.")
    prof.sees("#reasons", "This work is settled, at 5 of 10.")
    expect(prof.page.locator("#exercises")).not_to_contain_text("mean = 2222")


def test_an_assistant_marks_from_a_file_across_a_closed_browser(browser, course, tmp_path):
    course_mark(course, "--share", "ann")
    address = (course.root / "marking" / f"{NAME}-ann.html").as_uri()

    def own_browser():
        options = {"executable_path": shutil.which("chromium") or shutil.which("chromium-browser"), "args": QUIET}
        return browser.browser_type.launch_persistent_context(tmp_path / "profile", offline=True, **options)

    with own_browser() as context:
        ann = Marker(context, course, address)
        ann.sees("#keys", "Download my marks")
        ann.press("Escape")
        first = ann.student
        ann.press("1", "3", "Enter")
    with own_browser() as context:
        ann = Marker(context, course, address)
        ann.sees("#tabs", "1/5")
        second = ann.student
        ann.press("a", "s")
        with ann.page.expect_download() as download:
            ann.page.click("#download")
        download.value.save_as(sent := tmp_path / download.value.suggested_filename)
    assert course_mark(course, "--merge", sent) == 0
    assert (stored(course, first)[0], stored(course, second)[0], statuses(course)[second]) == (3, 5, "needs-review")
    with browser.new_context() as elsewhere:
        ann = Marker(elsewhere, course, address)
        ann.press("Escape")
        ann.page.set_input_files("#file", sent)
        ann.sees("#said", "2 marks loaded")


def test_an_assistant_in_firefox_moves_the_file_and_corrects_a_mark_from_a_wrong_clock(new_firefox, course, tmp_path):
    course_mark(course, "--share", "ann")
    original = course.root / "marking" / f"{NAME}-ann.html"
    students = {key: answer.row.student for key, answer in AnswerQueue(course, NAME, "").answers.items()}

    def press(*keys):
        ActionChains(firefox).send_keys(*keys).perform()

    def sees(name, text):
        WebDriverWait(firefox, PATIENCE_MS / 1000).until(lambda _: text in firefox.find_element("id", name).text)

    def download(name):
        firefox.find_element("id", "download").click()
        path = tmp_path / f"{NAME}-ann.json"
        WebDriverWait(firefox, PATIENCE_MS / 1000).until(lambda _: path.exists() and path.stat().st_size)
        return path.rename(tmp_path / name)

    (firefox := new_firefox()).get(original.as_uri())
    sees("keys", "Download my marks")
    firefox.execute_script("const now = Date.now; Date.now = () => now() + 3e10")
    first = students[firefox.find_element("id", "answer").get_attribute("data-key")]
    press(Keys.ESCAPE, "1", "3", "c", "See pca$x, `k` and $v_1$", Keys.ESCAPE)
    sees("preview", "See pca$x, k and v_1")
    sees("saved", "1 mark not downloaded")
    firefox.quit()
    (firefox := new_firefox()).get(original.as_uri())
    sees("tabs", "1/5")
    ahead = download("ahead.json")
    sees("saved", "Nothing new to download")

    firefox.get(shutil.copy(original, tmp_path / "again (1).html").as_uri())
    sees("keys", "your marks are not here?")
    press(Keys.ESCAPE)
    firefox.find_element("id", "file").send_keys(str(ahead))
    sees("said", "1 mark loaded")
    press("2")
    assert course_mark(course, "--merge", download("corrected.json"), ahead) == 0
    assert stored(course, first) == (5, "See pca$x, `k` and $v_1$")
