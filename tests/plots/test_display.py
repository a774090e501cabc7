import ipywidgets
import matplotlib.pyplot as plt
import pytest

from helpers.plots import display, show, slider


@pytest.fixture
def shown(monkeypatch):
    calls = []
    monkeypatch.setattr(display, "display", lambda bundle, **options: calls.append((bundle, options["metadata"])))
    plt.close("all")
    return calls


def test_a_figure_is_shown_once_with_its_alt_text(shown):
    plt.plot([1, 2])
    show('a "rising" line')
    ((bundle, metadata),) = shown
    assert metadata == {"image/png": {"alt": 'a "rising" line'}}
    assert 'alt="a &quot;rising&quot; line"' in bundle["text/html"]
    assert plt.get_fignums() == []


def test_a_slider_starts_as_a_still_figure_and_redraws(shown, monkeypatch):
    boxes, real = [], ipywidgets.VBox
    monkeypatch.setattr(ipywidgets, "VBox", lambda children: boxes.append(children) or real(children))
    slider(lambda power: plt.plot([1, 2**power, 1]), "power", [1, 2, 3], start=2.1, alt="a peak")
    (control, view), still = boxes[0], shown[0][0]["image/png"]
    assert control.value == 2 and still in view.value
    control.value = 3
    assert still not in view.value and 'alt="a peak"' in view.value


def test_a_sliders_still_figure_outlives_its_widget(shown):
    slider(lambda power: plt.plot([1, 2**power, 1]), "power", [1, 2], alt="a peak")
    (still, _), (widget, _) = shown
    assert set(still) == {"text/html", "image/png", "text/plain"}
    assert widget["text/plain"] == "Run this cell to move the slider."


@pytest.mark.parametrize("values", [[], ["low", "high"]])
def test_a_slider_needs_numbers(values):
    with pytest.raises(ValueError, match="one or more numbers"):
        slider(plt.plot, "power", values, alt="a peak")


def test_for_the_site_a_slider_draws_its_frames_beforehand(shown, monkeypatch):
    monkeypatch.setenv(display.FOR_SITE, "1")
    monkeypatch.setattr(display, "MOST_FRAMES", 2)
    slider(lambda power: plt.plot([1, 2**power, 1]), "power", range(6), start=1, alt="a peak")
    ((bundle, metadata),) = shown
    frames = metadata["slider"]["frames"]
    assert [readout for readout, _ in frames] == ["0", "1", "3", "5"]
    assert frames[metadata["slider"]["start"]] == ("1", bundle["image/png"])
