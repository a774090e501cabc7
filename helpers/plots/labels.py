"""Labels that keep clear of each other and of the data.

They are placed each time the figure is drawn, when its size, layout and limits are finally known.
"""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.text import Annotation
from matplotlib.transforms import IdentityTransform

from helpers.plots.style import GREY

# Lengths are in printer's points, and a box is (left, bottom, right, top).
# The candidate spots: sixteen directions on each of several rings about the labelled point.
_ANGLES, GAPS = (grid.ravel() for grid in np.meshgrid(np.arange(16) * np.pi / 8, [4.0, 11, 18, 27, 39, 55]))
DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
NEEDS_LEADER = np.greater(GAPS, GAPS.min())

# What each fault costs, against 1 for every point of distance between a label and what it names.
COVERS_A_MARK = 60
COVERS_ONE_OF_MANY = 12
COVERS_A_LINE = 14
LEADER_CROSSES_A_LABEL = 40
COULD_NAME_ANOTHER = 20
FACES_BACKWARDS = 16
ON_A_DIAGONAL = 1.5

MARK_RADIUS = 2.8
SWEEPS = 3
SPARSE = 100
BUNDLED_WITHIN = 11

# Points along the line that would join each candidate to what it names.
LEADERS = np.linspace(0.6 * MARK_RADIUS * DIRECTIONS, GAPS[:, None] * DIRECTIONS, 8, axis=1)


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


class Spot(NamedTuple):
    centre: np.ndarray
    box: np.ndarray
    leader: np.ndarray


def place(
    anchors: np.ndarray,
    sizes: np.ndarray,
    headings: np.ndarray,
    marks: np.ndarray,
    shafts: np.ndarray,
    frame: np.ndarray,
    taken: np.ndarray,
) -> list[Spot | None]:
    """A spot in the frame for each label, overlapping no other label nor a taken box; None where there is no room.

    Bundles of arrows are named first. Each other label in turn takes its cheapest candidate.
    Later sweeps let it move, now that it knows its neighbours.
    """
    boxes = [_candidates(anchor, size) for anchor, size in zip(anchors, sizes, strict=True)]
    tips = anchors[headings.any(axis=1)]
    costs = [
        _fixed_costs(box, anchor, heading, marks, shafts, tips, frame)
        for box, anchor, heading in zip(boxes, anchors, headings, strict=True)
    ]
    spots: list[Spot | None] = [None] * len(anchors)
    for bundle in _bundles(anchors, headings):
        occupied = np.vstack([taken, *(spot.box for spot in spots if spot is not None)])
        column = _column(anchors[bundle], sizes[bundle], np.sign(headings[bundle[0], 0]), marks, frame, occupied)
        for i, spot in zip(bundle, column, strict=False):
            spots[i] = spot
    free = [i for i, spot in enumerate(spots) if spot is None]
    for _ in range(SWEEPS):
        for i in free:
            others = [spot for j, spot in enumerate(spots) if spot is not None and j != i]
            spots[i] = _cheapest(anchors[i], boxes[i], costs[i], others, taken)
    return spots


def _bundles(anchors: np.ndarray, headings: np.ndarray) -> list[np.ndarray]:
    """Group the sideways arrows whose tips nearly meet, each group from its lowest tip up."""
    sideways = np.flatnonzero(np.abs(headings[:, 0]) > np.abs(headings[:, 1]))
    sideways = sideways[np.argsort(anchors[sideways, 1], kind="stable")]
    bundles: list[list[int]] = []
    for i in sideways.tolist():
        near = [bundle for bundle in bundles if np.linalg.norm(anchors[bundle[-1]] - anchors[i]) < BUNDLED_WITHIN]
        if near:
            near[0].append(i)
        else:
            bundles.append([i])
    return [np.array(bundle) for bundle in bundles if len(bundle) > 1]


def _column(
    tips: np.ndarray, sizes: np.ndarray, side: float, marks: np.ndarray, frame: np.ndarray, occupied: np.ndarray
) -> list[Spot]:
    """Stack a bundle's names beside it, in the order of its tips. Return no spots if they do not fit."""
    heights = (sizes[:, 1].max() + 1.5) * (np.arange(len(tips)) - (len(tips) - 1) / 2) + tips[:, 1].mean()
    best, lowest = [], np.inf
    for gap, lift in product((10, 18, 28), (0, -6, 6, -12, 12, -20, 20)):
        ends = np.column_stack([np.full(len(tips), side * ((side * tips[:, 0]).max() + gap)), heights + lift])
        centres = ends + (sizes / 2 + 1) * [side, 0]
        boxes = np.hstack([centres - sizes / 2, centres + sizes / 2])
        cost = gap + abs(lift) + _cost_of_covering(marks) * min(_holds(boxes, marks, MARK_RADIUS).sum(), 3)
        if cost < lowest and _inside(boxes, frame).all() and not _overlaps(boxes, occupied).any():
            best, lowest = list(map(Spot, centres, boxes, np.linspace(tips, ends, 8, axis=1))), cost
    return best


def _candidates(anchor: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Boxes of this size that touch the rings from outside."""
    centres = anchor + GAPS[:, None] * DIRECTIONS + np.clip(1.5 * DIRECTIONS, -1, 1) * size / 2
    return np.hstack([centres - size / 2, centres + size / 2])


def _fixed_costs(
    boxes: np.ndarray,
    anchor: np.ndarray,
    heading: np.ndarray,
    marks: np.ndarray,
    shafts: np.ndarray,
    tips: np.ndarray,
    frame: np.ndarray,
) -> np.ndarray:
    """Compute the part of each candidate box's cost that does not depend on the other labels."""
    # Capped, so that a label in a dense cloud stays near its point when every spot covers something.
    covered = np.minimum(_holds(boxes, marks, MARK_RADIUS).sum(axis=1), 3)
    cost = GAPS + COVERS_A_LINE * np.minimum(_holds(boxes, shafts, 2).sum(axis=1), 4)
    if heading.any():
        cost += _cost_of_covering(marks) * covered
        cost += FACES_BACKWARDS * (1 - DIRECTIONS @ heading / np.linalg.norm(heading))
    else:
        cost += COVERS_A_MARK * covered + ON_A_DIAGONAL * np.abs(2 * DIRECTIONS.prod(axis=1))
    rivals = tips if heading.any() else marks
    rivals = rivals[(rivals != anchor).any(axis=1)]
    cost += COULD_NAME_ANOTHER * (_holds(boxes, rivals, 6.5).any(axis=1) & ~NEEDS_LEADER)
    return np.where(_inside(boxes, frame) & _holds(frame[None], anchor[None], 0).item(), cost, np.inf)


def _cheapest(
    anchor: np.ndarray, boxes: np.ndarray, cost: np.ndarray, others: list[Spot], taken: np.ndarray
) -> Spot | None:
    occupied = np.vstack([taken, np.reshape([spot.box for spot in others], (-1, 4))])
    occupied = occupied[_overlaps(occupied, np.r_[boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)][None])[:, 0]]
    leaders = anchor + LEADERS
    crosses = _holds(occupied, leaders.reshape(-1, 2), 0).any(axis=0).reshape(len(boxes), -1).any(axis=1)
    crossed = _holds(boxes, np.concatenate([np.empty((0, 2)), *(spot.leader for spot in others)]), 0).any(axis=1)
    cost = cost + LEADER_CROSSES_A_LABEL * ((crosses & NEEDS_LEADER) | crossed)
    cost = np.where(_overlaps(boxes, occupied).any(axis=1), np.inf, cost)
    # Rounded, so that ties fall the same way on every platform.
    best = int(cost.round(6).argmin())
    if np.isinf(cost[best]):
        return None
    box = boxes[best]
    return Spot((box[:2] + box[2:]) / 2, box, leaders[best] if NEEDS_LEADER[best] else np.empty((0, 2)))


def _cost_of_covering(marks: np.ndarray) -> int:
    """Return the cost of hiding a point with an arrow's name. It is lower in a large cloud."""
    return COVERS_A_MARK if len(marks) <= SPARSE else COVERS_ONE_OF_MANY


def _inside(boxes: np.ndarray, frame: np.ndarray) -> np.ndarray:
    return (boxes[:, :2] >= frame[:2] + 1).all(axis=1) & (boxes[:, 2:] <= frame[2:] - 1).all(axis=1)


def _holds(boxes: np.ndarray, points: np.ndarray, pad: float) -> np.ndarray:
    """Whether each box (row), grown by pad, holds each point (column)."""
    left, bottom, right, top = boxes.T[:, :, None]
    x, y = points.T
    return (x >= left - pad) & (x <= right + pad) & (y >= bottom - pad) & (y <= top + pad)


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Whether each box (row) touches each other box (column). Words side by side need the wider gap."""
    left, bottom, right, top = boxes.T[:, :, None]
    return (
        (left < others[:, 2] + 4) & (right > others[:, 0] - 4) & (bottom < others[:, 3] + 1) & (top > others[:, 1] - 1)
    )
