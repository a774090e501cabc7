"""Shows a figure in a notebook with its alt text, still or under a slider."""

import base64
import html
import io
from collections.abc import Callable, Iterable
from typing import Any

import matplotlib.pyplot as plt
from IPython.display import display

DOTS_PER_INCH = 100


def show(alt: str) -> None:
    """Show the current figure. `alt` says what is in it, for a reader who cannot see it."""
    _display(_take_picture(), alt)


def slider(draw: Callable[[Any], object], label: str, values: Iterable[Any], *, start: Any = None, alt: str) -> None:
    """Redraw `draw(value)` as a slider moves. Without a running kernel, the figure at `start` stands in for it."""
    import ipywidgets

    options = list(values)

    def picture(value: Any) -> str:
        draw(value)
        return _take_picture()

    first = options[0] if start is None else min(options, key=lambda value: abs(value - start))
    control = ipywidgets.SelectionSlider(
        options=[(f"{value:.3g}", value) for value in options],
        value=first,
        description=label,
        continuous_update=False,
        style={"description_width": "initial"},
        layout={"width": "32em"},
    )
    still = picture(first)
    view = ipywidgets.HTML(_image_tag(still, alt))
    control.observe(lambda change: setattr(view, "value", _image_tag(picture(change.new), alt)), "value")
    _display(still, alt, ipywidgets.VBox([control, view])._repr_mimebundle_())


def _take_picture() -> str:
    figure, png = plt.gcf(), io.BytesIO()
    figure.savefig(png, format="png", dpi=DOTS_PER_INCH, bbox_inches="tight", metadata={"Software": None})
    plt.close(figure)
    return base64.b64encode(png.getvalue()).decode()


def _image_tag(png: str, alt: str) -> str:
    return f'<img src="data:image/png;base64,{png}" alt="{html.escape(alt)}" style="max-width: 100%">'


def _display(png: str, alt: str, widget: dict[str, Any] | None = None) -> None:
    # JupyterLab takes alt text only from HTML; nbconvert's classic template takes it from the metadata.
    bundle = {**(widget or {}), "text/html": _image_tag(png, alt), "image/png": png, "text/plain": alt}
    display(bundle, raw=True, metadata={"image/png": {"alt": alt}})
