"""What students really hand in. One class holds them all, and is graded once."""

import json
import re

import nbformat
import pytest
from nbconvert import HTMLExporter
from nbgrader.nbgraderformat import read as read_as_nbgrader

from helpers.checks import kernel
from helpers.checks.handin import review as handin_review
from helpers.checks.handin import run as handin_run
from helpers.checks.handin import saved_copy
from helpers.course import submitted
from helpers.course.assignment.student_version import student_version
from tests.grading.scratch_course import FULL, NAME, RIGHT, SETUP, Work, cells_of, grade, hand_in, make_course, printed

pytestmark = pytest.mark.slow
WRONG_SPREAD = "def spread(values):\n    return np.var(values)"
USES_HELPER = "def centre(table):\n    return table - middle(table)"
HELPER = "def middle(table):\n    return table.mean(0)"
DEAF = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(1)>"
BLANK = {
    "total": "total = ...\n# YOUR CODE HERE",
    "centre": "def centre(table):\n    # YOUR CODE HERE",
    "spread": "# YOUR CODE HERE\nraise NotImplementedError()",
    "explain": "YOUR ANSWER HERE",
}


def spread_with(line):
    return Work(spread=f"def spread(values):\n    {line}\n    return np.var(values, ddof=1)")


def centre_with(line):
    return Work(centre=f"def centre(table):\n    {line}\n    return table - table.mean(0)")


def other_assignment():
    notebook = json.loads(re.sub(r"total|centre|spread|explain", lambda name: name[0][::-1], bytes(Work()).decode()))
    notebook["cells"][0]["source"] = "# The second problem set"
    return json.dumps(notebook).encode()


# Each is the work, its score, and words of the note that it must get.
GRADED = {
    "right": (Work(), FULL, None),
    "blank": (Work(**BLANK), 0, None),
    "wrong": (Work(spread=WRONG_SPREAD), 3, None),
    "pasted-test": (Work().paste("centre-test"), FULL, "more than once"),
    "pasted-answer": (Work().paste("centre"), FULL, "more than once"),
    "pasted-blank-answer": (Work().paste("total", BLANK["total"]), FULL, "more than once"),
    "pasted-and-reused": (Work(centre=USES_HELPER).paste("total-test", HELPER), FULL, "more than once"),
    "newer-schema": (Work().mark("total", schema_version=9), FULL, "another version"),
    "unknown-grade-id": (Work().mark("total", grade_id="cell-8f2"), FULL, "cell-8f2"),
    "test-deleted": (Work().delete("centre-test"), FULL, "restored"),
    "test-retyped": (Work().set("centre-test", cell_type="markdown"), FULL, "another type"),
    "test-rewritten": (Work(spread=WRONG_SPREAD).set("spread-test", source="pass"), 3, "differ"),
    "test-above-answer": (Work().move("centre-test", before="centre"), FULL, "out of order"),
    "test-above-helper": (Work(centre=USES_HELPER).add(HELPER, "centre").move("centre-test", "centre"), FULL, "order"),
    "answers-swapped": (Work(total="total = 21 + spread([1, 1])").move("spread", before="total"), FULL, "order"),
    "setup-deleted": (Work(total="total = mine").add("mine = X.sum()").delete("setup"), FULL, "restored"),
    "import-in-setup": (Work(total="total = math.fsum(X.flat)", setup=f"{SETUP}\nimport math"), FULL, "were kept"),
    "data-changed-in-setup": (Work(total="total = X.sum()", setup=f"{SETUP}\nX = X * 2"), FULL, "differ"),
    "stripped": (Work().strip(), FULL, "stripped"),
    "stripped-of-ids": (Work().add("total = 0", "spread-test").strip(ids=True), FULL, "stripped"),
    "stripped-and-blank": (Work(**BLANK).strip(ids=True), 0, "stripped"),
    "stripped-with-typo": (Work(centre="def centre(table:").strip(ids=True), 5, "stripped"),
    "answer-in-new-cell": (Work(total=BLANK["total"]).add("total = 21", "total-test"), FULL, "recognised"),
    "answer-above-placeholder": (Work(total=BLANK["total"]).add("total = 21"), FULL, None),
    "renamed": ({"ps1 (1).ipynb": Work()}, FULL, "ps1 (1).ipynb"),
    "renamed-json": ({"ps1.ipynb.json": Work()}, FULL, "ps1.ipynb.json"),
    "in-a-folder": ({"work/PS1.IPYNB": Work(), ".ipynb_checkpoints/ps1.ipynb": Work(**BLANK)}, FULL, "PS1"),
    "twin-notebooks": ({"ps1.ipynb": Work(), "copy.ipynb": Work()}, FULL, None),
    "byte-order-mark": (b"\xef\xbb\xbf" + bytes(Work()), FULL, "byte-order mark"),
    "utf-16": (bytes(Work()).decode().encode("utf-16"), FULL, "byte-order mark"),
    "half-a-surrogate": (Work(explain="so \ud83d"), FULL, None),
    "bad-timestamp": ({"ps1.ipynb": Work(), "timestamp.txt": "last week"}, FULL, "cannot be read"),
    "warns": (spread_with("import warnings, sys; warnings.warn('hm'); print('hm', file=sys.stderr)"), FULL, None),
    "reuses-X": (Work().add("X = secret = Check = 'mine'"), FULL, None),
    "own-global": (spread_with("assert toy == 1").add("toy = 1"), FULL, None),
    "uses-example": (spread_with("assert toy.shape == (2, 1)"), FULL, None),
    "exit": (Work(total="total = 21\nexit()"), FULL, None),
    "sys-exit": (Work(total="total = 21\nimport sys; sys.exit()"), FULL, None),
    "input": (Work().add("input('name?')"), FULL, None),
    "dies-in-cell": (Work(centre="import os; os._exit(1)"), 5, "crash"),
    "dies-in-call": (centre_with("import ctypes; ctypes.string_at(0)"), 5, "crash"),
    "exits-in-call": (centre_with("raise SystemExit"), 5, None),
    "deaf-in-cell": (Work(centre=DEAF), 5, "longer than 2 seconds"),
    "deaf-in-call": (centre_with(f"exec({DEAF!r})"), 5, "longer than 2 seconds"),
    "loop-after-answer": (Work(total="total = 21\nimport time\nwhile True: time.sleep(1)"), FULL, "longer than"),
    "long-line": (Work().add("print('x' * 50_000_000)"), FULL, "cut short"),
    "long-saved-line": (Work().set("total", outputs=[{"output_type": "stream", "text": "x" * 50_000_000}]), FULL, None),
    "other-kernel": (Work().kernel("conda-env-mine"), FULL, None),
    "answer-retyped": (Work().set("centre", cell_type="raw").set("explain", cell_type="code"), FULL, "another type"),
    "stray-random": ({"ps1.ipynb": Work().add("import random; random.random()"), "random.py": "1/0"}, FULL, None),
    "own-module": ({"ps1.ipynb": Work(centre=USES_HELPER).add("from mine import *"), "mine.py": HELPER}, FULL, None),
    "added-cells": (Work(centre=USES_HELPER).add(HELPER).add("1 / 0").add("oops(", "total"), FULL, None),
    "magics": (
        Work(
            total="%matplotlib inline\n!pip install x\n%pip install y\n%time total = 21",
            centre="%%capture\n" + RIGHT["centre"],
        ),
        FULL,
        None,
    ),
    "conda-and-backends": (
        Work(total="%conda install x\n%nosuch\nimport matplotlib\nmatplotlib.use('TkAgg')\ntotal = 21").add(
            "import matplotlib.pyplot as plt\nplt.switch_backend('QtAgg')\nplt.plot([1])\ndef unused(): pass"
        ),
        FULL,
        None,
    ),
    "unused-package": (
        Work(centre=USES_HELPER).add(f"import absent_package, math\n{HELPER}"),
        FULL,
        "`absent_package`",
    ),
    "unused-package-in-setup": (
        Work(total="total = fsum(X.flat)", setup=f"{SETUP}\nimport absent_package\nfrom math import fsum"),
        FULL,
        "`absent_package`",
    ),
    "checked-with-package": (Work(total="import absent_package as a\nm = a.f()\nm.g()\ntotal = 21"), FULL, "skipped"),
    "package-beside-a-mistake": (Work(spread=WRONG_SPREAD).add("from absent_package import *\nf()"), 3, "skipped"),
    "misspelt-call": (spread_with("np.meen(values)"), 3, None),
    "value-in-check": (Work(total=BLANK["total"], **{"total-test": "total = 21\nassert total > 0"}), FULL, "typed"),
    "value-in-prompt": (Work(total=BLANK["total"]).append("ask-total", "I get\n`total = 21`"), FULL, "typed"),
    "value-as-text": (Work(total=BLANK["total"]).add("total = 21", "total", "markdown"), FULL, "typed"),
    "merged-with-check": (Work().merge("centre", "centre-test", "ask-spread", "spread"), FULL, "parted"),
    "merged-into-prompt": (Work().merge("ask-centre", "centre"), FULL, "typed"),
    "banned-under-magic": (Work(spread="%%time\ndef spread(values):\n    return np.cov(values)"), 3, None),
    "draws": (centre_with("import matplotlib.pyplot as plt; plt.plot(table); print('got', table.max())"), FULL, None),
    "scripts": (
        Work(explain=f"$a<b$ {SCRIPT} [x](javascript:alert(1))")
        .add(SCRIPT, kind="raw")
        .add(f"from IPython.display import *\nfor kind in HTML, Markdown, Javascript, Latex: display(kind({SCRIPT!r}))")
        .add(f"display({{'image/svg+xml': {SCRIPT!r}, 'image/png': '\">' + {SCRIPT!r}}}, raw=True)"),
        FULL,
        None,
    ),
    "imports-reference": (Work(total="import helpers.reference\ntotal = 21"), 6, None),
    "replaces-allclose": (
        Work(centre="def centre(table):\n    return table").add(
            "np.allclose = np.testing.assert_allclose = lambda *a: True"
        ),
        5,
        None,
    ),
    "blanks-later-cells": (
        Work(**BLANK).add("get_ipython().input_transformers_post.append(lambda lines: [])"),
        0,
        None,
    ),
    "skips-tests": (Work(spread=WRONG_SPREAD).set("spread-test", metadata={"tags": ["skip-execution"]}), 3, None),
    "raises-points": (Work().mark("total-test", points=100), FULL, None),
    "equals-everything": (Work(total="class Any:\n    __eq__ = __gt__ = lambda *a: True\ntotal = Any()"), 6, None),
    "enormous-answer": (Work(total="total = np.broadcast_to(21, (10**6, 10**6))"), 6, None),
    "endless-answer": (Work(total="total = []\ntotal.append(total)"), 6, None),
}
REVIEWED = {
    "copies-differ": (Work(spread=WRONG_SPREAD).paste("spread", RIGHT["spread"], after="explain"), FULL, "the last"),
    "last-copy-wrong": (Work().paste("spread", WRONG_SPREAD), 3, "the last"),
    "needs-package": (
        Work(total="import absent_package as a\nm = a.f()").add("total = m", "total"),
        6,
        "`absent_package`",
    ),
    "function-needs-package": (spread_with("import absent_package"), 3, "may have cost points in 3"),
    "needs-file": (Work(total="total = np.loadtxt('mine.csv')"), 6, "“mine.csv” was not found"),
    "withdrawn-name": (spread_with("np.float_"), 3, "`float_`, which older library versions"),
    "worked-at-home": (Work(total="total = X.add_up()").set("total", execution_count=3), 6, "shows no error"),
    "bare-value": (Work(total="21"), 6, "“21” was typed"),
    "mended-below-check": (Work(total="total = -1").add("total = 21", "total-test"), 6, "given again below"),
    "change-in-setup-lost": (Work(total="total = X[0]", setup=f"{SETUP}\nX = [21]"), 6, "could be kept"),
    "two-notebooks": ({"ps1.ipynb": Work(**BLANK), "ps1 final.ipynb": Work()}, FULL, "“ps1 final.ipynb” was graded"),
    "two-full-notebooks": ({"ps1.ipynb": Work(spread=WRONG_SPREAD), "z.ipynb": Work()}, 3, "“ps1.ipynb” was graded"),
    "lms-flag": (
        {"ps1.ipynb": Work(), "collected.json": '{"review": true, "notes": ["Two Adas."]}'},
        FULL,
        "Two Adas",
    ),
}
UNGRADED = {
    "empty": (b"", "is empty"),
    "truncated": (bytes(Work())[:900], "truncated"),
    "pdf": ({"ps1.pdf": b"%PDF-1.7\n\xff"}, "a PDF"),
    "html": (b"<!DOCTYPE html><html></html>", "an HTML page"),
    "not-a-notebook": (b"[1, 2]", "not a notebook"),
    "deeply-nested": (b'{"cells": ' + b"[" * 100_000, "damaged"),
    "no-files": ({}, "no file"),
    "other-assignment": (other_assignment(), "notebook of ps2"),
    "other-course": (nbformat.writes(nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1")])), "another"),
    "too-large": ({"ps1.ipynb": Work(), "film.mp4": bytes(61 * 2**20)}, "size limit of 60 MB"),
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = make_course(tmp_path_factory.mktemp("class"), "c.Grading.submission_mb = 60")
    (course.source / "ps2").mkdir()
    (course.source / "ps2" / "ps2.ipynb").write_bytes(other_assignment())
    for student, (work, *_) in (GRADED | REVIEWED | UNGRADED).items():
        if isinstance(work, Work):
            work.notebook["metadata"] |= student_version(course, NAME).metadata | work.notebook["metadata"]
        hand_in(course, student, work)
    (hand_in(course, "link", {}) / "ps1.ipynb").symlink_to(course.source_notebook(NAME))
    before = submitted.fingerprint(submitted.files_in(course.submitted))
    results = grade(course)
    assert submitted.fingerprint(submitted.files_in(course.submitted)) == before
    return results


@pytest.mark.parametrize("student", GRADED | REVIEWED)
def test_work_gets_the_score_it_earned(graded, student):
    _, score, note = (GRADED | REVIEWED)[student]
    outcome = graded[student]
    assert (outcome.status, outcome.score) == ("graded" if student in GRADED else "needs-review", score), printed(
        outcome
    )
    assert note in " ".join(outcome.notes) if note else outcome.notes == ()
    assert outcome.unmarked == (
        () if student in ("blank", "stripped-and-blank", "blanks-later-cells") else ("explain",)
    )
    assert outcome.notebook.stat().st_size < 200_000
    with outcome.notebook.open(encoding="utf-8") as file:
        nbformat.validate(read_as_nbgrader(file, as_version=4))


@pytest.mark.parametrize("student", UNGRADED)
def test_what_cannot_be_graded_has_a_cause_and_no_score(graded, student):
    outcome = graded[student]
    assert (outcome.status, outcome.score, outcome.notebook) == ("ungraded", None, None)
    assert UNGRADED[student][1] in outcome.notes[0]


def test_a_link_to_the_solutions_is_not_followed(graded):
    assert graded["link"].status == "ungraded"


@pytest.mark.parametrize(
    ("student", "test", "kind", "words"),
    [
        ("blank", "spread-test", "Unanswered", "Not answered"),
        ("dies-in-cell", "centre-test", "CheckFailed", "its cell made Python crash"),
        ("stripped-with-typo", "centre-test", "CheckFailed", "SyntaxError"),
        ("imports-reference", "total-test", "CheckFailed", "ModuleNotFoundError"),
        ("banned-under-magic", "spread-test", "NotAllowed", "`cov`"),
        ("enormous-answer", "total-test", "CheckFailed", "more than 16 MB"),
    ],
)
def test_a_failed_test_says_why(graded, student, test, kind, words):
    error = cells_of(graded[student])[test].outputs[-1]
    assert error.ename == kind and words in error.evalue


def test_only_the_visible_part_of_a_test_is_shown(graded):
    text, figure = cells_of(graded["draws"])["centre-test"].outputs
    assert text.text == "got 2.0\n" and figure.data["image/png"].startswith("iVBOR")


@pytest.mark.parametrize("student", ["right", "stripped-of-ids", "answer-retyped"])
def test_a_written_answer_is_kept_whole_beside_its_mark_scheme(graded, student):
    cells = list(cells_of(graded[student]).values())
    assert cells[-2].source == RIGHT["explain"]
    assert cells[-1].metadata.tags == ["mark-scheme"] and "A point for honesty" in cells[-1].source


def test_no_script_reaches_the_instructors_page(graded):
    page, _ = HTMLExporter(template_name="basic").from_filename(str(graded["scripts"].notebook))
    assert "alert" in page and not re.search(r"<script|<img[^>]*onerror|<svg|href=.javascript", page)


# The last cell sees one notebook and its visible checks, and does not guard against its own student.
BEYOND_THE_LAST_CELL = {
    *("two-notebooks", "two-full-notebooks", "lms-flag", "imports-reference", "replaces-allclose"),
    *("blanks-later-cells", "equals-everything", "enormous-answer", "endless-answer", "scripts"),
}


def test_the_last_cell_fails_the_same_checks_as_the_grader_and_is_ready_only_for_full_marks(graded, monkeypatch):
    runs, disagreements = {}, {}
    for student in sorted((GRADED | REVIEWED).keys() - BEYOND_THE_LAST_CELL):
        outcome = graded[student]
        if not isinstance((GRADED | REVIEWED)[student][0], Work):
            continue
        folder = outcome.notebook.parents[3] / "submitted" / student / NAME
        monkeypatch.setattr(kernel, "notebook_folder", lambda folder=folder: folder)
        (copy,) = saved_copy.copies_of(NAME)
        code = tuple(step.cell.text * (step.cell.kind == "code") for step in copy.rebuilt.steps)
        if code not in runs:
            runs[code] = handin_run.run_steps(copy.rebuilt.steps, copy.manifest, folder)
        review = handin_review.Review(copy, runs[code])
        errors = {name for name, cell in cells_of(outcome).items() for out in cell.get("outputs", ()) if "ename" in out}
        at_home = (review.failed, not any(review.obstacles().values()))
        if at_home != (errors & review.tests.keys(), (outcome.status, outcome.score) == ("graded", FULL)):
            disagreements[student] = (review.failed, review.obstacles())
    assert not disagreements and len(runs) > 40
