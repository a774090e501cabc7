"""The matplotlib backend of the sandbox: `plt.show()` puts figures into the cell's output."""

from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg as FigureCanvas

from helpers.course.sandbox.shell import show_figures

__all__ = ["FigureCanvas", "show"]


def show(*args: Any, **kwargs: Any) -> None:
    show_figures()
