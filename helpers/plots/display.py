"""Shows a figure in a notebook with its alt text, still or under a slider."""

import base64
import html
import io
import os
import zlib
from collections.abc import Callable, Iterable
from importlib.util import find_spec
from numbers import Real
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display

# `course site` sets this. Its pages have no Python behind them, and may fill a wall.
FOR_SITE = "PCA_COURSE_FOR_SITE"
DOTS_PER_INCH = 160 if FOR_SITE in os.environ else 100
MOST_FRAMES = 100

# A saved notebook keeps a widget's place but not the widget, and JupyterLab fills that place with an error.
ASLEEP = "Run this cell to move the slider."
IN_PLACE_OF_A_LOST_WIDGET = f"""<style>
.jp-OutputArea-child:has(.slider-still) + * > .jp-OutputArea-output:not(:has(*)) {{ font-size: 0 }}
.jp-OutputArea-child:has(.slider-still) + * > .jp-OutputArea-output:not(:has(*))::after {{
  content: "{ASLEEP}"; font-size: var(--jp-content-font-size1) }}
</style>"""


def show(alt: str) -> None:
    """Show the current figure in a notebook, with a description for readers who cannot see it, and close it.

    Args:
        alt: What the figure shows.

    >>> import matplotlib.pyplot as plt
    >>> lines = plt.plot([0, 1], [0, 2])
    >>> show("A line that rises from 0 to 2.")
    {...'A line that rises from 0 to 2.'}
    """
    _display(_take_picture(), alt)


def slider(draw: Callable[[Any], object], label: str, values: Iterable[Any], *, start: Any = None, alt: str) -> None:
    """Show a figure that is drawn again whenever a slider moves. Without a running kernel, it is a still picture.

    Args:
        draw: A function that takes one of the values and draws a figure.
        label: The slider's name.
        values: The numbers that the slider can take.
        start: The slider begins at the value nearest to this. By default, at the first.
        alt: What the figure shows, for readers who cannot see it.

    >>> import matplotlib.pyplot as plt
    >>> slider(lambda b: plt.plot([0, 1], [0, b]), "Slope", [1, 2, 3], start=2, alt="A line with this slope.")
    {...'A line with this slope.'}...
    """
    options = list(values)
    if not options or not all(isinstance(value, Real) for value in options):
        raise ValueError(f"values must be one or more numbers, such as range(10), not {values!r}.")

    def picture(value: Any) -> str:
        draw(value)
        return _take_picture()

    first = options[0] if start is None else min(options, key=lambda value: abs(value - start))
    if FOR_SITE in os.environ:
        _display_frames(picture, label, options, first, alt)
    elif find_spec("ipywidgets"):
        _display_widget(picture, label, options, first, alt)
    else:
        _display(picture(first), alt)
        print(f"{label}: {_readout(first)}. With the package ipywidgets installed, a slider changes it.")


def _display_frames(picture: Callable[[Any], str], label: str, options: list[Any], first: Any, alt: str) -> None:
    step = -(-len(options) // MOST_FRAMES)
    kept = [value for place, value in enumerate(options) if place % step == 0 or value in (first, options[-1])]
    frames, start = [(_readout(value), picture(value)) for value in kept], kept.index(first)
    _display(frames[start][1], alt, slider={"label": label, "start": start, "frames": frames})


def _display_widget(picture: Callable[[Any], str], label: str, options: list[Any], first: Any, alt: str) -> None:
    """Display the still figure and then the widget, which hides the still figure while the kernel runs."""
    import ipywidgets

    still = picture(first)
    name = f"still-{zlib.crc32(still.encode())}"
    hide_still = f"<style>.{name} {{ display: none }}</style>"
    control = ipywidgets.SelectionSlider(
        options=[(_readout(value), value) for value in options],
        value=first,
        description=label,
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "32em"},
    )
    view = ipywidgets.HTML(_image_tag(still, alt) + hide_still)
    control.observe(lambda change: setattr(view, "value", _image_tag(picture(change.new), alt) + hide_still), "value")
    _display(still, alt, f'<div class="slider-still {name}">{_image_tag(still, alt)}</div>{IN_PLACE_OF_A_LOST_WIDGET}')
    # Spelt out, because Colab has ipywidgets 7, whose widgets do not give their bundle.
    widget = {"version_major": 2, "version_minor": 0, "model_id": ipywidgets.VBox([control, view]).model_id}
    display({"application/vnd.jupyter.widget-view+json": widget, "text/plain": ASLEEP}, raw=True, metadata={})


def _readout(value: Any) -> str:
    return f"{value:.3g}" if abs(value) < 1000 else f"{value:.0f}"


def _take_picture() -> str:
    figure, png = plt.gcf(), io.BytesIO()
    figure.savefig(png, format="png", dpi=DOTS_PER_INCH, bbox_inches="tight", metadata={"Software": None})
    plt.close(figure)
    return base64.b64encode(png.getvalue()).decode()


def _image_tag(png: str, alt: str) -> str:
    return f'<img src="data:image/png;base64,{png}" alt="{html.escape(alt)}" style="max-width: 100%">'


def _display(png: str, alt: str, markup: str | None = None, **metadata: object) -> None:
    # JupyterLab takes alt text only from HTML; nbconvert's classic template takes it from the metadata.
    bundle = {"text/html": markup or _image_tag(png, alt), "image/png": png, "text/plain": alt}
    display(bundle, raw=True, metadata={"image/png": {"alt": alt}, **metadata})
