"""One style for every figure. The hues are Okabe and Ito's, which colour-blind readers can tell apart."""

from typing import Any

BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
VERMILION = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#8A8A8A"
INK = "#222222"

PALETTE = (BLUE, ORANGE, GREEN, VERMILION, PURPLE, SKY, GREY, INK)

# Groups differ in shape as well as colour, so that they survive a black-and-white printer.
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "*", "<", ">")

SETTINGS: dict[Any, Any] = {
    "figure.figsize": (6.4, 4.0),
    "figure.dpi": 100,
    "figure.facecolor": "white",
    "figure.constrained_layout.use": True,
    "figure.titlesize": 12,
    "font.family": "DejaVu Sans",
    "font.size": 10,
    "mathtext.fontset": "dejavusans",
    "text.color": INK,
    "axes.facecolor": "white",
    "axes.edgecolor": "#555555",
    "axes.linewidth": 0.8,
    "axes.labelcolor": INK,
    "axes.labelsize": 10,
    "axes.titlesize": 11,
    "axes.titlelocation": "center",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.grid": False,
    "grid.color": "#E4E4E4",
    "grid.linewidth": 0.7,
    "xtick.color": "#555555",
    "ytick.color": "#555555",
    "xtick.labelcolor": INK,
    "ytick.labelcolor": INK,
    "xtick.labelsize": 9,
    "ytick.labelsize": 9,
    "lines.linewidth": 1.8,
    "lines.markersize": 5,
    "legend.frameon": False,
    "legend.fontsize": 9,
    "legend.title_fontsize": 9,
    "image.cmap": "cividis",
}


def use_style() -> None:
    """Give every later figure the course's colours, fonts and size. Call it once, at the top of a notebook.

    >>> import matplotlib.pyplot as plt
    >>> use_style()
    >>> plt.plot([0, 1], [0, 2])[0].get_color() == BLUE
    True
    """
    import matplotlib as mpl
    from cycler import cycler

    mpl.rcParams.update(SETTINGS)
    mpl.rcParams["axes.prop_cycle"] = cycler(color=PALETTE)
