"""An IPython shell with no kernel around it, whose outputs go into a list. It is also matplotlib's backend."""

import ast
import base64
import io
import sys
import traceback
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from matplotlib.backends.backend_agg import FigureCanvasAgg as FigureCanvas  # noqa: F401
from traitlets.config import Config

from helpers.checks import CheckFailed
from helpers.checks.notebook.names import binds
from helpers.checks.notebook.shell import LenientShell

SHOWN = ["text/plain", "text/html", "text/markdown", "image/png", "image/jpeg"]
LONGEST_TEXT = 20_000


class Screen:
    """The outputs of the request in hand. Text beyond what would be kept is not gathered at all."""

    def __init__(self) -> None:
        self.outputs: list[dict[str, Any]] = []
        self.text_left = self.data_left = 0
        self.wants_figures = False
        # What decides a plain test's score, however little room is left: its last value, and stderr until then.
        self.result = self.stderr = ""

    def clear(self, room: int, wants_figures: bool) -> None:
        self.wants_figures, self.result, self.stderr = wants_figures, "", ""
        self.outputs, self.text_left, self.data_left = [], min(room, LONGEST_TEXT + 1), room

    def write(self, name: str, text: str) -> None:
        if name == "stderr" and not self.result:
            self.stderr += text[: LONGEST_TEXT - len(self.stderr)]
        if not (text := text[: self.text_left]):
            return
        self.text_left -= len(text)
        if self.outputs and self.outputs[-1].get("name") == name:
            self.outputs[-1]["text"] += text
        else:
            self.outputs.append({"name": name, "text": text})

    def show(self, bundle: dict[str, Any]) -> None:
        data = {}
        for kind in SHOWN:
            value = bundle.get(kind)
            if isinstance(value, bytes):
                value = base64.b64encode(value).decode()
            if isinstance(value, str):
                value = value[: LONGEST_TEXT + 1] if kind == "text/plain" else value
                if len(value) + 100 <= self.data_left:
                    data[kind] = value
                    self.data_left -= len(value) + 100
        if data:
            self.outputs.append({"data": data})


screen = Screen()


class Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, name: str) -> None:
        self.name = name

    def write(self, text: str) -> int:
        screen.write(self.name, text)
        return len(text)

    def close(self) -> None:
        """Stay open, since `exit()` closes streams and later cells still print."""


class Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **kwargs: Any) -> None:
        screen.show(data)

    def clear_output(self, wait: bool = False) -> None:
        """Keep the output. A widget means its own area, which here would be the whole cell's."""


class ResultHook(DisplayHook):
    def write_output_prompt(self) -> None:
        """Write no prompt, as in a notebook."""

    def write_format_data(self, format_dict: dict[str, Any], md_dict: Any = None) -> None:
        screen.result = screen.result or str(format_dict.get("text/plain", ""))[:200]
        screen.show(format_dict)

    def finish_displayhook(self) -> None:
        self._is_active = False


class Shell(LenientShell):
    """Once `is_strict` is set, any error ends its cell, as it does in Jupyter."""

    is_strict = False

    async def run_ast_nodes(  # type: ignore[override]
        self, nodelist: list[ast.stmt], cell_name: str, interactivity: str, compiler: Any, result: Any
    ) -> bool:
        if not self.is_strict:
            return await super().run_ast_nodes(nodelist, cell_name, interactivity, compiler, result)
        has_failed = await InteractiveShell.run_ast_nodes(self, nodelist, cell_name, interactivity, compiler, result)
        if result.error_in_exec and (cause := self.note(result.error_in_exec)):
            self.lost |= {name: cause for node in nodelist for name in binds(node)}
        return bool(has_failed)


def new_shell() -> Shell:
    config = Config()
    config.HistoryManager.enabled = False
    config.InteractiveShell.display_page = True
    shell = Shell.instance(config=config, displayhook_class=ResultHook, display_pub_class=Publisher)
    assert shell.display_formatter
    shell.display_formatter.active_types = SHOWN
    return shell


def show_figures() -> None:
    """Close every open figure, as the end of a cell does, drawing it first if it is wanted."""
    if (pyplot := sys.modules.get("matplotlib.pyplot")) is None:
        return
    for number in pyplot.get_fignums():
        figure = pyplot.figure(number)
        if screen.wants_figures and screen.data_left > 0:
            try:
                screen.show({"text/plain": repr(figure), "image/png": as_png(figure)})
            except Exception as error:
                screen.write("stdout", f"A figure could not be drawn: {type(error).__name__}: {error}\n")
        pyplot.close(figure)


def show(*args: Any, **kwargs: Any) -> None:
    """Show the open figures. `plt.show()` calls this."""
    show_figures()


def as_png(figure: Any) -> bytes:
    picture = io.BytesIO()
    # Fitting the picture to its contents lays it out twice, so that is left for figures that may spill over:
    # small ones, and those with a legend that is anchored outside its axes.
    is_outside = (ax.get_legend() and ax.get_legend().get_bbox_to_anchor() is not ax.bbox for ax in figure.axes)
    may_spill = min(figure.get_size_inches()) < 4 or figure.legends or any(is_outside)
    crop = "tight" if may_spill and not figure.get_layout_engine() else None
    figure.savefig(picture, format="png", dpi=80, bbox_inches=crop, pil_kwargs={"compress_level": 3})
    return picture.getvalue()


def describe_error(error: BaseException) -> dict[str, Any]:
    family = next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins")
    frames = [each for each in traceback.walk_tb(error.__traceback__) if "ipython-input" in each[0].f_code.co_filename]
    lines = [line for _, line in frames]
    # The first function of another cell that this one called.
    called = (frame.f_code for frame, _ in frames if frame.f_code.co_filename != frames[0][0].f_code.co_filename)
    try:
        text = str(error)[:2000]
        if isinstance(error, SyntaxError):  # Its text names IPython's own file for the cell.
            text, lines = str(error.msg)[:2000], lines or [error.lineno or 0]
    except Exception:
        text = ""
    return {
        "name": type(error).__name__,
        "family": family.__name__,
        "text": text,
        "line": lines[0] if lines else None,
        "function": next((code.co_name for code in called), ""),
        "sentence": text if isinstance(error, CheckFailed) else "",
    }
