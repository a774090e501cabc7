"""Mark schemes as instructors type them."""

import random

import nbformat
import pytest
from traitlets.config import Config

from helpers.course.gradebook.manual.rubrics import Item, Scheme
from helpers.course.gradebook.students import Student
from helpers.course.marking.names import name_hider
from helpers.course.marking.views import by_similarity
from tests.units.local_run import COURSE


def scheme(lines):
    return Scheme(f"Model.\n=== BEGIN MARK SCHEME ===\n{lines}\n=== END MARK SCHEME ===", False, Config())


@pytest.mark.parametrize(
    ("line", "points"),
    [
        ("- 1 point: says why", 1),
        ("* 0,5 Points – says why", 0.5),
        ("2. **2 marks:** says why", 2),
        ("- says why (1.5 pts)", 1.5),
        ("- −1 point: says why", -1),
        ("1 point: says\n  why\r", 1),
    ],
)
def test_an_item_may_be_typed_in_several_ways(line, points):
    assert [(item.points, item.text) for item in scheme(line).items] == [(points, "says why")]


def test_every_scheme_of_the_course_is_a_rubric_worth_its_points():
    cells = [cell for path in COURSE.source.glob("ps*/*.ipynb") for cell in nbformat.read(path, 4).cells]
    written = [cell for cell in cells if "BEGIN MARK SCHEME" in cell.source]
    assert len(written) >= 15
    for cell in written:
        items = Scheme(cell.source, cell.cell_type == "code", Config()).items
        assert sum(item.points for item in items) == cell.metadata.nbgrader.points


@pytest.mark.parametrize("is_code", [False, True])
def test_whatever_is_written_as_a_rubric_reads_back_and_leaves_the_rest_alone(is_code):
    chance, source = random.Random(0), "x = 1\n### BEGIN SOLUTION\nx = 2\n### END SOLUTION"
    for _ in range(100):
        texts = chance.choices(
            ["a: b", "$x_1$ *and* 2 points", "- dash", "# 平均", "(1 point)"], k=chance.randint(0, 4)
        )
        items = [Item("", chance.choice([-1, 0, 0.25, 1, 12]), text) for text in texts]
        read = Scheme(source := Scheme(source, is_code, Config()).rewritten(items), is_code, Config())
        assert [(each.points, each.text) for each in read.items] == [(each.points, each.text) for each in items]
        assert read.model == "x = 1\nx = 2"


def test_items_keep_their_ids_when_they_change_places():
    known = scheme("- 1 point: names the outlier\n- 1 point: finds the mean").rubric(())
    turned = scheme("- 2 points: finds the sample mean\n- 1 point: names the outlier").rubric(known)
    assert [item.id for item in turned] == [item.id for item in reversed(known)]


def test_like_answers_stand_together():
    texts = {"a": "the mean moves up", "b": "no idea of rank", "c": "the mean moves", "d": "idea of rank", "e": ""}
    order = "".join(by_similarity(texts))
    assert abs(order.index("a") - order.index("c")) == abs(order.index("b") - order.index("d")) == 1


def test_a_name_is_hidden_but_no_word_or_number_of_the_answer():
    hide = name_hider([Student("ridge", "Jo", "Long", "jo@example.org")], ["12345"], [], "on ridge regression")
    assert (
        hide("LONG, Jo <jo@example.org> 12345: a long ridge, 0.12345")
        == "[name] <[name]> [name]: a long ridge, 0.12345"
    )
