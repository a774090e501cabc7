"""Figures in prompts. A prompt holds only a figure's numbers, as a Markdown image; it is drawn where it is shown."""

import base64
import json
import re
from typing import Any
from urllib.parse import quote, unquote

FIGURE = re.compile(r"!\[(?P<alt>[^\]\n]*)\]\(plot:(?P<plot>[^)\s]+)\)")
DRAWN = re.compile(r"!\[(?P<alt>[^\]\n]*)\]\((?P<url>data:image/png;base64,[A-Za-z0-9+/=]+)\)")


def figure_markdown(kind: str, numbers: dict[str, Any], alt: str) -> str:
    plot = quote(json.dumps([kind, numbers], separators=(",", ":")), safe='[]{}:,"')
    return f"![{' '.join(alt.split())}](plot:{plot})"


def picture(plot: str, form: str = "png") -> bytes:
    """Draw the figure that `FIGURE` found, as "png", "svg" or "pdf"."""
    from helpers.plots.from_numbers import draw

    return draw(unquote(plot), form)


def with_pictures(text: str) -> str:
    """Draw each figure into the Markdown."""
    return FIGURE.sub(
        lambda found: f"![{found['alt']}](data:image/png;base64,{base64.b64encode(picture(found['plot'])).decode()})",
        text,
    )


def with_alt_texts(text: str) -> str:
    """Put each figure's alt text in its place, whether it is drawn or not."""
    return DRAWN.sub(r"*Figure: \g<alt>*", FIGURE.sub(r"*Figure: \g<alt>*", text))
