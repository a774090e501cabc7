"""The search for a free spot for each label. Lengths are in printer's points; a box is (left, bottom, right, top)."""

from typing import NamedTuple

import numpy as np

# The candidate spots: sixteen directions on each of several rings about the labelled point.
_ANGLES, GAPS = (grid.ravel() for grid in np.meshgrid(np.arange(16) * np.pi / 8, [4, 10, 17, 26, 38, 54]))
DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
NEEDS_LEADER = np.greater(GAPS, GAPS.min())

# What each fault costs, against 1 for every point of distance between a label and what it names.
COVERS_A_MARK = 60
COVERS_A_LINE = 14
LEADER_CROSSES_A_LABEL = 40
BESIDE_ANOTHER_MARK = 5
FACES_BACKWARDS = 7
ON_A_DIAGONAL = 1.5

MARK_RADIUS = 2.8
SWEEPS = 3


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

    Each label in turn takes its cheapest candidate. Later sweeps let it move, now that it knows its neighbours.
    """
    boxes = [_candidates(anchor, size) for anchor, size in zip(anchors, sizes, strict=True)]
    costs = [
        _fixed_costs(box, anchor, heading, marks, shafts, frame)
        for box, anchor, heading in zip(boxes, anchors, headings, strict=True)
    ]
    spots: list[Spot | None] = [None] * len(anchors)
    for _ in range(SWEEPS):
        for i, anchor in enumerate(anchors):
            others = [spot for j, spot in enumerate(spots) if spot is not None and j != i]
            spots[i] = _cheapest(anchor, boxes[i], costs[i], others, taken)
    return spots


def _candidates(anchor: np.ndarray, size: np.ndarray) -> np.ndarray:
    """Boxes of this size that touch the rings from outside."""
    centres = anchor + GAPS[:, None] * DIRECTIONS + np.clip(1.5 * DIRECTIONS, -1, 1) * size / 2
    return np.hstack([centres - size / 2, centres + size / 2])


def _fixed_costs(
    boxes: np.ndarray, anchor: np.ndarray, heading: np.ndarray, marks: np.ndarray, shafts: np.ndarray, frame: np.ndarray
) -> np.ndarray:
    """The part of each candidate's cost that does not depend on the other labels."""
    # Capped, so that a label in a dense cloud stays near its point when every spot covers something.
    cost = GAPS + COVERS_A_MARK * np.minimum(_holds(boxes, marks, MARK_RADIUS).sum(axis=1), 3)
    cost = cost + BESIDE_ANOTHER_MARK * np.minimum(_holds(boxes, marks, 2.5 * MARK_RADIUS).sum(axis=1), 3)
    cost = cost + COVERS_A_LINE * np.minimum(_holds(boxes, shafts, 2).sum(axis=1), 4)
    if heading.any():
        cost = cost + FACES_BACKWARDS * (1 - DIRECTIONS @ heading / np.linalg.norm(heading))
    else:
        cost = cost + ON_A_DIAGONAL * np.abs(2 * DIRECTIONS.prod(axis=1))
    inside = (boxes[:, :2] >= frame[:2] + 1).all(axis=1) & (boxes[:, 2:] <= frame[2:] - 1).all(axis=1)
    return np.where(inside & _holds(frame[None], anchor[None], 0).item(), cost, np.inf)


def _cheapest(
    anchor: np.ndarray, boxes: np.ndarray, cost: np.ndarray, others: list[Spot], taken: np.ndarray
) -> Spot | None:
    occupied = np.vstack([taken, *(spot.box for spot in others)])
    leaders = np.linspace(anchor + MARK_RADIUS * DIRECTIONS, anchor + GAPS[:, None] * DIRECTIONS, 6, axis=1)
    crosses = _holds(occupied, leaders.reshape(-1, 2), 0).any(axis=0).reshape(len(boxes), -1).any(axis=1)
    crossed = _holds(boxes, np.vstack([np.empty((0, 2)), *(spot.leader for spot in others)]), 0).any(axis=1)
    cost = cost + LEADER_CROSSES_A_LABEL * ((crosses & NEEDS_LEADER) | crossed)
    cost = np.where(_overlaps(boxes, occupied).any(axis=1), np.inf, cost)
    # Rounded, so that ties fall the same way on every platform.
    best = int(cost.round(6).argmin())
    if np.isinf(cost[best]):
        return None
    box = boxes[best]
    return Spot((box[:2] + box[2:]) / 2, box, leaders[best] if NEEDS_LEADER[best] else np.empty((0, 2)))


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
