"""Plots are marked on what a reader sees."""

import json
import re
import textwrap
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from helpers.checks import CheckFailed, Unanswered
from helpers.checks.figures.examples import try_figure
from helpers.checks.figures.reading import Drawing, describe
from helpers.course.sandbox import codec
from helpers.questions.plots import Plot
from tests.units.local_run import ASSIGNMENTS, questions

PLOTS = {name: each for unit in ASSIGNMENTS for name, each in questions(unit).items() if isinstance(each, Plot)}


@pytest.fixture(autouse=True)
def no_figure_is_left():
    yield
    plt.close("all")


def drawings():
    for section in re.split("^## ", Path(__file__).with_name("drawings.txt").read_text("utf-8"), flags=re.M)[1:]:
        name, _, rest = section.partition("\n")
        start, *each = re.split("^= ", rest, flags=re.M)
        for drawing in each:
            title, _, body = drawing.partition("\n")
            title, _, failing = title.partition(" | ")
            code = textwrap.indent(f"{start}{body}\nreturn ax", "    ")
            source = f"def {name}({', '.join(PLOTS[name].parameters)}):\n{code}"
            yield pytest.param(name, source, dict(x.split(":") for x in failing.split()), id=f"{name}-{title}")


def defined(name, source):
    namespace = {"np": np, "pd": pd, "plt": plt}
    exec(source, namespace)
    return namespace[name]


def told(plot, function):
    return {part: failure.mistake or "?" for part, failure in plot.failures(function).items()}


@pytest.mark.parametrize(("name", "source", "failing"), list(drawings()))
def test_a_drawing_loses_just_the_parts_that_a_reader_would_fault(name, source, failing):
    plot, function = PLOTS[name], defined(name, source)
    assert told(plot, function) == failing
    if not failing:
        try_figure(plot.record(), function)


@pytest.mark.parametrize("plot", PLOTS.values(), ids=PLOTS)
def test_every_known_mistake_is_named_before_and_after_handing_in(plot):
    assert plot.faults() == []
    assert plot.record() == json.loads(json.dumps(plot.record()))


@pytest.mark.parametrize(("part", "figures"), [(None, 1), ("paths", 1), ("frame", 0)])
def test_the_student_sees_the_figure_once(part, figures):
    try_figure(PLOTS["plot_paths"].record(), PLOTS["plot_paths"].right, part)
    assert len(plt.get_fignums()) == figures


def test_a_visible_check_says_where_to_read_and_knows_a_blank():
    def blank(sdev):
        raise NotImplementedError

    with pytest.raises(Unanswered):
        try_figure(PLOTS["plot_scree"].record(), blank)
    with pytest.raises(CheckFailed, match="should return the Axes.* See lecture 4"):
        try_figure(PLOTS["plot_scree"].record(), lambda sdev: sdev)


def test_a_figure_of_the_notebooks_own_data_earns_nothing():
    plot = PLOTS["plot_scree"]
    assert told(plot, lambda sdev: plot.right(np.array([3, 2, 1]))) == dict.fromkeys(plot.parts, "arguments_ignored")


def test_a_figure_is_marked_alike_after_crossing_from_the_sandbox():
    def crossed(value):
        return codec.decode(json.loads(json.dumps(codec.encode(value))))

    plot = PLOTS["plot_biplot"]
    for drawn in plot.alternatives:
        assert told(plot, lambda *given, drawn=drawn: crossed(drawn(*given))) == {}


def test_reading_a_figure_does_not_render_it():
    ax = PLOTS["plot_scree"].right(np.array([3, 2, 1]))
    rendered = []
    ax.figure.canvas.mpl_connect("draw_event", rendered.append)
    assert Drawing(ax).series and not rendered


def test_a_rule_reads_a_drawing_and_blames_a_mistake():
    @Plot(cases=lambda rng: {"three values": (rng.normal(size=3),)}, see=(1, "A section"))
    def plot_values(values):
        return plt.plot(values)

    @plot_values.mistake("Upside down.")
    def negated(values):
        return plt.plot(-values)

    @plot_values.rule("curve")
    def same_points(check, got, expected, values):
        plot_values.blame("negated", got.has_points(expected.points * [1, -1]))
        check.that(got.has_points(expected.points), "Other points.")

    plot_values.check(plot_values.right)
    with pytest.raises(CheckFailed, match="Upside down"):
        plot_values.check(plot_values.mistakes[0].answer, "curve")
    assert plot_values.faults() == plot_values.record()["examples"] == []


def test_a_drawing_lists_what_is_seen():
    figure, ax = plt.subplots()
    ax.axhline(2)
    ax.axvline(3)
    ax.axline((1, 1), slope=2, label="steep")
    ax.plot([0, 1], [5, 6], visible=False)
    figure.legend()
    drawing = Drawing(describe(ax))
    assert drawing.texts == ["steep"]
    assert [ends.tolist() for ends in drawing.series] == [[[1, 1], [2, 3]]]


def test_the_visible_tests_in_saved_notebooks_of_release_1_0_still_work():
    scree = Drawing(PLOTS["plot_scree"].right(np.ones(4)))
    assert scree.passes_through([0.25, 0.5, 0.75, 1], 0.001) and not scree.passes_through([1, 0.5], 0.001)
    slopes = np.array([[4.0, -2.0], [2.5, 0.5], [1.0, 0.8], [0.2, 0.1]])
    paths = Drawing(PLOTS["plot_paths"].right(np.array([0.1, 1.0, 10.0, 100.0]), slopes))
    assert all(map(paths.has_heights, slopes.T)) and not paths.has_heights(slopes[::-1, 0])
