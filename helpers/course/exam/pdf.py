"""Turns Markdown with formulas into a PDF: pandoc writes Typst, and Typst sets it. Neither uses the network."""

import json
import re
import subprocess
from pathlib import Path
from typing import Any

from helpers.checks.prompt_figures import FIGURE, picture
from helpers.course.errors import CourseError

LAYOUT = Path(__file__).with_name("layout.typ")
MARKDOWN = "commonmark+pipe_tables+tex_math_dollars+raw_attribute+smart-raw_html"


def call(function: str, body: str | None = None, **arguments: Any) -> str:
    """Return Markdown that calls a function of layout.typ, as in `call("lines", points=2)`. `body` is Markdown."""
    listed = ", ".join(f"{name}: {json.dumps(value, ensure_ascii=False)}" for name, value in arguments.items())
    if body is None:
        return _raw(f"#{function}({listed})")
    return _raw(f"#{function}({listed})[") + body + _raw("]")


def _raw(typst: str) -> str:
    return f"\n\n```{{=typst}}\n{typst}\n```\n\n"


def pdf(markdown: str, folder: Path) -> bytes:
    """Return the PDF, which is the same for the same text. Pictures are looked for in `folder`."""
    try:
        import pypandoc
        import typst
    except ImportError as error:
        raise CourseError(
            "Printing needs two more packages. Install them with: pip install typst pypandoc_binary"
        ) from error

    def drawn(figure: re.Match[str]) -> str:
        return call("plot", svg=picture(figure["plot"], "svg").decode(), alt=figure["alt"])

    command = [pypandoc.get_pandoc_path(), "--sandbox", "--fail-if-warnings", "--from", MARKDOWN, "--to", "typst"]
    pandoc = subprocess.run(command, input=FIGURE.sub(drawn, markdown).encode(), capture_output=True, check=False)
    if pandoc.returncode:
        raise CourseError(f"{folder.name} cannot be printed: {pandoc.stderr.decode(errors='replace').strip()[:500]}")
    document: Any = LAYOUT.read_bytes() + pandoc.stdout  # Typst's own annotations rule out bytes with a root.
    try:
        return bytes(typst.compile(document, root=str(folder)))
    except typst.TypstError as error:
        raise CourseError(
            f"{folder.name} cannot be printed: {error.message.removeprefix('panicked with: ')}"
        ) from error
