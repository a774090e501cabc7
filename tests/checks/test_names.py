"""The one analysis of names, and the plan that every runner of cells follows."""

import ast

import pytest

from helpers.checks.notebook import syntax
from helpers.checks.notebook.cells import Cell, Step
from helpers.checks.notebook.manifest import released_template
from helpers.checks.notebook.names import binds, changed_by
from helpers.checks.notebook.plan import plan


@pytest.mark.parametrize(
    ("code", "bound", "changed", "read"),
    [
        ("a = [x for x in b]", "a", "a", "b"),
        ("def f(x, k=n):\n    y = x + c\n    return y", "f", "f", "cn"),
        ("def f():\n    global g\n    g = 1", "f", "fg", ""),
        ("import a.b, c as d", "ad", "ad", ""),
        ("for i in r:\n    a[i] = 0\n    b.append(i)", "i", "abi", "abir"),
        ("a = " + "b + " * 2000 + "c", "a", "a", "bc"),
    ],
    ids=range(6),
)
def test_names(code, bound, changed, read):
    [statement] = ast.parse(code).body
    assert (binds(statement), changed_by(statement), syntax.reads(code)) == (set(bound), set(changed), set(read))


def step(role, code, names=(), is_students=False):
    return Step(released_template(role, "code", role, code, role, None, False, names), Cell("code", code), is_students)


def test_a_placeholder_is_skipped_if_the_answer_stands_above_it_but_not_in_a_plain_assignment():
    steps = [Step(None, Cell("code", "a = 1")), step("answer", "a = ...", "a"), step("test", "assert a")]
    _, answer, test = plan(steps)
    assert (answer.code, test.is_answer_blank, test.earlier_code) == ("", False, ("a = 1", ""))
    _, answer, test = plan(steps, is_plain=True)
    assert (answer.code, test.is_answer_blank) == ("a = ...", True)


def test_tests_get_the_setup_and_given_imports_and_lend_what_later_cells_use():
    steps = [step("setup", "x = 1"), step("given", "import os\ny = 2"), step("test", "x = e = f = 3")]
    setup, given, test, _ = plan([*steps, Step(None, Cell("code", "print(e, x)"))])
    assert (setup.instructors_code, given.instructors_code, test.lent_names) == ("x = 1", "import os", {"e"})
    assert (setup.seconds(30), given.seconds(30)) == (60, 30)
