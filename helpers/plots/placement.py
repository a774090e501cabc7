"""The search for a free spot for each label. Lengths are in printer's points; a box is (left, bottom, right, top)."""

from itertools import product
from typing import NamedTuple

import numpy as np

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
    """Sets of sideways arrows whose tips nearly meet, as collinear variables' do; each from its lowest tip up."""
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
    """A bundle's names stacked beside it in the order of its tips, or nothing if they do not fit."""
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
    """The part of each candidate's cost that does not depend on the other labels."""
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
    """In a large cloud, an arrow's name had better hide a point than leave its arrow."""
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
