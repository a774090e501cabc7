"""The form that every lecture keeps. These read release/, which `course release --check` holds to source/."""

import re

import nbformat
import pytest

from helpers.course.release.lectures import ASIDE_TAG
from tests.units.local_run import COURSE

pytestmark = pytest.mark.parametrize("name", sorted(p.name for p in (COURSE.source / "lectures").glob("*.ipynb")))

UNIT = re.compile(r"0[1-9]-")
NUMBER = re.compile(r"\d+\.?\d*(?:e[-+]?\d+)?")
FIGURE_IN_PROSE = re.compile(r"(?<![\w.])(\d+\.\d+|\d+(?=\\?%))(?![\w.]\d)(\\?%)?")


def cells(name, kind=None, folder=COURSE.release):
    notebook = nbformat.read(folder / "lectures" / name, as_version=4)
    return [cell for cell in notebook.cells if kind in (None, cell.cell_type)]


def only_for_units(name):
    if not UNIT.match(name):
        pytest.skip("a page to look things up in")


def outputs(name):
    return [output for cell in cells(name, "code") for output in cell.outputs]


def test_the_source_has_no_outputs_and_the_release_follows_it(name):
    source = cells(name, folder=COURSE.source)
    assert not any(cell.get("outputs") for cell in source)
    assert [(cell.id, cell.source) for cell in source] == [(cell.id, cell.source) for cell in cells(name)]


def test_it_has_outcomes_predictions_an_r_call_and_a_recap(name):
    only_for_units(name)
    prose = [cell.source for cell in cells(name, "markdown")]
    assert "?" in prose[0] and "you will be able to" in "".join(prose[:2])
    assert sum("**Predict.**" in text and "<details>" in text for text in prose) >= 3
    assert any("```r\n" in text for text in prose)
    assert any(text.startswith("## Recap") for text in prose[-2:])


def test_it_can_be_presented_and_its_cells_are_short(name):
    assert all("slide_type" in cell.metadata.slideshow for cell in cells(name))
    assert [cell.id for cell in cells(name, "code") if len(cell.source.splitlines()) > 16] == []


def test_every_figure_has_alt_text(name):
    figures = [output for output in outputs(name) if "image/png" in output.get("data", {})]
    assert len(figures) >= 4 or not UNIT.match(name)
    assert all(len(figure.metadata.get("image/png", {}).get("alt", "")) > 40 for figure in figures)


def test_outputs_are_the_same_on_every_machine(name):
    texts = [output.get("text") or output.data.get("text/plain", "") for output in outputs(name)]
    unsteady = re.compile(r" at 0x|np\.(?:float|int)64|<Axes|<matplotlib|\d\.\d{11}|(?<!< 2\.2)(?<!< 2)(?<!<2)e-1[3-9]")
    assert [text for text in texts if unsteady.search(text)] == []


def test_every_figure_in_the_prose_is_one_that_the_code_gives(name):
    """Decimals and percentages must round from a printed number, or be listed under the cell's `quoted` metadata."""
    printed = [
        output.get("text") or output.data.get("text/plain", "")
        for output in outputs(name)
        if "image/png" not in output.get("data", {})
    ]
    known = {float(n) for text in printed + [c.source for c in cells(name, "code")] for n in NUMBER.findall(text)}

    def is_known(figure, per_cent):
        half_unit = 0.5001 * 10 ** -len(figure.partition(".")[2])
        return any(
            abs(n * scale - float(figure)) <= half_unit for n in known for scale in ((1, 100) if per_cent else (1,))
        )

    unknown = [
        (cell.id, figure)
        for cell in cells(name, "markdown")
        for figure, per_cent in FIGURE_IN_PROSE.findall(cell.source)
        if figure not in cell.metadata.get("quoted", []) and not is_known(figure, per_cent)
    ]
    assert unknown == []


def test_only_asides_speak_of_the_sources(name):
    for cell in cells(name):
        is_aside = ASIDE_TAG in cell.metadata.get("tags", [])
        assert is_aside == cell.source.startswith("> **For readers of the sources.** "), cell.id
        assert is_aside or not re.search(r"the (slides|article)\b", cell.source, re.IGNORECASE), cell.id


def test_its_closing_points_to_its_practice(name):
    if not (COURSE.release / "practice" / name).exists():
        pytest.skip("This lecture has no practice notebook.")
    assert f"(../practice/{name})" in "".join(cell.source for cell in cells(name)[-2:])
