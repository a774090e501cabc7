"""Times `course mark` in Chromium, from a key to the next answer on the screen. Fails if that takes over 0.1 s.

python benchmarks/marking.py               classes of 100 and 1,000
python benchmarks/marking.py --sizes 300
"""

import argparse
import json
import random
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import nbformat
import numpy as np
from playwright.sync_api import Page, expect, sync_playwright

from helpers.course import submitted
from helpers.course.assignment import simulate
from helpers.course.assignment.read import read_problem_set
from helpers.course.folder import Course
from helpers.course.gradebook.manual.mark_sheet import read_mark_sheet
from helpers.course.gradebook.scores import open_scores
from helpers.course.grading.pool import Pool
from helpers.course.grading.run import grade
from helpers.course.new_class import copy_template
from helpers.course.sandbox.limits import Limits

TARGET_MS = 100
ANSWERS, JUMPS = 60, 20
READING_MS = 500  # far less than anybody needs, so saves are always under way
WORDS = ["the", "variance", "of", "PC3", "is", "tiny,", "so", "slopes", "can", "move", "along", r"$v_3^\top x$"]
# The clock stops in the task that follows the first frame with the new answer.
STOPWATCH = """() => {
  window.times = [];
  let start;
  const started = (event) => (start = event.timeStamp);
  addEventListener("keydown", started, true);
  addEventListener("change", started, true);
  const answer = document.getElementById("answer");
  const stop = () => requestAnimationFrame(() => setTimeout(() => times.push(performance.now() - start)));
  new MutationObserver(() => answer.dataset.key && stop()).observe(answer, { attributeFilter: ["data-key"] });
}"""


def graded_class(folder: Path, size: int) -> tuple[Course, str]:
    """One submission of problem set 2 is graded, and entered for everybody with written answers of their own."""
    course = copy_template(folder)
    [assignment] = course.assignments(["ps2"])
    problem_set, chance = read_problem_set(course, assignment), random.Random(0)
    handed, students = nbformat.writes(simulate.answered(course, assignment)), [f"s{n:04d}" for n in range(size)]
    for student in students:
        (course.submitted / student / assignment).mkdir(parents=True)
        (course.submitted / student / assignment / problem_set.file_name).write_text(handed, encoding="utf-8")
    work = submitted.fingerprint(submitted.files_in(course.submitted / students[0] / assignment))
    with open_scores(course, problem_set) as scores:
        with Pool(course, Limits.from_settings(course.config.Grading), 1) as pool:
            [result] = grade(scores, pool, students[:1])
        for student in students:
            text = json.dumps(" ".join(chance.choices(WORDS, k=90)))[1:-1]
            scores.enter(
                student, work, replace(result, notebook=result.notebook.replace(simulate.WRITTEN_ANSWER, text))
            )
    return course, assignment


def measure(page: Page, size: int) -> dict[str, list[float]]:
    """Milliseconds for each move."""
    with tempfile.TemporaryDirectory() as folder:
        course, assignment = graded_class(Path(folder), size)
        command = [sys.executable, "-m", "helpers.course", "mark", assignment, "--no-browser"]
        began = time.perf_counter()
        with subprocess.Popen(command, cwd=course.root, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(next(line.split()[1] for line in server.stdout or () if line.startswith("Open ")))
                page.wait_for_selector("#answer[data-key]")
                print(
                    f"Class of {size:,}: the first answer shows {time.perf_counter() - began:.1f} s after the command"
                )
                times = _moves(page)
            finally:
                server.terminate()
        saved = sum(row.marking.points == 2 for row in read_mark_sheet(course, assignment).rows.values())
        if saved != ANSWERS:
            sys.exit(f"{saved} of {ANSWERS} marks reached the gradebook.")
    return times


def _moves(page: Page) -> dict[str, list[float]]:
    page.evaluate(STOPWATCH)
    browser = page.context.new_cdp_session(page)
    browser.send("Performance.enable", {"timeDomain": "threadTicks"})
    for move in range(ANSWERS + JUMPS):
        page.wait_for_timeout(READING_MS)
        if move < ANSWERS:
            for key in ("1", "3", "Enter"):
                page.keyboard.press(key)
        else:
            page.select_option("#list", index=2 * (move - ANSWERS))
        while page.evaluate("times.length") <= move:
            page.wait_for_timeout(20)
    expect(page.locator("#saved")).to_have_text("All saved", timeout=300_000)
    times = page.evaluate("times")
    metrics = {each["name"]: each["value"] for each in browser.send("Performance.getMetrics")["metrics"]}
    print(f"  the page's processor time for an answer, all keys: {1000 * metrics['TaskDuration'] / len(times):.0f} ms")
    return {"the next answer": times[:ANSWERS], "one chosen from the list": times[ANSWERS:]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100, 1000], help=f"each above {ANSWERS}")
    slowest = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for size in parser.parse_args().sizes:
            with browser.new_page(viewport={"width": 1366, "height": 680}) as page:
                page.set_default_timeout(300_000)
                times = measure(page, size)
            for name, each in times.items():
                median, high = np.percentile(each, [50, 95])
                print(f"  {name}: median {median:.0f} ms, 95th percentile {high:.0f} ms, longest {max(each):.0f} ms")
            slowest.append(np.percentile(times["the next answer"], 95))
    print(f"The last class's 95th percentile is {slowest[-1] / slowest[0]:.2f} times the first's.")
    return int(max(slowest) > TARGET_MS)


if __name__ == "__main__":
    sys.exit(main())
