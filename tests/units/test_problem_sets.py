"""The form that every problem set keeps."""

import re

import nbformat
import pytest

from helpers.reference import questions
from tests.units.sitting import ASSIGNMENTS, COURSE, HIDDEN, grading, places, sitting

pytestmark = pytest.mark.parametrize("assignment", ASSIGNMENTS)


def points(cells):
    return sum(grading(cell).get("points", 0) for cell in cells)


def written(paper):
    return [cell for cell in paper.notebook.cells if cell.cell_type == "markdown" and grading(cell).get("grade")]


def test_every_answer_has_a_question_and_tests_that_start_hidden(assignment):
    paper = sitting(assignment)
    assert list(paper.solutions) == list(questions(assignment))
    assert not set(paper.solutions) & set(paper.given)
    assert all(tests and all(HIDDEN.match(cell.source) for cell in tests) for tests in paper.tests.values())


def test_the_source_is_clean_and_ends_with_the_check(assignment):
    cells = sitting(assignment).notebook.cells
    assert not any(cell.get("outputs") for cell in cells)
    assert (cells[-1].id, cells[-1].source) == ("hand-in", f'check_notebook("{assignment}")')


def test_the_points_shown_are_the_points_given(assignment):
    paper = sitting(assignment)
    for name, cells in (paper.tests | {cell.id: [cell] for cell in written(paper)}).items():
        assert re.match(rf"### \d+[a-z]\. .* \({points(cells)} points?\)\n", paper.prompt(name)), name
    total, automatic = points(paper.notebook.cells), sum(map(points, paper.tests.values()))
    assert f"{total} points, of which {automatic} are marked automatically" in paper.notebook.cells[0].source
    assert automatic >= 0.8 * total == pytest.approx(0.8 * (automatic + points(written(paper))))


def test_one_or_two_written_answers_have_a_mark_scheme_that_adds_up(assignment):
    answers = written(sitting(assignment))
    assert len(answers) in (1, 2)
    for cell in answers:
        scheme = cell.source.partition("=== BEGIN MARK SCHEME ===")[2]
        assert sum(map(int, re.findall(r"^- (\d+) points?:", scheme, re.MULTILINE))) == points([cell])


def test_every_hint_points_to_a_section_that_exists(assignment):
    asked = questions(assignment).values()
    cited = {q.see for q in asked} | {m.see for q in asked for m in q.mistakes}
    cited = cited.union(*(places(cell.source) for tests in sitting(assignment).tests.values() for cell in tests))
    sections = {
        (int(path.name[:2]), title)
        for path in (COURSE.source / "lectures").glob("*.ipynb")
        for cell in nbformat.read(path, as_version=4).cells
        if cell.cell_type == "markdown"
        for title in re.findall(r"^###? (.*)", cell.source, re.MULTILINE)
    }
    assert cited - sections == set()
