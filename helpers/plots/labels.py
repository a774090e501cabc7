"""Labels that keep clear of each other and of the data.

They are placed each time the figure is drawn, when its size, layout and limits are finally known.
"""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.text import Annotation
from matplotlib.transforms import IdentityTransform

from helpers.plots.placement import place
from helpers.plots.style import GREY


class MovingLabels(Artist):
    """Moves its labels into free space just before they are drawn, and joins distant ones to their points."""

    def __init__(self, ax: Axes) -> None:
        super().__init__()
        self.ax = ax
        self.texts: list[Annotation] = []
        self.at_tip: list[bool] = []
        self.clearances: list[float] = []
        self.marks = np.empty((0, 2))
        self.shafts = np.empty((0, 2))
        self.set_in_layout(False)
        # Above the points, and drawn before the labels that it moves.
        self.set_zorder(4.5)
        ax.add_artist(self)

    def add(self, text: str, point: np.ndarray, at_tip: bool = False, clearance: float = 0, **font: Any) -> None:
        """Label a point, or the tip of an arrow from the origin. Where room runs out, the last added are hidden."""
        backing = {"facecolor": "white", "edgecolor": "none", "alpha": 0.7, "pad": 0.5} if at_tip else None
        label = self.ax.annotate(
            text,
            (point[0], point[1]),
            xytext=(0, 0),
            textcoords="offset points",
            ha="center",
            va="center",
            parse_math=False,
            bbox=backing,
            in_layout=False,
            zorder=5,
            **font,
        )
        self.texts.append(label)
        self.at_tip.append(at_tip)
        self.clearances.append(clearance)

    def avoid_points(self, points: np.ndarray) -> None:
        self.marks = np.vstack([self.marks, points])

    def avoid_arrows(self, tips: np.ndarray) -> None:
        self.shafts = np.vstack([self.shafts, *np.linspace(0 * tips, tips, 30)])

    def avoid_line(self, points: np.ndarray) -> None:
        """Keep off a line, given as points that lie close together."""
        self.shafts = np.vstack([self.shafts, points])

    def draw(self, renderer: RendererBase) -> None:
        if not self.texts:
            return
        pixels = float(np.asarray(renderer.points_to_pixels(1.0)))

        def on_page(points: Any) -> np.ndarray:
            return self.ax.transData.transform(points) / pixels

        anchors = on_page([text.xy for text in self.texts])
        for text in self.texts:
            text.set_visible(True)
        others = [text for text in self.ax.texts if text.get_text() and text not in self.texts]
        sizes = np.array([text.get_window_extent(renderer).size for text in self.texts]) / pixels
        spots = place(
            anchors,
            sizes=sizes + 2 * np.array(self.clearances)[:, None],
            headings=(anchors - on_page([(0, 0)])) * np.array(self.at_tip)[:, None],
            marks=on_page(self.marks),
            shafts=on_page(self.shafts),
            frame=np.array(self.ax.bbox.extents) / pixels,
            taken=np.reshape([text.get_window_extent(renderer).extents for text in others], (-1, 4)) / pixels,
        )
        for text, anchor, spot in zip(self.texts, anchors, spots, strict=True):
            text.set_visible(spot is not None)
            if spot is not None:
                text.xyann = tuple(spot.centre - anchor)
        leaders = [spot.leader * pixels for spot in spots if spot is not None and len(spot.leader)]
        lines = LineCollection(leaders, colors=GREY, linewidths=0.6, transform=IdentityTransform())
        lines.set_figure(self.ax.figure)
        lines.draw(renderer)
